//! Evicts tuples that no window references, frees unused streams, and shrinks oversized buffers.

use super::{Engine, StreamId};
use crate::column::Table;
use crate::tuple::trim;
use crate::window::NO_POSITION;
use std::{mem, ops::Range, sync::Arc};

/// This many unused streams are retained, so that pushing to one does not recreate it each time.
const MAX_UNUSED_STREAMS: usize = 4;

/// The buffers for batches of up to this many rows, on up to this many streams, are kept for the next.
pub const MAX_UNTRIMMED_ROWS: usize = 128;
pub const MAX_UNTRIMMED_STREAMS: usize = 4;

impl Engine {
    /// Evicts the tuples that no window references from `logs` of the partitions at
    /// `partitions_index`.
    pub(super) fn evict_logs(
        &mut self,
        stream: StreamId,
        partitions_index: usize,
        logs: Range<usize>,
    ) {
        self.mark_untrimmed(stream);
        let (table, partitions) =
            (&mut self.store.tables[stream], &mut self.store.partitions[partitions_index]);

        let account = &self.account;
        for log in logs.rev() {
            let readers = self.streams[stream].readers.iter();
            let windows = readers.flat_map(|&(_, query_index)| &self.queries[query_index].windows);
            let required_positions = windows
                .filter(|window| window.partitions == partitions_index)
                .map(|window| window.first_retained_position(log));
            if partitions.keys.contains(log) {
                let position = required_positions.min().unwrap_or(NO_POSITION);
                account.run(|| partitions.retain_from(log, position, table));
            }
        }
    }

    /// Evicts the tuples of `stream` that have expired or that only removed queries retained.
    pub(super) fn evict_stream(&mut self, stream: StreamId) {
        self.streams[stream].needs_eviction = false;
        for index in 0..self.streams[stream].partitions.len() {
            let partitions_index = self.streams[stream].partitions[index];
            let partitions = &mut self.store.partitions[partitions_index];
            // Time windows are never partitioned.
            if mem::take(&mut partitions.removed_reader_count) > 0 || !partitions.is_partitioned() {
                let logs = 0..partitions.logs.len();
                self.evict_logs(stream, partitions_index, logs);
            }
        }
    }

    /// Appends the streams of the query at `query_index` to `streams`, unless they are listed.
    pub(super) fn collect_streams_to_evict(
        &mut self,
        query_index: usize,
        streams: &mut Vec<StreamId>,
    ) {
        for window in &self.queries[query_index].windows {
            if !mem::replace(&mut self.streams[window.stream].needs_eviction, true) {
                streams.push(window.stream);
            }
        }
    }

    pub(super) fn evict_all(&mut self) {
        (0..self.streams.len()).for_each(|stream| self.evict_stream(stream));
    }

    /// Frees buffer capacity left over from a large batch.
    pub(super) fn trim_buffers(&mut self) {
        self.needs_trim = false;
        self.buffers.changes.trim();
        self.buffers.matches.trim();
        self.buffers.scratch.trim();
        trim(&mut self.pending.rows);
        trim(&mut self.pending.times);
        while let Some(id) = self.untrimmed_streams.pop() {
            let Some(stream) = self.streams.get_mut(id) else { continue };
            stream.is_untrimmed = false;
            self.store.tables[id].trim(stream.readers.is_empty());
            stream.partitions.iter().for_each(|&index| self.store.partitions[index].trim());
        }
        if self.queries.is_empty() {
            self.free_buffers();
        }
    }

    /// Frees every buffer of an engine that has no queries.
    #[cold]
    fn free_buffers(&mut self) {
        (self.buffers, self.ticks, self.untrimmed_streams, self.failed_queries) =
            Default::default();
        if self.pending.is_empty() {
            self.pending = Default::default();
        }
        if self.reorder_buffer.is_empty() {
            self.reorder_buffer = Default::default();
        }
    }

    pub(super) fn mark_untrimmed(&mut self, stream: StreamId) {
        if !mem::replace(&mut self.streams[stream].is_untrimmed, true) {
            self.untrimmed_streams.push(stream);
        }
    }

    /// Adds `stream` to the streams that `release_unused_streams` examines.
    pub(super) fn list_unused_stream(&mut self, stream: StreamId) {
        if !mem::replace(&mut self.streams[stream].is_listed_unused, true) {
            self.unused_streams.push_back(stream);
        }
    }

    /// Frees the streams with no query, declaration or tuple, except the newest few, and returns their
    /// names. Their ids become invalid.
    pub(crate) fn release_unused_streams(&mut self) -> Vec<Arc<str>> {
        let (mut names, mut retry_count) = (Vec::new(), 0);
        while self.unused_streams.len() > MAX_UNUSED_STREAMS
            && retry_count < 2
            && let Some(id) = self.unused_streams.pop_front()
        {
            if self.streams[id].is_in_use() {
                self.streams[id].is_listed_unused = false;
            } else if self.store.tables[id].len() > 0
                || self.batch.as_ref().is_some_and(|batch| batch.stream == id)
            {
                self.unused_streams.push_back(id);
                retry_count += 1;
            } else {
                names.push(mem::take(&mut self.streams[id]).name);
                self.store.tables[id] = Table::default();
                self.stream_ids.remove(id);
                self.stream_ids.resize_to_bound(&mut self.streams);
                self.stream_ids.resize_to_bound(&mut self.store.tables);
            }
        }
        if !names.is_empty() {
            self.trim_buffers();
        }
        names
    }
}
