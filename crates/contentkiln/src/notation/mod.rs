//! What JSON and RON share: values in brackets, and keys that start with `$` for what the brackets cannot say.

mod decode;
mod encode;
mod lexer;
mod outline;
mod primitives;
mod term;

pub(crate) use decode::NotationDecoder;
pub(crate) use encode::NotationEncoder;
pub(crate) use term::Form as TermForm;
#[cfg(feature = "serde")]
pub(crate) use term::SOME;
pub(crate) use term::Term;

use crate::schema::Schema;
use crate::walk::{self, Encoder, Purpose};
use crate::xml::ReadOptions;
use crate::{Asset, Registry, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Json,
    Ron,
}

/// The root's type. It also marks a JSON file as ours.
const ROOT_TYPE: &str = "$kiln";
/// The type of a value that is not of its place's own.
const TYPE: &str = "$type";
/// The data beside any of these keys, unless that is an object's members.
const VALUE: &str = "$value";
/// Names a shared object, and points at one.
const ID: &str = "$id";
const REFERENCE: &str = "$ref";
/// The root, beside a list of the shared objects that are not written where they are used.
const ASSET: &str = "$asset";
const SHARED: &str = "$shared";
/// For editors.
const SCHEMA: &str = "$schema";
const RESERVED: [&str; 8] = [ROOT_TYPE, TYPE, VALUE, ID, REFERENCE, ASSET, SHARED, SCHEMA];

impl Notation {
    pub(crate) fn decode<A: Asset>(self, text: &str, registry: &Registry) -> Result<A> {
        let schema = Schema::new(registry);
        let root = schema.of::<A::Root>();
        let options = ReadOptions { root: Some(root), asset_name: None };
        let open = || NotationDecoder::new(self, text, &schema, &options, Purpose::Source);
        walk::run(open, root, walk::read::asset).map(|(asset, _)| asset)
    }

    pub(crate) fn encode<A: Asset>(self, asset: &A, registry: &Registry) -> Result<String> {
        let schema = Schema::new(registry);
        let mut out = NotationEncoder::new(self, &schema, Purpose::Source);
        walk::write::asset(asset, &mut out as &mut dyn Encoder).map(|()| out.finish())
    }
}

/// The public functions of one notation.
macro_rules! functions {
    ($notation:expr) => {
        /// Reads a document.
        pub fn from_str<A: crate::Asset>(text: &str) -> crate::Result<A> {
            decode(text, &Default::default())
        }

        /// Reads a document in the encoding that its byte order mark names, and otherwise in UTF-8.
        pub fn from_bytes<A: crate::Asset>(file: &[u8]) -> crate::Result<A> {
            from_str(&crate::text::decode(file)?)
        }

        /// Writes a document.
        pub fn to_string<A: crate::Asset>(asset: &A) -> crate::Result<String> {
            encode(asset, &Default::default())
        }

        /// Reads a document, with the subclasses that `registry` knows.
        pub fn decode<A: crate::Asset>(text: &str, registry: &crate::Registry) -> crate::Result<A> {
            $notation.decode(text, registry)
        }

        /// Writes a document, with the subclasses that `registry` knows.
        pub fn encode<A: crate::Asset>(asset: &A, registry: &crate::Registry) -> crate::Result<String> {
            $notation.encode(asset, registry)
        }
    };
}

pub(crate) use functions;
