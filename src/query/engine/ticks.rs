//! Finds the queries with the earliest tick, in time logarithmic in the number of queries.

use crate::aggregate::SegmentTree;
use crate::query::event_time::{EventTime, min_time};
use crate::time::Time;
use std::ops::ControlFlow;

/// A segment tree of minima over query indices.
#[derive(Clone, Default)]
pub struct TickTree(SegmentTree<Option<Time>>);

impl TickTree {
    pub fn get_earliest(&self) -> Option<Time> {
        self.0.root().flatten()
    }

    pub fn set_tick(&mut self, query_index: usize, tick: Option<Time>) {
        if self.0.leaves().get(query_index).copied().flatten() == tick {
            return;
        }
        if query_index >= self.0.leaves().len() {
            self.0 = SegmentTree::new(query_index + 1, self.0.leaves(), None, min_time);
        }
        self.0.set(query_index, tick, min_time);
    }

    /// The lowest index of a query whose tick is the earliest.
    pub fn find_first_earliest(&self) -> Option<usize> {
        let mut first_index = None;
        _ = self.0.visit_winners(1, &mut |index| {
            first_index = Some(index);
            ControlFlow::Break(())
        });
        first_index
    }

    /// Calls `visit` with the index of each query whose tick is the earliest.
    pub fn visit_earliest(&self, visit: &mut dyn FnMut(usize)) {
        _ = self.0.visit_winners(1, &mut |index| {
            visit(index);
            ControlFlow::Continue(())
        });
    }
}

/// The next tick of every query, and of those with a per-report subscriber.
#[derive(Clone, Default)]
pub struct Ticks {
    pub all: TickTree,
    pub subscribed: TickTree,
    /// The next deadline of each event-time query: those that are due when the watermark reaches
    /// their time, and those that are due when it passes their time.
    pub deadlines: [TickTree; 2],
}

impl Ticks {
    pub fn has_deadlines(&self) -> bool {
        self.deadlines.iter().any(|tree| tree.get_earliest().is_some())
    }

    pub fn set_deadline(&mut self, query_index: usize, deadline: Option<EventTime>) {
        for (tree, is_closed) in self.deadlines.iter_mut().zip([false, true]) {
            let deadline = deadline.filter(|deadline| deadline.is_closed == is_closed);
            tree.set_tick(query_index, deadline.and_then(|deadline| deadline.time));
        }
    }

    pub fn set_tick(&mut self, query_index: usize, tick: Option<Time>, is_subscribed: bool) {
        self.all.set_tick(query_index, tick);
        self.subscribed.set_tick(query_index, tick.filter(|_| is_subscribed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn earliest_ticks_follow_updates_and_growth() {
        let mut tree = TickTree::default();
        for (query_index, time) in [(0, 5.0), (9, 3.0), (2, 3.0), (4, 1.0)] {
            tree.set_tick(query_index, Some(Time::Number(time)));
        }
        tree.set_tick(4, None);
        let mut indices = Vec::new();
        tree.visit_earliest(&mut |query_index| indices.push(query_index));
        assert_eq!((tree.get_earliest(), indices), (Some(Time::Number(3.0)), vec![2, 9]));
    }
}
