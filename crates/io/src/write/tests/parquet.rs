//! Parquet results, read back.

use ::parquet::file::reader::{FileReader, SerializedFileReader};

use super::*;

fn bytes(results: &Results, threads: usize) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut bytes = Vec::new();
    pool.install(|| write(results, Format::Parquet, &mut bytes)).unwrap();
    bytes
}

/// Each row as text, in which a float has a point and a string has quotes.
fn rows(results: &Results) -> Vec<String> {
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes(results, 2))).unwrap();
    file.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect()
}

#[test]
fn lists_counts_and_dates_keep_their_types() {
    let expected = concat!(
        r#"{antecedent: ["Advent calendar", "Mulled wine spices"], consequent: ["Paper star"], "#,
        "count: 30, support: 0.75, lift: 3.3333333333333335, start: 1970-01-01, end: 1970-03-12}",
    );
    assert_eq!(rows(&rules("day"))[0], expected);
    assert!(rows(&rules("hour"))[1].contains("start: 1970-01-03 16:00:00"));
    assert!(rows(&results(itemset_schema(&["a"]), [])).is_empty());
}

#[test]
fn a_fractional_count_is_not_rounded() {
    let items = [ItemId::new(0)];
    let fuzzy = results(itemset_schema(&["a"]), [Row::itemset(&items, 2.5, None)]);
    assert_eq!(rows(&fuzzy), [r#"{items: ["a"], count: 2.5, support: 0.03125}"#]);
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let ids = [0, 1, 2].map(ItemId::new);
    let rows = (0..140_000).map(|row| Row::itemset(&ids[row % 3..], (row % 80) as f64, None));
    let many = results(itemset_schema(&["a", "b", "c"]), rows);
    assert!(bytes(&many, 1) == bytes(&many, 4));
}
