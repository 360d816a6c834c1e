//! The miners of the literature, as the thesis describes them: the Apriori family, DIC and TDIC.
//!
//! Each names its candidates and then counts them in the data, and is judged by how many passes
//! and candidates that takes. The temporal ones differ from their classic twins only in their
//! [`Counters`](counters::Counters). Apriori, DIC and TDIC read any [`Data`](data::Data), in memory
//! or on disk.

mod apriori;
mod apriori_tid;
mod candidates;
mod counters;
mod data;
mod dic;
mod fuzzy_apriori;
mod run;
mod stored;
mod temporal;

pub use apriori::{Apriori, TemporalApriori};
pub use apriori_tid::{AprioriHybrid, AprioriTid};
pub use dic::{Dic, Tdic};
pub use fuzzy_apriori::FuzzyApriori;
pub use stored::{BlockMiner, Stored};
