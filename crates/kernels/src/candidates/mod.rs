//! Counting for the miners that name their candidates first and then read the data: tables of
//! pairs, a prefix trie, lists of the candidates in each transaction, and histograms.

mod counter;
mod graded;
mod histograms;
mod lists;
mod pairs;
mod rows;
mod trie;

pub use counter::TrieCounter;
pub use lists::{CandidateLists, Joins};
pub use pairs::{PairCounter, PairCounts, PairStore};
pub use rows::{RankedRows, Window};
pub use trie::{NodeId, Trie};
