//! Evaluates expressions.
//!
//! [`check`] rejects a tuple that would make an expression fail. A failure that involves two
//! tuples, such as `a.x < b.x` on text and a number, evaluates to null.

pub mod check;
mod operators;
mod scope;
mod time_units;

pub use operators::{compare_values, is_unknown, to_join_key, to_number};
pub use scope::{GroupScope, Scope, TupleReader};
pub use time_units::convert_to_time_unit;

use super::syntax::{Expression, ExpressionKind, Function, Literal, Operator};
use crate::decimal::round_decimal;
use crate::error::Result;
use crate::tuple::Value;
use operators::{apply_binary, check_constant_type, to_boolean};

/// Evaluates `expression`, and returns null on error.
pub fn evaluate_or_null(expression: &Expression, scope: &impl Scope) -> Value {
    match expression.kind {
        ExpressionKind::ColumnRef { source, index } => scope.column_value(source, index),
        _ => evaluate(expression, scope).unwrap_or_default(),
    }
}

pub fn is_satisfied(condition: &Expression, scope: &dyn Scope) -> bool {
    matches!(evaluate(condition, scope), Ok(Value::Bool(true)))
}

fn evaluate(expression: &Expression, scope: &dyn Scope) -> Result<Value> {
    match &expression.kind {
        ExpressionKind::Literal(Literal::Null) => Ok(Value::Null),
        ExpressionKind::Literal(Literal::Bool(boolean)) => Ok(Value::Bool(*boolean)),
        ExpressionKind::Literal(Literal::Number(number)) => Ok(Value::Number(*number)),
        ExpressionKind::Literal(Literal::Integer(integer)) => Ok(Value::Integer(*integer)),
        ExpressionKind::Literal(Literal::Text(text)) => Ok(Value::Text(text.clone())),
        ExpressionKind::ColumnRef { source, index } => Ok(scope.column_value(*source, *index)),
        ExpressionKind::WindowBound(edge) => Ok(scope.window_bound(*edge)),
        ExpressionKind::Shared(expression) => evaluate(expression, scope),
        ExpressionKind::Chain(operands, operators) if operators[0].is_logical() => {
            let mut operand_values = operands.iter().map(|operand| evaluate(operand, scope));
            evaluate_logical(operators[0] == Operator::Or, &mut operand_values)
        }
        ExpressionKind::Chain(operands, operators) => {
            let mut value = evaluate_operand(&operands[0], scope)?;
            for (&operator, other) in operators.iter().zip(&operands[1..]) {
                value = apply_operator(operator, (&operands[0], &value), other, scope)?;
            }
            Ok(value)
        }
        ExpressionKind::Function(function, operands) => {
            evaluate_function(*function, operands, scope)
        }
        ExpressionKind::Name(_) | ExpressionKind::Aggregate(_) => {
            unreachable!("planning replaces names and aggregates")
        }
    }
}

/// Like `evaluate`, with an inlined fast path for columns and number literals.
fn evaluate_operand(expression: &Expression, scope: &dyn Scope) -> Result<Value> {
    match expression.kind {
        ExpressionKind::ColumnRef { source, index } => Ok(scope.column_value(source, index)),
        ExpressionKind::Literal(Literal::Number(number)) => Ok(Value::Number(number)),
        _ => evaluate(expression, scope),
    }
}

/// Applies `operator` to the evaluated `left` and to `other`, converting dates to the time unit.
fn apply_operator(
    operator: Operator,
    left: (&Expression, &Value),
    other: &Expression,
    scope: &dyn Scope,
) -> Result<Value> {
    let right = (other, &evaluate_operand(other, scope)?);
    let is_numeric = |value: &Value| matches!(value, Value::Number(_) | Value::Integer(_));
    let converted = match (is_numeric(left.1), is_numeric(right.1)) {
        (true, true) => return apply_binary(operator, left.1, right.1),
        // A number added to a date is a duration, so it needs no conversion.
        _ if operator == Operator::Add => None,
        (true, false) => convert_to_time_unit(left.0, right, scope)?,
        (false, true) => convert_to_time_unit(right.0, left, scope)?,
        (false, false) => None,
    };
    match converted {
        Some(time) if is_numeric(left.1) => return apply_binary(operator, left.1, &time),
        Some(time) => return apply_binary(operator, &time, right.1),
        None if operator.is_arithmetic()
            || matches!((left.1, right.1), (Value::Text(_), Value::Text(_))) => {}
        None if right.0.is_constant() => check_constant_type(left.1, right.1)?,
        None if left.0.is_constant() => check_constant_type(right.1, left.1)?,
        None => {}
    }
    apply_binary(operator, left.1, right.1)
}

/// Evaluates OR if `short_circuit_value` is true, or else AND. An operand equal to that value
/// overrides an error in any other, so that operand order does not matter.
fn evaluate_logical(
    short_circuit_value: bool,
    operands: &mut dyn Iterator<Item = Result<Value>>,
) -> Result<Value> {
    let mut result = Ok(Value::Bool(!short_circuit_value));
    for operand in operands {
        match operand.and_then(|operand| to_boolean(&operand)) {
            Ok(Some(boolean)) if boolean == short_circuit_value => {
                return Ok(Value::Bool(short_circuit_value));
            }
            Ok(Some(_)) => {}
            Ok(None) => result = result.and(Ok(Value::Null)),
            Err(error) => result = result.and(Err(error)),
        }
    }
    result
}

fn evaluate_function(
    function: Function,
    operands: &[Expression],
    scope: &dyn Scope,
) -> Result<Value> {
    const ZERO: Value = Value::Number(0.0);
    let (subject, other_operands) = (evaluate(&operands[0], scope)?, &operands[1..]);
    let compare_with = |operator, other: &Expression| {
        apply_operator(operator, (&operands[0], &subject), other, scope)
    };
    match function {
        Function::Not => Ok(to_boolean(&subject)?.map(|boolean| !boolean).into()),
        Function::IsNull => Ok(subject.is_null().into()),
        Function::Negate => apply_binary(Operator::Subtract, &ZERO, &subject),
        Function::Abs => {
            let negated = apply_binary(Operator::Subtract, &ZERO, &subject)?;
            Ok(if compare_values(&subject, &ZERO).is_some_and(|ordering| ordering.is_lt()) {
                negated
            } else {
                subject
            })
        }
        Function::Sqrt => Ok(to_number(&subject, false)?.sqrt().into()),
        Function::Round => {
            let digits =
                other_operands.first().map_or(Ok(ZERO), |digits| evaluate(digits, scope))?;
            let digits = to_number(&digits, false)?;
            match subject {
                Value::Integer(_) if digits >= 0.0 => Ok(subject),
                _ => Ok(round_decimal(to_number(&subject, false)?, digits).into()),
            }
        }
        Function::In => evaluate_logical(
            true,
            &mut other_operands.iter().map(|other| compare_with(Operator::Equal, other)),
        ),
        Function::Between => {
            let bounds = [
                compare_with(Operator::GreaterOrEqual, &other_operands[0])?,
                compare_with(Operator::LessOrEqual, &other_operands[1])?,
            ];
            evaluate_logical(false, &mut bounds.into_iter().map(Ok))
        }
        Function::Coalesce => other_operands.iter().try_fold(subject, |value, other| {
            if value.is_null() { evaluate(other, scope) } else { Ok(value) }
        }),
        Function::Case if to_boolean(&subject)? == Some(true) => {
            evaluate(&other_operands[0], scope)
        }
        Function::Case => {
            evaluate_case(&other_operands[1..], scope, &|condition| evaluate(condition, scope))
        }
        Function::SimpleCase => {
            evaluate_case(other_operands, scope, &|other| compare_with(Operator::Equal, other))
        }
    }
}

/// Evaluates the result of the first pair in `arms` whose condition is true, or else the final ELSE
/// value.
fn evaluate_case(
    arms: &[Expression],
    scope: &dyn Scope,
    evaluate_condition: &dyn Fn(&Expression) -> Result<Value>,
) -> Result<Value> {
    for [condition, result] in arms.as_chunks().0 {
        if to_boolean(&evaluate_condition(condition)?)? == Some(true) {
            return evaluate(result, scope);
        }
    }
    evaluate(&arms[arms.len() - 1], scope)
}
