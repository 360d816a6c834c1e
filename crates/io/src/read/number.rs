//! Numbers as people write them: `1234.5`, `1234,5`, `1,234.5`, `1.234,5`, `1 234,5`, `1.2e3`.
//!
//! Nearly every spelling has one meaning. Only for the likes of `1,234` does it matter which
//! mark the rest of the file uses for decimals.

/// What a cell is, if it is no usable number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoNumber {
    Text,
    /// Infinity or NaN, or too large to hold.
    NotFinite,
    /// Its comma may mark decimals or thousands.
    Ambiguous,
}

/// The mark before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
    Unknown,
}

const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/// Marks that can only be between thousands.
const SPACERS: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

/// Whether a trimmed cell stands for a missing value.
#[inline]
pub(super) fn is_missing(text: &[u8]) -> bool {
    matches!(text, b"" | b"?" | b"NA")
}

/// Among numbers, NaN is one more spelling of a missing value.
pub(super) fn is_nan(text: &[u8]) -> bool {
    text.eq_ignore_ascii_case(b"nan")
}

impl Decimal {
    /// This mark if it is known, or else `other`.
    pub(super) fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }

    /// The mark that some of `values` must have, unless others must have the other.
    pub(super) fn shown_by<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let (mut point, mut comma) = (false, false);
        for value in values {
            let fits = |mark, other| with_marks(value, mark, other).is_some();
            let (with_point, with_comma) = (fits('.', ','), fits(',', '.'));
            point |= with_point && !with_comma;
            comma |= with_comma && !with_point;
        }
        Self::agreed(point, comma)
    }

    /// The mark for which there is evidence, if there is none for the other.
    pub(super) fn agreed(point: bool, comma: bool) -> Self {
        match (point, comma) {
            (true, false) => Self::Point,
            (false, true) => Self::Comma,
            _ => Self::Unknown,
        }
    }

    /// The finite number that a trimmed cell spells.
    #[inline]
    pub(super) fn parse(self, text: &[u8]) -> Result<f64, NoNumber> {
        self.parse_plain(text).map_or_else(|| self.parse_any(text), Ok)
    }

    /// Reads up to 15 digits with a sign and a mark. Those digits and the power of ten are both
    /// exact as floats, so their quotient is correctly rounded.
    #[inline(always)]
    pub(super) fn parse_plain(self, text: &[u8]) -> Option<f64> {
        let mark = if self == Self::Comma { b',' } else { b'.' };
        let is_negative = *text.first()? == b'-';
        let text = &text[usize::from(is_negative)..];
        if text.len() >= POWERS_OF_TEN.len() {
            return None;
        }
        let mut digits = 0i64;
        let mut take_digits = |mut rest: &[u8]| {
            while let [digit @ b'0'..=b'9', after @ ..] = rest {
                (digits, rest) = (digits * 10 + i64::from(digit - b'0'), after);
            }
            rest.len()
        };
        let (whole, rest) = text.split_at(text.len() - take_digits(text));
        let decimals = match rest {
            _ if whole.is_empty() => return None,
            [] => 0,
            [first, decimals @ ..] if *first == mark && take_digits(decimals) == 0 => {
                decimals.len()
            }
            _ => return None,
        };
        Some(if is_negative { -digits } else { digits } as f64 / POWERS_OF_TEN[decimals])
    }

    #[inline(never)]
    fn parse_any(self, text: &[u8]) -> Result<f64, NoNumber> {
        let text = str::from_utf8(text).map_err(|_| NoNumber::Text)?;
        let value = match text.parse::<f64>() {
            Ok(value) if self != Self::Comma => value,
            _ => match (with_marks(text, '.', ','), with_marks(text, ',', '.'), self) {
                (None, None, _) => return Err(NoNumber::Text),
                (Some(one), Some(other), Self::Unknown) if one != other && text.contains(',') => {
                    return Err(NoNumber::Ambiguous);
                }
                (_, Some(value), Self::Comma) | (Some(value), ..) | (_, Some(value), _) => value,
            },
        };
        // Adding 0 makes -0 the same value as 0.
        if value.is_finite() { Ok(value + 0.0) } else { Err(NoNumber::NotFinite) }
    }
}

/// The value of `text` if `decimal` is before its decimals and `thousands` between its thousands.
fn with_marks(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let (sign, text) = text.strip_prefix(['-', '−']).map_or((1.0, text), |rest| (-1.0, rest));
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+.,iInN".contains(first)) {
        return None;
    }
    let (whole, decimals) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(|mark| mark == thousands || SPACERS.contains(&mark)).collect();
    let has_digits = |group: &str, lengths: std::ops::RangeInclusive<usize>| {
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_grouped = has_digits(groups[0].trim_start_matches('+'), 1..=3)
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| has_digits(group, 3..=3));
    if groups.len() > 1 && !is_grouped {
        return None;
    }
    let point = if whole.len() < text.len() { "." } else { "" };
    [&groups.concat(), point, decimals].concat().parse::<f64>().ok().map(|value| sign * value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Decimal::{Comma, Point, Unknown};
    use super::*;

    #[test]
    fn most_spellings_mean_the_same_under_any_mark() {
        for decimal in [Point, Comma, Unknown] {
            let parse = |text: &str| decimal.parse(text.as_bytes());
            for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "+1.2345e3"] {
                assert_eq!(parse(text), Ok(1234.5), "{text}");
            }
            for text in ["-0,125", "−0.125", "-.125", "-1,25E-1"] {
                assert_eq!(parse(text), Ok(-0.125), "{text}");
            }
            for text in ["", "-", ".", "1,2,3", "01.02.2024", "1 2", "12 kg", "--1", "nano"] {
                assert_eq!(parse(text), Err(NoNumber::Text), "{text}");
            }
            for text in ["inf", "-Infinity", "NaN", "1e999"] {
                assert_eq!(parse(text), Err(NoNumber::NotFinite), "{text}");
            }
        }
    }

    #[test]
    fn other_values_tell_thousands_from_decimals() {
        let beside =
            |other, text: &str| Decimal::shown_by([other, text].into_iter()).parse(text.as_bytes());
        assert_eq!([beside("0.5", "1,234"), beside("0,5", "1,234")], [Ok(1234.0), Ok(1.234)]);
        assert_eq!([beside("0.5", "1.234"), beside("0,5", "1.234")], [Ok(1.234), Ok(1234.0)]);
        assert_eq!(
            [beside("5", "1.234"), beside("5", "1,234")],
            [Ok(1.234), Err(NoNumber::Ambiguous)]
        );
    }

    proptest! {
        #[test]
        fn plain_numbers_are_rounded_as_the_standard_library_does(
            text in r"-?[0-9]{1,10}(\.[0-9]{0,10})?"
        ) {
            prop_assert_eq!(Point.parse(text.as_bytes()), Ok(text.parse().unwrap()));
        }
    }
}
