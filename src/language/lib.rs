//! The query language of `sliding-window-lab`: its parser, its planner and its Flink SQL. Depend on
//! `sliding-window-lab`; this crate has no stable interface.
//!
//! This code runs once for each query, not for each tuple. It is a separate crate so that the
//! WebAssembly build can optimize it for size.

#![deny(unsafe_code)]

pub mod flink;
pub mod plan;
pub mod syntax;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[doc(hidden)]
pub use sliding_window_lab_core::error;
use sliding_window_lab_core::{MAX_WIDTH, decimal, host, time};
