//! The value of a field or a result column.

use super::argsort;
use crate::error::Detail;
use crate::host::{format_date, format_number};
use crate::time::Time;
use std::hash::{BuildHasher, Hash, Hasher};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{cmp::Ordering, fmt, mem, sync::Arc};

/// A field's value, or an aggregate's.
///
/// Equality and order are those of grouping: total, with `Null` equal to itself and `1` equal to
/// the integer `1`.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Missing.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A number. In a tuple, NaN is stored as `Null`.
    Number(f64),
    /// An integer: JavaScript's bigint.
    Integer(i64),
    /// Milliseconds since 1970, and fewer than a million nanoseconds more.
    Date(f64, u32),
    /// A time field given as ISO 8601 text. It compares as a date, and is returned as the original
    /// text.
    IsoTime(Arc<(Time, Arc<str>)>),
    /// Text.
    Text(Arc<str>),
    /// Keys and values, sorted by key: the result of `frequency`.
    Map(Arc<[(Value, Value)]>),
    /// The count below the first bin, each bin's count, and the count above the last.
    Histogram(Arc<[u64]>),
    /// Every field of a tuple, for `*`. Equality ignores field order and missing fields.
    Record(Arc<[(Arc<str>, Value)]>),
}

/// Integers up to this magnitude are exact as `f64`.
pub(crate) const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// A query copies a longer text if its state outlives the tuple, so that `memoryLimit` can attribute
/// the bytes to it. A shorter one is small beside the state of its group, and stays shared.
pub(crate) const MAX_SHARED_TEXT_BYTES: usize = 64;

impl Value {
    /// Whether the value is missing.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The number, if the value is a `Number`.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The text of a `Text` or an `IsoTime`.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::IsoTime(time) => Some(&time.1),
            _ => None,
        }
    }

    /// The instant of a `Date` or an `IsoTime`.
    pub fn as_date(&self) -> Option<Time> {
        match self {
            Self::Date(milliseconds, nanoseconds) => Some(Time::date(*milliseconds, *nanoseconds)),
            Self::IsoTime(time) => Some(time.0),
            _ => None,
        }
    }

    /// Like `clone`, with no call for numbers and texts.
    #[inline(always)]
    pub(crate) fn clone_fast(&self) -> Self {
        match self {
            Self::Number(number) => Self::Number(*number),
            Self::Text(text) => Self::Text(text.clone()),
            _ => self.clone(),
        }
    }

    /// Sets the value to `Null`, with no call for numbers and texts.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        match self {
            Self::Null | Self::Number(_) => mem::forget(mem::take(self)),
            Self::Text(_) => {
                if let Self::Text(text) = mem::take(self) {
                    drop(text);
                }
            }
            _ => *self = Self::Null,
        }
    }

    /// Like `clone_from`, with no call for numbers and texts.
    #[inline(always)]
    pub(crate) fn assign(&mut self, source: &Self) {
        match (&mut *self, source) {
            (Self::Number(target), Self::Number(number)) => *target = *number,
            (Self::Text(target), Self::Text(text)) => *target = text.clone(),
            (Self::Null, Self::Text(text)) => {
                mem::forget(mem::replace(self, Self::Text(text.clone())))
            }
            _ => self.assign_slow_path(source),
        }
    }

    #[inline(never)] // Limits code size.
    fn assign_slow_path(&mut self, source: &Self) {
        self.clear();
        mem::forget(mem::replace(self, source.clone_fast()));
    }

    /// Replaces a text of over `max_shared_bytes` with a copy, which is charged to the current account.
    #[inline(never)] // Limits code size.
    pub(crate) fn unshare_text(&mut self, max_shared_bytes: usize) {
        if let Self::Text(text) = self
            && text.len() > max_shared_bytes
        {
            *text = Arc::from(&**text);
        }
    }

    /// Like `==`, with no call for numbers.
    #[inline(always)]
    pub(crate) fn eq_fast(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) if !left.is_nan() => left == right,
            _ => self.equals(other),
        }
    }

    #[inline(never)] // Limits code size.
    pub(crate) fn from_time(time: Time, is_date: bool) -> Self {
        match time {
            Time::Integer(time) => Self::Integer(time),
            _ if is_date => Self::Date(time.parts().0, time.parts().1),
            _ => Self::Number(time.to_f64()),
        }
    }

    /// The size of the value's heap data, counting `bytes_per_value` for each nested value.
    #[inline]
    pub(crate) fn heap_bytes(&self, bytes_per_value: u64) -> u64 {
        match self {
            Self::Number(_) => 0,
            Self::Text(text) => text.len() as u64,
            _ => self.heap_bytes_slow_path(bytes_per_value),
        }
    }

    fn heap_bytes_slow_path(&self, bytes_per_value: u64) -> u64 {
        match self {
            Self::IsoTime(time) => time.1.len() as u64,
            Self::Map(entries) => entries
                .iter()
                .map(|(key, _)| 2 * bytes_per_value + key.heap_bytes(bytes_per_value))
                .sum(),
            Self::Histogram(counts) => bytes_per_value * counts.len() as u64,
            Self::Record(fields) => fields
                .iter()
                .map(|(_, value)| bytes_per_value + value.heap_bytes(bytes_per_value))
                .sum(),
            _ => 0,
        }
    }

    fn type_rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Number(_) | Self::Integer(_) => 2,
            Self::Date(..) | Self::IsoTime(_) => 3,
            Self::Text(_) => 4,
            Self::Map(_) => 5,
            Self::Histogram(_) => 6,
            Self::Record(_) => 7,
        }
    }

    fn equals(&self, other: &Self) -> bool {
        if let (Self::Text(left), Self::Text(right)) = (self, other) {
            return Arc::ptr_eq(left, right) || left == right;
        }
        if let (Self::Record(left), Self::Record(right)) = (self, other)
            && left.iter().zip(&**right).any(|(left, right)| left.0 == right.0 && left.1 != right.1)
        {
            return false;
        }
        self.cmp(other).is_eq()
    }

    fn compute_hash(&self) -> u64 {
        let hasher = rustc_hash::FxBuildHasher;
        match self {
            Self::Null => 0,
            Self::Bool(boolean) => u64::from(*boolean),
            Self::Number(number) => hash_number(*number),
            Self::Integer(integer) => integer.cast_unsigned(),
            Self::Date(milliseconds, _) => hash_number(milliseconds.floor()),
            Self::IsoTime(time) => hash_number(time.0.to_milliseconds()),
            Self::Text(text) => hasher.hash_one(text),
            Self::Map(entries) => hasher.hash_one(entries),
            Self::Histogram(counts) => hasher.hash_one(counts),
            Self::Record(fields) => (fields.iter().filter(|field| !field.1.is_null()))
                .fold(0, |sum, field| hasher.hash_one(field).wrapping_add(sum)),
        }
    }
}

/// A whole number must hash like the integer that it equals.
fn hash_number(number: f64) -> u64 {
    let integer = number as i64;
    if integer as f64 == number || number.is_nan() {
        integer.cast_unsigned()
    } else {
        number.to_bits()
    }
}

fn compare_numbers(left: f64, right: f64) -> Ordering {
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}

fn compare_mixed(integer: i64, number: f64) -> Ordering {
    compare_numbers(integer as f64, number).then_with(|| i128::from(integer).cmp(&(number as i128)))
}

fn sorted_non_null_fields(
    fields: &[(Arc<str>, Value)],
) -> impl Iterator<Item = &(Arc<str>, Value)> {
    let order = argsort(fields.len(), &|left, other| fields[left].0.cmp(&fields[other].0));
    order.into_iter().map(|index| &fields[index]).filter(|field| !field.1.is_null())
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Number(left), Self::Number(right)) => compare_numbers(*left, *right),
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            (Self::Integer(left), Self::Number(right)) => compare_mixed(*left, *right),
            (Self::Number(left), Self::Integer(right)) => compare_mixed(*right, *left).reverse(),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Map(left), Self::Map(right)) => left.cmp(right),
            (Self::Histogram(left), Self::Histogram(right)) => left.cmp(right),
            (Self::Record(left), Self::Record(right)) => {
                sorted_non_null_fields(left).cmp(sorted_non_null_fields(right))
            }
            _ => (self.as_date().zip(other.as_date()))
                .and_then(|(left, right)| left.partial_cmp(&right))
                .unwrap_or_else(|| self.type_rank().cmp(&other.type_rank())),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.eq_fast(other)
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.as_number().map_or_else(|| self.compute_hash(), hash_number));
    }
}

/// Formats the value as a literal, truncated for use in error messages.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => formatter.write_str("null"),
            Self::Bool(boolean) => formatter.write_str(if *boolean { "true" } else { "false" }),
            Self::Number(number) => formatter.write_str(&format_number(*number)),
            Self::Integer(integer) => write!(formatter, "{integer}n"),
            Self::Date(milliseconds, _) => formatter.write_str(&format_date(*milliseconds)),
            Self::IsoTime(time) => formatter.write_str(&time.1),
            Self::Text(text) => {
                let (prefix, rest) = text.split_at(text.floor_char_boundary(60));
                write!(formatter, "\"{prefix}{}\"", if rest.is_empty() { "" } else { "…" })
            }
            Self::Map(_) => formatter.write_str("frequency(…)"),
            Self::Histogram(_) => formatter.write_str("histogram(…)"),
            Self::Record(_) => formatter.write_str("*"),
        }
    }
}

impl From<&Value> for Detail {
    fn from(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(*number),
            Value::Integer(integer) => Self::Integer(*integer),
            Value::Date(milliseconds, _) => Self::Date(*milliseconds),
            _ => Self::Text(value.to_string()),
        }
    }
}

impl From<f64> for Value {
    /// NaN is missing.
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Self {
        Self::Bool(boolean)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<SystemTime> for Value {
    fn from(time: SystemTime) -> Self {
        let nanoseconds = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        Self::from_time(Time::from_nanoseconds(nanoseconds), true)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_equal_hash(left: Value, other: Value) {
        assert_eq!(left, other);
        assert_eq!(left.compute_hash(), other.compute_hash());
    }

    #[test]
    fn equal_values_have_equal_hashes() {
        assert_equal_hash(3.0.into(), 3i64.into());
        assert_equal_hash(0.0.into(), (-0.0).into());
        let iso_time = (Time::date(1.0, 500), "1970-01-01T00:00:00.0010005Z".into());
        assert_equal_hash(Value::Date(1.0, 500), Value::IsoTime(iso_time.into()));
        let field = |name: &str, value: Value| (name.into(), value);
        assert_equal_hash(
            Value::Record([field("a", 1.into()), field("b", "x".into())].into()),
            Value::Record(
                [field("c", Value::Null), field("b", "x".into()), field("a", 1.into())].into(),
            ),
        );
    }

    #[test]
    fn integers_compare_exactly_above_2_pow_53() {
        let max_exact = MAX_EXACT_INTEGER.cast_signed();
        assert!(Value::Integer(max_exact + 1) > Value::Number(max_exact as f64));
    }
}
