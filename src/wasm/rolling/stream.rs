//! The binding of `Rolling`.
//!
//! A method of an exported class counts references and borrows, which takes as long as a push does.
//! So [`push_row`] is given the state's address instead.

#![allow(unsafe_code)]

use super::Plan;
use crate::error::{Error, Result};
use crate::rolling::Rolling;
use crate::time::Time;
use wasm_bindgen::prelude::*;

/// Returning a `Result` costs more than a push, so a failed call returns NaN and stores its error
/// in `pending_error` for `throwRefusal`.
pub struct RollingState {
    rolling: Rolling,
    pending_error: Option<Error>,
}

impl RollingState {
    fn capture_error(&mut self, call: impl FnOnce(&mut Rolling) -> Result<f64>) -> f64 {
        call(&mut self.rolling).unwrap_or_else(|error| {
            self.pending_error = Some(error);
            f64::NAN
        })
    }

    fn move_to(&mut self, time: Time, is_date: bool, value: Option<f64>) -> f64 {
        self.capture_error(|rolling| match value {
            Some(value) => rolling.push_at(value, time, is_date),
            None => rolling.advance_to(time, is_date),
        })
    }

    // Kept apart, so that `push_row` needs no stack frame in memory.
    #[inline(never)]
    fn push_slow_path(&mut self, value: f64) -> f64 {
        self.capture_error(|rolling| rolling.push_slow_path(value))
    }
}

/// Owns the state through the one pointer that `Box::into_raw` gave. Every reference is made from
/// that pointer and ends with its call, so none of them invalidates the copy that JavaScript keeps.
#[wasm_bindgen]
pub struct RollingWindow(*mut RollingState);

impl RollingWindow {
    fn state(&mut self) -> &mut RollingState {
        // SAFETY: the state lives until `drop`, and no call that borrows it runs a user's code.
        unsafe { &mut *self.0 }
    }
}

impl Drop for RollingWindow {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `Box::into_raw`, and is not used again.
        drop(unsafe { Box::from_raw(self.0) });
    }
}

#[wasm_bindgen]
impl RollingWindow {
    #[wasm_bindgen(constructor)]
    pub fn new(plan: &Plan, aggregate: usize) -> Result<Self> {
        let rolling = Rolling::new(plan.aggregate(aggregate)?, plan.options()?)?;
        Ok(Self(Box::into_raw(Box::new(RollingState { rolling, pending_error: None }))))
    }

    pub fn address(&self) -> *mut RollingState {
        self.0
    }

    /// Pushes a value at a time, or only advances to it. A date has `nanoseconds`, even if 0.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, time: f64, nanoseconds: Option<u32>, value: Option<f64>) -> f64 {
        let time = Time::date(time, nanoseconds.unwrap_or(0));
        self.state().move_to(time, nanoseconds.is_some(), value)
    }

    #[wasm_bindgen(js_name = moveToInteger)]
    pub fn move_to_integer(&mut self, time: i64, value: Option<f64>) -> f64 {
        self.state().move_to(Time::Integer(time), false, value)
    }

    #[wasm_bindgen(js_name = throwRefusal)]
    pub fn throw_pending_error(&mut self) -> Result<()> {
        self.state().pending_error.take().map_or(Ok(()), Err)
    }

    pub fn result(&mut self) -> f64 {
        self.state().rolling.result()
    }

    pub fn rows(&mut self) -> usize {
        self.state().rolling.rows()
    }
}

/// Pushes to a window of rows.
///
/// # Safety
///
/// `state` is the `address()` of a window that has not been freed.
#[wasm_bindgen(js_name = pushRow)]
pub unsafe fn push_row(state: *mut RollingState, value: f64) -> f64 {
    // SAFETY: as in `RollingWindow::state`.
    let state = unsafe { &mut *state };
    state.rolling.try_push_fast_path(value).unwrap_or_else(|| state.push_slow_path(value))
}
