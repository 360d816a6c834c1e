//! Turns the whole columns of a table into numeric attributes and `column=value` items.

use std::fmt;
use std::mem::replace;

use basketry_model::{Attribute, Catalog, Dataset, ItemId, Numeric, Series, Transactions};

use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::number::{Decimal, is_missing, is_nan};
use crate::read::plan::{Field, Kind, Profile};

/// The most columns of one kind that the summary names.
const MAX_NAMED: usize = 12;

/// The columns so far. It displays as what became of each.
pub(super) struct Attributes<'a> {
    /// Every text in any cell.
    texts: &'a Catalog,
    /// For each text, its place among those of the column at hand.
    places: Vec<Option<u32>>,
    rows: usize,
    numbers: Vec<Numeric>,
    categories: Vec<Category>,
    /// The names of the items, in the order in which they were met.
    items: Vec<String>,
    empty: Vec<String>,
    missing: usize,
}

struct Category {
    name: String,
    /// For each of the column's texts, its place in [`Attributes::items`] unless it is missing.
    items: Vec<Option<usize>>,
    /// For each row, the place of its text in `items`.
    cells: Vec<ItemId>,
}

/// A cell that is no number, in a column of numbers. The error is on line 0.
pub(super) struct Stray {
    pub(super) row: usize,
    pub(super) error: ReadError,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(texts: &'a Catalog, rows: usize) -> Self {
        let (numbers, categories, items, empty, missing) = Default::default();
        let places = vec![None; texts.len()];
        Self { texts, places, rows, numbers, categories, items, empty, missing }
    }

    /// Adds a numeric column, in which NaN is a missing value.
    pub(super) fn add_numbers(&mut self, field: &Field, mut values: Vec<f64>, has_gaps: bool) {
        let values = if has_gaps {
            let present = (0..).zip(&values).filter(|(_, value)| !value.is_nan());
            let rows = present.map(|(row, _)| row).collect();
            values.retain(|value| !value.is_nan());
            Series::sparse(rows, values)
        } else {
            Series::dense(values)
        };
        if values.values().is_empty() {
            return self.empty.push(field.name.clone());
        }
        self.missing += self.rows - values.values().len();
        self.numbers.push(Numeric { name: field.name.clone(), values });
    }

    /// Adds a column of texts, which may yet prove to be numeric.
    pub(super) fn add_texts(&mut self, field: &Field, mut cells: Vec<ItemId>) -> Result<(), Stray> {
        let texts = self.narrow(&mut cells);
        let decimal = field.decimal.or(Decimal::shown_by(texts.iter().copied()));
        let profile = Profile::of(texts.iter().copied(), decimal);
        let is_open = field.kind == Kind::Open;
        let holds_numbers = is_open && (profile.is_numeric() || profile.is_numbers());
        let is_gap =
            |text: &str| is_missing(text.as_bytes()) || (holds_numbers && is_nan(text.as_bytes()));
        let has_gaps = texts.iter().any(|text| is_gap(text));

        if is_open && profile.is_numeric() {
            let parse = |text: &&str| {
                if is_gap(text) { Ok(f64::NAN) } else { decimal.parse(text.as_bytes()) }
            };
            let numbers: Vec<_> = texts.iter().map(parse).collect();
            let values = cells.iter().enumerate().map(|(row, cell)| {
                let text = texts[cell.index()].as_bytes();
                numbers[cell.index()].map_err(|why| Stray { row, error: field.stray(text, why, 0) })
            });
            self.add_numbers(field, values.collect::<Result<_, _>>()?, has_gaps);
        } else if texts.iter().all(|text| is_gap(text)) {
            self.empty.push(field.name.clone());
        } else {
            let mut item = |text: &str| {
                self.items.push(format!("{}={text}", field.name));
                self.items.len() - 1
            };
            let items: Vec<_> =
                texts.iter().map(|text| (!is_gap(text)).then(|| item(text))).collect();
            self.missing += cells.iter().filter(|cell| items[cell.index()].is_none()).count();
            self.categories.push(Category { name: field.name.clone(), items, cells });
        }
        Ok(())
    }

    /// The distinct texts of `cells`, which become places among those.
    fn narrow(&mut self, cells: &mut [ItemId]) -> Vec<&'a str> {
        let mut distinct = Vec::new();
        for cell in cells {
            let place = self.places[cell.index()].get_or_insert_with(|| {
                distinct.push(*cell);
                distinct.len() as u32 - 1
            });
            *cell = ItemId::new(*place as usize);
        }
        distinct.iter().for_each(|text| self.places[text.index()] = None);
        distinct.into_iter().map(|text| self.texts.name(text)).collect()
    }

    pub(super) fn finish(self) -> Result<Dataset, Problem> {
        let (catalog, ids) = Catalog::new(&self.items);
        let mut is_taken = vec![false; catalog.len()];
        if let Some(&shared) = ids.iter().find(|id| replace(&mut is_taken[id.index()], true)) {
            return Err(Problem::SharedItem(Excerpt::new(catalog.name(shared))));
        }
        let mut bounds = Vec::with_capacity(self.rows + 1);
        let mut items = Vec::with_capacity(self.rows * self.categories.len());
        bounds.push(0);
        for row in 0..self.rows {
            let own = self.categories.iter().filter_map(|own| own.items[own.cells[row].index()]);
            items.extend(own.map(|item| ids[item]));
            bounds.push(items.len());
        }
        let attributes = self.categories.into_iter().map(|category| {
            let mut items: Vec<_> =
                category.items.iter().flatten().map(|&item| ids[item]).collect();
            items.sort_unstable();
            Attribute { name: category.name, items, shapes: Vec::new() }
        });
        let transactions = Transactions::from_parts(bounds, items, catalog.len());
        let catalog = catalog.with_attributes(attributes.collect());
        Ok(Dataset::new(catalog, transactions).with_numbers(self.numbers))
    }
}

impl fmt::Display for Attributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: [(_, Vec<_>); 3] = [
            ("numeric", self.numbers.iter().map(|own| own.name.as_str()).collect()),
            ("categorical", self.categories.iter().map(|own| own.name.as_str()).collect()),
            ("empty", self.empty.iter().map(String::as_str).collect()),
        ];
        let mut parts = Vec::new();
        for (kind, names) in kinds.iter().filter(|(_, names)| !names.is_empty()) {
            let named =
                names[..names.len().min(MAX_NAMED)].join(", ").replace(char::is_control, " ");
            let rest = if names.len() > MAX_NAMED { "…" } else { "" };
            parts.push(format!("{} {kind} ({named}{rest})", names.len()));
        }
        match self.missing {
            0 => {}
            1 => parts.push("1 missing value".to_owned()),
            cells => parts.push(format!("{cells} missing values")),
        }
        f.write_str(&parts.join(", "))
    }
}
