//! The settings for time: their checks, their defaults, and the axis that they make.

use std::borrow::Cow;
use std::num::NonZeroU64;

use basketry_model::{
    AxisError, Census, Clock, Dataset, Fraction, Granularity, Granule, Moment, Ring, Time, Timeline,
};

use crate::error::refuse;
use crate::{Error, Kind, Options, TimeModel};

const DEFAULT_SPAN_IN_DAYS: u32 = 7;

/// How results are tied to time.
#[derive(Debug)]
pub(crate) struct Dating {
    pub(crate) model: TimeModel,
    pub(crate) timeline: Timeline,
    /// `--active-since`, as it was given.
    pub(crate) since: Option<Moment>,
    /// The earliest granule in which an interval may end.
    pub(crate) first_end: Granule,
}

impl Dating {
    /// `data` has been through [`fold`].
    pub(crate) fn new(
        model: TimeModel,
        options: &Options,
        data: &Dataset,
    ) -> Result<Dating, Error> {
        let granule = granularity(model, options, data.times().map(|times| times.clock))?;
        let times = data.times().expect("a granule was found for their clock");
        Self::on(Timeline::new(times, granule), granule, model, options)
    }

    /// `census` was taken with the [`granularity`] of these settings.
    pub(crate) fn of_census(
        model: TimeModel,
        options: &Options,
        census: &Census,
    ) -> Result<Self, Error> {
        let granule = census.view.granularity.expect("a temporal query has a granule");
        check_times_of_day(options, || census.has_times_of_day)?;
        Self::on(Timeline::of_census(census, granule), granule, model, options)
    }

    fn on(
        timeline: Result<Timeline, AxisError>,
        granule: Granularity,
        model: TimeModel,
        options: &Options,
    ) -> Result<Self, Error> {
        let timeline = match timeline {
            Ok(timeline) => timeline,
            Err(error @ AxisError::TooLong { .. }) => {
                refuse!("with --granule {granule} {error}: choose a larger one")
            }
            Err(error) => refuse!("--when {model} cannot be used: {error}"),
        };
        let since = options.active_since;
        let granule_of = |since: Moment| timeline.axis().granule(since.time());
        Ok(Dating { model, since, first_end: since.map_or(Granule(0), granule_of), timeline })
    }

    pub(crate) fn default_span(&self) -> u32 {
        if self.timeline.axis().granularity() == Granularity::Day {
            DEFAULT_SPAN_IN_DAYS
        } else {
            1
        }
    }
}

/// The size of a granule, if the settings suit times on this `clock`.
pub(crate) fn granularity(
    model: TimeModel,
    options: &Options,
    clock: Option<Clock>,
) -> Result<Granularity, Error> {
    let Some(clock) = clock else {
        refuse!("--when {model} needs the time of each transaction: name its column with --time");
    };
    let (default, times, example) = match clock {
        Clock::Civil => (Granularity::Day, "dates", "a date such as 2024-03-01"),
        Clock::Integer => (Granularity::Width(NonZeroU64::MIN), "integers", "an integer"),
    };
    let granule = match ring(options) {
        Some(ring) if clock == Clock::Integer => refuse!(
            "--when {ring} needs dates, and these times are integers: use --when periods, or give --time-format"
        ),
        Some(ring) => Granularity::Ring(ring),
        None => options.granule.unwrap_or(default),
    };
    if granule.clock() != clock {
        let error = AxisError::WrongClock(clock);
        refuse!("--granule {granule} does not suit times that are {times}: {error}");
    }
    if let Some(since) = options.active_since.filter(|since| since.clock() != clock) {
        refuse!("--active-since {since} does not suit times that are {times}: give {example}");
    }
    Ok(granule)
}

/// Without a surge, whatever is always frequent would have the whole ring as its period.
pub(crate) fn surge(options: &Options) -> Fraction {
    options.min_surge.unwrap_or(if ring(options).is_some() {
        Fraction::ONE
    } else {
        Fraction::ZERO
    })
}

/// Folds the times of `data` onto the ring that `options` ask for, if any.
pub(crate) fn fold<'a>(
    data: Cow<'a, Dataset>,
    options: &Options,
) -> Result<Cow<'a, Dataset>, Error> {
    let Some((ring, times)) = ring(options).zip(data.times()) else { return Ok(data) };
    granularity(TimeModel::Ring(ring), options, Some(times.clock))?;
    let is_midnight = |time: &Time| time.to_civil().time() == Default::default();
    check_times_of_day(options, || !times.values.iter().all(is_midnight))?;
    Ok(data.into_owned().folded(ring).into())
}

fn check_times_of_day(options: &Options, has_any: impl FnOnce() -> bool) -> Result<(), Error> {
    match ring(options) {
        Some(ring @ Ring::HourOfDay) if !has_any() => refuse!(
            "--when {ring} needs times of day, and these are dates alone: if the times have a column of their own, give --time DATE,TIME"
        ),
        _ => Ok(()),
    }
}

fn ring(options: &Options) -> Option<Ring> {
    match options.when {
        Some(TimeModel::Ring(ring)) => Some(ring),
        _ => None,
    }
}

/// Checks what can be checked without the data.
pub(crate) fn check(kind: Kind, options: &Options) -> Result<(), Error> {
    let temporal = [
        ("--granule", options.granule.is_some()),
        ("--min-span", options.min_span.is_some()),
        ("--active-since", options.active_since.is_some()),
    ];
    let given = temporal.iter().find(|(_, given)| *given).map(|&(flag, _)| flag);
    if let Some(flag) = given.or(options.min_surge.map(|_| "--min-surge"))
        && kind == Kind::Indirect
    {
        refuse!("{flag} does not apply to indirect associations, which ignore time");
    }
    if let Some(flag) = given.filter(|_| options.when.is_none()) {
        refuse!("{flag} needs --when lifespan or --when periods");
    }
    if options.min_span == Some(0) {
        refuse!("--min-span 0 is no interval: the least is 1");
    }
    if options.min_surge.is_some() && options.when.is_none_or(|model| model == TimeModel::Lifespan)
    {
        refuse!("--min-surge needs --when periods, or a ring such as --when hour-of-day");
    }
    if let Some(Granularity::Ring(ring)) = options.granule {
        refuse!("--granule {ring} is no size: did you mean --when {ring}?");
    }
    let Some(ring) = ring(options) else { return Ok(()) };
    match options.min_span {
        _ if options.granule.is_some() => {
            refuse!("--granule has no meaning with --when {ring}, whose slots are fixed")
        }
        _ if options.active_since.is_some() => {
            refuse!("--active-since has no meaning with --when {ring}, which has no first or last")
        }
        Some(span) if span > ring.slots() => {
            refuse!("--min-span {span} is more than the {} slots of --when {ring}", ring.slots())
        }
        _ => Ok(()),
    }
}
