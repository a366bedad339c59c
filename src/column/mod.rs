//! Columns: the one form in which tuples enter the engine, are stored, and leave it as results.

mod table;

pub(crate) use table::{RowHeader, RowId, Table};

use crate::tuple::{Value, append, trim};
use std::ops::Range;

/// A list of values. While all are numbers or missing, it is stored as `f64` with NaN for missing,
/// which can be copied and aggregated without type checks.
#[derive(Clone, Debug, Default)]
pub struct Column {
    // At most one of the two is non-empty. Both keep their capacity, since columns are reused.
    numbers: Vec<f64>,
    values: Vec<Value>,
}

/// A column in which every value is missing.
static MISSING: Column = Column { numbers: Vec::new(), values: Vec::new() };

impl Column {
    /// The number of values.
    pub fn len(&self) -> usize {
        self.numbers.len() + self.values.len()
    }

    /// Whether the column has no values.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value at `row`, which is missing beyond the end.
    #[inline(always)] // Every cell of every expression is read here.
    pub fn get(&self, row: usize) -> Value {
        match self.numbers.get(row) {
            Some(&number) => number.into(),
            None => self.values.get(row).cloned().unwrap_or_default(),
        }
    }

    /// Like [`Self::get`], with no clone: the number at `row`, which is NaN if it is missing, or
    /// else the value.
    #[inline(always)]
    pub(crate) fn get_number_or_value(&self, row: usize) -> Result<f64, &Value> {
        match self.numbers.get(row) {
            Some(&number) => Ok(number),
            None => Err(self.values.get(row).unwrap_or(&Value::Null)),
        }
    }

    /// Like `*target = self.get(row)`, with no call for numbers and texts.
    #[inline(always)]
    pub(crate) fn read_into(&self, row: usize, target: &mut Value) {
        match (self.get_number_or_value(row), &mut *target) {
            (Ok(number), Value::Number(target)) if !number.is_nan() => *target = number,
            (Ok(number), _) => *target = number.into(),
            (Err(value), _) => target.assign(value),
        }
    }

    /// The values as `f64`, or `None` if the column is not numeric.
    pub fn as_numbers(&self) -> Option<&[f64]> {
        self.values.is_empty().then_some(&self.numbers)
    }

    /// Adds a value at the end.
    pub fn push(&mut self, value: Value) {
        match value {
            Value::Number(number) if self.values.is_empty() && !number.is_nan() => {
                self.numbers.push(number);
            }
            _ => self.push_slow_path(value),
        }
    }

    /// Like [`Self::push`], with no call for numbers and texts.
    #[inline(always)]
    pub(crate) fn push_copy(&mut self, value: &Value) {
        match value {
            Value::Number(number) if self.values.is_empty() && !number.is_nan() => {
                self.numbers.push(*number)
            }
            Value::Text(text) if self.numbers.is_empty() => {
                self.values.push(Value::Text(text.clone()))
            }
            _ => self.push_clone(value),
        }
    }

    #[inline(never)] // The temporary value would give each caller a stack frame.
    fn push_clone(&mut self, value: &Value) {
        self.push_slow_path(value.clone());
    }

    #[inline(always)]
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn push_text(&mut self, text: std::sync::Arc<str>) {
        match self.numbers.is_empty() {
            true => self.values.push(Value::Text(text)),
            false => self.push_slow_path(Value::Text(text)),
        }
    }

    /// Appends `number`, which is NaN if it is missing.
    #[inline(always)]
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn push_number(&mut self, number: f64) {
        match self.values.is_empty() {
            true => self.numbers.push(number),
            false => self.push_slow_path(number.into()),
        }
    }

    fn push_slow_path(&mut self, value: Value) {
        if value.is_null() && self.values.is_empty() {
            self.numbers.push(f64::NAN);
        } else {
            self.values_mut().push(value);
        }
    }

    /// The values of a non-numeric column. Empty for a numeric column.
    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }

    /// Converts the column to the non-numeric representation, and returns its values.
    #[inline(never)] // Limits code size.
    pub(crate) fn values_mut(&mut self) -> &mut Vec<Value> {
        if !self.numbers.is_empty() {
            self.values.extend(self.numbers.drain(..).map(Value::from));
        }
        &mut self.values
    }

    /// Converts the column to the numeric representation with `convert`, and returns its numbers.
    pub(crate) fn numbers_mut(&mut self, mut convert: impl FnMut(&Value) -> f64) -> &mut Vec<f64> {
        if !self.values.is_empty() {
            self.numbers.extend(self.values.drain(..).map(|value| convert(&value)));
        }
        &mut self.numbers
    }

    /// Clears the column, and returns its number buffer for filling.
    pub(crate) fn clear(&mut self) -> &mut Vec<f64> {
        self.numbers.clear();
        if !self.values.is_empty() {
            clear_values(&mut self.values);
        }
        &mut self.numbers
    }

    /// Reserves space for `additional` more values of the type that the column has so far.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn reserve(&mut self, additional: usize) {
        match self.values.is_empty() {
            true => self.numbers.reserve(additional),
            false => self.values.reserve(additional),
        }
    }

    /// Clears the column and releases excess capacity.
    #[inline(never)] // Limits code size.
    pub(crate) fn reset(&mut self) {
        trim(self.clear());
        trim(&mut self.values);
    }

    pub(crate) fn extend_from(&mut self, other: &Self, rows: Range<usize>) {
        match other.numbers.get(rows.clone()) {
            Some(numbers) if self.values.is_empty() => append(&mut self.numbers, numbers),
            _ => rows.for_each(|row| self.push_slow_path(other.get(row))),
        }
    }

    /// Overwrites the values at `indices` with `rows` of `other`.
    fn scatter(&mut self, indices: impl Iterator<Item = usize>, other: &Self, rows: Range<usize>) {
        match other.numbers.get(rows.clone()) {
            Some(numbers) if self.values.is_empty() => {
                indices.zip(numbers).for_each(|(index, &number)| self.numbers[index] = number);
            }
            _ => {
                let values = self.values_mut();
                indices.zip(rows).for_each(|(index, row)| other.read_into(row, &mut values[index]));
            }
        }
    }
}

/// Like `Vec::clear`, with no call for each number or text.
#[inline(never)]
fn clear_values(values: &mut Vec<Value>) {
    while let Some(value) = values.last_mut() {
        value.clear();
        std::mem::forget(values.pop());
    }
}

impl From<Vec<f64>> for Column {
    /// NaN is missing.
    fn from(numbers: Vec<f64>) -> Self {
        Self { numbers, values: Vec::new() }
    }
}

impl<T: Into<Value>> FromIterator<T> for Column {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        let mut column = Self::default();
        values.into_iter().for_each(|value| column.push(value.into()));
        column
    }
}

/// Tuples of one stream, indexed by column. Cells of an absent or short column are missing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub len: usize,
    pub columns: Vec<Column>,
    /// The bytes of its texts and records that are charged to the engine.
    pub allocated_bytes: usize,
}

impl Batch {
    pub fn column(&self, column: usize) -> &Column {
        self.columns.get(column).unwrap_or(&MISSING)
    }

    /// One bit for each column that is not numeric, or `None` if there are over 64 columns.
    pub fn get_type_mask(&self) -> Option<u64> {
        let add_bit = |mask, column: &Column| mask << 1 | u64::from(column.as_numbers().is_none());
        (self.columns.len() <= 64).then(|| self.columns.iter().rev().fold(0, add_bit))
    }

    /// Removes `rows`, which must be in ascending order.
    #[cold]
    pub fn remove(&mut self, rows: impl Iterator<Item = usize> + Clone) {
        for column in &mut self.columns {
            let (original, mut start) = (std::mem::take(column), 0);
            for end in rows.clone().chain([self.len]) {
                column.extend_from(&original, start..end);
                start = end + 1;
            }
        }
        self.len -= rows.count();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn column_stays_numeric_until_a_non_number_is_pushed() {
        let mut column: Column = [Some(1.0), None].into_iter().collect();
        assert_eq!(column.as_numbers().map(<[f64]>::len), Some(2));
        column.push("a".into());
        assert_eq!(column.values(), [1.into(), Value::Null, "a".into()]);
    }

    #[test]
    fn remove_deletes_rows_from_a_batch() {
        let mut batch =
            Batch { len: 4, columns: vec![vec![0.0, 1.0, 2.0, 3.0].into()], allocated_bytes: 0 };
        batch.remove([0, 2].into_iter());
        assert_eq!((batch.len, batch.column(0).as_numbers()), (2, Some(&[1.0, 3.0][..])));
    }
}
