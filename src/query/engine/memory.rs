//! Enforces the memory limit on the bytes that an engine has allocated.
//!
//! The input batch is excluded until it closes. A full engine admits only tuples that let state
//! expire, since otherwise a full window would reject the tuples that drain it.

use super::validation::read_row_time;
use super::{Engine, StreamId};
use crate::column::Batch;
use crate::error::{Error, Result, error};
use crate::host::can_allocate;
use crate::query::event_time::EventTime;
use crate::query::output::NullSink;
use crate::query::result::create_state_too_large_error;
use crate::storage::{MAX_WIDTH, Storage};
use crate::tuple::Value;
use crate::window::{NO_POSITION, Window, WindowShape};
use std::{mem, ops::Range};

/// One more row is admitted at once for each this many free bytes.
const FREE_BYTES_PER_ROW: usize = 1024;

/// A stream is full at this many stored tuples. The rest of a storage's maximum width is for the
/// tuples that let state expire.
const MAX_STREAM_TUPLES: usize = 16_000_000;

/// Above this multiple of the limit, an admitted tuple must reduce the usage, or be small.
const CEILING_FACTOR: f64 = 1.4;

impl Engine {
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn get_memory_limit(&self) -> usize {
        self.options.memory_limit
    }

    /// The bytes that count against the limit, which exclude the open batch.
    pub(super) fn get_used_bytes(&self) -> usize {
        self.account.bytes().saturating_sub(self.input_bytes)
    }

    /// The documented bound on the usage with small batches: 1.5 times the limit.
    fn get_max_bytes(&self) -> usize {
        self.options.memory_limit + self.options.memory_limit / 2
    }

    /// The bytes left until the engine is full: at the limit, or where doubling every vector would
    /// exceed 1.4 times the limit.
    pub(super) fn get_free_bytes(&self) -> usize {
        let limit = self.options.memory_limit;
        let doubling_limit = (limit + limit / 5 * 2).saturating_sub(self.account.resized_bytes());
        limit.min(doubling_limit).saturating_sub(self.get_used_bytes())
    }

    /// Returns the length of the prefix of `rows` to admit, or an error if the first is rejected.
    pub(super) fn reserve_rows(
        &mut self,
        stream: StreamId,
        batch: &Batch,
        rows: Range<usize>,
    ) -> Result<usize> {
        let limit = self.options.memory_limit;
        let get_tuple_count = |engine: &Self| engine.store.tables[stream].len();
        if self.get_free_bytes() == 0
            || !can_allocate(0)
            || get_tuple_count(self) >= MAX_STREAM_TUPLES
        {
            self.advance_windows();
            self.reclaim_memory();
            can_allocate(0).ok_or_else(Error::out_of_memory)?;
        }
        let (free_bytes, tuple_count) = (self.get_free_bytes(), get_tuple_count(self));
        let free_rows = free_bytes
            .div_ceil(FREE_BYTES_PER_ROW)
            .min(MAX_STREAM_TUPLES.saturating_sub(tuple_count));
        let mut row_count = rows.len().min(free_rows.max(1)).min(MAX_WIDTH - tuple_count);
        if batch.allocated_bytes > limit {
            let is_too_large = |row| {
                self.count_text_bytes(stream, &|column| batch.column(column).get(row))
                    > limit as u64
            };
            row_count = rows.clone().take(row_count).position(is_too_large).unwrap_or(row_count);
        }
        if row_count > 0 && (free_rows > 0 || self.admits_when_full(stream, batch, rows.start)) {
            return Ok(row_count);
        }
        if tuple_count >= MAX_STREAM_TUPLES {
            return Err(error!(
                Limit,
                "too-many-tuples",
                "stream \"{stream}\" cannot store more than {limit} tuples",
                stream = &*self.streams[stream].name,
                limit = MAX_STREAM_TUPLES
            ));
        }
        Err(error!(
            Limit,
            "memory-limit", "stored tuples would exceed the memoryLimit of {limit} bytes", limit
        ))
    }

    /// Trims the buffers, and stops the query with the largest state for as long as it is too large.
    #[cold]
    pub(super) fn reclaim_memory(&mut self) {
        self.trim_buffers();
        while let Some(query_index) = self.find_oversized_query() {
            let error = create_state_too_large_error(self.options.memory_limit as u64);
            self.with_query(query_index, &mut NullSink, &mut |query, context| {
                query.fail(error.clone(), context.store);
            });
        }
    }

    /// In a full engine, returns the largest query if it has over half of the limit. Above 1.5 times
    /// the limit, it is enough that all queries together have.
    fn find_oversized_query(&self) -> Option<usize> {
        let running_queries = self.queries.iter().filter(|(_, query)| query.pipeline.is_ok());
        let sizes =
            running_queries.map(|(query_index, query)| (query.account.bytes(), query_index));
        let ((largest_bytes, query_index), limit) =
            (sizes.clone().max()?, self.options.memory_limit);
        let state_bytes = match self.get_used_bytes() > self.get_max_bytes() {
            true => sizes.map(|(bytes, _)| bytes).sum(),
            false => largest_bytes,
        };
        (self.get_free_bytes() == 0 && state_bytes > limit / 2).then_some(query_index)
    }

    /// Returns true if the tuple at `row` lets state expire, or `stream` stores no tuples.
    #[cold]
    fn admits_when_full(&mut self, stream: StreamId, batch: &Batch, row: usize) -> bool {
        let times = self.streams[stream].time_column.map(|column| batch.column(column));
        let event_time = read_row_time(times, row, self.watermark.accepted_count)
            .map(|(time, _)| self.watermark.compute_event_time(time))
            .filter(|&event_time| self.has_expiry_before(event_time));
        let replaced_bytes = self.count_replaced_bytes(stream, batch, row);
        let (used_bytes, limit) = (self.get_used_bytes(), self.options.memory_limit);
        if used_bytes as f64 <= CEILING_FACTOR * limit as f64 {
            self.last_overflow_bytes = usize::MAX;
            // The state of the stream's queries may still grow, or even double.
            let readers = self.streams[stream].readers.iter();
            let state_bytes: usize =
                readers.map(|&(_, query_index)| self.queries[query_index].account.bytes()).sum();
            let stores_nothing = self.store.tables[stream].len() == 0
                && self.watermark.slack.is_none()
                && used_bytes <= limit / 16 * 17
                && used_bytes + state_bytes <= self.get_max_bytes();
            return event_time.is_some() || replaced_bytes.is_some() || stores_nothing;
        }
        if let Some(event_time) = event_time {
            if used_bytes < self.last_overflow_bytes {
                self.last_overflow_bytes = used_bytes;
                return true;
            }
            // The tuple is rejected, but state still expires, so that a later one is admitted.
            let previous_event_time = mem::replace(&mut self.watermark.event_time, event_time);
            self.defer_watermark(previous_event_time);
            return false;
        }
        // Small tuples must get through to evict the large ones, even where those are not the oldest.
        let text_bytes = self.count_text_bytes(stream, &|column| batch.column(column).get(row));
        let margin_bytes = limit / 12;
        replaced_bytes.is_some_and(|replaced_bytes| {
            self.last_overflow_bytes = self.last_overflow_bytes.min(used_bytes);
            let growth_bytes = text_bytes.saturating_sub(replaced_bytes);
            text_bytes < replaced_bytes
                || growth_bytes * self.store.tables[stream].len() as u64 <= margin_bytes as u64 / 2
                    && used_bytes <= self.last_overflow_bytes + margin_bytes
        })
    }

    /// Returns true if a tick, a buffered tuple or an expiry on any stream is due at `event_time`.
    fn has_expiry_before(&self, event_time: EventTime) -> bool {
        let has_expired_row = |window: &Window| {
            let (source, position) =
                (self.store.get_source(window), window.first_retained_position(0));
            matches!(window.shape, WindowShape::Range(_))
                && position != NO_POSITION
                && (source.table.header(source.partitions.logs[0].get(position)).time)
                    .zip(event_time.time)
                    .is_some_and(|(time, end)| window.bounds.has_expired(time, end))
        };
        self.ticks.all.get_earliest().is_some_and(|tick| !event_time.is_open_at(tick))
            || self.find_due_query(Some(event_time)).is_some()
            || self.reorder_buffer.peek_due(event_time).is_some()
            || (self.queries.iter()).any(|(_, query)| query.windows.iter().any(has_expired_row))
    }

    /// If the tuple at `row` replaces one in each storage of `stream` that has any, returns the text
    /// bytes of a replaced tuple.
    fn count_replaced_bytes(&self, stream: StreamId, batch: &Batch, row: usize) -> Option<u64> {
        let mut replaced_row = None;
        for &index in &self.streams[stream].partitions {
            let partitions = &self.store.partitions[index];
            let key_columns = partitions.key_columns.iter();
            let key: Vec<_> = key_columns.map(|&column| batch.column(column).get(row)).collect();
            let storage = &partitions.logs[partitions.keys.find(&key)?].storage;
            (storage.len() == partitions.max_width()).then_some(())?;
            replaced_row = replaced_row.or(storage.get(0).copied());
        }
        let replaced_row = replaced_row.filter(|_| self.watermark.slack.is_none())?;
        let table = &self.store.tables[stream];
        Some(self.count_text_bytes(stream, &|column| table.get(replaced_row, column)))
    }

    fn count_text_bytes(&self, stream: StreamId, get_value: &dyn Fn(usize) -> Value) -> u64 {
        let columns = self.streams[stream].stored_columns.iter();
        columns.map(|&column| get_value(column).heap_bytes(0)).sum()
    }
}
