//! Emits the early, on-time and late reports of windows.

use super::{WindowSet, WindowSnapshot};
use crate::column::RowId;
use crate::error::Result;
use crate::query::evaluate::{TupleReader, evaluate_or_null};
use crate::query::event_time::EventTime;
use crate::query::output::{Event, OUTPUT_LIMIT, Revision, Timing, create_too_many_reports_error};
use crate::query::physical_plan::PhysicalPlan;
use crate::query::pipeline::Observer;
use crate::query::result::ranking::visit_top_rows;
use crate::query::result::reporting::push_report_row;
use crate::query::result::{EvaluationContext, RowVisitor, compute_group_row};
use crate::query::window_rule::{Assigner, WindowRule};
use crate::time::Time;
use crate::tuple::{KeyIndex, Value, argsort, sort_entries};
use std::{cmp::Ordering, mem};

/// The whole result of the window that reported last.
#[derive(Clone, Default)]
pub struct LastReport {
    end: Option<Time>,
    /// The window, while its tuples are not copied. It has not changed since its report.
    pending_id: Option<usize>,
    has_rows: bool,
    /// The rows before ORDER BY and LIMIT, and the GROUP BY values of each.
    rows: Vec<Value>,
    keys: Vec<Value>,
    /// Maps `keys` to row indices. It is built by the first lookup.
    key_index: Option<KeyIndex>,
    snapshot: Option<WindowSnapshot>,
}

impl LastReport {
    /// Visits the rows that `Relation::read_rows` appends.
    pub fn visit_rows(
        &self,
        physical_plan: &PhysicalPlan,
        limit: usize,
        visit: RowVisitor,
    ) -> Result<usize> {
        let rows = self.rows.chunks_exact(physical_plan.outputs.len());
        if physical_plan.is_ranked() {
            let scan = &mut |visit: RowVisitor| rows.clone().try_for_each(visit);
            return visit_top_rows(scan, physical_plan, limit, visit);
        }
        let row_count = rows.len();
        rows.skip(row_count.saturating_sub(limit)).try_for_each(visit).map(|()| row_count)
    }
}

impl WindowSet {
    /// The end of the window that reported last.
    pub fn last_report_time(&self) -> Option<Time> {
        self.last_report.end
    }

    /// The window that reported last, as of that report, listing at most `limit` tuples.
    pub fn snapshot_last_report(
        &self,
        tuples: &TupleReader,
        limit: usize,
    ) -> Option<WindowSnapshot> {
        let mut snapshot = match self.last_report.pending_id {
            Some(id) => self.snapshot(self.window(id), tuples.table(0), limit),
            None => self.last_report.snapshot.clone()?,
        };
        let tuples = &mut snapshot.contents.tuples;
        *tuples = tuples.split_off(tuples.len().saturating_sub(limit));
        Some(snapshot)
    }

    /// Processes the first timer, which must be due at `watermark`, or `None` after the end of all
    /// streams. Returns the id of a window that the caller must remove after it sends the report.
    pub fn process_timer(
        &mut self,
        watermark: Option<EventTime>,
        evaluation: &mut EvaluationContext,
        observer: &mut Observer,
    ) -> Result<Option<usize>> {
        let (Some(rule), Some((_, &id))) = (self.rule, self.timers.first_key_value()) else {
            return Ok(None);
        };
        let (physical_plan, window) = (evaluation.physical_plan, self.window_mut(id));
        if !window.tuples.is_empty() {
            window.sort_tuples(evaluation.tuples.table(0));
        }
        if mem::replace(&mut window.is_complete, true) {
            return Ok(Some(id));
        }
        if let (&mut Some((ref mut sink, query)), None) = (observer, rule.lateness) {
            for &(row, _) in window.tuples.iter().filter(|tuple| tuple.1) {
                let tuples = vec![evaluation.tuples.header(0, row).number];
                sink.on_event(Event::Match { query, tuples, enters: true });
            }
        }
        let end = window.end;
        if evaluation.scratch.reports.times.len() >= OUTPUT_LIMIT {
            return Err(create_too_many_reports_error());
        }
        self.emit_update(id, Timing::OnTime, (true, None), evaluation)?;
        if physical_plan.reports_empty {
            self.create_next_window(rule, end, watermark, evaluation);
        }
        if watermark.is_none_or(|watermark| rule.has_expired(end, watermark)) {
            return Ok(Some(id));
        }
        self.set_timer(id);
        self.update_first_timer();
        Ok(None)
    }

    /// For `reportEmpty`, creates the periodic window after the one that ends at `end`.
    fn create_next_window(
        &mut self,
        rule: WindowRule,
        mut end: Time,
        watermark: Option<EventTime>,
        evaluation: &EvaluationContext,
    ) {
        let Assigner::Periodic(grid) = rule.assigner else { return };
        let last_id = self.windows_by_start.last_key_value().map(|(_, &id)| id);
        let horizon = match watermark {
            Some(watermark) => watermark.time,
            None => last_id.map(|id| self.window(id).end).filter(|&last_end| end < last_end),
        };
        // Without subscribers, only the last few of consecutive empty windows can affect the result.
        let skip_target = horizon.zip(grid.next_end(end, false)).map(|(horizon, next_end)| {
            let slide = next_end.since(end);
            horizon.minus(slide).minus(slide)
        });
        let Some(skip_target) = skip_target else { return };
        if !evaluation.has_subscribers && end < skip_target {
            end = skip_target;
        }
        if let Some(end) = grid.next_end(end, false)
            && let Some(start) = grid.window_start(end)
        {
            self.intern_periodic_window([start, end], EventTime::default(), evaluation);
        }
    }

    /// Emits a report of window `id`. `change` tells whether any row may have changed, and the group
    /// if only one has.
    pub(super) fn emit_update(
        &mut self,
        id: usize,
        timing: Timing,
        (has_changes, group): (bool, Option<usize>),
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        if evaluation.physical_plan.reevaluates_arguments {
            evaluation.scratch.groups.appended_rows.clear();
            self.reevaluate_arguments(id, evaluation);
        }
        let (physical_plan, window) = (evaluation.physical_plan, self.window_mut(id));
        let bounds = [window.start, window.end];
        let mut replaces = Vec::new();
        if physical_plan.lateness.is_some() && physical_plan.has_sessions() {
            let old_bounds = mem::replace(&mut window.reported_bounds, vec![bounds]);
            let compare =
                |left: usize, right: usize| old_bounds[left][0].partial_cmp(&old_bounds[right][0]);
            let order = argsort(old_bounds.len(), &|left, right| {
                compare(left, right).unwrap_or(Ordering::Equal)
            });
            replaces
                .extend(order.iter().map(|&index| old_bounds[index]).filter(|old| *old != bounds));
        }
        self.last_report =
            LastReport { end: Some(bounds[1]), pending_id: Some(id), ..LastReport::default() };
        if !evaluation.has_subscribers {
            return Ok(());
        }

        let top_rows =
            (timing != Timing::OnTime).then(|| self.list_top_rows(id, group, evaluation)).flatten();
        let is_whole = top_rows.is_none()
            && (physical_plan.is_ranked()
                || !replaces.is_empty()
                || has_changes && group.is_none());
        let mut row = Vec::new();
        if is_whole {
            self.store_last_rows(evaluation);
        } else if let (Some(group), None) = (group, &top_rows) {
            self.compute_row(id, group, evaluation, &mut row);
        }
        let (reports, mut row_count) = (&mut evaluation.scratch.reports, 0);
        let push_row = &mut |row: &[Value]| push_report_row(reports, &mut row_count, row);
        if is_whole {
            self.last_report.visit_rows(physical_plan, usize::MAX, push_row)?;
        } else if !row.is_empty() {
            push_row(&row)?;
        }
        top_rows.iter().flatten().try_for_each(|row| push_row(row))?;
        reports.finish_report(Some(bounds[1]));
        reports.revisions.extend(physical_plan.lateness.map(|_| Revision { timing, replaces }));
        Ok(())
    }

    /// Copies the last report's result and tuples if its window is `id`, which is about to change.
    pub(super) fn store_last_report(&mut self, id: usize, evaluation: &EvaluationContext) {
        if self.last_report.pending_id == Some(id) {
            self.store_last_rows(evaluation);
            let snapshot = self.snapshot(self.window(id), evaluation.tuples.table(0), usize::MAX);
            (self.last_report.snapshot, self.last_report.pending_id) = (Some(snapshot), None);
        }
    }

    /// Computes the result of the last report, unless that is done.
    pub(super) fn store_last_rows(&mut self, evaluation: &EvaluationContext) {
        let LastReport { pending_id: Some(id), has_rows: false, .. } = self.last_report else {
            return;
        };
        let (physical_plan, table) = (evaluation.physical_plan, evaluation.tuples.table(0));
        let (mut rows, mut keys, mut row) = (Vec::new(), Vec::new(), Vec::new());
        if physical_plan.plan.grouping.is_none() {
            self.window_mut(id).sort_tuples(table);
            for &(tuple, _) in self.window(id).tuples.iter().filter(|tuple| tuple.1) {
                self.append_tuple_row(id, tuple, evaluation, &mut rows);
            }
        }
        let to_entry = |&group: &usize| (self.groups[group].sequence, group);
        let mut entries: Vec<_> = self.window(id).groups.iter().map(to_entry).collect();
        sort_entries(&mut entries);
        for (_, group) in entries {
            self.compute_row(id, group, evaluation, &mut row);
            if !row.is_empty() {
                keys.extend_from_slice(&self.group_index.key(group)[1..]);
                rows.append(&mut row);
            }
        }
        let report = &mut self.last_report;
        (report.rows, report.keys, report.has_rows) = (rows, keys, true);
    }

    /// The row that the last report's window has for the GROUP BY values `key`, or an empty one.
    pub(super) fn find_reported_row(
        &mut self,
        mut key: Vec<Value>,
        evaluation: &EvaluationContext,
    ) -> Vec<Value> {
        let mut row = Vec::new();
        if let Some(id) = self.last_report.pending_id {
            key.insert(0, Value::Number(id as f64));
            self.group_index
                .find(&key)
                .inspect(|&group| self.compute_row(id, group, evaluation, &mut row));
            return row;
        }
        let LastReport { rows, keys, key_index, .. } = &mut self.last_report;
        let width = evaluation.physical_plan.outputs.len();
        let key_index = key_index.get_or_insert_with(|| {
            let mut index = KeyIndex::new(key.len());
            (0..rows.len() / width)
                .for_each(|row| _ = index.insert(&keys[row * key.len()..][..key.len()]));
            index
        });
        key_index.find(&key).map_or(row, |index| rows[index * width..][..width].to_vec())
    }

    pub(super) fn get_bound_values(&self, id: usize, evaluation: &EvaluationContext) -> [Value; 2] {
        let (window, outputs_dates) = (self.window(id), evaluation.outputs_dates);
        [window.start, window.end].map(|time| Value::from_time(time, outputs_dates))
    }

    /// Appends to `values` the row of `tuple` in window `id` of a query with no aggregates.
    pub(super) fn append_tuple_row(
        &self,
        id: usize,
        tuple: RowId,
        evaluation: &EvaluationContext,
        values: &mut Vec<Value>,
    ) {
        let (window_bounds, rows) = (&self.get_bound_values(id, evaluation), [tuple]);
        let tuples = TupleReader { window_bounds, ..evaluation.tuples };
        let (scope, outputs) = (tuples.create_scope(&rows), &evaluation.physical_plan.outputs);
        values.extend(outputs.iter().map(|output| evaluate_or_null(output, &scope)));
    }

    pub(super) fn compute_row(
        &self,
        id: usize,
        group: usize,
        evaluation: &EvaluationContext,
        row: &mut Vec<Value>,
    ) {
        let window_bounds = &self.get_bound_values(id, evaluation);
        let tuples = &TupleReader { window_bounds, ..evaluation.tuples };
        let aggregate =
            &|index| self.aggregates.compute_result(index, group, self.groups[group].match_count);
        let key = &self.group_index.key(group)[1..];
        compute_group_row((evaluation.physical_plan, tuples), key, true, aggregate, row);
    }
}
