//! One aggregate for many groups: a flat vector of accumulators, updated a batch at a time.

use super::fold::{Fold, PreciseSum, Scaled};
use super::{Accumulator, Aggregate, Method, Retention};
use super::{FoldQueues, QuantileQueues, SliceAccumulator};
use crate::tuple::trim;

/// One step of a window's contents. `Insert` and `Remove` name a FIFO queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// [`Accumulator::insert`] the next value into this queue.
    Insert(u32),
    /// [`Accumulator::remove`] the oldest value from this queue.
    Remove(u32),
    /// [`Accumulator::start_slice`].
    StartSlice,
    /// [`Accumulator::remove`] the oldest slice.
    RemoveSlice,
    /// Marks the contents just before a new time. Accumulators ignore it.
    Checkpoint,
    /// Append [`Accumulator::result`] to the output.
    Emit,
}

/// Assigns the value at index `row` of a batch to the group at index `group`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct GroupRow {
    pub row: u32,
    pub group: u32,
}

/// The output of [`GroupsAccumulator::apply`].
pub struct Results<'a> {
    /// One value per [`Change::Emit`], which is NaN where there are too few values.
    pub values: &'a mut Vec<f64>,
    /// The indices in `values` of results that are NaN itself, such as ∞ - ∞.
    pub nan_indices: Vec<usize>,
}

/// The state of one aggregate in each of a list of groups, addressed by index.
pub trait GroupsAccumulator: Send {
    /// Drops the groups from `group_count` on, or appends empty ones.
    fn resize(&mut self, group_count: usize);

    /// Inserts each of `rows` of `values` into queue 0 of its group.
    fn update_batch(&mut self, values: &[f64], rows: &[GroupRow]);

    /// Applies each of `changes` to the group at the same position of `group_indices`, or to group 0
    /// if that list is empty. `values` has one value per [`Change::Insert`].
    fn apply(
        &mut self,
        changes: &[Change],
        group_indices: &[u32],
        values: &[f64],
        results: &mut Results,
    );

    /// The aggregate of `group`, or `None` when there are too few values for one.
    fn result(&self, group: usize) -> Option<f64>;

    /// Exchanges the states of two groups.
    fn swap(&mut self, left: usize, right: usize);

    /// Empties `source`. Its values are added to `target` if there is one, which requires
    /// [`Retention::SummaryOnly`].
    fn drain(&mut self, source: usize, target: Option<usize>);

    /// An independent copy.
    fn boxed_clone(&self) -> Box<dyn GroupsAccumulator>;
}

impl Aggregate {
    /// Creates an accumulator with no groups. Returns `None` for `First` and `Last`, which queries
    /// compute over values of any type.
    pub fn create_groups_accumulator(
        self,
        retention: Retention,
    ) -> Option<Box<dyn GroupsAccumulator>> {
        fn create(empty: impl Accumulator + Clone + 'static) -> Box<dyn GroupsAccumulator> {
            Box::new(FlatAccumulator { groups: Vec::new(), empty })
        }
        fn create_for_fold(fold: impl Fold, retention: Retention) -> Box<dyn GroupsAccumulator> {
            match retention {
                Retention::Values => create(FoldQueues::new(fold)),
                Retention::Slices | Retention::SummaryOnly => create(SliceAccumulator::new(fold)),
            }
        }
        Some(match self.method() {
            Method::Sum(fold) => create_for_fold(Scaled(PreciseSum(fold)), retention),
            Method::Extremum(fold) => create_for_fold(fold, retention),
            Method::Moments(fold) => create_for_fold(Scaled(fold), retention),
            Method::Quantile(p) => create(QuantileQueues::new(p)),
            Method::Endpoint(_) => return None,
        })
    }
}

#[derive(Clone)]
struct FlatAccumulator<A> {
    groups: Vec<A>,
    empty: A,
}

impl<A: Accumulator + Clone + 'static> GroupsAccumulator for FlatAccumulator<A> {
    fn resize(&mut self, group_count: usize) {
        self.groups.truncate(group_count);
        while self.groups.len() < group_count {
            self.groups.push(self.empty.clone());
        }
        trim(&mut self.groups);
    }

    fn update_batch(&mut self, values: &[f64], rows: &[GroupRow]) {
        for &GroupRow { row, group } in rows {
            self.groups[group as usize].insert(0, values[row as usize]);
        }
    }

    fn apply(
        &mut self,
        changes: &[Change],
        group_indices: &[u32],
        values: &[f64],
        results: &mut Results,
    ) {
        let (groups, mut value_index) = (&mut self.groups[..], 0);
        let get_group = |index: usize| group_indices.get(index).map_or(0, |&group| group as usize);
        let mut index = 0;
        while let Some(&change) = changes.get(index) {
            let group = get_group(index);
            let accumulator = &mut groups[group];
            index += 1;
            match change {
                Change::Remove(queue)
                    if changes.get(index) == Some(&Change::Insert(queue))
                        && get_group(index) == group =>
                {
                    accumulator.replace(queue as usize, values[value_index]);
                    (index, value_index) = (index + 1, value_index + 1);
                }
                Change::Remove(queue) => accumulator.remove(queue as usize),
                Change::RemoveSlice => accumulator.remove(0),
                Change::Insert(queue) => {
                    accumulator.insert(queue as usize, values[value_index]);
                    value_index += 1;
                }
                Change::StartSlice => accumulator.start_slice(),
                Change::Checkpoint => {}
                Change::Emit => {
                    let result = accumulator.result();
                    if result.is_some_and(f64::is_nan) {
                        results.nan_indices.push(results.values.len());
                    }
                    results.values.push(result.unwrap_or(f64::NAN));
                }
            }
        }
    }

    fn result(&self, group: usize) -> Option<f64> {
        self.groups[group].result()
    }

    fn swap(&mut self, left: usize, right: usize) {
        self.groups.swap(left, right);
    }

    fn drain(&mut self, source: usize, target: Option<usize>) {
        let drained = std::mem::replace(&mut self.groups[source], self.empty.clone());
        if let Some(target) = target {
            self.groups[target].merge(&drained);
        }
    }

    fn boxed_clone(&self) -> Box<dyn GroupsAccumulator> {
        Box::new(self.clone())
    }
}
