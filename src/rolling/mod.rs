//! An aggregate of the window that ends at each value: all at once with [`Batch`], or as values
//! arrive with [`Rolling`]. A missing value is NaN, and so is the result of too few values.
//!
//! ```
//! use sliding_window_lab::aggregate::Aggregate::Sum;
//! use sliding_window_lab::rolling::{Batch, Options, Rolling, Window};
//!
//! let options = Options::new(Window::Rows(2));
//! assert_eq!(Batch::new(options).results(Sum, &[1e300, 2.0, 3.0])?, [1e300, 1e300, 5.0]);
//!
//! let mut sum = Rolling::new(Sum, options)?;
//! assert_eq!([sum.push(2.0)?, sum.push(3.0)?, sum.push(4.0)?], [2.0, 5.0, 7.0]);
//! # Ok::<(), sliding_window_lab::Error>(())
//! ```

mod batch;
mod frame_bounds;
mod order;
mod range_frame;
mod rows;
mod series;
mod stream;

pub use batch::Batch;
pub use series::{Series, Times};
pub use stream::Rolling;

use crate::aggregate::Aggregate;
use crate::error::{Error, Result, check_integer_range, error};
use crate::storage::MAX_WIDTH;
use crate::time::{Closed, Duration, TimeUnit};

/// The number of values copied at a time, chosen to fit in the cache.
const CHUNK_SIZE: usize = 4096;

/// Which values a window holds.
#[derive(Clone, Copy, Debug)]
pub enum Window {
    /// The last 1 to [`MAX_WIDTH`] values.
    Rows(usize),
    /// The values within a duration before the current time.
    Range(Duration, Closed),
}

/// A window and its result options.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Which values to compute from.
    pub window: Window,
    /// The minimum number of non-missing values for a result.
    pub min_count: usize,
    /// The unit of times that are not dates. See [`Timescale`](crate::time::Timescale).
    pub time_unit: Option<TimeUnit>,
}

impl Options {
    /// Default options for `window`: no minimum count and no time unit.
    pub fn new(window: Window) -> Self {
        Self { window, min_count: 0, time_unit: None }
    }

    fn validate(&self, aggregate: Aggregate) -> Result<()> {
        if let Window::Rows(rows) = self.window {
            check_integer_range("rows", rows as f64, 1, MAX_WIDTH)?;
            check_integer_range("minCount", self.min_count as f64, 0, rows)?;
        }
        match aggregate {
            Aggregate::Quantile(value) if !(0.0..=1.0).contains(&value) => {
                Err(error!(Range, "p-range", "p must be from 0 to 1, got {value}", value))
            }
            _ => Ok(()),
        }
    }
}

fn missing_times_error() -> Error {
    error!(Type, "times-needed", "range needs times")
}
