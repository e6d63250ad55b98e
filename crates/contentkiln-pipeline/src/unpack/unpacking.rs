//! From `.xnb` files to editable ones.

use std::io::Write;
use std::path::{Path, PathBuf};

use contentkiln::Registry;
use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Container, Runtime};

use super::batch::{Batch, Input, slashed, with_suffix};
use super::decode::{Decoded, decode};
use super::forms::{self, Form, Packer};
use super::media::{self, MediaFile};
use super::parts::{Part, Parts};
use super::side::{self, SideFile, fingerprint};
use super::{DataFormat, UnpackOptions};
use crate::{Diagnostic, Pipeline, Progress, Report, Result, files};

impl Pipeline {
    /// Unpacks `.xnb` files, and all that are in folders, keeping their layout. `listener` is called
    /// from the worker threads as files end.
    pub fn unpack(&self, paths: &[PathBuf], options: &UnpackOptions, listener: impl Fn(Progress) + Sync) -> Report {
        let choose = |mut inputs: Vec<Input>, problems: &mut Vec<Diagnostic>| {
            inputs.retain(|input| input.is_named || files::extension(&input.path) == "xnb");
            problems.extend(inputs.is_empty().then(|| Diagnostic::error("there is no .xnb file to unpack")));
            inputs.into_iter().map(|input| (input, ())).collect()
        };
        let work =
            |batch: &Batch, input: &Input, (), warnings: &mut Vec<_>| unpack_file(batch, input, options, warnings);
        Batch::run(self, (paths, &options.output_dir, &options.references), choose, work, listener)
    }
}

struct Unpacked {
    side: SideFile,
    parts: Parts,
    media: Option<String>,
}

fn unpack_file(
    batch: &Batch,
    input: &Input,
    options: &UnpackOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String> {
    let file = files::read(&input.path)?;
    let container = Container::open_within(&file, batch.registry.memory_budget())?;
    let Unpacked { mut side, parts, media } = best_form(container, &batch.registry, options.format, warnings)?;
    let media = media.map_or(Ok(None), |media| MediaFile::beside(input, &media, warnings))?;
    side.media = media.as_ref().map(MediaFile::fingerprint);
    let stem = input.name.with_extension("");
    let main_name = slashed(&with_suffix(&stem, parts.held.first().map_or(side::SUFFIX, |(suffix, _)| suffix)));
    let side_path = batch.claim(&with_suffix(&stem, side::SUFFIX), &input.path)?;
    let earlier_side = SideFile::read(&side_path).ok();
    let earlier = earlier_side.as_ref().map(|earlier| earlier.files.clone()).unwrap_or_default();
    let mut outputs = Vec::new();
    for (suffix, part) in parts.held {
        let (path, bytes) = (batch.claim(&with_suffix(&stem, &suffix), &input.path)?, part.into_bytes()?);
        let own = fingerprint(&[&bytes]);
        if !options.overwrite {
            protect_edit(&path, [Some(&own), earlier.get(&suffix)])?;
        }
        side.files.insert(suffix, own);
        outputs.push((path, bytes));
    }
    let is_side_edited = match &earlier_side {
        Some(earlier) => earlier.has_edit_missing_from(&side)?,
        None => side_path.exists(),
    };
    if is_side_edited && !options.overwrite {
        return Err(edit_would_be_lost(&side_path));
    }
    // What an earlier unpack made and this one does not would take edits that packing never sees.
    let mut stale = Vec::new();
    for (suffix, unedited) in &earlier {
        let path = batch.output_dir.join(with_suffix(&stem, suffix));
        if !side.files.contains_key(suffix) && !suffix.contains(['/', '\\', ':']) && path.is_file() {
            match protect_edit(&path, [Some(unedited), None]) {
                Ok(()) => stale.push(path),
                Err(error) if !options.overwrite => return Err(error),
                Err(_) => {}
            }
        }
    }
    // The side file goes last, so that an unpack that is killed leaves nothing that packs wrongly.
    outputs.push((side_path, side.sealed()?));
    outputs.iter().try_for_each(|(path, bytes)| batch.replacer.replace(path, |file| file.write_all(bytes)))?;
    for path in stale {
        std::fs::remove_file(&path).map_err(|cause| Diagnostic::io("remove", &path, &cause))?;
    }
    media.map_or(Ok(()), |media| media.unpack(batch, options.overwrite, warnings))?;
    Ok(main_name)
}

/// Refuses to replace a file unless it is one that unpacking makes or made.
fn protect_edit(path: &Path, unedited: [Option<&String>; 2]) -> Result<()> {
    if path.exists() && !unedited.contains(&Some(&fingerprint(&[&files::read(path)?]))) {
        return Err(edit_would_be_lost(path));
    }
    Ok(())
}

fn edit_would_be_lost(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} has changes that unpacking would lose", files::shown(path)))
        .with_code("unpack-would-lose-edit")
        .with_hint("unpack into another folder, or pass `--force`")
}

/// The most editable form that packs back to the same payload.
fn best_form(
    container: Container,
    registry: &Registry,
    format: DataFormat,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Unpacked> {
    let readers = container.readers()?;
    let attempt = |document, schema: &Schema, format| {
        let mut parts = Parts::default();
        let media = forms::media_of(&document, schema);
        let form = Form::unpack(document, &container, schema, format, &mut parts)?;
        let mut target = container.target;
        let is_fna_song = media.as_ref().is_some_and(|media| media::is_untagged_song(&container, media));
        target.runtime = if is_fna_song { Runtime::Fna } else { schema.runtime().runtime };
        let side = SideFile::new(&target, readers.clone(), form);
        verify(&side, &parts, schema, &container).map(|()| Unpacked { side, parts, media })
    };
    let reason = match decode(&container, registry)? {
        Decoded::Unread(error) => forms::explain_unknown(error),
        Decoded::Asset(document, schema) => {
            let as_xml = (format == DataFormat::Xml).then(|| attempt(document.clone(), &schema, DataFormat::Xml));
            if let Some(Ok(unpacked)) = as_xml {
                return Ok(unpacked);
            }
            match attempt(document, &schema, DataFormat::Json) {
                Ok(unpacked) => {
                    if let Some(Err(error)) = as_xml {
                        let message = format!("unpacked as JSON, since XML cannot hold it: {}", error.message());
                        warnings.push(Diagnostic::warning(message).with_code("unpack-as-json"));
                    }
                    return Ok(unpacked);
                }
                Err(error) => error,
            }
        }
    };
    let warning = Diagnostic::warning(format!("kept raw, to be packed back unchanged: {}", reason.message()))
        .with_code("unpack-raw");
    warnings.push(reason.hint().into_iter().fold(warning, Diagnostic::with_hint));
    let mut parts = Parts::default();
    parts.add(forms::RAW, Part::Bytes(container.payload.into_owned()));
    let side = SideFile::new(&container.target, Vec::new(), Form::Raw { reason: reason.message().to_owned() });
    Ok(Unpacked { side, parts, media: None })
}

fn verify(side: &SideFile, parts: &Parts, schema: &Schema, original: &Container) -> Result<()> {
    let mut target = side.target()?;
    target.compression = Compression::None;
    let file = side.asset.pack(&mut Packer::new(parts, schema, target, Some(side.readers())))?.to_vec();
    if Container::open(&file)?.payload != original.payload {
        return Err(Diagnostic::error("its editable form would not pack back to the same bytes"));
    }
    Ok(())
}
