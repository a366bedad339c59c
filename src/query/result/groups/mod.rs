//! The result of a query with aggregates: a row for each group, the oldest group first. Without
//! GROUP BY there is one group, whose key is empty, and it has a row even when it has no tuples.
//!
//! A batch takes four passes. The first finds the group index of each match. The second counts each
//! group's matches, and lists the groups that each report must read. In the third, each aggregate
//! processes that list. The last builds the rows and emits the reports.

mod buffers;
mod reads;
mod rows;
mod single_row;
mod update;

use super::aggregates::Aggregates;
use super::queues::{QueueNumbers, Queues, is_group_key};
use super::{EvaluationContext, Relation, compute_group_row, normalize_key};
use crate::aggregate::Retention;
use crate::error::Result;
use crate::query::evaluate::TupleReader;
use crate::query::physical_plan::PhysicalPlan;
use crate::query::plan::Grouping;
use crate::query::syntax::AggregateFunction;
use crate::tuple::{KeyIndex, Value, trim, trim_queue};
use crate::window::ChangeLog;
pub use buffers::GroupBuffers;
use rows::GroupRows;
use std::collections::VecDeque;

const NO_GROUP: u32 = u32::MAX;
/// This many empty groups stay in the index, because their keys often return.
const MAX_IDLE_GROUPS: usize = 128;

#[derive(Clone, Default)]
struct Group {
    match_count: u64,
    /// The number of matches in the newest slice.
    slice_match_count: u64,
    /// The group's position in formation order.
    sequence: u64,
    /// The values of `Groups::report_count` when it formed, and when it last became empty.
    formed_at: u64,
    emptied_at: u64,
    /// Whether it is in `Groups::dirty_groups`.
    is_dirty: bool,
    queues: QueueNumbers,
}

impl Group {
    /// Returns true if the group is empty but was not at the last report. If it gets a match before
    /// the next report, it keeps its sequence.
    fn is_reported_and_emptied(&self, report_count: u64) -> bool {
        self.match_count == 0 && self.emptied_at == report_count && self.formed_at < report_count
    }
}

#[derive(Clone)]
pub struct Groups {
    index: KeyIndex,
    groups: Vec<Group>,
    aggregates: Aggregates,
    rows: GroupRows,
    retention: Retention,
    queues: Queues,
    /// The group of each partition, if they correspond one to one. A partition's id is stable once
    /// it has had a match, because a tuple window never becomes empty.
    group_by_partition: Option<Vec<u32>>,
    /// Each group of each slice with its match count, in slice order. The counts of the newest
    /// slice are in `Group::slice_match_count`.
    slice_entries: VecDeque<(u32, u64)>,
    /// The number of entries of each slice.
    slice_lengths: VecDeque<usize>,
    /// Groups whose row is out of date.
    dirty_groups: Vec<u32>,
    next_sequence: u64,
    /// The number of reports so far, plus 1.
    report_count: u64,
    non_empty_count: usize,
    /// The number of groups for which `is_reported_and_emptied` is true.
    emptied_count: usize,
    /// True if an aggregate's result is a table, which is too large to buffer for many reports.
    has_table_results: bool,
    /// True if a key is a long text. No idle groups are then retained.
    has_large_keys: bool,
}

impl Groups {
    pub fn new(physical_plan: &PhysicalPlan, grouping: &Grouping, retention: Retention) -> Self {
        let partition_by = &physical_plan.plan.inputs[0].partition_by;
        let groups_by_partition = !physical_plan.plan.is_join()
            && !physical_plan.plan.is_first_in_first_out()
            && grouping.keys.len() == 1
            && partition_by.iter().all(|&column| is_group_key(grouping, column));
        let is_table = |function| {
            matches!(function, AggregateFunction::Frequency | AggregateFunction::Histogram { .. })
        };
        let mut groups = Self {
            index: KeyIndex::new(grouping.keys.len()),
            groups: Vec::new(),
            aggregates: Aggregates::default(),
            rows: GroupRows::new(physical_plan),
            retention,
            queues: Queues::new(physical_plan, grouping),
            group_by_partition: groups_by_partition.then(Vec::new),
            slice_entries: VecDeque::new(),
            slice_lengths: VecDeque::new(),
            dirty_groups: Vec::new(),
            next_sequence: 0,
            report_count: 1,
            non_empty_count: 0,
            emptied_count: 0,
            has_table_results: grouping.calls.iter().any(|call| is_table(call.function)),
            has_large_keys: false,
        };
        if grouping.keys.is_empty() {
            groups.index.insert(&[]);
            groups.resize_to_index();
            groups.mark_dirty(0);
        }
        groups
    }

    /// Gives each key of `index` its state.
    fn resize_to_index(&mut self) {
        let group_count = self.index.id_bound();
        for id in self.groups.len()..group_count {
            self.has_large_keys |= self.index.key(id).iter().any(|key| key.heap_bytes(0) > 256);
            if self.retention != Retention::Values {
                self.index.unshare_key(id);
            }
        }
        self.index.resize_to_bound(&mut self.groups);
        self.aggregates.resize(group_count);
        self.rows.resize(group_count);
    }

    #[inline(always)] // Part of the loops over matches.
    fn mark_dirty(&mut self, id: u32) {
        // A branch here would be unpredictable.
        let was_dirty = std::mem::replace(&mut self.groups[id as usize].is_dirty, true);
        self.dirty_groups.push(id);
        self.dirty_groups.truncate(self.dirty_groups.len() - usize::from(was_dirty));
    }

    /// Removes the groups that no report needs once they are the majority, and renumbers the rest.
    fn compact_if_sparse(&mut self, physical_plan: &PhysicalPlan) {
        let needed_count = self.non_empty_count + self.emptied_count + self.rows.changed_count();
        let is_large = self.has_large_keys || self.has_table_results;
        if self.groups.len() > 2 * needed_count + if is_large { 1 } else { MAX_IDLE_GROUPS } {
            self.compact(physical_plan);
        }
    }

    #[cold]
    fn compact(&mut self, physical_plan: &PhysicalPlan) {
        let mut index = KeyIndex::new(self.index.width());
        let mut new_ids = vec![NO_GROUP; self.groups.len()];
        for (id, new_id) in new_ids.iter_mut().enumerate() {
            let group = &self.groups[id];
            if group.match_count > 0
                || group.is_reported_and_emptied(self.report_count)
                || self.rows.is_changed(id)
            {
                let target = index.insert(self.index.key(id));
                self.groups.swap(target, id);
                self.aggregates.swap(target, id);
                *new_id = target as u32;
            }
        }
        self.index = index;
        self.rows.renumber(&new_ids, physical_plan);
        self.resize_to_index();
        self.slice_entries.iter_mut().for_each(|(id, _)| *id = new_ids[*id as usize]);
        self.dirty_groups.iter_mut().for_each(|id| *id = new_ids[*id as usize]);
        self.dirty_groups.retain(|&id| id != NO_GROUP);
        trim(&mut self.dirty_groups);
        trim_queue(&mut self.slice_entries);
        for id in self.group_by_partition.iter_mut().flatten() {
            *id = new_ids.get(*id as usize).copied().unwrap_or(NO_GROUP);
        }
    }
}

impl Relation for Groups {
    fn prepare(&mut self, physical_plan: &PhysicalPlan, tuples: &TupleReader) {
        self.aggregates = Aggregates::new(physical_plan, self.retention, tuples);
        self.aggregates.resize(self.groups.len());
    }

    fn apply(&mut self, matches: &ChangeLog, evaluation: &mut EvaluationContext) -> Result<()> {
        self.apply_matches(matches, evaluation)
    }

    fn read_rows(&mut self, evaluation: &mut EvaluationContext, limit: usize) -> Result<usize> {
        if !evaluation.physical_plan.is_periodic() {
            self.refresh_dirty_rows(evaluation)?;
        }
        let visit = &mut |row: &[Value]| evaluation.scratch.reports.push_row(row);
        self.rows.visit_result(evaluation.physical_plan, limit, visit)
    }

    fn read_group_row(&mut self, key: &[Value], evaluation: &mut EvaluationContext) -> Result<()> {
        let Some(id) = self.index.find_cached(&normalize_key(key, evaluation)) else {
            return Ok(());
        };
        let (physical_plan, scratch) = (evaluation.physical_plan, &mut *evaluation.scratch);
        let row = if physical_plan.is_periodic() {
            self.rows.get_row(id)
        } else {
            let (key, match_count) = (self.index.key(id), self.groups[id].match_count);
            let aggregate = &|index| self.aggregates.compute_result(index, id, match_count);
            let (context, row) = ((physical_plan, &evaluation.tuples), &mut scratch.groups.row);
            compute_group_row(context, key, match_count > 0, aggregate, row);
            row
        };
        if row.is_empty() { Ok(()) } else { scratch.reports.push_row(row) }
    }

    fn group_count(&self) -> usize {
        if self.index.width() > 0 { self.non_empty_count } else { 0 }
    }

    fn boxed_clone(&self) -> Box<dyn Relation> {
        Box::new(self.clone())
    }
}
