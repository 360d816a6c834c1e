//! Damaged files of every text format. Set `PROPTEST_CASES` for a longer run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::read::read_in_blocks;

const SEEDS: &[&str] = &[
    "1 2 3\n# note\n2 3\n\n4\n",
    "tea,\"jam, \"\"red\"\"\"\r\nthé\r\ntea,milk,\"two\nlines\"\r\n",
    "Order;Item;Date\n1;tea;13/02/2024\n1;jam;13/02/2024\n2;tea;14/02/2024 10:30\n",
    "id,tea,jam\na1,1,0\na2,0,1\na3,yes,\n",
    "order,basket\n1,\"['tea', 'jam']\"\n2,\"['tea']\"\n",
    "heat,sky\n1.5,blue\n2.5,grey\n?,blue\n4.5,\n5.5,blue\n",
    "@relation r\n@attribute 'a b' {x,'y\\'z'}\n@attribute n real\n@attribute s string\n\
     @attribute d date \"dd/MM/yy'T'HH\"\n@data\nx,1.5,s,01/02/24T10\n{0 ?,1 2,3 02/02/24T11},{1}\n",
    "% flags\n@relation r\n@attribute a {0,1}\n@attribute b {0,1}\n@data\n{1 1}\n1,?\n{}\n",
    "@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n1 2\n@ITEM=3=jam\n1 3\n",
    "1 2|6\n2|7\n1 2 3|9\n",
];
/// What has a meaning to some parser, between tildes.
const PIECES: &[u8] =
    b"\n~\r~ ~\t~,~;~|~\"~'~\\~{~}~%~#~?~=~:~0~1~-~\0~\xE9~\xC3~\xFF\xFE~\xEF\xBB\xBF~\
    @data\n~@attribute ~@ITEM=~sep=~18446744073709551615~4294967296~1e999~nan~Total";

#[derive(Clone, Debug)]
enum Change {
    Insert(Vec<u8>),
    Delete(usize),
    Repeat(usize),
    Truncate,
}

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<_> = PIECES.split(|&byte| byte == b'~').map(<[u8]>::to_vec).collect();
    let change = prop_oneof![
        8 => select(pieces).prop_map(Change::Insert),
        1 => any::<u8>().prop_map(|byte| Change::Insert(vec![byte])),
        4 => (1..12usize).prop_map(Change::Delete),
        2 => (1..40usize).prop_map(Change::Repeat),
        1 => Just(Change::Truncate),
    ];
    let changes = prop::collection::vec((any::<Index>(), change), 1..5);
    (select(SEEDS), changes).prop_map(|(seed, changes)| {
        changes.into_iter().fold(seed.as_bytes().to_vec(), |text, (place, change)| {
            let (before, after) = text.split_at(place.index(text.len() + 1));
            match change {
                Change::Insert(piece) => [before, &piece, after].concat(),
                Change::Delete(bytes) => [before, &after[bytes.min(after.len())..]].concat(),
                Change::Repeat(bytes) => [before, &after[..bytes.min(after.len())], after].concat(),
                Change::Truncate => before.to_vec(),
            }
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_read_alike_in_blocks_of_any_size(
        text in damaged(),
        name in select(&["a.dat", "a.csv", "a"][..]),
        layout in prop::option::weighted(
            0.3,
            select(&[Layout::Baskets, Layout::Long, Layout::OneHot, Layout::Table][..]),
        ),
        needs_time in prop::bool::weighted(0.2),
        block_size in 1..40usize,
    ) {
        let (_folder, paths) = save(&[(name, &text)]);
        let options = ReadOptions { layout, needs_time, ..no_options() };
        let outcome = |block_size| {
            let dataset = read_in_blocks(&paths, &options, block_size).ok()?.dataset;
            assert!(dataset.transactions().len() <= text.len());
            Some(format!("{:?} {:?} {:?}", names(&dataset), numbers(&dataset), dataset.times()))
        };
        prop_assert_eq!(outcome(block_size), outcome(1 << 10), "{}", text.escape_ascii());
    }
}
