//! The mean temperature of each room over the last five minutes.

use sliding_window_lab::query::Engine;
use std::time::{Duration, SystemTime};

fn main() -> sliding_window_lab::Result<()> {
    let mut engine = Engine::default();
    let means = engine
        .query("SELECT room, avg(celsius) AS mean FROM readings [RANGE 5 MINUTES] GROUP BY room")?;

    let start = SystemTime::now();
    for (minute, room, celsius) in [(0, "hall", 18.0), (2, "lab", 20.0), (6, "lab", 23.0)] {
        let time = start + Duration::from_secs(60 * minute);
        let tuple = [("t", time.into()), ("room", room.into()), ("celsius", celsius.into())];
        for report in engine.push("readings", tuple)?.reports {
            for row in report.rows {
                println!("minute {minute}: {} is at {}", row["room"], row["mean"]);
            }
        }
    }

    let lab = engine.get(means, &["lab".into()])?.expect("the lab has readings");
    assert_eq!(lab["mean"], 21.5.into());
    assert_eq!(engine.get(means, &["hall".into()])?, None);
    Ok(())
}
