//! Caches each group's row, so that a report's cost depends only on changed and emitted rows.

use super::NO_GROUP;
use crate::aggregate::TournamentTree;
use crate::error::Result;
use crate::query::evaluate::TupleReader;
use crate::query::physical_plan::PhysicalPlan;
use crate::query::result::difference::{Difference, Version};
use crate::query::result::ranking::{compare_rows, visit_top_rows};
use crate::query::result::reporting::{self, ReportedRows};
use crate::query::result::{EvaluationContext, RowVisitor};
use crate::query::syntax::OutputMode;
use crate::time::Time;
use crate::tuple::{Value, sort_entries, trim};
use std::{mem, ops::Range};

#[derive(Clone, Copy, Default)]
struct RowState {
    sequence: u64,
    has_row: bool,
    /// Whether `output_list` has the group under `sequence`.
    is_listed: bool,
    /// The group's index in `changed_groups`, plus 1, or 0.
    changed_position: u32,
}

/// A group whose row was updated since the last report. The ranges are in `saved_values`.
#[derive(Clone)]
struct ChangedGroup {
    id: usize,
    reported_row: Range<usize>,
    /// The row at checkpoint number `checkpoint`. At any later one, it had its current row.
    checkpoint_row: Range<usize>,
    checkpoint: u64,
}

#[derive(Clone, Default)]
pub struct GroupRows {
    /// `width` values for each group.
    values: Vec<Value>,
    width: usize,
    states: Vec<RowState>,
    row_count: usize,
    /// The sequence and index of each group with a row. May contain stale entries.
    output_list: Vec<(u64, usize)>,
    is_unsorted: bool,
    /// With LIMIT, orders the rows by ORDER BY and then by sequence.
    ranking: Option<TournamentTree>,
    /// Whether `changed_groups` is maintained.
    tracks_changes: bool,
    changed_groups: Vec<ChangedGroup>,
    saved_values: Vec<Value>,
    /// The number of checkpoints since the last report.
    checkpoint_count: u64,
}

impl GroupRows {
    pub fn new(physical_plan: &PhysicalPlan) -> Self {
        Self {
            width: physical_plan.outputs.len(),
            ranking: physical_plan.plan.limit.map(|_| TournamentTree::default()),
            tracks_changes: physical_plan.tracks_changes(),
            ..Self::default()
        }
    }

    pub fn resize(&mut self, group_count: usize) {
        self.states.resize(group_count, RowState::default());
        self.values.resize_with(group_count * self.width, Value::default);
        trim(&mut self.states);
        trim(&mut self.values);
    }

    /// The row of group `id`, which is empty if it has none.
    pub fn get_row(&self, id: usize) -> &[Value] {
        &self.values[id * self.width..][..if self.states[id].has_row { self.width } else { 0 }]
    }

    /// The row of group `id`, if it has one under `sequence` and no ranking depends on its values.
    #[inline(always)] // Part of the loop over reads.
    pub fn get_row_mut(&mut self, id: usize, sequence: u64) -> Option<&mut [Value]> {
        let state = &self.states[id];
        (state.has_row && state.sequence == sequence && self.ranking.is_none())
            .then(|| &mut self.values[id * self.width..][..self.width])
    }

    pub fn changed_count(&self) -> usize {
        self.changed_groups.len()
    }

    pub fn is_changed(&self, id: usize) -> bool {
        self.states[id].changed_position > 0
    }

    /// Returns true if changes are tracked, and there are none since the last report.
    pub fn is_committed(&self) -> bool {
        self.tracks_changes && self.changed_groups.is_empty()
    }

    /// Copies `row`, which is empty if the group has none, to group `id`.
    pub fn update(&mut self, id: usize, sequence: u64, row: &[Value], plan: &PhysicalPlan) {
        if self.tracks_changes {
            self.save_row(id);
        }
        self.store_row(id, sequence, row);
        if self.ranking.is_some() {
            self.update_rank(id, plan);
        }
    }

    /// Like `emit_report` for ISTREAM, if no row has changed since the last report except that of
    /// `changed_id`.
    #[inline(always)] // Part of the loop over reads.
    pub fn emit_insertion(
        &mut self,
        changed_id: Option<usize>,
        time: Option<Time>,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        self.checkpoint_count = 0;
        if evaluation.has_subscribers {
            let reports = &mut evaluation.scratch.reports;
            changed_id.map_or(Ok(()), |id| reports.push_row(self.get_row(id)))?;
            reports.finish_report(time);
        }
        Ok(())
    }

    /// Like `update` and then `emit_report`, for the only change since the last report.
    pub fn emit_change(
        &mut self,
        id: usize,
        sequence: u64,
        row: &[Value],
        time: Option<Time>,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        if evaluation.has_subscribers {
            let (old_row, reports) = (self.get_row(id), &mut evaluation.scratch.reports);
            let is_istream = evaluation.physical_plan.plan.output == OutputMode::Inserted;
            let changed_row = if is_istream { row } else { old_row };
            if !changed_row.is_empty() && row != old_row {
                reports.push_row(changed_row)?;
            }
            reports.finish_report(time);
        }
        self.checkpoint_count = 0;
        self.store_row(id, sequence, row);
        Ok(())
    }

    pub fn record_checkpoint(&mut self, evaluation: &mut EvaluationContext) -> Result<()> {
        self.checkpoint_count += 1;
        reporting::record_checkpoint(self, evaluation)
    }

    pub fn emit_report(
        &mut self,
        time: Option<Time>,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        reporting::emit_report(self, time, evaluation)
    }

    /// Visits the rows that `Relation::read_rows` appends.
    pub fn visit_result(
        &mut self,
        physical_plan: &PhysicalPlan,
        limit: usize,
        visit: RowVisitor,
    ) -> Result<usize> {
        let top_count = physical_plan.plan.limit.unwrap_or(usize::MAX);
        if let Some(mut ranking) = self.ranking.take_if(|_| top_count < self.row_count / 8) {
            let precedes = |left, right| self.precedes(left, right, physical_plan);
            let ids = ranking.list_first(top_count, &precedes);
            self.ranking = Some(ranking);
            let mut visible_ids = ids[ids.len().saturating_sub(limit)..].iter();
            return visible_ids.try_for_each(|&id| visit(self.get_row(id))).map(|()| ids.len());
        }
        if mem::take(&mut self.is_unsorted) {
            sort_entries(&mut self.output_list);
        }
        let has_row = |&&(sequence, id): &&(u64, usize)| {
            self.states[id].sequence == sequence && self.states[id].has_row
        };
        let visit_from = |start: usize, visit: RowVisitor| {
            let (values, width) = (&self.values[..], self.width);
            let mut entries = self.output_list[start..].iter().filter(has_row);
            entries.try_for_each(|&(_, id)| visit(&values[id * width..][..width]))
        };
        if physical_plan.is_ranked() {
            return visit_top_rows(&mut |visit| visit_from(0, visit), physical_plan, limit, visit);
        }
        let mut start = 0;
        if limit < self.row_count {
            let entries = self.output_list.iter().enumerate().rev();
            let last_hidden = entries.filter(|(_, entry)| has_row(entry)).nth(limit);
            start = last_hidden.map_or(0, |(index, _)| index + 1);
        }
        visit_from(start, visit).map(|()| self.row_count)
    }

    /// Moves each group to its index in `new_ids`, which must be ascending, or drops it.
    pub fn renumber(&mut self, new_ids: &[u32], physical_plan: &PhysicalPlan) {
        self.output_list.clear();
        self.ranking.iter_mut().for_each(|ranking| *ranking = TournamentTree::default());
        (self.row_count, self.is_unsorted) = (0, true);
        for (id, &target) in new_ids.iter().enumerate().filter(|(_, id)| **id != NO_GROUP) {
            let (target, state) = (target as usize, self.states[id]);
            self.states[target] = RowState { is_listed: state.has_row, ..state };
            for column in 0..self.width {
                self.values.swap(target * self.width + column, id * self.width + column);
            }
            if state.has_row {
                self.row_count += 1;
                self.output_list.push((state.sequence, target));
                self.update_rank(target, physical_plan);
            }
        }
        trim(&mut self.output_list);
        trim(&mut self.changed_groups);
        trim(&mut self.saved_values);
        self.changed_groups.iter_mut().for_each(|group| group.id = new_ids[group.id] as usize);
    }

    fn store_row(&mut self, id: usize, sequence: u64, row: &[Value]) {
        let (state, has_row) = (&mut self.states[id], !row.is_empty());
        self.row_count = self.row_count + usize::from(has_row) - usize::from(state.has_row);
        let was_listed = state.is_listed && state.sequence == sequence;
        (state.sequence, state.has_row, state.is_listed) =
            (sequence, has_row, was_listed || has_row);
        self.values[id * self.width..].iter_mut().zip(row).for_each(|(a, b)| a.assign(b));
        if has_row && !was_listed {
            self.is_unsorted |= self.output_list.last().is_some_and(|last| last.0 > sequence);
            self.output_list.push((sequence, id));
        }
        if self.output_list.len() > 2 * self.row_count + 8 {
            self.drop_stale_entries();
        }
    }

    #[inline(never)] // Amortised over many calls of `store_row`.
    fn drop_stale_entries(&mut self) {
        self.output_list.retain(|&(sequence, id)| {
            let state = &mut self.states[id];
            state.is_listed &= state.has_row || state.sequence != sequence;
            state.has_row && state.sequence == sequence
        });
    }

    /// Saves the row of group `id` if it is that of the last report or the last checkpoint.
    fn save_row(&mut self, id: usize) {
        let position = self.states[id].changed_position as usize;
        if position > 0 && self.changed_groups[position - 1].checkpoint == self.checkpoint_count {
            return;
        }
        let start = self.saved_values.len();
        if self.states[id].has_row {
            let row = &mut self.values[id * self.width..][..self.width];
            self.saved_values.extend(row.iter_mut().map(mem::take));
        }
        let (row, checkpoint) = (start..self.saved_values.len(), self.checkpoint_count);
        if position > 0 {
            let group = &mut self.changed_groups[position - 1];
            (group.checkpoint_row, group.checkpoint) = (row, checkpoint);
        } else {
            let reported_row = row.clone();
            self.changed_groups.push(ChangedGroup {
                id,
                reported_row,
                checkpoint_row: row,
                checkpoint,
            });
            self.states[id].changed_position = self.changed_groups.len() as u32;
        }
    }

    fn precedes(&self, left: usize, right: usize, physical_plan: &PhysicalPlan) -> bool {
        let order = compare_rows(physical_plan, self.get_row(left), self.get_row(right));
        order.then(self.states[left].sequence.cmp(&self.states[right].sequence)).is_lt()
    }

    fn update_rank(&mut self, id: usize, physical_plan: &PhysicalPlan) {
        if let Some(mut ranking) = self.ranking.take() {
            let precedes = |left, right| self.precedes(left, right, physical_plan);
            ranking.update(id, self.states[id].has_row, &precedes);
            self.ranking = Some(ranking);
        }
    }

    fn record_difference(&self, difference: &mut Difference) -> Result<()> {
        difference.has_checkpoint = self.checkpoint_count > 0;
        let to_entry = |group: &ChangedGroup| (self.states[group.id].sequence, group.id);
        let mut entries: Vec<_> = self.changed_groups.iter().map(to_entry).collect();
        sort_entries(&mut entries);
        for (_, id) in entries {
            let group = &self.changed_groups[self.states[id].changed_position as usize - 1];
            let get_saved_row = |row: &Range<usize>| &self.saved_values[row.clone()];
            difference.record_rows(Version::Reported, get_saved_row(&group.reported_row))?;
            difference.record_rows(Version::New, self.get_row(id))?;
            if difference.has_checkpoint {
                let is_saved = group.checkpoint == self.checkpoint_count;
                let row =
                    if is_saved { get_saved_row(&group.checkpoint_row) } else { self.get_row(id) };
                difference.record_rows(Version::Checkpoint, row)?;
            }
        }
        Ok(())
    }
}

impl ReportedRows for GroupRows {
    fn commit(
        &mut self,
        evaluation: &mut EvaluationContext,
        records_difference: bool,
    ) -> Result<()> {
        if records_difference {
            self.record_difference(&mut evaluation.scratch.difference)?;
        }
        self.changed_groups.iter().for_each(|group| self.states[group.id].changed_position = 0);
        trim(&mut self.changed_groups);
        trim(&mut self.saved_values);
        self.changed_groups.clear();
        self.saved_values.clear();
        self.checkpoint_count = 0;
        Ok(())
    }

    fn visit_all(
        &mut self,
        plan: &PhysicalPlan,
        _: &TupleReader,
        visit: RowVisitor,
    ) -> Result<usize> {
        self.visit_result(plan, usize::MAX, visit)
    }
}
