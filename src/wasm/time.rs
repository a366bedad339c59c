//! Times and durations from JavaScript.

use crate::error::{Result, error};
use crate::time::{Duration, Time};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// Reads a number, a bigint or text with a unit.
pub fn duration_from_js(name: &str, value: JsValue) -> Result<Duration> {
    if let Some(number) = value.as_f64() {
        Duration::from_number(name, number)
    } else if let Some(text) = value.as_string() {
        Duration::parse(name, &text)
    } else {
        let integer = i64::try_from(value)
            .map_err(|_| error!(Range, "duration-too-long", "{name} must be below 2^63", name))?;
        Duration::from_integer(name, integer)
    }
}

thread_local! {
    static NANOSECONDS: Cell<u32> = const { Cell::new(0) };
}

/// Whole milliseconds since 1970, or NaN if the text is not ISO 8601.
#[wasm_bindgen(js_name = parseIso)]
pub fn parse_iso(text: &str) -> f64 {
    let (milliseconds, nanoseconds) = Time::parse_iso(text).map_or((f64::NAN, 0), Time::parts);
    NANOSECONDS.set(nanoseconds);
    milliseconds
}

/// The nanoseconds that the last `parseIso` left out. Giving both at once would take an array.
#[wasm_bindgen(js_name = isoNanoseconds)]
pub fn iso_nanoseconds() -> u32 {
    NANOSECONDS.get()
}
