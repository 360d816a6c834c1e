//! Chooses the columns of the long layout.

use std::fmt;

use super::advice::refusal;
use super::header::{Header, ID, ITEM, LABEL, QUANTITY};
use super::keys::{Keys, time_columns};
use super::names::Names;
use super::rows::{is_plainly_listed, list_column};
use super::sample::is_number;
use crate::read::ReadOptions;
use crate::read::error::{Excerpt, Problem};
use crate::read::number::Decimal;
use crate::read::records::Record;
use crate::shell_word;

/// What the columns of a long file mean, by their positions.
pub(in crate::read) struct LongColumns {
    pub(in crate::read) keys: Keys,
    pub(in crate::read) item: usize,
    pub(in crate::read) label: Option<usize>,
    pub(in crate::read) quantity: Option<(usize, Decimal)>,
    pub(in crate::read) is_fuzzy: bool,
    /// Where the items are the elements of lists, the column that is empty only for a null.
    pub(in crate::read) list_id: Option<usize>,
    /// Flags for the columns that are left unused, and would most likely be wanted.
    pub(in crate::read) hints: Vec<String>,
}

impl LongColumns {
    pub(super) fn choose(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let mut id = header.columns_for("--id", &options.id)?;
        let mut items = header.columns_for("--item", options.item.as_slice())?;
        let label = header.columns_for("--label", options.label.as_slice())?.pop();
        let quantity = header.columns_for("--quantity", options.quantity.as_slice())?.pop();
        let ignored = header.ignored(options)?;

        if id.is_empty() {
            id = header.named_like(&ID);
            id.retain(|column| !ignored.contains(column));
            if id.len() != 1 {
                return Err(refusal(header, "no one column is plainly the transaction", options));
            }
        }
        if items.is_empty() {
            items = header.named_like(&ITEM);
            items.retain(|column| !ignored.contains(column));
            if items.len() > 1 {
                items.retain(|&column| Some(column) != label);
            }
        }
        let [item] = items[..] else {
            return Err(refusal(header, "no one column is plainly the item", options));
        };
        if id == [item] {
            return Err(Problem::SameColumn("--id", "--item", Excerpt::new(&header.names[item])));
        }
        if options.layout.is_none()
            && (label, quantity) == (None, None)
            && list_column(header, options) == Some(item)
            && (options.id.is_empty() || is_plainly_listed(header, item))
        {
            return Err(refusal(header, "each row seems to list a basket in one cell", options));
        }
        if !options.no_header && is_data(header, options, id[0], item) {
            return Err(Problem::HeaderIsData(Excerpt::new(header.names.join(" | "))));
        }
        let is_free =
            |column| column != item && !ignored.contains(&column) && !header.is_serial(&id, column);
        let time = time_columns(header, options, is_free)?;
        let hint = |given: Option<usize>, role, flag, effect| {
            let mut free = header.named_like(role).into_iter().filter(|&it| is_free(it));
            let name = &header.names[free.next().filter(|_| given.is_none())?];
            Some(format!("{flag} {} would {effect}", shell_word(name)))
        };
        let hints = [
            hint(label, &LABEL, "--label", "show names"),
            hint(quantity, &QUANTITY, "--quantity", "leave out returns"),
        ];
        let hints = hints.into_iter().flatten().collect();
        let quantity = quantity.map(|column| (column, header.decimals(options)[column]));
        let keys = Keys { names: Names::of(header), id, time };
        Ok(Self { keys, item, label, quantity, is_fuzzy: options.fuzzy, list_id: None, hints })
    }

    /// Whether `record` is the header over again.
    pub(in crate::read) fn is_header(&self, record: &Record<'_>) -> bool {
        self.keys.names.recur(record, [self.keys.id[0], self.item])
    }
}

impl fmt::Display for LongColumns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quantity = self.quantity.map(|(column, _)| column);
        let Keys { names, id, time } = &self.keys;
        let roles = names.roles(&[
            ("item", &[self.item]),
            ("label", self.label.as_slice()),
            (if self.is_fuzzy { "fuzzy quantity" } else { "quantity" }, quantity.as_slice()),
            ("time", time),
        ]);
        write!(f, "id {}{roles}", names.describe(id))
    }
}

/// Whether columns given by number were given for a file whose first row is no header.
fn is_data(header: &Header<'_>, options: &ReadOptions, id: usize, item: usize) -> bool {
    let by_number = |name: &String| is_number(name);
    let recurs = |column| header.data.iter().any(|row| row.cell(column) == header.names[column]);
    // A data frame whose columns have no names is saved with 0, 1, 2… for a header.
    let counts_up = header.names.iter().zip(0..).all(|(name, place)| name.parse() == Ok(place));
    options.id.first().is_some_and(by_number)
        && options.item.as_ref().is_some_and(by_number)
        && !counts_up
        && !header.names_id_and_item()
        && (is_number(&header.names[id]) || recurs(id) || recurs(item))
}
