//! The engine: its streams, its queries, the watermark and the current event time.
//!
//! A tuple is first *accepted*: it is validated and stored, and advances the watermark. It
//! *arrives* at the windows once the watermark has reached its timestamp, which advances `now`. The
//! watermark and `now` differ only while work is pending.

mod admission;
mod dispatch;
mod eviction;
mod inspect;
mod lateness;
mod memory;
mod options;
mod outcome;
mod registry;
mod reorder;
mod stream;
mod ticks;
mod validation;
mod watermark;

pub use inspect::{Extent, Stats, StorageView, WindowView};
pub use options::{Emit, EngineOptions, QueryOptions, StreamOptions};
pub use outcome::{Outcome, Report};
pub(crate) use stream::{Field, StreamId};

use super::context::{Context, SharedBuffers, TupleStore};
use super::event_time::EventTime;
use super::executor::QueryExecutor;
use super::output::{Event, QueryId, Sink};
use crate::error::Result;
use crate::memory::{Account, Metered};
use crate::storage::Cost;

use crate::tuple::KeyIndex;
use admission::OpenBatch;
use dispatch::PendingRows;
use lateness::UnorderedArrival;
use reorder::ReorderBuffer;
use slab::Slab;
use std::collections::VecDeque;
use stream::Stream;
use ticks::Ticks;
use watermark::Watermark;

/// A query's id, and its index in [`Engine::queries`]. Lists of handles are sorted by id.
type QueryHandle = (QueryId, usize);

/// Runs continuous queries over streams. A clone is independent.
pub struct Engine {
    options: EngineOptions,
    streams: Vec<Stream>,
    stream_ids: KeyIndex,
    /// Streams that may have no query and no declaration, oldest first.
    unused_streams: VecDeque<StreamId>,
    /// The number of declared streams without and with `columns`.
    declared_counts: [usize; 2],
    /// Streams whose buffers may have grown since the last trim.
    untrimmed_streams: Vec<StreamId>,
    store: TupleStore,
    queries: Slab<Metered<QueryExecutor>>,
    queries_by_id: Vec<QueryHandle>,
    periodic_queries: Vec<QueryHandle>,
    /// The other queries that have a time window, which a watermark advance must move.
    range_queries: Vec<QueryHandle>,
    last_query_id: QueryId,
    /// Queries that have exceeded a limit and await removal.
    failed_queries: Vec<QueryId>,
    /// The event time of accepted tuples.
    watermark: Watermark,
    batch: Option<Box<OpenBatch>>,
    reorder_buffer: ReorderBuffer,
    pending: PendingRows,
    unordered_arrivals: VecDeque<UnorderedArrival>,
    /// The event time of dispatched tuples.
    now: EventTime,
    ticks: Ticks,
    has_ended: bool,
    arrival_count: u64,
    trigger_id: u64,
    rejected_count: u64,
    /// The maximum number of tuples in a micro-batch. It shrinks while reports are large.
    batch_size: usize,
    /// The number of queries with a per-report subscriber.
    listener_count: usize,
    /// The allocations for tuples and query state.
    pub(crate) account: Account,
    /// The part of `account` that belongs to the batches being admitted.
    input_bytes: usize,
    /// The usage when a tuple was last admitted far above the memory limit.
    last_overflow_bytes: usize,
    cost_of_closed_storages: Cost,
    is_observed: bool,
    /// Events raised while accepting tuples, emitted in the next step.
    events: Vec<Event>,
    buffers: SharedBuffers,
    /// Whether buffers may have grown beyond what single tuples need.
    needs_trim: bool,
}

impl Engine {
    /// An engine with no streams or queries.
    pub fn new(options: EngineOptions) -> Result<Self> {
        EngineOptions::check_memory_limit(options.memory_limit as f64)?;
        Ok(Self { options, ..Self::default() })
    }

    /// Clones the engine without its subscribers or the remaining rows of an open batch.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn clone_detached(&self) -> Self {
        let mut clone = self.clone();
        clone.close_batch();
        clone.is_observed = false;
        self.queries_by_id.iter().for_each(|&(query, _)| clone.listen(query, false));
        clone
    }

    /// Calls `callback` with the query at `query_index` and its `Context`, and records
    /// a failure in `self.failed_queries`.
    fn with_query(
        &mut self,
        query_index: usize,
        sink: &mut dyn Sink,
        callback: &mut dyn FnMut(&mut QueryExecutor, &mut Context),
    ) {
        let Metered { account, value: query } = &mut self.queries[query_index];
        let was_running = query.pipeline.is_ok();
        let context = &mut Context {
            store: &self.store,
            scale: self.watermark.scale.as_ref(),
            now: self.now,
            outputs_dates: self.watermark.outputs_dates,
            memory_limit: self.options.memory_limit as u64,
            is_observed: self.is_observed,
            trigger_id: self.trigger_id,
            buffers: &mut self.buffers,
            sink,
        };
        account.run(|| callback(query, context));
        for &stream in &query.physical_plan.streams {
            self.store.tables[stream].free_pending_rows();
        }

        if was_running && query.pipeline.is_err() {
            self.failed_queries.push(query.id);
        }
        if query.schedule.has_ticks() {
            self.update_tick(query_index);
        }
    }

    /// Must follow each change to the next tick or the subscribers of the query at `query_index`.
    fn update_tick(&mut self, query_index: usize) {
        let query = &self.queries[query_index];
        if query.is_event_time() {
            self.ticks.set_deadline(query_index, query.next_deadline());
        } else {
            self.ticks.set_tick(query_index, query.next_tick(), query.subscriptions.per_report);
        }
    }
}

impl Clone for Engine {
    /// Charges the copied state to a new account.
    fn clone(&self) -> Self {
        let account = Account::default();
        macro_rules! clone_fields {
            ($($field:ident),*) => { Self { account: account.clone(), $($field: self.$field.clone()),* } };
        }
        account.run(|| clone_fields! {
            unused_streams, declared_counts, untrimmed_streams,
            options, streams, stream_ids, store, queries,
            queries_by_id, periodic_queries, range_queries, last_query_id, failed_queries, watermark,
            batch, reorder_buffer, pending, unordered_arrivals, now, ticks,
            has_ended, arrival_count, trigger_id, rejected_count, batch_size,
            listener_count, input_bytes, last_overflow_bytes, cost_of_closed_storages, is_observed,
            events, buffers, needs_trim
        })
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            options: EngineOptions::default(),
            streams: Vec::new(),
            stream_ids: KeyIndex::new(1),
            unused_streams: VecDeque::new(),
            declared_counts: [0; 2],
            untrimmed_streams: Vec::new(),
            store: TupleStore::default(),
            queries: Slab::new(),
            queries_by_id: Vec::new(),
            periodic_queries: Vec::new(),
            range_queries: Vec::new(),
            last_query_id: 0,
            failed_queries: Vec::new(),
            watermark: Watermark::default(),
            batch: None,
            reorder_buffer: ReorderBuffer::default(),
            pending: PendingRows::default(),
            unordered_arrivals: VecDeque::new(),
            now: EventTime::default(),
            ticks: Ticks::default(),
            has_ended: false,
            arrival_count: 0,
            trigger_id: 1,
            rejected_count: 0,
            batch_size: 1,
            listener_count: 0,
            account: Account::default(),
            input_bytes: 0,
            last_overflow_bytes: usize::MAX,
            cost_of_closed_storages: Cost::default(),
            is_observed: false,
            events: Vec::new(),
            buffers: SharedBuffers::default(),
            needs_trim: false,
        }
    }
}
