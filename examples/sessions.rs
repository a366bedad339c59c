//! Each user's visits to a site, from clicks that arrive a little out of order.

use sliding_window_lab::column::Column;
use sliding_window_lab::query::{Engine, EngineOptions, StreamOptions};
use sliding_window_lab::time::TimeUnit;
use std::time::Duration;

fn main() -> sliding_window_lab::Result<()> {
    let time_unit = Some(TimeUnit::Seconds);
    let mut engine = Engine::new(EngineOptions { time_unit, ..EngineOptions::default() })?;
    engine
        .stream("clicks", StreamOptions::default().slack(Duration::from_secs(5)).skip_refused())?;
    engine.query(
        "SELECT user, count(*) AS clicks, max(t) - min(t) AS seconds
         FROM clicks [PARTITION BY user SESSION 30 SECONDS] GROUP BY user",
    )?;

    let times = Column::from_iter([0, 12, 10, 25, 90, 20]);
    let users = Column::from_iter(["a", "b", "a", "a", "a", "b"]);
    let outcome = engine.push_all("clicks", [("t", times), ("user", users)])?;
    for (index, error) in &outcome.refused {
        println!("click {index} was rejected: {error}");
    }

    let reports = outcome.reports.into_iter().chain(engine.end().reports);
    let visits: Vec<_> = reports.flat_map(|report| report.rows).collect();
    for visit in &visits {
        println!("{}: {} clicks in {} s", visit["user"], visit["clicks"], visit["seconds"]);
    }
    assert_eq!((visits.len(), outcome.refused.len()), (3, 1));
    Ok(())
}
