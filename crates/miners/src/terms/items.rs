//! Gives terms their places among a data set's items.

use basketry_model::{
    Attribute, Catalog, Dataset, ItemId, Memberships, Series, TNorm, Transactions,
};

use super::{Graded, NameClash};

/// `data` with the items of these named attributes added to its own.
pub(super) fn add(
    data: Dataset,
    graded: Vec<(String, Graded)>,
    t_norm: TNorm,
) -> Result<Dataset, NameClash> {
    let old = data.catalog().clone();
    let mut names: Vec<_> = old.ids().map(|item| old.name(item).to_owned()).collect();
    for (attribute, graded) in &graded {
        match graded {
            Graded::Terms(terms) => {
                names.extend(terms.iter().map(|term| format!("{attribute}={}", term.name)));
            }
            Graded::Constant(value, _) => names.push(format!("{attribute}={value}")),
        }
    }
    let (mut catalog, ids) = Catalog::new(&names);
    let mut is_taken = vec![false; catalog.len()];
    if let Some(&item) = ids.iter().find(|it| std::mem::replace(&mut is_taken[it.index()], true)) {
        return Err(NameClash(catalog.name(item).to_owned()));
    }
    let (renamed, mut added) = ids.split_at(old.len());

    if old.ids().any(|item| old.code(item).is_some()) {
        let mut codes: Vec<_> = catalog.ids().map(|item| catalog.name(item).to_owned()).collect();
        for (item, new) in old.ids().zip(renamed) {
            codes[new.index()] = old.code(item).unwrap_or_default().to_owned();
        }
        catalog = catalog.with_codes(codes);
    }

    let mut attributes = old.attributes().to_vec();
    let old_items = attributes.iter_mut().flat_map(|attribute| &mut attribute.items);
    old_items.for_each(|item| *item = renamed[item.index()]);
    let (mut memberships, mut constants) = (vec![None; catalog.len()], Vec::new());
    for (name, graded) in graded {
        let mut attribute = Attribute { name, items: Vec::new(), shapes: Vec::new() };
        let mut next_item = || {
            let item = *added.split_off_first().expect("each name has an id");
            attribute.items.push(item);
            item
        };
        match graded {
            Graded::Constant(_, series) => constants.push((next_item(), series)),
            Graded::Terms(terms) => {
                for term in terms {
                    memberships[next_item().index()] = Some(term.memberships);
                    attribute.shapes.push(term.shape);
                }
            }
        }
        attributes.push(attribute);
    }

    let (transactions, times) = data.into_transactions();
    let transactions = with_constants(transactions.renamed(renamed, catalog.len()), &constants);
    let mut data = Dataset::new(catalog.with_attributes(attributes), transactions);
    if let Some(times) = times {
        data = data.with_times(times);
    }
    if memberships.iter().any(Option::is_some) {
        data = data.with_memberships(Memberships::new(memberships, t_norm));
    }
    Ok(data)
}

/// Adds each item to the transactions in which its series has a value.
fn with_constants(old: Transactions, constants: &[(ItemId, Series<f64>)]) -> Transactions {
    if constants.is_empty() {
        return old;
    }
    let additions =
        || constants.iter().flat_map(|(item, series)| series.iter().map(|(row, _)| (row, *item)));
    let mut room: Vec<u32> = vec![0; old.len()];
    additions().for_each(|(row, _)| room[row as usize] += 1);
    let (mut bounds, mut items) = (vec![0], Vec::new());
    for (transaction, &room) in old.iter().zip(&room) {
        items.extend_from_slice(transaction);
        items.resize(items.len() + room as usize, ItemId::default());
        bounds.push(items.len());
    }
    for (row, item) in additions() {
        let room = &mut room[row as usize];
        items[bounds[row as usize + 1] - *room as usize] = item;
        *room -= 1;
    }
    Transactions::from_parts(bounds, items, old.distinct_items())
}
