//! Describe a type once and get XNB, XnaContent XML, JSON, RON and save games.
//!
//! ```
//! use contentkiln::{Content, math::Color, xml, xnb};
//!
//! #[derive(Content, Debug, PartialEq)]
//! struct Dog {
//!     name: String,
//!     fur: Vec<Color>,
//! }
//!
//! let dog: Dog = xml::from_str(
//!     r#"<XnaContent><Asset Type="Dog"><name>Rex</name><fur>FF804020</fur></Asset></XnaContent>"#,
//! )?;
//! let file = xnb::to_bytes(&dog)?;
//! assert_eq!(xnb::from_bytes::<Dog>(&file)?, dog);
//! # Ok::<(), contentkiln::Error>(())
//! ```

#[cfg(target_endian = "big")]
compile_error!("contentkiln copies little-endian data in bulk and needs a little-endian target");

// Lets the derive's output name this crate from inside it.
extern crate self as contentkiln;

pub mod assets;
mod content;
pub mod convert;
pub mod json;
pub mod manager;
pub mod math;
mod notation;
pub mod ron;
pub mod save;
mod scan;
pub mod schema;
mod walk;
pub mod xml;
pub mod xnb;

pub use content::{Asset, Blob, Content, Document, External, Objects, Pairs, Proxy, Registry, Shared};
pub use contentkiln_derive::{Content, polymorphic};
pub use contentkiln_support::{Error, ErrorKind, Location, MAX_NESTING, MemoryBudget, Result, Severity};
use contentkiln_support::{draft, text};

/// What the derive's output calls. Not part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub use std::boxed::Box;
    pub use std::marker::PhantomData;
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{Err, Ok};

    pub use crate::Result;
    pub use crate::content::open::{self, BaseOf, Polymorphic};
    #[cfg(feature = "serde")]
    pub use crate::content::serde::{Serde, Serializable, require_serde};
    pub use crate::content::{
        AssetName, Codec, Composite, Content, Form, Lacking, Naming, Probe, Proxy, ProxyInside, ProxyNowhere,
        ProxyProbe, Reference, VariantOf, base, check_subclass, class, member, named_numbers, not_a_variant, optional,
        require,
    };
    pub use crate::schema::file::notes::{NoOrder, OrderProbe, note_stored_as, noted};
    pub use crate::schema::place::Place;
    pub use crate::schema::{Schema, Tagging, TypeRef};
    pub use crate::walk::read::{self, Members};
    pub use crate::walk::{Decoder, Encoder, ReadState, write};
    pub use crate::xnb::{DynamicLayout, Layout};
}
