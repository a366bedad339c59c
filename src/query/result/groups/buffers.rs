//! The scratch buffers that the passes over a batch of grouped matches share.

use crate::aggregate::{Change, GroupRow};
use crate::tuple::{Value, trim};

/// Buffers reused by every query of an engine.
#[derive(Clone, Default)]
pub struct GroupBuffers {
    /// The group index of each inserted match, and of each removed match.
    pub match_groups: [Vec<u32>; 2],
    /// The steps for the aggregates, and the group index of each.
    pub changes: Vec<Change>,
    pub(super) change_groups: Vec<u32>,
    pub appended_rows: Vec<GroupRow>,
    /// The group's size at each `Change::Emit` in `changes`.
    pub match_counts: Vec<f64>,
    pub(super) reads: Vec<GroupRead>,
    /// The end in `reads` of each run that has one purpose.
    pub(super) read_ends: Vec<(usize, ReadPurpose)>,
    pub row: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ReadPurpose {
    Report,
    Checkpoint,
    /// A call such as `current`, which must not affect any report.
    Inspection,
}

/// A group whose row is to be updated.
#[derive(Clone, Copy)]
pub struct GroupRead {
    pub id: u32,
    pub sequence: u64,
    /// False if the group is empty and has no row. It then has no `Change::Emit`.
    pub has_results: bool,
}

impl GroupBuffers {
    pub fn clear_steps(&mut self) {
        self.changes.clear();
        self.change_groups.clear();
        self.match_counts.clear();
        self.reads.clear();
        self.read_ends.clear();
    }

    pub fn trim(&mut self) {
        self.clear_steps();
        self.appended_rows.clear();
        self.row.clear();
        for indices in self.match_groups.iter_mut().chain([&mut self.change_groups]) {
            indices.clear();
            trim(indices);
        }
        trim(&mut self.changes);
        trim(&mut self.appended_rows);
        trim(&mut self.match_counts);
        trim(&mut self.reads);
        trim(&mut self.read_ends);
    }

    #[inline(always)] // Part of the loops over matches.
    pub fn push_change(&mut self, change: Change, group: u32) {
        self.changes.push(change);
        self.change_groups.push(group);
    }
}
