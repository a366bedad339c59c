//! Count, sum and mean.

use super::{Fold, compensated::CompensatedSum, scaled::Scalable};
use crate::aggregate::real::FloatLanes;

#[derive(Clone, Copy, PartialEq)]
pub enum Sum {
    Count,
    Total,
    Mean,
}

#[derive(Clone, Copy)]
pub struct CountAndSum<N, Total> {
    count: N,
    sum: Total,
}

impl<N: FloatLanes> Fold<N> for Sum {
    type State = CountAndSum<N, CompensatedSum<N>>;
    type Partial = CountAndSum<N, N>;
    const HAS_DENSE_FAST_PATH: bool = true;

    fn initial_state() -> Self::State {
        CountAndSum { count: N::of(0.0), sum: CompensatedSum::zero() }
    }

    fn lift(self, state: &mut Self::State, value: N) {
        state.count = state.count + value.mask(N::of(1.0));
        state.sum.add(value.mask(value));
    }

    fn lift_non_null(self, state: &mut Self::State, value: N) {
        state.count = state.count + N::of(1.0);
        state.sum.add(value);
    }

    fn partial(state: &Self::State) -> Self::Partial {
        CountAndSum { count: state.count, sum: state.sum.total_or_infinity() }
    }

    fn combine(left: Self::Partial, right: Self::Partial) -> Self::Partial {
        CountAndSum { count: left.count + right.count, sum: left.sum + right.sum }
    }

    fn lower(self, partial: Self::Partial) -> N {
        match self {
            Self::Mean => partial.sum / partial.count,
            Self::Total => partial.sum + self.nan_if_undefined(partial),
            Self::Count => partial.count,
        }
    }

    fn nan_if_undefined(self, partial: Self::Partial) -> N {
        N::of(0.0) / partial.count
    }
}

impl Scalable for Sum {
    fn scale_state(state: &mut Self::State, factor: f64) {
        state.sum = state.sum.scale_by(factor);
    }

    fn scale_partial(partial: &mut Self::Partial, factor: f64) {
        partial.sum *= factor;
    }

    fn scale_result(self, result: f64, factor: f64) -> f64 {
        if self == Self::Count { result } else { result * factor }
    }
}
