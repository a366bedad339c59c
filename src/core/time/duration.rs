//! Parsing and unit conversion of durations.

use super::{Time, TimeUnit};
use crate::error::{Result, error};
use crate::host::parse_number;

/// Each unit's spellings, and its length in nanoseconds as `factor * 10^exponent`.
const UNITS: [(&str, u64, i32); 8] = [
    ("ns nanosecond nanoseconds", 1, 0),
    ("us µs microsecond microseconds", 1, 3),
    ("ms millisecond milliseconds", 1, 6),
    ("s sec secs second seconds", 1, 9),
    ("m min mins minute minutes", 6, 10),
    ("h hr hrs hour hours", 36, 11),
    ("d day days", 864, 11),
    ("w week weeks", 6048, 11),
];

/// A length of time. Without a unit, it is in the unit of the timestamps. A
/// `Timescale` converts it to that unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duration {
    /// With a unit, this is milliseconds.
    number: f64,
    /// The exact value as `digits * 10^exponent`, in nanoseconds if `has_unit`. `None` for a
    /// unitless non-integer.
    exact: Option<(u64, i32)>,
    has_unit: bool,
}

impl Duration {
    /// The zero duration.
    pub const ZERO: Self = Self { number: 0.0, exact: Some((0, 0)), has_unit: false };

    /// A unitless duration. Returns an error that names the option `name` unless `value` is finite
    /// and at least 0.
    pub fn from_number(name: &str, value: f64) -> Result<Self> {
        if !(value >= 0.0 && value.is_finite()) {
            return Err(error!(
                Range,
                "duration-range",
                "{name} must be a finite duration of 0 or more, got {value}",
                name,
                value
            ));
        }
        let is_integer = value.trunc() == value && value < i64::MAX as f64;
        let exact = is_integer.then(|| strip_trailing_zeros(value as u64, 0));
        Ok(Self { number: value, exact, has_unit: false })
    }

    /// A unitless duration that preserves every digit of `integer`.
    pub fn from_integer(name: &str, integer: i64) -> Result<Self> {
        let exact = Some(strip_trailing_zeros(integer.unsigned_abs(), 0));
        Ok(Self { exact, ..Self::from_number(name, integer as f64)? })
    }

    /// Reads a number with a unit, such as `5m` or `1.5 hours`.
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        let unit_start =
            value.trim_end_matches(|last: char| last.is_ascii_alphabetic() || last == 'µ').len();
        let (amount, unit) = value.split_at(unit_start);
        Self::from_parts(amount.trim(), Some(unit)).ok_or_else(|| {
            error!(
                Range,
                "duration-text",
                "{name} must be a number, or text such as \"5m\" with a unit of ns, us, ms, s, m, h, d or w, got \"{value}\"",
                name,
                value
            )
        })
    }

    /// Whether `word` names a unit, in any letter case.
    pub fn is_unit(word: &str) -> bool {
        find_unit(word).is_some()
    }

    /// Reads an unsigned decimal and its unit without rounding in between.
    pub fn from_parts(amount: &str, unit: Option<&str>) -> Option<Self> {
        let (digits, exponent) = parse_decimal(amount)?;
        let (factor, power) = unit.map_or(Some((1, 0)), find_unit)?;
        let duration = Self::new(digits.checked_mul(factor)?, exponent + power, unit.is_some());
        duration.number.is_finite().then_some(duration)
    }

    fn new(digits: u64, exponent: i32, has_unit: bool) -> Self {
        let (digits, exponent) = strip_trailing_zeros(digits, exponent);
        let number = round_to_f64(digits, if has_unit { exponent - 6 } else { exponent });
        let exact = (has_unit || exponent >= 0).then_some((digits, exponent));
        Self { number, exact, has_unit: has_unit && digits > 0 }
    }

    /// Whether the duration has a unit. Always false for zero.
    pub fn has_unit(self) -> bool {
        self.has_unit
    }

    /// The length in milliseconds if the duration has a unit, and otherwise the unitless number.
    pub fn number(self) -> f64 {
        self.number
    }

    /// The length in `unit`, for number timestamps.
    pub fn as_number(self, unit: TimeUnit) -> f64 {
        match self.exact {
            Some((digits, exponent)) if self.has_unit => {
                round_to_f64(digits, exponent - unit.exponent())
            }
            _ => self.number,
        }
    }

    /// The length in `unit`, for integer timestamps. Returns an error that names `name` unless it
    /// is an integer.
    pub fn as_integer(self, name: &str, unit: TimeUnit) -> Result<i64> {
        self.to_scaled_integer(if self.has_unit { unit.exponent() } else { 0 }).ok_or_else(|| {
            error!(
                Range,
                "duration-not-whole",
                "with bigint times, {name} must be whole and below 2^63, got {value}",
                name,
                value = self.as_number(unit)
            )
        })
    }

    /// The length for date timestamps, exact if it is an integer number of nanoseconds.
    pub fn to_date_span(self) -> Time {
        let number = Time::Number(self.number);
        let exact = match self.to_scaled_integer(0) {
            Some(nanoseconds) if self.has_unit => nanoseconds.into(),
            _ => number.nanoseconds(),
        };
        Some(Time::from_nanoseconds(exact))
            .filter(|exact| exact.to_f64() == self.number)
            .unwrap_or(number)
    }

    /// The exact value divided by `10^shift`, if that is an integer.
    fn to_scaled_integer(self, shift: i32) -> Option<i64> {
        let (digits, exponent) = self.exact?;
        let power = 10u64.checked_pow((exponent - shift).try_into().ok()?)?;
        digits.checked_mul(power)?.try_into().ok()
    }
}

impl From<std::time::Duration> for Duration {
    fn from(duration: std::time::Duration) -> Self {
        match u64::try_from(duration.as_nanos()) {
            Ok(nanoseconds) => Self::new(nanoseconds, 0, true),
            // Over five centuries, where a fraction of a second no longer fits.
            Err(_) => Self::new(duration.as_secs(), 9, true),
        }
    }
}

/// Moves trailing zeros into the exponent, so that equal lengths are equal however they are written.
fn strip_trailing_zeros(mut digits: u64, mut exponent: i32) -> (u64, i32) {
    if digits == 0 {
        return (0, 0);
    }
    while digits.is_multiple_of(10) {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    (digits, exponent)
}

fn round_to_f64(digits: u64, exponent: i32) -> f64 {
    parse_number(&format!("{digits}e{exponent}"))
}

fn find_unit(word: &str) -> Option<(u64, i32)> {
    // "1M" is a month in pandas and elsewhere, so it must not pass for a minute.
    let matches_word =
        |names: &str| word != "M" && names.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    UNITS
        .iter()
        .find(|(names, ..)| matches_word(names))
        .map(|&(_, factor, exponent)| (factor, exponent))
}

/// Splits text such as `1.25e3` into digits and a power of ten.
fn parse_decimal(text: &str) -> Option<(u64, i32)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (integer_part, fraction) = mantissa.split_once(['.']).unwrap_or((mantissa, ""));
    let exponent =
        i32::from(exponent.parse::<i16>().ok()?) - i32::from(i16::try_from(fraction.len()).ok()?);
    Some(([integer_part, fraction].concat().parse().ok()?, exponent))
}
