//! Rule generation against the oracle, by each procedure and with each source of counts.

use basketry_model::{Dataset, Fraction, ItemId, Lengths, MinSupport, Progress, Row, Rows, Sink};
use basketry_oracle::strategies::{Size, cases, config, fuzzy_cases, shares, weighted_cases};
use basketry_oracle::{Constraints, Finding, Mode, Question, findings, itemsets, rules};
use basketry_rules::{Counts, Index, Procedure, Recount, RuleTask, Sides};
use proptest::bool::weighted;
use proptest::{prop_oneof, proptest};

mod common;
use common::{Refusal, rows};

/// The rules that both procedures give.
fn generated(task: RuleTask<'_>, counts: &impl Counts) -> Vec<Finding> {
    let [simple, fast] = [Procedure::Simple, Procedure::Fast].map(|procedure| {
        let mut rules = Rows::default();
        let task = RuleTask { procedure, ..task };
        assert!(task.generate(counts, &mut rules).is_continue());
        findings(rules.iter())
    });
    assert_eq!(simple, fast);
    fast
}

const MODES: &[Mode] = &[Mode::Always, Mode::Lifespan, Mode::Periods];

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn an_index_gives_the_oracles_rules(
        (data, question) in prop_oneof![
            cases(Size::SMALL, &[Mode::Always]),
            fuzzy_cases(Size::SMALL, &[Mode::Always]),
        ],
        confidence in shares(0..=100),
    ) {
        let lengths = Lengths::new(None, Some(question.lengths.max()));
        let itemsets = rows(&itemsets(&data, &Question { lengths, ..question.clone() }));
        let task = RuleTask {
            min_length: question.lengths.min(),
            precision: data.precision(),
            ..RuleTask::new(&itemsets, confidence)
        };
        assert_eq!(generated(task, &Index::new(&itemsets)), rules(&data, &question, confidence));
    }

    #[test]
    fn items_keep_to_their_sides(
        (data, question) in prop_oneof![cases(Size::SMALL, &[Mode::Always]), weighted_cases(Size::SMALL)],
        allowed in [[weighted(0.75); Size::SMALL.items], [weighted(0.75); Size::SMALL.items]],
        confidence in shares(0..=100),
    ) {
        let ids = || data.catalog().ids();
        let [antecedent_from, consequent_from] =
            allowed.map(|side| Some(ids().filter(|item| side[item.index()]).collect()));
        let constraints = Constraints { antecedent_from, consequent_from, ..Constraints::default() };
        let [left, right] = allowed;
        let sides = Vec::from_iter(left.into_iter().zip(right).map(|(left, right)| Sides { left, right }));
        let itemsets = rows(&itemsets(&data, &question));
        let task = RuleTask {
            precision: data.precision(),
            weights: question.weights.as_ref(),
            sides: &sides,
            ..RuleTask::new(&itemsets, confidence)
        };
        let expected = constraints.select(rules(&data, &question, confidence));
        assert_eq!(generated(task, &Recount::new(&data, None, &itemsets)), expected);
    }

    #[test]
    fn a_recount_gives_the_oracles_rules(
        (data, question) in prop_oneof![
            cases(Size::SMALL, MODES),
            fuzzy_cases(Size::SMALL, MODES),
            weighted_cases(Size::SMALL),
        ],
        confidence in prop_oneof![3 => shares(0..=100), 1 => shares(100..=400)],
    ) {
        let (itemsets, timeline) = (rows(&itemsets(&data, &question)), question.timeline(&data));
        let counts = Recount::new(&data, timeline.as_ref(), &itemsets);
        let task = RuleTask {
            precision: data.precision(),
            weights: question.weights.as_ref(),
            ..RuleTask::new(&itemsets, confidence)
        };
        assert_eq!(generated(task, &counts), rules(&data, &question, confidence));
    }
}

#[test]
fn an_itemset_may_be_longer_than_a_machine_word() {
    // One basket of all 70 items, and one without each of the first 68.
    let basket = |without| (0..70).filter(move |&item| item != without).map(|n| format!("{n:02}"));
    let data = Dataset::from_baskets((-1..68).map(basket));
    let all: Vec<_> = data.catalog().ids().collect();
    let mut itemsets = Rows::default();
    assert!(itemsets.push(&Row::itemset(&all, 1.0, None)).is_continue());

    let counts = Recount::new(&data, None, &itemsets);
    let certain = generated(RuleTask::new(&itemsets, Fraction::ONE), &counts);
    let consequents: Vec<_> = certain.iter().map(|rule| &rule.right[..]).collect();
    let [y, z] = [68, 69].map(ItemId::new);
    assert_eq!(consequents, [&[y, z][..], &[z], &[y]]);
}

/// The consequents of the certain rules from the first basket, and how many rules were tested.
fn certain_consequents(baskets: &[&str], procedure: Procedure) -> (Vec<String>, u64) {
    let data = Dataset::from_baskets(baskets.iter().map(|basket| basket.chars().map(String::from)));
    let all: Vec<_> = data.catalog().ids().collect();
    let (mut itemsets, mut rules) = (Rows::default(), Rows::default());
    assert!(itemsets.push(&Row::itemset(&all, 1.0, None)).is_continue());
    let counts = Recount::new(&data, None, &itemsets);
    let task = RuleTask { procedure, ..RuleTask::new(&itemsets, Fraction::ONE) };
    let tested = task.generate(&counts, &mut rules).continue_value().unwrap();
    let name = |rule: Row<'_>| rule.right.iter().map(|&item| data.catalog().name(item)).collect();
    let mut consequents: Vec<String> = rules.iter().map(name).collect();
    consequents.sort();
    (consequents, tested)
}

#[test]
fn after_b_and_d_the_fast_procedure_tests_bd_alone() {
    let baskets = ["ABCDE", "BCDE", "ABDE", "ABCD", "ACE"];
    let singles = vec!["B".to_owned(), "D".to_owned()];
    assert_eq!(certain_consequents(&baskets, Procedure::Fast), (singles.clone(), 5 + 1));
    assert_eq!(certain_consequents(&baskets, Procedure::Simple), (singles, 5 + 4 + 4));
    // That one test is of ACE => BD, which holds once no basket has ACE alone.
    let (consequents, tested) = certain_consequents(&baskets[..4], Procedure::Fast);
    assert_eq!((consequents.join(" "), tested), ("B BD D".to_owned(), 5 + 1));
}

#[test]
fn the_fast_procedure_joins_and_does_not_prune() {
    // AC and BC hold and AB fails, so a prune step would save the test of ABC.
    let (consequents, tested) =
        certain_consequents(&["ABCDE", "CDE", "ABCE", "ABCD"], Procedure::Fast);
    assert_eq!((consequents.join(" "), tested), ("A AC B BC C".to_owned(), 5 + 3 + 1));
}

#[test]
fn the_sink_or_the_caller_can_stop_the_run() {
    let data = Dataset::from_baskets([["a", "b", "c"]]);
    let itemsets = rows(&itemsets(&data, &Question::new(MinSupport::count(1))));
    let (index, progress) = (Index::new(&itemsets), Progress::default());
    let task = RuleTask { progress: Some(&progress), ..RuleTask::new(&itemsets, Fraction::ONE) };
    assert!(task.generate(&index, &mut Refusal).is_break());
    progress.cancel();
    assert!(task.generate(&index, &mut Rows::default()).is_break());
}
