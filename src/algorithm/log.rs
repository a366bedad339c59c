//! The operations that an algorithm records for its figure.

/// The maximum number of events per arrival that include a snapshot. A flip of a wide window has
/// thousands of events, and a snapshot for each would take quadratic time.
const MAX_SNAPSHOTS: usize = 24;

/// The kind of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The new value was inserted.
    Push,
    /// An entry was removed because it left the window.
    Expire,
    /// An entry was removed from the deque because the new value is at least as large.
    Discard,
    /// An entry moved from the back stack to the front stack.
    Flip,
    /// The new value replaced the oldest entry of the heaps.
    Replace,
    /// A heap entry was swapped with its parent or child.
    Sift,
    /// The roots of the heaps were exchanged.
    Exchange,
    /// The root of the oversized heap was removed.
    Lift,
    /// The removed root was inserted into the other heap.
    Cross,
    /// Two buckets were merged.
    Merge,
}

/// One element of a data structure.
///
/// | Structure | `part` | Order within a part | `amount` |
/// |---|---|---|---|
/// | deque | 0 | front first | the value |
/// | two stacks | 0 front, 1 back | bottom first | see below |
/// | two heaps | 0 low, 1 high, 2 between them | level by level | the value |
/// | DGIM | 0 | oldest first | the bucket's size |
///
/// In the front stack, `amount` is the sum of the entry and those under it. In the back stack it is
/// the sum of the whole stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// The index of the stack or heap that contains the entry.
    pub part: u8,
    /// The index of the entry's value in the stream. For a bucket, that of its newest 1 bit.
    pub tuple: usize,
    /// The stored value, sum or bucket size.
    pub amount: f64,
}

/// One operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The kind of operation.
    pub action: Action,
    /// The stream index of the affected entry. For `Replace` and `Merge`, that of the removed
    /// entry.
    pub tuple: usize,
    /// A snapshot of the structure after the operation. `None` after an arrival's first 24 events.
    pub entries: Option<Vec<Entry>>,
}

pub struct OperationLog {
    pub operation_count: u32,
    events: Option<Vec<Event>>,
}

impl OperationLog {
    pub fn without_events() -> Self {
        Self { operation_count: 0, events: None }
    }

    pub fn with_events() -> Self {
        Self { operation_count: 0, events: Some(Vec::new()) }
    }

    /// Counts a completed operation and, if events are enabled, records it with a snapshot from
    /// `entries`.
    pub fn record_operation(
        &mut self,
        action: Action,
        tuple: usize,
        entries: &dyn Fn() -> Vec<Entry>,
    ) {
        self.operation_count += 1;
        if let Some(events) = &mut self.events {
            events.push(Event {
                action,
                tuple,
                entries: (events.len() < MAX_SNAPSHOTS).then(entries),
            });
        }
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events.unwrap_or_default()
    }
}
