//! A logical plan bound to the streams of one engine.

use super::plan::Plan;
use super::syntax::{
    AggregateCall, AggregateFunction, Expression, ExpressionKind, OutputMode, WindowSize,
};
use crate::query::syntax::NumericFunction;
use crate::time::Duration;

/// The immutable part of a running query. Its column references hold stream column indices.
pub struct PhysicalPlan {
    pub plan: Plan,
    /// The stream of each window in FROM.
    pub streams: Vec<usize>,
    /// The stream and the column index of each referenced field.
    pub leased_columns: Vec<(usize, usize)>,
    /// The expressions of a row: the result columns, then the ORDER BY keys. For `*`, the result
    /// columns are one record of all fields per window.
    pub outputs: Vec<Expression>,
    /// The number of `outputs` that are result columns.
    pub column_count: usize,
    /// Whether every tuple of a window is stored, even where the result does not need it.
    pub keeps_tuples: bool,
    /// Whether a periodic query also reports each empty window.
    pub reports_empty: bool,
    /// `Some` if lateness is judged by window.
    pub lateness: Option<Lateness>,
    /// Whether ISTREAM or DSTREAM must also compare with the result just before each new time.
    pub tracks_expiry: bool,
    /// Whether each output is a column reference, and there is no HAVING.
    pub has_plain_rows: bool,
    /// Whether an aggregate's argument reads the window's bounds, and so differs in each report.
    pub reevaluates_arguments: bool,
}

#[derive(Clone, Copy)]
pub struct Lateness {
    pub duration: Duration,
    /// Whether a tuple that joins a window before its end causes a report.
    pub emits_changes: bool,
}

impl PhysicalPlan {
    /// For `*`, `record_columns` has the index of each window's record column.
    pub fn new(
        plan: Plan,
        streams: Vec<usize>,
        leased_columns: Vec<(usize, usize)>,
        record_columns: &[usize],
    ) -> Self {
        let to_column_ref = |(source, &index)| Expression {
            span: 0..0,
            kind: ExpressionKind::ColumnRef { source, index },
        };
        let mut outputs = plan.select_items.clone();
        outputs.extend(record_columns.iter().enumerate().map(to_column_ref));
        let column_count = outputs.len();
        outputs.extend(plan.order_by.iter().map(|key| key.expression.clone()));
        let tracks_expiry = plan.output != OutputMode::Relation
            && plan.slide.is_none()
            && plan.inputs.iter().any(|input| matches!(input.size, WindowSize::Range(..)));
        let has_plain_rows = plan
            .grouping
            .as_ref()
            .is_none_or(|grouping| grouping.having.is_none())
            && outputs.iter().all(|output| matches!(output.kind, ExpressionKind::ColumnRef { .. }));
        let is_bound = |kind: &ExpressionKind| matches!(kind, ExpressionKind::WindowBound(_));
        let mut calls = plan.grouping.iter().flat_map(|grouping| &grouping.calls);
        let reevaluates_arguments = calls.any(|call| call.argument.find(&is_bound).is_some());
        let (keeps_tuples, reports_empty, lateness) = Default::default();
        Self {
            plan,
            streams,
            leased_columns,
            outputs,
            column_count,
            keeps_tuples,
            reports_empty,
            lateness,
            tracks_expiry,
            has_plain_rows,
            reevaluates_arguments,
        }
    }

    pub fn group_keys(&self) -> &[Expression] {
        self.plan.grouping.as_ref().map_or(&[], |grouping| &grouping.keys)
    }

    pub fn calls(&self) -> &[AggregateCall] {
        self.plan.grouping.as_ref().map_or(&[], |grouping| &grouping.calls)
    }

    /// Returns true if each window has state of its own, in a `WindowSet`.
    pub fn uses_window_set(&self) -> bool {
        self.lateness.is_some() || self.has_sessions()
    }

    /// Returns true for an ISTREAM that only filters a stream. Its result would grow without bound,
    /// and no report needs the earlier rows.
    pub fn retains_only_last_report(&self) -> bool {
        let plan = &self.plan;
        plan.output == OutputMode::Inserted
            && plan.grouping.is_none()
            && self.tracks_changes()
            && !(self.keeps_tuples || plan.is_join() || plan.has_bounded_window())
    }

    /// Returns true if the visible result is that of the last report.
    pub fn shows_last_report(&self) -> bool {
        self.is_periodic() || self.retains_only_last_report()
    }

    pub fn has_sessions(&self) -> bool {
        matches!(self.plan.inputs[0].size, WindowSize::Session(_))
    }

    /// Returns true if the result changes only at reports.
    pub fn is_periodic(&self) -> bool {
        self.plan.slide.is_some() || self.has_sessions()
    }

    pub fn is_ranked(&self) -> bool {
        !self.plan.order_by.is_empty() || self.plan.limit.is_some()
    }

    /// Returns true if the result must record added and removed rows. With ORDER BY, LIMIT or the
    /// window's bounds, whole results are compared instead.
    pub fn tracks_changes(&self) -> bool {
        self.plan.output != OutputMode::Relation
            && !self.is_ranked()
            && !self.plan.reads_window_bounds
    }

    /// Returns true if a partial aggregate per time slice can replace the slice's tuples.
    pub fn can_slice(&self) -> bool {
        let is_mergeable = |function| match function {
            AggregateFunction::Numeric(aggregate) => {
                !matches!(aggregate, NumericFunction::Quantile(_))
            }
            _ => matches!(
                function,
                AggregateFunction::Rows | AggregateFunction::First | AggregateFunction::Last
            ),
        };
        let Plan { inputs, slide, grouping, .. } = &self.plan;
        matches!((&inputs[..], slide), ([input], Some(_)) if matches!(input.size, WindowSize::Range(Some(_), _)))
            && !self.reevaluates_arguments
            && grouping.as_ref().is_some_and(|grouping| {
                grouping.calls.iter().all(|call| is_mergeable(call.function))
            })
    }
}
