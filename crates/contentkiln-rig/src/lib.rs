//! Reads, checks, edits and saves Rigs of Rods vehicles without loss.
//!
//! A [`Vehicle`] is the bytes of a file together with the typed rows that the game would read from
//! them. An edit changes the tokens it touches and no other byte.
//!
//! ```
//! use contentkiln_rig::{Vehicle, sections::Globals};
//!
//! let mut vehicle = Vehicle::parse("Cart\nglobals\n; dry, load\n900.0,  50\n");
//! vehicle.edit::<Globals>(0, |globals| globals.load_mass = 75.0)?;
//! assert_eq!(vehicle.as_bytes(), b"Cart\nglobals\n; dry, load\n900.0,  75\n");
//! # Ok::<(), contentkiln::Error>(())
//! ```
//!
//! The reader knows no keyword. Each is a type in [`sections`], registered in a [`Grammar`], and
//! [`section!`] declares more.

mod check;
mod defaults;
mod edit;
mod explain;
mod fields;
mod format;
mod grammar;
mod inventory;
mod keyword;
mod read;
mod resources;
mod rig;
mod row;
pub mod sections;
mod stored;
mod syntax;
mod table;
mod vehicle;

pub use check::{Finding, Fix, Fixes, Severity};
pub use defaults::{BeamDefaults, Defaults, NodeDefaults};
pub use explain::{Column, NodeUses, Takes};
pub use fields::{NodeRange, NodeRef, OptionalNode, Options, RuntimeNode, Value};
pub use grammar::{Grammar, Section};
pub use inventory::Inventory;
pub use resources::{Resource, ResourceKind};
pub use rig::{Rig, RigBeam, RigNode};
pub use row::{Entry, Row};
pub use vehicle::Vehicle;

/// What the author of a [`Section`] works with.
pub mod extend {
    pub use crate::check::Check;
    pub use crate::fields::{Field, Fields, Token, letters};
    pub use crate::keyword::{Count, Keyword};
    pub use crate::read::Context;
    pub use crate::rig::Builder;
    pub use crate::syntax::Split;
}

/// The extensions of vehicle files and of add-on parts.
pub const EXTENSIONS: &[&str] =
    &["truck", "car", "load", "trailer", "airplane", "boat", "train", "fixed", "machine", "addonpart"];

#[cfg(doctest)]
#[doc = include_str!("../../../docs/vehicles.md")]
struct Manual;
