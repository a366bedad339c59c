//! The frame of a time window, and its advance over sorted times.

use crate::time::{Closed, Instant};
use std::ops::Range;

/// The extent of a time window relative to the current time.
#[derive(Clone, Copy)]
pub struct RangeFrame<T> {
    pub preceding: T,
    /// Whether the frame also extends `preceding` after the current time.
    pub is_centered: bool,
    pub closed: Closed,
}

impl<T: Instant> RangeFrame<T> {
    pub fn has_entered(self, time: T, now: T) -> bool {
        if !self.is_centered {
            return self.closed.has_entered(time, now);
        }
        // Relative to `time`, the upper bound is a lower bound, which is open if `closed` is
        // `Left`.
        let mirrored_closed =
            if self.closed == Closed::Left { Closed::Right } else { Closed::Both };
        !mirrored_closed.has_expired(now, time, self.preceding)
    }

    pub fn has_expired(self, time: T, now: T) -> bool {
        self.closed.has_expired(time, now, self.preceding)
    }

    /// Advances `bounds` to the frame at `now`, over the sorted times at indices below `end`.
    // Inlined, a batch keeps both positions in registers from one row to the next.
    #[inline(always)]
    pub fn advance(
        self,
        bounds: &mut Range<usize>,
        now: T,
        end: usize,
        time_at: impl Fn(usize) -> T,
    ) {
        while bounds.end < end && self.has_entered(time_at(bounds.end), now) {
            bounds.end += 1;
        }
        while bounds.start < bounds.end && self.has_expired(time_at(bounds.start), now) {
            bounds.start += 1;
        }
    }
}
