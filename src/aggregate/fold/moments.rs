//! Variance and standard deviation: Welford's update and Chan's merge.
//!
//! Values are offsets from the first value of their state, which stays in the window while the
//! partial aggregate is in use. That preserves the precision of data like 1e9 + noise, and makes
//! the variance of equal values exactly 0. Deviations are taken from the mean, so an outlier as the
//! first value is harmless.
//!
//! The update and the merge are `inline(always)`: the compiler would not inline them, and a call
//! spills the state to memory.

use super::{Fold, compensated::CompensatedSum, scaled::Scalable};
use crate::aggregate::real::FloatLanes;
use std::convert::identity;

#[derive(Clone, Copy)]
pub struct Moments {
    /// Delta degrees of freedom, subtracted from the count: 1 for a sample, 0 for a population.
    pub ddof: f64,
    /// Whether the result is the standard deviation, and not the variance.
    pub is_stddev: bool,
}

#[derive(Clone, Copy)]
pub struct State<N> {
    count: N,
    origin: N,
    mean: N,
    sum: CompensatedSum<N>,
    squared_deviations: CompensatedSum<N>,
}

impl<N: FloatLanes> State<N> {
    /// Welford's update. `zero_if_null` returns 0 if `value` is NaN, and `zero_if_empty` if all
    /// values so far are.
    #[inline(always)]
    fn add(&mut self, value: N, zero_if_null: impl Fn(N) -> N, zero_if_empty: impl Fn(N) -> N) {
        self.count = self.count + zero_if_null(N::of(1.0));
        let offset = value - self.origin;
        self.sum.add(zero_if_null(offset));
        let mean = zero_if_empty(self.sum.total() / self.count);
        self.squared_deviations.add(zero_if_null((offset - self.mean) * (offset - mean)));
        self.mean = mean;
    }
}

#[derive(Clone, Copy)]
pub struct Partial<N> {
    count: N,
    /// One of the values, or NaN if there are none.
    origin: N,
    /// Measured from `origin`.
    mean: N,
    /// The sum of the squared distances from the mean.
    squared_deviations: N,
}

impl<N: FloatLanes> Fold<N> for Moments {
    type State = State<N>;
    type Partial = Partial<N>;
    const HAS_DENSE_FAST_PATH: bool = true;

    fn initial_state() -> State<N> {
        let (zero, zero_sum) = (N::of(0.0), CompensatedSum::zero());
        State {
            count: zero,
            origin: N::of(f64::NAN),
            mean: zero,
            sum: zero_sum,
            squared_deviations: zero_sum,
        }
    }

    #[inline(always)]
    fn lift(self, state: &mut State<N>, value: N) {
        state.origin = state.origin.choose(state.origin, value);
        let origin = state.origin;
        state.add(value, |term| value.mask(term), |mean| origin.mask(mean));
    }

    fn lift_non_null(self, state: &mut State<N>, value: N) {
        state.add(value, identity, identity);
    }

    fn partial(state: &State<N>) -> Partial<N> {
        Partial {
            count: state.count,
            origin: state.origin,
            mean: state.mean,
            squared_deviations: state.squared_deviations.total(),
        }
    }

    #[inline(always)]
    fn combine(left: Partial<N>, right: Partial<N>) -> Partial<N> {
        let count = left.count + right.count;
        // NaN if a side is empty, or contains an infinity, in which case its `squared_deviations`
        // is already NaN.
        let mean_delta = right.origin - left.origin + (right.mean - left.mean);
        let mean_shift = mean_delta * (right.count / count);
        Partial {
            count,
            origin: left.origin.choose(left.origin, right.origin),
            mean: left.origin.choose(left.mean + mean_delta.mask(mean_shift), right.mean),
            squared_deviations: left.squared_deviations
                + right.squared_deviations
                + mean_delta.mask(mean_delta * left.count * mean_shift),
        }
    }

    fn lower(self, partial: Partial<N>) -> N {
        let variance = partial.squared_deviations / self.degrees_of_freedom(partial);
        if self.is_stddev { variance.sqrt() } else { variance }
    }

    fn nan_if_undefined(self, partial: Partial<N>) -> N {
        N::of(0.0) / self.degrees_of_freedom(partial)
    }
}

impl Moments {
    fn degrees_of_freedom<N: FloatLanes>(self, partial: Partial<N>) -> N {
        partial.origin.mask(partial.count - N::of(self.ddof))
    }
}

impl Scalable for Moments {
    fn scale_state(state: &mut State<f64>, factor: f64) {
        state.origin *= factor;
        state.mean *= factor;
        state.sum = state.sum.scale_by(factor);
        state.squared_deviations = state.squared_deviations.scale_by(factor).scale_by(factor);
    }

    fn scale_partial(partial: &mut Partial<f64>, factor: f64) {
        partial.origin *= factor;
        partial.mean *= factor;
        partial.squared_deviations = partial.squared_deviations * factor * factor;
    }

    fn scale_result(self, result: f64, factor: f64) -> f64 {
        if self.is_stddev { result * factor } else { result * factor * factor }
    }
}
