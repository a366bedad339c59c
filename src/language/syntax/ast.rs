//! The syntax tree. Planning replaces each `Name` and `Aggregate` in an expression with a
//! `ColumnRef`.

use crate::time::{Closed, Duration};
use std::{fmt, sync::Arc};

/// The name of a stream, a window or a column, or some text.
pub type Name = Arc<str>;

/// A byte range in the query text.
pub type Span = std::ops::Range<usize>;

#[derive(Default)]
pub struct Statement {
    pub output: OutputMode,
    /// Empty for `*`.
    pub items: Vec<SelectItem>,
    /// Covers the output mode keyword and the items.
    pub select_span: Span,
    pub sources: Vec<Source>,
    /// The condition of each JOIN.
    pub join_conditions: Vec<Expression>,
    pub filter: Option<Expression>,
    pub group_by: Vec<Expression>,
    pub having: Option<Expression>,
    pub order_by: Vec<SortKey>,
    pub limit: Option<usize>,
}

/// What a report holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OutputMode {
    /// ISTREAM: the rows added since the last report.
    Inserted,
    /// DSTREAM: the rows removed.
    Deleted,
    /// RSTREAM: the whole result.
    #[default]
    Relation,
}

pub struct SelectItem {
    pub expression: Expression,
    pub alias: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct SortKey {
    pub expression: Expression,
    pub is_descending: bool,
}

/// A name and its source span.
#[derive(Clone, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

pub struct Source {
    pub stream: Identifier,
    pub alias: Name,
    pub window: WindowClause,
}

/// A parsed window clause.
#[derive(Clone, Debug)]
pub struct WindowClause {
    pub kind: WindowKind,
    /// The brackets, if there are any.
    pub span: Option<Span>,
    pub size: WindowSize,
    pub slide: Option<Slide>,
    pub size_literal: Option<LengthLiteral>,
    pub slide_literal: Option<LengthLiteral>,
    pub partition_by: Vec<Identifier>,
}

/// The keyword of a window. The `closed` option applies only to RANGE.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowKind {
    Rows,
    Range,
    Now,
    Tumble,
    Session,
}

/// How much of a stream a window holds. `None` is UNBOUNDED.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowSize {
    Rows(Option<usize>),
    Range(Option<Duration>, Closed),
    /// The longest gap within a session.
    Session(Duration),
}

impl WindowSize {
    /// Returns true if tuples ever expire.
    pub fn is_bounded(self) -> bool {
        !matches!(self, Self::Rows(None) | Self::Range(None, _))
    }
}

/// The Δ of `SLIDE Δ`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slide {
    Arrivals(usize),
    Time(Duration),
}

/// A count or duration literal with its source spans, so that a figure can rewrite it.
#[derive(Clone, Debug)]
pub struct LengthLiteral {
    /// The amount and its unit, if it has one.
    pub span: Span,
    pub amount: Span,
    pub unit: Option<Span>,
    /// Milliseconds if it has a unit.
    pub value: f64,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Name(ColumnName),
    Aggregate(Box<AggregateCall>),
    /// Field `index` of the tuple from window `source`. Over a group, the sources are its key and
    /// its aggregates.
    ColumnRef {
        source: usize,
        index: usize,
    },
    /// `window_start` for 0, and `window_end` for 1.
    WindowBound(usize),
    /// Operators of one precedence, left to right. Flat, so that depth follows nesting and not length.
    Chain(Vec<Expression>, Vec<Operator>),
    Function(Function, Vec<Expression>),
    /// A SELECT expression that HAVING or ORDER BY names.
    Shared(Arc<Expression>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Number(f64),
    /// A whole number that would lose digits as a `Number`.
    Integer(i64),
    Text(Name),
}

#[derive(Clone, Debug)]
pub struct ColumnName {
    pub alias: Option<Name>,
    pub column: Identifier,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::Or | Self::And)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Not,
    Negate,
    Abs,
    IsNull,
    In,
    Between,
    Coalesce,
    /// Operands: a number, and optionally the number of decimal places.
    Round,
    Sqrt,
    /// Pairs of a condition and a value, and then the value of ELSE, which is always there.
    Case,
    /// A subject, pairs of a value to match and a result, and then the value of ELSE.
    SimpleCase,
}

#[derive(Clone, Debug)]
pub struct AggregateCall {
    /// The aggregate's name, in lower case.
    pub name: Name,
    pub function: AggregateFunction,
    pub argument: Expression,
}

/// An aggregate of the query language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AggregateFunction {
    /// `count(*)`.
    Rows,
    Numeric(NumericFunction),
    Distinct,
    Frequency,
    Histogram {
        low: f64,
        high: f64,
        bins: usize,
    },
    /// The oldest value that is not missing, of any type.
    First,
    /// The newest value that is not missing.
    Last,
}

/// An aggregate of numbers. The engine computes it with the `Aggregate` of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumericFunction {
    Count,
    Sum,
    Mean,
    Min,
    Max,
    Variance,
    Stddev,
    PopulationVariance,
    PopulationStddev,
    Quantile(f64),
}

impl Expression {
    pub fn operands(&self) -> &[Expression] {
        match &self.kind {
            ExpressionKind::Chain(operands, _) | ExpressionKind::Function(_, operands) => operands,
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expression] {
        match &mut self.kind {
            ExpressionKind::Chain(operands, _) | ExpressionKind::Function(_, operands) => operands,
            _ => &mut [],
        }
    }

    /// Whether the value depends on no column and no window bound.
    pub fn is_constant(&self) -> bool {
        self.sources() == 0
            && self.find(&|kind| matches!(kind, ExpressionKind::WindowBound(_))).is_none()
    }

    /// A bit mask of the `source` of each column reference.
    pub fn sources(&self) -> u64 {
        match &self.kind {
            ExpressionKind::ColumnRef { source, .. } => 1 << source,
            ExpressionKind::Shared(shared) => shared.sources(),
            _ => self.operands().iter().fold(0, |sources, operand| sources | operand.sources()),
        }
    }

    /// Returns the first subexpression that satisfies `predicate`, including aggregate arguments.
    pub fn find(&self, predicate: &dyn Fn(&ExpressionKind) -> bool) -> Option<&Expression> {
        match &self.kind {
            kind if predicate(kind) => Some(self),
            ExpressionKind::Aggregate(call) => call.argument.find(predicate),
            _ => self.operands().iter().find_map(|operand| operand.find(predicate)),
        }
    }

    /// Returns true if the expression contains an aggregate. Valid only before planning.
    pub fn has_aggregate(&self) -> bool {
        self.find(&|kind| matches!(kind, ExpressionKind::Aggregate(_))).is_some()
    }
}

/// The names of a window's start and end.
pub const WINDOW_BOUND_NAMES: [&str; 2] = ["window_start", "window_end"];

impl ColumnName {
    /// The index in [`WINDOW_BOUND_NAMES`], if it is one of them and has no alias.
    pub fn as_window_bound(&self) -> Option<usize> {
        WINDOW_BOUND_NAMES
            .iter()
            .position(|&name| self.alias.is_none() && *name == *self.column.name)
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.alias {
            Some(alias) => write!(formatter, "{alias}.{}", self.column.name),
            None => formatter.write_str(&self.column.name),
        }
    }
}
