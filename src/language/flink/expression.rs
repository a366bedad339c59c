//! Expressions and aggregates in Flink SQL.

use super::{OVER_SHIFT_DAYS, SqlWriter, create_unsupported_error, quote_identifier, quote_string};
use crate::error::{Result, error};
use crate::host::format_number;
use crate::plan::GROUP_KEY;
use crate::syntax::NumericFunction;
use crate::syntax::{
    AggregateCall, AggregateFunction, Expression, ExpressionKind, Function, Literal, Operator,
    WINDOW_BOUND_NAMES,
};
use crate::time::{Time, TimeUnit};

/// Some forms repeat an operand, so deep nesting could make an expression grow without bound.
const MAX_SQL_LENGTH: usize = 100_000;

/// What the column references of an expression refer to.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Tuple,
    Group,
}

/// An expression with group references and SELECT aliases resolved.
enum ResolvedExpression<'a> {
    Field(&'a str),
    Call(&'a AggregateCall),
    Other(&'a Expression),
}

impl<'a> SqlWriter<'a> {
    fn resolve_expression(
        &self,
        expression: &'a Expression,
        scope: Scope,
    ) -> ResolvedExpression<'a> {
        match (&expression.kind, self.plan.grouping.as_ref().filter(|_| scope == Scope::Group)) {
            (ExpressionKind::Shared(shared), _) => self.resolve_expression(shared, scope),
            (&ExpressionKind::ColumnRef { index, .. }, None) => {
                ResolvedExpression::Field(&self.plan.inputs[0].fields[index].name)
            }
            (&ExpressionKind::ColumnRef { source: GROUP_KEY, index }, Some(grouping)) => {
                self.resolve_expression(&grouping.keys[index], Scope::Tuple)
            }
            (&ExpressionKind::ColumnRef { index, .. }, Some(grouping)) => {
                ResolvedExpression::Call(&grouping.calls[index])
            }
            _ => ResolvedExpression::Other(expression),
        }
    }

    /// Writes a result column. A bare field or window bound is not converted.
    pub fn write_item(&self, expression: &'a Expression, scope: Scope) -> Result<String> {
        match self.resolve_expression(expression, scope) {
            ResolvedExpression::Field(name) => Ok(quote_identifier(name)),
            ResolvedExpression::Other(&Expression {
                kind: ExpressionKind::WindowBound(edge),
                ..
            }) => Ok(WINDOW_BOUND_NAMES[edge].into()),
            _ => self.write_expression(expression, scope),
        }
    }

    /// Writes `expression`, in parentheses if it needs them as an operand.
    pub fn write_operand(&self, expression: &'a Expression, scope: Scope) -> Result<String> {
        use Function::*;
        let text = self.write_expression(expression, scope)?;
        Ok(match self.resolve_expression(expression, scope) {
            ResolvedExpression::Other(Expression {
                kind:
                    ExpressionKind::Chain(..)
                    | ExpressionKind::Function(Not | Negate | IsNull | In | Between, _),
                ..
            }) => format!("({text})"),
            _ => text,
        })
    }

    /// An operand as a DOUBLE. Flink would round a quotient or a mean of integers.
    fn write_double(&self, expression: &'a Expression, scope: Scope) -> Result<String> {
        let text = self.write_operand(expression, scope)?;
        let is_double = match self.resolve_expression(expression, scope) {
            ResolvedExpression::Field(name) => self.column_type(name) == "DOUBLE",
            ResolvedExpression::Call(call) => {
                matches!(call.function, AggregateFunction::Numeric(kind) if kind != NumericFunction::Count)
            }
            ResolvedExpression::Other(other) => matches!(
                other.kind,
                ExpressionKind::Chain(..)
                    | ExpressionKind::Function(Function::Abs | Function::Round | Function::Sqrt, _)
            ),
        };
        Ok(if is_double { text } else { format!("CAST({text} AS DOUBLE)") })
    }

    /// Converts the TIMESTAMP `timestamp` to milliseconds since 1970.
    fn write_date(&self, timestamp: &str) -> String {
        self.has_read_date.set(true);
        format!("(EXTRACT(EPOCH FROM {timestamp}) * 1000 + EXTRACT(MILLISECOND FROM {timestamp}))")
    }

    /// Writes a window bound as a number in the unit of the time field.
    fn write_window_bound(&self, edge: usize) -> String {
        let milliseconds = self.write_date(WINDOW_BOUND_NAMES[edge]);
        match self.options.unit {
            _ if self.has_dates() => milliseconds,
            TimeUnit::Seconds => format!("({milliseconds} / 1E3)"),
            TimeUnit::Milliseconds => milliseconds,
            TimeUnit::Microseconds => format!("({milliseconds} * 1E3)"),
            TimeUnit::Nanoseconds => format!("({milliseconds} * 1E6)"),
        }
    }

    fn write_expression(&self, expression: &'a Expression, scope: Scope) -> Result<String> {
        let expression = match self.resolve_expression(expression, scope) {
            ResolvedExpression::Field(name) if name == self.time && self.has_dates() => {
                let milliseconds = self.write_date(&self.row_time);
                return Ok(match self.is_over {
                    true => format!("({milliseconds} - {})", OVER_SHIFT_DAYS * 86_400_000),
                    false => milliseconds,
                });
            }
            ResolvedExpression::Field(name) if self.is_date_column(name) => {
                return Ok(
                    self.write_date(&format!("CAST({} AS TIMESTAMP(3))", quote_identifier(name)))
                );
            }
            ResolvedExpression::Field(name) => return Ok(quote_identifier(name)),
            ResolvedExpression::Call(call) => return self.write_aggregate(call),
            ResolvedExpression::Other(expression) => expression,
        };
        let operands = self.write_operands(expression, scope)?;
        check_sql_length(match &expression.kind {
            ExpressionKind::Literal(Literal::Bool(boolean)) => {
                if *boolean { "TRUE" } else { "FALSE" }.into()
            }
            ExpressionKind::Literal(Literal::Number(number)) => format_number(*number),
            ExpressionKind::Literal(Literal::Integer(integer)) => integer.to_string(),
            ExpressionKind::Literal(Literal::Text(text)) => quote_string(text),
            ExpressionKind::Chain(operand_expressions, operators) => {
                let mut text = operands[0].clone();
                for (index, &operator) in operators.iter().enumerate() {
                    let is_never_zero =
                        match self.resolve_expression(&operand_expressions[index + 1], scope) {
                            ResolvedExpression::Call(call) => {
                                call.function == AggregateFunction::Rows
                                    && self.aggregate_filter.is_none()
                            }
                            ResolvedExpression::Other(Expression {
                                kind: ExpressionKind::Literal(literal),
                                ..
                            }) => *literal != Literal::Number(0.0),
                            _ => false,
                        };
                    text = check_sql_length(write_binary(
                        operator,
                        &text,
                        &operands[index + 1],
                        is_never_zero,
                    ))?;
                }
                text
            }
            ExpressionKind::WindowBound(edge) => self.write_window_bound(*edge),
            ExpressionKind::Function(function, _) => write_function(*function, &operands),
            _ => NULL.into(),
        })
    }

    fn write_operands(&self, expression: &'a Expression, scope: Scope) -> Result<Vec<String>> {
        let (operand_expressions, mut operands) = (expression.operands(), Vec::new());
        let (is_numeric, is_comparison) = match &expression.kind {
            ExpressionKind::Chain(_, operators) => (operators[0].is_arithmetic(), true),
            ExpressionKind::Function(Function::Abs | Function::Round | Function::Sqrt, _) => {
                (true, false)
            }
            ExpressionKind::Function(Function::In | Function::Between, _) => (false, true),
            _ => (false, false),
        };
        let had_read_date = self.has_read_date.replace(false);
        for operand_expression in operand_expressions {
            let write_operand = if is_numeric && operands.is_empty() {
                Self::write_double
            } else {
                Self::write_operand
            };
            operands.push(check_sql_length(write_operand(self, operand_expression, scope)?)?);
        }
        // An ISO 8601 literal that is compared with a date is converted to milliseconds too.
        for (operand_expression, operand) in operand_expressions.iter().zip(&mut operands) {
            if let (true, ExpressionKind::Literal(Literal::Text(text))) =
                (is_comparison && self.has_read_date.get(), &operand_expression.kind)
                && let Some(time) = Time::parse_iso(text)
            {
                *operand = time.to_string();
            }
        }
        if !is_numeric {
            retype_nulls(&expression.kind, &mut operands);
        }
        self.has_read_date.update(|has_read| has_read || had_read_date);
        Ok(operands)
    }

    fn write_aggregate(
        &self,
        AggregateCall { name, function: aggregate_function, argument }: &'a AggregateCall,
    ) -> Result<String> {
        use AggregateFunction::{Distinct, First, Last, Numeric, Rows};
        use NumericFunction::*;
        let value = match aggregate_function {
            Rows => if self.aggregate_filter.is_some() { "1" } else { "*" }.into(),
            Distinct | Numeric(Count) | First | Last => {
                self.write_operand(argument, Scope::Tuple)?
            }
            _ => self.write_double(argument, Scope::Tuple)?,
        };
        let value = match &self.aggregate_filter {
            Some(guard) => format!("CASE WHEN {guard} THEN {value} END"),
            None => value,
        };
        let over_clause = if self.is_over { " OVER recent" } else { "" };
        let function = match aggregate_function {
            Rows | Numeric(Count) => "COUNT",
            Numeric(Sum) => "SUM",
            Numeric(Mean) => "AVG",
            Numeric(Min) => "MIN",
            Numeric(Max) => "MAX",
            Numeric(Variance) => "VAR_SAMP",
            Numeric(Stddev) => "STDDEV_SAMP",
            Numeric(PopulationVariance) => "VAR_POP",
            Numeric(PopulationStddev) => "STDDEV_POP",
            Numeric(Quantile(p)) => {
                return Ok(format!("PERCENTILE({value}, {}){over_clause}", format_number(*p)));
            }
            Distinct => return Ok(format!("COUNT(DISTINCT {value}){over_clause}")),
            // FIRST_VALUE uses arrival order, and fails in HOP and SESSION. So each value is
            // prefixed with its 23-character timestamp, and MIN or MAX of the strings selects it.
            First | Last => {
                let kind = match self.resolve_expression(argument, Scope::Tuple) {
                    ResolvedExpression::Field(name)
                        if name != self.time && !self.is_date_column(name) =>
                    {
                        self.column_type(name)
                    }
                    ResolvedExpression::Field(_) => "DOUBLE".into(),
                    _ if matches!(&argument.kind, ExpressionKind::Chain(_, operators) if operators[0].is_arithmetic()) => {
                        "DOUBLE".into()
                    }
                    _ => {
                        return Err(create_unsupported_error(
                            "flink-ends",
                            "has first and last only of a column or of arithmetic; move the rest outside them",
                        ));
                    }
                };
                let min_or_max = if *aggregate_function == First { "MIN" } else { "MAX" };
                let timestamped_value =
                    format!("CAST({} AS STRING) || CAST({value} AS STRING)", self.row_time);
                return Ok(format!(
                    "CAST(SUBSTRING({min_or_max}({timestamped_value}){over_clause} FROM 24) AS {kind})"
                ));
            }
            _ => {
                return Err(error!(
                    Range,
                    "flink-aggregate",
                    "the Flink SQL has no {name}; count with GROUP BY, or with sum(CASE WHEN … THEN 1 ELSE 0 END)",
                    name = &**name
                ));
            }
        };
        Ok(format!("{function}({value}){over_clause}"))
    }
}

const NULL: &str = "CAST(NULL AS DOUBLE)";

/// Flink needs the type of a NULL to match its use, and `NULL` is a DOUBLE.
fn retype_nulls(kind: &ExpressionKind, operands: &mut [String]) {
    let last_index = operands.len().saturating_sub(1);
    let is_condition = |index: usize| match kind {
        ExpressionKind::Chain(_, operators) => operators[0].is_logical(),
        ExpressionKind::Function(Function::Case, _) => {
            index.is_multiple_of(2) && index < last_index
        }
        _ => matches!(kind, ExpressionKind::Function(Function::Not, _)),
    };
    let is_value = |index: usize| match kind {
        ExpressionKind::Function(Function::SimpleCase, _) => {
            index > 0 && index.is_multiple_of(2) || index == last_index
        }
        _ => !is_condition(index),
    };
    // Flink infers the type of a bare NULL from the other values, if there are any.
    let has_typed_value =
        (0..operands.len()).any(|index| is_value(index) && operands[index] != NULL);
    for (index, operand) in operands.iter_mut().enumerate().filter(|(_, operand)| *operand == NULL)
    {
        if is_condition(index) {
            *operand = "CAST(NULL AS BOOLEAN)".into();
        } else if has_typed_value {
            *operand = "NULL".into();
        }
    }
}

/// Returns true if `sql` divides, so that its value can be infinite. Flink fails where it converts
/// such a value to a DECIMAL.
fn may_be_infinite(sql: &str) -> bool {
    sql.contains(" / ")
}

fn write_binary(operator: Operator, left: &str, right: &str, is_never_zero: bool) -> String {
    let symbol = match operator {
        Operator::Or => "OR",
        Operator::And => "AND",
        Operator::Equal => "=",
        Operator::NotEqual => "<>",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide if is_never_zero => "/",
        // 0 / 0 is null in this engine, but NaN in Flink.
        Operator::Divide => {
            return format!("CASE WHEN {left} <> 0 OR {right} <> 0 THEN {left} / {right} END");
        }
        // Flink has no remainder of DOUBLEs.
        Operator::Remainder => {
            let [dividend, divisor] =
                [left, right].map(|sql| format!("CAST({sql} AS DECIMAL(38, 12))"));
            let mut sql = format!("CAST({dividend} % NULLIF({divisor}, 0) AS DOUBLE)");
            if may_be_infinite(right) {
                sql = format!("CASE WHEN ABS({right}) > 1E308 THEN {left} ELSE {sql} END");
            }
            if may_be_infinite(left) {
                sql = format!("CASE WHEN ABS({left}) < 1E308 THEN {sql} END");
            }
            return sql;
        }
    };
    format!("{left} {symbol} {right}")
}

fn write_function(function: Function, operands: &[String]) -> String {
    let (first, rest) = (&operands[0], &operands[1..]);
    match function {
        Function::Not => format!("NOT {first}"),
        Function::Negate => format!("-{first}"),
        Function::Abs => format!("ABS({first})"),
        Function::IsNull => format!("{first} IS NULL"),
        Function::In => format!("{first} IN ({})", rest.join(", ")),
        Function::Between => format!("{first} BETWEEN {}", rest.join(" AND ")),
        Function::Coalesce => format!("COALESCE({})", operands.join(", ")),
        Function::Round => {
            let digits = rest.first().map(|digits| format!(", CAST({digits} AS INT)"));
            let sql = format!("ROUND({first}{})", digits.unwrap_or_default());
            match may_be_infinite(first) {
                true => format!("CASE WHEN ABS({first}) < 1E308 THEN {sql} ELSE {first} END"),
                false => sql,
            }
        }
        Function::Sqrt => format!("CASE WHEN {first} >= 0 THEN SQRT({first}) END"),
        Function::Case | Function::SimpleCase => {
            let (mut text, arms) = match function {
                Function::Case => ("CASE".to_owned(), operands),
                _ => (format!("CASE {first}"), rest),
            };
            for arm in arms.chunks(2) {
                text += &match arm {
                    [test, value] => format!(" WHEN {test} THEN {value}"),
                    [value] if value != NULL && value != "NULL" => format!(" ELSE {value}"),
                    _ => continue,
                };
            }
            text + " END"
        }
    }
}

fn check_sql_length(text: String) -> Result<String> {
    let create_error = || {
        create_unsupported_error("flink-too-long", "for this query would be too long; simplify it")
    };
    (text.len() <= MAX_SQL_LENGTH).then_some(text).ok_or_else(create_error)
}
