//! From text to tokens, and from preprocessed tokens to a tree that knows nothing of types.

pub(crate) mod ast;
mod declarations;
mod expressions;
mod items;
mod literals;
mod parser;
mod statements;
mod techniques;
pub(crate) mod token;

pub(crate) use parser::{parse, parse_condition};
