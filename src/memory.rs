//! Attributes each heap allocation to the engine or the query that made it.
//!
//! The allocator stores a pointer to the current [`Account`] after each block. A block is therefore
//! credited to the account that it was charged to, whichever code frees it: texts are shared among
//! the input, the tables, the queries, the output and the clones of an engine.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A strong reference to a block's counters, or null. The lowest bit is set if the block was resized.
type Tag = *const Counters;

/// The tag, and the inner allocator's own header and padding.
const BLOCK_OVERHEAD_BYTES: usize = 3 * size_of::<Tag>();

thread_local! {
    static CURRENT: Cell<Tag> = const { Cell::new(std::ptr::null()) };
}

#[derive(Default)]
struct Counters {
    bytes: AtomicUsize,
    resized_bytes: AtomicUsize,
    parent: Option<Account>,
}

/// The bytes in use of all blocks allocated in [`Account::run`], here or in a child account.
#[derive(Clone, Default)]
pub(crate) struct Account(Arc<Counters>);

impl Account {
    pub fn bytes(&self) -> usize {
        self.0.bytes.load(Relaxed)
    }

    /// The part of `bytes` in blocks that were resized. These are vectors, which may double again.
    pub fn resized_bytes(&self) -> usize {
        self.0.resized_bytes.load(Relaxed)
    }

    /// Calls `callback`, and charges its allocations to this account.
    #[inline(always)]
    pub fn run<T>(&self, callback: impl FnOnce() -> T) -> T {
        run_with_tag(Arc::as_ptr(&self.0), callback)
    }

    /// Like `run`, and adds the net bytes allocated to `total`.
    pub fn measure<T>(&self, total: &mut usize, callback: impl FnOnce() -> T) -> T {
        let bytes_before = self.bytes();
        let result = self.run(callback);
        *total += self.bytes().saturating_sub(bytes_before);
        result
    }
}

/// Calls `callback`, and charges its allocations to no account.
#[inline(always)]
pub(crate) fn run_uncounted<T>(callback: impl FnOnce() -> T) -> T {
    run_with_tag(std::ptr::null(), callback)
}

/// The bytes of the current account, or 0 if there is none.
pub(crate) fn get_current_bytes() -> usize {
    // SAFETY: `Account::run` borrows the current account.
    unsafe { CURRENT.get().as_ref() }.map_or(0, |counters| counters.bytes.load(Relaxed))
}

#[inline(always)]
fn run_with_tag<T>(tag: Tag, callback: impl FnOnce() -> T) -> T {
    struct Restore(Tag);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    let _restore = Restore(CURRENT.replace(tag));
    callback()
}

/// A value with its own account, a child of the account that is current when it is made or cloned.
pub(crate) struct Metered<T> {
    pub account: Account,
    pub value: T,
}

impl<T> Metered<T> {
    pub fn new(create_value: impl FnOnce() -> T) -> Self {
        // SAFETY: the tag is from `Arc::as_ptr`, and `Account::run` borrows that account.
        let parent = Some(CURRENT.get()).filter(|tag| !tag.is_null()).map(|tag| unsafe {
            Arc::increment_strong_count(tag);
            Account(Arc::from_raw(tag))
        });
        let account = Account(Arc::new(Counters { parent, ..Counters::default() }));
        Self { value: account.run(create_value), account }
    }
}

impl<T: Clone> Clone for Metered<T> {
    fn clone(&self) -> Self {
        Self::new(|| self.value.clone())
    }
}

impl<T> Deref for Metered<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Metered<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Wraps an allocator so that engines can count their memory. Without it, a native program's
/// [`memory_limit`](crate::query::EngineOptions::memory_limit) has no effect.
///
/// ```
/// use sliding_window_lab::CountingAllocator;
/// use std::alloc::System;
///
/// #[global_allocator]
/// static ALLOCATOR: CountingAllocator<System> = CountingAllocator(System);
/// ```
pub struct CountingAllocator<Inner>(pub Inner);

// SAFETY: each block is the inner allocator's, with the same alignment and space for a tag after
// `layout.size()` bytes. A size that would overflow with the tag is rejected.
unsafe impl<Inner: GlobalAlloc> GlobalAlloc for CountingAllocator<Inner> {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(tagged) = add_tag_size(layout.size(), layout) else { return std::ptr::null_mut() };
        unsafe { charge_block(self.0.alloc(tagged), layout.size(), false) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            let tag = block.add(layout.size()).cast::<Tag>().read_unaligned();
            self.0.dealloc(block, add_tag_size(layout.size(), layout).unwrap_unchecked());
            credit_block(tag, layout.size());
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(tagged) = add_tag_size(size, layout) else { return std::ptr::null_mut() };
        unsafe {
            let tag = block.add(layout.size()).cast::<Tag>().read_unaligned();
            let old_layout = add_tag_size(layout.size(), layout).unwrap_unchecked();
            let block = charge_block(self.0.realloc(block, old_layout, tagged.size()), size, true);
            if !block.is_null() {
                credit_block(tag, layout.size());
            }
            block
        }
    }
}

fn add_tag_size(size: usize, layout: Layout) -> Option<Layout> {
    Layout::from_size_align(size + size_of::<Tag>(), layout.align()).ok()
}

/// Tags `block` with the current account. It must be null, or have space for a tag after `size`.
unsafe fn charge_block(block: *mut u8, size: usize, is_resized: bool) -> *mut u8 {
    let tag = CURRENT.get();
    if block.is_null() {
        return block;
    }
    unsafe {
        let flagged_tag = tag.map_addr(|address| address | usize::from(is_resized));
        block.add(size).cast::<Tag>().write_unaligned(flagged_tag);
        if let Some(counters) = tag.as_ref() {
            Arc::increment_strong_count(tag);
            add_bytes(counters, size + BLOCK_OVERHEAD_BYTES, is_resized);
        }
    }
    block
}

/// Consumes `flagged_tag`, which `charge_block` must have written for a block of `size`.
unsafe fn credit_block(flagged_tag: Tag, size: usize) {
    let tag = flagged_tag.map_addr(|address| address & !1);
    if !tag.is_null() {
        let counters = unsafe { Arc::from_raw(tag) };
        add_bytes(&counters, (size + BLOCK_OVERHEAD_BYTES).wrapping_neg(), tag != flagged_tag);
    }
}

fn add_bytes(counters: &Counters, bytes: usize, is_resized: bool) {
    for counters in std::iter::successors(Some(counters), |child| Some(&child.parent.as_ref()?.0)) {
        counters.bytes.fetch_add(bytes, Relaxed);
        counters.resized_bytes.fetch_add(if is_resized { bytes } else { 0 }, Relaxed);
    }
}
