//! Encodes responses for `www/lib/engine/decoder.ts`, which reads them after the call returns and
//! before any user code runs.

use super::wire_format;
use crate::column::Column;
use crate::memory::run_uncounted;
use crate::query::output::{Event, QueryId, Reports, Sink, Subscriptions};
use crate::query::physical_plan::PhysicalPlan;
use crate::tuple::{Value, trim};
use crate::{Error, Result, time::Time};
use std::sync::Arc;

/// Buffered reports for `subscribeColumns` are flushed above this size.
const FLUSH_THRESHOLD_BYTES: u64 = 1 << 20;

/// The type of the message that follows. The dispatcher in `www/lib/engine` has the same list.
#[derive(Clone, Copy)]
pub enum MessageKind {
    /// A query, a time, the counts of rows and columns, and the values by row. With
    /// `allowedLateness`, a timing and a list of the replaced sessions' bounds follow.
    Report,
    /// A query, a column of times, and a list of columns. With `allowedLateness`, a column of
    /// timings follows.
    Columns,
    /// An event.
    Event,
    /// A query and an error.
    Stopped,
    /// A batch index and an error. The batch was accepted up to that index (`Truncated`), except
    /// for that index (`Skipped`), or not at all (`Rejected`).
    Truncated,
    Skipped,
    Rejected,
}

#[derive(Default)]
pub struct OutputBuffer {
    /// The first word is the word count.
    words: Vec<f64>,
    /// Keeps alive the strings that `words` points to.
    texts: Vec<Arc<str>>,
    /// Buffered reports for column subscribers, sorted by query id.
    batches: Vec<(QueryId, Reports)>,
    batch_bytes: u64,
    pub is_observed: bool,
}

/// A value that can be encoded in the wire format.
pub trait Encode {
    fn encode(&self, output: &mut OutputBuffer);
}

impl OutputBuffer {
    /// Discards the output of the last call.
    pub fn start(&mut self) -> &mut Self {
        self.words.clear();
        self.texts.clear();
        self.words.push(0.0);
        self
    }

    /// Writes the word count, and returns a pointer to the words.
    pub fn finish(&mut self) -> *const f64 {
        self.words[0] = self.words.len() as f64;
        self.words.as_ptr()
    }

    pub fn encode_response(&mut self, value: &dyn Encode) -> *const f64 {
        value.encode(self.start());
        self.finish()
    }

    /// Encodes a report's total row count and the report, or else the error. A binding that returns
    /// a `Result` would allocate a JavaScript array in each call.
    pub fn encode_result(&mut self, result: Result<(&Reports, usize)>) -> *const f64 {
        self.start();
        match result {
            Ok((reports, row_count)) => {
                self.write_word(row_count as f64);
                self.write_report(reports, 0);
            }
            Err(error) => error.encode(self),
        }
        self.finish()
    }

    pub fn trim(&mut self) {
        self.start();
        trim(&mut self.words);
        trim(&mut self.texts);
        trim(&mut self.batches);
    }

    /// Whether JavaScript must read the output before the engine continues.
    pub fn should_flush(&self) -> bool {
        self.words.len() > 1 || self.batch_bytes > FLUSH_THRESHOLD_BYTES
    }

    pub fn write_word(&mut self, word: f64) {
        self.words.push(word);
    }

    pub fn write_tag(&mut self, tag: u32) {
        self.words.extend([f64::NAN, tag.into()]);
    }

    pub fn write_tag_and_count(&mut self, type_tag: u32, count: usize) {
        self.write_tag(type_tag);
        self.write_word(count as f64);
    }

    pub fn write_text(&mut self, text: Arc<str>) {
        let (address, length) = (text.as_ptr().addr() as f64, text.len() as f64);
        self.words.extend([f64::NAN, wire_format::TEXT.into(), address, length]);
        self.texts.push(text);
    }

    pub fn write_object(&mut self, fields: &[(&str, &dyn Encode)]) {
        self.write_tag_and_count(wire_format::OBJECT, fields.len());
        for (name, value) in fields {
            name.encode(self);
            value.encode(self);
        }
    }

    #[cold]
    pub fn write_error(&mut self, kind: MessageKind, index: usize, error: &Error) {
        self.words.extend([kind as u32 as f64, index as f64]);
        error.encode(self);
    }

    fn write_report(&mut self, reports: &Reports, report_index: usize) {
        let (rows, columns) = (reports.row_range(report_index), reports.columns());
        reports.time(report_index).encode(self);
        self.words.extend([rows.len() as f64, columns.len() as f64]);
        for row in rows {
            for column in columns {
                match column.get_number_or_value(row) {
                    Ok(number) if !number.is_nan() => self.write_word(number),
                    Ok(_) => self.write_tag(wire_format::NULL),
                    Err(Value::Text(text)) => self.write_text(text.clone()),
                    Err(value) => value.encode(self),
                }
            }
        }
    }

    pub fn flush_batches(&mut self) {
        if self.batches.is_empty() {
            return;
        }
        self.batch_bytes = 0;
        for (query, reports) in std::mem::take(&mut self.batches) {
            self.words.extend([MessageKind::Columns as u32, query].map(f64::from));
            self.write_times(&reports);
            reports.columns().encode(self);
            if !reports.revisions.is_empty() {
                self.write_tag_and_count(wire_format::NUMBERS, reports.row_count());
                for (index, revision) in reports.revisions.iter().enumerate() {
                    reports
                        .row_range(index)
                        .for_each(|_| self.write_word(revision.timing as u32 as f64));
                }
            }
        }
    }

    fn add_reports(&mut self, query: QueryId, subscriptions: Subscriptions, reports: &Reports) {
        if subscriptions.per_report || self.is_observed {
            (0..reports.times.len()).for_each(|report_index| {
                self.words.extend([MessageKind::Report as u32, query].map(f64::from));
                self.write_report(reports, report_index);
                if let Some(revision) = reports.revisions.get(report_index) {
                    self.write_word(revision.timing as u32 as f64);
                    reports.list_replaced(report_index).as_flattened().encode(self);
                }
            });
        }
        if subscriptions.batched && reports.row_count() > 0 {
            let index = self.batches.binary_search_by_key(&query, |batch| batch.0).unwrap_or_else(
                |index| {
                    self.batches.insert(index, (query, Reports::default()));
                    self.batches[index].1.reset(reports.columns().len(), reports.outputs_dates);
                    index
                },
            );
            self.batches[index].1.extend_from(reports);
            self.batch_bytes += reports.bytes();
        }
    }

    /// The time of each row.
    fn write_times(&mut self, reports: &Reports) {
        let are_integers = reports.times.last().copied().flatten().is_some_and(Time::is_integer);
        self.write_tag_and_count(
            if are_integers { wire_format::LIST } else { wire_format::NUMBERS },
            reports.row_count(),
        );
        let to_word = |time: &Option<Time>| time.map_or(f64::NAN, |time| time.parts().0);
        if !are_integers && reports.row_ends.iter().zip(1..).all(|(&end, count)| end == count) {
            return self.words.extend(reports.times.iter().map(to_word));
        }
        self.words.reserve(reports.row_count());
        let mut start = 0;
        for (report_index, (&end, time)) in reports.row_ends.iter().zip(&reports.times).enumerate()
        {
            for _ in std::mem::replace(&mut start, end)..end {
                match are_integers {
                    true => reports.time(report_index).encode(self),
                    false => self.write_word(to_word(time)),
                }
            }
        }
    }
}

impl Encode for Column {
    fn encode(&self, output: &mut OutputBuffer) {
        match self.as_numbers() {
            Some(numbers) => {
                output.write_tag_and_count(wire_format::NUMBERS, numbers.len());
                output.words.extend_from_slice(numbers);
            }
            None => self.values().encode(output),
        }
    }
}

impl Encode for Value {
    fn encode(&self, output: &mut OutputBuffer) {
        match self {
            Self::Number(number) if !number.is_nan() => output.write_word(*number),
            Self::Number(_) => output.write_tag(wire_format::NAN),
            Self::Null => output.write_tag(wire_format::NULL),
            Self::Bool(boolean) => {
                output.write_tag(if *boolean { wire_format::TRUE } else { wire_format::FALSE })
            }
            Self::Integer(integer) => {
                output.write_tag(wire_format::INTEGER);
                output.words.extend([*integer as i32, (integer >> 32) as i32].map(f64::from));
            }
            Self::Date(milliseconds, nanoseconds) => {
                output.write_tag(wire_format::DATE);
                // From 2^43 ms, an `f64` cannot hold microseconds as its fraction.
                let has_fraction = milliseconds.abs() < (1u64 << 43) as f64;
                let microseconds = if has_fraction { nanoseconds / 1000 } else { 0 };
                output.write_word(milliseconds.floor() + f64::from(microseconds) / 1000.0);
            }
            Self::IsoTime(time) => output.write_text(time.1.clone()),
            Self::Text(string) => output.write_text(string.clone()),
            Self::Map(entries) => {
                output.write_tag_and_count(wire_format::MAP, entries.len());
                entries
                    .iter()
                    .flat_map(|(key, count)| [key, count])
                    .for_each(|part| part.encode(output));
            }
            Self::Histogram(counts) => {
                let [below, counts @ .., above] = &counts[..] else { unreachable!() };
                output.write_object(&[("counts", &counts), ("below", below), ("above", above)]);
            }
            Self::Record(fields) => {
                output.write_tag_and_count(wire_format::OBJECT, fields.len());
                for (name, value) in &**fields {
                    output.write_text(name.clone());
                    value.encode(output);
                }
            }
        }
    }
}

impl Sink for OutputBuffer {
    fn on_reports(
        &mut self,
        query: QueryId,
        _: &PhysicalPlan,
        subscriptions: Subscriptions,
        reports: &Reports,
    ) {
        run_uncounted(|| self.add_reports(query, subscriptions, reports));
    }

    fn on_query_stopped(&mut self, query: QueryId, error: Error) {
        run_uncounted(|| {
            self.flush_batches();
            self.write_error(MessageKind::Stopped, query as usize, &error);
        });
    }

    fn on_batch_truncated(&mut self, accepted_count: usize, error: Error) {
        run_uncounted(|| self.write_error(MessageKind::Truncated, accepted_count, &error));
    }

    fn on_event(&mut self, event: Event) {
        run_uncounted(|| {
            self.write_word(MessageKind::Event as u32 as f64);
            event.encode(self);
        });
    }
}
