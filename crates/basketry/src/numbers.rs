//! The settings for numbers: how they become terms, and what items weigh.

use std::borrow::Cow;
use std::collections::HashSet;

use basketry_miners::Fuzzifier;
use basketry_model::{Catalog, Dataset, ItemId, NamedTerm, Weights};

use crate::error::refuse;
use crate::names::{self, Named, Names};
use crate::summary::counted;
use crate::{Error, Options};

/// Grading takes time for each term, and nobody can read more of them.
const MOST_TERMS: usize = 1000;
const HOW_TO_GET_NUMBERS: &str = "numbers come from a table's numeric columns (--numeric COL), or \
                                  from --quantity COL --fuzzy";

/// Checks what can be checked without the data.
pub(crate) fn check(options: &Options) -> Result<(), Error> {
    if let Some(terms) = options.terms.filter(|terms| !(2..=MOST_TERMS).contains(terms)) {
        refuse!("--terms {terms} is out of range: give 2 to {MOST_TERMS}");
    }
    for NamedTerm { attribute, term, shape } in &options.memberships {
        let [a, b, c, d] = shape.corners;
        if !shape.corners.is_sorted()
            || a.is_finite() != b.is_finite()
            || c.is_finite() != d.is_finite()
            || b == f64::INFINITY
            || c == f64::NEG_INFINITY
        {
            refuse!(
                "--memberships: the corners of {:?} are no trapezoid: a ≤ b ≤ c ≤ d, and an open \
                 side has both of its corners infinite",
                format!("{attribute}={term}"),
            );
        }
    }
    let Some(weights) = &options.weights else { return Ok(()) };
    if let Some(model) = options.when {
        refuse!("--weights cannot be used with --when {model}: weighted support has no periods");
    }
    match weights.iter().find(|(_, weight)| !(weight.is_finite() && *weight >= 0.0)) {
        Some((name, weight)) => {
            refuse!("--weights: {name:?} weighs {weight}, and a weight is a number of 0 or more")
        }
        None => Ok(()),
    }
}

/// Refuses the settings for terms.
pub(crate) fn check_without_numbers(options: &Options) -> Result<(), Error> {
    match first_of(&flags(options)) {
        Some(flag) => refuse!("{flag} needs numbers, and the data has none: {HOW_TO_GET_NUMBERS}"),
        None => Ok(()),
    }
}

/// Each setting for terms, and whether it was given.
fn flags(options: &Options) -> [(&'static str, bool); 5] {
    [
        ("--terms", options.terms.is_some()),
        ("--partition", options.partition.is_some()),
        ("--memberships", !options.memberships.is_empty()),
        ("--dominant-term", options.dominant_term),
        ("--t-norm", options.t_norm.is_some()),
    ]
}

fn first_of(flags: &[(&'static str, bool)]) -> Option<&'static str> {
    flags.iter().find(|(_, is_given)| *is_given).map(|&(flag, _)| flag)
}

/// `data` with terms in place of its numbers and, if it had any, how they were made in words.
pub(crate) fn with_terms<'a>(
    data: Cow<'a, Dataset>,
    options: &Options,
) -> Result<(Cow<'a, Dataset>, Option<String>), Error> {
    if data.numbers().is_empty() {
        return check_without_numbers(options).map(|()| (data, None));
    }
    let default = Fuzzifier::default();
    let fuzzifier = Fuzzifier {
        terms: options.terms.unwrap_or(default.terms),
        partition: options.partition.unwrap_or(default.partition),
        drawn: drawn_terms(&data, &options.memberships)?,
        dominant_only: options.dominant_term,
        t_norm: options.t_norm.unwrap_or(default.t_norm),
    };
    let drawn: HashSet<_> = fuzzifier.drawn.iter().map(|term| &term.attribute).collect();
    if let Some(flag) =
        first_of(&flags(options)[..2]).filter(|_| drawn.len() == data.numbers().len())
    {
        refuse!("{flag} has nothing to act on: --memberships gives every attribute its terms");
    }
    let data = match fuzzifier.apply(data.into_owned()) {
        Ok(data) => data,
        Err(clash) => refuse!("{clash}: rename one, or leave its column out with --ignore"),
    };
    let words = describe(&fuzzifier, &drawn, data.catalog());
    Ok((Cow::Owned(data), words))
}

/// The user's terms, each under its attribute's name as the data spells it.
fn drawn_terms(data: &Dataset, terms: &[NamedTerm]) -> Result<Vec<NamedTerm>, Error> {
    let numeric = || data.numbers().iter().map(|numeric| numeric.name.as_str());
    let (attributes, others) = (names::Spellings::new(numeric()), Names::new(data.catalog()));
    let resolve = |term: &NamedTerm| {
        let name = &term.attribute;
        match attributes.find(name) {
            Some(place) => {
                Ok(NamedTerm { attribute: data.numbers()[place].name.clone(), ..term.clone() })
            }
            None if matches!(others.find(name), Some(Named::Attribute(_))) => refuse!(
                "--memberships {name:?}: that column was read as categories. Add --numeric {name:?}"
            ),
            None => refuse!(
                "--memberships {name:?}: the data has no such numeric attribute{}",
                names::suggestions(name, numeric()),
            ),
        }
    };
    terms.iter().map(resolve).collect()
}

fn describe(fuzzifier: &Fuzzifier, drawn: &HashSet<&String>, catalog: &Catalog) -> Option<String> {
    let graded = catalog.attributes().iter().filter(|attribute| !attribute.shapes.is_empty());
    let (own, placed): (Vec<_>, Vec<_>) = graded.partition(|it| drawn.contains(&it.name));
    let Fuzzifier { terms, partition, dominant_only, t_norm, .. } = fuzzifier;
    let mut parts = Vec::new();
    if !placed.is_empty() {
        parts.push(format!("{terms} {partition} terms for {}", counted(placed.len(), "attribute")));
    }
    if !own.is_empty() {
        parts.push(format!("your own for {}", counted(own.len(), "attribute")));
    }
    let dominant = if *dominant_only { ", the dominant one of each alone" } else { "" };
    (!parts.is_empty()).then(|| format!("{}{dominant}, t-norm {t_norm}", parts.join(", ")))
}

/// The weight of each item: its own, or else its attribute's, or else 1.
pub(crate) fn weights(catalog: &Catalog, given: &[(String, f64)]) -> Result<Weights, Error> {
    let names = Names::new(catalog);
    let (mut own, mut shared) = (vec![None; catalog.len()], vec![None; catalog.attributes().len()]);
    for (name, weight) in given {
        let slot = match names.get("--weights", name)? {
            Named::Attribute(attribute) => &mut shared[attribute],
            Named::Item(item) => match catalog.shape(item).and(catalog.attribute_of(item)) {
                Some(attribute) => refuse!(
                    "--weights {name:?}: a term has the weight of its attribute, so name {:?}",
                    catalog.attributes()[attribute].name,
                ),
                None => &mut own[item.index()],
            },
        };
        if let Some((earlier, _)) = slot.replace((name, *weight)) {
            refuse!("--weights {name:?}: it already has a weight, as {earlier:?}");
        }
    }
    let weight = |item: ItemId| {
        let shared = catalog.attribute_of(item).and_then(|attribute| shared[attribute]);
        own[item.index()].or(shared).map_or(1.0, |(_, weight)| weight)
    };
    Ok(Weights::new(catalog.ids().map(weight).collect()))
}
