//! Decodes a batch written by `www/lib/engine/encoder.ts`. Each batch resets the buffer, so an
//! abandoned batch has no effect.

use super::text_cache::TextCache;
use super::wire_format;
use crate::column::{Batch, Column};
use crate::memory::Account;
use crate::tuple::{Value, trim};
use std::sync::Arc;

const MAX_RETAINED_WORDS: usize = 2048;

/// `encoder.ts` has the same value.
const DIRECT_WORD_COUNT: usize = 64;

#[derive(Default)]
pub struct InputBuffer {
    /// The count of row-encoded columns, their indices, and then their values row by row.
    words: Vec<f64>,
    /// Replaces `words` unless its first word is negative. Its address never changes, so JavaScript
    /// writes a small row here without calling `begin_batch`.
    pub direct_words: Box<[f64]>,
    texts: Vec<Arc<str>>,
    text_cache: TextCache,
    pub batch: Batch,
    /// The last result of `decode_row`.
    row: Vec<Value>,
    /// The engine's account, which texts and records are charged to.
    account: Account,
}

impl InputBuffer {
    pub fn new(account: Account, memory_limit: usize) -> Self {
        Self {
            account,
            text_cache: TextCache::new(memory_limit),
            direct_words: vec![0.0; DIRECT_WORD_COUNT].into(),
            ..Self::default()
        }
    }

    /// Resets the buffer, and returns the pointer at which JavaScript writes `word_count` words.
    pub fn begin_batch(&mut self, word_count: usize) -> *mut f64 {
        self.clear();
        self.direct_words[0] = -1.0;
        if self.words.len() < word_count {
            self.words.resize(word_count, 0.0);
        }
        self.words.as_mut_ptr()
    }

    pub fn clear(&mut self) {
        self.batch.allocated_bytes = 0;
        self.texts.clear();
        for column in &mut self.batch.columns {
            if column.len() > 1 { column.reset() } else { _ = column.clear() }
        }
    }

    /// Clears `text_cache` and `row`, which retain texts between calls.
    pub fn release_texts(&mut self) {
        self.text_cache.clear();
        self.row = Vec::new();
    }

    pub fn add_text(&mut self, string: &str) {
        self.texts.push(self.account.measure(&mut self.batch.allocated_bytes, || string.into()));
    }

    pub fn set_numbers(&mut self, column: usize, numbers: Vec<f64>) {
        *column_mut(&mut self.batch, column) = numbers.into();
    }

    /// Decodes `row_count` rows from `words` into `batch`, and returns their width.
    pub fn decode(&mut self, row_count: usize) -> usize {
        self.row.clear();
        let words = if self.direct_words[0] < 0.0 { &self.words[..] } else { &self.direct_words };
        let (columns, rest) = words[1..].split_at(to_index(words[0]));
        let mut reader = WordReader {
            words: rest.iter(),
            texts: &self.texts,
            text_cache: &mut self.text_cache,
            account: &self.account,
            allocated_bytes: 0,
        };
        for row in 0..if columns.is_empty() { 0 } else { row_count } {
            for &column in columns {
                let column = column_mut(&mut self.batch, to_index(column));
                if row == 1 {
                    column.reserve(row_count - 1);
                }
                reader.read_cell(column);
            }
        }
        let width = columns.len();
        self.batch.len = row_count;
        self.batch.allocated_bytes += reader.allocated_bytes;
        if self.words.len() > MAX_RETAINED_WORDS {
            self.words = Vec::new();
        }
        self.texts.clear();
        trim(&mut self.texts);
        width
    }

    /// Decodes `words` as a single row, such as a time or a group key.
    pub fn decode_row(&mut self) -> &[Value] {
        let width = self.decode(1);
        self.row.extend((0..width).map(|column| self.batch.column(column).get(0)));
        self.clear();
        &self.row
    }
}

/// Converts a whole `word` below 2^32. Adding 2^52 moves it to the low bits, which is several times
/// faster than a saturating cast.
fn to_index(word: f64) -> usize {
    (word + (1u64 << 52) as f64).to_bits() as usize
}

fn column_mut(batch: &mut Batch, column: usize) -> &mut Column {
    if column >= batch.columns.len() {
        batch.columns.resize_with(column + 1, Column::default);
    }
    &mut batch.columns[column]
}

struct WordReader<'a> {
    words: std::slice::Iter<'a, f64>,
    texts: &'a [Arc<str>],
    text_cache: &'a mut TextCache,
    account: &'a Account,
    allocated_bytes: usize,
}

impl WordReader<'_> {
    fn read_word(&mut self) -> f64 {
        self.words.next().copied().unwrap_or(0.0)
    }

    fn read_index(&mut self) -> usize {
        to_index(self.read_word())
    }

    /// Like `column.push(self.read_value())`, with no temporary value for the commonest types.
    fn read_cell(&mut self, column: &mut Column) {
        let first_word = self.read_word();
        if !first_word.is_nan() {
            return column.push_number(first_word);
        }
        match self.read_index() as u32 {
            wire_format::NULL => column.push_number(f64::NAN),
            tag @ wire_format::SHORT_TEXT.. => column.push_text(self.read_short_text(tag)),
            tag => column.push(self.read_tagged_value(tag)),
        }
    }

    fn read_value(&mut self) -> Value {
        let first_word = self.read_word();
        if !first_word.is_nan() {
            return Value::Number(first_word);
        }
        let tag = self.read_index() as u32;
        self.read_tagged_value(tag)
    }

    fn read_text(&mut self) -> Arc<str> {
        self.texts[self.read_index()].clone()
    }

    fn read_short_text(&mut self, tag: u32) -> Arc<str> {
        let length = (tag - wire_format::SHORT_TEXT) as usize;
        let (words, rest) = self.words.as_slice().split_at(length.div_ceil(8));
        self.words = rest.iter();
        self.text_cache.intern(words, length, |text| {
            self.account.measure(&mut self.allocated_bytes, || text.into())
        })
    }

    fn read_tagged_value(&mut self, tag: u32) -> Value {
        match tag {
            wire_format::FALSE => Value::Bool(false),
            wire_format::TRUE => Value::Bool(true),
            wire_format::DATE => {
                // The fraction is a whole number of microseconds.
                let time = self.read_word();
                let microseconds = ((time - time.floor()) * 1000.0 + 0.5) as u32;
                Value::Date(time.floor(), microseconds.min(999) * 1000)
            }
            wire_format::INTEGER => Value::Integer(
                (self.read_word() as i64 & 0xffff_ffff) | (self.read_word() as i64) << 32,
            ),
            wire_format::TEXT => Value::Text(self.read_text()),
            wire_format::SHORT_TEXT.. => Value::Text(self.read_short_text(tag)),
            wire_format::OBJECT => {
                let (account, mut bytes, indices) =
                    (self.account, self.allocated_bytes, 0..self.read_index());
                let fields = indices.map(|_| (self.read_text(), self.read_value()));
                let record = account.measure(&mut bytes, || fields.collect());
                // This replaces the bytes that nested texts have added, which `bytes` includes.
                self.allocated_bytes = bytes;
                Value::Record(record)
            }
            _ => Value::Null,
        }
    }
}
