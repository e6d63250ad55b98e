//! A `.sprites` file, which stands for a folder of pictures and may say how its clips are played.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use contentkiln::assets::{SpriteFrame, SpriteStep};
use contentkiln_support::text::clip;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::sprites::{DEFAULT_CLIP, Playback, Sprites};
use super::{SheetSource, SpriteSheetProcessor};
use crate::aseprite::AsepriteImporter;
use crate::json::Fragments;
use crate::packing::Picture;
use crate::texture::{self, TextureImporter};
use crate::{Context, Diagnostic, Importer, Processor, Result, files};

const DEFAULT_MILLISECONDS: u32 = 100;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Description<'a> {
    folder: Option<String>,
    milliseconds: Option<u32>,
    #[serde(borrow)]
    clips: IndexMap<String, &'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ClipDescription<'a> {
    #[serde(borrow)]
    frames: Vec<&'a RawValue>,
    milliseconds: Option<u32>,
    reverse: bool,
    ping_pong: bool,
    repeats: u16,
}

pub(super) struct Folder {
    /// By their frames' names, in the sheet's order.
    pictures: IndexMap<String, PathBuf>,
    clips: IndexMap<String, Clip>,
}

#[derive(Default)]
struct Clip {
    run: Vec<SpriteStep>,
    playback: Playback,
}

pub(super) struct FolderImporter;

impl Importer for FolderImporter {
    const NAME: &str = "KilnSpritesImporter";
    const EXTENSIONS: &[&str] = &["sprites"];
    const DEFAULT_PROCESSOR: &str = SpriteSheetProcessor::NAME;
    type Output = SheetSource;

    fn import(&self, context: &mut Context) -> Result<SheetSource> {
        let text = context.read_source_text()?;
        let json = Fragments(&text);
        let description = if text.trim().is_empty() { Description::default() } else { json.parse(&text)? };
        let wanted = match &description.folder {
            Some(written) => files::absolute(context.source_dir(), written),
            None => context.source().with_extension(""),
        };
        let mut folder = Folder { pictures: list(wanted, context)?, clips: IndexMap::new() };
        let milliseconds = description.milliseconds.unwrap_or(DEFAULT_MILLISECONDS);
        for (frame, name) in (0..).zip(folder.pictures.keys()) {
            if let (clip, Some(_)) = split_number(name) {
                folder.clips.entry(clip.to_owned()).or_default().run.push(SpriteStep { frame, milliseconds });
            }
        }
        for (name, raw) in description.clips {
            let clip = folder.described_clip(&name, raw.get(), milliseconds, json)?;
            folder.clips.insert(name, clip);
        }
        Ok(SheetSource::Folder(folder))
    }
}

impl Folder {
    fn described_clip(&self, name: &str, fragment: &str, usual_milliseconds: u32, json: Fragments) -> Result<Clip> {
        let ClipDescription { frames, milliseconds, reverse, ping_pong, repeats } = json.parse(fragment)?;
        let position = |raw: &RawValue| {
            let name: String = json.parse(raw.get())?;
            self.pictures.get_index_of(&name).map(|position| position as u32).ok_or_else(|| {
                let error = Diagnostic::error(format!("the folder has no picture `{}`", clip(&name)));
                error.suggesting(&name, self.pictures.keys()).at(json.location(raw.get()))
            })
        };
        let frames: Vec<_> = match self.clips.get(name) {
            _ if !frames.is_empty() => frames.into_iter().map(position).collect::<Result<_>>()?,
            Some(numbered) => numbered.run.iter().map(|step| step.frame).collect(),
            None => {
                let error = Diagnostic::error(format!("no pictures are numbered like `{}_1`", clip(name)));
                let error = error.with_hint("list the clip's pictures in `frames`").suggesting(name, self.clips.keys());
                return Err(error.at(json.location(fragment)));
            }
        };
        let milliseconds = milliseconds.unwrap_or(usual_milliseconds);
        let run = frames.into_iter().map(|frame| SpriteStep { frame, milliseconds }).collect();
        Ok(Clip { run, playback: Playback { is_reversed: reverse, is_ping_pong: ping_pong, repeats } })
    }

    pub(super) fn add_to(self, sprites: &mut Sprites, context: &mut Context) -> Result<()> {
        for (name, path) in self.pictures {
            let bitmap = texture::read(&path, context)?.into_bitmap().map_err(|error| error.in_file(&path))?;
            let mut frame = SpriteFrame::default();
            frame.name = name;
            let (width, height) = bitmap.size();
            sprites.add_frame(frame, Picture { width, height, pixels: bitmap.into_pixels() })?;
        }
        self.clips.into_iter().try_for_each(|(name, Clip { run, playback })| sprites.add_clip(name, "", run, playback))
    }
}

/// The pictures at any depth, with `walk_9` before `walk_10`.
fn list(wanted: PathBuf, context: &mut Context) -> Result<IndexMap<String, PathBuf>> {
    let folder = context.folder_on_disk(wanted);
    let frame_name = |path: &Path| files::composed(&files::relative(&folder, &path.with_extension(""))).to_string();
    let mut pictures = IndexMap::<String, PathBuf>::new();
    for path in context.files_under(&folder, TextureImporter::EXTENSIONS) {
        let name = frame_name(&path);
        if let Some(other) = pictures.get(&name) {
            let message =
                format!("{} and {} would both be the frame `{name}`", files::shown(other), files::shown(&path));
            return Err(Diagnostic::error(message).with_hint("move one of them out of the folder"));
        }
        pictures.insert(name, path);
    }
    if pictures.is_empty() {
        let error = Diagnostic::error(format!("there are no pictures in {}", files::shown(&folder)));
        return Err(error.with_code("not-found").with_hint(r#"name their folder, as in {"folder": "art/hero"}"#));
    }
    // Artists keep such a file beside the picture or the numbered pictures that they export from it.
    let exported: HashSet<_> = pictures.keys().flat_map(|name| [name.as_str(), split_number(name).0]).collect();
    let originals = context.files_under(&folder, AsepriteImporter::EXTENSIONS);
    if let Some(path) = originals.iter().find(|path| !exported.contains(frame_name(path).as_str())) {
        let warning = Diagnostic::dropped(format!("Aseprite files such as {} are left out", files::shown(path)));
        context.report(warning.with_hint("export it as pictures of the same name, or build it as a sheet of its own"));
    }
    pictures.sort_by(|one, _, other, _| (split_number(one), one).cmp(&(split_number(other), other)));
    Ok(pictures)
}

/// `walk` and 2 of `walk_02`, `walk2`, `walk/2` or `walk (2)`.
fn split_number(name: &str) -> (&str, Option<u64>) {
    let numbered = name.strip_suffix(')').unwrap_or(name);
    let stem = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match (stem.trim_end_matches(['_', '-', '.', ' ', '/', '(']), numbered[stem.len()..].parse()) {
        (_, Err(_)) => (name, None),
        ("", Ok(number)) => (DEFAULT_CLIP, Some(number)),
        (clip, Ok(number)) => (clip, Some(number)),
    }
}
