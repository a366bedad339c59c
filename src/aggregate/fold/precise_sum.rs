//! Count, sum and mean in double-double arithmetic.
//!
//! The sum is exact while the values' magnitudes span less than about 2^50, and is rounded once. The
//! result then depends only on the values, not on how they are split into partial aggregates, and
//! the mean of equal values is that value. ISTREAM needs this, because it compares results.

use super::{Fold, Sum, scaled::Scalable};

#[derive(Clone, Copy)]
pub struct PreciseSum(pub Sum);

/// The sum is `high + low`. `low` is NaN once a value was infinite.
#[derive(Clone, Copy)]
pub struct Partial {
    count: f64,
    high: f64,
    low: f64,
}

/// Knuth's TwoSum: the rounded sum, and its exact rounding error.
fn add_exactly(left: f64, right: f64) -> (f64, f64) {
    let sum = left + right;
    let rounded_right = sum - left;
    (sum, (left - (sum - rounded_right)) + (right - rounded_right))
}

/// Dekker's product: the rounded product, and its exact rounding error. WebAssembly has no FMA.
fn multiply_exactly(left: f64, right: f64) -> (f64, f64) {
    let split = |value: f64| {
        let scaled = value * 134_217_729.0;
        let high = scaled - (scaled - value);
        (high, value - high)
    };
    let (product, (a, b), (c, d)) = (left * right, split(left), split(right));
    (product, a * c - product + a * d + b * c + b * d)
}

impl Fold for PreciseSum {
    type State = Partial;
    type Partial = Partial;

    fn initial_state() -> Partial {
        Partial { count: 0.0, high: 0.0, low: 0.0 }
    }

    #[inline(always)] // A call would spill the state to memory.
    fn lift(self, state: &mut Partial, value: f64) {
        if !value.is_nan() {
            let (high, error) = add_exactly(state.high, value);
            *state = Partial { count: state.count + 1.0, high, low: state.low + error };
        }
    }

    fn partial(state: &Partial) -> Partial {
        *state
    }

    #[inline(always)] // See `lift`.
    fn combine(left: Partial, right: Partial) -> Partial {
        let (high, error) = add_exactly(left.high, right.high);
        Partial { count: left.count + right.count, high, low: left.low + right.low + error }
    }

    fn lower(self, Partial { count, high, low }: Partial) -> f64 {
        match self.0 {
            Sum::Count => count,
            _ if count == 0.0 => f64::NAN,
            _ if low.is_nan() => high,
            Sum::Total => high + low,
            Sum::Mean => {
                let (sum, sum_error) = add_exactly(high, low);
                let quotient = sum / count;
                let (product, product_error) = multiply_exactly(quotient, count);
                quotient + (sum - product - product_error + sum_error) / count
            }
        }
    }

    fn nan_if_undefined(self, partial: Partial) -> f64 {
        0.0 / partial.count
    }
}

impl Scalable for PreciseSum {
    fn scale_state(state: &mut Partial, factor: f64) {
        state.high *= factor;
        state.low *= factor;
    }

    fn scale_partial(partial: &mut Partial, factor: f64) {
        Self::scale_state(partial, factor);
    }

    fn scale_result(self, result: f64, factor: f64) -> f64 {
        self.0.scale_result(result, factor)
    }
}
