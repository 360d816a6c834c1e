//! The name of a data set, such as `T10.I4.D100K`.

use std::str::FromStr;

use crate::Error;

/// The three sizes that name a data set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// `T`: the mean number of items in a transaction.
    pub basket_size: f64,
    /// `I`: the mean number of items in a pattern.
    pub pattern_size: f64,
    /// `D`: the number of transactions.
    pub transactions: u64,
}

impl FromStr for Shape {
    type Err = Error;

    /// Reads `T10.I4.D100K`, in any letter case and with or without the dots.
    fn from_str(text: &str) -> Result<Self, Error> {
        let read = |name: &str| {
            let (basket_size, rest) = name.strip_prefix('T')?.split_once('I')?;
            let (pattern_size, transactions) = rest.split_once('D')?;
            let mean = |text: &str| text.trim_end_matches('.').parse().ok();
            Some(Self {
                basket_size: mean(basket_size)?,
                pattern_size: mean(pattern_size)?,
                transactions: count(transactions)?,
            })
        };
        read(&text.trim().to_ascii_uppercase()).ok_or_else(|| Error::Name(text.to_owned()))
    }
}

/// A whole number such as `2500`, `2,500` or `2.5K`.
fn count(text: &str) -> Option<u64> {
    let digits = text.replace([',', '_'], "").replace('K', "e3").replace('M', "e6");
    let number: f64 = digits.parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_as_people_write_it() {
        let shape = Shape { basket_size: 2.5, pattern_size: 4.0, transactions: 1_100_000 };
        for name in ["T2.5.I4.D1100K", "t2.5i4d1.1m", "T2.5.I4.D1100000", " T2.5.I4.D1,100,000"] {
            assert_eq!(name.parse(), Ok(shape), "{name}");
        }
        for name in ["", "T10.I4", "T10.I4.D", "T10.I4.D1.5", "T10.I4.D-1", "Tx.I4.D1", "T1I1D1G"] {
            assert_eq!(name.parse::<Shape>(), Err(Error::Name(name.to_owned())));
        }
    }
}
