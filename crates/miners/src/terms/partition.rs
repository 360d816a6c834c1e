//! Where an attribute's terms peak, and what they are called.

use std::fmt;
use std::str::FromStr;

use basketry_model::Trapezoid;

use super::ranks;

/// A way to place the peaks of terms. A term falls from 1 at its peak to 0 at its neighbours'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Partition {
    /// In the middles of equal shares of the values, so that terms have about the same count.
    #[default]
    Quantile,
    /// Evenly spaced from the least value to the greatest.
    Uniform,
}

impl Partition {
    /// The names and shapes of `count` terms, for `values` that are not all equal.
    pub(super) fn terms(self, values: &[f64], count: usize) -> Vec<(String, Trapezoid)> {
        let peaks = match self {
            Self::Quantile => quantile_peaks(values, count),
            Self::Uniform => uniform_peaks(values, count),
        };
        let shape = |place: usize| {
            let peak = peaks[place];
            let [a, b] =
                place.checked_sub(1).map_or([f64::NEG_INFINITY; 2], |it| [peaks[it], peak]);
            let [c, d] = peaks.get(place + 1).map_or([f64::INFINITY; 2], |&next| [peak, next]);
            Trapezoid { corners: [a, b, c, d] }
        };
        (0..count).map(|place| (name(place, count), shape(place))).collect()
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Quantile => "quantile",
            Self::Uniform => "uniform",
        })
    }
}

impl FromStr for Partition {
    type Err = UnknownPartition;

    fn from_str(text: &str) -> Result<Self, UnknownPartition> {
        let is_named = |it: &Self| it.to_string().eq_ignore_ascii_case(text.trim());
        [Self::Quantile, Self::Uniform]
            .into_iter()
            .find(is_named)
            .ok_or_else(|| UnknownPartition(text.into()))
    }
}

/// Text that names no [`Partition`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is neither quantile nor uniform")]
pub struct UnknownPartition(String);

fn name(place: usize, count: usize) -> String {
    match count {
        2 => ["low", "high"][place].to_owned(),
        3 => ["low", "medium", "high"][place].to_owned(),
        5 => ["very low", "low", "medium", "high", "very high"][place].to_owned(),
        _ => format!("t{}", place + 1),
    }
}

fn uniform_peaks(values: &[f64], count: usize) -> Vec<f64> {
    let ends = ranks::pairs_at(values, &[0, values.len() - 2]);
    let (least, greatest) = (ends[0][0], ends[1][1]);
    let inner = (0..count - 1).map(|place| between([least, greatest], place, count - 1));
    inner.chain([greatest]).collect()
}

fn quantile_peaks(values: &[f64], count: usize) -> Vec<f64> {
    let peaks = quantiles(values, count);
    if peaks.is_sorted_by(|a, b| a < b) {
        return peaks;
    }
    let mut distinct = values.to_vec();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    quantiles(&distinct, count)
}

/// The quantiles in the middles of `count` equal shares. Places are worked out in integers, so
/// that a peak which falls on a value is exactly that value.
fn quantiles(values: &[f64], count: usize) -> Vec<f64> {
    let parts = 2 * count;
    let places = (0..count).map(|peak| (2 * peak + 1) * (values.len() - 1));
    let ranks: Vec<_> = places.clone().map(|place| place / parts).collect();
    let pairs = ranks::pairs_at(values, &ranks);
    places.zip(pairs).map(|(place, pair)| between(pair, place % parts, parts)).collect()
}

fn between([low, high]: [f64; 2], part: usize, parts: usize) -> f64 {
    let (part, parts) = (part as f64, parts as f64);
    match low + (high - low) * part / parts {
        point if point.is_finite() => point,
        _ => low / parts * (parts - part) + high / parts * part,
    }
}
