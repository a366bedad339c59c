//! The logical plan: a syntax tree with its names resolved and its semantics checked.

mod bind;
mod names;
mod types;

pub use types::ColumnType;

use super::syntax::{
    AggregateCall, Expression, ExpressionKind, Identifier, Name, Operator, OutputMode, Slide,
    SortKey, Source, Span, Statement, WindowClause, WindowKind, WindowSize, parse, query_error,
};
use crate::error::{Result, error};
use crate::time::{Closed, Time};
use bind::Binder;
use std::sync::Arc;

/// In a group scope, the `source` of a column reference to a group key.
pub const GROUP_KEY: usize = 0;
/// In a group scope, the `source` of a column reference to an aggregate.
pub const GROUP_AGGREGATES: usize = 1;

#[derive(Clone, Debug)]
pub struct Plan {
    pub text: Name,
    pub output: OutputMode,
    pub inputs: Vec<Input>,
    /// The conjuncts of WHERE and ON that read several windows.
    pub conditions: Vec<Expression>,
    /// The source span of the WHERE condition.
    pub where_span: Option<Span>,
    pub grouping: Option<Grouping>,
    /// The result's columns; none for `*`.
    pub column_names: Vec<Name>,
    pub select_items: Vec<Expression>,
    /// Evaluated in the same scope as `select_items`.
    pub order_by: Vec<SortKey>,
    pub limit: Option<usize>,
    pub slide: Option<Slide>,
    /// Whether the result depends on `window_start` or `window_end`.
    pub reads_window_bounds: bool,
}

/// One entry of FROM.
#[derive(Clone, Debug)]
pub struct Input {
    pub stream: Name,
    pub stream_span: Span,
    pub alias: Name,
    /// The window size, with the `closed` option applied.
    pub size: WindowSize,
    pub window: WindowClause,
    /// The fields that the query references. A column reference's `index` points into this list.
    pub fields: Vec<Field>,
    pub partition_by: Vec<usize>,
    /// The conjuncts of WHERE and ON that read only this window.
    pub filters: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    /// The span of its first reference.
    pub span: Span,
    /// True if a string literal would be valid there, as for `lab` in `room = lab`.
    could_be_text: bool,
}

#[derive(Clone, Debug)]
pub struct Grouping {
    pub keys: Vec<Expression>,
    pub calls: Vec<AggregateCall>,
    pub having: Option<Expression>,
}

impl Plan {
    /// Parses and checks `text`. `closed` sets the edges of its RANGE windows.
    pub fn new(text: &str, closed: Option<Closed>) -> Result<Self> {
        let statement = parse(text)?;
        let column_names = names::derive_column_names(text, &statement.items)?;
        names::check_filters(text, &statement)?;
        let mut inputs = build_inputs(text, &statement)?;
        let Statement {
            output,
            items: mut select_items,
            select_span,
            join_conditions: joins,
            filter,
            group_by,
            ..
        } = statement;
        let Statement { mut having, mut order_by, limit, .. } = statement;
        let where_span = filter.as_ref().map(|filter| filter.span.clone());
        let is_grouped = having.is_some()
            || !group_by.is_empty()
            || select_items.iter().any(|item| item.expression.has_aggregate())
            || order_by.iter().any(|key| key.expression.has_aggregate());
        if is_grouped && select_items.is_empty() {
            return Err(query_error!(
                text,
                select_span,
                "grouped-star",
                "expected columns and aggregates, since * cannot be grouped"
            ));
        }

        let mut binder = Binder::new(text, &mut inputs);
        let mut filters = joins;
        filters.extend(filter);
        filters.iter_mut().try_for_each(|filter| binder.bind_filter(filter))?;
        if is_grouped {
            binder.bind_group_by(group_by)?;
        }
        binder.bind_result(&mut select_items, having.as_mut(), &mut order_by)?;
        let reads_window_bounds = binder.reads_window_bounds;
        let grouping = binder.into_grouping().map(|grouping| Grouping { having, ..grouping });

        let mut plan = Self {
            text: text.into(),
            output,
            slide: inputs[0].window.slide,
            inputs,
            conditions: Vec::new(),
            where_span,
            grouping,
            column_names,
            select_items: select_items.into_iter().map(|item| item.expression).collect(),
            order_by,
            limit,
            reads_window_bounds,
        };
        filters.into_iter().for_each(|filter| plan.add_condition(filter));
        plan.check_types()?;
        closed.map_or(Ok(()), |closed| plan.set_closed_edges(closed))?;
        Ok(plan)
    }

    pub fn selects_all(&self) -> bool {
        self.select_items.is_empty()
    }

    pub fn is_join(&self) -> bool {
        self.inputs.len() > 1
    }

    pub fn has_bounded_window(&self) -> bool {
        self.inputs.iter().any(|input| input.size.is_bounded())
    }

    /// Returns true if matches expire in insertion order.
    pub fn is_first_in_first_out(&self) -> bool {
        !self.has_bounded_window() || !self.is_join() && self.inputs[0].partition_by.is_empty()
    }

    /// Returns the source text of `expression`.
    pub fn source_text(&self, expression: &Expression) -> &str {
        &self.text[expression.span.clone()]
    }

    /// Rejects an `origin` that is not an integer if SLIDE counts arrivals.
    pub fn check_origin(&self, origin: Time) -> Result<()> {
        let number = origin.to_f64();
        let is_count = number.trunc() == number && number.abs() <= (1u64 << 53) as f64;
        if is_count || !matches!(self.slide, Some(Slide::Arrivals(_))) {
            return Ok(());
        }
        Err(error!(
            Range,
            "origin-not-count",
            "after ROWS, origin must be a whole number of arrivals, got {origin}",
            origin
        ))
    }

    /// Rejects a query whose lateness cannot be judged by window. `name` is the option that asks for it.
    pub fn check_event_time(&self, name: &str) -> Result<()> {
        match (&self.inputs[..], self.slide) {
            ([Input { size: WindowSize::Session(_), .. }], _) => Ok(()),
            ([Input { size: WindowSize::Range(Some(_), closed), .. }], Some(_)) => {
                if *closed != Closed::Left {
                    return Err(error!(
                        Range,
                        "lateness-needs-closed-left",
                        "{name} needs a window that excludes its end; set closed to \"left\", or use TUMBLE",
                        name
                    ));
                }
                (self.output == OutputMode::Relation).then_some(()).ok_or_else(|| {
                    error!(
                        Range,
                        "lateness-needs-rstream",
                        "{name} needs RSTREAM, since each window is reported alone; leave out ISTREAM or DSTREAM",
                        name
                    )
                })
            }
            _ => Err(error!(
                Range,
                "lateness-needs-window",
                "{name} needs one TUMBLE, one SESSION, or one bounded RANGE with SLIDE, and no join; for other windows, set the stream's slack",
                name
            )),
        }
    }

    /// Rejects `reportEmpty` unless the query reports at ticks in time.
    pub fn check_report_empty(&self) -> Result<()> {
        matches!(self.slide, Some(Slide::Time(_))).then_some(()).ok_or_else(|| {
            error!(
                Range,
                "report-empty-needs-slide", "reportEmpty needs a TUMBLE, or a RANGE with SLIDE"
            )
        })
    }

    /// Replaces the field index in each column reference and PARTITION BY key with
    /// `get_column_index(input, name)`.
    pub fn remap_columns(&mut self, get_column_index: &mut dyn FnMut(usize, &Name) -> usize) {
        let mut column_indices = Vec::new();
        for (source, input) in self.inputs.iter_mut().enumerate() {
            let input_columns: Vec<_> =
                input.fields.iter().map(|field| get_column_index(source, &field.name)).collect();
            input.partition_by.iter_mut().for_each(|index| *index = input_columns[*index]);
            column_indices.push(input_columns);
        }
        let visit = |expression: &mut Expression| remap_columns(expression, &column_indices, &[]);
        self.inputs.iter_mut().flat_map(|input| &mut input.filters).for_each(visit);
        self.conditions.iter_mut().for_each(visit);
        if let Some(Grouping { keys, calls, .. }) = &mut self.grouping {
            keys.iter_mut().for_each(visit);
            return calls.iter_mut().for_each(|call| visit(&mut call.argument));
        }
        self.select_items.iter_mut().for_each(visit);
        let select_items: Vec<_> = self.select_items.iter().cloned().map(Arc::new).collect();
        self.order_by
            .iter_mut()
            .for_each(|key| remap_columns(&mut key.expression, &column_indices, &select_items));
    }

    fn set_closed_edges(&mut self, closed: Closed) -> Result<()> {
        let mut is_applied = false;
        for Input { size, window, .. } in &mut self.inputs {
            if let WindowSize::Range(_, edges) = size
                && (window.kind == WindowKind::Range || *edges == closed)
            {
                (*edges, is_applied) = (closed, true);
            }
        }
        is_applied.then_some(()).ok_or_else(|| {
            error!(
                Range,
                "closed-without-range",
                "closed \"{closed}\" needs a RANGE window, and this query has none",
                closed = closed.name()
            )
        })
    }

    /// Splits `condition` into conjuncts, and assigns each to the only window that it reads, or
    /// else to the join.
    fn add_condition(&mut self, condition: Expression) {
        let sources = condition.sources().max(1);
        match condition.kind {
            ExpressionKind::Chain(operands, operators) if operators[0] == Operator::And => {
                operands.into_iter().for_each(|operand| self.add_condition(operand));
            }
            _ if sources.is_power_of_two() => {
                self.inputs[sources.trailing_zeros() as usize].filters.push(condition);
            }
            _ => self.conditions.push(condition),
        }
    }
}

impl Input {
    /// Returns the index of the field in `self.fields`, adding it if it is new.
    fn intern_field(
        &mut self,
        Identifier { name, span }: &Identifier,
        could_be_text: bool,
    ) -> usize {
        let existing = self.fields.iter().position(|field| field.name == *name);
        let (index, field) = (
            existing.unwrap_or(self.fields.len()),
            Field { name: name.clone(), span: span.clone(), could_be_text },
        );
        match self.fields.get_mut(index) {
            Some(existing_field) if span.start < existing_field.span.start => {
                *existing_field = field
            }
            Some(_) => {}
            None => self.fields.push(field),
        }
        index
    }
}

fn build_inputs(text: &str, statement: &Statement) -> Result<Vec<Input>> {
    let mut inputs = Vec::<Input>::new();
    for Source { stream, alias, window } in &statement.sources {
        let span = stream.span.start..window.span.as_ref().unwrap_or(&stream.span).end;
        if window.kind == WindowKind::Session && statement.sources.len() > 1 {
            return Err(query_error!(
                text,
                span,
                "session-in-join",
                "a SESSION window cannot be joined, since each session is reported alone; use RANGE windows"
            ));
        }
        if window.kind == WindowKind::Session && statement.output != OutputMode::Relation {
            return Err(query_error!(
                text,
                statement.select_span.clone(),
                "session-changes",
                "each session is reported once, so it has no changes to give; leave out ISTREAM or DSTREAM"
            ));
        }
        if window.slide != statement.sources[0].window.slide {
            return Err(query_error!(
                text,
                span,
                "different-slides",
                "the windows of a join must have the same SLIDE, or none"
            ));
        }
        if inputs.iter().any(|input| input.alias == *alias) {
            return Err(query_error!(
                text,
                span,
                "duplicate-window",
                "two windows are called \"{name}\"; give them distinct aliases with AS",
                name = &**alias
            ));
        }
        let mut input = Input {
            stream: stream.name.clone(),
            stream_span: stream.span.clone(),
            alias: alias.clone(),
            size: window.size,
            window: window.clone(),
            fields: Vec::new(),
            partition_by: Vec::new(),
            filters: Vec::new(),
        };
        input.partition_by =
            window.partition_by.iter().map(|key| input.intern_field(key, false)).collect();
        inputs.push(input);
    }
    Ok(inputs)
}

/// `select_items` are the already remapped SELECT expressions that `expression` may reference.
fn remap_columns(
    expression: &mut Expression,
    column_indices: &[Vec<usize>],
    select_items: &[Arc<Expression>],
) {
    match &mut expression.kind {
        ExpressionKind::ColumnRef { source, index } => *index = column_indices[*source][*index],
        ExpressionKind::Shared(shared) => {
            if let Some(item) = select_items.iter().find(|item| item.span == shared.span) {
                *shared = item.clone();
            }
        }
        _ => expression
            .operands_mut()
            .iter_mut()
            .for_each(|operand| remap_columns(operand, column_indices, select_items)),
    }
}
