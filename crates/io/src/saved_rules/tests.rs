//! Saved rules read back as they were, and no other bytes get past the reader's checks.

use std::sync::Arc;

use basketry_model::{
    Attribute, Axis, Catalog, Column, Field, Interval, ItemId, MeasureKind, Moment, Period,
    Results, Row, Rows, Schema, SideCounts, Sink, Trapezoid, Weights,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::encode::write_in_blocks;
use super::*;
use crate::Format;
use crate::container::Fault;
use crate::container::forgery::{assert_damage_is_noticed, forgeries};

const VERSION_1: &[u8] = include_bytes!("../../../../testdata/version-1.bkr");

static COUNT: Measure =
    Measure { name: "count", kind: MeasureKind::Count, value: |it, _| it.count };

/// A little of all that a file holds, on an axis of this `granularity`.
fn sample(granularity: &str, second_interval: Interval) -> Results {
    let [cafe, high, low, blue, tea] = [0, 1, 2, 3, 4].map(ItemId::new);
    let open = f64::INFINITY;
    let shapes = [[-open, -open, 5.0, 20.5], [5.0, 20.5, open, open]];
    let shapes = shapes.map(|corners| Trapezoid { corners }).into();
    let catalog = (Catalog::new(&["café", "heat=high", "heat=low", "sky=blue", "tea"]).0)
        .with_codes(["C1", "H2", "H1", "S1", "T1"].map(String::from).into())
        .with_attributes(vec![
            Attribute { name: "sky".into(), items: vec![blue], shapes: vec![] },
            Attribute { name: "heat".into(), items: vec![low, high], shapes },
        ]);
    let [first, last] = ["2024-01-01", "2024-12-30"].map(|it| it.parse::<Moment>().unwrap().time());
    let column = |name, field| Column { name, field };
    let schema = Schema {
        catalog: Arc::new(catalog),
        transactions: 1000,
        axis: Some(Axis::spanning(first, last, granularity.parse().unwrap()).unwrap()),
        weights: Some(Weights::new(vec![1.0, 0.5, 0.5, 0.0, 2.0])),
        columns: vec![
            column("antecedent", Field::Left),
            column("consequent", Field::Right),
            Column::from(&COUNT),
            column("start", Field::Start),
            column("end", Field::End),
        ],
    };
    let mut rules = Rows::default();
    for (left, right, count, interval) in [
        (&[cafe, blue][..], &[tea][..], 30.0, Interval::new(0, 6)),
        (&[tea], &[cafe, blue], 30.0, second_interval),
        (&[low], &[tea], 12.25, Interval::new(2, 2)),
    ] {
        let sides = Some(SideCounts { left: 40.0, right: 300.0 });
        let period = Some(Period { interval, transactions: 500, overall_count: count + 7.0 });
        let _ = rules.push(&Row { left, right, count, sides, period });
    }
    Results::new(schema, rules, vec![1, 0, 2])
}

fn saved(rules: &Results) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_in_blocks(rules, 2, &mut bytes).unwrap();
    bytes
}

fn load(bytes: &[u8]) -> Result<Results, Fault> {
    read(bytes, bytes.len() as u64, |name| (name == "count").then_some(&COUNT))
}

fn written(rules: &Results, format: Format) -> String {
    let mut text = Vec::new();
    crate::write(rules, format, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn assert_same(loaded: &Results, rules: &Results) {
    assert!(loaded.iter().eq(rules.iter()));
    let [loaded, rules] = [loaded, rules].map(|rules| {
        let Schema { catalog, transactions, weights, .. } = rules.schema();
        (catalog, transactions, weights, written(rules, Format::Csv))
    });
    assert_eq!(loaded, rules);
}

#[test]
fn version_1_is_read_and_written_as_it_always_was() {
    let rules = sample("week", Interval::new(40, 52));
    assert_same(&load(VERSION_1).unwrap(), &rules);
    assert_eq!(saved(&rules), VERSION_1);
}

#[test]
fn every_kind_of_axis_reads_back_and_only_a_ring_wraps() {
    for granularity in ["minute", "hour", "day", "month", "1000", "day-of-week", "week-of-year"] {
        let rules = sample(granularity, Interval::new(1, 5));
        assert_same(&load(&saved(&rules)).unwrap(), &rules);
        let wrapped = load(&saved(&sample(granularity, Interval::new(5, 1))));
        assert_eq!(wrapped.is_ok(), granularity.contains("-of-"), "{granularity}");
    }
}

#[test]
fn every_cut_and_every_changed_bit_is_noticed() {
    assert_damage_is_noticed(VERSION_1, load);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20_000, ..Default::default() })]

    #[test]
    fn a_forged_file_is_refused_or_sound(bytes in forgeries(VERSION_1)) {
        let Ok(rules) = load(&bytes) else { return Ok(()) };
        for rule in rules.iter() {
            prop_assert!([rule.left, rule.right].iter().all(|it| it.is_sorted_by(|a, b| a < b)));
            prop_assert!((0.0..=rules.schema().total(&rule) * 1.01).contains(&rule.count));
        }
        // A table looks up every name, date and shape.
        prop_assert!(written(&rules, Format::Table).starts_with("antecedent"));
    }
}
