//! Queries on rings.

use basketry::model::Ring;
use basketry_oracle::strategies::ring_cases;

use super::*;

fn on(ring: Ring) -> Options {
    Options { when: Some(TimeModel::Ring(ring)), ..Options::default() }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn rules_on_a_ring_are_the_oracles((data, question) in ring_cases(Size::SMALL), confidence in shares(0..=100), non_redundant: bool) {
        let ring = question.timeline(&data).unwrap().axis().ring().unwrap();
        let is_after_midnight = |time: &Time| time.to_civil().hour() > 0;
        prop_assume!(question.lengths.max() >= 2 && (ring != Ring::HourOfDay || data.times().unwrap().values.iter().any(is_after_midnight)));
        let options = Options { when: on(ring).when, granule: None, active_since: None, min_confidence: Some(confidence), non_redundant, ..options(&data, &question) };
        let mut expected = basketry_oracle::rules(&data, &question, confidence);
        expected.retain(|rule| !(non_redundant && basketry_oracle::is_redundant(&data, &question, rule)));
        assert_gives(Kind::Rules, options, &data, &expected, "lift");
    }
}

#[test]
fn what_has_no_meaning_on_a_ring_is_refused_by_name() {
    let timed =
        |clock| Dataset::from_baskets([["a"]]).with_times(Times { clock, values: vec![Time(0)] });
    let week = || on(Ring::DayOfWeek);
    for (options, clock, named) in [
        (Options { granule: "day".parse().ok(), ..week() }, Clock::Civil, "--granule"),
        (
            Options { active_since: "2024-01-01".parse().ok(), ..week() },
            Clock::Civil,
            "--active-since",
        ),
        (Options { min_span: Some(8), ..week() }, Clock::Civil, "--min-span"),
        (Options { algorithm: Some(Algorithm::Tdic), ..week() }, Clock::Civil, "--algorithm"),
        (
            Options { min_surge: Some(Fraction::ONE), ..Options::default() },
            Clock::Civil,
            "--min-surge",
        ),
        (week(), Clock::Integer, "integers"),
        (on(Ring::HourOfDay), Clock::Civil, "times of day"),
    ] {
        let message = collect(Kind::Itemsets, options, &timed(clock)).unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
}
