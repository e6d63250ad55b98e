//! From editable files back to `.xnb` ones.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Encoded, ReaderEntry, Target};

use super::batch::{Batch, Input, slashed, with_suffix};
use super::companion::Companion;
use super::parts::Parts;
use super::side::{self, SideFile};
use super::{PackOptions, Packer, foreign, forms};
use crate::{Diagnostic, Pipeline, Progress, Report, Result, files};

/// Companions of songs and videos, which older side files do not name.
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
        let inspector = self.inspector(&options.references).and_then(|it| it.with_schema(options.schema.as_deref()));
        Batch::run(inspector, (paths, &options.output_dir), assets_among, work, listener)
    }
}

/// One task for each asset, whose input is the file that guides it.
fn assets_among(inputs: Vec<Input>, problems: &mut Vec<Diagnostic>) -> Vec<(Input, Task)> {
    let (mut tasks, mut places, mut strays) = (Vec::new(), HashMap::new(), Vec::new());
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
            Err(error) => strays.push((input.path, error)),
        }
    }
    if !strays.is_empty() || tasks.iter().any(|(_, task)| task.guide == Guide::Defaults) {
        let owned: HashSet<_> =
            tasks.iter().filter_map(|(input, task)| file_named_by(&input.path, task.guide)).collect();
        let is_owned = |path: &Path| owned.contains(&files::folded(&path.to_string_lossy()));
        tasks.retain(|(input, task)| task.guide != Guide::Defaults || !is_owned(&input.path));
        strays.retain(|(path, _)| !is_owned(path));
    }
    for (path, error) in strays {
        problems.push(error.into_warning().with_code("pack-left-out").in_file(path));
    }
    if tasks.is_empty() && !problems.iter().any(Diagnostic::is_error) {
        problems.push(Diagnostic::error("there is nothing to pack"));
    }
    tasks
}

/// The folded path of a file that is part of an asset, whatever its name: a companion, or xnbcli's picture.
fn file_named_by(path: &Path, guide: Guide) -> Option<String> {
    let file = match guide {
        Guide::SideFile => files::absolute(path.parent()?, SideFile::read(path).ok()?.companion?),
        Guide::Xnbcli => foreign::export_of(path)?,
        Guide::Defaults => return None,
    };
    Some(files::folded(&file.to_string_lossy()))
}

fn guide_of(path: &Path) -> Result<(PathBuf, Guide)> {
    if !path.is_file() {
        return Err(Diagnostic::error("there is no such file"));
    }
    if path.to_string_lossy().ends_with(side::SUFFIX) {
        return Ok((path.to_owned(), Guide::SideFile));
    }
    let stem = path.with_extension("");
    if let Some(side) = side_file_of(path) {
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

/// The side file of the asset that a file belongs to. `a.b.png` is part of `a.b`, or else of `a` if that lists it.
fn side_file_of(path: &Path) -> Option<PathBuf> {
    let mut stem = path.with_extension("");
    let mut suffix = format!(".{}", files::extension(path));
    let nearest = with_suffix(&stem, side::SUFFIX);
    if nearest.is_file() {
        return Some(nearest);
    }
    while stem.extension().is_some() {
        suffix = format!(".{}{suffix}", files::extension(&stem));
        stem.set_extension("");
        let side = with_suffix(&stem, side::SUFFIX);
        // A texture that grew has levels that its side file does not list.
        if side.is_file()
            && (is_mipmap(&suffix) || SideFile::read(&side).is_ok_and(|side| side.files.contains_key(&suffix)))
        {
            return Some(side);
        }
    }
    None
}

fn is_mipmap(suffix: &str) -> bool {
    let level = suffix.strip_prefix(".mip").and_then(|rest| rest.rsplit_once('.'));
    level.is_some_and(|(level, _)| level.parse::<u8>().is_ok())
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
    let parts = Parts::on_disk(&stem_of(&input.path));
    let packing = Packing { batch, parts: &parts, options };
    let file = match guide {
        Guide::SideFile => {
            let side = SideFile::read(&input.path)?;
            let (file, companion) =
                packing.run(side.target()?, Some(&side), Some(side.readers()), warnings, |packer| {
                    pack_with_companion(&side, batch, input, packer)
                })?;
            for member in &members {
                if !is_used(member, &stem_of(&input.path), &side, &parts, companion.as_deref()) {
                    warnings.push(left_out(member, &side));
                }
            }
            file
        }
        Guide::Xnbcli => {
            let unpacked = foreign::Xnbcli::read(&parts)?;
            packing.run(unpacked.target(), None, Some(unpacked.readers()), warnings, |packer| unpacked.pack(packer))?
        }
        Guide::Defaults => packing.run(foreign::default_target(), None, None, warnings, |packer| {
            foreign::pack_lone(&files::extension(&input.path), packer)
        })?,
    };
    let name = with_suffix(&stem_of(&input.name), ".xnb");
    // This may be a game's only copy, so it is synced before it replaces the old one.
    batch
        .replacer
        .replace(&batch.claim(&name, &input.path)?, |out| file.write_to(&mut *out).and_then(|()| out.sync_all()))?;
    Ok(slashed(&name))
}

/// What packing an asset needs, whichever file guides it.
struct Packing<'a> {
    batch: &'a Batch,
    parts: &'a Parts,
    options: &'a PackOptions,
}

impl Packing<'_> {
    /// Runs `pack` with a packer for `target`, in the compression that the options ask for.
    fn run<T>(
        &self,
        mut target: Target,
        side: Option<&SideFile>,
        readers: Option<Vec<ReaderEntry>>,
        warnings: &mut Vec<Diagnostic>,
        pack: impl FnOnce(&mut Packer) -> Result<T>,
    ) -> Result<T> {
        match self.options.compression {
            Some(compression) => target.compression = compression,
            None if target.compression == Compression::Brotli => {
                target.compression = Compression::Lz4;
                let warning = Diagnostic::warning("Brotli is not written, so LZ4 is used, which KNI reads too");
                warnings.push(warning.with_code("compression-changed"));
            }
            None => {}
        }
        let schema = Schema::for_target(&self.batch.inspector.registry, &target);
        let mut packer = Packer::new(self.parts, &schema, target, readers);
        packer.side = side;
        let packed = pack(&mut packer)?;
        warnings.append(&mut packer.warnings);
        Ok(packed)
    }
}

/// Packs an asset, and copies its companion if it has one, whose name it gives too.
fn pack_with_companion(
    side: &SideFile,
    batch: &Batch,
    input: &Input,
    packer: &mut Packer,
) -> Result<(Encoded, Option<String>)> {
    let file = forms::pack(&side.asset, &batch.inspector, packer)?;
    let Some(kind) = forms::kind_with_companion(side, &batch.inspector, packer.schema) else { return Ok((file, None)) };
    let bytes = file.to_vec();
    let container = batch.inspector.open(&bytes)?;
    // What its kind cannot read is plain data, as it is for `info`.
    let Ok(asset) = kind.read(&batch.inspector.file(&container, side.target()?.runtime)) else {
        return Ok((file, None));
    };
    let Some(name) = asset.companion() else { return Ok((file, None)) };
    let changed = match Companion::beside(input, &name, &mut packer.warnings)? {
        Some(companion) => companion.pack(asset, batch, packer)?,
        None => None,
    };
    Ok((changed.unwrap_or(file), Some(name)))
}

/// Whether a file that shares an asset's name has a part in it, once the asset is packed.
fn is_used(file: &Path, stem: &Path, side: &SideFile, parts: &Parts, companion: Option<&str>) -> bool {
    let lower_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = lower_name(file);
    let suffix = name.strip_prefix(&lower_name(stem)).unwrap_or_default();
    [side::SUFFIX, ".xnb"].contains(&suffix)
        || side.files.contains_key(suffix)
        || parts.was_read(suffix)
        || companion.is_some_and(|companion| lower_name(companion.as_ref()) == name)
}

/// An edit that was saved in another format must not pass for packed.
fn left_out(file: &Path, side: &SideFile) -> Diagnostic {
    let suffixes: Vec<_> = side.files.keys().filter(|suffix| !is_mipmap(suffix)).map(String::as_str).collect();
    Diagnostic::warning("this is not packed, though it has an asset's name")
        .with_code("pack-file-unused")
        .with_hint(format!("if it holds your edit, save it as the asset's {} file", suffixes.join(" or ")))
        .in_file(file)
}
