//! A made-up corner shop's year, small enough to read and with a story for each kind of finding.

use basketry_queue::Random;
use jiff::civil::{Date, date};

use crate::market::{Habit, Market, Pattern, Product};
use crate::{Error, Generator, Options, Shape, When};

const SHAPE: Shape = Shape { basket_size: 3.0, pattern_size: 2.0, transactions: 7000 };

/// What is bought together all year, with a weight.
const PAIRINGS: [(&str, f64); 22] = [
    ("bread, butter", 7.0),
    ("bread, margarine", 5.0),
    ("bread, cheddar, ham", 4.0),
    ("bread, jam", 2.0),
    ("cereal, milk", 6.0),
    ("tea, milk, biscuits", 5.0),
    ("pasta, passata, parmesan", 5.0),
    ("rice, curry paste, chicken", 4.0),
    ("potatoes, carrots, onions", 5.0),
    ("lettuce, tomatoes, cucumber", 4.0),
    ("apples, bananas", 5.0),
    ("yoghurt, granola", 3.0),
    ("flour, sugar, eggs", 3.0),
    ("crisps, beer", 4.0),
    ("crisps, cola", 3.0),
    ("pizza, cola", 3.0),
    ("red wine, olives", 2.0),
    ("gin, tonic, lemons", 2.0),
    ("tortillas, avocados, salsa", 2.0),
    ("nappies, baby wipes", 2.0),
    ("cat food, cat litter", 2.0),
    ("sponges, dish soap", 1.0),
];
/// How readily a part of a pairing is left on the shelf.
const CORRUPTION: f64 = 0.35;

/// What is bought on its own, with a weight for each.
const SINGLES: [(&str, f64); 4] = [
    ("milk, bananas, eggs, chocolate, newspaper", 3.0),
    ("coffee, orange juice, water, toilet roll, apples, mince pies, kimchi", 2.0),
    ("bacon, croissant, sausages, cream, strawberries, noodles, onions, beer", 1.0),
    ("mulled wine, charcoal, soup, crusty rolls, toothpaste, batteries, honey", 0.5),
];

/// Nobody buys both, though each goes with bread.
const SUBSTITUTES: [&str; 2] = ["butter", "margarine"];
const BOUGHT_IN_BULK: [&str; 7] =
    ["apples", "bananas", "beer", "cat food", "cola", "water", "yoghurt"];

/// What is bought together at certain times, and by what share of the baskets.
const HABITS: [(&str, When, f64); 7] = [
    ("mince pies, mulled wine", When::Lifespan { first: day(11, 24), last: day(12, 28) }, 0.16),
    ("kimchi, noodles", When::Lifespan { first: day(9, 1), last: day(12, 31) }, 0.06),
    ("charcoal, sausages", When::Season { first: day(6, 1), last: day(8, 31) }, 0.09),
    ("strawberries, cream", When::Season { first: day(6, 16), last: day(7, 20) }, 0.12),
    ("soup, crusty rolls", When::Season { first: day(1, 1), last: day(2, 28) }, 0.08),
    ("coffee, croissant", When::Hours { first: 7, last: 9 }, 0.25),
    ("bacon, eggs", When::Weekends, 0.12),
];

const fn day(month: i8, day: i8) -> Date {
    date(2025, month, day)
}

impl Generator {
    /// A corner shop's sales in 2025, with times, names and quantities: everyday pairings, a launch,
    /// four seasons, a breakfast habit, a weekend habit and a pair of substitutes.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn shop(seed: u64) -> Result<Self, Error> {
        let fixed = Options { timed: true, quantities: true, names: true, ..Options::new(SHAPE) };
        Self::with_market(market(), &Options { start: day(1, 1), ..fixed }, Random::new(seed))
    }
}

fn market() -> Market {
    let singles = SINGLES
        .iter()
        .flat_map(|&(names, weight)| names.split(", ").map(move |name| (name, weight, 0.0)));
    let pairings = PAIRINGS.iter().map(|&(names, weight)| (names, weight, CORRUPTION));
    let wants = Vec::from_iter(pairings.chain(singles));

    let lists = wants.iter().map(|want| want.0).chain(HABITS.map(|habit| habit.0));
    let mut names = Vec::from_iter(lists.flat_map(|list| list.split(", ")));
    names.sort_unstable();
    names.dedup();
    let number = |name: &str| names.partition_point(|&other| other < name) as u32;
    let items = |list: &str| list.split(", ").map(number).collect();

    let product = |name: &&str| Product {
        name: (*name).to_owned(),
        shelf: number(if SUBSTITUTES.contains(name) { SUBSTITUTES[0] } else { name }),
        bulk: if BOUGHT_IN_BULK.contains(name) { 3.0 } else { 0.5 },
    };
    let pattern = |(list, weight, corruption)| Pattern { items: items(list), weight, corruption };
    Market {
        products: names.iter().map(product).collect(),
        patterns: wants.into_iter().map(pattern).collect(),
        habits: HABITS.map(|(list, when, share)| Habit { items: items(list), when, share }).into(),
    }
}
