//! A C# game's content types, read from its assemblies without .NET.
//!
//! [`Assemblies`] describes them into a [`Schema`](contentkiln::schema::Schema), after which every
//! format of `contentkiln` can read and write them. A C# type's defaults and accessors are compiled
//! code, so [`Assemblies::complete`] interprets that between reading XML and writing XNB.

mod assemblies;
mod complete;
mod describe;
mod library;
mod machine;
mod members;
mod metadata;
mod types;

pub use assemblies::Assemblies;

/// Ends the errors about what only .NET could work out.
const OR_USE_MGCB: &str = "build this file with --fallback-mgcb";

/// Whether an error in reading or completing a file is about something that MGCB could build.
pub fn needs_dotnet(error: &contentkiln::Error) -> bool {
    error.to_string().contains(OR_USE_MGCB)
}
