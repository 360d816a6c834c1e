//! Random numbers that are the same on every platform.

use oorandom::Rand64;

/// A seeded stream of random numbers. It calls none of the platform's mathematical functions,
/// whose last bits differ from one system to the next.
#[derive(Clone, Debug)]
pub struct Random(Rand64);

impl Random {
    /// The stream that `seed` starts.
    pub fn new(seed: u64) -> Self {
        Self(Rand64::new(seed.into()))
    }

    /// A seed for another stream, whose use then leaves this one alone.
    pub fn seed(&mut self) -> u64 {
        self.0.rand_u64()
    }

    /// Uniform, from 0 up to but not including 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.0.rand_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// Uniform among the whole numbers below `bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.rand_u64()) * bound as u128) >> 64) as usize
    }

    /// Exponential, with a mean of 1.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.uniform())
    }

    /// Normal, with a mean of 0 and a variance of 1, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        libm::sqrt(2.0 * self.exponential()) * libm::cos(std::f64::consts::TAU * self.uniform())
    }
}
