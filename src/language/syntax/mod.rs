//! The query language: a lexer (`token`), and a recursive-descent `parser` that builds the `ast`.
//!
//! The parser uses lookahead and never backtracks, so the first error is final. Only a few words
//! are reserved. The others are keywords only where no identifier is valid, so that columns may be
//! called `end`, `order` or `session`.

mod ast;
mod call;
mod error;
mod expression;
mod parser;
mod statement;
mod token;
mod window;

pub use ast::*;
pub use error::{attach_span, query_error};
pub use token::{Token, TokenKind};

use crate::error::{Result, error};
use parser::Parser;

/// The maximum length of a query, in UTF-16 code units.
const MAX_QUERY_LENGTH: usize = 10_000;

pub fn parse(text: &str) -> Result<Statement> {
    if is_too_long(text) {
        return Err(error!(
            Query { position: MAX_QUERY_LENGTH },
            "query-too-long",
            "a query may have at most {most} characters",
            most = MAX_QUERY_LENGTH
        ));
    }
    Parser::new(text).parse_statement()
}

/// Tokenizes any `text`. The parser classifies words up to the first error, and the rest are
/// classified by their adjacent tokens.
#[cfg(target_arch = "wasm32")]
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut parser = Parser::new(text);
    if !is_too_long(text) {
        drop(parser.parse_statement());
    }
    let mut parsed_tokens = parser.into_tokens();
    token::lex(text)
        .filter_map(|token| if token.is_trivia() { Some(token) } else { parsed_tokens.next() })
        .collect()
}

/// Returns `name`, in double quotes if the query language requires them.
pub fn quote_name(name: &str) -> String {
    match token::lex(name).next() {
        Some(token) if token.text == name && token.is_word() && !token.is_keyword() => name.into(),
        _ => format!("\"{}\"", name.replace('"', "\"\"")),
    }
}

/// Converts a UTF-8 byte offset in `text` to a UTF-16 index.
pub fn to_utf16_position(text: &str, byte_offset: usize) -> usize {
    text[..byte_offset].encode_utf16().count()
}

fn is_too_long(text: &str) -> bool {
    text.encode_utf16().nth(MAX_QUERY_LENGTH).is_some()
}
