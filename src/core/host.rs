//! Conversions between numbers and text. Under WebAssembly, JavaScript does them, so that a message
//! quotes a number as the caller's own language writes it.

/// The shortest decimal form of `value`.
pub fn format_number(value: f64) -> String {
    cfg_select! {
        target_arch = "wasm32" => crate::wasm::number_to_string(value),
        _ => value.to_string(),
    }
}

/// ISO 8601, or the bare number where it is beyond the last date.
pub fn format_date(milliseconds: f64) -> String {
    cfg_select! {
        target_arch = "wasm32" => {
            let text: &wasm_bindgen::JsValue = &js_sys::Date::new(&milliseconds.into()).to_json();
            text.as_string().unwrap_or_else(|| format_number(milliseconds))
        }
        _ => format!("{milliseconds} ms after 1970"),
    }
}

/// Returns NaN if `text` is not a number.
pub fn parse_number(text: &str) -> f64 {
    cfg_select! {
        target_arch = "wasm32" => js_sys::parse_float(text),
        _ => text.parse().unwrap_or(f64::NAN),
    }
}
