//! Assigns a group's matches to FIFO queues, so that an accumulator can remove a value without
//! subtracting it.

use super::aggregates::requires_fifo_order;
use crate::column::RowId;
use crate::query::physical_plan::PhysicalPlan;
use crate::query::plan::Grouping;
use crate::query::syntax::ExpressionKind;
use crate::tuple::{KeyIndex, trim};

#[derive(Clone)]
pub enum Queues {
    Single,
    /// A single group spans all partitions, with one queue per partition.
    Partitions,
    /// A queue for each partition in each group, or for each match of a join.
    Numbered(Box<Numbered>),
}

#[derive(Clone)]
pub struct Numbered {
    index: KeyIndex<u32>,
    /// Each queue's number in its group, and its length.
    queues: Vec<(u32, u32)>,
}

/// Allocates the queue numbers of one group.
#[derive(Clone, Default)]
pub struct QueueNumbers {
    queue_count: u32,
    free_numbers: Vec<u32>,
}

/// Returns true if `column` of the query's only window is a GROUP BY key.
pub fn is_group_key(grouping: &Grouping, column: usize) -> bool {
    grouping
        .keys
        .iter()
        .any(|key| matches!(key.kind, ExpressionKind::ColumnRef { index, .. } if index == column))
}

impl Queues {
    pub fn new(physical_plan: &PhysicalPlan, grouping: &Grouping) -> Self {
        let plan = &physical_plan.plan;
        let is_within_partition = !plan.is_join()
            && plan.inputs[0].partition_by.iter().all(|&column| is_group_key(grouping, column));
        let requires_fifo_order =
            grouping.calls.iter().any(|call| requires_fifo_order(call.function));
        if !requires_fifo_order || is_within_partition || physical_plan.plan.is_first_in_first_out()
        {
            Self::Single
        } else if grouping.keys.is_empty() && !plan.is_join() {
            Self::Partitions
        } else {
            let index = KeyIndex::new(if plan.is_join() { plan.inputs.len() } else { 3 });
            Self::Numbered(Box::new(Numbered { index, queues: Vec::new() }))
        }
    }

    /// Returns the queue that a match is inserted into or removed from. `group` has the sequence
    /// and the queue numbers of its group.
    pub fn assign_queue(
        &mut self,
        rows: &[RowId],
        partition: u32,
        is_insert: bool,
        group: (u64, &mut QueueNumbers),
    ) -> u32 {
        match self {
            Self::Single => 0,
            Self::Partitions => partition,
            Self::Numbered(numbered) if rows.len() > 1 => {
                numbered.assign_queue(rows, is_insert, group.1)
            }
            Self::Numbered(numbered) => numbered.assign_queue(
                &[(group.0 >> 32) as u32, group.0 as u32, partition],
                is_insert,
                group.1,
            ),
        }
    }
}

impl Numbered {
    fn assign_queue(
        &mut self,
        queue_key: &[u32],
        is_insert: bool,
        numbers: &mut QueueNumbers,
    ) -> u32 {
        let id = self.index.intern(queue_key);
        self.index.resize_to_bound(&mut self.queues);
        let (queue_number, length) = &mut self.queues[id];
        if *length == 0 {
            *queue_number = numbers.free_numbers.pop().unwrap_or(numbers.queue_count);
            numbers.queue_count = numbers.queue_count.max(*queue_number + 1);
            trim(&mut numbers.free_numbers);
        }
        *length = if is_insert { *length + 1 } else { *length - 1 };
        let queue_number = *queue_number;
        if *length == 0 {
            numbers.free_numbers.push(queue_number);
            if numbers.free_numbers.len() == numbers.queue_count as usize {
                numbers.free_numbers.clear();
                numbers.queue_count = 0;
            }
            self.index.remove(id);
            self.index.resize_to_bound(&mut self.queues);
        }
        queue_number
    }
}
