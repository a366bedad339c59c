//! The state in one group of an aggregate that counts or selects values, which is exact.

use super::selector::{SelectorAccumulator, SelectorKind};
use crate::aggregate::{Change, Retention};
use crate::decimal::to_scaled_integers;
use crate::query::syntax::AggregateFunction;
use crate::time::Time;
use crate::tuple::{KeyIndex, Value, argsort};

#[derive(Clone)]
pub enum ValueState {
    Selector(SelectorAccumulator),
    /// How often each value occurs.
    ValueCounts(KeyIndex, Vec<u64>),
    /// The count below the first bin, in each bin, and above the last.
    Bins(Box<[u64]>),
}

impl ValueState {
    pub fn new(
        function: AggregateFunction,
        selector_kind: Option<SelectorKind>,
        retention: Retention,
    ) -> Self {
        match (selector_kind, function) {
            (Some(kind), _) => {
                Self::Selector(SelectorAccumulator::new(kind, retention == Retention::Values))
            }
            (_, AggregateFunction::Histogram { bins, .. }) => Self::Bins(vec![0; bins + 2].into()),
            _ => Self::ValueCounts(KeyIndex::new(1), Vec::new()),
        }
    }

    /// `value` and `time` are those of the match that `change` inserts or removes.
    pub fn apply(
        &mut self,
        function: AggregateFunction,
        change: Change,
        value: Value,
        time: Option<Time>,
    ) {
        let delta = if matches!(change, Change::Insert(_)) { 1 } else { -1 };
        match (self, change) {
            (Self::Selector(selector), Change::Insert(queue)) => {
                selector.insert(queue as usize, value, time)
            }
            (Self::Selector(selector), Change::Remove(queue)) => selector.remove(queue as usize),
            (Self::Selector(selector), Change::RemoveSlice) => selector.remove(0),
            (Self::Selector(selector), Change::StartSlice) => selector.start_slice(),
            (Self::ValueCounts(values, counts), _) if !value.is_null() => {
                add_value_count(values, counts, &[value], delta)
            }
            (Self::Bins(counts), _) => {
                if let Some(bin) = value.as_number().and_then(|value| find_bin(function, value)) {
                    counts[bin] = counts[bin].wrapping_add_signed(delta);
                }
            }
            _ => {}
        }
    }

    /// Adds the values of `other`, in time proportional to its size.
    pub fn merge(&mut self, other: &Self) {
        match (self, other) {
            (Self::Selector(selector), Self::Selector(other)) => selector.merge(other),
            (Self::ValueCounts(values, counts), Self::ValueCounts(others, other_counts)) => {
                for id in others.ids() {
                    add_value_count(values, counts, others.key(id), other_counts[id] as i64);
                }
            }
            (Self::Bins(counts), Self::Bins(others)) => {
                counts.iter_mut().zip(others).for_each(|(count, other)| *count += other);
            }
            _ => unreachable!("the groups of one aggregate have the same kind of state"),
        }
    }

    pub fn result(&self, function: AggregateFunction) -> Value {
        match self {
            Self::Selector(selector) => selector.result(),
            Self::ValueCounts(values, _) if function == AggregateFunction::Distinct => {
                Value::Number(values.len() as f64)
            }
            Self::ValueCounts(values, counts) => build_frequency_map(values, counts),
            Self::Bins(counts) => Value::Histogram(counts[..].into()),
        }
    }
}

fn add_value_count(values: &mut KeyIndex, counts: &mut Vec<u64>, value: &[Value], delta: i64) {
    let id = values.intern(value);
    values.resize_to_bound(counts);
    counts[id] = counts[id].wrapping_add_signed(delta);
    if counts[id] == 0 {
        values.remove(id);
        values.resize_to_bound(counts);
    }
}

fn build_frequency_map(values: &KeyIndex, counts: &[u64]) -> Value {
    let ids: Vec<_> = values.ids().collect();
    let order =
        argsort(ids.len(), &|left, right| values.key(ids[left]).cmp(values.key(ids[right])));
    let to_entry = |id: usize| (values.key(id)[0].clone(), Value::Number(counts[id] as f64));
    Value::Map(order.into_iter().map(|index| to_entry(ids[index])).collect())
}

/// Returns the index of `value` in [`ValueState::Bins`], or `None` for NaN.
fn find_bin(function: AggregateFunction, value: f64) -> Option<usize> {
    let AggregateFunction::Histogram { low, high, bins } = function else { return None };
    if !(low..=high).contains(&value) {
        return (!value.is_nan()).then_some(if value < low { 0 } else { bins + 1 });
    }
    let mut bin_position = (value - low) / (high - low) * bins as f64;
    // Rounding must not move a value on an edge, such as 0.3 of ten bins up to 1, to the bin below.
    if (bin_position - bin_position.round_ties_even()).abs() < 1e-3
        && let Some(([value, low, high], _)) = to_scaled_integers([value, low, high])
    {
        bin_position = (value - low) * bins as f64 / (high - low);
    }
    Some(1 + (bin_position as usize).min(bins - 1))
}
