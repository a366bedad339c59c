//! The engine's output: columnar reports, and events.

use super::physical_plan::PhysicalPlan;
use crate::column::Column;
use crate::error::{Detail, Error, Result, error};
use crate::time::Time;
use crate::tuple::{Value, append, trim};
use std::{fmt, ops::Range, sync::Arc};

/// The maximum number of reports per query from one arrival or advance, of rows in a report, and of
/// join matches for one tuple.
pub const OUTPUT_LIMIT: usize = 1_000_000;

/// Rows share strings here, but JavaScript receives copies, so a few rows can exhaust its heap.
const MAX_RESULT_BYTES: u64 = 1 << 30;
/// The approximate size of one value in a JavaScript row.
const JS_VALUE_BYTES: u64 = 32;

/// Identifies a query in its engine. The first is 1, and none is used twice.
pub type QueryId = u32;

/// The kinds of subscriber that receive a query's reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subscriptions {
    /// A subscriber that must observe the engine's state as of each report.
    pub per_report: bool,
    /// A subscriber that receives reports in batches.
    pub batched: bool,
}

/// One thing that an observed engine did. Tuples are numbered from 0, in order of acceptance.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Event {
    /// A tuple reached the windows if `arrives` is true, or else entered the reorder buffer.
    Tuple { tuple: u64, stream: Arc<str>, time: Value, arrives: bool },
    /// A tuple entered or left the window at this position in FROM. With `allowed_lateness` there
    /// is one event for each of its windows, whose start and end are `bounds`.
    Window { query: QueryId, window: usize, tuple: u64, enters: bool, bounds: Option<[Value; 2]> },
    /// A combination of one tuple from each window started or stopped satisfying WHERE.
    Match { query: QueryId, tuples: Vec<u64>, enters: bool },
}

/// When a window in event time reports, relative to the watermark's reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// A tuple joined it before then.
    Early,
    /// The watermark has reached its end.
    OnTime,
    /// A tuple joined it after then.
    Late,
}

/// How a report in event time relates to earlier ones.
#[derive(Clone)]
pub struct Revision {
    pub timing: Timing,
    /// The start and the end of each reported session that is now part of this one.
    pub replaces: Vec<[Time; 2]>,
}

pub fn create_too_many_reports_error() -> Error {
    let limit = OUTPUT_LIMIT;
    error!(
        Limit,
        "too-many-reports", "one arrival or advance produced more than {limit} reports", limit
    )
}

/// Discards all output. Used for operations that cannot emit a report.
pub struct NullSink;

impl Sink for NullSink {
    fn on_reports(&mut self, _: QueryId, _: &PhysicalPlan, _: Subscriptions, _: &Reports) {}
    fn on_query_stopped(&mut self, _: QueryId, _: Error) {}
    fn on_batch_truncated(&mut self, _: usize, _: Error) {}
    fn on_event(&mut self, _: Event) {}
}

/// Receives an engine's output.
pub trait Sink {
    fn on_reports(
        &mut self,
        query: QueryId,
        physical_plan: &PhysicalPlan,
        subscriptions: Subscriptions,
        batch: &Reports,
    );

    /// Called when `query` has exceeded a limit and is removed.
    fn on_query_stopped(&mut self, query: QueryId, error: Error);

    /// Called when the open batch reaches the memory limit. Rows after the first `accepted_count`
    /// are discarded.
    fn on_batch_truncated(&mut self, accepted_count: usize, error: Error);

    /// Called only while the engine is observed.
    fn on_event(&mut self, engine_event: Event);
}

/// Returns a copy of `error` with `extra_details` appended and with `message`.
pub fn with_error_context(
    error: &Error,
    extra_details: &[(&'static str, &Detail)],
    message: fmt::Arguments,
) -> Error {
    let details = error.details().iter().map(|(name, detail)| (*name, detail));
    Error::from_parts(
        error.kind(),
        error.code(),
        &details.chain(extra_details.iter().copied()).collect::<Vec<_>>(),
        message,
    )
}

/// The size of one result so far.
#[derive(Clone, Copy, Default)]
pub struct ResultSize(u64);

impl ResultSize {
    #[inline(always)]
    fn add_value(&mut self, value: &Value) {
        self.0 += JS_VALUE_BYTES + value.heap_bytes(JS_VALUE_BYTES);
    }

    /// Adds the size of `row`, and then calls `check`.
    pub fn add_row(&mut self, row: &[Value]) -> Result<()> {
        row.iter().for_each(|value| self.add_value(value));
        self.check()
    }

    /// Returns an error if the total exceeds `MAX_RESULT_BYTES`.
    fn check(self) -> Result<()> {
        #[cold]
        #[inline(never)] // Its stack frame would slow each row.
        fn create_error() -> Error {
            error!(Limit, "result-too-large", "its result would exceed 1 GiB")
        }
        if self.0 > MAX_RESULT_BYTES { Err(create_error()) } else { Ok(()) }
    }
}

/// A sequence of reports of one query, with their rows concatenated.
#[derive(Clone, Default)]
pub struct Reports {
    pub times: Vec<Option<Time>>,
    pub outputs_dates: bool,
    /// The end offset of each report's rows. Rows after the last offset belong to an unfinished
    /// report.
    pub row_ends: Vec<usize>,
    /// One for each report of a query with `allowedLateness`, and otherwise empty.
    pub revisions: Vec<Revision>,
    /// Only the first `column_count` are in use.
    columns: Vec<Column>,
    column_count: usize,
    size: ResultSize,
    bytes: u64,
}

impl Reports {
    /// Clears the reports, and sets the number of columns.
    pub fn reset(&mut self, column_count: usize, outputs_dates: bool) {
        self.columns[..self.column_count].iter_mut().for_each(|column| _ = column.clear());
        if self.columns.len() < column_count {
            self.columns.resize_with(column_count, Column::default);
        }
        self.times.clear();
        self.row_ends.clear();
        self.revisions.clear();
        (self.column_count, self.outputs_dates, self.size, self.bytes) =
            (column_count, outputs_dates, ResultSize(0), 0);
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns[..self.column_count]
    }

    pub fn row_count(&self) -> usize {
        self.row_ends.last().copied().unwrap_or(0)
    }

    pub fn row_range(&self, report_index: usize) -> Range<usize> {
        report_index.checked_sub(1).map_or(0, |previous| self.row_ends[previous])
            ..self.row_ends[report_index]
    }

    /// The estimated size of the finished reports in JavaScript.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn time(&self, report_index: usize) -> Value {
        self.times[report_index]
            .map_or(Value::Null, |time| Value::from_time(time, self.outputs_dates))
    }

    /// The start and the end of each session that the report at `report_index` replaces.
    pub fn list_replaced(&self, report_index: usize) -> Vec<[Value; 2]> {
        let replaces =
            self.revisions.get(report_index).map_or(&[][..], |revision| &revision.replaces);
        replaces
            .iter()
            .map(|bounds| bounds.map(|time| Value::from_time(time, self.outputs_dates)))
            .collect()
    }

    /// Appends `row` to the unfinished report. Values beyond `column_count` are ignored.
    pub fn push_row(&mut self, row: &[Value]) -> Result<()> {
        let mut size = self.size;
        for (column, value) in self.columns.iter_mut().zip(&row[..self.column_count]) {
            size.add_value(value);
            column.push_copy(value);
        }
        self.size = size;
        size.check()
    }

    pub fn finish_report(&mut self, time: Option<Time>) {
        self.times.push(time);
        self.row_ends.push(self.columns[0].len());
        self.bytes += JS_VALUE_BYTES + std::mem::take(&mut self.size).0;
    }

    /// Adds a report of one row for each time, from columns of numbers.
    pub fn push_single_rows<'a>(
        &mut self,
        times: &[Option<Time>],
        columns: impl Iterator<Item = &'a Column>,
    ) {
        for (target, column) in self.columns.iter_mut().zip(columns) {
            target.extend_from(column, 0..times.len());
        }
        let first_row_end = self.row_count() + 1;
        self.row_ends.extend(first_row_end..first_row_end + times.len());
        append(&mut self.times, times);
        self.bytes += JS_VALUE_BYTES * (times.len() * (self.column_count + 1)) as u64;
    }

    /// Appends the reports in `other`, which must be of the same query.
    #[cfg(target_arch = "wasm32")]
    pub fn extend_from(&mut self, other: &Self) {
        let row_offset = self.row_count();
        for (target, column) in self.columns.iter_mut().zip(other.columns()) {
            target.extend_from(column, 0..other.row_count());
        }
        self.row_ends.extend(other.row_ends.iter().map(|end| row_offset + end));
        append(&mut self.times, &other.times);
        self.revisions.extend_from_slice(&other.revisions);
    }

    pub fn trim(&mut self) {
        self.reset(0, false);
        self.columns.iter_mut().for_each(Column::reset);
        trim(&mut self.times);
        trim(&mut self.row_ends);
        trim(&mut self.revisions);
    }
}
