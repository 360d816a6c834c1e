//! Which of the frequent itemsets are wanted.

use std::fmt;
use std::str::FromStr;

/// A condition on frequent itemsets. Lengths select from those that meet it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// All of them.
    #[default]
    Frequent,
    /// No proper superset has the same count; with time, a row with the same interval and count.
    Closed,
    /// No proper superset is frequent.
    Maximal,
    /// No proper subset, not even the empty one, has the same count.
    Generators,
}

impl Target {
    /// Every target, the default first.
    pub const ALL: [Self; 4] = [Self::Frequent, Self::Closed, Self::Maximal, Self::Generators];
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Frequent => "frequent",
            Self::Closed => "closed",
            Self::Maximal => "maximal",
            Self::Generators => "generators",
        })
    }
}

/// Text that names no [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not one of frequent, closed, maximal and generators")]
pub struct UnknownTarget(String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        let is_named = |target: &Self| target.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| UnknownTarget(text.to_owned()))
    }
}
