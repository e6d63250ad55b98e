//! What every generator of C# needs.

mod code;
mod tokens;
mod types;

pub(crate) use code::Code;
pub(crate) use tokens::{Names, comment_text, identifier, is_identifier, namespace, string};
pub(crate) use types::{Type, label};
