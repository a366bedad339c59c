//! Quantiles by linear interpolation between the two nearest ranks.

mod blocks;
mod heaps;
mod queues;
mod ring;
mod sort;

pub use blocks::QuantileBlockAggregator;
#[cfg(feature = "algorithm")]
pub use heaps::{HeapObserver, TwoHeapQuantile};
pub use queues::QuantileQueues;
pub use ring::QuantileRing;

/// Maps `value` to an integer with the same ordering, since integer selection needs no branch.
fn encode_key(value: f64) -> i64 {
    flip_if_negative(value.to_bits() as i64)
}

fn decode_key(key: i64) -> f64 {
    f64::from_bits(flip_if_negative(key) as u64)
}

fn flip_if_negative(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

/// Returns the index and the interpolation fraction of quantile `p` among `count` sorted values.
fn quantile_position(p: f64, count: usize) -> (usize, f64) {
    let exact_rank = p * count.saturating_sub(1) as f64;
    // 0.07 * 100 is slightly above 7, which must not give weight to an outlier at index 8.
    let tolerance = exact_rank * f64::EPSILON;
    let index = (exact_rank + tolerance) as usize;
    let fraction = exact_rank - index as f64;
    (index, if fraction > tolerance { fraction } else { 0.0 })
}

/// Interpolates for a `fraction` above 0. A weighted sum, unlike `high - low`, cannot overflow.
fn interpolate(low: f64, high: f64, fraction: f64) -> f64 {
    use super::real::FloatLanes;
    let interpolated = (low * (1.0 - fraction) + high * fraction).at_least(low);
    if interpolated > high { high } else { interpolated }
}
