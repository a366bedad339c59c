//! A query's result, maintained incrementally as matches are inserted and removed.
//!
//! A result has two states: the live one, and the one at its last report. ISTREAM and DSTREAM compare
//! the two, and a periodic query shows the reported one.

mod aggregates;
mod difference;
mod groups;
mod queues;
mod ranking;
mod reevaluation;
mod reporting;
mod selection;
mod windows;

pub use reporting::ResultCopies;
pub use windows::{Arrivals, SessionForecast, WindowSet, WindowSnapshot};

use super::evaluate::{GroupScope, TupleReader, evaluate_or_null, is_satisfied};
use super::output::Reports;
use super::physical_plan::PhysicalPlan;
use crate::aggregate::Retention;
use crate::error::{Error, Result, error};
use crate::memory::get_current_bytes;
use crate::time::Time;
use crate::tuple::Value;
use crate::window::ChangeLog;
use aggregates::AggregateColumns;
use difference::Difference;
use groups::{GroupBuffers, Groups};
use selection::Selection;
use std::borrow::Cow;

/// Buffers reused by every query of an engine.
#[derive(Clone, Default)]
pub struct ScratchBuffers {
    pub reports: Reports,
    /// One for each aggregate.
    columns: Vec<AggregateColumns>,
    groups: GroupBuffers,
    difference: Difference,
}

impl ScratchBuffers {
    pub fn trim(&mut self) {
        self.reports.trim();
        self.columns.iter_mut().for_each(AggregateColumns::reset);
        self.groups.trim();
        self.difference.trim();
    }
}

/// The context in which a result applies changes.
pub struct EvaluationContext<'a> {
    pub physical_plan: &'a PhysicalPlan,
    pub tuples: TupleReader<'a>,
    pub has_subscribers: bool,
    pub outputs_dates: bool,
    pub memory_limit: u64,
    pub scratch: &'a mut ScratchBuffers,
    pub copies: &'a mut ResultCopies,
}

/// Receives each row of a result. The row may have its ORDER BY keys after its columns.
pub type RowVisitor<'a> = &'a mut dyn FnMut(&[Value]) -> Result<()>;

pub trait Relation: Send {
    /// Call this first, and again if a stream's time field changes before its first tuple.
    fn prepare(&mut self, _physical_plan: &PhysicalPlan, _tuples: &TupleReader) {}

    /// Inserts and removes `matches`, and emits a report at each report step.
    fn apply(&mut self, matches: &ChangeLog, evaluation: &mut EvaluationContext) -> Result<()>;

    /// Appends to the scratch reports the last `limit` visible rows after ORDER BY and LIMIT.
    /// Returns the number of all.
    fn read_rows(&mut self, evaluation: &mut EvaluationContext, limit: usize) -> Result<usize>;

    /// Appends to the scratch reports the row of the group with `_key`, if it has one.
    fn read_group_row(&mut self, _key: &[Value], _: &mut EvaluationContext) -> Result<()> {
        Ok(())
    }

    /// The number of non-empty GROUP BY groups.
    fn group_count(&self) -> usize {
        0
    }

    /// Releases the retained rows. The relation must not be used afterwards.
    fn release(&self, _tuples: &TupleReader) {}

    /// `Some` for sessions and event-time windows, which receive arrivals instead of matches.
    fn as_window_set(&self) -> Option<&WindowSet> {
        None
    }

    fn as_window_set_mut(&mut self) -> Option<&mut WindowSet> {
        None
    }

    fn boxed_clone(&self) -> Box<dyn Relation>;
}

impl Clone for Box<dyn Relation> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Creates an empty result. `retention` determines how it removes expired matches.
pub fn create_relation(physical_plan: &PhysicalPlan, retention: Retention) -> Box<dyn Relation> {
    match &physical_plan.plan.grouping {
        _ if physical_plan.uses_window_set() => Box::new(WindowSet::new(physical_plan)),
        Some(grouping) if physical_plan.reevaluates_arguments => {
            Box::new(reevaluation::Reevaluation {
                matches: Selection::new(physical_plan),
                groups: Groups::new(physical_plan, grouping, Retention::Values),
            })
        }
        Some(grouping) => Box::new(Groups::new(physical_plan, grouping, retention)),
        None => Box::new(Selection::new(physical_plan)),
    }
}

/// Computes a group's output row from its `key` and its `aggregate` results. Leaves `row` empty if
/// the group has none.
fn compute_group_row(
    (physical_plan, tuples): (&PhysicalPlan, &TupleReader),
    key: &[Value],
    has_matches: bool,
    aggregate: &dyn Fn(usize) -> Value,
    row: &mut Vec<Value>,
) {
    row.clear();
    let Some(grouping) = &physical_plan.plan.grouping else { return };
    let scope = GroupScope { grouping, tuples, key, aggregate };
    if (has_matches || key.is_empty())
        && grouping.having.as_ref().is_none_or(|having| is_satisfied(having, &scope))
    {
        row.extend(physical_plan.outputs.iter().map(|output| evaluate_or_null(output, &scope)));
    }
}

/// Parses each ISO 8601 string that `key` has for a time field, as the stored keys are parsed.
fn normalize_key<'a>(key: &'a [Value], evaluation: &EvaluationContext) -> Cow<'a, [Value]> {
    let mut normalized_key = Cow::Borrowed(key);
    for (index, expression) in evaluation.physical_plan.group_keys().iter().enumerate() {
        let text = key[index].as_text().filter(|_| evaluation.tuples.reads_time(expression));
        if let Some(time) = text.and_then(Time::parse_iso) {
            normalized_key.to_mut()[index] = Value::from_time(time, true);
        }
    }
    normalized_key
}

/// Returns an error if the running query's state far exceeds the memory limit, or the host is out of
/// memory. The engine applies the exact limit between steps, after it trims the scratch buffers.
fn check_memory(evaluation: &EvaluationContext) -> Result<()> {
    const MAX_SCRATCH_BYTES: u64 = 1 << 25;
    let scratch_bytes = MAX_SCRATCH_BYTES + 2 * evaluation.scratch.reports.bytes();
    if (get_current_bytes() as u64).saturating_sub(scratch_bytes) > evaluation.memory_limit {
        return Err(create_state_too_large_error(evaluation.memory_limit));
    }
    crate::host::check_hard_limit()
}

pub fn create_state_too_large_error(limit: u64) -> Error {
    error!(
        Limit,
        "state-too-large",
        "its state is too large for the memoryLimit of {limit} bytes",
        limit = limit as f64
    )
}
