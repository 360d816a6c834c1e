//! The fast paths against plain twins, in tiny blocks and on any number of threads.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use basketry_model::{Clock, Time, Times};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::*;
use crate::read::read_in_blocks;

pub(super) static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
    [1, 3].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
});

/// What every pool reads, which must be the same: the data set, or the message.
fn read_alike(bytes: &[u8], options: &ReadOptions, block_size: usize) -> Result<Dataset, String> {
    let (_folder, paths) = save(&[("a", bytes)]);
    let [one, many] = POOLS.each_ref().map(|pool| {
        let loaded = pool.install(|| read_in_blocks(&paths, options, block_size));
        loaded.map(|loaded| loaded.dataset).map_err(|error| error.to_string())
    });
    assert_eq!(one, many);
    one
}

fn plain_baskets<'a>(rows: impl Iterator<Item = Vec<&'a str>>) -> Option<Dataset> {
    let items = |row: Vec<&'a str>| row.into_iter().map(str::trim).filter(|cell| !cell.is_empty());
    let baskets: Vec<Vec<_>> = rows.map(|row| items(row).collect()).collect();
    let dataset = Dataset::from_baskets(baskets.into_iter().filter(|basket| !basket.is_empty()));
    (!dataset.transactions().is_empty()).then_some(dataset)
}

fn to_csv(rows: &[Vec<String>], quote_all: bool, crlf: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .quote_style(if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .terminator(if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

fn text(alphabet: &'static [&str], longest: usize) -> impl Strategy<Value = String> + Clone {
    vec(proptest::sample::select(alphabet), 0..=longest).prop_map(|pieces| pieces.concat())
}

fn cell() -> impl Strategy<Value = String> + Clone {
    text(&["a", "b", "0", "é", "lengthy", " ", "\u{A0}", ",", "\"", "\n"], 4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn words_are_those_of_a_plain_split(
        text in text(&["0", "7", "12", "123456", "é", "\"", " ", " ", "\t", "\n", "\r\n"], 300),
        block_size in 1..200usize,
    ) {
        let options = ReadOptions { delimiter: Some(' '), ..as_baskets() };
        let expected = plain_baskets(text.lines().map(|line| line.split_whitespace().collect()));
        prop_assert_eq!(read_alike(text.as_bytes(), &options, block_size).ok(), expected);
    }

    #[test]
    fn cells_are_those_that_a_csv_library_wrote(
        rows in vec(vec(cell(), 1..30), 0..12),
        (quote_all, crlf, block_size) in (any::<bool>(), any::<bool>(), 1..200usize),
    ) {
        let options = ReadOptions { delimiter: Some(','), ..as_baskets() };
        let expected = plain_baskets(rows.iter().map(|row| row.iter().map(|c| &**c).collect()));
        let found = read_alike(&to_csv(&rows, quote_all, crlf), &options, block_size);
        prop_assert_eq!(found.ok(), expected);
    }

    #[test]
    fn long_rows_are_grouped_as_a_plain_map_groups_them(
        runs in vec((0..8u8, -3..3i64, vec((cell(), cell()), 1..5)), 1..20),
        (quote_all, crlf, block_size) in (any::<bool>(), any::<bool>(), 1..200usize),
    ) {
        let mut rows = vec![["note", "tid", "at", "item"].map(str::to_owned).to_vec()];
        let (mut places, mut baskets, mut values) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (id, time, cells) in &runs {
            for (note, item) in cells {
                rows.push(vec![note.clone(), id.to_string(), time.to_string(), item.clone()]);
                if !item.trim().is_empty() {
                    let place = *places.entry(id).or_insert(baskets.len());
                    baskets.resize(places.len(), Vec::new());
                    values.resize(places.len(), Time(*time));
                    baskets[place].push(item.as_str());
                    values[place] = values[place].min(Time(*time));
                }
            }
        }
        let times = Times { clock: Clock::Integer, values };
        let expected = plain_baskets(baskets.into_iter()).map(|data| data.with_times(times));
        let options = ReadOptions { time: vec!["at".into()], ..as_long("tid", "item") };
        let found = read_alike(&to_csv(&rows, quote_all, crlf), &options, block_size);
        prop_assert_eq!(found.ok(), expected);
    }

    #[test]
    fn any_text_is_read_or_refused_whatever_the_size_of_a_block(
        header in proptest::sample::select(&["", "tid,item\n", "tid,item,date\n"][..]),
        text in text(&["1", "a", "é", ",", ",", ";", "\"", " ", "\n", "\n", "\r", "1/2/24"], 40),
        (as_given, needs_time, block_size) in (any::<bool>(), any::<bool>(), 1..20usize),
    ) {
        let options = if as_given { as_baskets() } else { ReadOptions { needs_time, ..no_options() } };
        let text = format!("{header}{text}");
        let [small, large] = [block_size, 1000].map(|size| read_alike(text.as_bytes(), &options, size));
        prop_assert_eq!(small.ok(), large.ok());
    }
}

#[test]
fn a_large_file_keeps_its_order_and_its_line_numbers() {
    let row = |row: usize| (0..row % 9).map(|k| format!("{} ", row * k * 31 % 20_011)).collect();
    let text = (0..30_000).map(row).collect::<Vec<String>>().join("\n");
    let expected = plain_baskets(text.lines().map(|line| line.split(' ').collect()));
    assert_eq!(read_alike(text.as_bytes(), &no_options(), 1000).ok(), expected);

    let spoilt = [text.as_bytes(), b"\n\xC3\xA9 \xFF\n", text.as_bytes(), b"\xFE"].concat();
    let message = read_alike(&spoilt, &no_options(), 1000).unwrap_err();
    assert!(message.contains("line 30001, column 2"), "{message}");
}
