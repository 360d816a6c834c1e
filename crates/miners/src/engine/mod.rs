//! The default miner: one depth-first search, whatever is asked.
//!
//! The [`search`] knows how to walk and share out the tree of itemsets. A [`Criterion`] tells it
//! what "frequent" means, and the kernels' projections do the counting.

mod classic;
mod criterion;
mod lifespan;
mod periods;
mod search;
mod workers;

use basketry_kernels::Tuning;
use basketry_model::Sink;

use self::classic::Classic;
use self::criterion::Criterion;
use self::lifespan::Lifespan;
use self::periods::Periods;
use crate::{Effort, Miner, Stopped, Task, When};

/// The fastest miner here, for every kind of task.
#[derive(Clone, Copy, Debug, Default)]
pub struct Engine {
    /// The choices that affect its speed, and never its results.
    pub tuning: Tuning,
}

impl Miner for Engine {
    fn mine<S: Sink>(&self, task: &Task<'_>, sink: &mut S) -> Result<Effort, Stopped> {
        match task.when {
            When::Always => search::run(task, &Classic::new(task), self.tuning, sink),
            When::Lifespan(time) => {
                search::run(task, &Lifespan::new(task, time), self.tuning, sink)
            }
            When::Periods(time) => search::run(task, &Periods::new(task, time), self.tuning, sink),
        }
    }
}
