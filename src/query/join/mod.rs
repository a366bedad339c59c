//! A symmetric hash join: a tuple that enters or leaves one window probes the others.

mod probe_plan;

use super::evaluate::{
    TupleReader, convert_to_time_unit, evaluate_or_null, is_satisfied, to_join_key,
};
use super::output::OUTPUT_LIMIT;
use super::plan::Plan;
use crate::column::RowId;
use crate::error::{Result, error};
use crate::tuple::{KeyIndex, Value, trim_queue};
use probe_plan::{EqualitySide, ProbePlan, ProbeStep};
use std::{collections::VecDeque, sync::Arc};

/// Twice the maximum window width, so only a join of three or more windows can reach it.
const MAX_CANDIDATES: usize = 1 << 25;

#[derive(Clone)]
pub struct Join {
    probe_plan: Arc<ProbePlan>,
    tables: Vec<HashTable>,
    /// The match under construction, and a buffer for its key.
    rows: Vec<RowId>,
    key: Vec<Value>,
    /// Until a key is normalized, equal hash keys imply that the join equalities hold.
    has_normalized_keys: bool,
}

/// The tuples of one window, by key.
#[derive(Clone)]
struct HashTable {
    index: KeyIndex,
    /// Oldest first.
    buckets: Vec<VecDeque<RowId>>,
    len: u64,
}

/// Receives each match: one row from each window.
pub type MatchCallback<'a> = &'a mut dyn FnMut(&[RowId]) -> Result<()>;

struct MatchSearch<'a> {
    plan: &'a Plan,
    tuples: &'a TupleReader<'a>,
    rows: &'a mut [RowId],
    key: &'a mut Vec<Value>,
    /// The expressions that `key` was computed from, if they read only the changed tuple.
    key_sides: &'a [EqualitySide],
    has_normalized_keys: &'a mut bool,
    candidate_count: usize,
    remaining_matches: usize,
    on_match: MatchCallback<'a>,
}

impl Join {
    pub fn new(plan: &Plan) -> Self {
        let probe_plan = ProbePlan::new(plan);
        let table = |width| HashTable { index: KeyIndex::new(width), buckets: Vec::new(), len: 0 };
        Self {
            tables: probe_plan.tables.iter().map(|key| table(key.sides.len())).collect(),
            probe_plan: Arc::new(probe_plan),
            rows: vec![0; plan.inputs.len()],
            key: Vec::new(),
            has_normalized_keys: false,
        }
    }

    /// Finds the matches that `row` adds or removes, and updates the hash tables of `input`.
    pub fn apply(
        &mut self,
        plan: &Plan,
        tuples: &TupleReader,
        (input, row, is_insert): (usize, RowId, bool),
        on_match: MatchCallback,
    ) -> Result<()> {
        let Self { probe_plan, tables, rows, key, has_normalized_keys } = self;
        rows[input] = row;
        let remaining_matches = if is_insert { OUTPUT_LIMIT } else { usize::MAX };
        let mut search = MatchSearch {
            plan,
            tuples,
            rows,
            key,
            key_sides: &[],
            has_normalized_keys,
            candidate_count: 0,
            remaining_matches,
            on_match,
        };
        for (table, key) in tables.iter_mut().zip(&probe_plan.tables) {
            if key.input == input && search.compute_key(&key.sides) {
                table.update(search.key, (input, row, is_insert), tuples);
                search.key_sides = &key.sides;
            }
        }
        let steps = &probe_plan.steps[input];
        // If any table is empty there is no match, so skip the product of the tables before it.
        if steps.iter().any(|step| tables[step.table].len == 0) {
            return Ok(());
        }
        search.extend_match(probe_plan, tables, steps)
    }

    /// Releases the retained rows. The join must not be used afterwards.
    pub fn release(&self, tuples: &TupleReader) {
        for (table, key) in self.tables.iter().zip(&self.probe_plan.tables) {
            table
                .buckets
                .iter()
                .flatten()
                .for_each(|&row| tuples.table(key.input).release_deferred(row));
        }
    }
}

impl MatchSearch<'_> {
    /// Computes `self.key` from `sides`. Returns false if it contains a null, which equals nothing.
    fn compute_key(&mut self, sides: &[EqualitySide]) -> bool {
        // With two windows, the probe key equals the tuple's own index key, so it is reused.
        if !sides.is_empty() && std::mem::take(&mut self.key_sides).iter().eq(sides) {
            return true;
        }
        self.key_sides = &[];
        let scope = self.tuples.create_scope(self.rows);
        self.key.clear();
        for &(condition, side) in sides {
            let sides = self.plan.conditions[condition].operands();
            let value = evaluate_or_null(&sides[side], &scope);
            let converted_time = value.as_date().and_then(|_| {
                convert_to_time_unit(&sides[1 - side], (&sides[side], &value), &scope).ok()?
            });
            let normalized_key = converted_time.or_else(|| to_join_key(&value));
            *self.has_normalized_keys |= normalized_key.is_some();
            self.key.push(normalized_key.unwrap_or(value));
        }
        !self.key.iter().any(Value::is_null)
    }

    fn extend_match(
        &mut self,
        probe_plan: &ProbePlan,
        tables: &[HashTable],
        steps: &[ProbeStep],
    ) -> Result<()> {
        let Some((step, remaining_steps)) = steps.split_first() else {
            self.remaining_matches = self.remaining_matches.checked_sub(1).ok_or_else(|| {
                let limit = OUTPUT_LIMIT;
                error!(
                    Limit,
                    "too-many-matches", "one tuple produced more than {limit} joined rows", limit
                )
            })?;
            return (self.on_match)(self.rows);
        };
        let table = &tables[step.table];
        let Some(bucket) =
            self.compute_key(&step.probe).then(|| table.index.find(self.key)).flatten()
        else {
            return Ok(());
        };
        for &candidate in &table.buckets[bucket] {
            self.candidate_count += 1;
            if self.candidate_count > MAX_CANDIDATES {
                return Err(error!(
                    Limit,
                    "too-many-combinations",
                    "its join tried more than {limit} combinations for one tuple",
                    limit = MAX_CANDIDATES
                ));
            }
            self.rows[probe_plan.tables[step.table].input] = candidate;
            let is_condition_met = |&condition_index: &usize| {
                is_satisfied(
                    &self.plan.conditions[condition_index],
                    &self.tuples.create_scope(self.rows),
                )
            };
            let verified_count = if *self.has_normalized_keys { 0 } else { step.probe.len() };
            if step.conditions[verified_count..].iter().all(is_condition_met) {
                self.extend_match(probe_plan, tables, remaining_steps)?;
            }
        }
        Ok(())
    }
}

impl HashTable {
    fn update(
        &mut self,
        key: &[Value],
        (input, row, is_insert): (usize, RowId, bool),
        tuples: &TupleReader,
    ) {
        let (id, table) = (self.index.intern(key), tuples.table(input));
        self.index.resize_to_bound(&mut self.buckets);
        let bucket = &mut self.buckets[id];
        if is_insert {
            self.len += 1;
            table.retain(row);
            return bucket.push_back(row);
        }
        // Only a partitioned window removes a row other than the oldest.
        if bucket.pop_front_if(|oldest| *oldest == row).is_none() {
            let order = table.header(row).order;
            bucket.remove(
                bucket.partition_point(|&stored_row| table.header(stored_row).order < order),
            );
        }
        self.len -= 1;
        table.release_deferred(row);
        trim_queue(bucket);
        if bucket.is_empty() {
            self.index.remove(id);
            self.index.resize_to_bound(&mut self.buckets);
        }
    }
}
