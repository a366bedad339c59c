//! Turns arrivals and time advances into the insertions, removals and reports of a query's windows.

use super::QueryExecutor;
use crate::aggregate::Change;
use crate::query::context::TupleStore;
use crate::time::{Closed, Time};
use crate::window::{ChangeLog, MicroBatch, Schedule, Window};

impl QueryExecutor {
    /// Appends to `changes` the steps that `micro_batch` causes.
    #[inline(never)] // The loop setup would slow the fast path of `process_batch`.
    pub(super) fn slide_windows(
        &mut self,
        micro_batch: &MicroBatch,
        store: &TupleStore,
        changes: &mut ChangeLog,
    ) {
        if let Schedule::TimeBased(ticks) = &mut self.schedule {
            ticks.first_arrival = ticks.first_arrival.or(micro_batch.times[0]);
        }
        let has_ticks = self.schedule.has_ticks();
        let reads_stream = |window: &&mut Window| window.stream == micro_batch.stream;
        let mut index = 0;
        while let Some(&now) = micro_batch.times.get(index) {
            let end = self.schedule.window_end(now);
            // A periodic window moves only at its ticks, but may not have had one yet.
            let target = end.filter(|_| index == 0 || !has_ticks);
            if let Some(end) = target.filter(|_| self.physical_plan.tracks_expiry) {
                self.record_checkpoint(end, store, changes);
            }
            // Remove before inserting, so that a join creates no transient match.
            for window in self.windows.iter_mut().filter(reads_stream) {
                window.evict_if_full(store.get_source(window), index, changes);
            }
            if let Some(end) = target {
                move_windows(&mut self.windows, end, store, changes);
            }
            for window in self.windows.iter_mut().filter(reads_stream) {
                window.process_arrival(store.get_source(window), micro_batch, index, end, changes);
            }
            index += 1;
            if self.schedule.count_arrival() {
                changes.record_emit(now);
                if !self.schedule.is_continuous() {
                    self.windows.iter_mut().for_each(|window| window.record_report(true));
                }
            } else if let ([window], Some(end)) = (&mut self.windows[..], end) {
                index += window.append_to_slice(micro_batch, index, end, changes);
            }
        }
    }

    /// Moves the time windows to `end`.
    pub(super) fn move_windows(&mut self, end: Time, store: &TupleStore, changes: &mut ChangeLog) {
        if self.physical_plan.tracks_expiry {
            self.record_checkpoint(end, store, changes);
        }
        move_windows(&mut self.windows, end, store, changes);
    }

    /// If `end` is a new time, moves the windows to just before it and adds a checkpoint step.
    fn record_checkpoint(&mut self, end: Time, store: &TupleStore, changes: &mut ChangeLog) {
        if self.checkpoint_time.replace(end) == Some(end) {
            return;
        }
        // A tuple on an open lower bound is still in the window just before `end`.
        let set_open_bounds = |windows: &mut [Window], closed| {
            for window in windows.iter_mut().filter(|window| window.has_open_start()) {
                window.bounds.closed = closed;
            }
        };
        set_open_bounds(&mut self.windows, Closed::Both);
        move_windows(&mut self.windows, end, store, changes);
        set_open_bounds(&mut self.windows, Closed::Right);
        changes.steps.push(Change::Checkpoint);
    }
}

fn move_windows(windows: &mut [Window], end: Time, store: &TupleStore, changes: &mut ChangeLog) {
    // Apply changes in timestamp order where possible, so that rounding does not depend on how
    // often the window is advanced.
    if let [window] = windows
        && window.has_pending_rows()
        && window.bounds.grid.is_none()
    {
        window.insert_pending(store.get_source(window), end, true, changes);
    }
    for window in windows.iter_mut() {
        window.evict_expired(store.get_source(window), end, changes);
    }
    for window in windows.iter_mut().filter(|window| window.has_pending_rows()) {
        window.insert_pending(store.get_source(window), end, false, changes);
    }
}
