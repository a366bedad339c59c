//! Fast paths that process many rows of a micro-batch at once, where the general path would
//! examine every window for each row.

use super::{ChangeLog, LogSpan, MicroBatch, RowSource, Window, WindowShape};
use crate::aggregate::Change;
use crate::time::{Closed, Time};
use crate::tuple::append;

impl Window {
    /// Processes `batch` with a report at each arrival. Returns false, with no effect, if the
    /// window does not qualify.
    pub fn try_fast_path(
        &mut self,
        source: RowSource,
        batch: &MicroBatch,
        changes: &mut ChangeLog,
    ) -> bool {
        let RowSource { partitions, table } = source;
        if let (true, WindowShape::Rows(Some(rows))) = (partitions.is_partitioned(), self.shape)
            && self.epoch == 0
        {
            self.slide_partitions(source, rows as u64, batch, changes);
            return true;
        }
        if self.epoch > 0 || self.row_count == 0 {
            return false;
        }
        // The inserted and the removed rows are two slices of the log.
        let (log, staged_positions, start) =
            (&partitions.logs[0], &partitions.staged_positions, self.spans[0].start);
        let mut oldest_position = start;
        match (self.shape, self.bounds.range) {
            (WindowShape::Rows(Some(rows)), _) if rows as u64 == self.row_count => {
                for log_position in staged_positions {
                    oldest_position += 1;
                    changes.steps.extend([Change::Remove(0), Change::Insert(0), Change::Emit]);
                    log_position.retain_from(oldest_position);
                }
            }
            // With these bounds, an arriving tuple is always in the window.
            (WindowShape::Range(closed @ (Closed::Both | Closed::Right)), Some(range))
                if range.to_f64() > 0.0 =>
            {
                let first_staged = log.end();
                let time_at = |position: u64| match position.checked_sub(first_staged) {
                    Some(index) => batch.times[index as usize],
                    None => table.header(log.get(position)).time,
                };
                let is_expired = |time, now| match (time, now, range) {
                    (Some(Time::Number(time)), Some(Time::Number(now)), Time::Number(range)) => {
                        closed.has_expired(time, now, range)
                    }
                    _ => self.is_expired(time, now),
                };
                let mut oldest_time = time_at(oldest_position);
                for (log_position, &now) in staged_positions.iter().zip(batch.times) {
                    while oldest_position < log_position.position && is_expired(oldest_time, now) {
                        oldest_position += 1;
                        oldest_time = time_at(oldest_position);
                        changes.steps.push(Change::Remove(0));
                    }
                    changes.steps.extend([Change::Insert(0), Change::Emit]);
                    log_position.retain_from(oldest_position);
                }
            }
            _ => return false,
        }
        log.copy_rows(start, (oldest_position - start) as usize, &mut changes.removed_rows);
        append(&mut changes.inserted_rows, batch.rows);
        append(&mut changes.times, batch.times);
        self.row_count = self.row_count + batch.rows.len() as u64 - (oldest_position - start);
        (self.spans[0].start, self.spans[0].count) = (oldest_position, self.row_count);
        self.last_report.record_insert(batch.order + batch.rows.len() as u64 - 1);
        true
    }

    /// Processes `batch` in a partitioned window of `width` rows, with a report at each arrival.
    fn slide_partitions(
        &mut self,
        source: RowSource,
        width: u64,
        batch: &MicroBatch,
        changes: &mut ChangeLog,
    ) {
        let partitions = source.partitions;
        if self.spans.len() < partitions.logs.len() {
            self.spans.resize(partitions.logs.len(), LogSpan::default());
        }
        for log_position in &partitions.staged_positions {
            let (span, queue) = (&mut self.spans[log_position.log], log_position.log as u32);
            if span.count == width {
                changes.record_remove(queue, partitions.logs[log_position.log].get(span.start));
                span.start += 1;
            } else {
                span.extend_to(log_position.position);
                self.row_count += 1;
            }
            changes.steps.extend([Change::Insert(queue), Change::Emit]);
            log_position.retain_from(span.start);
        }
        append(&mut changes.inserted_rows, batch.rows);
        append(&mut changes.times, batch.times);
        self.last_report.record_insert(batch.order + batch.rows.len() as u64 - 1);
    }

    /// Inserts the rows of `batch` from index `start` on that belong to the newest slice, and returns
    /// their count. The window ends at `end`, and must store no tuples.
    pub fn append_to_slice(
        &mut self,
        batch: &MicroBatch,
        start: usize,
        end: Time,
        changes: &mut ChangeLog,
    ) -> usize {
        let bounds = &self.bounds;
        let Some(slice) = self.slices.back_mut().filter(|_| !self.stores_tuples) else { return 0 };
        let is_in_slice = |time: Time| {
            bounds.closed.has_entered(time, end)
                && slice.end.is_none_or(|slice_end| bounds.is_before_start(time, slice_end))
        };
        let count = batch.times[start..].partition_point(|time| time.is_some_and(is_in_slice));
        if count > 0 {
            slice.count += count as u64;
            self.row_count += count as u64;
            self.newest_time = batch.times[start + count - 1];
            self.last_report.record_insert(batch.order + (start + count - 1) as u64);
            changes.steps.resize(changes.steps.len() + count, Change::Insert(0));
            changes.inserted_rows.extend_from_slice(&batch.rows[start..start + count]);
        }
        count
    }

    #[inline(never)] // Keeps the loop over numbers small.
    fn is_expired(&self, time: Option<Time>, now: Option<Time>) -> bool {
        matches!((time, now), (Some(time), Some(now)) if self.bounds.has_expired(time, now))
    }
}
