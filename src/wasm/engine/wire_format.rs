//! The wire format between Rust and `www/lib/engine`: a list of `f64`, so that one call carries a
//! whole batch or many reports. A number encodes itself. Any other value is NaN, one of these tags,
//! and the tag's payload. `wire-format.ts` has the same list.

pub const NULL: u32 = 0;
pub const FALSE: u32 = 1;
pub const TRUE: u32 = 2;
/// Payload: milliseconds since 1970.
pub const DATE: u32 = 3;
/// Payload: the low and the high 32 bits, both signed.
pub const INTEGER: u32 = 4;
/// Input payload: an index into the batch's strings. Output payload: a UTF-8 pointer and length.
pub const TEXT: u32 = 5;
/// Payload: a count, then each field's name and value.
pub const OBJECT: u32 = 6;
/// This and the next four tags occur only in output.
pub const NAN: u32 = 7;
/// Payload: a count, then each value.
pub const LIST: u32 = 8;
/// Payload: a count, then raw numbers, including NaN.
pub const NUMBERS: u32 = 9;
/// Payload: a count, then each key and value.
pub const MAP: u32 = 10;
/// Payload: the kind, code, details, message and position.
pub const ERROR: u32 = 11;
/// Only in input, where the text's length is added to it. Payload: its ASCII bytes, padded with zeros
/// to whole words.
pub const SHORT_TEXT: u32 = 12;
