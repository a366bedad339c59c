//! The binding of the race benchmark, timed with `performance.now()`.

use crate::Result;
use crate::race::{Benchmark, SAMPLE_COUNT, TupleSize, Workload};
use wasm_bindgen::prelude::*;

/// Returns the median, fastest and slowest nanoseconds per arrival, the arrival count, the move
/// count and the timer's resolution in nanoseconds.
#[wasm_bindgen(js_name = runHeat)]
pub fn run_benchmark(
    model: &str,
    width: usize,
    is_scan: bool,
    is_large: bool,
) -> Result<Box<[f64]>> {
    let workload = if is_scan { Workload::Scan } else { Workload::Push };
    let tuple = if is_large { TupleSize::Large } else { TupleSize::Small };
    let benchmark = Benchmark { model: model.parse()?, width, workload, tuple };
    let timing = benchmark.run(&mut performance_now)?;
    Ok(Box::new([
        timing.nanoseconds[SAMPLE_COUNT / 2],
        timing.nanoseconds[0],
        timing.nanoseconds[SAMPLE_COUNT - 1],
        timing.arrivals as f64,
        timing.moves as f64,
        timing.timer_resolution * 1e6,
    ]))
}

/// `globalThis.performance.now()`. `web_sys::window()` would be `None` in a Worker and in Node.
fn performance_now() -> f64 {
    let performance = js_sys::Reflect::get(&js_sys::global(), &"performance".into());
    performance.ok().unwrap_throw().unchecked_into::<web_sys::Performance>().now()
}
