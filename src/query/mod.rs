//! Continuous queries, in a language based on CQL.
//!
//! ```
//! use sliding_window_lab::query::Engine;
//!
//! let mut engine = Engine::default();
//! engine.query("SELECT sum(value) AS total FROM s [RANGE 10]")?;
//! engine.push("s", [("t", 0.into()), ("value", 1.into())])?;
//! engine.push("s", [("t", 5.into()), ("value", 2.into())])?;
//! let outcome = engine.push("s", [("t", 11.into()), ("value", 4.into())])?;
//! assert_eq!(outcome.reports[0].rows[0]["total"], 6.into());
//! # Ok::<(), sliding_window_lab::Error>(())
//! ```
//!
//! Text becomes a `syntax` tree and then a `plan`. The `engine` takes tuples as batches of columns,
//! and hands them in micro-batches to each `executor`. Its windows list what enters and leaves, its
//! `pipeline` carries that list through WHERE and any `join` to its `result`, and reports leave as
//! columns.

mod context;
pub(crate) mod engine;
mod evaluate;
mod event_time;
mod executor;
mod join;
mod numeric_function;
pub(crate) mod output;
pub(crate) mod physical_plan;
mod pipeline;
mod result;
mod window_rule;

pub use engine::{
    Emit, Engine, EngineOptions, Extent, Outcome, QueryOptions, Report, Stats, StorageView,
    StreamOptions, WindowView,
};
pub use output::{Event, OUTPUT_LIMIT, QueryId, Timing};
pub(crate) use sliding_window_lab_language::{flink, plan, syntax};
