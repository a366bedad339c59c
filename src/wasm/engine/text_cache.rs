//! Interns the short texts of small batches. Keys repeat, and a shared text needs no allocation and
//! compares by address.

use crate::memory::run_uncounted;
use std::hash::BuildHasher;
use std::sync::Arc;

/// `encoder.ts` limits a short text to this many words.
const MAX_WORDS: usize = 4;
const MAX_SLOTS: usize = 4096;

/// A text, and its bytes padded with zeros.
type Slot = Option<(Arc<str>, [u64; MAX_WORDS])>;

/// A direct-mapped cache, which quadruples after a miss for each slot.
#[derive(Default)]
pub struct TextCache {
    slots: Vec<Slot>,
    max_slot_count: usize,
    miss_count: usize,
}

impl TextCache {
    /// The cache uses at most a few percent of `memory_limit`.
    pub fn new(memory_limit: usize) -> Self {
        let max_slot_count = (memory_limit / 8192).next_power_of_two().min(MAX_SLOTS);
        Self { max_slot_count, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.slots = Vec::new();
    }

    /// Returns the text of the first `length` bytes of `words`. On a miss, calls `allocate`.
    pub fn intern(
        &mut self,
        words: &[f64],
        length: usize,
        allocate: impl FnOnce(&str) -> Arc<str>,
    ) -> Arc<str> {
        // One multiplication for each word. `write_u64` would take two on a 32-bit target.
        let combine =
            |sum: u64, word: &f64| sum.wrapping_mul(0x0101_0101_0b0b).wrapping_add(word.to_bits());
        let hash = rustc_hash::FxBuildHasher.hash_one(words.iter().fold(0, combine)) as usize;
        match self.slots.get(hash & self.slots.len().wrapping_sub(1)) {
            Some(Some((text, bits)))
                if text.len() == length
                    && bits.iter().zip(words).all(|(bits, word)| *bits == word.to_bits()) =>
            {
                text.clone()
            }
            _ => self.insert(hash, words, length, allocate),
        }
    }

    #[inline(never)] // Keeps the path of a hit short.
    fn insert(
        &mut self,
        hash: usize,
        words: &[f64],
        length: usize,
        allocate: impl FnOnce(&str) -> Arc<str>,
    ) -> Arc<str> {
        if self.miss_count >= self.slots.len() {
            self.grow();
        }
        self.miss_count += 1;
        let bits: [u64; MAX_WORDS] =
            std::array::from_fn(|index| words.get(index).map_or(0, |word| word.to_bits()));
        let bytes = bits.map(u64::to_le_bytes);
        let text = allocate(str::from_utf8(&bytes.as_flattened()[..length]).unwrap_or_default());
        let index = hash & (self.slots.len() - 1);
        self.slots[index] = Some((text.clone(), bits));
        text
    }

    #[cold]
    fn grow(&mut self) {
        self.miss_count = 0;
        if self.slots.len() < self.max_slot_count {
            self.slots =
                run_uncounted(|| vec![None; (4 * self.slots.len()).clamp(1, self.max_slot_count)]);
        }
    }
}
