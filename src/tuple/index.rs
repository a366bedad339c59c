//! Assigns ids to the distinct keys of partitions, groups, joins and value counts.

use super::{MAX_SHARED_TEXT_BYTES, Value, trim};
use crate::column::{RowId, Table};
use hashbrown::HashTable;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Maps each key to a small id, so that per-key state can be stored in a vector. A key is a fixed
/// number of values. Nothing iterates in hash order, so no result depends on the hashes.
#[derive(Clone, Default)]
pub struct KeyIndex<Part = Value> {
    width: usize,
    ids: HashTable<u32>,
    /// `width` values for each id.
    keys: Vec<Part>,
    /// The last id is always in use.
    is_used: Vec<bool>,
    /// Every unused id, and possibly stale ids at or above `id_bound()`.
    free_ids: Vec<u32>,
    /// A direct-mapped cache of ids for `intern_stored`. A hit is verified against `keys`, so an
    /// entry needs no invalidation.
    cached_ids: Vec<u32>,
}

/// One component of a key: a value or a row id.
pub trait KeyPart: Clone + Default + Eq + Hash {}

impl KeyPart for Value {}

impl KeyPart for u32 {}

fn hash_key(key: &[impl KeyPart]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    key.iter().for_each(|part| part.hash(&mut hasher));
    hasher.finish()
}

impl<Part: KeyPart> KeyIndex<Part> {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The exclusive upper bound of the ids.
    pub fn id_bound(&self) -> usize {
        self.is_used.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        (0..self.id_bound()).filter(|&id| self.is_used[id])
    }

    pub fn contains(&self, id: usize) -> bool {
        self.is_used.get(id) == Some(&true)
    }

    pub fn key(&self, id: usize) -> &[Part] {
        &self.keys[id * self.width..][..self.width]
    }

    pub fn find(&self, key: &[Part]) -> Option<usize> {
        self.ids
            .find(hash_key(key), |&id| {
                self.key(id as usize).iter().zip(key).all(|(left, other)| left == other)
            })
            .map(|&id| id as usize)
    }

    /// Inserts `key`, which must be absent, and returns its id: a free one, or else the previous
    /// `id_bound()`.
    pub fn insert(&mut self, key: &[Part]) -> usize {
        let (width, id_bound) = (self.width, self.id_bound());
        let free_id =
            std::iter::from_fn(|| self.free_ids.pop()).find(|&id| (id as usize) < id_bound);
        let id = free_id.map_or(id_bound, |id| id as usize);
        if id == id_bound {
            self.is_used.push(true);
            key.iter().for_each(|part| self.keys.push(part.clone()));
        } else {
            self.is_used[id] = true;
            self.keys[id * width..]
                .iter_mut()
                .zip(key)
                .for_each(|(stored_part, part)| stored_part.clone_from(part));
        }

        self.ids.insert_unique(hash_key(key), id as u32, create_rehasher(&self.keys, width));
        id
    }

    /// The id of a key, which is added if it is new.
    pub fn intern(&mut self, key: &[Part]) -> usize {
        self.find(key).unwrap_or_else(|| self.insert(key))
    }

    pub fn remove(&mut self, id: usize) {
        let key = &mut self.keys[id * self.width..][..self.width];
        if let Ok(entry) = self.ids.find_entry(hash_key(key), |&stored_id| stored_id as usize == id)
        {
            entry.remove();
        }

        key.iter_mut().for_each(|part| *part = Part::default());
        self.is_used[id] = false;
        self.free_ids.push(id as u32);
        while self.is_used.pop_if(|is_used| !*is_used).is_some() {}
        self.keys.truncate(self.id_bound() * self.width);
        if self.ids.capacity() > 8 * self.len() + 64 {
            self.ids.shrink_to(2 * self.len(), create_rehasher(&self.keys, self.width));
        }
        if self.is_used.capacity() > 4 * self.id_bound() + 64 {
            let id_bound = self.id_bound();
            self.free_ids.retain(|&id| (id as usize) < id_bound);
            trim(&mut self.free_ids);
            trim(&mut self.is_used);
            trim(&mut self.keys);
            self.cached_ids = Vec::new();
        }
    }

    /// Resizes `values_by_id` to `id_bound()`.
    pub fn resize_to_bound<T: Default>(&self, values_by_id: &mut Vec<T>) {
        if values_by_id.len() != self.id_bound() {
            values_by_id.resize_with(self.id_bound(), T::default);
            trim(values_by_id);
        }
    }
}

impl KeyIndex {
    /// Appends to `ids` the id of the key in `columns` of each of `rows`. New keys are added.
    pub fn intern_stored(
        &mut self,
        table: &Table,
        rows: &[RowId],
        columns: &[usize],
        ids: &mut Vec<u32>,
    ) {
        let &[column] = columns else {
            let mut key = Vec::new();
            return ids.extend(rows.iter().map(|&row| {
                key.clear();
                key.extend(columns.iter().map(|&column| table.get(row, column)));
                self.intern(&key) as u32
            }));
        };
        if self.cached_ids.len() <= 4 * self.len() {
            self.cached_ids.resize(8 * self.len() + 1, 0);
        }
        for (cells, offsets) in table.split_by_page(rows, column) {
            ids.extend(offsets.map(|offset| {
                match cells.get_number_or_value(offset) {
                    Ok(number) => (self.probe_number(number))
                        .unwrap_or_else(|slot| self.intern_and_cache(&number.into(), slot)),
                    Err(value @ Value::Text(text)) => self
                        .probe_text(text)
                        .unwrap_or_else(|slot| self.intern_and_cache(value, slot)),
                    Err(value) => self.intern(std::slice::from_ref(value)) as u32,
                }
            }));
        }
    }

    /// See `MAX_SHARED_TEXT_BYTES`.
    pub fn unshare_key(&mut self, id: usize) {
        let key = &mut self.keys[id * self.width..][..self.width];
        key.iter_mut().for_each(|part| part.unshare_text(MAX_SHARED_TEXT_BYTES));
    }

    /// Like `find`, and faster for a key that `intern_stored` has seen.
    pub fn find_cached(&self, key: &[Value]) -> Option<usize> {
        let cached_id = match key {
            _ if self.cached_ids.is_empty() => None,
            [Value::Number(number)] => self.probe_number(*number).ok(),
            [Value::Text(text)] => self.probe_text(text).ok(),
            _ => None,
        };
        cached_id.map(|id| id as usize).or_else(|| self.find(key))
    }

    #[inline(always)]
    fn probe_number(&self, number: f64) -> Result<u32, usize> {
        self.probe_cache(fold_number(number), |key| key.as_number() == Some(number))
    }

    #[inline(always)]
    fn probe_text(&self, text: &Arc<str>) -> Result<u32, usize> {
        let is_key = |key: &Value| matches!(key, Value::Text(key) if Arc::ptr_eq(key, text));
        self.probe_cache(text.as_ptr().addr() as u32 >> 3, is_key)
    }

    /// Returns the cached id of the key that folds to `bits`, or else its slot in `cached_ids`.
    #[inline(always)]
    fn probe_cache(&self, bits: u32, is_key: impl Fn(&Value) -> bool) -> Result<u32, usize> {
        // Fibonacci hashing, under which consecutive integers do not collide.
        let hash = u64::from(bits.wrapping_mul(0x9e37_79b9));
        let slot = ((hash * self.cached_ids.len() as u64) >> 32) as usize;
        let id = self.cached_ids[slot];
        if self.keys.get(id as usize).is_some_and(is_key) { Ok(id) } else { Err(slot) }
    }

    #[inline(never)] // Keeps the loop over cache hits small.
    fn intern_and_cache(&mut self, key: &Value, slot: usize) -> u32 {
        let id = self.intern(std::slice::from_ref(key));
        // The cache compares texts by address, so the key adopts the newest copy.
        if matches!(key, Value::Text(text) if text.len() <= MAX_SHARED_TEXT_BYTES) {
            self.keys[id] = key.clone();
        }
        self.cached_ids[slot] = id as u32;
        id as u32
    }
}

/// Folds `number` to 32 bits, such that a small integer gives itself.
fn fold_number(number: f64) -> u32 {
    // Adding this rounds to an integer in the low bits, which is faster than a saturating cast.
    const ROUNDING_BIAS: f64 = (3u64 << 51) as f64;
    let rounded = number + ROUNDING_BIAS;
    let fraction = number - (rounded - ROUNDING_BIAS);
    (rounded.to_bits() ^ fraction.to_bits() >> 32) as u32
}

fn create_rehasher(keys: &[impl KeyPart], width: usize) -> impl Fn(&u32) -> u64 {
    move |&id| hash_key(&keys[id as usize * width..][..width])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_reused_and_memory_is_released() {
        let mut index = KeyIndex::new(1);
        let key = |number: usize| [Value::Number(number as f64)];
        assert!((0..1000).all(|number| index.intern(&key(number)) == number));
        index.remove(7);
        assert_eq!((index.find(&key(7)), index.intern(&key(1000))), (None, 7));
        (1..1000).for_each(|id| index.remove(id));
        assert_eq!((index.id_bound(), index.intern(&key(5)), index.intern(&key(6))), (1, 1, 2));
        assert!(index.keys.capacity() < 100);
    }
}
