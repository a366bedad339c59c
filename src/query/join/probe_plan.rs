//! Plans the order in which a tuple from each window probes the other windows.

use crate::query::plan::Plan;
use crate::query::syntax::{Expression, ExpressionKind, Operator};

/// One side of an equality: its position in the plan's conditions, and 0 for left or 1 for right.
pub type EqualitySide = (usize, usize);

/// A hash index on one window. With no key it is a plain list, which is scanned.
#[derive(PartialEq)]
pub struct TableKey {
    pub input: usize,
    pub sides: Vec<EqualitySide>,
}

/// Adds one window to a partial match.
pub struct ProbeStep {
    pub table: usize,
    /// The lookup key, computed from the windows already joined.
    pub probe: Vec<EqualitySide>,
    /// The conditions that become testable at this step, starting with the key's equalities.
    pub conditions: Vec<usize>,
}

pub struct ProbePlan {
    pub tables: Vec<TableKey>,
    /// The probe steps for a tuple from each window.
    pub steps: Vec<Vec<ProbeStep>>,
}

impl ProbePlan {
    pub fn new(plan: &Plan) -> Self {
        let mut probe_plan = Self { tables: Vec::new(), steps: Vec::new() };
        let equalities: Vec<_> = plan.conditions.iter().map(find_equality_sources).collect();
        for start in 0..plan.inputs.len() {
            let (mut visited_mask, mut steps) = (1u64 << start, Vec::new());
            while let Some((key, probe)) =
                choose_next_table(plan.inputs.len(), &equalities, visited_mask)
            {
                let input_bit = 1 << key.input;
                visited_mask |= input_bit;
                let is_ready =
                    |sources: u64| sources & input_bit != 0 && sources & !visited_mask == 0;
                let is_probed = |index| probe.iter().any(|side| side.0 == index);
                let other_conditions = (0..plan.conditions.len()).filter(|&index| {
                    is_ready(plan.conditions[index].sources()) && !is_probed(index)
                });
                let conditions = probe.iter().map(|side| side.0).chain(other_conditions).collect();
                let table = probe_plan
                    .tables
                    .iter()
                    .position(|existing| *existing == key)
                    .unwrap_or(probe_plan.tables.len());
                if table == probe_plan.tables.len() {
                    probe_plan.tables.push(key);
                }
                steps.push(ProbeStep { table, probe, conditions });
            }
            probe_plan.steps.push(steps);
        }
        probe_plan
    }
}

/// The windows that each side of an equality reads; none for any other condition.
fn find_equality_sources(condition: &Expression) -> [u64; 2] {
    match &condition.kind {
        ExpressionKind::Chain(sides, operators) if operators[0] == Operator::Equal => {
            [sides[0].sources(), sides[1].sources()]
        }
        _ => [0, 0],
    }
}

/// Chooses the first unvisited window that an equality links to the visited ones, or else the first
/// unvisited window.
fn choose_next_table(
    input_count: usize,
    equalities: &[[u64; 2]],
    visited_mask: u64,
) -> Option<(TableKey, Vec<EqualitySide>)> {
    let mut scan_fallback = None;
    for input in (0..input_count).filter(|input| visited_mask & 1 << input == 0) {
        let (mut sides, mut probe) = (Vec::new(), Vec::new());
        for (condition, sources) in equalities.iter().enumerate() {
            for side in (0..2).filter(|&side| {
                sources[side] == 1 << input && sources[1 - side] & !visited_mask == 0
            }) {
                sides.push((condition, side));
                probe.push((condition, 1 - side));
            }
        }
        let candidate = Some((TableKey { input, sides }, probe));
        if candidate.as_ref().is_some_and(|(_, probe)| !probe.is_empty()) {
            return candidate;
        }
        scan_fallback = scan_fallback.or(candidate);
    }
    scan_fallback
}
