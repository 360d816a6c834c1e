//! Holm's correction for testing many rules at once.

use basketry_model::{Flow, Precision, Row, Schema, Sink};
use rayon::slice::ParallelSliceMut;

use crate::measures::FISHER_P;

/// A sink that takes every rule to be tested, and finds the p-value up to which they pass.
#[derive(Debug)]
pub struct Holm<'a> {
    schema: &'a Schema,
    alpha: f64,
    /// The p-values that might pass.
    small: Vec<f64>,
    /// The number of rules with greater ones.
    others: usize,
}

impl<'a> Holm<'a> {
    /// A correction that keeps the chance of passing any rule with independent sides to `alpha`.
    pub fn new(schema: &'a Schema, alpha: f64) -> Self {
        Self { schema, alpha, small: Vec::new(), others: 0 }
    }

    /// The greatest `fisher_p` that passes, or −∞ if none does. Equal p-values pass or fail together.
    pub fn greatest_p(mut self) -> f64 {
        self.small.par_sort_unstable_by(f64::total_cmp);
        let remaining = (1..=self.small.len() + self.others).rev();
        let passing =
            self.small.iter().zip(remaining).take_while(|&(&p, tests)| self.passes(p, tests));
        passing.last().map_or(f64::NEG_INFINITY, |(&p, _)| p)
    }

    fn passes(&self, p: f64, tests: usize) -> bool {
        Precision::Whole.ease(p) * tests as f64 <= self.alpha
    }
}

impl Sink for Holm<'_> {
    fn fork(&self) -> Self {
        Self::new(self.schema, self.alpha)
    }

    fn push(&mut self, row: &Row<'_>) -> Flow {
        match (FISHER_P.value)(row, self.schema) {
            p if self.passes(p, 1) => self.small.push(p),
            _ => self.others += 1,
        }
        Flow::Continue(())
    }

    fn merge(&mut self, mut other: Self) {
        self.small.append(&mut other.small);
        self.others += other.others;
    }
}
