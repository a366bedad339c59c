//! State that an engine shares among its queries and passes to each as a `Context`.

use super::event_time::EventTime;
use super::output::Sink;
use super::result::ScratchBuffers;
use crate::column::Table;
use crate::time::Timescale;
use crate::window::{ChangeLog, Partitions, RowSource, Window};
use slab::Slab;

/// The tuples of an engine.
#[derive(Clone, Default)]
pub struct TupleStore {
    /// Indexed by `StreamId`.
    pub tables: Vec<Table>,
    pub partitions: Slab<Partitions>,
}

impl TupleStore {
    pub fn get_source(&self, window: &Window) -> RowSource<'_> {
        RowSource {
            partitions: &self.partitions[window.partitions],
            table: &self.tables[window.stream],
        }
    }
}

/// Buffers reused by every query of an engine.
#[derive(Clone, Default)]
pub struct SharedBuffers {
    pub changes: ChangeLog,
    pub matches: ChangeLog,
    pub scratch: ScratchBuffers,
    /// Size of the reports emitted during the current micro-batch.
    pub output_bytes: u64,
}

pub struct Context<'a> {
    pub store: &'a TupleStore,
    pub scale: Option<&'a Timescale>,
    pub now: EventTime,
    pub outputs_dates: bool,
    pub memory_limit: u64,
    pub is_observed: bool,
    /// Unique to each micro-batch and each watermark advance.
    pub trigger_id: u64,
    pub buffers: &'a mut SharedBuffers,
    pub sink: &'a mut dyn Sink,
}
