//! Numbers about transactions: measured values, and the memberships that they become.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::ItemId;

/// A value for each of some transactions. Clones share the values.
#[derive(Clone, Debug, PartialEq)]
pub struct Series<T> {
    transactions: Option<Arc<Vec<u32>>>,
    values: Arc<Vec<T>>,
}

impl<T: Copy> Series<T> {
    /// A value for every transaction.
    pub fn dense(values: Vec<T>) -> Self {
        Self { transactions: None, values: Arc::new(values) }
    }

    /// Values for the transactions with these numbers, which ascend.
    pub fn sparse(transactions: Vec<u32>, values: Vec<T>) -> Self {
        assert_eq!(transactions.len(), values.len(), "one value for each transaction");
        debug_assert!(transactions.is_sorted_by(|a, b| a < b));
        Self { transactions: Some(Arc::new(transactions)), values: Arc::new(values) }
    }

    /// The numbers of the transactions that have a value, unless all do.
    pub fn transactions(&self) -> Option<&[u32]> {
        self.transactions.as_deref().map(Vec::as_slice)
    }

    /// The values, in the order of their transactions.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Each value, after the number of its transaction.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, T)> + Clone {
        let numbers = self.transactions();
        let number = move |place: usize| numbers.map_or(place as u32, |numbers| numbers[place]);
        self.values.iter().enumerate().map(move |(place, &value)| (number(place), value))
    }

    /// The same values once transaction `t` has become transaction `new_numbers[t]`.
    pub(crate) fn renumbered(&self, new_numbers: &[u32]) -> Self {
        if self.transactions.is_none() {
            let mut values = self.values.to_vec();
            self.iter().for_each(|(old, value)| values[new_numbers[old as usize] as usize] = value);
            return Self::dense(values);
        }
        let mut pairs: Vec<_> =
            self.iter().map(|(old, value)| (new_numbers[old as usize], value)).collect();
        pairs.sort_unstable_by_key(|pair| pair.0);
        let (transactions, values) = pairs.into_iter().unzip();
        Self::sparse(transactions, values)
    }
}

/// An attribute whose values are numbers: a column of a table, or the quantities of one product.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeric {
    /// The attribute's name.
    pub name: String,
    /// Its values, all finite. A transaction that has none is missing it.
    pub values: Series<f64>,
}

/// The shape of a term: its membership rises from 0 at `a` to 1 at `b`, and falls from 1 at `c`
/// to 0 at `d`. An outer term has infinite corners on its open side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trapezoid {
    /// `[a, b, c, d]`, in order.
    pub corners: [f64; 4],
}

impl Trapezoid {
    /// How far `value` belongs to the term, from 0 to 1.
    #[inline(always)]
    pub fn membership(self, value: f64) -> f64 {
        let [a, b, c, d] = self.corners;
        // A loop over values then divides only once.
        let (rise, fall) = ((b - a).recip(), (d - c).recip());
        let rising = if value >= b { 1.0 } else { (value - a) * rise };
        let falling = if value <= c { 1.0 } else { (d - value) * fall };
        rising.min(falling).max(0.0)
    }
}

/// A term that a user has drawn for a numeric attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedTerm {
    /// The attribute's name.
    pub attribute: String,
    /// The term's own name, such as `low`.
    pub term: String,
    /// Its shape.
    pub shape: Trapezoid,
}

/// How the memberships of several items combine into that of their itemset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TNorm {
    /// Their product, under which independent attributes have a lift of 1.
    #[default]
    Product,
    /// The least of them.
    Min,
}

impl TNorm {
    /// Combines two memberships.
    #[inline(always)]
    pub fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Product => a * b,
            // Unlike `f32::min`, this is one instruction.
            Self::Min if a < b => a,
            Self::Min => b,
        }
    }
}

impl fmt::Display for TNorm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Product => "product",
            Self::Min => "min",
        })
    }
}

impl FromStr for TNorm {
    type Err = UnknownTNorm;

    fn from_str(text: &str) -> Result<Self, UnknownTNorm> {
        let is_named = |it: &Self| it.to_string().eq_ignore_ascii_case(text.trim());
        [Self::Product, Self::Min]
            .into_iter()
            .find(is_named)
            .ok_or_else(|| UnknownTNorm(text.into()))
    }
}

/// Text that names no [`TNorm`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is neither product nor min")]
pub struct UnknownTNorm(String);

/// The items that are fuzzy terms, and how far each transaction belongs to them. Terms are in the
/// catalog, and in no [`Transactions`](crate::Transactions).
#[derive(Clone, Debug, PartialEq)]
pub struct Memberships {
    terms: Vec<Option<Series<f32>>>,
    t_norm: TNorm,
}

impl Memberships {
    /// Takes an entry for each item of a catalog: a term's memberships from 0 to 1, or `None` for
    /// an ordinary item.
    pub fn new(terms: Vec<Option<Series<f32>>>, t_norm: TNorm) -> Self {
        Self { terms, t_norm }
    }

    /// The memberships of `item`, if it is a term.
    #[inline]
    pub fn of(&self, item: ItemId) -> Option<&Series<f32>> {
        self.terms[item.index()].as_ref()
    }

    /// Every term, with its memberships.
    pub fn terms(&self) -> impl Iterator<Item = (ItemId, &Series<f32>)> {
        self.terms
            .iter()
            .enumerate()
            .filter_map(|(index, series)| Some((ItemId::new(index), series.as_ref()?)))
    }

    pub(crate) fn renumbered(self, new_numbers: &[u32]) -> Self {
        let terms = self.terms.into_iter().map(|term| Some(term?.renumbered(new_numbers)));
        Self { terms: terms.collect(), ..self }
    }

    /// How memberships combine.
    pub fn t_norm(&self) -> TNorm {
        self.t_norm
    }
}

/// A finite weight of 0 or more for each item of a catalog.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(Vec<f64>);

impl Weights {
    /// Takes the weights in the order of the items' ids.
    pub fn new(weights: Vec<f64>) -> Self {
        Self(weights)
    }

    /// The sum of the weights of `items`.
    #[inline]
    pub fn of(&self, items: &[ItemId]) -> f64 {
        items.iter().fold(0.0, |sum, item| sum + self.0[item.index()])
    }
}
