//! What the platform provides: the limits of its memory.

#[cfg(target_arch = "wasm32")]
pub(crate) use crate::wasm::memory::{can_allocate, is_over_hard_limit};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::*;

pub(crate) use sliding_window_lab_core::host::*;

#[cfg(not(target_arch = "wasm32"))]
mod native {
    pub fn can_allocate(_bytes: usize) -> bool {
        true
    }

    pub fn is_over_hard_limit() -> bool {
        false
    }
}

/// Returns an error if the heap exceeds the hard limit. For work that cannot call `can_allocate` in
/// advance.
#[inline(always)]
pub(crate) fn check_hard_limit() -> crate::Result<()> {
    if is_over_hard_limit() { Err(crate::Error::out_of_memory()) } else { Ok(()) }
}

/// Reserves capacity for `additional` more elements, or returns an error where allocation would
/// abort.
pub(crate) fn reserve_exact<T>(elements: &mut Vec<T>, additional: usize) -> crate::Result<()> {
    let shortfall = additional.saturating_sub(elements.capacity() - elements.len());
    if shortfall == 0
        || can_allocate(shortfall.saturating_mul(size_of::<T>()))
            && elements.try_reserve_exact(additional).is_ok()
    {
        return Ok(());
    }
    Err(crate::Error::out_of_memory())
}

/// Grows `elements` by doubling until it can hold `capacity` elements.
#[inline]
pub(crate) fn reserve_capacity<T>(elements: &mut Vec<T>, capacity: usize) -> crate::Result<()> {
    #[cold]
    #[inline(never)]
    fn grow<T>(elements: &mut Vec<T>, capacity: usize) -> bool {
        reserve_exact(elements, capacity.next_power_of_two().max(16) - elements.len()).is_ok()
    }
    let has_capacity = capacity <= elements.capacity() || grow(elements, capacity);
    has_capacity.then_some(()).ok_or_else(crate::Error::out_of_memory)
}
