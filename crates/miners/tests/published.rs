//! The published miners against the oracle, and the passes that the thesis promises.

use std::num::NonZeroUsize;

use basketry_kernels::PairStore;
use basketry_miners::{
    Apriori, AprioriHybrid, AprioriTid, Dic, Effort, FuzzyApriori, Miner, Stopped, Task, Tdic,
    Temporal, TemporalApriori, When,
};
use basketry_model::{
    Clock, Counter, Dataset, Fraction, Granule, MinSupport, Time, Timeline, Times,
};
use basketry_oracle::strategies::{
    Size, cases, config, fuzzy_cases, targeted_cases, weighted_cases,
};
use basketry_oracle::{Mode, Question};
use proptest::prelude::*;

mod common;
use common::agrees_with_oracle;

const MODES: &[Mode] = &[Mode::Always, Mode::Lifespan, Mode::Periods];

fn any_size(modes: &[Mode]) -> impl Strategy<Value = (Dataset, Question)> + use<> {
    let long = Size { rows: 3000, ..Size::SMALL };
    prop_oneof![4 => cases(Size::SMALL, modes), 2 => cases(Size::DENSE, modes), 2 => cases(Size::WIDE, modes), 1 => cases(long, modes)]
}

/// From one transaction to more than all of them, and the default.
fn block_sizes() -> impl Strategy<Value = Option<NonZeroUsize>> {
    prop_oneof![0..4usize, 1..70usize, 1..4000usize, Just(usize::MAX)].prop_map(NonZeroUsize::new)
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_apriori_family((data, question) in any_size(&[Mode::Always])) {
        for pairs in [None, Some(PairStore::Array), Some(PairStore::Hash)] {
            agrees_with_oracle(&Apriori { pairs }, &data, &question)?;
        }
        agrees_with_oracle(&AprioriTid, &data, &question)?;
        agrees_with_oracle(&AprioriHybrid, &data, &question)?;
    }

    #[test]
    fn fuzzy_apriori((data, question) in prop_oneof![fuzzy_cases(Size::DENSE, MODES), fuzzy_cases(Size::WIDE, MODES), weighted_cases(Size::DENSE), weighted_cases(Size::WIDE)]) {
        agrees_with_oracle(&FuzzyApriori, &data, &question)?;
    }

    #[test]
    fn targets_by_filtering((data, question) in targeted_cases(Size::SMALL, MODES)) {
        match question.mode {
            Mode::Always => agrees_with_oracle(&Dic::default(), &data, &question)?,
            _ => agrees_with_oracle(&TemporalApriori, &data, &question)?,
        }
    }

    #[test]
    fn dic((data, question) in any_size(&[Mode::Always]), block_size in block_sizes()) {
        agrees_with_oracle(&Dic { block_size }, &data, &question)?;
    }

    #[test]
    fn the_temporal_miners((data, question) in any_size(&[Mode::Lifespan, Mode::Periods]), block_size in block_sizes()) {
        agrees_with_oracle(&Tdic { block_size }, &data, &question)?;
        agrees_with_oracle(&TemporalApriori, &data, &question)?;
    }
}

fn effort(miner: impl Miner, task: &Task<'_>) -> Result<Effort, Stopped> {
    miner.mine(task, &mut Counter::default())
}

fn letters<'a>(baskets: impl IntoIterator<Item = &'a str>) -> Dataset {
    Dataset::from_baskets(baskets.into_iter().map(|basket| basket.chars().map(String::from)))
}

#[test]
fn dic_takes_a_pass_and_a_half_where_apriori_takes_three() {
    let data = letters(["abc", "ab", "cd", "e"].into_iter().cycle().take(40_000));
    let task = Task::new(&data, MinSupport::count(2000));
    // Five items, their ten pairs, and abc.
    let dic = Dic { block_size: NonZeroUsize::new(10_000) };
    assert_eq!(effort(dic, &task), Ok(Effort { passes: 1.5, candidates: 16 }));
    assert_eq!(effort(Apriori::default(), &task), Ok(Effort { passes: 3.0, candidates: 16 }));
}

#[test]
fn lists_spare_the_later_passes() {
    // The levels have 7, 21, 35, 35, 21, 7 and 1 itemsets, so the hybrid switches at the sixth.
    let data = letters(["abcdefg"]);
    let task = Task::new(&data, MinSupport::count(1));
    assert_eq!(effort(Apriori::default(), &task), Ok(Effort { passes: 7.0, candidates: 127 }));
    assert_eq!(effort(AprioriHybrid, &task), Ok(Effort { passes: 6.0, candidates: 127 }));
    assert_eq!(effort(AprioriTid, &task), Ok(Effort { passes: 2.0, candidates: 127 }));
}

#[test]
fn tdic_reads_again_only_the_blocks_of_a_lifespan() {
    let times = Times { clock: Clock::Integer, values: (0..10).map(Time).collect() };
    let data = letters(["ab", "ab", "c", "d", "e", "f", "g", "h", "i", "j"]).with_times(times);
    let timeline = &Timeline::new(data.times().unwrap(), "1".parse().unwrap()).unwrap();
    let when = When::Periods(Temporal {
        timeline,
        min_span: 1,
        active_since: Granule(0),
        min_surge: Fraction::ZERO,
    });
    let task = Task { when, ..Task::new(&data, MinSupport::count(2)) };
    assert_eq!(
        effort(Tdic { block_size: NonZeroUsize::new(1) }, &task),
        Ok(Effort { passes: 1.2, candidates: 11 })
    );
    assert_eq!(effort(Dic::default(), &task), Err(Stopped::Unsupported));
}

#[test]
fn too_many_candidates_stop_every_miner() {
    let data = letters(["abcdefghijklmnopqrstuvwxyz"]);
    for max_candidates in [100, 5000] {
        let task = Task { max_candidates, ..Task::new(&data, MinSupport::count(1)) };
        let outcomes = [
            effort(Apriori::default(), &task),
            effort(AprioriTid, &task),
            effort(AprioriHybrid, &task),
            effort(Dic::default(), &task),
        ];
        assert_eq!(outcomes, [const { Err(Stopped::TooManyCandidates) }; 4]);
    }
}
