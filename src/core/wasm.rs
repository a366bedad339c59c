//! Converts errors and plain data to JavaScript values.

use crate::{Detail, Error, ErrorKind};
use js_sys::{Array, Date};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    pub(crate) fn number_to_string(value: f64) -> String;
}

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    #[wasm_bindgen(js_name = coreError)]
    fn core_error(kind: &str, code: &str, details: Array, message: &str, at: usize) -> JsValue;
}

impl From<&Detail> for JsValue {
    fn from(detail: &Detail) -> Self {
        match detail {
            Detail::Number(number) => (*number).into(),
            Detail::Integer(integer) => (*integer).into(),
            Detail::Date(milliseconds) => Date::new(&(*milliseconds).into()).into(),
            Detail::Text(text) => text.into(),
            Detail::List(items) => items.iter().map(Self::from).collect::<Array>().into(),
        }
    }
}

impl From<Error> for JsValue {
    #[cold]
    fn from(error: Error) -> Self {
        let (kind, position) = kind_and_position(error.kind());
        let to_entry =
            |(name, detail): &(&str, Detail)| Array::of2(&(*name).into(), &detail.into());
        let details = error.details().iter().map(to_entry).collect();
        core_error(kind, error.code(), details, error.message(), position)
    }
}

/// The name that `coreError` has for a kind, and a query error's position.
pub fn kind_and_position(kind: ErrorKind) -> (&'static str, usize) {
    match kind {
        ErrorKind::Type => ("type", 0),
        ErrorKind::Range => ("range", 0),
        ErrorKind::Query { position } => ("query", position),
        ErrorKind::Late => ("late", 0),
        ErrorKind::Limit => ("limit", 0),
    }
}

/// Plain data for JavaScript, with `null` for `None`.
pub fn to_js_value(value: &impl Serialize) -> JsValue {
    const SERIALIZER: serde_wasm_bindgen::Serializer =
        serde_wasm_bindgen::Serializer::json_compatible();
    value.serialize(&SERIALIZER).ok().unwrap_throw()
}
