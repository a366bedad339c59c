//! Sliding windows over data streams.
//!
//! - [`storage`]: the vector model, which shifts its data on each arrival, and the rewritable
//!   circular model, which overwrites one slot.
//! - [`aggregate`]: aggregates whose rounding error depends only on the window's contents.
//! - [`rolling`]: one of them for each value of a series, all at once or as the values arrive.
//! - [`query`]: continuous queries over time, tuple, partitioned and session windows, on either model.
//! - [`time`]: instants and durations with exact window edges.

#![deny(missing_docs)]
#![deny(unsafe_code)]
// A build of one feature leaves some of what the features share unused.
#![cfg_attr(
    not(all(feature = "rolling", feature = "engine", feature = "storage")),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(any(feature = "rolling", feature = "engine", feature = "algorithm"))]
pub mod aggregate;
#[cfg(feature = "algorithm")]
pub mod algorithm;
#[cfg(feature = "engine")]
pub mod column;
mod host;
#[cfg(feature = "engine")]
mod memory;
#[cfg(feature = "engine")]
pub mod query;
#[cfg(feature = "race")]
pub mod race;
#[cfg(feature = "rolling")]
pub mod rolling;
pub mod storage;
#[cfg(any(feature = "rolling", feature = "engine"))]
pub mod time;
#[cfg(feature = "engine")]
pub mod tuple;
#[cfg(target_arch = "wasm32")]
mod wasm;
#[cfg(feature = "engine")]
mod window;

pub use error::{Detail, Error, ErrorKind, Result};
#[cfg(feature = "engine")]
pub use memory::CountingAllocator;
use sliding_window_lab_core::{decimal, error};
