//! Batches with row-count windows, processed in cache-sized chunks.

use super::{CHUNK_SIZE, Series};
use crate::aggregate::{
    Aggregate, BlockAggregator, InputClass, QueueAggregator, mask_below_min_count,
};
use std::ops::Range;

/// Above this width, blocks use more memory than a queue and save little time.
const MAX_BLOCK_WIDTH: usize = 1 << 18;

/// The number of rows that a window includes before and after the current row.
#[derive(Clone, Copy)]
pub struct RowsFrame {
    pub preceding: usize,
    pub following: usize,
}

impl RowsFrame {
    /// With an even `rows`, a centred window has its extra row before the current row, as in
    /// pandas.
    pub fn new(rows: usize, center: bool) -> Self {
        let following = if center { (rows - 1) / 2 } else { 0 };
        Self { preceding: rows - 1 - following, following }
    }
}

/// A span of a series padded with `following` NaNs, whose results are written that many rows
/// earlier. That turns a trailing window into a centred one.
struct ShiftedSeries<'a> {
    series: &'a mut dyn Series,
    span: Range<usize>,
    following: usize,
}

impl ShiftedSeries<'_> {
    fn len(&self) -> usize {
        self.span.len() + self.following
    }

    fn read(&mut self, start: usize, values: &mut [f64]) {
        let remaining = self.span.len().saturating_sub(start);
        let (source_values, padding) = values.split_at_mut(remaining.min(values.len()));
        if remaining > 0 {
            self.series.read(self.span.start + start, source_values);
        }
        padding.fill(f64::NAN);
    }

    fn write(&mut self, start: usize, results: &[f64]) {
        if let Some(results) = results.get(self.following.saturating_sub(start)..) {
            self.series.write(self.span.start + start.saturating_sub(self.following), results);
        }
    }
}

pub struct RowsAggregator {
    aggregate: Aggregate,
    min_count: usize,
    frame: RowsFrame,
    block_aggregator: Box<dyn BlockAggregator>,
    count_aggregator: Option<Box<dyn BlockAggregator>>,
    /// One block of history, then the chunk.
    buffer: Vec<f64>,
    count_buffer: Vec<f64>,
}

impl RowsAggregator {
    pub fn new(aggregate: Aggregate, min_count: usize, frame: RowsFrame) -> Self {
        let count_aggregator =
            aggregate.needs_count(min_count).then(|| Aggregate::Count.create_block_aggregator());
        let block_aggregator = aggregate.create_block_aggregator();
        Self {
            aggregate,
            min_count,
            frame,
            block_aggregator,
            count_aggregator,
            buffer: Vec::new(),
            count_buffer: Vec::new(),
        }
    }

    /// Runs one window over a span of the series.
    pub fn run(&mut self, series: &mut dyn Series, span: Range<usize>) {
        let Some(max_offset) = span.len().checked_sub(1) else { return };
        let following = self.frame.following.min(max_offset);
        let width = self.frame.preceding.min(max_offset) + 1 + following;
        let series = &mut ShiftedSeries { series, span, following };
        self.buffer.clear();
        let processed_count =
            if width <= MAX_BLOCK_WIDTH { self.run_blocks(series, width) } else { 0 };
        if processed_count == series.len() {
            return;
        }
        let mut queue = QueueAggregator::new(self.aggregate, self.min_count);
        queue.slide(self.buffer.get(..width).unwrap_or(&[]), 0);
        self.buffer.resize(CHUNK_SIZE.min(series.len()), f64::NAN);
        for start in (processed_count..series.len()).step_by(CHUNK_SIZE) {
            let chunk = &mut self.buffer[..CHUNK_SIZE.min(series.len() - start)];
            series.read(start, chunk);
            for value in chunk.iter_mut() {
                queue.push(*value, width);
                *value = queue.result();
            }
            series.write(start, chunk);
        }
    }

    /// Processes chunks until `series` ends or has a value that needs scaling. Returns the number
    /// of rows processed.
    fn run_blocks(&mut self, series: &mut ShiftedSeries, width: usize) -> usize {
        let chunk_size = CHUNK_SIZE.next_multiple_of(2 * width);
        self.buffer
            .resize(width + chunk_size.min(series.len().next_multiple_of(2 * width)), f64::NAN);
        let mut was_dense = false;
        for start in (0..series.len()).step_by(chunk_size) {
            let length = chunk_size.min(series.len() - start);
            let (previous, chunk) = self.buffer.split_at_mut(width);
            let chunk = &mut chunk[..length.next_multiple_of(2 * width)];
            series.read(start, chunk);
            let is_dense = match self.aggregate.classify_input(&chunk[..length]) {
                InputClass::NeedsScaling => return start,
                input_class => input_class == InputClass::Dense,
            };
            // The windows of a dense chunk's first two blocks may still include a NaN from the
            // previous chunk.
            let nullable =
                if !is_dense { chunk.len() } else { usize::from(!was_dense) * 2 * width };
            let (nullable, dense) = chunk.split_at_mut(nullable);
            if !nullable.is_empty() {
                if let Some(count_aggregator) = &mut self.count_aggregator {
                    self.count_buffer.clear();
                    self.count_buffer.extend_from_slice(previous);
                    self.count_buffer.extend_from_slice(nullable);
                    let (previous, values) = self.count_buffer.split_at_mut(width);
                    count_aggregator.aggregate_blocks(previous, values, false);
                }
                self.block_aggregator.aggregate_blocks(previous, nullable, false);
                mask_below_min_count(
                    nullable,
                    self.count_buffer.get(width..).unwrap_or(&[]),
                    self.min_count,
                );
            }
            if !dense.is_empty() {
                self.block_aggregator.aggregate_blocks(previous, dense, true);
            }
            series.write(start, &chunk[..length]);
            was_dense = is_dense;
        }
        series.len()
    }
}
