//! Checks for stack space before a call into the engine, so that it cannot overflow during one.
//!
//! A stack overflow inside WebAssembly unwinds without running any Rust, and would leave an engine
//! or the allocator inconsistent. The host's stack cannot be measured, only probed. Recursing
//! through small frames takes a microsecond, so this uses a few large ones: a frame reserves space
//! for every value that is live across a call, even in a branch that is never taken. That holds
//! only in an optimised build.

use std::arch::wasm32::{i64x2_splat, v128};
use std::hint::black_box;
use wasm_bindgen::prelude::*;

/// Pairs of pairs of values, and code that then uses each. Each `x` doubles their number.
macro_rules! values {
    () => { opaque(i64x2_splat(0)) };
    (x $($rest:tt)*) => { (values!($($rest)*), values!($($rest)*)) };
}

macro_rules! use_each {
    ($values:expr;) => { opaque($values); };
    ($values:expr; x $($rest:tt)*) => { use_each!($values.0; $($rest)*); use_each!($values.1; $($rest)*); };
}

/// Uses `frame_count` stack frames of 4 KiB, or throws the host's stack overflow error. It has no
/// side effects. `always_false` must be false, which the compiler cannot know.
#[wasm_bindgen(js_name = requireStack)]
#[inline(never)]
pub fn require_stack(frame_count: u32, always_false: bool) -> u32 {
    if always_false {
        let live_values = values!(x x x x x x x x);
        use_each!(live_values; x x x x x x x x);
    }
    // Rotating the result keeps the recursion from becoming a loop.
    frame_count.checked_sub(1).map_or(1, |rest| require_stack(rest, always_false).rotate_left(1))
}

/// The Rust ABI would pass `value` through linear memory. `require_stack` would then move Rust's
/// stack pointer, which an overflow does not restore.
#[expect(improper_ctypes_definitions)]
#[inline(never)]
extern "C" fn opaque(value: v128) -> v128 {
    black_box(value)
}
