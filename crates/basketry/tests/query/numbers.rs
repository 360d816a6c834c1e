//! Queries with terms and weights: against the oracle, and for their defaults and advice.

use basketry::model::{Dataset, Fraction, NamedTerm, Numeric, Results, Series, Trapezoid, Weights};
use basketry::{Algorithm, Error, Kind, MaxResults, Options, Query, Summary};
use basketry_oracle::findings;
use basketry_oracle::strategies::{Size, config, fuzzy_cases, shares, weighted_cases};
use proptest::prelude::*;

use crate::{MODES, collect, options};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn results_are_the_oracles(
        (data, question) in prop_oneof![fuzzy_cases(Size::SMALL, &MODES), weighted_cases(Size::SMALL)],
        confidence in shares(0..=100),
        is_published: bool,
    ) {
        let catalog = data.catalog();
        let named = |weights: &Weights| {
            catalog.ids().map(|item| (catalog.name(item).to_owned(), weights.of(&[item]))).collect()
        };
        let options = Options {
            weights: question.weights.as_ref().map(named),
            algorithm: is_published.then_some(Algorithm::Apriori),
            ..options(&data, &question)
        };
        let (itemsets, _) = collect(Kind::Itemsets, options.clone(), &data).unwrap();
        assert_eq!(findings(itemsets.iter()), basketry_oracle::itemsets(&data, &question));
        if question.lengths.max() > 1 {
            let options = Options { min_confidence: Some(confidence), ..options };
            let (rules, _) = collect(Kind::Rules, options, &data).unwrap();
            assert_eq!(findings(rules.iter()), basketry_oracle::rules(&data, &question, confidence));
        }
    }
}

/// 300 rows of eight columns that rise together, with noise.
fn table() -> Dataset {
    let column = |column: u64| {
        let value = |row: u64| (row + row * row * (2 * column + 3) % 199) as f64;
        Numeric { name: format!("x{column}"), values: Series::dense((0..300).map(value).collect()) }
    };
    Dataset::from_baskets([[""; 0]; 300]).with_numbers((0..8).map(column).collect())
}

fn all_weigh(weight: f64) -> Option<Vec<(String, f64)>> {
    Some((0..8).map(|column| (format!("x{column}"), weight)).collect())
}

fn itemsets(options: Options) -> Result<(Results, Summary), Error> {
    collect(Kind::Itemsets, options, &table())
}

#[test]
fn a_chosen_support_is_useful_on_any_scale_of_weights() {
    for weights in [None, all_weigh(1e-6), all_weigh(1.0), all_weigh(5000.0)] {
        let is_weighted = weights.is_some();
        let (rules, summary) =
            collect(Kind::Rules, Options { weights, ..Options::default() }, &table()).unwrap();
        assert!((100..=5000).contains(&rules.len()), "{summary:?}");
        assert_eq!(summary.thresholds().contains("count 5"), is_weighted);
    }
}

#[test]
fn a_suggested_weighted_support_gives_what_it_promises() {
    let given = |support: &str| Options {
        weights: all_weigh(100.0),
        min_support: Some(support.parse().unwrap()),
        max_results: Some(MaxResults(300)),
        ..Options::default()
    };
    let Err(Error::Limit(advice)) = itemsets(given("2")) else { panic!("too few results") };
    let line = advice.lines().find_map(|line| line.strip_prefix("  --min-support ")).unwrap();
    let (support, promise) = line.split_once(" gives ").unwrap();
    assert_eq!(promise, format!("{} itemsets", itemsets(given(support)).unwrap().0.len()));
}

#[test]
fn what_came_closest_passes_at_the_support_that_it_shows() {
    for (weights, measure) in [(None, ", support "), (all_weigh(0.5), ", weighted support ")] {
        let given = |share| Options {
            weights: weights.clone(),
            min_support: Some(share),
            ..Options::default()
        };
        let (_, summary) = itemsets(given(Fraction::ONE)).unwrap();
        let (items, rest) = summary.closest().unwrap().split_once(measure).unwrap();
        let support = rest.split(',').next().unwrap().parse().unwrap();
        let (passing, _) = itemsets(given(support)).unwrap();
        assert!((1..=3).contains(&passing.len()), "{summary:?}");
        assert_eq!(items.contains("\", \""), weights.is_some(), "only weight favours length");
    }
}

#[test]
fn values_that_no_file_could_hold_are_refused() {
    let is_refused = |options| matches!(Query::new(Kind::Rules, options), Err(Error::Usage(_)));
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(is_refused(Options { weights: all_weigh(weight), ..Options::default() }));
    }
    let open = f64::INFINITY;
    for corners in
        [[1.0, 0.0, 2.0, 3.0], [0.0, f64::NAN, 2.0, 3.0], [0.0, 1.0, 2.0, open], [open; 4]]
    {
        let term =
            NamedTerm { attribute: "x".into(), term: "t".into(), shape: Trapezoid { corners } };
        assert!(is_refused(Options { memberships: vec![term], ..Options::default() }));
    }
}
