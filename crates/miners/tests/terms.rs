//! Fuzzification, against the definitions worked out by sorting and interpolating.

use basketry_miners::{Fuzzifier, NameClash, Partition};
use basketry_model::{
    Clock, Dataset, NamedTerm, Numeric, Precision, Series, Time, Times, Trapezoid,
};
use proptest::prelude::*;

fn numeric(name: &str, cells: &[Option<f64>]) -> Numeric {
    let present = (0..).zip(cells).filter_map(|(row, &cell)| Some((row, cell?)));
    let (rows, values): (Vec<u32>, Vec<f64>) = present.unzip();
    let is_full = values.len() == cells.len();
    let values = if is_full { Series::dense(values) } else { Series::sparse(rows, values) };
    Numeric { name: name.into(), values }
}

fn column(cells: &[Option<f64>]) -> Dataset {
    Dataset::from_baskets(vec![[""; 0]; cells.len()]).with_numbers(vec![numeric("x", cells)])
}

fn names(data: &Dataset) -> Vec<&str> {
    let items = data.catalog().attributes().iter().flat_map(|attribute| &attribute.items);
    items.map(|&item| data.catalog().name(item)).collect()
}

fn memberships(data: &Dataset, name: &str) -> Vec<f32> {
    let series = data.memberships().unwrap().of(data.catalog().find(name).unwrap()).unwrap();
    let mut all = vec![0.0; data.transactions().len()];
    series.iter().for_each(|(row, membership)| all[row as usize] = membership);
    all
}

fn peaks(mut values: Vec<f64>, partition: Partition, terms: usize) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    if partition == Partition::Uniform {
        let (least, range) = (values[0], values[values.len() - 1] - values[0]);
        return (0..terms).map(|it| least + range * it as f64 / (terms - 1) as f64).collect();
    }
    let quantiles = |sorted: &[f64]| -> Vec<f64> {
        let place = |it| ((2 * it + 1) * (sorted.len() - 1)) as f64 / (2 * terms) as f64;
        let at = |place: f64| {
            let [low, high] = [place.floor(), place.ceil()].map(|place| sorted[place as usize]);
            low + (high - low) * place.fract()
        };
        (0..terms).map(place).map(at).collect()
    };
    let peaks = quantiles(&values);
    values.dedup();
    if peaks.windows(2).any(|pair| pair[0] == pair[1]) { quantiles(&values) } else { peaks }
}

fn cells() -> impl Strategy<Value = Vec<Option<f64>>> {
    let sizes = prop_oneof![4 => 2..40usize, 1 => 4000..6000usize];
    (sizes, prop_oneof![2..6, Just(1000)], any::<bool>()).prop_flat_map(|(rows, distinct, gaps)| {
        let cell = (-1..distinct).prop_map(move |it| (it >= 0 || !gaps).then(|| it as f64 / 4.0));
        proptest::collection::vec(cell, rows)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn memberships_follow_the_definition(cells in cells(), terms in 2..15usize, uniform: bool) {
        let values: Vec<f64> = cells.iter().flatten().copied().collect();
        prop_assume!(values.iter().any(|&value| value != values[0]));
        let partition = if uniform { Partition::Uniform } else { Partition::Quantile };
        let fuzzifier = Fuzzifier { terms, partition, ..Fuzzifier::default() };
        let data = fuzzifier.apply(column(&cells)).unwrap();
        let peaks = peaks(values, partition, terms);
        // Where a value lies on a scale that has term `i` at `i`.
        let place = |value: f64| -> f64 {
            peaks.windows(2).map(|it| ((value - it[0]) / (it[1] - it[0])).clamp(0.0, 1.0)).sum()
        };
        prop_assert_eq!(names(&data).len(), terms);
        let mut counts = vec![0.0; terms];
        for (term, name) in names(&data).into_iter().enumerate() {
            for (cell, found) in cells.iter().zip(memberships(&data, name)) {
                let expected = cell.map_or(0.0, |it| 1.0 - (place(it) - term as f64).abs()).max(0.0);
                prop_assert!((f64::from(found) - expected).abs() < 1e-6, "{name} of {cell:?}");
                counts[term] += expected;
            }
        }
        let dominant = counts.iter().position(|count| counts.iter().all(|it| it - count < 1e-8));
        let kept = Fuzzifier { dominant_only: true, ..fuzzifier }.apply(column(&cells)).unwrap();
        prop_assert_eq!(names(&kept), [names(&data)[dominant.unwrap()]]);
    }
}

#[test]
fn ordinary_items_and_times_stay_and_a_constant_joins_them() {
    let times = Times { clock: Clock::Integer, values: vec![Time(3), Time(1), Time(2)] };
    let numbers = vec![
        numeric("m", &[Some(1.0), Some(2.0), Some(3.0)]),
        numeric("c", &[Some(2.5), None, Some(2.5)]),
        numeric("empty", &[None; 3]),
    ];
    let data = Dataset::from_baskets([vec!["z"], vec!["a", "z"], vec![]]).with_numbers(numbers);
    let fuzzifier = Fuzzifier { terms: 2, ..Fuzzifier::default() };
    let data = fuzzifier.apply(data.with_times(times)).unwrap();
    let named = |items: &[_]| items.iter().map(|&item| data.catalog().name(item)).collect();
    let baskets: Vec<Vec<_>> = data.transactions().iter().map(named).collect();
    assert_eq!(baskets, [vec!["a", "z"], vec!["c=2.5"], vec!["z", "c=2.5"]]);
    assert_eq!(data.times().unwrap().values, [Time(1), Time(2), Time(3)]);
    assert_eq!(names(&data), ["m=low", "m=high", "c=2.5"]);
    assert_eq!(memberships(&data, "m=high"), [0.5, 1.0, 0.0]);

    let constant = fuzzifier.apply(column(&[Some(1.0); 2])).unwrap();
    assert_eq!(constant.precision(), Precision::Whole);
}

#[test]
fn drawn_terms_replace_the_partition_and_may_have_upright_sides() {
    let term = |term: &str, corners| NamedTerm {
        attribute: "x".into(),
        term: term.into(),
        shape: Trapezoid { corners },
    };
    let drawn = vec![term("hot", [2.0, 4.0, 5.0, 5.0]), term("cold", [0.0, 0.0, 1.0, 3.0])];
    let cells = [-1.0, 0.0, 2.0, 3.0, 5.0, 6.0].map(Some);
    let data = Fuzzifier { drawn, ..Fuzzifier::default() }.apply(column(&cells)).unwrap();
    assert_eq!(names(&data), ["x=cold", "x=hot"]);
    assert_eq!(memberships(&data, "x=cold"), [0.0, 1.0, 0.5, 0.0, 0.0, 0.0]);
    assert_eq!(memberships(&data, "x=hot"), [0.0, 0.0, 0.0, 0.5, 1.0, 0.0]);
}

#[test]
fn a_term_never_merges_with_an_item_of_its_name() {
    let numbers = vec![numeric("x", &[Some(1.0), Some(2.0)])];
    let data = Dataset::from_baskets([["x=low"]; 2]).with_numbers(numbers);
    assert_eq!(Fuzzifier::default().apply(data), Err(NameClash("x=low".into())));
}
