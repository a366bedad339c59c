//! The engine as a Rust program uses it. Its results are checked at length through JavaScript.

use sliding_window_lab::CountingAllocator;
use sliding_window_lab::ErrorKind;
use sliding_window_lab::column::Column;
use sliding_window_lab::query::{Engine, EngineOptions, Event, Report, StreamOptions};
use sliding_window_lab::tuple::Value;
use std::alloc::System;
use std::time::{Duration, UNIX_EPOCH};

fn collect_times_and_values(column: &str, reports: &[Report]) -> Vec<(Value, Value)> {
    let rows = |report: &Report| {
        report.rows.iter().map(|row| (report.time.clone(), row[column].clone())).collect::<Vec<_>>()
    };
    reports.iter().flat_map(rows).collect()
}

fn to_value_pairs<const N: usize>(pairs: [(i32, i32); N]) -> [(Value, Value); N] {
    pairs.map(|(time, value)| (time.into(), value.into()))
}

#[global_allocator]
static ALLOCATOR: CountingAllocator<System> = CountingAllocator(System);

#[test]
fn an_engine_moves_to_another_thread() {
    let mut engine = Engine::default();
    engine.query("SELECT sum(x) AS total FROM s [TUMBLE 10]").unwrap();
    let columns = [("t", Column::from_iter([0, 5, 10])), ("x", vec![1.0, 2.0, 4.0].into())];
    let reports = std::thread::spawn(move || {
        [engine.push_all("s", columns).unwrap().reports, engine.end().reports].concat()
    });
    assert_eq!(
        collect_times_and_values("total", &reports.join().unwrap()),
        to_value_pairs([(10, 3), (20, 4)])
    );
}

#[test]
fn system_times_and_durations_are_exact() {
    let mut engine = Engine::default();
    engine.stream("s", StreamOptions::default().slack(Duration::from_nanos(50))).unwrap();
    let query = engine.query("SELECT max(t) - min(t) AS length FROM s").unwrap();
    let tuple_at =
        |nanoseconds| [("t", (UNIX_EPOCH + Duration::new(1_700_000_000, nanoseconds)).into())];
    engine.push("s", tuple_at(100)).unwrap();
    engine.push("s", tuple_at(50)).unwrap();
    assert_eq!(engine.push("s", tuple_at(49)).unwrap_err().kind(), ErrorKind::Late);
    engine.end();
    assert_eq!(engine.current(query).unwrap().rows[0]["length"], 5e-5.into());
}

#[test]
fn batch_is_rejected_atomically_unless_skip_refused_is_set() {
    let batch = || [("t", Column::from_iter([2, 1, 3]))];
    let mut engine = Engine::default();
    engine.query("SELECT count(*) AS n FROM s").unwrap();
    assert_eq!(engine.push_all("s", batch()).unwrap_err().code(), "late");
    engine.stream("s", StreamOptions::default().skip_refused()).unwrap();
    let outcome = engine.push_all("s", batch()).unwrap();
    assert_eq!(collect_times_and_values("n", &outcome.reports), to_value_pairs([(2, 1), (3, 2)]));
    assert_eq!((outcome.refused[0].0, engine.stats().refused), (1, 1));
}

#[test]
fn a_batch_stops_at_the_memory_limit() {
    let options = EngineOptions { memory_limit: 100_000, ..EngineOptions::default() };
    let mut engine = Engine::new(options).unwrap();
    engine.query("SELECT count(*) FROM s [ROWS 5000]").unwrap();
    let outcome = engine.push_all("s", [("t", Column::from_iter(0..5000))]).unwrap();
    let [(index, error)] = &outcome.refused[..] else { panic!("{:?}", outcome.refused) };
    assert_eq!((*index, error.code()), (engine.stats().tuples, "memory-limit"));
}

#[test]
fn select_star_qualifies_fields_by_alias() {
    let mut engine = Engine::default();
    let query = engine.query("SELECT * FROM s AS a JOIN r AS b ON a.id = b.id").unwrap();
    engine.listen(query, false);
    engine.push("s", [("id", 1.into()), ("name", "one".into())]).unwrap();
    assert_eq!(engine.push("r", [("id", 1.into())]).unwrap().reports, []);
    let row = &engine.current(query).unwrap().rows[0];
    assert!(row.iter().map(|(name, _)| name).eq(["a.id", "a.name", "b.id"]));
}

#[test]
fn an_observed_engine_returns_its_events() {
    let mut engine = Engine::default();
    let query = engine.query("SELECT x FROM s [ROWS 1] WHERE x > 0").unwrap();
    engine.observe(true);
    let events = engine.push("s", [("x", 0.into())]).unwrap().events;
    assert_eq!(
        events[1..],
        [Event::Window { query, window: 0, tuple: 0, enters: true, bounds: None }]
    );
}

#[test]
fn a_late_tuple_merges_two_reported_sessions() -> sliding_window_lab::Result<()> {
    use sliding_window_lab::query::{Engine, QueryOptions, Timing};
    use sliding_window_lab::time::Duration;

    let mut engine = Engine::default();
    let allowed_lateness = Some(Duration::from_number("allowed_lateness", 100.0)?);
    let options = QueryOptions { allowed_lateness, ..QueryOptions::default() };
    engine.query_with("SELECT window_start, count(*) AS n FROM s [SESSION 3]", options)?;
    let outcome = engine.push_all("s", [("t", vec![0.0, 6.0, 50.0, 3.0].into())])?;
    let timings: Vec<_> = outcome.reports.iter().filter_map(|report| report.timing).collect();
    assert_eq!(timings, [Timing::OnTime, Timing::OnTime, Timing::Late]);
    let merged = &outcome.reports[2];
    assert_eq!([&merged.rows[0]["window_start"], &merged.rows[0]["n"]], [&0.into(), &3.into()]);
    assert_eq!(merged.replaces, [[0.into(), 3.into()], [6.into(), 9.into()]]);
    Ok(())
}
