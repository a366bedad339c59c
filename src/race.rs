//! The benchmark behind the race figure: times pushes into a full window, with any timer.
//!
//! ```
//! use sliding_window_lab::race::{Benchmark, TupleSize, Workload};
//! use sliding_window_lab::storage::Model;
//!
//! let start = std::time::Instant::now();
//! let benchmark =
//!     Benchmark { model: Model::Vector, width: 64, workload: Workload::Push, tuple: TupleSize::Small };
//! let timing = benchmark.run(&mut || start.elapsed().as_secs_f64() * 1e3)?;
//! assert_eq!(timing.moves, timing.arrivals * 63);
//! # Ok::<(), sliding_window_lab::Error>(())
//! ```

use crate::error::{Result, check_integer_range};
use crate::storage::{Circular, Model, Storage, Vector};
use std::hint::black_box;

/// The maximum size of a benchmark's window, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
/// The number of samples that a benchmark records.
pub const SAMPLE_COUNT: usize = 7;

const WARM_UP_SAMPLE_COUNT: usize = 3;
const SAMPLE_MILLISECONDS: f64 = 12.0;
const TIMER_READS_PER_SAMPLE: u64 = 64;

/// What is done for each arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Store the tuple.
    Push,
    /// Store it, then add up one field of every tuple in the window.
    Scan,
}

/// The size of a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TupleSize {
    /// One number: 8 bytes.
    Small,
    /// Eight numbers: 64 bytes.
    Large,
}

/// A benchmark of one model at one width.
#[derive(Clone, Copy, Debug)]
pub struct Benchmark {
    /// The model to time.
    pub model: Model,
    /// The window's width. Its tuples must fit in [`MAX_BYTES`].
    pub width: usize,
    /// What each arrival does.
    pub workload: Workload,
    /// The size of a tuple.
    pub tuple: TupleSize,
}

/// The measurements of a benchmark, excluding the initial fill and the warm-up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// Nanoseconds per arrival in each sample, fastest first.
    pub nanoseconds: [f64; SAMPLE_COUNT],
    /// The arrivals in those samples.
    pub arrivals: u64,
    /// The moves that the storage counted for them.
    pub moves: u64,
    /// The smallest observed timer increment, in milliseconds.
    pub timer_resolution: f64,
}

/// Returns a monotonic time in milliseconds. Its resolution may be coarse.
pub type Timer<'a> = &'a mut dyn FnMut() -> f64;

impl Benchmark {
    /// Fills a window, and times arrivals into it.
    pub fn run(self, timer: Timer) -> Result<Timing> {
        match self.tuple {
            TupleSize::Small => self.run_with_field_count::<1>(timer),
            TupleSize::Large => self.run_with_field_count::<8>(timer),
        }
    }

    fn run_with_field_count<const N: usize>(self, timer: Timer) -> Result<Timing>
    where
        [f64; N]: Default,
    {
        let width =
            check_integer_range("width", self.width as f64, 1, MAX_BYTES / size_of::<[f64; N]>())?;
        match self.model {
            Model::Vector => self.run_on_storage::<N>(Vector::new(width)?, timer),
            Model::Circular => self.run_on_storage::<N>(Circular::new(width)?, timer),
        }
    }

    fn run_on_storage<const N: usize>(
        self,
        mut storage: impl Storage<[f64; N]>,
        timer: Timer,
    ) -> Result<Timing> {
        storage.reserve(self.width)?;
        push_tuples(&mut storage, self.width as u64, Workload::Push);
        Ok(measure_samples(timer, &mut |count| push_tuples(&mut storage, count, self.workload)))
    }
}

/// Performs `count` arrivals and returns their moves. `black_box` keeps the compiler from skipping
/// any, and a function of its own lets a JIT swap in optimised code between calls.
#[inline(never)]
fn push_tuples<const N: usize>(
    storage: &mut impl Storage<[f64; N]>,
    count: u64,
    workload: Workload,
) -> u64 {
    let moves_before = storage.cost().moves;
    for value in 0..count {
        black_box(&mut *storage).push([value as f64; N]);
        if workload == Workload::Scan {
            black_box(storage.iter().map(|tuple| tuple[0]).sum::<f64>());
        }
    }
    storage.cost().moves - moves_before
}

/// Spins until `timer` advances, and returns the new time and the increment.
fn wait_for_tick(timer: Timer) -> (f64, f64) {
    let start = timer();
    loop {
        let now = timer();
        if now > start {
            return (now, now - start);
        }
    }
}

/// A sample starts on a timer tick and ends with the first batch after a later tick. Its error is
/// then one batch, not one tick, so a coarse timer makes the benchmark slower but no less accurate.
#[inline(never)]
fn measure_samples(timer: Timer, push_tuples: &mut dyn FnMut(u64) -> u64) -> Timing {
    let mut timing = Timing { timer_resolution: f64::INFINITY, ..Timing::default() };
    let mut batch_size = 1;
    for round in 0..WARM_UP_SAMPLE_COUNT + SAMPLE_COUNT {
        let (start, tick_duration) = wait_for_tick(timer);
        timing.timer_resolution = timing.timer_resolution.min(tick_duration);
        let (mut arrivals, mut moves, mut elapsed) = (0, 0, 0.0);
        while elapsed < SAMPLE_MILLISECONDS.max(2.0 * timing.timer_resolution) {
            moves += push_tuples(batch_size);
            arrivals += batch_size;
            elapsed = timer() - start;
        }
        batch_size = arrivals.div_ceil(TIMER_READS_PER_SAMPLE);
        if let Some(index) = round.checked_sub(WARM_UP_SAMPLE_COUNT) {
            let time = elapsed * 1e6 / arrivals as f64;
            let rank = timing.nanoseconds[..index].partition_point(|&other_time| other_time < time);
            timing.nanoseconds.copy_within(rank..index, rank + 1);
            timing.nanoseconds[rank] = time;
            timing.arrivals += arrivals;
            timing.moves += moves;
        }
    }
    timing
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Runs `benchmark` with a fake timer that advances 1 ms per read.
    fn run(benchmark: Benchmark) -> Result<Timing> {
        let mut now = 0.0;
        benchmark.run(&mut || {
            now += 1.0;
            now
        })
    }

    #[test]
    fn every_timed_push_is_into_a_full_window() {
        for workload in [Workload::Push, Workload::Scan] {
            for tuple in [TupleSize::Small, TupleSize::Large] {
                for (model, moves_per_arrival) in [(Model::Vector, 15), (Model::Circular, 0)] {
                    let timing = run(Benchmark { model, width: 16, workload, tuple }).unwrap();
                    assert!(timing.arrivals > 0);
                    assert_eq!(timing.moves, timing.arrivals * moves_per_arrival);
                }
            }
        }
    }

    #[test]
    fn memory_is_capped() {
        let (model, workload, tuple) = (Model::Circular, Workload::Push, TupleSize::Large);
        assert!(run(Benchmark { model, width: 1 << 20, workload, tuple }).is_ok());
        let error = run(Benchmark { model, width: (1 << 20) + 1, workload, tuple }).unwrap_err();
        assert_eq!(error.code(), "whole-number");
    }

    #[test]
    fn timer_resolution_does_not_affect_the_result() {
        for tick in [0.005_f64, 1.0, 100.0] {
            // A push takes 40 ns, and a timer read 500 ns.
            let time = Cell::new(0.0);
            let mut timer = || (time.replace(time.get() + 500e-6) / tick).floor() * tick;
            let timing = measure_samples(&mut timer, &mut |count| {
                time.set(time.get() + count as f64 * 40e-6);
                0
            });
            assert!(timing.nanoseconds.is_sorted());
            assert!((timing.timer_resolution / tick - 1.0).abs() < 1e-6);
            assert!(
                timing.nanoseconds.iter().all(|ns| (ns / 40.0 - 1.0).abs() < 0.03),
                "{timing:?}"
            );
        }
    }
}
