//! The bounds of a time window.

use crate::time::{Closed, Grid, Time};

#[derive(Clone, Default)]
pub struct TimeBounds {
    pub closed: Closed,
    /// `None` for UNBOUNDED, and until the first timestamp determines the time unit.
    pub range: Option<Time>,
    /// Gives the lower bound of a periodic window, so that one starts exactly where another ends.
    pub grid: Option<Box<Grid>>,
    /// The upper and the lower bound of a periodic window.
    end: Option<Time>,
    start: Option<Time>,
}

impl TimeBounds {
    pub fn new(closed: Closed) -> Self {
        Self { closed, ..Self::default() }
    }

    pub fn advance_to(&mut self, end: Time) {
        if let Some(grid) = &self.grid
            && self.end != Some(end)
        {
            (self.start, self.end) = (grid.window_start(end), Some(end));
        }
    }

    /// Whether `time` is before the window that ends at `end`. Requires a prior `advance_to(end)`.
    #[inline(always)] // Called three times per tuple, and only a few instructions for numbers.
    pub fn has_expired(&self, time: Time, end: Time) -> bool {
        match (&self.grid, time, end, &self.range) {
            (Some(_), ..) => matches!(self.start, Some(start) if self.is_before_start(time, start)),
            (_, Time::Number(time), Time::Number(end), &Some(Time::Number(range))) => {
                self.closed.has_expired(time, end, range)
            }
            _ => self.has_expired_slow_path(time, end),
        }
    }

    fn has_expired_slow_path(&self, time: Time, end: Time) -> bool {
        self.range.is_some_and(|range| self.closed.has_expired(time, end, range))
    }

    /// Whether `time` is before a window that starts at `start`.
    #[inline(always)] // See `has_expired`.
    pub fn is_before_start(&self, time: Time, start: Time) -> bool {
        if self.closed == Closed::Right { time <= start } else { time < start }
    }

    /// The start of the first periodic window that excludes `time`.
    pub fn first_start_after(&self, time: Time) -> Option<Time> {
        self.grid.as_ref()?.next_start(time, self.closed == Closed::Right)
    }

    /// The lower bound of the window that ends at `end`.
    pub fn window_start(&self, end: Time) -> Option<Time> {
        match &self.grid {
            Some(grid) => grid.window_start(end),
            None => self.range.map(|range| end.minus(range)),
        }
    }
}
