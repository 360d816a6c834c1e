//! The event loop: arrivals and departures in time order, and the statistics that they add up to.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::iter::Peekable;

use crate::arrivals::Arrivals;
use crate::{Random, Service, Shop, ShopError};

/// A shop at work. It holds only the customers who are inside.
#[derive(Clone, Debug)]
pub struct Simulation {
    arrivals: Peekable<Arrivals>,
    service: Service,
    checkouts: usize,
    random: Random,
    now: f64,
    /// When each of those who wait arrived.
    line: VecDeque<f64>,
    at_checkouts: BinaryHeap<Reverse<InService>>,
    totals: Totals,
}

/// One customer's passage through the shop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    /// When they joined the line.
    pub arrival: f64,
    /// When they reached a checkout.
    pub start: f64,
    /// When they left it: the time on the receipt.
    pub end: f64,
    /// How many items they had.
    pub items: usize,
}

/// How the shop has coped. Means over time include the hours when it is closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How many customers have left.
    pub served: u64,
    /// The seconds simulated.
    pub elapsed: f64,
    /// The share of customers who had to wait.
    pub share_waiting: f64,
    /// Their mean wait in seconds, over all customers.
    pub mean_wait: f64,
    /// The longest wait in seconds.
    pub longest_wait: f64,
    /// The mean length of the line over time.
    pub mean_line: f64,
    /// Its greatest length.
    pub longest_line: usize,
    /// The mean share of the checkouts that were at work.
    pub utilisation: f64,
}

/// A [`Visit`] with its times as bits, which sort as the times do since none is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct InService {
    end: u64,
    start: u64,
    arrival: u64,
    items: usize,
}

#[derive(Clone, Debug, Default)]
struct Totals {
    served: u64,
    waited: u64,
    wait: f64,
    longest_wait: f64,
    line_seconds: f64,
    longest_line: usize,
    busy_seconds: f64,
}

impl Simulation {
    /// An empty shop, at the start of its first day.
    ///
    /// # Errors
    ///
    /// If the shop is never open, is overloaded in some hour, or has a number out of range.
    pub fn new(shop: &Shop, seed: u64) -> Result<Self, ShopError> {
        shop.check()?;
        let mut random = Random::new(seed);
        Ok(Self {
            arrivals: Arrivals::new(shop, random.seed()).peekable(),
            service: shop.service,
            checkouts: shop.checkouts as usize,
            random,
            now: 0.0,
            line: VecDeque::new(),
            at_checkouts: BinaryHeap::new(),
            totals: Totals::default(),
        })
    }

    /// Runs until the next customer leaves, unless all have. `items` is asked for the size of each
    /// basket that reaches a checkout meanwhile.
    pub fn next_departure(&mut self, mut items: impl FnMut() -> usize) -> Option<Visit> {
        loop {
            if self.at_checkouts.len() < self.checkouts
                && let Some(arrival) = self.line.pop_front()
            {
                self.serve(arrival, items());
            }
            self.totals.longest_line = self.totals.longest_line.max(self.line.len());
            let departure = self.at_checkouts.peek().map(|first| f64::from_bits(first.0.end));
            match self.arrivals.next_if(|&arrival| departure.is_none_or(|end| arrival < end)) {
                Some(arrival) => {
                    self.advance(arrival);
                    self.line.push_back(arrival);
                }
                None => {
                    self.advance(departure?);
                    return self.depart();
                }
            }
        }
    }

    /// The statistics so far.
    pub fn report(&self) -> Report {
        let totals = &self.totals;
        let mean = |total: f64, over: f64| if over > 0.0 { total / over } else { 0.0 };
        Report {
            served: totals.served,
            elapsed: self.now,
            share_waiting: mean(totals.waited as f64, totals.served as f64),
            mean_wait: mean(totals.wait, totals.served as f64),
            longest_wait: totals.longest_wait,
            mean_line: mean(totals.line_seconds, self.now),
            longest_line: totals.longest_line,
            utilisation: mean(totals.busy_seconds, self.now * self.checkouts as f64),
        }
    }

    fn advance(&mut self, time: f64) {
        let seconds = time - self.now;
        self.totals.line_seconds += seconds * self.line.len() as f64;
        self.totals.busy_seconds += seconds * self.at_checkouts.len() as f64;
        self.now = time;
    }

    fn serve(&mut self, arrival: f64, items: usize) {
        let seconds = match self.service {
            Service::Exponential { mean } => mean * self.random.exponential(),
            Service::PerItem { fixed, each } => fixed + each * items as f64,
        };
        let [arrival, start, end] = [arrival, self.now, self.now + seconds].map(f64::to_bits);
        self.at_checkouts.push(Reverse(InService { end, start, arrival, items }));
    }

    fn depart(&mut self) -> Option<Visit> {
        let Reverse(InService { end, start, arrival, items }) = self.at_checkouts.pop()?;
        let [arrival, start, end] = [arrival, start, end].map(f64::from_bits);
        let wait = start - arrival;
        self.totals.served += 1;
        self.totals.waited += u64::from(wait > 0.0);
        self.totals.wait += wait;
        self.totals.longest_wait = self.totals.longest_wait.max(wait);
        Some(Visit { arrival, start, end, items })
    }
}
