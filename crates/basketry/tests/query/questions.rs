//! Constraints on items, the top results and the size of baskets: against the oracle, and for
//! their refusals, summaries and advice.

use basketry::model::{
    Attribute, Dataset, Fraction, ItemId, MinSupport, Numeric, Progress, Results, Rows, Series,
    Target, Times, Weights,
};
use basketry::{Algorithm, Error, Kind, MaxResults, Options, Query};
use basketry_oracle::strategies::{
    Size, cases, config, fuzzy_cases, shares, targeted_cases, weighted_cases,
};
use basketry_oracle::{Constraints, Finding, Mode, Question, findings, top};
use proptest::prelude::*;

use crate::{MODES, at_count, collect, divisors};

fn any_case(modes: &[Mode]) -> impl Strategy<Value = (Dataset, Question, Constraints)> + use<> {
    let size = Size::SMALL;
    prop_oneof![
        cases(size, modes),
        targeted_cases(size, modes),
        fuzzy_cases(size, modes),
        weighted_cases(size)
    ]
    .prop_filter("no items", |(data, _)| !data.catalog().is_empty())
    .prop_flat_map(|(data, question)| {
        let constraints = Constraints::any(data.catalog().len());
        (
            Just(data),
            Just(question),
            prop_oneof![1 => Just(Constraints::default()), 4 => constraints],
        )
    })
}

fn options(data: &Dataset, question: &Question, constraints: &Constraints) -> Options {
    let name = |item: ItemId| data.catalog().name(item).to_owned();
    let names = |items: &[ItemId]| items.iter().copied().map(name).collect();
    let named =
        |it: &Weights| data.catalog().ids().map(|item| (name(item), it.of(&[item]))).collect();
    Options {
        weights: question.weights.as_ref().map(named),
        include: names(&constraints.include),
        antecedent: names(&constraints.antecedent),
        consequent: names(&constraints.consequent),
        antecedent_from: names(constraints.antecedent_from.as_deref().unwrap_or_default()),
        consequent_from: names(constraints.consequent_from.as_deref().unwrap_or_default()),
        ..crate::options(data, question)
    }
}

fn only_included(constraints: Constraints) -> Constraints {
    Constraints { include: constraints.include, ..Constraints::default() }
}

/// The results in their order. A query that is refused as a contradiction has none.
fn listed(kind: Kind, options: Options, data: &Dataset) -> Vec<Finding> {
    match collect(kind, options, data) {
        Ok((results, _)) => results.iter().map(Finding::from).collect(),
        Err(Error::Usage(why))
            if ["contradicts", "leaves no", "in neither"].iter().any(|it| why.contains(it)) =>
        {
            Vec::new()
        }
        Err(error) => panic!("{error}"),
    }
}

fn sorted(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.partial_cmp(b).unwrap());
    findings
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn constraints_select_from_the_oracles_result(
        (data, question, constraints) in any_case(&MODES),
        confidence in shares(0..=60),
        is_published: bool,
    ) {
        let ask = |constraints: &Constraints| Options {
            algorithm: is_published.then_some(Algorithm::Apriori),
            ..options(&data, &question, constraints)
        };
        let rules = Options { min_confidence: Some(confidence), ..ask(&constraints) };
        let expected = constraints.select(basketry_oracle::rules(&data, &question, confidence));
        assert_eq!(sorted(listed(Kind::Rules, rules, &data)), expected);

        let included = only_included(constraints);
        let expected = included.select(basketry_oracle::itemsets(&data, &question));
        assert_eq!(sorted(listed(Kind::Itemsets, ask(&included), &data)), expected);
    }

    #[test]
    fn the_top_is_the_start_of_the_oracles_order(
        (data, question, constraints) in any_case(&MODES),
        size in 1..20usize,
        sign in prop::sample::select(&[1.0, 1.0, -1.0][..]),
    ) {
        let ask = |constraints: &Constraints, measure: &str| Options {
            top: Some(size),
            sort: Some(format!("{measure}:{}", if sign > 0.0 { "desc" } else { "asc" })),
            ..options(&data, &question, constraints)
        };
        let count = |it: &Finding| sign * it.count;
        let confidence = |it: &Finding| sign * it.count / it.sides.unwrap()[0];
        let rules = constraints.select(basketry_oracle::rules(&data, &question, Fraction::decimal(2, 1)));
        assert_eq!(listed(Kind::Rules, ask(&constraints, "count"), &data), top(rules.clone(), size, count));
        assert_eq!(listed(Kind::Rules, ask(&constraints, "confidence"), &data), top(rules, size, confidence));

        let included = only_included(constraints);
        let itemsets = included.select(basketry_oracle::itemsets(&data, &question));
        assert_eq!(listed(Kind::Itemsets, ask(&included, "count"), &data), top(itemsets, size, count));
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn the_top_by_support_needs_no_threshold(
        (data, question) in prop_oneof![cases(Size::SMALL, &[Mode::Always]), targeted_cases(Size::SMALL, &[Mode::Always])],
        size in 1..60usize,
        confidence in shares(0..=100),
    ) {
        prop_assume!(question.target != Target::Maximal);
        let question = Question { support: MinSupport::count(1), ..question };
        let options = Options {
            top: Some(size),
            sort: Some("support".into()),
            min_support: None,
            min_count: None,
            ..crate::options(&data, &question)
        };
        let expected = top(basketry_oracle::itemsets(&data, &question), size, |it| it.count);
        assert_eq!(listed(Kind::Itemsets, options.clone(), &data), expected);
        let expected = top(basketry_oracle::rules(&data, &question, confidence), size, |it| it.count);
        assert_eq!(listed(Kind::Rules, Options { min_confidence: Some(confidence), ..options }, &data), expected);
    }

    #[test]
    fn an_indirect_association_includes_an_item_in_its_pair_or_its_mediator(
        (data, question) in cases(Size::SMALL, &[Mode::Always]),
        item in 0..7usize,
    ) {
        let included = Constraints { include: data.catalog().ids().skip(item).take(1).collect(), ..Constraints::default() };
        let all = listed(Kind::Indirect, crate::options(&data, &question), &data);
        assert_eq!(listed(Kind::Indirect, options(&data, &question, &included), &data), included.select(all));
    }

    #[test]
    fn large_baskets_are_as_if_the_file_lacked_them((data, question) in cases(Size::SMALL, &MODES), most in 1..6usize) {
        let (baskets, times) = (data.transactions(), data.times().unwrap());
        let kept = Vec::from_iter((0..baskets.len()).filter(|&number| baskets.get(number).len() <= most));
        let values = kept.iter().map(|&number| times.values[number]).collect();
        let small = Dataset::new((**data.catalog()).clone(), baskets.select(kept))
            .with_times(Times { clock: times.clock, values });
        let options = Options { max_basket_size: Some(most), ..crate::options(&small, &question) };
        assert_eq!(sorted(listed(Kind::Itemsets, options, &data)), basketry_oracle::itemsets(&small, &question));
    }
}

fn spelled(results: &Results) -> Vec<String> {
    let catalog = &results.schema().catalog;
    let side =
        |items: &[ItemId]| Vec::from_iter(items.iter().map(|&it| catalog.name(it))).join(" ");
    results.iter().map(|row| format!("{} > {}", side(row.left), side(row.right))).collect()
}

#[test]
fn the_top_of_countless_ties_is_found_and_passes_any_limit() {
    let data = Dataset::from_baskets([(10..90).map(|item| item.to_string())]);
    let options = Options { top: Some(3), max_results: Some(MaxResults(1)), ..Options::default() };
    let progress = Progress::default();
    let job = Query::new(Kind::Itemsets, options).unwrap().prepare(&data, &progress).unwrap();
    let (results, summary) = job.collect().unwrap();
    assert_eq!(spelled(&results), ["10 > ", "10 11 > ", "10 11 12 > "]);
    assert_eq!(summary.thresholds(), "count 1, top 3 by count");

    let mut rows = Rows::default();
    assert_eq!(job.stream(&mut rows).as_ref(), Ok(&summary));
    assert_eq!(findings(rows.iter()), findings(results.iter()));
    assert_eq!(job.count(), Ok(summary));
}

/// No two itemsets of the first 16 items have the same transactions, so none implies another item.
#[test]
fn the_top_rules_are_found_below_many_itemsets_that_make_none() {
    let lacking = |gap| Vec::from_iter((0..16).filter(|&it| it != gap).map(|it| it.to_string()));
    let sure = vec!["x".to_owned(), "y".to_owned()];
    let data = Dataset::from_baskets((0..16).chain(0..16).map(lacking).chain([sure]));
    let options = Options {
        top: Some(5),
        sort: Some("support".into()),
        min_confidence: Some(Fraction::ONE),
        ..Options::default()
    };
    assert_eq!(spelled(&collect(Kind::Rules, options, &data).unwrap().0), ["x > y", "y > x"]);
}

fn classes() -> Dataset {
    let baskets = [vec!["a*", "ab", "class=no"], vec!["a*", "ab", "class=yes"]];
    let data = Dataset::from_baskets(baskets);
    let items = data.catalog().ids().skip(2).collect();
    let class = Attribute { name: "class".into(), items, shapes: Vec::new() };
    Dataset::new(
        (**data.catalog()).clone().with_attributes(vec![class]),
        data.transactions().clone(),
    )
}

/// Options from pairs of a flag and its value.
fn flags(text: &str) -> Options {
    let mut options = at_count(1);
    for [flag, value] in Vec::from_iter(text.split(' ')).as_chunks().0 {
        match *flag {
            "--include" => options.include.push(value.to_string()),
            "--exclude" => options.exclude.push(value.to_string()),
            "--antecedent" => options.antecedent.push(value.to_string()),
            "--consequent" => options.consequent.push(value.to_string()),
            "--antecedent-from" => options.antecedent_from.push(value.to_string()),
            "--consequent-from" => options.consequent_from.push(value.to_string()),
            "--max-length" => options.max_length = value.parse().ok(),
            "--max-basket-size" => options.max_basket_size = value.parse().ok(),
            "--top" => options.top = value.parse().ok(),
            "--sort" => options.sort = Some(value.to_string()),
            other => panic!("{other}"),
        }
    }
    options
}

#[test]
fn a_set_is_a_name_an_attribute_or_else_a_glob() {
    for set in ["class", "class=*", "*=[ny]*"] {
        let options = flags(&format!("--antecedent-from a* --consequent-from {set}"));
        let (results, summary) = collect(Kind::Rules, options, &classes()).unwrap();
        assert_eq!(spelled(&results), ["a* > class=no", "a* > class=yes"]);
        let words = format!(r#"antecedent from "a*", consequent from "{set}""#);
        assert!(summary.thresholds().ends_with(&words), "{summary:?}");
    }
}

#[test]
fn what_no_result_could_meet_is_refused_by_name() {
    for (kind, given, reason) in [
        (Kind::Itemsets, "--consequent ab", "applies to rules"),
        (Kind::Indirect, "--antecedent-from ab", "applies to rules"),
        (Kind::Rules, "--include class=ye", r#"Did you mean "class=yes""#),
        (Kind::Rules, "--consequent-from z*", "no such item"),
        (Kind::Rules, "--consequent class", "use --consequent-from"),
        (Kind::Rules, "--include ab --exclude ab", "contradicts --exclude"),
        (Kind::Rules, "--consequent-from class --exclude class", "--exclude takes out all"),
        (Kind::Rules, "--antecedent ab --consequent ab", "both sides"),
        (Kind::Rules, "--antecedent ab --antecedent-from class", "contradicts --antecedent-from"),
        (Kind::Rules, "--include ab --antecedent-from a* --consequent-from class", "neither"),
        (Kind::Rules, "--include class=no --consequent class=yes", "one attribute"),
        (Kind::Rules, "--max-length 2 --antecedent ab --antecedent a*", "3 items"),
        (Kind::Rules, "--top 5 --sort none", "--sort none"),
        (Kind::Rules, "--top 0", "the least is 1"),
        (Kind::Rules, "--max-basket-size 2", "the smallest has 3 items"),
    ] {
        let Err(Error::Usage(message)) = collect(kind, flags(given), &classes()) else {
            panic!("{given}")
        };
        assert!(message.starts_with(given.split(' ').next().unwrap()), "{message}");
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_chosen_support_and_the_closest_result_meet_the_constraints() {
    let data = divisors(5040);
    let options = Options { min_count: None, ..flags("--include 35") };
    let (results, _) = collect(Kind::Itemsets, options, &data).unwrap();
    assert!((100..=3000).contains(&results.len()), "{}", results.len());

    let options = Options { min_count: Some(900), ..flags("--include 2 --include 3") };
    let (_, summary) = collect(Kind::Itemsets, options, &data).unwrap();
    assert_eq!(summary.closest(), Some(r#"{"2", "3"}, support 16.6%, count 840"#));
}

#[test]
fn numbers_count_towards_a_size_and_leave_with_their_transaction() {
    let numeric = |name: &str, values| Numeric { name: name.into(), values };
    let data = Dataset::from_baskets([["a"]; 3]).with_numbers(vec![
        numeric("x", Series::dense(vec![1.0, 50.0, 2.0])),
        numeric("y", Series::sparse(vec![1], vec![7.0])),
    ]);
    let (results, summary) = collect(Kind::Itemsets, flags("--max-basket-size 2"), &data).unwrap();
    assert_eq!(spelled(&results), ["a > ", "a x=high > ", "a x=low > ", "x=high > ", "x=low > "]);
    assert_eq!(results.schema().transactions, 2);
    assert!(summary.thresholds().ends_with("without 1 transaction of more than 2 items"));
}

#[test]
fn advice_leaves_out_a_few_long_transactions() {
    let basket = |size: usize| (0..size).map(|item| item.to_string());
    let data = Dataset::from_baskets([3, 3, 3, 3, 4, 4, 4, 4, 45].map(basket));
    let Err(Error::Limit(message)) = collect(Kind::Itemsets, at_count(1), &data) else { panic!() };
    assert!(message.contains("--max-basket-size 40 gives 15 itemsets"), "{message}");
}
