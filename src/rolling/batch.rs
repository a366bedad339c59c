//! A batch: orders the rows, and runs a window over those of each key.

use super::rows::{RowsAggregator, RowsFrame};
use super::{
    Options, Series, Times, Window, frame_bounds::FrameBounds, missing_times_error, order::RowOrder,
};
use crate::aggregate::Aggregate;
use crate::error::{Result, error};
use crate::host::can_allocate;
use crate::time::Timescale;

/// Rolling aggregates over rows that are all known in advance. Rows with equal times keep their
/// order, and in a time window they share a result.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The window.
    pub options: Options,
    /// Whether each row is in the middle of its window, and not at the end.
    pub center: bool,
    /// Required for a time window. A row window processes the rows in the order of these times.
    pub times: Option<Times<'a>>,
    /// Each distinct number, and NaN, has a window of its own.
    pub keys: Option<&'a [f64]>,
}

/// With fewer rows per key than this, setting up blocks for each key costs more than it saves.
const MIN_BLOCK_ROWS_PER_KEY: usize = 16;

/// Upper bounds on the memory per row of a queue or block, and of sorting.
const WINDOW_BYTES_PER_ROW: usize = 112;
const SORT_BYTES_PER_ROW: usize = 40;

impl Batch<'_> {
    /// Rows with no times and no keys.
    pub fn new(options: Options) -> Self {
        Self { options, center: false, times: None, keys: None }
    }

    /// One result for each of `values`.
    pub fn results(&self, aggregate: Aggregate, values: &[f64]) -> Result<Vec<f64>> {
        let mut jobs = [(aggregate, values.to_vec())];
        self.run(&mut jobs)?;
        let [(_, results)] = jobs;
        Ok(results)
    }

    /// Writes one result per row of each series in `jobs`, or nothing on error. The rows are
    /// sorted, and their frames computed, only once.
    pub fn run(&self, jobs: &mut [(Aggregate, impl Series)]) -> Result<()> {
        let Some(length) = jobs.first().map(|(_, series)| series.row_count()) else {
            return Ok(());
        };
        for (aggregate, series) in jobs.iter() {
            self.options.validate(*aggregate)?;
            check_length("each series", Some(series.row_count()), length)?;
        }
        self.check_columns(length)?;
        let min_count = self.options.min_count;
        if let (Window::Rows(rows), None, None) = (self.options.window, self.times, self.keys) {
            for (aggregate, series) in jobs {
                let frame = RowsFrame::new(rows, self.center);
                RowsAggregator::new(*aggregate, min_count, frame).run(series, 0..length);
            }
            return Ok(());
        }
        let order = RowOrder::new(length, self.times, self.keys)?;
        let frame_bounds = match self.options.window {
            Window::Rows(rows)
                if length < MIN_BLOCK_ROWS_PER_KEY * order.group_ranges().count() =>
            {
                FrameBounds::from_rows(&order, RowsFrame::new(rows, self.center))
            }
            Window::Rows(rows) => {
                for (aggregate, series) in jobs {
                    let mut aggregator = RowsAggregator::new(
                        *aggregate,
                        min_count,
                        RowsFrame::new(rows, self.center),
                    );
                    let mut values = order.read(series);
                    order.group_ranges().for_each(|span| aggregator.run(&mut values, span));
                    order.write(series, &values);
                }
                return Ok(());
            }
            Window::Range(range, closed) => {
                let times = self.times.ok_or_else(missing_times_error)?;
                let Some((first, is_date)) = times.first() else { return Ok(()) };
                let scale = Timescale::new(first, is_date, self.options.time_unit);
                FrameBounds::from_times(
                    &order,
                    times,
                    scale.convert_duration("range", range)?,
                    closed,
                    self.center,
                )
            }
        };
        for (aggregate, series) in jobs {
            let results = frame_bounds.compute_results(*aggregate, min_count, &order.read(series));
            order.write(series, &results);
        }
        Ok(())
    }

    fn check_columns(&self, length: usize) -> Result<()> {
        check_length("times", self.times.map(Times::len), length)?;
        check_length("keys", self.keys.map(<[f64]>::len), length)?;
        let window_row_count = match self.options.window {
            Window::Rows(rows) => rows.min(length.saturating_mul(1 + usize::from(self.center))),
            Window::Range(..) => length,
        };
        let sorted_row_count = if self.times.is_some() || self.keys.is_some() { length } else { 0 };
        let bytes = window_row_count
            .saturating_mul(WINDOW_BYTES_PER_ROW)
            .saturating_add(sorted_row_count.saturating_mul(SORT_BYTES_PER_ROW));
        if can_allocate(bytes) {
            return Ok(());
        }
        Err(error!(
            Limit,
            "too-many-values", "out of memory for {length} values: pass fewer at a time", length
        ))
    }
}

fn check_length(name: &str, actual_length: Option<usize>, length: usize) -> Result<()> {
    match actual_length {
        Some(value) if value != length => Err(error!(
            Range,
            "wrong-length",
            "{name} must be as long as values, {length}, got {value}",
            name,
            length,
            value
        )),
        _ => Ok(()),
    }
}
