//! From editable files back to `.xnb` ones.

use std::path::{Path, PathBuf};

use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Encoded, ReaderEntry, Target};

use super::batch::{Batch, Done, Input};
use super::companion::Companion;
use super::delivery::{History, Packed};
use super::parts::Parts;
use super::side::{self, SideFile};
use super::tasks::{self, Guide, Task, is_mipmap, is_page};
use super::{HEADER_SIZE, PackOptions, Packer, edits, foreign, forms, loose, save};
use crate::{Diagnostic, Pipeline, Progress, Report, Result};

impl Pipeline {
    /// Packs what [`Pipeline::unpack`], xnbcli or StardewXnbHack unpacked, and lone PNG and WAV files.
    /// Naming any one of an asset's files packs it, into the folder that it was unpacked from.
    /// An asset that is not written, because the output has it already or because it was not edited, ends as
    /// [`Outcome::Current`](crate::Outcome::Current).
    /// `listener` is called from the worker threads as files end.
    pub fn pack(&self, paths: &[PathBuf], options: &PackOptions, listener: impl Fn(Progress) + Sync) -> Report {
        let work = |batch: &Batch, input: &Input, task: Task, warnings: &mut Vec<_>| {
            let parts = Parts::on_disk(&task.guide.stem_of(&input.path));
            let side = (task.guide == Guide::SideFile).then(|| SideFile::read(&input.path)).transpose()?;
            let name = match side.as_ref().and_then(save::extension) {
                Some(extension) => task.output.with_extension(extension),
                None => task.output.clone(),
            };
            let path = batch.claim(&name, &input.path)?;
            let left_because = Packing { batch, options, input, parts, path }.run(&task, side, warnings)?;
            Ok(Done { name, left_because })
        };
        let inspector = self.inspector(&options.references).and_then(|it| it.with_schema(options.schema.as_deref()));
        Batch::run(inspector, (paths, &options.output_dir), tasks::plan, work, listener)
    }
}

/// What packing an asset needs, whichever file guides it.
struct Packing<'a> {
    batch: &'a Batch,
    options: &'a PackOptions,
    input: &'a Input,
    parts: Parts,
    /// Of the output.
    path: PathBuf,
}

impl Packing<'_> {
    /// Gives the reason why nothing was written, if nothing was.
    fn run(&self, task: &Task, side: Option<SideFile>, warnings: &mut Vec<Diagnostic>) -> Result<Option<&'static str>> {
        let (target, file) = match (side, task.guide) {
            (Some(side), _) if side.asset.kind == save::KIND => {
                return self.run_for_save(side, &task.members, warnings);
            }
            (Some(side), _) => return self.run_with_side_file(side, &task.members, warnings),
            (None, Guide::Xnbcli) => {
                let unpacked = foreign::Xnbcli::read(&self.parts)?;
                let (target, readers) = (unpacked.target(), Some(unpacked.readers()));
                (target, self.with_packer(target, readers, None, warnings, |packer| unpacked.pack(packer))?)
            }
            (None, Guide::Loose) => {
                let (from, run) = ((self.input, &task.members[..]), (self.batch, self.options));
                return loose::pack(from, &self.parts, &self.path, run, warnings);
            }
            (None, _) => {
                let lone = foreign::Lone::new(&self.input.path, &self.path)?;
                (
                    lone.target,
                    self.with_packer(lone.target, lone.readers.clone(), None, warnings, |packer| lone.pack(packer))?,
                )
            }
        };
        let packed = self.packed(target, payload_of(&file));
        packed.deliver(&self.path, &History::default(), (self.batch, self.options), warnings)
    }

    fn run_for_save(
        &self,
        side: SideFile,
        members: &[PathBuf],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'static str>> {
        let packed = Packed::File(self.with_packer(side.target()?, None, Some(&side), warnings, save::pack)?);
        let is_other = |file: &&PathBuf| file.file_name() != self.path.file_name() && !self.is_used(file, &side, None);
        warnings.extend(members.iter().filter(is_other).map(|file| left_out(file, &side)));
        let mut sources = vec![self.input.path.clone()];
        sources.extend(side.files.keys().map(|suffix| self.parts.path(suffix)));
        let history =
            History { is_unedited: side.original == Some(packed.fingerprint()), original: side.original, sources };
        packed.deliver(&self.path, &history, (self.batch, self.options), warnings)
    }

    fn run_with_side_file(
        &self,
        side: SideFile,
        members: &[PathBuf],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'static str>> {
        let target = side.target()?;
        let (mut payload, companion, has_followed_companion) =
            self.with_packer(target, Some(side.readers()), Some(&side), warnings, |packer| {
                let file = forms::pack(&side.asset, &self.batch.inspector, packer)?;
                let (companion, changed) = self.companion_of(&file, &side, packer)?;
                let has_followed = changed.as_ref().is_some_and(|changed| changed.to_vec() != file.to_vec());
                Ok((payload_of(&changed.unwrap_or(file)), companion, has_followed))
            })?;
        if let Some(trailer) = &side.trailer {
            payload.extend(trailer.bytes_within(self.batch.inspector.registry.memory_budget())?);
        }
        let unused = members.iter().filter(|file| !self.is_used(file, &side, companion.as_ref()));
        warnings.extend(unused.map(|file| left_out(file, &side)));

        let (packed, is_copy) = (self.packed(target, payload), edits::is_copy(&side, &self.path));
        let is_edited =
            is_copy || has_followed_companion || edits::is_edited(&side, &self.parts, &packed.fingerprint())?;
        let mut sources = vec![self.input.path.clone()];
        sources.extend(side.files.keys().map(|suffix| self.parts.path(suffix)));
        let mut is_companion_written = false;
        if let Some(companion) = companion {
            sources.push(companion.source.clone());
            let is_same_file = !is_copy && side.companion.as_ref().is_none_or(|name| *name == companion.media);
            let original = (self.input.path.as_path(), side.media.clone().filter(|_| is_same_file));
            is_companion_written = companion.deliver(original, (self.batch, self.options), warnings)?.is_none();
        }
        let history = History { is_unedited: !is_edited, original: side.original, sources };
        let left_because = packed.deliver(&self.path, &history, (self.batch, self.options), warnings)?;
        Ok(left_because.filter(|_| !is_companion_written))
    }

    /// Runs `pack` with a packer for `target`, but with no compression: the file may not have to be written.
    fn with_packer<T>(
        &self,
        mut target: Target,
        readers: Option<Vec<ReaderEntry>>,
        side: Option<&SideFile>,
        warnings: &mut Vec<Diagnostic>,
        pack: impl FnOnce(&mut Packer) -> Result<T>,
    ) -> Result<T> {
        target.compression = Compression::None;
        let schema = Schema::for_target(&self.batch.inspector.registry, &target);
        let mut packer = Packer::new(&self.parts, &schema, target, readers);
        packer.side = side;
        let packed = pack(&mut packer)?;
        warnings.append(&mut packer.warnings);
        Ok(packed)
    }

    fn packed(&self, mut target: Target, payload: Vec<u8>) -> Packed {
        target.compression = self.options.compression.unwrap_or(target.compression);
        Packed::Asset { target, payload }
    }

    /// The companion of a packed asset if it has one, and the asset again if it has been brought in line with that.
    fn companion_of(
        &self,
        file: &Encoded,
        side: &SideFile,
        packer: &mut Packer,
    ) -> Result<(Option<Companion>, Option<Encoded>)> {
        let inspector = &self.batch.inspector;
        let Some(kind) = forms::kind_with_companion(side, inspector, packer.schema) else { return Ok((None, None)) };
        let bytes = file.to_vec();
        let container = inspector.open(&bytes)?;
        // What its kind cannot read is plain data, as it is for `info`.
        if let Ok(asset) = kind.read(&inspector.file(&container, side.target()?.runtime))
            && let Some(name) = asset.companion()
            && let Some(mut companion) = Companion::beside(self.input, &name, &mut packer.warnings)?
        {
            let changed = companion.convert(asset, packer)?;
            return Ok((Some(companion), changed));
        }
        Ok((None, None))
    }

    /// Whether a file that shares the asset's name has a part in it, once the asset is packed.
    fn is_used(&self, file: &Path, side: &SideFile, companion: Option<&Companion>) -> bool {
        let lower_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = lower_name(file);
        let suffix = name.strip_prefix(&lower_name(&Guide::SideFile.stem_of(&self.input.path))).unwrap_or_default();
        [side::SUFFIX, ".xnb"].contains(&suffix)
            || side.files.contains_key(suffix)
            || self.parts.was_read(suffix)
            || companion.is_some_and(|companion| lower_name(&companion.source) == name)
    }
}

fn payload_of(uncompressed: &Encoded) -> Vec<u8> {
    let mut file = uncompressed.to_vec();
    file.drain(..HEADER_SIZE);
    file
}

/// An edit that was saved in another format must not pass for packed.
fn left_out(file: &Path, side: &SideFile) -> Diagnostic {
    let warning = Diagnostic::warning("this is not packed, though it has an asset's name");
    let hint = if side.files.keys().any(|suffix| is_page(suffix)) {
        "if it holds your edit, save it as a .pageN.png file, whose number `pages` in the .json file must list".into()
    } else {
        let suffixes: Vec<_> = side.files.keys().filter(|suffix| !is_mipmap(suffix)).map(String::as_str).collect();
        format!("if it holds your edit, save it as the asset's {} file", suffixes.join(" or "))
    };
    warning.with_code("pack-file-unused").with_hint(hint).in_file(file)
}
