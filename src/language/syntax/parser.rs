//! The parser's token cursor, and the primitives that the grammar rules use.

use super::token::lex;
use super::{Identifier, Span, Token, TokenKind, query_error};
use crate::MAX_WIDTH;
use crate::error::{Result, check_integer_range};
use crate::host::parse_number;

const MAX_DEPTH: usize = 64;

pub struct Parser<'a> {
    pub text: &'a str,
    /// Excludes whitespace and comments.
    tokens: Vec<Token<'a>>,
    next_index: usize,
    depth: usize,
}

pub type ParseFn<'a, T> = fn(&mut Parser<'a>) -> Result<T>;

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = lex(text).filter(|token| !token.is_trivia()).collect();
        Self { text, tokens, next_index: 0, depth: 0 }
    }

    /// Returns the tokens, classifying the unparsed words heuristically.
    #[cfg(target_arch = "wasm32")]
    pub fn into_tokens(mut self) -> impl Iterator<Item = Token<'a>> {
        while !self.is_at_end() {
            let token = self.peek();
            self.consume_as(match token.kind {
                _ if !token.is_word() || self.previous_token().is(".") => token.kind,
                _ if token.is_keyword() => TokenKind::Keyword,
                _ if self.peek_ahead(1).is("(") => TokenKind::Function,
                _ if self.previous_token().kind == TokenKind::Number
                    && crate::time::Duration::is_unit(token.text) =>
                {
                    TokenKind::Unit
                }
                kind => kind,
            });
        }
        self.tokens.into_iter()
    }

    /// Returns an empty token at the end of the text if `index` is out of range.
    fn token_at(&self, index: usize) -> Token<'a> {
        let end = self.text.len();
        *self.tokens.get(index).unwrap_or(&Token {
            kind: TokenKind::Space,
            start: end,
            end,
            text: "",
        })
    }

    pub fn peek(&self) -> Token<'a> {
        self.peek_ahead(0)
    }

    pub fn peek_ahead(&self, count: usize) -> Token<'a> {
        self.token_at(self.next_index + count)
    }

    pub fn previous_token(&self) -> Token<'a> {
        self.token_at(self.next_index.wrapping_sub(1))
    }

    pub fn is_at_end(&self) -> bool {
        self.next_index >= self.tokens.len()
    }

    /// The span from `start` to the end of the last consumed token.
    pub fn span_from(&self, start: usize) -> Span {
        start..self.previous_token().end
    }

    /// Returns the tokens directly inside the parenthesis `count` tokens ahead, and the offset of
    /// its closing parenthesis.
    pub fn scan_parentheses(&self, count: usize) -> (Vec<Token<'a>>, usize) {
        let (mut inner_tokens, mut depth) = (Vec::new(), 0);
        for (index, &token) in self.tokens.iter().enumerate().skip(self.next_index + count) {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            match depth {
                ..=0 => return (inner_tokens, index - self.next_index),
                1 => inner_tokens.push(token),
                _ => {}
            }
        }
        (inner_tokens, self.tokens.len())
    }

    /// Consumes the next token, which must exist, and classifies it as `kind`.
    pub fn consume_as(&mut self, kind: TokenKind) -> Token<'a> {
        let token = self.peek();
        self.tokens[self.next_index].kind = kind;
        self.next_index += 1;
        token
    }

    /// Consumes the next token if it is of `kind`.
    pub fn consume_kind(&mut self, kind: TokenKind) -> Option<Token<'a>> {
        (self.peek().kind == kind).then(|| self.consume_as(kind))
    }

    /// Consumes the next token if it is the keyword or symbol `text`.
    pub fn try_consume(&mut self, text: &str) -> bool {
        let token = self.peek();
        if token.is(text) {
            self.consume_as(if token.is_word() { TokenKind::Keyword } else { token.kind });
        }
        token.is(text)
    }

    /// Consumes the last of `expected_tokens`, or returns an error that lists them all.
    pub fn expect_token(&mut self, expected_tokens: &'static str) -> Result<()> {
        let required_token = expected_tokens.rsplit(' ').next().unwrap_or(expected_tokens);
        if self.try_consume(required_token) {
            Ok(())
        } else {
            Err(self.create_expected_error(expected_tokens))
        }
    }

    /// Parses an identifier: a non-reserved word, or any text in double quotes.
    pub fn parse_name(&mut self, expected_tokens: &'static str) -> Result<Identifier> {
        if !self.peek().is_name() {
            return Err(self.create_expected_error(expected_tokens));
        }
        let token = self.consume_as(TokenKind::Name);
        Ok(Identifier { name: token.unquoted_text().into(), span: token.span() })
    }

    /// Parses the name of a field, or the dotted path of a nested one.
    pub fn parse_path(&mut self) -> Result<Identifier> {
        let mut path = self.parse_name("column")?;
        while self.try_consume(".") {
            let name = format!("{}.{}", path.name, self.parse_name("column")?.name);
            path = Identifier { name: name.into(), span: self.span_from(path.span.start) };
        }
        Ok(path)
    }

    /// Parses an integer from `min_count` to `MAX_WIDTH`.
    pub fn parse_count(&mut self, min_count: usize) -> Result<usize> {
        let token = self.peek();
        let count =
            self.consume_kind(TokenKind::Number).map_or(f64::NAN, |token| parse_number(token.text));
        check_integer_range("", count, min_count, MAX_WIDTH).map_err(|_| {
            query_error!(
                self.text,
                token.span(),
                "expected-count",
                "expected a whole number from {low} to {high}",
                low = min_count,
                high = MAX_WIDTH
            )
        })
    }

    /// Parses a non-empty, comma-separated list.
    pub fn parse_list<T>(&mut self, parse_item: ParseFn<'a, T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while items.is_empty() || self.try_consume(",") {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    /// Runs `parse_rule` one level deeper. `MAX_DEPTH` prevents stack overflow in later tree
    /// traversals.
    pub fn parse_nested<T>(&mut self, parse_rule: ParseFn<'a, T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(query_error!(
                self.text,
                self.peek().span(),
                "too-deep",
                "a query may have at most {most} levels of nesting",
                most = MAX_DEPTH
            ));
        }
        self.depth += 1;
        let result = parse_rule(self);
        self.depth -= 1;
        result
    }
}
