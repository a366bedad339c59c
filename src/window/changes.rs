//! The input and the output of windows.

use crate::aggregate::Change;
use crate::column::RowId;
use crate::time::Time;
use crate::tuple::trim;

/// Arrivals on one stream, in order, with no periodic report due between them.
#[derive(Clone, Copy)]
pub struct MicroBatch<'a> {
    pub stream: usize,
    pub rows: &'a [RowId],
    /// The event time at each arrival.
    pub times: &'a [Option<Time>],
    /// The `order` of the first row. All rows have the same `epoch`.
    pub order: u64,
    pub epoch: u32,
}

/// The insertions, removals and reports of a window, in order.
///
/// Each `Insert` consumes the next of `inserted_rows`, each `Remove` the next of `removed_rows`,
/// and each `Emit` the next of `times`. A step names a FIFO queue: the tuple's partition, or in a
/// join its window. In a sliced window, the result follows `StartSlice` and `RemoveSlice`, and
/// `Remove` is only for observers.
///
/// After a join, each step consumes one row per window.
#[derive(Clone, Default)]
pub struct ChangeLog {
    pub steps: Vec<Change>,
    pub inserted_rows: Vec<RowId>,
    pub removed_rows: Vec<RowId>,
    pub times: Vec<Option<Time>>,
}

impl ChangeLog {
    pub fn record_insert(&mut self, queue: u32, row: RowId) {
        self.steps.push(Change::Insert(queue));
        self.inserted_rows.push(row);
    }

    pub fn record_remove(&mut self, queue: u32, row: RowId) {
        self.steps.push(Change::Remove(queue));
        self.removed_rows.push(row);
    }

    pub fn record_emit(&mut self, time: Option<Time>) {
        self.steps.push(Change::Emit);
        self.times.push(time);
    }

    pub fn clear(&mut self) {
        self.steps.clear();
        self.inserted_rows.clear();
        self.removed_rows.clear();
        self.times.clear();
    }

    pub fn trim(&mut self) {
        self.clear();
        trim(&mut self.steps);
        trim(&mut self.inserted_rows);
        trim(&mut self.removed_rows);
        trim(&mut self.times);
    }
}
