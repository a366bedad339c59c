//! Counts live heap bytes. A failed allocation would trap, so callers check `can_allocate` first.

#![allow(unsafe_code)]

use super::growth::MemorySource;
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use talc::{cell::TalcSyncCell, wasm::WasmBinning};
use wasm_bindgen::prelude::*;

/// Half of the address space. The other half absorbs fragmentation and vectors that double.
const SOFT_LIMIT_BYTES: usize = 2 << 30;
/// Far enough above the soft limit that a query with small allocations still runs at that limit.
const HARD_LIMIT_BYTES: usize = SOFT_LIMIT_BYTES + (256 << 20);

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

// Smaller and faster than the default allocator.
static HEAP: TalcSyncCell<MemorySource, WasmBinning> =
    TalcSyncCell::new_wasm(MemorySource { heap_end: None });

struct Heap;

#[cfg(feature = "engine")]
#[global_allocator]
static ALLOCATOR: crate::CountingAllocator<Heap> = crate::CountingAllocator(Heap);

#[cfg(not(feature = "engine"))]
#[global_allocator]
static ALLOCATOR: Heap = Heap;

// SAFETY: every call goes to `HEAP` unchanged.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_allocation(unsafe { HEAP.alloc(layout) }, 0, layout.size())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { HEAP.dealloc(pointer, layout) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_allocation(unsafe { HEAP.realloc(pointer, layout, size) }, layout.size(), size)
    }
}

fn record_allocation(pointer: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    if !pointer.is_null() {
        LIVE_BYTES.fetch_add(new_size.wrapping_sub(old_size), Relaxed);
    }
    pointer
}

pub fn can_allocate(bytes: usize) -> bool {
    live_bytes().saturating_add(bytes) <= SOFT_LIMIT_BYTES
}

#[inline(always)]
pub fn is_over_hard_limit() -> bool {
    LIVE_BYTES.load(Relaxed) > HARD_LIMIT_BYTES
}

#[wasm_bindgen(js_name = liveBytes)]
pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}
