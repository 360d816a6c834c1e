//! PMML results, parsed as XML and held to the structure of an `AssociationModel`.

use std::collections::BTreeMap;

use quick_xml::events::Event;

use super::*;

type Attributes = BTreeMap<String, String>;

/// Every element in order, with its attributes.
fn elements(results: &Results) -> Vec<(String, Attributes)> {
    let text = text(results, Format::Pmml);
    assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&text), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                let attributes = element.attributes().map(Result::unwrap).map(|own| {
                    let value = quick_xml::escape::unescape(&own.value).unwrap();
                    (own.key.as_ref().to_owned(), value.into_owned())
                });
                elements.push((element.name().as_ref().to_owned(), attributes.collect()));
            }
            Event::Eof => return elements,
            _ => {}
        }
    }
}

fn values<'a>(elements: &'a [(String, Attributes)], element: &str, key: &str) -> Vec<&'a str> {
    let named = elements.iter().filter(|(name, _)| name == element);
    named.filter_map(|(_, attributes)| attributes.get(key).map(String::as_str)).collect()
}

#[test]
fn rules_refer_to_itemsets_and_those_to_items() {
    let elements = elements(&rules("day"));
    let values = |element, key| values(&elements, element, key);
    let parts = ["MiningSchema", "Item", "Itemset", "AssociationRule"];
    let order = elements.iter().filter_map(|(name, _)| parts.iter().position(|part| part == name));
    assert!(order.is_sorted());
    for (count, element, key) in [
        ("numberOfItems", "Item", "id"),
        ("numberOfItemsets", "Itemset", "id"),
        ("numberOfRules", "AssociationRule", "support"),
    ] {
        assert_eq!(values("AssociationModel", count), [values(element, key).len().to_string()]);
    }
    assert_eq!(values("AssociationModel", "minimumSupport"), ["0.125"]);
    assert_eq!(values("ItemRef", "itemRef"), ["1", "2", "3", "4", "1"]);
    assert_eq!(values("AssociationRule", "antecedent"), ["1", "3"]);
    assert_eq!(values("AssociationRule", "consequent"), ["2", "4"]);
    assert_eq!(values("AssociationRule", "lift"), ["3.3333333333333335"]);
    assert_eq!(values("Extension", "name")[..3], ["count", "start", "end"]);
    assert_eq!(values("Extension", "value")[..3], ["30", "1970-01-01", "1970-03-12"]);
}

#[test]
fn names_stay_text() {
    let (names, ids) = (["\u{1b}[0m", "\"/><a>&\t\n'"], [0, 1].map(ItemId::new));
    let elements = elements(&results(itemset_schema(&names), [Row::itemset(&ids, 8.0, None)]));
    assert_eq!(values(&elements, "Item", "value"), [r"\u001b[0m", names[1]]);
    let exact: String = serde_json::from_str(values(&elements, "Extension", "value")[0]).unwrap();
    assert_eq!(exact, names[0]);
}

#[test]
fn mediators_are_refused() {
    let mut schema = itemset_schema(&["a"]);
    schema.columns.push(Column { name: "mediator", field: Field::Mediator });
    let error = write(&results(schema, []), Format::Pmml, &mut Vec::new()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::InvalidInput);
}
