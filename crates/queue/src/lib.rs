//! A discrete-event model of a shop's checkouts: customers arrive at random, wait in one line, and
//! are served at the first checkout that is free.
//!
//! ```
//! use basketry_queue::{Rhythm, Service, Shop, Simulation};
//!
//! let shop = Shop {
//!     customers: 14_400,
//!     days: 10,
//!     rhythm: Rhythm::CONSTANT,
//!     checkouts: 2,
//!     service: Service::Exponential { mean: 60.0 },
//!     mean_items: 1.0,
//! };
//! let mut simulation = Simulation::new(&shop, 1)?;
//! while let Some(visit) = simulation.next_departure(|| 1) {
//!     assert!(visit.arrival <= visit.start && visit.start <= visit.end);
//! }
//! assert!((simulation.report().utilisation - 0.5).abs() < 0.02);
//! # Ok::<(), basketry_queue::ShopError>(())
//! ```
//!
//! Times are seconds since the midnight that starts the first day. One seed gives the same times
//! on every platform.

mod arrivals;
mod random;
mod shop;
mod simulation;

pub use random::Random;
pub use shop::{Rhythm, Service, Shop, ShopError};
pub use simulation::{Report, Simulation, Visit};
