//! Builds a report from a result: all of its rows, or its difference from the last report.

use super::difference::Version;
use super::{EvaluationContext, RowVisitor, ScratchBuffers};
use crate::error::{Result, error};
use crate::query::evaluate::TupleReader;
use crate::query::output::{OUTPUT_LIMIT, Reports};
use crate::query::physical_plan::PhysicalPlan;
use crate::query::syntax::OutputMode;
use crate::time::Time;
use crate::tuple::Value;

pub trait ReportedRows {
    /// Makes the live state the reported state. If `records_difference`, records the changed rows.
    fn commit(
        &mut self,
        evaluation: &mut EvaluationContext,
        records_difference: bool,
    ) -> Result<()>;

    /// Visits the rows after ORDER BY and LIMIT, and returns their count.
    fn visit_all(
        &mut self,
        plan: &PhysicalPlan,
        tuples: &TupleReader,
        visit: RowVisitor,
    ) -> Result<usize>;
}

/// Whole results, for ISTREAM and DSTREAM of a query that does not track its changes.
#[derive(Clone, Default)]
pub struct ResultCopies {
    reported: Vec<Value>,
    checkpoint: Option<Vec<Value>>,
}

fn copy_result(rows: &mut dyn ReportedRows, evaluation: &EvaluationContext) -> Result<Vec<Value>> {
    let (physical_plan, mut values) = (evaluation.physical_plan, Vec::new());
    rows.visit_all(physical_plan, &evaluation.tuples, &mut |row| {
        values.extend_from_slice(&row[..physical_plan.column_count]);
        crate::host::check_hard_limit()
    })?;
    Ok(values)
}

/// Copies the result just before a new time, unless the query tracks its changes.
pub fn record_checkpoint(
    rows: &mut dyn ReportedRows,
    evaluation: &mut EvaluationContext,
) -> Result<()> {
    if !evaluation.physical_plan.tracks_changes() {
        evaluation.copies.checkpoint = Some(copy_result(rows, evaluation)?);
    }
    Ok(())
}

/// Commits `rows`, and appends their report if the query has subscribers.
pub fn emit_report(
    rows: &mut dyn ReportedRows,
    time: Option<Time>,
    evaluation: &mut EvaluationContext,
) -> Result<()> {
    let (physical_plan, output) = (evaluation.physical_plan, evaluation.physical_plan.plan.output);
    evaluation.scratch.difference.clear();
    rows.commit(evaluation, evaluation.has_subscribers && physical_plan.tracks_changes())?;
    if output != OutputMode::Relation && !physical_plan.tracks_changes() {
        let new_rows = copy_result(rows, evaluation)?;
        let (difference, copies) = (&mut evaluation.scratch.difference, &mut *evaluation.copies);
        difference.record_rows(Version::New, &new_rows)?;
        difference
            .record_rows(Version::Reported, &std::mem::replace(&mut copies.reported, new_rows))?;
        if let Some(checkpoint) = copies.checkpoint.take() {
            difference.has_checkpoint = true;
            difference.record_rows(Version::Checkpoint, &checkpoint)?;
        }
    }
    if !evaluation.has_subscribers {
        return Ok(());
    }
    let ScratchBuffers { reports, difference, .. } = evaluation.scratch;
    let mut row_count = 0;
    let push_row = &mut |row: &[Value]| push_report_row(reports, &mut row_count, row);
    if output == OutputMode::Relation {
        rows.visit_all(physical_plan, &evaluation.tuples, push_row)?;
    } else {
        difference.visit_rows(output, physical_plan.column_count, push_row)?;
    }
    reports.finish_report(time);
    Ok(())
}

/// Appends `row` to the unfinished report, which has `row_count` rows, unless that is the limit.
pub fn push_report_row(reports: &mut Reports, row_count: &mut usize, row: &[Value]) -> Result<()> {
    *row_count += 1;
    if *row_count > OUTPUT_LIMIT {
        let limit = OUTPUT_LIMIT;
        return Err(error!(
            Limit,
            "too-many-rows", "one report would have more than {limit} result rows", limit
        ));
    }
    reports.push_row(row)
}
