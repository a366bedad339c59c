//! The first and the last value.

use super::Fold;
use crate::aggregate::real::FloatLanes;

/// Selects the first or last non-missing value. The partial aggregate stores both, or NaN if empty.
#[derive(Clone, Copy, PartialEq)]
pub enum Endpoint {
    First,
    Last,
}

#[derive(Clone, Copy)]
pub struct Endpoints<N> {
    first: N,
    last: N,
}

impl<N: FloatLanes> Fold<N> for Endpoint {
    type State = Endpoints<N>;
    type Partial = Endpoints<N>;

    fn initial_state() -> Endpoints<N> {
        Endpoints { first: N::of(f64::NAN), last: N::of(f64::NAN) }
    }

    fn lift(self, state: &mut Endpoints<N>, value: N) {
        *state = Self::combine(*state, Endpoints { first: value, last: value });
    }

    fn lift_older(self, state: &mut Endpoints<N>, value: N) {
        *state = Self::combine(Endpoints { first: value, last: value }, *state);
    }

    fn partial(state: &Endpoints<N>) -> Endpoints<N> {
        *state
    }

    fn combine(older: Endpoints<N>, newer: Endpoints<N>) -> Endpoints<N> {
        Endpoints {
            first: older.first.choose(older.first, newer.first),
            last: newer.last.choose(newer.last, older.last),
        }
    }

    fn lower(self, partial: Endpoints<N>) -> N {
        if self == Self::First { partial.first } else { partial.last }
    }

    fn nan_if_undefined(self, partial: Endpoints<N>) -> N {
        partial.first
    }
}
