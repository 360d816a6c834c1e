//! Long files with a column of quantities.

use super::*;

const SALES: &str = "order;item;name;qty\n1;T;tea;2\n2;J;jam;-1\n3;J;jam;0,5\n1;J;jam;0\n\
                     order;item;name;qty\n3;T;tea;\n1;T;tea;3\n3;T;tea;1\n";

fn with_quantity() -> ReadOptions {
    ReadOptions { quantity: Some("qty".into()), ..no_options() }
}

#[test]
fn returns_are_left_out_and_counted() {
    let loaded = load("a.csv", SALES, &with_quantity());
    let reading = loaded.as_ref().unwrap().reading.to_string();
    assert!(reading.contains("1 row with no quantity, 2 rows of returns"), "{reading}");
    assert_eq!(shown(loaded), "T / J+T");
}

#[test]
fn fuzzy_quantities_are_summed_and_replace_their_items() {
    let options = ReadOptions { fuzzy: true, label: Some("name".into()), ..with_quantity() };
    let dataset = load("a.csv", SALES, &options).unwrap().dataset;
    assert_eq!(numbers(&dataset), [("jam", vec![(1, 0.5)]), ("tea", vec![(0, 5.0), (1, 1.0)])]);
    assert_eq!((dataset.transactions().len(), dataset.catalog().len()), (2, 0));
}

#[test]
fn a_quantity_must_be_a_finite_number() {
    for value in ["two", "inf", "NaN"] {
        let loaded = load("a.csv", format!("{SALES}4;T;tea;{value}"), &with_quantity());
        assert_refused(loaded, Blame::Input, &format!("line 10, column qty: {value:?}"));
    }
}
