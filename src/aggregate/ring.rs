//! A fold over a fixed number of rows that arrive one at a time: the scheme of
//! [`super::blocks`], with one block that is overwritten as the next comes in.
//!
//! A [`super::QueueAggregator`] gives the same results. This driver makes `Rolling.push` over twice
//! as fast: it has one index, no scaling and no dynamic call. The fast path is fully inlined, since
//! a call would cost as much as the push.

use super::fold::{Extremum, Fold, Moments, Sum, is_in_unscaled_range, needs_scaling};
use super::quantile::QuantileRing;
use crate::{Result, host::reserve_capacity};

#[derive(Clone, Copy)]
struct Slot<P> {
    value: f64,
    /// The partial aggregate of the previous block's values after this slot.
    suffix: P,
}

pub struct FoldRing<F: Fold> {
    fold: F,
    width: usize,
    /// Shorter than `width` only before the first wrap-around.
    slots: Vec<Slot<F::Partial>>,
    head: usize,
    /// The fold state of the values before `head`.
    state: F::State,
    has_wrapped: bool,
}

impl<F: Fold> FoldRing<F> {
    pub fn new(fold: F, width: usize) -> Self {
        Self {
            fold,
            width,
            slots: Vec::new(),
            head: 0,
            state: F::initial_state(),
            has_wrapped: false,
        }
    }

    /// Adds `value` and returns the result, or `None` if `head` is at the end of `slots`.
    #[inline(always)]
    fn try_push_fast_path(&mut self, value: f64) -> Option<f64> {
        let slot = self.slots.get_mut(self.head)?;
        self.head += 1;
        slot.value = value;
        self.fold.lift(&mut self.state, value);
        let suffix = slot.suffix;
        Some(self.result_with_suffix(suffix))
    }

    #[inline(always)]
    fn result_with_suffix(&self, suffix: F::Partial) -> f64 {
        self.fold.lower(F::combine(suffix, F::partial(&self.state)))
    }

    fn result(&self) -> f64 {
        self.result_with_suffix(
            self.slots[..self.head].last().map_or_else(F::empty_partial, |slot| slot.suffix),
        )
    }

    /// Adds `value`, first wrapping around or growing `slots` if `head` is at the end.
    fn push(&mut self, value: f64) -> Result<Option<f64>> {
        if self.head == self.width {
            self.rebuild_suffixes();
        } else if self.head == self.slots.len() {
            let capacity = self.width.min((2 * self.head).max(128));
            reserve_capacity(&mut self.slots, capacity)?;
            self.slots.resize(capacity, Slot { value: f64::NAN, suffix: F::empty_partial() });
        }
        Ok(self.try_push_fast_path(value))
    }

    // If this is inlined into the slow path, its loop spills registers.
    #[inline(never)]
    fn rebuild_suffixes(&mut self) {
        let (fold, mut state) = (self.fold, F::initial_state());
        let mut slots = self.slots.iter_mut().rev();
        for slot in &mut slots {
            slot.suffix = F::empty_partial();
            if !slot.value.is_nan() {
                fold.lift(&mut state, slot.value);
                break;
            }
        }
        for slot in slots {
            slot.suffix = F::partial(&state);
            if !slot.value.is_nan() {
                fold.lift_non_null(&mut state, slot.value);
            }
        }
        (self.head, self.state, self.has_wrapped) = (0, F::initial_state(), true);
    }

    pub fn len(&self) -> usize {
        if self.has_wrapped { self.width } else { self.head }
    }

    /// The value at `rank`, where 0 is the oldest.
    pub fn get(&self, rank: usize) -> f64 {
        self.slots[(self.head + rank) % self.len()].value
    }
}

/// The ring of any aggregate that has one. Matching on it is cheaper than a dynamic call.
#[repr(u8)]
pub enum RingAggregator {
    Sum(FoldRing<Sum>),
    Extremum(FoldRing<Extremum>),
    Moments(FoldRing<Moments>),
    Quantile(QuantileRing),
}

macro_rules! delegate {
    ($ring:ident.$($call:tt)*) => {
        match $ring {
            RingAggregator::Sum(ring) => ring.$($call)*,
            RingAggregator::Extremum(ring) => ring.$($call)*,
            RingAggregator::Moments(ring) => ring.$($call)*,
            RingAggregator::Quantile(ring) => ring.$($call)*,
        }
    };
}

impl RingAggregator {
    /// The infallible fast path. If it returns `None`, call [`Self::push`].
    #[inline(always)]
    pub fn try_push_fast_path(&mut self, value: f64) -> Option<f64> {
        match self {
            Self::Sum(ring) if is_in_unscaled_range(value) => ring.try_push_fast_path(value),
            Self::Moments(ring) if is_in_unscaled_range(value) => ring.try_push_fast_path(value),
            Self::Extremum(ring) if !value.is_nan() => ring.try_push_fast_path(value),
            Self::Quantile(ring) if ring.is_full() => Some(ring.push(value)),
            _ => None,
        }
    }

    /// Adds a value and returns the result, or `None` if the value needs scaling.
    pub fn push(&mut self, value: f64) -> Result<Option<f64>> {
        match self {
            Self::Sum(_) | Self::Moments(_) if needs_scaling(value) => Ok(None),
            Self::Sum(ring) => ring.push(value),
            Self::Extremum(ring) => ring.push(value),
            Self::Moments(ring) => ring.push(value),
            Self::Quantile(ring) => ring.reserve().map(|()| Some(ring.push(value))),
        }
    }

    pub fn result(&self) -> f64 {
        delegate!(self.result())
    }

    pub fn len(&self) -> usize {
        delegate!(self.len())
    }

    pub fn get(&self, rank: usize) -> f64 {
        delegate!(self.get(rank))
    }
}
