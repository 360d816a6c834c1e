//! What terms mean, in their attributes' own units.

use basketry_model::{Attribute, Catalog, ItemId, Trapezoid};

use super::cells;

/// A line for each attribute with a term among `items`, such as
/// `age: low ≤ 25 (partly to 40); high ≥ 60 (partly from 40)`. It is safe to show on a terminal.
pub fn legend(catalog: &Catalog, items: impl IntoIterator<Item = ItemId>) -> Vec<String> {
    let mut is_wanted = vec![false; catalog.len()];
    items.into_iter().for_each(|item| is_wanted[item.index()] = true);
    let line = |attribute: &Attribute| {
        let terms = attribute.items.iter().zip(&attribute.shapes);
        let mut wanted = terms.filter(|(item, _)| is_wanted[item.index()]).peekable();
        wanted.peek()?;
        let decimals = decimals(&attribute.shapes);
        let explain = |(&item, &shape)| {
            let name = catalog.name(item);
            let term = name.strip_prefix(&attribute.name).and_then(|rest| rest.strip_prefix('='));
            format!("{} {}", cells::name(term.unwrap_or(name)), meaning(shape, decimals))
        };
        let meanings: Vec<_> = wanted.map(explain).collect();
        Some(format!("{}: {}", cells::name(&attribute.name), meanings.join("; ")))
    };
    catalog.attributes().iter().filter_map(line).collect()
}

/// The values that belong fully, then how far out those go that belong in part.
fn meaning(Trapezoid { corners }: Trapezoid, decimals: usize) -> String {
    let [a, b, c, d] = corners;
    let [from, first, last, to] = corners.map(|corner| number(corner, decimals));
    let fully = match (b.is_finite(), c.is_finite()) {
        (false, false) => "any value".to_owned(),
        (false, true) => format!("≤ {last}"),
        (true, false) => format!("≥ {first}"),
        (true, true) if b == c => format!("= {first}"),
        (true, true) => format!("{first} to {last}"),
    };
    match (a < b, c < d) {
        (false, false) => fully,
        (true, false) => format!("{fully} (partly from {from})"),
        (false, true) => format!("{fully} (partly to {to})"),
        (true, true) => format!("{fully} (partly {from} to {to})"),
    }
}

/// Enough decimals to show three digits of the least distance between two corners.
fn decimals(shapes: &[Trapezoid]) -> usize {
    let mut corners: Vec<_> = shapes.iter().flat_map(|shape| shape.corners).collect();
    corners.sort_by(f64::total_cmp);
    let gaps = corners.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| gap.is_normal());
    gaps.reduce(f64::min).map_or(usize::MAX, |gap| (2.0 - gap.log10().floor()).max(1.0) as usize)
}

fn number(value: f64, decimals: usize) -> String {
    let rounded = format!("{value:.*}", decimals.min(350)).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) {
        cells::grouped(&rounded.to_string())
    } else {
        format!("{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_are_rounded_but_stay_apart() {
        let open = f64::INFINITY;
        let told = |corners| {
            let shape = Trapezoid { corners };
            meaning(shape, decimals(&[shape]))
        };
        assert_eq!(told([-open, -open, 9.4 + 1e-15, 10.2]), "≤ 9.4 (partly to 10.2)");
        assert_eq!(told([0.99512, 0.99675, open, open]), "≥ 0.99675 (partly from 0.99512)");
        assert_eq!(told([0.0, 1e4 / 3.0, 1e4 / 3.0, 1e4]), "= 3,333.3 (partly 0 to 10,000)");
        assert_eq!(told([1e-9, 1e-9, 2.5e-9, 2.5e-9]), "1e-9 to 2.5e-9");
        assert_eq!(told([0.125, 0.125, open, open]), "≥ 0.125");
    }
}
