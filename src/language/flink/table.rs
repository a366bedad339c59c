//! The table that the query reads: its columns, its time and its watermark.

use super::{
    FlinkOptions, OVER_SHIFT_DAYS, SqlWriter, format_interval, quote_identifier, quote_string,
};
use crate::error::{Result, error};
use crate::plan::{Field, Plan};
use crate::syntax::{Expression, ExpressionKind, Name, WINDOW_BOUND_NAMES, WindowSize};
use crate::time::TimeUnit;
use std::cell::Cell;

impl<'a> SqlWriter<'a> {
    pub fn new(plan: &'a Plan, options: &'a FlinkOptions, time: &'a str) -> Result<Self> {
        let mut columns = Vec::new();
        let typed_names = options.types.iter().map(|(name, _)| name);
        let mut fields = Vec::<&Field>::new();
        for field in &plan.inputs[0].fields {
            fields
                .insert(fields.partition_point(|other| other.span.start < field.span.start), field);
        }
        let referenced_names = fields.iter().map(|field| &field.name);
        let declared_names = options.columns.iter().map(|name| &**name);
        for name in declared_names
            .chain([time])
            .chain(referenced_names.chain(typed_names).map(|name| &**name))
        {
            if !columns.contains(&name) {
                columns.push(name);
            }
        }
        let names = || columns.iter().copied().chain(plan.column_names.iter().map(|name| &**name));
        let is_own_bound = |(name, item): &(&Name, &Expression)| matches!(item.kind, ExpressionKind::WindowBound(edge) if WINDOW_BOUND_NAMES[edge] == &***name);
        let result_names =
            plan.column_names.iter().zip(&plan.select_items).filter(|column| !is_own_bound(column));
        if let Some(name) = columns
            .iter()
            .copied()
            .chain(result_names.map(|(name, _)| &**name))
            .find(|name| WINDOW_BOUND_NAMES.contains(name) || *name == "window_time")
        {
            return Err(error!(
                Range,
                "flink-name",
                "Flink has a column of its own called {name}; give yours another name",
                name
            ));
        }
        let is_type_character = |byte: u8| byte.is_ascii_alphanumeric() || b"_(), ".contains(&byte);
        let is_invalid_type = |(_, type_name): &&(_, Name)| {
            type_name.is_empty() || !type_name.bytes().all(is_type_character)
        };
        if let Some((name, type_name)) = options.types.iter().find(is_invalid_type) {
            return Err(error!(
                Range,
                "flink-type",
                "the type of {name} must be one of Flink's, such as STRING, BIGINT or TIMESTAMP(3), got \"{value}\"",
                name = &**name,
                value = &**type_name
            ));
        }
        let mut row_time = "row_time".to_owned();
        while names().any(|name| name.starts_with(&row_time)) {
            row_time.push('_');
        }
        let has_read_date = Cell::new(false);
        Ok(Self {
            plan,
            options,
            time,
            columns,
            row_time,
            aggregate_filter: None,
            is_over: plan.slide.is_none() && !matches!(plan.inputs[0].size, WindowSize::Session(_)),
            has_read_date,
        })
    }

    pub fn column_type(&self, column: &str) -> String {
        let declared_type = self.options.types.iter().find(|(name, _)| **name == *column);
        let default =
            if column == self.time && self.options.has_dates { "STRING" } else { "DOUBLE" };
        declared_type.map_or(default, |(_, type_name)| type_name).to_ascii_uppercase()
    }

    /// Returns true if `column` is declared as a TIMESTAMP or a DATE.
    pub fn is_date_column(&self, column: &str) -> bool {
        let type_name = self.column_type(column);
        type_name.starts_with("TIMESTAMP") || type_name == "DATE"
    }

    /// Returns true if the time field holds dates or date strings.
    pub fn has_dates(&self) -> bool {
        let type_name = self.column_type(self.time);
        self.is_date_column(self.time) || type_name == "STRING" || type_name.starts_with("VARCHAR")
    }

    pub fn write_table(&self) -> Result<String> {
        let (stream, row_time) = (&self.plan.inputs[0].stream, &self.row_time);
        let mut table = String::from(
            "-- The file has these columns in this order, and no header. An empty cell is missing.\n",
        );
        if self.has_dates() {
            table += "-- A time with no offset is in UTC. The query computes with times as milliseconds since 1970.\n";
        } else {
            let unit = match self.options.unit {
                TimeUnit::Seconds => "",
                TimeUnit::Milliseconds => "milli",
                TimeUnit::Microseconds => "micro",
                TimeUnit::Nanoseconds => "nano",
            };
            table += &format!("-- Its times count {unit}seconds, as the engine's timeUnit says.\n");
        }
        let mut timestamp = self.write_timestamp();
        if self.is_over {
            table += "-- OVER drops tuples from 1970-01-01 00:00 and before, so times are shifted until the result.\n";
            timestamp += &format!(" + {OVER_SHIFT_DAYS} * INTERVAL '1' DAY");
        }
        table += &format!("CREATE TABLE {} (\n", quote_identifier(stream));
        for column in &self.columns {
            table += &format!("  {} {},\n", quote_identifier(column), self.column_type(column));
        }
        // A Flink watermark closes its own timestamp, whereas this engine's leaves it open. A
        // session here also stays open at its end, where Flink's last timestamp is 1 ms earlier.
        let is_session = matches!(self.plan.inputs[0].size, WindowSize::Session(_));
        let delay =
            format_interval(self.to_milliseconds(self.options.slack)? + 1 + i64::from(is_session));
        Ok(format!(
            "{table}  {row_time} AS {timestamp},
  WATERMARK FOR {row_time} AS {row_time} - {delay}
) WITH (
  'connector' = 'filesystem',
  'path' = {},
  'format' = 'csv',
  'csv.null-literal' = ''
);",
            quote_string(&format!("{stream}.csv"))
        ))
    }

    /// A tuple's time as a TIMESTAMP. `TO_TIMESTAMP_LTZ` would align windows to Flink's time zone.
    fn write_timestamp(&self) -> String {
        let time = quote_identifier(self.time);
        if self.is_date_column(self.time) {
            return format!("CAST({time} AS TIMESTAMP(3))");
        }
        if self.has_dates() {
            // CAST needs every field, a space for the T, and no UTC offset. `offset` is ±hhmm as a
            // number.
            let local_time = format!(
                "REPLACE(REGEXP_EXTRACT({time}, '^.{{10}}(.[0-9:.]{{1,12}})?', 0), 'T', ' ')"
            );
            let offset = format!(
                "CAST(RPAD(REGEXP_EXTRACT(REPLACE({time}, ':', ''), '.{{11}}([+-][0-9]+)$', 1), 5, '0') AS INT)"
            );
            return format!(
                "CAST(OVERLAY('1970-01-01 00:00:00.000' PLACING
    {local_time} FROM 1) AS TIMESTAMP(3))
    - COALESCE({offset}
      - {offset} / 100 * 40, 0) * INTERVAL '1' MINUTE"
            );
        }
        let milliseconds = match self.options.unit {
            // 1.001 * 1000 is a little below 1001.
            TimeUnit::Seconds => format!("ROUND({time} * 1E3, 3)"),
            TimeUnit::Milliseconds => time,
            TimeUnit::Microseconds => format!("CAST({time} AS DECIMAL(22)) * 0.001"),
            TimeUnit::Nanoseconds => format!("CAST({time} AS DECIMAL(22)) * 0.000001"),
        };
        format!(
            "TIMESTAMP '1970-01-01 00:00:00.000' + CAST(FLOOR({milliseconds}) AS BIGINT) * INTERVAL '0.001' SECOND"
        )
    }
}
