//! Exact arithmetic on times.

use crate::decimal::to_scaled_integers;
use crate::error::Detail;
use std::{cmp::Ordering, fmt};

const NANOSECONDS_IN_MILLISECOND: i128 = 1_000_000;

/// A point in time, or a length of time in the same unit.
pub trait Instant: Copy + PartialOrd {
    /// Compares `now - self` with `span`, without rounding.
    fn compare_age(self, now: Self, span: Self) -> Ordering;
}

impl Instant for i64 {
    #[inline]
    fn compare_age(self, now: Self, span: Self) -> Ordering {
        i128::from(self).compare_age(now.into(), span.into())
    }
}

impl Instant for i128 {
    #[inline]
    fn compare_age(self, now: Self, span: Self) -> Ordering {
        (now - self).cmp(&span)
    }
}

impl Instant for f64 {
    #[inline]
    fn compare_age(self, now: Self, span: Self) -> Ordering {
        let mut excess = now - self - span;
        let tolerance = f64::EPSILON * 2.0 * (now.abs() + self.abs() + span);
        // Distinct decimals differ by more than the rounding error, so an `excess` of 0 is exact.
        if excess != 0.0 && excess.abs() <= tolerance {
            excess = compute_decimal_excess(self, now, span);
        }
        if excess < 0.0 {
            Ordering::Less
        } else if excess > 0.0 {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    }
}

#[cold]
fn compute_decimal_excess(time: f64, now: f64, span: f64) -> f64 {
    let numbers = [time, now, span];
    let [time, now, span] = to_scaled_integers(numbers).map_or(numbers, |(decimals, _)| decimals);
    now - time - span
}

/// A time, or a length of time. Integers are never mixed with the other two.
#[derive(Clone, Copy, Debug)]
pub enum Time {
    /// A finite number. A date is its milliseconds since 1970.
    Number(f64),
    /// An integer: JavaScript's bigint.
    Integer(i64),
    /// A date between two milliseconds, which no `f64` could hold: the earlier millisecond, and 1 to
    /// 999,999 nanoseconds more.
    Precise(f64, u32),
}

impl Time {
    /// The date that is `nanoseconds`, fewer than a million, after a whole millisecond.
    #[inline]
    pub fn date(milliseconds: f64, nanoseconds: u32) -> Self {
        match nanoseconds {
            0 => Self::Number(milliseconds),
            _ => Self::Precise(milliseconds, nanoseconds),
        }
    }

    /// The inverse of [`Self::date`].
    #[inline]
    pub fn parts(self) -> (f64, u32) {
        match self {
            Self::Number(time) => (time, 0),
            Self::Integer(time) => (time as f64, 0),
            Self::Precise(milliseconds, nanoseconds) => (milliseconds, nanoseconds),
        }
    }

    /// The date that is this many nanoseconds after 1970.
    pub fn from_nanoseconds(nanoseconds: i128) -> Self {
        let milliseconds = nanoseconds.div_euclid(NANOSECONDS_IN_MILLISECOND);
        let rest = nanoseconds - milliseconds * NANOSECONDS_IN_MILLISECOND;
        Self::date(milliseconds as f64, rest as u32)
    }

    /// Converts milliseconds to the nearest nanosecond. An `Integer` is returned unchanged.
    pub fn nanoseconds(self) -> i128 {
        // Far beyond any date, and small enough for sums not to overflow.
        const MAX_MILLISECONDS: f64 = 1e30;
        if let Self::Integer(time) = self {
            return time.into();
        }
        let (time, nanoseconds) = self.parts();
        let whole_milliseconds = time.floor();
        let ([digits], scale) = to_scaled_integers([time]).unwrap_or(([time], 1.0));
        let fraction =
            ((digits - whole_milliseconds * scale) / scale * 1e6).round_ties_even() as u32;
        whole_milliseconds.clamp(-MAX_MILLISECONDS, MAX_MILLISECONDS) as i128
            * NANOSECONDS_IN_MILLISECOND
            + i128::from(fraction + nanoseconds)
    }

    /// Whether this is an `Integer`.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Integer(_))
    }

    /// Whether this is a date with sub-millisecond precision.
    pub fn is_precise(self) -> bool {
        matches!(self, Self::Precise(..))
    }

    /// The nearest number.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Precise(milliseconds, nanoseconds) if milliseconds.abs() < 9e9 => {
                (milliseconds * 1e6 + f64::from(nanoseconds)) / 1e6
            }
            Self::Precise(milliseconds, nanoseconds) => milliseconds + f64::from(nanoseconds) / 1e6,
            _ => self.parts().0,
        }
    }

    /// The millisecond that a date is in, which is all that a JavaScript `Date` holds.
    pub fn to_milliseconds(self) -> f64 {
        self.parts().0.floor()
    }

    /// Adds `span`. Integers saturate.
    pub fn plus(self, span: Self) -> Self {
        self.add_signed(span, 1)
    }

    /// Subtracts `span`. Integers saturate.
    pub fn minus(self, span: Self) -> Self {
        self.add_signed(span, -1)
    }

    /// The time elapsed since `earlier`.
    pub fn since(self, earlier: Self) -> Self {
        self.minus(earlier)
    }

    fn add_signed(self, span: Self, sign: i8) -> Self {
        let exact = || self.nanoseconds() + span.nanoseconds() * i128::from(sign);
        match (self, span) {
            (Self::Integer(_), Self::Integer(_)) => {
                Self::Integer(exact().clamp(i64::MIN.into(), i64::MAX.into()) as i64)
            }
            (Self::Precise(..), _) | (_, Self::Precise(..)) => Self::from_nanoseconds(exact()),
            (_, Self::Number(0.0)) => self,
            _ => {
                let numbers = [self.to_f64(), span.to_f64()];
                let ([time, span], scale) = to_scaled_integers(numbers).unwrap_or((numbers, 1.0));
                Self::Number((time + span * f64::from(sign)) / scale)
            }
        }
    }
}

impl PartialOrd for Time {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(left), Self::Number(other)) => left.partial_cmp(other),
            (Self::Integer(left), Self::Integer(other)) => left.partial_cmp(other),
            (Self::Integer(_), _) | (_, Self::Integer(_)) => None,
            _ => Some(compare_precisely(*self, *other, Self::Number(0.0))),
        }
    }

    // These two are a single instruction for numbers, which going through an `Ordering` is not.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(other)) => left < other,
            _ => compare_slow_path(*self, *other).is_some_and(Ordering::is_lt),
        }
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(other)) => left <= other,
            _ => compare_slow_path(*self, *other).is_some_and(Ordering::is_le),
        }
    }
}

#[inline(never)] // So that `lt` and `le` stay small.
fn compare_slow_path(left: Time, other: Time) -> Option<Ordering> {
    left.partial_cmp(&other)
}

/// Compares `later - earlier` with `span`.
// Kept apart, so that comparing plain numbers is small enough to be inlined.
#[cold]
#[inline(never)]
fn compare_precisely(later: Time, earlier: Time, span: Time) -> Ordering {
    earlier.nanoseconds().compare_age(later.nanoseconds(), span.nanoseconds())
}

impl PartialEq for Time {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl Instant for Time {
    #[inline]
    fn compare_age(self, now: Self, span: Self) -> Ordering {
        match (self, now, span) {
            (Self::Number(time), Self::Number(now), Self::Number(span)) => {
                time.compare_age(now, span)
            }
            (Self::Integer(time), Self::Integer(now), Self::Integer(span)) => {
                time.compare_age(now, span)
            }
            _ => compare_precisely(now, self, span),
        }
    }
}

impl From<Time> for Detail {
    fn from(time: Time) -> Self {
        match time {
            Time::Integer(time) => Self::Integer(time),
            _ => Self::Number(time.to_f64()),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", Detail::from(*self), if self.is_integer() { "n" } else { "" })
    }
}
