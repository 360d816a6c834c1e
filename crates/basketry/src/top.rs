//! The best few results: found with memory for few others and, by count, with a visit to few others.

use basketry_miners::Effort;
use basketry_model::{Rows, Schema, Target};

use crate::error::refuse;
use crate::leaders::Leaders;
use crate::search::{Halt, Search};
use crate::sort::Order;
use crate::summary::grouped;
use crate::{Error, Kind, MaxResults, Options};

/// A count is near enough to that of the last place if it gives no more results than this, beyond
/// a few times those that are wanted.
const SPARE_RESULTS: u64 = 20_000;

/// How many results are wanted, from the start of which order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Top {
    size: usize,
    order: Order,
    /// Whether a higher least count cuts the end off that order, and changes nothing else.
    pub(crate) follows_count: bool,
}

impl Top {
    pub(crate) fn new(
        kind: Kind,
        options: &Options,
        order: Option<Order>,
    ) -> Result<Option<Self>, Error> {
        let (size, order) = match (options.top, order) {
            (None, _) => return Ok(None),
            (Some(0), _) => refuse!("--top 0 leaves no result: the least is 1"),
            (Some(size), None) => {
                refuse!("--top {size} needs an order, and --sort none has none: name a measure")
            }
            (Some(size), Some(order)) => (size, order),
        };
        // These are defined by the threshold, and so change with it.
        let is_relative = kind == Kind::Indirect
            || options.when.is_some()
            || options.negative
            || options.significant.is_some()
            || options.target == Some(Target::Maximal);
        Ok(Some(Self { size, order, follows_count: order.is_commonest_first() && !is_relative }))
    }

    /// The best results of `search`, in no particular order, however many it has.
    pub(crate) fn collect(
        self,
        search: Search<'_>,
        schema: &Schema,
    ) -> Result<(Rows, Effort), Halt> {
        let mut search = Search { limit: MaxResults::NONE.0, ..search };
        if let Some(count) = self.follows_count.then(|| self.sufficient_count(search)).flatten() {
            search.thresholds.support.count = count;
        }
        let mut leaders = Leaders::new(self.size, self.order, schema);
        let effort = search.source()?.push_all(&mut leaders).map_err(Halt::Stopped)?;
        Ok((leaders.into_rows(), effort))
    }

    /// For the summary.
    pub(crate) fn words(self) -> String {
        let end = if self.order.ascending { "least " } else { "" };
        format!("top {} by {end}{}", grouped(self.size), self.order.measure.name)
    }

    /// A count above the search's own that enough results reach, and not very many more. It halves
    /// a guess until there are enough, and bisects once there have been too many.
    fn sufficient_count(self, search: Search<'_>) -> Option<u64> {
        let _span = tracing::info_span!("find the count of the top").entered();
        let support = search.thresholds.support;
        let floor = match search.scope.weights {
            Some(_) => support.count,
            None => support.least_count(search.total()),
        };
        let wanted = self.size as u64;
        let mut limit = wanted.saturating_mul(4).saturating_add(SPARE_RESULTS);
        let (mut too_low, mut too_high) = (None, search.total() + 1);
        let mut count = self.guess(search)?.max(floor);
        loop {
            let itemset_limit = limit.min(search.itemset_limit);
            let mut trial = Search { limit, itemset_limit, ..search.on_default_engine() };
            if count > floor {
                trial.thresholds.support.count = count;
            }
            match trial.source().and_then(|source| source.count()) {
                Ok(results) if results >= wanted || count == floor => break,
                Ok(_) => too_high = count,
                Err(Halt::TooMany(kind)) => too_low = Some((count, kind)),
                Err(_) => return None,
            }
            count = match too_low {
                None => (count / 2).max(floor),
                Some((low, _)) if low + 1 < too_high => low.midpoint(too_high),
                Some((low, kind)) if kind == search.scope.kind || limit >= search.itemset_limit => {
                    return (low > floor).then_some(low);
                }
                // Many itemsets may still make few rules. Only a longer trial can tell.
                Some((low, _)) => {
                    (too_low, limit) = (None, limit.saturating_mul(8));
                    low
                }
            };
        }
        (count > floor).then_some(count)
    }

    /// The count of the last place among the itemsets that add one item to the required ones.
    fn guess(self, search: Search<'_>) -> Option<u64> {
        let longest = search.scope.constraints.required.len() + 1;
        let plain = search.on_default_engine().with(|it| it.target = Target::Frequent);
        let (rows, _) = plain.itemsets(1, longest, MaxResults::NONE.0).collect().ok()?;
        let mut counts = Vec::from_iter(rows.iter().map(|row| row.count as u64));
        let place = counts.len().saturating_sub(self.size);
        Some(if counts.is_empty() { 0 } else { *counts.select_nth_unstable(place).1 })
    }
}
