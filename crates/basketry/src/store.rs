//! Transactions that are not in memory, and the three passes that a query asks of them.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use basketry_miners::{Stopped, Task};
use basketry_model::{AnySink, Axis, Blocks, Catalog, Census, Clock, Dataset, Progress, View};
use basketry_rules::Subset;

/// The transactions that a [`Query`](crate::Query) is bound to.
#[derive(Debug)]
pub enum Input<'a> {
    /// In memory, lent or given.
    Held(Cow<'a, Dataset>),
    /// On disk, or on a cluster.
    Stored(Box<dyn Store + 'a>),
}

impl From<Dataset> for Input<'_> {
    fn from(data: Dataset) -> Self {
        Self::Held(Cow::Owned(data))
    }
}

impl<'a> From<&'a Dataset> for Input<'a> {
    fn from(data: &'a Dataset) -> Self {
        Self::Held(Cow::Borrowed(data))
    }
}

impl<'a, S: Store + 'a> From<S> for Input<'a> {
    fn from(store: S) -> Self {
        Self::Stored(Box::new(store))
    }
}

/// Makes whole passes over ordinary items, wherever they are. [`OnDisk`](crate::OnDisk) does so on one
/// machine. All the rest of a query, from its defaults to its rules, is the same for any store.
pub trait Store: Debug + Send + Sync {
    /// The names of the items.
    fn catalog(&self) -> &Arc<Catalog>;

    /// What the times mean, if there are any.
    fn clock(&self) -> Option<Clock>;

    /// Where the work is done, to complete a refusal: `on Spark`.
    fn place(&self) -> String;

    /// Counts items, their lifespans, and the totals of granules.
    fn census(&self, view: View, progress: &Progress) -> Result<Census, Stopped>;

    /// Pushes the itemsets of `task` into `sink`, by a [`Division`](basketry_miners::groups::Division).
    /// If they are more than `most`, it may give up with [`Stopped::TooManyResults`].
    fn mine(
        &self,
        task: &Task<'_, Census>,
        most: u64,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped>;

    /// The count of each of `subsets`, as a [`SubsetCounter`](basketry_rules::SubsetCounter) has it.
    fn count(
        &self,
        subsets: &[Subset],
        census: &Census,
        axis: Option<Axis>,
        progress: &Progress,
    ) -> Result<Vec<u64>, Stopped>;

    /// What its passes have taken so far, in words.
    fn traffic(&self) -> String;

    /// The transactions, if this machine can read them. The published algorithms need that.
    fn blocks(&self) -> Option<&dyn Blocks> {
        None
    }
}
