//! What is spilled under a tiny bound, against what is held in memory.

use std::io::Write;

use basketry_model::{Catalog, Clock, ItemId, Time, Transactions};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::twins::POOLS;
use super::*;
use crate::read::room::Room;
use crate::read::{Kept, Reading, Spilled, read_into, read_within};
use crate::{Memory, TempDisk};

type Sales = Vec<(Option<Time>, Vec<ItemId>)>;
/// All that was read, in an order of its own; or the message.
type Outcome = Result<(Catalog, Option<Clock>, Sales, Reading), String>;

fn sales(transactions: &Transactions, times: &[Time]) -> Sales {
    let sale = |(number, items): (usize, &[ItemId])| {
        let mut items = items.to_vec();
        items.sort();
        (times.get(number).copied(), items)
    };
    transactions.iter().enumerate().map(sale).collect()
}

fn outcome(loaded: Result<Loaded<Kept>, ReadError>) -> Outcome {
    let Loaded { dataset, reading } = loaded.map_err(|error| error.to_string())?;
    let (clock, mut all) = match &dataset {
        Kept::Held(data) => {
            let times = data.times().map_or(&[][..], |times| &times.values);
            (data.times().map(|times| times.clock), sales(data.transactions(), times))
        }
        Kept::Spilled(Spilled { blocks, passes, .. }) => {
            let mut all = Sales::new();
            for number in 0..blocks.count() {
                let block = blocks.read(number).map_err(|error| error.0)?;
                all.extend(sales(&block.transactions, &block.times));
            }
            let is_in_order = all.is_sorted_by_key(|sale| sale.0);
            // Regrouping may leave them in order by chance.
            assert!(blocks.is_in_time_order() == is_in_order || (is_in_order && *passes > 1));
            (blocks.clock(), all)
        }
    };
    all.sort();
    Ok((dataset.catalog().clone(), clock, all, reading))
}

/// Holds every pool's spill to the reading in memory, and gives the passes that it took.
fn compare(
    files: &[(&str, &[u8])],
    options: &ReadOptions,
    (memory, block_size): (u64, usize),
) -> Option<u32> {
    let (_folder, paths) = save(files);
    let expected = outcome(read_into(Room::in_memory(), &paths, options, block_size));
    let passes = POOLS.each_ref().map(|pool| {
        let room = Room::with_disk(Memory::of(memory), TempDisk::default());
        let loaded = pool.install(|| read_into(room, &paths, options, block_size));
        let passes = match &loaded {
            Ok(Loaded { dataset: Kept::Spilled(spilled), .. }) => Some(spilled.passes),
            _ => None,
        };
        assert_eq!(outcome(loaded), expected);
        passes
    });
    passes[0]
}

/// An id, a day, and items.
type Sale = (u8, u8, Vec<u8>);

fn sale() -> impl Strategy<Value = Sale> {
    (0..60u8, 1..14u8, vec(0..6u8, 0..6))
}

/// The text of `sales` in one of the layouts, and how to read it.
fn written(layout: u8, dates: u8, sales: &[Sale]) -> (String, ReadOptions) {
    let timed = |options| ReadOptions { time: vec!["at".into()], ..options };
    let with_id = |options| ReadOptions { id: vec!["tid".into()], ..options };
    let (header, options) = match layout {
        0 => ("", ReadOptions { delimiter: Some(' '), ..as_baskets() }),
        1 => ("@ITEM=1=tea\n", no_options()),
        2 => ("tid,at,items\n", timed(with_id(as_baskets()))),
        3 => ("at,a,b,c\n", timed(ReadOptions { layout: Some(Layout::OneHot), ..no_options() })),
        4 => ("tid,at,item,name,sold\n", as_long("tid", "item")),
        _ => {
            let (label, quantity) = (Some("name".into()), Some("sold".into()));
            let options = ReadOptions { label, quantity, ..as_long("tid", "item") };
            ("tid,at,item,name,sold\n", timed(options))
        }
    };
    let rows = sales.iter().map(|(id, day, items)| {
        let at = match dates {
            0 => format!("{day}/2/2024"),
            1 => format!("2/{day}/2024"),
            2 => format!("2024{day:02}01"),
            _ => format!("2024-02-{day:02}"),
        };
        let listed = |glue| Vec::from_iter(items.iter().map(u8::to_string)).join(glue);
        let has = |item| u8::from(items.contains(&item));
        let row = |item| format!("{id},{at},{item},n{},{}\n", (item + id % 2) % 4, (item + id) % 5);
        match layout {
            0 => format!("{}\n", listed(" ")),
            1 => format!("9 {}|{day}\n", listed(" ")),
            2 => format!("{id},{at},{}\n", listed(",")),
            3 => format!("{at},{},{},{}\n", has(0), has(1), has(2)),
            _ => items.iter().copied().map(row).collect(),
        }
    });
    (header.to_owned() + &String::from_iter(rows), options)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 600,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spilled_blocks_hold_what_memory_would(
        mut sales in vec(sale(), 1..90),
        (layout, dates, order, cut) in (0..6u8, 0..4u8, 0..3u8, 0..90usize),
        limits in (prop_oneof![1..300u64, 300..9000u64], 1..200usize),
    ) {
        match order {
            0 => sales.sort(),
            1 => {
                sales.sort();
                sales.iter_mut().for_each(|sale| sale.1 = 1 + sale.0 / 4);
            }
            _ => {}
        }
        let (first, second) = sales.split_at(cut.min(sales.len()));
        let [(first, options), (second, _)] = [first, second].map(|it| written(layout, dates, it));
        let files = [("a", first.as_bytes()), ("b", second.as_bytes())];
        compare(&files[..1 + usize::from(cut < sales.len())], &options, limits);
    }
}

fn many_sales(id: impl Fn(u8) -> u8) -> Vec<Sale> {
    (0..200).map(|sale| (id(sale), 1 + sale / 10, vec![sale % 5, 5, sale % 3])).collect()
}

#[test]
fn only_ids_that_do_not_ascend_are_regrouped_and_only_what_does_not_fit_is_spilled() {
    for layout in 0..6 {
        let passes = |id: fn(u8) -> u8, memory| {
            let (text, options) = written(layout, 1, &many_sales(id));
            compare(&[("a", text.as_bytes())], &options, (memory, 50))
        };
        let has_ids = matches!(layout, 2 | 4 | 5);
        assert_eq!(passes(|sale| sale / 2, 1 << 20), None);
        assert_eq!(passes(|sale| sale / 2, 2000), Some(1));
        assert_eq!(passes(|sale| sale % 70, 2000), Some(if has_ids { 3 } else { 1 }));
    }
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_snapshot_is_read_where_it_lies_unless_it_is_a_stream() {
    let (text, options) = written(5, 3, &many_sales(|sale| sale));
    let mut bytes = Vec::new();
    crate::snapshot::write(&load("a", text, &options).unwrap().dataset, &mut bytes).unwrap();
    let passes = |bytes: &[u8], memory| compare(&[("a", bytes)], &no_options(), (memory, 50));
    assert_eq!([passes(&bytes, 100), passes(&gzipped(&bytes), 100)], [Some(0), Some(1)]);
    assert_eq!([passes(&bytes, 1 << 20), passes(&gzipped(&bytes), 1 << 20)], [None; 2]);
}

#[test]
fn what_cannot_be_spilled_is_refused_by_name() {
    let (text, options) = written(5, 3, &many_sales(|sale| sale));
    let (_folder, paths) = save(&[("a", text.as_bytes())]);
    let table = ReadOptions { layout: Some(Layout::Table), ..no_options() };
    for (options, name) in [(ReadOptions { fuzzy: true, ..options }, "--fuzzy"), (table, "table")] {
        let error = read_within(&paths, &options, Memory::of(2048)).unwrap_err();
        let message = error.to_string();
        assert!(error.is_limit() && message.contains(name), "{message}");
        assert!(message.ends_with("does not fit in --memory 2 KB"), "{message}");
    }
}
