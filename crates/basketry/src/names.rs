//! Finds the item or attribute that a user names, or the ones that they may have meant.

use std::collections::HashMap;

use basketry_model::{Catalog, ItemId};

use crate::Error;

const SUGGESTIONS: usize = 3;
/// The Jaro-Winkler similarity below which a name is no likely reading.
const LEAST_SIMILARITY: f64 = 0.75;

/// What a name can stand for.
#[derive(Clone, Copy)]
pub(crate) enum Named {
    Item(ItemId),
    /// By its place in [`Catalog::attributes`].
    Attribute(usize),
}

/// Looks up the items and the attributes of a catalog.
pub(crate) struct Names<'a> {
    catalog: &'a Catalog,
    attributes: Spellings<'a>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        let attributes = catalog.attributes().iter().map(|attribute| attribute.name.as_str());
        Self { catalog, attributes: Spellings::new(attributes) }
    }

    /// The item with this name or code, or else the attribute with this name.
    pub(crate) fn find(&self, name: &str) -> Option<Named> {
        let item = self.catalog.find(name.trim()).map(Named::Item);
        item.or_else(|| self.attributes.find(name).map(Named::Attribute))
    }

    /// The same for a name that `flag` was given, which must be known.
    pub(crate) fn get(&self, flag: &str, name: &str) -> Result<Named, Error> {
        let catalog = self.catalog;
        self.find(name).ok_or_else(|| {
            let items = catalog.ids().flat_map(|item| {
                let name = catalog.name(item);
                [Some(name), catalog.code(item).filter(|&code| code != name)]
            });
            let attributes = catalog.attributes().iter().map(|attribute| attribute.name.as_str());
            let noun = if attributes.len() == 0 { "item" } else { "item or attribute" };
            let suggestions = suggestions(name, attributes.chain(items.flatten()));
            Error::Usage(format!("{flag} {name:?}: the data has no such {noun}{suggestions}"))
        })
    }

    /// The items that `flag` names, with all those of an attribute that it names.
    pub(crate) fn items(&self, flag: &str, names: &[String]) -> Result<Vec<ItemId>, Error> {
        let mut items = Vec::new();
        for name in names {
            match self.get(flag, name)? {
                Named::Item(item) => items.push(item),
                Named::Attribute(place) => items.extend(&self.catalog.attributes()[place].items),
            }
        }
        Ok(items)
    }
}

/// The places of some names. Like a column, each is known in any letter case, unless that leaves
/// a doubt.
pub(crate) struct Spellings<'a> {
    exact: HashMap<&'a str, usize>,
    lowercase: HashMap<String, Option<usize>>,
}

impl<'a> Spellings<'a> {
    pub(crate) fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut exact, mut lowercase) = (HashMap::new(), HashMap::new());
        for (place, name) in names.enumerate() {
            exact.insert(name, place);
            lowercase.entry(name.to_lowercase()).and_modify(|it| *it = None).or_insert(Some(place));
        }
        Self { exact, lowercase }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let exact = self.exact.get(name.trim()).copied();
        exact.or_else(|| *self.lowercase.get(&name.trim().to_lowercase())?)
    }
}

/// A further sentence that offers the `known` names most like `wanted`, or nothing.
pub(crate) fn suggestions<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> String {
    match nearest(wanted.trim(), known).join(" or ") {
        nearest if nearest.is_empty() => nearest,
        nearest => format!(". Did you mean {nearest}?"),
    }
}

/// The names most like `wanted`, quoted. One that contains it comes before one that resembles it.
fn nearest<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let wanted = wanted.to_lowercase();
    let similarity = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&wanted, &name) + f64::from(name.contains(&wanted))
    };
    let mut near: Vec<_> = known
        .map(|name| (similarity(name), name))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.iter().take(SUGGESTIONS).map(|(_, name)| format!("{name:?}")).collect()
}
