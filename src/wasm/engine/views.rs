//! Encodes events, statistics and views as the types of `www/lib/engine/types.ts`.

use super::output::{Encode, OutputBuffer};
use super::wire_format;
use crate::query::engine::Field;
use crate::query::{Event, Extent, Stats, StorageView, WindowView};
use crate::storage::Cost;
use crate::tuple::Value;
use crate::{Detail, Error};
use std::sync::Arc;

macro_rules! put_as_number {
    ($($type:ty),*) => {$(
        impl Encode for $type {
            fn encode(&self, output: &mut OutputBuffer) {
                output.write_word(*self as f64);
            }
        }
    )*};
}
put_as_number!(f64, u32, u64, usize);

impl Encode for str {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_text(self.into());
    }
}

impl Encode for Arc<str> {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_text(self.clone());
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, output: &mut OutputBuffer) {
        (**self).encode(output);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, output: &mut OutputBuffer) {
        match self {
            Some(value) => value.encode(output),
            None => output.write_tag(wire_format::NULL),
        }
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_tag_and_count(wire_format::LIST, self.len());
        self.iter().for_each(|item| item.encode(output));
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, output: &mut OutputBuffer) {
        self[..].encode(output);
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, output: &mut OutputBuffer) {
        [&self.0 as &dyn Encode, &self.1].encode(output);
    }
}

/// Encodes the field's name, or `true` for all fields.
impl Encode for Field {
    fn encode(&self, output: &mut OutputBuffer) {
        match self {
            Self::Named(name) => name.encode(output),
            Self::All => output.write_tag(wire_format::TRUE),
        }
    }
}

impl Encode for Detail {
    fn encode(&self, output: &mut OutputBuffer) {
        match self {
            Self::Number(number) => Value::Number(*number).encode(output),
            Self::Integer(integer) => Value::Integer(*integer).encode(output),
            Self::Date(milliseconds) => Value::Date(*milliseconds, 0).encode(output),
            Self::Text(text) => text.encode(output),
            Self::List(items) => items.encode(output),
        }
    }
}

impl Encode for Error {
    fn encode(&self, output: &mut OutputBuffer) {
        let (kind, position) = sliding_window_lab_core::wasm::kind_and_position(self.kind());
        output.write_tag(wire_format::ERROR);
        let parts: [&dyn Encode; 5] =
            [&kind, &self.code(), &self.details(), &self.message(), &position];
        parts.iter().for_each(|part| part.encode(output));
    }
}

impl Encode for Event {
    fn encode(&self, output: &mut OutputBuffer) {
        match self {
            Self::Tuple { tuple, stream, time, arrives } => {
                let kind = if *arrives { "arrive" } else { "hold" };
                output.write_object(&[
                    ("type", &kind),
                    ("tuple", tuple),
                    ("stream", stream),
                    ("time", time),
                ]);
            }
            Self::Window { query, window, tuple, enters, bounds } => {
                let kind = if *enters { "enter" } else { "expire" };
                let [from, to] = bounds.clone().unwrap_or_default();
                let fields: [(_, &dyn Encode); 6] = [
                    ("type", &kind),
                    ("query", query),
                    ("window", window),
                    ("tuple", tuple),
                    ("from", &from),
                    ("to", &to),
                ];
                output.write_object(&fields[..if bounds.is_some() { 6 } else { 4 }]);
            }
            Self::Match { query, tuples, enters } => {
                let kind = if *enters { "match" } else { "unmatch" };
                output.write_object(&[("type", &kind), ("query", query), ("tuples", tuples)]);
            }
        }
    }
}

impl Encode for Cost {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_object(&[("writes", &self.writes), ("moves", &self.moves)]);
    }
}

impl Encode for Stats {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_object(&[
            ("windows", &self.windows),
            ("storages", &self.storages),
            ("tuples", &self.tuples),
            ("held", &self.held),
            ("bytes", &self.bytes),
            ("groups", &self.groups),
            ("refused", &self.refused),
            ("writes", &self.cost.writes),
            ("moves", &self.cost.moves),
        ]);
    }
}

fn extent_fields(extent: &Extent) -> Vec<(&'static str, &dyn Encode)> {
    let Extent { key, edges: [from, to], size, tuples, is_reported } = extent;
    let mut fields: Vec<(_, &dyn Encode)> =
        vec![("from", from), ("to", to), ("size", size), ("tuples", tuples)];
    fields.extend(key.as_ref().map(|key| ("key", key as &dyn Encode)));
    fields.extend(is_reported.map(|is_reported| {
        ("state", if is_reported { &"reported" } else { &"open" } as &dyn Encode)
    }));
    fields
}

impl Encode for Extent {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_object(&extent_fields(self));
    }
}

impl Encode for WindowView {
    fn encode(&self, output: &mut OutputBuffer) {
        let (closed, span) =
            (self.closed.name(), self.width_span.as_ref().map(|span| (span.start, span.end)));
        let own: [(_, &dyn Encode); 11] = [
            ("stream", &self.stream),
            ("alias", &self.alias),
            ("kind", &self.kind),
            ("width", &self.width),
            ("widthSpan", &span),
            ("slide", &self.slide),
            ("closed", &closed),
            ("partitionBy", &self.partition_by),
            ("reported", &self.reported),
            ("sessions", &self.sessions),
            ("retained", &self.retained),
        ];
        output.write_object(&[&own[..], &extent_fields(&self.extent)].concat());
    }
}

impl Encode for StorageView {
    fn encode(&self, output: &mut OutputBuffer) {
        output.write_object(&[
            ("stream", &self.stream),
            ("key", &self.key),
            ("width", &self.width),
            ("head", &self.head),
            ("length", &self.length),
            ("oldest", &self.oldest),
            ("slots", &self.slots),
            ("cost", &self.cost),
        ]);
    }
}
