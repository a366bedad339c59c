//! The library's two stacks, summing. Its events are read from the stacks after each call.

use super::{Action, Entry, OperationLog, WindowStructure};
use crate::aggregate::internals::{Fold, Sum, TwoStacks};

const FRONT: u8 = 0;
const BACK: u8 = 1;

#[derive(Clone)]
pub struct TwoStackSum {
    width: usize,
    stacks: TwoStacks<Sum>,
    /// The tuple at the bottom of the back stack. The front holds those just before it.
    boundary: usize,
}

impl TwoStackSum {
    pub fn new(width: usize) -> Self {
        Self { width, stacks: TwoStacks::new(), boundary: 0 }
    }

    /// The bottom `count` entries of the front stack.
    fn front_entries(&self, count: usize) -> Vec<Entry> {
        let entry = |(height, &part)| Entry {
            part: FRONT,
            tuple: self.boundary - 1 - height,
            amount: Sum::Total.lower(part),
        };
        self.stacks.stacks().0.iter().take(count).enumerate().map(entry).collect()
    }

    fn expire_oldest(&mut self, tuple: usize, log: &mut OperationLog) {
        let oldest = tuple - self.width;
        let (front_stack, _, total) = self.stacks.stacks();
        let needs_flip = front_stack.is_empty();
        self.stacks.pop(Sum::Total);
        if needs_flip {
            self.boundary = tuple;
            for moved_count in 1..self.width {
                let entries = || {
                    let mut entries = self.front_entries(moved_count);
                    entries
                        .extend(back_entries(oldest..tuple - moved_count, Sum::Total.lower(total)));
                    entries
                };
                log.record_operation(Action::Flip, tuple - moved_count, &entries);
            }
        }
        log.record_operation(Action::Expire, oldest, &|| self.entries());
    }
}

fn back_entries(tuples: std::ops::Range<usize>, amount: f64) -> impl Iterator<Item = Entry> {
    tuples.map(move |tuple| Entry { part: BACK, tuple, amount })
}

impl WindowStructure for TwoStackSum {
    fn push_value(&mut self, tuple: usize, value: f64, log: &mut OperationLog) {
        if tuple >= self.width {
            self.expire_oldest(tuple, log);
        }
        self.stacks.push(Sum::Total, value);
        log.record_operation(Action::Push, tuple, &|| self.entries());
    }

    fn entries(&self) -> Vec<Entry> {
        let (front_stack, values, total) = self.stacks.stacks();
        let mut entries = self.front_entries(front_stack.len());
        entries.extend(back_entries(
            self.boundary..self.boundary + values.len(),
            Sum::Total.lower(total),
        ));
        entries
    }

    fn result(&self) -> f64 {
        Sum::Total.lower(self.stacks.partial())
    }
}
