//! The generator through its public interface: sizes, what is planted, refusals and stable bytes.

use basketry_generator::{Error, Format, Generator, Options, When};
use basketry_model::{Dataset, ItemId};

fn options(name: &str) -> Options {
    Options::new(name.parse().unwrap())
}

fn dataset(options: &Options) -> Dataset {
    Generator::new(options).unwrap().into_dataset().unwrap()
}

fn text(mut generator: Generator, format: Format) -> String {
    let mut bytes = Vec::new();
    generator.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn baskets_are_sets_of_about_the_size_asked_for() {
    for name in ["T5.I2.D20K", "T10.I4.D20K", "T20.I6.D20K"] {
        let options = options(name);
        let mut generator = Generator::new(&options).unwrap();
        let (mut baskets, mut items) = (0, 0);
        while let Some(basket) = generator.next_basket() {
            assert!(!basket.items.is_empty() && basket.items.is_sorted_by(|a, b| a < b));
            (baskets, items) = (baskets + 1, items + basket.items.len());
        }
        assert_eq!(baskets, 20_000);
        assert!((items as f64 / 20_000.0 - options.shape.basket_size).abs() < 0.25, "{name}");
    }
}

#[test]
fn planted_patterns_hold_their_share_in_their_time_and_not_outside() {
    let options = Options { lifespans: 5, seasons: 10, hours: 5, ..options("T10.I4.D100K") };
    let (truth, data) = (Generator::new(&options).unwrap().truth(), dataset(&options));
    let moments = Vec::from_iter(data.times().unwrap().values.iter().map(|time| time.to_civil()));
    assert_eq!(moments[0].date().to_string(), "2025-01-01");
    assert_eq!(moments[99_999].date().to_string(), "2025-12-31");
    assert_eq!(truth.len(), 20);
    for planted in truth {
        let ids = planted.items.iter().map(|name| data.catalog().find(name).unwrap());
        let ids = Vec::from_iter(ids);
        let count = |items: &[ItemId], inside: bool| {
            let sales = data.transactions().iter().zip(&moments);
            let then = sales.filter(|(_, moment)| planted.when.contains(**moment) == inside);
            then.filter(|(basket, _)| items.iter().all(|item| basket.contains(item))).count() as f64
        };
        let expected = planted.share * count(&[], true);
        assert!((count(&ids, true) - expected).abs() < 5.0 * expected.sqrt(), "{planted:?}");
        assert!(count(&ids, false) < planted.share * count(&[], false) / 2.0, "{planted:?}");
        if let When::Lifespan { .. } = planted.when {
            assert_eq!(count(&ids[..1], false), 0.0, "{planted:?}");
        }
    }
}

#[test]
fn times_quantities_and_names_change_no_basket() {
    let plain = options("T10.I4.D1K");
    let rich = Options { timed: true, quantities: true, names: true, ..plain.clone() };
    let one_checkout = Options { checkouts: Some(1), ..rich };
    let [mut plain, mut rich] = [plain, one_checkout].map(|each| Generator::new(&each).unwrap());
    while let Some(basket) = rich.next_basket() {
        assert_eq!(basket.items, plain.next_basket().unwrap().items);
        assert_eq!(basket.quantities.len(), basket.items.len());
        assert!(!basket.quantities.contains(&0));
    }
}

#[test]
fn a_data_set_holds_what_is_written() {
    let options = Options { items: 5000, ..options("T5.I2.D200") };
    let written = text(Generator::new(&options).unwrap(), Format::Fimi);
    assert_eq!(dataset(&options), Dataset::from_baskets(written.lines().map(|l| l.split(' '))));
}

/// A change to these hashes changes every data set that someone has recorded by its seed.
#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let fnv = |options: &Options, format| {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        text(Generator::new(options).unwrap(), format).bytes().fold(0xcbf2_9ce4_8422_2325, step)
    };
    let plain = options("T10.I4.D10K");
    let planted = Options { lifespans: 2, seasons: 2, hours: 2, ..plain.clone() };
    let rich = Options { quantities: true, names: true, seed: 2, ..planted };
    assert_eq!(
        [fnv(&plain, Format::Fimi), fnv(&rich, Format::Csv)],
        [0xbf06_26eb_f4ec_2883, 0x6fe3_6959_9138_5a5b]
    );
}

#[test]
fn nonsense_is_refused_and_the_cause_named() {
    let usual = || options("T10.I4.D1K");
    let cases = [
        ("T", options("T0.I4.D1K")),
        ("I", options("T10.Inan.D1K")),
        ("D", options("T10.I4.D0")),
        ("D", options("T10.I4.D1e30")),
        ("items", Options { items: 20, ..options("T10.I40.D1K") }),
        ("items", Options { items: 9, ..usual() }),
        ("items", Options { seasons: 251, ..usual() }),
        ("patterns", Options { patterns: 0, ..usual() }),
        ("patterns", Options { patterns: 2, ..options("T50.I2.D1K") }),
        ("correlation", Options { correlation: f64::NAN, ..usual() }),
        ("days", Options { days: 0, ..usual() }),
    ];
    for (cause, options) in cases {
        let error = Generator::new(&options).unwrap_err();
        assert!(matches!(error, Error::Setting { setting, .. } if setting == cause), "{error}");
    }
    let crowded = Options { timed: true, checkouts: Some(1), ..options("T10.I4.D1M") };
    assert!(matches!(Generator::new(&crowded), Err(Error::Queue(_))));
}

#[test]
fn baskets_that_can_barely_be_filled_still_come() {
    let corrupt = Options { corruption: 1.0, ..options("T10.I4.D500") };
    let single = Options { items: 1, ..options("T1.I1.D500") };
    for options in [corrupt, single, Options { items: 10, ..options("T10.I10.D500") }] {
        let data = dataset(&options);
        assert_eq!(data.transactions().iter().filter(|basket| !basket.is_empty()).count(), 500);
    }
}

#[test]
fn nobody_in_the_shop_buys_both_substitutes() {
    let data = Generator::shop(1).unwrap().into_dataset().unwrap();
    let [butter, margarine] = ["butter", "margarine"].map(|name| {
        let sales = data.numbers().iter().find(|numeric| numeric.name == name).unwrap();
        sales.values.transactions().unwrap()
    });
    assert!(butter.iter().all(|buyer| margarine.binary_search(buyer).is_err()));
}

#[test]
fn quantities_become_numeric_attributes() {
    let options = Options { quantities: true, ..options("T5.I2.D1K") };
    let mut generator = Generator::new(&options).unwrap();
    let names: Vec<_> = generator.names().map(str::to_owned).collect();
    let mut sold = Vec::new();
    for number in 0..1000 {
        let basket = generator.next_basket().unwrap();
        for (&item, &quantity) in basket.items.iter().zip(basket.quantities) {
            sold.push((&names[item as usize], (number, f64::from(quantity))));
        }
    }
    sold.sort_by_key(|&(name, _)| name);
    let data = dataset(&options);
    let kept =
        data.numbers().iter().flat_map(|own| own.values.iter().map(|sale| (&own.name, sale)));
    assert_eq!(kept.collect::<Vec<_>>(), sold);
    assert_eq!((data.transactions().len(), data.catalog().len()), (1000, 0));
}
