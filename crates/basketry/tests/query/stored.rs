//! Queries on data that is not in memory: against the oracle, and against the same query in memory.

use std::sync::Arc;

use basketry::OnDisk;
use basketry::io::Memory;
use basketry::model::{Blocks, Granularity, Target};
use basketry_oracle::strategies::{datasets, ring_cases};
use basketry_oracle::{FakeDisk, InBlocks};
use proptest::sample::{Index, select};

use super::*;

pub(super) fn on_disk(blocks: impl Blocks + 'static, memory: u64) -> OnDisk {
    OnDisk::new(Box::new(blocks), 0, Arc::new(FakeDisk::default()), Memory::of(memory))
}

pub(super) fn collect_stored(
    kind: Kind,
    options: Options,
    store: OnDisk,
) -> Result<(Results, Summary), Error> {
    Query::new(kind, options)?.prepare(store, &Progress::default())?.collect()
}

/// A size of block, whether blocks are in time order, and a memory. With the least nothing is ever
/// loaded; with more, rows are merged, or loaded an item or a group at a time.
fn shapes() -> impl Strategy<Value = (usize, bool, u64)> {
    (
        select(&[1, 7, 1000][..]),
        any::<bool>(),
        select(&[0, 1000, 3000, 10_000, 100_000, 1 << 30][..]),
    )
}

fn store(data: &Dataset, (size, is_in_order, memory): (usize, bool, u64)) -> OnDisk {
    let blocks = InBlocks::new(data, size);
    on_disk(if is_in_order { blocks } else { blocks.out_of_order() }, memory)
}

fn questions() -> impl Strategy<Value = (Dataset, Question)> {
    let long = Size { rows: 1500, ..Size::SMALL };
    let sizes =
        [Size::SMALL, long, Size { basket: 8, ..Size::DENSE }, Size { basket: 6, ..Size::WIDE }];
    let any = select(sizes.to_vec()).prop_flat_map(|size| {
        prop_oneof![cases(size, &MODES), targeted_cases(size, &[Mode::Always])]
    });
    any.prop_filter("refused", |(_, question)| question.target != Target::Generators)
}

fn assert_same(kind: Kind, options: Options, data: &Dataset, store: OnDisk) {
    let outcome = |(results, summary): (Results, Summary)| {
        (
            Vec::from_iter(results.iter().map(Finding::from)),
            summary.found(),
            summary.thresholds().to_owned(),
        )
    };
    let expected = collect(kind, options.clone(), data).map(outcome);
    assert_eq!(collect_stored(kind, options, store).map(outcome), expected);
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn itemsets_are_the_oracles((data, question) in questions(), shape in shapes()) {
        let (found, _) = collect_stored(Kind::Itemsets, options(&data, &question), store(&data, shape)).unwrap();
        prop_assert_eq!(findings(found.iter()), basketry_oracle::itemsets(&data, &question));
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn rules_are_the_oracles(
        (data, question) in prop_oneof![cases(Size::SMALL, &MODES), targeted_cases(Size::SMALL, &[Mode::Always])],
        confidence in shares(0..=100),
        shape in shapes(),
    ) {
        prop_assume!(question.lengths.max() > 1 && question.target != Target::Generators);
        let options = Options { min_confidence: Some(confidence), ..options(&data, &question) };
        let (found, _) = collect_stored(Kind::Rules, options, store(&data, shape)).unwrap();
        prop_assert_eq!(findings(found.iter()), basketry_oracle::rules(&data, &question, confidence));
    }

    #[test]
    fn rings_are_as_in_memory((data, question) in ring_cases(Size::SMALL), is_rules: bool, shape in shapes()) {
        prop_assume!(data.memberships().is_none());
let Granularity::Ring(ring) = question.granularity else { panic!() };
        let options = Options {
            when: Some(TimeModel::Ring(ring)),
            granule: None,
            active_since: None,
            target: None,
            ..options(&data, &question)
        };
        assert_same(if is_rules { Kind::Rules } else { Kind::Itemsets }, options, &data, store(&data, shape));
    }

    #[test]
    fn constraints_and_filters_are_as_in_memory(
        (data, question) in questions(),
        picks in prop::collection::vec(any::<Index>(), 0..3),
        is_rules: bool,
        non_redundant: bool,
        max_basket_size in prop::option::of(1..7usize),
        top in prop::option::weighted(0.2, 1..20usize),
        shape in shapes(),
    ) {
        let names = Vec::from_iter(data.catalog().ids().map(|item| data.catalog().name(item).to_owned()));
        let include = picks.iter().take(names.len()).map(|pick| pick.get(&names).clone()).collect();
        let non_redundant = is_rules && non_redundant;
        let options = Options { include, non_redundant, max_basket_size, top, ..options(&data, &question) };
        assert_same(if is_rules { Kind::Rules } else { Kind::Itemsets }, options, &data, store(&data, shape));
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn the_chosen_support_is_as_in_memory(data in datasets(Size::DENSE)) {
        assert_same(Kind::Rules, Options::default(), &data, store(&data, (50, true, 1 << 20)));
    }
}

fn long_baskets() -> Dataset {
    Dataset::from_baskets((0..9).map(|basket| (0..14 + basket % 2).map(|item| item.to_string())))
}

#[test]
fn the_sides_of_long_itemsets_are_counted_in_as_many_passes_as_they_need() {
    let options = Options {
        min_count: Some(2),
        target: Some(Target::Closed),
        min_confidence: Some(Fraction::ONE),
        ..Options::default()
    };
    assert_same(Kind::Rules, options, &long_baskets(), store(&long_baskets(), (4, true, 1 << 30)));
}

#[test]
fn a_full_disk_fails_the_job_even_if_only_a_trial_met_it() {
    for min_count in [Some(2), None] {
        let blocks = Box::new(InBlocks::new(&long_baskets(), 4));
        let store = OnDisk::new(blocks, 0, Arc::new(FakeDisk::with_room(100)), Memory::of(1 << 20));
        let failure =
            collect_stored(Kind::Itemsets, Options { min_count, ..Options::default() }, store);
        assert!(matches!(failure, Err(Error::Storage(why)) if why.0 == "the disk is full"));
    }
}

#[test]
fn the_summary_has_the_passes_and_an_explosion_is_stopped() {
    let run = |max_results| {
        let options = Options { min_count: Some(2), max_results, ..Options::default() };
        collect_stored(Kind::Itemsets, options, store(&long_baskets(), (4, true, 1 << 20)))
    };
    assert!(run(None).unwrap().1.traffic().unwrap().starts_with("2 passes within "));
    assert!(matches!(run(Some("1000".parse().unwrap())), Err(Error::Limit(_))));
}

#[test]
fn modes_that_need_all_the_data_are_refused_by_name() {
    let plain = Options::default;
    let closed_in_time =
        Options { target: Some(Target::Closed), when: Some(TimeModel::Periods), ..plain() };
    for (kind, options, name) in [
        (Kind::Indirect, plain(), "indirect"),
        (Kind::Rules, Options { negative: true, ..plain() }, "--negative"),
        (Kind::Rules, Options { weights: Some(Vec::new()), ..plain() }, "--weights"),
        (
            Kind::Itemsets,
            Options { target: Some(Target::Generators), ..plain() },
            "--target generators",
        ),
        (Kind::Itemsets, closed_in_time, "--target closed with --when"),
        (
            Kind::Itemsets,
            Options { algorithm: Some(Algorithm::AprioriTid), ..plain() },
            "--algorithm apriori-tid",
        ),
    ] {
        let refusal =
            collect_stored(kind, options, store(&long_baskets(), (4, true, 1 << 20))).unwrap_err();
        assert!(
            matches!(&refusal, Error::Usage(why) if why.starts_with(name) && why.contains("--memory")),
            "{refusal}"
        );
    }
}

#[test]
fn results_that_cannot_be_sorted_in_the_memory_are_refused_and_can_be_streamed() {
    let data = Dataset::from_baskets([(0..21).map(|item| item.to_string())]);
    let options = Options { min_count: Some(1), memory: Memory::of(1 << 20), ..Options::default() };
    let stored = collect_stored(Kind::Itemsets, options.clone(), store(&data, (1, true, 1 << 20)));
    for outcome in [stored, collect(Kind::Itemsets, options.clone(), &data)] {
        assert!(matches!(outcome, Err(Error::Limit(why)) if why.contains("--sort none")));
    }
    let (progress, mut counter) = (Progress::default(), basketry::model::Counter::default());
    let job = Query::new(Kind::Itemsets, options)
        .unwrap()
        .prepare(store(&data, (1, true, 1 << 20)), &progress);
    assert_eq!(*job.unwrap().stream(&mut counter).unwrap().results(), ((1u32 << 21) - 1).into());
}
