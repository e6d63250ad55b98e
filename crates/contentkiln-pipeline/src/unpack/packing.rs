//! From editable files back to `.xnb` ones.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Target};

use super::batch::{Batch, Input, slashed, with_suffix};
use super::forms::Packer;
use super::media::MediaFile;
use super::parts::Parts;
use super::side::{self, SideFile};
use super::{PackOptions, foreign};
use crate::{Diagnostic, Pipeline, Progress, Report, Result, files};

/// Songs and videos bring these along themselves.
const MEDIA: &[&str] = &["m4a", "mp3", "mp4", "ogg", "ogv", "wma", "wmv"];

/// What says how an asset is packed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guide {
    SideFile,
    /// The JSON that xnbcli writes.
    Xnbcli,
    /// A picture or a sound with nothing beside it.
    Defaults,
}

struct Task {
    guide: Guide,
    /// The inputs that belong to the asset by their names.
    members: Vec<PathBuf>,
}

impl Pipeline {
    /// Packs what [`Pipeline::unpack`] or xnbcli unpacked, and lone PNG and WAV files. Naming any one
    /// of an asset's files packs it. `listener` is called from the worker threads as files end.
    pub fn pack(&self, paths: &[PathBuf], options: &PackOptions, listener: impl Fn(Progress) + Sync) -> Report {
        let work = |batch: &Batch, input: &Input, task, warnings: &mut Vec<_>| {
            pack_asset(batch, input, task, options, warnings)
        };
        Batch::run(self, (paths, &options.output_dir, &options.references), assets_among, work, listener)
    }
}

/// One task for each asset, whose input is the file that guides it.
fn assets_among(inputs: Vec<Input>, problems: &mut Vec<Diagnostic>) -> Vec<(Input, Task)> {
    let (mut tasks, mut places) = (Vec::new(), HashMap::new());
    for input in inputs {
        match guide_of(&input.path) {
            Ok((path, guide)) => {
                let place = *places.entry(path.clone()).or_insert(tasks.len());
                if place == tasks.len() {
                    let name = input.name.with_file_name(path.file_name().unwrap_or_default());
                    tasks.push((Input { path, name, is_named: input.is_named }, Task { guide, members: Vec::new() }));
                }
                tasks[place].1.members.push(input.path);
            }
            Err(_) if !input.is_named && MEDIA.contains(&files::extension(&input.path).as_str()) => {}
            Err(error) if input.is_named => problems.push(error.in_file(input.path)),
            Err(error) => problems.push(error.into_warning().with_code("pack-left-out").in_file(input.path)),
        }
    }
    if tasks.iter().any(|(_, task)| task.guide == Guide::Defaults) {
        let unpacked = tasks.iter().filter(|(_, task)| task.guide == Guide::Xnbcli);
        let exports: HashSet<_> = unpacked.filter_map(|(input, _)| foreign::export_of(&input.path)).collect();
        tasks.retain(|(input, _)| !exports.contains(&input.path));
    }
    if tasks.is_empty() && !problems.iter().any(Diagnostic::is_error) {
        problems.push(Diagnostic::error("there is nothing to pack"));
    }
    tasks
}

fn guide_of(path: &Path) -> Result<(PathBuf, Guide)> {
    if !path.is_file() {
        return Err(Diagnostic::error("there is no such file"));
    }
    if path.to_string_lossy().ends_with(side::SUFFIX) {
        return Ok((path.to_owned(), Guide::SideFile));
    }
    let stem = path.with_extension("");
    let is_mip = files::extension(&stem).strip_prefix("mip").is_some_and(|level| level.parse::<u8>().is_ok());
    let owners = [Some(stem.clone()), is_mip.then(|| stem.with_extension(""))];
    if let Some(side) =
        owners.into_iter().flatten().map(|stem| with_suffix(&stem, side::SUFFIX)).find(|side| side.is_file())
    {
        return Ok((side, Guide::SideFile));
    }
    let json = with_suffix(&stem, ".json");
    match files::extension(path).as_str() {
        _ if foreign::is_xnbcli(&json) => Ok((json, Guide::Xnbcli)),
        "png" | "wav" => Ok((path.to_owned(), Guide::Defaults)),
        _ => {
            let side = files::shown(&with_suffix(&stem, side::SUFFIX));
            Err(Diagnostic::error(format!("this is not packed, since {side} is missing"))
                .with_hint("unpack the original .xnb to get it; only PNG and WAV files pack without one"))
        }
    }
}

fn pack_asset(
    batch: &Batch,
    input: &Input,
    Task { guide, members }: Task,
    options: &PackOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String> {
    let stem_of = |path: &Path| match guide {
        Guide::SideFile => path.with_extension("").with_extension(""),
        _ => path.with_extension(""),
    };
    let (schema, parts) = (OnceCell::new(), Parts::on_disk(&stem_of(&input.path)));
    let packer = |mut target: Target, readers| {
        let schema = schema.get_or_init(|| Schema::for_target(&batch.registry, &target));
        target.compression = options.compression.unwrap_or(target.compression);
        let is_brotli = target.compression == Compression::Brotli && options.compression.is_none();
        target.compression = if is_brotli { Compression::Lz4 } else { target.compression };
        let mut packer = Packer::new(&parts, schema, target, readers);
        packer.warnings.extend(is_brotli.then(|| {
            Diagnostic::warning("Brotli is not written, so LZ4 is used, which KNI reads too")
                .with_code("compression-changed")
        }));
        packer
    };
    let mut original_media = None;
    let (mut file, mut packer) = match guide {
        Guide::SideFile => {
            let side = SideFile::read(&input.path)?;
            let mut packer = packer(side.target()?, Some(side.readers()));
            let file = side.asset.pack(&mut packer)?;
            let unused = members.iter().filter(|member| !is_used(member, &stem_of(&input.path), &side, &packer));
            warnings.extend(unused.map(|member| left_out(member, &side)));
            original_media = side.media;
            (file, packer)
        }
        Guide::Xnbcli => {
            let unpacked = foreign::Xnbcli::read(&parts)?;
            let mut packer = packer(unpacked.target(), Some(unpacked.readers()));
            (unpacked.pack(&mut packer)?, packer)
        }
        Guide::Defaults => {
            let mut packer = packer(foreign::default_target(), None);
            (foreign::pack_lone(&files::extension(&input.path), &mut packer)?, packer)
        }
    };
    if let Some(media) = packer.media.take()
        && let Some(media) = MediaFile::beside(input, &media, warnings)?
    {
        file = media.pack(file, original_media.as_deref(), batch, &mut packer)?;
    }
    warnings.append(&mut packer.warnings);
    let name = with_suffix(&stem_of(&input.name), ".xnb");
    // This may be a game's only copy, so it is synced before it replaces the old one.
    batch
        .replacer
        .replace(&batch.claim(&name, &input.path)?, |out| file.write_to(&mut *out).and_then(|()| out.sync_all()))?;
    Ok(slashed(&name))
}

/// Whether a file that shares an asset's name has a part in it, once the asset is packed.
fn is_used(file: &Path, stem: &Path, side: &SideFile, packer: &Packer) -> bool {
    let lower_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = lower_name(file);
    let suffix = name.strip_prefix(&lower_name(stem)).unwrap_or_default();
    [side::SUFFIX, ".xnb"].contains(&suffix)
        || side.files.contains_key(suffix)
        || packer.parts.was_read(suffix)
        || packer.media.as_ref().is_some_and(|media| lower_name(media.as_ref()) == name)
}

/// An edit that was saved in another format must not pass for packed.
fn left_out(file: &Path, side: &SideFile) -> Diagnostic {
    let suffixes: Vec<_> = side.files.keys().filter(|suffix| !suffix.starts_with(".mip")).map(String::as_str).collect();
    Diagnostic::warning("this is not packed, though it has an asset's name")
        .with_code("pack-file-unused")
        .with_hint(format!("if it holds your edit, save it as the asset's {} file", suffixes.join(" or ")))
        .in_file(file)
}
