//! Lists a window's tuples, now and at its last periodic report.

use super::{RowSource, Window};

use crate::column::{RowHeader, RowId, Table};
use crate::tuple::{argsort, trim};

/// A listing of a window's tuples.
#[derive(Clone, Debug)]
pub struct WindowContents {
    /// The number of tuples in the window.
    pub size: u64,
    /// The sequence numbers of the newest stored tuples, oldest first.
    pub tuples: Vec<u64>,
}

/// A periodic window advances immediately after a report, to store only what the next report needs.
/// This state reconstructs its contents at the last report.
#[derive(Clone, Default)]
pub(super) struct LastReport {
    /// The exclusive upper bound on the `order` of the tuples inserted so far.
    inserted_order_bound: u64,
    /// `inserted_order_bound` at the time of the report.
    reported_order_bound: u64,
    row_count: u64,
    /// The `order` and `number` of the reported tuples that have been removed since.
    removed_rows: Vec<(u64, u64)>,
    tracks_removed_rows: bool,
}

impl LastReport {
    pub fn record_insert(&mut self, order: u64) {
        self.inserted_order_bound = order + 1;
    }

    pub fn record_remove(&mut self, row: RowId, table: &Table) {
        if self.tracks_removed_rows
            && let header = table.header(row)
            && header.order < self.reported_order_bound
        {
            self.removed_rows.push((header.order, header.number));
        }
    }
}

impl Window {
    pub fn record_report(&mut self, is_periodic: bool) {
        let last = &mut self.last_report;
        (last.reported_order_bound, last.row_count) = (last.inserted_order_bound, self.row_count);
        last.tracks_removed_rows = is_periodic;
        trim(&mut last.removed_rows);
        last.removed_rows.clear();
    }

    /// Whether the window's contents have changed since its last report.
    pub fn has_changed(&self) -> bool {
        let last = &self.last_report;
        self.row_count != last.row_count
            || self.row_count > 0 && last.inserted_order_bound != last.reported_order_bound
    }

    /// Returns the current contents, listing at most `limit` tuples.
    pub fn contents(&self, source: RowSource, limit: usize) -> WindowContents {
        let tuples =
            self.collect_newest_before(source, limit, self.last_report.inserted_order_bound, &[]);
        WindowContents { size: self.row_count, tuples }
    }

    /// Returns the contents at the last periodic report, listing at most `limit` tuples.
    pub fn reported_contents(&self, source: RowSource, limit: usize) -> WindowContents {
        let LastReport { row_count, reported_order_bound, removed_rows, .. } = &self.last_report;
        // Tuples leave an unpartitioned window in order.
        let skip_count = if source.partitions.is_partitioned() {
            0
        } else {
            removed_rows.len().saturating_sub(limit)
        };
        let tuples = self.collect_newest_before(
            source,
            limit,
            *reported_order_bound,
            &removed_rows[skip_count..],
        );
        WindowContents { size: *row_count, tuples }
    }

    /// Iterates over the window's tuples in `log`, newest first.
    fn iter_newest_first<'a>(
        &self,
        source: RowSource<'a>,
        log: usize,
    ) -> impl Iterator<Item = &'a RowHeader> {
        let (start, log, epoch) = (self.spans[log].start, &source.partitions.logs[log], self.epoch);
        let headers =
            (start..log.end()).rev().map(move |position| source.table.header(log.get(position)));
        headers.filter(move |header| header.epoch >= epoch)
    }

    fn collect_newest_before(
        &self,
        source: RowSource,
        limit: usize,
        order_bound: u64,
        removed_rows: &[(u64, u64)],
    ) -> Vec<u64> {
        let mut entries = removed_rows.to_vec();
        for (log, span) in self.spans.iter().enumerate() {
            if span.count > 0 {
                let headers =
                    self.iter_newest_first(source, log).filter(|header| header.order < order_bound);
                entries.extend(headers.take(limit).map(|header| (header.order, header.number)));
            }
        }
        let order = argsort(entries.len(), &|one, other| entries[one].cmp(&entries[other]));
        order[order.len().saturating_sub(limit)..].iter().map(|&index| entries[index].1).collect()
    }
}
