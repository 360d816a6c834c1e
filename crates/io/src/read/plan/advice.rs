//! The refusal to guess a layout, with the settings for each reading and the likeliest first.

use super::header::{CUSTOMER, Header, ID, ITEM};
use super::sample::is_number;
use super::{baskets, one_hot, profile, rows};
use crate::read::cells::Listing;
use crate::read::dates::is_date;
use crate::read::error::Problem;
use crate::read::{Layout, ReadOptions};

/// One way to read the file.
struct Choice {
    /// What a row would be.
    row: &'static str,
    /// What to add to the flags that were given.
    flags: String,
    is_likely: bool,
}

pub(super) fn refusal(header: &Header<'_>, doubt: &'static str, options: &ReadOptions) -> Problem {
    let stated = options.stated_layout();
    let mut choices = Vec::new();
    if options.layout.is_none() && options.label.is_none() && options.quantity.is_none() {
        choices.extend(as_lists(header, options));
    }
    if stated.is_none() {
        choices.extend(as_one_hot(header));
        choices.push(as_baskets(header, options));
    }
    choices.extend(as_long(header, options));
    if stated.is_none() {
        let (row, flags) = ("a record and every column an attribute", "--layout table".to_owned());
        choices.push(Choice { row, flags, is_likely: true });
    }
    choices.sort_by_key(|choice| !choice.is_likely);
    let line = |Choice { row, flags, .. }: &Choice| format!("\nIf a row is {row}, give {flags}");
    let advice = choices.iter().map(line).collect();
    let likeliest = choices.into_iter().next().map(|choice| choice.flags);
    Problem::AmbiguousLayout { doubt, columns: header.listing(), advice, likeliest }
}

fn as_one_hot(header: &Header<'_>) -> Option<Choice> {
    let is_other = |at| !one_hot::holds_answers(header, at) && !one_hot::is_key(header, at);
    let others = one_hot::is_mostly_answers(header).then(|| header.columns(is_other))?;
    let mut flags = format!("--layout {}", Layout::OneHot);
    if !others.is_empty() {
        flags += &format!(" --ignore {}", arguments(header, &others));
    }
    let row = "a transaction with a yes/no column for each item";
    let is_likely = !others.is_empty() && others.len() * 2 < header.names.len();
    Some(Choice { row, flags, is_likely })
}

fn as_lists(header: &Header<'_>, options: &ReadOptions) -> Option<Choice> {
    let column = rows::list_column(header, options)?;
    let mark = char::from(Listing::of(header.values(column), None).mark);
    let item = options.item.is_none().then(|| format!("--item {} ", header.argument(column)));
    let flags = format!("{}--split '{mark}'", item.unwrap_or_default());
    Some(Choice { row: "a transaction with its items in one cell", flags, is_likely: true })
}

fn as_baskets(header: &Header<'_>, options: &ReadOptions) -> Choice {
    let is_keyed = options.columns().next().is_none() && baskets::are_keyed(header.data);
    let is_narrow = header.data.iter().all(|row| row.cells.len() <= 2);
    let is_likely = !is_narrow && !header.has_role() && baskets::words_wander(header.data);
    let is_likely = is_likely || (is_keyed && baskets::is_ragged(header.data));
    let (row, flags) = match is_keyed {
        true => ("an id and then the items of a transaction", "--layout baskets --ignore 1"),
        false => ("a transaction and every cell an item", "--layout baskets"),
    };
    Choice { row, flags: flags.to_owned(), is_likely }
}

fn as_long(header: &Header<'_>, options: &ReadOptions) -> Option<Choice> {
    let given = |names: &[String]| header.columns_for("", names).ok().filter(|own| !own.is_empty());
    let is_free = |column: &usize| {
        !options.columns().any(|(_, name)| header.column("", name).is_ok_and(|own| own == *column))
    };
    let first = |columns: Vec<usize>| columns.into_iter().find(is_free).map(|column| vec![column]);
    let visit = || {
        let customer = first(header.named_like(&CUSTOMER))?;
        Some([customer, first(header.holding(is_date)).unwrap_or_default()].concat())
    };
    let in_runs = || first(header.columns(|column| profile::holds_runs(header.data, column)));
    let id = given(&options.id).or_else(|| first(header.named_like(&ID))).or_else(visit);
    let id = id.or_else(in_runs);
    let item = given(options.item.as_slice()).or_else(|| first(header.named_like(&ITEM)));
    let is_likely = id.is_some() || item.is_some() || header.names.len() == 2;

    let id = id.or_else(|| first(header.columns(|column| item != Some(vec![column]))))?;
    let others = header.columns(|column| !id.contains(&column) && is_free(&column));
    let words = header.holding(|value| value.contains(char::is_alphabetic) && !is_date(value));
    let guess = others.iter().find(|column| words.contains(column)).or(others.last());
    let item = item.or_else(|| Some(vec![*guess?]))?;

    let is_data = header.is_in_file && header.names.iter().any(|name| is_number(name));
    let mut flags = Vec::from_iter(is_data.then(|| "--no-header".to_owned()));
    for (flag, columns, is_given) in
        [("--id", id, !options.id.is_empty()), ("--item", item, options.item.is_some())]
    {
        let numbers =
            || columns.iter().map(|at| (at + 1).to_string()).collect::<Vec<_>>().join(",");
        let value = if is_data { numbers() } else { arguments(header, &columns) };
        flags.extend((!is_given).then(|| format!("{flag} {value}")));
    }
    if flags.is_empty() {
        flags.push(format!("--layout {}", Layout::Long));
    }
    Some(Choice { row: "one item of a transaction", flags: flags.join(" "), is_likely })
}

fn arguments(header: &Header<'_>, columns: &[usize]) -> String {
    let argument = |&column: &usize| match header.column("", &header.names[column]) {
        Ok(_) => header.argument(column),
        Err(_) => (column + 1).to_string(),
    };
    columns.iter().map(argument).collect::<Vec<_>>().join(",")
}
