//! A storage of numbers, behind `CircularWindow` and `VectorWindow`.

use super::to_js_value;
use crate::error::{Error, Result, check_integer_range};
use crate::host::can_allocate;
use crate::storage::{AnyStorage, Configuration, Event, Growth, MAX_WIDTH, Model, Rule, Storage};
use serde::Serialize;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct NumberStorage(AnyStorage<f64>);

#[wasm_bindgen]
impl NumberStorage {
    #[wasm_bindgen(constructor)]
    pub fn new(is_circular: bool, width: f64) -> Result<Self> {
        let width = check_integer_range("width", width, 1, MAX_WIDTH)?;
        AnyStorage::new(if is_circular { Model::Circular } else { Model::Vector }, width).map(Self)
    }

    pub fn copy(&self) -> Result<Self> {
        let has_capacity = can_allocate(self.0.len() * size_of::<f64>());
        has_capacity.then(|| Self(self.0.clone())).ok_or_else(Error::out_of_memory)
    }

    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        self.0.reserve(additional)
    }

    pub fn push(&mut self, value: f64) {
        self.0.push(value);
    }

    #[wasm_bindgen(js_name = pushAll)]
    pub fn push_all(&mut self, values: &[f64]) {
        self.0.push_all(values);
    }

    pub fn step(&mut self, value: f64) -> JsValue {
        to_js_value(&self.0.step(value).into_iter().map(EventDto::from).collect::<Vec<_>>())
    }

    /// Removes the oldest value and returns it. There must be one.
    pub fn shift(&mut self) -> f64 {
        let oldest = self.0.get(0).copied().unwrap_or(f64::NAN);
        self.0.evict(1);
        oldest
    }

    pub fn clear(&mut self) {
        self.0.evict(self.0.len());
    }

    pub fn enqueue(&mut self, value: f64) -> Result<JsValue> {
        let growth = self.0.double_if_full()?.map(EventDto::from);
        let arrival = self.0.step(value).into_iter().map(EventDto::from);
        Ok(to_js_value(&growth.into_iter().chain(arrival).collect::<Vec<_>>()))
    }

    pub fn dequeue(&mut self) -> JsValue {
        to_js_value(&self.0.step_evict().into_iter().map(EventDto::from).collect::<Vec<_>>())
    }

    pub fn width(&self) -> usize {
        self.0.width()
    }

    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn head(&self) -> usize {
        self.0.head()
    }

    pub fn writes(&self) -> f64 {
        self.0.cost().writes as f64
    }

    pub fn moves(&self) -> f64 {
        self.0.cost().moves as f64
    }

    #[wasm_bindgen(js_name = slotOf)]
    pub fn slot_index(&self, rank: usize) -> usize {
        self.0.slot_index(rank)
    }

    /// Returns the index, in `f64`s from the start of memory, of four numbers: the index and length
    /// of the older slice, the index of the newer slice, and the total length. They are valid until
    /// the next call.
    #[wasm_bindgen(js_name = locateValues)]
    pub fn locate_values(&self) -> usize {
        thread_local!(static LOCATION: Cell<[f64; 4]> = const { Cell::new([0.0; 4]) });
        let to_index = |pointer: *const f64| pointer.addr() / size_of::<f64>();
        let (older, newer) = self.0.as_slices();
        let location =
            [to_index(older.as_ptr()), older.len(), to_index(newer.as_ptr()), self.0.len()];
        LOCATION.set(location.map(|number| number as f64));
        LOCATION.with(|cell| to_index(cell.as_ptr().cast()))
    }

    /// The values, oldest first.
    pub fn values(&self) -> js_sys::Float64Array {
        let (older, newer) = self.0.as_slices();
        let values = js_sys::Float64Array::new_with_length(self.0.len() as u32);
        values.subarray(0, older.len() as u32).copy_from(older);
        values.subarray(older.len() as u32, self.0.len() as u32).copy_from(newer);
        values
    }

    pub fn transition(&self, rank: usize) -> JsValue {
        let transition = self.0.transition(rank);
        let rule = match transition.rule {
            Rule::Stay => "stay",
            Rule::Shift => "shift",
            Rule::Leave => "leave",
        };
        let from = self.0.configuration(rank).into();
        to_js_value(&TransitionDto { rule, from, to: transition.to.map(Into::into) })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum EventDto {
    Evict { slot: u32, value: f64 },
    Move { from: u32, to: u32, count: u32 },
    Write { slot: u32, value: f64 },
    Advance { head: u32, length: u32 },
    Grow { width: u32, from: u32, count: u32 },
}

impl From<Growth> for EventDto {
    fn from(Growth { width, from, count }: Growth) -> Self {
        Self::Grow { width: width as u32, from: from as u32, count: count as u32 }
    }
}

impl From<Event<f64>> for EventDto {
    fn from(event: Event<f64>) -> Self {
        match event {
            Event::Evict { slot, value } => Self::Evict { slot: slot as u32, value },
            Event::Move { from, to, count } => {
                Self::Move { from: from as u32, to: to as u32, count: count as u32 }
            }
            Event::Write { slot, value } => Self::Write { slot: slot as u32, value },
            Event::Advance { head, length } => {
                Self::Advance { head: head as u32, length: length as u32 }
            }
        }
    }
}

#[derive(Serialize)]
struct TransitionDto {
    rule: &'static str,
    from: ConfigurationDto,
    to: Option<ConfigurationDto>,
}

#[derive(Serialize)]
struct ConfigurationDto {
    length: u32,
    head: u32,
    slot: u32,
}

impl From<Configuration> for ConfigurationDto {
    fn from(Configuration { length, head, slot }: Configuration) -> Self {
        Self { length: length as u32, head: head as u32, slot: slot as u32 }
    }
}
