//! The grammar of expressions, from the lowest precedence to the highest.

use super::Operator::{self, *};
use super::error::{DISTINCT, INTERVAL};
use super::parser::{ParseFn, Parser};
use super::{ColumnName, Expression, ExpressionKind, Function, Literal, TokenKind};
use crate::error::Result;
use crate::host::parse_number;

const COMPARISONS: [(&str, Operator); 8] = [
    ("=", Equal),
    ("==", Equal),
    ("<>", NotEqual),
    ("!=", NotEqual),
    ("<", Less),
    ("<=", LessOrEqual),
    (">", Greater),
    (">=", GreaterOrEqual),
];

impl<'a> Parser<'a> {
    pub fn parse_expression(&mut self) -> Result<Expression> {
        self.parse_chain(&[("or", Or)], |parser| {
            parser.parse_chain(&[("and", And)], Self::parse_negation)
        })
    }

    pub fn create_node(&self, start: usize, kind: ExpressionKind) -> Expression {
        Expression { span: self.span_from(start), kind }
    }

    fn parse_chain(
        &mut self,
        symbols: &[(&str, Operator)],
        parse_operand: ParseFn<'a, Expression>,
    ) -> Result<Expression> {
        let start = self.peek().start;
        let (mut operands, mut operators) = (vec![parse_operand(self)?], Vec::new());
        while let Some(operator) = self.parse_operator(symbols) {
            operators.push(operator);
            operands.push(parse_operand(self)?);
        }
        Ok(match operators.is_empty() {
            true => operands.remove(0),
            false => self.create_node(start, ExpressionKind::Chain(operands, operators)),
        })
    }

    fn parse_operator(&mut self, symbols: &[(&str, Operator)]) -> Option<Operator> {
        symbols.iter().find(|(symbol, _)| self.try_consume(symbol)).map(|&(_, operator)| operator)
    }

    fn parse_negation(&mut self) -> Result<Expression> {
        let start = self.peek().start;
        if !self.try_consume("not") {
            return self.parse_comparison();
        }
        let operand = self.parse_nested(Self::parse_negation)?;
        Ok(self.create_node(start, ExpressionKind::Function(Function::Not, vec![operand])))
    }

    fn parse_comparison(&mut self) -> Result<Expression> {
        let start = self.peek().start;
        let mut operands = vec![self.parse_sum()?];
        if let Some(operator) = self.parse_operator(&COMPARISONS) {
            operands.push(self.parse_sum()?);
            return Ok(self.create_node(start, ExpressionKind::Chain(operands, vec![operator])));
        }
        let (has_is, has_not) = (self.try_consume("is"), self.try_consume("not"));
        let predicate = if has_is {
            self.expect_token("NULL")?;
            Function::IsNull
        } else if self.try_consume("in") {
            self.expect_token("(")?;
            operands.append(
                &mut self.parse_nested(|parser| parser.parse_list(Self::parse_expression))?,
            );
            self.expect_token(", )")?;
            Function::In
        } else if self.try_consume("between") {
            operands.push(self.parse_sum()?);
            self.expect_token("AND")?;
            operands.push(self.parse_sum()?);
            Function::Between
        } else if has_not {
            return Err(self.create_expected_error("IN BETWEEN"));
        } else {
            return Ok(operands.remove(0));
        };
        let predicate = self.create_node(start, ExpressionKind::Function(predicate, operands));
        Ok(if has_not {
            self.create_node(start, ExpressionKind::Function(Function::Not, vec![predicate]))
        } else {
            predicate
        })
    }

    fn parse_sum(&mut self) -> Result<Expression> {
        self.parse_chain(&[("+", Add), ("-", Subtract)], |parser| {
            parser.parse_chain(
                &[("*", Multiply), ("/", Divide), ("%", Remainder)],
                Self::parse_factor,
            )
        })
    }

    fn parse_factor(&mut self) -> Result<Expression> {
        let (token, next) = (self.peek(), self.peek_ahead(1));
        let kind = if self.try_consume("-") {
            ExpressionKind::Function(Function::Negate, vec![self.parse_nested(Self::parse_factor)?])
        } else if self.try_consume("(") {
            let inner = self.parse_nested(Self::parse_expression)?;
            self.expect_token(")")?;
            inner.kind
        } else if let Some(literal) = self.parse_literal() {
            ExpressionKind::Literal(literal)
        } else if (next.is("when") || next.begins_operand()) && self.try_consume("case") {
            self.parse_nested(Self::parse_case)?
        } else if token.is("distinct")
            && (next.begins_operand() || next.is("*") && self.peek_ahead(2).is("from"))
        {
            return Err(self.create_unsupported_error(DISTINCT));
        } else if token.is("interval") && next.begins_operand() {
            return Err(self.create_unsupported_error(INTERVAL));
        } else if token.is_name() && next.is("(") {
            self.parse_call()?
        } else {
            return self.parse_column("column number text function");
        };
        Ok(self.create_node(token.start, kind))
    }

    pub fn parse_column(&mut self, expected_tokens: &'static str) -> Result<Expression> {
        let first = self.parse_name(expected_tokens)?;
        let start = first.span.start;
        let name = match self.try_consume(".") {
            true => ColumnName { alias: Some(first.name), column: self.parse_path()? },
            false => ColumnName { alias: None, column: first },
        };
        Ok(self.create_node(start, ExpressionKind::Name(name)))
    }

    fn parse_literal(&mut self) -> Option<Literal> {
        Some(if let Some(number) = self.consume_kind(TokenKind::Number) {
            // A nanosecond time must keep its last digits.
            let large_integer =
                number.text.parse::<i64>().ok().filter(|&integer| integer > 1 << 53);
            large_integer
                .map_or_else(|| Literal::Number(parse_number(number.text)), Literal::Integer)
        } else if self.try_consume("null") {
            Literal::Null
        } else if self.try_consume("true") || self.try_consume("false") {
            Literal::Bool(self.previous_token().is("true"))
        } else {
            Literal::Text(self.consume_kind(TokenKind::Text)?.unquoted_text().into())
        })
    }

    /// Parses the tokens after the CASE keyword.
    fn parse_case(&mut self) -> Result<ExpressionKind> {
        let (mut function, mut operands) = (Function::Case, Vec::new());
        if !self.try_consume("when") {
            function = Function::SimpleCase;
            operands.push(self.parse_expression()?);
            self.expect_token("WHEN")?;
        }
        loop {
            operands.push(self.parse_expression()?);
            self.expect_token("operator THEN")?;
            operands.push(self.parse_expression()?);
            if !self.try_consume("when") {
                break;
            }
        }
        let has_else = self.try_consume("else");
        operands.push(match has_else {
            true => self.parse_expression()?,
            false => Expression {
                span: self.peek().span(),
                kind: ExpressionKind::Literal(Literal::Null),
            },
        });
        self.expect_token(if has_else { "operator END" } else { "WHEN ELSE END" })?;
        Ok(ExpressionKind::Function(function, operands))
    }
}
