//! How large a project may be. Includes, wildcards and lists multiply, so a small one could fill the memory.

use super::{Item, Parameter};
use crate::{Diagnostic, Result};

const MAX_ITEMS: usize = 200_000;
/// Of the items' paths and parameters, which count once for each item that has them.
const MAX_ITEM_BYTES: usize = 256 << 20;
const MAX_PARAMETERS: usize = 256;
const MAX_REFERENCES: usize = 1000;

/// How much of the limits on items is used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    items: usize,
    bytes: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, item: &Item) -> Result<()> {
        let size = |parameter: &Parameter| size_of::<Parameter>() + parameter.name.len() + parameter.value.len();
        self.items += 1;
        self.bytes += item.source.text.len() + item.link.as_ref().map_or(0, String::len);
        self.bytes += item.parameters.iter().map(size).sum::<usize>();
        let limit = match self {
            Self { items, .. } if *items > MAX_ITEMS => format!("{MAX_ITEMS} items"),
            Self { bytes, .. } if *bytes > MAX_ITEM_BYTES => {
                format!("{} MiB of paths and parameters", MAX_ITEM_BYTES >> 20)
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(format!("a project may have {limit}")).with_hint("split it into several projects"))
    }
}

pub(super) fn check_parameters(count: usize) -> Result<()> {
    at_most(count, MAX_PARAMETERS, || format!("an item may have {MAX_PARAMETERS} parameters"))
}

pub(super) fn check_references(count: usize) -> Result<()> {
    at_most(count, MAX_REFERENCES, || format!("a project may have {MAX_REFERENCES} references"))
}

fn at_most(count: usize, limit: usize, message: impl FnOnce() -> String) -> Result<()> {
    if count > limit { Err(Diagnostic::error(message())) } else { Ok(()) }
}
