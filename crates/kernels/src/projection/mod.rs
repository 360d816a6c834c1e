//! The transactions that hold some itemset, cut down to the items that can still join it.
//!
//! A depth-first search takes two steps at each node. It [tallies](Projection::tally) one column
//! against those before it, chooses among the survivors, and [projects](Projection::project) the
//! column's rows onto its choice. Each projection takes whichever [`Layout`] suits its shape.
//!
//! A search for closed or maximal itemsets also keeps [`Witnesses`]: columns that it has passed,
//! which can no longer join the itemset but can show that it has a superset.

mod crisp;
mod fuzzy;
mod tuning;

use basketry_model::{Dataset, Precision};

pub use self::crisp::{Crisp, SubsetCounts};
pub use self::fuzzy::Fuzzy;
pub use self::tuning::{Layout, LayoutRule, Tuning};

/// Rows of numbered columns. It keeps the buffers of every layout, so a search that reuses its
/// projections soon stops allocating.
pub trait Projection: Default + Send + Sync {
    /// What its columns are counted in.
    type Count: Count;
    /// One worker's settings and working memory.
    type Scratch: Send;

    /// Empty working memory.
    fn scratch(data: &Dataset, tuning: Tuning, needs: Needs) -> Self::Scratch;

    /// The count of each item.
    fn count_items(data: &Dataset) -> Vec<Self::Count>;

    /// All of the data. Each of the `kept` columns is the index of an item.
    ///
    /// With `repeats`, each transaction stands for that many. That takes whole counts, at most 64
    /// columns, and no covers.
    fn new(
        data: &Dataset,
        repeats: Option<&[u32]>,
        kept: Kept<'_, Self::Count>,
        scratch: &mut Self::Scratch,
    ) -> Self;

    /// The layout in use.
    fn layout(&self) -> Layout;

    /// Readies it for tallies, once its columns are final.
    fn prepare(&mut self, _scratch: &mut Self::Scratch) {}

    /// Among the rows that hold `column`, counts each column before it, or every column if there
    /// are witnesses, and gives those that reach `floor`, which is above 0.
    fn tally<'s>(
        &self,
        column: usize,
        floor: f64,
        scratch: &'s mut Self::Scratch,
    ) -> &'s [Tally<Self::Count>];

    /// Fills `child` with the rows that hold the column that was last tallied with `scratch`.
    /// Its columns are `kept`, some of the survivors in any order.
    fn project(
        &self,
        tallied: Tally<Self::Count>,
        kept: Kept<'_, Self::Count>,
        scratch: &mut Self::Scratch,
        child: &mut Self,
    );

    /// The transactions that hold a column. Takes [`Needs::covers`].
    fn cover<'s>(&self, of: Tally<Self::Count>, scratch: &'s mut Self::Scratch) -> Cover<'s>;

    /// Drops all of its columns but `kept`, which are in ascending order. Takes [`Needs::covers`].
    fn retain(&mut self, kept: Kept<'_, Self::Count>, scratch: &Self::Scratch);

    /// Counts every subset of the first few candidates at once, where the layout makes that cheaper
    /// than searching them. With [`Witnesses::Closure`] it chooses only the closed ones.
    fn count_subsets<'s>(
        &self,
        _floor: f64,
        _scratch: &'s mut Self::Scratch,
    ) -> Option<SubsetCounts<'s>> {
        None
    }

    /// The most candidates, from the first on, that reach `floor` together, where the layout makes
    /// that cheap to find. Takes [`Witnesses::Extension`].
    fn longest_run(&self, _floor: f64, _scratch: &mut Self::Scratch) -> Option<Run> {
        None
    }
}

/// The columns of a new projection.
#[derive(Clone, Copy, Debug)]
pub struct Kept<'a, N = u32> {
    /// Where each comes from: first the candidates, and then the witnesses.
    pub columns: &'a [Tally<N>],
    /// How many are candidates. Only those can be tallied.
    pub candidates: usize,
}

impl<'a, N> From<&'a [Tally<N>]> for Kept<'a, N> {
    /// Candidates alone.
    fn from(columns: &'a [Tally<N>]) -> Self {
        Self { columns, candidates: columns.len() }
    }
}

/// The first few candidates of a projection, taken together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// How many they are.
    pub columns: usize,
    /// The rows that hold them all.
    pub count: u32,
    /// Whether no other column reaches the floor with them.
    pub is_maximal: bool,
}

/// A count above 0: of transactions, or a sum of memberships.
pub trait Count: Copy + Default + PartialOrd + From<u32> + Into<f64> + Send + Sync {
    /// Which of the two.
    const PRECISION: Precision;

    /// A number that sorts as the count does, to the precision of 32 bits.
    fn sort_key(self) -> u32;
}

impl Count for u32 {
    const PRECISION: Precision = Precision::Whole;

    #[inline]
    fn sort_key(self) -> u32 {
        self
    }
}

impl Count for f64 {
    const PRECISION: Precision = Precision::Fuzzy;

    #[inline]
    fn sort_key(self) -> u32 {
        (self as f32).to_bits()
    }
}

/// A column and its count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally<N = u32> {
    /// The column's position in its projection.
    pub column: u32,
    /// Its count.
    pub count: N,
}

/// The transactions that hold an itemset.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cover<'a> {
    /// Their numbers, ascending.
    pub transactions: &'a [u32],
    /// The itemset's membership in each, unless counts are whole.
    pub memberships: Option<&'a [f32]>,
}

/// What a search will ask of its projections, beyond counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// It will ask which transactions hold a column, so rows must not be merged.
    pub covers: bool,
    /// What it will ask of the columns that it has passed.
    pub witnesses: Witnesses,
}

/// What a search needs to know of the columns that it has passed. Only for whole counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Witnesses {
    /// Nothing.
    #[default]
    None,
    /// Whether one is in every row of an itemset. Where it is not, its count may come out low.
    Closure,
    /// Whether one reaches the floor with an itemset.
    Extension,
}

/// Makes `buffer` at least `len` long. Buffers never shrink, so that kernels can store a whole
/// vector past what they keep, and nothing is zeroed twice.
#[inline(always)]
fn room<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        grow(buffer, len);
    }
    buffer
}

#[cold]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    buffer.resize(len + len / 8, T::default());
}
