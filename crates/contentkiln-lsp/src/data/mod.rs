//! Game data: from the way to the cursor in a file, through the schema, to what may stand there.

mod comments;
pub(crate) mod notation;
mod tokens;
mod types;
pub(crate) mod xml;
