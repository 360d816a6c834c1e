//! When customers arrive: a Poisson process with a varying rate, given its number of arrivals.

use crate::Random;
use crate::shop::{SECONDS_IN_HOUR, Shop};

/// Given their number, Poisson arrivals are independent and uniform along the running total of the
/// rate. Drawing the earliest of those still to come yields them in order, and stores none.
#[derive(Clone, Debug)]
pub(crate) struct Arrivals {
    random: Random,
    customers_left: u64,
    /// The open hours still to come, the last one first.
    hours: Vec<OpenHour>,
    /// The weight between the latest arrival and the end.
    weight_left: f64,
}

#[derive(Clone, Copy, Debug)]
struct OpenHour {
    number: usize,
    weight: f64,
    /// The weight of all later hours.
    weight_after: f64,
}

impl Arrivals {
    pub(crate) fn new(shop: &Shop, seed: u64) -> Self {
        let open = shop.weights().enumerate().filter(|&(_, weight)| weight > 0.0);
        let mut hours: Vec<_> =
            open.map(|(number, weight)| OpenHour { number, weight, weight_after: 0.0 }).collect();
        hours.reverse();
        let mut weight_left = 0.0;
        for hour in &mut hours {
            hour.weight_after = weight_left;
            weight_left += hour.weight;
        }
        Self { random: Random::new(seed), customers_left: shop.customers, hours, weight_left }
    }
}

impl Iterator for Arrivals {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        let customers = self.customers_left;
        self.customers_left = customers.checked_sub(1)?;
        // The greatest of n uniform numbers is distributed as the nth root of one.
        self.weight_left *= libm::exp(-self.random.exponential() / customers as f64);
        while self.hours.pop_if(|hour| hour.weight_after > self.weight_left).is_some() {}
        let hour = self.hours.last()?;
        let share_left = ((self.weight_left - hour.weight_after) / hour.weight).min(1.0);
        Some(((hour.number + 1) as f64 - share_left) * SECONDS_IN_HOUR)
    }
}
