//! A count followed by its items, of which most hand-written layouts are made.

use crate::Result;
use crate::xnb::{Reader, Writer};

pub(super) fn read_list<T>(
    input: &mut Reader,
    member: &str,
    read: impl FnMut(&mut Reader) -> Result<T>,
) -> Result<Vec<T>> {
    input.read_count().and_then(|count| input.read_each(count, read)).map_err(|error| error.in_member(member))
}

pub(super) fn write_list<T>(
    out: &mut Writer,
    items: &[T],
    mut write: impl FnMut(&mut Writer, &T) -> Result<()>,
) -> Result<()> {
    out.write_count(items.len())?;
    items.iter().enumerate().try_for_each(|(index, item)| write(out, item).map_err(|error| error.in_item(index)))
}
