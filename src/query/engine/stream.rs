//! A stream, and the mapping from the fields that queries read to column indices.

use super::{QueryHandle, StreamOptions};
use crate::time::Time;
use std::sync::Arc;

/// Identifies a stream in its engine.
pub type StreamId = usize;

/// What a column of a stream holds.
#[derive(Clone, PartialEq)]
pub enum Field {
    Named(Arc<str>),
    /// A record of every field, for `*`.
    All,
}

#[derive(Clone, Default)]
pub struct Stream {
    pub name: Arc<str>,
    pub options: StreamOptions,
    /// In the unit of the timestamps, once that is known.
    pub max_ahead: Option<Time>,
    pub is_declared: bool,
    pub has_received_tuples: bool,
    /// The field in each column. Other fields are never read.
    pub fields: Vec<Option<Field>>,
    pub time_column: Option<usize>,
    /// The columns that queries read, which are the only ones stored.
    pub stored_columns: Vec<usize>,
    pub readers: Vec<QueryHandle>,
    /// The number of `readers` that report on arrival and have a per-report subscriber.
    pub listener_count: usize,
    /// The number of `readers` that judge lateness by window.
    pub event_time_reader_count: usize,
    /// Whether a validated tuple may be behind the watermark. It outlasts the last event-time reader
    /// while a batch is open.
    pub routes_by_lateness: bool,
    /// Indices into `TupleStore::partitions`.
    pub partitions: Vec<usize>,
    /// The column types of the last batch that no query could fail on. See `Batch::get_type_mask`.
    pub safe_type_mask: Option<u64>,
    /// Membership flags for the engine's `unused_streams` and `untrimmed_streams`.
    pub is_listed_unused: bool,
    pub is_untrimmed: bool,
    /// Whether a tick or an advance has moved one of its windows since the last eviction.
    pub needs_eviction: bool,
    lease_counts: Vec<usize>,
}

impl Stream {
    pub fn new(name: Arc<str>) -> Self {
        let mut stream = Self { name, ..Self::default() };
        stream.update_time_column();
        stream
    }

    pub fn is_in_use(&self) -> bool {
        self.is_declared || !self.readers.is_empty()
    }

    pub fn update_time_column(&mut self) {
        if let Some(previous_column) = self
            .time_column
            .take()
            .filter(|&previous_column| self.lease_counts[previous_column] == 0)
        {
            self.fields[previous_column] = None;
        }
        self.time_column =
            self.options.time.clone().map(|name| self.find_or_add_column(Field::Named(name)));
    }

    /// Returns the column index for `field`, and increments its lease count.
    pub fn lease_column(&mut self, field: Field) -> usize {
        let column = self.find_or_add_column(field);
        self.lease_counts[column] += 1;
        if self.lease_counts[column] == 1 {
            self.stored_columns.push(column);
        }
        column
    }

    pub fn release_column(&mut self, column: usize) {
        self.lease_counts[column] -= 1;
        if self.lease_counts[column] == 0 {
            self.stored_columns.retain(|&stored_column| stored_column != column);
            self.fields[column].take_if(|_| self.time_column != Some(column));
        }
    }

    /// Reuses a free column if there is one. Older tuples hold another field in it, but the query
    /// being added never reads them.
    fn find_or_add_column(&mut self, field: Field) -> usize {
        self.safe_type_mask = None;
        let existing = self.fields.iter().position(|existing| existing.as_ref() == Some(&field));
        let column = existing.or_else(|| self.fields.iter().position(Option::is_none));
        let column = column.unwrap_or_else(|| {
            self.fields.push(None);
            self.lease_counts.push(0);
            self.fields.len() - 1
        });
        self.fields[column] = Some(field);
        column
    }
}
