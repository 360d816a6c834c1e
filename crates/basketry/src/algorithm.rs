//! The algorithms that a query can ask for, what each can do, and the miner behind it.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use basketry_io::Memory;
use basketry_miners::{
    Apriori, AprioriHybrid, AprioriTid, BlockMiner, Dic, Effort, Engine, FuzzyApriori, Miner,
    Stopped, Stored, Task, Tdic, TemporalApriori, When,
};
use basketry_model::{AnySink, Census, Counter, Dataset, Lengths, StorageError, Transactions};

use crate::error::refuse;
use crate::limits::Limited;
use crate::summary::counted;
use crate::{Error, Options, Store, TimeModel};

/// How itemsets are searched for. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The default engine, which is the fastest.
    #[default]
    Auto,
    /// Level by level, with one pass for each. With `when` it is temporal Apriori, and with
    /// terms or weights it is fuzzy Apriori.
    Apriori,
    /// Apriori on lists of the candidates in each transaction. It ignores time.
    AprioriTid,
    /// Apriori that turns into AprioriTid. It ignores time.
    AprioriHybrid,
    /// Dynamic itemset counting, in blocks. It ignores time.
    Dic,
    /// Temporal dynamic itemset counting. It needs `when`.
    Tdic,
}

impl Algorithm {
    /// Every algorithm, the default first.
    pub const ALL: [Self; 6] =
        [Self::Auto, Self::Apriori, Self::AprioriTid, Self::AprioriHybrid, Self::Dic, Self::Tdic];

    /// Whether it can mine with `when`, or else without it.
    pub fn supports(self, is_temporal: bool) -> bool {
        match self {
            Self::Auto | Self::Apriori => true,
            Self::AprioriTid | Self::AprioriHybrid | Self::Dic => !is_temporal,
            Self::Tdic => is_temporal,
        }
    }

    fn reads_blocks(self) -> bool {
        matches!(self, Self::Dic | Self::Tdic)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Apriori => "apriori",
            Self::AprioriTid => "apriori-tid",
            Self::AprioriHybrid => "apriori-hybrid",
            Self::Dic => "dic",
            Self::Tdic => "tdic",
        })
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    /// Reads a name as the flag or as the papers spell it: `apriori-tid` or `AprioriTid`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = |name: &str| name.trim().replace(['-', '_'], "").to_lowercase();
        match Self::ALL.into_iter().find(|it| letters(&it.to_string()) == letters(text)) {
            Some(algorithm) => Ok(algorithm),
            None => refuse!("{text:?} is not one of the algorithms: {}", names(|_| true)),
        }
    }
}

fn names(is_wanted: impl Fn(Algorithm) -> bool) -> String {
    let wanted = Algorithm::ALL.into_iter().filter(|&algorithm| is_wanted(algorithm));
    wanted.map(|algorithm| algorithm.to_string()).collect::<Vec<_>>().join(", ")
}

/// An algorithm with its settings, known to suit the rest of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Method {
    pub(crate) algorithm: Algorithm,
    block_size: Option<NonZeroUsize>,
    memory: Memory,
}

impl Method {
    pub(crate) fn new(options: &Options) -> Result<Self, Error> {
        let algorithm = options.algorithm.unwrap_or_default();
        if let Some(TimeModel::Ring(ring)) = options.when
            && algorithm != Algorithm::Auto
        {
            refuse!("--algorithm {algorithm} knows no rings: with --when {ring}, use auto");
        }
        if !algorithm.supports(options.when.is_some()) {
            let others = names(|other| other.supports(options.when.is_some()));
            match options.when {
                Some(model) => refuse!(
                    "--algorithm {algorithm} ignores time: with --when {model}, use one of {others}"
                ),
                None => refuse!(
                    "--algorithm {algorithm} needs --when lifespan or --when periods: without, \
                     use one of {others}"
                ),
            }
        }
        if options.weights.is_some() {
            check_numbers(algorithm, "--weights")?;
        }
        match options.block_size {
            Some(_) if !algorithm.reads_blocks() => {
                refuse!("--block-size needs --algorithm dic or --algorithm tdic")
            }
            Some(0) => refuse!("--block-size 0 holds no transaction: the least is 1"),
            size => Ok(Self {
                algorithm,
                block_size: size.and_then(NonZeroUsize::new),
                memory: options.memory,
            }),
        }
    }

    /// Checks that it can mine `data`.
    pub(crate) fn check_data(self, data: &Dataset) -> Result<(), Error> {
        data.memberships().map_or(Ok(()), |_| check_numbers(self.algorithm, "fuzzy terms"))
    }

    /// Checks that it can mine what `store` holds.
    pub(crate) fn check_store(self, options: &Options, store: &dyn Store) -> Result<(), Error> {
        let (algorithm, place) = (self.algorithm, store.place());
        match (algorithm, store.blocks()) {
            (Algorithm::Auto, _) => Ok(()),
            (Algorithm::AprioriTid | Algorithm::AprioriHybrid, _) | (_, None) => {
                refuse!("--algorithm {algorithm} does not work {place}")
            }
            (_, Some(blocks))
                if options.when.is_some()
                    && blocks.clock().is_some()
                    && !blocks.is_in_time_order() =>
            {
                refuse!(
                    "--algorithm {algorithm} does not work {place}: with --when it needs the transactions in time order, as they are in a .bkt made by `basketry convert`"
                )
            }
            _ => Ok(()),
        }
    }

    /// Mines what `store` holds, which may give up past `most` results.
    pub(crate) fn mine_store(
        self,
        task: &Task<'_, Census>,
        store: &dyn Store,
        most: u64,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        let Self { algorithm, block_size, memory } = self;
        let miner: &dyn BlockMiner = match (algorithm, task.when) {
            (Algorithm::Auto, _) => {
                return store.mine(task, most, sink).map(|()| Effort::default());
            }
            (Algorithm::Apriori, When::Always) => &Apriori::default(),
            (Algorithm::Apriori, _) => &TemporalApriori,
            (Algorithm::Dic, _) => &Dic { block_size },
            (Algorithm::Tdic, _) => &Tdic { block_size },
            (Algorithm::AprioriTid | Algorithm::AprioriHybrid, _) => {
                return Err(Stopped::Unsupported);
            }
        };
        if task.data.transactions() > Transactions::MAX_LEN as u64 {
            let most = counted(Transactions::MAX_LEN as u64, "transaction");
            return Err(StorageError(format!(
                "--algorithm {algorithm} counts at most {most}: use auto"
            ))
            .into());
        }
        let blocks = store.blocks().ok_or(Stopped::Unsupported)?;
        // The rest is for the results, for the program itself and for the allocator's slack.
        let stored = Stored { blocks, census: task.data, memory: memory.bytes() / 2 };
        miner.mine_stored(&task.on(&stored), sink)
    }

    /// What to do about [`Stopped::TooLittleMemory`].
    pub(crate) fn lack_of_memory(self) -> String {
        format!(
            "the candidates of --algorithm {} do not fit in --memory {}: raise --min-support, lower --max-length, or use --algorithm auto, which holds none",
            self.algorithm, self.memory,
        )
    }

    pub(crate) fn is_published(self) -> bool {
        self.algorithm != Algorithm::Auto
    }
}

fn check_numbers(algorithm: Algorithm, numbers: &str) -> Result<(), Error> {
    let mines_numbers = |it| matches!(it, Algorithm::Auto | Algorithm::Apriori);
    if !mines_numbers(algorithm) {
        let others = names(mines_numbers);
        refuse!("--algorithm {algorithm} counts plain items: with {numbers}, use one of {others}");
    }
    Ok(())
}

impl Miner for Method {
    fn searches_targets(&self) -> bool {
        !self.is_published()
    }

    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let block_size = self.block_size;
        if self.is_published() {
            check_room_for_itemsets(task)?;
        }
        let has_numbers = task.data.memberships().is_some() || task.weights.is_some();
        match (self.algorithm, task.when) {
            (Algorithm::Auto, _) => Engine::default().search(task, sink),
            (Algorithm::Apriori, _) if has_numbers => FuzzyApriori.search(task, sink),
            (Algorithm::Apriori, When::Always) => Apriori::default().search(task, sink),
            (Algorithm::Apriori, _) => TemporalApriori.search(task, sink),
            (Algorithm::AprioriTid, _) => AprioriTid.search(task, sink),
            (Algorithm::AprioriHybrid, _) => AprioriHybrid.search(task, sink),
            (Algorithm::Dic, _) => Dic { block_size }.search(task, sink),
            (Algorithm::Tdic, _) => Tdic { block_size }.search(task, sink),
        }
    }
}

/// A published algorithm counts every frequent itemset as a candidate, and could take minutes to
/// find that there are too many. The default engine can tell in a moment.
fn check_room_for_itemsets(task: &Task<'_>) -> Result<(), Stopped> {
    if task.max_candidates == u64::MAX {
        return Ok(());
    }
    let all =
        Task { lengths: Lengths::new(None, Some(task.lengths.max())), required: &[], ..*task };
    match Engine::default().mine(&all, &mut Limited::new(Counter::default(), task.max_candidates)) {
        Err(Stopped::BySink) => Err(Stopped::TooManyCandidates),
        outcome => outcome.map(drop),
    }
}
