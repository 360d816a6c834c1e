//! What an itemset must reach to be reported.

use crate::Fraction;

/// A share of the transactions and a plain count, both of which an itemset must reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MinSupport {
    /// The least share of the transactions.
    pub share: Fraction,
    /// The least count.
    pub count: u64,
}

impl MinSupport {
    /// A threshold on the share alone.
    pub fn share(share: Fraction) -> Self {
        Self { share, count: 1 }
    }

    /// A threshold on the count alone.
    pub fn count(count: u64) -> Self {
        Self { share: Fraction::ZERO, count }
    }

    /// The least count that passes among `total` transactions. It is never 0, since an itemset
    /// that occurs nowhere is never reported.
    pub fn least_count(self, total: u64) -> u64 {
        self.share.least_count(total).max(self.count).max(1)
    }

    /// What a count must reach among `total` transactions.
    pub fn floor(self, total: u64, precision: Precision) -> f64 {
        match precision {
            Precision::Whole => self.least_count(total) as f64,
            Precision::Fuzzy => {
                precision.ease((self.share.to_f64() * total as f64).max(self.count.max(1) as f64))
            }
        }
    }
}

/// What kind of number a count is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// A number of transactions, exactly.
    Whole,
    /// A sum of memberships, to a few parts in a million.
    Fuzzy,
}

impl Precision {
    /// Lowers a threshold that was worked out in floating point, such as one with weights in it,
    /// by just enough that rounding cannot fail a value which truly sits on it.
    #[inline]
    pub fn ease(self, threshold: f64) -> f64 {
        match self {
            Self::Whole => threshold * (1.0 - 1e-13),
            Self::Fuzzy => threshold * (1.0 - 4e-6),
        }
    }
}

/// Bounds on the number of items in a result, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lengths {
    min: usize,
    max: usize,
}

impl Lengths {
    /// Every length from 1.
    pub const ANY: Self = Self { min: 1, max: usize::MAX };

    /// Lengths between these bounds. The empty itemset is left out whatever `min` is.
    pub fn new(min: Option<usize>, max: Option<usize>) -> Self {
        Self { min: min.unwrap_or(1).max(1), max: max.unwrap_or(usize::MAX) }
    }

    /// The least length, 1 or more.
    #[inline]
    pub fn min(self) -> usize {
        self.min
    }

    /// The greatest length.
    #[inline]
    pub fn max(self) -> usize {
        self.max
    }

    /// Whether `length` is within the bounds.
    #[inline]
    pub fn admits(self, length: usize) -> bool {
        self.min <= length && length <= self.max
    }
}

impl Default for Lengths {
    fn default() -> Self {
        Self::ANY
    }
}
