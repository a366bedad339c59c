//! The bindings of `rolling` and `Rolling`.
//!
//! Options are read field by field. Deserializing them would take longer than a call on 100 values.

mod batch;
mod stream;

use super::time::duration_from_js;
use crate::aggregate::Aggregate;
use crate::error::{Result, check_integer_range};
use crate::rolling::{Options, Window};
use crate::storage::MAX_WIDTH;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `www/lib/rolling/plan.ts`.
    pub type Plan;
    #[wasm_bindgen(method, getter)]
    fn p(plan: &Plan) -> f64;
    #[wasm_bindgen(method, getter)]
    fn ddof(plan: &Plan) -> f64;
    #[wasm_bindgen(method, getter, js_name = minCount)]
    fn min_count(plan: &Plan) -> f64;
    #[wasm_bindgen(method, getter)]
    fn rows(plan: &Plan) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn range(plan: &Plan) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn closed(plan: &Plan) -> String;
    #[wasm_bindgen(method, getter, js_name = timeUnit)]
    fn time_unit(plan: &Plan) -> Option<String>;
}

impl Plan {
    /// The aggregate at this index of `AGGREGATES`.
    fn aggregate(&self, index: usize) -> Result<Aggregate> {
        use Aggregate::*;
        const PLAIN: [Aggregate; 10] =
            [Count, Sum, Mean, Min, Max, Variance, Stddev, First, Last, Quantile(0.5)];
        let is_sample = || check_integer_range("ddof", self.ddof(), 0, 1).map(|ddof| ddof == 1);
        Ok(match PLAIN.get(index) {
            Some(Variance) if !is_sample()? => PopulationVariance,
            Some(Stddev) if !is_sample()? => PopulationStddev,
            Some(&aggregate) => aggregate,
            None => Quantile(self.p()),
        })
    }

    fn options(&self) -> Result<Options> {
        let window = match self.rows() {
            Some(rows) => Window::Rows(check_integer_range("rows", rows, 1, MAX_WIDTH)?),
            None => Window::Range(duration_from_js("range", self.range())?, self.closed().parse()?),
        };
        let min_count = check_integer_range("minCount", self.min_count(), 0, MAX_WIDTH)?;
        let time_unit = self.time_unit().map(|unit| unit.parse()).transpose()?;
        Ok(Options { window, min_count, time_unit })
    }
}
