//! The vocabulary that every basketry crate shares: items, transactions, time, exact thresholds,
//! results, and the sinks that miners push results into.
//!
//! ```
//! use basketry_model::{Dataset, Fraction};
//!
//! let data = Dataset::from_baskets([vec!["milk", "bread"], vec!["bread"], vec!["jam"]]);
//! let bread = data.catalog().find("bread").unwrap();
//! assert_eq!(data.transactions().iter().filter(|basket| basket.contains(&bread)).count(), 2);
//!
//! // Thresholds are the decimals that were typed, so 7 of 100 reaches 0.07.
//! let support: Fraction = "0.07".parse()?;
//! assert_eq!(support.least_count(100), 7);
//! # Ok::<(), basketry_model::FractionError>(())
//! ```

mod any_sink;
mod axis;
mod bits;
mod census;
mod dataset;
mod family;
mod fraction;
mod item;
mod numbers;
mod offers;
mod packed;
mod progress;
mod quantities;
mod results;
mod ring;
mod rows;
mod sink;
mod stored;
mod target;
mod threshold;
mod time;
mod timeline;
mod transactions;

pub use any_sink::AnySink;
pub use axis::{Axis, AxisError, Granule, Interval};
pub use bits::ones;
pub use census::{Census, View};
pub use dataset::Dataset;
pub use family::{Family, SubsetTable};
pub use fraction::{Fraction, FractionError};
pub use item::{Attribute, Catalog, ItemId};
pub use numbers::{
    Memberships, NamedTerm, Numeric, Series, TNorm, Trapezoid, UnknownTNorm, Weights,
};
pub use offers::{Offer, OfferPart, Offers};
pub use packed::PackedItemsets;
pub use progress::Progress;
pub use results::{Column, Field, Measure, MeasureKind, Results, Schema};
pub use ring::Ring;
pub use rows::{Period, Row, Rows, SideCounts};
pub use sink::{Counter, Flow, Sink};
pub use stored::{Block, Blocks, Disk, Parcel, Shelf, StorageError};
pub use target::{Target, UnknownTarget};
pub use threshold::{Lengths, MinSupport, Precision};
pub use time::{Clock, Granularity, Moment, Time, TimeError, Times};
pub use timeline::Timeline;
pub use transactions::{Transactions, TransactionsBuilder};
