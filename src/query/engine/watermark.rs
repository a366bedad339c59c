//! The watermark, which decides whether a tuple is late.

use crate::error::{Detail, Error, Result, error};
use crate::query::event_time::EventTime;
use crate::time::{Instant, Time, Timescale};
use crate::tuple::Value;

#[derive(Clone, Copy, Default)]
pub struct Watermark {
    /// An earlier tuple is late. Equals `max_time` minus the slack, unless advanced explicitly.
    pub event_time: EventTime,
    pub max_time: Option<Time>,
    /// Fixed by the first timestamp.
    pub scale: Option<Timescale>,
    /// The largest slack of any stream, if above 0.
    pub slack: Option<Time>,
    /// True if input timestamps are dates, in which case output timestamps are too.
    pub outputs_dates: bool,
    /// Whether timestamps are arrival counts. `None` before the first timestamp.
    pub counts_arrivals: Option<bool>,
    pub accepted_count: u64,
}

impl Watermark {
    /// Rejects a `time` that is more than `max_ahead` past `max_time`.
    pub fn check_time(&self, time: Time, is_date: bool, max_ahead: Option<Time>) -> Result<()> {
        match max_ahead.zip(self.max_time) {
            Some((limit, newest)) if time > newest && newest.compare_age(time, limit).is_gt() => {
                Err(error!(
                    Range,
                    "too-far-ahead",
                    "a tuple at time {time} is more than maxAhead past the newest time, {newest}; after an idle period, call advanceTo first",
                    time = to_time_detail(time, is_date),
                    newest = to_time_detail(newest, self.outputs_dates)
                ))
            }
            _ => Ok(()),
        }
    }

    /// The watermark implied by a tuple at `time`.
    pub fn compute_event_time(&self, time: Time) -> EventTime {
        EventTime {
            time: Some(self.slack.map_or(time, |slack| time.minus(slack))),
            is_closed: false,
        }
    }

    /// Advances the watermark for one validated tuple.
    #[inline(always)] // Specializes the body for numeric timestamps.
    pub fn observe_time(&mut self, time: Option<(Time, bool)>, is_arrival_count: bool) {
        self.accepted_count += 1;
        if let Some((time, is_date)) = time {
            (self.outputs_dates, self.counts_arrivals) = (is_date, Some(is_arrival_count));
            if self.max_time.is_none_or(|newest| newest < time) {
                self.max_time = Some(time);
            }
            self.event_time.advance(self.compute_event_time(time));
        }
    }

    /// Advances the watermark for validated, non-decreasing `times`. Only the last affects it.
    pub fn observe_sorted_times(&mut self, times: &[f64]) {
        if let [earlier_times @ .., last] = times {
            self.accepted_count += earlier_times.len() as u64;
            self.observe_time(Some((Time::Number(*last), false)), false);
        }
    }

    pub fn increase_slack(&mut self, slack: Time) {
        if slack.to_f64() > 0.0 && Some(slack) > self.slack {
            self.slack = Some(slack);
        }
    }

    /// `closed_windows` has an entry for each query that drops the tuple at `time`: the bounds of its
    /// last window, if the query judges lateness by window.
    #[cold]
    pub fn create_late_error(
        &self,
        time: Time,
        is_date: bool,
        closed_windows: &[Option<[Time; 2]>],
    ) -> Error {
        let to_detail = |time| to_time_detail(time, self.outputs_dates);
        let (clock, time) =
            (to_detail(self.event_time.time.unwrap_or(time)), to_time_detail(time, is_date));
        let error = match closed_windows.iter().flatten().next() {
            Some(&[start, end]) => error!(
                Late,
                "late",
                "a tuple at time {time} is late: its window from {start} to {end} has closed, and the watermark is at {clock}; allowedLateness keeps a window open for longer",
                time,
                clock,
                start = to_detail(start),
                end = to_detail(end)
            ),
            None if self.event_time.is_closed => error!(
                Late,
                "late",
                "a tuple at time {time} is late: advanceTo has closed every time up to {clock}",
                time,
                clock
            )
            .with_detail("closedBy", "advanceTo"),
            None => error!(
                Late,
                "late",
                "a tuple at time {time} is late: the watermark is at {clock}; a stream's slack lets tuples come out of order",
                time,
                clock
            ),
        };
        if closed_windows.iter().all(Option::is_none) {
            return error;
        }
        let to_list = |bounds: &Option<[Time; 2]>| {
            Detail::List(bounds.iter().flatten().copied().map(to_detail).collect())
        };
        error.with_detail("windows", Detail::List(closed_windows.iter().map(to_list).collect()))
    }
}

#[inline(never)] // Limits code size.
fn to_time_detail(time: Time, is_date: bool) -> Detail {
    (&Value::from_time(time, is_date)).into()
}
