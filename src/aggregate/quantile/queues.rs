//! The [`Accumulator`] of quantiles.

use super::heaps::TwoHeapQuantile;
use crate::aggregate::Accumulator;
use crate::{Result, host::reserve_capacity};

const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct QueueEnds {
    oldest: u32,
    newest: u32,
}

/// One pair of heaps for all queues. Each queue is a linked list of slots, as are the free slots.
#[derive(Clone)]
pub struct QuantileQueues {
    heaps: TwoHeapQuantile,
    queues: Vec<QueueEnds>,
    next: Vec<u32>,
    free_list_head: u32,
    value_count: usize,
}

impl QuantileQueues {
    pub fn new(p: f64) -> Self {
        Self {
            heaps: TwoHeapQuantile::new(p),
            queues: Vec::new(),
            next: Vec::new(),
            free_list_head: NO_SLOT,
            value_count: 0,
        }
    }

    /// Rebuilds the structure to release the memory of free slots.
    #[cold]
    fn compact(&mut self) {
        let old = std::mem::replace(self, Self::new(self.heaps.p));
        self.merge(&old);
    }
}

impl Accumulator for QuantileQueues {
    fn insert(&mut self, queue: usize, value: f64) {
        if queue >= self.queues.len() {
            self.queues.resize(queue + 1, QueueEnds { oldest: NO_SLOT, newest: NO_SLOT });
        }
        if self.free_list_head == NO_SLOT {
            self.free_list_head = self.next.len() as u32;
            self.next.push(NO_SLOT);
        }
        let slot = self.free_list_head;
        self.free_list_head = std::mem::replace(&mut self.next[slot as usize], NO_SLOT);
        let queue = &mut self.queues[queue];
        if queue.oldest == NO_SLOT {
            queue.oldest = slot;
        } else {
            self.next[queue.newest as usize] = slot;
        }
        queue.newest = slot;
        self.value_count += 1;
        self.heaps.insert(slot as usize, value);
    }

    fn remove(&mut self, queue: usize) {
        let slot = self.queues[queue].oldest;
        self.queues[queue].oldest =
            std::mem::replace(&mut self.next[slot as usize], self.free_list_head);
        self.free_list_head = slot;
        self.value_count -= 1;
        self.heaps.remove(slot as usize);
        // The pass over the queues is amortised over the removals that freed these slots.
        if self.next.len() > 4 * self.value_count + self.queues.len() / 2 + 64 {
            self.compact();
        }
    }

    fn replace(&mut self, queue: usize, value: f64) {
        let ends = &mut self.queues[queue];
        let slot = ends.oldest;
        self.next[ends.newest as usize] = slot;
        let oldest = std::mem::replace(&mut self.next[slot as usize], NO_SLOT);
        *ends = QueueEnds { oldest, newest: slot };
        self.heaps.replace(slot as usize, value);
    }

    fn merge(&mut self, other: &Self) {
        for (queue, ends) in other.queues.iter().enumerate() {
            let mut slot = ends.oldest;
            while slot != NO_SLOT {
                self.insert(queue, other.heaps.value(slot as usize));
                slot = other.next[slot as usize];
            }
        }
    }

    fn result(&self) -> Option<f64> {
        self.heaps.result()
    }

    fn reserve(&mut self, capacity: usize) -> Result<()> {
        reserve_capacity(&mut self.next, capacity)?;
        self.heaps.reserve(capacity)
    }
}
