//! Time, tuple, partitioned and session windows.
//!
//! A window stores no tuples itself. It is a span of positions in each of several logs, which it
//! shares with other windows, and it turns a micro-batch into a list of insertions and removals.

mod bounds;
mod changes;
mod contents;
mod fast_path;
mod log;
mod partitions;
mod schedule;

pub use changes::{ChangeLog, MicroBatch};
pub use contents::WindowContents;
pub use partitions::{NO_POSITION, Partitions};
pub use schedule::Schedule;

use crate::aggregate::{Change, Retention};
use crate::column::{RowId, Table};
use crate::time::{Closed, Time};
use crate::tuple::{trim, trim_queue};
use bounds::TimeBounds;
use contents::LastReport;
use log::Log;

use std::collections::VecDeque;

/// The rule that determines a window's contents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowShape {
    /// The last N tuples of each partition, or all tuples if `None`.
    Rows(Option<usize>),
    Range(Closed),
    Session,
}

/// The logs and the table that store a window's tuples.
#[derive(Clone, Copy)]
pub struct RowSource<'a> {
    pub partitions: &'a Partitions,
    pub table: &'a Table,
}

/// `count` tuples of a log from position `start` on, excluding those from before the window's
/// epoch.
#[derive(Clone, Copy, Default)]
struct LogSpan {
    start: u64,
    count: u64,
}

impl LogSpan {
    fn extend_to(&mut self, position: u64) {
        if self.count == 0 {
            self.start = position;
        }
        self.count += 1;
    }

    fn first_position(self) -> u64 {
        if self.count > 0 { self.start } else { NO_POSITION }
    }

    /// The oldest tuple. `epoch` is 0 if the window has seen every arrival since its first.
    #[inline(always)] // See `Window::evict_if_full`.
    fn oldest_row(&mut self, log: &Log, table: &Table, epoch: u32) -> Option<RowId> {
        while self.count > 0 {
            let row = log.get(self.start);
            if epoch == 0 || table.header(row).epoch >= epoch {
                return Some(row);
            }
            self.start += 1;
        }
        None
    }

    fn pop(&mut self) {
        (self.start, self.count) = (self.start + 1, self.count - 1);
    }
}

/// Tuples of a periodic window that expire at the same tick.
#[derive(Clone)]
struct Slice {
    first_time: Time,
    /// The start of the first window that excludes these tuples.
    end: Option<Time>,
    count: u64,
}

#[derive(Clone)]
pub struct Window {
    pub stream: usize,
    pub partitions: usize,
    pub shape: WindowShape,
    /// For a session, `range` is the gap.
    pub bounds: TimeBounds,
    /// Whether it tells the result of expired slices, as well as of the expired tuples that it stores.
    is_sliced: bool,
    /// Whether arriving tuples are stored in the logs. It may be set at any time.
    pub stores_tuples: bool,
    /// The window's index in a join, which replaces the partition as the queue of its changes.
    pub input: Option<u32>,
    /// The number of tuples, over all partitions.
    pub row_count: u64,
    /// The time of the last tuple to enter a time window.
    pub newest_time: Option<Time>,
    /// The minimum epoch of visible tuples, or 0 until the window has skipped a micro-batch.
    epoch: u32,
    /// The window's span in each log.
    spans: Vec<LogSpan>,
    /// Tuples on an open upper bound. They are inserted when the bound advances.
    pending: LogSpan,
    slices: VecDeque<Slice>,

    last_report: LastReport,
}

impl Window {
    pub fn new(stream: usize, partitions: usize, shape: WindowShape, retention: Retention) -> Self {
        Self {
            stream,
            partitions,
            shape,
            bounds: TimeBounds::new(if let WindowShape::Range(closed) = shape {
                closed
            } else {
                Closed::Both
            }),
            is_sliced: retention == Retention::Slices,
            stores_tuples: retention == Retention::Values,
            input: None,
            row_count: 0,
            newest_time: None,
            epoch: 0,
            spans: vec![LogSpan::default()],
            pending: LogSpan::default(),
            slices: VecDeque::new(),

            last_report: LastReport::default(),
        }
    }

    /// The storage width that the window needs, or 0 if that is not fixed.
    pub fn rows(&self) -> usize {
        if let WindowShape::Rows(Some(rows)) = self.shape { rows } else { 0 }
    }

    pub fn has_pending_rows(&self) -> bool {
        self.pending.count > 0
    }

    pub fn is_sliced(&self) -> bool {
        self.is_sliced
    }

    /// Whether it is a time window that excludes its lower bound.
    pub fn has_open_start(&self) -> bool {
        self.shape == WindowShape::Range(Closed::Right)
    }

    /// The first position in `log` that the window still needs.
    pub fn first_retained_position(&self, log: usize) -> u64 {
        let span = self.spans.get(log);
        span.map_or(NO_POSITION, |span| span.first_position()).min(self.pending.first_position())
    }

    /// Evicts the oldest tuple of a full tuple window, before the micro-batch's row at `index`
    /// arrives.
    #[inline(always)] // Part of the per-row loop, with `evict_expired` and `process_arrival`.
    pub fn evict_if_full(&mut self, source: RowSource, index: usize, changes: &mut ChangeLog) {
        let log = source.partitions.staged_positions[index].log;
        if let (WindowShape::Rows(Some(rows)), Some(span)) = (self.shape, self.spans.get_mut(log))
            && span.count == rows as u64
            && let Some(row) =
                span.oldest_row(&source.partitions.logs[log], source.table, self.epoch)
        {
            span.pop();
            self.remove_row(row, log, source.table, changes);
        }
    }

    /// Evicts the tuples that are before the time window that ends at `end`.
    #[inline(always)] // See `evict_if_full`.
    pub fn evict_expired(&mut self, source: RowSource, end: Time, changes: &mut ChangeLog) {
        if !matches!(self.shape, WindowShape::Range(_)) || self.bounds.range.is_none() {
            return;
        }
        self.bounds.advance_to(end);
        if self.is_sliced {
            self.expire_slices(end, changes);
        }
        let RowSource { partitions, table } = source;
        while let Some(row) = self.spans[0].oldest_row(&partitions.logs[0], table, self.epoch)
            && let Some(time) = table.header(row).time
            && self.bounds.has_expired(time, end)
        {
            self.spans[0].pop();
            self.remove_row(row, 0, table, changes);
        }
    }

    /// Inserts the pending tuples that are within the upper bound `end`. Those that have already
    /// expired are dropped, unless `will_expire` says that the caller evicts them.
    pub fn insert_pending(
        &mut self,
        source: RowSource,
        end: Time,
        will_expire: bool,
        changes: &mut ChangeLog,
    ) {
        let RowSource { partitions, table } = source;
        while let Some(row) = self.pending.oldest_row(&partitions.logs[0], table, self.epoch)
            && let header = table.header(row)
            && let Some(time) =
                header.time.filter(|&time| self.bounds.closed.has_entered(time, end))
        {
            let position = self.pending.start;
            self.pending.pop();
            if will_expire || !self.bounds.has_expired(time, end) {
                self.record_time(time, changes);
                self.extend_span(0, position, header.order);
                changes.record_insert(self.input.unwrap_or(0), row);
            }
        }
    }

    /// Processes the row of `batch` at `index`. A time window ends at `end`.
    #[inline(always)] // See `evict_if_full`.
    pub fn process_arrival(
        &mut self,
        source: RowSource,
        batch: &MicroBatch,
        index: usize,
        end: Option<Time>,
        changes: &mut ChangeLog,
    ) {
        let log_position = &source.partitions.staged_positions[index];
        let order = batch.order + index as u64;
        let is_inserted = match (self.shape, batch.times[index], end) {
            (WindowShape::Range(closed), Some(time), Some(end))
                if closed == Closed::Left && end <= time =>
            {
                self.pending.extend_to(log_position.position);
                false
            }
            (WindowShape::Range(_), Some(time), Some(end)) => {
                let is_inserted = !self.bounds.has_expired(time, end);
                if is_inserted {
                    self.record_time(time, changes);
                }
                is_inserted
            }
            _ => true,
        };
        if is_inserted {
            self.extend_span(log_position.log, log_position.position, order);
            changes.record_insert(self.input.unwrap_or(log_position.log as u32), batch.rows[index]);
        }
        log_position.retain_from(self.first_retained_position(log_position.log));
    }

    /// Adds `batch` to the open sessions of a window that stores its tuples.
    pub fn store_batch(&mut self, source: RowSource, batch: &MicroBatch) {
        if !self.stores_tuples {
            return;
        }
        for (log_position, order) in source.partitions.staged_positions.iter().zip(batch.order..) {
            self.extend_span(log_position.log, log_position.position, order);
            log_position.retain_from(self.first_retained_position(log_position.log));
        }
    }

    /// Drops the tuples in `log`, whose session has closed.
    pub fn clear_log(&mut self, log: usize) {
        if let Some(span) = self.spans.get_mut(log) {
            self.row_count -= std::mem::take(span).count;
        }
        while self.spans.len() > 1 && self.spans.pop_if(|span| span.count == 0).is_some() {}
        trim(&mut self.spans);
    }

    /// Skips a micro-batch that was pushed before the query's `epoch`.
    pub fn skip_batch(&mut self, source: RowSource, epoch: u32) {
        self.epoch = epoch;
        source.partitions.staged_positions.iter().for_each(|log_position| {
            log_position.retain_from(self.first_retained_position(log_position.log))
        });
    }

    #[inline(always)] // See `evict_if_full`.
    fn record_time(&mut self, time: Time, changes: &mut ChangeLog) {
        self.newest_time = Some(time);
        if !self.is_sliced {
            return;
        }
        match self.slices.back_mut() {
            Some(slice) if !matches!(slice.end, Some(end) if !self.bounds.is_before_start(time, end)) =>
            {
                slice.count += 1;
            }
            _ => self.start_slice(time, changes),
        }
    }

    fn start_slice(&mut self, first_time: Time, changes: &mut ChangeLog) {
        let end = self.bounds.first_start_after(first_time);
        self.slices.push_back(Slice { first_time, end, count: 1 });
        changes.steps.push(Change::StartSlice);
    }

    fn expire_slices(&mut self, end: Time, changes: &mut ChangeLog) {
        while let Some(slice) =
            self.slices.pop_front_if(|slice| self.bounds.has_expired(slice.first_time, end))
        {
            self.row_count -= slice.count;
            changes.steps.push(Change::RemoveSlice);
        }
        trim_queue(&mut self.slices);
    }

    fn extend_span(&mut self, log: usize, position: u64, order: u64) {
        if self.stores_tuples {
            if log >= self.spans.len() {
                self.spans.resize(log + 1, LogSpan::default());
            }
            self.spans[log].extend_to(position);
        }
        self.row_count += 1;
        self.last_report.record_insert(order);
    }

    fn remove_row(&mut self, row: RowId, log: usize, table: &Table, changes: &mut ChangeLog) {
        self.row_count -= u64::from(!self.is_sliced);
        self.last_report.record_remove(row, table);
        changes.record_remove(self.input.unwrap_or(log as u32), row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::column::{Batch, RowHeader};
    use crate::storage::Model;
    use crate::time::Grid;

    /// Processes one micro-batch in a window that ends at `end`. Returns the steps and the stored
    /// tuple count.
    fn process_batch(
        mut window: Window,
        keys: &[i32],
        times: &[f64],
        end: Option<f64>,
    ) -> (Vec<Change>, usize) {
        let batch = Batch {
            len: times.len(),
            columns: vec![keys.iter().copied().collect()],
            allocated_bytes: 0,
        };
        let times: Vec<_> = times.iter().map(|&time| Some(Time::Number(time))).collect();
        let (mut table, mut rows, mut changes) =
            (Table::default(), Vec::new(), ChangeLog::default());
        let header = |row: usize| RowHeader { time: times[row], ..RowHeader::default() };
        table.insert(&batch, 0..batch.len, &[0], &mut rows, header);
        let mut partitions =
            Partitions::new(Model::Circular, if keys.is_empty() { &[] } else { &[0] });
        partitions.add_reader(window.rows());
        partitions.stage_rows(&rows, &table);
        let source = RowSource { partitions: &partitions, table: &table };
        let micro_batch = MicroBatch { stream: 0, rows: &rows, times: &times, order: 0, epoch: 0 };
        for (index, &time) in times.iter().enumerate() {
            let end = end.map(Time::Number).or(time);
            window.evict_if_full(source, index, &mut changes);
            window.evict_expired(source, end.unwrap(), &mut changes);
            window.process_arrival(source, &micro_batch, index, end, &mut changes);
        }
        partitions.commit_staged(&rows, &mut table);
        table.release(&rows);
        (changes.steps, table.len())
    }

    #[test]
    fn each_partition_evicts_its_own_oldest_row() {
        use Change::{Insert, Remove};
        let window = Window::new(0, 0, WindowShape::Rows(Some(1)), Retention::Values);
        let steps = vec![Insert(0), Insert(1), Remove(1), Insert(1), Remove(0), Insert(0)];
        assert_eq!(process_batch(window, &[7, 8, 8, 7], &[0.0; 4], None), (steps, 2));
    }

    #[test]
    fn slices_start_at_later_window_starts() {
        use Change::{Insert, StartSlice};
        let mut window = Window::new(0, 0, WindowShape::Range(Closed::Left), Retention::Slices);
        let [origin, slide, range] = [0.0, 4.0, 6.0].map(Time::Number);
        window.bounds.range = Some(range);
        window.bounds.grid = Some(Grid::new(origin, slide, Some(range)).into());
        // The next window starts at 2, and the tuple at 4 waits for it.
        let steps = vec![StartSlice, Insert(0), Insert(0), StartSlice, Insert(0)];
        assert_eq!(process_batch(window, &[], &[0.0, 1.0, 2.0, 4.0], Some(4.0)), (steps, 1));
    }
}
