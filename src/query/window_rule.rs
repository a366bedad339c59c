//! Decides which windows a tuple belongs to in event time, and when they expire.

use super::event_time::EventTime;
use crate::time::{Grid, Time};

/// The maximum number of windows that one tuple may belong to.
pub const MAX_WINDOWS_PER_TUPLE: usize = 100_000;

#[derive(Clone, Copy)]

pub enum Assigner {
    /// Windows that are closed left.
    Periodic(Grid),
    /// Sessions with this gap.
    Sessions(Time),
}

/// A query's windows, with their lengths in the unit of the timestamps.
#[derive(Clone, Copy)]
pub struct WindowRule {
    pub assigner: Assigner,
    /// `None` under CQL's rule, where tuples arrive in order.
    pub lateness: Option<Time>,
}

impl WindowRule {
    pub fn has_sessions(&self) -> bool {
        matches!(self.assigner, Assigner::Sessions(_))
    }

    /// Whether `watermark` has reached the end of the allowed lateness of a window with `end`.
    #[inline(never)] // Limits code size.
    pub fn has_expired(&self, end: Time, watermark: EventTime) -> bool {
        !watermark.is_before(self.lateness.map_or(end, |lateness| end.plus(lateness)))
    }

    /// Whether a tuple at `time`, whose last window has `end`, is dropped. A tuple that is not behind
    /// the watermark never is, even if it falls between two windows.
    #[inline(never)] // Limits code size.
    pub fn drops_tuple(&self, time: Time, end: Time, watermark: EventTime) -> bool {
        !watermark.is_open_at(time) && self.has_expired(end, watermark)
    }

    /// The start and the end of each window of `grid` that contains `time`, in order.
    pub fn list_periodic_windows(grid: &Grid, time: Time) -> impl Iterator<Item = [Time; 2]> {
        let ends =
            std::iter::successors(grid.next_end(time, false), |&end| grid.next_end(end, false));
        ends.map_while(move |end| {
            Some([grid.window_start(end).filter(|&start| start <= time)?, end])
        })
    }
}
