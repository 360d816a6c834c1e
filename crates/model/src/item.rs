//! Items, and the catalog that names them.

use crate::Trapezoid;

/// An item's place in its [`Catalog`]. Ids are in the order of their names, so sorting by id
/// sorts by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ItemId(u32);

impl ItemId {
    /// The item at `index` of a catalog.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The item's position, for tables that have an entry for each item.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The distinct names of a data set's items, sorted by code point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    text: String,
    ends: Vec<usize>,
    /// Each item's code in the input, where a label is shown in its place. Otherwise empty.
    codes: Vec<String>,
    /// For each item, its place in `attributes` and its own place there. Empty if there are none.
    groups: Vec<Option<(u32, u32)>>,
    attributes: Vec<Attribute>,
}

/// Items that are the values or the terms of one thing, such as a column. No itemset holds two of
/// them. Any other item is an attribute by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// Its items; terms from the lowest to the highest.
    pub items: Vec<ItemId>,
    /// The shape of each item, if they are terms. Otherwise empty.
    pub shapes: Vec<Trapezoid>,
}

impl Catalog {
    /// Builds a catalog, and gives the id of each of `names`. Equal names get one id.
    pub fn new(names: &[impl AsRef<str>]) -> (Self, Vec<ItemId>) {
        let name = |position: usize| names[position].as_ref();
        let mut order: Vec<(u64, usize)> =
            (0..names.len()).map(|position| (leading_bytes(name(position)), position)).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));

        let mut catalog = Self::default();
        let mut ids = vec![ItemId::default(); names.len()];
        let mut previous = None;
        for (_, position) in order {
            if previous.replace(name(position)) != Some(name(position)) {
                catalog.text.push_str(name(position));
                catalog.ends.push(catalog.text.len());
            }
            ids[position] = ItemId::new(catalog.len() - 1);
        }
        (catalog, ids)
    }

    /// A catalog of this many items whose names do not matter.
    pub fn unnamed(items: usize) -> Self {
        Self { ends: vec![0; items], ..Self::default() }
    }

    /// Takes names that lie end to end in `text`, if they are distinct and already in order.
    pub fn from_sorted(text: String, ends: Vec<usize>) -> Option<Self> {
        let (mut start, mut previous) = (0, None);
        for &end in &ends {
            let name = text.get(start..end).filter(|&name| previous < Some(name))?;
            (start, previous) = (end, Some(name));
        }
        Some(Self { text, ends, ..Self::default() })
    }

    /// Records the code behind each item's label, in the order of the ids, so that
    /// [`find`](Self::find) knows an item by either.
    pub fn with_codes(mut self, codes: Vec<String>) -> Self {
        assert_eq!(codes.len(), self.len(), "one code for each item");
        self.codes = codes;
        self
    }

    /// Groups some of the items into attributes.
    pub fn with_attributes(mut self, attributes: Vec<Attribute>) -> Self {
        self.groups = vec![None; self.len()];
        for (group, attribute) in (0..).zip(&attributes) {
            (0..)
                .zip(&attribute.items)
                .for_each(|(place, item)| self.groups[item.index()] = Some((group, place)));
        }
        self.attributes = attributes;
        self
    }

    /// The attributes that items are grouped into.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The place in [`attributes`](Self::attributes) of the one that `item` belongs to.
    #[inline]
    pub fn attribute_of(&self, item: ItemId) -> Option<usize> {
        self.groups.get(item.index())?.map(|(group, _)| group as usize)
    }

    /// Whether two distinct items are of one attribute, so that no itemset holds both.
    #[inline]
    pub fn are_rivals(&self, first: ItemId, second: ItemId) -> bool {
        self.attribute_of(first).is_some_and(|group| self.attribute_of(second) == Some(group))
    }

    /// The shape of `item`, if it is a term.
    pub fn shape(&self, item: ItemId) -> Option<Trapezoid> {
        let (group, place) = (*self.groups.get(item.index())?)?;
        self.attributes[group as usize].shapes.get(place as usize).copied()
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Every id, in name order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.len()).map(ItemId::new)
    }

    /// The name that results show for `item`.
    #[inline]
    pub fn name(&self, item: ItemId) -> &str {
        let start = item.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[item.index()]]
    }

    /// The code that `item` has in the input, when its name is a label.
    pub fn code(&self, item: ItemId) -> Option<&str> {
        self.codes.get(item.index()).map(String::as_str)
    }

    /// The item with this name or, failing that, this code.
    pub fn find(&self, name: &str) -> Option<ItemId> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = ItemId::new(low.midpoint(high));
            match self.name(middle).cmp(name) {
                std::cmp::Ordering::Less => low = middle.index() + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle.index(),
            }
        }
        self.codes.iter().position(|code| code == name).map(ItemId::new)
    }
}

/// A sort key that settles most comparisons without following a pointer.
fn leading_bytes(name: &str) -> u64 {
    let mut key = [0; 8];
    key.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
    u64::from_be_bytes(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_follow_code_point_order_and_equal_names_share_one() {
        let (catalog, ids) = Catalog::new(&["é", "long name b", "10", "9", "long name a", "10"]);
        let names: Vec<_> = catalog.ids().map(|item| catalog.name(item)).collect();
        assert_eq!(names, ["10", "9", "long name a", "long name b", "é"]);
        assert_eq!(ids, [4, 3, 0, 1, 2, 0].map(ItemId::new));
    }

    #[test]
    fn an_item_is_found_by_name_or_by_code() {
        let catalog = Catalog::new(&["jam", "tea"]).0.with_codes(vec!["J1".into(), "T1".into()]);
        assert_eq!(catalog.find("tea"), Some(ItemId::new(1)));
        assert_eq!(catalog.find("J1"), Some(ItemId::new(0)));
        assert_eq!(catalog.find("milk"), None);
    }
}
