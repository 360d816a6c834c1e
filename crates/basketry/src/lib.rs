//! Association rules, and when they hold: one validated query, from transactions to results.
//!
//! ```
//! use basketry::model::{Dataset, Progress};
//! use basketry::{Kind, Options, Query};
//!
//! let data = Dataset::from_baskets([vec!["jam", "tea"], vec!["jam", "tea"], vec!["tea"]]);
//! let options = Options {
//!     min_support: Some("50%".parse()?),
//!     min_confidence: Some("0.8".parse()?),
//!     ..Options::default()
//! };
//! let query = Query::new(Kind::Rules, options)?;
//! let (rules, summary) = query.prepare(&data, &Progress::default())?.collect()?;
//!
//! assert_eq!(data.catalog().name(rules.get(0).left[0]), "jam");
//! assert_eq!(summary.thresholds(), "support 50% (2 of 3 transactions), confidence 80%");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Options`] are settings as a user gives them. [`Query::new`] checks them without any data,
//! and [`Query::prepare`] binds them to a data set as a [`Job`], which counts, collects or streams
//! its results on the current rayon pool. Every default lives here, so that interfaces built on
//! this crate cannot differ. Data that is not in memory comes as a [`Store`].

mod advice;
mod algorithm;
mod baskets;
mod collect;
mod constraints;
mod data;
mod dating;
mod error;
mod filters;
mod indirect;
mod job;
mod kept;
mod ladder;
mod leaders;
mod limits;
mod measures;
mod names;
mod negative;
mod numbers;
mod on_disk;
mod options;

mod query;
mod recommend;
mod report;
mod search;
mod sort;
mod source;
mod store;
mod summary;
mod top;

pub use algorithm::Algorithm;
pub use basketry_io as io;
pub use basketry_miners as miners;
pub use basketry_model as model;
pub use basketry_report::Report;
pub use basketry_rules as rules;
pub use error::Error;
pub use filters::Bound;
pub use indirect::MaxLift;
pub use job::Job;
pub use num_bigint::BigUint;
pub use on_disk::OnDisk;
pub use options::{Kind, MaxResults, Options, TimeModel};
pub use query::Query;
pub use recommend::{Coverage, RecommendOptions, Recommender, read_rules};
pub use store::{Input, Store};
pub use summary::Summary;
