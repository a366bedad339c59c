//! Judges lateness for each query, and serves the queries that judge it by window.
//!
//! Such an *event-time query* bypasses the reorder buffer. It receives each tuple in order of
//! acceptance, together with the watermark before that tuple.

use super::validation::{RowError, read_row_time};
use super::watermark::Watermark;
use super::{Engine, StreamId};
use crate::column::{Batch, RowId};
use crate::error::Error;
use crate::query::event_time::EventTime;
use crate::query::executor::QueryExecutor;
use crate::query::output::{Event, Sink};
use crate::query::result::{Arrivals, SessionForecast};
use crate::query::window_rule::{Assigner, WindowRule};
use crate::time::Time;
use crate::tuple::{Value, trim_queue};

/// An accepted tuple that the event-time queries of its stream have yet to receive.
#[derive(Clone, Copy)]
pub struct UnorderedArrival {
    stream: StreamId,
    row: RowId,
    watermark: EventTime,
    /// Whether other queries receive it from the reorder buffer, which then emits its `arrive` event.
    is_buffered: bool,
}

/// The sessions of each reader of a stream, as of the rows of a batch before `next_row`.
#[derive(Default)]
pub struct BatchForecast {
    sessions: Vec<SessionForecast>,
    next_row: usize,
    watermark: Option<Watermark>,
    /// The number of row errors before `next_row`.
    error_count: usize,
}

/// Returns true if `error` is that of a tuple that some queries dropped and others took.
pub fn is_partial_drop(error: &Error) -> bool {
    error.details().iter().any(|detail| detail.0 == "tuple")
}

impl Engine {
    /// Finds the queries that drop the tuple at `row`, whose `time` is behind `watermark`. Returns the
    /// error if there are any, and whether another query takes the tuple. `row_errors` are those of
    /// the earlier rows.
    #[cold]
    pub(super) fn find_late_error(
        &self,
        (stream, batch, row): (StreamId, &Batch, usize),
        (time, is_date): (Time, bool),
        watermark: &Watermark,
        (forecast, row_errors): (&mut BatchForecast, &[RowError]),
    ) -> Option<(Error, bool)> {
        self.advance_forecast(forecast, (stream, batch, row), watermark.slack, row_errors);
        let (readers, event_time) = (&self.streams[stream].readers, watermark.event_time);
        let (mut query_ids, mut closed_windows) = (Vec::new(), Vec::new());
        for (&(id, query_index), sessions) in readers.iter().zip(&mut forecast.sessions) {
            let query = &self.queries[query_index];
            let window_set = query.window_set().filter(|_| query.is_event_time());
            let closed_window = match window_set.and_then(|set| Some((set, set.rule?))) {
                Some((_, rule @ WindowRule { assigner: Assigner::Periodic(grid), .. })) => {
                    let last_window = WindowRule::list_periodic_windows(&grid, time).last();
                    let end = last_window.map_or(time, |bounds| bounds[1]);
                    rule.drops_tuple(time, end, event_time).then_some(last_window)
                }
                Some((set, _)) => {
                    let key = read_partition_key(query, &|column| batch.column(column).get(row));
                    sessions.find_dropped_session(set, &key, time, event_time).map(Some)
                }
                None => Some(None),
            };
            if let Some(closed_window) = closed_window {
                query_ids.push(f64::from(id));
                closed_windows.push(closed_window);
            }
        }
        let is_taken = query_ids.len() < readers.len();
        (!is_taken || !query_ids.is_empty()).then(|| {
            let error = watermark.create_late_error(time, is_date, &closed_windows);
            (error.with_detail("queries", query_ids), is_taken)
        })
    }

    /// Adds the accepted rows before `end_row` to `forecast`, after any queued arrivals.
    fn advance_forecast(
        &self,
        forecast: &mut BatchForecast,
        (stream, batch, end_row): (StreamId, &Batch, usize),
        slack: Option<Time>,
        row_errors: &[RowError],
    ) {
        let readers = &self.streams[stream].readers;
        let BatchForecast { sessions, next_row, watermark, error_count } = forecast;
        sessions.resize_with(readers.len(), SessionForecast::default);
        if !self.streams[stream].routes_by_lateness {
            return;
        }
        let mut insert_tuple = |get_value: &dyn Fn(usize) -> Value, time, event_time| {
            for (&(_, query_index), sessions) in readers.iter().zip(&mut *sessions) {
                let query = &self.queries[query_index];
                if let Some(set) = query.window_set().filter(|_| query.is_event_time()) {
                    sessions.insert_tuple(
                        set,
                        &read_partition_key(query, get_value),
                        time,
                        event_time,
                    );
                }
            }
        };
        let watermark = watermark.get_or_insert_with(|| {
            let table = &self.store.tables[stream];
            for arrival in self.unordered_arrivals.iter().filter(|arrival| arrival.stream == stream)
            {
                if let Some(time) = table.header(arrival.row).time {
                    insert_tuple(&|column| table.get(arrival.row, column), time, arrival.watermark);
                }
            }
            Watermark { slack, ..self.watermark }
        });
        let times = self.streams[stream].time_column.map(|column| batch.column(column));
        for row in std::mem::replace(next_row, end_row)..end_row {
            let row_error = row_errors.get(*error_count).filter(|row_error| row_error.0 == row);
            *error_count += usize::from(row_error.is_some());
            if row_error.is_none_or(|row_error| is_partial_drop(&row_error.1)) {
                let time = read_row_time(times, row, watermark.accepted_count);
                if let Some((time, _)) = time {
                    insert_tuple(
                        &|column| batch.column(column).get(row),
                        time,
                        watermark.event_time,
                    );
                }
                watermark.observe_time(time, times.is_none());
            }
        }
    }

    /// Queues the pending rows from `first_index` onward for the event-time queries of `stream`, and
    /// leaves pending only those that its other queries take. `event_time` is the watermark before them.
    #[inline(never)]
    pub(super) fn route_by_lateness(
        &mut self,
        stream: StreamId,
        first_index: usize,
        mut event_time: EventTime,
        advances_watermark: bool,
    ) {
        let has_other_readers =
            self.streams[stream].readers.len() > self.streams[stream].event_time_reader_count;
        self.pending.times.truncate(first_index);
        for row in self.pending.rows.split_off(first_index) {
            let table = &self.store.tables[stream];
            let time = table.header(row).time;
            let is_buffered =
                has_other_readers && time.is_none_or(|time| event_time.is_open_at(time));
            self.unordered_arrivals.push_back(UnorderedArrival {
                stream,
                row,
                watermark: event_time,
                is_buffered,
            });
            if is_buffered {
                table.retain(row);
                self.pending.rows.push(row);
                self.pending.times.push(time.or(event_time.time));
            }
            if let Some(time) = time.filter(|_| advances_watermark) {
                event_time.advance(self.watermark.compute_event_time(time));
            }
        }
    }

    /// The index of an event-time query with a deadline that `watermark` has reached. `None` is the
    /// watermark after the end of all streams.
    pub(super) fn find_due_query(&self, watermark: Option<EventTime>) -> Option<usize> {
        let [reached, passed] = self.ticks.deadlines.each_ref().map(|tree| tree.get_earliest());
        let is_closed = reached.is_none() || passed.is_some() && passed < reached;
        let deadline =
            EventTime { time: Some(if is_closed { passed? } else { reached? }), is_closed };
        let is_due = watermark.is_none_or(|watermark| watermark.has_reached(Some(deadline)));
        is_due.then(|| self.ticks.deadlines[usize::from(is_closed)].find_first_earliest())?
    }

    /// The watermark up to which event-time windows may report, or `None` after the end.
    pub(super) fn get_deadline_watermark(&self) -> Option<EventTime> {
        (!self.has_ended || self.batch.is_some()).then_some(self.watermark.event_time)
    }

    /// Reports or frees the window with the first deadline, if `watermark` has reached it.
    pub(super) fn process_deadline(
        &mut self,
        watermark: Option<EventTime>,
        sink: &mut dyn Sink,
    ) -> bool {
        let Some(query_index) = self.find_due_query(watermark) else { return false };
        self.with_query(query_index, sink, &mut |query, context| {
            _ = query.process_timer(watermark, context)
        });
        self.mark_untrimmed(self.queries[query_index].physical_plan.streams[0]);
        self.needs_trim = true;
        true
    }

    /// Passes the next micro-batch of `unordered_arrivals` to its event-time queries.
    #[inline(never)]
    pub(super) fn dispatch_unordered(&mut self, sink: &mut dyn Sink) {
        let UnorderedArrival { stream, row, watermark, is_buffered } = self.unordered_arrivals[0];
        if self.process_deadline(Some(watermark), sink) {
            return;
        }
        let (table, bytes_before) = (&self.store.tables[stream], self.account.bytes());
        let header = table.header(row);
        if self.is_observed && !is_buffered {
            let time = header
                .time
                .map_or(Value::Null, |time| Value::from_time(time, self.watermark.outputs_dates));
            let stream = self.streams[stream].name.clone();
            sink.on_event(Event::Tuple { tuple: header.number, stream, time, arrives: true });
        }
        let epoch = header.epoch;
        let limit = if self.is_observed || self.listener_count > 0 { 1 } else { self.batch_size };
        let (mut rows, mut watermarks) = (Vec::new(), Vec::new());
        while rows.len() < limit
            && let Some(arrival) = self.unordered_arrivals.pop_front_if(|arrival| {
                arrival.stream == stream && table.header(arrival.row).epoch == epoch
            })
        {
            rows.push(arrival.row);
            watermarks.push(arrival.watermark);
        }
        trim_queue(&mut self.unordered_arrivals);

        self.trigger_id += 1;
        self.buffers.output_bytes = 0;
        for index in 0..self.streams[stream].readers.len() {
            let (id, query_index) = self.streams[stream].readers[index];
            if id <= epoch && self.queries[query_index].is_event_time() {
                self.with_query(query_index, sink, &mut |query, context| {
                    query.process_arrivals(
                        Arrivals { rows: &rows, watermarks: &watermarks },
                        context,
                    )
                });
            }
        }
        self.store.tables[stream].release(&rows);
        self.mark_untrimmed(stream);
        self.adjust_batch_size(rows.len(), bytes_before);
    }
}

fn read_partition_key(query: &QueryExecutor, get_value: &dyn Fn(usize) -> Value) -> Vec<Value> {
    query.physical_plan.plan.inputs[0]
        .partition_by
        .iter()
        .map(|&column| get_value(column))
        .collect()
}
