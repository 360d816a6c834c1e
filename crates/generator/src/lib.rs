//! Synthetic baskets after Agrawal and Srikant (VLDB 1994), with times from a simulated checkout
//! queue, and with seasons, hours and lifespans planted for a miner to find.
//!
//! ```
//! use basketry_generator::{Generator, Options};
//!
//! let options = Options { seasons: 3, ..Options::new("T10.I4.D2K".parse()?) };
//! let generator = Generator::new(&options)?;
//! let truth = generator.truth();
//! let data = generator.into_dataset()?;
//!
//! assert_eq!((data.transactions().len(), truth.len()), (2000, 3));
//! assert!(data.times().is_some() && data.catalog().find(&truth[0].items[0]).is_some());
//! # Ok::<(), basketry_generator::Error>(())
//! ```
//!
//! One seed gives the same baskets on every platform, and memory does not grow with their number.

mod baskets;
mod checkout;
mod generator;
mod market;
mod names;
mod options;
mod planted;
mod quest;
mod shape;
mod shop;
mod weighted;
mod write;

pub use generator::{Basket, Generator};
pub use options::{Error, Options};
pub use planted::{Planted, When};
pub use shape::Shape;
pub use write::{Format, Written, write_truth};
