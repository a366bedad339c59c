//! The fast path for a continuous query with one row per report. The window's steps go to the
//! aggregates unchanged, and each aggregate's results form a column of the reports.

use super::Groups;
use crate::aggregate::Change;
use crate::error::Result;
use crate::query::plan::GROUP_AGGREGATES;
use crate::query::result::queues::Queues;
use crate::query::result::{EvaluationContext, ScratchBuffers, compute_group_row};
use crate::query::syntax::{AggregateFunction, Expression, ExpressionKind, OutputMode};
use crate::window::ChangeLog;

impl Groups {
    pub(super) fn has_single_row(&self, evaluation: &EvaluationContext) -> bool {
        let (physical_plan, plan) = (evaluation.physical_plan, &evaluation.physical_plan.plan);
        self.index.width() == 0
            && plan.grouping.as_ref().is_some_and(|grouping| grouping.having.is_none())
            && plan.output == OutputMode::Relation
            && !physical_plan.is_ranked()
            && !physical_plan.is_periodic()
            && !matches!(self.queues, Queues::Numbered(_))
    }

    pub(super) fn update_single_row(
        &mut self,
        matches: &ChangeLog,
        evaluation: &mut EvaluationContext,
    ) -> Result<()> {
        let physical_plan = evaluation.physical_plan;
        let ScratchBuffers { reports, columns, groups: buffers, .. } = evaluation.scratch;
        let (mut steps, match_count) = (&matches.steps, &mut self.groups[0].match_count);
        buffers.match_counts.clear();
        if !evaluation.has_subscribers {
            buffers.changes.clear();
            buffers.changes.extend(steps.iter().filter(|&&step| step != Change::Emit));
            steps = &buffers.changes;
        } else if physical_plan.calls().iter().any(|call| call.function == AggregateFunction::Rows)
        {
            let mut count = *match_count as f64;
            for step in steps {
                match step {
                    Change::Insert(_) => count += 1.0,
                    Change::Remove(_) => count -= 1.0,
                    _ => buffers.match_counts.push(count),
                }
            }
        }
        self.aggregates.apply([0, 0], (steps, &[]), &buffers.match_counts, true, columns);
        let arity = physical_plan.streams.len();
        *match_count += (matches.inserted_rows.len() / arity) as u64;
        *match_count -= (matches.removed_rows.len() / arity) as u64;
        self.mark_dirty(0);
        if !evaluation.has_subscribers {
            return Ok(());
        }

        let get_number_column = |output: &Expression| match output.kind {
            ExpressionKind::ColumnRef { source: GROUP_AGGREGATES, index } => {
                Some(&columns[index].results).filter(|column| column.as_numbers().is_some())
            }
            _ => None,
        };
        if physical_plan.outputs.iter().all(|output| get_number_column(output).is_some()) {
            let outputs = physical_plan.outputs.iter().filter_map(get_number_column);
            reports.push_single_rows(&matches.times, outputs);
            return Ok(());
        }
        let mut row = Vec::new();
        for (report_index, &time) in matches.times.iter().enumerate() {
            let columns = &evaluation.scratch.columns;
            let aggregate = &|index: usize| columns[index].results.get(report_index);
            compute_group_row(
                (evaluation.physical_plan, &evaluation.tuples),
                &[],
                true,
                aggregate,
                &mut row,
            );
            evaluation.scratch.reports.push_row(&row)?;
            evaluation.scratch.reports.finish_report(time);
        }
        Ok(())
    }
}
