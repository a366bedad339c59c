//! What an arrival costs and does, as plain data.

/// Counts of slot operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Arriving values written to a slot.
    pub writes: u64,
    /// Stored values copied from one slot to another.
    pub moves: u64,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.writes += other.writes;
        self.moves += other.moves;
    }
}

/// One step of a push. Events occur in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<T> {
    /// The oldest value is evicted.
    Evict {
        /// The evicted value's slot.
        slot: usize,
        /// The value.
        value: T,
    },
    /// A range of values is copied, lowest slot first. It costs `count` moves.
    Move {
        /// The first source slot.
        from: usize,
        /// The first destination slot.
        to: usize,
        /// The number of values copied.
        count: usize,
    },
    /// The arriving value is stored.
    Write {
        /// The destination slot.
        slot: usize,
        /// The value.
        value: T,
    },
    /// The pointers take their new values.
    Advance {
        /// The slot of the next write.
        head: usize,
        /// How many values are held.
        length: usize,
    },
}

impl<T: Clone> Event<&T> {
    /// The same event, owning its value.
    pub fn cloned(self) -> Event<T> {
        match self {
            Self::Evict { slot, value } => Event::Evict { slot, value: value.clone() },
            Self::Move { from, to, count } => Event::Move { from, to, count },
            Self::Write { slot, value } => Event::Write { slot, value: value.clone() },
            Self::Advance { head, length } => Event::Advance { head, length },
        }
    }
}

/// A full storage copies its values to more slots, oldest first, from slot 0 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    /// The new number of slots.
    pub width: usize,
    /// The old slot of the oldest value. The others followed it, wrapping round.
    pub from: usize,
    /// How many values were copied. It costs that many moves.
    pub count: usize,
}

/// `P(i) = <length, head, i>`: the state of the value in one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    /// How many values the storage holds.
    pub length: usize,
    /// The slot of the next write.
    pub head: usize,
    /// The value's slot, `i`.
    pub slot: usize,
}

/// The row of the transition table that applies to a stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The value keeps its slot.
    Stay,
    /// The value moves down one slot.
    Shift,
    /// The value is evicted.
    Leave,
}

/// One application of the transition function `f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// The rule that applies.
    pub rule: Rule,
    /// The new configuration, or `None` for `nil`.
    pub to: Option<Configuration>,
}

impl Transition {
    pub(super) const LEAVE: Self = Self { rule: Rule::Leave, to: None };
}
