//! Instants, durations and window edges.

mod closed;
mod duration;
mod instant;
mod iso;
mod unit;

pub use closed::Closed;
pub use duration::Duration;
pub use instant::{Instant, Time};
pub use unit::TimeUnit;
