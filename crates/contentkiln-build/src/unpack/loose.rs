//! Files that games load with no `.xnb` around them, such as wave banks.
//!
//! `NAME.EXT` unpacks to editable files whose names start with `NAME`, and the side file `NAME.EXT.kiln.json`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln::MemoryBudget;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::batch::{Batch, Done, Input, slashed, with_suffix};
use super::delivery::{History, Packed};
use super::outputs::Outputs;
use super::parts::{Part, Parts};
use super::side::{self, fingerprint};
use super::{PackOptions, UnpackOptions, json, place};
use crate::kind::{Facts, Inspector, catch_panic};
use crate::{Diagnostic, Result, audio, files, stardew};

const FORMATS: [&dyn LooseFormat; 2] = [&audio::xact::WaveBank, &stardew::map::LooseMap];
const FORMAT_VERSION: u32 = 1;

pub(crate) trait LooseFormat {
    fn extension(&self) -> &'static str;

    /// The path, with no extension, of what this editable file would have been unpacked from.
    fn stem_of(&self, part: &Path) -> Option<PathBuf>;

    fn facts(&self, file: &LooseFile) -> Result<Facts>;

    /// All that it means to a game, for `kiln diff`.
    fn outline(&self, file: &LooseFile) -> Result<Json>;

    fn unpack(&self, file: &LooseFile, warnings: &mut Vec<Diagnostic>) -> Result<LooseParts>;

    fn pack(&self, parts: &Parts, kept: &Json, budget: MemoryBudget, warnings: &mut Vec<Diagnostic>)
    -> Result<Vec<u8>>;
}

pub(crate) struct LooseFile<'a> {
    pub(crate) path: &'a Path,
    pub(crate) bytes: &'a [u8],
    pub(crate) budget: MemoryBudget,
}

pub(crate) struct LooseParts {
    /// By their suffixes. One that starts with a slash is in a folder.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// For the side file.
    pub(crate) kept: Json,
}

/// A stored format, with the fields of an asset's side file that apply.
#[derive(Serialize, Deserialize)]
struct SideFile {
    format_version: u32,
    name: String,
    original: String,
    files: BTreeMap<String, String>,
    kept: Json,
}

impl SideFile {
    fn read(path: &Path) -> Result<Self> {
        match json::parse(&files::read_text(path)?).map_err(|error| error.in_file(path))? {
            side @ Self { format_version: FORMAT_VERSION, .. } => Ok(side),
            Self { format_version, .. } => Err(side::unknown_version(format_version).in_file(path)),
        }
    }
}

pub(super) fn format_of(path: &Path) -> Option<&'static dyn LooseFormat> {
    FORMATS.into_iter().find(|format| format.extension() == files::extension(path))
}

/// What a side file's name says was unpacked.
pub(super) fn file_described_by(side_file: &Path) -> PathBuf {
    side_file.with_extension("").with_extension("")
}

/// `a.tbin.xnb` has a side file of the same name as `a.tbin`, so the name alone does not tell.
pub(super) fn is_side_file(path: &Path) -> bool {
    format_of(&file_described_by(path)).is_some() && path.is_file() && side::SideFile::read(path).is_err()
}

/// The side file of the loose file that `part` is, or is an editable file of.
pub(super) fn side_file_of(part: &Path) -> Option<PathBuf> {
    let own = format_of(part).map(|format| side_file_name(format, &part.with_extension("")));
    let beside = |format: &dyn LooseFormat| Some(side_file_name(format, &format.stem_of(part)?));
    own.into_iter().chain(FORMATS.into_iter().filter_map(beside)).find(|side_file| is_side_file(side_file))
}

fn side_file_name(format: &dyn LooseFormat, stem: &Path) -> PathBuf {
    with_suffix(stem, &format!(".{}{}", format.extension(), side::SUFFIX))
}

impl Inspector {
    /// Describes a file that games load with no `.xnb` around it: an XACT wave bank, or a tBIN map. `None` if its name
    /// says that it is neither.
    pub fn loose_facts(&self, path: &Path, bytes: &[u8]) -> Option<Result<Facts>> {
        let file = LooseFile { path, bytes, budget: self.registry.memory_budget() };
        format_of(path).map(|format| catch_panic(|| format.facts(&file)))
    }

    /// What `kiln diff` compares of such a file, if it can be read.
    pub(crate) fn loose_outline(&self, path: &Path, bytes: &[u8]) -> Option<Json> {
        format_of(path)?.outline(&LooseFile { path, bytes, budget: self.registry.memory_budget() }).ok()
    }
}

pub(super) fn unpack(
    format: &dyn LooseFormat,
    (batch, options): (&Batch, &UnpackOptions),
    input: &Input,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Done> {
    let bytes = files::read(&input.path)?;
    let file = LooseFile { path: &input.path, bytes: &bytes, budget: batch.inspector.registry.memory_budget() };
    let (parts, kept) = match verified(format, &file, warnings) {
        Ok(unpacked) => unpacked,
        // The game's folder has it as it is, so one that was not asked for by name loses nothing.
        Err(error) if !input.is_named => {
            warnings.push(error.into_warning().with_code("unpack-left-out"));
            return Ok(Done { name: input.name.clone(), left_because: Some("it has no editable form") });
        }
        Err(error) => return Err(error),
    };

    let stem = input.name.with_extension("");
    let side_name = side_file_name(format, &stem);
    let side_path = batch.claim(&side_name, &input.path)?;
    let earlier = SideFile::read(&side_path).map(|earlier| earlier.files).unwrap_or_default();
    let main_name = parts.held.first().map_or(side_name, |(suffix, _)| with_suffix(&stem, suffix));
    let outputs = Outputs::plan(input, parts, &earlier, (batch, options))?;
    let (name, original, files) = (slashed(&stem), fingerprint(&[&bytes]), outputs.fingerprints.clone());
    let side = SideFile { format_version: FORMAT_VERSION, name, original, files, kept };
    outputs.write((side_path, json::pretty(&side)?), batch)?;
    Ok(Done::written(main_name))
}

/// Unpacks a file, and fails unless packing that gives the file again.
fn verified(format: &dyn LooseFormat, file: &LooseFile, warnings: &mut Vec<Diagnostic>) -> Result<(Parts, Json)> {
    let LooseParts { files, kept } = format.unpack(file, warnings)?;
    let mut parts = Parts::default();
    for (suffix, bytes) in files {
        parts.add(&suffix, Part::Bytes(bytes));
    }
    let cause = match format.pack(&parts, &kept, file.budget, &mut Vec::new()) {
        Ok(packed) if packed == file.bytes => return Ok((parts, kept)),
        Ok(_) => String::new(),
        Err(error) => format!(": {}", error.message()),
    };
    Err(Diagnostic::error(format!("its editable form would not pack back to the same bytes{cause}")))
}

/// Packs what the side file `input` describes to `output`, and gives the reason if nothing was written.
pub(super) fn pack(
    (input, members): (&Input, &[PathBuf]),
    parts: &Parts,
    output: &Path,
    (batch, options): (&Batch, &PackOptions),
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<&'static str>> {
    let format = format_of(&file_described_by(&input.path)).expect("the side file was found by its format");
    let side = SideFile::read(&input.path)?;
    let packed = Packed::File(format.pack(parts, &side.kept, batch.inspector.registry.memory_budget(), warnings)?);

    let mut sources = vec![input.path.clone()];
    sources.extend(parts.suffixes_read().iter().map(|suffix| parts.path(suffix)));
    let mut known: HashSet<_> = sources.iter().cloned().collect();
    known.extend(side.files.keys().map(|suffix| parts.path(suffix)).chain([output.to_owned()]));
    let is_original = |file: &Path| side::fingerprint_of_file(file).is_ok_and(|own| own == side.original);
    for member in members.iter().filter(|member| !known.contains(*member) && !is_original(member)) {
        let warning = Diagnostic::warning("this is not packed, since nothing that was unpacked has its name");
        let hint =
            "if it holds your edit, save it with the name and in the format of the unpacked file that it replaces";
        warnings.push(warning.with_code("pack-file-unused").with_hint(hint).in_file(member));
    }
    let has_own_name = place::without_ending(&output.with_extension(""), side.name.as_ref()).is_some();
    let is_unedited = has_own_name && packed.fingerprint() == side.original;
    packed.deliver(output, &History { is_unedited, original: Some(side.original), sources }, (batch, options), warnings)
}
