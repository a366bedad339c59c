//! Prevents intermediate overflow and underflow when the result is representable, as for the mean
//! of values near 1e308. Each partial aggregate is scaled to suit its largest value. Scale factors
//! are powers of two, so rescaling is exact.

use super::Fold;
use crate::aggregate::{pair::Pair, real::FloatLanes};

/// A fold whose state can be rescaled as if its values had been multiplied by `factor`.
pub trait Scalable: Fold {
    fn scale_state(state: &mut Self::State, factor: f64);
    fn scale_partial(partial: &mut Self::Partial, factor: f64);
    fn scale_result(self, result: f64, factor: f64) -> f64;
}

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

// Zero, and magnitudes from `MIN_UNSCALED` to `MAX_UNSCALED`, need no scaling.
const MIN_UNSCALED: f64 = power_of_two(-300);
const MAX_UNSCALED: f64 = power_of_two(400);
const SCALE_FACTOR: f64 = power_of_two(600);

/// Whether `value` could overflow or underflow a fold without [`Scaled`].
pub fn needs_scaling(value: f64) -> bool {
    let is_between = |low, high| (value.abs() > low) & (value.abs() < high);
    is_between(0.0, MIN_UNSCALED) | is_between(MAX_UNSCALED, f64::INFINITY)
}

/// Classifies a list of values, to select a code path.
#[derive(Clone, Copy, PartialEq)]
pub enum InputClass {
    /// No value is missing or needs scaling.
    Dense,
    /// Some may be missing, but none needs scaling.
    HasNulls,
    NeedsScaling,
}

impl InputClass {
    /// Checks the maximum and the minimum non-zero magnitude with SIMD, and scans each value only
    /// if those are out of range.
    pub fn from_values(values: &[f64]) -> Self {
        let (mut max_magnitude, mut negated_min_magnitude, mut total) =
            (Pair::of(0.0), Pair::of(-MAX_UNSCALED), Pair::of(0.0));
        let (chunks, rest) = values.as_chunks();
        for &[a, b, c, d] in chunks {
            let (first, second) = (Pair::new(a, b).abs(), Pair::new(c, d).abs());
            max_magnitude = max_magnitude.at_least(first).at_least(second);
            negated_min_magnitude = negated_min_magnitude
                .at_least(first.negate_or_nan())
                .at_least(second.negate_or_nan());
            total = total + (first + second);
        }
        let ([a, b], [c, d]) = (max_magnitude.to_array(), negated_min_magnitude.to_array());
        let is_in_range =
            a <= MAX_UNSCALED && b <= MAX_UNSCALED && c <= -MIN_UNSCALED && d <= -MIN_UNSCALED;
        if (if is_in_range { rest } else { values }).iter().any(|&value| needs_scaling(value)) {
            Self::NeedsScaling
        } else if total.to_array().iter().chain(rest).any(|value| value.is_nan()) {
            Self::HasNulls
        } else {
            Self::Dense
        }
    }
}

/// Whether `value` is finite and needs no scaling. Magnitudes are ordered like their bit patterns,
/// and subtracting 1 from the bits of zero wraps around, so zero needs no extra branch.
pub fn is_in_unscaled_range(value: f64) -> bool {
    value.abs() <= MAX_UNSCALED
        && (value.to_bits() << 1).wrapping_sub(1) >= (MIN_UNSCALED.to_bits() << 1) - 1
}

#[derive(Clone, Copy)]
pub struct Scaled<F>(pub F);

#[derive(Clone, Copy)]
pub struct State<R> {
    inner: R,
    /// The factor applied to each value.
    scale: f64,
    /// The maximum magnitude for the current `scale`.
    limit: f64,
}

#[derive(Clone, Copy)]
pub struct Partial<P> {
    inner: P,
    scale: f64,
}

impl<F: Scalable> Fold for Scaled<F> {
    type State = State<F::State>;
    type Partial = Partial<F::Partial>;

    fn initial_state() -> Self::State {
        State { inner: F::initial_state(), scale: SCALE_FACTOR, limit: MIN_UNSCALED }
    }

    #[inline(always)] // A call would spill the state to memory.
    fn lift(self, state: &mut Self::State, value: f64) {
        if value.abs() > state.limit {
            let (scale, limit) = if value.abs() > MAX_UNSCALED {
                (1.0 / SCALE_FACTOR, f64::INFINITY)
            } else {
                (1.0, MAX_UNSCALED)
            };
            F::scale_state(&mut state.inner, scale / state.scale);
            (state.scale, state.limit) = (scale, limit);
        }
        self.0.lift(&mut state.inner, value * state.scale);
    }

    fn partial(state: &Self::State) -> Self::Partial {
        Partial { inner: F::partial(&state.inner), scale: state.scale }
    }

    fn combine(mut left: Self::Partial, mut right: Self::Partial) -> Self::Partial {
        if left.scale > right.scale {
            F::scale_partial(&mut left.inner, right.scale / left.scale);
            left.scale = right.scale;
        } else if left.scale < right.scale {
            F::scale_partial(&mut right.inner, left.scale / right.scale);
        }
        Partial { inner: F::combine(left.inner, right.inner), scale: left.scale }
    }

    fn lower(self, partial: Self::Partial) -> f64 {
        let result = self.0.lower(partial.inner);
        if partial.scale == 1.0 { result } else { self.0.scale_result(result, 1.0 / partial.scale) }
    }

    fn nan_if_undefined(self, partial: Self::Partial) -> f64 {
        self.0.nan_if_undefined(partial.inner)
    }
}
