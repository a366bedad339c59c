//! Grows the linear memory geometrically. V8 collects garbage at about every growth of a large
//! memory, so with the allocator's default step of one page, filling 1 GiB takes minutes.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;
use talc::base::{Talc, binning::Binning};
use talc::source::Source;

const PAGE_BYTES: usize = 1 << 16;
/// The allocator keeps the address of the heap's end, so the last page is left out.
const MAX_PAGES: usize = (1 << 16) - 1;

#[derive(Debug)]
pub struct MemorySource {
    pub heap_end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing.
unsafe impl Source for MemorySource {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // One extra page rounds up, and one covers the allocator's metadata.
        let (current_pages, required_pages) = (memory_size::<0>(), layout.size() / PAGE_BYTES + 2);
        let pages = [required_pages.max(current_pages / 8), required_pages]
            .into_iter()
            .find(|&pages| {
                current_pages + pages <= MAX_PAGES && memory_grow::<0>(pages) != usize::MAX
            })
            .ok_or(())?;
        let start = (current_pages * PAGE_BYTES) as *mut u8;
        // SAFETY: the new pages are unused. Nothing else grows the memory, so they adjoin the heap.
        talc.source.heap_end = unsafe {
            match talc.source.heap_end {
                Some(end) => Some(talc.extend(end, start.wrapping_add(pages * PAGE_BYTES))),
                None => talc.claim(start, pages * PAGE_BYTES),
            }
        };
        Ok(())
    }
}
