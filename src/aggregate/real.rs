//! The arithmetic that folds use, so that one definition serves both a scalar and a SIMD pair.
//! Missing values are masked, since SIMD lanes cannot branch.

use std::ops::{Add, Div, Mul, Sub};

pub trait FloatLanes:
    Copy + Send + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn of(value: f64) -> Self;

    /// `present`, or `missing` where `self` is NaN.
    fn choose(self, present: Self, missing: Self) -> Self;

    /// `present`, or 0 where `self` is NaN.
    fn mask(self, present: Self) -> Self {
        self.choose(present, Self::of(0.0))
    }

    /// The greater of the two, or `self` where either is NaN.
    fn at_least(self, other: Self) -> Self;

    fn sqrt(self) -> Self;
}

impl FloatLanes for f64 {
    fn of(value: f64) -> Self {
        value
    }

    fn choose(self, present: Self, missing: Self) -> Self {
        if self.is_nan() { missing } else { present }
    }

    fn at_least(self, other: Self) -> Self {
        // WebAssembly engines compile a float select to a branch, which would be mispredicted.
        #[cfg(target_arch = "wasm32")]
        return super::pair::Pair::of(self).at_least(FloatLanes::of(other)).to_array()[0];
        #[cfg(not(target_arch = "wasm32"))]
        if self < other { other } else { self }
    }

    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }
}
