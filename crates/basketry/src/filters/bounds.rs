//! `--min` and `--max`: bounds on any measure.

use std::fmt;
use std::str::FromStr;

use basketry_model::{Measure, MeasureKind, Precision, Row, Schema};
use basketry_rules::measures::Accuracy;

use crate::Error;
use crate::error::refuse;
use crate::measures::Measures;
use crate::sort::Order;

/// A value that a measure must reach or stay under. The value itself passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    /// The measure's name.
    pub measure: String,
    /// The value.
    pub value: f64,
}

impl FromStr for Bound {
    type Err = Error;

    /// Reads `lift=3` or `coverage=5%`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((measure, value)) = text.split_once('=') else {
            refuse!("give a measure and a value, such as lift=3");
        };
        // Moving the point rounds once, where a division would round twice.
        let decimal = value.trim().strip_suffix('%').map(|it| format!("{}e-2", it.trim_end()));
        match decimal.as_deref().unwrap_or(value.trim()).parse() {
            Ok(value) => Ok(Self { measure: measure.trim().to_owned(), value }),
            Err(_) => refuse!("{value:?} is not a number, such as 3, -0.1, 5% or 1e-6"),
        }
    }
}

/// A bound whose measure has been found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    measure: &'static Measure,
    is_max: bool,
    given: f64,
    /// Moved by just enough that rounding cannot fail a value which truly sits on it.
    eased: f64,
}

impl Cut {
    /// The options' bounds.
    pub(super) fn all(measures: Measures<'_>) -> Result<Vec<Self>, Error> {
        let min = measures.options.min.iter().map(|bound| Self::new(measures, bound, false));
        let max = measures.options.max.iter().map(|bound| Self::new(measures, bound, true));
        let cuts: Vec<_> = min.chain(max).collect::<Result<_, _>>()?;
        for max in cuts.iter().filter(|cut| cut.is_max) {
            let name = max.measure.name;
            let mut mins = cuts.iter().filter(|cut| !cut.is_max && cut.measure.name == name);
            if let Some(min) = mins.find(|min| min.given > max.given) {
                refuse!("--min {name}={} is more than --max {name}={}", min.given, max.given);
            }
        }
        Ok(cuts)
    }

    fn new(measures: Measures<'_>, bound: &Bound, is_max: bool) -> Result<Self, Error> {
        let flag = if is_max { "--max" } else { "--min" };
        let entry = measures.get(flag, &bound.measure)?;
        let (measure, name, given) = (entry.measure, entry.measure.name, bound.value);
        if given.is_nan() {
            refuse!("{flag} {name}={given} is not a number");
        }
        if measure.kind == MeasureKind::Share && !(0.0..=1.0).contains(&given) {
            refuse!(
                "{flag} {name}={given} is out of range: give 0 to 1, or a percentage such as 5%"
            );
        }
        let eased = match (entry.accuracy, measures.precision) {
            (Accuracy::Exact, Precision::Whole) => given,
            (_, precision) if is_max == (given < 0.0) => precision.ease(given),
            (_, precision) => given / precision.ease(1.0),
        };
        Ok(Self { measure, is_max, given, eased })
    }

    /// An undefined value passes no bound.
    #[inline]
    pub(super) fn admits(&self, row: &Row<'_>, schema: &Schema) -> bool {
        let value = (self.measure.value)(row, schema);
        if self.is_max { value <= self.eased } else { value >= self.eased }
    }

    /// The order in which the rows that are likeliest to pass come first.
    pub(super) fn order(&self) -> Order {
        Order { measure: self.measure, ascending: self.is_max }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.is_max { "most" } else { "least" };
        write!(f, "{} at {side} {}", self.measure.name, super::number(self.given))
    }
}
