//! Which measures a query's results can have, and which of them a user names.

use basketry_model::{Column, Measure, Precision};
use basketry_rules::measures::{Entry, Need, TABLE};

use crate::error::refuse;
use crate::sort::Order;
use crate::{Error, Kind, Options, names};

/// The measures that some results can have.
#[derive(Clone, Copy)]
pub(crate) struct Measures<'a> {
    pub(crate) kind: Kind,
    pub(crate) options: &'a Options,
    /// Until the data is known, counts are taken to be whole.
    pub(crate) precision: Precision,
}

impl Measures<'_> {
    /// The measure that `flag` names, if the results can have it.
    pub(crate) fn get(self, flag: &str, name: &str) -> Result<&'static Entry, Error> {
        if let Some(entry) = self.all().find(|entry| entry.is_named(name)) {
            return Ok(entry);
        }
        let known = || self.all().map(|entry| entry.measure.name);
        let (noun, list) = (self.kind.noun(), Vec::from_iter(known()).join(", "));
        let is_pair = self.kind == Kind::Indirect;
        let mut named = TABLE.iter().filter(|entry| entry.is_named(name));
        let entry = named.find(|entry| entry.needs.contains(&Need::Pair) == is_pair);
        match entry.and_then(|entry| self.unmet(entry)) {
            Some(Need::Rule) => refuse!("{flag} {name}: only rules have this measure"),
            Some(Need::Period) => refuse!("{flag} {name} needs --when"),
            Some(Need::Weights) => refuse!("{flag} {name} needs --weights"),
            Some(Need::WholeCounts) => refuse!("{flag} {name} {NEEDS_WHOLE_COUNTS}"),
            Some(Need::Items | Need::Pair) | None => refuse!(
                "{flag} {name:?}: {noun}s have no such measure{}\nThey have {list}",
                names::suggestions(name, known()),
            ),
        }
    }

    /// The order that `flag` gives as `MEASURE`, `MEASURE:asc` or `MEASURE:desc`.
    pub(crate) fn order(self, flag: &str, given: &str) -> Result<Order, Error> {
        let text = given.trim().to_lowercase().replace('-', "_");
        let (name, ascending) = match text.split_once(':') {
            None => (&text[..], false),
            Some((name, "desc")) => (name, false),
            Some((name, "asc")) => (name, true),
            Some(_) => refuse!("{flag} {given:?}: only asc or desc can follow the colon"),
        };
        Ok(Order { measure: self.get(flag, name)?.measure, ascending })
    }

    /// `columns`, and after them any more that `--measures` names or that rows are sorted by.
    pub(crate) fn extend(
        self,
        mut columns: Vec<Column>,
        sort: Option<&'static Measure>,
    ) -> Result<Vec<Column>, Error> {
        let mut wanted = Vec::new();
        for name in &self.options.measures {
            match name.trim().eq_ignore_ascii_case("all") {
                true => wanted.extend(self.all()),
                false => wanted.push(self.get("--measures", name)?),
            }
        }
        wanted.extend(sort.map(|measure| self.get("--sort", measure.name)).transpose()?);
        for Entry { measure, .. } in wanted {
            if columns.iter().all(|column| column.name != measure.name) {
                columns.push(Column::from(*measure));
            }
        }
        Ok(columns)
    }

    fn all(self) -> impl Iterator<Item = &'static Entry> {
        TABLE.iter().filter(move |entry| self.unmet(entry).is_none())
    }

    fn unmet(self, entry: &Entry) -> Option<Need> {
        entry.needs.iter().copied().find(|need| match need {
            Need::Items => self.kind == Kind::Indirect,
            Need::Rule => self.kind != Kind::Rules,
            Need::Pair => self.kind != Kind::Indirect,
            Need::Period => self.options.when.is_none(),
            Need::Weights => self.options.weights.is_none(),
            Need::WholeCounts => self.precision != Precision::Whole,
        })
    }
}

/// What follows a setting that fuzzy counts cannot serve.
pub(crate) const NEEDS_WHOLE_COUNTS: &str = "needs whole counts, and this data has fuzzy terms: \
    leave their columns out with --ignore, or make them --categorical";
