//! The counting that miners spend their time in: vectorised for the processor at hand, and split
//! into partitions that rayon counts in parallel. Nothing here decides what is frequent.
//!
//! ```
//! use basketry_kernels::count_items;
//! use basketry_model::Dataset;
//!
//! let data = Dataset::from_baskets([vec!["bread", "jam"], vec!["bread"]]);
//! assert_eq!(count_items(data.transactions()), [2, 1]);
//! ```

mod candidates;
mod covers;
mod partition;
mod projection;
mod series;
mod vector;

pub use candidates::{
    CandidateLists, Joins, NodeId, PairCounter, PairCounts, PairStore, RankedRows, Trie,
    TrieCounter, Window,
};
pub use covers::Covers;
use partition::count_partitioned;
pub use partition::{count_items, lifespans};
pub use projection::{
    Count, Cover, Crisp, Fuzzy, Kept, Layout, LayoutRule, Needs, Projection, Run, SubsetCounts,
    Tally, Tuning, Witnesses,
};
pub use vector::Isa;
