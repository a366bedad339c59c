//! The result of a query whose windows are separate objects: sessions, and windows in event time.
//!
//! Aggregate state is addressed by window and group, so a tuple can join any retained window, in any
//! order. No value is ever removed from a window, so its tuples need not be stored. Each window has
//! one timer: first for its on-time report, and then for the end of its allowed lateness.

mod assign;
mod forecast;
mod report;
mod top_rows;

pub use assign::Arrivals;
pub use forecast::SessionForecast;

use super::aggregates::Aggregates;
use super::{EvaluationContext, Relation};
use crate::aggregate::Retention;
use crate::column::{RowId, Table};
use crate::error::Result;
use crate::query::evaluate::TupleReader;
use crate::query::event_time::EventTime;
use crate::query::output::Event;
use crate::query::physical_plan::PhysicalPlan;
use crate::query::pipeline::Observer;
use crate::query::window_rule::WindowRule;
use crate::time::Time;
use crate::tuple::{KeyIndex, Value, argsort, trim};
use crate::window::{ChangeLog, WindowContents};
use assign::Assignment;
use report::LastReport;
use std::{cmp::Ordering, collections::BTreeMap, mem};
use top_rows::WindowRanking;

/// The key of both ordered maps, which therefore share their code.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct OrderKey {
    partition: usize,
    time: Time,
    tiebreak: u64,
}

impl Eq for OrderKey {}

#[expect(clippy::derive_ord_xor_partial_ord, reason = "the times of one engine are comparable")]
impl Ord for OrderKey {
    #[inline(never)] // The B-tree's code would have a copy at each use.
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

#[derive(Clone)]
struct WindowState {
    partition: usize,
    start: Time,
    end: Time,
    /// Whether the watermark has reached its end, so that the timer is for its expiry.
    is_complete: bool,
    /// The key of its timer, which may be earlier than its current deadline.
    timer: Option<OrderKey>,
    /// The value of `WindowSet::arrival_count` at its last tuple.
    last_arrival: u64,
    tuple_count: u64,
    groups: Vec<usize>,
    /// The tuples that it stores, and whether each passes WHERE.
    tuples: Vec<(RowId, bool)>,
    /// The bounds under which it, or a session merged into it, was last reported.
    reported_bounds: Vec<[Time; 2]>,
    ranking: Option<Box<WindowRanking>>,
}

impl WindowState {
    fn position(&self) -> OrderKey {
        OrderKey { partition: self.partition, time: self.start, tiebreak: 0 }
    }

    fn sort_tuples(&mut self, table: &Table) {
        let get_order = |index: usize| {
            let header = table.header(self.tuples[index].0);
            (header.time, header.number)
        };
        let compare = |left, right| get_order(left).partial_cmp(&get_order(right));
        let order = argsort(self.tuples.len(), &|left, right| {
            compare(left, right).unwrap_or(Ordering::Equal)
        });
        self.tuples = order.into_iter().map(|index| self.tuples[index]).collect();
    }
}

/// A group of one window.
#[derive(Clone, Copy, Default)]
struct Group {
    match_count: u64,
    /// The value of `WindowSet::arrival_count` at its first match.
    sequence: u64,
    /// Its index in its window's `groups`.
    position: usize,
}

/// A snapshot of a window, for inspection.
#[derive(Clone)]
pub struct WindowSnapshot {
    pub key: Vec<Value>,
    pub bounds: [Time; 2],
    pub is_complete: bool,
    pub contents: WindowContents,
}

#[derive(Clone)]
pub struct WindowSet {
    /// `None` until the first timestamp determines the time unit.
    pub rule: Option<WindowRule>,
    /// Indexed by window id. `free_ids` lists the vacant entries.
    windows: Vec<Option<WindowState>>,
    free_ids: Vec<usize>,
    /// The id of each window, by partition and start.
    windows_by_start: BTreeMap<OrderKey, usize>,
    timers: BTreeMap<OrderKey, usize>,
    partitions: KeyIndex,
    /// The number of windows of each partition.
    window_counts: Vec<usize>,
    /// A group's key is its window's id, and then its GROUP BY values.
    group_index: KeyIndex,
    groups: Vec<Group>,
    aggregates: Aggregates,
    assignment: Assignment,
    arrival_count: u64,
    last_report: LastReport,
    key_buffer: Vec<Value>,
}

impl WindowSet {
    pub fn new(physical_plan: &PhysicalPlan) -> Self {
        Self {
            rule: None,
            windows: Vec::new(),
            free_ids: Vec::new(),
            windows_by_start: BTreeMap::new(),
            timers: BTreeMap::new(),
            partitions: KeyIndex::new(physical_plan.plan.inputs[0].partition_by.len()),
            window_counts: Vec::new(),
            group_index: KeyIndex::new(1 + physical_plan.group_keys().len()),
            groups: Vec::new(),
            aggregates: Aggregates::default(),
            assignment: Assignment::default(),
            arrival_count: 0,
            last_report: LastReport::default(),
            key_buffer: Vec::new(),
        }
    }

    /// The earliest watermark at which a window reports or expires.
    #[inline(never)] // Limits code size.
    pub fn next_deadline(&self) -> Option<EventTime> {
        let (timer, &id) = self.timers.first_key_value()?;
        let is_closed = !self.window(id).is_complete && self.rule?.has_sessions();
        Some(EventTime { time: Some(timer.time), is_closed })
    }

    /// The number of tuples in the windows that have not yet reported.
    pub fn count_open_tuples(&self) -> u64 {
        let open_windows = self.windows.iter().flatten().filter(|window| !window.is_complete);
        open_windows.map(|window| window.tuple_count).sum()
    }

    /// The first `limit` windows to end, each listing at most `limit` tuples. Complete windows are
    /// included only if `includes_complete`.
    pub fn list_windows(
        &self,
        table: &Table,
        limit: usize,
        includes_complete: bool,
    ) -> Vec<WindowSnapshot> {
        let windows = self.windows.iter().flatten();
        let windows: Vec<_> =
            windows.filter(|window| includes_complete || !window.is_complete).collect();
        let get_key = |index: usize| OrderKey {
            partition: 0,
            time: windows[index].end,
            tiebreak: windows[index].last_arrival,
        };
        let order = argsort(windows.len(), &|left, right| get_key(left).cmp(&get_key(right)));
        order.iter().take(limit).map(|&index| self.snapshot(windows[index], table, limit)).collect()
    }

    fn snapshot(&self, window: &WindowState, table: &Table, limit: usize) -> WindowSnapshot {
        let mut sorted_window = window.clone();
        sorted_window.sort_tuples(table);
        let newest_tuples = &sorted_window.tuples[window.tuples.len().saturating_sub(limit)..];
        WindowSnapshot {
            key: self.partitions.key(window.partition).to_vec(),
            bounds: [window.start, window.end],
            is_complete: window.is_complete,
            contents: WindowContents {
                size: window.tuple_count,
                tuples: newest_tuples.iter().map(|tuple| table.header(tuple.0).number).collect(),
            },
        }
    }

    /// The PARTITION BY values of window `id`.
    pub fn get_partition_key(&self, id: usize) -> &[Value] {
        self.partitions.key(self.window(id).partition)
    }

    #[inline(never)] // Limits code size.
    fn window(&self, id: usize) -> &WindowState {
        self.windows[id].as_ref().unwrap_or_else(|| unreachable!())
    }

    #[inline(never)] // Limits code size.
    fn window_mut(&mut self, id: usize) -> &mut WindowState {
        self.windows[id].as_mut().unwrap_or_else(|| unreachable!())
    }

    /// Creates an empty window in the partition whose key is in `key_buffer`. It has no timer yet.
    fn create_window(&mut self, [start, end]: [Time; 2], physical_plan: &PhysicalPlan) -> usize {
        let partition = self.partitions.intern(&self.key_buffer[..self.partitions.width()]);
        self.partitions.resize_to_bound(&mut self.window_counts);
        self.window_counts[partition] += 1;
        if self.window_counts[partition] == 1 {
            self.partitions.unshare_key(partition);
        }
        let window = WindowState {
            partition,
            start,
            end,
            is_complete: false,
            timer: None,
            last_arrival: 0,
            tuple_count: 0,
            groups: Vec::new(),
            tuples: Vec::new(),
            reported_bounds: Vec::new(),
            ranking: None,
        };
        let free_id =
            std::iter::from_fn(|| self.free_ids.pop()).find(|&id| id < self.windows.len());
        let id = free_id.unwrap_or_else(|| {
            self.windows.push(None);
            self.windows.len() - 1
        });
        self.windows_by_start.insert(window.position(), id);
        self.windows[id] = Some(window);
        if physical_plan.plan.grouping.is_some() && physical_plan.group_keys().is_empty() {
            self.intern_group(&mut [Value::Null], id);
        }
        id
    }

    /// Returns the group of window `id` with the GROUP BY values in `key[1..]`, creating it if
    /// necessary.
    fn intern_group(&mut self, key: &mut [Value], id: usize) -> usize {
        key[0] = Value::Number(id as f64);
        self.group_index.find(key).unwrap_or_else(|| {
            let group = self.group_index.insert(key);
            self.resize_groups();
            let position = self.window(id).groups.len();
            self.groups[group] = Group { match_count: 0, sequence: self.arrival_count, position };
            self.window_mut(id).groups.push(group);
            group
        })
    }

    #[inline(never)] // Limits code size.
    fn resize_groups(&mut self) {
        self.group_index.resize_to_bound(&mut self.groups);
        self.aggregates.resize(self.groups.len());
    }

    /// Removes window `id` from every index. The caller must free its groups and tuples.
    fn take_window(&mut self, id: usize) -> WindowState {
        let window = self.windows[id].take().unwrap_or_else(|| unreachable!());
        self.windows_by_start.remove(&window.position());
        window.timer.map(|timer| self.timers.remove(&timer));
        self.window_counts[window.partition] -= 1;
        if self.window_counts[window.partition] == 0 {
            self.partitions.remove(window.partition);
            self.partitions.resize_to_bound(&mut self.window_counts);
        }
        self.free_ids.push(id);
        while self.windows.pop_if(|window| window.is_none()).is_some() {}
        if self.free_ids.capacity() > 4 * self.windows.len() + 64 {
            self.free_ids.retain(|&id| id < self.windows.len());
            trim(&mut self.free_ids);
            trim(&mut self.windows);
        }
        self.assignment = Assignment::default();
        window
    }

    /// Frees window `id`, whose pending rows must already be in the aggregates.
    pub fn remove_window(
        &mut self,
        id: usize,
        evaluation: &EvaluationContext,
        observer: &mut Observer,
    ) {
        self.store_last_report(id, evaluation);
        let mut window = self.take_window(id);
        for group in mem::take(&mut window.groups) {
            self.aggregates.drain(group, None);
            self.group_index.remove(group);
        }
        self.resize_groups();
        for &(row, is_match) in &window.tuples {
            notify_observer(observer, &window, (row, is_match), false, evaluation);
            evaluation.tuples.table(0).release_deferred(row);
        }
        self.update_first_timer();
    }

    #[inline(never)] // Limits code size.
    fn compute_timer(&self, id: usize) -> OrderKey {
        let window = self.window(id);
        // At equal times, an expiry is due no later than a report.
        let (time, tiebreak) = match self.rule.and_then(|rule| rule.lateness) {
            Some(lateness) if window.is_complete => (window.end.plus(lateness), id as u64),
            _ => (window.end, (1 << 32) + window.last_arrival),
        };
        OrderKey { partition: 0, time, tiebreak }
    }

    #[inline(never)] // Limits code size.
    fn set_timer(&mut self, id: usize) {
        let timer = self.compute_timer(id);
        self.window_mut(id).timer.replace(timer).map(|old_timer| self.timers.remove(&old_timer));
        self.timers.insert(timer, id);
    }

    /// A timer is not moved each time its session grows, but only once it is the first.
    #[inline(never)] // Limits code size.
    fn update_first_timer(&mut self) {
        while let Some((&timer, &id)) = self.timers.first_key_value()
            && timer != self.compute_timer(id)
        {
            self.set_timer(id);
        }
    }
}

/// Emits the events for a tuple that enters or leaves `window`.
fn notify_observer(
    observer: &mut Observer,
    window: &WindowState,
    (row, is_match): (RowId, bool),
    enters: bool,
    evaluation: &EvaluationContext,
) {
    let &mut Some((ref mut sink, query)) = observer else { return };
    let tuple = evaluation.tuples.header(0, row).number;
    let to_value = |time| Value::from_time(time, evaluation.outputs_dates);
    let bounds =
        evaluation.physical_plan.lateness.map(|_| [window.start, window.end].map(to_value));
    sink.on_event(Event::Window { query, window: 0, tuple, enters, bounds });
    if is_match {
        sink.on_event(Event::Match { query, tuples: vec![tuple], enters });
    }
}

impl Relation for WindowSet {
    fn prepare(&mut self, physical_plan: &PhysicalPlan, tuples: &TupleReader) {
        self.aggregates = Aggregates::new(physical_plan, Retention::SummaryOnly, tuples);
    }

    fn apply(&mut self, _: &ChangeLog, _: &mut EvaluationContext) -> Result<()> {
        unreachable!("a window set receives arrivals")
    }

    fn read_rows(&mut self, evaluation: &mut EvaluationContext, limit: usize) -> Result<usize> {
        self.store_last_rows(evaluation);
        let visit = &mut |row: &[Value]| evaluation.scratch.reports.push_row(row);
        self.last_report.visit_rows(evaluation.physical_plan, limit, visit)
    }

    fn read_group_row(&mut self, key: &[Value], evaluation: &mut EvaluationContext) -> Result<()> {
        let row = self.find_reported_row(super::normalize_key(key, evaluation).into(), evaluation);
        if row.is_empty() { Ok(()) } else { evaluation.scratch.reports.push_row(&row) }
    }

    fn group_count(&self) -> usize {
        if self.group_index.width() > 1 { self.group_index.len() } else { 0 }
    }

    fn release(&self, tuples: &TupleReader) {
        let stored_tuples = self.windows.iter().flatten().flat_map(|window| &window.tuples);
        stored_tuples.for_each(|tuple| tuples.table(0).release_deferred(tuple.0));
    }

    fn as_window_set(&self) -> Option<&WindowSet> {
        Some(self)
    }

    fn as_window_set_mut(&mut self) -> Option<&mut WindowSet> {
        Some(self)
    }

    fn boxed_clone(&self) -> Box<dyn Relation> {
        Box::new(self.clone())
    }
}
