//! Bindings for the algorithm figure, which validates the arguments before it calls them.

use crate::algorithm::{Action, Algorithm, AlgorithmTrace, Entry};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct EntryDto {
    part: u8,
    tuple: u32,
    amount: f64,
}

#[derive(Serialize)]
struct EventDto {
    action: &'static str,
    tuple: u32,
    entries: Option<Vec<EntryDto>>,
}

#[derive(Serialize)]
struct ArrivalDto {
    before: Vec<EntryDto>,
    events: Vec<EventDto>,
    after: Vec<EntryDto>,
}

fn to_entry_dtos(entries: Vec<Entry>) -> Vec<EntryDto> {
    let to_dto = |&Entry { part, tuple, amount }| EntryDto { part, tuple: tuple as u32, amount };
    entries.iter().map(to_dto).collect()
}

fn action_name(action: Action) -> &'static str {
    match action {
        Action::Push => "push",
        Action::Expire => "expire",
        Action::Discard => "discard",
        Action::Flip => "flip",
        Action::Replace => "replace",
        Action::Sift => "sift",
        Action::Exchange => "exchange",
        Action::Lift => "lift",
        Action::Cross => "cross",
        Action::Merge => "merge",
    }
}

#[wasm_bindgen]
pub struct AlgorithmRun(AlgorithmTrace);

#[wasm_bindgen]
impl AlgorithmRun {
    #[wasm_bindgen(constructor)]
    pub fn new(algorithm: &str, width: usize) -> Self {
        let algorithm = match algorithm {
            "two-stacks" => Algorithm::TwoStacks,
            "two-heaps" => Algorithm::TwoHeaps,
            "dgim" => Algorithm::Dgim,
            _ => Algorithm::Deque,
        };
        Self(AlgorithmTrace::new(algorithm, width, Vec::new()))
    }

    /// Appends `values`, and returns the result and the operation count of each, interleaved.
    #[wasm_bindgen(js_name = appendValues)]
    pub fn append_values(&mut self, values: &[f64]) -> Vec<f64> {
        let start = self.0.results().len();
        self.0.append_values(values);
        let outcomes = self.0.results()[start..].iter().zip(&self.0.operation_counts()[start..]);
        outcomes.flat_map(|(&result, &count)| [result, f64::from(count)]).collect()
    }

    #[wasm_bindgen(js_name = dropBefore)]
    pub fn drop_before(&mut self, tuple: usize) {
        self.0.drop_before(tuple);
    }

    pub fn arrival(&mut self, tuple: usize) -> JsValue {
        let arrival = self.0.trace_arrival(tuple);
        let events = arrival.events.into_iter().map(|event| EventDto {
            action: action_name(event.action),
            tuple: event.tuple as u32,
            entries: event.entries.map(to_entry_dtos),
        });
        super::to_js_value(&ArrivalDto {
            before: to_entry_dtos(arrival.before),
            events: events.collect(),
            after: to_entry_dtos(arrival.after),
        })
    }
}
