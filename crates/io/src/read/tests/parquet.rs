//! Parquet files, as pandas and Polars save them and as made here.

use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::typed::{sample, timed, times};
use super::{Blame, Layout, ReadOptions, assert_refused, load, no_options, read, save, shown};

/// A file of row groups with an `order` column and then `columns` of text, all with these values.
fn orders(groups: &[&[(i64, String)]], columns: &[&str], compression: Compression) -> Vec<u8> {
    let texts: String = columns.iter().map(|column| format!("{column} (STRING);")).collect();
    let schema = parse_message_type(&format!("message m {{ required int64 order; {texts} }}"));
    let properties = WriterProperties::builder().set_compression(compression).build();
    let (schema, properties) = (Arc::new(schema.unwrap()), Arc::new(properties));
    let mut file = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    for rows in groups {
        let (ids, items): (Vec<_>, Vec<_>) =
            rows.iter().map(|(id, item)| (*id, ByteArray::from(&**item))).unzip();
        let mut group = file.next_row_group().unwrap();
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int64Type>().write_batch(&ids, None, None).unwrap();
        column.close().unwrap();
        while let Some(mut column) = group.next_column().unwrap() {
            let (defined, repeated) = (vec![1; ids.len()], vec![0; ids.len()]);
            let writer = column.typed::<ByteArrayType>();
            writer.write_batch(&items, Some(&defined), Some(&repeated)).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

#[test]
fn row_groups_in_any_compression_read_as_their_csv_does() {
    let rows: Vec<_> =
        (0..30_000).map(|row| (row / 7, format!("item {}", row * row % 101))).collect();
    let csv: String = rows.iter().map(|(id, item)| format!("{id},{item}\n")).collect();
    let expected = shown(load("a.csv", format!("order,item\n{csv}"), &no_options()));
    let (gzip, zstd) =
        (Compression::GZIP(Default::default()), Compression::ZSTD(Default::default()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    for compression in [Compression::SNAPPY, Compression::LZ4_RAW, gzip, zstd] {
        let groups = [&rows[..10], &[], &rows[10..]];
        let bytes = orders(&groups, &["optional binary item"], compression);
        assert!(pool.install(|| shown(load("a", bytes, &no_options()))) == expected);
    }
}

#[test]
fn a_pandas_frame_keeps_its_integers_and_its_clock_but_not_its_index() {
    let loaded = load("a", sample("pandas.parquet"), &timed()).unwrap();
    assert_eq!(times(&loaded), ["2024-03-04 23:30", "2024-04-03 09:00"]);
    assert_eq!(shown(Ok(loaded)), "1+2.5 / 1");
    let ignore = vec!["At".to_owned()];
    let as_table = ReadOptions { layout: Some(Layout::Table), ignore, ..no_options() };
    let table = shown(load("a", sample("pandas.parquet"), &as_table));
    assert_eq!(table, "Order=536365+Item=1 / Order=536365+Item=2.5 / Order=7+Item=1 / Order=7");
}

#[test]
fn the_only_list_column_holds_the_baskets() {
    let bytes = sample("polars.parquet");
    let loaded = load("a", &bytes, &timed()).unwrap();
    assert_eq!(times(&loaded), ["2024-03-04 00:00", "2024-04-03 00:00", "2024-04-05 00:00"]);
    // The second row has an empty list, and the third a null.
    let baskets = "a,b+c\n\"d\" /  / c\n\"d\"";
    assert_eq!(shown(Ok(loaded)), baskets);
    let twice = read(&save(&[("a", &bytes), ("b", &bytes)]).1, &no_options());
    assert_eq!(shown(twice), format!("{baskets} / {baskets}"));
}

#[test]
fn a_list_beside_other_items_must_be_chosen() {
    let rows = [(1, "tea".to_owned()), (1, "jam".to_owned())];
    for other in ["optional binary item", "repeated binary item"] {
        let bytes = orders(&[&rows], &["repeated binary tags", other], Compression::UNCOMPRESSED);
        let refusal = r#"--item: 2 "tags", 3 "item""#;
        assert_refused(load("a", &bytes, &no_options()), Blame::Usage, refusal);
        let tags = ReadOptions { item: Some("TAGS".to_owned()), ..no_options() };
        assert_eq!(shown(load("a", &bytes, &tags)), "tea / jam");
        let by_order = ReadOptions { id: vec!["order".to_owned()], ..tags };
        assert_eq!(shown(load("a", &bytes, &by_order)), "tea+jam");
        let table = ReadOptions { layout: Some(Layout::Table), ..no_options() };
        assert_refused(load("a", &bytes, &table), Blame::Usage, "holds lists");
    }
}

#[test]
fn a_damaged_file_is_never_a_panic() {
    let bytes = sample("polars.parquet");
    let cut = load("a", &bytes[..bytes.len() - 9], &no_options());
    assert_refused(cut, Blame::Input, "not a whole and readable Parquet file");
    let is_refused = |&place: &usize| {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x55;
        load("a", damaged, &timed()).is_err()
    };
    assert!((5..bytes.len()).filter(is_refused).count() > 100);
}
