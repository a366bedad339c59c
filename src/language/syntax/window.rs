//! The grammar of window clauses.

use super::error::{CAPITAL_M, INTERVAL, MONTHS, PARTITIONED_RANGE, WINDOW_FUNCTION};
use super::parser::Parser;
use super::{LengthLiteral, Slide, TokenKind, WindowClause, WindowKind, WindowSize, query_error};
use crate::error::Result;
use crate::time::{Closed, Duration};

impl Parser<'_> {
    /// Parses an optional window clause. Without one, the window is unbounded.
    pub fn parse_window(&mut self) -> Result<WindowClause> {
        let mut clause = WindowClause {
            kind: WindowKind::Rows,
            span: None,
            size: WindowSize::Rows(None),
            slide: None,
            size_literal: None,
            slide_literal: None,
            partition_by: Vec::new(),
        };
        let start = self.peek().start;
        if !self.try_consume("[") {
            return Ok(clause);
        }
        let mut expected_tokens = "RANGE ROWS PARTITION_BY TUMBLE SESSION NOW";
        if self.try_consume("partition") {
            self.expect_token("BY")?;
            clause.partition_by = self.parse_list(Self::parse_path)?;
            if self.peek().is_any("range tumble now") {
                return Err(self.create_unsupported_error(PARTITIONED_RANGE));
            }
            expected_tokens = ", ROWS SESSION";
        }
        let literal = &mut clause.size_literal;
        (clause.kind, clause.size) = if self.try_consume("now") {
            (WindowKind::Now, WindowSize::Range(Some(Duration::ZERO), Closed::Both))
        } else if self.try_consume("tumble") {
            let period = self.parse_period(literal)?;
            (clause.slide, clause.slide_literal) = (Some(Slide::Time(period)), literal.clone());
            (WindowKind::Tumble, WindowSize::Range(Some(period), Closed::Left))
        } else if self.try_consume("session") {
            (WindowKind::Session, WindowSize::Session(self.parse_period(literal)?))
        } else if self.try_consume("range") {
            let range = (!self.try_consume("unbounded"))
                .then(|| self.parse_duration(literal))
                .transpose()?;
            (WindowKind::Range, WindowSize::Range(range, Closed::Both))
        } else if self.try_consume("rows") {
            let row_count = (!self.try_consume("unbounded"))
                .then(|| self.parse_row_count(literal))
                .transpose()?;
            (WindowKind::Rows, WindowSize::Rows(row_count))
        } else if self.peek().is_any("hop hopping sliding tumbling") {
            return Err(self.create_unsupported_error(WINDOW_FUNCTION));
        } else {
            return Err(self.create_expected_error(expected_tokens));
        };
        let mut may_slide = matches!(clause.kind, WindowKind::Range | WindowKind::Rows);
        if may_slide && self.try_consume("slide") {
            clause.slide = Some(match clause.kind {
                WindowKind::Range => Slide::Time(self.parse_period(&mut clause.slide_literal)?),
                _ => Slide::Arrivals(self.parse_row_count(&mut clause.slide_literal)?),
            });
            may_slide = false;
        }
        let may_have_unit =
            clause.kind != WindowKind::Rows && self.previous_token().kind == TokenKind::Number;
        self.expect_token(match (may_have_unit, may_slide) {
            (true, true) => "unit SLIDE ]",
            (true, false) => "unit ]",
            (false, true) => "SLIDE ]",
            (false, false) => "]",
        })?;
        clause.span = Some(self.span_from(start));
        Ok(clause)
    }

    fn parse_row_count(&mut self, literal: &mut Option<LengthLiteral>) -> Result<usize> {
        let (span, count) = (self.peek().span(), self.parse_count(1)?);
        *literal =
            Some(LengthLiteral { amount: span.clone(), span, unit: None, value: count as f64 });
        Ok(count)
    }

    fn parse_duration(&mut self, literal: &mut Option<LengthLiteral>) -> Result<Duration> {
        if self.peek().is("interval") {
            return Err(self.create_unsupported_error(INTERVAL));
        }
        let amount = self
            .consume_kind(TokenKind::Number)
            .ok_or_else(|| self.create_expected_error("length"))?;
        if self.peek().text == "M" {
            return Err(self.create_unsupported_error(CAPITAL_M));
        }
        if self.peek().is_any("mo month months quarter quarters y year years") {
            return Err(self.create_unsupported_error(MONTHS));
        }
        let unit = Duration::is_unit(self.peek().text).then(|| self.consume_as(TokenKind::Unit));
        let span = self.span_from(amount.start);
        let Some(duration) = Duration::from_parts(amount.text, unit.map(|unit| unit.text)) else {
            return Err(query_error!(
                self.text,
                span,
                "length-digits",
                "expected a finite length of time of at most 19 digits"
            ));
        };
        let unit = unit.map(|unit| unit.span());
        *literal =
            Some(LengthLiteral { span, amount: amount.span(), unit, value: duration.number() });
        Ok(duration)
    }

    fn parse_period(&mut self, literal: &mut Option<LengthLiteral>) -> Result<Duration> {
        let start = self.peek().start;
        let period = self.parse_duration(literal)?;
        if period.number() > 0.0 {
            return Ok(period);
        }
        Err(query_error!(
            self.text,
            self.span_from(start),
            "zero-length",
            "expected a length of time above 0"
        ))
    }
}
