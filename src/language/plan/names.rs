//! Derives the names of result columns, and checks the names that a query references.

use super::{Field, Plan};
use crate::error::Result;
use crate::syntax::{ExpressionKind, Name, SelectItem, Statement, query_error, quote_name};

pub fn derive_column_names(text: &str, items: &[SelectItem]) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    for SelectItem { expression, alias } in items {
        let name: Name = match (alias, &expression.kind) {
            (Some(alias), _) => alias.clone(),
            (_, ExpressionKind::Name(name)) => name.to_string().into(),
            _ => text[expression.span.clone()].into(),
        };
        if names.contains(&name) {
            return Err(query_error!(
                text,
                expression.span.clone(),
                "duplicate-column",
                "two columns are called \"{name}\"; give them distinct aliases with AS",
                name = &*name
            ));
        }
        names.push(name);
    }
    Ok(names)
}

/// Rejects a SELECT alias in WHERE. WHERE is evaluated first, so it would read a field of that
/// name, which rarely exists.
pub fn check_filters(text: &str, statement: &Statement) -> Result<()> {
    for SelectItem { expression, alias } in &statement.items {
        let Some(alias) = alias else { continue };
        let is_alias_reference = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Name(name) if name.alias.is_none() && name.column.name == *alias);
        let mut filters = statement.join_conditions.iter().chain(&statement.filter);
        let Some(alias_reference) = filters.find_map(|filter| filter.find(&is_alias_reference))
        else {
            continue;
        };
        let is_self_reference = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Name(name) if name.column.name == *alias);
        let reads_input = |kind: &ExpressionKind| {
            matches!(kind, ExpressionKind::Name(_) | ExpressionKind::Aggregate(_))
        };
        if expression.find(&is_self_reference).is_some() || expression.find(&reads_input).is_none()
        {
            continue;
        }
        let (span, name) = (alias_reference.span.clone(), quote_name(alias));
        let field = format!("{}.{name}", quote_name(&statement.sources[0].alias));
        return Err(match expression.has_aggregate() {
            true => query_error!(
                text,
                span,
                "aggregate-name-in-where",
                "WHERE comes before SELECT defines {name}; test it in HAVING, or write {field} for a field of that name",
                name,
                field
            ),
            false => query_error!(
                text,
                span,
                "select-name-in-where",
                "WHERE comes before SELECT defines {name}; write {expression} in its place, or {field} for a field of that name",
                name,
                expression = &text[expression.span.clone()],
                field
            ),
        });
    }
    Ok(())
}

impl Plan {
    /// Rejects a field that its stream does not declare. `streams` has each declared stream and its
    /// columns, if declared. If all declare columns, an undeclared stream is rejected too.
    pub fn check_names(&self, streams: &[(&str, Option<&[Name]>)]) -> Result<()> {
        let has_all_schemas =
            !streams.is_empty() && streams.iter().all(|(_, known)| known.is_some());
        for input in &self.inputs {
            let stream = &*input.stream;
            let columns = match streams.iter().find(|(name, _)| *name == stream) {
                Some((_, Some(columns))) => columns,
                None if has_all_schemas => {
                    return Err(query_error!(
                        &self.text,
                        input.stream_span.clone(),
                        "unknown-stream",
                        "there is no stream \"{name}\"; the streams are {known}",
                        name = stream,
                        known =
                            streams.iter().map(|(name, _)| quote_name(name)).collect::<Vec<_>>()
                    ));
                }
                _ => continue,
            };
            let unknown_fields = input.fields.iter().filter(|field| !columns.contains(&field.name));
            let Some(Field { name, span, could_be_text }) =
                unknown_fields.min_by_key(|field| field.span.start)
            else {
                continue;
            };
            let known: Vec<_> = columns.iter().map(|name| quote_name(name)).collect();
            let (name, span) = (&**name, span.clone());
            return Err(match could_be_text {
                true => query_error!(
                    &self.text,
                    span,
                    "unquoted-text",
                    "\"{stream}\" has no column \"{name}\"; if it is text, write '{name}' in single quotes. The columns are {known}",
                    stream,
                    name,
                    known
                ),
                false => query_error!(
                    &self.text,
                    span,
                    "unknown-column",
                    "\"{stream}\" has no column \"{name}\"; its columns are {known}",
                    stream,
                    name,
                    known
                ),
            });
        }
        Ok(())
    }
}
