//! Choosing the most editable form that packs back to the same payload.

use std::io::{self, Write};

use contentkiln::xnb::{Compression, Container, Encoded};

use super::parts::Parts;
use super::side::{Form, SideFile};
use super::{DataFormat, Packer, forms};
use crate::kind::{AssetFile, Contents, Inspector, RUNTIMES};
use crate::{Diagnostic, Result};

pub(super) struct Unpacked {
    pub(super) side: SideFile,
    pub(super) parts: Parts,
}

/// Fails only if the file is damaged. What has no editable form is kept raw.
pub(super) fn best_form(
    container: Container,
    inspector: &Inspector,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Unpacked> {
    let mut failures = Vec::new();
    for runtime in RUNTIMES {
        match editable_form(&inspector.file(&container, runtime), inspector, format, warnings) {
            Ok(unpacked) => return Ok(unpacked),
            Err(error) => failures.push((runtime, error)),
        }
    }
    let reason = match inspector.read(&container)? {
        (Contents::Unsupported(reason), _) => reason,
        (_, file) => {
            let position = failures.iter().position(|(runtime, _)| *runtime == file.runtime);
            failures.swap_remove(position.unwrap_or(0)).1
        }
    };
    let mut warning = Diagnostic::warning(format!("kept raw, to be packed back unchanged: {}", reason.message()));
    if let Some(hint) = reason.hint() {
        warning = warning.with_hint(hint);
    }
    warnings.push(warning.with_code("unpack-raw"));
    let (form, parts) = forms::unpack_raw(container.payload.into_owned(), reason.message());
    Ok(Unpacked { side: SideFile::new(&container.target, Vec::new(), form), parts })
}

fn editable_form(
    file: &AssetFile,
    inspector: &Inspector,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Unpacked> {
    let mut companion = None;
    if let Some(kind) = inspector.kind_of(file)? {
        let asset = kind.read(file)?;
        companion = asset.companion();
        if let Some(form) = forms::unpack_own(kind, asset, file)? {
            return verified(form, companion, file, inspector);
        }
    }
    let as_data = |format| verified(forms::data::unpack(file, format)?, companion.clone(), file, inspector);
    // Packing finds a companion through the asset's type, which the side file has only for JSON.
    if format == DataFormat::Json || companion.is_some() {
        return as_data(DataFormat::Json);
    }
    let error = match as_data(format) {
        Ok(unpacked) => return Ok(unpacked),
        Err(error) => error,
    };
    let unpacked = as_data(DataFormat::Json)?;
    let message =
        format!("unpacked as JSON, since {} cannot hold it: {}", format.name().to_uppercase(), error.message());
    warnings.push(Diagnostic::warning(message).with_code("unpack-as-json"));
    Ok(unpacked)
}

/// Packs a form in memory, and fails unless that gives the file's payload.
fn verified(
    (form, parts): (Form, Parts),
    companion: Option<String>,
    file: &AssetFile,
    inspector: &Inspector,
) -> Result<Unpacked> {
    let mut target = *file.target();
    target.runtime = file.runtime;
    let mut side = SideFile::new(&target, file.container.readers()?, form);
    side.companion = companion;
    if !side.asset.has_original() {
        let mut target = side.target()?;
        target.compression = Compression::None;
        let mut packer = Packer::new(&parts, &file.schema, target, Some(side.readers()));
        packer.side = Some(&side);
        if let Some(format) = DataFormat::named(&side.asset.kind) {
            forms::data::check(format, &packer, file.container)?;
        } else if !has_payload(&forms::pack(&side.asset, inspector, &mut packer)?, &file.container.payload) {
            return Err(Diagnostic::error("its editable form would not pack back to the same bytes"));
        }
    }
    Ok(Unpacked { side, parts })
}

/// Compares an uncompressed file without joining its pieces, which would copy it.
fn has_payload(file: &Encoded, payload: &[u8]) -> bool {
    const HEADER_SIZE: usize = 10;
    file.size() == HEADER_SIZE + payload.len() && file.write_to(Comparer { skip: HEADER_SIZE, rest: payload }).is_ok()
}

/// Fails when what is written, after `skip` bytes, is not `rest`.
struct Comparer<'a> {
    skip: usize,
    rest: &'a [u8],
}

impl Write for Comparer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let skipped = self.skip.min(bytes.len());
        self.skip -= skipped;
        self.rest = self.rest.strip_prefix(&bytes[skipped..]).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
