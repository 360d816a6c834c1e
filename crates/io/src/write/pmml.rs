//! Itemsets and rules as an `AssociationModel` of PMML 4.4. Whatever the standard has no attribute
//! for, such as periods and further measures, is an `Extension` named like its column.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use basketry_model::{Field, ItemId, Results, Row, Schema};
use hashbrown::HashMap;

use super::spelling;

/// The measures that a rule has attributes for. An itemset has only the first.
const ATTRIBUTES: [&str; 3] = ["support", "confidence", "lift"];

pub(super) fn write(results: &Results, out: &mut impl Write) -> io::Result<()> {
    let schema = results.schema();
    let fields = || schema.columns.iter().map(|column| column.field);
    if fields().any(|field| matches!(field, Field::Mediator)) {
        let reason = "PMML has no place for indirect associations";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
    }
    let has_rules = fields().any(|field| matches!(field, Field::Right));
    let mut is_used = vec![false; schema.catalog.len()];
    let sides = results.iter().flat_map(|row| row.left.iter().chain(row.right));
    sides.for_each(|item| is_used[item.index()] = true);
    let items: Vec<_> = schema.catalog.ids().filter(|item| is_used[item.index()]).collect();

    let mut document = Document { out: BufWriter::with_capacity(1 << 16, out), schema };
    if has_rules {
        let sides = Sides::of(results);
        document.open(results, &items, sides.itemsets.len(), results.len())?;
        for (place, &(items, support)) in sides.itemsets.iter().enumerate() {
            document.itemset(place + 1, items, support, None)?;
        }
        results.iter().try_for_each(|row| document.rule(&row, &sides))?;
    } else {
        document.open(results, &items, results.len(), 0)?;
        for (place, row) in results.iter().enumerate() {
            document.itemset(place + 1, row.left, Some(support(&row, schema)), Some(&row))?;
        }
    }
    document.out.write_all(b"  </AssociationModel>\n</PMML>\n")?;
    document.out.flush()
}

/// The distinct sides of all rules, numbered from 1 as they first occur.
#[derive(Default)]
struct Sides<'a> {
    /// With their supports, unless those differ from period to period.
    itemsets: Vec<(&'a [ItemId], Option<f64>)>,
    ids: HashMap<&'a [ItemId], usize>,
}

impl<'a> Sides<'a> {
    fn of(results: &'a Results) -> Self {
        let mut sides = Self::default();
        for row in results.iter() {
            let counts = row.sides.filter(|_| row.period.is_none());
            let (left, right) = counts.map(|counts| (counts.left, counts.right)).unzip();
            for (items, count) in [(row.left, left), (row.right, right)] {
                sides.ids.entry(items).or_insert_with(|| {
                    let total = results.schema().total(&row);
                    sides.itemsets.push((items, count.map(|count| count / total)));
                    sides.itemsets.len()
                });
            }
        }
        sides
    }
}

struct Document<'a, W> {
    out: W,
    schema: &'a Schema,
}

impl<W: Write> Document<'_, W> {
    /// Writes all that comes before the itemsets.
    fn open(
        &mut self,
        results: &Results,
        items: &[ItemId],
        itemsets: usize,
        rules: usize,
    ) -> io::Result<()> {
        let supports = results.iter().map(|row| support(&row, self.schema));
        let least_support = supports.reduce(f64::min).unwrap_or(0.0);
        let confidences = results.iter().filter_map(|row| confidence(&row));
        let least_confidence = confidences.reduce(f64::min).unwrap_or(0.0);
        let (version, transactions) = (env!("CARGO_PKG_VERSION"), self.schema.transactions);
        let item_count = items.len();
        write!(
            self.out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
  <Header>
    <Application name="basketry" version="{version}"/>
  </Header>
  <DataDictionary numberOfFields="2">
    <DataField name="transaction" optype="categorical" dataType="string"/>
    <DataField name="item" optype="categorical" dataType="string"/>
  </DataDictionary>
  <AssociationModel functionName="associationRules" numberOfTransactions="{transactions}"
      minimumSupport="{least_support}" minimumConfidence="{least_confidence}"
      numberOfItems="{item_count}" numberOfItemsets="{itemsets}" numberOfRules="{rules}">
    <MiningSchema>
      <MiningField name="transaction" usageType="group"/>
      <MiningField name="item" usageType="active"/>
    </MiningSchema>
"#
        )?;
        items.iter().try_for_each(|&item| self.item(item))
    }

    fn item(&mut self, item: ItemId) -> io::Result<()> {
        let catalog = &self.schema.catalog;
        let (id, name) = (item.index() + 1, catalog.name(item));
        let mut terms = catalog.attributes().iter().flat_map(|it| it.items.iter().zip(&it.shapes));
        let shape = terms.find(|(term, _)| **term == item).map(|(_, shape)| shape.corners);
        write!(self.out, r#"    <Item id="{id}" value="{}""#, escaped(name))?;
        if shape.is_none() && !name.contains(is_forbidden) {
            return writeln!(self.out, "/>");
        }
        writeln!(self.out, ">")?;
        if name.contains(is_forbidden) {
            self.extension("json", escaped(&spelling::json_string(name)))?;
        }
        if let Some([a, b, c, d]) = shape {
            self.extension("trapezoid", format_args!("{a} {b} {c} {d}"))?;
        }
        writeln!(self.out, "    </Item>")
    }

    fn itemset(
        &mut self,
        id: usize,
        items: &[ItemId],
        support: Option<f64>,
        row: Option<&Row<'_>>,
    ) -> io::Result<()> {
        write!(self.out, r#"    <Itemset id="{id}" numberOfItems="{}""#, items.len())?;
        support.map_or(Ok(()), |support| write!(self.out, r#" support="{support}""#))?;
        writeln!(self.out, ">")?;
        row.map_or(Ok(()), |row| self.extensions(row))?;
        for item in items {
            writeln!(self.out, r#"      <ItemRef itemRef="{}"/>"#, item.index() + 1)?;
        }
        writeln!(self.out, "    </Itemset>")
    }

    fn rule(&mut self, row: &Row<'_>, sides: &Sides<'_>) -> io::Result<()> {
        let (left, right) = (sides.ids[row.left], sides.ids[row.right]);
        let (support, confidence) = (support(row, self.schema), confidence(row).unwrap_or(0.0));
        write!(self.out, r#"    <AssociationRule antecedent="{left}" consequent="{right}""#)?;
        write!(self.out, r#" support="{support}" confidence="{confidence}""#)?;
        let lift = self.schema.columns.iter().find_map(|column| match column.field {
            Field::Measure(measure) if column.name == "lift" => Some(measure.value),
            _ => None,
        });
        let lift = lift.map(|lift| lift(row, self.schema)).filter(|lift| lift.is_finite());
        lift.map_or(Ok(()), |lift| write!(self.out, r#" lift="{lift}""#))?;
        writeln!(self.out, ">")?;
        self.extensions(row)?;
        writeln!(self.out, "    </AssociationRule>")
    }

    fn extensions(&mut self, row: &Row<'_>) -> io::Result<()> {
        let schema = self.schema;
        for column in schema.columns.iter().filter(|column| !ATTRIBUTES.contains(&column.name)) {
            match (column.field, schema.axis.zip(row.period)) {
                (Field::Measure(measure), _) => {
                    self.extension(column.name, (measure.value)(row, schema))?;
                }
                (Field::Start, Some((axis, period))) => {
                    self.extension(column.name, axis.start_of(period.interval.start))?;
                }
                (Field::End, Some((axis, period))) => {
                    self.extension(column.name, axis.end_of(period.interval.end))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn extension(&mut self, name: &str, value: impl Display) -> io::Result<()> {
        writeln!(self.out, r#"      <Extension name="{name}" value="{value}"/>"#)
    }
}

fn support(row: &Row<'_>, schema: &Schema) -> f64 {
    row.count / schema.total(row)
}

fn confidence(row: &Row<'_>) -> Option<f64> {
    row.sides.map(|sides| row.count / sides.left)
}

/// Whether XML 1.0 has no way at all to hold a character.
fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

/// Text as an attribute's value. A parser would turn bare tabs and line breaks into spaces.
fn escaped(text: &str) -> String {
    let spell = |character: char| match (character, u32::from(character)) {
        (_, code) if is_forbidden(character) => format!("\\u{code:04x}"),
        (_, code) if character.is_control() => format!("&#{code};"),
        _ => character.to_string(),
    };
    quick_xml::escape::escape(text).chars().map(spell).collect()
}
