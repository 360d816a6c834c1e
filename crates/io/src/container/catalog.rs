//! A catalog as the binary files hold it. These structs are part of each file's format.

use std::borrow::Cow;
use std::mem::replace;

use basketry_model::{Attribute, Catalog, ItemId};
use serde::{Deserialize, Serialize};

use super::{Fault, Packed, ensure};

/// All of a catalog but the shapes of its terms.
#[derive(Serialize, Deserialize)]
pub(crate) struct CatalogEntry<'a> {
    /// Distinct, and in code point order. An item's id is its place here.
    #[serde(borrow)]
    names: Texts<'a>,
    /// One for each name, or none.
    codes: Texts<'a>,
    attributes: Vec<AttributeEntry<'a>>,
}

/// Texts end to end.
#[derive(Serialize, Deserialize)]
struct Texts<'a> {
    #[serde(borrow)]
    text: Cow<'a, str>,
    ends: Packed<'a>,
}

#[derive(Serialize, Deserialize)]
struct AttributeEntry<'a> {
    name: &'a str,
    items: Packed<'a>,
}

impl<'a> CatalogEntry<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        let attributes = (catalog.attributes().iter())
            .map(|it| AttributeEntry { name: &it.name, items: Packed::of_items(&it.items) });
        Self {
            names: Texts::join(catalog.ids().map(|item| catalog.name(item))),
            codes: Texts::join(catalog.ids().filter_map(|item| catalog.code(item))),
            attributes: attributes.collect(),
        }
    }

    pub(crate) fn to_catalog(&self) -> Result<Catalog, Fault> {
        let Self { names, codes, .. } = self;
        let mut catalog = Catalog::from_sorted(names.text.to_string(), names.ends.to_vec()?)
            .ok_or(Fault::Damaged("the names are out of order"))?;
        if codes.ends.len() > 0 {
            let mut start = 0;
            let code = |end| codes.text.get(replace(&mut start, end)..end).map(str::to_owned);
            let codes: Option<Vec<_>> = codes.ends.to_vec()?.into_iter().map(code).collect();
            let codes = codes.filter(|codes| codes.len() == catalog.len());
            catalog = catalog.with_codes(codes.ok_or(Fault::Damaged("the codes do not fit"))?);
        }
        if self.attributes.is_empty() {
            return Ok(catalog);
        }
        let (mut is_free, mut attributes) = (vec![true; catalog.len()], Vec::new());
        for entry in &self.attributes {
            let items = entry.items.to_vec()?;
            let take = |&item: &usize| is_free.get_mut(item).is_some_and(|it| replace(it, false));
            ensure(items.iter().all(take), "an attribute has an item that is not its own")?;
            let items = items.into_iter().map(ItemId::new).collect();
            attributes.push(Attribute { name: entry.name.to_owned(), items, shapes: Vec::new() });
        }
        Ok(catalog.with_attributes(attributes))
    }
}

impl Texts<'_> {
    fn join<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let (mut joined, mut ends) = (String::new(), Vec::new());
        for text in texts {
            joined.push_str(text);
            ends.push(joined.len() as u64);
        }
        Self { text: joined.into(), ends: Packed::new(ends.iter().copied()) }
    }
}
