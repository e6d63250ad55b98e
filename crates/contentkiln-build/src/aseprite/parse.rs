//! From a file's chunks to its layers, frames, tags and slices.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use contentkiln::MemoryBudget;
use contentkiln::assets::SpriteSlice;
use contentkiln_support::text::clip;

use super::blend::{Blend, product};
use super::cel::{Cel, Depth, Image, Tileset};
use super::layout::{Values, split_frames};
use super::{Aseprite, Frame, Layer, Pixel, Tag};
use crate::cursor::Cursor;
use crate::texture::pixel_count;
use crate::{Context, Result};

const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_HAVE_OPACITY: u32 = 2;

pub(super) fn file(file: &[u8], context: &mut Context) -> Result<Aseprite> {
    let mut budget = context.registry().memory_budget().for_input(file.len());
    let (mut header, frames) = split_frames(file)?;
    let start = header;
    let size = header.sides()?.map(|side| side as u32);
    let pixels = pixel_count(size[0], size[1]).map_err(|error| error.moved_to(start.location()))?;
    start.charge(&[pixels, size_of::<Pixel>()], &mut budget)?;
    let (bits, flags, usual_milliseconds) = (header.u16()?, header.u32()?, header.u16()?);
    let depth = match (bits, header.skip(8)?.u8()?) {
        (32, _) => Depth::Color,
        (16, _) => Depth::Gray,
        (8, transparent) => Depth::Indexed { transparent },
        _ => return Err(start.damaged(format!("Aseprite has no pixels of {bits} bits"))),
    };
    if frames.is_empty() {
        return Err(start.damaged("the file has no frames"));
    }

    let (layers, tags, slices, groups, tilesets) = Default::default();
    let mut parser = Parser {
        file: Aseprite { size, depth, layers, frames: Vec::new(), tags, slices },
        frame_count: frames.len(),
        flags,
        groups,
        tilesets,
        palette: Rc::new([[0; 4]; 256]),
        has_new_palette: false,
        owner: Owner::Other,
        budget,
        context,
    };
    if matches!(header.skip(5)?.array()?, [width, height] if width != height && width != 0 && height != 0) {
        parser.drops("the pixels are made square".to_owned(), header);
    }
    for frame in frames {
        parser.frame(frame, usual_milliseconds)?;
    }
    Ok(parser.file)
}

struct Parser<'a, 'b> {
    file: Aseprite,
    frame_count: usize,
    flags: u32,
    /// The groups that the next layer may be in, the outermost first.
    groups: Vec<usize>,
    tilesets: HashMap<u32, Tileset>,
    palette: Rc<[Pixel; 256]>,
    /// Such a file repeats its palette in the old form, which has no alpha.
    has_new_palette: bool,
    owner: Owner,
    budget: MemoryBudget,
    context: &'a mut Context<'b>,
}

/// What the next chunk of user data belongs to.
enum Owner {
    /// The latest frame's cel of this layer.
    Cel(usize),
    /// Each has a chunk, in order.
    Tags(Range<usize>),
    Slice,
    Other,
}

impl Parser<'_, '_> {
    fn drops(&mut self, message: String, place: Cursor) {
        self.context.warn_of_dropped(message, |warning| warning.at(place.location()));
    }

    fn frame(&mut self, mut input: Cursor, usual_milliseconds: u16) -> Result<()> {
        let (old_count, milliseconds, count) = (input.u16()?, input.u16()?, input.skip(2)?.u32()?);
        let milliseconds = if milliseconds == 0 { usual_milliseconds } else { milliseconds }.into();
        let mut frame = Frame { milliseconds, cels: BTreeMap::new(), palette: self.palette.clone() };
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            self.chunk(input.sized_part()?, &mut frame)?;
        }
        self.file.frames.push(Frame { palette: self.palette.clone(), ..frame });
        Ok(())
    }

    fn chunk(&mut self, mut input: Cursor, frame: &mut Frame) -> Result<()> {
        let (start, kind) = (input, input.u16()?);
        if !matches!(kind, 0x2006 | 0x2020) {
            self.owner = Owner::Other;
        }
        match kind {
            0x0004 if !self.has_new_palette => self.old_palette(input, 255)?,
            0x0011 if !self.has_new_palette => self.old_palette(input, 63)?,
            0x2004 => self.layer(input)?,
            0x2005 => self.cel(input, frame)?,
            0x2018 => self.tags(input)?,
            0x2019 => self.palette(input)?,
            0x2020 => self.user_data(input, frame)?,
            0x2022 => self.slice(input)?,
            0x2023 => self.tilesets.extend([Tileset::read(input, self.file.depth, &mut self.budget)?]),
            // A reference layer's bounds, the colour profile, linked files and selections change no exported pixel.
            0x0004 | 0x0011 | 0x2006..=0x2008 | 0x2016 | 0x2017 => {}
            _ => self.drops(format!("chunks of the unknown type {kind:#06X} are left out"), start),
        }
        Ok(())
    }

    fn old_palette(&mut self, mut input: Cursor, full: u32) -> Result<()> {
        let (palette, mut index) = (Rc::make_mut(&mut self.palette), 0);
        for _ in 0..input.u16()? {
            index += usize::from(input.u8()?);
            // 0 stands for 256.
            for _ in 0..=input.u8()?.wrapping_sub(1) {
                let [red, green, blue] = input.array()?.map(|channel| (u32::from(channel) * 255 / full).min(255) as u8);
                if let Some(entry) = palette.get_mut(index) {
                    *entry = [red, green, blue, 255];
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut input: Cursor) -> Result<()> {
        let (first, last) = (input.skip(4)?.u32()?, input.u32()?);
        input.skip(8)?;
        // No pixel can refer to the later ones.
        for index in first..=last.min(255) {
            let has_name = input.u16()? & 1 != 0;
            Rc::make_mut(&mut self.palette)[index as usize] = input.array()?;
            if has_name {
                input.string()?;
            }
        }
        self.has_new_palette = true;
        Ok(())
    }

    fn layer(&mut self, mut input: Cursor) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let start = input;
        let (flags, kind, level) = (input.u16()?, input.u16()?, input.u16()?);
        let (mode, opacity, name) = (input.skip(4)?.u16()?, input.u8()?, input.skip(3)?.string()?);
        let unknown = |what: String| start.damaged(format!("the layer `{}` has the unknown {what}", clip(&name)));
        let (is_group, tileset) = match kind {
            0 => (false, None),
            1 => (true, None),
            2 => (false, Some(input.u32()?)),
            _ => return Err(unknown(format!("type {kind}"))),
        };
        let blend = Blend::numbered(mode).ok_or_else(|| unknown(format!("blend mode {mode}")))?;
        let has_opacity = self.flags & if is_group { GROUPS_HAVE_OPACITY } else { LAYERS_HAVE_OPACITY } != 0;
        let opacity = if has_opacity { opacity } else { u8::MAX };
        if is_group && has_opacity && (mode != 0 || opacity < u8::MAX) {
            let message = format!("the layers of `{}` get its opacity one by one, and not its blend mode", clip(&name));
            self.drops(message, start);
        }

        self.groups.truncate(level.into());
        let parent = self.groups.last().copied();
        if is_group {
            self.groups.push(self.file.layers.len());
        }
        self.file.layers.push(Layer {
            name,
            parent,
            is_visible: flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_background: flags & BACKGROUND != 0,
            blend,
            opacity: parent.map_or(opacity, |group| product(opacity, self.file.layers[group].opacity)),
            tileset,
        });
        Ok(())
    }

    fn cel(&mut self, mut input: Cursor, frame: &mut Frame) -> Result<()> {
        let (start, index) = (input, usize::from(input.u16()?));
        let layer = self.file.layers.get(index).ok_or_else(|| start.damaged("this cel's layer does not exist"))?;
        let (position, opacity, kind, z_index) =
            ([input.i16()?, input.i16()?], input.u8()?, input.u16()?, input.i16()?);
        input.skip(5)?;
        let with = |image| Cel { position, opacity, z_index, image: Rc::new(image), user_data: "".into() };
        let cel = match kind {
            0 | 2 => with(Image::read(input, kind == 2, self.file.depth, &mut self.budget)?),
            1 => {
                let linked = self.file.frames.get(usize::from(input.u16()?)).and_then(|frame| frame.cels.get(&index));
                let linked = linked.ok_or_else(|| start.damaged("this cel is linked to one that does not exist"))?;
                Cel { position, opacity, z_index, ..linked.clone() }
            }
            3 => {
                let tileset = layer.tileset.and_then(|id| self.tilesets.get(&id));
                let tileset = tileset.ok_or_else(|| start.damaged("this cel's tileset does not exist"))?;
                with(tileset.lay_out(input, self.file.depth, &mut self.budget)?)
            }
            _ => return Err(start.damaged(format!("this cel has the unknown type {kind}"))),
        };
        frame.cels.insert(index, cel);
        self.owner = Owner::Cel(index);
        Ok(())
    }

    fn tags(&mut self, mut input: Cursor) -> Result<()> {
        let (first_tag, count) = (self.file.tags.len(), input.u16()?);
        input.skip(8)?;
        for _ in 0..count {
            let start = input;
            // Aseprite keeps a tag whose last frames were deleted.
            let [first, last] = [input.u16()?, input.u16()?].map(|frame| usize::from(frame).min(self.frame_count - 1));
            let (direction, repeats, name) = (input.u8()?, input.u16()?, input.skip(10)?.string()?);
            if first > last || direction > 3 {
                return Err(start.damaged(format!("the tag `{}` is damaged", clip(&name))));
            }
            let (is_reversed, is_ping_pong, user_data) = (direction & 1 != 0, direction & 2 != 0, String::new());
            self.file.tags.push(Tag { name, frames: first..=last, is_reversed, is_ping_pong, repeats, user_data });
        }
        self.owner = Owner::Tags(first_tag..self.file.tags.len());
        Ok(())
    }

    fn slice(&mut self, mut input: Cursor) -> Result<()> {
        const HAS_CENTER: u32 = 1;
        const HAS_PIVOT: u32 = 2;
        let (count, flags, name) = (input.u32()?, input.u32()?, input.skip(4)?.string()?);
        let mut keys = BTreeMap::new();
        for _ in 0..count {
            input.charge(&[name.len()], &mut self.budget)?;
            let (frame, mut slice) = (input.u32()?, SpriteSlice::default());
            (slice.name, slice.bounds) = (name.clone(), input.rectangle()?);
            slice.center = (flags & HAS_CENTER != 0).then(|| input.rectangle()).transpose()?;
            slice.pivot = (flags & HAS_PIVOT != 0).then(|| input.point()).transpose()?;
            keys.insert(frame as usize, slice);
        }
        self.file.slices.push(keys);
        self.owner = Owner::Slice;
        Ok(())
    }

    /// Its colour only tells things apart in the editor.
    fn user_data(&mut self, mut input: Cursor, frame: &mut Frame) -> Result<()> {
        const HAS_TEXT: u32 = 1;
        const HAS_PROPERTIES: u32 = 4;
        let (start, flags) = (input, input.u32()?);
        if flags & HAS_PROPERTIES != 0 {
            self.drops("the properties that scripts and extensions have set are left out".to_owned(), start);
        }
        let text = if flags & HAS_TEXT == 0 { String::new() } else { input.string()? };
        match std::mem::replace(&mut self.owner, Owner::Other) {
            Owner::Cel(layer) if let Some(cel) = frame.cels.get_mut(&layer) => cel.user_data = text.into(),
            Owner::Tags(tags) if !tags.is_empty() => {
                self.file.tags[tags.start].user_data = text;
                self.owner = Owner::Tags(tags.start + 1..tags.end);
            }
            Owner::Slice if let Some(keys) = self.file.slices.last_mut() => {
                start.charge(&[keys.len(), text.len()], &mut self.budget)?;
                keys.values_mut().for_each(|slice| slice.user_data.clone_from(&text));
            }
            _ if text.is_empty() => {}
            _ => self.drops("user data is kept only for cels, tags and slices".to_owned(), start),
        }
        Ok(())
    }
}
