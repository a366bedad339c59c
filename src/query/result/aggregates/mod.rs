//! The aggregates of one query. Each keeps its state in a flat vector indexed by group, and
//! processes a whole batch in one call.

mod selector;
mod values;

use crate::aggregate::{Aggregate, Change, GroupRow, GroupsAccumulator, Results, Retention};
use crate::column::{Column, RowId};
use crate::error::{Error, Result};
use crate::host::can_allocate;
use crate::query::evaluate::{TupleReader, check::is_min_or_max, to_number};
use crate::query::physical_plan::PhysicalPlan;
use crate::query::result::create_state_too_large_error;
use crate::query::syntax::{AggregateCall, AggregateFunction, NumericFunction, OutputMode};
use crate::time::Time;
use crate::tuple::{MAX_SHARED_TEXT_BYTES, Value, trim};
use selector::SelectorKind;
use values::ValueState;

/// A variance's last digits depend on how the window is split into partial aggregates. A relative
/// difference up to this from the last report is that rounding error, not a change.
const VARIANCE_TOLERANCE: f64 = 64.0 * f64::EPSILON;

/// The buffers of one aggregate for one batch.
#[derive(Clone, Default)]
pub struct AggregateColumns {
    /// The arguments of the inserted matches, and those of the removed matches.
    arguments: [Column; 2],
    /// One value per [`Change::Emit`].
    pub results: Column,
}

impl AggregateColumns {
    pub fn reset(&mut self) {
        self.arguments.iter_mut().chain([&mut self.results]).for_each(Column::reset);
    }
}

#[derive(Clone, Default)]
pub struct Aggregates {
    aggregates: Vec<GroupedAggregate>,
    group_count: usize,
}

#[derive(Clone)]
struct GroupedAggregate {
    function: AggregateFunction,
    states: GroupStates,
    /// True if its `min` or `max` has received dates.
    outputs_dates: bool,
    /// If its state outlives the tuples, the length above which it copies a text.
    max_shared_text_bytes: Option<usize>,
    /// For a variance whose reports are compared, each group's last result.
    reported_results: Option<Vec<f64>>,
}

#[derive(Clone)]
enum GroupStates {
    /// `count(*)`: the result is the group's match count.
    Rows,
    Numeric(Box<dyn GroupsAccumulator>),
    Values {
        states: Vec<ValueState>,
        empty: ValueState,
    },
}

impl Clone for Box<dyn GroupsAccumulator> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Returns true if `function` removes values by queue position, not by value.
pub fn requires_fifo_order(function: AggregateFunction) -> bool {
    matches!(
        function,
        AggregateFunction::Numeric(_) | AggregateFunction::First | AggregateFunction::Last
    )
}

impl Aggregates {
    pub fn new(physical_plan: &PhysicalPlan, retention: Retention, tuples: &TupleReader) -> Self {
        let compares_reports = retention != Retention::SummaryOnly
            && (physical_plan.is_periodic() || physical_plan.plan.output != OutputMode::Relation);
        let create = |call| GroupedAggregate::new(call, retention, compares_reports, tuples);
        Self { aggregates: physical_plan.calls().iter().map(create).collect(), group_count: 0 }
    }

    /// Returns an error unless the histograms of `group_count` groups can be allocated. No other
    /// state is large while empty.
    pub fn check_capacity(&self, group_count: usize, memory_limit: u64) -> Result<()> {
        let count_bins = |aggregate: &GroupedAggregate| match aggregate.function {
            AggregateFunction::Histogram { bins, .. } => bins,
            _ => 0,
        };
        let group_bytes = self.aggregates.iter().map(count_bins).sum::<usize>() * size_of::<u64>();
        if group_count as u64 * group_bytes as u64 > memory_limit {
            return Err(create_state_too_large_error(memory_limit));
        }
        let new_bytes = group_count.saturating_sub(self.group_count) * group_bytes;
        (new_bytes == 0 || can_allocate(new_bytes)).ok_or_else(Error::out_of_memory)
    }

    /// Drops the groups from `group_count` on, or appends empty ones.
    pub fn resize(&mut self, group_count: usize) {
        if std::mem::replace(&mut self.group_count, group_count) == group_count {
            return;
        }
        for aggregate in &mut self.aggregates {
            match &mut aggregate.states {
                GroupStates::Rows => {}
                GroupStates::Numeric(accumulator) => accumulator.resize(group_count),
                GroupStates::Values { states, empty } => {
                    states.resize_with(group_count, || empty.clone());
                    trim(states);
                }
            }
            if let Some(results) = &mut aggregate.reported_results {
                results.resize(group_count, 0.0);
                trim(results);
            }
        }
    }

    fn add_columns(&self, columns: &mut Vec<AggregateColumns>) {
        if columns.len() < self.aggregates.len() {
            columns.resize_with(self.aggregates.len(), Default::default);
        }
    }

    /// Evaluates each aggregate's argument over the inserted and the removed `matches`.
    pub fn evaluate_arguments(
        &mut self,
        physical_plan: &PhysicalPlan,
        tuples: &TupleReader,
        matches: [&[RowId]; 2],
        columns: &mut Vec<AggregateColumns>,
    ) {
        self.add_columns(columns);
        let calls = physical_plan.calls().iter().zip(columns);
        for (aggregate, (call, columns)) in self.aggregates.iter_mut().zip(calls) {
            let side_count = match call.function {
                AggregateFunction::Rows => 0,
                function if requires_fifo_order(function) => 1,
                _ => 2,
            };
            for (rows, arguments) in matches.iter().zip(&mut columns.arguments).take(side_count) {
                tuples.evaluate_column(&call.argument, rows, arguments);
                aggregate.convert_arguments(arguments);
            }
        }
    }

    /// Inserts each of `rows` of the evaluated arguments into its group. `times` has each row's
    /// event time, or is empty if the rows are in order.
    pub fn update_batch(
        &mut self,
        columns: &[AggregateColumns],
        rows: &[GroupRow],
        times: &[Option<Time>],
    ) {
        for (aggregate, columns) in self.aggregates.iter_mut().zip(columns) {
            let arguments = &columns.arguments[0];
            match &mut aggregate.states {
                GroupStates::Rows => {}
                GroupStates::Numeric(accumulator) => {
                    accumulator.update_batch(arguments.as_numbers().unwrap_or_default(), rows)
                }
                GroupStates::Values { states, .. } => {
                    for &GroupRow { row, group } in rows {
                        let value = arguments.get(row as usize);
                        let time = times.get(row as usize).copied().flatten();
                        let state = &mut states[group as usize];
                        state.apply(aggregate.function, Change::Insert(0), value, time);
                    }
                }
            }
        }
    }

    /// Applies `changes` as [`GroupsAccumulator::apply`] does, and fills each aggregate's `results`.
    /// `match_counts` has the size of the group at each [`Change::Emit`], and `first_rows` the index of
    /// the next inserted and the next removed argument. Unless `is_reported`, later results do not
    /// depend on these.
    pub fn apply(
        &mut self,
        first_rows: [usize; 2],
        (changes, group_indices): (&[Change], &[u32]),
        match_counts: &[f64],
        is_reported: bool,
        columns: &mut Vec<AggregateColumns>,
    ) {
        self.add_columns(columns);
        let steps = (changes, group_indices);
        for (aggregate, columns) in self.aggregates.iter_mut().zip(columns) {
            aggregate.apply(first_rows, steps, match_counts, is_reported, columns);
        }
    }

    /// The result of the aggregate at `index` in `group`.
    pub fn compute_result(&self, index: usize, group: usize, match_count: u64) -> Value {
        let aggregate = &self.aggregates[index];
        match &aggregate.states {
            GroupStates::Rows => Value::Number(match_count as f64),
            GroupStates::Numeric(accumulator) => {
                match (accumulator.result(group), &aggregate.reported_results) {
                    (None, _) => Value::Null,
                    (Some(time), _) if aggregate.outputs_dates => Value::Date(time, 0),
                    (Some(result), None) => Value::Number(result),
                    (Some(result), Some(last)) => Value::Number(stabilize(result, last[group])),
                }
            }
            GroupStates::Values { states, .. } => states[group].result(aggregate.function),
        }
    }

    pub fn swap(&mut self, left: usize, right: usize) {
        for aggregate in &mut self.aggregates {
            match &mut aggregate.states {
                GroupStates::Rows => {}
                GroupStates::Numeric(accumulator) => accumulator.swap(left, right),
                GroupStates::Values { states, .. } => states.swap(left, right),
            }
            aggregate.reported_results.iter_mut().for_each(|results| results.swap(left, right));
        }
    }

    /// Empties the group `source`, and adds its values to the group `target` if there is one.
    pub fn drain(&mut self, source: usize, target: Option<usize>) {
        for aggregate in &mut self.aggregates {
            match &mut aggregate.states {
                GroupStates::Rows => {}
                GroupStates::Numeric(accumulator) => accumulator.drain(source, target),
                GroupStates::Values { states, empty } => {
                    let drained = std::mem::replace(&mut states[source], empty.clone());
                    target.into_iter().for_each(|target| states[target].merge(&drained));
                }
            }
        }
    }
}

impl GroupedAggregate {
    fn new(
        &AggregateCall { function, ref argument, .. }: &AggregateCall,
        retention: Retention,
        compares_reports: bool,
        tuples: &TupleReader,
    ) -> Self {
        use NumericFunction::{Min, PopulationStddev, PopulationVariance, Stddev, Variance};
        let selector_kind = match function {
            AggregateFunction::First => Some(SelectorKind::First),
            AggregateFunction::Last => Some(SelectorKind::Last),
            _ if !is_min_or_max(function) || !tuples.reads_time(argument) => None,
            AggregateFunction::Numeric(Min) => Some(SelectorKind::Min),
            _ => Some(SelectorKind::Max),
        };
        let states = match (selector_kind, function) {
            (_, AggregateFunction::Rows) => GroupStates::Rows,
            (None, AggregateFunction::Numeric(function))
                if let Some(accumulator) =
                    Aggregate::from(function).create_groups_accumulator(retention) =>
            {
                GroupStates::Numeric(accumulator)
            }
            _ => {
                let empty = ValueState::new(function, selector_kind, retention);
                GroupStates::Values { states: Vec::new(), empty }
            }
        };
        let is_variance = matches!(
            function,
            AggregateFunction::Numeric(Variance | Stddev | PopulationVariance | PopulationStddev)
        );
        let reported_results = (is_variance && compares_reports).then(Vec::new);
        // A distinct value has less state than a group, so even a short text is much of it.
        let max_shared_text_bytes = (retention != Retention::Values)
            .then_some(if selector_kind.is_some() { MAX_SHARED_TEXT_BYTES } else { 0 });
        Self { function, states, outputs_dates: false, max_shared_text_bytes, reported_results }
    }

    /// Converts `arguments` to the values that the state is to hold.
    fn convert_arguments(&mut self, arguments: &mut Column) {
        let is_count = self.function == AggregateFunction::Numeric(NumericFunction::Count);
        if matches!(self.states, GroupStates::Numeric(_))
            || matches!(self.function, AggregateFunction::Histogram { .. })
        {
            arguments.numbers_mut(|value| match value {
                Value::Null => f64::NAN,
                _ if is_count => 0.0,
                _ => {
                    self.outputs_dates = value.as_date().is_some();
                    to_number(value, true).unwrap_or(f64::NAN)
                }
            });
        } else if let (Some(max_bytes), None) = (self.max_shared_text_bytes, arguments.as_numbers())
        {
            arguments.values_mut().iter_mut().for_each(|value| value.unshare_text(max_bytes));
        }
    }

    fn apply(
        &mut self,
        mut next_rows: [usize; 2],
        (changes, group_indices): (&[Change], &[u32]),
        match_counts: &[f64],
        is_reported: bool,
        AggregateColumns { arguments, results }: &mut AggregateColumns,
    ) {
        let steps = changes.iter().enumerate().map(|(index, &change)| {
            (change, group_indices.get(index).map_or(0, |&group| group as usize))
        });
        let values = results.clear();
        match &mut self.states {
            GroupStates::Rows => crate::tuple::append(values, match_counts),
            GroupStates::Numeric(accumulator) => {
                let mut output = Results { values, nan_indices: Vec::new() };
                let arguments = &arguments[0].as_numbers().unwrap_or_default()[next_rows[0]..];
                accumulator.apply(changes, group_indices, arguments, &mut output);
                if let Some(reported_results) = &mut self.reported_results {
                    let reads = steps.filter(|step| step.0 == Change::Emit);
                    for (value, (_, group)) in output.values.iter_mut().zip(reads) {
                        *value = stabilize(*value, reported_results[group]);
                        if is_reported {
                            reported_results[group] = *value;
                        }
                    }
                }
                for index in output.nan_indices {
                    results.values_mut()[index] = Value::Number(f64::NAN);
                }
                if self.outputs_dates {
                    for value in results.values_mut() {
                        *value = value.as_number().map_or(Value::Null, |time| Value::Date(time, 0));
                    }
                }
            }
            GroupStates::Values { states, .. } => {
                for (change, group) in steps {
                    let side = usize::from(!matches!(change, Change::Insert(_)));
                    let value = match change {
                        Change::Insert(_) | Change::Remove(_) => {
                            next_rows[side] += 1;
                            arguments[side].get(next_rows[side] - 1)
                        }
                        Change::Emit => {
                            results.push(states[group].result(self.function));
                            continue;
                        }
                        _ => Value::Null,
                    };
                    states[group].apply(self.function, change, value, None);
                }
            }
        }
    }
}

/// Returns `last_result` if `result` differs from it only by rounding error.
fn stabilize(result: f64, last_result: f64) -> f64 {
    let is_same = (result - last_result).abs() <= VARIANCE_TOLERANCE * result.min(last_result);
    if is_same { last_result } else { result }
}
