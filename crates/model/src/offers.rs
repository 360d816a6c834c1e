//! What makes a rule a recommendation: the basket that it answers, and the item that it offers.

use crate::{ItemId, Transactions};

/// An item that is recommended for a basket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer<'a> {
    /// The basket's number, from 1.
    pub number: u32,
    /// The basket's items. Sorted.
    pub basket: &'a [ItemId],
    /// The item to offer.
    pub item: ItemId,
}

/// The part of an [`Offer`] that a column shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfferPart {
    /// [`Offer::number`].
    Number,
    /// [`Offer::basket`].
    Basket,
    /// [`Offer::item`].
    Item,
}

/// An offer for each row of some [`Results`](crate::Results).
#[derive(Clone, Debug)]
pub struct Offers {
    /// Every basket, with its items sorted.
    pub baskets: Transactions,
    /// For each row, its basket's place in `baskets`, and its item.
    pub items: Vec<(u32, ItemId)>,
}

impl Offers {
    pub(crate) fn get(&self, position: usize) -> Offer<'_> {
        let (place, item) = self.items[position];
        Offer { number: place + 1, basket: self.baskets.get(place as usize), item }
    }
}
