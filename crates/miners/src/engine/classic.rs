//! Frequent over all the data: one count to reach.

use basketry_kernels::Cover;
use basketry_model::{Family, Flow, ItemId, Sink};

use super::criterion::{Criterion, Settled};
use crate::Task;

pub(super) struct Classic {
    floor: f64,
}

impl Classic {
    pub(super) fn new(task: &Task<'_>) -> Self {
        Self { floor: task.support.floor(task.transactions().len() as u64, task.data.precision()) }
    }
}

impl Criterion for Classic {
    type Scope = ();
    type Scratch = ();

    fn widest(&self) {}

    #[inline]
    fn narrow(&self, (): (), _: ItemId, _: f64) -> Option<()> {
        Some(())
    }

    #[inline]
    fn floor(&self, (): ()) -> f64 {
        self.floor
    }

    #[inline]
    fn is_neutral(&self, (): (), _: ItemId) -> bool {
        true
    }

    #[inline]
    fn report(
        &self,
        (): (),
        family: Family<'_>,
        _: Cover<'_>,
        (): &mut (),
        sink: &mut impl Sink,
    ) -> Flow {
        sink.push_family(&family)
    }

    #[inline]
    fn settled(&self, (): ()) -> Option<Settled> {
        Some(Settled { period: None })
    }
}
