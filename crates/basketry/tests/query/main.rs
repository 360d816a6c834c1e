//! Whole queries: against the oracle, and for their order, defaults, choices and advice.

mod filters;
mod numbers;
mod published_on_disk;
mod questions;
mod rings;
mod stored;

use basketry::model::{
    Clock, Dataset, Field, Fraction, Moment, Progress, Results, Rows, Time, Times,
};
use basketry::{Algorithm, Error, Kind, MaxResults, Options, Query, Summary, TimeModel};
use basketry_oracle::strategies::{Size, cases, config, shares, targeted_cases};
use basketry_oracle::{Finding, Indirectness, Mode, Question, findings};
use proptest::prelude::*;

fn collect(kind: Kind, options: Options, data: &Dataset) -> Result<(Results, Summary), Error> {
    Query::new(kind, options)?.prepare(data, &Progress::default())?.collect()
}

fn options(data: &Dataset, question: &Question) -> Options {
    let classic = Options {
        min_support: Some(question.support.share),
        min_count: Some(question.support.count),
        target: Some(question.target),
        min_length: Some(question.lengths.min()),
        max_length: Some(question.lengths.max()),
        exclude: question.excluded.iter().map(|&item| data.catalog().name(item).into()).collect(),
        ..Options::default()
    };
    let Some(timeline) = question.timeline(data) else { return classic };
    Options {
        when: Some(if question.mode == Mode::Periods {
            TimeModel::Periods
        } else {
            TimeModel::Lifespan
        }),
        granule: Some(question.granularity),
        min_surge: (question.mode == Mode::Periods).then_some(question.min_surge),
        min_span: Some(question.min_span),
        active_since: Some(timeline.axis().start_of(question.active_since)),
        ..classic
    }
}

/// Checks that rows descend by the measure of this name, and ascend by items and start on ties.
fn assert_descends(results: &Results, name: &str) {
    let column = results.schema().columns.iter().find(|column| column.name == name);
    let Some(Field::Measure(measure)) = column.map(|column| column.field) else { panic!("{name}") };
    let key = |row| (-(measure.value)(&row, results.schema()), Finding::from(row));
    assert!(results.iter().map(key).is_sorted());
}

/// Checks all three ways to take the results.
fn assert_gives(kind: Kind, options: Options, data: &Dataset, expected: &[Finding], order: &str) {
    let progress = Progress::default();
    let order = if options.when.is_some() { "surprise" } else { order };
    let job = Query::new(kind, options).unwrap().prepare(data, &progress).unwrap();
    let (results, summary) = job.collect().unwrap();
    assert_eq!(findings(results.iter()), expected);
    assert_eq!(*summary.results(), expected.len().into());
    assert_descends(&results, order);

    let mut rows = Rows::default();
    assert_eq!(job.stream(&mut rows).as_ref(), Ok(&summary));
    assert_eq!(findings(rows.iter()), expected);
    assert_eq!(job.count(), Ok(summary));
}

const MODES: [Mode; 3] = [Mode::Always, Mode::Lifespan, Mode::Periods];

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn targets_and_their_rules_are_the_oracles((data, question) in targeted_cases(Size::SMALL, &MODES), confidence in shares(0..=100), is_published: bool) {
        let itemsets = Options { algorithm: is_published.then_some(Algorithm::Apriori), ..options(&data, &question) };
        assert_gives(Kind::Itemsets, itemsets.clone(), &data, &basketry_oracle::itemsets(&data, &question), "count");
        if question.lengths.max() >= 2 {
            let expected = basketry_oracle::rules(&data, &question, confidence);
            assert_gives(Kind::Rules, Options { min_confidence: Some(confidence), ..itemsets }, &data, &expected, "lift");
        }
    }

    #[test]
    fn itemsets_are_the_oracles((data, question) in cases(Size::SMALL, &MODES)) {
        let expected = basketry_oracle::itemsets(&data, &question);
        assert_gives(Kind::Itemsets, options(&data, &question), &data, &expected, "count");
    }

    #[test]
    fn each_algorithm_gives_the_oracles_rules_or_is_refused_by_name(
        (data, question) in cases(Size::SMALL, &MODES),
        algorithm in prop::sample::select(&Algorithm::ALL[1..]),
    ) {
        prop_assume!(question.lengths.max() > 1);
        let options = Options { algorithm: Some(algorithm), ..options(&data, &question) };
        let is_refused = match question.mode {
            Mode::Always => algorithm == Algorithm::Tdic,
            _ => ![Algorithm::Apriori, Algorithm::Tdic].contains(&algorithm),
        };
        if is_refused {
            let refusal = Query::new(Kind::Rules, options).unwrap_err().to_string();
            assert!(refusal.starts_with(&format!("--algorithm {algorithm} ")), "{refusal}");
        } else {
            let expected = basketry_oracle::rules(&data, &question, Fraction::decimal(2, 1));
            assert_gives(Kind::Rules, options, &data, &expected, "lift");
        }
    }

    #[test]
    fn rules_are_the_oracles((data, question) in cases(Size::SMALL, &MODES), confidence in shares(0..=100)) {
        prop_assume!(question.lengths.max() > 1);
        let expected = basketry_oracle::rules(&data, &question, confidence);
        let options = Options { min_confidence: Some(confidence), ..options(&data, &question) };
        assert_gives(Kind::Rules, options, &data, &expected, "lift");
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn indirect_associations_are_the_oracles(
        (data, question) in cases(Size::SMALL, &[Mode::Always]),
        min_length in 1..=5usize,
        max_length in 3..=6usize,
    ) {
        let lengths = min_length.min(max_length)..=max_length;
        let limits = Indirectness {
            max_pair_support: None,
            max_pair_lift: Some(Fraction::ONE),
            min_dependence: Fraction::decimal(2, 1),
        };
        let expected = basketry_oracle::indirect(&data, &question, limits)
            .into_iter()
            .filter(|it| lengths.contains(&(it.mediator.len() + 2)))
            .map(|it| (it.pair.to_vec(), it.mediator));
        let (min_length, max_length) = (Some(*lengths.start()), Some(max_length));
        let options = Options { min_length, max_length, ..options(&data, &question) };
        let (results, _) = collect(Kind::Indirect, options, &data).unwrap();
        let found = findings(results.iter()).into_iter().map(|it| (it.left, it.right));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
        let lesser = results.iter().map(|row| row.dependences().into_iter().fold(1.0, f64::min));
        assert!(lesser.is_sorted_by(|a, b| a >= b));
    }
}

#[test]
fn the_chosen_support_finds_a_pair_that_a_lower_one_would_lose() {
    let baskets =
        [(vec!["cola", "chips"], 45), (vec!["fanta", "chips"], 45), (vec!["cola", "fanta"], 10)];
    let data = Dataset::from_baskets(baskets.into_iter().flat_map(|(basket, n)| vec![basket; n]));
    let (results, summary) = collect(Kind::Indirect, Options::default(), &data).unwrap();
    assert_eq!(Vec::from_iter(results.iter().map(|row| row.count)), [10.0]);
    assert!(summary.thresholds().starts_with("support 45% "), "{}", summary.thresholds());
}

/// Transaction `n` holds the numbers up to 40 that divide it, and has the time `n` days.
fn divisors(transactions: i64) -> Dataset {
    let basket = |n: i64| (2..=40).filter(move |d| n % d == 0).map(|d| d.to_string());
    let values = (1..=transactions).map(|n| Time(n * 86_400)).collect();
    Dataset::from_baskets((1..=transactions).map(basket))
        .with_times(Times { clock: Clock::Civil, values })
}

fn at_count(count: u64) -> Options {
    Options { min_count: Some(count), ..Options::default() }
}

#[test]
fn many_long_ties_are_put_in_name_order() {
    let data = divisors(5040);
    let (results, _) = collect(Kind::Itemsets, at_count(6), &data).unwrap();
    assert!(results.len() > 20_000 && results.iter().any(|row| row.left.len() > 12));
    assert_descends(&results, "count");

    let options = Options { sort: Some("Support:asc".into()), ..at_count(6) };
    let (results, _) = collect(Kind::Itemsets, options, &data).unwrap();
    assert!(results.iter().map(|row| (row.count, row.left)).is_sorted());
}

#[test]
fn long_rules_are_found_when_the_shorter_itemsets_are_too_many_to_hold() {
    let data = Dataset::from_baskets([(0..12).map(|item| item.to_string())]);
    let limit = Some(MaxResults(4094));
    let options = Options { min_length: Some(12), max_results: limit, ..at_count(1) };
    assert_eq!(collect(Kind::Rules, options, &data).unwrap().0.len(), 4094);
}

#[test]
fn a_chosen_support_gives_a_useful_number_of_results() {
    let data = divisors(5040);
    for (kind, when) in
        [(Kind::Itemsets, None), (Kind::Rules, None), (Kind::Rules, Some(TimeModel::Periods))]
    {
        let (results, summary) =
            collect(kind, Options { when, ..Options::default() }, &data).unwrap();
        assert!((100..=3000).contains(&results.len()), "{summary:?}");
        assert!(summary.thresholds().contains("chosen"), "{summary:?}");
    }
}

#[test]
fn a_chosen_support_leaves_out_rare_rules_unless_the_others_are_few() {
    let least_count = |common_pairs: usize| {
        let pair = |name: usize, times| vec![[format!("a{name}"), format!("b{name}")]; times];
        let baskets = (0..common_pairs).flat_map(|name| pair(name, 40)).chain(pair(999, 9));
        let data = Dataset::from_baskets(baskets);
        let (rules, _) = collect(Kind::Rules, Options::default(), &data).unwrap();
        (rules.len(), rules.iter().map(|row| row.count as u64).min())
    };
    assert_eq!(least_count(100), (200, Some(40)));
    assert_eq!(least_count(99), (200, Some(9)));
}

#[test]
fn a_chosen_support_is_never_met_by_a_single_basket() {
    let data = Dataset::from_baskets([vec!["a", "b", "c", "d"], vec!["a"], vec!["e"], vec!["f"]]);
    let (results, _) = collect(Kind::Itemsets, Options::default(), &data).unwrap();
    assert_eq!(results.iter().map(|row| row.count).collect::<Vec<_>>(), [2.0]);
}

#[test]
fn temporal_defaults_depend_on_the_granule() {
    let thresholds = |granule: &str| {
        let options = Options {
            when: Some(TimeModel::Lifespan),
            min_support: Some(Fraction::decimal(1, 1)),
            granule: granule.parse().ok(),
            ..Options::default()
        };
        collect(Kind::Rules, options, &divisors(200)).unwrap().1.thresholds().to_owned()
    };
    let common =
        "support 10% (within the interval), count 30, confidence 20%, lifespan of at least";
    assert_eq!(thresholds("default"), format!("{common} 7 days"));
    assert_eq!(thresholds("week"), format!("{common} 1 week"));
}

#[test]
fn advice_on_an_explosion_works() {
    let data = divisors(5040);
    let limited = Options { max_results: Some(MaxResults(5000)), ..at_count(1) };
    for kind in [Kind::Itemsets, Kind::Rules] {
        let Err(Error::Limit(message)) = collect(kind, limited.clone(), &data) else { panic!() };
        let advice = |flag: &str| {
            let line = message.lines().find_map(|line| line.trim().strip_prefix(flag)).unwrap();
            let words: Vec<_> = line.split_whitespace().collect();
            [words[0], words[2]].map(|number| number.replace(',', "").parse::<usize>().unwrap())
        };
        let found = |options| collect(kind, options, &data).unwrap().0.len();
        let [length, promised] = advice("--max-length");
        assert_eq!(found(Options { max_length: Some(length), ..limited.clone() }), promised);
        let [count, promised] = advice("--min-count");
        assert_eq!(found(Options { min_count: Some(count as u64), ..limited.clone() }), promised);
    }
}

#[test]
fn a_published_algorithm_reports_its_work_and_takes_a_block_size() {
    let data = Dataset::from_baskets([["a", "b", "c"]; 8]);
    let work = |name: &str, block_size| {
        let options = Options { algorithm: name.parse().ok(), block_size, ..at_count(1) };
        collect(Kind::Rules, options, &data).map(|(_, summary)| summary.work())
    };
    assert_eq!(work("auto", None), Ok(None));
    assert_eq!(work("Apriori", None).unwrap().unwrap(), "apriori, 3 passes, 7 candidates");
    assert_eq!(work("DIC", Some(2)).unwrap().unwrap(), "dic, 1.5 passes, 7 candidates");
    assert!(work("AprioriTid", None).unwrap().unwrap().starts_with("apriori-tid, "));
    for (name, size) in [("auto", 2), ("apriori", 2), ("dic", 0)] {
        assert!(work(name, Some(size)).unwrap_err().to_string().starts_with("--block-size"));
    }
}

#[test]
fn the_limit_bounds_candidates_even_when_counting() {
    let (data, progress) = (divisors(5040), Progress::default());
    let results = collect(Kind::Itemsets, at_count(100), &data).unwrap().0.len();
    let max_results = Some(MaxResults(30));
    let options = Options { algorithm: Some(Algorithm::Apriori), max_results, ..at_count(100) };
    let job = Query::new(Kind::Itemsets, options).unwrap().prepare(&data, &progress).unwrap();
    let Err(Error::Limit(message)) = job.count() else { panic!() };
    assert!(message.starts_with("--algorithm apriori needs more than 30 candidates"), "{message}");
    let advice = format!("--algorithm auto gives {results} itemsets");
    assert!(message.replace(',', "").contains(&advice), "{message}");
}

#[test]
fn an_empty_result_says_what_came_closest() {
    let data = Dataset::from_baskets(
        ["ab", "ab", "a", "a", "b", "c"].map(|b| b.chars().map(String::from)),
    );
    let closest =
        |kind, options| collect(kind, options, &data).unwrap().1.closest().map(String::from);
    let rule = r#"{"b"} => {"a"}, confidence 66.6%, support 33.3%, count 2"#;
    assert_eq!(closest(Kind::Itemsets, at_count(5)).unwrap(), r#"{"a"}, support 66.6%, count 4"#);
    let certain = Options { min_confidence: Some(Fraction::ONE), ..at_count(1) };
    assert_eq!(closest(Kind::Rules, certain).unwrap(), rule);
    assert!(closest(Kind::Rules, at_count(3)).unwrap().ends_with("count 2"));
    for min_length in [Some(3), Some(usize::MAX)] {
        let longest = closest(Kind::Itemsets, Options { min_length, ..at_count(1) }).unwrap();
        assert_eq!(longest, r#"{"a", "b"}, support 33.3%, count 2, with --min-length 2"#);
    }
    assert_eq!(closest(Kind::Itemsets, at_count(1)), None);
}

#[test]
fn settings_that_do_not_suit_the_data_are_refused() {
    let periods = Options { when: Some(TimeModel::Periods), ..Options::default() };
    let refusal = |options, data: &Dataset| match collect(Kind::Itemsets, options, data) {
        Err(Error::Usage(message)) => message,
        other => panic!("{other:?}"),
    };
    let (dated, timeless) = (divisors(800), Dataset::from_baskets([["whole milk", "tea"]]));
    assert!(refusal(periods.clone(), &timeless).contains("--time"));
    for granule in ["minute", "5"] {
        let options = Options { granule: granule.parse().ok(), ..periods.clone() };
        assert!(refusal(options, &dated).contains("--granule"));
    }
    let options = Options { active_since: Some(Moment::Integer(1971)), ..periods };
    assert!(refusal(options, &dated).contains("--active-since"));
    let options = Options { exclude: vec!["Milk".into()], ..Options::default() };
    assert!(refusal(options, &timeless).ends_with(r#"Did you mean "whole milk"?"#));
}

#[test]
fn a_cancelled_job_stops() {
    let (data, progress) = (divisors(500), Progress::default());
    progress.cancel();
    for options in [at_count(1), Options::default()] {
        let job = Query::new(Kind::Rules, options).unwrap().prepare(&data, &progress);
        assert_eq!(job.and_then(|job| job.count()), Err(Error::Cancelled));
    }
}

#[test]
fn a_target_that_has_no_meaning_is_refused_by_name() {
    use basketry::model::Target;
    let target = |target| Options { target: Some(target), ..Options::default() };
    for (kind, options, other) in [
        (Kind::Indirect, target(Target::Closed), "indirect"),
        (Kind::Rules, Options { weights: Some(Vec::new()), ..target(Target::Closed) }, "--weights"),
        (
            Kind::Itemsets,
            Options { when: Some(TimeModel::Periods), ..target(Target::Maximal) },
            "--when",
        ),
    ] {
        let message = Query::new(kind, options).unwrap_err().to_string();
        assert!(message.contains("--target") && message.contains(other), "{message}");
    }
}
