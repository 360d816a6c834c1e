//! How much memory a run may take.

use std::fmt;
use std::str::FromStr;

/// A bound on memory: the user's own, or by default what the machine can give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory(Option<u64>);

impl Memory {
    /// This many bytes.
    pub const fn of(bytes: u64) -> Self {
        Self(Some(bytes))
    }

    /// The user's own bound, if there is one.
    pub fn given(self) -> Option<u64> {
        self.0
    }

    /// The bound. To find the machine's takes a moment, so a small job should not ask.
    pub fn bytes(self) -> u64 {
        self.0.unwrap_or(u64::MAX)
    }
}

impl FromStr for Memory {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::of)
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().fmt(f)
    }
}
