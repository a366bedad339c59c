//! The figures' algorithms against a rescan of the window.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sliding_window_lab::algorithm::{Action, Algorithm, AlgorithmTrace, Entry};

fn create_config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 200, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Small whole numbers, so that there are ties and sums are exact.
fn stream_strategy(range: std::ops::Range<i32>) -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(range.prop_map(f64::from), 1..120)
}

fn get_window(values: &[f64], width: usize, tuple: usize) -> &[f64] {
    &values[(tuple + 1).saturating_sub(width)..=tuple]
}

fn filter_part(entries: &[Entry], part: u8) -> Vec<Entry> {
    entries.iter().filter(|entry| entry.part == part).copied().collect()
}

fn count_operations(trace: &AlgorithmTrace) -> usize {
    trace.operation_counts().iter().sum::<u32>() as usize
}

proptest! {
    #![proptest_config(create_config())]

    #[test]
    fn deque_contains_only_undominated_values(values in stream_strategy(-9..9), width in 1..20usize) {
        let mut trace = AlgorithmTrace::new(Algorithm::Deque, width, values.clone());
        for tuple in 0..values.len() {
            let is_undominated = |&index: &usize| values[index + 1..=tuple].iter().all(|&later| later < values[index]);
            let expected: Vec<_> = ((tuple + 1).saturating_sub(width)..=tuple).filter(is_undominated).collect();
            let actual: Vec<_> = trace.trace_arrival(tuple).after.iter().map(|entry| entry.tuple).collect();
            assert_eq!(actual, expected);
            let max = get_window(&values, width, tuple).iter().copied().fold(f64::MIN, f64::max);
            assert_eq!(trace.results()[tuple], max);
        }
        assert!(count_operations(&trace) < 2 * values.len());
    }

    #[test]
    fn stacks_contain_the_window_and_its_sums(values in stream_strategy(-99..99), width in 1..20usize) {
        let mut trace = AlgorithmTrace::new(Algorithm::TwoStacks, width, values.clone());
        for tuple in 0..values.len() {
            let after = trace.trace_arrival(tuple).after;
            let (front, back) = (filter_part(&after, 0), filter_part(&after, 1));
            let order = front.iter().rev().chain(&back).map(|entry| entry.tuple);
            assert!(order.eq((tuple + 1).saturating_sub(width)..=tuple));
            for entry in &front {
                assert_eq!(entry.amount, values[entry.tuple..back[0].tuple].iter().sum());
            }
            assert_eq!(back[0].amount, values[back[0].tuple..=tuple].iter().sum());
            assert_eq!(trace.results()[tuple], get_window(&values, width, tuple).iter().sum());
        }
        assert!(count_operations(&trace) < 3 * values.len());
    }

    #[test]
    fn the_heaps_are_heaps_of_the_two_halves(values in stream_strategy(-9..9), width in 1..40usize) {
        let mut trace = AlgorithmTrace::new(Algorithm::TwoHeaps, width, values.clone());
        for tuple in 0..values.len() {
            let mut sorted = get_window(&values, width, tuple).to_vec();
            sorted.sort_by(f64::total_cmp);
            let (lower, upper) = sorted.split_at(sorted.len().div_ceil(2));
            let after = trace.trace_arrival(tuple).after;
            for (side, half, sign) in [(0, lower, 1.0), (1, upper, -1.0)] {
                let mut heap: Vec<_> = filter_part(&after, side).iter().map(|entry| values[entry.tuple]).collect();
                assert!((1..heap.len()).all(|child| sign * heap[child] <= sign * heap[(child - 1) / 2]));
                heap.sort_by(f64::total_cmp);
                assert_eq!(heap, half);
            }
            let median = (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
            assert_eq!(trace.results()[tuple], median);
            if tuple >= width {
                assert!(trace.operation_counts()[tuple] <= 2 * width.div_ceil(2).ilog2() + 2);
            }
        }
    }

    #[test]
    fn dgim_is_within_half_of_the_count(values in stream_strategy(0..4), width in 1..70usize) {
        let count_ones = |bits: &[f64]| bits.iter().filter(|&&bit| bit != 0.0).count() as f64;
        let mut trace = AlgorithmTrace::new(Algorithm::Dgim, width, values.clone());
        for tuple in 0..values.len() {
            let exact = count_ones(get_window(&values, width, tuple));
            assert!((trace.results()[tuple] - exact).abs() <= exact / 2.0);
            let buckets = trace.trace_arrival(tuple).after;
            assert!(buckets.len() <= 2 * (width.ilog2() as usize + 1));
            assert!(buckets.windows(3).all(|triple| triple[0].amount > triple[2].amount));
            for pair in buckets.windows(2) {
                assert!([1.0, 2.0].contains(&(pair[0].amount / pair[1].amount)));
                assert_eq!(pair[1].amount, count_ones(&values[pair[0].tuple + 1..=pair[1].tuple]));
            }
        }
        assert!(count_operations(&trace) <= 2 * count_ones(&values) as usize);
    }

    #[test]
    fn seeking_backwards_replays_the_same_events(values in stream_strategy(0..5), width in 1..12usize) {
        use Algorithm::*;
        for algorithm in [Deque, TwoStacks, TwoHeaps, Dgim] {
            let mut trace = AlgorithmTrace::new(algorithm, width, values.clone());
            let forward_arrivals: Vec<_> = (0..values.len()).map(|tuple| trace.trace_arrival(tuple)).collect();
            for (tuple, arrival) in forward_arrivals.iter().enumerate().rev().step_by(7) {
                assert_eq!(&trace.trace_arrival(tuple), arrival);
                assert_eq!(arrival.events.len(), trace.operation_counts()[tuple] as usize);
                let last = arrival.events.last().map_or(Some(&arrival.before), |event| event.entries.as_ref());
                assert_eq!(last, Some(&arrival.after));
            }
        }
    }
}

#[test]
fn evicted_outlier_leaves_no_rounding_error() {
    let trace = AlgorithmTrace::new(Algorithm::TwoStacks, 3, vec![1.0, 1e20, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(trace.results()[4..], [9.0, 12.0]);
}

#[test]
fn wide_flip_counts_every_move_and_limits_snapshots() {
    let events =
        AlgorithmTrace::new(Algorithm::TwoStacks, 4096, vec![1.0; 4097]).trace_arrival(4096).events;
    assert_eq!(events.iter().filter(|event| event.action == Action::Flip).count(), 4095);
    assert_eq!(events.iter().filter(|event| event.entries.is_some()).count(), 24);
}
