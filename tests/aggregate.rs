//! Accumulators and the rolling drivers against a naive evaluator, on whole numbers, where it is exact.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sliding_window_lab::aggregate::Aggregate::{self, *};
use sliding_window_lab::aggregate::{Change, Results, Retention};
use sliding_window_lab::rolling::{Batch, Options, Rolling, Window};
use std::collections::VecDeque;

const AGGREGATES: [Aggregate; 15] = [
    Count,
    Sum,
    Mean,
    Min,
    Max,
    First,
    Last,
    Variance,
    Stddev,
    PopulationVariance,
    PopulationStddev,
    Quantile(0.0),
    Quantile(0.25),
    Quantile(0.5),
    Quantile(1.0),
];

fn compute_naive(aggregate: Aggregate, values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let non_null: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let mut sorted: Vec<i128> = non_null.iter().map(|&value| value as i128).collect();
    sorted.sort();
    let count = sorted.len() as i128;
    let sum: i128 = sorted.iter().sum();
    let squares: i128 = sorted.iter().map(|value| value * value).sum();
    let variance = |ddof| {
        (count > ddof)
            .then(|| (count * squares - sum * sum) as f64 / (count * (count - ddof)) as f64)
    };
    match aggregate {
        Count => Some(count as f64),
        _ if count == 0 => None,
        Sum => Some(sum as f64),
        Mean => Some(sum as f64 / count as f64),
        Min => Some(sorted[0] as f64),
        Max => Some(sorted[sorted.len() - 1] as f64),
        Variance => variance(1),
        Stddev => variance(1).map(f64::sqrt),
        PopulationVariance => variance(0),
        PopulationStddev => variance(0).map(f64::sqrt),
        First => non_null.first().copied(),
        Last => non_null.last().copied(),
        Quantile(p) => {
            let position = p * (count - 1) as f64;
            let [low, high] =
                [position.floor(), position.ceil()].map(|index| sorted[index as usize] as f64);
            Some(low + (high - low) * position.fract())
        }
    }
}

#[track_caller]
fn assert_close(actual: Option<f64>, expected: Option<f64>, aggregate: Aggregate) {
    let is_close = actual
        .zip(expected)
        .is_some_and(|(a, b)| (a - b).abs() <= 1e-13 * b.abs() && b.is_finite());
    assert!(actual == expected || is_close, "{aggregate:?}: {actual:?}, expected {expected:?}");
}

/// Aggregates `values` with each internal layout of an accumulator.
fn compute_results(aggregate: Aggregate, values: &[f64]) -> [Option<f64>; 4] {
    let [mut unbounded, mut flipped, mut split, mut multi_queue] =
        [Retention::SummaryOnly, Retention::Values, Retention::Values, Retention::Values]
            .map(|retention| aggregate.create_accumulator(retention));
    flipped.insert(0, f64::INFINITY);
    split.insert(0, 1e300);
    for (index, &value) in values.iter().enumerate() {
        unbounded.insert(0, value);
        flipped.insert(0, value);
        split.insert(0, value);
        multi_queue.insert(index % 3, value);
        if index == (values.len() - 1) / 2 {
            split.remove(0);
        }
    }
    flipped.remove(0);
    [unbounded, flipped, split, multi_queue].map(|accumulator| accumulator.result())
}

#[track_caller]
fn assert_aggregate(aggregate: Aggregate, values: &[f64], expected: f64) {
    for result in compute_results(aggregate, values) {
        assert_close(result, Some(expected), aggregate);
    }
}

fn value_strategy() -> impl Strategy<Value = f64> {
    prop_oneof![8 => (-9..9).prop_map(f64::from), 2 => Just(f64::NAN), 1 => Just(1e13)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    // Native builds implement SIMD pairs as arrays, which the JavaScript tests do not cover.
    #[test]
    fn rolling_drivers_agree(rows in 1..40usize, values in prop::collection::vec(value_strategy(), 0..120)) {
        for aggregate in AGGREGATES {
            let options = Options::new(Window::Rows(rows));
            let batch = Batch::new(options).results(aggregate, &values)?;
            let mut stream = Rolling::new(aggregate, options)?;
            for (row, &value) in values.iter().enumerate() {
                let expected = compute_naive(aggregate, values[(row + 1).saturating_sub(rows)..=row].iter().copied());
                for result in [batch[row], stream.push(value)?] {
                    assert_close(Some(result).filter(|result| !result.is_nan()), expected, aggregate);
                }
            }
        }
    }

    #[test]
    fn apply_emits_each_result(queue_count in 1..40u32, rows in 1..5usize, values in prop::collection::vec(value_strategy(), 0..250)) {
        let mut queues = vec![VecDeque::new(); queue_count as usize];
        let (mut steps, mut windows) = (Vec::new(), Vec::new());
        for (queue, &value) in (0..queue_count).cycle().zip(&values) {
            let queue_values = &mut queues[queue as usize];
            if queue_values.len() == rows {
                queue_values.pop_front();
                steps.push(Change::Remove(queue));
            }
            queue_values.push_back(value);
            steps.extend([Change::Insert(queue), Change::Emit]);
            windows.push(queues.iter().flatten().copied().collect::<Vec<_>>());
        }
        for aggregate in AGGREGATES {
            let Some(mut accumulator) = aggregate.create_groups_accumulator(Retention::Values) else { continue };
            let mut results = Vec::new();
            accumulator.resize(1);
            accumulator.apply(&steps, &[], &values, &mut Results { values: &mut results, nan_indices: Vec::new() });
            prop_assert_eq!(results.len(), windows.len());
            for (result, window) in results.into_iter().zip(&windows) {
                assert_close(Some(result).filter(|result| !result.is_nan()), compute_naive(aggregate, window.iter().copied()), aggregate);
            }
        }
    }

    #[test]
    fn slices_are_removed_whole(steps in prop::collection::vec((prop::collection::vec(value_strategy(), 0..4), prop::bool::weighted(0.3)), 0..120)) {
        for aggregate in AGGREGATES.into_iter().filter(|aggregate| !matches!(aggregate, Quantile(_))) {
            let (mut accumulator, mut slices) = (aggregate.create_accumulator(Retention::Slices), VecDeque::new());
            let drain = steps.iter().map(|(values, _)| (values, true));
            for (values, is_removal) in steps.iter().map(|(values, is_removal)| (values, *is_removal)).chain(drain) {
                if !is_removal {
                    accumulator.start_slice();
                    values.iter().for_each(|&value| accumulator.insert(0, value));
                    slices.push_back(values);
                } else if slices.pop_front().is_some() {
                    accumulator.remove(0);
                }
                assert_close(accumulator.result(), compute_naive(aggregate, slices.iter().copied().flatten().copied()), aggregate);
            }
        }
    }

    #[test]
    fn queues_fill_and_drain(
        queue_count in 1..12usize,
        offset in prop_oneof![Just(0.0), Just(1e12)],
        steps in prop::collection::vec((0..12usize, value_strategy(), prop::bool::weighted(0.25)), 0..250),
    ) {
        for aggregate in AGGREGATES {
            let mut accumulator = aggregate.create_accumulator(Retention::Values);
            let mut queues = vec![VecDeque::new(); queue_count];
            let drain = steps.iter().map(|&(queue, value, _)| (queue, value, true));
            for (queue, value, is_removal) in steps.iter().copied().chain(drain) {
                let queue = queue % queue_count;
                if !is_removal {
                    queues[queue].push_back(value + offset);
                    accumulator.insert(queue, value + offset);
                } else if queues[queue].pop_front().is_some() {
                    accumulator.remove(queue);

                }
                assert_close(accumulator.result(), compute_naive(aggregate, queues.iter().flatten().copied()), aggregate);
            }
        }
    }
}

#[test]
fn long_windows_do_not_drift() {
    let count = 400_000.0;
    let mut values = [0.1, 0.3].repeat(200_000);
    assert_aggregate(Sum, &values, 0.2 * count);
    assert_aggregate(Variance, &values, 0.01 * count / (count - 1.0));
    values.fill(0.1);
    assert_aggregate(Variance, &values, 0.0);
    values[0] = 1e9 + 0.1;
    assert_aggregate(Variance, &values, 1e18 / count);
}

#[test]
fn extreme_magnitudes_neither_overflow_nor_underflow() {
    assert_aggregate(Mean, &[1.5e308, 1.7e308, 1.6e308], 1.6e308);
    assert_aggregate(Sum, &[1e308, 1e308, -1e308], 1e308);
    assert_aggregate(Sum, &[1e308, 1e308], f64::INFINITY);
    assert_aggregate(Variance, &[1.7e308; 5], 0.0);
    assert_aggregate(Variance, &[1e308, -1e308, 0.0], f64::INFINITY);
    assert_aggregate(Stddev, &[1e308, -1e308, 1e-300], 1e308);
    assert_aggregate(Stddev, &[0.0, 1e-300, 2e-300], 1e-300);
    assert_aggregate(Quantile(0.75), &[-1.6e308, 1.6e308], 0.8e308);
}

#[test]
fn infinities_follow_ieee_754() {
    let infinity = f64::INFINITY;
    assert_aggregate(Mean, &[1e-300, infinity, 2.0], infinity);
    assert_aggregate(Max, &[-infinity, f64::NAN], -infinity);
    assert_aggregate(Quantile(0.5), &[-infinity, 1.0], -infinity);
    assert_aggregate(Quantile(0.5), &[infinity, infinity], infinity);
    for aggregate in [Sum, Mean, Variance, Stddev, Quantile(0.5)] {
        let results = compute_results(aggregate, &[infinity, -infinity]);
        assert!(results.iter().all(|result| result.is_some_and(f64::is_nan)), "{aggregate:?}");
    }
    assert_eq!(compute_results(Variance, &[infinity]), [None; 4]);
}
