//! Baskets in the rules' own words: names, codes and numbers as the items of their catalog.

use std::collections::HashMap;

use basketry_model::{Catalog, Dataset, ItemId, Transactions, TransactionsBuilder};

use crate::Error;
use crate::error::refuse;
use crate::names::{Spellings, suggestions};

/// A name may have one slip of the finger, and another if it has this many letters.
const LETTERS_FOR_TWO_SLIPS: usize = 8;

/// What the rules call things.
pub(super) struct Vocabulary<'a> {
    catalog: &'a Catalog,
    names: Spellings<'a>,
    codes: Spellings<'a>,
    attributes: Spellings<'a>,
}

/// Baskets whose ids are the rules' items, and after those the strangers.
pub(super) struct Baskets<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) items: Transactions,
    strangers: Vec<Stranger>,
}

/// Something in a basket that is none of the rules' items.
struct Stranger {
    name: String,
    /// The attribute that it is a value of.
    attribute: Option<usize>,
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            names: Spellings::new(catalog.ids().map(|item| catalog.name(item))),
            codes: Spellings::new(catalog.ids().filter_map(|item| catalog.code(item))),
            attributes: Spellings::new(catalog.attributes().iter().map(|it| it.name.as_str())),
        }
    }

    /// Refuses a typed `name` that is unknown and yet close to a known one.
    pub(super) fn check(&self, name: &str) -> Result<(), Error> {
        let catalog = self.catalog;
        let Err(stranger) = self.item(name) else { return Ok(()) };
        let has_no_value = self.attributes.find(name).is_some();
        if let Some(attribute) = stranger.attribute.map(|place| &catalog.attributes()[place])
            && let Some(&example) = attribute.items.first().filter(|_| has_no_value)
        {
            refuse!("--basket {name:?} needs a value, as in {:?}", catalog.name(example));
        }
        let names = catalog.ids().map(|item| catalog.name(item));
        let known = names.chain(catalog.ids().filter_map(|item| catalog.code(item)));
        let mut near: Vec<_> = known.filter(|known| is_slip(name, known)).collect();
        // A number is like no term, so a slip before it shows only in the attribute.
        if let Some((wanted, _)) = name.rsplit_once('=').filter(|_| stranger.attribute.is_none()) {
            let attributes = catalog.attributes().iter().map(|it| it.name.as_str());
            near.extend(attributes.filter(|known| is_slip(wanted, known)));
        }
        if near.is_empty() {
            return Ok(());
        }
        near.sort_unstable();
        near.dedup();
        let nearest = match suggestions(name, near.iter().copied()) {
            none if none.is_empty() => format!(". Did you mean {:?}?", near[0]),
            some => some,
        };
        refuse!("--basket {name:?}: the rules know no such item{nearest}")
    }

    /// The transactions of `data`, with its numbers as terms.
    pub(super) fn translate(&self, data: &Dataset) -> Baskets<'a> {
        let (mut strangers, mut places) = (Vec::new(), HashMap::new());
        let mut id = |meaning: Result<ItemId, Stranger>| {
            meaning.unwrap_or_else(|stranger| {
                *places.entry(stranger.name.clone()).or_insert_with(|| {
                    strangers.push(stranger);
                    ItemId::new(self.catalog.len() + strangers.len() - 1)
                })
            })
        };
        let own = data.catalog();
        // A label is the commonest in its file, so a code is the surer of the two.
        let by_code = |code| self.codes.find(code).or_else(|| self.names.find(code));
        let meaning = |item| match own.code(item).and_then(by_code) {
            Some(place) => Ok(ItemId::new(place)),
            None => self.item(own.name(item)),
        };
        let ids: Vec<_> = own.ids().map(meaning).map(&mut id).collect();

        let rows = if data.numbers().is_empty() { 0 } else { data.transactions().len() };
        let mut terms = vec![Vec::new(); rows];
        for numeric in data.numbers() {
            let (name, attribute) = (&numeric.name, self.attributes.find(&numeric.name));
            let plain = self.named(name).filter(|_| attribute.is_none());
            for (row, value) in numeric.values.iter() {
                let item = plain.or_else(|| self.strongest_term(attribute?, value));
                let meaning = item.map_or_else(|| self.item(&format!("{name}={value}")), Ok);
                terms[row as usize].push(id(meaning));
            }
        }

        let mut items = TransactionsBuilder::new(self.catalog.len() + strangers.len());
        for (row, basket) in data.transactions().iter().enumerate() {
            let terms = terms.get(row).into_iter().flatten().copied();
            items.push(basket.iter().map(|item| ids[item.index()]).chain(terms));
        }
        Baskets { catalog: self.catalog, items: items.finish(), strangers }
    }

    /// The item with this name or code, or the term for `attribute=number`.
    fn item(&self, name: &str) -> Result<ItemId, Stranger> {
        if let Some(item) = self.named(name) {
            return Ok(item);
        }
        // Either part may hold an equals sign of its own.
        let split = |(at, _)| Some((self.attributes.find(&name[..at])?, name[at + 1..].trim()));
        let valued = name.rmatch_indices('=').find_map(split);
        let number = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
        let term =
            valued.and_then(|(attribute, text)| self.strongest_term(attribute, number(text)?));
        term.ok_or_else(|| Stranger {
            name: name.to_owned(),
            attribute: valued.map(|it| it.0).or_else(|| self.attributes.find(name)),
        })
    }

    fn named(&self, name: &str) -> Option<ItemId> {
        self.names.find(name).or_else(|| self.codes.find(name)).map(ItemId::new)
    }

    /// The term that `value` belongs to most, if to any. Of two equals, the lower.
    fn strongest_term(&self, attribute: usize, value: f64) -> Option<ItemId> {
        let attribute = &self.catalog.attributes()[attribute];
        let grades = attribute.shapes.iter().map(|shape| shape.membership(value));
        let terms = grades.zip(&attribute.items).filter(|(grade, _)| *grade > 0.0);
        terms.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, &item)| item)
    }
}

/// Whether `typed` is `known` with a slip of the finger, or cut short. Names that differ only in
/// their digits are neighbours in a catalog, and no slips.
fn is_slip(typed: &str, known: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|it: char| it.is_ascii_digit(), "");
    let (typed_letters, known_letters) = (letters(typed), letters(known));
    if typed_letters == known_letters {
        return typed.to_lowercase() == known.to_lowercase();
    }
    let length = typed_letters.chars().count();
    let slips = if length < LETTERS_FOR_TWO_SLIPS { 1 } else { 2 };
    let (typed, known) = (typed.to_lowercase(), known.to_lowercase());
    length > 2 && (known.starts_with(&typed) || strsim::osa_distance(&typed, &known) <= slips)
}

impl Baskets<'_> {
    /// The name behind each id.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let strangers = self.strangers.iter().map(|stranger| stranger.name.as_str());
        self.catalog.ids().map(|item| self.catalog.name(item)).chain(strangers)
    }

    /// Whether `id` is a stranger that names an attribute, and gives it no value.
    pub(super) fn lacks_value(&self, id: usize) -> bool {
        let stranger = id.checked_sub(self.catalog.len()).map(|place| &self.strangers[place]);
        stranger.is_some_and(|it| it.attribute.is_some() && !it.name.contains('='))
    }

    /// A basket's known items, and the attributes of its strangers.
    pub(super) fn get(&self, place: usize) -> (Vec<ItemId>, Vec<usize>) {
        let basket = self.items.get(place);
        let (mut known, mut settled) = (Vec::with_capacity(basket.len()), Vec::new());
        for &item in basket {
            match item.index().checked_sub(self.catalog.len()) {
                None => known.push(item),
                Some(stranger) => settled.extend(self.strangers[stranger].attribute),
            }
        }
        (known, settled)
    }
}
