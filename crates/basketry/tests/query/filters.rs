//! Measures, filters and negative rules through the query: against the oracle, and their refusals.

use basketry::model::{Dataset, Fraction, Numeric, Progress, Row, Series};
use basketry::rules::measures;
use basketry::{Bound, Error, Kind, MaxResults, Options, Query, TimeModel};
use basketry_oracle::strategies::{
    Size, cases, config, fuzzy_cases, shares, targeted_cases, weighted_cases,
};
use basketry_oracle::{Finding, Mode, Question, findings};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{MODES, assert_gives, at_count, collect, divisors, options};

fn bounds(texts: &[&str]) -> Vec<Bound> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

fn any_cases(modes: &[Mode]) -> impl Strategy<Value = (Dataset, Question)> + use<> {
    prop_oneof![
        cases(Size::SMALL, modes),
        targeted_cases(Size::SMALL, modes),
        fuzzy_cases(Size::SMALL, modes),
        weighted_cases(Size::SMALL),
    ]
    .prop_filter("a rule has two items", |(_, question)| question.lengths.max() > 1)
}

fn weighted_options(data: &Dataset, question: &Question) -> Options {
    let catalog = data.catalog();
    let weights = question.weights.as_ref().map(|weights| {
        catalog.ids().map(|item| (catalog.name(item).to_owned(), weights.of(&[item]))).collect()
    });
    Options { weights, ..options(data, question) }
}

fn total(data: &Dataset, finding: &Finding) -> f64 {
    finding.transactions.unwrap_or(data.transactions().len() as u64) as f64
}

/// Whether the lift is at least so many tenths, and whether it is at most that.
fn lift_against(data: &Dataset, rule: &Finding, tenths: u32) -> [bool; 2] {
    let [left, right] = rule.sides.unwrap();
    let (has, needs) = (10.0 * rule.count * total(data, rule), f64::from(tenths) * left * right);
    [has >= needs, has <= needs]
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn bounds_on_rules_are_the_oracles(
        (data, question) in any_cases(&MODES),
        least in select(&[0, 8, 10, 12, 15, 20][..]),
        more in select(&[0, 2, 5, 100][..]),
    ) {
        let mut expected = basketry_oracle::rules(&data, &question, Fraction::decimal(2, 1));
        expected.retain(|it| lift_against(&data, it, least)[0] && lift_against(&data, it, least + more)[1]);
        let lift = |tenths: u32| bounds(&[&format!("lift={tenths}e-1")]);
        let options = Options { min: lift(least), max: lift(least + more), ..weighted_options(&data, &question) };
        assert_gives(Kind::Rules, options, &data, &expected, "lift");
    }

    #[test]
    fn bounds_on_itemsets_are_the_oracles((data, question) in any_cases(&MODES), most in shares(0..=100)) {
        let mut expected = basketry_oracle::itemsets(&data, &question);
        expected.retain(|it| it.count * most.denominator() as f64 <= most.numerator() as f64 * total(&data, it));
        let max = bounds(&[&format!("support={}", most.percent())]);
        assert_gives(Kind::Itemsets, Options { max, ..weighted_options(&data, &question) }, &data, &expected, "count");
    }

    #[test]
    fn non_redundant_rules_are_the_oracles((data, question) in any_cases(&MODES), confidence in shares(0..=100)) {
        let mut expected = basketry_oracle::rules(&data, &question, confidence);
        expected.retain(|rule| !basketry_oracle::is_redundant(&data, &question, rule));
        let options = Options { non_redundant: true, min_confidence: Some(confidence), ..weighted_options(&data, &question) };
        assert_gives(Kind::Rules, options, &data, &expected, "lift");
    }

    #[test]
    fn significant_rules_are_the_oracles(
        (data, question) in cases(Size { rows: 200, ..Size::SMALL }, &[Mode::Always]),
        alpha in select(&[1, 5, 50, 90][..]),
        is_narrowed: bool,
    ) {
        prop_assume!(question.lengths.max() > 1);
        let mut tested = basketry_oracle::rules(&data, &question, Fraction::decimal(2, 1));
        tested.retain(|it| !is_narrowed || lift_against(&data, it, 12)[0] && !basketry_oracle::is_redundant(&data, &question, it));
        let expected = basketry_oracle::significant(tested, data.transactions().len(), alpha as f64 / 100.0);
        let options = Options {
            significant: Some(Fraction::decimal(alpha, 2)),
            non_redundant: is_narrowed,
            min: bounds(if is_narrowed { &["lift=1.2"] } else { &[] }),
            ..options(&data, &question)
        };
        assert_gives(Kind::Rules, options, &data, &expected, "lift");
    }

    #[test]
    fn fishers_p_is_the_oracles((data, question) in cases(Size { rows: 200, ..Size::SMALL }, &[Mode::Always]), negative: bool) {
        prop_assume!(question.lengths.max() > 1);
        let (rules, _) = collect(Kind::Rules, Options { negative, ..options(&data, &question) }, &data).unwrap();
        for rule in rules.iter() {
            let expected = basketry_oracle::fisher_p(&rule.into(), data.transactions().len());
            let found = (measures::FISHER_P.value)(&rule, rules.schema());
            assert!((found / expected - 1.0).abs() < 1e-12, "{rule:?}: {found} for {expected}");
        }
    }

    #[test]
    fn negative_rules_are_the_oracles((data, question) in any_cases(&[Mode::Always]), is_bounded: bool) {
        let mut expected = basketry_oracle::negative_rules(&data, &question);
        expected.retain(|it| !is_bounded || lift_against(&data, it, 5)[1]);
        let max = bounds(if is_bounded { &["lift=0.5"] } else { &[] });
        let options = Options { negative: true, max, ..weighted_options(&data, &question) };
        let (rules, _) = collect(Kind::Rules, options, &data).unwrap();
        assert_eq!(findings(rules.iter()), expected);
        assert!(rules.iter().map(|rule| (measures::INTEREST.value)(&rule, rules.schema())).is_sorted());
    }
}

#[test]
fn the_limit_and_the_chosen_support_see_filtered_rules() {
    let data = divisors(5040);
    let filtered = Options { non_redundant: true, min: bounds(&["lift=2"]), ..at_count(100) };
    let found = |options| collect(Kind::Rules, options, &data).map(|(rules, _)| rules.len());
    let max_results = Some(MaxResults(found(at_count(100)).unwrap() as u64 / 2));
    assert_eq!(found(Options { max_results, ..filtered.clone() }), found(filtered.clone()));

    let (rules, summary) =
        collect(Kind::Rules, Options { min_count: None, ..filtered }, &data).unwrap();
    assert!((100..=3000).contains(&rules.len()), "{summary:?}");
    assert!(summary.thresholds().ends_with("lift at least 2, non-redundant"), "{summary:?}");
}

#[test]
fn a_bound_judges_a_whole_family_at_once() {
    let long = Vec::from_iter((0..70).map(|item| item.to_string()));
    let (data, progress) = (Dataset::from_baskets([&long[..], &long[..1]]), Progress::default());
    let count = |options| {
        let job = Query::new(Kind::Itemsets, options).unwrap().prepare(&data, &progress).unwrap();
        job.count().unwrap().results().to_string()
    };
    assert_eq!(count(Options { min: bounds(&["count=2"]), ..at_count(1) }), "1");
    let rare = count(Options { max: bounds(&["count=1"]), ..at_count(1) });
    assert_eq!(rare, ((1u128 << 70) - 2).to_string());
}

#[test]
fn named_measures_become_columns_once() {
    let measures = vec!["Odds-Ratio".to_owned(), "lift".to_owned(), "phi".to_owned()];
    let options = Options { measures, sort: Some("FISHER-P:asc".into()), ..at_count(9) };
    let (rules, _) = collect(Kind::Rules, options, &divisors(60)).unwrap();
    let names = Vec::from_iter(rules.schema().columns.iter().map(|column| column.name));
    assert_eq!(names[5..], ["lift", "interest", "odds_ratio", "phi", "fisher_p"]);
}

#[test]
fn undefined_values_come_last_and_pass_no_bound() {
    let data = Dataset::from_baskets([vec!["a", "b", "z"], vec!["b", "z"], vec!["z"]]);
    let convictions = |options| {
        let (rules, _) = collect(Kind::Rules, options, &data).unwrap();
        let value = |rule: Row<'_>| (measures::CONVICTION.value)(&rule, rules.schema());
        Vec::from_iter(rules.iter().map(value))
    };
    for (sort, first) in [("conviction", f64::INFINITY), ("conviction:asc", 1.0)] {
        let values = convictions(Options { sort: Some(sort.into()), ..at_count(1) });
        assert_eq!(values[0], first);
        assert!(values.iter().map(|it| it.is_nan()).is_sorted() && values.last().unwrap().is_nan());
    }
    let bounded = convictions(Options { max: bounds(&["conviction=inf"]), ..at_count(1) });
    assert!(bounded.contains(&f64::INFINITY) && !bounded.iter().any(|it| it.is_nan()));
}

#[test]
fn an_empty_result_names_the_bound_that_nothing_passes() {
    let options = Options { min: bounds(&["confidence=0.5", "lift=7"]), ..at_count(10) };
    let (_, summary) = collect(Kind::Rules, options, &divisors(60)).unwrap();
    assert!(summary.closest().unwrap().ends_with(", lift 6"), "{summary:?}");
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    let none = Options::default;
    let significant = || Options { significant: Some(Fraction::decimal(5, 2)), ..none() };
    let negative = || Options { negative: true, ..none() };
    let when = Some(TimeModel::Periods);
    let column = Numeric { name: "x".into(), values: Series::dense(vec![1.0, 2.0]) };
    let data = Dataset::from_baskets([["a"]; 2]).with_numbers(vec![column]);
    for (kind, options, words) in [
        (Kind::Itemsets, significant(), "--significant applies to rules"),
        (Kind::Indirect, negative(), "--negative applies to rules"),
        (Kind::Itemsets, Options { non_redundant: true, ..none() }, "--non-redundant applies"),
        (Kind::Rules, significant(), "--significant needs whole counts"),
        (
            Kind::Rules,
            Options { when, ..significant() },
            "--significant cannot be used with --when",
        ),
        (Kind::Rules, Options { weights: Some(vec![]), ..significant() }, "with --weights"),
        (Kind::Rules, Options { significant: Some(Fraction::ONE), ..none() }, "between 0 and 1"),
        (Kind::Rules, Options { when, ..negative() }, "--negative cannot be used with --when"),
        (Kind::Rules, Options { negative: true, ..significant() }, "with --significant"),
        (Kind::Rules, Options { non_redundant: true, ..negative() }, "with --non-redundant"),
        (Kind::Rules, Options { min_confidence: Some(Fraction::ONE), ..negative() }, "--min-conf"),
        (Kind::Rules, Options { max: bounds(&["fisher_p=0.1"]), ..none() }, "needs whole counts"),
        (Kind::Rules, Options { sort: Some("fisher_p".into()), ..none() }, "needs whole counts"),
        (Kind::Rules, Options { min: bounds(&["confidence=50"]), ..none() }, "out of range"),
        (Kind::Rules, Options { min: bounds(&["lift=nan"]), ..none() }, "not a number"),
        (Kind::Rules, Options { measures: vec!["jacard".into()], ..none() }, r#"mean "jaccard""#),
        (Kind::Itemsets, Options { min: bounds(&["lift=1"]), ..none() }, "only rules"),
        (
            Kind::Rules,
            Options { min: bounds(&["lift=3"]), max: bounds(&["Lift=2"]), ..none() },
            "--min lift=3 is more than --max lift=2",
        ),
    ] {
        let Err(Error::Usage(message)) = collect(kind, options, &data) else { panic!("{words}") };
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn constraints_and_the_top_select_from_negative_and_filtered_rules() {
    let data = Dataset::from_baskets((0..400u32).map(|n| {
        (0..7).filter(move |bit| (n * n / 3 + n * bit) % (bit + 3) < 2).map(|bit| bit.to_string())
    }));
    let name = |item| vec![data.catalog().name(item).to_owned()];
    for options in [
        Options { negative: true, ..at_count(20) },
        Options { non_redundant: true, min: bounds(&["lift=1.01"]), ..at_count(20) },
        Options { significant: Some(Fraction::decimal(5, 2)), ..at_count(20) },
    ] {
        let options = Options { sort: Some("count".into()), ..options };
        let found = |options| {
            Vec::from_iter(
                collect(Kind::Rules, options, &data).unwrap().0.iter().map(Finding::from),
            )
        };
        let all = found(options.clone());
        assert_eq!(found(Options { top: Some(3), ..options.clone() }), all[..3]);
        if options.significant.is_some() {
            continue;
        }
        let (x, y) = (all[0].left[0], all[0].right[0]);
        for (constrained, item, left, right) in [
            (Options { antecedent: name(x), ..options.clone() }, x, true, false),
            (Options { consequent: name(y), ..options.clone() }, y, false, true),
            (Options { include: name(y), ..options.clone() }, y, true, true),
        ] {
            let mut expected = all.clone();
            expected
                .retain(|it| left && it.left.contains(&item) || right && it.right.contains(&item));
            assert_eq!(found(constrained), expected);
        }
    }
}

#[test]
fn with_no_negative_rule_a_support_that_has_some_is_named() {
    let data = Dataset::from_baskets([["a"], ["a"], ["a"], ["b"], ["b"]]);
    let (_, summary) =
        collect(Kind::Rules, Options { negative: true, ..at_count(3) }, &data).unwrap();
    assert!(summary.closest().unwrap().ends_with("with --min-count 2 as the only support"));
}
