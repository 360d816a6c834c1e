//! Fisher's one-sided exact test.
//!
//! The chance of one table is worked out from how far each cell is from its expectation, as in
//! Loader's "Fast and accurate computation of binomial probabilities" (2000), since logarithms of
//! large factorials would cancel. The next tables follow by ratios, until they no longer count.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::parts::Tally;

/// The chance that independent sides with these counts meet `c` times or more.
pub(super) fn upper_tail(Tally { c, x, y, n }: Tally) -> f64 {
    // A rule and its reverse get the very same float.
    let tally = Tally { c, x: x.min(y), y: x.max(y), n };
    let Tally { x, y, .. } = tally;
    if tally.lead() > 0.0 {
        falling_tail(tally)
    } else if c > (x + y - n).max(0.0) {
        // To meet less often is to meet the consequent's absence more often.
        1.0 - falling_tail(Tally { c: x - c + 1.0, x, y: n - y, n })
    } else {
        1.0
    }
}

/// The same for a count above its expectation, from which on the chances fall ever faster.
fn falling_tail(tally: Tally) -> f64 {
    let Tally { c, x, y, .. } = tally;
    let (mut sum, mut term, mut step) = (1.0, 1.0, 0.0);
    let neither = tally.neither();
    while term > sum * f64::EPSILON {
        term *= (x - c - step) * (y - c - step) / ((c + step + 1.0) * (neither + step + 1.0));
        sum += term;
        step += 1.0;
    }
    (log_chance(tally) + sum.ln()).exp()
}

/// The logarithm of the chance that the sides meet exactly `c` times.
fn log_chance(tally: Tally) -> f64 {
    let (Tally { c, x, y, n }, lead) = (tally, tally.lead());
    // `excess` is the share by which the cell passes its expectation.
    let cell = |count: f64, excess: f64| {
        if count > 0.0 { count * excess.ln_1p() + remainder(count) } else { 0.0 }
    };
    let cells = cell(c, lead / (x * y))
        + cell(x - c, -lead / (x * (n - y)))
        + cell(y - c, -lead / ((n - x) * y))
        + cell(tally.neither(), lead / ((n - x) * (n - y)));
    [x, y, n - x, n - y].map(remainder).iter().sum::<f64>() - remainder(n) - cells
}

/// `ln k! − (k ln k − k)`.
fn remainder(k: f64) -> f64 {
    static SMALL: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let direct = |k: u32| (1..=k).map(|i| f64::from(i) / f64::from(k)).product::<f64>().ln();
        (0..2048)
            .map(|k| if k < 24 { direct(k) + f64::from(k) } else { stirling(k.into()) })
            .collect()
    });
    SMALL.get(k as usize).copied().unwrap_or_else(|| stirling(k))
}

/// The remainder by Stirling's series, which is good to the last digit from 24 on.
fn stirling(k: f64) -> f64 {
    let r = 1.0 / (k * k);
    0.5 * (TAU * k).ln() + (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r / 1680.0))) / k
}
