//! Converts a date that is compared with a time field to the unit of that field.

use super::scope::{Scope, WINDOW_BOUNDS};
use crate::error::{Result, error};
use crate::query::output::with_error_context;
use crate::query::syntax::{Expression, ExpressionKind, Function, Literal, Operator};
use crate::time::{Time, Timescale};
use crate::tuple::Value;

/// Returns the timescale of `expression` if it is a timestamp: a time field, possibly offset,
/// rounded or selected by CASE or COALESCE.
pub fn infer_timescale<'a>(
    expression: &Expression,
    get_column_timescale: &dyn Fn(usize, usize) -> Option<&'a Timescale>,
) -> Option<&'a Timescale> {
    let infer_operand = |operand| infer_timescale(operand, get_column_timescale);
    let infer_arms = |arms: &'_ [Expression]| {
        arms.iter()
            .skip(1)
            .step_by(2)
            .chain(arms.last())
            .find_map(|arm| infer_timescale(arm, get_column_timescale))
    };
    match &expression.kind {
        ExpressionKind::ColumnRef { source, index } => get_column_timescale(*source, *index),
        ExpressionKind::WindowBound(edge) => get_column_timescale(WINDOW_BOUNDS, *edge),
        ExpressionKind::Shared(shared) => infer_operand(shared),
        ExpressionKind::Chain(operands, operators) => {
            // The difference of two timestamps is a duration.
            let (mut time_term_count, mut scale) = (0, None);
            for (operator, operand) in [Operator::Add].iter().chain(operators).zip(operands) {
                let sign = match operator {
                    Operator::Add => 1,
                    Operator::Subtract => -1,
                    _ => return None,
                };
                if let Some(operand_scale) = infer_operand(operand) {
                    (time_term_count, scale) = (time_term_count + sign, Some(operand_scale));
                }
            }
            scale.filter(|_| time_term_count == 1)
        }
        ExpressionKind::Function(Function::Round | Function::Abs, operands) => {
            infer_operand(&operands[0])
        }
        ExpressionKind::Function(Function::Coalesce, operands) => {
            operands.iter().find_map(infer_operand)
        }
        ExpressionKind::Function(Function::Case, operands) => infer_arms(operands),
        ExpressionKind::Function(Function::SimpleCase, operands) => infer_arms(&operands[1..]),
        _ => None,
    }
}

/// Converts `value`, a date or an ISO 8601 literal, to the unit of `time_expression`. Returns
/// `None` if `value` is neither, or `time_expression` is not a timestamp.
pub fn convert_to_time_unit(
    time_expression: &Expression,
    (expression, value): (&Expression, &Value),
    scope: &dyn Scope,
) -> Result<Option<Value>> {
    let Some(scale) =
        infer_timescale(time_expression, &|source, index| scope.timescale(source, index))
    else {
        return Ok(None);
    };
    let date = match &expression.kind {
        ExpressionKind::Literal(Literal::Text(text)) => Time::parse_iso(text),
        _ => value.as_date(),
    };
    let Some(date) = date else { return Ok(None) };
    // Like a duration with a unit, a date requires the time unit to be known.
    scale.convert_duration(&value.to_string(), std::time::Duration::from_secs(1).into()).map_err(
        |error| {
            let message = format_args!(
                "has a date beside times of an unknown unit; set timeUnit to what they count"
            );
            with_error_context(&error, &[], message)
        },
    )?;
    let time = scale.convert_origin(Some(date), true).map_err(|_| {
        error!(
            Range,
            "date-not-whole",
            "has the date {value}, which cannot be represented as a bigint time",
            value
        )
    })?;
    Ok(Some(Value::from_time(time, false)))
}
