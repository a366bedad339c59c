//! The result of a periodic query with `window_start` or `window_end` in an aggregate's argument. The
//! argument differs in each window, so each report aggregates all of the window's matches again.

use super::{EvaluationContext, Groups, Relation, Selection};
use crate::aggregate::Change;
use crate::error::Result;
use crate::query::evaluate::TupleReader;
use crate::query::physical_plan::PhysicalPlan;
use crate::tuple::Value;
use crate::window::ChangeLog;

#[derive(Clone)]
pub struct Reevaluation {
    pub matches: Selection,
    /// Empty between reports, apart from the rows of the last one.
    pub groups: Groups,
}

impl Relation for Reevaluation {
    fn prepare(&mut self, physical_plan: &PhysicalPlan, tuples: &TupleReader) {
        self.groups.prepare(physical_plan, tuples);
    }

    /// A tick's report step is the only step of its change log.
    fn apply(&mut self, changes: &ChangeLog, evaluation: &mut EvaluationContext) -> Result<()> {
        if changes.times.is_empty() {
            return self.matches.apply(changes, evaluation);
        }
        let rows = self.matches.list_live_rows();
        let match_count = rows.len() / evaluation.physical_plan.streams.len();
        let mut steps = vec![Change::Insert(0); match_count];
        steps.push(Change::Emit);
        steps.resize(2 * match_count + 1, Change::Remove(0));
        let times = changes.times.clone();
        self.groups.apply(
            &ChangeLog { steps, inserted_rows: rows.clone(), removed_rows: rows, times },
            evaluation,
        )
    }

    fn read_rows(&mut self, evaluation: &mut EvaluationContext, limit: usize) -> Result<usize> {
        self.groups.read_rows(evaluation, limit)
    }

    fn read_group_row(&mut self, key: &[Value], evaluation: &mut EvaluationContext) -> Result<()> {
        self.groups.read_group_row(key, evaluation)
    }

    fn release(&self, tuples: &TupleReader) {
        self.matches.release(tuples);
    }

    fn boxed_clone(&self) -> Box<dyn Relation> {
        Box::new(self.clone())
    }
}
