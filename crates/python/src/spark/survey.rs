//! A census by the names of items, so that blocks with catalogs of their own add up.

use std::collections::BTreeMap;
use std::sync::Arc;

use basketry::model::{Catalog, Census, Time, View};
use serde::{Deserialize, Serialize};

use super::block::Manner;

/// A [`Census`] as plain values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Survey {
    pub(super) manner: Manner,
    /// Each item's count, and its earliest and latest time.
    items: BTreeMap<String, (u64, Option<[i64; 2]>)>,
    rest: Rest,
}

/// The part that names no item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Rest {
    sizes: Vec<u64>,
    totals: Vec<(i64, u64)>,
    has_times_of_day: bool,
}

impl Survey {
    pub(super) fn new(census: &Census, manner: Manner) -> Self {
        let items = census.catalog.ids().map(|item| {
            let seen = census.seen.get(item.index()).map(|seen| seen.map(|time| time.0));
            (census.catalog.name(item).to_owned(), (census.counts[item.index()], seen))
        });
        Self { manner, items: items.collect(), rest: Rest::of(census) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.sizes.is_empty()
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.manner.merge(other.manner);
        for (name, (count, seen)) in other.items {
            let own = self.items.entry(name).or_insert((0, seen));
            let widened = own.1.zip(seen).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]);
            *own = (own.0 + count, widened);
        }
        let mut rest = self.rest.census();
        rest.merge(&other.rest.census());
        self.rest = Rest::of(&rest);
    }

    /// `view` is the one that it was taken with.
    pub(super) fn census(&self, view: View) -> Census {
        Census {
            catalog: Arc::new(Catalog::new(&Vec::from_iter(self.items.keys())).0),
            view,
            counts: self.items.values().map(|&(count, _)| count).collect(),
            seen: self.items.values().filter_map(|&(_, seen)| Some(seen?.map(Time))).collect(),
            ..self.rest.census()
        }
    }
}

impl Rest {
    fn of(census: &Census) -> Self {
        Self {
            sizes: census.sizes.clone(),
            totals: census.totals.iter().map(|(start, &total)| (start.0, total)).collect(),
            has_times_of_day: census.has_times_of_day,
        }
    }

    fn census(&self) -> Census {
        Census {
            sizes: self.sizes.clone(),
            totals: self.totals.iter().map(|&(start, total)| (Time(start), total)).collect(),
            has_times_of_day: self.has_times_of_day,
            ..Census::new(Arc::default(), View::default())
        }
    }
}
