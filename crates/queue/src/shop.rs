//! The shop to simulate, and the checks that it can cope.

pub(crate) const SECONDS_IN_HOUR: f64 = 3600.0;

/// A shop, and the custom that it gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Shop {
    /// How many customers come in all.
    pub customers: u64,
    /// The days over which they come.
    pub days: u16,
    /// When they come.
    pub rhythm: Rhythm,
    /// How many can be served at once.
    pub checkouts: u32,
    /// How long serving takes.
    pub service: Service,
    /// The mean number of items that a customer brings, from which the load is foreseen.
    pub mean_items: f64,
}

/// How busy the shop is. The rate of arrivals is in proportion to the product of the hour's weight
/// and the day's; at 0 the shop is closed, though it serves those who are already in line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rhythm {
    /// A weight for each hour of the day, from midnight.
    pub hours: [f64; 24],
    /// A weight for each day of the week, from the simulation's first day.
    pub days: [f64; 7],
}

/// How long a customer stays at a checkout, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    /// An exponentially distributed time.
    Exponential {
        /// Its mean.
        mean: f64,
    },
    /// A time that grows with the basket.
    PerItem {
        /// The time to greet and pay.
        fixed: f64,
        /// The time to scan an item.
        each: f64,
    },
}

/// Why a shop cannot be simulated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ShopError {
    /// A weight, a time or the mean number of items is out of range.
    #[error("weights, service times and the mean number of items must be finite and not negative")]
    BadNumber,
    /// No hour has a weight above 0.
    #[error("the shop is never open")]
    NeverOpen,
    /// Customers come faster than they are served.
    #[error(
        "the queue is overloaded: the busiest hour brings work for {load:.1} checkouts, and the shop has {checkouts}"
    )]
    Overloaded {
        /// See [`Shop::peak_load`].
        load: f64,
        /// See [`Shop::checkouts`].
        checkouts: u32,
    },
}

impl Rhythm {
    /// Always open, and always as busy.
    pub const CONSTANT: Self = Self { hours: [1.0; 24], days: [1.0; 7] };

    /// The weight of an hour, counted from the start of the simulation.
    pub(crate) fn weight(&self, hour: usize) -> f64 {
        self.hours[hour % 24] * self.days[hour / 24 % 7]
    }
}

impl Shop {
    /// How many checkouts the busiest hour would keep at work: its offered load, in erlangs. The
    /// shop needs more checkouts than this.
    pub fn peak_load(&self) -> f64 {
        let service = match self.service {
            Service::Exponential { mean } => mean,
            Service::PerItem { fixed, each } => fixed + each * self.mean_items,
        };
        let peak_share = self.weights().fold(0.0, f64::max) / self.weights().sum::<f64>();
        self.customers as f64 * peak_share * service / SECONDS_IN_HOUR
    }

    /// The weight of each hour from the first to the last.
    pub(crate) fn weights(&self) -> impl Iterator<Item = f64> {
        (0..usize::from(self.days) * 24).map(|hour| self.rhythm.weight(hour))
    }

    pub(crate) fn check(&self) -> Result<(), ShopError> {
        let times = match self.service {
            Service::Exponential { mean } => [mean, 0.0],
            Service::PerItem { fixed, each } => [fixed, each],
        };
        let total: f64 = self.weights().sum();
        let weights = self.rhythm.hours.into_iter().chain(self.rhythm.days);
        let mut numbers = weights.chain(times).chain([self.mean_items, total]);
        if !numbers.all(|number| number.is_finite() && number >= 0.0) {
            return Err(ShopError::BadNumber);
        }
        if total == 0.0 {
            return Err(ShopError::NeverOpen);
        }
        match self.peak_load() {
            load if load < f64::from(self.checkouts) => Ok(()),
            load => Err(ShopError::Overloaded { load, checkouts: self.checkouts }),
        }
    }
}
