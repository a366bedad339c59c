//! The grammar of a whole query.

use super::error::{
    BARE_WINDOW, CUMULATE, GROUP_EXPRESSION, NULLS_ORDER, OTHER_JOIN, TOP, WINDOW_AFTER_ALIAS,
    WINDOW_FUNCTION,
};
use super::parser::Parser;
use super::{
    Expression, Name, OutputMode, SelectItem, SortKey, Source, Statement, TokenKind, query_error,
};
use crate::error::Result;

/// `Expression::sources` is a 64-bit mask of windows.
const MAX_WINDOWS: usize = 64;

impl Parser<'_> {
    pub fn parse_statement(&mut self) -> Result<Statement> {
        let mut statement = Statement::default();
        self.parse_select(&mut statement)?;
        let mut expected_tokens = self.parse_sources(&mut statement)?;
        if self.try_consume("where") {
            statement.filter = Some(self.parse_expression()?);
            expected_tokens = "operator GROUP_BY HAVING ORDER_BY LIMIT end";
        }
        if self.try_consume("group") {
            self.expect_token("BY")?;
            statement.group_by = self.parse_list(Self::parse_group_key)?;
            expected_tokens = ", HAVING ORDER_BY LIMIT end";
        }
        if self.try_consume("having") {
            statement.having = Some(self.parse_expression()?);
            expected_tokens = "operator ORDER_BY LIMIT end";
        }
        if self.try_consume("order") {
            self.expect_token("BY")?;
            statement.order_by = self.parse_list(Self::parse_sort_key)?;
            expected_tokens = "DESC , LIMIT end";
        }
        if self.try_consume("limit") {
            statement.limit = Some(self.parse_count(0)?);
            expected_tokens = "end";
        }
        if self.try_consume(";") {
            expected_tokens = "end";
        }
        if self.is_at_end() {
            Ok(statement)
        } else {
            Err(self.create_expected_error(expected_tokens))
        }
    }

    fn parse_select(&mut self, statement: &mut Statement) -> Result<()> {
        self.expect_token("SELECT")?;
        let start = self.peek().start;
        if self.try_consume("istream") {
            statement.output = OutputMode::Inserted;
        } else if self.try_consume("dstream") {
            statement.output = OutputMode::Deleted;
        } else {
            self.try_consume("rstream");
        }
        if self.peek().is("top") && self.peek_ahead(1).begins_operand() {
            return Err(self.create_unsupported_error(TOP));
        }
        // CQL writes ISTREAM(a, b). Parentheses around a single expression belong to that
        // expression.
        let is_parenthesized = self.peek().is("(")
            && (self.peek_ahead(1).is("*")
                || self.scan_parentheses(0).0.iter().any(|token| token.is_any(", as")))
            && self.try_consume("(");
        if !self.try_consume("*") {
            statement.items = self.parse_list(Self::parse_item)?;
        }
        if is_parenthesized {
            self.expect_token(if statement.items.is_empty() { ")" } else { "AS , )" })?;
        }
        statement.select_span = self.span_from(start);
        self.expect_token(if is_parenthesized || statement.items.is_empty() {
            "FROM"
        } else {
            "AS , FROM"
        })
    }

    fn parse_item(&mut self) -> Result<SelectItem> {
        Ok(SelectItem { expression: self.parse_expression()?, alias: self.parse_alias()? })
    }

    fn parse_alias(&mut self) -> Result<Option<Name>> {
        self.try_consume("as").then(|| self.parse_name("alias").map(|alias| alias.name)).transpose()
    }

    /// Parses the FROM list, and returns the tokens that may follow it.
    fn parse_sources(&mut self, statement: &mut Statement) -> Result<&'static str> {
        let mut needs_condition = false;
        loop {
            if statement.sources.len() == MAX_WINDOWS {
                return Err(query_error!(
                    self.text,
                    self.peek().span(),
                    "too-many-windows",
                    "a query may have at most {most} windows",
                    most = MAX_WINDOWS
                ));
            }
            statement.sources.push(self.parse_source()?);
            if self.peek().is_any("left right full outer natural using") {
                return Err(self.create_unsupported_error(OTHER_JOIN));
            }
            let mut expected_tokens = "window AS , JOIN WHERE GROUP_BY HAVING ORDER_BY LIMIT end";
            if needs_condition {
                self.expect_token("window AS ON")?;
                statement.join_conditions.push(self.parse_expression()?);
                expected_tokens = "operator JOIN WHERE GROUP_BY HAVING ORDER_BY LIMIT end";
            }
            needs_condition = self.peek().is_any("inner join");
            if self.try_consume("cross") || self.try_consume("inner") || needs_condition {
                self.expect_token("JOIN")?;
            } else if self.peek().is_any("left right full") {
                return Err(self.create_unsupported_error(OTHER_JOIN));
            } else if !self.try_consume(",") {
                return Ok(expected_tokens);
            }
        }
    }

    fn parse_source(&mut self) -> Result<Source> {
        if self.peek().is_any("table tumble hop session cumulate") && self.peek_ahead(1).is("(") {
            let is_cumulate = self.peek().is("cumulate") || self.peek_ahead(2).is("cumulate");
            return Err(self.create_unsupported_error(if is_cumulate {
                CUMULATE
            } else {
                WINDOW_FUNCTION
            }));
        }
        let stream = self.parse_name("stream")?;
        let window = self.parse_window()?;
        let mut alias = self.parse_alias()?;
        // A word that more words or numbers follow is likelier a misspelt keyword than an alias.
        let has_following_operand =
            self.peek_ahead(1).begins_operand() || self.peek_ahead(1).is("by");
        if alias.is_none() && self.peek().is_non_keyword_name() && !has_following_operand {
            alias = Some(self.consume_as(TokenKind::Name).unquoted_text().into());
        }
        if self.peek().is("[") && window.span.is_none() {
            return Err(self.create_unsupported_error(WINDOW_AFTER_ALIAS));
        }
        let keyword = self.peek_ahead(usize::from(self.peek().is("(")));
        if keyword.is_any("range rows tumble session partition") {
            return Err(self.create_unsupported_error(BARE_WINDOW));
        }
        Ok(Source { alias: alias.unwrap_or_else(|| stream.name.clone()), stream, window })
    }

    fn parse_group_key(&mut self) -> Result<Expression> {
        if self.peek().is_name() && self.peek_ahead(1).is("(") {
            let construct = self.find_window_function().unwrap_or(GROUP_EXPRESSION);
            return Err(self.create_unsupported_error(construct));
        }
        let key = self.parse_column("column")?;
        if self.peek().is_any("+ - * / %") {
            Err(self.create_unsupported_error(GROUP_EXPRESSION))
        } else {
            Ok(key)
        }
    }

    fn parse_sort_key(&mut self) -> Result<SortKey> {
        let expression = self.parse_expression()?;
        let is_descending = !self.try_consume("asc") && self.try_consume("desc");
        if self.peek().is("nulls") {
            return Err(self.create_unsupported_error(NULLS_ORDER));
        }
        Ok(SortKey { expression, is_descending })
    }
}
