//! A quantile over a fixed number of rows. The heaps' slots are used in turn, so it needs no queue.

use super::heaps::TwoHeapQuantile;
use crate::Result;

pub struct QuantileRing {
    heaps: TwoHeapQuantile,
    width: usize,
    /// The slot of the next value.
    head: usize,
    len: usize,
}

impl QuantileRing {
    pub fn new(p: f64, width: usize) -> Self {
        Self { heaps: TwoHeapQuantile::new(p), width, head: 0, len: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.len == self.width
    }

    /// Preallocates for one more push.
    pub fn reserve(&mut self) -> Result<()> {
        self.heaps.reserve(self.width.min(self.len + 1))
    }

    // Inlined, it would give the push of every fold a larger stack frame.
    #[inline(never)]
    pub fn push(&mut self, value: f64) -> f64 {
        if self.is_full() {
            self.heaps.replace(self.head, value);
        } else {
            self.heaps.insert(self.head, value);
            self.len += 1;
        }
        self.head = if self.head + 1 == self.width { 0 } else { self.head + 1 };
        self.result()
    }

    pub fn result(&self) -> f64 {
        self.heaps.result().unwrap_or(f64::NAN)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The value at `rank`, where 0 is the oldest.
    pub fn get(&self, rank: usize) -> f64 {
        self.heaps.value((self.head + rank) % self.len)
    }
}
