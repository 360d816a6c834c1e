//! Puts the oracle's questions to a miner.

use basketry_miners::{Miner, Task, Temporal, When};
use basketry_model::{Dataset, Rows, Sink};
use basketry_oracle::{Mode, Question, findings, itemsets};
use proptest::prelude::*;

pub(crate) fn mine_into<S: Sink + Default>(
    miner: &impl Miner,
    data: &Dataset,
    question: &Question,
) -> S {
    let timeline = question.timeline(data);
    let time = timeline.as_ref().map(|timeline| Temporal {
        timeline,
        min_span: question.min_span,
        active_since: question.active_since,
        min_surge: question.min_surge,
    });
    let when = time.map_or(
        When::Always,
        if question.mode == Mode::Lifespan { When::Lifespan } else { When::Periods },
    );
    let task = Task {
        weights: question.weights.as_ref(),
        target: question.target,
        lengths: question.lengths,
        excluded: &question.excluded,
        when,
        ..Task::new(data, question.support)
    };
    let mut sink = S::default();
    miner.mine(&task, &mut sink).unwrap();
    sink
}

pub(crate) fn agrees_with_oracle(
    miner: &impl Miner,
    data: &Dataset,
    question: &Question,
) -> Result<(), TestCaseError> {
    let rows: Rows = mine_into(miner, data, question);
    prop_assert_eq!(findings(rows.iter()), itemsets(data, question));
    Ok(())
}
