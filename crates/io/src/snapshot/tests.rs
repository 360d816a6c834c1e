//! Snapshots read back as they were, and no other bytes get past the reader's checks.

use std::io::Write;

use basketry_model::{
    Attribute, Blocks, Catalog, Clock, Dataset, ItemId, Numeric, Series, Time, Times,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::decode::OUT_OF_ORDER;
use super::encode::write_in_blocks;
use super::*;
use crate::container::Fault;
use crate::container::forgery::{assert_damage_is_noticed, forgeries};

const VERSION_1: &[u8] = include_bytes!("../../../../testdata/version-1.bkt");

/// A little of all that a snapshot holds.
fn sample() -> Dataset {
    let baskets = [&["café", "sky=blue", "tea"][..], &[], &["sky=grey"], &["café", "tea"]];
    let (transactions, _) = Dataset::from_baskets(baskets).into_transactions();
    let sky =
        Attribute { name: "sky".into(), items: [1, 2].map(ItemId::new).into(), shapes: vec![] };
    let catalog = (Catalog::new(&["café", "sky=blue", "sky=grey", "tea"]).0)
        .with_codes(["C1", "S1", "S2", "T1"].map(String::from).into())
        .with_attributes(vec![sky]);
    let numbers = vec![
        Numeric { name: "heat".into(), values: Series::dense(vec![-0.5, 3.0, 1e300, 70_000.0]) },
        Numeric { name: "cups".into(), values: Series::sparse(vec![0, 3], vec![2.0, 300.0]) },
    ];
    let values = [-5, 0, 1_700_000_000, 1_700_000_000].map(Time).into();
    let times = Times { clock: Clock::Civil, values };
    Dataset::new(catalog, transactions).with_numbers(numbers).with_times(times)
}

fn saved(data: &Dataset, block_size: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_in_blocks(data, block_size, &mut bytes).unwrap();
    bytes
}

fn load(bytes: &[u8]) -> Result<Dataset, Fault> {
    read(bytes, bytes.len() as u64)
}

#[test]
fn version_1_is_read_and_written_as_it_always_was() {
    assert_eq!(load(VERSION_1).unwrap(), sample());
    assert_eq!(saved(&sample(), 6), VERSION_1);
}

#[test]
fn every_cut_and_every_changed_bit_is_noticed() {
    assert_damage_is_noticed(VERSION_1, load);
}

/// The sizes of the transactions, from blocks that are read in place and backwards.
fn sizes_in_place(bytes: &[u8]) -> Result<Vec<usize>, String> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    let blocks =
        InPlace::open(file, bytes.len() as u64, "a".into()).map_err(|it| it.to_string())?;
    let mut sizes = Vec::new();
    for number in (0..blocks.count()).rev() {
        let block = blocks.read(number).map_err(|it| it.0)?;
        sizes.splice(..0, block.transactions.iter().map(<[_]>::len));
    }
    Ok(sizes)
}

#[test]
fn blocks_that_are_read_in_place_are_checked_alike() {
    let timed = |values: [i64; 2]| {
        let times = Times { clock: Clock::Integer, values: values.map(Time).into() };
        saved(&Dataset::from_baskets([&["a"][..], &["a", "b"]]).with_times(times), 1)
    };
    let (early, late) = (timed([1, 2]), timed([3, 4]));
    assert_eq!(sizes_in_place(&early), Ok(vec![1, 2]));
    for place in 0..early.len() {
        let mut changed = early.clone();
        changed[place] ^= 1;
        assert!(sizes_in_place(&changed).is_err() && sizes_in_place(&early[..place]).is_err());
    }
    // Of all the ways to join the two, some have sound blocks whose times fall.
    let joined = (0..early.len()).map(|cut| [&late[..cut], &early[cut..]].concat());
    let is_disordered = |bytes: &Vec<u8>| matches!(load(bytes), Err(Fault::Damaged(OUT_OF_ORDER)));
    let disordered = joined.into_iter().find(is_disordered).unwrap();
    assert!(sizes_in_place(&disordered).unwrap_err().contains(OUT_OF_ORDER));
}

#[test]
fn a_later_version_is_named() {
    let mut bytes = Vec::new();
    Signature { version: 2, ..SIGNATURE }.write(&mut bytes).unwrap();
    assert!(matches!(load(&bytes), Err(Fault::Newer { found: 2, known: 1 })));
}

#[test]
fn every_width_reads_back() {
    for number in [0, 0xFF, 0x100, 0xFFFF, 0x1_0000, 0xFFFF_FFFF, 0x1_0000_0000, u64::MAX] {
        let mut numbers = [0; 2];
        Packed::new([1, number].into_iter()).unpack(&mut numbers, |it| it).unwrap();
        assert_eq!(numbers, [1, number]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn any_data_reads_back_in_blocks_of_any_size(
        rows in prop::collection::vec((prop::collection::btree_set("[a-zé]{1,2}", 0..9), any::<i64>()), 1..120),
        block_size in 1..200usize,
    ) {
        let (baskets, values): (Vec<_>, _) = rows.into_iter().map(|(it, at)| (it, Time(at))).unzip();
        let data = Dataset::from_baskets(baskets).with_times(Times { clock: Clock::Integer, values });
        prop_assert_eq!(load(&saved(&data, block_size)).unwrap(), data);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20_000, ..Default::default() })]

    #[test]
    fn a_forged_file_is_refused_or_sound(bytes in forgeries(VERSION_1)) {
        let Ok(data) = load(&bytes) else { return Ok(()) };
        let (catalog, rows) = (data.catalog(), data.transactions().len());
        prop_assert!(catalog.ids().all(|item| catalog.find(catalog.name(item)) == Some(item)));
        for items in data.transactions().iter() {
            prop_assert!(items.is_sorted_by(|a, b| a < b));
            prop_assert!(items.iter().all(|item| item.index() < catalog.len()));
        }
        for (row, value) in data.numbers().iter().flat_map(|it| it.values.iter()) {
            prop_assert!((row as usize) < rows && value.is_finite());
        }
    }
}
