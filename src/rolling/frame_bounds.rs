//! Batches with variable-size windows: computes each row's frame, then aggregates over the frames.

use super::{Times, order::RowOrder, range_frame::RangeFrame, rows::RowsFrame};
use crate::aggregate::{Aggregate, QueueAggregator, mask_below_min_count};
use crate::time::{Closed, Instant, Time};
use std::ops::Range;

/// The frame of each row, as a range of sorted positions. Neither bound ever decreases.
pub struct FrameBounds(Vec<Range<u32>>);

impl FrameBounds {
    pub fn from_rows(order: &RowOrder, frame: RowsFrame) -> Self {
        let mut frames = Vec::with_capacity(order.len());
        for span in order.group_ranges() {
            frames.extend(span.clone().map(|row| {
                let start = row.saturating_sub(frame.preceding).max(span.start);
                start as u32..(row + frame.following + 1).min(span.end) as u32
            }));
        }
        Self(frames)
    }

    /// `range` is in the times' own unit.
    pub fn from_times(
        order: &RowOrder,
        times: Times,
        range: Time,
        closed: Closed,
        center: bool,
    ) -> Self {
        // Half of an odd length falls between two integer times, so both bounds are inclusive.
        let integer_range = || match range.nanoseconds() {
            length if !center => (length, closed),
            length => (length / 2, if length % 2 == 0 { closed } else { Closed::Both }),
        };
        let from_nanoseconds = |times: &[i128]| {
            let (preceding, closed) = integer_range();
            Self::from_range_frame(
                order,
                times,
                RangeFrame { preceding, is_centered: center, closed },
            )
        };
        match times {
            Times::PreciseDates(times) => from_nanoseconds(times),
            Times::Dates(times) if range.is_precise() => {
                let nanoseconds = |&time| Time::Number(time).nanoseconds();
                from_nanoseconds(&times.iter().map(nanoseconds).collect::<Vec<_>>())
            }
            Times::Numbers(times) | Times::Dates(times) => {
                let preceding = range.to_f64() / if center { 2.0 } else { 1.0 };
                Self::from_range_frame(
                    order,
                    times,
                    RangeFrame { preceding, is_centered: center, closed },
                )
            }
            Times::Integers(times) => {
                let (preceding, closed) = integer_range();
                Self::from_range_frame(
                    order,
                    times,
                    RangeFrame { preceding: preceding as i64, is_centered: center, closed },
                )
            }
        }
    }

    fn from_range_frame<T: Instant>(order: &RowOrder, times: &[T], frame: RangeFrame<T>) -> Self {
        let times = order.permute(times);
        let mut frames = vec![0..0; times.len()];
        for span in order.group_ranges() {
            let (times, mut current_frame) = (&times[..span.end], span.start..span.start);
            for row in span {
                frame.advance(&mut current_frame, times[row], times.len(), |position| {
                    times[position]
                });
                frames[row] = current_frame.start as u32..current_frame.end as u32;
            }
        }
        Self(frames)
    }

    pub fn compute_results(
        &self,
        aggregate: Aggregate,
        min_count: usize,
        values: &[f64],
    ) -> Vec<f64> {
        let mut results = aggregate.aggregate_frames(values, &self.0).unwrap_or_else(|| {
            let (mut queue, mut current_frame) = (QueueAggregator::new(aggregate, 0), &(0..0));
            let slide = |window| {
                let (previous_frame, Range { start, end }) =
                    (std::mem::replace(&mut current_frame, window), window);
                let inserted = &values[previous_frame.end as usize..*end as usize];
                queue.slide(inserted, (start - previous_frame.start) as usize);
                queue.result()
            };
            self.0.iter().map(slide).collect()
        });
        if aggregate.needs_count(min_count) {
            mask_below_min_count(
                &mut results,
                &self.compute_results(Aggregate::Count, 0, values),
                min_count,
            );
        }
        results
    }
}
