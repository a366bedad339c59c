//! Maps the query language's numeric aggregates to their implementations.

use super::syntax::NumericFunction;
use crate::aggregate::Aggregate;

impl From<NumericFunction> for Aggregate {
    fn from(function: NumericFunction) -> Self {
        match function {
            NumericFunction::Count => Self::Count,
            NumericFunction::Sum => Self::Sum,
            NumericFunction::Mean => Self::Mean,
            NumericFunction::Min => Self::Min,
            NumericFunction::Max => Self::Max,
            NumericFunction::Variance => Self::Variance,
            NumericFunction::Stddev => Self::Stddev,
            NumericFunction::PopulationVariance => Self::PopulationVariance,
            NumericFunction::PopulationStddev => Self::PopulationStddev,
            NumericFunction::Quantile(p) => Self::Quantile(p),
        }
    }
}
