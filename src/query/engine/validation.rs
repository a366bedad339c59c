//! Validates a whole batch before any row is admitted.

use super::lateness::{BatchForecast, is_partial_drop};
use super::watermark::Watermark;
use super::{Engine, StreamId};
use crate::column::{Batch, Column};
use crate::error::{Error, ErrorKind, Result, error};
use crate::query::evaluate::TupleReader;
use crate::query::evaluate::check::{ExtremeTypes, TypeChecker};
use crate::query::event_time::parse_time;
use crate::query::executor::QueryExecutor;
use crate::query::output::with_error_context;
use crate::time::{Time, Timescale};
use crate::tuple::Value;
use crate::window::WindowShape;
use std::ops::Range;

/// A query input that needs a type check of each row, because the column types do not prove it
/// safe.
struct RowTypeCheck {
    query: usize,
    input: usize,
    is_type_safe: bool,
    /// The types inferred from accepted rows; `tentative_types` also includes the current row.
    types: ExtremeTypes,
    tentative_types: ExtremeTypes,
}

/// A rejected row's index in its batch, and the error.
pub type RowError = (usize, Error);

impl Engine {
    /// Returns the error of the first invalid row, and changes nothing. If the stream skips
    /// rejected tuples, removes them from `batch` and returns their errors. A tuple that only some
    /// queries drop has an error, and stays in `batch`.
    ///
    /// After the end of all streams, a listener may still push a tuple that has no timestamp.
    pub(crate) fn validate_batch(
        &mut self,
        stream_id: StreamId,
        batch: &mut Batch,
        is_from_listener: bool,
    ) -> Result<Vec<RowError>, RowError> {
        let stream = &mut self.streams[stream_id];
        stream.routes_by_lateness &= self.batch.is_some() || stream.event_time_reader_count > 0;
        let time_column = stream.time_column;
        if let Some(times) = time_column.and_then(|column| batch.columns.get_mut(column))
            && times.as_numbers().is_none()
        {
            self.account.measure(&mut batch.allocated_bytes, || parse_iso_times(times));
        }
        let (type_mask, mut type_checks) = (batch.get_type_mask(), Vec::new());
        if type_mask.is_none() || type_mask != self.streams[stream_id].safe_type_mask {
            type_checks = self.collect_type_checks(stream_id, batch);
            self.streams[stream_id].safe_type_mask = type_mask.filter(|_| type_checks.is_empty());
        }
        let times = time_column.map(|column| batch.column(column));
        if type_checks.is_empty() && self.has_valid_times(stream_id, times, batch.len) {
            return Ok(Vec::new());
        }
        self.validate_rows(stream_id, batch, type_checks, is_from_listener)
    }

    /// Returns true for the commonest valid batches: those with no timestamps, and those whose
    /// timestamps are sorted numbers from the watermark on.
    fn has_valid_times(
        &self,
        stream_id: StreamId,
        times: Option<&Column>,
        row_count: usize,
    ) -> bool {
        let watermark = &self.watermark;
        match sorted_time_prefix(times, 0..row_count) {
            _ if self.has_ended => false,
            [] => {
                count_missing_times(times, 0..row_count) == row_count
                    && self.find_query_requiring_time(stream_id).is_none()
            }
            sorted_times @ &[first_time, ..] => {
                let first_time = Time::Number(first_time);
                sorted_times.len() == row_count
                    && watermark.counts_arrivals == Some(false)
                    && self.streams[stream_id].max_ahead.is_none()
                    && watermark.event_time.is_open_at(first_time)
                    && (watermark.scale.as_ref())
                        .is_some_and(|scale| scale.check_time(first_time, false).is_ok())
            }
        }
    }

    /// Like `validate_batch`, one row at a time.
    #[inline(never)] // Its setup would slow a single push.
    fn validate_rows(
        &mut self,
        stream_id: StreamId,
        batch: &mut Batch,
        mut type_checks: Vec<RowTypeCheck>,
        is_from_listener: bool,
    ) -> Result<Vec<RowError>, RowError> {
        let stream = &self.streams[stream_id];
        let times = stream.time_column.map(|column| batch.column(column));
        let (skips_rejected, mut allows_missing_time) = (stream.options.skips_rejected, false);
        let (mut watermark, mut row_errors) = (self.watermark, Vec::new());
        let (mut is_descending, mut forecast) = (None, None);
        let mut row = 0;
        while row < batch.len {
            let (mut is_behind, mut partial_drop) = (false, None);
            let time = self.check_time(stream_id, times, row, &mut watermark).and_then(|time| {
                if let Some(time) = time.filter(|time| !watermark.event_time.is_open_at(time.0)) {
                    is_behind = true;
                    let history =
                        (forecast.get_or_insert_with(BatchForecast::default), &row_errors[..]);
                    match self.find_late_error((stream_id, batch, row), time, &watermark, history) {
                        Some((error, true)) if skips_rejected => {
                            partial_drop =
                                Some(error.with_detail("tuple", watermark.accepted_count as f64));
                        }
                        Some((error, _)) => return Err(error),
                        None => {}
                    }
                }
                if self.has_ended && !is_from_listener {
                    return Err(create_ended_error());
                }
                if time.is_none() && !allows_missing_time {
                    self.check_missing_time(stream_id)?;
                    allows_missing_time = true;
                }
                if type_checks.iter().any(|type_check| !type_check.is_type_safe) {
                    // The tuple's time has the type of its windows' bounds.
                    let bound = time.map(|(time, is_date)| Value::from_time(time, is_date));
                    let window_bounds = &[bound.clone().into(), bound.into()];
                    let scale = watermark.scale.as_ref();
                    self.check_fields(batch, row, scale, window_bounds, &mut type_checks)?;
                }
                Ok(time)
            });
            let time = time.map_err(|error| match times {
                Some(times)
                    if error.kind() == ErrorKind::Late
                        && *is_descending.get_or_insert_with(|| has_descending_times(times)) =>
                {
                    suggest_sorting(&error)
                }
                _ => error,
            });
            match time {
                Ok(time) => {
                    watermark.observe_time(time, times.is_none());
                    if let Some(error) = partial_drop {
                        row_errors.push((row, error));
                    }
                    // If lateness is the only possible error, all following sorted timestamps are
                    // valid.
                    if !is_behind
                        && self.streams[stream_id].max_ahead.is_none()
                        && type_checks.iter().all(|type_check| type_check.is_type_safe)
                    {
                        let sorted_times =
                            sorted_time_prefix(times, row..batch.len).get(1..).unwrap_or_default();
                        watermark.observe_sorted_times(sorted_times);
                        row += sorted_times.len();
                    }
                }
                Err(error) if !skips_rejected => return Err((row, error)),
                Err(error) => {
                    row_errors.push((row, error));
                    if watermark.max_time.is_none() {
                        (watermark.scale, watermark.slack) = (None, None);
                    }
                }
            }
            row += 1;
        }
        (self.watermark.scale, self.watermark.slack) = (watermark.scale, watermark.slack);
        for RowTypeCheck { query, types, .. } in type_checks {
            let known_types = self.queries[query].extreme_types.iter_mut();
            known_types.zip(types).for_each(|(known_types, observed_type)| {
                *known_types = known_types.or(observed_type)
            });
        }
        if !row_errors.is_empty() {
            self.rejected_count += row_errors.len() as u64;
            let rejected_rows =
                row_errors.iter().filter(|row_error| !is_partial_drop(&row_error.1));
            batch.remove(rejected_rows.map(|row_error| row_error.0));
        }
        Ok(row_errors)
    }

    /// Rejects a `time` of another type than earlier timestamps. The first timestamp fixes the
    /// timescale.
    pub(super) fn check_scale(
        &mut self,
        time: Time,
        is_date: bool,
        watermark: &mut Watermark,
    ) -> Result<()> {
        match &watermark.scale {
            Some(scale) => scale.check_time(time, is_date),
            None => self
                .initialize_scale(Timescale::new(time, is_date, self.options.time_unit), watermark),
        }
    }

    #[cold]
    fn initialize_scale(&mut self, scale: Timescale, watermark: &mut Watermark) -> Result<()> {
        for stream in &mut self.streams {
            let slack;
            (slack, stream.max_ahead) = stream.options.resolve_durations(&scale)?;
            watermark.increase_slack(slack);
        }
        self.queries.iter_mut().try_for_each(|(_, query)| query.set_scale(&scale))?;
        watermark.scale = Some(scale);
        Ok(())
    }

    fn check_time(
        &mut self,
        stream_id: StreamId,
        times: Option<&Column>,
        row: usize,
        watermark: &mut Watermark,
    ) -> Result<Option<(Time, bool)>> {
        let Some((time, is_date)) = read_row_time(times, row, watermark.accepted_count) else {
            let name = self.streams[stream_id].options.time.as_deref().unwrap_or_default();
            let value = times.map(|times| times.get(row)).unwrap_or_default();
            return if value.is_null() { Ok(None) } else { parse_time(name, &value).map(Some) };
        };
        if self.has_ended {
            return Err(create_ended_error());
        }
        if watermark.counts_arrivals == Some(times.is_some()) {
            return Err(create_mixed_clocks_error(&self.streams[stream_id].name));
        }
        self.check_scale(time, is_date, watermark)?;
        watermark
            .check_time(time, is_date, self.streams[stream_id].max_ahead)
            .map(|()| Some((time, is_date)))
    }

    /// Returns a query that has a time or session window on the stream.
    fn find_query_requiring_time(&self, stream_id: StreamId) -> Option<&QueryExecutor> {
        let readers = self.streams[stream_id].readers.iter();
        readers.map(|&(_, query_index)| &*self.queries[query_index]).find(|query| {
            query.windows.iter().any(|window| {
                window.stream == stream_id && !matches!(window.shape, WindowShape::Rows(_))
            })
        })
    }

    fn check_missing_time(&self, stream_id: StreamId) -> Result<()> {
        let stream = &self.streams[stream_id];
        self.find_query_requiring_time(stream_id).map_or(Ok(()), |query| {
            let error = error!(
                Type,
                "no-time",
                "a tuple of \"{stream}\" has no time in its field \"{field}\", and needs one for the query {query}",
                stream = &*stream.name,
                field = stream.options.time.as_deref().unwrap_or_default(),
                query = &*query.physical_plan.plan.text
            );
            Err(error.with_detail("queryId", f64::from(query.id)))
        })
    }

    fn create_type_checker<'a>(
        &'a self,
        (query, input): (usize, usize),
        batch: &'a Batch,
        scale: Option<&'a Timescale>,
    ) -> TypeChecker<'a> {
        let physical_plan = &self.queries[query].physical_plan;
        let tuples = TupleReader::new(&self.store.tables, &physical_plan.streams, scale);
        TypeChecker { plan: &physical_plan.plan, input, tuples, batch }
    }

    fn collect_type_checks(&self, stream_id: StreamId, batch: &Batch) -> Vec<RowTypeCheck> {
        let mut type_checks = Vec::new();
        for &(_, query) in &self.streams[stream_id].readers {
            let (types, streams) =
                (&self.queries[query].extreme_types, &self.queries[query].physical_plan.streams);
            for input in (0..streams.len()).filter(|&input| streams[input] == stream_id) {
                if !self.create_type_checker((query, input), batch, None).is_type_safe(types) {
                    let (types, tentative_types) = (types.clone(), types.clone());
                    type_checks.push(RowTypeCheck {
                        query,
                        input,
                        is_type_safe: false,
                        types,
                        tentative_types,
                    });
                }
            }
        }
        type_checks
    }

    fn check_fields(
        &self,
        batch: &Batch,
        row: usize,
        scale: Option<&Timescale>,
        window_bounds: &[Value; 2],
        type_checks: &mut [RowTypeCheck],
    ) -> Result<()> {
        for type_check in type_checks.iter_mut().filter(|type_check| !type_check.is_type_safe) {
            type_check.tentative_types.copy_from_slice(&type_check.types);
            let mut checker =
                self.create_type_checker((type_check.query, type_check.input), batch, scale);
            checker.tuples.window_bounds = window_bounds;
            checker.check_row(row, &mut type_check.tentative_types).map_err(|error| {
                error.with_detail("queryId", f64::from(self.queries[type_check.query].id))
            })?;
        }
        for type_check in type_checks
            .iter_mut()
            .filter(|type_check| type_check.types != type_check.tentative_types)
        {
            type_check.types.copy_from_slice(&type_check.tentative_types);
            type_check.is_type_safe = self
                .create_type_checker((type_check.query, type_check.input), batch, scale)
                .is_type_safe(&type_check.types);
        }
        Ok(())
    }
}

/// Returns the timestamp at `row`, if valid, and whether it is a date. If `times` is `None`, the
/// timestamp is `accepted_count + 1`.
pub fn read_row_time(
    times: Option<&Column>,
    row: usize,
    accepted_count: u64,
) -> Option<(Time, bool)> {
    let Some(times) = times else {
        return Some((Time::Number((accepted_count + 1) as f64), false));
    };
    match times.as_numbers() {
        Some(numbers) => numbers
            .get(row)
            .filter(|time| time.is_finite())
            .map(|&time| (Time::Number(time), false)),
        None => try_parse_time(times.values().get(row)?),
    }
}

#[inline(never)] // Inlining would make `read_row_time` too large to inline.
fn try_parse_time(value: &Value) -> Option<(Time, bool)> {
    Some(value).filter(|value| !value.is_null()).and_then(|value| parse_time("", value).ok())
}

/// Returns the longest prefix of `rows` whose timestamps are finite, non-decreasing numbers.
pub fn sorted_time_prefix(times: Option<&Column>, rows: Range<usize>) -> &[f64] {
    let times =
        times.and_then(Column::as_numbers).and_then(|times| times.get(rows)).unwrap_or_default();
    let mut previous_time = f64::MIN;
    let is_sorted =
        |&&time: &&f64| std::mem::replace(&mut previous_time, time) <= time && time <= f64::MAX;
    &times[..times.iter().take_while(is_sorted).count()]
}

/// Returns the length of a prefix of `rows` that has no timestamps.
pub fn count_missing_times(times: Option<&Column>, rows: Range<usize>) -> usize {
    match times.and_then(Column::as_numbers).map(|times| times.get(rows.clone())) {
        Some(Some(times)) => times.iter().take_while(|time| time.is_nan()).count(),
        Some(None) if times.is_some_and(Column::is_empty) => rows.len(),
        _ => 0,
    }
}

/// Parses each ISO 8601 string in `times` once, so that later stages treat it as a date.
fn parse_iso_times(times: &mut Column) {
    for value in times.values_mut() {
        if let Value::Text(text) = value
            && let Some(time) = Time::parse_iso(text)
        {
            *value = Value::IsoTime((time, text.clone()).into());
        }
    }
}

/// Returns true if the valid `times` never increase, and are not all equal.
#[cold]
fn has_descending_times(times: &Column) -> bool {
    let (mut previous_time, mut has_decrease) = (None, false);
    for (time, _) in (0..times.len()).filter_map(|row| read_row_time(Some(times), row, 0)) {
        match previous_time.replace(time) {
            Some(previous_time) if previous_time < time => return false,
            previous_time => has_decrease |= previous_time > Some(time),
        }
    }
    has_decrease
}

#[cold]
fn suggest_sorting(error: &Error) -> Error {
    let message =
        format_args!("{error}. This batch is newest-first, so sort it by time or reverse it");
    with_error_context(error, &[("order", &"descending".into())], message)
}

fn create_ended_error() -> Error {
    error!(Range, "ended", "the engine has ended, so it accepts no more tuples")
}

pub fn create_mixed_clocks_error(stream: &str) -> Error {
    error!(
        Type,
        "mixed-clocks",
        "an engine has one watermark, so \"{stream}\" cannot mix times with the counts of a stream whose time is null; use a second engine, or leave time as it is and give those tuples no time field",
        stream
    )
}
