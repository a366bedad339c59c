//! Buffers accepted tuples and watermark advances, and releases them in timestamp order.

use super::StreamId;
use crate::column::RowId;
use crate::query::event_time::EventTime;
use crate::time::Time;
use std::{cmp::Ordering, collections::BinaryHeap};

#[derive(Clone, Copy)]
pub struct ReorderEntry {
    pub time: Option<Time>,
    /// Breaks ties: tuples are in acceptance order, and precede the advance that closes their
    /// timestamp.
    pub tuple_number: u64,
    /// `None` for an advance.
    pub tuple: Option<(StreamId, RowId)>,
}

impl ReorderEntry {
    pub fn new_advance(time: Time) -> Self {
        Self { time: Some(time), tuple_number: u64::MAX, tuple: None }
    }
}

impl Ord for ReorderEntry {
    /// Reversed, because `BinaryHeap` is a max-heap.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.time, other.tuple_number)
            .partial_cmp(&(self.time, self.tuple_number))
            .unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for ReorderEntry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ReorderEntry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ReorderEntry {}

#[derive(Clone, Default)]
pub struct ReorderBuffer {
    entries: BinaryHeap<ReorderEntry>,
    tuple_count: usize,
}

impl ReorderBuffer {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn tuple_count(&self) -> usize {
        self.tuple_count
    }

    pub fn push(&mut self, entry: ReorderEntry) {
        self.tuple_count += usize::from(entry.tuple.is_some());
        self.entries.push(entry);
    }

    /// Returns the first entry if `watermark` guarantees that no earlier entry can arrive.
    #[inline(never)] // The buffer is usually empty, which callers check first.
    pub fn peek_due(&self, watermark: EventTime) -> Option<ReorderEntry> {
        self.entries.peek().copied().filter(|entry| match (entry.tuple, entry.time) {
            (None, Some(time)) => !watermark.is_open_at(time),
            (_, Some(time)) => !watermark.is_before(time),
            (_, None) => true,
        })
    }

    pub fn pop(&mut self) {
        self.tuple_count -=
            usize::from(self.entries.pop().is_some_and(|entry| entry.tuple.is_some()));
        if self.entries.capacity() > 4 * self.entries.len() + 64 {
            self.entries.shrink_to(2 * self.entries.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_pop_in_acceptance_order_before_advance() {
        let mut buffer = ReorderBuffer::default();
        let to_time = |time| Some(Time::Number(time));
        buffer.push(ReorderEntry::new_advance(Time::Number(2.0)));
        for (tuple_number, time) in [(0, 2.0), (1, 3.0), (2, 1.0), (3, 2.0)] {
            buffer.push(ReorderEntry { time: to_time(time), tuple_number, tuple: Some((0, 0)) });
        }
        let watermark = EventTime { time: to_time(2.0), is_closed: true };
        let due_entries =
            std::iter::from_fn(|| buffer.peek_due(watermark).inspect(|_| buffer.pop()));
        assert!(due_entries.map(|entry| entry.tuple_number).eq([2, 0, 3, u64::MAX]));
        assert_eq!(buffer.tuple_count(), 1);
    }
}
