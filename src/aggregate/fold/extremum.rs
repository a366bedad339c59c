//! Minimum and maximum.

use super::Fold;
use crate::aggregate::real::FloatLanes;

/// The maximum of `value * sign`. The empty partial aggregate is NaN.
#[derive(Clone, Copy)]
pub struct Extremum {
    sign: f64,
}

impl Extremum {
    pub const MIN: Self = Self { sign: -1.0 };
    pub const MAX: Self = Self { sign: 1.0 };
}

/// Tracking emptiness separately keeps the dependency chain on `max` to one instruction per value.
#[derive(Clone, Copy)]
pub struct State<N> {
    max: N,
    /// NaN until there is a value, then 0.
    nan_if_empty: N,
}

impl<N: FloatLanes> Fold<N> for Extremum {
    type State = State<N>;
    type Partial = N;

    fn initial_state() -> State<N> {
        State { max: N::of(f64::NEG_INFINITY), nan_if_empty: N::of(f64::NAN) }
    }

    fn lift(self, state: &mut State<N>, value: N) {
        self.lift_non_null(state, value);
        state.nan_if_empty = value.choose(N::of(0.0), state.nan_if_empty);
    }

    fn lift_non_null(self, state: &mut State<N>, value: N) {
        state.max = state.max.at_least(value * N::of(self.sign));
    }

    fn partial(state: &State<N>) -> N {
        state.max - state.nan_if_empty
    }

    fn combine(left: N, right: N) -> N {
        right.choose(right.at_least(left), left)
    }

    fn lower(self, partial: N) -> N {
        partial * N::of(self.sign)
    }

    fn nan_if_undefined(self, partial: N) -> N {
        partial
    }
}
