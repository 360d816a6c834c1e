//! Association rules and indirect associations from itemsets, and the [`measures`] of all three.
//!
//! ```
//! use basketry_model::{Dataset, Fraction, Row, Rows, Sink};
//! use basketry_rules::{Recount, RuleTask};
//!
//! let data = Dataset::from_baskets([vec!["jam", "tea"], vec!["jam", "tea"], vec!["tea"]]);
//! let pair: Vec<_> = data.catalog().ids().collect();
//! let mut itemsets = Rows::default();
//! let _ = itemsets.push(&Row::itemset(&pair, 2.0, None));
//!
//! let task = RuleTask::new(&itemsets, Fraction::ONE);
//! let mut rules = Rows::default();
//! let counts = Recount::new(&data, None, &itemsets);
//! assert!(task.generate(&counts, &mut rules).is_continue());
//!
//! // Everyone who buys jam buys tea, and not the other way round.
//! assert_eq!(rules.len(), 1);
//! assert_eq!(data.catalog().name(rules.get(0).left[0]), "jam");
//! ```

mod counts;
mod generate;
mod holm;
mod indirect;
mod ledger;
pub mod measures;
mod negative;
mod recommend;
mod redundancy;
mod slots;
mod split;
mod workers;

pub use counts::{Counts, Index, Recount};
pub use generate::{RuleTask, Sides};
pub use holm::Holm;
pub use indirect::IndirectTask;
pub use ledger::{Ledger, Subset, SubsetCounter};
pub use negative::NegativeTask;
pub use recommend::{Finder, Recommendation, RuleIndex, is_negative};
pub use redundancy::Redundancy;
pub use split::Procedure;
