//! A C# game's content types, read from its assemblies without .NET.
//!
//! [`Assemblies`] describes them into a [`Schema`](contentkiln::schema::Schema), after which every
//! format of `contentkiln` can read and write them.

mod assemblies;
mod describe;
mod library;
mod members;
mod metadata;
mod types;

pub use assemblies::Assemblies;
