//! All the results of a search, held in their final order.

use basketry_miners::Effort;
use basketry_model::{PackedItemsets, Precision, Results, Rows, Schema};

use crate::Kind;

use crate::search::{Halt, Search};
use crate::sort::{Order, sort_keys};
use crate::top::Top;

pub(crate) fn in_order(
    search: Search<'_>,
    top: Option<Top>,
    order: Option<Order>,
    schema: &Schema,
) -> Result<(Results, Effort), Halt> {
    let is_packable = order.is_some_and(Order::is_commonest_first) && has_plain_itemsets(search);
    let arrange = |(rows, effort): (Rows, Effort)| {
        let count =
            u32::try_from(rows.len()).map_err(|_| Halt::TooManyToHold(search.scope.kind))?;
        let positions = order.map_or_else(|| (0..count).collect(), |it| it.arrange(&rows, schema));
        Ok((Results::new(schema.clone(), rows, positions), effort))
    };
    if let Some(top) = top {
        return arrange(top.collect(search, schema)?);
    }
    let source = search.source()?;
    let Some(data) = search.scope.data.held().filter(|_| is_packable) else {
        return arrange(source.collect()?);
    };
    let mut held = search.wary(data);
    let (results, effort) = source.push_limited(&mut held)?;
    if let Some(rows) = held.into_rows() {
        return arrange((rows, effort));
    }
    // Very many itemsets mostly come from few items, and can then be packed.
    let items = search.frequent_items().map(|rows| rows.iter().map(|row| row.left[0]).collect());
    match items.and_then(|items| PackedItemsets::new(items, results as usize)) {
        None => arrange(source.hold_all()?),
        Some(_) if results > search.most_bytes() / PackedItemsets::BYTES_EACH => {
            Err(Halt::TooManyToHold(Kind::Itemsets))
        }
        Some(mut packed) => {
            source.push_limited(&mut packed)?;
            tracing::info_span!("sort", rows = results).in_scope(|| packed.sort_with(sort_keys));
            Ok((Results::packed(schema.clone(), packed), effort))
        }
    }
}

fn has_plain_itemsets(Search { scope, .. }: Search<'_>) -> bool {
    scope.kind == Kind::Itemsets
        && scope.dating.is_none()
        && scope.weights.is_none()
        && scope.data.precision() == Precision::Whole
}

#[cfg(test)]
mod tests {
    use basketry_model::{Dataset, Progress, Target};

    use super::*;
    use crate::{Options, Query};

    #[test]
    fn packed_itemsets_have_the_rows_and_the_order_of_the_others() {
        for items in [PackedItemsets::MAX_ITEMS, PackedItemsets::MAX_ITEMS + 1] {
            let basket = |seed: usize| {
                let is_held = move |item: &usize| (item + seed).is_multiple_of(7 + seed % 5);
                (0..items).filter(is_held).map(|item| item.to_string())
            };
            let (data, progress) =
                (Dataset::from_baskets((0..110).map(basket)), Progress::default());
            for (min_length, max_length, target) in
                [(None, None, None), (Some(3), Some(5), None), (None, None, Some(Target::Closed))]
            {
                let min_count = Some(2);
                let options =
                    Options { min_count, min_length, max_length, target, ..Options::default() };
                let query = Query::new(Kind::Itemsets, options).unwrap();
                let job = query.prepare(&data, &progress).unwrap();
                let (expected, _) = job.collect().unwrap();
                let search = Search { trusted_bytes: 0, ..job.search() };
                let (found, _) = in_order(search, None, job.order, job.schema()).unwrap();
                assert!(expected.len() > 100 && found.iter().eq(expected.iter()));
                assert!(
                    found.block(7..90, &mut Vec::new()) == expected.block(7..90, &mut Vec::new())
                );
            }
        }
    }
}
