//! The synchronous Rust API: each call runs all pending steps and returns reports as rows.

use super::lateness::is_partial_drop;
use super::{Engine, Field};
use crate::column::{Batch, Column};
use crate::error::{Error, Result, error};
use crate::memory::run_uncounted;
use crate::query::output::{Event, QueryId, Reports, Sink, Subscriptions, Timing};
use crate::query::physical_plan::PhysicalPlan;
use crate::tuple::{Row, Value};
use std::sync::Arc;

/// A query's result at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The query that emitted the report.
    pub query: QueryId,
    /// A number, an integer or a date, like the input timestamps; `Null` before the first
    /// timestamp.
    pub time: Value,
    /// The result, or its difference from the last one.
    pub rows: Vec<Row>,
    /// With [`allowed_lateness`](super::QueryOptions::allowed_lateness), what caused the report.
    pub timing: Option<Timing>,
    /// The start and the end of each session that was reported before with other bounds, and is now
    /// part of this one.
    pub replaces: Vec<[Value; 2]>,
}

/// The output of one call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Each query's reports are in order.
    pub reports: Vec<Report>,
    /// The queries that exceeded a limit and were removed.
    pub stopped: Vec<(QueryId, Error)>,
    /// The batch index and the error of each rejected tuple. After a memory limit error, the rest
    /// of the batch is discarded too.
    pub refused: Vec<(usize, Error)>,
    /// The engine's events, if it is observed.
    pub events: Vec<Event>,
}

impl Sink for Outcome {
    fn on_reports(
        &mut self,
        query: QueryId,
        physical_plan: &PhysicalPlan,
        _: Subscriptions,
        reports: &Reports,
    ) {
        let build = |report| build_report(query, physical_plan, reports, report);
        run_uncounted(|| self.reports.extend((0..reports.times.len()).map(build)));
    }

    fn on_query_stopped(&mut self, query: QueryId, error: Error) {
        self.stopped.push((query, error));
    }

    fn on_batch_truncated(&mut self, accepted_count: usize, error: Error) {
        let index = self.refused.iter().fold(accepted_count, |index, rejected_row| {
            index + usize::from(rejected_row.0 <= index && !is_partial_drop(&rejected_row.1))
        });
        self.refused.retain(|rejected_row| rejected_row.0 < index);
        self.refused.push((index, error));
    }

    fn on_event(&mut self, event: Event) {
        run_uncounted(|| self.events.push(event));
    }
}

impl Engine {
    /// Adds a tuple to `stream`. A rejected tuple leaves the engine unchanged.
    pub fn push<'a>(
        &mut self,
        stream: &str,
        fields: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Outcome> {
        let columns = fields.into_iter().map(|(name, value)| (name, Column::from_iter([value])));
        let (stream, mut batch) = self.build_batch(stream, columns.collect(), 1);
        let rejected_rows =
            self.validate_batch(stream, &mut batch, false).map_err(|(_, error)| error)?;
        self.accept_batch(stream, &batch).map_err(|(_, error)| error)?;
        Ok(self.run_to_completion(rejected_rows))
    }

    /// Adds a tuple for each row of `columns`, which must have equal lengths. Adds none if any is
    /// rejected.
    pub fn push_all<'a>(
        &mut self,
        stream: &str,
        columns: impl IntoIterator<Item = (&'a str, Column)>,
    ) -> Result<Outcome> {
        let columns: Vec<_> = columns.into_iter().collect();
        let length = columns.first().map_or(0, |(_, column)| column.len());
        if let Some(&(name, ref column)) = columns.iter().find(|(_, column)| column.len() != length)
        {
            return Err(error!(
                Range,
                "column-length",
                "the column \"{name}\" must have {length} values, like the first, got {given}",
                name,
                length,
                given = column.len()
            ));
        }
        let (stream, mut batch) = self.build_batch(stream, columns, length);
        let rejected_rows = self
            .validate_batch(stream, &mut batch, false)
            .map_err(|(index, error)| error.with_detail("index", index))?;
        self.open_batch(stream, batch);
        Ok(self.run_to_completion(rejected_rows))
    }

    /// Advances the watermark: declares that every tuple up to and including `time` has arrived.
    pub fn advance_to(&mut self, time: impl Into<Value>) -> Result<Outcome> {
        self.accept_advance(&time.into()).map(|()| self.run_to_completion(Vec::new()))
    }

    /// Ends all streams: drains the reorder buffer, and emits the remaining reports of periodic
    /// windows and sessions.
    pub fn end(&mut self) -> Outcome {
        self.accept_end();
        self.run_to_completion(Vec::new())
    }

    /// A query's whole result; for a periodic query, as of its last report.
    pub fn current(&mut self, query: QueryId) -> Result<Report> {
        self.read_report(query, usize::MAX, None)
    }

    /// Returns the row of the group whose GROUP BY columns equal `key`, if there is one.
    pub fn get(&mut self, query: QueryId, key: &[Value]) -> Result<Option<Row>> {
        Ok(self.read_report(query, 1, Some(key))?.rows.pop())
    }

    fn read_report(
        &mut self,
        query: QueryId,
        limit: usize,
        key: Option<&[Value]>,
    ) -> Result<Report> {
        let physical_plan = self.get_physical_plan(query)?.clone();
        let report = self
            .read_result(query, limit, key)
            .map(|(reports, _)| build_report(query, &physical_plan, reports, 0));
        self.trim_result();
        report
    }

    fn build_batch(
        &mut self,
        stream: &str,
        mut columns: Vec<(&str, Column)>,
        row_count: usize,
    ) -> (usize, Batch) {
        self.release_unused_streams();
        let stream = self.intern_stream(stream);
        let layout = self.column_layout(stream);
        let mut batch = Batch {
            len: row_count,
            columns: vec![Column::default(); layout.len()],
            allocated_bytes: 0,
        };
        if let Some(column_index) = layout.iter().position(|field| *field == Some(Field::All)) {
            let names: Vec<Arc<str>> = columns.iter().map(|&(name, _)| name.into()).collect();
            let values = |row| columns.iter().map(move |(_, column)| column.get(row));
            let record = |row| Value::Record(names.iter().cloned().zip(values(row)).collect());
            batch.columns[column_index] = (0..row_count).map(record).collect();
        }
        for (name, column) in columns.drain(..) {
            if let Some(column_index) = layout.iter().position(
                |field| matches!(field, Some(Field::Named(field_name)) if **field_name == *name),
            ) {
                batch.columns[column_index] = column;
            }
        }
        (stream, batch)
    }

    fn run_to_completion(&mut self, rejected_rows: Vec<(usize, Error)>) -> Outcome {
        let mut outcome = Outcome { refused: rejected_rows, ..Outcome::default() };
        while self.has_work() {
            self.run_step(&mut outcome);
        }
        outcome
    }
}

fn build_report(
    query: QueryId,
    physical_plan: &PhysicalPlan,
    reports: &Reports,
    report: usize,
) -> Report {
    let plan = &physical_plan.plan;
    let row = |row| {
        let values = reports.columns().iter().map(|column| column.get(row));
        if !plan.selects_all() {
            return plan.column_names.iter().cloned().zip(values).collect();
        }
        let mut fields = Vec::new();
        for (input, record) in plan.inputs.iter().zip(values) {
            let Value::Record(record) = record else { continue };
            let name = |name: &Arc<str>| {
                if plan.is_join() { format!("{}.{name}", input.alias).into() } else { name.clone() }
            };
            fields
                .extend(record.iter().map(|(field_name, value)| (name(field_name), value.clone())));
        }
        fields.into_iter().collect()
    };
    Report {
        query,
        time: reports.time(report),
        rows: reports.row_range(report).map(row).collect(),
        timing: reports.revisions.get(report).map(|revision| revision.timing),
        replaces: reports.list_replaced(report),
    }
}
