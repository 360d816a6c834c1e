//! Finds the item that a user names, or the ones that they may have meant.

use basketry_model::{Catalog, ItemId};

use crate::Error;
use crate::error::refuse;

const SUGGESTIONS: usize = 3;
/// The Jaro-Winkler similarity below which a name is no likely reading.
const LEAST_SIMILARITY: f64 = 0.75;

/// The item with the name or code that `flag` was given.
pub(crate) fn item(catalog: &Catalog, flag: &str, name: &str) -> Result<ItemId, Error> {
    if let Some(item) = catalog.find(name.trim()) {
        return Ok(item);
    }
    let known = catalog.ids().flat_map(|item| [Some(catalog.name(item)), catalog.code(item)]);
    match nearest(name.trim(), known.flatten()) {
        nearest if nearest.is_empty() => refuse!("{flag} {name:?}: the data has no such item"),
        nearest => {
            refuse!(
                "{flag} {name:?}: the data has no such item. Did you mean {}?",
                nearest.join(" or ")
            )
        }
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
