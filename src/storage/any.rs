//! A storage whose model is chosen at run time.

use super::{Circular, Cost, Event, Storage, Transition, Vector};
use crate::error::{Error, Result, error};

/// The name of a storage model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// [`Vector`].
    Vector,
    /// [`Circular`].
    #[default]
    Circular,
}

impl std::str::FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "vector" => Ok(Self::Vector),
            "circular" => Ok(Self::Circular),
            _ => Err(error!(
                Range,
                "unknown-model", "model must be \"circular\" or \"vector\", got \"{name}\"", name
            )),
        }
    }
}

/// A storage of either model, selected at run time.
#[derive(Clone, Debug)]
pub enum AnyStorage<T> {
    /// The vector model.
    Vector(Vector<T>),
    /// The rewritable circular model.
    Circular(Circular<T>),
}

impl<T> AnyStorage<T> {
    /// An empty storage of the given model.
    pub fn new(model: Model, width: usize) -> Result<Self> {
        match model {
            Model::Vector => Vector::new(width).map(Self::Vector),
            Model::Circular => Circular::new(width).map(Self::Circular),
        }
    }
}

macro_rules! delegate {
    ($any:ident.$($call:tt)*) => {
        match $any {
            AnyStorage::Vector(storage) => storage.$($call)*,
            AnyStorage::Circular(storage) => storage.$($call)*,
        }
    };
}

impl<T: Default> Storage<T> for AnyStorage<T> {
    fn width(&self) -> usize {
        delegate!(self.width())
    }

    fn len(&self) -> usize {
        delegate!(self.len())
    }

    fn head(&self) -> usize {
        delegate!(self.head())
    }

    fn cost(&self) -> Cost {
        delegate!(self.cost())
    }

    fn slot_index(&self, rank: usize) -> usize {
        delegate!(self.slot_index(rank))
    }

    // The engine calls it twice for each tuple.
    #[inline]
    fn get(&self, rank: usize) -> Option<&T> {
        delegate!(self.get(rank))
    }

    fn as_slices(&self) -> (&[T], &[T]) {
        delegate!(self.as_slices())
    }

    fn push_observed(&mut self, value: T, observe: impl FnMut(Event<&T>)) {
        delegate!(self.push_observed(value, observe))
    }

    fn push_all(&mut self, values: &[T])
    where
        T: Copy,
    {
        delegate!(self.push_all(values))
    }

    fn evict(&mut self, count: usize) {
        delegate!(self.evict(count))
    }

    fn resize(&mut self, width: usize) -> Result<()> {
        delegate!(self.resize(width))
    }

    fn reserve(&mut self, arrivals: usize) -> Result<()> {
        delegate!(self.reserve(arrivals))
    }

    fn transition(&self, rank: usize) -> Transition {
        delegate!(self.transition(rank))
    }
}
