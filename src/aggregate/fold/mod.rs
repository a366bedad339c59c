//! Aggregates that can be computed by combining partial aggregates of parts of a window.
//!
//! Nothing is subtracted from a partial aggregate, so a removed value leaves no rounding error.

mod compensated;
mod endpoint;
mod extremum;
mod moments;
mod precise_sum;
mod scaled;
mod sum;

pub use endpoint::Endpoint;
pub use extremum::Extremum;
pub use moments::Moments;
pub use precise_sum::PreciseSum;
pub use scaled::{InputClass, Scaled, is_in_unscaled_range, needs_scaling};
pub use sum::Sum;

use super::real::FloatLanes;

/// An aggregate that is computed from partial aggregates of consecutive ranges of values.
pub trait Fold<N: FloatLanes = f64>: Copy + Send + 'static {
    /// Accumulates values one at a time. Its rounding error must not grow with the value count.
    type State: Copy + Send;
    /// A partial aggregate. Few are combined in sequence, so it needs no error compensation.
    type Partial: Copy + Send;

    /// Whether [`Self::lift_non_null`] is fast enough to justify a separate loop for dense blocks.
    const HAS_DENSE_FAST_PATH: bool = false;

    /// The state for no values.
    fn initial_state() -> Self::State;

    /// Adds `value` to `state`, unless it is NaN.
    fn lift(self, state: &mut Self::State, value: N);

    /// Adds a `value` that is older than those in `state`. Only order-sensitive folds override
    /// this.
    fn lift_older(self, state: &mut Self::State, value: N) {
        self.lift(state, value);
    }

    /// A faster [`Self::lift`] for a non-NaN `value` and a non-empty `state`. Only
    /// order-insensitive folds may override this.
    fn lift_non_null(self, state: &mut Self::State, value: N) {
        self.lift(state, value);
    }

    fn partial(state: &Self::State) -> Self::Partial;

    /// Merges two partial aggregates. `left` covers the older values.
    fn combine(left: Self::Partial, right: Self::Partial) -> Self::Partial;

    /// The result, which is NaN if there are too few values.
    fn lower(self, partial: Self::Partial) -> N;

    /// NaN if `partial` has too few values, which distinguishes that case from a NaN result.
    fn nan_if_undefined(self, partial: Self::Partial) -> N;

    fn empty_partial() -> Self::Partial {
        Self::partial(&Self::initial_state())
    }
}

/// Returns the result of `partial`, or `None` if it has too few values.
pub fn lower_checked<F: Fold>(fold: F, partial: F::Partial) -> Option<f64> {
    let value = fold.lower(partial);
    (!value.is_nan() || !fold.nan_if_undefined(partial).is_nan()).then_some(value)
}
