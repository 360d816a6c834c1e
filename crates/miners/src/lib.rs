//! Searches for frequent itemsets, over all the data or within intervals of time.
//!
//! A [`Miner`] takes a [`Task`] and pushes what it finds into a sink. [`Engine`] is the fast one.
//! [`Apriori`], [`AprioriTid`], [`AprioriHybrid`], [`Dic`], [`Tdic`], [`TemporalApriori`] and
//! [`FuzzyApriori`] are the published algorithms, and give the same results. A [`Fuzzifier`]
//! turns numbers into the terms that they mine. [`groups`] divides the engine's work, for data that
//! is not in memory.
//!
//! ```
//! use basketry_miners::{Engine, Miner, Task};
//! use basketry_model::{Dataset, MinSupport, Rows};
//!
//! let baskets = ["mcb", "mpj", "mb", "cj", "mpb", "mcbj", "cbj", "bc"];
//! let data = Dataset::from_baskets(baskets.map(|basket| basket.chars().map(String::from)));
//!
//! let mut found = Rows::default();
//! Engine::default().mine(&Task::new(&data, MinSupport::count(3)), &mut found)?;
//! assert_eq!(found.len(), 7); // m, c, b, j, mb, bc and cj
//! # Ok::<(), basketry_miners::Stopped>(())
//! ```

mod engine;
mod filter;
pub mod groups;
mod periods;
mod published;
mod task;
mod terms;
mod weighing;

pub use engine::Engine;
pub use published::{
    Apriori, AprioriHybrid, AprioriTid, BlockMiner, Dic, FuzzyApriori, Stored, Tdic,
    TemporalApriori,
};
pub use task::{Effort, Miner, Stopped, Task, Temporal, When};
pub use terms::{Fuzzifier, NameClash, Partition, UnknownPartition};
