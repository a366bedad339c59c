//! A window over values that arrive one at a time.

use super::{Options, Window, missing_times_error, range_frame::RangeFrame};
use crate::aggregate::{Aggregate, QueueAggregator, RingAggregator};
use crate::error::{Error, Result, error};
use crate::host::{can_allocate, reserve_capacity};
use crate::time::{Time, Timescale};
use std::collections::VecDeque;

/// The aggregate of a window over values that arrive one at a time. A failed call changes no state.
pub struct Rolling {
    options: Options,
    /// Stores the values instead of `queue`, until a value needs scaling.
    ring: Option<RingAggregator>,
    queue: QueueAggregator,
    /// In a time window, the times of the values in `queue` and then of those in `pending_values`.
    times: VecDeque<Time>,
    /// Values at the current time. They remain here only if the window is closed on the left.
    pending_values: Vec<f64>,
    event_time: Option<EventTime>,
}

/// The current time of a time window, with the scale and frame derived from its first time.
struct EventTime {
    now: Time,
    scale: Timescale,
    frame: RangeFrame<Time>,
}

impl Rolling {
    /// Creates an empty window. Memory is allocated as it fills.
    pub fn new(aggregate: Aggregate, options: Options) -> Result<Self> {
        options.validate(aggregate)?;
        let ring = match options.window {
            Window::Rows(rows) if !aggregate.needs_count(options.min_count) => {
                aggregate.create_ring(rows)
            }
            _ => None,
        };
        let queue = QueueAggregator::new(aggregate, options.min_count);
        Ok(Self {
            options,
            ring,
            queue,
            times: VecDeque::new(),
            pending_values: Vec::new(),
            event_time: None,
        })
    }

    /// Adds a value to a window of rows, and returns the result.
    pub fn push(&mut self, value: f64) -> Result<f64> {
        self.try_push_fast_path(value).map_or_else(|| self.push_slow_path(value), Ok)
    }

    /// Adds a value at a finite time that is not before the last, and returns the result.
    /// A window of rows does not look at the time.
    pub fn push_at(&mut self, value: f64, now: Time, is_date: bool) -> Result<f64> {
        if let Window::Rows(_) = self.options.window {
            return self.push(value);
        }
        if let Err(error) = self.reserve() {
            // When out of memory, `value` can still reuse the capacity of an expired value.
            let oldest = self.event_time.as_ref().zip(self.times.front());
            if !oldest.is_some_and(|(event_time, &time)| event_time.frame.has_expired(time, now)) {
                return Err(error);
            }
            self.advance_to(now, is_date)?;
        }
        self.set_event_time(now, is_date)?;
        self.times.push_back(now);
        self.pending_values.push(value);
        self.slide();
        Ok(self.queue.result())
    }

    /// Advances to `now` without adding a value, and returns the result. A value may still be
    /// pushed at `now`. Does nothing if `now` is before the current time.
    pub fn advance_to(&mut self, now: Time, is_date: bool) -> Result<f64> {
        if let Some(event_time) = &self.event_time {
            event_time.scale.check_time(now, is_date)?;
            if now < event_time.now {
                return Ok(self.result());
            }
        }
        self.set_event_time(now, is_date)?;
        self.slide();
        Ok(self.result())
    }

    /// The current result.
    pub fn result(&self) -> f64 {
        self.ring.as_ref().map_or_else(|| self.queue.result(), RingAggregator::result)
    }

    /// How many rows the window holds, missing values included.
    pub fn rows(&self) -> usize {
        self.ring.as_ref().map_or(self.queue.len(), RingAggregator::len)
    }

    /// The infallible fast path. If it returns `None`, call [`Self::push_slow_path`].
    // A call would cost as much as the push.
    #[inline(always)]
    pub(crate) fn try_push_fast_path(&mut self, value: f64) -> Option<f64> {
        self.ring.as_mut()?.try_push_fast_path(value)
    }

    pub(crate) fn push_slow_path(&mut self, value: f64) -> Result<f64> {
        let Window::Rows(rows) = self.options.window else { return Err(missing_times_error()) };
        if let Some(ring) = &mut self.ring {
            if let Some(result) = ring.push(value)? {
                return Ok(result);
            }
            self.queue.reserve((ring.len() + 1).min(rows))?;
            (0..ring.len()).for_each(|rank| self.queue.push(ring.get(rank), rows));
            self.ring = None;
        }
        if self.queue.len() < rows {
            self.queue.reserve(self.queue.len() + 1)?;
        }
        self.queue.push(value, rows);
        Ok(self.queue.result())
    }

    /// Sets the current time to `now`, or returns an error if that is late or of another type. Does
    /// nothing for a row window.
    fn set_event_time(&mut self, now: Time, is_date: bool) -> Result<()> {
        if let Some(event_time) = &mut self.event_time {
            event_time.scale.check_time(now, is_date)?;
            if now < event_time.now {
                return Err(late_value_error(now, event_time.now, is_date));
            }
            event_time.now = now;
        } else if let Window::Range(range, closed) = self.options.window {
            let scale = Timescale::new(now, is_date, self.options.time_unit);
            let frame = RangeFrame {
                preceding: scale.convert_duration("range", range)?,
                is_centered: false,
                closed,
            };
            self.event_time = Some(EventTime { now, scale, frame });
        }
        Ok(())
    }

    /// Inserts the pending values that are now inside the window, and evicts expired ones.
    fn slide(&mut self) {
        let Some(event_time) = &self.event_time else { return };
        let mut bounds = 0..self.queue.len();
        event_time
            .frame
            .advance(&mut bounds, event_time.now, self.times.len(), |rank| self.times[rank]);
        let insert_count = bounds.end - self.queue.len();
        self.queue.slide(&self.pending_values[..insert_count], bounds.start);
        self.pending_values.drain(..insert_count);
        (0..bounds.start).for_each(|_| _ = self.times.pop_front());
        if self.times.capacity() > 4 * self.times.len() + 16 {
            self.times.shrink_to(2 * self.times.len());
            self.pending_values.shrink_to_fit();
        }
    }

    fn reserve(&mut self) -> Result<()> {
        let row_count = self.times.len();
        if row_count == self.times.capacity()
            && !(can_allocate(row_count * size_of::<Time>()) && self.times.try_reserve(1).is_ok())
        {
            return Err(Error::out_of_memory());
        }
        let pending_count = self.pending_values.len();
        reserve_capacity(&mut self.pending_values, pending_count + 1)?;
        self.queue.reserve(row_count + 1)
    }
}

#[cold]
fn late_value_error(time: Time, last_time: Time, is_date: bool) -> Error {
    let to_detail = |time: Time| match is_date {
        true => crate::Detail::Date(time.to_milliseconds()),
        false => time.into(),
    };
    error!(
        Late,
        "late-value",
        "time {time} is before the last time, {clock}",
        time = to_detail(time),
        clock = to_detail(last_time)
    )
}
