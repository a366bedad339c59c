//! Stores validated tuples, advances the watermark, and queues the tuples for dispatch.

use super::eviction::MAX_UNTRIMMED_ROWS;
use super::reorder::ReorderEntry;
use super::validation::{count_missing_times, read_row_time, sorted_time_prefix};
use super::watermark::Watermark;
use super::{Engine, StreamId};
use crate::column::{Batch, RowHeader};
use crate::error::Result;
use crate::query::event_time::{EventTime, parse_time};
use crate::query::output::{Event, QueryId, Sink};
use crate::time::Time;
use crate::tuple::Value;
use std::{mem, ops::Range};

/// A batch that is admitted one micro-batch at a time, interleaved with the steps that it triggers.
///
/// While it is open, only its own tuples advance the watermark. Advances from other calls are
/// deferred, so that they cannot make a validated tuple late.
#[derive(Clone)]
pub struct OpenBatch {
    pub stream: StreamId,
    batch: Batch,
    accepted_count: usize,
    /// The newest query at validation. Queries with a higher id skip this batch.
    epoch: QueryId,
    /// The watermark requested by other calls, applied when the batch closes.
    deferred_watermark: EventTime,
}

impl Engine {
    /// Admits all of a validated `batch`. At the memory limit, returns the first rejected row's
    /// index.
    pub(crate) fn accept_batch(
        &mut self,
        stream: StreamId,
        batch: &Batch,
    ) -> Result<(), (usize, crate::Error)> {
        let (account, mut accepted_count, mut result) = (self.account.clone(), 0, Ok(()));
        self.input_bytes += batch.allocated_bytes;
        while accepted_count < batch.len && result.is_ok() {
            let (rows, event_time) = (accepted_count..batch.len, self.watermark.event_time);
            let is_in_order = self.batch.is_none();
            match account
                .run(|| self.admit_rows(stream, batch, rows, self.last_query_id, is_in_order))
            {
                Ok(row_count) => accepted_count += row_count,
                Err(error) => result = Err((accepted_count, error)),
            }
            self.defer_watermark(event_time);
        }
        self.input_bytes -= batch.allocated_bytes;
        result
    }

    /// Queues a validated `batch` for the following steps to admit. No other batch may be open.
    pub(crate) fn open_batch(&mut self, stream: StreamId, batch: Batch) {
        self.needs_trim |= batch.len > MAX_UNTRIMMED_ROWS;
        self.input_bytes += batch.allocated_bytes;
        self.batch = Some(Box::new(OpenBatch {
            stream,
            batch,
            accepted_count: 0,
            epoch: self.last_query_id,
            deferred_watermark: EventTime::default(),
        }));
    }

    /// Discards the remaining rows of the open batch, and applies the deferred watermark.
    pub(crate) fn close_batch(&mut self) {
        if let Some(open_batch) = self.batch.take() {
            self.input_bytes -= open_batch.batch.allocated_bytes;
            self.watermark.event_time.advance(open_batch.deferred_watermark);
        }
    }

    /// Queues a watermark advance that closes every timestamp up to and including `time`. Does
    /// nothing if `time` is already closed.
    pub(crate) fn accept_advance(&mut self, time: &Value) -> Result<()> {
        let ((time, is_date), mut watermark) = (parse_time("time", time)?, self.watermark);
        self.check_scale(time, is_date, &mut watermark)?;
        if watermark.event_time.is_open_at(time) && !self.has_ended {
            let event_time = mem::replace(
                &mut watermark.event_time,
                EventTime { time: Some(time), is_closed: true },
            );
            if watermark.counts_arrivals.is_none() {
                watermark.outputs_dates = is_date;
            }
            if watermark.max_time < Some(time) {
                watermark.max_time = Some(time);
            }
            self.watermark = watermark;
            self.defer_watermark(event_time);
            self.reorder_buffer.push(ReorderEntry::new_advance(time));
        }
        Ok(())
    }

    /// Marks the end of all streams.
    pub(crate) fn accept_end(&mut self) {
        self.has_ended = true;
    }

    /// Admits the next micro-batch of the open batch, or closes the batch.
    pub(super) fn continue_batch(&mut self, sink: &mut dyn Sink) {
        let Some(mut open_batch) = self.batch.take() else { return };
        let OpenBatch { stream, accepted_count, epoch, .. } = *open_batch;
        // Any tuple may drain the reorder buffer or start the ticks, and so trigger a report.
        let may_trigger_report = self.watermark.slack.is_some()
            || self.streams[stream].routes_by_lateness
            || self.ticks.has_deadlines()
            || !self.reorder_buffer.is_empty()
            || self.now.time.is_none() && !self.periodic_queries.is_empty();
        let limit = if self.listener_count > 0 && may_trigger_report {
            1
        } else {
            self.max_batch_size(stream)
        };
        let end = open_batch.batch.len.min(accepted_count + limit);
        let admit_result = (accepted_count < end)
            .then(|| self.admit_rows(stream, &open_batch.batch, accepted_count..end, epoch, true));
        if let Some(Ok(row_count)) = admit_result {
            open_batch.accepted_count += row_count;
        }
        self.batch = Some(open_batch);
        if !matches!(admit_result, Some(Ok(_))) {
            self.close_batch();
        }
        if let Some(Err(error)) = admit_result {
            sink.on_batch_truncated(accepted_count, error);
        }
    }

    /// If a batch is open, restores the watermark to `event_time` and defers the advance.
    pub(super) fn defer_watermark(&mut self, event_time: EventTime) {
        if let Some(open_batch) = &mut self.batch {
            open_batch
                .deferred_watermark
                .advance(mem::replace(&mut self.watermark.event_time, event_time));
        }
    }

    /// Admits a non-empty prefix of `rows`, and returns its length.
    fn admit_rows(
        &mut self,
        stream_id: StreamId,
        batch: &Batch,
        rows: Range<usize>,
        epoch: QueryId,
        advances_watermark: bool,
    ) -> Result<usize> {
        let max_row_count = self.reserve_rows(stream_id, batch, rows.clone())?;
        // A listener must not observe accepted tuples later than the one that triggered its report.
        let tick = (self.listener_count > 0 && max_row_count > 1)
            .then(|| self.earliest_possible_tick(stream_id, self.now.time))
            .flatten();
        let stream = &mut self.streams[stream_id];
        stream.has_received_tuples = true;
        let column = stream.time_column.map(|column| batch.column(column));
        let skips_reorder_buffer = advances_watermark
            && !stream.routes_by_lateness
            && self.watermark.slack.is_none()
            && self.reorder_buffer.is_empty()
            && self.pending.is_empty();
        let first_index = self.pending.rows.len();
        let (watermark, times) = (&mut self.watermark, &mut self.pending.times);
        let (first_number, previous_event_time) = (watermark.accepted_count, watermark.event_time);
        let passes_tick = |watermark: &Watermark, time| {
            tick.is_some_and(|tick| !watermark.compute_event_time(time).is_open_at(tick))
        };
        let mut sorted_times = sorted_time_prefix(column, rows.start..rows.start + max_row_count);
        if tick.is_some() {
            sorted_times = &sorted_times[..sorted_times
                .partition_point(|&time| !passes_tick(watermark, Time::Number(time)))];
        }
        times.extend(sorted_times.iter().map(|&time| Some(Time::Number(time))));
        watermark.observe_sorted_times(sorted_times);
        let (next_row, end) = (rows.start + sorted_times.len(), rows.start + max_row_count);
        let missing_count = count_missing_times(column, next_row..end);
        let event_time =
            if advances_watermark { watermark.event_time } else { previous_event_time };
        times.extend(std::iter::repeat_n(event_time.time, missing_count));
        watermark.accepted_count += missing_count as u64;
        for row in next_row + missing_count..end {
            let time = read_row_time(column, row, watermark.accepted_count);
            let is_last = time.is_some_and(|(time, _)| passes_tick(watermark, time));
            if is_last && row > rows.start {
                break;
            }
            watermark.observe_time(time, column.is_none());
            let event_time =
                if advances_watermark { watermark.event_time } else { previous_event_time };
            times.push(time.map(|(time, _)| time).or(event_time.time));
            if is_last {
                break;
            }
        }
        let row_count = self.pending.times.len() - first_index;
        let (table, arrival_order) = (&mut self.store.tables[stream_id], self.arrival_count);

        table.insert(
            batch,
            rows.start..rows.start + row_count,
            &stream.stored_columns,
            &mut self.pending.rows,
            |row| {
                let offset = (row - rows.start) as u64;
                let time = match sorted_times.get(row - rows.start) {
                    Some(&time) => Some(Time::Number(time)),
                    None if row < next_row + missing_count => None,
                    None => read_row_time(column, row, first_number + offset).map(|(time, _)| time),
                };
                RowHeader {
                    number: first_number + offset,
                    order: arrival_order + offset,
                    time,
                    epoch,
                }
            },
        );

        if skips_reorder_buffer {
            (self.pending.stream, self.pending.epoch) = (stream_id, epoch);
        } else {
            if stream.routes_by_lateness {
                self.route_by_lateness(
                    stream_id,
                    first_index,
                    previous_event_time,
                    advances_watermark,
                );
            }
            self.move_to_reorder_buffer(stream_id, first_index);
        }
        Ok(row_count)
    }

    /// Moves the pending rows from `first_index` onward to the reorder buffer.
    fn move_to_reorder_buffer(&mut self, stream_id: StreamId, first_index: usize) {
        let tuples =
            self.pending.rows[first_index..].iter().zip(&self.pending.times[first_index..]);
        for (&row, &time) in tuples {
            let tuple_number = self.store.tables[stream_id].header(row).number;
            self.reorder_buffer.push(ReorderEntry {
                time,
                tuple_number,
                tuple: Some((stream_id, row)),
            });
            if let Some(time) =
                time.filter(|&time| self.is_observed && self.watermark.event_time.is_before(time))
            {
                let (stream, time) = (
                    self.streams[stream_id].name.clone(),
                    Value::from_time(time, self.watermark.outputs_dates),
                );
                self.events.push(Event::Tuple {
                    tuple: tuple_number,
                    stream,
                    time,
                    arrives: false,
                });
            }
        }
        self.pending.rows.truncate(first_index);
        self.pending.times.truncate(first_index);
    }
}
