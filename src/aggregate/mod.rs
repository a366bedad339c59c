//! Incremental aggregates over numbers.
//!
//! Each aggregate is defined once, as a fold or as a quantile, and has two drivers. An
//! [`Accumulator`] is updated on each insertion and removal; queries and `Rolling` use it. A block
//! aggregator processes values that are all known in advance, for `rolling`.

mod accumulator;
mod blocks;
mod fold;
#[cfg(feature = "engine")]
mod groups;
mod pair;
mod quantile;
mod queue;
mod queues;
mod real;
mod ring;
mod slices;
#[cfg(feature = "engine")]
mod tournament;
mod tree;
mod two_stacks;

pub use accumulator::{Accumulator, Retention};
#[cfg(feature = "engine")]
pub use groups::{Change, GroupRow, GroupsAccumulator, Results};
pub(crate) use {
    blocks::BlockAggregator, fold::InputClass, queue::QueueAggregator, queue::mask_below_min_count,
    ring::RingAggregator,
};
#[cfg(feature = "engine")]
pub(crate) use {tournament::TournamentTree, tree::SegmentTree};

use blocks::FoldBlockAggregator;
use fold::{Endpoint, Extremum, Fold, Moments, PreciseSum, Scaled, Sum};
use quantile::{QuantileBlockAggregator, QuantileQueues, QuantileRing};
use queues::{FoldQueue, FoldQueues};
use ring::FoldRing;
use slices::SliceAccumulator;
use std::ops::Range;
use two_stacks::TwoStacks;

/// Internals that the algorithm figure inspects.
#[cfg(feature = "algorithm")]
pub(crate) mod internals {
    pub use super::fold::{Fold, Sum};
    pub use super::quantile::{HeapObserver, TwoHeapQuantile};
    pub use super::two_stacks::TwoStacks;
}

/// What to compute. Every aggregate skips missing values, which are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    /// The number of values.
    Count,
    /// The sum.
    Sum,
    /// The arithmetic mean.
    Mean,
    /// The minimum.
    Min,
    /// The maximum.
    Max,
    /// The sample variance.
    Variance,
    /// The sample standard deviation.
    Stddev,
    /// The population variance.
    PopulationVariance,
    /// The population standard deviation.
    PopulationStddev,
    /// The oldest value.
    First,
    /// The newest value.
    Last,
    /// The quantile at 0 to 1, by linear interpolation. The median is `Quantile(0.5)`.
    Quantile(f64),
}

/// How an aggregate is computed.
#[derive(Clone, Copy)]
enum Method {
    Sum(Sum),
    Extremum(Extremum),
    Moments(Moments),
    Endpoint(Endpoint),
    Quantile(f64),
}

impl Aggregate {
    /// An empty accumulator.
    pub fn create_accumulator(self, retention: Retention) -> Box<dyn Accumulator> {
        fn create_for_fold(fold: impl Fold, retention: Retention) -> Box<dyn Accumulator> {
            match retention {
                Retention::Values => Box::new(FoldQueues::new(fold)),
                Retention::Slices | Retention::SummaryOnly => Box::new(SliceAccumulator::new(fold)),
            }
        }
        match self.method() {
            Method::Sum(fold) => create_for_fold(Scaled(PreciseSum(fold)), retention),
            Method::Extremum(fold) => create_for_fold(fold, retention),
            Method::Moments(fold) => create_for_fold(Scaled(fold), retention),
            Method::Endpoint(fold) => create_for_fold(fold, retention),
            Method::Quantile(p) => Box::new(QuantileQueues::new(p)),
        }
    }

    /// Creates an empty accumulator that stores all values in queue 0.
    fn create_single_queue_accumulator(self) -> Box<dyn Accumulator> {
        match self.method() {
            Method::Sum(fold) => Box::new(FoldQueue::new(Scaled(fold))),
            Method::Extremum(fold) => Box::new(FoldQueue::new(fold)),
            Method::Moments(fold) => Box::new(FoldQueue::new(Scaled(fold))),
            Method::Endpoint(fold) => Box::new(FoldQueue::new(fold)),
            Method::Quantile(p) => Box::new(QuantileQueues::new(p)),
        }
    }

    /// Block aggregators do not scale values, so call [`Self::classify_input`] first.
    pub(crate) fn create_block_aggregator(self) -> Box<dyn BlockAggregator> {
        match self.method() {
            Method::Sum(fold) => Box::new(FoldBlockAggregator::new(fold)),
            Method::Extremum(fold) => Box::new(FoldBlockAggregator::new(fold)),
            Method::Moments(fold) => Box::new(FoldBlockAggregator::new(fold)),
            Method::Endpoint(fold) => Box::new(FoldBlockAggregator::new(fold)),
            Method::Quantile(p) => Box::new(QuantileBlockAggregator::new(p)),
        }
    }

    /// Aggregates `values` over `frames`, whose bounds never decrease, with unscaled two stacks.
    /// That takes half the time of a [`QueueAggregator`]. Returns `None` if the aggregate or the
    /// values are not supported.
    pub(crate) fn aggregate_frames(
        self,
        values: &[f64],
        frames: &[Range<u32>],
    ) -> Option<Vec<f64>> {
        match self.method() {
            _ if self.classify_input(values) == InputClass::NeedsScaling => None,
            Method::Sum(fold) => Some(TwoStacks::aggregate_frames(fold, values, frames)),
            Method::Extremum(fold) => Some(TwoStacks::aggregate_frames(fold, values, frames)),
            Method::Moments(fold) => Some(TwoStacks::aggregate_frames(fold, values, frames)),
            Method::Endpoint(_) | Method::Quantile(_) => None,
        }
    }

    /// Creates the ring aggregator for a window of `row_count` rows, if this aggregate has one.
    pub(crate) fn create_ring(self, row_count: usize) -> Option<RingAggregator> {
        match self.method() {
            Method::Sum(fold) => Some(RingAggregator::Sum(FoldRing::new(fold, row_count))),
            Method::Extremum(fold) => {
                Some(RingAggregator::Extremum(FoldRing::new(fold, row_count)))
            }
            Method::Moments(fold) => Some(RingAggregator::Moments(FoldRing::new(fold, row_count))),
            Method::Quantile(p) => Some(RingAggregator::Quantile(QuantileRing::new(p, row_count))),
            Method::Endpoint(_) => None,
        }
    }

    /// Classifies `values`. Skips the scan if the class does not affect this aggregate.
    pub(crate) fn classify_input(self, values: &[f64]) -> InputClass {
        match self.method() {
            Method::Sum(Sum::Total | Sum::Mean) | Method::Moments(_) => {
                InputClass::from_values(values)
            }
            _ => InputClass::HasNulls,
        }
    }

    /// Whether enforcing `min_count` requires a separate count of the values.
    pub(crate) fn needs_count(self, min_count: usize) -> bool {
        // Only a count has a result for no values.
        min_count > usize::from(self != Self::Count)
    }

    fn method(self) -> Method {
        match self {
            Self::Count => Method::Sum(Sum::Count),
            Self::Sum => Method::Sum(Sum::Total),
            Self::Mean => Method::Sum(Sum::Mean),
            Self::Min => Method::Extremum(Extremum::MIN),
            Self::Max => Method::Extremum(Extremum::MAX),
            Self::Variance => Method::Moments(Moments { ddof: 1.0, is_stddev: false }),
            Self::Stddev => Method::Moments(Moments { ddof: 1.0, is_stddev: true }),
            Self::PopulationVariance => Method::Moments(Moments { ddof: 0.0, is_stddev: false }),
            Self::PopulationStddev => Method::Moments(Moments { ddof: 0.0, is_stddev: true }),
            Self::First => Method::Endpoint(Endpoint::First),
            Self::Last => Method::Endpoint(Endpoint::Last),
            Self::Quantile(p) => Method::Quantile(p),
        }
    }
}
