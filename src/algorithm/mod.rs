//! Four incremental algorithms for an aggregate of the last `width` values, traced so that a figure
//! can show each operation.
//!
//! An operation inserts, moves or removes one entry. A rescan takes one operation per value in the
//! window.
//!
//! ```
//! use sliding_window_lab::algorithm::{Action, Algorithm, AlgorithmTrace};
//!
//! let mut trace = AlgorithmTrace::new(Algorithm::Deque, 3, vec![5.0, 2.0, 4.0]);
//! let third = trace.trace_arrival(2);
//! let actions: Vec<_> = third.events.iter().map(|event| (event.action, event.tuple)).collect();
//! assert_eq!(actions, [(Action::Discard, 1), (Action::Push, 2)]);
//! assert_eq!(trace.results(), [5.0, 5.0, 5.0]);
//! ```

mod deque;
mod dgim;
mod log;
mod two_heaps;
mod two_stacks;

pub use log::{Action, Entry, Event};

use log::OperationLog;

/// Which algorithm to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// The maximum, from a monotonic deque.
    Deque,
    /// The sum, from the two stacks that the library's aggregates use.
    TwoStacks,
    /// The median, from the two heaps that the library's quantiles use.
    TwoHeaps,
    /// An estimate of how many values are not 0, from the buckets of Datar, Gionis, Indyk and
    /// Motwani.
    Dgim,
}

trait CloneStructure {
    fn clone_boxed(&self) -> Box<dyn WindowStructure>;
}

impl<Structure: WindowStructure + Clone + 'static> CloneStructure for Structure {
    fn clone_boxed(&self) -> Box<dyn WindowStructure> {
        Box::new(self.clone())
    }
}

trait WindowStructure: CloneStructure {
    /// Inserts `value`, whose zero-based index in the stream is `tuple`.
    fn push_value(&mut self, tuple: usize, value: f64, log: &mut OperationLog);

    fn entries(&self) -> Vec<Entry>;

    fn result(&self) -> f64;
}

impl Algorithm {
    fn create_structure(self, width: usize) -> Box<dyn WindowStructure> {
        match self {
            Self::Deque => Box::new(deque::MonotonicDeque::new(width)),
            Self::TwoStacks => Box::new(two_stacks::TwoStackSum::new(width)),
            Self::TwoHeaps => Box::new(two_heaps::TwoHeaps::new(width)),
            Self::Dgim => Box::new(dgim::Dgim::new(width)),
        }
    }
}

/// The operations caused by one arrival.
#[derive(Clone, Debug, PartialEq)]
pub struct ArrivalTrace {
    /// The entries before the arrival.
    pub before: Vec<Entry>,
    /// One for each operation, in order.
    pub events: Vec<Event>,
    /// The entries after the arrival.
    pub after: Vec<Entry>,
}

/// A structure after the first `tuple_count` values of the stream.
struct Cursor {
    structure: Box<dyn WindowStructure>,
    tuple_count: usize,
}

impl Clone for Cursor {
    fn clone(&self) -> Self {
        Self { structure: self.structure.clone_boxed(), tuple_count: self.tuple_count }
    }
}

impl Cursor {
    fn push_value(&mut self, value: f64, mut log: OperationLog) -> OperationLog {
        self.structure.push_value(self.tuple_count, value, &mut log);
        self.tuple_count += 1;
        log
    }

    fn push_values(&mut self, values: &[f64]) {
        for &value in values {
            self.push_value(value, OperationLog::without_events());
        }
    }
}

/// The trace of one algorithm over one stream, which may grow at its end and be cut at its start.
pub struct AlgorithmTrace {
    /// These three have an element for each retained arrival.
    values: Vec<f64>,
    results: Vec<f64>,
    operation_counts: Vec<u32>,
    /// The state before the first retained arrival.
    oldest: Cursor,
    /// The state after the last traced arrival, which is never before `oldest`.
    current: Cursor,
    /// The state after the last arrival.
    newest: Cursor,
}

impl AlgorithmTrace {
    /// Runs finite `values` through a window of `width`, which must be at least 1.
    pub fn new(algorithm: Algorithm, width: usize, values: Vec<f64>) -> Self {
        assert!(width > 0);
        let cursor = Cursor { structure: algorithm.create_structure(width), tuple_count: 0 };
        let mut trace = Self {
            values: Vec::new(),
            results: Vec::new(),
            operation_counts: Vec::new(),
            oldest: cursor.clone(),
            current: cursor.clone(),
            newest: cursor,
        };
        trace.append_values(&values);
        trace
    }

    /// Appends finite `values` to the stream.
    pub fn append_values(&mut self, values: &[f64]) {
        self.values.extend(values);
        for &value in values {
            let log = self.newest.push_value(value, OperationLog::without_events());
            self.results.push(self.newest.structure.result());
            self.operation_counts.push(log.operation_count);
        }
    }

    /// Frees the arrivals before index `tuple`, which can then no longer be traced.
    pub fn drop_before(&mut self, tuple: usize) {
        let count = tuple.saturating_sub(self.oldest.tuple_count);
        self.oldest.push_values(self.values.drain(..count).as_slice());
        self.results.drain(..count);
        self.operation_counts.drain(..count);
        if self.current.tuple_count < tuple {
            self.current = self.oldest.clone();
        }
    }

    /// The result after each retained arrival.
    pub fn results(&self) -> &[f64] {
        &self.results
    }

    /// How many operations each retained arrival took.
    pub fn operation_counts(&self) -> &[u32] {
        &self.operation_counts
    }

    /// Traces the arrival at index `tuple`. Seeking backwards replays the retained arrivals.
    pub fn trace_arrival(&mut self, tuple: usize) -> ArrivalTrace {
        let Self { values, oldest, current, .. } = self;
        if tuple < current.tuple_count {
            *current = oldest.clone();
        }
        let index = tuple - oldest.tuple_count;
        current.push_values(&values[current.tuple_count - oldest.tuple_count..index]);
        let before = current.structure.entries();
        let log = current.push_value(values[index], OperationLog::with_events());
        ArrivalTrace { before, events: log.into_events(), after: current.structure.entries() }
    }
}
