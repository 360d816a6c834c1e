//! What is on sale and what customers want: all that baskets are drawn from.

use crate::When;

/// Items are known by their place in `products`.
#[derive(Clone, Debug)]
pub(crate) struct Market {
    pub(crate) products: Vec<Product>,
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) habits: Vec<Habit>,
}

#[derive(Clone, Debug)]
pub(crate) struct Product {
    /// Needs no quoting in CSV.
    pub(crate) name: String,
    /// A basket takes at most one product from a shelf, so those that share one are substitutes.
    pub(crate) shelf: u32,
    /// The scale of its quantities beyond the first.
    pub(crate) bulk: f64,
}

/// Items that are wanted together all year: the paper's "potentially large itemset".
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) items: Vec<u32>,
    pub(crate) weight: f64,
    pub(crate) corruption: f64,
}

/// Items that go whole into a share of the baskets at certain times: a planted pattern.
#[derive(Clone, Debug)]
pub(crate) struct Habit {
    pub(crate) items: Vec<u32>,
    pub(crate) when: When,
    pub(crate) share: f64,
}

impl Habit {
    /// The item that is on sale only while the habit lasts, if there is one.
    pub(crate) fn limited_item(&self) -> Option<u32> {
        matches!(self.when, When::Lifespan { .. }).then(|| self.items[0])
    }
}
