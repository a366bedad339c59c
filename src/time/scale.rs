//! The unit of a series of timestamps, and the conversion of durations to it.

use super::{Duration, Time, TimeUnit};
use crate::error::{Result, error};

/// The type and unit of a series of timestamps, determined by its first timestamp.
#[derive(Clone, Copy, Debug)]
pub struct Timescale {
    first: Time,
    is_date: bool,
    unit: Option<TimeUnit>,
}

impl Timescale {
    /// `unit` is the `timeUnit` option. Dates need none.
    pub fn new(first: Time, is_date: bool, unit: Option<TimeUnit>) -> Self {
        Self { first, is_date, unit }
    }

    /// Whether the times are dates.
    pub fn is_date(&self) -> bool {
        self.is_date
    }

    /// Whether the times are integers.
    pub fn is_integer(&self) -> bool {
        self.first.is_integer()
    }

    /// The unit of the timestamps.
    pub fn unit(&self) -> TimeUnit {
        match self.unit {
            Some(unit) if !self.is_date => unit,
            _ if self.is_integer() => TimeUnit::Nanoseconds,
            _ => TimeUnit::Milliseconds,
        }
    }

    /// Converts `duration` to the unit of the timestamps. Errors name the option `name`.
    pub fn convert_duration(&self, name: &str, duration: Duration) -> Result<Time> {
        if duration.has_unit() && duration.number() > 0.0 && !self.has_known_unit() {
            return Err(error!(
                Range,
                "time-unit-needed",
                "{name} has a unit, but the unit of the time {time} is unknown; set timeUnit to what the times count: \"s\", \"ms\", \"us\" or \"ns\"",
                name,
                time = self.first.to_string()
            ));
        }
        if self.is_integer() {
            return duration.as_integer(name, self.unit()).map(Time::Integer);
        }
        if self.is_date {
            return Ok(duration.to_date_span());
        }
        Ok(Time::Number(duration.as_number(self.unit()).min(f64::MAX)))
    }

    /// Without `timeUnit`, only dates, Unix milliseconds and bigint Unix nanoseconds have a unit.
    fn has_known_unit(&self) -> bool {
        let unix_times = if self.is_integer() { 1e17..f64::INFINITY } else { 1e11..1e14 };
        self.is_date || self.unit.is_some() || unix_times.contains(&self.first.to_f64())
    }

    /// Returns an error if `time` is not comparable with the first timestamp.
    #[inline]
    pub fn check_time(&self, time: Time, is_date: bool) -> Result<()> {
        if time.is_integer() == self.is_integer() && is_date == self.is_date {
            return Ok(());
        }
        self.check_mixed_types(time)
    }

    #[cold]
    fn check_mixed_types(&self, time: Time) -> Result<()> {
        if time.is_integer() != self.is_integer() {
            return Err(error!(
                Type,
                "mixed-times",
                "times must all be bigints, or none; got {time} after {first}",
                time = time.to_string(),
                first = self.first.to_string()
            ));
        }
        match self.unit {
            None | Some(TimeUnit::Milliseconds) => Ok(()),
            _ => Err(error!(
                Type,
                "dates-with-time-unit",
                "dates can be mixed with number times only where timeUnit is \"ms\""
            )),
        }
    }

    /// Converts the `origin` option to the type and unit of the timestamps. The default is 0, and a
    /// date is valid for timestamps of any type.
    pub fn convert_origin(&self, origin: Option<Time>, is_date: bool) -> Result<Time> {
        let zero = if self.is_integer() { Time::Integer(0) } else { Time::Number(0.0) };
        let Some(origin) = origin.filter(|origin| origin.to_f64() != 0.0) else { return Ok(zero) };
        let unit = 10i128.pow(self.unit().exponent() as u32);
        match (is_date, origin.nanoseconds()) {
            (true, time) if self.is_integer() => {
                if let (0, Ok(time)) = (time % unit, (time / unit).try_into()) {
                    return Ok(Time::Integer(time));
                }
            }
            (true, time) if self.unit() != TimeUnit::Milliseconds => {
                return Ok(Time::Number((time / unit) as f64 + (time % unit) as f64 / unit as f64));
            }
            _ if origin.is_integer() == self.is_integer() => return Ok(origin),
            _ => {}
        }
        Err(error!(
            Type,
            "mixed-origin",
            "origin {origin} and time {time} must both be bigints, or neither",
            origin = origin.to_string(),
            time = self.first.to_string()
        ))
    }
}
