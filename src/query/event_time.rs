//! Positions in event time, and the parsing of timestamps.

use crate::error::{Error, Result, error};
use crate::time::Time;
use crate::tuple::Value;

#[derive(Clone, Copy, Default)]
pub struct EventTime {
    pub time: Option<Time>,
    /// True if `time` itself is closed: a tuple with that timestamp is late.
    pub is_closed: bool,
}

impl EventTime {
    // Inlined because both predicates run several times per tuple and cost less than a call.
    #[inline(always)]
    pub fn is_before(&self, time: Time) -> bool {
        match &self.time {
            Some(current_time) => *current_time < time,
            None => true,
        }
    }

    /// Returns true if a tuple with timestamp `time` would not be late.
    #[inline(always)]
    pub fn is_open_at(&self, time: Time) -> bool {
        match &self.time {
            Some(current_time) if !self.is_closed => *current_time <= time,
            _ => self.is_before(time),
        }
    }

    /// Returns true if `self` is at or after `deadline`. `None` is never reached.
    #[inline(never)] // Limits code size.
    pub fn has_reached(&self, deadline: Option<Self>) -> bool {
        match deadline {
            Some(Self { time: Some(time), is_closed: true }) => !self.is_open_at(time),
            Some(Self { time: Some(time), .. }) => !self.is_before(time),
            _ => false,
        }
    }

    /// Moves to `target`, unless that is earlier than `self`.
    pub fn advance(&mut self, target: Self) {
        if target.time.is_some_and(|time| self.is_open_at(time)) {
            *self = target;
        }
    }
}

/// Parses `value` as a timestamp, and returns whether it is a date. `name` labels the error.
pub fn parse_time(name: &str, value: &Value) -> Result<(Time, bool)> {
    match value {
        Value::Number(time) if time.is_finite() => Some((Time::Number(*time), false)),
        Value::Integer(time) => Some((Time::Integer(*time), false)),
        Value::Text(text) => Time::parse_iso(text).map(|time| (time, true)),
        _ => value.as_date().map(|time| (time, true)),
    }
    .ok_or_else(|| create_invalid_time_error(name, value))
}

#[cold]
fn create_invalid_time_error(name: &str, value: &Value) -> Error {
    match value {
        Value::Number(_) => {
            error!(
                Range,
                "time-not-finite", "{name} must be a finite time, got {value}", name, value
            )
        }
        _ => error!(
            Type,
            "not-a-time",
            "{name} must be a time: a number, a bigint, a Date or ISO 8601 text, got {value}",
            name,
            value
        ),
    }
}

/// Returns the earlier of `left` and `right`. `None` counts as infinity.
pub fn min_time(left: Option<Time>, right: Option<Time>) -> Option<Time> {
    if left.is_none() || right.is_some() && right < left { right } else { left }
}
