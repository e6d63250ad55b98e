//! A C# game's content types, read from its assemblies without .NET.
//!
//! [`Assemblies`] describes them into a [`Schema`](contentkiln::schema::Schema), after which every
//! format of `contentkiln` can read and write them. A C# type's defaults and accessors are compiled
//! code, which [`Assemblies::code`] interprets on the way from a source to XNB.

mod assemblies;
mod complete;
pub mod declaration;
mod describe;
mod library;
pub mod loads;
mod machine;
mod members;
mod metadata;
mod schema_file;
mod types;

use contentkiln::{Error, ErrorKind};

pub use assemblies::Assemblies;

/// An error about what only .NET could work out, with `advice` on how to do without.
fn needs_dotnet(message: String, advice: &str) -> Error {
    Error::new(message)
        .with_kind(ErrorKind::NeedsDotnet)
        .with_hint(format!("{advice}, or build this file with --fallback-mgcb"))
}
