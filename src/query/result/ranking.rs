//! ORDER BY and LIMIT.

use super::RowVisitor;
use crate::error::Result;
use crate::host::check_hard_limit;
use crate::query::evaluate::is_unknown;
use crate::query::physical_plan::PhysicalPlan;
use crate::tuple::{Value, argsort};
use std::cmp::Ordering;

/// Applies ORDER BY and LIMIT to the rows that `scan` visits. Visits the last `visited_count` of
/// the remaining rows, and returns the number of all of them.
///
/// Buffers at most about twice LIMIT rows, and skips any row that sorts after the current last.
pub fn visit_top_rows(
    scan: &mut dyn FnMut(RowVisitor) -> Result<()>,
    physical_plan: &PhysicalPlan,
    visited_count: usize,
    visit: RowVisitor,
) -> Result<usize> {
    let (width, limit) =
        (physical_plan.outputs.len(), physical_plan.plan.limit.unwrap_or(usize::MAX));
    let (mut rows, mut is_truncated) = (Vec::new(), false);
    if limit > 0 {
        scan(&mut |row| {
            if is_truncated
                && compare_rows(physical_plan, row, &rows[(limit - 1) * width..]).is_ge()
            {
                return Ok(());
            }
            rows.extend_from_slice(row);
            if rows.len() / width / 2 > limit {
                (rows, is_truncated) =
                    (sort_and_truncate(physical_plan, &rows, limit, width), true);
            }
            check_hard_limit()
        })?;
    }
    let rows = sort_and_truncate(physical_plan, &rows, limit, physical_plan.column_count);
    let rows = rows.chunks_exact(physical_plan.column_count);
    let row_count = rows.len();
    rows.skip(row_count.saturating_sub(visited_count)).try_for_each(visit).map(|()| row_count)
}

/// Sorts `rows`, and returns the first `column_count` values of each of the first `limit` rows.
fn sort_and_truncate(
    physical_plan: &PhysicalPlan,
    rows: &[Value],
    limit: usize,
    column_count: usize,
) -> Vec<Value> {
    let width = physical_plan.outputs.len();
    let get_row = |index: usize| &rows[index * width..];
    let order = argsort(rows.len() / width, &|left, right| {
        compare_rows(physical_plan, get_row(left), get_row(right))
    });
    let mut top_rows = Vec::new();
    order
        .iter()
        .take(limit)
        .for_each(|&index| top_rows.extend_from_slice(&get_row(index)[..column_count]));
    top_rows
}

/// Missing values come last in both directions.
pub fn compare_rows(physical_plan: &PhysicalPlan, left: &[Value], right: &[Value]) -> Ordering {
    let pairs = left[physical_plan.column_count..].iter().zip(&right[physical_plan.column_count..]);
    let mut orderings =
        physical_plan.plan.order_by.iter().zip(pairs).map(|(key, (left, right))| {
            let null_order = is_unknown(left).cmp(&is_unknown(right));
            let order = if is_unknown(left) { Ordering::Equal } else { left.cmp(right) };
            null_order.then(if key.is_descending { order.reverse() } else { order })
        });
    orderings.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
