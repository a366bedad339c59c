//! Scopes, which resolve the column references of an expression to values.

use super::{evaluate_or_null, time_units::infer_timescale};
use crate::column::{Column, RowHeader, RowId, Table};
use crate::query::plan::{GROUP_KEY, Grouping};
use crate::query::syntax::NumericFunction::{Max, Mean, Min, Quantile};
use crate::query::syntax::{AggregateFunction, Expression, ExpressionKind};
use crate::time::Timescale;
use crate::tuple::{KeyIndex, Value};

pub trait Scope {
    fn column_value(&self, source: usize, index: usize) -> Value;

    /// The timescale of the column, if it is a time field.
    fn timescale(&self, source: usize, index: usize) -> Option<&Timescale>;

    /// The window's start for `edge` 0, and its end for 1.
    fn window_bound(&self, _edge: usize) -> Value {
        Value::Null
    }
}

/// The `source` for which [`Scope::timescale`] gives the timescale of the window's bounds.
pub const WINDOW_BOUNDS: usize = usize::MAX;

/// One query's view of the stored tuples.
#[derive(Clone, Copy)]
pub struct TupleReader<'a> {
    pub tables: &'a [Table],
    /// The stream of each window in FROM.
    pub streams: &'a [usize],
    pub scale: Option<&'a Timescale>,
    /// The start and the end of the window that is being reported, or empty.
    pub window_bounds: &'a [Value],
}

impl<'a> TupleReader<'a> {
    pub fn new(tables: &'a [Table], streams: &'a [usize], scale: Option<&'a Timescale>) -> Self {
        Self { tables, streams, scale, window_bounds: &[] }
    }

    pub fn table(&self, input: usize) -> &'a Table {
        &self.tables[self.streams[input]]
    }

    pub fn header(&self, input: usize, row: RowId) -> &'a RowHeader {
        self.table(input).header(row)
    }

    /// Creates the scope of `rows`: one tuple from each input, or a single tuple.
    pub fn create_scope(&'a self, rows: &'a [RowId]) -> impl Scope {
        MatchScope { tuples: self, rows }
    }

    pub fn timescale(&self, input: usize, column: usize) -> Option<&'a Timescale> {
        self.scale
            .filter(|_| input == WINDOW_BOUNDS || self.table(input).time_column == Some(column))
    }

    /// See [`Scope::window_bound`].
    pub fn get_window_bound(&self, edge: usize) -> Value {
        self.window_bounds.get(edge).cloned().unwrap_or_default()
    }

    /// Whether an expression over tuples reads a time field.
    pub fn reads_time(&self, expression: &Expression) -> bool {
        let is_time = |kind: &ExpressionKind| match *kind {
            ExpressionKind::ColumnRef { source, index } => {
                self.table(source).time_column == Some(index)
            }
            _ => matches!(kind, ExpressionKind::WindowBound(_)),
        };
        expression.find(&is_time).is_some()
    }

    /// Fills `output` with the value of `expression` for each match in `rows`.
    pub fn evaluate_column(&self, expression: &Expression, rows: &[RowId], output: &mut Column) {
        if let (ExpressionKind::ColumnRef { index, .. }, [_]) = (&expression.kind, self.streams) {
            return self.table(0).gather(rows, *index, output);
        }
        output.clear();
        for rows in rows.chunks_exact(self.streams.len()) {
            output.push(evaluate_or_null(expression, &self.create_scope(rows)));
        }
    }

    /// Appends to `ids` the id in `index` of each match's `keys`.
    pub fn intern_keys(
        &self,
        keys: &[Expression],
        rows: &[RowId],
        index: &mut KeyIndex,
        ids: &mut Vec<u32>,
    ) {
        match (keys, self.streams) {
            ([], _) => ids.resize(ids.len() + rows.len() / self.streams.len(), 0),
            ([Expression { kind: ExpressionKind::ColumnRef { index: column, .. }, .. }], [_]) => {
                index.intern_stored(self.table(0), rows, &[*column], ids)
            }
            _ => {
                let mut key = Vec::new();
                for rows in rows.chunks_exact(self.streams.len()) {
                    let scope = self.create_scope(rows);
                    key.clear();
                    key.extend(keys.iter().map(|part| evaluate_or_null(part, &scope)));
                    ids.push(index.intern(&key) as u32);
                }
            }
        }
    }
}

struct MatchScope<'a> {
    tuples: &'a TupleReader<'a>,
    rows: &'a [RowId],
}

impl Scope for MatchScope<'_> {
    fn column_value(&self, source: usize, index: usize) -> Value {
        self.tuples.table(source).get(self.rows[source.min(self.rows.len() - 1)], index)
    }

    fn timescale(&self, source: usize, index: usize) -> Option<&Timescale> {
        self.tuples.timescale(source, index)
    }

    fn window_bound(&self, edge: usize) -> Value {
        self.tuples.get_window_bound(edge)
    }
}

/// The key and the aggregates of a group.
pub struct GroupScope<'a, Aggregates> {
    pub grouping: &'a Grouping,
    pub tuples: &'a TupleReader<'a>,
    pub key: &'a [Value],
    pub aggregate: Aggregates,
}

impl<Aggregates: Fn(usize) -> Value> Scope for GroupScope<'_, Aggregates> {
    fn column_value(&self, source: usize, index: usize) -> Value {
        if source == GROUP_KEY { self.key[index].clone_fast() } else { (self.aggregate)(index) }
    }

    fn window_bound(&self, edge: usize) -> Value {
        self.tuples.get_window_bound(edge)
    }

    fn timescale(&self, source: usize, index: usize) -> Option<&Timescale> {
        if source == WINDOW_BOUNDS {
            return self.tuples.scale;
        }
        let source_expression =
            find_source_expression(self.grouping, source, index).or_else(|| {
                let call = &self.grouping.calls[index];
                matches!(call.function, AggregateFunction::Numeric(Mean | Quantile(_)))
                    .then_some(&call.argument)
            })?;
        infer_timescale(source_expression, &|source, index| self.tuples.timescale(source, index))
    }
}

/// Returns the per-tuple expression from whose values a group's key or aggregate is selected, if
/// any.
pub fn find_source_expression(
    grouping: &Grouping,
    source: usize,
    index: usize,
) -> Option<&Expression> {
    if source == GROUP_KEY {
        return Some(&grouping.keys[index]);
    }
    let call = &grouping.calls[index];
    matches!(
        call.function,
        AggregateFunction::First | AggregateFunction::Last | AggregateFunction::Numeric(Min | Max)
    )
    .then_some(&call.argument)
}
