//! A segment tree: each inner node combines its two children, so the root combines all leaves and
//! an update takes logarithmic time. For partial aggregates, the rounding error is logarithmic too.

use std::ops::ControlFlow;

#[derive(Clone, Default)]
pub struct SegmentTree<T> {
    /// The root is at 1, and the leaves fill the second half. With no leaves it is empty.
    nodes: Vec<T>,
}

impl<T: Copy> SegmentTree<T> {
    pub fn empty() -> Self {
        Self { nodes: Vec::new() }
    }

    /// Creates a tree of at least `capacity` leaves: `leaves`, followed by copies of `identity`.
    pub fn new(capacity: usize, leaves: &[T], identity: T, combine: impl Fn(T, T) -> T) -> Self {
        let capacity = capacity.next_power_of_two();
        let mut nodes = vec![identity; 2 * capacity];
        nodes[capacity..capacity + leaves.len()].copy_from_slice(leaves);
        for node in (1..capacity).rev() {
            nodes[node] = combine(nodes[2 * node], nodes[2 * node + 1]);
        }
        Self { nodes }
    }

    pub fn leaves(&self) -> &[T] {
        &self.nodes[self.nodes.len() / 2..]
    }

    pub fn root(&self) -> Option<T> {
        self.nodes.get(1).copied()
    }

    /// Visits the index of each leaf under `node` that equals the root, where `combine` selects one of
    /// its arguments. The tree must have leaves.
    pub fn visit_winners(
        &self,
        node: usize,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>
    where
        T: PartialEq,
    {
        match node.checked_sub(self.nodes.len() / 2) {
            _ if self.nodes[node] != self.nodes[1] => ControlFlow::Continue(()),
            Some(leaf) => visit(leaf),
            None => (2 * node..2 * node + 2).try_for_each(|child| self.visit_winners(child, visit)),
        }
    }

    pub fn set(&mut self, leaf: usize, value: T, combine: impl Fn(T, T) -> T) {
        let mut node = self.nodes.len() / 2 + leaf;
        self.nodes[node] = value;
        while node > 1 {
            node /= 2;
            self.nodes[node] = combine(self.nodes[2 * node], self.nodes[2 * node + 1]);
        }
    }
}
