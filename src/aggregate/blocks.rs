//! The batch driver: folds over values that are all known in advance.
//!
//! Cut the values into blocks as long as the window. Every window is then a suffix of one block
//! and a prefix of the next:
//!
//! ```text
//! | a b c d | e f g h |
//!       c d   e f          the window that ends at f
//! ```
//!
//! Two blocks are done at a time, one in each half of a [`Pair`].

use super::fold::Fold;
use super::pair::Pair;

pub trait BlockAggregator {
    /// Replaces each of `values`, an even number of blocks, by its window's result. `previous` is
    /// the preceding block: all NaN on the first call, and updated by each call. `is_dense`
    /// guarantees that neither slice contains NaN.
    fn aggregate_blocks(&mut self, previous: &mut [f64], values: &mut [f64], is_dense: bool);
}

pub struct FoldBlockAggregator<F: Fold<Pair>> {
    fold: F,
    suffixes: Vec<F::Partial>,
}

impl<F: Fold<Pair>> FoldBlockAggregator<F> {
    pub fn new(fold: F) -> Self {
        Self { fold, suffixes: Vec::new() }
    }

    fn aggregate_block_pairs<const DENSE: bool>(
        &mut self,
        previous: &mut [f64],
        values: &mut [f64],
    ) {
        let (fold, width) = (self.fold, previous.len());
        let suffixes = &mut self.suffixes[..width];
        for blocks in values.chunks_exact_mut(2 * width) {
            let (first, second) = blocks.split_at_mut(width);
            let second = &mut second[..width];
            let mut state = F::initial_state();
            for index in (1..width).rev() {
                let value = Pair::new(previous[index], first[index]);
                if DENSE && index + 1 < width {
                    fold.lift_non_null(&mut state, value);
                } else {
                    fold.lift_older(&mut state, value);
                }
                suffixes[index - 1] = F::partial(&state);
            }
            let mut state = F::initial_state();
            for index in 0..width {
                previous[index] = second[index];
                let value = Pair::new(first[index], second[index]);
                if DENSE && index > 0 {
                    fold.lift_non_null(&mut state, value);
                } else {
                    fold.lift(&mut state, value);
                }
                let window = F::combine(suffixes[index], F::partial(&state));
                [first[index], second[index]] = fold.lower(window).to_array();
            }
        }
    }
}

impl<F: Fold<Pair>> BlockAggregator for FoldBlockAggregator<F> {
    fn aggregate_blocks(&mut self, previous: &mut [f64], values: &mut [f64], is_dense: bool) {
        self.suffixes.resize(previous.len(), F::empty_partial());
        self.suffixes[previous.len() - 1] = F::empty_partial();
        if is_dense && F::HAS_DENSE_FAST_PATH {
            self.aggregate_block_pairs::<true>(previous, values);
        } else {
            self.aggregate_block_pairs::<false>(previous, values);
        }
    }
}
