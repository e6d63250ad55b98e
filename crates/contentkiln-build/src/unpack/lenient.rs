//! What games put up with in an `.xnb` file, though our own reader does not.

use contentkiln::Location;
use contentkiln::xnb::Container;

use super::HEADER_SIZE;
use crate::kind::Inspector;
use crate::{Diagnostic, Result};

/// Opens a file even if its header promises more bytes than it has, which MonoGame and FNA do not check. It is more
/// likely to be cut short, so the error for that is given too.
pub(crate) fn open<'a>(file: &'a mut [u8], inspector: &Inspector) -> Result<(Container<'a>, Option<Diagnostic>)> {
    const SIZE_FIELD: std::ops::Range<usize> = 6..HEADER_SIZE;
    let size = file.len() as u32;
    let promised = file.get(SIZE_FIELD).map(bytemuck::pod_read_unaligned).map(u32::from_le_bytes);
    if promised.is_some_and(|promised| promised > size)
        && let Some(error) = inspector.open(file).err()
    {
        file[SIZE_FIELD].copy_from_slice(&size.to_le_bytes());
        return match inspector.open(file) {
            Ok(container) => Ok((container, Some(error))),
            Err(_) => Err(error),
        };
    }
    Ok((inspector.open(file)?, None))
}

/// The asset alone and the bytes after it, if there are any. A game stops reading when it has its asset.
pub(crate) fn split_trailer<'a>(container: &'a Container, inspector: &Inspector) -> Option<(Container<'a>, &'a [u8])> {
    let error = inspector.read(container).err().filter(|error| error.code() == "xnb-bytes-left")?;
    let Location::Byte { offset } = error.location()? else { return None };
    let (payload, trailer) = container.payload.split_at_checked(offset.checked_sub(HEADER_SIZE)?)?;
    let mut asset: Container = container.clone();
    asset.payload = payload.into();
    Some((asset, trailer))
}

/// Fails if the file is so damaged that no game loads it. Only stock types can show that, since what is known of a
/// game's own may be out of date.
pub(crate) fn check_loadable(container: &Container) -> Result<()> {
    container.readers()?;
    match Inspector::default().read(container) {
        Err(error) if error.code() == "xnb-damaged" => Err(error),
        _ => Ok(()),
    }
}
