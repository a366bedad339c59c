//! Syntax errors: the expected tokens, and alternatives to unsupported SQL constructs.

use super::parser::Parser;
use super::{Span, TokenKind, to_utf16_position};
use crate::error::{Detail, Error, ErrorKind};

/// Descriptions of the token classes that the grammar can expect. Any other is a keyword or a
/// symbol.
const TOKEN_DESCRIPTIONS: [(&str, &str); 15] = [
    ("end", "the end"),
    ("column", "a column"),
    ("stream", "a stream's name"),
    ("alias", "a name (in double quotes if it is a keyword)"),
    ("number", "a number"),
    ("text", "'text'"),
    ("function", "a function"),
    ("operator", "an operator"),
    ("window", "a [window]"),
    ("length", "a length of time, such as 10 or 5 MINUTES"),
    ("unit", "a unit from NANOSECONDS to WEEKS"),
    ("p", "p, a number from 0 to 1"),
    ("low", "low, a finite number"),
    ("high", "high, a finite number above low"),
    ("bins", "bins, a whole number from 1 to 10000"),
];

/// An unsupported SQL construct: its error code, and a message with the alternative.
pub struct UnsupportedSyntax(&'static str, &'static str);

pub const OVER: UnsupportedSyntax = UnsupportedSyntax(
    "no-over",
    "there is no OVER here; the window goes after the stream, as in SELECT avg(x) FROM s [ROWS 3], or for each key, SELECT k, avg(x) FROM s [PARTITION BY k ROWS 3] GROUP BY k",
);
pub const DISTINCT: UnsupportedSyntax = UnsupportedSyntax(
    "no-distinct",
    "DISTINCT goes only in count(DISTINCT x); for distinct rows, group by their columns, as in SELECT k FROM s GROUP BY k",
);
pub const WINDOW_FUNCTION: UnsupportedSyntax = UnsupportedSyntax(
    "no-window-function",
    "there is no TUMBLE(…) or HOP here; write a window after the stream, as in FROM s [TUMBLE 5 MINUTES], [SESSION 5 MINUTES], or for HOP, [RANGE 5 MINUTES SLIDE 1 MINUTE] with closed \"left\". Each report has its window's end as its time",
);
pub const LAG: UnsupportedSyntax = UnsupportedSyntax(
    "no-lag",
    "there is no lag() or lead() here; a window of two rows has the previous value and the next, as in SELECT last(x) - first(x) FROM s [ROWS 2]",
);
pub const RANK: UnsupportedSyntax = UnsupportedSyntax(
    "no-rank",
    "there is no ROW_NUMBER or RANK here; for each window's top rows, end the query with ORDER BY x DESC LIMIT 3",
);
pub const TIME_BUCKET: UnsupportedSyntax = UnsupportedSyntax(
    "no-time-bucket",
    "there is no date_trunc() or time_bucket() here; to group by time, write FROM s [TUMBLE 5 MINUTES]",
);
pub const CUMULATE: UnsupportedSyntax = UnsupportedSyntax(
    "no-cumulate",
    "there is no CUMULATE here; a total that is never reset is FROM s [RANGE UNBOUNDED SLIDE 1 MINUTE]",
);
const WITH_TIES: UnsupportedSyntax = UnsupportedSyntax(
    "no-with-ties",
    "there is no WITH TIES here; LIMIT keeps at most its count of rows, so raise it, or add a key to ORDER BY that breaks the ties",
);
const OFFSET: UnsupportedSyntax = UnsupportedSyntax(
    "no-offset",
    "there is no OFFSET here; raise LIMIT, and skip the first rows of each report",
);
pub const GROUP_EXPRESSION: UnsupportedSyntax = UnsupportedSyntax(
    "no-group-expression",
    "GROUP BY takes only columns; to group by time, write FROM s [TUMBLE 5 MINUTES]",
);
pub const NOW: UnsupportedSyntax = UnsupportedSyntax(
    "no-now",
    "there is no now() here, since only tuples and advanceTo move the watermark; for the last five minutes, write FROM s [RANGE 5 MINUTES]",
);
pub const INTERVAL: UnsupportedSyntax = UnsupportedSyntax(
    "no-interval",
    "there is no INTERVAL here; a window has a plain length, as in [RANGE 5 MINUTES], and a date adds and subtracts in milliseconds",
);
pub const TOP: UnsupportedSyntax = UnsupportedSyntax(
    "no-top",
    "there is no TOP or FETCH here; end the query with ORDER BY x DESC LIMIT 3",
);
pub const NULLS_ORDER: UnsupportedSyntax = UnsupportedSyntax(
    "no-nulls-order",
    "there is no NULLS FIRST or LAST here; missing values come last, and ORDER BY x IS NOT NULL, x puts them first",
);
pub const MONTHS: UnsupportedSyntax = UnsupportedSyntax(
    "no-months",
    "months and years have no fixed length; write days, as in 30 DAYS, or group by a column that holds the month",
);
pub const CAPITAL_M: UnsupportedSyntax = UnsupportedSyntax(
    "ambiguous-unit",
    "M could be minutes or months; write 1 MINUTE for a minute, or 30 DAYS for about a month",
);
pub const CONDITIONAL: UnsupportedSyntax = UnsupportedSyntax(
    "no-conditional",
    "there is no FILTER or IF here; use CASE, as in sum(CASE WHEN x > 0 THEN 1 ELSE 0 END)",
);
pub const PARTITIONED_RANGE: UnsupportedSyntax = UnsupportedSyntax(
    "partitioned-range",
    "a time window holds the same tuples with or without PARTITION BY; for a result for each key, write SELECT k, avg(x) FROM s [RANGE 5] GROUP BY k",
);
pub const WINDOW_AFTER_ALIAS: UnsupportedSyntax = UnsupportedSyntax(
    "window-after-alias",
    "a window goes before its alias, as in FROM s [RANGE 5] AS a",
);
pub const BARE_WINDOW: UnsupportedSyntax = UnsupportedSyntax(
    "window-without-brackets",
    "a window goes in square brackets, as in FROM s [RANGE 5]",
);
pub const OTHER_JOIN: UnsupportedSyntax = UnsupportedSyntax(
    "no-outer-join",
    "the only join here is an inner join with ON, as in FROM a [RANGE 5] JOIN b [RANGE 5] ON a.id = b.id",
);
const SUBQUERY: UnsupportedSyntax = UnsupportedSyntax(
    "no-subquery",
    "a query has one SELECT, with no subquery, WITH or UNION; subscribe to one query, and push its rows to a stream that another reads",
);
const LIKE: UnsupportedSyntax = UnsupportedSyntax(
    "no-like",
    "there is no LIKE here; compare text with =, <, BETWEEN or IN ('a', 'b')",
);

/// Creates a query error at `span` of `text`: `query_error!(text, span, "code", "message {name}",
/// name)`.
#[macro_export]
macro_rules! query_error {
    ($text:expr, $span:expr, $($arguments:tt)*) => {
        $crate::syntax::attach_span($text, $span, $crate::error::error!(Range, $($arguments)*))
    };
}
pub use query_error;

/// Converts `error` to a query error at `span`.
pub fn attach_span(text: &str, span: Span, error: Error) -> Error {
    let details: Vec<_> = error.details().iter().map(|(name, detail)| (*name, detail)).collect();
    let kind = ErrorKind::Query { position: to_utf16_position(text, span.start) };
    Error::from_parts(kind, error.code(), &details, format_args!("{error}"))
        .with_detail("end", to_utf16_position(text, span.end))
}

impl Parser<'_> {
    /// Creates the error for an unsupported construct that starts at the next token.
    pub fn create_unsupported_error(
        &self,
        UnsupportedSyntax(code, message): UnsupportedSyntax,
    ) -> Error {
        let error = Error::from_parts(ErrorKind::Range, code, &[], format_args!("{message}"));
        attach_span(self.text, self.peek().span(), error)
    }

    /// Creates the error for a next token that is not in the space-separated `expected_tokens`.
    pub fn create_expected_error(&self, expected_tokens: &'static str) -> Error {
        let (token, previous_token) = (self.peek(), self.previous_token());
        let found = &self.text[token.span()];
        let found = &found[..found.floor_char_boundary(40)];
        let is_second_word = previous_token.is_word()
            && (token.is_word() && token.is_name() || token.kind == TokenKind::Number)
            && !token.is("with")
            && !expected_tokens.contains("window");
        let name = format!("{} {found}", previous_token.text);
        let (code, message_suffix) =
            if token.kind == TokenKind::Invalid && found.starts_with(['\'', '"']) {
                let end = token.end..token.end;
                return query_error!(
                    self.text,
                    end,
                    "unclosed-quote",
                    "expected a closing quote for {found}",
                    found
                );
            } else if let Some(ascii) = to_ascii_equivalent(found) {
                return query_error!(
                    self.text,
                    token.span(),
                    "wrong-character",
                    "write {ascii} in place of {found}",
                    ascii = ascii.to_string(),
                    found
                );
            } else if token.is("with") && self.peek_ahead(1).is("ties") {
                return self.create_unsupported_error(WITH_TIES);
            } else if token.is("offset") && self.peek_ahead(1).kind == TokenKind::Number {
                return self.create_unsupported_error(OFFSET);
            } else if token.is("union")
                || token.is("with") && expected_tokens == "SELECT"
                || token.is("select") && previous_token.is("(")
                || token.is("(") && self.peek_ahead(1).is("select")
            {
                return self.create_unsupported_error(SUBQUERY);
            } else if token.is_any("like ilike") {
                return self.create_unsupported_error(LIKE);
            } else if token.is("fetch") {
                return self.create_unsupported_error(TOP);
            } else if self.is_at_end() {
                ("expected-more", "but the query ends".into())
            } else if is_second_word {
                let hint = "a name with a space goes in double quotes, as in";
                (
                    "name-with-space",
                    format!("found \"{found}\"; {hint} \"{name}\", and text in single quotes"),
                )
            } else {
                ("expected", format!("found \"{found}\""))
            };
        let expected_tokens: Vec<_> = expected_tokens.split(' ').collect();
        let message = format_args!(
            "expected {}, {message_suffix}",
            describe_expected_tokens(&expected_tokens)
        );
        let error =
            Error::from_parts(ErrorKind::Range, code, &[("found", &Detail::from(found))], message);
        let error = if code == "name-with-space" { error.with_detail("name", name) } else { error };
        attach_span(self.text, token.span(), error.with_detail("expected", expected_tokens))
    }
}

fn describe_expected_tokens(expected_tokens: &[&str]) -> String {
    let mut list = String::new();
    for (index, &expected_token) in expected_tokens.iter().enumerate() {
        list += match index {
            0 => "",
            _ if index + 1 == expected_tokens.len() => " or ",
            _ => ", ",
        };
        match TOKEN_DESCRIPTIONS.iter().find(|(id, _)| *id == expected_token) {
            Some((_, description)) => list += description,
            None if expected_token.len() == 1 => list += &format!("\"{expected_token}\""),
            None => list += &expected_token.replace("_", " "),
        }
    }
    list
}

/// Maps punctuation from a word processor, a Chinese keyboard or another SQL dialect to ASCII.
fn to_ascii_equivalent(found: &str) -> Option<char> {
    Some(match found.chars().next()? {
        '‘' | '’' => '\'',
        '“' | '”' | '`' => '"',
        '【' => '[',
        '】' => ']',
        '、' => ',',
        '。' => '.',
        '（' | '）' | '，' => return None,
        full_width @ ('！'..='／' | '：'..='＠') => {
            char::from_u32(u32::from(full_width) - 0xfee0)?
        }
        _ => return None,
    })
}
