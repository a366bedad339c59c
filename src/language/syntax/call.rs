//! The grammar of functions and aggregates.

use super::error::{
    CONDITIONAL, CUMULATE, LAG, NOW, OVER, RANK, TIME_BUCKET, UnsupportedSyntax, WINDOW_FUNCTION,
};
use super::parser::Parser;
use super::{
    AggregateCall, AggregateFunction, ExpressionKind, Function, Literal, TokenKind, query_error,
};
use crate::error::Result;
use crate::host::parse_number;
use crate::syntax::NumericFunction;

const FUNCTION_NAMES: &str = "count sum avg mean min max first last variance stddev var_pop stddev_pop \
    median quantile frequency histogram abs round sqrt coalesce";

const WINDOW_FUNCTIONS: &str = "tumble tumble_start tumble_end hop hop_start hop_end session \
    session_start session_end window tumblingwindow hoppingwindow";

const MAX_BINS: f64 = 10_000.0;

impl Parser<'_> {
    /// Returns the construct if the next token names another dialect's function that groups by time.
    pub fn find_window_function(&self) -> Option<UnsupportedSyntax> {
        match self.peek() {
            token if token.is("cumulate") => Some(CUMULATE),
            token if token.is_any("date_trunc time_bucket") => Some(TIME_BUCKET),
            token => token.is_any(WINDOW_FUNCTIONS).then_some(WINDOW_FUNCTION),
        }
    }

    /// Parses a function name and its parenthesized arguments.
    pub fn parse_call(&mut self) -> Result<ExpressionKind> {
        let token = self.peek();
        let name = token.unquoted_text().to_ascii_lowercase();
        let next_token = self.peek_ahead(self.scan_parentheses(1).1 + 1);
        if token.is_any("lag lead") {
            return Err(self.create_unsupported_error(LAG));
        } else if token.is_any("row_number rank dense_rank") {
            return Err(self.create_unsupported_error(RANK));
        } else if next_token.is("over") {
            return Err(self.create_unsupported_error(OVER));
        } else if next_token.is("filter") || token.is_any("if iif count_if countif") {
            return Err(self.create_unsupported_error(CONDITIONAL));
        } else if token.is_any("now current_timestamp getdate proctime") {
            return Err(self.create_unsupported_error(NOW));
        } else if let Some(construct) = self.find_window_function() {
            return Err(self.create_unsupported_error(construct));
        } else if !FUNCTION_NAMES.split(' ').any(|known| known == name) {
            return Err(query_error!(
                self.text,
                token.span(),
                "unknown-function",
                "there is no function \"{name}\"; the functions are {known}. A column's name with brackets goes in double quotes, as in \"temp (C)\"",
                name = token.unquoted_text(),
                known = FUNCTION_NAMES.split(' ').collect::<Vec<_>>()
            ));
        }
        self.consume_as(if token.is_word() { TokenKind::Function } else { token.kind });
        self.expect_token("(")?;
        let kind = match name.as_str() {
            "abs" => self.parse_function(Function::Abs, 1),
            "sqrt" => self.parse_function(Function::Sqrt, 1),
            "round" => self.parse_function(Function::Round, 2),
            "coalesce" => self.parse_function(Function::Coalesce, usize::MAX),
            _ => self.parse_aggregate(&name),
        }?;
        self.expect_token(")")?;
        Ok(kind)
    }

    fn parse_function(
        &mut self,
        function: Function,
        max_operands: usize,
    ) -> Result<ExpressionKind> {
        let mut operands = Vec::new();
        while operands.is_empty() || operands.len() < max_operands && self.try_consume(",") {
            operands.push(self.parse_nested(Self::parse_expression)?);
        }
        Ok(ExpressionKind::Function(function, operands))
    }

    fn parse_aggregate(&mut self, name: &str) -> Result<ExpressionKind> {
        let start = self.peek().start;
        let counts_rows = name == "count" && self.try_consume("*");
        let counts_distinct = name == "count" && !counts_rows && self.try_consume("distinct");
        let argument = match counts_rows {
            true => self.create_node(start, ExpressionKind::Literal(Literal::Null)),
            false => self.parse_nested(Self::parse_expression)?,
        };
        let function = match name {
            _ if counts_rows => AggregateFunction::Rows,
            _ if counts_distinct => AggregateFunction::Distinct,
            "first" => AggregateFunction::First,
            "last" => AggregateFunction::Last,
            "frequency" => AggregateFunction::Frequency,
            "quantile" => {
                let p = self.parse_parameter("p", &|p| (0.0..=1.0).contains(&p))?;
                AggregateFunction::Numeric(NumericFunction::Quantile(p))
            }
            "histogram" => {
                let low = self.parse_parameter("low", &f64::is_finite)?;
                let high =
                    self.parse_parameter("high", &|high| high > low && (high - low).is_finite())?;
                let is_count = |bins: f64| bins.trunc() == bins && (1.0..=MAX_BINS).contains(&bins);
                AggregateFunction::Histogram {
                    low,
                    high,
                    bins: self.parse_parameter("bins", &is_count)? as usize,
                }
            }
            _ => AggregateFunction::Numeric(match name {
                "count" => NumericFunction::Count,
                "sum" => NumericFunction::Sum,
                "min" => NumericFunction::Min,
                "max" => NumericFunction::Max,
                "variance" => NumericFunction::Variance,
                "stddev" => NumericFunction::Stddev,
                "var_pop" => NumericFunction::PopulationVariance,
                "stddev_pop" => NumericFunction::PopulationStddev,
                "median" => NumericFunction::Quantile(0.5),
                // `avg` and `mean`.
                _ => NumericFunction::Mean,
            }),
        };
        Ok(ExpressionKind::Aggregate(Box::new(AggregateCall {
            name: name.into(),
            function,
            argument,
        })))
    }

    /// Parses a comma and a numeric constant that satisfies `is_valid`.
    fn parse_parameter(
        &mut self,
        parameter_name: &'static str,
        is_valid: &dyn Fn(f64) -> bool,
    ) -> Result<f64> {
        if self.try_consume(",") {
            let is_negative = self.peek().is("-");
            let number = self.peek_ahead(usize::from(is_negative));
            let value = parse_number(number.text) * if is_negative { -1.0 } else { 1.0 };
            if number.kind == TokenKind::Number && is_valid(value) {
                self.try_consume("-");
                self.consume_as(number.kind);
                return Ok(value);
            }
        }
        Err(self.create_expected_error(parameter_name))
    }
}
