//! Exact instants, durations and the edges of periodic windows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sliding_window_lab::time::{Closed, Duration, Grid, Time, TimeUnit, Timescale};

fn parse_iso(text: &str) -> Time {
    Time::parse_iso(text).unwrap()
}

fn parse_span(
    first: Time,
    is_date: bool,
    unit: Option<&str>,
    text: &str,
) -> Result<Time, &'static str> {
    let scale = Timescale::new(first, is_date, unit.map(|unit| unit.parse().unwrap()));
    scale
        .convert_duration("RANGE", Duration::parse("RANGE", text).unwrap())
        .map_err(|error| error.code())
}

#[test]
fn iso_text_keeps_nine_digits_in_every_year() {
    for year in ["0000", "1969", "2024", "9999"] {
        let [early, late] = ["000000001", "000000061"]
            .map(|digits| parse_iso(&format!("{year}-12-31T23:59:59.{digits}Z")));
        assert!(early < late);
        assert_eq!(late.since(early).to_f64(), 0.00006);
        let range = parse_span(early, true, None, "60ns").unwrap();
        assert_eq!(early.plus(range), late);
        assert!(!Closed::Both.has_expired(early, late, range));
        assert!(Closed::Right.has_expired(early, late, range));
    }
}

#[test]
fn the_last_instant_of_a_day_is_in_that_day() {
    let day = Time::Number(86_400_000.0);
    let grid = Grid::new(Time::Number(0.0), day, Some(day));
    for (year, next) in [("0000", "0001"), ("2024", "2025"), ("9998", "9999")] {
        let midnight = parse_iso(&format!("{next}-01-01"));
        let before = parse_iso(&format!("{year}-12-31T23:59:59.999999999Z"));
        assert_eq!(grid.next_end(before, false), Some(midnight));
        let after = parse_iso(&format!("{next}-01-01T00:00:00.000000001Z"));
        assert_eq!(grid.next_end(after, true), Some(midnight.plus(day)));
    }
}

#[test]
fn dates_tick_in_nanoseconds() {
    let time = parse_iso("2024-03-01T00:00:00.000000130Z");
    let slide = parse_span(time, true, None, "50ns").unwrap();
    let grid = Grid::new(Time::Number(0.0), slide, Some(slide));
    let end = grid.next_end(time, false).unwrap();
    assert_eq!(end, parse_iso("2024-03-01T00:00:00.000000150Z"));
    assert_eq!(grid.window_start(end), Some(parse_iso("2024-03-01T00:00:00.000000100Z")));
}

#[test]
fn a_duration_follows_the_unit_of_the_times() {
    let (number, integer) = (Time::Number(1.7e9), Time::Integer(5));
    assert_eq!(parse_span(number, false, Some("s"), "100ms"), Ok(Time::Number(0.1)));
    assert_eq!(parse_span(number, false, Some("ms"), "5s"), Ok(Time::Number(5000.0)));
    assert_eq!(parse_span(number, false, Some("us"), "1.5m"), Ok(Time::Number(9e7)));
    assert_eq!(parse_span(number, true, Some("s"), "5s"), Ok(Time::Number(5000.0)));
    assert_eq!(parse_span(integer, false, None, "5s"), Err("time-unit-needed"));
    assert_eq!(
        parse_span(Time::Integer(10i64.pow(17)), false, None, "5s"),
        Ok(Time::Integer(5_000_000_000))
    );
    assert_eq!(parse_span(integer, false, Some("us"), "5s"), Ok(Time::Integer(5_000_000)));
    assert_eq!(parse_span(integer, false, Some("s"), "0ms"), Ok(Time::Integer(0)));
    assert_eq!(parse_span(integer, false, Some("s"), "1ms"), Err("duration-not-whole"));
    assert_eq!(Duration::parse("a", "90s"), Ok(std::time::Duration::from_secs(90).into()));
    assert_eq!(Duration::parse("a", "1.5 MINUTES"), Duration::parse("a", "90s"));
    assert!(Duration::parse("a", "1M").is_err());
}

#[test]
fn only_unix_milliseconds_and_nanoseconds_need_no_time_unit() {
    for first in [-1.7e12, 0.0, 9.5e8, 1.7e9, 0.9e11, 1e14, 1.7e15, 1.7e18] {
        assert_eq!(parse_span(Time::Number(first), false, None, "5s"), Err("time-unit-needed"));
    }
    for first in [1e11, 1.7e12, 0.9e14] {
        assert_eq!(parse_span(Time::Number(first), false, None, "5s"), Ok(Time::Number(5000.0)));
    }
}

#[test]
fn a_date_is_an_origin_for_times_of_any_unit() {
    let monday = Some(parse_iso("1970-01-05"));
    let seconds = Timescale::new(Time::Number(0.0), false, Some(TimeUnit::Seconds));
    assert_eq!(seconds.convert_origin(monday, true), Ok(Time::Number(345_600.0)));
    assert!(seconds.check_time(Time::Number(0.0), true).is_err());
    let integers = Timescale::new(Time::Integer(0), false, None);
    assert_eq!(integers.convert_origin(monday, true), Ok(Time::Integer(345_600_000_000_000)));
    assert!(integers.convert_origin(Some(Time::Number(1.0)), false).is_err());
}

#[test]
fn decimal_bounds_are_exact() {
    let grid = Grid::new(Time::Number(0.0), Time::Number(0.1), Some(Time::Number(0.25)));
    assert_eq!(grid.next_end(Time::Number(0.2), false), Some(Time::Number(0.3)));
    assert_eq!(grid.window_start(Time::Number(0.4)), Some(Time::Number(0.15)));
    assert_eq!(grid.next_start(Time::Number(0.3), false), Some(Time::Number(0.35)));
}

#[test]
fn integer_bounds_do_not_overflow() {
    let grid = Grid::new(Time::Integer(0), Time::Integer(10), Some(Time::Integer(10)));
    assert_eq!(grid.next_end(Time::Integer(i64::MAX - 3), false), None);
    assert_eq!(grid.window_start(grid.next_end(Time::Integer(i64::MIN), true).unwrap()), None);
}

fn fraction_strategy() -> impl Strategy<Value = f64> {
    (1..2000i32, prop::sample::select(&[1.0, 3.0, 10.0, 60.0, 7e3, 1e9][..]))
        .prop_map(|(numerator, denominator)| f64::from(numerator) / denominator)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_window_starts_exactly_where_an_earlier_one_ended(
        slide in fraction_strategy(),
        origin in fraction_strategy(),
        base in prop::sample::select(&[0.0, -1e3, 1.7e9, 1.7e12][..]),
        is_origin_near_base: bool,
        slide_count in 1..4usize,
    ) {
        // Where numbers are nearly as far apart as ticks, only tumbling windows can still tile.
        let slide_count = if slide < base * 1e-14 { 1 } else { slide_count };
        let origin = Time::Number(origin + if is_origin_near_base { base } else { 0.0 });
        let grid = Grid::new(origin, Time::Number(slide), Some(Time::Number(slide * slide_count as f64)));
        let mut ends = vec![grid.next_end(Time::Number(base), true).unwrap()];
        for index in 1..12 {
            ends.push(grid.next_end(ends[index - 1], false).unwrap());
            prop_assert!(ends[index] > ends[index - 1]);
            if index >= slide_count {
                prop_assert_eq!(grid.window_start(ends[index]), Some(ends[index - slide_count]));
            }
        }
    }
}
