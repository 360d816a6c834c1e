//! The default miner: one depth-first search, whatever is asked.
//!
//! The [`search`] knows how to walk and share out the tree of itemsets. A [`Criterion`] tells it
//! what "frequent" means, and the kernels' projections do the counting.

mod classic;
mod criterion;
mod lifespan;
mod node;
mod periods;
mod search;
mod shadows;
mod weighted;
mod workers;

use basketry_kernels::{Crisp, Fuzzy, Projection, Tuning};
use basketry_model::AnySink;

use self::classic::Classic;
use self::criterion::Criterion;
use self::lifespan::Lifespan;
use self::periods::Periods;
use crate::weighing::Weighing;
use crate::{Effort, Miner, Stopped, Task, When};

/// The fastest miner here, for every kind of task.
#[derive(Clone, Copy, Debug, Default)]
pub struct Engine {
    /// The choices that affect its speed, and never its results.
    pub tuning: Tuning,
}

impl Miner for Engine {
    fn searches_targets(&self) -> bool {
        true
    }

    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        match task.data.memberships() {
            None => self.search_in::<Crisp>(task, sink),
            Some(_) => self.search_in::<Fuzzy>(task, sink),
        }
    }
}

impl Engine {
    fn search_in<P: Projection>(
        &self,
        task: &Task<'_>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        let tuning = self.tuning;
        match (task.when, task.weights) {
            (When::Always, None) => search::run::<P, _, _>(task, &Classic::new(task), tuning, sink),
            (When::Always, Some(weights)) => {
                search::run::<P, _, _>(task, &Weighing::new(task, weights), tuning, sink)
            }
            (When::Lifespan(time), None) => {
                search::run::<P, _, _>(task, &Lifespan::new(task, time), tuning, sink)
            }
            (When::Periods(time), None) => {
                search::run::<P, _, _>(task, &Periods::new(task, time), tuning, sink)
            }
            (_, Some(_)) => Err(Stopped::Unsupported),
        }
    }
}
