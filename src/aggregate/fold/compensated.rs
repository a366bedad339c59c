use crate::aggregate::real::FloatLanes;

/// A running sum that tracks the rounding error of each addition. The compensation is exact unless
/// a term exceeds the sum, and is then off by one rounding of that term. The total error is
/// therefore a few roundings of the sum of magnitudes, for any number of terms.
#[derive(Clone, Copy)]
pub struct CompensatedSum<N> {
    sum: N,
    compensation: N,
}

impl<N: FloatLanes> CompensatedSum<N> {
    pub fn zero() -> Self {
        Self { sum: N::of(0.0), compensation: N::of(0.0) }
    }

    pub fn add(&mut self, term: N) {
        let sum = self.sum + term;
        self.compensation = self.compensation + (self.sum - sum + term);
        self.sum = sum;
    }

    /// The total, which is NaN once a term was infinite.
    pub fn total(self) -> N {
        self.sum + self.compensation
    }

    /// The total with IEEE 754 semantics for infinite terms. After such a term `compensation` is
    /// NaN, so it is replaced by an arbitrary finite number.
    pub fn total_or_infinity(self) -> N {
        self.sum + N::of(f64::MIN).at_least(self.compensation)
    }

    pub fn scale_by(self, factor: N) -> Self {
        Self { sum: self.sum * factor, compensation: self.compensation * factor }
    }
}
