//! The lexer: splits any text into words, numbers, quoted strings and punctuation.

use super::Span;

/// Words that are names only in double quotes.
const RESERVED_WORDS: &str =
    "select from where group having as and or not is in between null true false";

/// Words that may follow a stream or an expression, here or in other kinds of SQL.
const CLAUSE_KEYWORDS: &str = "join inner cross left right full outer natural on using order limit \
    offset fetch union range rows tumble session when then else end asc desc like";

const OTHER_KEYWORDS: &str =
    "istream dstream rstream by now unbounded partition slide distinct case";

/// Ordered for longest match.
const SYMBOLS: &str = "== != <> <= >= = < > + - * / % ( ) [ ] , . ;";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A quoted identifier, or any word that the parser has not classified.
    Name,
    Keyword,
    Function,
    Unit,
    Number,
    Text,
    Symbol,
    Comment,
    Space,
    /// A character that the language does not use, or a quote that is never closed.
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
    /// The source text, with symbols normalized to ASCII.
    pub text: &'a str,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        self.start..self.end
    }

    /// Returns true if the token equals the keyword or symbol `text`, ignoring case.
    pub fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Returns true if the token equals any of the space-separated `texts`.
    pub fn is_any(self, texts: &str) -> bool {
        texts.split(' ').any(|text| self.is(text))
    }

    /// Its text without quotes. A doubled quote stands for itself.
    pub fn unquoted_text(self) -> String {
        match self.kind {
            TokenKind::Text => self.text[1..self.text.len() - 1].replace("''", "'"),
            TokenKind::Name if !self.is_word() => {
                self.text[1..self.text.len() - 1].replace("\"\"", "\"")
            }
            _ => self.text.into(),
        }
    }

    pub(super) fn is_trivia(self) -> bool {
        matches!(self.kind, TokenKind::Space | TokenKind::Comment)
    }

    pub(super) fn is_word(self) -> bool {
        self.kind == TokenKind::Name && !self.text.starts_with('"')
    }

    pub(super) fn is_name(self) -> bool {
        self.kind == TokenKind::Name && !self.is_any(RESERVED_WORDS)
    }

    /// Returns true if the token is an identifier even where a clause could begin.
    pub(super) fn is_non_keyword_name(self) -> bool {
        self.is_name() && !self.is_any(CLAUSE_KEYWORDS)
    }

    /// Returns true if the token is a keyword in any context.
    pub(super) fn is_keyword(self) -> bool {
        [RESERVED_WORDS, CLAUSE_KEYWORDS, OTHER_KEYWORDS].iter().any(|words| self.is_any(words))
    }

    /// Returns true if the token can start an expression but cannot directly follow a column name.
    pub(super) fn begins_operand(self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Text)
            || self.is_non_keyword_name()
            || self.is_any("( true false null")
    }
}

pub fn lex(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, &text[end..]);
        let (kind, length) = scan_token(rest, rest.chars().next()?);
        end += length;
        Some(Token { kind, start, end, text: normalize_punctuation(&rest[..length]) })
    })
}

/// Maps full-width brackets and commas to ASCII.
fn normalize_punctuation(text: &str) -> &str {
    match text {
        "（" => "(",
        "）" => ")",
        "，" => ",",
        "［" => "[",
        "］" => "]",
        _ => text,
    }
}

/// The kind and length of the token that `text` starts with.
fn scan_token(text: &str, first_character: char) -> (TokenKind, usize) {
    let prefix_length =
        |predicate: fn(char) -> bool| text.len() - text.trim_start_matches(predicate).len();
    let length = first_character.len_utf8();
    match first_character {
        '\'' => scan_quoted(text, TokenKind::Text),
        '"' => scan_quoted(text, TokenKind::Name),
        _ if first_character.is_whitespace() => {
            (TokenKind::Space, prefix_length(char::is_whitespace))
        }
        _ if text.starts_with("--") => (TokenKind::Comment, prefix_length(|next| next != '\n')),
        _ => {
            if let Some(length) = scan_number(text.as_bytes()) {
                (TokenKind::Number, length)
            } else if is_name_character(first_character) {
                (TokenKind::Name, prefix_length(is_name_character))
            } else if let Some(symbol) = SYMBOLS.split(' ').find(|symbol| text.starts_with(symbol))
            {
                (TokenKind::Symbol, symbol.len())
            } else if normalize_punctuation(&text[..length]).len() < length {
                (TokenKind::Symbol, length)
            } else {
                (TokenKind::Invalid, length)
            }
        }
    }
}

fn scan_quoted(text: &str, kind: TokenKind) -> (TokenKind, usize) {
    let (bytes, mut end) = (text.as_bytes(), 0);
    // A doubled quote is scanned as a closing quote followed by an opening one.
    while bytes.get(end) == Some(&bytes[0]) {
        match bytes[end + 1..].iter().position(|&byte| byte == bytes[0]) {
            Some(content_length) => end += content_length + 2,
            None => return (TokenKind::Invalid, text.len()),
        }
    }
    (kind, end)
}

/// The length of the unsigned decimal that `text` starts with.
fn scan_number(text: &[u8]) -> Option<usize> {
    let skip_digits = |offset: usize| {
        offset + text[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let skip_one_of = |offset: usize, allowed_bytes: &[u8]| {
        offset + usize::from(text.get(offset).is_some_and(|byte| allowed_bytes.contains(byte)))
    };
    let end = skip_digits(skip_one_of(skip_digits(0), b"."));
    if matches!(text[..end], [] | [b'.']) {
        return None;
    }
    let exponent_marker_end = skip_one_of(end, b"eE");
    let exponent_sign_end = skip_one_of(exponent_marker_end, b"+-");
    Some(if exponent_marker_end > end && skip_digits(exponent_sign_end) > exponent_sign_end {
        skip_digits(exponent_sign_end)
    } else {
        end
    })
}

/// Accepts letters and marks of any script, but not CJK punctuation.
fn is_name_character(character: char) -> bool {
    let is_punctuation = matches!(character, '\u{2010}'..='\u{206f}' | '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '\u{ff3b}'..='\u{ff3d}');
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && !character.is_whitespace() && !is_punctuation
}
