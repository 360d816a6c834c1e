//! Apriori, DIC and TDIC on data that is not in memory: against the oracle, and against the same
//! query in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use basketry::io::Memory;
use basketry::model::{Block, Blocks, Catalog, StorageError, Target};
use basketry_oracle::InBlocks;
use proptest::sample::{Index, select};

use super::stored::{collect_stored, on_disk};
use super::*;

fn run(
    kind: Kind,
    options: Options,
    blocks: impl Blocks + 'static,
) -> Result<(Results, Summary), Error> {
    let memory = options.memory.bytes();
    collect_stored(kind, options, on_disk(blocks, memory))
}

/// A question, its options with an algorithm that suits it, and a size of stored block.
fn runs(sizes: Vec<Size>) -> impl Strategy<Value = (Dataset, Question, Options, usize)> {
    let questions = select(sizes)
        .prop_flat_map(|size| prop_oneof![3 => cases(size, &MODES), 1 => targeted_cases(size, &[Mode::Always])])
        .prop_filter("refused", |(_, question)| question.target != Target::Generators);
    let stops = select(vec![None, Some(1), Some(3), Some(7), Some(50), Some(5000)]);
    (questions, prop::option::weighted(0.6, stops), select(vec![1, 2, 7, 64, 1000])).prop_map(
        |((data, question), stops, size)| {
            let algorithm = match (stops, question.mode) {
                (None, _) => Algorithm::Apriori,
                (_, Mode::Always) => Algorithm::Dic,
                _ => Algorithm::Tdic,
            };
            let (algorithm, block_size) = (Some(algorithm), stops.flatten());
            let options = Options { algorithm, block_size, ..options(&data, &question) };
            (data, question, options, size)
        },
    )
}

fn outcome((results, summary): (Results, Summary)) -> impl PartialEq + std::fmt::Debug {
    (findings(results.iter()), summary.effort())
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn itemsets_are_the_oracles_for_the_same_effort(
        (data, question, options, size) in runs(vec![Size::SMALL, Size { rows: 1500, ..Size::SMALL }, Size { basket: 6, ..Size::WIDE }]),
    ) {
        let (found, summary) = run(Kind::Itemsets, options.clone(), InBlocks::new(&data, size)).unwrap();
        prop_assert_eq!(findings(found.iter()), basketry_oracle::itemsets(&data, &question));
        prop_assert_eq!(summary.effort(), collect(Kind::Itemsets, options, &data).unwrap().1.effort());
    }

    #[test]
    fn rules_are_the_oracles((data, question, options, size) in runs(vec![Size::SMALL]), confidence in shares(0..=100)) {
        prop_assume!(question.lengths.max() > 1);
        let blocks = InBlocks::new(&data, size);
        let blocks = if options.when.is_some() { blocks } else { blocks.out_of_order() };
        let (found, _) = run(Kind::Rules, Options { min_confidence: Some(confidence), ..options }, blocks).unwrap();
        prop_assert_eq!(findings(found.iter()), basketry_oracle::rules(&data, &question, confidence));
    }

    #[test]
    fn required_items_and_basket_sizes_are_as_in_memory(
        (data, _, options, size) in runs(vec![Size::SMALL]),
        picks in prop::collection::vec(any::<Index>(), 0..2),
        max_basket_size in prop::option::weighted(0.8, 1..7usize),
    ) {
        let names = Vec::from_iter(data.catalog().ids().map(|item| data.catalog().name(item).to_owned()));
        let include = picks.iter().take(names.len()).map(|pick| pick.get(&names).clone()).collect();
        let options = Options { include, max_basket_size, ..options };
        let expected = collect(Kind::Itemsets, options.clone(), &data).map(outcome);
        prop_assert_eq!(run(Kind::Itemsets, options, InBlocks::new(&data, size)).map(outcome), expected);
    }

    #[test]
    fn scarce_memory_gives_the_oracles_itemsets_or_is_named(
        (data, question, options, size) in runs(vec![Size::SMALL, Size { rows: 1500, ..Size::SMALL }]),
        bits in 8..19u32,
    ) {
        match run(Kind::Itemsets, Options { memory: Memory::of(1 << bits), ..options }, InBlocks::new(&data, size)) {
            Ok((found, _)) => prop_assert_eq!(findings(found.iter()), basketry_oracle::itemsets(&data, &question)),
            Err(why) => prop_assert!(matches!(&why, Error::Limit(why) if why.contains("do not fit in --memory")), "{why}"),
        }
    }
}

/// Blocks that count their reads, and call `hook` with the number made so far.
#[derive(Debug)]
struct Watched {
    blocks: InBlocks,
    reads: Arc<AtomicUsize>,
    hook: fn(usize) -> Result<(), StorageError>,
}

impl Blocks for Watched {
    fn catalog(&self) -> &Arc<Catalog> {
        self.blocks.catalog()
    }

    fn clock(&self) -> Option<Clock> {
        self.blocks.clock()
    }

    fn is_in_time_order(&self) -> bool {
        self.blocks.is_in_time_order()
    }

    fn count(&self) -> usize {
        self.blocks.count()
    }

    fn read(&self, number: usize) -> Result<Block, StorageError> {
        (self.hook)(self.reads.fetch_add(1, Relaxed))?;
        self.blocks.read(number)
    }
}

/// Baskets of letters, so many to each time.
fn letters<'a>(baskets: impl IntoIterator<Item = &'a str>, per_time: i64) -> Dataset {
    let data = Dataset::from_baskets(baskets.into_iter().map(|it| it.chars().map(String::from)));
    let values = (0..data.transactions().len() as i64).map(|it| Time(it / per_time)).collect();
    data.with_times(Times { clock: Clock::Integer, values })
}

fn with(algorithm: Algorithm, is_temporal: bool) -> Options {
    let classic = Options {
        algorithm: Some(algorithm),
        min_support: Some(Fraction::decimal(1, 1)),
        min_count: Some(2),
        ..Options::default()
    };
    let (when, granule) = (Some(TimeModel::Lifespan), "1".parse().ok());
    if is_temporal { Options { when, granule, min_span: Some(1), ..classic } } else { classic }
}

fn all_four() -> [Options; 4] {
    [
        with(Algorithm::Apriori, false),
        with(Algorithm::Dic, false),
        with(Algorithm::Apriori, true),
        with(Algorithm::Tdic, true),
    ]
}

#[test]
fn only_the_passes_are_read() {
    let reads = |options, data: &Dataset, size| {
        let reads = Arc::<AtomicUsize>::default();
        let blocks =
            Watched { blocks: InBlocks::new(data, size), reads: reads.clone(), hook: |_| Ok(()) };
        run(Kind::Itemsets, options, blocks).unwrap();
        reads.load(Relaxed)
    };
    // The census is Apriori's first pass, and comes before the rounds of DIC and TDIC. In DIC,
    // abc boards at the third of four stops.
    let steady = letters(["abc", "ab", "cd", "e"].into_iter().cycle().take(400), 1);
    assert_eq!(reads(with(Algorithm::Apriori, false), &steady, 4), 300);
    assert_eq!(
        reads(Options { block_size: Some(100), ..with(Algorithm::Dic, false) }, &steady, 4),
        275
    );
    let early = letters(["ab"; 100].into_iter().chain(["c"; 900]), 1);
    assert_eq!(reads(with(Algorithm::Tdic, true), &early, 10), 210);
}

#[test]
fn histograms_grow_with_the_granules_and_not_with_the_transactions() {
    let data = letters(["abcd", "abc", "bd"].into_iter().cycle().take(30_000), 7000);
    for algorithm in [Algorithm::Apriori, Algorithm::Tdic] {
        let options = Options {
            when: Some(TimeModel::Periods),
            memory: Memory::of(64 << 10),
            ..with(algorithm, true)
        };
        let expected = collect(Kind::Itemsets, options.clone(), &data).map(outcome).unwrap();
        assert_eq!(
            run(Kind::Itemsets, options, InBlocks::new(&data, 10)).map(outcome),
            Ok(expected)
        );
    }
}

#[test]
fn each_limit_on_candidates_is_named() {
    let data = letters(["abcdefghijklmnopqrstuvwx"; 3], 1);
    for options in all_four() {
        let few = Options { max_results: "1000".parse().ok(), ..options.clone() };
        let scarce = Options { memory: Memory::of(1 << 20), ..options };
        for (options, flag) in [(few, "--max-results"), (scarce, "do not fit in --memory")] {
            let failure = run(Kind::Itemsets, options, InBlocks::new(&data, 2)).map(drop);
            assert!(
                matches!(&failure, Err(Error::Limit(why)) if why.contains(flag)),
                "{failure:?}"
            );
        }
    }
}

#[test]
fn a_block_that_cannot_be_read_in_a_later_pass_fails_the_job() {
    for options in all_four() {
        let hook = |reads| if reads < 13 { Ok(()) } else { Err(StorageError("gone".into())) };
        let blocks = Watched {
            blocks: InBlocks::new(&letters(["abc"; 20], 1), 2),
            reads: Arc::default(),
            hook,
        };
        assert_eq!(
            run(Kind::Itemsets, options, blocks).map(drop),
            Err(Error::Storage(StorageError("gone".into())))
        );
    }
}

#[test]
fn a_job_that_is_cancelled_after_the_census_stops() {
    for options in all_four() {
        let (progress, store) =
            (Progress::default(), on_disk(InBlocks::new(&letters(["abc"; 20], 1), 2), 1 << 20));
        let job = Query::new(Kind::Itemsets, options).unwrap().prepare(store, &progress).unwrap();
        progress.cancel();
        assert_eq!(job.count(), Err(Error::Cancelled));
    }
}

#[test]
fn lists_and_times_out_of_order_are_refused_by_name() {
    for (algorithm, is_temporal) in [
        (Algorithm::AprioriTid, false),
        (Algorithm::AprioriHybrid, false),
        (Algorithm::Apriori, true),
        (Algorithm::Tdic, true),
    ] {
        let blocks = InBlocks::new(&letters(["ab"; 4], 1), 2).out_of_order();
        let Err(Error::Usage(why)) = run(Kind::Itemsets, with(algorithm, is_temporal), blocks)
        else {
            panic!("{algorithm}")
        };
        assert!(
            why.starts_with(&format!("--algorithm {algorithm} does not work from disk")),
            "{why}"
        );
        assert_eq!(why.contains("basketry convert"), is_temporal, "{why}");
    }
}
