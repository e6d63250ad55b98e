//! Game data as JSON, which may have comments and trailing commas. Text in, text out.
//!
//! ```
//! use contentkiln::{Content, json, math::Vector2};
//!
//! #[derive(Content, Debug, PartialEq)]
//! struct Spawn {
//!     name: String,
//!     at: Vector2,
//! }
//!
//! let spawn: Spawn = json::from_str(r#"{ "at": [1, 2.5], /* in any order */ "name": "Gate" }"#)?;
//! assert_eq!(json::from_str::<Spawn>(&json::to_string(&spawn)?)?, spawn);
//! # Ok::<(), contentkiln::Error>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/json-and-ron.md")]
struct Manual;

crate::notation::functions!(crate::notation::Notation::Json);
