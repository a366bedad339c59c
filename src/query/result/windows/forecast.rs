//! Predicts whether a session query will drop a tuple, before any tuple of its batch is accepted.

use super::{OrderKey, WindowSet, assign::unite};
use crate::query::event_time::EventTime;
use crate::query::window_rule::{Assigner, WindowRule};
use crate::time::Time;
use crate::tuple::{KeyIndex, Value};
use std::collections::BTreeMap;

/// The sessions that a batch has created or changed so far. They shadow those of the query.
#[derive(Default)]
pub struct SessionForecast {
    partitions: KeyIndex,
    /// The index in `ends` of each session, by partition and start. No two sessions touch.
    sessions: BTreeMap<OrderKey, usize>,
    ends: Vec<Time>,
}

impl SessionForecast {
    /// Adds a tuple at `time` with the PARTITION BY values `key`, unless `windows` would drop it.
    pub fn insert_tuple(
        &mut self,
        windows: &WindowSet,
        key: &[Value],
        time: Time,
        watermark: EventTime,
    ) {
        if let Some(session) = self.merge_sessions(windows, key, time, watermark)
            && !session.is_dropped
        {
            let MergedSession { partition, bounds: [start, end], .. } = session;
            session
                .touched_positions
                .iter()
                .for_each(|position| _ = self.sessions.remove(position));
            self.sessions.insert(OrderKey { partition, time: start, tiebreak: 0 }, self.ends.len());
            self.ends.push(end);
        }
    }

    /// If `windows` would drop such a tuple, returns the bounds of the session that it would form.
    pub fn find_dropped_session(
        &mut self,
        windows: &WindowSet,
        key: &[Value],
        time: Time,
        watermark: EventTime,
    ) -> Option<[Time; 2]> {
        let session = self.merge_sessions(windows, key, time, watermark)?;
        session.is_dropped.then_some(session.bounds)
    }

    fn merge_sessions(
        &mut self,
        windows: &WindowSet,
        key: &[Value],
        time: Time,
        watermark: EventTime,
    ) -> Option<MergedSession> {
        let Some(rule @ WindowRule { assigner: Assigner::Sessions(gap), .. }) = windows.rule else {
            return None;
        };
        if self.partitions.len() == 0 {
            self.partitions = KeyIndex::new(key.len());
        }
        let (partition, own_bounds) = (self.partitions.intern(key), [time, time.plus(gap)]);
        let is_retained = |end| watermark.is_open_at(end) || !rule.has_expired(end, watermark);
        let mut bounds = own_bounds;
        for id in windows.find_touched_sessions(key, own_bounds).into_iter().flatten() {
            let session = windows.window(id);
            if is_retained(session.end) {
                bounds = unite(bounds, [session.start, session.end]);
            }
        }
        let mut start_bound = OrderKey { partition, time: bounds[1], tiebreak: 1 };
        let mut touched_positions = Vec::new();
        while let Some((&position, &index)) = self.sessions.range(..start_bound).next_back()
            && position.partition == partition
            && bounds[0] <= self.ends[index]
        {
            if is_retained(self.ends[index]) {
                bounds = unite(bounds, [position.time, self.ends[index]]);
            }
            touched_positions.push(position);
            start_bound = position;
        }
        let is_dropped = rule.drops_tuple(time, bounds[1], watermark);
        Some(MergedSession { partition, bounds, touched_positions, is_dropped })
    }
}

/// The session that a tuple forms with the retained sessions that it touches.
struct MergedSession {
    partition: usize,
    bounds: [Time; 2],
    /// The entries of `SessionForecast::sessions` that it replaces.
    touched_positions: Vec<OrderKey>,
    is_dropped: bool,
}
