//! Fills one basket after another from a market's habits and patterns.

use basketry_model::Time;
use basketry_queue::Random;

use crate::market::{Market, Product};
use crate::weighted::Weighted;

/// A basket stays short once this many patterns in a row have added nothing to it.
const PATIENCE: usize = 200;
const SECONDS_IN_HOUR: i64 = 3600;
/// The mark of a shelf whose product is not on sale: no basket can take from it.
const CLOSED: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Filler {
    random: Random,
    by_weight: Weighted,
    basket: Contents,
    /// What is left of the pattern drawn last. If it did not fit, it opens the next basket.
    pending: Vec<u32>,
    /// The hour, counted from any origin, for which `habits` and the closed shelves are right.
    hour: Option<i64>,
    /// The market's habits that hold now, by position.
    habits: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Contents {
    number: u64,
    items: Vec<u32>,
    /// For each shelf, the number of the last basket that took from it.
    last_taken: Vec<u64>,
}

impl Filler {
    pub(crate) fn new(market: &Market, seed: u64) -> Self {
        let last_taken = vec![0; market.products.len()];
        Self {
            random: Random::new(seed),
            by_weight: Weighted::new(market.patterns.iter().map(|pattern| pattern.weight)),
            basket: Contents { number: 0, items: Vec::new(), last_taken },
            pending: Vec::new(),
            hour: None,
            habits: Vec::new(),
        }
    }

    /// The next basket, of about `size` items and at least one, in ascending order.
    pub(crate) fn fill(&mut self, market: &Market, size: usize, time: Option<Time>) -> &[u32] {
        if let Some(time) = time {
            self.move_to(market, time);
        }
        self.basket.number += 1;
        self.basket.items.clear();
        for habit in self.habits.iter().map(|&habit| &market.habits[habit]) {
            if self.random.uniform() < habit.share {
                self.basket.add(&habit.items, &market.products);
            }
        }
        self.basket.add(&self.pending, &market.products);
        self.pending.clear();

        let mut fruitless = 0;
        while self.basket.items.len() < size && fruitless < PATIENCE {
            self.draw_pattern(market);
            let before = self.basket.items.len();
            self.basket.add(&self.pending, &market.products);
            let after = self.basket.items.len();
            if after > size && before > 0 && self.random.below(2) == 0 {
                self.basket.items.truncate(before);
                break;
            }
            self.pending.clear();
            fruitless = if after == before { fruitless + 1 } else { 0 };
        }
        while self.basket.items.is_empty() {
            let any = self.random.below(market.products.len()) as u32;
            self.basket.add(&[any], &market.products);
        }
        self.basket.items.sort_unstable();
        &self.basket.items
    }

    /// Draws a pattern by weight, and corrupts it.
    fn draw_pattern(&mut self, market: &Market) {
        let pattern = &market.patterns[self.by_weight.draw(&mut self.random)];
        self.pending.extend_from_slice(&pattern.items);
        while !self.pending.is_empty() && self.random.uniform() < pattern.corruption {
            self.pending.swap_remove(self.random.below(self.pending.len()));
        }
    }

    /// Brings the habits and the shelves up to date. They change only on the hour.
    fn move_to(&mut self, market: &Market, time: Time) {
        let hour = time.0.div_euclid(SECONDS_IN_HOUR);
        if self.hour.replace(hour) == Some(hour) {
            return;
        }
        let moment = time.to_civil();
        self.habits.clear();
        for (position, habit) in market.habits.iter().enumerate() {
            let holds = habit.when.contains(moment);
            self.habits.extend(holds.then_some(position));
            if let Some(item) = habit.limited_item() {
                let shelf = market.products[item as usize].shelf as usize;
                self.basket.last_taken[shelf] = if holds { 0 } else { CLOSED };
            }
        }
    }
}

impl Contents {
    fn add(&mut self, items: &[u32], products: &[Product]) {
        for &item in items {
            let last_taken = &mut self.last_taken[products[item as usize].shelf as usize];
            if *last_taken < self.number {
                *last_taken = self.number;
                self.items.push(item);
            }
        }
    }
}
