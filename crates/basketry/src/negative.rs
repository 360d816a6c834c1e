//! What `--negative` adds to a query: its checks, and the items that may be consequents.

use basketry_model::{Flow, ItemId, Rows, Sink};
use basketry_rules::{NegativeTask, Sides};

use crate::constraints::Constraints;
use crate::error::refuse;
use crate::search::Search;
use crate::{Error, Kind, Options};

pub(crate) fn check(kind: Kind, options: &Options) -> Result<(), Error> {
    if !options.negative {
        return Ok(());
    }
    if kind != Kind::Rules {
        refuse!("--negative applies to rules, not to {}s", kind.noun());
    }
    let clashes = [
        ("--when", options.when.is_some(), "sides that never meet have no interval"),
        (
            "--min-confidence",
            options.min_confidence.is_some(),
            "negative rules have any confidence, which --max confidence=V can bound",
        ),
        ("--non-redundant", options.non_redundant, "it favours high confidence, and they have low"),
        ("--significant", options.significant.is_some(), "it tests for sides that attract"),
    ];
    match clashes.iter().find(|(_, given, _)| *given) {
        Some((flag, _, reason)) => refuse!("--negative cannot be used with {flag}: {reason}"),
        None => Ok(()),
    }
}

/// Pushes the negative rules from `antecedents` to any frequent item into `sink`.
pub(crate) fn generate(search: Search<'_>, antecedents: &Rows, sink: &mut impl Sink) -> Flow {
    let Search { scope, progress, .. } = search;
    let Some(frequent) = search.frequent_items() else { return Flow::Break(()) };
    let Constraints { required, sides, .. } = &scope.constraints;
    // A side that no rule may have is not worth counting.
    let fits = |items: &[ItemId], allows: fn(&Sides) -> bool, other: fn(&Sides) -> bool| {
        let may = |item: &ItemId, stand| sides.get(item.index()).is_none_or(stand);
        items.iter().all(|item| may(item, allows))
            && required.iter().all(|item| items.contains(item) || may(item, other))
    };
    let antecedents = antecedents.iter().filter(|row| fits(row.left, |it| it.left, |it| it.right));
    let consequents = frequent.iter().filter(|row| fits(row.left, |it| it.right, |it| it.left));
    let task = NegativeTask {
        data: scope.data.in_memory(),
        antecedents: &Vec::from_iter(antecedents.map(|row| (row.left, row.count))),
        consequents: &Vec::from_iter(consequents.map(|row| (row.left[0], row.count))),
        progress: Some(progress),
    };
    scope.constraints.select(sink, |sink| task.generate(sink))
}
