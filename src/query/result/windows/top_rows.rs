//! Ranks the rows of a window that reports at each tuple, so that a report under LIMIT costs a
//! logarithm of the window's size.

use super::WindowSet;
use crate::aggregate::TournamentTree;
use crate::query::physical_plan::PhysicalPlan;
use crate::query::result::EvaluationContext;
use crate::query::result::ranking::compare_rows;
use crate::time::Time;
use crate::tuple::Value;
use std::cmp::Ordering;

/// A tuple's time and number, or a group's sequence. It orders rows that ORDER BY does not.
type Tiebreak = (Option<Time>, u64);

#[derive(Clone, Default)]
pub struct WindowRanking {
    /// The row of each of the window's groups or tuples, which is empty if it has none.
    entries: Vec<(Vec<Value>, Tiebreak)>,
    tree: TournamentTree,
    /// The window's `tuple_count` at the last update.
    tuple_count: u64,
}

impl WindowRanking {
    /// `position` is that of an entry, or the next.
    fn set_entry(&mut self, position: usize, entry: (Vec<Value>, Tiebreak), plan: &PhysicalPlan) {
        let has_row = !entry.0.is_empty();
        match self.entries.get_mut(position) {
            Some(old_entry) => *old_entry = entry,
            None => self.entries.push(entry),
        }
        self.tree.update(position, has_row, &create_comparator(&self.entries, plan));
    }
}

fn create_comparator(
    entries: &[(Vec<Value>, Tiebreak)],
    physical_plan: &PhysicalPlan,
) -> impl Fn(usize, usize) -> bool {
    |left, right| {
        let ((left_row, left), (right_row, right)) = (&entries[left], &entries[right]);
        match compare_rows(physical_plan, left_row, right_row) {
            Ordering::Equal => left < right,
            order => order.is_lt(),
        }
    }
}

impl WindowSet {
    /// Returns the visible rows of window `id`, whose newest tuple has just joined `group`, or `None`
    /// if a scan of the window is as cheap.
    pub(super) fn list_top_rows(
        &mut self,
        id: usize,
        group: Option<usize>,
        evaluation: &EvaluationContext,
    ) -> Option<Vec<Vec<Value>>> {
        let (physical_plan, plan) = (evaluation.physical_plan, &evaluation.physical_plan.plan);
        let window = self.window_mut(id);
        let entry_count =
            if plan.grouping.is_some() { window.groups.len() } else { window.tuples.len() };
        // A session's bounds move, and with them every row that reads them.
        let has_stable_rows = !physical_plan.reevaluates_arguments
            && !(plan.reads_window_bounds && physical_plan.has_sessions());
        let limit = plan.limit.filter(|&limit| has_stable_rows && limit < entry_count / 8)?;
        let tuple_count = window.tuple_count;
        let is_current = |ranking: &WindowRanking| ranking.tuple_count + 1 == tuple_count;
        let mut ranking =
            window.ranking.take().filter(|ranking| is_current(ranking)).unwrap_or_default();
        let changed_position = group.map(|group| self.groups[group].position);
        let known_count = ranking.entries.len();
        let changed_position = changed_position.filter(|&position| position < known_count);
        for position in changed_position.into_iter().chain(known_count..entry_count) {
            ranking.set_entry(
                position,
                self.compute_entry(id, position, evaluation),
                physical_plan,
            );
        }
        ranking.tuple_count = tuple_count;
        let WindowRanking { entries, tree, .. } = &mut *ranking;
        let positions = tree.list_first(limit, &create_comparator(entries, physical_plan));
        let rows = positions.iter().map(|&position| entries[position].0.clone()).collect();
        self.window_mut(id).ranking = Some(ranking);
        Some(rows)
    }

    fn compute_entry(
        &self,
        id: usize,
        position: usize,
        evaluation: &EvaluationContext,
    ) -> (Vec<Value>, Tiebreak) {
        let (window, mut row) = (self.window(id), Vec::new());
        if let Some(&group) = window.groups.get(position) {
            self.compute_row(id, group, evaluation, &mut row);
            return (row, (None, self.groups[group].sequence));
        }
        let (tuple, is_match) = window.tuples[position];
        if is_match {
            self.append_tuple_row(id, tuple, evaluation, &mut row);
        }
        let header = evaluation.tuples.header(0, tuple);
        (row, (header.time, header.number))
    }
}
