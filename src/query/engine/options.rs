//! The options of an engine, a stream and a query.

use crate::error::{Error, Result, check_integer_range, error};
use crate::query::physical_plan::Lateness;
use crate::query::plan::Plan;
use crate::storage::Model;
use crate::time::{Closed, Duration, Time, TimeUnit, Timescale};
use crate::tuple::Value;
use std::sync::Arc;

/// How an engine stores tuples and reads times.
#[derive(Clone, Copy, Debug)]
pub struct EngineOptions {
    /// The storage under every window. Circular by default.
    pub model: Model,
    /// The maximum bytes allocated for tuples and query state. 1 GiB by default, and below 2 GiB.
    /// It requires [`CountingAllocator`](crate::CountingAllocator), and excludes text that the caller
    /// allocated.
    pub memory_limit: usize,
    /// Whether to store every tuple of a window, even where partial aggregates would suffice.
    pub keep_tuples: bool,
    /// The unit of timestamps. By default, numbers are milliseconds and integers nanoseconds.
    pub time_unit: Option<TimeUnit>,
}

impl EngineOptions {
    pub(crate) fn check_memory_limit(bytes: f64) -> Result<usize> {
        check_integer_range("memoryLimit", bytes, 1, i32::MAX as usize)
    }
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self { model: Model::default(), memory_limit: 1 << 30, keep_tuples: false, time_unit: None }
    }
}

/// A stream's time field and validation rules.
///
/// ```
/// use sliding_window_lab::query::StreamOptions;
/// use std::time::Duration;
///
/// let options = StreamOptions::default().time("when").slack(Duration::from_secs(2));
/// ```
#[derive(Clone, Debug)]
pub struct StreamOptions {
    pub(crate) time: Option<Arc<str>>,
    pub(crate) slack: Duration,
    pub(crate) max_ahead: Option<Duration>,
    pub(crate) columns: Option<Vec<Arc<str>>>,
    pub(crate) skips_rejected: bool,
}

impl StreamOptions {
    /// Names the field that holds the time, which is `t` by default.
    pub fn time(self, field: &str) -> Self {
        Self { time: Some(field.into()), ..self }
    }

    /// Uses the engine's arrival count as each tuple's timestamp.
    pub fn count_arrivals(self) -> Self {
        Self { time: None, ..self }
    }

    /// Accepts tuples that are out of order by at most `slack`.
    pub fn slack(self, slack: impl Into<Duration>) -> Self {
        Self { slack: slack.into(), ..self }
    }

    /// Rejects a tuple whose timestamp exceeds the newest by more than `max_ahead`.
    pub fn max_ahead(self, max_ahead: impl Into<Duration>) -> Self {
        Self { max_ahead: Some(max_ahead.into()), ..self }
    }

    /// Declares the columns. A query that references any other column is rejected.
    pub fn columns(self, columns: &[&str]) -> Self {
        Self { columns: Some(columns.iter().map(|&name| name.into()).collect()), ..self }
    }

    /// Lists rejected tuples in [`Outcome::refused`](super::Outcome), and accepts the rest of their
    /// batch.
    pub fn skip_refused(self) -> Self {
        Self { skips_rejected: true, ..self }
    }

    /// Returns `slack` and `max_ahead` in the unit of `scale`.
    pub(super) fn resolve_durations(&self, scale: &Timescale) -> Result<(Time, Option<Time>)> {
        let max_ahead =
            self.max_ahead.map(|span| scale.convert_duration("maxAhead", span)).transpose()?;
        Ok((scale.convert_duration("slack", self.slack)?, max_ahead))
    }
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self {
            time: Some("t".into()),
            slack: Duration::ZERO,
            max_ahead: None,
            columns: None,
            skips_rejected: false,
        }
    }
}

/// Query settings that the query text does not express.
#[derive(Clone, Debug, Default)]
pub struct QueryOptions {
    /// Which edges of its RANGE windows belong to them. Both by default.
    pub closed: Option<Closed>,
    /// Periodic reports are emitted at `origin + k * slide`. 0 by default.
    pub origin: Option<Value>,
    /// Judges lateness by window: a window accepts tuples until the watermark is this far past its end.
    pub allowed_lateness: Option<Duration>,
    /// Whether a window also reports before its end. [`Emit::Changes`] implies an `allowed_lateness` of
    /// 0, unless that is set.
    pub emit: Emit,
    /// Whether a periodic time query reports at every tick from its first tuple on.
    pub report_empty: bool,
}

/// When a window in event time reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    /// When the watermark reaches its end, and for each tuple that joins it after that.
    #[default]
    Final,
    /// Also for each tuple that joins it before that.
    Changes,
}

impl std::str::FromStr for Emit {
    type Err = Error;

    fn from_str(value: &str) -> Result<Self> {
        match value {
            "final" => Ok(Self::Final),
            "changes" => Ok(Self::Changes),
            _ => Err(error!(
                Range,
                "unknown-emit", "emit must be \"final\" or \"changes\", got \"{value}\"", value
            )),
        }
    }
}

impl QueryOptions {
    /// Checks the options that only some queries take, and returns the rule for late tuples.
    pub(super) fn resolve_lateness(&self, plan: &Plan) -> Result<Option<Lateness>> {
        if self.report_empty {
            plan.check_report_empty()?;
        }
        let emits_changes = self.emit == Emit::Changes;
        let Some(duration) = self.allowed_lateness.or(emits_changes.then_some(Duration::ZERO))
        else {
            return Ok(None);
        };
        plan.check_event_time(if self.allowed_lateness.is_some() {
            "allowedLateness"
        } else {
            "emit"
        })?;
        Ok(Some(Lateness { duration, emits_changes }))
    }
}
