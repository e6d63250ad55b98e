//! Many pictures in one texture, and the clips that play them.

use std::time::Duration;

use super::Texture2D;
use super::untagged::{Untagged, expect_version, untagged};
use crate::math::{Point, Rectangle};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, Result};

const FORMAT_VERSION: u8 = 1;

/// Many pictures in one texture, and the clips that play them.
///
/// ```
/// use std::time::Duration;
///
/// use contentkiln::assets::SpriteSheet;
/// use contentkiln::math::{Point, Rectangle};
///
/// /// The part of the sheet's texture to draw, and where.
/// fn walking(sheet: &SpriteSheet, corner: Point, time: Duration) -> Option<(Rectangle, Point)> {
///     let frame = sheet.frame_at("walk", time)?;
///     Some((frame.source, Point::new(corner.x + frame.offset.x, corner.y + frame.offset.y)))
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "ContentKiln.Sprites.SpriteSheet", assembly = "ContentKiln", layout)]
#[non_exhaustive]
pub struct SpriteSheet {
    /// The pictures.
    pub texture: Texture2D,
    /// Where each picture is. Frames that look alike share their pixels.
    pub frames: Vec<SpriteFrame>,
    /// The animations.
    pub clips: Vec<SpriteClip>,
}

/// One picture of a [`SpriteSheet`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[non_exhaustive]
pub struct SpriteFrame {
    /// Its file's path with no extension, or its number in an Aseprite file.
    pub name: String,
    /// Its part of the texture.
    pub source: Rectangle,
    /// Where that part was in the picture before its blank edges were trimmed.
    pub offset: Point,
    /// The picture's width and height before trimming.
    pub size: Point,
    /// The areas that are marked in this frame.
    pub slices: Vec<SpriteSlice>,
    /// The user data of its cels, a line for each.
    pub user_data: String,
}

/// A named area of a frame, such as a hit box.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[non_exhaustive]
pub struct SpriteSlice {
    /// Its name.
    pub name: String,
    /// In the picture before trimming.
    pub bounds: Rectangle,
    /// The middle of a nine-patch, from the corner of the bounds.
    pub center: Option<Rectangle>,
    /// From the corner of the bounds.
    pub pivot: Option<Point>,
    /// The text that the artist gave it.
    pub user_data: String,
}

/// An animation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[non_exhaustive]
pub struct SpriteClip {
    /// Its name.
    pub name: String,
    /// In the order in which they are shown, so a direction and a number of repeats are already applied.
    pub steps: Vec<SpriteStep>,
    /// Whether it starts again. If not, it stays at its last step.
    pub is_looping: bool,
    /// The text that the artist gave it.
    pub user_data: String,
}

/// A frame that is shown for some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(value_type)]
pub struct SpriteStep {
    /// A position in [`SpriteSheet::frames`].
    pub frame: u32,
    /// For how long.
    pub milliseconds: u32,
}

impl SpriteSheet {
    /// The frame of this name.
    pub fn frame(&self, name: &str) -> Option<&SpriteFrame> {
        self.frames.iter().find(|frame| frame.name == name)
    }

    /// The clip of this name.
    pub fn clip(&self, name: &str) -> Option<&SpriteClip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// What the clip of this name shows at `time` after its start.
    pub fn frame_at(&self, clip: &str, time: Duration) -> Option<&SpriteFrame> {
        self.frames.get(self.clip(clip)?.step_at(time)?.frame as usize)
    }

    /// Games index with a step's frame, and draw a frame's source.
    fn check(&self) -> Result<()> {
        for SpriteClip { name, steps, .. } in &self.clips {
            if steps.is_empty() {
                return Err(Error::new(format!("the clip `{name}` has no steps")));
            }
            if let Some(step) = steps.iter().find(|step| step.frame as usize >= self.frames.len()) {
                return Err(Error::new(format!("the clip `{name}` shows frame {}, which does not exist", step.frame)));
            }
        }
        let (width, height) = (self.texture.width, self.texture.height);
        let whole = Rectangle::new(0, 0, width as i32, height as i32);
        match self.frames.iter().find(|frame| whole.intersection(&frame.source) != Some(frame.source)) {
            Some(SpriteFrame { name, .. }) => {
                Err(Error::new(format!("the frame `{name}` is not inside the {width} by {height} texture")))
            }
            None => Ok(()),
        }
    }
}

impl SpriteFrame {
    /// The slice of this name.
    pub fn slice(&self, name: &str) -> Option<&SpriteSlice> {
        self.slices.iter().find(|slice| slice.name == name)
    }
}

impl SpriteClip {
    /// The time that all its steps take.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.steps.iter().map(|step| u64::from(step.milliseconds)).sum())
    }

    /// The step that is shown at `time` after its start.
    pub fn step_at(&self, time: Duration) -> Option<&SpriteStep> {
        if !self.is_looping && time >= self.duration() {
            return self.steps.last();
        }
        looped_step(&self.steps, |step| step.milliseconds, time)
    }
}

/// The one of `steps` that is shown at `time`, if they are played again and again.
pub(super) fn looped_step<T>(steps: &[T], milliseconds: fn(&T) -> u32, time: Duration) -> Option<&T> {
    let length = |step| u128::from(milliseconds(step));
    let Some(mut left) = time.as_millis().checked_rem(steps.iter().map(length).sum()) else { return steps.first() };
    for step in steps {
        if left < length(step) {
            return Some(step);
        }
        left -= length(step);
    }
    None
}

untagged!(SpriteFrame { name, source, offset, size, slices, user_data });
untagged!(SpriteSlice { name, bounds, center, pivot, user_data });
untagged!(SpriteClip { name, steps, is_looping, user_data });
untagged!(SpriteStep { frame, milliseconds });

impl Layout for SpriteSheet {
    const READER: &str = "ContentKiln.Sprites.SpriteSheetReader, ContentKiln";

    fn write(&self, out: &mut Writer) -> Result<()> {
        self.check()?;
        out.write(&FORMAT_VERSION)?;
        // With its tag, since the framework's own reader makes it.
        out.write(&self.texture)?;
        self.frames.store(out)?;
        self.clips.store(out)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        expect_version(input, "sprite sheet", FORMAT_VERSION)?;
        let sheet = Self { texture: input.read()?, frames: Untagged::load(input)?, clips: Untagged::load(input)? };
        sheet.check().map(|()| sheet)
    }
}
