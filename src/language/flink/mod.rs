//! Translates a query to Flink SQL, with a definition of its source table.
//!
//! Periodic and session windows become window table functions, and a continuous window becomes
//! `OVER`. A query whose results would differ in Flink is rejected, with a suggested change.

mod expression;
mod table;

use crate::error::{Error, ErrorKind, Result, error};
use crate::plan::Plan;
use crate::syntax::{Name, OutputMode, Slide, WINDOW_BOUND_NAMES, WindowSize};
use crate::time::{Closed, Duration, Time, TimeUnit};
use expression::Scope;
use std::cell::Cell;

/// The number of days by which timestamps are shifted under OVER, which drops those up to 1970.
/// It covers every date from the year 1.
const OVER_SHIFT_DAYS: i64 = 720_000;

/// The settings of the query's stream, and the caller's column types.
pub struct FlinkOptions<'a> {
    /// The time field, or `None` if timestamps are arrival counts.
    pub time: Option<&'a str>,
    /// The unit of numeric timestamps.
    pub unit: TimeUnit,
    pub slack: Duration,
    /// True if the stream's timestamps are known to be dates.
    pub has_dates: bool,
    /// If the query judges lateness by window, its allowed lateness and whether it emits changes.
    pub lateness: Option<(Duration, bool)>,
    /// The query's origin, and whether it is a date.
    pub origin: Option<(Time, bool)>,
    /// The declared columns, if any.
    pub columns: &'a [Name],
    /// Flink's type for each column that is not a DOUBLE.
    pub types: &'a [(Name, Name)],
}

struct SqlWriter<'a> {
    plan: &'a Plan,
    options: &'a FlinkOptions<'a>,
    time: &'a str,
    /// The table's columns, in the order of its file.
    columns: Vec<&'a str>,
    /// The computed column that holds each tuple's time as a TIMESTAMP.
    row_time: String,
    /// The WHERE condition, if the aggregates apply it because the window must receive every tuple.
    aggregate_filter: Option<String>,
    is_over: bool,
    /// True if an operand being written has converted a date to milliseconds.
    has_read_date: Cell<bool>,
}

impl Plan {
    /// Returns a `CREATE TABLE` statement and the query. Must be called before `remap_columns`.
    pub fn to_flink(&self, options: &FlinkOptions) -> Result<String> {
        if self.is_join() {
            return Err(create_unsupported_error(
                "flink-join",
                "has no join of windows; export a query on one stream",
            ));
        }
        if self.output != OutputMode::Relation {
            return Err(create_unsupported_error(
                "flink-changes",
                "has no ISTREAM or DSTREAM; leave it out",
            ));
        }
        if !self.order_by.is_empty() || self.limit.is_some() {
            return Err(create_unsupported_error(
                "flink-order",
                "has no ORDER BY or LIMIT; leave them out",
            ));
        }
        if options.lateness.is_some_and(|lateness| lateness != (Duration::ZERO, false)) {
            return Err(create_unsupported_error(
                "flink-lateness",
                "reports each window once; set allowedLateness to 0 and emit to \"final\", and wait for late tuples with slack",
            ));
        }
        let time = options.time.ok_or_else(|| {
            create_unsupported_error(
                "flink-no-time",
                "needs a time for each tuple; give the stream a time field",
            )
        })?;
        let mut writer = SqlWriter::new(self, options, time)?;
        let query = writer.write_query()?;
        Ok(format!("{}\n{}\n\n{query};\n", writer.write_header(), writer.write_table()?))
    }
}

impl SqlWriter<'_> {
    /// Returns a comment that lists how Flink's rows for this query can differ from the engine's.
    fn write_header(&self) -> String {
        let mut header = String::from(
            "-- The rows are those of sliding-window-lab, apart from these differences:\n",
        );
        header += match (self.is_over, self.options.lateness.is_some()) {
            (true, _) => "\
-- Late tuples: OVER judges lateness by row, and drops a tuple that is not after the last row that it gave.
-- Rounding: OVER subtracts the values that leave, so sum, avg, variance and stddev drift after a large value.
-- Tied times: under RANGE, all the tuples of one time get the result of the last. ROWS may order them otherwise.
",
            (false, true) => "-- Empty windows: Flink gives no row for a window in which no tuple passes WHERE.\n",
            (false, false) => "\
-- Empty windows: Flink gives no row for a window that holds no tuple, or none that passes WHERE.
-- Late tuples: Flink counts a tuple behind the watermark until its window closes, as allowedLateness: 0 does.
",
        };
        header + "-- Precision: Flink keeps times to the millisecond.\n"
    }

    fn write_query(&mut self) -> Result<String> {
        let input = &self.plan.inputs[0];
        let write_filter =
            if input.filters.len() > 1 { Self::write_operand } else { Self::write_item };
        let filters = input.filters.iter().map(|filter| write_filter(self, filter, Scope::Tuple));
        let filters = filters.collect::<Result<Vec<_>>>()?;
        let filter = (!filters.is_empty()).then(|| filters.join(" AND "));
        let mut table = format!("TABLE {}", quote_identifier(&input.stream));
        let mut keys = vec!["window_start".to_owned(), "window_end".to_owned()];
        let (function, interval_arguments) = match (input.size, self.plan.slide) {
            (WindowSize::Session(gap), _) => {
                keys.extend(
                    input.partition_by.iter().map(|&key| quote_identifier(&input.fields[key].name)),
                );
                if keys.len() > 2 {
                    table += &format!(" PARTITION BY ({})", keys[2..].join(", "));
                }
                ("SESSION", format_interval(self.to_milliseconds(gap)?))
            }
            (WindowSize::Range(Some(range), closed), Some(Slide::Time(slide))) => {
                self.write_periodic_window(range, closed, slide)?
            }
            (size, None) => return self.write_over_query(size, filter),
            _ => {
                return Err(create_unsupported_error(
                    "flink-slide",
                    "has SLIDE only after a bounded RANGE; write one, or leave SLIDE out",
                ));
            }
        };
        let from_clause = format!(
            "TABLE({function}({table}, DESCRIPTOR({}), {interval_arguments}))",
            self.row_time
        );
        let (mut filter, mut having) = (filter, Vec::new());
        if let Some(grouping) = &self.plan.grouping {
            // Flink may move WHERE ahead of the window, where it would split sessions.
            self.aggregate_filter = filter.take_if(|_| function == "SESSION");
            if let (Some(aggregate_filter), [_, ..]) = (&self.aggregate_filter, &grouping.keys[..])
            {
                having.push(format!("COUNT(CASE WHEN {aggregate_filter} THEN 1 END) > 0"));
            }
            for key in &grouping.keys {
                let key = self.write_item(key, Scope::Tuple)?;
                if !keys.contains(&key) {
                    keys.push(key);
                }
            }
            // Likewise HAVING on a key, unless it depends on an aggregate. No group's count is 0.
            let needs_barrier = function == "SESSION" && !grouping.keys.is_empty();
            having.extend(self.write_having()?.map(|having| match needs_barrier {
                true => format!("({having} OR COUNT(*) = 0)"),
                false => having,
            }));
        }
        let has_end = self.plan.column_names.iter().any(|name| &**name == "window_end");
        let end_item = if has_end { "" } else { " window_end," };
        let mut query = format!("SELECT{end_item}\n  {}\nFROM {from_clause}", self.write_items()?);
        if let Some(filter) = filter {
            query += &format!("\nWHERE {filter}");
        }
        if self.plan.grouping.is_some() {
            query += &format!("\nGROUP BY {}", keys.join(", "));
        }
        if !having.is_empty() {
            query += &format!("\nHAVING {}", having.join(" AND "));
        }
        Ok(query)
    }

    /// Returns the table function for a periodic window, and its interval arguments.
    fn write_periodic_window(
        &self,
        range: Duration,
        closed: Closed,
        slide: Duration,
    ) -> Result<(&'static str, String)> {
        if closed != Closed::Left {
            return Err(create_unsupported_error(
                "flink-closed-left",
                "has periodic windows that leave out their end; set closed to \"left\"",
            ));
        }
        let (range, slide) = (self.to_milliseconds(range)?, self.to_milliseconds(slide)?);
        if range == 0 || range % slide != 0 {
            return Err(create_unsupported_error(
                "flink-multiple",
                "needs RANGE to be a whole number of SLIDEs; change one of them",
            ));
        }
        let mut interval_arguments = format_interval(slide);
        if range > slide {
            interval_arguments += &format!(", {}", format_interval(range));
        }
        let (origin, is_date) = self.options.origin.unwrap_or((Time::Number(0.0), false));
        let offset =
            self.to_integer_milliseconds(origin.to_f64(), is_date, 1e16)?.rem_euclid(slide);
        if offset > 0 {
            interval_arguments += &format!(", {}", format_interval(offset));
        }
        Ok((if range > slide { "HOP" } else { "TUMBLE" }, interval_arguments))
    }

    /// A continuous window, with a row for each tuple.
    fn write_over_query(&mut self, size: WindowSize, filter: Option<String>) -> Result<String> {
        let input = &self.plan.inputs[0];
        let is_global_aggregate = self.plan.grouping.as_ref().is_some_and(|grouping| {
            grouping.keys.is_empty() && !grouping.calls.is_empty() && input.partition_by.is_empty()
        });
        if !is_global_aggregate {
            return Err(create_unsupported_error(
                "flink-continuous",
                "has a continuous window only for aggregates, with no GROUP BY or PARTITION BY; write [TUMBLE …], or SLIDE with closed \"left\"",
            ));
        }
        let frame = match size {
            WindowSize::Rows(Some(rows)) => format!("ROWS BETWEEN {}", rows - 1),
            WindowSize::Rows(None) | WindowSize::Range(None, Closed::Both | Closed::Right) => {
                "ROWS BETWEEN UNBOUNDED".into()
            }
            WindowSize::Range(Some(range), Closed::Both) => {
                format!("RANGE BETWEEN {}", format_interval(self.to_milliseconds(range)?))
            }
            _ => {
                return Err(create_unsupported_error(
                    "flink-closed-both",
                    "has continuous windows that hold both their edges; set closed to \"both\"",
                ));
            }
        };
        self.aggregate_filter = filter;
        let (time, items, stream) =
            (&self.row_time, self.write_items()?, quote_identifier(&input.stream));
        let from_clause = format!(
            "FROM {stream}\nWINDOW recent AS (ORDER BY {time} {frame} PRECEDING AND CURRENT ROW)"
        );
        let timestamp_sql = format!("{time} - {OVER_SHIFT_DAYS} * INTERVAL '1' DAY AS {time}");
        let Some(having) = self.write_having()? else {
            return Ok(format!("SELECT {timestamp_sql},\n  {items}\n{from_clause}"));
        };
        let names: Vec<_> =
            self.plan.column_names.iter().map(|name| quote_identifier(name)).collect();
        let subquery = format!(
            "SELECT {timestamp_sql},\n  {items},\n  {having} AS {time}_passes\n{from_clause}"
        );
        Ok(format!("SELECT {time}, {} FROM (\n{subquery}\n) WHERE {time}_passes", names.join(", ")))
    }

    fn write_items(&self) -> Result<String> {
        let scope = if self.plan.grouping.is_some() { Scope::Group } else { Scope::Tuple };
        let mut items = Vec::new();
        for (item, name) in self.plan.select_items.iter().zip(&self.plan.column_names) {
            let (item, alias) = (self.write_item(item, scope)?, quote_identifier(name));
            let is_bound = WINDOW_BOUND_NAMES.contains(&&*item) && item == **name;
            items.push(if is_bound || item == alias { item } else { format!("{item} AS {alias}") });
        }
        if self.plan.selects_all() {
            items.extend(self.columns.iter().map(|name| quote_identifier(name)));
        }
        Ok(items.join(",\n  "))
    }

    fn write_having(&self) -> Result<Option<String>> {
        let having = self.plan.grouping.as_ref().and_then(|grouping| grouping.having.as_ref());
        having.map(|having| self.write_operand(having, Scope::Group)).transpose()
    }

    fn to_milliseconds(&self, duration: Duration) -> Result<i64> {
        // An INTERVAL has at most three digits of days.
        const MAX_INTERVAL_MILLISECONDS: f64 = 1000.0 * 86_400_000.0;
        self.to_integer_milliseconds(
            duration.number(),
            duration.has_unit(),
            MAX_INTERVAL_MILLISECONDS,
        )
    }

    /// Converts `number` to integer milliseconds below `limit`. It is in milliseconds if
    /// `is_absolute`, or else in the unit of the timestamps.
    fn to_integer_milliseconds(&self, number: f64, is_absolute: bool, limit: f64) -> Result<i64> {
        let value = match self.options.unit {
            _ if is_absolute || self.has_dates() => number,
            TimeUnit::Seconds => crate::decimal::round_decimal(number * 1e3, 6.0),
            TimeUnit::Milliseconds => number,
            TimeUnit::Microseconds => number / 1e3,
            TimeUnit::Nanoseconds => number / 1e6,
        };
        if value.trunc() == value && value.abs() < limit {
            return Ok(value as i64);
        }
        Err(error!(
            Range,
            "flink-length",
            "the Flink SQL needs an origin, a slack and lengths of whole milliseconds, the lengths below 1000 days; change the one of {value} ms, or set timeUnit",
            value
        ))
    }
}

/// Formats an INTERVAL in the largest unit that needs at most two digits, or else as DAY TO SECOND.
fn format_interval(milliseconds: i64) -> String {
    const UNITS: [(i64, &str); 4] =
        [(86_400_000, "DAY"), (3_600_000, "HOUR"), (60_000, "MINUTE"), (1000, "SECOND")];
    let fits_two_digits =
        |(unit, _): &&(i64, _)| milliseconds % unit == 0 && milliseconds / unit < 100;
    if let Some((unit, name)) = UNITS.iter().find(fits_two_digits) {
        return format!("INTERVAL '{}' {name}", milliseconds / unit);
    }
    let (seconds, fraction) = (milliseconds / 1000, milliseconds % 1000);
    if seconds < 60 {
        return format!("INTERVAL '{seconds}.{fraction:03}' SECOND");
    }
    let (days, hours, minutes) = (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60);
    let seconds = seconds % 60;
    let day_precision = if days < 100 { "" } else { "(3)" };
    format!(
        "INTERVAL '{days} {hours:02}:{minutes:02}:{seconds:02}.{fraction:03}' DAY{day_precision} TO SECOND"
    )
}

/// Flink reserves hundreds of words, `value` among them, so every name is quoted.
fn quote_identifier(name: &str) -> String {
    format!("`{}`", name.replace("`", "``"))
}

fn quote_string(text: &str) -> String {
    format!("'{}'", text.replace("'", "''"))
}

fn create_unsupported_error(code: &'static str, message: &str) -> Error {
    Error::from_parts(ErrorKind::Range, code, &[], format_args!("the Flink SQL {message}"))
}
