//! The JavaScript bindings.
//!
//! `www/lib` checks types before it calls, since wasm-bindgen coerces silently. Ranges are checked
//! here or in the core, so sizes arrive as `f64`.

#[cfg(feature = "algorithm")]
mod algorithm;
#[cfg(feature = "engine")]
mod engine;
mod growth;
pub(crate) mod memory;
#[cfg(feature = "race")]
mod race;
#[cfg(feature = "rolling")]
mod rolling;
#[cfg(feature = "storage")]
mod storage;
#[cfg(any(feature = "rolling", feature = "engine"))]
mod time;

use sliding_window_lab_core::wasm::to_js_value;
