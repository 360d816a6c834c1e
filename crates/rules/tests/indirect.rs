//! Indirect associations against the oracle, on ordinary, fuzzy and weighted data.

use basketry_model::{Dataset, Fraction, Lengths, MinSupport, Progress, Rows};
use basketry_oracle::strategies::{Size, cases, config, fuzzy_cases, shares, weighted_cases};
use basketry_oracle::{Indirectness, Mode, Question, findings, indirect, itemsets};
use basketry_rules::{Index, IndirectTask, Recount};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

mod common;
use common::{Refusal, rows};

fn any_case() -> impl Strategy<Value = (Dataset, Question)> {
    let sizes = [Size::SMALL, Size { items: 20, basket: 5, rows: 200 }];
    select(sizes.to_vec()).prop_flat_map(|size| {
        let always = &[Mode::Always];
        prop_oneof![cases(size, always), fuzzy_cases(size, always), weighted_cases(size)]
    })
}

proptest! {
    #![proptest_config(config(800))]

    #[test]
    fn associations_are_the_oracles(
        (data, question) in any_case(),
        max_pair_support in option::of(shares(0..=100)),
        max_pair_lift in option::of(prop_oneof![Just(Fraction::ONE), shares(50..=300)]),
        min_dependence in shares(0..=70),
        min_length in 3..=4usize,
    ) {
        let question = Question { lengths: Lengths::ANY, ..question };
        let itemsets = rows(&itemsets(&data, &question));
        let task = IndirectTask {
            data: &data,
            itemsets: &itemsets,
            min_length,
            max_pair_support: max_pair_support
                .map_or(question.support, |share| MinSupport { share, count: 0 }),
            max_pair_lift,
            min_dependence,
            weights: question.weights.as_ref(),
            progress: None,
        };
        let mut found = Rows::default();
        let flow = match question.weights {
            Some(_) => task.generate(&Recount::new(&data, None, &itemsets), &mut found),
            None => task.generate(&Index::new(&itemsets), &mut found),
        };
        assert!(flow.is_continue());

        let limits = Indirectness { max_pair_support, max_pair_lift, min_dependence };
        let mut expected = indirect(&data, &question, limits);
        expected.retain(|association| association.mediator.len() + 2 >= min_length);
        assert_eq!(found.len(), expected.len());
        for (got, want) in findings(found.iter()).into_iter().zip(expected) {
            assert_eq!((got.left, got.right), (want.pair.to_vec(), want.mediator));
            assert_eq!(got.count, want.pair_count);
            let mut dependences = got.sides.unwrap().into_iter().zip(want.dependence);
            assert!(dependences.all(|(got, want)| (got - want).abs() < 1e-12));
        }
    }
}

#[test]
fn the_sink_or_the_caller_can_stop_the_run() {
    let data = Dataset::from_baskets([["cola", "chips"], ["fanta", "chips"]]);
    let itemsets = rows(&itemsets(&data, &Question::new(MinSupport::count(1))));
    let (index, progress) = (Index::new(&itemsets), Progress::default());
    let task = IndirectTask {
        data: &data,
        itemsets: &itemsets,
        min_length: 3,
        max_pair_support: MinSupport::count(1),
        max_pair_lift: None,
        min_dependence: Fraction::ZERO,
        weights: None,
        progress: Some(&progress),
    };
    assert!(task.generate(&index, &mut Refusal).is_break());
    assert!(task.generate(&index, &mut Rows::default()).is_continue());
    progress.cancel();
    assert!(task.generate(&index, &mut Rows::default()).is_break());
}
