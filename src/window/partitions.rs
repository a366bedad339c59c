//! The logs of one stream under one partitioning.
//!
//! A micro-batch takes three passes. First it is staged in the logs. Then each window reads it, and
//! records the first position that it needs after each arrival. Last, the storages evict and write,
//! one arrival at a time, so that their cost does not depend on how the tuples were batched.

use super::log::Log;
use crate::column::{RowId, Table};
use crate::storage::{Cost, Model, Storage};
use crate::tuple::{KeyIndex, append, trim};
use std::cell::Cell;

/// The initial width of a storage that only time windows read.
const INITIAL_WIDTH: usize = 4;
/// The retained position of a window that needs no tuples.
pub const NO_POSITION: u64 = u64::MAX;

/// The log and the position of a staged row.
#[derive(Clone)]
pub struct LogPosition {
    pub log: usize,
    pub position: u64,
    /// The first position in `log` that any window needs after this row.
    retain_from: Cell<u64>,
}

impl LogPosition {
    pub fn retain_from(&self, position: u64) {
        self.retain_from.update(|current| current.min(position));
    }
}

/// One log for each key. With no partitioning there is one key, the empty one.
#[derive(Clone)]
pub struct Partitions {
    pub key_columns: Vec<usize>,
    pub keys: KeyIndex,
    /// Indexed by key id.
    pub logs: Vec<Log>,
    /// One for each row of the current micro-batch.
    pub staged_positions: Vec<LogPosition>,
    /// The number of removed windows, which may have left tuples that no other window needs.
    pub removed_reader_count: usize,
    /// The width of each window that reads these logs, or 0 if not fixed, in ascending order.
    widths: Vec<usize>,
    model: Model,
    closed_logs_cost: Cost,
    /// Buffers for one micro-batch.
    log_indices: Vec<u32>,
    evicted_rows: Vec<RowId>,
}

impl Partitions {
    pub fn new(model: Model, key_columns: &[usize]) -> Self {
        let mut partitions = Self {
            key_columns: key_columns.to_vec(),
            keys: KeyIndex::new(key_columns.len()),
            logs: Vec::new(),
            staged_positions: Vec::new(),
            removed_reader_count: 0,
            widths: Vec::new(),
            model,
            closed_logs_cost: Cost::default(),
            log_indices: Vec::new(),
            evicted_rows: Vec::new(),
        };
        if key_columns.is_empty() {
            partitions.keys.insert(&[]);
            partitions.logs.push(Log::new(model));
        }
        partitions
    }

    pub fn is_partitioned(&self) -> bool {
        !self.key_columns.is_empty()
    }

    pub fn reader_count(&self) -> usize {
        self.widths.len()
    }

    pub fn add_reader(&mut self, rows: usize) {
        self.widths.insert(self.widths.partition_point(|&width| width <= rows), rows);
    }

    pub fn remove_reader(&mut self, rows: usize) {
        self.widths.remove(self.widths.partition_point(|&width| width <= rows) - 1);
    }

    pub fn stage_rows(&mut self, rows: &[RowId], table: &Table) {
        let log_position =
            |log, position| LogPosition { log, position, retain_from: Cell::new(NO_POSITION) };
        if !self.is_partitioned() {
            let log = &mut self.logs[0];
            let end = log.end();
            append(&mut log.staged, rows);
            return self
                .staged_positions
                .extend((0..rows.len()).map(|index| log_position(0, end + index as u64)));
        }
        self.log_indices.clear();
        self.keys.intern_stored(table, rows, &self.key_columns, &mut self.log_indices);
        self.logs.resize_with(self.keys.id_bound(), || Log::new(self.model));
        self.staged_positions.extend(self.log_indices.iter().zip(rows).map(|(&index, &row)| {
            let log = &mut self.logs[index as usize];
            log.staged.push(row);
            log_position(index as usize, log.end() + log.staged.len() as u64 - 1)
        }));
    }

    /// For each staged row, evicts the tuples that no window retains, and stores the row if any
    /// window retains a position.
    pub fn commit_staged(&mut self, rows: &[RowId], table: &mut Table) {
        if rows.len() == 1 || self.is_partitioned() || !self.try_commit_at_once(rows, table) {
            self.commit_each(rows, table);
        }
        self.staged_positions.clear();
        table.release(&self.evicted_rows);
        self.evicted_rows.clear();
    }

    /// Commits to the only log if no row is stored, or if the storage's cost does not depend on the
    /// order of its writes and evictions. The outcome is that of `commit_each`.
    fn try_commit_at_once(&mut self, rows: &[RowId], table: &Table) -> bool {
        let (max_width, log) = (self.max_width(), &mut self.logs[0]);
        let positions = self.staged_positions.iter().map(|staged| staged.retain_from.get());
        if log.storage.is_empty() && positions.clone().all(|position| position == NO_POSITION) {
            log.skip(rows.len());
        } else if log.can_append_all(positions, max_width) {
            table.retain_all(rows);
            let retain_position = self.staged_positions[rows.len() - 1].retain_from.get();
            log.append_all(rows, retain_position, &mut self.evicted_rows);
        } else {
            return false;
        }
        log.staged.clear();
        true
    }

    #[inline(never)] // Its loop needs every register.
    fn commit_each(&mut self, rows: &[RowId], table: &Table) {
        let (max_width, mut has_empty_log) = (self.max_width(), false);
        for (log_position, &row) in self.staged_positions.iter().zip(rows) {
            let (log, retain_position) =
                (&mut self.logs[log_position.log], log_position.retain_from.get());
            log.staged.clear();
            if log.can_overwrite(retain_position, max_width) {
                table.retain(row);
                self.evicted_rows.push(log.overwrite(row));
                continue;
            }
            log.retain_from(retain_position, max_width, &mut self.evicted_rows);
            if retain_position == NO_POSITION {
                log.skip(1);
                has_empty_log = true;
            } else {
                table.retain(row);
                log.append(row, if max_width > 0 { max_width } else { INITIAL_WIDTH });
            }
        }
        if has_empty_log && self.is_partitioned() {
            (0..self.staged_positions.len())
                .for_each(|index| self.close_if_empty(self.staged_positions[index].log));
        }
    }

    /// Evicts the tuples before `position` from `log`.
    pub fn retain_from(&mut self, log: usize, position: u64, table: &mut Table) {
        let max_width = self.max_width();
        self.logs[log].retain_from(position, max_width, &mut self.evicted_rows);
        table.release(&self.evicted_rows);
        self.evicted_rows.clear();
        self.close_if_empty(log);
    }

    /// Releases the memory that is needed only during a batch.
    pub fn trim(&mut self) {
        trim(&mut self.staged_positions);
        self.log_indices.clear();
        trim(&mut self.log_indices);
        trim(&mut self.evicted_rows);
        self.logs.iter_mut().take(1).for_each(|log| trim(&mut log.staged));
    }

    /// Every stored tuple.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.logs.iter().flat_map(|log| log.storage.iter().copied())
    }

    pub fn cost(&self) -> Cost {
        let mut cost = self.closed_logs_cost;
        self.logs.iter().for_each(|log| cost += log.storage.cost());
        cost
    }

    pub fn max_width(&self) -> usize {
        self.widths.last().copied().unwrap_or(0)
    }

    fn close_if_empty(&mut self, id: usize) {
        if self.is_partitioned() && self.keys.contains(id) && self.logs[id].storage.is_empty() {
            let log = std::mem::replace(&mut self.logs[id], Log::new(self.model));
            self.closed_logs_cost += log.storage.cost();
            self.keys.remove(id);
            self.logs.truncate(self.keys.id_bound());
            trim(&mut self.logs);
        }
    }
}
