//! Choosing the most editable form that packs back to the same payload.

use std::io::{self, Write};

use contentkiln::xnb::{Compression, Container, Encoded};

use super::parts::Parts;
use super::side::{self, EmbeddedBytes, Form, SideFile};
use super::{DataFormat, HEADER_SIZE, Packer, forms, lenient};
use crate::kind::{AssetFile, Contents, Inspector, RUNTIMES};
use crate::{Diagnostic, Result};

pub(super) struct Unpacked {
    pub(super) side: SideFile,
    pub(super) parts: Parts,
}

/// Fails only if no game would load the file. What has no editable form is kept raw.
pub(super) fn best_form(
    mut file: Vec<u8>,
    inspector: &Inspector,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Unpacked> {
    let (container, wrong_size) = lenient::open(&mut file, inspector)?;
    let original = side::fingerprint_of_asset(&container.target, &container.payload);
    let editable = editable_for_any_runtime(&container, inspector, format, warnings)
        .or_else(|reason| with_trailer(&container, inspector, format, warnings).ok_or(reason));
    let mut unpacked = match (editable, wrong_size) {
        (Ok(unpacked), None) => unpacked,
        (Ok(unpacked), Some(error)) => {
            let message = format!("{}; the asset is whole, and will pack with its true size", error.message());
            warnings.push(Diagnostic::warning(message).with_code("unpack-odd-file"));
            unpacked
        }
        (Err(_), Some(error)) => return Err(error),
        (Err(reason), None) => raw(container, &reason, warnings)?,
    };
    unpacked.side.original = Some(original);
    Ok(unpacked)
}

fn editable_for_any_runtime(
    container: &Container,
    inspector: &Inspector,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Unpacked> {
    let mut failures = Vec::new();
    for runtime in RUNTIMES {
        match editable_form(&inspector.file(container, runtime), inspector, format, warnings) {
            Ok(unpacked) => return Ok(unpacked),
            Err(error) => failures.push((runtime, error)),
        }
    }
    Err(match inspector.read(container)? {
        (Contents::Unsupported(reason), _) => reason,
        (_, file) => {
            let position = failures.iter().position(|(runtime, _)| *runtime == file.runtime);
            failures.swap_remove(position.unwrap_or(0)).1
        }
    })
}

/// The form of an asset that ends before its file does.
fn with_trailer(
    container: &Container,
    inspector: &Inspector,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Unpacked> {
    let (asset, trailer) = lenient::split_trailer(container, inspector)?;
    let mut unpacked = editable_for_any_runtime(&asset, inspector, format, warnings).ok()?;
    unpacked.side.trailer = Some(EmbeddedBytes::new(trailer));
    let warning = Diagnostic::warning(format!("{} bytes are left after the asset, and are kept", trailer.len()))
        .with_code("unpack-odd-file")
        .with_hint("games ignore them, but if the type is a game's own, it may have changed since the file was built");
    warnings.push(warning);
    Some(unpacked)
}

fn raw(container: Container, reason: &Diagnostic, warnings: &mut Vec<Diagnostic>) -> Result<Unpacked> {
    lenient::check_loadable(&container)?;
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
