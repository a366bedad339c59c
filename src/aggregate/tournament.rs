//! A tournament tree, which finds the first of a set of indices in an order that the caller defines.

use super::tree::SegmentTree;

const ABSENT: u32 = u32::MAX;

/// Returns true if the first index precedes the second. It must be a strict weak order.
pub type Precedes<'a> = &'a dyn Fn(usize, usize) -> bool;

#[derive(Clone, Default)]
pub struct TournamentTree(SegmentTree<u32>);

impl TournamentTree {
    /// The first of the present indices. Of equal ones, it is the lowest.
    pub fn first(&self) -> Option<usize> {
        self.0.root().filter(|&index| index != ABSENT).map(|index| index as usize)
    }

    /// Adds or removes `index`, in O(log n). Call it whenever the order of `index` has changed.
    pub fn update(&mut self, index: usize, is_present: bool, precedes: Precedes) {
        let select = |left: u32, right: u32| {
            let is_right_first =
                left == ABSENT || right != ABSENT && precedes(right as usize, left as usize);
            if is_right_first { right } else { left }
        };
        if index >= self.0.leaves().len() {
            self.0 = SegmentTree::new(index + 1, self.0.leaves(), ABSENT, select);
        }
        self.0.set(index, if is_present { index as u32 } else { ABSENT }, select);
    }

    /// Lists the first `count` indices in order, in O(`count` log n).
    pub fn list_first(&mut self, count: usize, precedes: Precedes) -> Vec<usize> {
        let mut indices = Vec::new();
        while let Some(index) = self.first().filter(|_| indices.len() < count) {
            indices.push(index);
            self.update(index, false, precedes);
        }
        indices.iter().for_each(|&index| self.update(index, true, precedes));
        indices
    }
}
