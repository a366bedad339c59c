//! The bag difference behind ISTREAM and DSTREAM.
//!
//! A row is unchanged only if it is in the last report, at the checkpoint and in the new result. The
//! checkpoint is the result just before the new time, so a row that expires and returns is a change.

use super::RowVisitor;
use crate::error::Result;
use crate::query::output::ResultSize;
use crate::query::syntax::OutputMode;
use crate::tuple::{KeyIndex, Value, trim};

/// Up to this many rows are compared by scanning, which is faster than building a hash index.
const MAX_SCANNED_ROWS: usize = 4;

/// The versions of a result that a report compares.
#[derive(Clone, Copy)]
pub enum Version {
    Reported,
    Checkpoint,
    New,
}

/// The rows of each [`Version`], concatenated. A row that is in all three may be left out.
#[derive(Clone, Default)]
pub struct Difference {
    versions: [Vec<Value>; 3],
    /// False if the checkpoint equals the last report, and its rows are not recorded.
    pub has_checkpoint: bool,
    size: ResultSize,
}

impl Difference {
    pub fn clear(&mut self) {
        self.versions.iter_mut().for_each(Vec::clear);
        (self.has_checkpoint, self.size) = Default::default();
    }

    pub fn trim(&mut self) {
        self.clear();
        self.versions.iter_mut().for_each(trim);
    }

    pub fn record_rows(&mut self, version: Version, rows: &[Value]) -> Result<()> {
        if !matches!(version, Version::Checkpoint) {
            self.size.add_row(rows)?;
        }
        self.versions[version as usize].extend(rows.iter().map(Value::clone_fast));
        Ok(())
    }

    /// Visits the changed rows of the new result for ISTREAM, or else those of the last report.
    pub fn visit_rows(&self, output: OutputMode, width: usize, visit: RowVisitor) -> Result<()> {
        let [reported, checkpoint, new] = &self.versions;
        let (rows, opposite) =
            if output == OutputMode::Inserted { (new, reported) } else { (reported, new) };
        let others = &[opposite, checkpoint][..1 + usize::from(self.has_checkpoint)];
        if others.iter().any(|other| other.is_empty()) {
            return rows.chunks_exact(width).try_for_each(visit);
        }
        if rows.len() <= MAX_SCANNED_ROWS * width {
            for (index, row) in rows.chunks_exact(width).enumerate() {
                let count = |rows: &[Value]| rows.chunks_exact(width).filter(|r| *r == row).count();
                let earlier_count = count(&rows[..index * width]);
                if others.iter().any(|other| count(other) <= earlier_count) {
                    visit(row)?;
                }
            }
            return Ok(());
        }
        let (mut index, mut counts) = (KeyIndex::new(width), Vec::<[usize; 2]>::new());
        for (side, other) in others.iter().enumerate() {
            for row in other.chunks_exact(width) {
                let id = index.intern(row);
                index.resize_to_bound(&mut counts);
                counts[id][side] += 1;
            }
        }
        for row in rows.chunks_exact(width) {
            match index.find(row).map(|id| &mut counts[id][..others.len()]) {
                Some(counts) if counts.iter().all(|&count| count > 0) => {
                    counts.iter_mut().for_each(|count| *count -= 1)
                }
                _ => visit(row)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_changes(versions: [&[i32]; 3], output: OutputMode) -> Vec<Value> {
        let versions = versions.map(|rows| rows.iter().map(|&row| row.into()).collect());
        let difference = Difference { versions, has_checkpoint: true, ..Difference::default() };
        let mut rows = Vec::new();
        let mut collect = |row: &[Value]| {
            rows.extend_from_slice(row);
            Ok(())
        };
        difference.visit_rows(output, 1, &mut collect).unwrap();
        rows
    }

    #[test]
    fn a_row_is_unchanged_only_in_all_three_versions() {
        let versions: [&[i32]; 3] = [&[2, 2, 4, 5], &[2, 3, 5], &[1, 2, 2, 3, 5]];
        assert_eq!(list_changes(versions, OutputMode::Inserted), [1, 2, 3].map(Value::from));
        assert_eq!(list_changes(versions, OutputMode::Deleted), [2, 4].map(Value::from));
    }
}
