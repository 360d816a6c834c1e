//! A query's transactions, in memory or in a store, as its settings have made them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use basketry_miners::Stopped;
use basketry_model::{Catalog, Census, Dataset, Precision, Progress, StorageError, Target, View};

use crate::algorithm::Method;
use crate::dating::{self, Dating};
use crate::error::refuse;
use crate::{Error, Input, Kind, Options, Store, baskets, numbers};

#[derive(Debug)]
pub(crate) enum Data<'a> {
    /// With terms in place of any numbers.
    Held(Cow<'a, Dataset>),
    Stored(Stored<'a>),
}

#[derive(Debug)]
pub(crate) struct Stored<'a> {
    pub(crate) store: Box<dyn Store + 'a>,
    pub(crate) census: Census,
    failure: OnceLock<StorageError>,
}

/// Data, and what was done to it on the way.
pub(crate) struct Bound<'a> {
    pub(crate) data: Data<'a>,
    pub(crate) dating: Option<Dating>,
    /// How terms were made, in words.
    pub(crate) terms: Option<String>,
    /// Which transactions were left out for their size, in words.
    pub(crate) left_out: Option<String>,
}

pub(crate) fn bind<'a>(
    input: Input<'a>,
    (kind, options, method): (Kind, &Options, Method),
    progress: &Progress,
) -> Result<Bound<'a>, Error> {
    let store = match input {
        Input::Stored(store) => store,
        Input::Held(data) => {
            let (data, left_out) = baskets::up_to_size(data, options.max_basket_size)?;
            let (data, terms) = numbers::with_terms(dating::fold(data, options)?, options)?;
            method.check_data(&data)?;
            let dating =
                options.when.map(|model| Dating::new(model, options, &data)).transpose()?;
            return Ok(Bound { data: Data::Held(data), dating, terms, left_out });
        }
    };
    check_for_store(kind, options, &*store)?;
    method.check_store(options, &*store)?;
    numbers::check_without_numbers(options)?;
    let granularity = options.when.map(|model| dating::granularity(model, options, store.clock()));
    let view = View { granularity: granularity.transpose()?, max_size: options.max_basket_size };
    let census = tracing::info_span!("census").in_scope(|| store.census(view, progress))?;
    let left_out = view.max_size.map(|most| baskets::left_out(&census.sizes, most)).transpose()?;
    let dating =
        options.when.map(|model| Dating::of_census(model, options, &census)).transpose()?;
    let data = Data::Stored(Stored { store, census, failure: OnceLock::new() });
    Ok(Bound { data, dating, terms: None, left_out })
}

/// Refuses what takes all the transactions at once.
fn check_for_store(kind: Kind, options: &Options, store: &dyn Store) -> Result<(), Error> {
    let target = options.target.unwrap_or_default();
    let modes = [
        ("indirect", kind == Kind::Indirect),
        ("--negative", options.negative),
        ("--weights", options.weights.is_some()),
        ("--target generators", target == Target::Generators),
        ("--target closed with --when", target == Target::Closed && options.when.is_some()),
    ];
    match modes.iter().find(|(_, is_asked)| *is_asked) {
        Some((mode, _)) => refuse!("{mode} does not work {}", store.place()),
        None => Ok(()),
    }
}

impl Data<'_> {
    pub(crate) fn catalog(&self) -> &Arc<Catalog> {
        match self {
            Self::Held(data) => data.catalog(),
            Self::Stored(stored) => stored.store.catalog(),
        }
    }

    pub(crate) fn precision(&self) -> Precision {
        self.held().map_or(Precision::Whole, Dataset::precision)
    }

    pub(crate) fn transactions(&self) -> u64 {
        match self {
            Self::Held(data) => data.transactions().len() as u64,
            Self::Stored(stored) => stored.census.transactions(),
        }
    }

    /// How many transactions have each number of items.
    pub(crate) fn sizes(&self) -> Vec<u64> {
        match self {
            Self::Held(data) => baskets::by_size(&baskets::sizes(data)),
            Self::Stored(stored) => stored.census.admitted_sizes().to_vec(),
        }
    }

    pub(crate) fn held(&self) -> Option<&Dataset> {
        match self {
            Self::Held(data) => Some(data),
            Self::Stored(_) => None,
        }
    }

    pub(crate) fn store(&self) -> Option<&dyn Store> {
        match self {
            Self::Held(_) => None,
            Self::Stored(stored) => Some(&*stored.store),
        }
    }

    /// The transactions, for a mode that is refused on a store.
    pub(crate) fn in_memory(&self) -> &Dataset {
        self.held().expect("the mode was refused for a store")
    }
}

impl Stored<'_> {
    /// Makes a pass. Once one has failed, all do: a trial takes a failure for too many results, and
    /// the job must not go on from that.
    pub(crate) fn pass<T>(&self, work: impl FnOnce() -> Result<T, Stopped>) -> Result<T, Stopped> {
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone().into());
        }
        work().inspect_err(|stopped| {
            if let Stopped::Storage(failure) = stopped {
                self.failure.get_or_init(|| failure.clone());
            }
        })
    }
}
