//! The binary operators. As in SQL, a null operand makes the result null.

use crate::error::{Error, Result, error};
use crate::query::syntax::Operator;
use crate::time::Time;
use crate::tuple::{MAX_EXACT_INTEGER, Value};
use std::cmp::Ordering;

/// Applies any operator except AND and OR, which short-circuit.
pub fn apply_binary(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if operator.is_arithmetic() => {
            Ok(apply_float_arithmetic(operator, *left, *right).into())
        }
        _ => apply_binary_generic(operator, left, right),
    }
}

fn apply_binary_generic(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    use Operator::*;
    if operator.is_arithmetic() {
        return apply_arithmetic(operator, left, right);
    }
    if is_unknown(left) || is_unknown(right) {
        return Ok(Value::Null);
    }
    Ok(Value::Bool(match (operator, compare_values(left, right)) {
        (Equal, ordering) => ordering == Some(Ordering::Equal),
        (NotEqual, ordering) => ordering != Some(Ordering::Equal),
        (_, None) => return Err(create_comparison_error(left, right)),
        (Less, Some(ordering)) => ordering.is_lt(),
        (LessOrEqual, Some(ordering)) => ordering.is_le(),
        (Greater, Some(ordering)) => ordering.is_gt(),
        (_, Some(ordering)) => ordering.is_ge(),
    }))
}

/// Returns an error if comparing `value` with `constant` can only be a mistake in the query.
pub fn check_constant_type(value: &Value, constant: &Value) -> Result<()> {
    /// As milliseconds, a smaller number is before March 1973. It is a year, or `2013 - 01 - 01`.
    const MIN_DATE_CONSTANT: f64 = 1e11;
    let is_date = value.as_date().is_some();
    let is_small_number = constant.as_number().is_some_and(|number| number < MIN_DATE_CONSTANT);
    let is_comparable = compare_values(value, constant).is_some() && !(is_date && is_small_number);
    if is_comparable || is_unknown(value) || is_unknown(constant) {
        return Ok(());
    }
    let example = match value {
        _ if is_date => "'2013-01-01'",
        Value::Text(_) => "'text'",
        Value::Bool(_) => "TRUE",
        _ => "1.5",
    };
    Err(error!(
        Type,
        "cannot-compare",
        "cannot compare {left} with {right}; write a constant of the same type, such as {example}",
        left = value,
        right = constant,
        example
    ))
}

pub fn is_unknown(value: &Value) -> bool {
    value.is_null() || value.as_number().is_some_and(f64::is_nan)
}

/// Converts `value` to three-valued logic, where `None` is unknown.
pub fn to_boolean(value: &Value) -> Result<Option<bool>> {
    match value {
        Value::Null => Ok(None),
        Value::Bool(boolean) => Ok(Some(*boolean)),
        _ => Err(error!(Type, "needs-truth", "needs true or false, got {value}", value)),
    }
}

/// The order of two values, if their types have one. A date compares with milliseconds and with
/// ISO 8601 text.
pub fn compare_values(left: &Value, right: &Value) -> Option<Ordering> {
    use Value::*;
    match (left, right) {
        (Number(left), Number(right)) => left.partial_cmp(right),
        (Number(_) | Integer(_), Number(_) | Integer(_))
        | (Text(_), Text(_))
        | (Bool(_), Bool(_)) => Some(left.cmp(right)),
        (Date(..) | IsoTime(_), _) | (_, Date(..) | IsoTime(_)) => {
            to_instant(left)?.partial_cmp(&to_instant(right)?)
        }
        _ => None,
    }
}

/// Normalizes a date or ISO 8601 string for hashing. Equal values get equal keys, as do a few
/// unequal ones. Returns `None` for other values, which are their own keys.
pub fn to_join_key(value: &Value) -> Option<Value> {
    if let Value::Number(_) = value {
        None
    } else {
        Some(Value::Number(to_instant(value)?.to_f64()))
    }
}

fn to_instant(value: &Value) -> Option<Time> {
    match value {
        Value::Number(time) => Some(Time::Number(*time)),
        Value::Text(text) => Time::parse_iso(text),
        _ => value.as_date(),
    }
}

/// Converts `value` to a number. Null becomes NaN.
pub fn to_number(value: &Value, allows_dates: bool) -> Result<f64> {
    match (value, value.as_date()) {
        (Value::Null, _) => Ok(f64::NAN),
        (Value::Number(float), _) => Ok(*float),
        (_, Some(time)) if allows_dates => Ok(time.to_f64()),
        (Value::Integer(integer), _) if integer.unsigned_abs() <= MAX_EXACT_INTEGER => {
            Ok(*integer as f64)
        }
        (Value::Integer(_), _) => Err(error!(
            Range,
            "loses-digits", "needs a number, and {value}n would lose digits as one", value
        )),
        (Value::Text(_), _) => {
            Err(error!(Type, "needs-number", "needs a number, got the text {value}", value))
        }
        _ => Err(error!(Type, "needs-number", "needs a number, got {value}", value)),
    }
}

fn create_comparison_error(left: &Value, right: &Value) -> Error {
    error!(Type, "cannot-compare", "cannot compare {left} with {right}", left, right)
}

fn apply_arithmetic(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    if let Some(exact_result) = apply_integer_arithmetic(operator, left, right) {
        return Ok(Value::Integer(exact_result));
    }
    if let Some(exact_result) = apply_date_arithmetic(operator, left, right) {
        return Ok(exact_result);
    }
    // A quotient is rounded in any case, so its operands may be too.
    let may_round = operator == Operator::Divide || left.is_null() || right.is_null();
    let operand = |value: &Value| match *value {
        Value::Integer(integer) if may_round || integer as f64 as i128 == integer.into() => {
            Ok(integer as f64)
        }
        _ => to_number(value, true),
    };
    Ok(apply_float_arithmetic(operator, operand(left)?, operand(right)?).into())
}

fn apply_float_arithmetic(operator: Operator, left: f64, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        _ => left % right,
    }
}

/// Adds milliseconds to a date or subtracts them, or subtracts two dates.
fn apply_date_arithmetic(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    const MAX_DATE_MILLISECONDS: f64 = 8.64e15;
    let to_duration =
        |value: &Value| value.as_number().filter(|amount| amount.is_finite()).map(Time::Number);
    let date = match (operator, left.as_date(), right.as_date()) {
        (Operator::Subtract, Some(later), Some(earlier)) => {
            return Some(later.since(earlier).to_f64().into());
        }
        (Operator::Subtract, Some(date), None) => date.minus(to_duration(right)?),
        (Operator::Add, Some(date), None) => date.plus(to_duration(right)?),
        (Operator::Add, None, Some(date)) => date.plus(to_duration(left)?),
        _ => return None,
    };
    Some(Value::from_time(date, date.to_f64().abs() <= MAX_DATE_MILLISECONDS))
}

/// Returns the exact result if both operands are integers and the result fits in an `i64`.
fn apply_integer_arithmetic(operator: Operator, left: &Value, right: &Value) -> Option<i64> {
    let to_integer = |value: &Value| match *value {
        Value::Integer(integer) => Some(integer),
        Value::Number(number)
            if number.trunc() == number && number.abs() <= MAX_EXACT_INTEGER as f64 =>
        {
            Some(number as i64)
        }
        _ => None,
    };
    let (left, right) = (to_integer(left)?, to_integer(right)?);
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Remainder => left.checked_rem(right),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_subtract_to_the_nanosecond() {
        let (earlier, later) = (Value::Date(1.7e12, 40), Value::Date(1.7e12, 100));
        assert_eq!(apply_binary(Operator::Subtract, &later, &earlier), Ok(6e-5.into()));
        assert_eq!(apply_binary(Operator::Less, &earlier, &later), Ok(true.into()));
    }

    #[test]
    fn a_large_integer_is_rounded_only_in_a_quotient() {
        let large_integer = Value::Integer(1_000_000_000_000_000_001);
        assert_eq!(apply_binary(Operator::Divide, &5e18.into(), &large_integer), Ok(5.into()));
        assert_eq!(
            apply_binary(Operator::Add, &0.5.into(), &large_integer).unwrap_err().code(),
            "loses-digits"
        );
    }
}
