//! Fuzzification: numeric attributes become terms, which are items that a transaction belongs to
//! by degrees.

mod grades;
mod items;
mod partition;
mod ranks;

use std::collections::HashMap;

use basketry_model::{Dataset, NamedTerm, Numeric, Series, TNorm, Trapezoid};
use rayon::prelude::*;

pub use self::partition::{Partition, UnknownPartition};

/// How numbers become terms.
///
/// ```
/// use basketry_miners::{Fuzzifier, Partition};
/// use basketry_model::{Dataset, Numeric, Series};
///
/// let x = Numeric { name: "x".into(), values: Series::dense(vec![0.0, 2.5, 5.0, 10.0]) };
/// let numbers = Dataset::from_baskets([["a"]; 4]).with_numbers(vec![x]);
/// let data = Fuzzifier { partition: Partition::Uniform, ..Fuzzifier::default() }.apply(numbers)?;
///
/// let low = data.catalog().find("x=low").unwrap();
/// assert_eq!(data.memberships().unwrap().of(low).unwrap().values(), [1.0, 0.5, 0.0, 0.0]);
/// # Ok::<(), basketry_miners::NameClash>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Fuzzifier {
    /// The number of terms of an attribute, 2 or more.
    pub terms: usize,
    /// Where their peaks are.
    pub partition: Partition,
    /// Terms that take the place of those, for the attributes that they name.
    pub drawn: Vec<NamedTerm>,
    /// Keeps only the term of each attribute that has the greatest count, the lowest on a tie.
    pub dominant_only: bool,
    /// How memberships combine.
    pub t_norm: TNorm,
}

impl Default for Fuzzifier {
    fn default() -> Self {
        Self {
            terms: 3,
            partition: Partition::default(),
            drawn: Vec::new(),
            dominant_only: false,
            t_norm: TNorm::default(),
        }
    }
}

/// A term would have the name of another item.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("two items would be named {0:?}")]
pub struct NameClash(pub String);

/// What a numeric attribute becomes.
enum Graded {
    /// From the lowest to the highest; none if it has no values.
    Terms(Vec<Term>),
    /// An ordinary item, since it has this value wherever it has any.
    Constant(f64, Series<f64>),
}

struct Term {
    name: String,
    shape: Trapezoid,
    memberships: Series<f32>,
}

impl Fuzzifier {
    /// Turns the [`numbers`](Dataset::numbers) of `data` into items named `attribute=term`, on
    /// the current rayon pool. An attribute with one distinct value becomes the ordinary item
    /// `attribute=value`. Other items keep their names, but not their ids.
    ///
    /// Each attribute's values are let go once they are graded, so that the next one's
    /// memberships can have their memory.
    pub fn apply(&self, mut data: Dataset) -> Result<Dataset, NameClash> {
        assert!(self.terms >= 2, "a partition has two terms or more");
        let numbers = data.take_numbers();
        if numbers.is_empty() {
            return Ok(data);
        }
        let _span = tracing::info_span!("terms", attributes = numbers.len()).entered();
        let mut drawn: HashMap<&str, Vec<_>> = HashMap::new();
        for NamedTerm { attribute, term, shape } in &self.drawn {
            drawn.entry(attribute).or_default().push((term.clone(), *shape));
        }
        let grade = |Numeric { name, values }| {
            let graded = self.grade(values, drawn.get(name.as_str()).cloned());
            (name, graded)
        };
        items::add(data, numbers.into_par_iter().with_max_len(1).map(grade).collect(), self.t_norm)
    }

    fn grade(&self, series: Series<f64>, drawn: Option<Vec<(String, Trapezoid)>>) -> Graded {
        let values = series.values();
        let mut shapes = match (drawn, values.first()) {
            (_, None) => return Graded::Terms(Vec::new()),
            (Some(mut drawn), _) => {
                let order = |it: &Trapezoid| [1, 2, 0, 3].map(|corner| it.corners[corner]);
                drawn.sort_by(|a, b| {
                    order(&a.1).partial_cmp(&order(&b.1)).expect("corners are numbers")
                });
                drawn
            }
            (None, Some(&first)) if values.iter().all(|&value| value == first) => {
                return Graded::Constant(first, series);
            }
            (None, _) => self.partition.terms(values, self.terms),
        };
        if self.dominant_only {
            let dominant = grades::dominant(values, shapes.iter().map(|&(_, shape)| shape));
            shapes = vec![shapes.swap_remove(dominant)];
        }
        let (names, shapes): (Vec<_>, Vec<_>) = shapes.into_iter().unzip();
        let memberships = grades::memberships(&series, &shapes);
        let terms = names.into_iter().zip(shapes).zip(memberships);
        let term = |((name, shape), memberships)| Term { name, shape, memberships };
        Graded::Terms(terms.map(term).collect())
    }
}
