//! A recursive bucket sort. Each level removes several bits from the key range, so it takes linear
//! time.

#[derive(Clone, Copy, Default)]
pub struct SortItem {
    pub key: i64,
    pub row: u32,
}

/// Buckets up to this length are sorted by insertion sort.
const INSERTION_SORT_THRESHOLD: usize = 24;

#[derive(Default)]
pub struct BucketSorter {
    scratch: Vec<SortItem>,
    /// A stack of bucket end offsets, with one frame per recursion level.
    bucket_ends: Vec<u32>,
}

impl BucketSorter {
    pub fn sort(&mut self, items: &mut [SortItem]) {
        if items.is_sorted_by_key(|item| item.key) {
            return;
        }
        if items.is_sorted_by_key(|item| !item.key) {
            return items.reverse();
        }
        if items.len() > INSERTION_SORT_THRESHOLD {
            self.distribute(items);
        }
        for mut index in 1..items.len() {
            let item = items[index];
            while index > 0 && item.key < items[index - 1].key {
                items[index] = items[index - 1];
                index -= 1;
            }
            items[index] = item;
        }
    }

    /// Moves every item to within [`INSERTION_SORT_THRESHOLD`] of its sorted index.
    fn distribute(&mut self, items: &mut [SortItem]) {
        let extend_range = |(min_key, max_key): (i64, i64), item: &SortItem| {
            (min_key.min(item.key), max_key.max(item.key))
        };
        let (min_key, max_key) = items.iter().fold((i64::MAX, i64::MIN), extend_range);
        let Some(range_bits) = max_key.abs_diff(min_key).checked_ilog2() else { return };
        let shift = range_bits.saturating_sub(items.len().ilog2() + 1);
        let bucket_index = |key: i64| (key.wrapping_sub(min_key) as u64 >> shift) as usize;

        let frame_start = self.bucket_ends.len();
        self.bucket_ends.resize(frame_start + bucket_index(max_key) + 1, 0);
        let bucket_ends = &mut self.bucket_ends[frame_start..];
        items.iter().for_each(|item| bucket_ends[bucket_index(item.key)] += 1);
        let (mut total, mut max_bucket_len) = (0, 0);
        for count in bucket_ends.iter_mut() {
            max_bucket_len = max_bucket_len.max(*count);
            total += std::mem::replace(count, total);
        }
        self.scratch.clear();
        self.scratch.extend_from_slice(items);
        for &item in &self.scratch {
            let end = &mut bucket_ends[bucket_index(item.key)];
            items[*end as usize] = item;
            *end += 1;
        }

        let mut start = 0;
        for index in frame_start..if max_bucket_len as usize > INSERTION_SORT_THRESHOLD {
            self.bucket_ends.len()
        } else {
            frame_start
        } {
            let end = self.bucket_ends[index] as usize;
            if end - start > INSERTION_SORT_THRESHOLD {
                self.distribute(&mut items[start..end]);
            }
            start = end;
        }
        self.bucket_ends.truncate(frame_start);
    }
}
