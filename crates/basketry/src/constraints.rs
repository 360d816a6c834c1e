//! Constraints on items: which a result must hold, and which may stand on each side of a rule.
//! They select from the full result, and change no count.

use basketry_model::{Catalog, Flow, ItemId, Row, Sink, Target};
use basketry_rules::Sides;

use crate::error::refuse;
use crate::names::Names;
use crate::summary::counted;
use crate::{Error, Kind, Options};

/// The constraints of a query, on the items of its data.
#[derive(Debug, Default)]
pub(crate) struct Constraints {
    /// The items that every result holds, sorted.
    pub(crate) required: Vec<ItemId>,
    /// For each item, its place in a rule. Empty if any item may be on either side.
    pub(crate) sides: Vec<Sides>,
    /// The items that the search does without: the excluded ones, and any that no rule can hold.
    pub(crate) unused: Vec<ItemId>,
    /// The fewest items that a result can have.
    pub(crate) shortest: usize,
    /// Each constraint, for the summary.
    pub(crate) words: Vec<String>,
}

/// Checks what can be checked without the data.
pub(crate) fn check(kind: Kind, options: &Options) -> Result<(), Error> {
    match side_flags(options).iter().find(|(_, names)| !names.is_empty()) {
        Some((flag, _)) if kind != Kind::Rules => {
            refuse!("{flag} applies to rules, and {}s have no sides: use --include", kind.noun())
        }
        _ => Ok(()),
    }
}

fn side_flags(options: &Options) -> [(&'static str, &[String]); 4] {
    [
        ("--antecedent", &options.antecedent),
        ("--consequent", &options.consequent),
        ("--antecedent-from", &options.antecedent_from),
        ("--consequent-from", &options.consequent_from),
    ]
}

impl Constraints {
    /// Finds the items that `options` name, and refuses constraints that no result could meet.
    pub(crate) fn new(options: &Options, catalog: &Catalog) -> Result<Self, Error> {
        let names = Names::new(catalog);
        let excluded = names.items("--exclude", &options.exclude)?;
        let [left, right, left_from, right_from] = side_flags(options);
        let left = Side::new(left, left_from, &names, &excluded)?;
        let right = Side::new(right, right_from, &names, &excluded)?;
        let included = names.each_item("--include", &options.include)?;

        let mut needs = Vec::from_iter(included.iter().map(|&item| ("--include", item)));
        needs.extend(left.needs.iter().chain(&right.needs));
        check_needs(&needs, [&left, &right], &excluded, catalog)?;
        let mut required = Vec::from_iter(needs.iter().map(|&(_, item)| item));
        required.sort_unstable();
        required.dedup();

        let mut sides = Vec::new();
        let mut shortest = required.len();
        if left.is_constrained() || right.is_constrained() {
            sides.extend(catalog.ids().map(|item| Sides {
                left: left.allows(item) && right.flag_of(item).is_none(),
                right: right.allows(item) && left.flag_of(item).is_none(),
            }));
            shortest = shortest.max(left.needs.len().max(1) + right.needs.len().max(1));
        }
        if let Some(max) = options.max_length.filter(|&max| max < shortest) {
            let shortest = counted(shortest, "item");
            refuse!(
                "--max-length {max} leaves nothing: a result with those asked for has {shortest}"
            );
        }

        // For any other target, an item that is in no rule still decides which itemsets are kept.
        let mut unused = excluded;
        if options.target.unwrap_or_default() == Target::Frequent {
            let places = catalog.ids().zip(&sides);
            unused.extend(places.filter(|(_, it)| !it.left && !it.right).map(|(item, _)| item));
        }
        Ok(Self { required, sides, unused, shortest, words: words(options) })
    }

    /// Whether there is nothing to select by.
    pub(crate) fn is_empty(&self) -> bool {
        self.required.is_empty() && self.sides.is_empty()
    }

    fn admits(&self, row: &Row<'_>) -> bool {
        let sides = |item: &ItemId| self.sides.get(item.index());
        self.required.iter().all(|item| row.left.contains(item) || row.right.contains(item))
            && row.left.iter().filter_map(sides).all(|sides| sides.left)
            && row.right.iter().filter_map(sides).all(|sides| sides.right)
    }

    /// Runs `work` with a sink that passes on to `sink` the rows that meet the constraints. It is
    /// for results that are not made from one itemset, which the search cannot select.
    pub(crate) fn select<S: Sink, R>(
        &self,
        sink: &mut S,
        work: impl FnOnce(&mut Selected<'_, S>) -> R,
    ) -> R {
        let mut selected = Selected { constraints: self, sink: sink.fork() };
        let outcome = work(&mut selected);
        sink.merge(selected.sink);
        outcome
    }
}

/// What is asked of one side of a rule.
struct Side {
    /// The items that it must hold, each after the flag that says so.
    needs: Vec<(&'static str, ItemId)>,
    from_flag: &'static str,
    /// The only items that it may hold, sorted.
    from: Option<Vec<ItemId>>,
}

impl Side {
    fn new(
        (flag, needed): (&'static str, &[String]),
        (from_flag, patterns): (&'static str, &[String]),
        names: &Names<'_>,
        excluded: &[ItemId],
    ) -> Result<Self, Error> {
        let mut needs =
            Vec::from_iter(names.each_item(flag, needed)?.into_iter().map(|it| (flag, it)));
        let mut from = names.matching(from_flag, patterns)?;
        from.retain(|item| !excluded.contains(item));
        match from[..] {
            [] if patterns.is_empty() => return Ok(Self { needs, from_flag, from: None }),
            [] => refuse!("{from_flag} leaves no rule: --exclude takes out all of its items"),
            // No side is empty.
            [only] if needs.is_empty() => needs.push((from_flag, only)),
            _ => {}
        }
        Ok(Self { needs, from_flag, from: Some(from) })
    }

    fn is_constrained(&self) -> bool {
        !self.needs.is_empty() || self.from.is_some()
    }

    fn allows(&self, item: ItemId) -> bool {
        self.from.as_ref().is_none_or(|from| from.binary_search(&item).is_ok())
    }

    /// The flag that puts `item` on this side, if one does.
    fn flag_of(&self, item: ItemId) -> Option<&'static str> {
        self.needs.iter().find(|need| need.1 == item).map(|need| need.0)
    }
}

/// Refuses an item that a result must hold and cannot.
fn check_needs(
    needs: &[(&str, ItemId)],
    [left, right]: [&Side; 2],
    excluded: &[ItemId],
    catalog: &Catalog,
) -> Result<(), Error> {
    for &(flag, item) in needs {
        let name = catalog.name(item);
        if excluded.contains(&item) {
            refuse!("{flag} {name:?} contradicts --exclude, which takes that item out");
        }
        if let Some((first, second)) = left.flag_of(item).zip(right.flag_of(item)) {
            refuse!("{first} {name:?} contradicts {second} {name:?}: no item is on both sides");
        }
        for side in [left, right].into_iter().filter(|side| !side.allows(item)) {
            if let Some(flag) = side.flag_of(item) {
                refuse!("{flag} {name:?} contradicts {}, which lacks that item", side.from_flag);
            }
        }
        if !left.allows(item) && !right.allows(item) {
            refuse!("{flag} {name:?} is in neither --antecedent-from nor --consequent-from");
        }
        let is_rival = |other: ItemId| other != item && catalog.are_rivals(item, other);
        if let Some(&(other_flag, other)) = needs.iter().find(|need| is_rival(need.1)) {
            refuse!(
                "{flag} {name:?} contradicts {other_flag} {:?}: no result holds two items of one attribute",
                catalog.name(other),
            );
        }
    }
    Ok(())
}

fn words(options: &Options) -> Vec<String> {
    let phrases = [
        ("with", &options.include, " and "),
        ("antecedent with", &options.antecedent, " and "),
        ("antecedent from", &options.antecedent_from, " or "),
        ("consequent with", &options.consequent, " and "),
        ("consequent from", &options.consequent_from, " or "),
    ];
    let given = phrases.into_iter().filter(|(_, names, _)| !names.is_empty());
    let quoted = |names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{name:?}")));
    given.map(|(phrase, names, link)| format!("{phrase} {}", quoted(names).join(link))).collect()
}

/// See [`Constraints::select`].
pub(crate) struct Selected<'a, S> {
    constraints: &'a Constraints,
    sink: S,
}

impl<S: Sink> Sink for Selected<'_, S> {
    fn fork(&self) -> Self {
        Self { constraints: self.constraints, sink: self.sink.fork() }
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        if self.constraints.is_empty() || self.constraints.admits(row) {
            self.sink.push(row)
        } else {
            Flow::Continue(())
        }
    }

    fn merge(&mut self, other: Self) {
        self.sink.merge(other.sink);
    }
}
