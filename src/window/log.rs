//! The stored part of a stream or a partition, which windows share.

use crate::column::RowId;
use crate::storage::{AnyStorage, Event, MAX_WIDTH, Model, Storage};
use crate::tuple::append;

/// A storage is never shrunk below this width, since the moves would outweigh the saving.
const MIN_SHRINK_WIDTH: usize = 1024;

/// A storage addressed by position: the count of tuples that arrived earlier. A window is a range of
/// positions, so windows of any size read one log.
#[derive(Clone)]
pub struct Log {
    pub storage: AnyStorage<RowId>,
    first_position: u64,
    /// The rows of the current micro-batch. Windows read them here before they are stored.
    pub staged: Vec<RowId>,
}

impl Log {
    pub fn new(model: Model) -> Self {
        // The first append resizes the storage, which costs nothing while it is empty.
        let Ok(storage) = AnyStorage::new(model, 1) else { unreachable!() };
        Self { storage, first_position: 0, staged: Vec::new() }
    }

    /// The position after the stored tuples.
    pub fn end(&self) -> u64 {
        self.first_position + self.storage.len() as u64
    }

    pub fn get(&self, position: u64) -> RowId {
        let rank = (position - self.first_position) as usize;
        match rank.checked_sub(self.storage.len()) {
            Some(staged_index) => self.staged[staged_index],
            None => self.storage.get(rank).copied().unwrap_or_default(),
        }
    }

    /// Adds to `rows` the `count` tuples from `position` on.
    pub fn copy_rows(&self, position: u64, mut count: usize, rows: &mut Vec<RowId>) {
        let ((older, newer), mut skip_count) =
            (self.storage.as_slices(), (position - self.first_position) as usize);
        for part in [older, newer, &self.staged] {
            let rest = &part[skip_count.min(part.len())..];
            let chunk = &rest[..count.min(rest.len())];
            append(rows, chunk);
            (skip_count, count) = (skip_count.saturating_sub(part.len()), count - chunk.len());
        }
    }

    /// Moves every row before `position` to `evicted_rows`. `min_width` is the size of the largest tuple window on
    /// the log.
    #[inline(always)] // Part of the per-row loop of `Partitions::commit_staged`.
    pub fn retain_from(&mut self, position: u64, min_width: usize, evicted_rows: &mut Vec<RowId>) {
        let count = (position.min(self.end()) - self.first_position) as usize;
        if count == 0 {
            return;
        }
        for rank in 0..count {
            evicted_rows.extend(self.storage.get(rank));
        }
        self.storage.evict(count);
        self.first_position += count as u64;
        let target_width = min_width.max(self.storage.len() * 2).max(MIN_SHRINK_WIDTH);
        if self.storage.width() >= target_width * 4 {
            self.resize(target_width);
        }
    }

    /// Stores `row`. Only windows decide evictions, so a full storage grows first.
    pub fn append(&mut self, row: RowId, min_width: usize) {
        let width = self.storage.width();
        if width < min_width {
            self.resize(min_width);
        } else if self.storage.is_full() {
            self.resize((width * 2).min(MAX_WIDTH));
        }
        self.storage.push(row);
    }

    /// Whether the next row replaces exactly the oldest row of a full storage, as in a tuple
    /// window. `retain_position` is the first position that windows need after that row.
    pub fn can_overwrite(&self, retain_position: u64, min_width: usize) -> bool {
        retain_position == self.first_position + 1
            && self.storage.len() == min_width
            && self.storage.is_full()
    }

    /// Stores `row` in a full storage, and returns the evicted row.
    pub fn overwrite(&mut self, row: RowId) -> RowId {
        let mut oldest = 0;
        self.storage.push_observed(row, |event| {
            if let Event::Evict { value, .. } = event {
                oldest = *value;
            }
        });
        self.first_position += 1;
        oldest
    }

    /// Whether the staged rows need no resize, and in the vector model each replaces the oldest row.
    /// `retain_positions` has the first position that windows need after each.
    pub fn can_append_all(
        &self,
        retain_positions: impl Iterator<Item = u64>,
        min_width: usize,
    ) -> bool {
        let width = self.storage.width();
        let min_length = match self.storage {
            AnyStorage::Vector(_) if width != min_width || !self.storage.is_full() => return false,
            AnyStorage::Vector(_) => width,
            _ if width < 4 * min_width.max(MIN_SHRINK_WIDTH) => 1,
            // See `retain_from`.
            _ => width / 8 + 2,
        };
        let (lengths, mut previous_position) =
            (min_length as u64..=width as u64, self.first_position);
        width >= min_width
            && retain_positions.zip(self.end() + 1..).all(|(position, end)| {
                std::mem::replace(&mut previous_position, position) <= position
                    && lengths.contains(&end.saturating_sub(position))
            })
    }

    /// Stores `rows`, which must be the staged rows, and moves every row before `position` to
    /// `evicted_rows`. Requires `can_append_all`.
    pub fn append_all(&mut self, rows: &[RowId], position: u64, evicted_rows: &mut Vec<RowId>) {
        let eviction_count = (position - self.first_position) as usize;
        let length = self.storage.len() + rows.len() - eviction_count;
        self.copy_rows(self.first_position, eviction_count, evicted_rows);
        self.storage.push_all(rows);
        if self.storage.len() > length {
            self.storage.evict(self.storage.len() - length);
        }
        self.first_position = position;
    }

    /// Skips the positions of `count` rows that no window needs. The storage must be empty.
    pub fn skip(&mut self, count: usize) {
        self.first_position += count as u64;
    }

    #[cold]
    fn resize(&mut self, width: usize) {
        let resize_result = self.storage.resize(width);
        debug_assert!(resize_result.is_ok(), "width must be at least storage.len()");
    }
}
