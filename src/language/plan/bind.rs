//! Resolves names and aggregates to column references.

use super::{GROUP_AGGREGATES, GROUP_KEY, Grouping, Input};
use crate::error::{Result, check_integer_range};
use crate::syntax::{
    ColumnName, Expression, ExpressionKind, Function, Identifier, Literal, Name, SelectItem, Slide,
    SortKey, Span, WINDOW_BOUND_NAMES, WindowSize, query_error, quote_name,
};
use std::sync::Arc;

/// The clause that contains an expression, which determines how its names and aggregates resolve.
#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Filter,
    GroupBy,
    /// The argument of an aggregate.
    Argument,
    Select,
    Having,
    OrderBy,
}

pub struct Binder<'a> {
    text: &'a str,
    inputs: &'a mut [Input],
    grouping: Option<Grouping>,
    /// The source text of each aggregate call, so that duplicates are computed once.
    call_texts: Vec<&'a str>,
    /// The SELECT items that HAVING and ORDER BY may reference.
    select_items: Vec<(Option<Name>, Arc<Expression>)>,
    pub reads_window_bounds: bool,
}

impl<'a> Binder<'a> {
    pub fn new(text: &'a str, inputs: &'a mut [Input]) -> Self {
        Self {
            text,
            inputs,
            grouping: None,
            call_texts: Vec::new(),
            select_items: Vec::new(),
            reads_window_bounds: false,
        }
    }

    pub fn bind_filter(&mut self, filter: &mut Expression) -> Result<()> {
        self.bind_expression(filter, Clause::Filter, false)
    }

    /// Binds the GROUP BY `keys`, and marks the query as grouped.
    pub fn bind_group_by(&mut self, mut keys: Vec<Expression>) -> Result<()> {
        keys.iter_mut().try_for_each(|key| self.bind_expression(key, Clause::GroupBy, false))?;
        // Each window is reported alone, so its bounds separate no groups.
        keys.retain(|key| !matches!(key.kind, ExpressionKind::WindowBound(_)));
        self.reads_window_bounds = false;
        self.grouping = Some(Grouping { keys, calls: Vec::new(), having: None });
        Ok(())
    }

    pub fn bind_result(
        &mut self,
        items: &mut [SelectItem],
        having: Option<&mut Expression>,
        order_by: &mut [SortKey],
    ) -> Result<()> {
        for SelectItem { expression, alias } in items {
            self.bind_expression(expression, Clause::Select, false)?;
            self.select_items.push((alias.clone(), Arc::new(expression.clone())));
        }
        having.map_or(Ok(()), |having| self.bind_expression(having, Clause::Having, false))?;
        for SortKey { expression, .. } in order_by {
            match expression.kind {
                ExpressionKind::Literal(Literal::Number(position)) => {
                    expression.kind = self.resolve_ordinal(position, expression.span.clone())?;
                }
                ExpressionKind::Literal(_) => {
                    return self.resolve_ordinal(0.0, expression.span.clone()).map(drop);
                }
                _ => self.bind_expression(expression, Clause::OrderBy, false)?,
            }
        }
        Ok(())
    }

    pub fn into_grouping(self) -> Option<Grouping> {
        self.grouping
    }

    /// As in SQL, ORDER BY 2 sorts by the second column.
    fn resolve_ordinal(&self, position: f64, span: Span) -> Result<ExpressionKind> {
        let position = check_integer_range("", position, 1, self.select_items.len()).map_err(|_| {
            query_error!(
                self.text,
                span,
                "order-by-constant",
                "ORDER BY needs a column, an expression, or the number of a column that SELECT lists"
            )
        })?;
        Ok(ExpressionKind::Shared(self.select_items[position - 1].1.clone()))
    }

    fn bind_expression(
        &mut self,
        expression: &mut Expression,
        clause: Clause,
        could_be_text: bool,
    ) -> Result<()> {
        let span = expression.span.clone();
        let accepts_text = match &expression.kind {
            ExpressionKind::Chain(_, operators) => {
                !operators[0].is_arithmetic() && !operators[0].is_logical()
            }
            ExpressionKind::Function(function, _) => *function != Function::Round,
            _ => false,
        };
        expression.kind = match &mut expression.kind {
            ExpressionKind::Name(name) => {
                self.resolve_path(name, span.clone());
                self.bind_column(name, span, clause, could_be_text)?
            }
            ExpressionKind::Aggregate(_) if clause == Clause::Filter => {
                return Err(query_error!(
                    self.text,
                    span,
                    "aggregate-in-where",
                    "an aggregate cannot be used in WHERE or ON; use HAVING"
                ));
            }
            ExpressionKind::Aggregate(_)
                if matches!(clause, Clause::Argument | Clause::GroupBy) =>
            {
                return Err(query_error!(
                    self.text,
                    span,
                    "nested-aggregate",
                    "an aggregate cannot be used in another aggregate"
                ));
            }
            ExpressionKind::Aggregate(call) => {
                let text = &self.text[span];
                let existing = self.call_texts.iter().position(|existing| *existing == text);
                let index = existing.unwrap_or(self.call_texts.len());
                self.bind_expression(&mut call.argument, Clause::Argument, false)?;
                if let (None, Some(grouping)) = (existing, &mut self.grouping) {
                    grouping.calls.push((**call).clone());
                    self.call_texts.push(text);
                }
                ExpressionKind::ColumnRef { source: GROUP_AGGREGATES, index }
            }
            _ => {
                return expression.operands_mut().iter_mut().enumerate().try_for_each(
                    |(index, operand)| {
                        self.bind_expression(operand, clause, accepts_text && index > 0)
                    },
                );
            }
        };
        Ok(())
    }

    /// Turns `req.ms` into the field "req.ms" if `req` names neither a window nor a stream. In a
    /// join, every column needs its window's name.
    fn resolve_path(&self, name: &mut ColumnName, span: Span) {
        if let ([input], Some(prefix)) = (&*self.inputs, &name.alias)
            && *prefix != input.alias
            && *prefix != input.stream
        {
            let column = Identifier { name: name.to_string().into(), span };
            *name = ColumnName { alias: None, column };
        }
    }

    /// In ORDER BY, a SELECT alias takes precedence over a field. In HAVING, a group key takes
    /// precedence over an alias.
    fn bind_column(
        &mut self,
        name: &ColumnName,
        span: Span,
        clause: Clause,
        could_be_text: bool,
    ) -> Result<ExpressionKind> {
        let select_item = self
            .select_items
            .iter()
            .find(|(alias, _)| name.alias.is_none() && alias.as_ref() == Some(&name.column.name))
            .map(|(_, expression)| ExpressionKind::Shared(expression.clone()));
        if let (Clause::OrderBy, Some(select_item)) = (clause, &select_item) {
            return Ok(select_item.clone());
        }
        if let Some(edge) = name.as_window_bound() {
            return match (clause, select_item) {
                (Clause::Having, Some(select_item)) => Ok(select_item),
                _ => self.bind_window_bound(edge, span, clause),
            };
        }
        let source = self.resolve_source(name, span.clone());
        let (Some(grouping), Clause::Select | Clause::Having | Clause::OrderBy) =
            (&self.grouping, clause)
        else {
            let source = source?;
            let index = self.inputs[source]
                .intern_field(&name.column, could_be_text && name.alias.is_none());
            return Ok(ExpressionKind::ColumnRef { source, index });
        };
        let matches_name = |key: &Expression| {
            matches!(key.kind, ExpressionKind::ColumnRef { source: key_source, index }
                if source == Ok(key_source) && self.inputs[key_source].fields[index].name == name.column.name)
        };
        if let Some(index) = grouping.keys.iter().position(matches_name) {
            self.inputs[source?].intern_field(&name.column, false);
            return Ok(ExpressionKind::ColumnRef { source: GROUP_KEY, index });
        }
        if let (Clause::Having, Some(select_item)) = (clause, select_item) {
            return Ok(select_item);
        }
        source?;
        Err(match could_be_text {
            true => query_error!(
                self.text,
                span,
                "ungrouped-text",
                "\"{name}\" must be in GROUP BY or inside an aggregate; if it is text, write '{name}'",
                name = name.to_string()
            ),
            false => query_error!(
                self.text,
                span,
                "ungrouped-column",
                "\"{name}\" must be in GROUP BY or inside an aggregate",
                name = name.to_string()
            ),
        })
    }

    fn bind_window_bound(
        &mut self,
        edge: usize,
        span: Span,
        clause: Clause,
    ) -> Result<ExpressionKind> {
        let (name, first) = (WINDOW_BOUND_NAMES[edge], &self.inputs[0]);
        let field = format!("{}.{name}", quote_name(&first.alias));
        let has_bounds = matches!(first.window.slide, Some(Slide::Time(_)))
            || matches!(first.size, WindowSize::Session(_));
        let get_range = |input: &Input| match input.size {
            WindowSize::Range(range, _) => range,
            _ => None,
        };
        if !has_bounds
            || edge == 0 && self.inputs.iter().any(|input| get_range(input) != get_range(first))
        {
            return Err(query_error!(
                self.text,
                span,
                "no-window-bounds",
                "{name} needs a TUMBLE, a SESSION, or one RANGE with SLIDE; write {field} for a field of that name",
                name,
                field
            ));
        }
        if clause == Clause::Filter {
            return Err(query_error!(
                self.text,
                span,
                "window-bound-too-early",
                "{name} cannot be used in WHERE or ON; test it in HAVING, or write {field} for a field of that name",
                name,
                field
            ));
        }
        self.reads_window_bounds = true;
        Ok(ExpressionKind::WindowBound(edge))
    }

    fn resolve_source(&self, name: &ColumnName, span: Span) -> Result<usize> {
        let example = &*self.inputs[0].alias;
        let Some(alias) = &name.alias else {
            // Streams may have no schema, so an unqualified column in a join is ambiguous.
            return (self.inputs.len() == 1).then_some(0).ok_or_else(|| {
                query_error!(
                    self.text,
                    span,
                    "ambiguous-column",
                    "in a join, \"{name}\" needs its window's name, as in {example}.{name}",
                    name = &*name.column.name,
                    example
                )
            });
        };
        self.inputs.iter().position(|input| input.alias == *alias).ok_or_else(|| {
            query_error!(
                self.text,
                span,
                "unknown-window",
                "expected a name from FROM, such as \"{example}\", found \"{name}\"",
                name = &**alias,
                example
            )
        })
    }
}
