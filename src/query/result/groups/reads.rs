//! Reads the aggregates of many groups at once, and builds their rows.

use super::Groups;
use super::buffers::{GroupBuffers, GroupRead, ReadPurpose};
use crate::aggregate::Change;
use crate::error::Result;
use crate::host::check_hard_limit;
use crate::query::plan::{GROUP_AGGREGATES, GROUP_KEY};
use crate::query::result::{EvaluationContext, compute_group_row};
use crate::query::syntax::{ExpressionKind, OutputMode};
use crate::time::Time;
use crate::tuple::Value;
use std::{mem, ops::Range};

/// Bounds the buffers that `refresh_dirty_rows` leaves behind.
const MAX_INSPECTED_GROUPS: usize = 128;

impl Groups {
    /// Brings every row up to date, with no report.
    pub(super) fn refresh_dirty_rows(&mut self, evaluation: &mut EvaluationContext) -> Result<()> {
        let dirty_count = self.dirty_groups.len();
        evaluation.scratch.groups.clear_steps();
        for start in (0..dirty_count).step_by(MAX_INSPECTED_GROUPS) {
            let positions = start..dirty_count.min(start + MAX_INSPECTED_GROUPS);
            self.queue_reads(positions, ReadPurpose::Inspection, &mut evaluation.scratch.groups);
            self.flush_steps([0, 0], &mut &[][..], evaluation)?;
            check_hard_limit()?;
        }
        self.dirty_groups.clear();
        Ok(())
    }

    /// Adds a step that reads the aggregates of each group at `positions` of `dirty_groups`.
    #[inline(always)] // Part of the loop over matches.
    pub(super) fn queue_reads(
        &mut self,
        positions: Range<usize>,
        purpose: ReadPurpose,
        buffers: &mut GroupBuffers,
    ) {
        for &id in &self.dirty_groups[positions] {
            let group = &mut self.groups[id as usize];
            group.is_dirty = false;
            let has_results = group.match_count > 0 || self.index.width() == 0;
            if has_results {
                buffers.push_change(Change::Emit, id);
                buffers.match_counts.push(group.match_count as i64 as f64);
            }
            buffers.reads.push(GroupRead { id, sequence: group.sequence, has_results });
        }
        buffers.read_ends.push((buffers.reads.len(), purpose));
    }

    /// Passes the buffered steps to the aggregates, and emits their reports. `first_rows` are the
    /// indices of their first arguments, and each report consumes the first of `times`.
    pub(super) fn flush_steps(
        &mut self,
        first_rows: [usize; 2],
        times: &mut &[Option<Time>],
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        let (buffers, columns) = (&mut evaluation.scratch.groups, &mut evaluation.scratch.columns);
        let steps = (&buffers.changes[..], &buffers.change_groups[..]);
        let is_reported = !matches!(buffers.read_ends[..], [(_, ReadPurpose::Inspection)]);
        self.aggregates.apply(first_rows, steps, &buffers.match_counts, is_reported, columns);
        if buffers.read_ends.is_empty() {
            return Ok(());
        }

        let (physical_plan, mut row) = (evaluation.physical_plan, mem::take(&mut buffers.row));
        let is_istream = physical_plan.plan.output == OutputMode::Inserted;
        let tracks_changes = physical_plan.tracks_changes();
        let (mut start, mut result_index) = (0, 0);
        for index in 0..evaluation.scratch.groups.read_ends.len() {
            let (end, purpose) = evaluation.scratch.groups.read_ends[index];
            let is_only_change =
                purpose == ReadPurpose::Report && end == start + 1 && self.rows.is_committed();
            for read in mem::replace(&mut start, end)..end {
                let GroupRead { id, sequence, has_results } = evaluation.scratch.groups.reads[read];
                let id = id as usize;
                // The old row is not needed unless a report is to compare the two.
                let can_overwrite = has_results
                    && physical_plan.has_plain_rows
                    && if is_only_change { is_istream } else { !tracks_changes };
                if can_overwrite && let Some(row) = self.rows.get_row_mut(id, sequence) {
                    let is_changed = overwrite_aggregates(row, result_index, evaluation);
                    result_index += 1;
                    if is_only_change {
                        self.rows.emit_insertion(is_changed.then_some(id), times[0], evaluation)?;
                    }
                    continue;
                }
                if has_results {
                    build_row(self.index.key(id), result_index, evaluation, &mut row);
                    result_index += 1;
                }
                let row = if has_results { &row[..] } else { &[] };
                if is_only_change {
                    self.rows.emit_change(id, sequence, row, times[0], evaluation)?;
                } else {
                    self.rows.update(id, sequence, row, physical_plan);
                }
            }
            match purpose {
                ReadPurpose::Report if is_only_change => {}
                ReadPurpose::Report => self.rows.emit_report(times[0], evaluation)?,
                ReadPurpose::Checkpoint => self.rows.record_checkpoint(evaluation)?,
                ReadPurpose::Inspection => {}
            }
            *times = &times[usize::from(purpose == ReadPurpose::Report)..];
        }
        row.clear();
        evaluation.scratch.groups.row = row;
        evaluation.scratch.groups.clear_steps();
        Ok(())
    }
}

/// Fills `row` from `key` and the aggregates' results at `result_index`.
fn build_row(
    key: &[Value],
    result_index: usize,
    evaluation: &EvaluationContext,
    row: &mut Vec<Value>,
) {
    let (physical_plan, columns) = (evaluation.physical_plan, &evaluation.scratch.columns);
    if !physical_plan.has_plain_rows {
        let aggregate = &|index: usize| columns[index].results.get(result_index);
        return compute_group_row((physical_plan, &evaluation.tuples), key, true, aggregate, row);
    }
    row.resize_with(physical_plan.outputs.len(), Value::default);
    for (value, output) in row.iter_mut().zip(&physical_plan.outputs) {
        match output.kind {
            ExpressionKind::ColumnRef { source: GROUP_KEY, index } => value.assign(&key[index]),
            ExpressionKind::ColumnRef { index, .. } => {
                columns[index].results.read_into(result_index, value)
            }
            _ => {}
        }
    }
}

/// Sets the aggregates in a plain `row` to their results at `result_index`. Returns whether any differs.
#[inline(always)] // Part of the loop over reads.
fn overwrite_aggregates(
    row: &mut [Value],
    result_index: usize,
    evaluation: &EvaluationContext,
) -> bool {
    let mut is_changed = false;
    for (value, output) in row.iter_mut().zip(&evaluation.physical_plan.outputs) {
        let ExpressionKind::ColumnRef { source: GROUP_AGGREGATES, index } = output.kind else {
            continue;
        };
        let results = &evaluation.scratch.columns[index].results;
        is_changed |= match (results.get_number_or_value(result_index), value) {
            (Ok(result), Value::Number(number)) if !result.is_nan() => {
                mem::replace(number, result) != result
            }
            (_, value) => mem::replace(value, results.get(result_index)) != *value,
        };
    }
    is_changed
}
