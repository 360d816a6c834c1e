//! What the driver tells every task of a pass, as plain values.

use std::fmt::Display;
use std::str::FromStr;

use basketry::miners::groups::{Division, Grouping};
use basketry::miners::{Task, Temporal, When};
use basketry::model::{
    Axis, Census, Granule, Interval, Lengths, MinSupport, Progress, Timeline, View,
};
use basketry::rules::Subset;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::Manner;
use super::survey::Survey;
use super::wire;
use crate::error;

/// A [`View`].
#[derive(Serialize, Deserialize)]
pub(super) struct SentView(Option<String>, Option<usize>);

impl SentView {
    pub(super) fn new(view: View) -> Self {
        Self(view.granularity.map(|size| size.to_string()), view.max_size)
    }

    pub(super) fn open(&self) -> PyResult<View> {
        Ok(View { granularity: self.0.as_deref().map(parsed).transpose()?, max_size: self.1 })
    }
}

#[derive(Serialize, Deserialize)]
struct SentCensus(Survey, SentView);

impl SentCensus {
    fn new(census: &Census) -> Self {
        Self(Survey::new(census, Manner::default()), SentView::new(census.view))
    }

    fn open(&self) -> PyResult<(Census, Option<Timeline>)> {
        let census = self.0.census(self.1.open()?);
        let timeline = census.view.granularity.map(|size| Timeline::of_census(&census, size));
        Ok((census, timeline.transpose().map_err(error::usage)?))
    }
}

/// A [`Task`] and its groups. Fractions are spelled out, which keeps them exact.
#[derive(Serialize, Deserialize)]
pub(super) struct MiningPlan {
    census: SentCensus,
    support: (String, u64),
    target: String,
    lengths: (usize, usize),
    excluded: Vec<u32>,
    required: Vec<u32>,
    timing: Option<Timing>,
    grouping: (u64, usize, usize),
    /// The results past which a task may stop.
    pub(super) most: u64,
}

#[derive(Serialize, Deserialize)]
struct Timing {
    finds_periods: bool,
    min_span: u32,
    active_since: u32,
    min_surge: String,
}

impl MiningPlan {
    pub(super) fn new(task: &Task<'_, Census>, grouping: Grouping, most: u64) -> Self {
        let timing = match task.when {
            When::Always => None,
            When::Lifespan(it) | When::Periods(it) => Some(Timing {
                finds_periods: matches!(task.when, When::Periods(_)),
                min_span: it.min_span,
                active_since: it.active_since.0,
                min_surge: it.min_surge.to_string(),
            }),
        };
        Self {
            census: SentCensus::new(task.data),
            support: (task.support.share.to_string(), task.support.count),
            target: task.target.to_string(),
            lengths: (task.lengths.min(), task.lengths.max()),
            excluded: wire::numbers(task.excluded),
            required: wire::numbers(task.required),
            timing,
            grouping: (grouping.memory, grouping.least, grouping.most),
            most,
        }
    }

    /// The memory that a group is mined in.
    pub(super) fn memory(&self) -> u64 {
        self.grouping.0
    }

    /// Does `work` with the same division as the driver's.
    pub(super) fn with_division<T>(
        &self,
        progress: &Progress,
        work: impl FnOnce(&Division<'_>, &Census) -> PyResult<T>,
    ) -> PyResult<T> {
        let (census, timeline) = self.census.open()?;
        let when = match self.timing.as_ref().zip(timeline.as_ref()) {
            None => When::Always,
            Some((timing, timeline)) => {
                let temporal = Temporal {
                    timeline,
                    min_span: timing.min_span,
                    active_since: Granule(timing.active_since),
                    min_surge: parsed(&timing.min_surge)?,
                };
                if timing.finds_periods {
                    When::Periods(temporal)
                } else {
                    When::Lifespan(temporal)
                }
            }
        };
        let support = MinSupport { share: parsed(&self.support.0)?, count: self.support.1 };
        let task = Task {
            target: parsed(&self.target)?,
            lengths: Lengths::new(Some(self.lengths.0), Some(self.lengths.1)),
            excluded: &wire::items(&self.excluded),
            required: &wire::items(&self.required),
            when,
            progress: Some(progress),
            ..Task::new(&census, support)
        };
        let (memory, least, most) = self.grouping;
        let division = Division::new(&task, Grouping { memory, least, most });
        work(&division.map_err(|why| error::from_query(why.into()))?, &census)
    }
}

/// Subsets to count.
#[derive(Serialize, Deserialize)]
pub(super) struct CountingPlan {
    census: SentCensus,
    subsets: Vec<(Vec<u32>, Option<[u32; 2]>)>,
    pub(super) memory: u64,
}

impl CountingPlan {
    pub(super) fn new(subsets: &[Subset], census: &Census, memory: u64) -> Self {
        let plain = |Subset { items, interval }: &Subset| {
            (wire::numbers(items), interval.map(|it| [it.start.0, it.end.0]))
        };
        let subsets = subsets.iter().map(plain).collect();
        Self { census: SentCensus::new(census), subsets, memory }
    }

    pub(super) fn open(self) -> PyResult<(Vec<Subset>, Census, Option<Axis>)> {
        let (census, timeline) = self.census.open()?;
        let subsets = self.subsets.into_iter().map(|(items, interval)| Subset {
            items: wire::items(&items).into(),
            interval: interval.map(|[start, end]| Interval::new(start, end)),
        });
        Ok((subsets.collect(), census, timeline.map(|timeline| *timeline.axis())))
    }
}

fn parsed<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(error::usage)
}
