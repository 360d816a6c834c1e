//! Columns of times.

use basketry_model::Clock;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::read::dates::TimeFormat;

/// Reads a transaction for each of `values`.
fn load_times(values: &[&str], format: Option<&str>) -> Result<Loaded, ReadError> {
    let rows = values.iter().enumerate().map(|(id, value)| format!("{id};tea;{value}\n"));
    let time_format = format.map(str::to_owned);
    let options = ReadOptions { time: vec!["at".into()], time_format, ..no_options() };
    load("a.csv", format!("tid;item;at\n{}", rows.collect::<String>()), &options)
}

#[track_caller]
fn times(loaded: Result<Loaded, ReadError>) -> Vec<String> {
    let dataset = loaded.unwrap().dataset;
    let times = dataset.times().unwrap();
    let show = |time: &basketry_model::Time| match times.clock {
        Clock::Integer => time.0.to_string(),
        Clock::Civil => time.to_civil().to_string(),
    };
    times.values.iter().map(show).collect()
}

#[test]
fn the_usual_spellings_are_one_time() {
    for value in [
        "2024-03-25T14:05",
        "2024-03-25 14:05:00.250+02:00",
        "2024/3/25 14:05:00Z",
        "25.03.2024, 14:05",
        "25-03-24 14:05 UTC",
        "3/25/2024 2:05 PM",
        "25-Mar-2024 02:05:00pm",
        "March 25, 2024 14:05",
        "20240325 14:05",
        "20240325140500",
        "20240325T140500Z",
        "Mon, 25 Mar 2024 14:05:00 +0100",
        "Monday, March 25th, 2024 at 2:05 p.m.",
        "25MAR2024:14:05:00",
        "2024-03-25T14:05:00+01:00[Europe/Paris]",
    ] {
        assert_eq!(times(load_times(&[value], None)), ["2024-03-25T14:05:00"], "{value}");
    }
    assert_eq!(times(load_times(&["1/13/99 12:30 am"], None)), ["1999-01-13T00:30:00"]);
}

#[test]
fn one_value_settles_the_order_of_day_and_month_for_all() {
    assert_eq!(times(load_times(&["01/02/2024", "13/02/2024"], None))[0], "2024-02-01T00:00:00");
    assert_eq!(times(load_times(&["01/02/2024", "02/13/2024"], None))[0], "2024-01-02T00:00:00");
    assert_refused(load_times(&["01/01/2024", "01/02/2024"], None), Blame::Usage, "--time-format");
    for (format, expected) in [
        ("day-first", "2024-02-01T09:30:00"),
        ("month-first", "2024-01-02T09:30:00"),
        ("%d/%m/%Y", "2024-02-01T09:30:00"),
        ("%m/%d/%Y %H:%M", "2024-01-02T09:30:00"),
    ] {
        assert_eq!(times(load_times(&["01/02/2024 09:30"], Some(format))), [expected]);
    }
}

#[test]
fn digits_are_dates_only_if_all_of_them_can_be() {
    assert_eq!(times(load_times(&["20240131"], None)), ["2024-01-31T00:00:00"]);
    assert_eq!(times(load_times(&["20240131"], Some("integer"))), ["20240131"]);
    assert_eq!(times(load_times(&["20240131", "-5"], None)), ["-5", "20240131"]);
}

#[test]
fn a_value_that_does_not_fit_its_column_is_named() {
    for (first, second, format) in [
        ("13/01/2024", "01/13/2024", None),
        ("2024-01-13", "13/01/2024", None),
        ("2024-01-13", "7", None),
        ("2024-01-13", "2023-02-29", None),
        ("2024-01-13", "2024-01-13 25:00", None),
        ("2024-01-13", "", None),
        ("13/01/2024", "01/13/2024", Some("day-first")),
        ("13/01/24", "13/01/2024", Some("%d/%m/%y")),
    ] {
        let mention = format!("a.csv, line 3, column at: {second:?}");
        assert_refused(load_times(&[first, second], format), Blame::Input, &mention);
    }
    assert_refused(load_times(&["1"], Some("dd/mm/yyyy")), Blame::Usage, "%d/%m/%Y");
}

#[test]
fn a_transaction_has_its_earliest_time_from_the_sole_date_column() {
    let options = ReadOptions { needs_time: true, ..no_options() };
    let text = "Hour,Sold,tid,item\n10:00,2024-01-02,1,a\n09:00,2024-01-03,2,b\n\
                08:00,2024-01-02,2,c\n07:00,2024-01-01,1,\n";
    assert_eq!(shown(load("a.csv", text, &options)), "b+c / a");
    assert_eq!(
        times(load("a.csv", text, &options)),
        ["2024-01-02T08:00:00", "2024-01-02T10:00:00"]
    );

    let two_dates = "tid,item,Sold,Sent\n1,a,2024-01-02,2024-01-03\n";
    assert_refused(load("a.csv", two_dates, &options), Blame::Usage, "--time");
}

#[test]
fn a_zone_converts_only_times_with_an_offset() {
    for (value, format, zone, expected) in [
        ("2024-01-31T23:30:00Z", None, "Europe/Paris", "2024-02-01T00:30:00"),
        ("2024-07-31T23:30:00Z", None, "europe/paris", "2024-08-01T01:30:00"),
        ("2024-01-31 23:30 -0530", None, "UTC", "2024-02-01T05:00:00"),
        ("31/01/2024 23:30 GMT+2", None, "-01:00", "2024-01-31T20:30:00"),
        ("2024-01-31 23:30", None, "Asia/Tokyo", "2024-01-31T23:30:00"),
        ("2024|31|01 23:30+0100", Some("%Y|%d|%m %H:%M%z"), "UTC", "2024-01-31T22:30:00"),
        ("86400", Some("%s"), "Asia/Tokyo", "1970-01-02T09:00:00"),
    ] {
        let (time_format, time_zone) = (format.map(str::to_owned), Some(zone.to_owned()));
        let options =
            ReadOptions { time: vec!["3".into()], time_format, time_zone, ..no_options() };
        let text = format!("tid;item;at\n1;tea;{value}\n");
        assert_eq!(times(load("a.csv", text, &options)), [expected], "{value}");
    }
    let nowhere = ReadOptions { needs_time: true, time_zone: Some("Mars".into()), ..no_options() };
    assert_refused(load("a.csv", "tid,item\n", &nowhere), Blame::Usage, "--time-zone \"Mars\"");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_a_time_or_is_named_in_an_error(
        text in r"(9999-12-31|0000-01-01|31/12/99|20991231|Mon |)([0-9]{1,20}|[-+/.,:T Z\[\]]| 23:59|Mar|pm|th|\PC){0,8}",
        format in prop::sample::select(&["", "day-first", "integer", "%Y-%m-%d", "%s", "%é"][..]),
    ) {
        let (time_format, time_zone) = (Some(format.to_owned()), Some("Asia/Tokyo".to_owned()));
        let format = TimeFormat::new(&ReadOptions { time_format, time_zone, ..no_options() });
        if let Err(problem) = format.unwrap().parse(text.as_bytes()) {
            prop_assert!(problem.to_string().contains("\" is not "));
        }
    }
}
