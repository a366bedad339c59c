//! The library's two heaps, split at the median. The library sifts a hole through a heap, so its
//! intermediate states are not complete heaps. Each operation that it reports is therefore replayed
//! as a swap on a mirror copy.

use super::{Action, Entry, OperationLog, WindowStructure};
use crate::aggregate::internals::{HeapObserver, TwoHeapQuantile};

/// The part index of a root that is moving to the other heap.
const IN_TRANSIT: usize = 2;

#[derive(Clone)]
enum HeapOperation {
    Push { side: usize },
    Remove { side: usize, index: usize },
    Swap { side: usize, from: usize, to: usize },
    ExchangeRoots,
}

impl HeapObserver for Vec<HeapOperation> {
    fn on_push(&mut self, side: usize) {
        self.push(HeapOperation::Push { side });
    }

    fn on_remove(&mut self, side: usize, index: usize) {
        self.push(HeapOperation::Remove { side, index });
    }

    fn on_swap(&mut self, side: usize, from: usize, to: usize) {
        self.push(HeapOperation::Swap { side, from, to });
    }

    fn on_root_exchange(&mut self) {
        self.push(HeapOperation::ExchangeRoots);
    }
}

#[derive(Clone)]
pub struct TwoHeaps {
    width: usize,
    heaps: TwoHeapQuantile<Vec<HeapOperation>, 2>,
    /// The tuples and values in each part.
    mirror: [Vec<(usize, f64)>; 3],
}

impl TwoHeaps {
    pub fn new(width: usize) -> Self {
        Self { width, heaps: TwoHeapQuantile::new(0.5), mirror: Default::default() }
    }

    fn replay_operation(
        &mut self,
        operation: HeapOperation,
        arrival: (usize, f64),
    ) -> (Action, usize) {
        let [low, high, in_transit] = &mut self.mirror;
        let (action, (tuple, _)) = match operation {
            HeapOperation::Push { side } => {
                let (action, entry) =
                    in_transit.pop().map_or((Action::Push, arrival), |top| (Action::Cross, top));
                self.mirror[side].push(entry);
                (action, entry)
            }
            HeapOperation::Remove { side, index } => {
                let top = self.mirror[side].swap_remove(index);
                self.mirror[IN_TRANSIT].push(top);
                (Action::Lift, top)
            }
            HeapOperation::Swap { side, from, to } => {
                self.mirror[side].swap(from, to);
                (Action::Sift, self.mirror[side][to])
            }
            HeapOperation::ExchangeRoots => {
                std::mem::swap(&mut low[0], &mut high[0]);
                (Action::Exchange, arrival)
            }
        };
        (action, tuple)
    }
}

impl WindowStructure for TwoHeaps {
    fn push_value(&mut self, tuple: usize, value: f64, log: &mut OperationLog) {
        let slot = tuple % self.width;
        if tuple < self.width {
            self.heaps.insert(slot, value);
        } else {
            let (side, index) = self.heaps.locate_slot(slot);
            let (oldest, _) = std::mem::replace(&mut self.mirror[side][index], (tuple, value));
            log.record_operation(Action::Replace, oldest, &|| self.entries());
            self.heaps.replace(slot, value);
        }
        for operation in std::mem::take(&mut self.heaps.observer) {
            let (action, moved_tuple) = self.replay_operation(operation, (tuple, value));
            log.record_operation(action, moved_tuple, &|| self.entries());
        }
    }

    fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (part, part_entries) in (0..).zip(&self.mirror) {
            entries.extend(part_entries.iter().map(|&(tuple, amount)| Entry {
                part,
                tuple,
                amount,
            }));
        }
        entries
    }

    fn result(&self) -> f64 {
        self.heaps.result().unwrap_or(f64::NAN)
    }
}
