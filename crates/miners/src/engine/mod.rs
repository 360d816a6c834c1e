//! The default miner: one depth-first search, whatever is asked.
//!
//! The [`search`] knows how to walk and share out the tree of itemsets. A [`Criterion`] tells it
//! what "frequent" means, and the kernels' projections do the counting.

mod classic;
mod criterion;
mod lifespan;
mod node;
mod periods;
mod search;
mod shadows;
mod weighted;
mod workers;

use basketry_kernels::{Crisp, Fuzzy, Projection, Tuning};
use basketry_model::AnySink;

use self::classic::Classic;
use self::criterion::Criterion;
use self::lifespan::Lifespan;
use self::periods::Periods;
use self::search::Search;
use crate::weighing::Weighing;
use crate::{Effort, Miner, Stopped, Task, When};

/// The fastest miner here, for every kind of task.
#[derive(Clone, Copy, Debug, Default)]
pub struct Engine {
    /// The choices that affect its speed, and never its results.
    pub tuning: Tuning,
}

impl Miner for Engine {
    fn searches_targets(&self) -> bool {
        true
    }

    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        match task.data.memberships() {
            None => self.search_in::<Crisp>(task, None, sink),
            Some(_) => self.search_in::<Fuzzy>(task, None, sink),
        }
    }
}

/// What is known of a task's transactions when they were projected from a larger data set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    /// The count of each item.
    pub(crate) counts: &'a [u32],
    /// The items from this one on are witnesses, and join no itemset.
    pub(crate) candidates: usize,
    /// How many transactions each stands for. See [`Projection::new`].
    pub(crate) repeats: Option<&'a [u32]>,
}

impl Engine {
    /// Leaves it to the caller to report progress.
    pub(crate) fn search_part(
        &self,
        task: &Task<'_>,
        part: Part<'_>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        self.search_in::<Crisp>(task, Some(part), sink)
    }

    fn search_in<P: Projection>(
        &self,
        task: &Task<'_>,
        part: Option<Part<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        let search = Search { task, part, tuning: self.tuning };
        match (task.when, task.weights) {
            (When::Always, None) => search.run::<P, _>(&Classic::new(task), sink),
            (When::Always, Some(weights)) => {
                search.run::<P, _>(&Weighing::new(task, weights), sink)
            }
            (When::Lifespan(time), None) => search.run::<P, _>(&Lifespan::new(task, time), sink),
            (When::Periods(time), None) => search.run::<P, _>(&Periods::new(task, time), sink),
            (_, Some(_)) => Err(Stopped::Unsupported),
        }
    }
}
