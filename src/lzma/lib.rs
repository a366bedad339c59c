//! The WebAssembly binary that decompresses the engine's binary, for `www/lib/lzma.ts`.
//!
//! It has neither `std` nor wasm-bindgen, which would double its size. Each instance is used once
//! and then discarded, so nothing is freed.

#![no_std]
#![cfg(target_arch = "wasm32")]

extern crate alloc;

use alloc::{boxed::Box, vec};
use core::{arch::wasm32::unreachable, slice};
use lzma_rust2::{LzmaReader, Read};

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[panic_handler]
fn handle_panic(_: &core::panic::PanicInfo) -> ! {
    unreachable()
}

/// Returns the address of `length` new bytes.
#[unsafe(no_mangle)]
pub extern "C" fn allocate(length: usize) -> *mut u8 {
    Box::into_raw(vec![0u8; length].into_boxed_slice()).cast()
}

/// Decompresses the `.lzma` file at `input` into `output`. Traps if the file is invalid.
///
/// # Safety
///
/// `input` and `output` must come from separate calls of [`allocate`] with these lengths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decompress(
    input: *const u8,
    input_length: usize,
    output: *mut u8,
    output_length: usize,
) {
    // SAFETY: the caller guarantees two live, disjoint allocations.
    let (input, output) = unsafe {
        (
            slice::from_raw_parts(input, input_length),
            slice::from_raw_parts_mut(output, output_length),
        )
    };
    LzmaReader::new_mem_limit(input, u32::MAX, None)
        .and_then(|mut reader| reader.read_exact(output))
        .unwrap_or_else(|_| unreachable());
}
