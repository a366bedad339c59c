//! The stored tuples of one stream.
//!
//! A tuple is stored once, and storages, joins and results reference it by row id. Rows are in
//! small columnar pages. A half-empty page is refilled and an empty one is freed, so a few old
//! tuples, such as those of idle partitions, cannot pin much memory, and rows never move.

use super::{Batch, Column, MISSING};
use crate::time::Time;
use crate::tuple::Value;
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// Identifies a row of a table while its reference count is above 0.
pub type RowId = u32;

const PAGE_ROWS: usize = u64::BITS as usize;
/// Enough pooled pages for the largest micro-batch.
const MAX_POOLED_PAGES: usize = 32;

/// The metadata of a stored tuple.
#[derive(Clone, Default)]
pub struct RowHeader {
    /// The tuple's sequence number in order of acceptance.
    pub number: u64,
    /// The tuple's sequence number in order of processing. With slack, `set_order` changes it.
    pub order: u64,
    pub time: Option<Time>,
    /// The number of queries added before the tuple was pushed. Later queries never see the tuple.
    pub epoch: u32,
}

#[derive(Clone)]
struct Page {
    headers: [RowHeader; PAGE_ROWS],
    /// Separate from `headers`, so that evicting a row reads few cache lines.
    ref_counts: [Cell<u32>; PAGE_ROWS],
    /// One bit for each row.
    used_mask: u64,
    columns: Vec<Column>,
    has_values: bool,
    is_in_free_list: bool,
}

#[derive(Clone, Default)]
pub struct Table {
    /// The column that holds the tuples' times.
    pub time_column: Option<usize>,
    pages: Vec<Option<Box<Page>>>,
    /// Indices of pages with free rows, and of unallocated pages. The last is being filled.
    free_pages: Vec<usize>,
    #[expect(clippy::vec_box, reason = "they move to and from `pages`")]
    page_pool: Vec<Box<Page>>,
    /// Rows whose reference count reached 0 while the table was immutably borrowed.
    pending_free: RefCell<Vec<RowId>>,
    len: usize,
}

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Stores `columns` of `rows` of `batch`, and appends the new row ids to `ids`. Each has a
    /// reference count of 1.
    pub(crate) fn insert(
        &mut self,
        batch: &Batch,
        mut rows: Range<usize>,
        columns: &[usize],
        ids: &mut Vec<RowId>,
        mut create_header: impl FnMut(usize) -> RowHeader,
    ) {
        self.len += rows.len();
        while !rows.is_empty() {
            let (page_index, page) = self.find_free_page();
            let start = ids.len();
            let page_rows =
                rows.start..rows.end.min(rows.start + page.used_mask.count_zeros() as usize);
            let (first_offset, mut used_mask) = (page.used_mask.trailing_ones(), page.used_mask);
            let is_contiguous = used_mask >> first_offset == 0;
            ids.extend(page_rows.clone().map(|row| {
                let offset = used_mask.trailing_ones() as usize % PAGE_ROWS;
                used_mask |= used_mask.wrapping_add(1);
                page.headers[offset] = create_header(row);
                page.ref_counts[offset].set(1);
                (page_index * PAGE_ROWS + offset) as RowId
            }));
            page.used_mask = used_mask;
            for &column in columns {
                while page.columns.len() <= column {
                    page.columns.push(vec![f64::NAN; PAGE_ROWS].into());
                }
                let (target, source) = (&mut page.columns[column], batch.column(column));
                match source.numbers.get(page_rows.clone()) {
                    Some(numbers)
                        if is_contiguous && numbers.len() > 8 && target.values.is_empty() =>
                    {
                        target.numbers[first_offset as usize..][..numbers.len()]
                            .copy_from_slice(numbers)
                    }
                    _ => {
                        let offsets = ids[start..].iter().map(|&id| id as usize % PAGE_ROWS);
                        target.scatter(offsets, source, page_rows.clone());
                    }
                }
                page.has_values |= target.as_numbers().is_none();
            }
            rows.start = page_rows.end;
        }
    }

    pub fn header(&self, row: RowId) -> &RowHeader {
        &self.page(row).headers[row as usize % PAGE_ROWS]
    }

    pub fn set_order(&mut self, row: RowId, order: u64) {
        if let Some(page) = &mut self.pages[row as usize / PAGE_ROWS] {
            page.headers[row as usize % PAGE_ROWS].order = order;
        }
    }

    pub fn get(&self, row: RowId, column: usize) -> Value {
        let stored_column = self.page(row).columns.get(column);
        stored_column
            .map_or(Value::Null, |stored_column| stored_column.get(row as usize % PAGE_ROWS))
    }

    /// Splits `rows` into runs on one page. Each has that page's `column`, and the offsets in it.
    pub fn split_by_page(
        &self,
        rows: &[RowId],
        column: usize,
    ) -> impl Iterator<Item = (&Column, impl Iterator<Item = usize>)> {
        rows.chunk_by(are_on_same_page).map(move |run| {
            let cells = self.page(run[0]).columns.get(column).unwrap_or(&MISSING);
            (cells, run.iter().map(|&row| row as usize % PAGE_ROWS))
        })
    }

    /// Fills `target` with the values of `column` in `rows`.
    pub fn gather(&self, rows: &[RowId], column: usize, target: &mut Column) {
        target.clear();
        for (cells, offsets) in self.split_by_page(rows, column) {
            match cells.numbers.first_chunk::<PAGE_ROWS>() {
                Some(numbers) if target.values.is_empty() => {
                    target.numbers.extend(offsets.map(|offset| numbers[offset]))
                }
                _ => offsets.for_each(|offset| target.push(cells.get(offset))),
            }
        }
    }

    /// Increments the reference count of `row`.
    pub fn retain(&self, row: RowId) {
        self.page(row).ref_counts[row as usize % PAGE_ROWS].update(|ref_count| ref_count + 1);
    }

    /// Increments the reference count of each of `rows`.
    pub fn retain_all(&self, rows: &[RowId]) {
        for run in rows.chunk_by(are_on_same_page) {
            let ref_counts = &self.page(run[0]).ref_counts;
            run.iter()
                .for_each(|&row| ref_counts[row as usize % PAGE_ROWS].update(|count| count + 1));
        }
    }

    /// Decrements the reference count of each of `rows`, and frees those that reach 0.
    pub fn release(&mut self, mut rows: &[RowId]) {
        while let Some(&first_row) = rows.first() {
            let (page_index, page) = (first_row as usize / PAGE_ROWS, self.page(first_row));
            let mut freed_mask = 0;
            while let [row, rest @ ..] = rows
                && *row as usize / PAGE_ROWS == page_index
            {
                let offset = *row as usize % PAGE_ROWS;
                let ref_count = &page.ref_counts[offset];
                freed_mask |= u64::from(ref_count.replace(ref_count.get() - 1) == 1) << offset;
                rows = rest;
            }
            if freed_mask != 0 {
                self.free(page_index, freed_mask);
            }
        }
    }

    /// Like [`Self::release`], but the row is freed by [`Self::free_pending_rows`].
    pub fn release_deferred(&self, row: RowId) {
        let ref_count = &self.page(row).ref_counts[row as usize % PAGE_ROWS];
        if ref_count.replace(ref_count.get() - 1) == 1 {
            self.pending_free.borrow_mut().push(row);
        }
    }

    /// Frees the rows in `pending_free`.
    pub fn free_pending_rows(&mut self) {
        while let Some(row) = self.pending_free.get_mut().pop() {
            self.free(row as usize / PAGE_ROWS, 1 << (row as usize % PAGE_ROWS));
        }
    }

    /// Releases the memory that is needed only during a batch. An empty table that `is_unread`
    /// releases all of its memory.
    pub fn trim(&mut self, is_unread: bool) {
        if is_unread && self.len == 0 {
            *self = Self { time_column: self.time_column, ..Self::default() };
        }
        self.page_pool.truncate(1);
        crate::tuple::trim(self.pending_free.get_mut());
        if self.len == 0 && self.pages.len() > 1 {
            (self.pages, self.free_pages) = Default::default();
        }
    }

    fn page(&self, row: RowId) -> &Page {
        let Some(page) = &self.pages[row as usize / PAGE_ROWS] else { unreachable!() };
        page
    }

    /// Frees the rows of a page that have a bit in `mask`.
    fn free(&mut self, page_index: usize, mut mask: u64) {
        let Some(page) = &mut self.pages[page_index] else { unreachable!() };
        self.len -= mask.count_ones() as usize;
        page.used_mask &= !mask;
        while page.has_values && mask != 0 {
            let offset = mask.trailing_zeros() as usize;
            let cells = page.columns.iter_mut().filter_map(|column| column.values.get_mut(offset));
            cells.for_each(Value::clear);
            mask &= mask - 1;
        }
        if !page.is_in_free_list && page.used_mask.count_ones() as usize <= PAGE_ROWS / 2 {
            page.is_in_free_list = true;
            self.free_pages.push(page_index);
        }
        if page.used_mask == 0 {
            let page = self.pages[page_index].take();
            self.page_pool.extend(page.filter(|_| self.page_pool.len() < MAX_POOLED_PAGES));
        }
    }

    fn find_free_page(&mut self) -> (usize, &mut Page) {
        while let Some(&page_index) = self.free_pages.last()
            && let Some(page) =
                self.pages[page_index].as_mut().filter(|page| page.used_mask == u64::MAX)
        {
            page.is_in_free_list = false;
            self.free_pages.pop();
        }
        if self.free_pages.is_empty() {
            self.free_pages.push(self.pages.len());
            self.pages.push(None);
        }
        let page_index = self.free_pages[self.free_pages.len() - 1];
        (
            page_index,
            self.pages[page_index]
                .get_or_insert_with(|| self.page_pool.pop().unwrap_or_else(new_page)),
        )
    }
}

fn are_on_same_page(left: &RowId, right: &RowId) -> bool {
    ((left ^ right) as usize) < PAGE_ROWS
}

#[cold]
fn new_page() -> Box<Page> {
    let headers = std::array::from_fn(|_| RowHeader::default());
    Box::new(Page {
        headers,
        ref_counts: [const { Cell::new(0) }; PAGE_ROWS],
        used_mask: 0,
        columns: Vec::new(),
        has_values: false,
        is_in_free_list: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_old_rows_retain_few_pages() {
        let batch = Batch { len: 100, columns: vec![(0..100).collect()], allocated_bytes: 0 };
        let (mut table, mut retained_rows) = (Table::default(), Vec::new());
        for round in 0..1000 {
            let mut ids = Vec::new();
            table.insert(&batch, 0..100, &[0], &mut ids, |_| RowHeader::default());
            retained_rows.push(ids.swap_remove(round % 100));
            table.release(&ids);
        }
        assert_eq!(table.len(), 1000);
        assert!(table.pages.len() < 2 * 1000 / PAGE_ROWS + 5);
        assert!(
            (0..1000)
                .all(|round| table.get(retained_rows[round], 0) == (round as i32 % 100).into())
        );
    }
}
