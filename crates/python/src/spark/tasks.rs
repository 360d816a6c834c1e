//! What Spark's tasks do, from bytes to bytes. None keeps anything, so any can be run again.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use basketry::io::{TempDisk, read_arrow};
use basketry::miners::Stopped;
use basketry::miners::groups::Workspace;
use basketry::model::{AnySink, Block, Census, Disk, Parcel, Progress};
use basketry::rules::SubsetCounter;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyIterator};

use super::families::Pages;
use super::plan::{CountingPlan, MiningPlan, SentView};
use super::survey::Survey;
use super::{block, wire};
use crate::keywords::Keywords;
use crate::options::read_options;
use crate::run::interruptible;
use crate::{error, input};

/// The work of one task, on as many threads as Spark has given it cores.
#[pyclass(frozen, module = "basketry._native")]
pub(super) struct Executor {
    threads: usize,
}

#[pymethods]
impl Executor {
    #[new]
    fn new(threads: usize) -> Self {
        Self { threads }
    }

    /// Reads an Arrow table as the local functions do. Gives its checksum and a block, unless it has
    /// no transactions.
    fn pack(
        &self,
        table: &Bound<'_, PyAny>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Option<(u64, Vec<u8>)>> {
        let options = read_options(&Keywords::new(keywords)?, false)?;
        let batches = input::batches(table)?;
        self.run(table.py(), |_| match read_arrow(&batches, &options) {
            Ok(loaded) => Ok(Some((block::checksum(&loaded.dataset), block::pack(&loaded)))),
            Err(why) if why.is_without_transactions() => Ok(None),
            Err(why) => Err(error::from_read(&why.without_line(), &[])),
        })
    }

    fn survey(&self, py: Python<'_>, view: &[u8], blocks: Py<PyIterator>) -> PyResult<Vec<u8>> {
        self.run(py, |_| {
            let (view, mut all) = (wire::decode::<SentView>(view)?.open()?, Survey::default());
            for bytes in pulled(&blocks) {
                let (block, catalog, manner) = block::unpack(&bytes?)?;
                let mut census = Census::new(Arc::new(catalog), view);
                census.add(&block);
                all.merge(Survey::new(&census, manner));
            }
            Ok(wire::encode(&all))
        })
    }

    fn add_surveys(&self, surveys: Py<PyIterator>) -> PyResult<Vec<u8>> {
        let mut all = Survey::default();
        for bytes in pulled(&surveys) {
            all.merge(wire::decode(&bytes?)?);
        }
        Ok(wire::encode(&all))
    }

    /// The parcels of one block, each with the number of its group.
    fn project(
        &self,
        py: Python<'_>,
        plan: &[u8],
        block: &[u8],
    ) -> PyResult<Vec<(usize, Vec<u8>)>> {
        let plan: MiningPlan = wire::decode(plan)?;
        self.run(py, |progress| {
            plan.with_division(progress, |division, census| {
                let (mut projector, mut parcels) = (division.projector(plan.memory() / 2), vec![]);
                let mut send = |group: usize, words: &[u32]| {
                    parcels.push((group, wire::encode_with_words(&group, words)));
                    PyResult::Ok(())
                };
                if let Some(block) = known(block, census)? {
                    projector.add(&block, &mut send)?;
                }
                projector.finish(&mut send).map(|()| parcels)
            })
        })
    }

    /// Mines the groups that `parcels` make up, which come in any order and wait in `folder`. Gives
    /// the number of itemsets, and their pages unless they are more than the plan allows.
    fn mine(
        &self,
        py: Python<'_>,
        plan: &[u8],
        parcels: Py<PyIterator>,
        folder: PathBuf,
    ) -> PyResult<(u64, Vec<Vec<u8>>)> {
        let (plan, disk) = (wire::decode::<MiningPlan>(plan)?, TempDisk::in_folder(folder));
        self.run(py, |progress| {
            let shelf = disk.shelf().map_err(wire::failure)?;
            let mut groups = BTreeMap::<usize, Vec<Parcel>>::new();
            for bytes in pulled(&parcels) {
                let (group, words) = wire::decode_with_words(&bytes?)?;
                groups.entry(group).or_default().push(shelf.put(&words).map_err(wire::failure)?);
            }
            let (workspace, mut pages) =
                (Workspace { memory: plan.memory(), disk: &disk }, Pages::new(plan.most));
            let outcome = plan.with_division(progress, |division, _| {
                Ok(AnySink::wrap(&mut pages, |sink| {
                    groups.iter().try_for_each(|(&group, parcels)| {
                        division.mine_group(group, (&*shelf, parcels), workspace, sink)
                    })
                }))
            })?;
            match outcome {
                Ok(()) | Err(Stopped::BySink) => Ok(pages.finish()),
                Err(stopped) => Err(error::from_query(stopped.into())),
            }
        })
    }

    fn count(&self, py: Python<'_>, plan: &[u8], blocks: Py<PyIterator>) -> PyResult<Vec<u8>> {
        let plan: CountingPlan = wire::decode(plan)?;
        self.run(py, |_| {
            let (memory, (subsets, census, axis)) = (plan.memory, plan.open()?);
            let mut counter = SubsetCounter::new(&subsets, &census, axis, memory);
            for bytes in pulled(&blocks) {
                known(&bytes?, &census)?.inspect(|block| counter.add(block));
            }
            Ok(wire::encode(&counter.finish()))
        })
    }

    fn add_counts(&self, counts: Py<PyIterator>) -> PyResult<Vec<u8>> {
        let mut sums = Vec::new();
        for bytes in pulled(&counts) {
            let counts: Vec<u64> = wire::decode(&bytes?)?;
            sums.resize(counts.len(), 0);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        Ok(wire::encode(&sums))
    }
}

impl Executor {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Progress) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        interruptible(py, Some(self.threads), work)?
    }
}

/// A block with an item that the census lacks shows that the input has changed. The checksums
/// report that, as they do any other change.
fn known(block: &[u8], census: &Census) -> PyResult<Option<Block>> {
    block::unpack_into(block, &census.catalog)
}

/// Takes one string of bytes at a time, so that a partition need not fit in memory.
fn pulled(iterator: &Py<PyIterator>) -> impl Iterator<Item = PyResult<PyBackedBytes>> {
    std::iter::from_fn(|| {
        Python::attach(|py| {
            Some(iterator.bind(py).clone().next()?.and_then(|it| Ok(it.extract()?)))
        })
    })
}
