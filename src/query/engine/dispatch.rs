//! Dispatches accepted tuples and watermark advances to the queries, in timestamp order.

use super::eviction::{MAX_UNTRIMMED_ROWS, MAX_UNTRIMMED_STREAMS};
use super::{Engine, StreamId};
use crate::column::RowId;
use crate::error::Detail;
use crate::query::context::Context;
use crate::query::event_time::{EventTime, min_time};
use crate::query::executor::{IdleInterval, QueryExecutor};
use crate::query::output::NullSink;
use crate::query::output::{Event, QueryId, Sink, with_error_context};
use crate::time::Time;
use crate::tuple::{Value, sort_entries};
use crate::window::MicroBatch;
use std::mem;

/// Large enough to amortize per-batch overhead, and small enough for the buffers to stay in cache.
const MAX_BATCH_SIZE: usize = 512;
/// The micro-batch size shrinks while one micro-batch emits more than this many bytes.
const MAX_BATCH_OUTPUT_BYTES: u64 = 1 << 23;

/// Rows of one stream that are next to be dispatched.
#[derive(Clone, Default)]
pub struct PendingRows {
    pub stream: StreamId,
    pub epoch: QueryId,
    pub rows: Vec<RowId>,
    /// The event time at each row.
    pub times: Vec<Option<Time>>,
    /// The number of rows already dispatched. The buffers are cleared when it reaches their length.
    dispatched_count: usize,
}

impl PendingRows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl Engine {
    /// Processes the next due event: a micro-batch, a watermark advance, or one tick. Between
    /// steps, a host may run callbacks that re-enter the engine.
    pub(crate) fn run_step(&mut self, sink: &mut dyn Sink) {
        self.account.clone().run(|| self.process_step(sink));
    }

    fn process_step(&mut self, sink: &mut dyn Sink) {
        if self.batch.is_some() && !self.has_arrivals_due() {
            self.continue_batch(sink);
        }
        if self.has_ended && self.batch.is_none() {
            self.watermark
                .event_time
                .advance(EventTime { time: self.watermark.max_time, is_closed: false });
        }
        if !self.events.is_empty() {
            mem::take(&mut self.events).into_iter().for_each(|event| sink.on_event(event));
        }
        if !self.unordered_arrivals.is_empty() {
            self.dispatch_unordered(sink);
        } else if self.has_ordered_work() {
            self.process_next_event(sink);
        } else if self.has_deadline_due() {
            self.process_deadline(self.get_deadline_watermark(), sink);
        } else if let Some(tick) = self.tick_after_end() {
            self.fire_tick(tick, None, sink);
        }
        if self.is_observed {
            self.for_each_query(sink, &mut |query, context| query.advance_windows(context));
            self.evict_all();
        }
        if self.get_free_bytes() == 0 {
            self.reclaim_memory();
        }
        if !self.failed_queries.is_empty() {
            self.remove_failed_queries(sink);
        }
        if self.needs_trim && !self.has_work() {
            self.trim_buffers();
        }
    }

    /// Returns true if another step would make progress.
    pub(crate) fn has_work(&self) -> bool {
        self.has_arrivals_due()
            || self.batch.is_some()
            || !self.failed_queries.is_empty()
            || !self.events.is_empty()
            || self.has_ended
                && (self.ticks.all.get_earliest().is_some()
                    || self.now.time < self.watermark.max_time)
    }

    /// Turns the emission of [`Event`]s on or off. An observed engine emits every query's reports.
    pub fn observe(&mut self, is_observed: bool) {
        self.advance_windows();
        self.is_observed = is_observed;
        for &(_, query_index) in self.periodic_queries.iter().filter(|_| is_observed) {
            // Each `expire` event needs its tuple.
            let window = &mut self.queries[query_index].windows[0];
            window.stores_tuples |= window.is_sliced();
        }
    }

    /// Advances every window to `self.now`, and evicts the expired tuples.
    pub(super) fn advance_windows(&mut self) {
        self.for_each_query(&mut NullSink, &mut |query, context| query.advance_windows(context));
        self.evict_all();
    }

    pub(super) fn for_each_query(
        &mut self,
        sink: &mut dyn Sink,
        callback: &mut dyn FnMut(&mut QueryExecutor, &mut Context),
    ) {
        (0..self.queries_by_id.len())
            .for_each(|index| self.with_query(self.queries_by_id[index].1, sink, callback));
    }

    /// The maximum number of tuples of `stream` to dispatch in one step.
    pub(super) fn max_batch_size(&self, stream: StreamId) -> usize {
        if self.is_observed || self.streams[stream].listener_count > 0 {
            1
        } else {
            self.batch_size
        }
    }

    /// A lower bound on the next tick, including that of a session that a tuple of `stream` opens
    /// at `first_time` or later.
    pub(super) fn earliest_possible_tick(
        &self,
        stream: StreamId,
        first_time: Option<Time>,
    ) -> Option<Time> {
        let queries =
            self.streams[stream].readers.iter().map(|&(_, query_index)| &self.queries[query_index]);
        let gaps = queries
            .filter(|query| query.physical_plan.has_sessions() && !query.is_event_time())
            .map(|query| query.windows[0].bounds.range);
        gaps.map(|gap| first_time.zip(gap).map(|(time, gap)| time.plus(gap)))
            .fold(self.ticks.all.get_earliest(), min_time)
    }

    fn has_arrivals_due(&self) -> bool {
        self.has_ordered_work() || !self.unordered_arrivals.is_empty() || self.has_deadline_due()
    }

    fn has_deadline_due(&self) -> bool {
        self.ticks.has_deadlines() && self.find_due_query(self.get_deadline_watermark()).is_some()
    }

    /// Returns true if a tuple or a watermark advance is due for the queries under CQL's rule.
    #[inline(always)] // Called four times per step.
    fn has_ordered_work(&self) -> bool {
        let event_time = &self.watermark.event_time;
        !self.pending.is_empty()
            || event_time.time.is_some_and(|time| self.now.is_before(time))
            || !self.reorder_buffer.is_empty()
                && self.reorder_buffer.peek_due(*event_time).is_some()
    }

    fn tick_after_end(&self) -> Option<Time> {
        self.ticks.all.get_earliest().filter(|_| self.has_ended && self.batch.is_none())
    }

    /// Processes the next micro-batch or advance, or else moves to the watermark. If a tick is due
    /// before that, fires the tick instead.
    fn process_next_event(&mut self, sink: &mut dyn Sink) {
        if self.pending.is_empty() {
            self.drain_reorder_buffer();
        }
        let advance_entry = self
            .pending
            .is_empty()
            .then(|| self.reorder_buffer.peek_due(self.watermark.event_time))
            .flatten();
        let target = match (self.pending.times.get(self.pending.dispatched_count), advance_entry) {
            (Some(&time), _) => EventTime { time, is_closed: false },
            (_, Some(entry)) => EventTime { time: entry.time, is_closed: true },
            _ => self.watermark.event_time,
        };
        if self.now.time.is_none() && target.time.is_some() {
            let start = EventTime { is_closed: false, ..target };
            for index in 0..self.periodic_queries.len() {
                let query_index = self.periodic_queries[index].1;
                self.queries[query_index].start_ticks(start);
                self.update_tick(query_index);
            }
        }
        if let Some(tick) = self.ticks.all.get_earliest().filter(|&tick| !target.is_open_at(tick)) {
            self.now.advance(EventTime { time: Some(tick), is_closed: true });
            return self.fire_tick(tick, Some(target), sink);
        }
        self.trigger_id += 1;
        if !self.pending.is_empty() {
            return self.dispatch_batch(sink);
        }
        self.now.advance(target);
        if advance_entry.is_some() {
            self.reorder_buffer.pop();
            let mut advanced_streams = Vec::new();
            for index in 0..self.range_queries.len() {
                let query_index = self.range_queries[index].1;
                self.with_query(query_index, sink, &mut |query, context| {
                    query.process_advance(context)
                });
                self.collect_streams_to_evict(query_index, &mut advanced_streams);
            }
            advanced_streams.into_iter().for_each(|stream| self.evict_stream(stream));
            self.needs_trim = true;
        }
    }

    /// Moves the next due tuples from the reorder buffer to `self.pending`.
    fn drain_reorder_buffer(&mut self) {
        while let Some(entry) = self.reorder_buffer.peek_due(self.watermark.event_time)
            && let Some((stream, row)) = entry.tuple
        {
            let (limit, table) = (self.max_batch_size(stream), &mut self.store.tables[stream]);
            let (pending, epoch) = (&mut self.pending, table.header(row).epoch);
            if !pending.is_empty()
                && ((pending.stream, pending.epoch) != (stream, epoch)
                    || pending.rows.len() >= limit)
            {
                break;
            }
            (pending.stream, pending.epoch) = (stream, epoch);
            table.set_order(row, self.arrival_count + pending.rows.len() as u64);
            pending.rows.push(row);
            pending.times.push(entry.time);
            self.reorder_buffer.pop();
        }
    }

    /// The number of pending rows that can be dispatched before a tick is due.
    fn next_batch_size(&self) -> usize {
        let pending = &self.pending;
        let times = &pending.times[pending.dispatched_count..];
        let times = &times[..times.len().min(self.max_batch_size(pending.stream))];
        if times.len() == 1 {
            return 1;
        }
        if self.now.time.is_none() && times[0].is_none() {
            // Ticks start at the first timestamp.
            return times.partition_point(Option::is_none);
        }
        let earliest_possible_tick = self.earliest_possible_tick(pending.stream, times[0]);
        earliest_possible_tick.map_or(times.len(), |_| {
            times.partition_point(|&time| time <= earliest_possible_tick).max(1)
        })
    }

    fn dispatch_batch(&mut self, sink: &mut dyn Sink) {
        let (batch_size, bytes_before) = (self.next_batch_size(), self.account.bytes());
        let mut pending = mem::take(&mut self.pending);
        let (stream, row_range) =
            (pending.stream, pending.dispatched_count..pending.dispatched_count + batch_size);
        let (rows, times) = (&pending.rows[row_range.clone()], &pending.times[row_range]);
        let micro_batch =
            MicroBatch { stream, rows, times, order: self.arrival_count, epoch: pending.epoch };
        self.arrival_count += batch_size as u64;
        self.now.advance(EventTime { time: times[batch_size - 1], is_closed: false });
        let table = &self.store.tables[stream];
        for header in rows.iter().take_while(|_| self.is_observed).map(|&row| table.header(row)) {
            let time = header
                .time
                .map_or(Value::Null, |time| Value::from_time(time, self.watermark.outputs_dates));
            let stream = self.streams[stream].name.clone();
            sink.on_event(Event::Tuple { tuple: header.number, stream, time, arrives: true });
        }
        self.streams[stream].partitions.iter().for_each(|&partitions_index| {
            self.store.partitions[partitions_index].stage_rows(rows, table)
        });
        self.buffers.output_bytes = 0;

        for index in 0..self.streams[stream].readers.len() {
            self.with_query(self.streams[stream].readers[index].1, sink, &mut |query, context| {
                query.process_batch(&micro_batch, context);
            });
        }
        let table = &mut self.store.tables[stream];

        for &partitions_index in &self.streams[stream].partitions {
            self.store.partitions[partitions_index].commit_staged(rows, table);
        }
        table.release(rows);

        self.mark_untrimmed(stream);
        self.adjust_batch_size(batch_size, bytes_before);
        pending.dispatched_count += batch_size;
        if pending.dispatched_count == pending.rows.len() {
            pending.rows.clear();
            pending.times.clear();
            pending.dispatched_count = 0;
        }
        self.pending = pending;
    }

    /// Sets `self.batch_size` from the output size and the allocations of the previous micro-batch.
    pub(super) fn adjust_batch_size(&mut self, batch_size: usize, bytes_before: usize) {
        const TRIM_THRESHOLD_BYTES: u64 = 1 << 14;
        let output_bytes = self.buffers.output_bytes;
        if output_bytes > MAX_BATCH_OUTPUT_BYTES {
            self.batch_size =
                (batch_size as u64 * MAX_BATCH_OUTPUT_BYTES / output_bytes).max(1) as usize;
        } else if batch_size >= self.batch_size {
            self.batch_size = MAX_BATCH_SIZE.min(2 * batch_size);
        }
        let (bytes, budget_bytes) = (self.account.bytes(), self.get_free_bytes() / 4);
        if bytes.saturating_sub(bytes_before) > budget_bytes {
            self.batch_size = self.batch_size.min(batch_size.div_ceil(2));
        }
        self.needs_trim |= bytes.abs_diff(bytes_before) as u64 > TRIM_THRESHOLD_BYTES
            || output_bytes > 4 * TRIM_THRESHOLD_BYTES
            || batch_size > MAX_UNTRIMMED_ROWS
            || batch_size > 1 && self.untrimmed_streams.len() > MAX_UNTRIMMED_STREAMS;
    }

    /// Emits the result of every periodic query whose next tick equals `tick`. `until` is the time
    /// of the next input, or `None` after the end of all streams.
    fn fire_tick(&mut self, tick: Time, until: Option<EventTime>, sink: &mut dyn Sink) {
        let next_subscribed_tick = self.ticks.subscribed.get_earliest();
        let (idle_interval, mut due_queries) =
            (IdleInterval { until, next_subscribed_tick }, Vec::new());
        self.ticks.all.visit_earliest(&mut |query_index| {
            due_queries.push((u64::from(self.queries[query_index].id), query_index))
        });
        sort_entries(&mut due_queries);
        let mut advanced_streams = Vec::new();
        for (_, query_index) in due_queries {
            let mut closed_log = None;
            self.with_query(query_index, sink, &mut |query, context| {
                closed_log = query.process_tick(tick, idle_interval, context)
            });
            let windows = &self.queries[query_index].windows;
            match closed_log {
                Some(log) => {
                    self.evict_logs(windows[0].stream, windows[0].partitions, log..log + 1)
                }
                None => self.collect_streams_to_evict(query_index, &mut advanced_streams),
            }
        }
        advanced_streams.into_iter().for_each(|stream| self.evict_stream(stream));

        self.needs_trim = true;
    }

    #[cold]
    fn remove_failed_queries(&mut self, sink: &mut dyn Sink) {
        for id in mem::take(&mut self.failed_queries) {
            if let Some(QueryExecutor { pipeline: Err(cause), physical_plan, .. }) =
                self.find_query_index(id).map(|query_index| &*self.queries[query_index])
            {
                let query = Detail::from(&*physical_plan.plan.text);
                let message = format_args!("query {id} has stopped, because {cause}: {query}");
                sink.on_query_stopped(
                    id,
                    with_error_context(
                        cause,
                        &[("query", &query), ("queryId", &f64::from(id).into())],
                        message,
                    ),
                );
                self.remove_query(id);
            }
        }
    }
}
