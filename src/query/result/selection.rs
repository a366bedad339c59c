//! The result of a query without aggregates: its matches, oldest first. Stores row ids, and builds
//! output rows on demand.

use super::difference::Version;
use super::ranking::visit_top_rows;
use super::reporting::{ReportedRows, emit_report, record_checkpoint};
use super::{EvaluationContext, Relation, RowVisitor, check_memory};
use crate::aggregate::Change;
use crate::column::RowId;
use crate::error::Result;
use crate::query::evaluate::{TupleReader, evaluate_or_null};
use crate::query::physical_plan::PhysicalPlan;
use crate::tuple::{KeyIndex, Value, argsort, trim};
use crate::window::ChangeLog;

#[derive(Clone, Copy, PartialEq)]
enum MatchStatus {
    Live,
    /// Removed, but part of the last report, which can still be read.
    Expired,
    /// Removed. The entry remains until compaction.
    Tombstone,
}

#[derive(Clone)]
pub struct Selection {
    /// The status and the `index` id of each match, in insertion order. `tuples` has the row ids.
    entries: Vec<(MatchStatus, u32)>,
    tuples: Vec<RowId>,
    arity: usize,
    /// Maps a match to its entry index. `None` if removal is FIFO, at `oldest_index`.
    index: Option<(KeyIndex<RowId>, Vec<usize>)>,
    oldest_index: usize,
    live_count: usize,
    /// The entry count and the match count at the last report.
    reported_entry_count: usize,
    reported_match_count: usize,
    /// The indices of reported entries that have expired since.
    expired_indices: Vec<usize>,
    retains_last_report: bool,
    /// The entry count at the last checkpoint, if there is one since the last report.
    checkpoint_entry_count: Option<usize>,
    /// The rows of that checkpoint that were removed after it.
    checkpoint_rows: Vec<Value>,
    row_buffer: Vec<Value>,
}

impl Selection {
    pub fn new(physical_plan: &PhysicalPlan) -> Self {
        let arity = physical_plan.streams.len();
        Self {
            entries: Vec::new(),
            tuples: Vec::new(),
            arity,
            index: (!physical_plan.plan.is_first_in_first_out())
                .then(|| (KeyIndex::new(arity), Vec::new())),
            oldest_index: 0,
            live_count: 0,
            reported_entry_count: 0,
            reported_match_count: 0,
            expired_indices: Vec::new(),
            retains_last_report: physical_plan.is_periodic() || physical_plan.tracks_changes(),
            checkpoint_entry_count: None,
            checkpoint_rows: Vec::new(),
            row_buffer: Vec::new(),
        }
    }

    /// The row ids of each live match, oldest first.
    pub fn list_live_rows(&self) -> Vec<RowId> {
        let indices =
            (0..self.entries.len()).filter(|&index| self.entries[index].0 == MatchStatus::Live);
        indices.flat_map(|index| self.rows_at(index)).copied().collect()
    }

    fn rows_at(&self, entry_index: usize) -> &[RowId] {
        &self.tuples[entry_index * self.arity..][..self.arity]
    }

    fn insert_match(&mut self, rows: &[RowId], tuples: &TupleReader) {
        let entry_index = self.entries.len();
        let id = self.index.as_mut().map_or(0, |(index, entry_indices)| {
            let id = index.insert(rows);
            index.resize_to_bound(entry_indices);
            entry_indices[id] = entry_index;
            id
        });
        self.entries.push((MatchStatus::Live, id as u32));
        for (input, &row) in rows.iter().enumerate() {
            self.tuples.push(row);
            tuples.table(input).retain(row);
        }
        self.live_count += 1;
    }

    fn remove_match(&mut self, rows: &[RowId], physical_plan: &PhysicalPlan, tuples: &TupleReader) {
        let found_index = self.index.as_mut().and_then(|(index, entry_indices)| {
            index.find(rows).inspect(|&id| index.remove(id)).map(|id| entry_indices[id])
        });
        let entry_index = found_index.unwrap_or(self.oldest_index);
        self.oldest_index += usize::from(found_index.is_none());
        self.live_count -= 1;
        if Some(entry_index) < self.checkpoint_entry_count {
            let scope = tuples.create_scope(rows);
            let outputs = physical_plan.outputs.iter();
            self.checkpoint_rows.extend(outputs.map(|output| evaluate_or_null(output, &scope)));
        }
        if self.retains_last_report && entry_index < self.reported_entry_count {
            self.entries[entry_index].0 = MatchStatus::Expired;
            self.expired_indices.push(entry_index);
        } else {
            self.tombstone_entry(entry_index, tuples);
        }
    }

    fn tombstone_entry(&mut self, entry_index: usize, tuples: &TupleReader) {
        self.entries[entry_index].0 = MatchStatus::Tombstone;
        self.release_at(entry_index, tuples);
    }

    fn release_at(&self, entry_index: usize, tuples: &TupleReader) {
        for (input, &row) in self.rows_at(entry_index).iter().enumerate() {
            tuples.table(input).release_deferred(row);
        }
    }

    fn compact_entries(&mut self) {
        if self.entries.len() < 2 * (self.live_count + self.expired_indices.len()) + 8 {
            return;
        }
        let (arity, reported_entry_count, mut write_index) =
            (self.arity, self.reported_entry_count, 0);
        self.reported_entry_count = 0;
        self.expired_indices.clear();
        if let Some(count) = &mut self.checkpoint_entry_count {
            *count = self.entries[..*count]
                .iter()
                .filter(|entry| entry.0 != MatchStatus::Tombstone)
                .count();
        }
        for entry_index in 0..self.entries.len() {
            match (self.entries[entry_index], &mut self.index) {
                ((MatchStatus::Tombstone, _), _) => continue,
                ((MatchStatus::Expired, _), _) => self.expired_indices.push(write_index),
                ((MatchStatus::Live, id), Some((_, entry_indices))) => {
                    entry_indices[id as usize] = write_index
                }
                _ => {}
            }
            self.entries[write_index] = self.entries[entry_index];
            (0..arity).for_each(|input| {
                self.tuples[write_index * arity + input] = self.tuples[entry_index * arity + input]
            });
            write_index += 1;
            self.reported_entry_count += usize::from(entry_index < reported_entry_count);
        }
        self.oldest_index = self.expired_indices.len();
        self.entries.truncate(write_index);
        self.tuples.truncate(write_index * arity);
        trim(&mut self.entries);
        trim(&mut self.tuples);
        trim(&mut self.expired_indices);
        self.index
            .iter_mut()
            .for_each(|(index, entry_indices)| index.resize_to_bound(entry_indices));
    }

    fn compute_row(
        &self,
        entry_index: usize,
        physical_plan: &PhysicalPlan,
        tuples: &TupleReader,
        row: &mut Vec<Value>,
    ) {
        let scope = tuples.create_scope(self.rows_at(entry_index));
        row.clear();
        physical_plan.outputs.iter().for_each(|output| row.push(evaluate_or_null(output, &scope)));
    }
}

impl Selection {
    fn record_difference(&mut self, evaluation: &mut EvaluationContext) -> Result<()> {
        let (mut row, difference) =
            (std::mem::take(&mut self.row_buffer), &mut evaluation.scratch.difference);
        difference.has_checkpoint = self.checkpoint_entry_count.is_some();
        difference.record_rows(Version::Checkpoint, &self.checkpoint_rows)?;
        if !self.expired_indices.is_sorted() {
            let indices = &self.expired_indices;
            let order = argsort(indices.len(), &|left, right| indices[left].cmp(&indices[right]));
            self.expired_indices = order.into_iter().map(|position| indices[position]).collect();
        }
        let added_indices = (self.reported_entry_count..self.entries.len())
            .filter(|&entry_index| self.entries[entry_index].0 == MatchStatus::Live);
        for entry_index in self.expired_indices.iter().copied().chain(added_indices) {
            self.compute_row(entry_index, evaluation.physical_plan, &evaluation.tuples, &mut row);
            let is_added = entry_index >= self.reported_entry_count;
            difference
                .record_rows(if is_added { Version::New } else { Version::Reported }, &row)?;
            if is_added && Some(entry_index) < self.checkpoint_entry_count {
                difference.record_rows(Version::Checkpoint, &row)?;
            }
        }
        row.clear();
        self.row_buffer = row;
        Ok(())
    }

    fn visit_last_rows(
        &self,
        physical_plan: &PhysicalPlan,
        tuples: &TupleReader,
        limit: usize,
        visit: RowVisitor,
    ) -> Result<usize> {
        let shows_last_report = physical_plan.shows_last_report();
        let (entry_indices, row_count) = match (shows_last_report, &self.index) {
            (true, _) => (0..self.reported_entry_count, self.reported_match_count),
            (false, None) => (self.oldest_index..self.entries.len(), self.live_count),
            (false, Some(_)) => (0..self.entries.len(), self.live_count),
        };
        let is_visible = |&entry_index: &usize| match self.entries[entry_index].0 {
            MatchStatus::Live => true,
            status => shows_last_report && status == MatchStatus::Expired,
        };
        let visit_from = |start: usize, count: usize, visit: RowVisitor| {
            let mut row = Vec::new();
            (start..entry_indices.end).filter(is_visible).take(count).try_for_each(|entry_index| {
                self.compute_row(entry_index, physical_plan, tuples, &mut row);
                visit(&row)
            })
        };
        if physical_plan.is_ranked() {
            let plan = &physical_plan.plan;
            let count = plan.limit.filter(|_| plan.order_by.is_empty()).unwrap_or(row_count);
            let scan = &mut |visit: RowVisitor| visit_from(entry_indices.start, count, visit);
            return visit_top_rows(scan, physical_plan, limit, visit);
        }
        let visible_indices = entry_indices.clone().rev().filter(is_visible);
        let start = visible_indices.take(limit.min(row_count)).last().unwrap_or(entry_indices.end);
        visit_from(start, row_count, visit).map(|()| row_count)
    }
}

impl ReportedRows for Selection {
    fn commit(
        &mut self,
        evaluation: &mut EvaluationContext,
        records_difference: bool,
    ) -> Result<()> {
        if records_difference {
            self.record_difference(evaluation)?;
        }
        while let Some(entry_index) = self.expired_indices.pop() {
            self.tombstone_entry(entry_index, &evaluation.tuples);
        }
        if evaluation.physical_plan.retains_only_last_report() {
            for entry_index in self.oldest_index..self.reported_entry_count {
                self.tombstone_entry(entry_index, &evaluation.tuples);
                (self.oldest_index, self.live_count) = (entry_index + 1, self.live_count - 1);
            }
        }
        (self.reported_entry_count, self.reported_match_count) =
            (self.entries.len(), self.live_count);
        self.checkpoint_entry_count = None;
        self.checkpoint_rows.clear();
        trim(&mut self.checkpoint_rows);
        self.compact_entries();
        Ok(())
    }

    fn visit_all(
        &mut self,
        plan: &PhysicalPlan,
        tuples: &TupleReader,
        visit: RowVisitor,
    ) -> Result<usize> {
        self.visit_last_rows(plan, tuples, usize::MAX, visit)
    }
}

impl Relation for Selection {
    fn apply(&mut self, matches: &ChangeLog, evaluation: &mut EvaluationContext) -> Result<()> {
        let [mut entering, mut leaving] = [&matches.inserted_rows, &matches.removed_rows]
            .map(|rows| rows.chunks_exact(self.arity));
        let (physical_plan, mut times) = (evaluation.physical_plan, matches.times.iter());
        for step in &matches.steps {
            match step {
                Change::Insert(_) => {
                    self.insert_match(entering.next().unwrap_or_default(), &evaluation.tuples)
                }
                Change::Remove(_) => {
                    let rows = leaving.next().unwrap_or_default();
                    self.remove_match(rows, physical_plan, &evaluation.tuples)
                }
                Change::Checkpoint if physical_plan.tracks_changes() => {
                    self.checkpoint_entry_count = Some(self.entries.len());
                    self.checkpoint_rows.clear();
                }
                Change::Checkpoint => record_checkpoint(self, evaluation)?,
                _ => emit_report(self, times.next().copied().flatten(), evaluation)?,
            }
        }
        self.compact_entries();
        check_memory(evaluation)
    }

    fn read_rows(&mut self, evaluation: &mut EvaluationContext, limit: usize) -> Result<usize> {
        let visit = &mut |row: &[Value]| evaluation.scratch.reports.push_row(row);
        self.visit_last_rows(evaluation.physical_plan, &evaluation.tuples, limit, visit)
    }

    fn release(&self, tuples: &TupleReader) {
        let retained_indices = (0..self.entries.len())
            .filter(|&entry_index| self.entries[entry_index].0 != MatchStatus::Tombstone);
        retained_indices.for_each(|entry_index| self.release_at(entry_index, tuples));
    }

    fn boxed_clone(&self) -> Box<dyn Relation> {
        Box::new(self.clone())
    }
}
