//! Finds a tuple's type errors before it is accepted, so that rejecting it changes no state.
//!
//! The column types of a batch usually prove that no expression can fail. Otherwise each expression
//! is evaluated on each tuple, with null for the other inputs of a join, and with that tuple as a
//! group of one.

use super::operators::{to_boolean, to_number};
use super::scope::find_source_expression;
use super::{GroupScope, Scope, TupleReader, evaluate, evaluate_or_null};
use crate::column::Batch;
use crate::error::{Detail, Error, Result, error};
use crate::query::output::with_error_context;
use crate::query::plan::{ColumnType, GROUP_AGGREGATES, Plan};
use crate::query::syntax::NumericFunction;
use crate::query::syntax::{
    AggregateCall, AggregateFunction, Expression, ExpressionKind, Function, to_utf16_position,
};
use crate::time::Timescale;
use crate::tuple::Value;

/// For each aggregate of a query, whether its `min` or `max` is over dates. `None` until the first
/// value.
pub type ExtremeTypes = Vec<Option<bool>>;

/// Checks `batch` against one input of a query.
pub struct TypeChecker<'a> {
    pub plan: &'a Plan,
    pub input: usize,
    pub tuples: TupleReader<'a>,
    pub batch: &'a Batch,
}

struct TupleScope<'a>(&'a TypeChecker<'a>, usize);

impl Scope for TupleScope<'_> {
    fn column_value(&self, source: usize, index: usize) -> Value {
        if source == self.0.input { self.0.batch.column(index).get(self.1) } else { Value::Null }
    }

    fn timescale(&self, source: usize, index: usize) -> Option<&Timescale> {
        self.0.tuples.timescale(source, index)
    }

    fn window_bound(&self, edge: usize) -> Value {
        self.0.tuples.get_window_bound(edge)
    }
}

impl TypeChecker<'_> {
    /// Returns true if the column types prove that no row causes a type error.
    pub fn is_type_safe(&self, extreme_types: &[Option<bool>]) -> bool {
        let calls = self.plan.grouping.iter().flat_map(|grouping| &grouping.calls);
        let get_type = |column| match self.batch.column(column).values() {
            [] => ColumnType::Number,
            values if values.iter().all(|value| matches!(value, Value::Text(_) | Value::Null)) => {
                ColumnType::Text
            }
            _ => ColumnType::Mixed,
        };
        calls.zip(extreme_types).all(|(call, extreme_type)| {
            *extreme_type == Some(false) || !self.requires_uniform_type(call)
        }) && self.plan.is_type_safe(self.input, &get_type)
    }

    /// Returns the type error of the tuple at `row`, if any. A tuple that WHERE drops is not
    /// checked further.
    pub fn check_row(&self, row: usize, extreme_types: &mut [Option<bool>]) -> Result<()> {
        let (plan, scope) = (self.plan, &TupleScope(self, row));
        let mut first_error = None;
        for filter in &plan.inputs[self.input].filters {
            match self.evaluate_condition(filter, scope) {
                Ok(Some(true)) => {}
                Ok(_) => return Ok(()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(()), Err)?;
        for condition in &plan.conditions {
            self.evaluate_condition(condition, scope)?;
        }
        let Some(grouping) = &plan.grouping else {
            return self
                .result_expressions()
                .try_for_each(|result| self.evaluate_value(result, scope).map(drop));
        };
        for (call, extreme_type) in grouping.calls.iter().zip(extreme_types) {
            self.check_argument(call, scope, extreme_type)?;
        }
        let key: Vec<_> = grouping.keys.iter().map(|key| evaluate_or_null(key, scope)).collect();
        let aggregate = |index| {
            let origin = find_source_expression(grouping, GROUP_AGGREGATES, index);
            origin.map_or(Value::Number(1.0), |origin| evaluate_or_null(origin, scope))
        };
        let scope = &GroupScope { grouping, tuples: &self.tuples, key: &key, aggregate };
        self.result_expressions()
            .try_for_each(|result| self.check_group_expression(result, false, scope))?;
        grouping
            .having
            .iter()
            .try_for_each(|having| self.check_group_expression(having, true, scope))
    }

    fn result_expressions(&self) -> impl Iterator<Item = &Expression> {
        self.plan.select_items.iter().chain(self.plan.order_by.iter().map(|key| &key.expression))
    }

    /// Time fields are exempt: they may mix numbers and dates, which are compared as instants.
    fn requires_uniform_type(&self, call: &AggregateCall) -> bool {
        is_min_or_max(call.function) && !self.tuples.reads_time(&call.argument)
    }

    fn check_argument(
        &self,
        call: &AggregateCall,
        scope: &dyn Scope,
        is_date_typed: &mut Option<bool>,
    ) -> Result<()> {
        let AggregateCall { function, argument, .. } = call;
        let value = self.evaluate_value(argument, scope)?;
        let is_time = matches!(value, Value::Integer(_))
            && is_min_or_max(*function)
            && !self.requires_uniform_type(call);
        if requires_number(*function) && !is_time {
            to_number(&value, is_min_or_max(*function))
                .map_err(|error| self.add_expression_context(argument, error))?;
        }
        let is_date = value.as_date().is_some();
        if self.requires_uniform_type(call)
            && !value.is_null()
            && *is_date_typed.get_or_insert(is_date) != is_date
        {
            let error = error!(
                Type,
                "numbers-and-dates",
                "must be all numbers or all dates to have a min or max, got {value}",
                value = &value
            );
            return Err(self.add_expression_context(argument, error));
        }
        Ok(())
    }

    /// Checks every operand of AND and OR without short-circuiting, because the real aggregate
    /// values will differ from the trial values.
    fn check_group_expression(
        &self,
        expression: &Expression,
        is_condition: bool,
        scope: &dyn Scope,
    ) -> Result<()> {
        let has_boolean_operands = match &expression.kind {
            ExpressionKind::Chain(_, operators) => operators[0].is_logical(),
            kind => matches!(kind, ExpressionKind::Function(Function::Not, _)),
        };
        if has_boolean_operands {
            expression
                .operands()
                .iter()
                .try_for_each(|operand| self.check_group_expression(operand, true, scope))
        } else if is_condition {
            self.evaluate_condition(expression, scope).map(drop)
        } else {
            self.evaluate_value(expression, scope).map(drop)
        }
    }

    fn evaluate_condition(
        &self,
        condition: &Expression,
        scope: &dyn Scope,
    ) -> Result<Option<bool>> {
        to_boolean(&self.evaluate_value(condition, scope)?)
            .map_err(|error| self.add_expression_context(condition, error))
    }

    fn evaluate_value(&self, expression: &Expression, scope: &dyn Scope) -> Result<Value> {
        evaluate(expression, scope).map_err(|error| self.add_expression_context(expression, error))
    }

    /// Adds the text and span of `expression`, and the query, to `error`, keeping its code and details.
    #[cold]
    fn add_expression_context(&self, expression: &Expression, error: Error) -> Error {
        let [part, query] = [self.plan.source_text(expression), &self.plan.text].map(Detail::from);
        let message = format_args!("{part} {error}, in the query {query}");
        let [start, end] = [expression.span.start, expression.span.end]
            .map(|offset| Detail::from(to_utf16_position(&self.plan.text, offset)));
        let details = [("part", &part), ("query", &query), ("start", &start), ("end", &end)];
        with_error_context(&error, &details, message)
    }
}

pub fn is_min_or_max(function: AggregateFunction) -> bool {
    matches!(function, AggregateFunction::Numeric(NumericFunction::Min | NumericFunction::Max))
}

fn requires_number(function: AggregateFunction) -> bool {
    matches!(function, AggregateFunction::Numeric(_) | AggregateFunction::Histogram { .. })
        && function != AggregateFunction::Numeric(NumericFunction::Count)
}
