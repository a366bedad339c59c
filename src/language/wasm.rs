//! The tokens and the description of a query, as `www/lib/language/types.ts` has them.

use crate::error::Result;
use crate::host::parse_number;
use crate::plan::{GROUP_AGGREGATES, GROUP_KEY, Input, Plan};
use crate::syntax::{
    self, AggregateFunction, Expression, ExpressionKind, Name, OutputMode, TokenKind, WindowKind,
    WindowSize, to_utf16_position,
};
use crate::time::Duration;
use js_sys::Array;
use serde::Serialize;
use sliding_window_lab_core::wasm::to_js_value;
use wasm_bindgen::prelude::*;

type Span = [usize; 2];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Token<'a> {
    kind: &'a str,
    span: Span,
    value: &'a str,
    in_window: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    output: &'a str,
    columns: Vec<Column<'a>>,
    windows: Vec<Window<'a>>,
    fields: Vec<Field<'a>>,
    is_grouped: bool,
    group_by: Vec<Field<'a>>,
    r#where: Option<Span>,
    having: Option<Span>,
    is_ordered: bool,
    limit: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Window<'a> {
    stream: &'a str,
    stream_span: Span,
    alias: &'a str,
    kind: &'a str,
    span: Option<Span>,
    width: Option<Length<'a>>,
    slide: Option<Length<'a>>,
    closed: Option<&'a str>,
    partition_by: Vec<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Length<'a> {
    amount: f64,
    unit: Option<&'a str>,
    value: f64,
    span: Span,
    amount_span: Span,
}

#[derive(Serialize)]
struct Field<'a> {
    window: usize,
    name: &'a str,
    span: Span,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Column<'a> {
    name: &'a str,
    span: Span,
    kind: &'a str,
    aggregate: Option<&'a str>,
    field: Option<Field<'a>>,
    is_aggregated: bool,
    histogram: Option<Histogram>,
}

#[derive(Serialize)]
struct Histogram {
    low: f64,
    high: f64,
    bins: usize,
}

#[wasm_bindgen(js_name = tokenizeQuery)]
pub fn tokenize_query(text: &str) -> Array {
    let (tokens, mut end, mut is_bracket_open) = (Array::new(), 0, false);
    for token in syntax::tokenize(text) {
        let start = end;
        end += to_utf16_position(&text[token.start..], token.end - token.start);
        let in_window = (is_bracket_open || token.is("[")) && !token.is(";");
        is_bracket_open = in_window && !token.is("]");
        let (kind, value) = (token_kind_name(token.kind), &token.unquoted_text());
        tokens.push(&to_js_value(&Token { kind, span: [start, end], value, in_window }));
    }
    tokens
}

#[wasm_bindgen(js_name = quoteName)]
pub fn quote_name(name: &str) -> String {
    syntax::quote_name(name)
}

/// Parses the duration `text` into milliseconds. Errors name the option `name`.
#[wasm_bindgen(js_name = parseDuration)]
pub fn parse_duration(name: &str, text: &str) -> Result<f64> {
    Duration::parse(name, text).map(Duration::number)
}

/// Each of `streams` is an array of a stream's name and then its columns.
#[wasm_bindgen(js_name = describeQuery)]
pub fn describe_query(text: &str, streams: Array) -> Result<JsValue> {
    let plan = &Plan::new(text, None)?;
    let streams: Vec<_> = streams.iter().map(|list| to_names(list.unchecked_ref())).collect();
    let declared_streams = streams.iter().map(|list| (&*list[0], Some(&list[1..])));
    plan.check_names(&declared_streams.collect::<Vec<_>>())?;
    let grouping = plan.grouping.as_ref();
    let keys = grouping.map_or(&[][..], |grouping| &grouping.keys);
    let mut fields = Vec::new();
    for (window, input) in plan.inputs.iter().enumerate() {
        fields.extend((0..input.fields.len()).map(|index| describe_field_at(plan, window, index)));
    }
    Ok(to_js_value(&Description {
        output: match plan.output {
            OutputMode::Inserted => "istream",
            OutputMode::Deleted => "dstream",
            OutputMode::Relation => "rstream",
        },
        columns: plan
            .column_names
            .iter()
            .zip(&plan.select_items)
            .map(|pair| column(plan, pair))
            .collect(),
        windows: plan.inputs.iter().map(|input| window(plan, input)).collect(),
        fields,
        is_grouped: grouping.is_some(),
        group_by: keys.iter().filter_map(|key| field(plan, key)).collect(),
        r#where: plan.where_span.as_ref().map(|bytes| span(plan, bytes)),
        having: grouping.and_then(|grouping| Some(span(plan, &grouping.having.as_ref()?.span))),
        is_ordered: !plan.order_by.is_empty(),
        limit: plan.limit,
    }))
}

fn token_kind_name(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::Name => "name",
        TokenKind::Keyword => "keyword",
        TokenKind::Function => "function",
        TokenKind::Unit => "unit",
        TokenKind::Number => "number",
        TokenKind::Text => "text",
        TokenKind::Symbol => "symbol",
        TokenKind::Comment => "comment",
        TokenKind::Space => "space",
        TokenKind::Invalid => "invalid",
    }
}

fn to_names(list: &Array) -> Vec<Name> {
    list.iter().map(|name| name.as_string().unwrap_or_default().into()).collect()
}

fn span(plan: &Plan, bytes: &syntax::Span) -> Span {
    [bytes.start, bytes.end].map(|byte| to_utf16_position(&plan.text, byte))
}

fn window<'a>(plan: &'a Plan, input: &'a Input) -> Window<'a> {
    let length = |length_clause: &Option<syntax::LengthLiteral>| {
        length_clause.as_ref().map(|length| Length {
            amount: parse_number(&plan.text[length.amount.clone()]),
            unit: length.unit.clone().map(|unit| &plan.text[unit]),
            value: length.value,
            span: span(plan, &length.span),
            amount_span: span(plan, &length.amount),
        })
    };
    let clause = &input.window;
    Window {
        stream: &input.stream,
        stream_span: span(plan, &input.stream_span),
        alias: &input.alias,
        kind: match clause.kind {
            WindowKind::Rows => "rows",
            WindowKind::Range => "range",
            WindowKind::Now => "now",
            WindowKind::Tumble => "tumble",
            WindowKind::Session => "session",
        },
        span: clause.span.as_ref().map(|bytes| span(plan, bytes)),
        width: length(&clause.size_literal),
        slide: length(&clause.slide_literal),
        closed: if let WindowSize::Range(_, closed) = input.size {
            Some(closed.name())
        } else {
            None
        },
        partition_by: clause.partition_by.iter().map(|key| &*key.name).collect(),
    }
}

fn column<'a>(plan: &'a Plan, (name, item): (&'a Name, &'a Expression)) -> Column<'a> {
    let (argument, call) = match (&plan.grouping, &item.kind) {
        (Some(grouping), &ExpressionKind::ColumnRef { source: GROUP_KEY, index }) => {
            (&grouping.keys[index], None)
        }
        (Some(grouping), &ExpressionKind::ColumnRef { index, .. }) => {
            (&grouping.calls[index].argument, Some(&grouping.calls[index]))
        }
        _ => (item, None),
    };
    let field = field(plan, argument);
    Column {
        name,
        span: span(plan, &item.span),
        kind: match (call, &field) {
            (Some(_), _) => "aggregate",
            (_, Some(_)) => "field",
            _ => "expression",
        },
        aggregate: call.map(|call| &*call.name),
        field,
        is_aggregated: plan.grouping.is_some() && item.sources() & 1 << GROUP_AGGREGATES != 0,
        histogram: match call.map(|call| call.function) {
            Some(AggregateFunction::Histogram { low, high, bins }) => {
                Some(Histogram { low, high, bins })
            }
            _ => None,
        },
    }
}

/// Describes `expression` if it is a plain column reference.
fn field<'a>(plan: &'a Plan, expression: &Expression) -> Option<Field<'a>> {
    let ExpressionKind::ColumnRef { source, index } = expression.kind else { return None };
    Some(describe_field_at(plan, source, index))
}

fn describe_field_at(plan: &Plan, window: usize, index: usize) -> Field<'_> {
    let field = &plan.inputs[window].fields[index];
    Field { window, name: &field.name, span: span(plan, &field.span) }
}
