//! The errors, times and decimals that `sliding-window-lab` shares with its query language. Depend
//! on `sliding-window-lab`, which re-exports the stable part.

#![deny(missing_docs)]
#![deny(unsafe_code)]

pub mod decimal;
pub mod error;
pub mod host;
pub mod time;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

pub use error::{Detail, Error, ErrorKind, Result};

/// The most slots that a storage may have.
pub const MAX_WIDTH: usize = 1 << 24;
