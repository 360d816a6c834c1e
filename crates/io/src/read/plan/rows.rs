//! The columns of a file in which a row is a whole transaction: one-hot, or baskets beside ids
//! and times.

use std::fmt;

use hashbrown::HashSet;

use super::header::{BASKET, Header, ID, ITEM};
use super::keys::{Keys, time_columns};
use super::names::Names;
use crate::read::cells::Listing;
use crate::read::error::{Excerpt, Problem};
use crate::read::{Layout, ReadOptions};

pub(in crate::read) struct RowColumns {
    pub(in crate::read) keys: Keys,
    pub(in crate::read) items: Items,
    pub(super) ignored: Vec<usize>,
}

/// Where a row has its items.
pub(in crate::read) enum Items {
    /// In any number of cells, one in each, but for these columns.
    Cells { except: Vec<usize> },
    /// All in one cell.
    Listed { column: usize, listing: Listing },
    /// In the names of those of these columns that say yes.
    Answers { columns: Vec<(usize, String)>, counts_empty_rows: bool },
}

impl RowColumns {
    /// The columns that the flags name, with every other cell an item.
    pub(super) fn flagged(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let (id, ignored) = (header.columns_for("--id", &options.id)?, header.ignored(options)?);
        let is_free = |column| !ignored.contains(&column) && !header.is_serial(&id, column);
        let time = time_columns(header, options, is_free)?;
        let items = Items::Cells { except: [&id[..], &time, &ignored].concat() };
        Ok(Self { keys: Keys { names: Names::of(header), id, time }, items, ignored })
    }

    /// Baskets that are each in one cell.
    pub(super) fn listed(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let named = header.columns_for("--item", options.item.as_slice())?.pop();
        let only = (header.names.len() == 1).then_some(0);
        let Some(column) = named.or(only).or_else(|| list_column(header, options)) else {
            return Err(Problem::NoListColumn(header.listing()));
        };
        let flagged = Self::flagged(header, options)?;
        if flagged.keys.id.contains(&column) {
            return Err(Problem::SameColumn("--id", "--item", Excerpt::new(&header.names[column])));
        }
        let listing = Listing::of(header.values(column), options.split);
        Ok(Self { items: Items::Listed { column, listing }, ..flagged })
    }

    /// Whether a column has some other use than to hold items.
    pub(super) fn takes(&self, column: usize) -> bool {
        [&self.keys.id, &self.keys.time, &self.ignored].iter().any(|own| own.contains(&column))
    }
}

/// The one column in which many cells seem to list several items, while no id comes twice.
pub(super) fn list_column(header: &Header<'_>, options: &ReadOptions) -> Option<usize> {
    let ignored = header.ignored(options).ok()?;
    let holds_lists = |column: usize| {
        let listing = Listing::of(header.values(column), options.split);
        let is_list = |cell: &&str| listing.items(cell.as_bytes()).nth(1).is_some();
        let is_named = [ITEM, BASKET].iter().any(|role| role.fits(&header.names[column]));
        (is_named || listing.has_brackets)
            && header.values(column).filter(is_list).count() * 4 > header.data.len()
    };
    let columns = header.columns(|column| !ignored.contains(&column) && holds_lists(column));
    let [column] = columns[..] else { return None };
    let is_unique = |&id: &usize| {
        let mut seen = HashSet::new();
        id == column || header.values(id).all(|value| seen.insert(value))
    };
    let ids = [header.named_like(&ID), header.columns_for("--id", &options.id).ok()?].concat();
    ids.iter().all(is_unique).then_some(column)
}

/// Whether the lists in `column` cannot be names that merely have commas in them.
pub(super) fn is_plainly_listed(header: &Header<'_>, column: usize) -> bool {
    let is_beside_keys = (0..header.names.len()).all(|own| own == column || header.is_key(own));
    BASKET.fits(&header.names[column])
        || (is_beside_keys && Listing::of(header.values(column), None).has_brackets)
}

impl fmt::Display for RowColumns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Keys { names, id, time } = &self.keys;
        match &self.items {
            Items::Answers { columns, .. } => {
                write!(f, "{} layout: {} yes/no columns", Layout::OneHot, columns.len())?;
            }
            Items::Listed { column, listing } => {
                let (name, mark) = (names.describe(&[*column]), char::from(listing.mark));
                write!(f, "{} layout: column {name} split at {mark:?}", Layout::Baskets)?;
            }
            Items::Cells { .. } => {
                let header = if names.has_header { " with a header" } else { "" };
                write!(f, "{} layout{header}", Layout::Baskets)?;
            }
        }
        f.write_str(&names.roles(&[("id", id), ("time", time), ("ignoring", &self.ignored)]))
    }
}
