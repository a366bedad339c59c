//! Adds and removes streams and queries, and decides which storage they share.

use super::validation::create_mixed_clocks_error;
use super::{Engine, Field, QueryHandle, QueryOptions, Stream, StreamId, StreamOptions};
use crate::aggregate::Retention;

use crate::error::{Error, Result, error};
use crate::host::can_allocate;
use crate::memory::Metered;
use crate::query::evaluate::TupleReader;
use crate::query::event_time::parse_time;
use crate::query::executor::{QueryExecutor, to_shape};
use crate::query::output::NullSink;
use crate::query::output::{QueryId, Subscriptions};
use crate::query::physical_plan::PhysicalPlan;
use crate::query::pipeline::Pipeline;
use crate::query::plan::Plan;
use crate::tuple::{Value, trim};
use crate::window::{Partitions, Window, WindowShape};
use std::sync::Arc;

/// Evicting what a removed query retained scans every other query of its stream. Above this many
/// queries, eviction waits until a fraction of them are removed, or the storage is next used.
const EAGER_EVICTION_THRESHOLD: usize = 64;

impl Engine {
    /// Declares a stream, before its first tuple. An undeclared stream gets the default options on
    /// first use.
    pub fn stream(&mut self, name: &str, options: StreamOptions) -> Result<()> {
        let id = self.intern_stream(name);
        let stream = &mut self.streams[id];
        let changes_time_field = stream.options.time != options.time;
        if (stream.is_declared || stream.has_received_tuples)
            && (changes_time_field || stream.options.slack != options.slack)
        {
            return Err(error!(
                Range,
                "stream-settled",
                "stream \"{name}\" is already declared or has received tuples, so its time and slack cannot change",
                name
            ));
        }
        if options.time.is_none() && self.watermark.counts_arrivals == Some(false) {
            return Err(create_mixed_clocks_error(name));
        }
        if let Some(scale) = &self.watermark.scale {
            let slack;
            (slack, stream.max_ahead) = options.resolve_durations(scale)?;
            self.watermark.increase_slack(slack);
        }
        self.declared_counts[usize::from(stream.options.columns.is_some())] -=
            usize::from(stream.is_declared);
        self.declared_counts[usize::from(options.columns.is_some())] += 1;
        (stream.options, stream.is_declared, stream.safe_type_mask) = (options, true, None);
        if changes_time_field {
            stream.update_time_column();
            self.store.tables[id].time_column = stream.time_column;
            for &(_, query_index) in &stream.readers {
                let QueryExecutor { physical_plan, pipeline, .. } = &mut *self.queries[query_index];
                let tuples = TupleReader::new(&self.store.tables, &physical_plan.streams, None);
                pipeline
                    .iter_mut()
                    .for_each(|pipeline| pipeline.result.prepare(physical_plan, &tuples));
            }
        }
        Ok(())
    }

    /// Starts a query, which receives only the tuples pushed after this call.
    pub fn query(&mut self, text: &str) -> Result<QueryId> {
        self.query_with(text, QueryOptions::default())
    }

    /// Like [`query`](Self::query), with `options`.
    pub fn query_with(&mut self, text: &str, options: QueryOptions) -> Result<QueryId> {
        self.add_query(text, options).inspect(|&query| self.listen(query, true))
    }

    /// Sets whether the reports of `query` are returned, which is the default. If not, no rows are
    /// built, and [`current`](Self::current) still returns the result.
    pub fn listen(&mut self, query: QueryId, is_subscribed: bool) {
        self.set_subscriptions(query, Subscriptions { per_report: false, batched: is_subscribed });
    }

    /// Removes query `id`, and frees the storage that no other query uses.
    pub fn remove_query(&mut self, id: QueryId) {
        let Some(query_index) = self.find_query_index(id) else { return };
        self.set_subscriptions(id, Subscriptions::default());
        self.with_query(query_index, &mut NullSink, &mut |query, context| {
            query.fail(create_unknown_query_error(id), context.store);
        });
        self.failed_queries.pop_if(|failed_id| *failed_id == id);
        let query = self.queries.remove(query_index);
        remove_handle(&mut self.queries_by_id, id);
        remove_handle(&mut self.periodic_queries, id);
        remove_handle(&mut self.range_queries, id);
        query
            .windows
            .iter()
            .for_each(|window| remove_handle(&mut self.streams[window.stream].readers, id));
        self.streams[query.windows[0].stream].event_time_reader_count -=
            usize::from(query.is_event_time());
        self.release_query_storage(&query);
        self.ticks.set_tick(query_index, None, false);
        if self.queries_by_id.len() <= EAGER_EVICTION_THRESHOLD {
            self.queries.shrink_to_fit();
        }
        self.trim_buffers();
    }

    /// Returns the id of the stream called `name`, creating the stream if necessary.
    pub(crate) fn intern_stream(&mut self, name: &str) -> StreamId {
        let name: Arc<str> = name.into();
        let stream_count = self.stream_ids.len();
        let id = self.stream_ids.intern(&[Value::Text(name.clone())]);
        let is_new = self.stream_ids.len() > stream_count;
        self.stream_ids.resize_to_bound(&mut self.streams);
        self.stream_ids.resize_to_bound(&mut self.store.tables);
        if is_new {
            self.streams[id] = Stream::new(name);
            self.store.tables[id].time_column = self.streams[id].time_column;
            self.list_unused_stream(id);
        }
        id
    }

    /// The field in each column of the batches of `stream`. It changes as queries are added and
    /// removed.
    pub(crate) fn column_layout(&self, stream: StreamId) -> &[Option<Field>] {
        &self.streams[stream].fields
    }

    /// Starts a query with no subscribers.
    pub(crate) fn add_query(&mut self, text: &str, options: QueryOptions) -> Result<QueryId> {
        let plan = Plan::new(text, options.closed)?;
        self.check_names(&plan)?;
        let lateness = options.resolve_lateness(&plan)?;
        let origin = options.origin.map(|origin| parse_time("origin", &origin)).transpose()?;
        origin.map_or(Ok(()), |(origin, _)| plan.check_origin(origin))?;
        let id = self
            .last_query_id
            .checked_add(1)
            .filter(|_| can_allocate(0))
            .ok_or_else(Error::out_of_memory)?;

        let physical_plan = PhysicalPlan {
            keeps_tuples: self.options.keep_tuples,
            reports_empty: options.report_empty,
            lateness,
            ..self.build_physical_plan(plan)
        };
        let retention = self.choose_retention(&physical_plan);
        let pipeline = self.create_pipeline(&physical_plan, retention);
        let mut query = QueryExecutor::new(id, physical_plan, origin, pipeline);
        query.closed = options.closed;
        query.windows = (0..query.physical_plan.streams.len())
            .map(|input| self.create_window(&query.physical_plan, input, retention))
            .collect();
        if let Some(scale) = self.watermark.scale {
            query.set_scale(&scale).inspect_err(|_| self.release_query_storage(&query))?;
        }
        if !self.has_ended {
            query.start_ticks(self.now);
        }

        self.last_query_id = id;
        let handle = (id, self.queries.vacant_key());
        self.queries_by_id.push(handle);
        if query.schedule.has_ticks() {
            self.periodic_queries.push(handle);
        } else if query.windows.iter().any(|window| matches!(window.shape, WindowShape::Range(_))) {
            self.range_queries.push(handle);
        }
        for window in &query.windows {
            let readers = &mut self.streams[window.stream].readers;
            readers.extend((readers.last() != Some(&handle)).then_some(handle));
            self.streams[window.stream].safe_type_mask = None;
        }
        if query.is_event_time() {
            let stream = &mut self.streams[query.windows[0].stream];
            stream.event_time_reader_count += 1;
            stream.routes_by_lateness = true;
        }
        self.queries.insert(self.account.run(|| Metered::new(|| query)));
        self.update_tick(handle.1);
        Ok(id)
    }

    pub(crate) fn set_subscriptions(&mut self, query: QueryId, subscriptions: Subscriptions) {
        let Some(query_index) = self.find_query_index(query) else { return };
        let query = &mut self.queries[query_index];
        let previous = std::mem::replace(&mut query.subscriptions, subscriptions);
        let count = |count: &mut usize| {
            *count =
                *count + usize::from(subscriptions.per_report) - usize::from(previous.per_report)
        };
        count(&mut self.listener_count);
        if !query.schedule.has_ticks() {
            query
                .physical_plan
                .streams
                .iter()
                .for_each(|&stream| count(&mut self.streams[stream].listener_count));
        }
        // The size of this query's reports is not yet known.
        self.batch_size = 1;
        self.update_tick(query_index);
    }

    pub(super) fn find_query_index(&self, query: QueryId) -> Option<usize> {
        let index = self.queries_by_id.binary_search_by_key(&query, |handle| handle.0).ok()?;
        Some(self.queries_by_id[index].1)
    }

    /// Checks `plan` against the declared columns. Only an error lists the streams that it does not read.
    fn check_names(&self, plan: &Plan) -> Result<()> {
        let get_columns = |name: &Arc<str>| {
            self.streams[self.stream_ids.find(&[Value::Text(name.clone())])?]
                .options
                .columns
                .as_deref()
        };
        let mut schemas: Vec<_> =
            plan.inputs.iter().map(|input| (&*input.stream, get_columns(&input.stream))).collect();
        if matches!(self.declared_counts, [0, count] if count > 0)
            && schemas.iter().any(|schema| schema.1.is_none())
        {
            schemas.clear();
            for stream in self.streams.iter().filter(|stream| stream.is_declared) {
                schemas.push((&stream.name, stream.options.columns.as_deref()));
            }
        }
        plan.check_names(&schemas)
    }

    fn build_physical_plan(&mut self, mut plan: Plan) -> PhysicalPlan {
        let streams: Vec<_> =
            plan.inputs.iter().map(|input| self.intern_stream(&input.stream)).collect();
        let mut leases = Vec::new();
        let mut lease_column = |input: usize, field| {
            let column = self.streams[streams[input]].lease_column(field);
            leases.push((streams[input], column));
            column
        };
        plan.remap_columns(&mut |input, name| lease_column(input, Field::Named(name.clone())));
        let record_count = if plan.selects_all() { plan.inputs.len() } else { 0 };
        let record_columns: Vec<_> =
            (0..record_count).map(|input| lease_column(input, Field::All)).collect();
        PhysicalPlan::new(plan, streams, leases, &record_columns)
    }

    /// Chooses what a query's aggregates must retain in order to remove expired matches.
    fn choose_retention(&self, physical_plan: &PhysicalPlan) -> Retention {
        if !physical_plan.plan.has_bounded_window() || physical_plan.uses_window_set() {
            Retention::SummaryOnly
        } else if physical_plan.can_slice() {
            Retention::Slices
        } else {
            Retention::Values
        }
    }

    fn create_pipeline(&self, physical_plan: &PhysicalPlan, retention: Retention) -> Pipeline {
        Pipeline::new(
            physical_plan,
            retention,
            &TupleReader::new(&self.store.tables, &physical_plan.streams, None),
        )
    }

    fn create_window(
        &mut self,
        physical_plan: &PhysicalPlan,
        input_index: usize,
        retention: Retention,
    ) -> Window {
        let (plan, stream) = (&physical_plan.plan, physical_plan.streams[input_index]);
        let input = &plan.inputs[input_index];
        let retention = match input.size.is_bounded() {
            // A window in event time references its tuples directly, since they are not in log order.
            _ if physical_plan.lateness.is_some() => Retention::SummaryOnly,
            true if !physical_plan.has_sessions() => retention,
            _ if self.options.keep_tuples => Retention::Values,
            true if plan.grouping.is_none() || self.is_observed => Retention::Values,
            // The result retains what it needs of an unbounded window. A storage is free only if
            // the result retains every tuple.
            false
                if input.filters.is_empty()
                    && (plan.is_join() || plan.grouping.is_none())
                    && !physical_plan.retains_only_last_report() =>
            {
                Retention::Values
            }
            _ => Retention::SummaryOnly,
        };
        let is_partitioned = input.size.is_bounded() && retention != Retention::SummaryOnly;
        let partition_columns = if is_partitioned { &input.partition_by[..] } else { &[] };
        let stream_partitions = &mut self.streams[stream].partitions;
        let shared_index = stream_partitions
            .iter()
            .copied()
            .find(|&index| self.store.partitions[index].key_columns == partition_columns);
        let partitions = shared_index.unwrap_or_else(|| {
            self.store.partitions.insert(Partitions::new(self.options.model, partition_columns))
        });
        stream_partitions.extend(shared_index.is_none().then_some(partitions));
        let mut window = Window::new(stream, partitions, to_shape(input.size), retention);
        window.stores_tuples |=
            window.is_sliced() && (self.options.keep_tuples || self.is_observed);
        window.input = plan.is_join().then_some(input_index as u32);
        self.store.partitions[partitions].add_reader(window.rows());
        window
    }

    /// Releases the columns and storage of `query`, which must already be removed from `readers`.
    fn release_query_storage(&mut self, query: &QueryExecutor) {
        query
            .physical_plan
            .leased_columns
            .iter()
            .for_each(|&(stream, column)| self.streams[stream].release_column(column));
        for window in &query.windows {
            let (stream, partitions_index) = (window.stream, window.partitions);
            self.mark_untrimmed(stream);
            self.list_unused_stream(stream);
            let partitions = &mut self.store.partitions[partitions_index];
            partitions.remove_reader(window.rows());
            if partitions.reader_count() == 0 {
                let (partitions, table) = (
                    self.store.partitions.remove(partitions_index),
                    &mut self.store.tables[stream],
                );
                self.streams[stream].partitions.retain(|&index| index != partitions_index);
                self.cost_of_closed_storages += partitions.cost();
                partitions.rows().for_each(|row| table.release_deferred(row));
                table.free_pending_rows();
            } else if !self.is_covered(query.id, window) {
                let partitions = &mut self.store.partitions[partitions_index];
                partitions.removed_reader_count += 1;
                if partitions.removed_reader_count * EAGER_EVICTION_THRESHOLD
                    >= partitions.reader_count()
                {
                    let logs = 0..partitions.logs.len();
                    partitions.removed_reader_count = 0;
                    self.evict_logs(stream, partitions_index, logs);
                }
            }
        }
    }

    /// Returns true if a window of an older query always contains every tuple of the ROWS `window`.
    fn is_covered(&self, query: QueryId, window: &Window) -> bool {
        let older_queries =
            self.streams[window.stream].readers.iter().take_while(|reader| reader.0 < query);
        let mut other_windows = older_queries
            .take(EAGER_EVICTION_THRESHOLD)
            .flat_map(|&(_, query_index)| &self.queries[query_index].windows);
        window.rows() > 0
            && other_windows
                .any(|other| other.partitions == window.partitions && other.rows() >= window.rows())
    }
}

fn remove_handle(handles: &mut Vec<QueryHandle>, query: QueryId) {
    if let Ok(index) = handles.binary_search_by_key(&query, |handle| handle.0) {
        handles.remove(index);
        trim(handles);
    }
}

pub fn create_unknown_query_error(id: QueryId) -> Error {
    error!(Range, "unknown-query", "there is no query {id}", id = f64::from(id))
}
