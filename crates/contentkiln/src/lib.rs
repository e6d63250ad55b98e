//! Describe a type once and get XNB, XnaContent XML and save games.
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
pub mod manager;
pub mod math;
mod nesting;
pub mod save;
pub mod schema;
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
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{Err, Ok};

    pub use crate::Result;
    pub use crate::content::open::{self, BaseOf, Polymorphic};
    pub use crate::content::{
        AssetName, Composite, Content, Form, FromValue, Members, Naming, NoDefault, Probe, Proxy, Reference, ToValue,
        VariantOf, base, class, member, named_numbers, needs_tag, not_a_variant, subclass,
    };
    pub use crate::schema::{Schema, Tagging, TypeRef, Value};
    pub use crate::xml::direct::{Direct, Listed};
    pub use crate::xnb::{DynamicLayout, Layout, Reader, Writer};
    pub use contentkiln_support::Step;
}
