//! The oracle against examples that are small enough to work out on paper.

use basketry_model::{Clock, Dataset, Fraction, Granule, ItemId, Lengths, MinSupport, Time, Times};
use basketry_oracle::strategies::{Size, cases, config};
use basketry_oracle::{Finding, Mode, Question, itemsets, rules};
use proptest::proptest;

/// Baskets are separated by blanks, and each letter is an item.
fn data(baskets: &str) -> Dataset {
    Dataset::from_baskets(baskets.split(' ').map(|basket| basket.chars().map(String::from)))
}

fn show(data: &Dataset, findings: &[Finding]) -> String {
    let names = |items: &[ItemId]| String::from_iter(items.iter().map(|&i| data.catalog().name(i)));
    let one = |finding: &Finding| {
        let mut text = names(&finding.left);
        if !finding.right.is_empty() {
            text += &format!(">{}", names(&finding.right));
        }
        text += &format!(":{}", finding.count);
        if let Some((interval, total)) = finding.interval.zip(finding.transactions) {
            text += &format!("/{total}[{},{}]", interval.start.0 + 1, interval.end.0 + 1);
        }
        text
    };
    findings.iter().map(one).collect::<Vec<_>>().join(" ")
}

/// Bread, cider and panettone: two baskets at each time from 1 to 8.
fn christmas(mode: Mode) -> (Dataset, Question) {
    let times = Times { clock: Clock::Integer, values: (2..18).map(|n| Time(n / 2)).collect() };
    let support = MinSupport { share: Fraction::decimal(5, 1), count: 2 };
    let question = Question { mode, min_span: 2, ..Question::new(support) };
    (data("bc b b b b b b b b b b bcp cp bcp bp bc").with_times(times), question)
}

#[test]
fn frequent_itemsets_with_lengths_and_exclusions() {
    let data = data("mcb mpj mb cj mpb mcbj cbj bc");
    let mut question = Question::new(MinSupport::count(3));
    assert_eq!(show(&data, &itemsets(&data, &question)), "b:6 bc:4 bm:4 c:5 cj:3 j:4 m:5");
    question.lengths = Lengths::new(Some(2), None);
    question.excluded = Vec::from_iter(data.catalog().find("m"));
    assert_eq!(show(&data, &itemsets(&data, &question)), "bc:4 cj:3");
}

#[test]
fn rules_have_consequents_of_any_size() {
    let data = data("125 24 23 124 13 23 13 1235 123");
    let question = Question::new(MinSupport::count(2));
    assert_eq!(itemsets(&data, &question).len(), 13);
    let rules = rules(&data, &question, Fraction::decimal(7, 1));
    assert_eq!(show(&data, &rules), "15>2:2 25>1:2 4>2:2 5>1:2 5>12:2 5>2:2");
}

#[test]
fn a_pair_can_be_frequent_in_its_lifespan_while_its_item_is_not() {
    let (data, question) = christmas(Mode::Lifespan);
    let expected = "b:15/16[1,8] bp:3/6[6,8] cp:3/6[6,8] p:4/6[6,8]";
    assert_eq!(show(&data, &itemsets(&data, &question)), expected);
}

#[test]
fn periods_have_the_greatest_excess() {
    let (data, mut question) = christmas(Mode::Periods);
    let expected = "b:15/16[1,8] bc:2/4[6,7] bcp:2/4[6,7] bp:2/4[6,7] c:3/4[6,7] cp:3/4[6,7] \
                    p:3/4[6,7]";
    assert_eq!(show(&data, &itemsets(&data, &question)), expected);
    let certain = "bc>p:2/4[6,7] bp>c:2/4[6,7] c>p:3/4[6,7] p>c:3/4[6,7]";
    assert_eq!(show(&data, &rules(&data, &question, Fraction::ONE)), certain);
    question.active_since = Granule(7);
    assert_eq!(show(&data, &itemsets(&data, &question)), "b:15/16[1,8]");
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn what_is_frequent_in_its_lifespan_has_a_period(
        (data, question) in cases(Size::SMALL, &[Mode::Lifespan]),
    ) {
        let anywhen = Question { mode: Mode::Periods, active_since: Granule(0), ..question.clone() };
        let periods = itemsets(&data, &anywhen);
        for finding in itemsets(&data, &question) {
            assert!(periods.iter().any(|other| other.left == finding.left), "{finding:?}");
        }
    }
}
