//! Agrawal and Srikant's market: random patterns, each of which overlaps the one before it.

use std::collections::HashSet;

use basketry_queue::Random;

use crate::market::{Market, Pattern, Product};
use crate::weighted::Weighted;
use crate::{Error, Options, names, planted};

const CORRUPTION_VARIANCE: f64 = 0.1;
const MEAN_BULK: f64 = 3.0;

pub(crate) fn market(options: &Options, random: &mut Random) -> Result<Market, Error> {
    let habits = planted::habits(options, &mut Random::new(random.seed()))?;
    let patterns = patterns(options, random);
    let product = |item: usize| Product {
        name: if options.names { names::readable(item) } else { item.to_string() },
        shelf: item as u32,
        bulk: MEAN_BULK * 2.0 * random.uniform(),
    };
    let market = Market { products: (0..options.items).map(product).collect(), patterns, habits };
    check_supply(&market, options)?;
    Ok(market)
}

fn patterns(options: &Options, random: &mut Random) -> Vec<Pattern> {
    let sizes = Weighted::sizes(options.shape.pattern_size);
    let mut previous: Vec<u32> = Vec::new();
    let mut last_user = vec![usize::MAX; options.items];
    let pattern = |number| {
        let size = sizes.draw(random).min(options.items);
        let share = (options.correlation * random.exponential()).min(1.0);
        let inherited = (libm::round(share * size as f64) as usize).min(previous.len());
        let mut items = Vec::with_capacity(size);
        while items.len() < size {
            let item = if items.len() < inherited {
                previous.swap_remove(random.below(previous.len()))
            } else {
                random.below(options.items) as u32
            };
            if std::mem::replace(&mut last_user[item as usize], number) != number {
                items.push(item);
            }
        }
        previous.clone_from(&items);
        let corruption = options.corruption + libm::sqrt(CORRUPTION_VARIANCE) * random.normal();
        Pattern { items, weight: random.exponential(), corruption: corruption.clamp(0.0, 1.0) }
    };
    (0..options.patterns).map(pattern).collect()
}

/// Refuses patterns that cannot fill a basket of the mean size on every day.
fn check_supply(market: &Market, options: &Options) -> Result<(), Error> {
    let surviving = market.patterns.iter().filter(|pattern| pattern.corruption < 1.0);
    let mut supply: HashSet<u32> = surviving.flat_map(|pattern| &pattern.items).copied().collect();
    for item in market.habits.iter().filter_map(|habit| habit.limited_item()) {
        supply.remove(&item);
    }
    let (supply, size) = (supply.len(), options.shape.basket_size);
    if supply as f64 >= size {
        return Ok(());
    }
    let problem = format!(
        "{} is too few: baskets of {size} items cannot be filled from the {supply} that they supply",
        options.patterns
    );
    Err(Error::Setting { setting: "patterns", problem })
}
