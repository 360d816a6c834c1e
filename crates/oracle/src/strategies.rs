//! Random data sets and questions, shaped to reach a miner's special cases: sparse and dense
//! data, equal rows, items that imply others, empty transactions, launches, seasons and gaps.

use std::num::NonZeroU64;
use std::ops::{Range, RangeInclusive};

use basketry_model::{
    Attribute, Clock, Dataset, Fraction, Granularity, Granule, ItemId, Lengths, Memberships,
    MinSupport, Ring, Series, TNorm, Target, Time, Times, TransactionsBuilder, Weights,
};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{Mode, Question};

/// Times are drawn from `0..DURATION`.
const DURATION: i64 = 24;

/// The fuzzy attributes. With so few, a sum of products of quarters is exact even in an `f32`.
const ATTRIBUTES: usize = 4;

/// Settings for a property test that tries the same cases on every run and writes no files.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1994),
        max_shrink_iters: 2000,
        ..ProptestConfig::default()
    }
}

/// How large a random data set may be.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The most distinct items.
    pub items: usize,
    /// The most items in a transaction. The oracle's work doubles with each.
    pub basket: usize,
    /// The most transactions.
    pub rows: usize,
}

impl Size {
    /// Small enough to try every rule of every period.
    pub const SMALL: Self = Self { items: 7, basket: 7, rows: 60 };
    /// Few items, often together.
    pub const DENSE: Self = Self { items: 13, basket: 12, rows: 300 };
    /// Many items, seldom together.
    pub const WIDE: Self = Self { items: 80, basket: 7, rows: 400 };
}

/// A data set and a question about it, in one of `modes`.
pub fn cases(size: Size, modes: &[Mode]) -> impl Strategy<Value = (Dataset, Question)> + use<> {
    (datasets(size), questions(modes)).prop_map(|(data, mut question)| {
        let items = data.catalog().len();
        question.excluded.retain(|item| item.index() < items);
        (data, question)
    })
}

/// Like [`cases`], for each target other than the default that the mode allows.
pub fn targeted_cases(
    size: Size,
    modes: &[Mode],
) -> impl Strategy<Value = (Dataset, Question)> + use<> {
    (cases(size, modes), select(&Target::ALL[1..])).prop_map(|((data, question), target)| {
        let target = if question.mode == Mode::Always { target } else { Target::Closed };
        (data, Question { target, ..question })
    })
}

/// Like [`cases`], with some of the items turned into fuzzy terms, dense or sparse.
pub fn fuzzy_cases(
    size: Size,
    modes: &[Mode],
) -> impl Strategy<Value = (Dataset, Question)> + use<> {
    let roles = vec(weighted(0.7, (0..ATTRIBUTES, any::<bool>())), size.items);
    let t_norm = select(&[TNorm::Product, TNorm::Min][..]);
    (cases(size, modes), roles, vec(1..=4u8, 61), t_norm).prop_map(
        |((data, question), roles, quarters, t_norm)| {
            (fuzzify(&data, &roles, &quarters, t_norm), question)
        },
    )
}

/// Ordinary, closed or fuzzy cases of periods on a ring, with their data folded onto it.
pub fn ring_cases(size: Size) -> impl Strategy<Value = (Dataset, Question)> {
    let modes = &[Mode::Periods];
    let cases =
        prop_oneof![cases(size, modes), targeted_cases(size, modes), fuzzy_cases(size, modes)];
    (cases, select(&Ring::ALL[..]), 0..24i64).prop_map(|((data, question), ring, shift)| {
        const HOUR: i64 = 3600;
        let step = match ring {
            Ring::HourOfDay => HOUR,
            Ring::DayOfWeek => 24 * HOUR,
            Ring::WeekOfYear => 7 * 24 * HOUR,
            Ring::MonthOfYear => 730 * HOUR,
        };
        let steps = &data.times().expect("random data has times").values;
        let values = steps.iter().map(|time| Time((time.0 - shift) * step)).collect();
        let data = data.with_times(Times { clock: Clock::Civil, values }).folded(ring);
        (
            data,
            Question { granularity: Granularity::Ring(ring), active_since: Granule(0), ..question },
        )
    })
}

/// Ordinary or fuzzy cases with weights, 0 among them, and time ignored.
pub fn weighted_cases(size: Size) -> impl Strategy<Value = (Dataset, Question)> {
    let cases = prop_oneof![cases(size, &[Mode::Always]), fuzzy_cases(size, &[Mode::Always])];
    let weights = vec(select(&[0.0, 0.25, 0.5, 1.0, 1.0, 2.0, 6.0][..]), size.items + ATTRIBUTES);
    (cases, weights, shares(0..=200)).prop_map(move |((data, mut question), weights, share)| {
        let catalog = data.catalog();
        let place = |item| catalog.attribute_of(item).map_or(item.index(), |it| size.items + it);
        question.weights =
            Some(Weights::new(catalog.ids().map(|item| weights[place(item)]).collect()));
        question.support.share = share;
        (data, question)
    })
}

/// An item with a role becomes a term of that attribute, and is stored densely or not.
fn fuzzify(
    data: &Dataset,
    roles: &[Option<(usize, bool)>],
    quarters: &[u8],
    t_norm: TNorm,
) -> Dataset {
    let (catalog, baskets) = (data.catalog(), data.transactions());
    let mut ordinary = TransactionsBuilder::new(catalog.len());
    for basket in baskets.iter() {
        ordinary.push(basket.iter().copied().filter(|item| roles[item.index()].is_none()));
    }
    let terms = catalog.ids().map(|item| {
        let (_, is_dense) = roles[item.index()]?;
        let memberships = (0u32..).zip(baskets.iter()).map(|(number, basket)| {
            let draw = quarters[(number as usize * 7 + item.index() * 13) % quarters.len()];
            (number, if basket.contains(&item) { f32::from(draw) / 4.0 } else { 0.0 })
        });
        let (numbers, values) = memberships.filter(|&(_, value)| is_dense || value > 0.0).unzip();
        Some(if is_dense { Series::dense(values) } else { Series::sparse(numbers, values) })
    });
    let attributes = (0..ATTRIBUTES).map(|attribute| {
        let is_term = |item: &ItemId| roles[item.index()].is_some_and(|role| role.0 == attribute);
        Attribute {
            name: attribute.to_string(),
            items: catalog.ids().filter(is_term).collect(),
            shapes: Vec::new(),
        }
    });
    Dataset::new((**catalog).clone().with_attributes(attributes.collect()), ordinary.finish())
        .with_times(data.times().expect("random data has times").clone())
        .with_memberships(Memberships::new(terms.collect(), t_norm))
}

/// Data sets with integer times, which a question that ignores time does not look at.
pub fn datasets(size: Size) -> impl Strategy<Value = Dataset> {
    let rows = prop_oneof![0..=size.rows.min(12), 0..=size.rows];
    let recipe = (1..=size.items, rows).prop_flat_map(move |(items, rows)| {
        let sale = (0..DURATION, vec(0..100u8, items), 0..100u8);
        (vec(products(items), items), vec(sale, 0..=rows), select(&[0, 0, 30, 80][..]), seasons())
    });
    (recipe, 10..=100u8).prop_map(move |((products, sales, repeats, closed), density)| {
        let (mut baskets, mut values) = (Vec::<Vec<String>>::new(), Vec::new());
        for (time, draws, repeat) in sales {
            let time = if closed.contains(&time) { closed.end } else { time };
            baskets.push(match baskets.last() {
                Some(previous) if repeat < repeats => previous.clone(),
                _ => basket(&products, density, time, &draws, size.basket),
            });
            values.push(Time(time));
        }
        Dataset::from_baskets(baskets).with_times(Times { clock: Clock::Integer, values })
    })
}

/// Questions in one of `modes`. [`cases`] drops the excluded items that its data set lacks.
fn questions(modes: &[Mode]) -> impl Strategy<Value = Question> + use<> {
    let support = (shares(0..=60), select(&[1, 1, 1, 2, 2, 3, 5, 12][..]));
    let lengths = (weighted(0.3, 1..5usize), weighted(0.3, 0..5usize));
    let excluded =
        prop_oneof![3 => Just(vec![]), 1 => vec((0..8usize).prop_map(ItemId::new), 1..3)];
    let time = (select(&[1, 1, 2, 5][..]), select(&[1, 1, 2, 3, 7][..]), weighted(0.25, 0..26u32));
    (
        support,
        lengths,
        excluded,
        select(modes.to_vec()),
        time,
        select(&[0, 0, 0, 5, 10, 10, 15, 20][..]),
    )
        .prop_map(
            |((share, count), (min, more), excluded, mode, (width, min_span, since), surge)| {
                Question {
                    support: MinSupport { share, count },
                    weights: None,
                    target: Target::Frequent,
                    lengths: Lengths::new(min, more.map(|more| min.unwrap_or(1) + more)),
                    excluded,
                    mode,
                    granularity: Granularity::Width(
                        NonZeroU64::new(width).expect("widths are above 0"),
                    ),
                    min_span,
                    active_since: Granule(since.unwrap_or(0) / width as u32),
                    min_surge: Fraction::decimal(if mode == Mode::Periods { surge } else { 0 }, 1),
                }
            },
        )
}

/// Shares in a range of percentages, and often ones that counts land on exactly.
pub fn shares(percent: RangeInclusive<u64>) -> impl Strategy<Value = Fraction> {
    let round = select(&[0, 1, 2, 5, 10, 20, 25, 50, 100][..]);
    prop_oneof![percent, round].prop_map(|percent| Fraction::decimal(percent, 2))
}

/// How one item sells.
#[derive(Clone, Debug)]
struct Product {
    /// The percentage of baskets that hold it, at full density.
    popularity: u8,
    /// It is in no basket outside these times.
    on_sale: Option<Range<i64>>,
    /// It is in most baskets at these times.
    season: Option<Range<i64>>,
    /// It is in every basket that holds this item, so that it is a perfect extension.
    implied_by: Option<usize>,
}

fn products(items: usize) -> impl Strategy<Value = Product> {
    let popularity = prop_oneof![0..=100u8, 0..=15u8, 85..=100u8];
    (popularity, weighted(0.3, seasons()), weighted(0.3, seasons()), weighted(0.2, 0..items))
        .prop_map(|(popularity, on_sale, season, implied_by)| Product {
            popularity,
            on_sale,
            season,
            implied_by,
        })
}

fn seasons() -> impl Strategy<Value = Range<i64>> {
    (0..DURATION, 0..DURATION).prop_map(|(a, b)| a.min(b)..a.max(b))
}

fn basket(products: &[Product], density: u8, time: i64, draws: &[u8], most: usize) -> Vec<String> {
    let drawn = |item: usize| {
        let Product { popularity, on_sale, season, .. } = &products[item];
        let chance = match season {
            Some(season) if season.contains(&time) => 85,
            _ if density > 70 => u32::from(*popularity),
            _ => u32::from(*popularity) * u32::from(density) / 100,
        };
        on_sale.as_ref().is_none_or(|on_sale| on_sale.contains(&time))
            && u32::from(draws[item]) < chance
    };
    let mut items: Vec<usize> = (0..products.len())
        .filter(|&item| drawn(item) || products[item].implied_by.is_some_and(drawn))
        .collect();
    items.sort_by_key(|&item| draws[item]);
    items.iter().take(most).map(usize::to_string).collect()
}
