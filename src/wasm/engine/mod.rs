//! The binding of `Engine`. Arguments are decoded from `input` and responses are encoded to
//! `output`, so a call with a response returns a pointer to the encoded words.

mod input;
mod output;
mod stack;
mod text_cache;
mod views;
mod wire_format;

use super::memory::{can_allocate, live_bytes};
use super::time::duration_from_js;
use crate::error::{Error, Result, check_integer_range};
use crate::query::engine::StreamId;
use crate::query::output::Subscriptions;
use crate::query::{Engine, EngineOptions, QueryId, QueryOptions, StreamOptions};
use crate::tuple::Value;
use input::InputBuffer;
use output::{MessageKind, OutputBuffer};
use std::{mem, sync::Arc};
use wasm_bindgen::prelude::*;

type WordPointer = *const f64;

#[wasm_bindgen]
pub struct QueryEngine {
    engine: Engine,
    input: InputBuffer,
    output: OutputBuffer,
}

impl From<Engine> for QueryEngine {
    fn from(engine: Engine) -> Self {
        Self {
            input: InputBuffer::new(engine.account.clone(), engine.get_memory_limit()),
            engine,
            output: OutputBuffer::default(),
        }
    }
}

#[wasm_bindgen]
impl QueryEngine {
    #[wasm_bindgen(constructor)]
    pub fn new(
        model: &str,
        memory_limit: Option<f64>,
        keep_tuples: bool,
        time_unit: Option<String>,
    ) -> Result<Self> {
        let memory_limit = memory_limit.map(EngineOptions::check_memory_limit).transpose()?;
        let options = EngineOptions {
            model: model.parse()?,
            memory_limit: memory_limit.unwrap_or(EngineOptions::default().memory_limit),
            keep_tuples,
            time_unit: time_unit.map(|unit| unit.parse()).transpose()?,
        };
        check_allocation(0).and_then(|()| Engine::new(options)).map(Self::from)
    }

    /// Returns a copy of the engine with no subscribers.
    pub fn copy(&self) -> Result<Self> {
        check_allocation(live_bytes()).map(|()| self.engine.clone_detached().into())
    }

    pub fn stream(&mut self, name: &str) -> Result<StreamId> {
        check_allocation(name.len()).map(|()| self.engine.intern_stream(name))
    }

    /// Declares the stream `name`. If `has_columns`, the input row has the column names.
    pub fn declare(
        &mut self,
        name: &str,
        time: Option<String>,
        slack: JsValue,
        max_ahead: JsValue,
        has_columns: bool,
        skips_rejected: bool,
    ) -> Result<()> {
        let options = StreamOptions {
            columns: has_columns.then_some(self.decode_strings()),
            time: time.map(Arc::from),
            slack: duration_from_js("slack", slack)?,
            max_ahead: (!max_ahead.is_undefined())
                .then(|| duration_from_js("maxAhead", max_ahead))
                .transpose()?,
            skips_rejected,
        };
        self.engine.stream(name, options)
    }

    /// Frees unused streams, and returns their names.
    #[wasm_bindgen(js_name = releaseStreams)]
    pub fn release_streams(&mut self) -> WordPointer {
        self.output.encode_response(&self.engine.release_unused_streams())
    }

    /// The address at which JavaScript may write a small row instead of calling `begin`.
    #[wasm_bindgen(js_name = getDirectAddress)]
    pub fn get_direct_address(&mut self) -> *mut f64 {
        self.input.direct_words.as_mut_ptr()
    }

    pub fn layout(&mut self, stream: StreamId) -> WordPointer {
        self.output.encode_response(&self.engine.column_layout(stream))
    }

    /// Adds the query `text`. The input row has the origin, if there is one.
    #[wasm_bindgen(js_name = addQuery)]
    pub fn add_query(
        &mut self,
        text: &str,
        closed: Option<String>,
        allowed_lateness: JsValue,
        emit: &str,
        report_empty: bool,
    ) -> Result<WordPointer> {
        let options = QueryOptions {
            origin: self.input.decode_row().first().cloned(),
            closed: closed.map(|name| name.parse()).transpose()?,
            allowed_lateness: (!allowed_lateness.is_undefined())
                .then(|| duration_from_js("allowedLateness", allowed_lateness))
                .transpose()?,
            emit: emit.parse()?,
            report_empty,
        };
        let id = self.engine.add_query(text, options)?;
        let physical_plan = self.engine.get_physical_plan(id)?;
        let plan = &physical_plan.plan;
        let aliases: Vec<_> = plan.inputs.iter().map(|input| input.alias.clone()).collect();
        let fields = self.engine.fields(id)?;
        self.output.start().write_object(&[
            ("id", &id),
            ("names", &plan.column_names),
            ("aliases", &aliases),
            ("fields", &fields),
            ("hasTimings", &Value::Bool(physical_plan.lateness.is_some())),
        ]);
        Ok(self.output.finish())
    }

    #[wasm_bindgen(js_name = removeQuery)]
    pub fn remove_query(&mut self, query: QueryId) {
        self.input.release_texts();
        self.engine.remove_query(query);
    }

    pub fn subscribe(&mut self, query: QueryId, each: bool, batched: bool) {
        self.engine.set_subscriptions(query, Subscriptions { per_report: each, batched });
    }

    pub fn observe(&mut self, is_observed: bool) {
        self.output.is_observed = is_observed;
        self.engine.observe(is_observed);
    }

    /// Starts a batch of `word_count` words and `bytes` of other data. Returns the pointer to write
    /// the words at, or null if out of memory.
    pub fn begin(&mut self, word_count: usize, bytes: f64) -> *mut f64 {
        // Each word may become a `Value`. A small batch is always allocated, and is checked in
        // validation.
        let required_bytes = 24.0 * word_count as f64 + bytes;
        if required_bytes > 1024.0 && !can_allocate(required_bytes as usize) {
            return std::ptr::null_mut();
        }
        self.input.begin_batch(word_count)
    }

    /// Adds `text` to the batch's string table. Returns false if out of memory.
    pub fn text(&mut self, mut text: String) -> bool {
        // The allocator prefers a gap of the next size class. A gap of exactly this size would be
        // skipped by every later text of that size, which would double the reserved memory.
        text.reserve(if text.len() > 256 { text.len() } else { 0 });
        self.input.add_text(&text);
        !crate::host::is_over_hard_limit()
    }

    /// Sets `column` of the batch, in which NaN is missing.
    #[wasm_bindgen(js_name = setNumbers)]
    pub fn set_numbers(
        &mut self,
        column: usize,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number>")] numbers: Vec<f64>,
    ) {
        self.input.set_numbers(column, numbers);
    }

    /// Submits the input batch to `stream`. The batch of an outermost `pushAll` is processed during
    /// the calls of `run`. Returns the encoded errors, or null if there are none.
    pub fn submit(
        &mut self,
        stream: StreamId,
        row_count: usize,
        is_batch: bool,
        is_from_listener: bool,
    ) -> WordPointer {
        self.input.decode(row_count);
        let (batch, output) = (&mut self.input.batch, self.output.start());
        match self.engine.validate_batch(stream, batch, is_from_listener) {
            Err((index, error)) => output.write_error(MessageKind::Rejected, index, &error),
            Ok(skipped) => {
                skipped.iter().for_each(|(index, error)| {
                    output.write_error(MessageKind::Skipped, *index, error)
                });
                if is_batch && !is_from_listener && !self.engine.has_work() {
                    self.engine.open_batch(stream, mem::take(batch));
                } else if let Err((accepted_count, error)) = self.engine.accept_batch(stream, batch)
                {
                    output.write_error(MessageKind::Truncated, accepted_count, &error);
                }
            }
        }
        self.input.clear();
        if output.should_flush() { output.finish() } else { std::ptr::null() }
    }

    /// Submits the input row and returns its error, or else calls `run` unless `is_from_listener`.
    pub fn push(&mut self, stream: StreamId, is_from_listener: bool) -> WordPointer {
        let errors = self.submit(stream, 1, false, is_from_listener);
        if errors.is_null() && !is_from_listener { self.run() } else { errors }
    }

    /// Advances to the time in the input row.
    pub fn advance(&mut self) -> Result<()> {
        self.engine.accept_advance(self.input.decode_row().first().unwrap_or(&Value::Null))
    }

    pub fn end(&mut self) {
        self.engine.accept_end();
    }

    /// Steps the engine until there is output, and appends a flag for whether work remains. Returns
    /// null if there is neither work nor output.
    pub fn run(&mut self) -> WordPointer {
        let output = self.output.start();
        let mut has_work = self.engine.has_work();
        while has_work && !output.should_flush() {
            self.engine.run_step(output);
            has_work = self.engine.has_work();
        }
        output.flush_batches();
        if !output.should_flush() {
            return std::ptr::null();
        }
        output.write_word(has_work.into());
        output.finish()
    }

    /// Frees the output of the last call.
    pub fn trim(&mut self) {
        self.output.trim();
        self.engine.trim_result();
    }

    pub fn time(&mut self) -> WordPointer {
        self.output.encode_response(&self.engine.time())
    }

    /// Returns the total row count, and a report of the last `limit` rows.
    pub fn current(&mut self, query: QueryId, limit: Option<f64>) -> WordPointer {
        let limit = limit.map_or(Ok(usize::MAX), check_limit);
        let result = limit.and_then(|limit| self.engine.read_result(query, limit, None));
        self.output.encode_result(result)
    }

    /// Returns the result of the group whose key is the input row.
    pub fn get(&mut self, query: QueryId) -> WordPointer {
        self.output.encode_result(self.engine.read_result(query, 1, Some(self.input.decode_row())))
    }

    /// Translates `query` to Flink SQL. The input row has alternating column names and types.
    #[wasm_bindgen(js_name = toFlink)]
    pub fn write_flink(&mut self, query: QueryId) -> Result<String> {
        let strings = self.decode_strings();
        let types: Vec<_> =
            strings.as_chunks().0.iter().map(|[name, kind]| (&**name, &**kind)).collect();
        self.engine.to_flink(query, &types)
    }

    pub fn stats(&mut self) -> WordPointer {
        // These two may hold the only references to texts, which `bytes` would include.
        self.input.release_texts();
        self.output.start();
        self.output.encode_response(&self.engine.stats())
    }

    pub fn windows(&mut self, query: QueryId, limit: f64) -> Result<WordPointer> {
        Ok(self.output.encode_response(&self.engine.windows(query, check_limit(limit)?)?))
    }

    #[wasm_bindgen(js_name = listWindowBounds)]
    pub fn list_window_bounds(
        &self,
        query: QueryId,
        from: f64,
        to: f64,
        stride: f64,
        limit: f64,
    ) -> Result<Vec<f64>> {
        let bounds = self.engine.list_window_bounds(query, [from, to], stride, check_limit(limit)?);
        bounds.map(Vec::into_flattened)
    }

    #[wasm_bindgen(js_name = reportSlices)]
    pub fn report_slices(&mut self, query: QueryId) -> Result<()> {
        self.engine.report_slices(query)
    }

    pub fn storages(&mut self, limit: f64) -> Result<WordPointer> {
        Ok(self.output.encode_response(&self.engine.storages(check_limit(limit)?)))
    }
}

impl QueryEngine {
    fn decode_strings(&mut self) -> Vec<Arc<str>> {
        self.input.decode_row().iter().filter_map(Value::as_text).map(Arc::from).collect()
    }
}

fn check_allocation(bytes: usize) -> Result<()> {
    can_allocate(bytes).then_some(()).ok_or_else(Error::out_of_memory)
}

fn check_limit(limit: f64) -> Result<usize> {
    check_integer_range("limit", limit, 0, crate::storage::MAX_WIDTH)
}
