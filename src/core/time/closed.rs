//! The edges of a time window.

use super::Instant;
use crate::error::{Error, Result, error};
use std::cmp::Ordering;

/// Which edges of a time window belong to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Closed {
    /// `[now - range, now]`.
    #[default]
    Both,
    /// `(now - range, now]`.
    Right,
    /// `[now - range, now)`.
    Left,
}

impl Closed {
    /// Whether `time` is before the lower bound of the window of `range` that ends at `now`.
    #[inline]
    pub fn has_expired<T: Instant>(self, time: T, now: T, range: T) -> bool {
        match time.compare_age(now, range) {
            Ordering::Less => false,
            Ordering::Equal => self == Self::Right,
            Ordering::Greater => true,
        }
    }

    /// Whether `time` is within the upper bound of the window that ends at `now`.
    pub fn has_entered<T: Instant>(self, time: T, now: T) -> bool {
        time < now || time == now && self != Self::Left
    }

    /// The value of the `closed` option.
    pub fn name(self) -> &'static str {
        match self {
            Self::Both => "both",
            Self::Right => "right",
            Self::Left => "left",
        }
    }
}

impl std::str::FromStr for Closed {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let variant =
            [Self::Both, Self::Right, Self::Left].into_iter().find(|closed| closed.name() == name);
        variant.ok_or_else(|| {
            error!(
                Range,
                "unknown-closed",
                "closed must be \"both\", \"right\" or \"left\", got \"{value}\"",
                value = name
            )
        })
    }
}
