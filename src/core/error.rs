//! The error type. A call that returns an error has changed no state.
//!
//! An error is data: `code` identifies it, and `details` has the values that its message needs.
//! Both the English message and its translations are built from `details`.

use crate::host::{format_date, format_number};
use std::fmt;

/// The category of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A value of the wrong type.
    Type,
    /// A value out of range.
    Range,
    /// An error in a query's text.
    Query {
        /// The offset of the error, in UTF-16 code units from the start of the text.
        position: usize,
    },
    /// A tuple whose time is before the watermark.
    Late,
    /// A memory or output limit was reached.
    Limit,
}

/// One value in an error's details.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    /// A count, a limit or a number argument.
    Number(f64),
    /// A 64-bit integer argument, which is a bigint in JavaScript.
    Integer(i64),
    /// Milliseconds since 1970, which is a `Date` in JavaScript.
    Date(f64),
    /// A name, or a value as it was written. It is never a phrase that would need translating.
    Text(String),
    /// A list of details.
    List(Vec<Detail>),
}

impl fmt::Display for Detail {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => formatter.write_str(&format_number(*number)),
            Self::Integer(integer) => write!(formatter, "{integer}"),
            Self::Date(milliseconds) => formatter.write_str(&format_date(*milliseconds)),
            Self::Text(text) => formatter.write_str(text),
            Self::List(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                write!(formatter, "{}{item}", if index == 0 { "" } else { ", " })
            }),
        }
    }
}

impl From<f64> for Detail {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Detail {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<&str> for Detail {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Detail {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Detail>> From<Vec<T>> for Detail {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// An error with a kind, a code, details and an English message.
#[derive(Clone, Debug, PartialEq)]
// Boxed, so that a `Result` fits in a register.
pub struct Error(Box<ErrorData>);

#[derive(Clone, Debug, PartialEq)]
struct ErrorData {
    kind: ErrorKind,
    code: &'static str,
    details: Vec<(&'static str, Detail)>,
    message: String,
}

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The error's category.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The error's identifier, such as `"whole-number"`.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// The named values that the message is built from.
    pub fn details(&self) -> &[(&'static str, Detail)] {
        &self.0.details
    }

    /// The English message.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    #[cold]
    #[doc(hidden)]
    pub fn from_parts(
        kind: ErrorKind,
        code: &'static str,
        details: &[(&'static str, &Detail)],
        message: fmt::Arguments,
    ) -> Self {
        let details = details.iter().map(|&(name, detail)| (name, detail.clone())).collect();
        Self(Box::new(ErrorData { kind, code, details, message: fmt::format(message) }))
    }

    /// Adds a detail that the message does not quote.
    #[doc(hidden)]
    pub fn with_detail(mut self, name: &'static str, detail: impl Into<Detail>) -> Self {
        self.0.details.push((name, detail.into()));
        self
    }

    #[cold]
    #[doc(hidden)]
    pub fn out_of_memory() -> Self {
        error!(
            Limit,
            "out-of-memory",
            "out of memory: dispose of windows, engines or queries that are no longer needed"
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from a kind, a code, an English message and the details: `error!(Range,
/// "whole-number", "{name} must be whole", name = option.name)`. The message can interpolate only
/// the details, so a translation has every value that it needs.
#[macro_export]
macro_rules! error {
    ($kind:ident $({ $($field:tt)* })?, $code:literal, $message:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        let kind = $crate::ErrorKind::$kind $({ $($field)* })?;
        let ($($name,)*) = ($($crate::Detail::from($crate::error::error!(@first $($value,)? $name)),)*);
        let details = [$((stringify!($name), &$name)),*];
        $crate::Error::from_parts(kind, $code, &details, format_args!(concat!($message) $(, $name = $name)*))
    }};
    (@first $first:expr $(, $other:expr)?) => { $first };
}
pub use error;

/// Converts `value` to an integer in `low..=high`, or returns an error that names the option
/// `name`.
pub fn check_integer_range(name: &str, value: f64, low: usize, high: usize) -> Result<usize> {
    if value >= low as f64 && value <= high as f64 && value.trunc() == value {
        return Ok(value as usize);
    }
    Err(error!(
        Range,
        "whole-number",
        "{name} must be a whole number from {low} to {high}, got {value}",
        name,
        low,
        high,
        value
    ))
}
