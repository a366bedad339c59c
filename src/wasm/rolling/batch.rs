//! The binding of `rolling`.

use super::Plan;
use crate::error::Result;
use crate::host::reserve_exact;
use crate::rolling::{Batch, Options, Series, Times};
use crate::time::{Time, Timescale};
use js_sys::{BigInt64Array, Float64Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `www/lib/rolling/times.ts`.
    pub type TimeColumn;
    #[wasm_bindgen(method, getter)]
    fn numbers(column: &TimeColumn) -> Option<Float64Array>;
    #[wasm_bindgen(method, getter)]
    fn nanoseconds(column: &TimeColumn) -> Option<Float64Array>;
    #[wasm_bindgen(method, getter)]
    fn integers(column: &TimeColumn) -> Option<BigInt64Array>;
    #[wasm_bindgen(method, getter)]
    fn dates(column: &TimeColumn) -> usize;

    /// The `Float64Array`s that receive the results, one per aggregate.
    pub type Outputs;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(outputs: &Outputs, index: usize) -> Output;

    type Output;
    #[wasm_bindgen(method)]
    fn set(output: &Output, results: &[f64], start: usize);
}

/// Arrays that stay in JavaScript's memory, since WebAssembly's never shrinks.
struct JsSeries<'a> {
    values: &'a Float64Array,
    output: Output,
    row_count: usize,
}

impl Series for JsSeries<'_> {
    fn row_count(&self) -> usize {
        self.row_count
    }

    fn read(&mut self, start: usize, values: &mut [f64]) {
        if values.len() == self.row_count {
            self.values.copy_to(values);
        } else {
            self.values.subarray(start as u32, (start + values.len()) as u32).copy_to(values);
        }
    }

    fn write(&mut self, start: usize, results: &[f64]) {
        self.output.set(results, start);
    }
}

fn allocate_and_fill<T: Copy + Default>(
    length: usize,
    fill: impl FnOnce(&mut [T]),
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve_exact(&mut items, length)?;
    items.resize(length, T::default());
    fill(&mut items);
    Ok(items)
}

fn copy_numbers(array: Option<Float64Array>) -> Result<Option<Vec<f64>>> {
    array
        .map(|array| allocate_and_fill(array.length() as usize, |copy| array.copy_to(copy)))
        .transpose()
}

impl TimeColumn {
    /// Calls `run` with a copy of the times.
    fn with_times(&self, options: Options, run: impl FnOnce(Times) -> Result<()>) -> Result<()> {
        if let Some(integers) = self.integers() {
            let copy =
                allocate_and_fill(integers.length() as usize, |copy| integers.copy_to(copy))?;
            return run(Times::Integers(&copy));
        }
        let numbers = copy_numbers(self.numbers())?.unwrap_or_default();
        if self.dates() == 0 {
            return run(Times::Numbers(&numbers));
        }
        let first = Time::Number(numbers[0]);
        Timescale::new(first, true, options.time_unit)
            .check_time(first, self.dates() == numbers.len())?;
        let Some(nanoseconds) = copy_numbers(self.nanoseconds())? else {
            return run(Times::Dates(&numbers));
        };
        let precise_times = allocate_and_fill(numbers.len(), |times| {
            for (row, time) in times.iter_mut().enumerate() {
                *time = Time::date(numbers[row], nanoseconds[row] as u32).nanoseconds();
            }
        })?;
        drop((numbers, nanoseconds));
        run(Times::PreciseDates(&precise_times))
    }
}

/// `aggregates` has a bit for each index of `AGGREGATES`, and `outputs` an array for each bit that is set.
#[wasm_bindgen(js_name = runBatch)]
pub fn run_batch(
    plan: &Plan,
    aggregates: u32,
    center: bool,
    values: &Float64Array,
    outputs: &Outputs,
    keys: Option<Float64Array>,
    times: Option<TimeColumn>,
) -> Result<()> {
    let (options, row_count) = (plan.options()?, values.length() as usize);
    let mut jobs = Vec::with_capacity(aggregates.count_ones() as usize);
    for index in (0..=aggregates.ilog2() as usize).filter(|index| aggregates >> index & 1 == 1) {
        let output = outputs.get(jobs.len());
        jobs.push((plan.aggregate(index)?, JsSeries { values, output, row_count }));
    }
    let keys = copy_numbers(keys)?;
    let mut run = |times: Option<Times>| {
        Batch { options, center, times, keys: keys.as_deref() }.run(&mut jobs)
    };
    match times {
        Some(column) => column.with_times(options, |times| run(Some(times))),
        None => run(None),
    }
}
