//! Infers the types of expressions, to find static type errors such as `count(*) > '0'`.
//!
//! Fields are dynamically typed, so planning assumes that they are valid. Given the types of a
//! batch's columns, the same inference proves that no tuple of the batch causes an error.

use super::Plan;
use crate::error::{Error, Result};
use crate::syntax::NumericFunction;
use crate::syntax::{
    AggregateFunction, Expression, ExpressionKind, Function, Literal, Operator, query_error,
};
use crate::time::Time;

/// The static type of a non-null value.
#[derive(Clone, Copy, PartialEq)]
enum DataType {
    /// Assumed to be valid everywhere.
    Unknown,
    /// Assumed to be invalid wherever the type matters.
    Mixed,
    Boolean,
    Number,
    NumberOrDate,
    Text,
    /// Text that a date can be compared with.
    IsoText,
    /// The result type of `frequency` and `histogram`.
    Table,
}

/// The error is `None` for a batch, since its tuples are then checked one by one.
type Inferred<T = DataType> = Result<T, Option<Error>>;

/// The type of every non-null value in a column of a batch.
#[derive(Clone, Copy)]
pub enum ColumnType {
    Number,
    Text,
    Mixed,
}

/// An input, and the type of its column at an index.
type BatchTypes<'a> = (usize, &'a dyn Fn(usize) -> ColumnType);

struct TypeChecker<'a> {
    plan: &'a Plan,
    batch: Option<BatchTypes<'a>>,
    /// Over a group, the types of its keys and of its aggregates, indexed by source.
    group_types: Option<[Vec<DataType>; 2]>,
    /// The start offset and the type of each SELECT expression.
    select_types: Vec<(usize, DataType)>,
}

impl Plan {
    pub(super) fn check_types(&self) -> Result<()> {
        self.infer_types(None).map_err(|error| error.unwrap_or_else(|| unreachable!()))
    }

    /// Returns true if no tuple of `input` causes a type error, given the types of its columns.
    pub fn is_type_safe(&self, input: usize, get_type: &dyn Fn(usize) -> ColumnType) -> bool {
        self.infer_types(Some((input, get_type))).is_ok()
    }

    fn infer_types(&self, batch: Option<BatchTypes>) -> Inferred<()> {
        let mut checker =
            TypeChecker { plan: self, batch, group_types: None, select_types: Vec::new() };
        let inputs = batch.map_or(&self.inputs[..], |(input, _)| &self.inputs[input..=input]);
        for filter in inputs.iter().flat_map(|input| &input.filters).chain(&self.conditions) {
            checker.check_boolean(filter)?;
        }
        if let Some(grouping) = &self.grouping {
            let (mut key_types, mut aggregate_types) = (Vec::new(), Vec::new());
            for key in &grouping.keys {
                key_types.push(checker.infer_type(key)?);
            }
            for call in &grouping.calls {
                aggregate_types.push(checker.infer_aggregate_type(call.function, &call.argument)?);
            }
            checker.group_types = Some([key_types, aggregate_types]);
        }
        for item in &self.select_items {
            checker.select_types.push((item.span.start, checker.infer_type(item)?));
        }
        if let Some(having) = self.grouping.as_ref().and_then(|grouping| grouping.having.as_ref()) {
            checker.check_boolean(having)?;
        }
        self.order_by.iter().try_for_each(|key| checker.infer_type(&key.expression).map(drop))
    }
}

impl TypeChecker<'_> {
    fn get_unknown_type(&self) -> DataType {
        self.batch.map_or(DataType::Unknown, |_| DataType::Mixed)
    }

    fn get_column_type(&self, source: usize, index: usize) -> DataType {
        match (&self.group_types, self.batch) {
            (Some(group_types), _) => group_types[source][index],
            // A tuple is checked with null for the other inputs.
            (_, Some((input, _))) if source != input => DataType::Number,
            (_, Some((_, get_type))) => match get_type(index) {
                ColumnType::Number => DataType::Number,
                ColumnType::Text => DataType::Text,
                ColumnType::Mixed => DataType::Mixed,
            },
            (_, None) => DataType::Unknown,
        }
    }

    fn infer_aggregate_type(&self, function: AggregateFunction, argument: &Expression) -> Inferred {
        Ok(match function {
            AggregateFunction::First | AggregateFunction::Last => self.infer_type(argument)?,
            AggregateFunction::Frequency => self.infer_type(argument).map(|_| DataType::Table)?,
            AggregateFunction::Histogram { .. } => {
                self.check_number(argument).map(|_| DataType::Table)?
            }
            AggregateFunction::Numeric(NumericFunction::Min | NumericFunction::Max) => {
                self.check_number(argument)?
            }
            AggregateFunction::Rows
            | AggregateFunction::Distinct
            | AggregateFunction::Numeric(NumericFunction::Count) => {
                self.infer_type(argument).map(|_| DataType::Number)?
            }
            AggregateFunction::Numeric(_) => {
                self.check_number(argument).map(|_| DataType::Number)?
            }
        })
    }

    fn infer_type(&self, expression: &Expression) -> Inferred {
        match &expression.kind {
            ExpressionKind::Literal(Literal::Bool(_)) => Ok(DataType::Boolean),
            // A large integer may lose digits, and a date may not convert to the time unit.
            ExpressionKind::Literal(Literal::Integer(_)) if self.batch.is_some() => {
                Ok(DataType::Mixed)
            }
            ExpressionKind::Literal(Literal::Number(_) | Literal::Integer(_)) => {
                Ok(DataType::Number)
            }
            ExpressionKind::Literal(Literal::Text(text)) => match Time::parse_iso(text) {
                Some(_) => self.batch.map_or(Ok(DataType::IsoText), |_| Err(None)),
                None => Ok(DataType::Text),
            },
            &ExpressionKind::ColumnRef { source, index } => Ok(self.get_column_type(source, index)),

            ExpressionKind::WindowBound(_) => Ok(DataType::NumberOrDate),
            ExpressionKind::Shared(shared) => {
                let item = self.select_types.iter().find(|(start, _)| *start == shared.span.start);
                Ok(item.map_or(self.get_unknown_type(), |&(_, inferred_type)| inferred_type))
            }
            ExpressionKind::Chain(operands, operators) => match operators[0] {
                Operator::Equal | Operator::NotEqual => self.check_comparable(operands, true),
                operator if operator.is_logical() => self.check_booleans(operands),
                operator if operator.is_arithmetic() => self.check_numbers(operands),
                _ => self.check_comparable(operands, false),
            },
            ExpressionKind::Function(function, operands) => match function {
                Function::Not => self.check_booleans(operands),
                Function::IsNull => self.infer_type(&operands[0]).map(|_| DataType::Boolean),
                Function::In => self.check_comparable(operands, true),
                Function::Between => self.check_comparable(operands, false),
                Function::Coalesce => self.infer_common_type(operands),
                Function::Case => {
                    self.infer_case_type(operands, &|condition| self.check_boolean(condition))
                }
                Function::SimpleCase => {
                    let subject = (&operands[0], self.infer_type(&operands[0])?);
                    self.infer_case_type(&operands[1..], &|value| {
                        self.check_operands(subject, value, true)
                    })
                }
                Function::Negate | Function::Abs | Function::Round | Function::Sqrt => {
                    self.check_numbers(operands)
                }
            },
            _ => Ok(self.get_unknown_type()),
        }
    }

    /// Returns the type shared by all `expressions`, or `Unknown` if they differ.
    fn infer_common_type<'e>(
        &self,
        expressions: impl IntoIterator<Item = &'e Expression>,
    ) -> Inferred {
        let mut common_type = None;
        for expression in expressions {
            let actual_type = self.infer_type(expression)?;
            common_type =
                Some(if common_type.is_none_or(|inferred_type| inferred_type == actual_type) {
                    actual_type
                } else {
                    self.get_unknown_type()
                });
        }
        Ok(common_type.unwrap_or(self.get_unknown_type()))
    }

    fn infer_case_type(
        &self,
        arms: &[Expression],
        check_condition: &dyn Fn(&Expression) -> Inferred,
    ) -> Inferred {
        arms.as_chunks()
            .0
            .iter()
            .try_for_each(|[condition, _]| check_condition(condition).map(drop))?;
        self.infer_common_type(arms.chunks(2).filter_map(<[_]>::last))
    }

    fn check_booleans(&self, operands: &[Expression]) -> Inferred {
        operands.iter().try_fold(DataType::Boolean, |_, operand| self.check_boolean(operand))
    }

    fn check_boolean(&self, expression: &Expression) -> Inferred {
        match self.infer_type(expression)? {
            DataType::Unknown | DataType::Boolean => Ok(DataType::Boolean),
            _ => Err(self.batch.is_none().then(|| {
                query_error!(
                    &self.plan.text,
                    expression.span.clone(),
                    "not-a-condition",
                    "this needs true or false, and {part} is neither; compare it with something",
                    part = self.plan.source_text(expression)
                )
            })),
        }
    }

    fn check_numbers(&self, operands: &[Expression]) -> Inferred {
        operands.iter().try_fold(DataType::Number, |inferred_type, operand| {
            self.check_number(operand).map(|actual_type| {
                if actual_type == DataType::Number { inferred_type } else { actual_type }
            })
        })
    }

    fn check_number(&self, expression: &Expression) -> Inferred {
        match self.infer_type(expression)? {
            DataType::Number => Ok(DataType::Number),
            DataType::Unknown | DataType::NumberOrDate => Ok(DataType::NumberOrDate),
            _ => Err(self.batch.is_none().then(|| {
                query_error!(
                    &self.plan.text,
                    expression.span.clone(),
                    "not-a-number",
                    "this needs a number, and {part} is not one",
                    part = self.plan.source_text(expression)
                )
            })),
        }
    }

    /// Checks that the first operand is comparable with each of the others.
    fn check_comparable(&self, operands: &[Expression], is_equality: bool) -> Inferred {
        let subject = (&operands[0], self.infer_type(&operands[0])?);
        operands[1..].iter().try_fold(DataType::Boolean, |_, other| {
            self.check_operands(subject, other, is_equality)
        })
    }

    fn check_operands(
        &self,
        (left, left_type): (&Expression, DataType),
        right: &Expression,
        is_equality: bool,
    ) -> Inferred {
        use DataType::*;
        let is_null =
            |operand: &Expression| matches!(operand.kind, ExpressionKind::Literal(Literal::Null));
        let is_comparable = match (left_type, self.infer_type(right)?) {
            // Two fields of different types are unequal, and NULL has every type.
            _ if is_equality && (!left.is_constant() && !right.is_constant() || is_null(right)) => {
                true
            }
            (Table | Mixed, _) | (_, Table | Mixed) => false,
            // Only a tuple's time tells which constants a window's bound compares with.
            (NumberOrDate, _) if self.batch.is_some() && right.is_constant() => false,
            (_, NumberOrDate) if self.batch.is_some() && left.is_constant() => false,
            (Unknown, _) | (_, Unknown) | (Boolean, Boolean) => true,
            (Number | NumberOrDate, Number | NumberOrDate) => true,
            (Text | IsoText, Text | IsoText) => true,
            (NumberOrDate, IsoText) | (IsoText, NumberOrDate) => true,
            _ => false,
        };
        if is_comparable {
            return Ok(Boolean);
        }
        Err(self.batch.is_none().then(|| {
            query_error!(
                &self.plan.text,
                right.span.clone(),
                "not-comparable",
                "cannot compare {left} with {right}, since they are of different types",
                left = self.plan.source_text(left),
                right = self.plan.source_text(right)
            )
        }))
    }
}
