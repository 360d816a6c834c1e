//! What the cells of a table say: names that are safe on a terminal, and rounded numbers.

use basketry_model::MeasureKind;

/// A [`printable`] name, in quotes if it could be taken for two.
pub(super) fn name(name: &str) -> String {
    if name.contains(',') { format!("\"{}\"", printable(name)) } else { printable(name) }
}

/// Text with all that could steer a terminal spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Text as one [`printable`] argument for a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain =
        |character: char| character.is_alphanumeric() || "-_.,=/:%+@".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", printable(text).replace('\'', r"'\''"))
}

/// A number of things, such as `1 day` or `1,200 days`.
pub fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    let number = grouped(&number.to_string());
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A column of numbers, all with the same decimals so that their points line up.
pub(super) fn numbers(values: &[f64], kind: MeasureKind) -> Vec<String> {
    let (scale, unit, usual) = match kind {
        MeasureKind::Count => (1.0, "", 1),
        MeasureKind::Share => (100.0, "%", 1),
        MeasureKind::Score => (1.0, "", 2),
    };
    let sizes = values.iter().map(|value| value.abs() * scale).filter(|size| size.is_normal());
    let decimals = if kind == MeasureKind::Count && sizes.clone().all(|size| size.fract() == 0.0) {
        0
    } else {
        decimals(sizes.fold(f64::INFINITY, f64::min), usual)
    };
    let step = 0.1f64.powi(decimals as i32);
    let spell = |&value: &f64| match value * scale {
        value if value.is_nan() => "-".to_owned(),
        value if value.is_infinite() => value.to_string(),
        // Rounding must not turn "rarely" into "never", nor "nearly always" into "always".
        value if value != 0.0 && value.abs() < step / 2.0 => format!("{value:.0e}{unit}"),
        value if kind == MeasureKind::Share && value < scale && value >= scale - step / 2.0 => {
            format!(">{:.decimals$}{unit}", scale - step)
        }
        value => grouped(&format!("{value:.decimals$}")) + unit,
    };
    values.iter().map(spell).collect()
}

/// Enough decimals to show two digits of the `smallest` number, within reason.
fn decimals(smallest: f64, usual: usize) -> usize {
    ((1.0 - smallest.log10().floor()) as usize).clamp(usual, usual + 2)
}

/// A decimal with commas between its thousands.
pub fn grouped(decimal: &str) -> String {
    let first_digit = usize::from(decimal.starts_with('-'));
    let point = decimal.find('.').unwrap_or(decimal.len());
    let mut grouped = decimal.to_owned();
    (first_digit + 1..point).rev().skip(2).step_by(3).for_each(|place| grouped.insert(place, ','));
    grouped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_without_misleading() {
        use MeasureKind::{Count, Score, Share};
        assert_eq!(numbers(&[1234567.0, 100.0, 0.0], Count), ["1,234,567", "100", "0"]);
        assert_eq!(numbers(&[1234.56, 7.0], Count), ["1,234.6", "7.0"]);
        assert_eq!(numbers(&[1.0, 0.9999, 0.25], Share), ["100.0%", ">99.9%", "25.0%"]);
        assert_eq!(numbers(&[0.5, 0.0012], Share), ["50.00%", "0.12%"]);
        assert_eq!(numbers(&[-123.456, f64::INFINITY, f64::NAN], Score), ["-123.46", "inf", "-"]);
        assert_eq!(numbers(&[2.0, 3e-9], Score), ["2.0000", "3e-9"]);
    }

    #[test]
    fn names_cannot_steer_a_terminal() {
        assert_eq!(name("\u{1b}[2Jcafé\n\u{9b}\u{202e}"), r"\u{1b}[2Jcafé\n\u{9b}\u{202e}");
        assert_eq!(name("salt, coarse"), "\"salt, coarse\"");
    }
}
