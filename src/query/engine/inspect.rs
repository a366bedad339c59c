//! Read-only access to an engine: query results, storage statistics and window state.

use super::registry::create_unknown_query_error;
use super::{Engine, Field};
use crate::error::{Result, error};
use crate::query::evaluate::TupleReader;
use crate::query::executor::QueryExecutor;
use crate::query::flink::FlinkOptions;
use crate::query::output::NullSink;
use crate::query::output::{QueryId, Reports};
use crate::query::physical_plan::PhysicalPlan;
use crate::query::plan::Plan;
use crate::query::result::WindowSnapshot;
use crate::query::syntax::{Slide, WindowSize, to_utf16_position};
use crate::storage::{Cost, Storage};
use crate::time::{Closed, Duration, Time, TimeUnit};
use crate::tuple::{KeyIndex, Value};
use crate::window::{Schedule, WindowContents, WindowShape};
use std::{ops::Range, sync::Arc};

/// Current storage use and cumulative cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Distinct windows; queries that read the same window count it once.
    pub windows: usize,
    /// The storage count: one per stream, and one per key of a partitioned window.
    pub storages: usize,
    /// Stored tuples, each counted once.
    pub tuples: usize,
    /// Stored tuples that are still in the reorder buffer.
    pub held: usize,
    /// The bytes allocated for tuples and query state, which count against the memory limit.
    pub bytes: u64,
    /// Live groups of all GROUP BY queries.
    pub groups: usize,
    /// Tuples that streams have rejected and skipped.
    pub refused: u64,
    /// The total cost of all storages, including closed ones.
    pub cost: Cost,
}

/// The contents of a window or a session.
#[derive(Clone, Debug)]
pub struct Extent {
    /// A session's key.
    pub key: Option<Vec<Value>>,
    /// The start and the end time; `Null` where the window has no such bound.
    pub edges: [Value; 2],
    /// The tuple count.
    pub size: u64,
    /// The sequence numbers of the newest stored tuples, oldest first.
    pub tuples: Vec<u64>,
    /// For a window in [`WindowView::retained`], whether the watermark has reached its end.
    pub is_reported: Option<bool>,
}

/// The current state of one entry of a query's FROM clause.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct WindowView {
    pub stream: Arc<str>,
    pub alias: Arc<str>,
    /// `"rows"`, `"time"` or `"session"`.
    pub kind: &'static str,
    pub closed: Closed,
    /// Tuples for each key, a length of time or a session's gap; infinite for UNBOUNDED.
    pub width: f64,
    /// Where the width is in the query's text, in UTF-16 code units.
    pub width_span: Option<Range<usize>>,
    pub slide: Option<f64>,
    pub partition_by: Vec<Arc<str>>,
    /// The current contents. For a periodic window, the tuples so far for the next report.
    pub extent: Extent,
    /// The contents of a periodic window at its last report, or the last closed session.
    pub reported: Option<Extent>,
    /// The open sessions, the soonest to close first.
    pub sessions: Vec<Extent>,
    /// With `allowed_lateness`, each window that has tuples and has not expired, the first to end first.
    pub retained: Vec<Extent>,
}

/// The current state of one storage.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct StorageView {
    pub stream: Arc<str>,
    /// The partition's key; empty for the stream's shared storage.
    pub key: Vec<Value>,
    pub width: usize,
    pub head: usize,
    pub length: usize,
    /// The slot of the oldest tuple.
    pub oldest: usize,
    /// The sequence numbers of the tuples in the first slots.
    pub slots: Vec<Option<u64>>,
    pub cost: Cost,
}

impl Engine {
    /// The event time that the windows have advanced to; `Null` before the first timestamp.
    pub fn time(&self) -> Value {
        self.to_time_value(self.now.time)
    }

    /// The stream and the name of each field that a query names, each once.
    pub fn fields(&self, query: QueryId) -> Result<Vec<(Arc<str>, Arc<str>)>> {
        let leases = &self.get_physical_plan(query)?.leased_columns;
        let distinct_leases =
            leases.iter().enumerate().filter(|(index, lease)| !leases[..*index].contains(lease));
        let named_fields = distinct_leases.filter_map(|(_, &(stream, column))| {
            match &self.streams[stream].fields[column] {
                Some(Field::Named(name)) => Some((self.streams[stream].name.clone(), name.clone())),
                _ => None,
            }
        });
        Ok(named_fields.collect())
    }

    /// Current storage use and cumulative cost.
    pub fn stats(&mut self) -> Stats {
        self.advance_windows();
        let mut stats = Stats {
            tuples: self.store.tables.iter().map(|table| table.len()).sum(),
            held: self.reorder_buffer.tuple_count(),

            refused: self.rejected_count,
            cost: self.cost_of_closed_storages,
            ..Stats::default()
        };
        let mut windows = KeyIndex::<Value>::new(5);
        for (_, query) in &self.queries {
            stats.groups +=
                query.pipeline.as_ref().map_or(0, |pipeline| pipeline.result.group_count());
            for (input, window) in query.windows.iter().enumerate() {
                let (width, slide) = compute_window_lengths(query, input);
                let (partitions, closed) = (window.partitions as f64, window.bounds.closed.name());
                windows.intern(&[
                    partitions.into(),
                    window_kind_name(window.shape).into(),
                    closed.into(),
                    width.into(),
                    slide.into(),
                ]);
            }
        }
        stats.windows = windows.len();
        for (_, partitions) in &self.store.partitions {
            stats.cost += partitions.cost();
            stats.storages += partitions.keys.len();
        }
        drop(windows);
        self.trim_buffers();
        Stats { bytes: self.get_used_bytes() as u64, ..stats }
    }

    /// A query's windows, each listing at most `limit` tuples and sessions.
    pub fn windows(&mut self, query: QueryId, limit: usize) -> Result<Vec<WindowView>> {
        let input_index = self.advance_query_windows(query)?;
        let query = &self.queries[input_index];
        let plan = &query.physical_plan.plan;
        let extent = |key, edges: [Option<Time>; 2], WindowContents { size, tuples }| Extent {
            key,
            edges: edges.map(|edge| self.to_time_value(edge)),
            size,
            tuples,
            is_reported: None,
        };
        let to_extent = |WindowSnapshot { key, bounds, contents, .. }| {
            extent(Some(key), bounds.map(Some), contents)
        };
        let tuples = TupleReader::new(&self.store.tables, &query.physical_plan.streams, None);
        let list_windows = |is_listed: bool, includes_complete| {
            let window_set = query.window_set().filter(|_| is_listed);
            let snapshots =
                window_set.map(|set| set.list_windows(tuples.table(0), limit, includes_complete));
            let to_extent = |snapshot: WindowSnapshot| Extent {
                is_reported: includes_complete.then_some(snapshot.is_complete),
                ..to_extent(snapshot)
            };
            snapshots.into_iter().flatten().map(to_extent).collect()
        };
        let mut views = Vec::new();
        for (input_index, (window, input)) in query.windows.iter().zip(&plan.inputs).enumerate() {
            let (source, (width, slide)) =
                (self.store.get_source(window), compute_window_lengths(query, input_index));
            let edges = |end: Option<Time>| {
                let end = end.filter(|_| matches!(window.shape, WindowShape::Range(_)));
                [end.and_then(|end| window.bounds.window_start(end)), end]
            };
            let mut contents = window.contents(source, limit);
            contents.size = query.window_set().map_or(contents.size, |set| set.count_open_tuples());
            let reported = match query.window_set() {
                Some(set) => set.snapshot_last_report(&tuples, limit).map(to_extent),
                _ => query
                    .reported_at
                    .map(|end| extent(None, edges(end), window.reported_contents(source, limit))),
            };
            let to_utf16_position = |byte| to_utf16_position(&plan.text, byte);
            views.push(WindowView {
                stream: input.stream.clone(),
                alias: input.alias.clone(),
                kind: window_kind_name(window.shape),
                closed: window.bounds.closed,
                width,
                width_span: (input.window.size_literal.as_ref()).map(|size| {
                    to_utf16_position(size.span.start)..to_utf16_position(size.span.end)
                }),
                slide,
                partition_by: input
                    .window
                    .partition_by
                    .iter()
                    .map(|key| key.name.clone())
                    .collect(),
                extent: extent(
                    None,
                    edges(
                        query.schedule.window_end(self.now.time).filter(|_| !query.is_event_time()),
                    ),
                    contents,
                ),
                reported,
                sessions: list_windows(query.physical_plan.has_sessions(), false),
                retained: list_windows(query.is_event_time(), true),
            });
        }
        Ok(views)
    }

    /// Lists the first `limit` periodic time windows of `query` that end at or after `from`, start at
    /// or before `to`, and have an index that is a multiple of `stride`. Each is `[index, start, end]`.
    /// The list is empty before the first timestamp, which determines the timescale.
    pub fn list_window_bounds(
        &self,
        query: QueryId,
        [from, to]: [f64; 2],
        stride: f64,
        limit: usize,
    ) -> Result<Vec<[f64; 3]>> {
        let query = &self.queries[self.require_query_index(query)?];
        let Some(grid) = &query.windows[0].bounds.grid else { return Ok(Vec::new()) };
        let first_index = grid.find_index(Time::Number(from));
        let bounds = (0..limit).map_while(|offset| {
            let index = ((first_index? / stride).ceil() + offset as f64) * stride;
            let end = grid.compute_end(index)?;
            let start = grid.window_start(end)?.to_f64();
            (start <= to).then_some([index, start, end.to_f64()])
        });
        Ok(bounds.collect())
    }

    /// Makes `query` report each slice of its hopping window, as a tumbling window, instead of the
    /// window itself. It has no effect after the first timestamp.
    pub fn report_slices(&mut self, query: QueryId) -> Result<()> {
        let index = self.require_query_index(query)?;
        self.queries[index].reports_slices = true;
        Ok(())
    }

    /// The first `limit` storages, each listing at most `limit` slots.
    pub fn storages(&mut self, limit: usize) -> Vec<StorageView> {
        self.advance_windows();
        let mut views = Vec::new();
        for (stream, table) in self.streams.iter().zip(&self.store.tables) {
            for partitions in stream
                .partitions
                .iter()
                .map(|&partitions_index| &self.store.partitions[partitions_index])
            {
                for log in partitions.keys.ids().take(limit - views.len()) {
                    let storage = &partitions.logs[log].storage;
                    let (width, oldest) = (storage.width(), storage.slot_index(0));
                    let get_tuple_number = |slot| {
                        Some(table.header(*storage.get((slot + width - oldest) % width)?).number)
                    };
                    views.push(StorageView {
                        stream: stream.name.clone(),
                        key: partitions.keys.key(log).to_vec(),
                        width,
                        head: storage.head(),
                        length: storage.len(),
                        oldest,
                        slots: (0..width.min(limit)).map(get_tuple_number).collect(),
                        cost: storage.cost(),
                    });
                }
            }
        }
        views
    }

    /// A table and the same query in Flink SQL. `types` has the Flink type of each column that is
    /// not DOUBLE.
    pub fn to_flink(&self, query: QueryId, types: &[(&str, &str)]) -> Result<String> {
        let query = &self.queries[self.require_query_index(query)?];
        let stream_options = &self.streams[query.physical_plan.streams[0]].options;
        let slacks = self.streams.iter().map(|stream| stream.options.slack);
        let slack = slacks.fold(stream_options.slack, |max_slack, slack| {
            if slack.number() > max_slack.number() { slack } else { max_slack }
        });
        let unit = self.watermark.scale.map(|scale| scale.unit()).or(self.options.time_unit);
        // The running plan refers to columns by index, so the text is planned again to get their
        // names.
        Plan::new(&query.physical_plan.plan.text, query.closed)?.to_flink(&FlinkOptions {
            time: stream_options.time.as_deref(),
            unit: unit.unwrap_or(TimeUnit::Milliseconds),
            slack,
            has_dates: self.watermark.scale.is_some_and(|scale| scale.is_date()),
            lateness: query
                .physical_plan
                .lateness
                .map(|lateness| (lateness.duration, lateness.emits_changes)),
            origin: query.origin,
            columns: stream_options.columns.as_deref().unwrap_or_default(),
            types: &types
                .iter()
                .map(|&(name, kind)| (name.into(), kind.into()))
                .collect::<Vec<_>>(),
        })
    }

    pub(crate) fn get_physical_plan(&self, query: QueryId) -> Result<&Arc<PhysicalPlan>> {
        Ok(&self.queries[self.require_query_index(query)?].physical_plan)
    }

    /// Returns the last `limit` rows of the result of `query`, or the row of the group `key`, and
    /// the total row count.
    pub(crate) fn read_result(
        &mut self,
        query: QueryId,
        limit: usize,
        key: Option<&[Value]>,
    ) -> Result<(&Reports, usize)> {
        let (query_index, mut count) = (self.require_query_index(query)?, Ok(0));
        let query = &self.queries[query_index];
        key.map_or(Ok(()), |key| check_key(&query.physical_plan, key))?;
        let time = if query.physical_plan.shows_last_report() {
            query.reported_at.flatten()
        } else {
            self.now.time
        };
        self.with_query(query_index, &mut NullSink, &mut |query, context| {
            query.advance_windows(context);
            count = query.with_result(context, |result, evaluation| match key {
                Some(key) => result.read_group_row(key, evaluation).map(|()| 0),
                None => result.read_rows(evaluation, limit),
            });
        });
        let count = count.inspect_err(|_| self.trim_result())?;
        let reports = &mut self.buffers.scratch.reports;
        reports.finish_report(time);
        Ok((reports, count))
    }

    /// Frees the rows that `read_result` returned.
    pub(crate) fn trim_result(&mut self) {
        self.buffers.scratch.trim();
    }

    fn require_query_index(&self, query: QueryId) -> Result<usize> {
        self.find_query_index(query).ok_or_else(|| create_unknown_query_error(query))
    }

    fn to_time_value(&self, time: Option<Time>) -> Value {
        time.map_or(Value::Null, |time| Value::from_time(time, self.watermark.outputs_dates))
    }

    fn advance_query_windows(&mut self, query: QueryId) -> Result<usize> {
        let query_index = self.require_query_index(query)?;
        self.with_query(query_index, &mut NullSink, &mut |query, context| {
            query.advance_windows(context)
        });
        self.queries[query_index].pipeline.as_ref().map(|_| query_index).map_err(Clone::clone)
    }
}

fn check_key(physical_plan: &PhysicalPlan, key: &[Value]) -> Result<()> {
    match physical_plan.plan.grouping.as_ref().map(|grouping| grouping.keys.len()) {
        Some(expected) if expected == key.len() => Ok(()),
        Some(expected) => Err(error!(
            Type,
            "key-length",
            "get needs one value for each column of GROUP BY, which has {expected}; got {given}",
            expected,
            given = key.len()
        )),
        None => Err(error!(
            Type,
            "no-groups",
            "get needs a query with GROUP BY or an aggregate; use current() for this one"
        )),
    }
}

fn window_kind_name(shape: WindowShape) -> &'static str {
    match shape {
        WindowShape::Rows(_) => "rows",
        WindowShape::Range(_) => "time",
        WindowShape::Session => "session",
    }
}

/// The width and slide of window `input`, in the timestamps' unit once the timescale is known.
fn compute_window_lengths(query: &QueryExecutor, input: usize) -> (f64, Option<f64>) {
    let resolve_length = |resolved: Option<Time>, declared: Duration| {
        resolved.map_or(declared.number(), Time::to_f64)
    };
    let width = match query.physical_plan.plan.inputs[input].size {
        WindowSize::Rows(Some(rows)) => rows as f64,
        WindowSize::Range(Some(range), _) | WindowSize::Session(range) => {
            resolve_length(query.windows[input].bounds.range, range)
        }
        _ => f64::INFINITY,
    };
    let slide = query.physical_plan.plan.slide.map(|slide| match (slide, &query.schedule) {
        (Slide::Arrivals(count), _) => count as f64,
        (Slide::Time(slide), Schedule::TimeBased(ticks)) => {
            resolve_length(ticks.grid.map(|grid| grid.1), slide)
        }
        (Slide::Time(slide), _) => slide.number(),
    });
    (width, slide)
}
