//! `basketry generate`: its files, and what the miner makes of them.

use crate::Folder;

#[test]
fn the_example_shop_is_remade_byte_for_byte() {
    let shop = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/shop.csv");
    let is_same = Folder::new().stdout("generate shop") == std::fs::read_to_string(shop).unwrap();
    assert!(is_same, "remake it with: basketry generate shop -o testdata/shop.csv");
}

#[test]
fn both_formats_are_read_back_with_no_flags() {
    let folder = Folder::new();
    let itemsets = ["baskets.dat", "baskets.csv"].map(|file| {
        folder.stdout(&format!("generate T5.I2.D2K -o {file}"));
        folder.stdout(&format!("itemsets {file} --min-count 10"))
    });
    assert!(itemsets[0].lines().count() > 100);
    assert_eq!(itemsets[0], itemsets[1]);
}

#[test]
fn the_truth_file_names_a_season_that_periods_finds() {
    let folder = Folder::new();
    folder.stdout("generate T5.I2.D50K --seasons 5 --names -o sales.csv --truth truth.csv");
    let truth = folder.read("truth.csv");
    let share = |row: &&str| row.rsplit(',').next().unwrap().to_owned();
    let strongest = truth.lines().skip(1).max_by_key(share).unwrap();
    let found = folder.stdout("itemsets sales.csv --when periods --min-support 1% --min-length 2");
    let parts = Vec::from_iter(strongest.split(['{', '}']));
    let mut items = Vec::from_iter(parts[1].split(", "));
    items.sort_unstable();
    let itemset = format!("{{{}}}", items.join(", "));
    let row = found.lines().find(|row| row.contains(&itemset)).unwrap();
    assert!(
        parts[2].split(',').skip(1).take(2).all(|date| row.contains(date)),
        "{strongest}\n{row}"
    );
}

#[test]
fn bad_usage_is_explained_and_loses_no_file() {
    let folder = Folder::new();
    folder.write("old.dat", "kept");
    for (arguments, cause) in [
        ("T10.I4", "T10.I4.D100K"),
        ("T10.I4.D1K --items 3", "--items 3"),
        ("T10.I4.D1M --checkouts 1", "overloaded"),
        ("T10.I4.D1K --timed", "fimi has no place"),
        ("T10.I4.D1K --truth truth.csv", "nothing to record"),
        ("shop --format csv --truth ./old.dat", "different files"),
        ("shop --days 7", "shop takes only"),
    ] {
        let outcome = folder.run(&format!("generate {arguments} -o old.dat"));
        assert_eq!(outcome.status, Some(2), "{arguments}");
        assert!(outcome.stderr.contains(cause), "{arguments}: {}", outcome.stderr);
        assert_eq!(folder.read("old.dat"), "kept");
    }
}
