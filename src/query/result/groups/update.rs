//! Applies a batch of matches to their groups.

use super::buffers::{GroupBuffers, ReadPurpose};
use super::{Groups, NO_GROUP};
use crate::aggregate::{Change, GroupRow, Retention};
use crate::column::RowId;
use crate::error::Result;
use crate::query::result::queues::Queues;
use crate::query::result::{EvaluationContext, check_memory};
use crate::query::syntax::OutputMode;
use crate::tuple::trim_queue;
use crate::window::ChangeLog;
use std::mem;

impl Groups {
    pub(super) fn apply_matches(
        &mut self,
        matches: &ChangeLog,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        let physical_plan = evaluation.physical_plan;
        let removed_rows = match self.retention {
            Retention::Values => &matches.removed_rows[..],
            _ => &[],
        };
        let sides = [&matches.inserted_rows[..], removed_rows];
        let columns = &mut evaluation.scratch.columns;
        self.aggregates.evaluate_arguments(physical_plan, &evaluation.tuples, sides, columns);
        if self.has_single_row(evaluation) {
            self.update_single_row(matches, evaluation)?;
            return check_memory(evaluation);
        }

        self.find_groups(&matches.steps, sides, evaluation);
        if self.groups.len() != self.index.id_bound() {
            self.aggregates.check_capacity(self.index.id_bound(), evaluation.memory_limit)?;
            self.resize_to_index();
        }
        let buffers = &mut evaluation.scratch.groups;
        buffers.clear_steps();
        let is_append = matches.steps.len() * physical_plan.streams.len() == sides[0].len();
        if is_append && matches!(self.queues, Queues::Single) {
            self.append_matches(evaluation);
        } else {
            self.apply_steps(matches, evaluation)?;
        }
        self.compact_if_sparse(physical_plan);
        check_memory(evaluation)
    }

    /// Fills `match_groups` for the inserted and the removed matches, and interns the new keys.
    fn find_groups(
        &mut self,
        steps: &[Change],
        sides: [&[RowId]; 2],
        evaluation: &mut EvaluationContext,
    ) {
        let (physical_plan, tuples) = (evaluation.physical_plan, &evaluation.tuples);
        let match_groups = &mut evaluation.scratch.groups.match_groups;
        match_groups.iter_mut().for_each(Vec::clear);
        let keys = physical_plan.group_keys();
        if let Some(group_by_partition) = &mut self.group_by_partition {
            for &step in steps {
                let (Change::Insert(partition) | Change::Remove(partition)) = step else {
                    continue;
                };
                let side = usize::from(matches!(step, Change::Remove(_)));
                let ids = &mut match_groups[side];
                match group_by_partition.get(partition as usize) {
                    Some(&id) if id != NO_GROUP => ids.push(id),
                    _ => {
                        let row = &sides[side][ids.len()..][..1];
                        tuples.intern_keys(keys, row, &mut self.index, ids);
                        let length = group_by_partition.len().max(partition as usize + 1);
                        group_by_partition.resize(length, NO_GROUP);
                        group_by_partition[partition as usize] = ids[ids.len() - 1];
                    }
                }
            }
        } else {
            for (rows, ids) in sides.iter().zip(match_groups).filter(|side| !side.0.is_empty()) {
                tuples.intern_keys(keys, rows, &mut self.index, ids);
            }
        }
    }

    /// The fast path for a batch of insertions into one queue per group.
    fn append_matches(&mut self, evaluation: &mut EvaluationContext) {
        let (buffers, columns) = (&mut evaluation.scratch.groups, &mut evaluation.scratch.columns);
        let ids = mem::take(&mut buffers.match_groups[0]);
        ids.iter().for_each(|&id| self.count_insertion(id, buffers));
        buffers.appended_rows.clear();
        buffers
            .appended_rows
            .extend(ids.iter().zip(0..).map(|(&group, row)| GroupRow { row, group }));
        buffers.match_groups[0] = ids;
        self.aggregates.apply(
            [0, 0],
            (&buffers.changes, &buffers.change_groups),
            &[],
            false,
            columns,
        );
        self.aggregates.update_batch(columns, &buffers.appended_rows, &[]);
    }

    fn apply_steps(
        &mut self,
        matches: &ChangeLog,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        let physical_plan = evaluation.physical_plan;
        // Otherwise rows are computed on demand.
        let reads_at_reports = evaluation.has_subscribers
            || physical_plan.is_periodic()
            || physical_plan.plan.output != OutputMode::Relation;
        let (arity, mut times) = (physical_plan.streams.len(), &matches.times[..]);
        let (mut next_matches, mut consumed_counts) = ([0, 0], [0, 0]);
        let mut steps = &matches.steps[..];
        while let Some(&step) = steps.split_off_first() {
            let buffers = &mut evaluation.scratch.groups;
            match step {
                // A partition that is also a group replaces its oldest match, and keeps its size.
                Change::Remove(partition)
                    if self.group_by_partition.is_some()
                        && let Some(rest) = steps.strip_prefix(&[Change::Insert(partition)]) =>
                {
                    steps = rest;
                    let id = buffers.match_groups[0][next_matches[0]];
                    next_matches = next_matches.map(|index| index + 1);
                    buffers.changes.extend([Change::Remove(0), Change::Insert(0)]);
                    buffers.change_groups.extend([id, id]);
                    self.mark_dirty(id);
                }
                Change::Remove(_) if self.retention != Retention::Values => {}
                Change::Insert(partition) | Change::Remove(partition) => {
                    let is_insert = matches!(step, Change::Insert(_));
                    let side = usize::from(!is_insert);
                    let index = next_matches[side];
                    let id = buffers.match_groups[side][index];
                    next_matches[side] += 1;
                    if is_insert {
                        self.count_insertion(id, buffers);
                    } else {
                        self.count_removal(id, 1);
                    }
                    let queue = match self.queues {
                        Queues::Single => 0,
                        _ => {
                            let rows = [&matches.inserted_rows, &matches.removed_rows][side];
                            let rows = &rows[index * arity..][..arity];
                            let group = &mut self.groups[id as usize];
                            let group = (group.sequence, &mut group.queues);
                            self.queues.assign_queue(rows, partition, is_insert, group)
                        }
                    };
                    let change =
                        if is_insert { Change::Insert(queue) } else { Change::Remove(queue) };
                    buffers.push_change(change, id);
                }
                Change::StartSlice => {
                    self.close_slice();
                    self.slice_lengths.push_back(0);
                }
                Change::RemoveSlice => self.remove_slice(buffers),
                Change::Emit | Change::Checkpoint => {
                    if step == Change::Emit {
                        (self.report_count, self.emptied_count) = (self.report_count + 1, 0);
                    }
                    if !reads_at_reports {
                        continue;
                    }
                    if physical_plan.plan.reads_window_bounds {
                        (0..self.groups.len()).for_each(|id| self.mark_dirty(id as u32));
                    }
                    let is_report = step == Change::Emit;
                    let purpose =
                        if is_report { ReadPurpose::Report } else { ReadPurpose::Checkpoint };
                    self.queue_reads(0..self.dirty_groups.len(), purpose, buffers);
                    self.dirty_groups.clear();
                    if self.has_table_results {
                        self.flush_steps(consumed_counts, &mut times, evaluation)?;
                        consumed_counts = next_matches;
                    }
                }
            }
        }
        self.flush_steps(consumed_counts, &mut times, evaluation)
    }

    #[inline(always)] // Part of the loops over matches.
    fn count_insertion(&mut self, id: u32, buffers: &mut GroupBuffers) {
        let group = &mut self.groups[id as usize];
        if group.match_count == 0 {
            self.non_empty_count += 1;
            if group.is_reported_and_emptied(self.report_count) {
                self.emptied_count -= 1;
            } else {
                self.next_sequence += 1;
                (group.sequence, group.formed_at) = (self.next_sequence, self.report_count);
            }
        }
        group.match_count += 1;
        if self.retention == Retention::Slices {
            group.slice_match_count += 1;
            if group.slice_match_count == 1 {
                self.add_to_slice(id, buffers);
            }
        }
        self.mark_dirty(id);
    }

    #[inline(always)] // Part of the loops over matches.
    fn count_removal(&mut self, id: u32, match_count: u64) {
        let group = &mut self.groups[id as usize];
        group.match_count -= match_count;
        if group.match_count == 0 {
            group.emptied_at = self.report_count;
            self.non_empty_count -= 1;
            self.emptied_count += usize::from(group.formed_at < self.report_count);
        }
        self.mark_dirty(id);
    }

    #[inline(never)] // Runs once per group and slice, not once per match.
    fn add_to_slice(&mut self, id: u32, buffers: &mut GroupBuffers) {
        self.slice_lengths.back_mut().into_iter().for_each(|length| *length += 1);
        self.slice_entries.push_back((id, 0));
        buffers.push_change(Change::StartSlice, id);
    }

    /// Moves the match counts of the newest slice to its entries.
    fn close_slice(&mut self) {
        let length = self.slice_lengths.back().copied().unwrap_or(0);
        for (id, match_count) in self.slice_entries.iter_mut().rev().take(length) {
            *match_count += mem::take(&mut self.groups[*id as usize].slice_match_count);
        }
    }

    fn remove_slice(&mut self, buffers: &mut GroupBuffers) {
        if self.slice_lengths.len() == 1 {
            self.close_slice();
        }
        for _ in 0..self.slice_lengths.pop_front().unwrap_or(0) {
            let Some((id, match_count)) = self.slice_entries.pop_front() else { break };
            buffers.push_change(Change::RemoveSlice, id);
            self.count_removal(id, match_count);
        }
        if self.slice_entries.capacity() > 4 * self.groups.len() {
            trim_queue(&mut self.slice_entries);
        }
        trim_queue(&mut self.slice_lengths);
    }
}
