//! The unit of timestamps.

use crate::error::{Error, Result, error};

/// The unit of timestamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// `"s"`.
    Seconds = 9,
    /// `"ms"`.
    Milliseconds = 6,
    /// `"us"`.
    Microseconds = 3,
    /// `"ns"`.
    Nanoseconds = 0,
}

impl TimeUnit {
    /// The unit's length, as a power of ten of nanoseconds.
    pub fn exponent(self) -> i32 {
        self as i32
    }
}

impl std::str::FromStr for TimeUnit {
    type Err = Error;

    fn from_str(value: &str) -> Result<Self> {
        Ok(match value {
            "s" => Self::Seconds,
            "ms" => Self::Milliseconds,
            "us" => Self::Microseconds,
            "ns" => Self::Nanoseconds,
            _ => {
                return Err(error!(
                    Range,
                    "unknown-time-unit",
                    "timeUnit must be \"s\", \"ms\", \"us\" or \"ns\", got \"{value}\"",
                    value
                ));
            }
        })
    }
}
