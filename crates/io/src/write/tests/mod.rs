//! The writers as their callers use them.

#[cfg(feature = "parquet")]
mod parquet;
mod pmml;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use basketry_model::{
    Axis, Catalog, Column, Family, Field, Interval, ItemId, Lengths, Measure, MeasureKind, Period,
    Results, Row, Rows, Schema, SideCounts, Sink, SubsetTable, Time,
};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Format, Stream, write, write_table};

static COUNT: Measure =
    Measure { name: "count", kind: MeasureKind::Count, value: |row, _| row.count };
static SUPPORT: Measure = Measure {
    name: "support",
    kind: MeasureKind::Share,
    value: |row, schema| row.count / schema.total(row),
};
static LIFT: Measure = Measure {
    name: "lift",
    kind: MeasureKind::Score,
    value: |row, _| row.sides.map_or(0.0, |sides| sides.left / sides.right),
};

fn itemset_schema(names: &[impl AsRef<str>]) -> Schema {
    let items = Column { name: "items", field: Field::Left };
    let columns = vec![items, (&COUNT).into(), (&SUPPORT).into()];
    Schema {
        catalog: Arc::new(Catalog::new(names).0),
        transactions: 80,
        axis: None,
        weights: None,
        columns,
    }
}

fn results<'a>(schema: Schema, rows: impl IntoIterator<Item = Row<'a>>) -> Results {
    let mut collected = Rows::default();
    assert!(rows.into_iter().try_for_each(|row| collected.push(&row)).is_continue());
    let order = (0..collected.len() as u32).collect();
    Results::new(schema, collected, order)
}

/// Two rules with periods, on an axis of 100 days from the start of 1970.
fn rules(granule: &str) -> Results {
    let mut schema = itemset_schema(&["Advent calendar", "Mulled wine spices", "Paper star", "茶"]);
    let fields = [("antecedent", Field::Left), ("consequent", Field::Right)];
    let dates = [("start", Field::Start), ("end", Field::End)];
    let column = |(name, field)| Column { name, field };
    schema.columns =
        [&fields.map(column)[..], &[&COUNT, &SUPPORT, &LIFT].map(Column::from), &dates.map(column)]
            .concat();
    schema.axis = Axis::spanning(Time(0), Time(99 * 86_400), granule.parse().unwrap()).ok();
    let ids = [0, 1, 2, 3].map(ItemId::new);
    let rule = |left, right, count, divisor, interval| Row {
        left,
        right,
        count,
        sides: Some(SideCounts { left: 10.0, right: divisor }),
        period: Some(Period { interval, transactions: 40, overall_count: count }),
    };
    let first = rule(&ids[..2], &ids[2..3], 30.0, 3.0, Interval::new(0, 70));
    results(schema, [first, rule(&ids[3..], &ids[..1], 5.0, 0.0, Interval::new(64, 99))])
}

fn text(results: &Results, format: Format) -> String {
    let mut bytes = Vec::new();
    write(results, format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn streamed(
    schema: &Schema,
    format: Format,
    fill: impl FnOnce(&mut Stream<'_, Vec<u8>>),
) -> String {
    let out = Mutex::new(Vec::new());
    let mut stream = Stream::new(schema, format, &out).unwrap();
    let mut fork = stream.fork();
    fill(&mut fork);
    stream.merge(fork);
    stream.finish().unwrap();
    String::from_utf8(out.into_inner().unwrap()).unwrap()
}

#[test]
fn awkward_names_are_escaped_in_each_format() {
    let schema = itemset_schema(&["12\" {a,b}\\", "5% off\n", "=1+1", "x;=2"]);
    let ids = [0, 1, 2, 3].map(ItemId::new);
    let rows = [(&ids[..2], 8.0), (&ids[2..3], 2.5), (&ids[3..], 80.0)];
    let results = results(schema, rows.map(|(items, count)| Row::itemset(items, count, None)));
    let csv = r#"items,count,support
"{12"" \{a\,b\}\\, 5% off
}",8,0.1
{=1+1},2.5,0.03125
"{x;=2}",80,1.0
"#;
    let jsonl = r#"{"items":["12\" {a,b}\\","5% off\n"],"count":8,"support":0.1}
{"items":["=1+1"],"count":2.5,"support":0.03125}
{"items":["x;=2"],"count":80,"support":1.0}
"#;
    let fimi = "12\"%20{a,b}\\ 5%25%20off%0A (8)\n=1+1 (2.5)\nx;=2 (80)\n";
    for (format, expected) in [(Format::Csv, csv), (Format::Jsonl, jsonl), (Format::Fimi, fimi)] {
        assert_eq!(text(&results, format), expected);
        let fill = |stream: &mut Stream<'_, _>| {
            assert!(results.iter().try_for_each(|row| stream.push(&row)).is_continue());
        };
        assert_eq!(streamed(results.schema(), format, fill), expected);
    }
    assert_eq!(text(&results, Format::Count), "3\n");
}

#[test]
fn an_indirect_association_has_two_dependences() {
    let mut schema = itemset_schema(&["chips", "cola", "fanta"]);
    let fields =
        [("pair", Field::Left), ("mediator", Field::Mediator), ("dependence", Field::Dependences)];
    schema.columns = fields.map(|(name, field)| Column { name, field }).into();
    let [chips, cola, fanta] = [0, 1, 2].map(ItemId::new);
    let results = results(schema, [Row::indirect(&[cola, fanta], &[chips], 0.0, [0.5, 0.25])]);
    let last_line = |format| text(&results, format).lines().last().unwrap().to_owned();
    assert_eq!(last_line(Format::Csv), r#""{cola, fanta}",{chips},"[0.5, 0.25]""#);
    assert_eq!(
        last_line(Format::Jsonl),
        r#"{"pair":["cola","fanta"],"mediator":["chips"],"dependence":[0.5,0.25]}"#
    );
    assert_eq!(last_line(Format::Table), "cola, fanta  chips     0.50, 0.25");
}

#[test]
fn rules_have_their_dates_and_exact_numbers() {
    let csv = r#"antecedent,consequent,count,support,lift,start,end
"{Advent calendar, Mulled wine spices}",{Paper star},30,0.75,3.3333333333333335,1970-01-01,1970-03-12
{茶},{Advent calendar},5,0.125,inf,1970-03-06,1970-04-10
"#;
    assert_eq!(text(&rules("day"), Format::Csv), csv);
    for (granule, ending) in [
        ("hour", r#""lift":null,"start":"1970-01-03T16:00:00","end":"1970-01-05T03:59:59"}"#),
        ("1000", r#""lift":null,"start":64000,"end":99999}"#),
    ] {
        assert!(text(&rules(granule), Format::Jsonl).trim_end().ends_with(ending));
    }
    let refusal = write(&rules("day"), Format::Fimi, &mut io::sink()).unwrap_err();
    assert_eq!(refusal.kind(), io::ErrorKind::InvalidInput);
}

#[test]
fn any_number_of_rows_is_written_in_order_under_a_header() {
    for rows in [0, 1, 30_000] {
        let item = [ItemId::new(0)];
        let itemsets = (0..rows).map(|count| Row::itemset(&item, f64::from(count), None));
        let csv = text(&results(itemset_schema(&["a"]), itemsets), Format::Csv);
        let counts = csv.lines().map(|line| line.split(',').nth(1).unwrap().to_owned());
        assert!(
            counts.eq(["count".to_owned()].into_iter().chain((0..rows).map(|n| n.to_string())))
        );
    }
}

fn table(rows_shown: usize, width: Option<u16>) -> String {
    let mut bytes = Vec::new();
    write_table(&rules("day"), rows_shown, width, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_table_wraps_its_lists_and_then_gives_up_numbers() {
    let wide = "\
antecedent                           consequent         count  support  lift  start       end
───────────────────────────────────  ─────────────────  ─────  ───────  ────  ──────────  ──────────
Advent calendar, Mulled wine spices  → Paper star          30    75.0%  3.33  1970-01-01  1970-03-12
茶                                   → Advent calendar      5    12.5%   inf  1970-03-06  1970-04-10
";
    let narrow = "\
antecedent            consequent    lift  start       end
────────────────────  ────────────  ────  ──────────  ──────────
Advent calendar,      → Paper star  3.33  1970-01-01  1970-03-12
  Mulled wine spices
… and 1 more row
No room for: count, support
";
    assert_eq!(table(20, None), wide);
    assert_eq!(table(1, Some(64)), narrow);
    for width in 0..110 {
        let table = table(2, Some(width));
        let widest = table.lines().map(textwrap::core::display_width).max().unwrap();
        assert!(widest <= usize::from(width).max(52) && table.contains("1970-03-06  1970-04-10"));
    }
}

struct FullDisk;

impl Write for FullDisk {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_write_error_stops_an_endless_family_and_is_reported() {
    let schema = itemset_schema(&(0..200).map(|item| item.to_string()).collect::<Vec<_>>());
    let optional: Vec<_> = schema.catalog.ids().collect();
    let family =
        Family { core: &[], optional: &optional, lengths: Lengths::ANY, count: 1.0, period: None };
    for format in [Format::Fimi, Format::Jsonl] {
        let out = Mutex::new(FullDisk);
        let stream = Stream::new(&schema, format, &out).unwrap();
        assert!(stream.fork().push_family(&family).is_break());
        assert_eq!(stream.finish().unwrap_err().kind(), io::ErrorKind::StorageFull);
    }
    let error = write(&rules("day"), Format::Jsonl, &mut FullDisk).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);

    let nearly_all = Family { lengths: Lengths::new(Some(199), None), ..family };
    let fill = |stream: &mut Stream<'_, _>| assert!(stream.push_family(&nearly_all).is_continue());
    assert_eq!(streamed(&schema, Format::Fimi, fill).lines().count(), 201);
}

/// FIMI lines, whose order and whose order of items mean nothing, in a form that can be compared.
fn sorted_lines(text: &str) -> Vec<Vec<&str>> {
    let mut lines: Vec<Vec<_>> = text.lines().map(|line| line.split(' ').collect()).collect();
    lines.iter_mut().filter_map(|line| line.split_last_mut()).for_each(|(_, items)| items.sort());
    lines.sort();
    lines
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn families_and_tables_give_the_lines_of_their_rows(
        paddings in prop_oneof![vec(0..1usize, 36), vec(0..6usize, 36), vec(0..13usize, 36), vec(0..80usize, 36)],
        core in prop_oneof![0..3usize, 0..24usize],
        (optional, items) in (0..12usize).prop_flat_map(|optional| (Just(optional), 0..12 - optional)),
        bounds in prop_oneof![Just((None, None)), (prop::option::of(0..8usize), prop::option::of(0..8usize))],
        words in vec(prop_oneof![Just(0), Just(u64::MAX), any::<u64>()], 32),
        count in prop_oneof![Just(7.0), Just(1e10), 0.0..100.0],
    ) {
        let name = |(item, &padding): (usize, &usize)| format!("{item}{}", "x".repeat(padding));
        let schema = itemset_schema(&paddings.iter().enumerate().map(name).collect::<Vec<_>>());
        let ids: Vec<_> = schema.catalog.ids().collect();
        let near_core = |bound: Option<usize>| bound.map(|bound| (core + bound).saturating_sub(1));
        let lengths = Lengths::new(near_core(bounds.0), near_core(bounds.1));
        let base =
            Family { core: &ids[12..12 + core], optional: &ids[..optional], lengths, count, period: None };
        let subsets = 1usize << items;
        let valid = u64::MAX >> 64usize.saturating_sub(subsets);
        let chosen: Vec<_> = words[..subsets.div_ceil(64)].iter().map(|word| word & valid).collect();
        let counts: Vec<_> = (0..subsets as u32).map(|subset| subset * 7 % 160).collect();
        let table = SubsetTable { base, items: &ids[12 - items..12], chosen: &chosen, counts: &counts };

        let mut rows = Rows::default();
        prop_assert!(rows.push_table(&table).is_continue() && rows.push_family(&base).is_continue());
        let plain = |row: Row<'_>| {
            let names: Vec<_> = row.left.iter().map(|&item| schema.catalog.name(item)).collect();
            format!("{} ({})\n", names.join(" "), row.count)
        };
        let expected: String = rows.iter().map(plain).collect();
        let fast = streamed(&schema, Format::Fimi, |stream| {
            assert!(stream.push_table(&table).is_continue() && stream.push_family(&base).is_continue());
        });
        prop_assert_eq!(sorted_lines(&fast), sorted_lines(&expected));
    }
}
