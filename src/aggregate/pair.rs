//! Two `f64` lanes: a simd128 register under WebAssembly, and an array elsewhere.

use super::real::FloatLanes;
use lanes::*;
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy)]
pub struct Pair(Lanes);

#[cfg(target_arch = "wasm32")]
mod lanes {
    use std::arch::wasm32::{
        f64x2_eq, f64x2_extract_lane, i64x2_add, i64x2_splat, v128_and, v128_bitselect,
    };
    // `pmax` is one instruction, where `max` needs several to treat NaN as it must.
    pub use std::arch::wasm32::{
        f64x2 as join, f64x2_abs as abs, f64x2_add as add, f64x2_div as div, f64x2_mul as mul,
        f64x2_pmax as at_least, f64x2_sqrt as sqrt, f64x2_sub as sub, v128 as Lanes,
    };

    pub fn split(lanes: Lanes) -> [f64; 2] {
        [f64x2_extract_lane::<0>(lanes), f64x2_extract_lane::<1>(lanes)]
    }

    pub fn choose(test: Lanes, present: Lanes, missing: Lanes) -> Lanes {
        v128_bitselect(present, missing, f64x2_eq(test, test))
    }

    pub fn mask(test: Lanes, present: Lanes) -> Lanes {
        v128_and(present, f64x2_eq(test, test))
    }

    pub fn add_to_bits(lanes: Lanes, term: i64) -> Lanes {
        i64x2_add(lanes, i64x2_splat(term))
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod lanes {
    use super::*;

    pub type Lanes = [f64; 2];

    pub fn join(first: f64, second: f64) -> Lanes {
        [first, second]
    }

    pub fn split(lanes: Lanes) -> [f64; 2] {
        lanes
    }

    pub fn add_to_bits(lanes: Lanes, term: i64) -> Lanes {
        lanes.map(|lane| f64::from_bits(lane.to_bits().wrapping_add_signed(term)))
    }

    macro_rules! each_lane {
        ($($name:ident($($argument:ident),*);)*) => {$(
            pub fn $name($($argument: Lanes),*) -> Lanes {
                [f64::$name($($argument[0]),*), f64::$name($($argument[1]),*)]
            }
        )*};
    }

    each_lane! {
        add(a, b); sub(a, b); mul(a, b); div(a, b); at_least(a, b); sqrt(a); abs(a);
        choose(test, present, missing); mask(test, present);
    }
}

impl Pair {
    pub fn new(first: f64, second: f64) -> Self {
        Self(join(first, second))
    }

    pub fn to_array(self) -> [f64; 2] {
        split(self.0)
    }

    pub fn abs(self) -> Self {
        Self(abs(self.0))
    }

    /// Negates a non-negative value to within one ULP, and maps 0 to NaN.
    pub fn negate_or_nan(self) -> Self {
        Self(add_to_bits(self.0, i64::MAX))
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl $operator for Pair {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                Self($name(self.0, other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl FloatLanes for Pair {
    fn of(value: f64) -> Self {
        Self::new(value, value)
    }

    fn choose(self, present: Self, missing: Self) -> Self {
        Self(choose(self.0, present.0, missing.0))
    }

    fn mask(self, present: Self) -> Self {
        Self(mask(self.0, present.0))
    }

    fn at_least(self, other: Self) -> Self {
        Self(at_least(self.0, other.0))
    }

    fn sqrt(self) -> Self {
        Self(sqrt(self.0))
    }
}
