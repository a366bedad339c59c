//! Values, rows, and an index of keys.

mod index;
mod value;

pub(crate) use index::KeyIndex;
pub use value::Value;
pub(crate) use value::{MAX_EXACT_INTEGER, MAX_SHARED_TEXT_BYTES};

use std::{cmp::Ordering, ops::Index, sync::Arc};

/// Named values: one row of a result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row(Vec<(Arc<str>, Value)>);

impl Row {
    /// The value of the column called `name`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(column_name, _)| *column_name == name).map(|(_, value)| value)
    }

    /// Each column's name and value, in the order of SELECT.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }
}

/// An unknown column name gives `Value::Null`.
impl Index<&str> for Row {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        self.get(name).unwrap_or(&Value::Null)
    }
}

impl FromIterator<(Arc<str>, Value)> for Row {
    fn from_iter<Fields: IntoIterator<Item = (Arc<str>, Value)>>(fields: Fields) -> Self {
        Self(fields.into_iter().collect())
    }
}

/// Returns the indices `0..count`, stably sorted by `compare`. It is not generic, since each
/// instantiation would add a copy of the sort to the WebAssembly binary.
#[inline(never)]
pub(crate) fn argsort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|&left, &right| compare_stably(compare, left, right));
    order
}

/// Sorts pairs of a sequence number and an index, with the one copy of the sort in `argsort`.
#[inline(never)]
pub(crate) fn sort_entries(entries: &mut Vec<(u64, usize)>) {
    if !entries.is_sorted() {
        let order = argsort(entries.len(), &|left, right| entries[left].cmp(&entries[right]));
        *entries = order.into_iter().map(|index| entries[index]).collect();
    }
}

/// Like `extend_from_slice`. In WebAssembly, a call to copy memory costs more than one element does.
pub(crate) fn append<T: Copy>(elements: &mut Vec<T>, source: &[T]) {
    match source {
        [] => {}
        &[element] => elements.push(element),
        _ => elements.extend_from_slice(source),
    }
}

/// Shrinks `elements` if most of its capacity is unused.
pub(crate) fn trim<T>(elements: &mut Vec<T>) {
    #[cold]
    #[inline(never)]
    fn shrink<T>(elements: &mut Vec<T>) {
        elements.shrink_to(2 * elements.len());
    }
    if elements.capacity() > 4 * elements.len() + 64 {
        shrink(elements);
    }
}

/// Like [`trim`], for a `VecDeque`.
pub(crate) fn trim_queue<T>(elements: &mut std::collections::VecDeque<T>) {
    if elements.capacity() > 4 * elements.len() + 64 {
        elements.shrink_to(2 * elements.len());
    }
}

#[inline(never)] // The sort would have a copy at each comparison.
fn compare_stably(
    compare: &dyn Fn(usize, usize) -> Ordering,
    left: usize,
    right: usize,
) -> Ordering {
    compare(left, right).then(left.cmp(&right))
}
