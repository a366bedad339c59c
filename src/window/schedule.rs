//! When a query reports.

use crate::time::{Grid, Time};

#[derive(Clone)]
pub enum Schedule {
    /// At every arrival.
    Continuous,
    /// At every `slide`-th arrival.
    CountBased { slide: usize, remaining: usize },
    /// At the ticks `origin + k * slide`.
    TimeBased(Box<TickSchedule>),
    /// When a session closes.
    Sessions,
}

#[derive(Clone, Default)]
pub struct TickSchedule {
    /// The grid and its slide. `None` until the first timestamp determines the time unit.
    pub grid: Option<(Grid, Time)>,
    /// `None` before the first time, and after the last tick.
    pub next: Option<Time>,
    /// Whether the window had tuples at the last tick. An empty window is reported only after such
    /// a tick.
    pub last_tick_had_rows: bool,
    /// The time of the query's first tuple.
    pub first_arrival: Option<Time>,
}

impl Schedule {
    /// At the arrivals number `origin + k * slide`, counted from 1.
    pub fn count_based(slide: usize, origin: i64) -> Self {
        let remaining = origin.wrapping_sub(1).rem_euclid(slide as i64) as usize + 1;
        Self::CountBased { slide, remaining }
    }

    pub fn is_continuous(&self) -> bool {
        matches!(self, Self::Continuous)
    }

    /// Whether reports are triggered by time rather than by arrivals.
    pub fn has_ticks(&self) -> bool {
        matches!(self, Self::TimeBased(_) | Self::Sessions)
    }

    /// The time of the first tuple of a periodic time query.
    pub fn first_arrival(&self) -> Option<Time> {
        if let Self::TimeBased(ticks) = self { ticks.first_arrival } else { None }
    }

    /// Counts an arrival, and returns whether it triggers a report.
    pub fn count_arrival(&mut self) -> bool {
        match self {
            Self::Continuous => true,
            Self::TimeBased(_) | Self::Sessions => false,
            Self::CountBased { slide, remaining } => {
                let is_due = *remaining == 1;
                *remaining = if is_due { *slide } else { *remaining - 1 };
                is_due
            }
        }
    }

    /// The upper bound of time windows: the next tick of a periodic query, or else `event_time`.
    pub fn window_end(&self, event_time: Option<Time>) -> Option<Time> {
        match self {
            Self::TimeBased(ticks) => ticks.next.or(event_time),
            _ => event_time,
        }
    }
}

impl TickSchedule {
    /// Sets `next` to the first tick after `time`, or at it if `inclusive`.
    pub fn skip_to(&mut self, time: Time, inclusive: bool) {
        self.next = self.grid.as_ref().and_then(|(grid, _)| grid.next_end(time, inclusive));
    }
}
