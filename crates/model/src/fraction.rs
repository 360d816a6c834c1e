//! Decimals kept exact, so that a count which sits on a threshold passes it.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// With these bounds, either term times any count of transactions fits in 128 bits.
const MAX_PLACES: u32 = 26;
const MAX_DIGITS: u128 = 10u128.pow(MAX_PLACES + 1);

/// A decimal of 0 or more, exactly as it was typed: `0.07`, `7%` and `7e-2` are all 7/100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    /// Ends in a zero only when `places` is 0.
    digits: u128,
    places: u32,
}

impl Fraction {
    /// The threshold that everything reaches.
    pub const ZERO: Self = Self::decimal(0, 0);
    /// The whole.
    pub const ONE: Self = Self::decimal(1, 0);

    /// `digits / 10^places`, for up to 26 places.
    pub const fn decimal(digits: u64, places: u32) -> Self {
        assert!(places <= MAX_PLACES, "too many decimal places");
        Self::trimmed(digits as u128, places)
    }

    const fn trimmed(mut digits: u128, mut places: u32) -> Self {
        while places > 0 && digits.is_multiple_of(10) {
            digits /= 10;
            places -= 1;
        }
        Self { digits, places }
    }

    /// The numerator over [`denominator`](Self::denominator).
    #[inline]
    pub fn numerator(self) -> u128 {
        self.digits
    }

    /// A power of ten.
    #[inline]
    pub fn denominator(self) -> u128 {
        10u128.pow(self.places)
    }

    /// The least count that is at least this share of `total`.
    pub fn least_count(self, total: u64) -> u64 {
        let count = self.digits.saturating_mul(total.into()).div_ceil(self.denominator());
        u64::try_from(count).unwrap_or(u64::MAX)
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.digits as f64 / self.denominator() as f64
    }

    /// The same number as a percentage, such as `0.5%`.
    pub fn percent(self) -> String {
        format!("{}%", Self::trimmed(self.digits * 100, self.places))
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fraction: &Self| {
            let rest = fraction.digits % fraction.denominator();
            (
                fraction.digits / fraction.denominator(),
                rest * 10u128.pow(MAX_PLACES - fraction.places),
            )
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, rest) = (self.digits / self.denominator(), self.digits % self.denominator());
        match self.places as usize {
            0 => write!(f, "{whole}"),
            places => write!(f, "{whole}.{rest:0places$}"),
        }
    }
}

impl FromStr for Fraction {
    type Err = FractionError;

    fn from_str(text: &str) -> Result<Self, FractionError> {
        let malformed = || FractionError::Malformed(text.to_owned());
        let (number, percent_places) = match text.trim().strip_suffix('%') {
            Some(number) => (number.trim_end(), 2),
            None => (text.trim(), 0),
        };
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let exponent: i16 = exponent.parse().map_err(|_| malformed())?;
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = format!("{whole}{decimals}");
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let significant = written.trim_end_matches('0');
        if significant.is_empty() {
            return Ok(Self::ZERO);
        }
        let zeros = (written.len() - significant.len()) as i64;
        let places = decimals.len() as i64 + percent_places - i64::from(exponent) - zeros;
        let scale = 10u128.checked_pow(places.min(0).unsigned_abs() as u32);
        let digits =
            significant.parse::<u128>().ok().zip(scale).and_then(|(a, b)| a.checked_mul(b));
        match digits {
            Some(digits) if digits < MAX_DIGITS && places <= MAX_PLACES.into() => {
                Ok(Self { digits, places: places.max(0) as u32 })
            }
            _ => Err(FractionError::TooLong(text.to_owned())),
        }
    }
}

impl TryFrom<f64> for Fraction {
    type Error = FractionError;

    /// A float stands for its shortest decimal form.
    fn try_from(value: f64) -> Result<Self, FractionError> {
        value.to_string().parse()
    }
}

/// Text that is no [`Fraction`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FractionError {
    /// Not a decimal of 0 or more.
    #[error("{0:?} is not a number of 0 or more, such as 0.05 or 5%")]
    Malformed(String),
    /// More digits than are kept exactly.
    #[error("{0:?} has more than {MAX_PLACES} digits")]
    TooLong(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fraction(text: &str) -> Fraction {
        text.parse().unwrap()
    }

    #[test]
    fn every_spelling_is_the_same_number() {
        for text in ["0.07", ".070", "7%", " 7 % ", "7e-2", "0.7E1%", "700e-4"] {
            assert_eq!(fraction(text), Fraction::decimal(7, 2), "{text}");
        }
        assert_eq!(Fraction::try_from(0.07), Ok(Fraction::decimal(7, 2)));
        assert_eq!(fraction("1e2").to_string(), "100");
        assert_eq!(fraction("0.00005").percent(), "0.005%");
    }

    #[test]
    fn a_count_on_the_threshold_reaches_it() {
        assert_eq!(fraction("0.07").least_count(100), 7);
        assert_eq!(fraction("0.8").least_count(5), 4);
        assert_eq!(fraction("0.07000000000000000000000001").least_count(100), 8);
        assert!(fraction("0.5") > fraction("0.49999999999999999999999999"));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "%", ".", "-1", "1,5", "nan", "inf", "1e", "1.2.3", "1e-40", "1e999"] {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }
}
