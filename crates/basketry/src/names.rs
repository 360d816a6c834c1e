//! Finds the item or attribute that a user names, or the ones that they may have meant.

use std::collections::{BTreeSet, HashMap};
use std::slice;

use basketry_model::{Catalog, ItemId};
use glob::Pattern;

use crate::Error;
use crate::error::refuse;

const SUGGESTIONS: usize = 3;
/// More attributes than this are no help as a list.
const MOST_LISTED: usize = 30;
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
            let mut help = suggestions(name, attributes.clone().chain(items.flatten()));
            if help.is_empty() && (1..=MOST_LISTED).contains(&attributes.len()) {
                let listed = Vec::from_iter(attributes.map(|name| format!("{name:?}")));
                help = format!(". Its attributes are {}", listed.join(", "));
            }
            Error::Usage(format!("{flag} {name:?}: the data has no such {noun}{help}"))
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

    /// The distinct items that `flag` names one by one.
    pub(crate) fn each_item(&self, flag: &str, names: &[String]) -> Result<Vec<ItemId>, Error> {
        let item = |name: &String| match self.get(flag, name)? {
            Named::Item(item) => Ok(item),
            Named::Attribute(place) => {
                let items = self.catalog.attributes()[place].items.iter();
                let examples = suggestions(name, items.map(|&item| self.catalog.name(item)));
                let set = if flag == "--include" {
                    String::new()
                } else {
                    format!(", or use {flag}-from")
                };
                refuse!("{flag} {name:?} is an attribute: name one of its items{set}{examples}")
            }
        };
        Ok(Vec::from_iter(names.iter().map(item).collect::<Result<BTreeSet<_>, _>>()?))
    }

    /// The distinct items, sorted, that `flag` names or else matches by a glob.
    pub(crate) fn matching(&self, flag: &str, patterns: &[String]) -> Result<Vec<ItemId>, Error> {
        let (catalog, mut items) = (self.catalog, BTreeSet::new());
        for pattern in patterns {
            let glob = Pattern::new(pattern.trim()).ok().filter(|_| self.find(pattern).is_none());
            let matches = |name: &str| glob.as_ref().is_some_and(|glob| glob.matches(name));
            let is_match = |&item: &ItemId| {
                matches(catalog.name(item)) || catalog.code(item).is_some_and(matches)
            };
            match Vec::from_iter(catalog.ids().filter(is_match)) {
                none if none.is_empty() => {
                    items.extend(self.items(flag, slice::from_ref(pattern))?)
                }
                found => items.extend(found),
            }
        }
        Ok(Vec::from_iter(items))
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
