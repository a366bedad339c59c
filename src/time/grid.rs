//! The edges of periodic windows.
//!
//! Subtracting a range from a window's end rounds, and could leave a gap or an overlap between
//! adjacent windows. Both bounds are therefore computed from the window's index, by one formula.

use super::Time;
use crate::decimal::to_scaled_integers;

/// Windows that end at each `origin + k * slide`.
///
/// ```
/// use sliding_window_lab::time::{Grid, Time};
///
/// let frame = Time::Number(1000.0 / 60.0);
/// let grid = Grid::new(Time::Number(0.0), frame, Some(frame));
/// let end = grid.next_end(Time::Number(100.0), false).unwrap();
/// let following = grid.next_end(end, false).unwrap();
/// assert_eq!(grid.window_start(following), Some(end));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    range: Option<Time>,
    ends: Ticks,
    starts: Ticks,
}

/// The times `origin + k * slide`.
#[derive(Clone, Copy, Debug)]
enum Ticks {
    /// Of integers, or of dates in nanoseconds.
    Integer {
        origin: i128,
        slide: i128,
        is_date: bool,
    },
    Decimal(DecimalTicks),
}

/// Tick `k` is `(origin + (k - index_offset) * slide) / scale`, which is exact for short decimals.
#[derive(Clone, Copy, Debug)]
struct DecimalTicks {
    origin: f64,
    slide: f64,
    scale: f64,
    index_offset: f64,
}

impl Grid {
    /// `slide` must be above 0. `range` is `None` for windows with no lower bound.
    pub fn new(origin: Time, slide: Time, range: Option<Time>) -> Self {
        let is_date = origin.is_precise() || slide.is_precise();
        let (ends, starts);
        if slide.is_integer() || is_date || range.is_some_and(Time::is_precise) {
            let (origin, is_date) = (origin.nanoseconds(), !slide.is_integer());
            let ticks =
                |origin| Ticks::Integer { origin, slide: slide.nanoseconds().max(1), is_date };
            (ends, starts) = (ticks(origin), ticks(origin - range.map_or(0, Time::nanoseconds)));
        } else {
            let (slide, range) = (slide.to_f64(), range.map_or(0.0, Time::to_f64));
            let mut origin = origin.to_f64();
            if slide <= ulp(origin) {
                origin %= slide;
            }
            let ticks = DecimalTicks::new(origin, slide);
            let index_offset = (range / slide).round_ties_even();
            let is_multiple = (range - index_offset * slide).abs() <= range * f64::EPSILON * 2.0;
            ends = Ticks::Decimal(ticks);
            starts = Ticks::Decimal(match is_multiple {
                true => DecimalTicks { index_offset, ..ticks },
                false => {
                    let first = Time::Number(origin).minus(Time::Number(range));
                    DecimalTicks::new(first.to_f64(), slide)
                }
            });
        }
        Self { range, ends, starts }
    }

    /// The first window's end after `time`, or at it if `inclusive`. `None` when that is past the
    /// last time that can be represented.
    pub fn next_end(&self, time: Time, inclusive: bool) -> Option<Time> {
        self.ends.next(time, inclusive)
    }

    /// Like [`Self::next_end`], for window starts.
    pub fn next_start(&self, time: Time, inclusive: bool) -> Option<Time> {
        self.range.and_then(|_| self.starts.next(time, inclusive))
    }

    /// The start of the window that ends at `end`, or `None` if it is unbounded or not
    /// representable.
    pub fn window_start(&self, end: Time) -> Option<Time> {
        let range = self.range?;
        let (ends, starts) = match (self.ends, self.starts) {
            (Ticks::Decimal(ends), Ticks::Decimal(starts)) => (ends, starts),
            _ => {
                return integer_to_time(end.nanoseconds() - range.nanoseconds(), !end.is_integer());
            }
        };
        let (end, range) = (end.to_f64(), range.to_f64());
        let start = match ends.next_tick_index(end, true) {
            _ if range == 0.0 => end,
            Some(tick_index) => starts.tick(tick_index),
            None => (end - range).min(end.next_down()),
        };
        start.is_finite().then_some(Time::Number(start))
    }

    /// The index `k` of the first window that ends at or after `time`.
    pub(crate) fn find_index(&self, time: Time) -> Option<f64> {
        match self.ends {
            Ticks::Integer { origin, slide, .. } => {
                Some(-(origin - time.nanoseconds()).div_euclid(slide) as f64)
            }
            Ticks::Decimal(ticks) => ticks.next_tick_index(time.to_f64(), true),
        }
    }

    /// The end of the window with the index `k`.
    pub(crate) fn compute_end(&self, k: f64) -> Option<Time> {
        match self.ends {
            Ticks::Integer { origin, slide, is_date } => {
                integer_to_time(slide.checked_mul(k as i128)?.checked_add(origin)?, is_date)
            }
            Ticks::Decimal(ticks) => Some(Time::Number(ticks.tick(k))),
        }
    }

    /// The length of the slices that tile every window: the greatest common divisor of `range` and
    /// `slide`.
    pub(crate) fn compute_slice_length(range: Time, slide: Time) -> Time {
        let lengths = [range, slide].map(Time::to_f64);
        let ([mut divisor, mut remainder], scale) =
            to_scaled_integers(lengths).unwrap_or((lengths, 1.0));
        while remainder > 0.0 {
            (divisor, remainder) = (remainder, divisor % remainder);
        }
        match slide {
            Time::Integer(_) => Time::Integer(divisor as i64),
            _ => Time::Number(divisor / scale),
        }
    }
}

impl Ticks {
    fn next(self, time: Time, inclusive: bool) -> Option<Time> {
        match self {
            Self::Integer { origin, slide, is_date } => {
                let first = time.nanoseconds() + i128::from(!inclusive);
                integer_to_time(first + (origin - first).rem_euclid(slide), is_date)
                    .filter(|&tick| inclusive || tick > time)
            }
            Self::Decimal(ticks) => {
                // A date between two milliseconds may round to the far side of a tick.
                let (approximate, rounded) = (time.to_f64(), Time::Number(time.to_f64()));
                let inclusive = rounded > time || inclusive && rounded == time;
                let tick = match ticks.next_tick_index(approximate, inclusive) {
                    Some(tick_index) => ticks.tick(tick_index),
                    None if inclusive => approximate,
                    None => approximate.next_up(),
                };
                tick.is_finite().then_some(Time::Number(tick))
            }
        }
    }
}

impl DecimalTicks {
    fn new(origin: f64, slide: f64) -> Self {
        let ([origin, slide], scale) =
            to_scaled_integers([origin, slide]).unwrap_or(([origin, slide], 1.0));
        Self { origin, slide, scale, index_offset: 0.0 }
    }

    fn tick(self, tick_index: f64) -> f64 {
        // Adding 0 turns -0 into 0.
        (self.origin + (tick_index - self.index_offset) * self.slide) / self.scale + 0.0
    }

    /// The index of the first tick after `time`, or at it if `inclusive`. `None` if the slide is
    /// below one ULP of `time`, so that every number is a tick.
    fn next_tick_index(self, time: f64, inclusive: bool) -> Option<f64> {
        let slide = self.slide / self.scale;
        let approximate = ((time - self.origin / self.scale) / slide).floor() + self.index_offset;
        let is_after = |tick| tick > time || inclusive && tick == time;
        (-2..=3)
            .map(|offset| approximate + f64::from(offset))
            .find(|&tick_index| is_after(self.tick(tick_index)))
            .filter(|_| slide >= ulp(time))
    }
}

/// The distance from a number to the next one away from 0.
fn ulp(value: f64) -> f64 {
    value.abs().next_up() - value.abs()
}

fn integer_to_time(time: i128, is_date: bool) -> Option<Time> {
    if is_date {
        Some(Time::from_nanoseconds(time))
    } else {
        time.try_into().ok().map(Time::Integer)
    }
}
