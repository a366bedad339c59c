//! Sorts rows by key and time. One stable radix sort serves both, so keys need no hashing.

use super::{CHUNK_SIZE, Series, Times};
use crate::error::{Result, error};
use std::{borrow::Cow, mem, ops::Range};

const SIGN_BIT: u64 = 1 << 63;
/// Adding this to an integer below 2^51 leaves that integer in the low mantissa bits.
const INTEGER_BIAS: f64 = (3u64 << 51) as f64;
/// The maximum number of bits that one pass sorts by.
const MAX_RADIX_BITS: u32 = 17;

pub struct RowOrder {
    /// The sorted position of each row. Empty if the rows are already sorted.
    positions: Vec<u32>,
    /// The end position of each key's rows. Duplicates are allowed.
    group_ends: Vec<u32>,
}

impl RowOrder {
    pub fn new(length: usize, times: Option<Times>, keys: Option<&[f64]>) -> Result<Self> {
        let mut order = Self { positions: Vec::new(), group_ends: Vec::new() };
        match times {
            Some(Times::Numbers(times) | Times::Dates(times)) if !is_sorted_and_finite(times) => {
                if let Some(row) = times.iter().position(|time| !time.is_finite()) {
                    let (name, value) = (format!("times[{row}]"), times[row]);
                    return Err(error!(
                        Range,
                        "not-a-time", "{name} must be a finite number, got {value}", name, value
                    ));
                }
                order.sort(&to_sort_keys(times));
            }
            Some(Times::Integers(times)) if !times.is_sorted() => {
                order.sort(&times.iter().map(|&time| time as u64 ^ SIGN_BIT).collect::<Vec<_>>());
            }
            Some(Times::PreciseDates(times)) if !times.is_sorted() => {
                let (low, high) =
                    (|time: &i128| *time as u64, |time: &i128| (time >> 64) as u64 ^ SIGN_BIT);
                order.sort(&times.iter().map(low).collect::<Vec<_>>());
                order.sort(&times.iter().map(high).collect::<Vec<_>>());
            }
            _ => {}
        }
        order.group_ends.clear();
        if let Some(keys) = keys {
            order.group_by_key(keys);
        }
        order.group_ends.push(length as u32);
        Ok(order)
    }

    pub fn len(&self) -> usize {
        self.group_ends[self.group_ends.len() - 1] as usize
    }

    /// The positions of each key's rows.
    pub fn group_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let group_ends = self.group_ends.iter().map(|&end| end as usize);
        group_ends
            .scan(0, |start, end| Some(mem::replace(start, end)..end))
            .filter(|span| !span.is_empty())
    }

    pub fn permute<'a, T: Copy>(&self, column: &'a [T]) -> Cow<'a, [T]> {
        let mut permuted = Cow::from(column);
        if !self.positions.is_empty() {
            scatter(column, &self.positions, permuted.to_mut());
        }
        permuted
    }

    /// Returns the values of `series` in sorted order.
    pub fn read(&self, series: &mut dyn Series) -> Vec<f64> {
        let mut values = vec![0.0; series.row_count()];
        if self.positions.is_empty() {
            series.read(0, &mut values);
        }
        let mut chunk = vec![0.0; CHUNK_SIZE.min(self.positions.len())];
        for (index, positions) in self.positions.chunks(CHUNK_SIZE).enumerate() {
            series.read(index * CHUNK_SIZE, &mut chunk[..positions.len()]);
            scatter(&chunk, positions, &mut values);
        }
        values
    }

    /// Writes `results`, which are in sorted order, to their original rows in `series`.
    pub fn write(&self, series: &mut dyn Series, results: &[f64]) {
        if self.positions.is_empty() {
            series.write(0, results);
        }
        let mut chunk = vec![0.0; CHUNK_SIZE.min(self.positions.len())];
        for (index, positions) in self.positions.chunks(CHUNK_SIZE).enumerate() {
            let chunk = &mut chunk[..positions.len()];
            gather(results, positions, chunk);
            series.write(index * CHUNK_SIZE, chunk);
        }
    }

    fn group_by_key(&mut self, keys: &[f64]) {
        if let Some((digits, max_digit)) = to_digits(keys) {
            return self.sort_by_digit(digits, max_digit);
        }
        let keys = to_sort_keys(keys);
        self.sort(&keys);
        let keys = self.permute(&keys);
        self.group_ends = (1..keys.len())
            .filter(|&index| keys[index] != keys[index - 1])
            .map(|index| index as u32)
            .collect();
    }

    fn sort(&mut self, keys: &[u64]) {
        let min_key = keys.iter().copied().min().unwrap_or(0);
        let mut unsorted_bits = keys.iter().fold(0, |bits, key| bits | (key - min_key));
        let mask = (1 << (keys.len() | 256).ilog2().min(MAX_RADIX_BITS)) - 1;
        while unsorted_bits != 0 {
            let shift = unsorted_bits.trailing_zeros();
            unsorted_bits &= !(mask << shift);
            let digits = keys.iter().map(|key| ((key - min_key) >> shift & mask) as u32);
            self.sort_by_digit(digits.collect(), mask as usize);
        }
    }

    /// One stable counting sort pass over `digits`. Sets `group_ends` to the end position of each
    /// digit.
    fn sort_by_digit(&mut self, mut digits: Vec<u32>, max_digit: usize) {
        let mut next = vec![0u32; max_digit + 1];
        let (counts, column) = (&mut next[..], &mut digits[..]);
        for &digit in column.iter() {
            counts[digit as usize] += 1;
        }
        let mut start = 0;
        for count in counts.iter_mut() {
            start += mem::replace(count, start);
        }
        let mut rows = vec![0; self.positions.len()];
        for (row, &position) in self.positions.iter().enumerate() {
            rows[position as usize] = row as u32;
        }
        for position in 0..column.len() {
            let digit = &mut column[rows.get(position).map_or(position, |&row| row as usize)];
            let next = &mut counts[*digit as usize];
            *digit = mem::replace(next, *next + 1);
        }
        (self.positions, self.group_ends) = (digits, next);
    }
}

/// NaN fails `is_sorted`, so only the first and last of sorted `times` can be non-finite.
fn is_sorted_and_finite(times: &[f64]) -> bool {
    times.is_sorted() && times.first().into_iter().chain(times.last()).all(|time| time.is_finite())
}

/// Uses small integer `keys`, such as ids, directly as radix digits. Also returns their upper
/// bound.
fn to_digits(keys: &[f64]) -> Option<(Vec<u32>, usize)> {
    let mut digits = vec![0; keys.len()];
    let mut bits = 0;
    for (digit, &key) in digits.iter_mut().zip(keys) {
        *digit = (key + INTEGER_BIAS).to_bits() as u32;
        if f64::from(*digit) != key {
            return None;
        }
        bits |= *digit as usize;
    }
    (bits / 2 < keys.len().clamp(256, 1 << 20)).then_some((digits, bits))
}

fn scatter<T: Copy>(items: &[T], positions: &[u32], target: &mut [T]) {
    for (&item, &position) in items.iter().zip(positions) {
        target[position as usize] = item;
    }
}

fn gather(items: &[f64], positions: &[u32], target: &mut [f64]) {
    for (item, &position) in target.iter_mut().zip(positions) {
        *item = items[position as usize];
    }
}

/// Maps `numbers` to integers with the same ordering. All NaNs get one key, as do both zeros.
fn to_sort_keys(numbers: &[f64]) -> Vec<u64> {
    let to_sort_key = |&number: &f64| match (number + 0.0).to_bits() {
        _ if number.is_nan() => 0,
        bits @ SIGN_BIT.. => !bits,
        bits => bits | SIGN_BIT,
    };
    numbers.iter().map(to_sort_key).collect()
}
