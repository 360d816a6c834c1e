//! The definitions of itemsets, lifespans, periods, rules and indirect associations, written out as
//! plainly as they can be and with no thought of speed. Every miner is tested against them, on the
//! random data and questions of [`strategies`].
//!
//! ```
//! use basketry_model::{Dataset, MinSupport};
//! use basketry_oracle::{Question, itemsets};
//!
//! let data = Dataset::from_baskets([vec!["tea", "jam"], vec!["tea", "jam"], vec!["egg"]]);
//! assert_eq!(itemsets(&data, &Question::new(MinSupport::count(2))).len(), 3);
//! ```
//!
//! To test a miner, collect its results in [`Rows`](basketry_model::Rows) and compare
//! `findings(rows.iter())` with [`itemsets`] or [`rules`].

mod brute_force;
mod constraints;
mod counting;
mod history;
mod indirect;
mod question;
mod selection;
mod stored;
pub mod strategies;

pub use brute_force::{itemsets, rules};
pub use constraints::{Constraints, top};
pub use indirect::{Indirect, Indirectness, indirect};
pub use question::{Finding, Mode, Question, findings};
pub use selection::{fisher_p, is_redundant, negative_rules, significant};
pub use stored::{FakeDisk, InBlocks};
