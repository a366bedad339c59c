//! Assigns each arriving tuple to its windows, and merges the sessions that it connects.

use super::{OrderKey, WindowSet, notify_observer};
use crate::aggregate::GroupRow;
use crate::column::RowId;
use crate::error::Result;
use crate::query::evaluate::{TupleReader, evaluate_or_null, is_satisfied};
use crate::query::event_time::EventTime;
use crate::query::output::Timing;
use crate::query::pipeline::Observer;
use crate::query::result::{EvaluationContext, check_memory};
use crate::query::window_rule::{Assigner, WindowRule};
use crate::time::{Grid, Time};
use crate::tuple::{MAX_SHARED_TEXT_BYTES, Value};
use std::mem;

/// Tuples of one stream, in order of arrival.
#[derive(Clone, Copy)]
pub struct Arrivals<'a> {
    pub rows: &'a [RowId],
    /// The watermark before each tuple. Empty if the tuples are in order, with no report due among
    /// them.
    pub watermarks: &'a [EventTime],
}

/// The windows of the last tuple.
#[derive(Clone, Default)]
pub struct Assignment {
    ids: Vec<usize>,
    /// Any tuple from the first of these times up to the second has the same windows.
    times: Option<[Time; 2]>,
}

impl WindowSet {
    pub fn insert_tuples(
        &mut self,
        Arrivals { rows, watermarks }: Arrivals,
        evaluation: &mut EvaluationContext,
        observer: &mut Observer,
    ) -> Result<()> {
        let (physical_plan, tuples) = (evaluation.physical_plan, evaluation.tuples);
        let (Some(rule), plan) = (self.rule, &physical_plan.plan) else { return Ok(()) };
        let passes_filters = |&row: &RowId| {
            plan.inputs[0]
                .filters
                .iter()
                .all(|filter| is_satisfied(filter, &tuples.create_scope(&[row])))
        };
        let matches: Vec<_> = rows.iter().copied().filter(passes_filters).collect();
        let match_times: Vec<_> = matches.iter().map(|&row| tuples.header(0, row).time).collect();
        let columns = &mut evaluation.scratch.columns;
        self.aggregates.evaluate_arguments(physical_plan, &tuples, [&matches, &[]], columns);
        evaluation.scratch.groups.appended_rows.clear();

        let stores_tuples = physical_plan.keeps_tuples
            || physical_plan.reevaluates_arguments
            || plan.grouping.is_none()
            || observer.is_some();
        let emits_changes = physical_plan.lateness.is_some_and(|lateness| lateness.emits_changes);
        let (mut match_count, mut group_key) = (0, Vec::new());
        for (index, &row) in rows.iter().enumerate() {
            let watermark = watermarks.get(index).copied().unwrap_or_default();
            while watermark.time.is_some() && watermark.has_reached(self.next_deadline()) {
                self.flush_rows(&match_times, evaluation);
                if let Some(id) = self.process_timer(Some(watermark), evaluation, observer)? {
                    self.remove_window(id, evaluation, observer);
                }
            }
            let Some(time) = tuples.header(0, row).time else { continue };
            let is_match = matches.get(match_count) == Some(&row);
            match_count += usize::from(is_match);
            self.arrival_count += 1;
            match rule.assigner {
                Assigner::Periodic(grid) => {
                    self.assign_periodic(&grid, time, watermark, evaluation)?
                }
                Assigner::Sessions(gap) => {
                    let bounds = [time, time.plus(gap)];
                    self.assign_session(row, bounds, watermark, &match_times, evaluation);
                }
            }
            if is_match && plan.grouping.is_some() {
                read_group_key(row, evaluation, &mut group_key);
                group_key.iter_mut().for_each(|part| part.unshare_text(MAX_SHARED_TEXT_BYTES));
            }

            for position in 0..self.assignment.ids.len() {
                let id = self.assignment.ids[position];
                let group = (is_match && plan.grouping.is_some()).then(|| {
                    let group = self.intern_group(&mut group_key, id);
                    self.groups[group].match_count += 1;
                    let row = GroupRow { row: match_count as u32 - 1, group: group as u32 };
                    if !physical_plan.reevaluates_arguments {
                        evaluation.scratch.groups.appended_rows.push(row);
                    }
                    group
                });
                check_memory(evaluation)?;
                let window = self.window_mut(id);
                window.tuple_count += 1;
                if stores_tuples {
                    tuples.table(0).retain(row);
                    window.tuples.push((row, is_match));
                }
                // Under CQL's rule, a session's tuples match when it closes.
                let tuple = (row, is_match && physical_plan.lateness.is_some());
                notify_observer(observer, window, tuple, true, evaluation);
                if window.is_complete || emits_changes {
                    let timing = if window.is_complete { Timing::Late } else { Timing::Early };
                    self.flush_rows(&match_times, evaluation);
                    self.emit_update(id, timing, (is_match, group), evaluation)?;
                }
            }
            if !watermarks.is_empty() {
                self.update_first_timer();
                if evaluation.scratch.groups.appended_rows.len() > 4096 {
                    self.flush_rows(&match_times, evaluation);
                }
            }
        }
        self.flush_rows(&match_times, evaluation);
        self.update_first_timer();
        check_memory(evaluation)
    }

    /// Aggregates the stored tuples of window `id` again, under its current bounds.
    pub(super) fn reevaluate_arguments(&mut self, id: usize, evaluation: &mut EvaluationContext) {
        for index in 0..self.window(id).groups.len() {
            self.aggregates.drain(self.window(id).groups[index], None);
        }
        let (mut matches, mut times, mut key) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.window(id).tuples.len() {
            if let (row, true) = self.window(id).tuples[index] {
                read_group_key(row, evaluation, &mut key);
                let group = self.intern_group(&mut key, id) as u32;
                evaluation
                    .scratch
                    .groups
                    .appended_rows
                    .push(GroupRow { row: matches.len() as u32, group });
                matches.push(row);
                times.push(evaluation.tuples.header(0, row).time);
            }
        }
        let window_bounds = &self.get_bound_values(id, evaluation);
        let (tuples, columns) =
            (TupleReader { window_bounds, ..evaluation.tuples }, &mut evaluation.scratch.columns);
        self.aggregates.evaluate_arguments(
            evaluation.physical_plan,
            &tuples,
            [&matches, &[]],
            columns,
        );
        self.flush_rows(&times, evaluation);
    }

    /// Adds the buffered rows to the aggregates. `match_times` has the time of each argument row.
    #[inline(never)] // Limits code size.
    fn flush_rows(&mut self, match_times: &[Option<Time>], evaluation: &mut EvaluationContext) {
        let scratch = &mut *evaluation.scratch;
        self.aggregates.update_batch(&scratch.columns, &scratch.groups.appended_rows, match_times);
        scratch.groups.appended_rows.clear();
    }

    /// Sets `assignment` to the periodic windows that contain `time` and have not expired.
    fn assign_periodic(
        &mut self,
        grid: &Grid,
        time: Time,
        watermark: EventTime,
        evaluation: &EvaluationContext,
    ) -> Result<()> {
        if self.assignment.times.is_some_and(|[start, end]| start <= time && time < end) {
            return Ok(());
        }
        let (Some(rule), mut ids) = (self.rule, mem::take(&mut self.assignment.ids)) else {
            return Ok(());
        };
        let mut last_start = time;
        ids.clear();
        for bounds @ [start, end] in WindowRule::list_periodic_windows(grid, time) {
            last_start = start;
            if !rule.has_expired(end, watermark) {
                ids.push(self.intern_periodic_window(bounds, watermark, evaluation));
                check_memory(evaluation)?;
            }
        }
        let (next_start, next_end) = (grid.next_start(time, false), grid.next_end(time, false));
        let is_aligned = next_start == next_end && !ids.is_empty();
        let end = if next_start < next_end { next_start } else { next_end };
        let times = end.map(|end| [if is_aligned { last_start } else { time }, end]);
        self.assignment = Assignment { ids, times };
        Ok(())
    }

    /// Returns the periodic window with `bounds`, creating it if necessary.
    pub(super) fn intern_periodic_window(
        &mut self,
        bounds: [Time; 2],
        watermark: EventTime,
        evaluation: &EvaluationContext,
    ) -> usize {
        let position = OrderKey { partition: 0, time: bounds[0], tiebreak: 0 };
        self.windows_by_start.get(&position).copied().unwrap_or_else(|| {
            let id = self.create_window(bounds, evaluation.physical_plan);
            self.window_mut(id).is_complete = !watermark.is_before(bounds[1]);
            self.set_timer(id);
            id
        })
    }

    /// The last session of `partition` that starts before `start_bound` and ends at or after `time`.
    #[inline(never)] // Limits code size.
    fn find_session(&self, start_bound: OrderKey, time: Time) -> Option<usize> {
        let (position, &id) = self.windows_by_start.range(..start_bound).next_back()?;
        (position.partition == start_bound.partition && time <= self.window(id).end).then_some(id)
    }

    /// The sessions with the PARTITION BY values `key` that touch `bounds`, the later one first. There
    /// are at most two, because no session is shorter than the gap.
    pub(super) fn find_touched_sessions(
        &self,
        key: &[Value],
        bounds: [Time; 2],
    ) -> [Option<usize>; 2] {
        let later = self.partitions.find(key).and_then(|partition| {
            self.find_session(OrderKey { partition, time: bounds[1], tiebreak: 1 }, bounds[0])
        });
        let unreached = later.map(|id| self.window(id)).filter(|later| bounds[0] < later.start);
        [later, unreached.and_then(|later| self.find_session(later.position(), bounds[0]))]
    }

    /// Sets `assignment` to the session that the tuple at `row` joins, or to none if it is dropped.
    /// `bounds` are those of a session of that tuple alone.
    fn assign_session(
        &mut self,
        row: RowId,
        bounds: [Time; 2],
        watermark: EventTime,
        match_times: &[Option<Time>],
        evaluation: &mut EvaluationContext,
    ) {
        let (physical_plan, table) = (evaluation.physical_plan, evaluation.tuples.table(0));
        let key_columns = physical_plan.plan.inputs[0].partition_by.iter();
        self.key_buffer.clear();
        self.key_buffer.extend(key_columns.map(|&column| table.get(row, column)));
        let touched_ids = self.find_touched_sessions(&self.key_buffer, bounds);
        let touched_sessions = touched_ids.iter().flatten().map(|&id| self.window(id));
        let [start, end] = touched_sessions
            .fold(bounds, |bounds, session| unite(bounds, [session.start, session.end]));
        self.assignment.ids.clear();
        if self.rule.is_some_and(|rule| rule.drops_tuple(bounds[0], end, watermark)) {
            return;
        }

        let is_complete = !watermark.is_open_at(end);
        if !is_complete && physical_plan.lateness.is_some_and(|lateness| !lateness.emits_changes) {
            // No report follows, so `current` must go on showing the session as it was.
            touched_ids.iter().flatten().for_each(|&id| self.store_last_report(id, evaluation));
        }
        let id = match touched_ids {
            [Some(later), Some(earlier)] => {
                self.flush_rows(match_times, evaluation);
                self.merge_sessions(later, earlier)
            }
            [Some(id), _] => id,
            _ => self.create_window(bounds, physical_plan),
        };
        let (last_arrival, session) = (self.arrival_count, self.window_mut(id));
        let (old_position, was_complete) = (session.position(), session.is_complete);
        (session.start, session.end) = (start, end);
        (session.is_complete, session.last_arrival) = (is_complete, last_arrival);
        let (position, needs_timer) = (session.position(), was_complete || session.timer.is_none());
        if position != old_position {
            self.windows_by_start.remove(&old_position);
            self.windows_by_start.insert(position, id);
        }
        if needs_timer {
            self.set_timer(id);
        }
        self.assignment.ids.push(id);
    }

    /// Moves the contents of the smaller of two sessions to the larger, and returns the latter's id.
    /// A tuple therefore moves at most a logarithmic number of times.
    fn merge_sessions(&mut self, left: usize, right: usize) -> usize {
        let is_left_larger = self.window(left).tuple_count > self.window(right).tuple_count;
        let (id, source_id) = if is_left_larger { (left, right) } else { (right, left) };
        let source = self.take_window(source_id);
        for &source_group in &source.groups {
            let mut key = self.group_index.key(source_group).to_vec();
            let group = self.intern_group(&mut key, id);
            let (moved, kept) = (self.groups[source_group], &mut self.groups[group]);
            if moved.match_count > kept.match_count {
                self.aggregates.swap(source_group, group);
            }
            kept.match_count += moved.match_count;
            kept.sequence = kept.sequence.min(moved.sequence);
            self.aggregates.drain(source_group, Some(group));
            self.group_index.remove(source_group);
        }
        self.resize_groups();
        let session = self.window_mut(id);
        session.tuple_count += source.tuple_count;
        session.tuples.extend(source.tuples);
        session.reported_bounds.extend(source.reported_bounds);
        id
    }
}

/// Sets `key` to a placeholder for a window's id, and then the GROUP BY values of `row`.
fn read_group_key(row: RowId, evaluation: &EvaluationContext, key: &mut Vec<Value>) {
    let rows = [row];
    let scope = evaluation.tuples.create_scope(&rows);
    key.clear();
    key.push(Value::Null);
    key.extend(
        evaluation.physical_plan.group_keys().iter().map(|key| evaluate_or_null(key, &scope)),
    );
}

/// The smallest interval that contains both `left` and `right`.
#[inline(never)] // Limits code size.
pub fn unite(left: [Time; 2], right: [Time; 2]) -> [Time; 2] {
    [
        if right[0] < left[0] { right[0] } else { left[0] },
        if left[1] < right[1] { right[1] } else { left[1] },
    ]
}
