//! How far each value belongs to each term.

use basketry_kernels::Isa;
use basketry_model::{Series, Trapezoid};

/// So many values stay in the nearest cache while every term visits them.
const BLOCK: usize = 1024;
/// A value belongs to about two terms, so among more than these the zeros are not worth storing.
const MOST_DENSE_TERMS: usize = 8;
/// Counts that differ by less than this share differ by rounding alone.
const TIE: f64 = 1e-10;

/// The memberships of `series` in each of `shapes`.
pub(super) fn memberships(series: &Series<f64>, shapes: &[Trapezoid]) -> Vec<Series<f32>> {
    let values = series.values();
    if series.transactions().is_none() && shapes.len() <= MOST_DENSE_TERMS {
        let mut terms: Vec<_> = shapes.iter().map(|_| Vec::with_capacity(values.len())).collect();
        for_each_block(values, shapes, |term, _, grades| terms[term].extend_from_slice(grades));
        return terms.into_iter().map(Series::dense).collect();
    }
    let room = (2 * values.len() / shapes.len()).min(values.len());
    let empty = |_| (Vec::with_capacity(room), Vec::with_capacity(room));
    let mut terms: Vec<_> = shapes.iter().map(empty).collect();
    let (numbers, mut rows) = (series.transactions(), [0; BLOCK]);
    for_each_block(values, shapes, |term, start, grades| {
        // Zeros come at random, so they are overwritten rather than branched on.
        let mut kept = 0;
        for place in 0..grades.len() {
            let grade = grades[place];
            rows[kept] = numbers.map_or((start + place) as u32, |numbers| numbers[start + place]);
            grades[kept] = grade;
            kept += usize::from(grade > 0.0);
        }
        terms[term].0.extend_from_slice(&rows[..kept]);
        terms[term].1.extend_from_slice(&grades[..kept]);
    });
    terms.into_iter().map(|(rows, grades)| Series::sparse(rows, grades)).collect()
}

/// Gives `take` a term's place, the place of a block's first value, and the block's memberships.
fn for_each_block(
    values: &[f64],
    shapes: &[Trapezoid],
    mut take: impl FnMut(usize, usize, &mut [f32]),
) {
    let (isa, mut grades) = (Isa::best(), [0.0; BLOCK]);
    for (number, block) in values.chunks(BLOCK).enumerate() {
        let grades = &mut grades[..block.len()];
        for (term, &shape) in shapes.iter().enumerate() {
            isa.run(
                #[inline(always)]
                || grade(block, shape, grades),
            );
            take(term, number * BLOCK, grades);
        }
    }
}

#[inline(always)]
fn grade(values: &[f64], shape: Trapezoid, grades: &mut [f32]) {
    for (grade, &value) in grades.iter_mut().zip(values) {
        *grade = shape.membership(value) as f32;
    }
}

/// The place of the first of `shapes` whose count is the greatest.
pub(super) fn dominant(values: &[f64], shapes: impl Iterator<Item = Trapezoid>) -> usize {
    let count_of = |shape| {
        Isa::best().run(
            #[inline(always)]
            || count(values, shape),
        )
    };
    let counts: Vec<_> = shapes.map(count_of).collect();
    let greatest = counts.iter().copied().fold(0.0, f64::max);
    counts.iter().position(|&count| count >= greatest * (1.0 - TIE)).unwrap_or(0)
}

#[inline(always)]
fn count(values: &[f64], shape: Trapezoid) -> f64 {
    let mut sums = [0.0; 64];
    for block in values.chunks(sums.len()) {
        for (sum, &value) in sums.iter_mut().zip(block) {
            *sum += shape.membership(value);
        }
    }
    sums.iter().sum()
}
