//! Aggregates that select one value of any type: `first`, `last`, and `min` and `max` of
//! timestamps, which have more precision than an `f64`.

use crate::aggregate::TournamentTree;
use crate::query::evaluate::compare_values;
use crate::time::Time;
use crate::tuple::{Value, trim_queue};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub enum SelectorKind {
    First,
    Last,
    Min,
    Max,
}

#[derive(Clone)]
struct Candidate {
    /// The insertion order across all queues.
    sequence: u64,
    /// The event time, which takes precedence over `sequence`. `None` for values inserted in order.
    time: Option<Time>,
    /// The candidate expires when its queue's `removed_count` reaches this.
    expires_at: u64,
    value: Value,
}

/// A monotonic queue: only values that no newer value dominates, with the best at the front.
#[derive(Clone, Default)]
struct Queue {
    candidates: VecDeque<Candidate>,
    inserted_count: u64,
    removed_count: u64,
}

#[derive(Clone)]
pub struct SelectorAccumulator {
    kind: SelectorKind,
    /// False if values are removed a slice at a time, or never.
    removes_per_value: bool,
    queues: Vec<Queue>,
    /// Finds the queue with the best candidate. It is empty while there is one queue.
    tree: TournamentTree,
    /// The number of values inserted; `removed_count` counts values or slices.
    inserted_count: u64,
    removed_count: u64,
}

impl SelectorKind {
    fn is_better(self, candidate: &Candidate, other: &Candidate) -> bool {
        match self {
            Self::First => (candidate.time, candidate.sequence) < (other.time, other.sequence),
            Self::Last => (candidate.time, candidate.sequence) > (other.time, other.sequence),
            Self::Min => {
                compare_values(&candidate.value, &other.value).is_some_and(|order| order.is_lt())
            }
            Self::Max => {
                compare_values(&candidate.value, &other.value).is_some_and(|order| order.is_gt())
            }
        }
    }
}

impl SelectorAccumulator {
    pub fn new(kind: SelectorKind, removes_per_value: bool) -> Self {
        Self {
            kind,
            removes_per_value,
            queues: vec![Queue::default()],
            tree: TournamentTree::default(),
            inserted_count: 0,
            removed_count: 0,
        }
    }

    pub fn start_slice(&mut self) {
        self.queues[0].inserted_count += 1;
    }

    pub fn insert(&mut self, queue_index: usize, value: Value, time: Option<Time>) {
        if queue_index >= self.queues.len() {
            self.queues.resize_with(queue_index + 1, Queue::default);
            self.update_tree(0);
        }
        let Queue { candidates, inserted_count, .. } = &mut self.queues[queue_index];
        *inserted_count += u64::from(self.removes_per_value);
        self.inserted_count += 1;
        let new_candidate =
            Candidate { sequence: self.inserted_count, time, expires_at: *inserted_count, value };
        if new_candidate.value.is_null() {
            return;
        }
        while candidates
            .pop_back_if(|old_candidate| self.kind.is_better(&new_candidate, old_candidate))
            .is_some()
        {}
        if candidates.back().is_none_or(|better| better.expires_at < new_candidate.expires_at) {
            candidates.push_back(new_candidate);
        }
        self.update_tree(queue_index);
    }

    pub fn remove(&mut self, queue_index: usize) {
        let Queue { candidates, removed_count, .. } = &mut self.queues[queue_index];
        *removed_count += 1;
        if candidates.pop_front_if(|best| best.expires_at == *removed_count).is_some() {
            trim_queue(candidates);
            self.update_tree(queue_index);
        }
        self.removed_count += 1;
        if self.queues.len() > 16 && self.removed_count == self.inserted_count {
            *self = Self::new(self.kind, self.removes_per_value);
        }
    }

    /// Adds the values of `other`. Neither may remove values, and their times must be disjoint.
    pub fn merge(&mut self, other: &Self) {
        if let Some(best) = other.queues[0].candidates.front() {
            self.insert(0, best.value.clone(), best.time);
        }
    }

    /// A minimum or maximum timestamp is returned as a date, even if it was an ISO 8601 string.
    pub fn result(&self) -> Value {
        let best = self.queues[self.tree.first().unwrap_or(0)].candidates.front();
        let best = best.map_or(&Value::Null, |best| &best.value);
        match (self.kind, best.as_date()) {
            (SelectorKind::Min | SelectorKind::Max, Some(date)) => Value::from_time(date, true),
            _ => best.clone(),
        }
    }

    fn update_tree(&mut self, queue_index: usize) {
        if self.queues.len() > 1 {
            let get_best = |index: usize| &self.queues[index].candidates[0];
            let is_present = !self.queues[queue_index].candidates.is_empty();
            self.tree.update(queue_index, is_present, &|left, right| {
                self.kind.is_better(get_best(left), get_best(right))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_uses_arrival_order_across_queues() {
        let mut first_selector = SelectorAccumulator::new(SelectorKind::First, true);
        [(2, "a"), (0, "b"), (2, "c")]
            .into_iter()
            .for_each(|(queue, text)| first_selector.insert(queue, text.into(), None));
        let results = [2, 0, 2].map(|queue| {
            first_selector.remove(queue);
            first_selector.result()
        });
        assert_eq!(results, ["b".into(), "c".into(), Value::Null]);
    }

    #[test]
    fn slice_retains_one_candidate() {
        let mut min_selector = SelectorAccumulator::new(SelectorKind::Min, false);
        for slice in [[1, 2, 3], [6, 5, 7]] {
            min_selector.start_slice();
            slice.into_iter().for_each(|value| min_selector.insert(0, value.into(), None));
        }
        assert_eq!(min_selector.queues[0].candidates.len(), 2);
        min_selector.remove(0);
        assert_eq!(min_selector.result(), 5.into());
    }
}
