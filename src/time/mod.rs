//! Instants, durations and window edges.
//!
//! Times are either all numbers or all integers (JavaScript's bigints). Edges are exact for both:
//!
//! ```
//! use sliding_window_lab::time::{Closed, Instant};
//!
//! // In floating point, 0.4 - 0.1 is more than 0.3.
//! assert!(!Closed::Both.has_expired(0.3, 0.4, 0.1));
//! assert!(Closed::Right.has_expired(0.3, 0.4, 0.1));
//! ```

mod grid;
mod scale;

pub use grid::Grid;
pub use scale::Timescale;
pub use sliding_window_lab_core::time::{Closed, Duration, Instant, Time, TimeUnit};
