//! The grocer's checkouts, which give each transaction its time.

use std::ops::Range;

use basketry_model::Time;
use basketry_queue::{Report, Rhythm, Service, Shop, Simulation};

use crate::options::MAX_CHECKOUTS;
use crate::{Error, Options};

pub(crate) const OPEN_HOURS: Range<usize> = 7..21;
/// Busy before work, at lunch and after work.
const HOURS: [f64; 14] = [4.0, 7.0, 6.0, 5.0, 6.0, 8.0, 8.0, 6.0, 6.0, 7.0, 10.0, 9.0, 6.0, 3.0];
const DAYS_FROM_MONDAY: [f64; 7] = [9.0, 8.0, 9.0, 10.0, 12.0, 14.0, 8.0];
const SERVICE: Service = Service::PerItem { fixed: 30.0, each: 3.0 };
/// How busy the checkouts are in the busiest hour, at most, when their number is left open.
const PEAK_UTILISATION: f64 = 0.8;

#[derive(Clone, Debug)]
pub(crate) struct Checkout {
    simulation: Simulation,
    start: Time,
}

impl Checkout {
    pub(crate) fn new(options: &Options, seed: u64) -> Result<Self, Error> {
        let mut rhythm = Rhythm { hours: [0.0; 24], days: DAYS_FROM_MONDAY };
        rhythm.hours[OPEN_HOURS].copy_from_slice(&HOURS);
        rhythm.days.rotate_left(options.start.weekday().to_monday_zero_offset() as usize);
        let mut shop = Shop {
            customers: options.shape.transactions,
            days: options.days,
            rhythm,
            checkouts: 0,
            service: SERVICE,
            mean_items: options.shape.basket_size,
        };
        let enough = libm::ceil(shop.peak_load() / PEAK_UTILISATION) as u32;
        shop.checkouts = options.checkouts.unwrap_or(enough.min(MAX_CHECKOUTS));
        let start = Time::from_civil(options.start.into());
        Ok(Self { simulation: Simulation::new(&shop, seed)?, start })
    }

    /// The time of the next receipt, and the size that `size` chose for its basket.
    pub(crate) fn next(&mut self, size: impl FnMut() -> usize) -> Option<(Time, usize)> {
        let visit = self.simulation.next_departure(size)?;
        Some((Time(self.start.0 + visit.end as i64), visit.items))
    }

    pub(crate) fn report(&self) -> Report {
        self.simulation.report()
    }
}
