//! Propagates window changes through the filters and the join to the query's result.

use super::evaluate::{TupleReader, is_satisfied};
use super::join::Join;
use super::output::{Event, QueryId, Sink};
use super::physical_plan::PhysicalPlan;
use super::result::{EvaluationContext, Relation, create_relation};
use crate::aggregate::{Change, Retention};
use crate::column::RowId;
use crate::error::Result;
use crate::window::ChangeLog;

/// Matches are flushed in chunks of about this size, because one tuple can produce a million.
const MATCH_CHUNK_SIZE: usize = 4096;

#[derive(Clone)]
pub struct Pipeline {
    join: Option<Join>,
    pub result: Box<dyn Relation>,
}

/// The sink for per-tuple events, and the id of the query that emits them.
pub type Observer<'a> = Option<(&'a mut dyn Sink, QueryId)>;

impl Pipeline {
    /// `retention` determines how the result removes expired matches.
    pub fn new(physical_plan: &PhysicalPlan, retention: Retention, tuples: &TupleReader) -> Self {
        let mut result = create_relation(physical_plan, retention);
        result.prepare(physical_plan, tuples);
        let join = physical_plan.plan.is_join().then(|| Join::new(&physical_plan.plan));
        Self { join, result }
    }

    /// Applies `changes` to the result. `matches` is a scratch buffer.
    pub fn apply(
        &mut self,
        changes: &ChangeLog,
        matches: &mut ChangeLog,
        evaluation: &mut EvaluationContext,
        mut observer: Observer,
    ) -> Result<()> {
        let (physical_plan, tuples) = (evaluation.physical_plan, evaluation.tuples);
        let (plan, Self { join, result }) = (&physical_plan.plan, self);
        if join.is_none() && plan.inputs[0].filters.is_empty() && observer.is_none() {
            return result.apply(changes, evaluation);
        }
        matches.clear();
        let (mut entering, mut leaving) =
            (changes.inserted_rows.iter(), changes.removed_rows.iter());
        let mut times = changes.times.iter();
        for &step in &changes.steps {
            let (queue, row, is_insert) = match step {
                Change::Insert(queue) => (queue, entering.next(), true),
                Change::Remove(queue) => (queue, leaving.next(), false),
                _ => {
                    matches.steps.push(step);
                    matches.times.extend((step == Change::Emit).then(|| times.next()).flatten());
                    continue;
                }
            };
            let (input, Some(&row)) = (if join.is_some() { queue as usize } else { 0 }, row) else {
                break;
            };
            if let Some((sink, query)) = &mut observer {
                let tuple = tuples.header(input, row).number;
                sink.on_event(Event::Window {
                    query: *query,
                    window: input,
                    tuple,
                    enters: is_insert,
                    bounds: None,
                });
            }
            if !plan.inputs[input]
                .filters
                .iter()
                .all(|filter| is_satisfied(filter, &tuples.create_scope(&[row])))
            {
                continue;
            }
            let mut emit_match = |rows: &[RowId], queue| {
                if let Some((sink, query)) = &mut observer {
                    let get_tuple_number = |(input, &row)| tuples.header(input, row).number;
                    let tuples = rows.iter().enumerate().map(get_tuple_number).collect();
                    sink.on_event(Event::Match { query: *query, tuples, enters: is_insert });
                }
                matches.steps.push(if is_insert {
                    Change::Insert(queue)
                } else {
                    Change::Remove(queue)
                });
                if is_insert { &mut matches.inserted_rows } else { &mut matches.removed_rows }
                    .extend(rows.iter().copied());
                if matches.steps.len() >= MATCH_CHUNK_SIZE {
                    result.apply(matches, evaluation)?;
                    matches.clear();
                }
                Ok(())
            };
            match join {
                None => emit_match(&[row], queue)?,
                Some(join) => join.apply(plan, &tuples, (input, row, is_insert), &mut |rows| {
                    emit_match(rows, 0)
                })?,
            }
        }
        result.apply(matches, evaluation)
    }

    /// Releases the rows that the result and the join retain.
    pub fn release(self, tuples: &TupleReader) {
        self.result.release(tuples);
        self.join.iter().for_each(|join| join.release(tuples));
    }
}
