//! Collecting frames and clips, from whichever source.

use contentkiln::MemoryBudget;
use contentkiln::assets::{SpriteClip, SpriteFrame, SpriteSheet, SpriteStep};
use contentkiln::math::Point;
use indexmap::IndexSet;

use crate::Result;
use crate::aseprite::Pixel;
use crate::packing::{Cell, Picture};

/// The clip of frames that nothing gives a name.
pub(super) const DEFAULT_CLIP: &str = "default";

pub(super) struct Sprites {
    /// It has no texture yet, and its frames no sources.
    pub(super) sheet: SpriteSheet,
    /// Each different one, trimmed.
    pub(super) pictures: IndexSet<Picture<Pixel>>,
    pub(super) picture_of_frame: Vec<usize>,
    pub(super) budget: MemoryBudget,
    trims: bool,
}

/// How a run of frames is played, in Aseprite's terms.
#[derive(Clone, Copy, Default)]
pub(super) struct Playback {
    pub(super) is_reversed: bool,
    pub(super) is_ping_pong: bool,
    /// 0 is without end. Each way of a ping-pong counts as one.
    pub(super) repeats: u16,
}

impl Sprites {
    pub(super) fn new(trims: bool, budget: MemoryBudget) -> Self {
        Self { sheet: SpriteSheet::default(), pictures: IndexSet::new(), picture_of_frame: Vec::new(), budget, trims }
    }

    /// Gives `frame` its offset and size.
    pub(super) fn add_frame(&mut self, mut frame: SpriteFrame, picture: Picture<Pixel>) -> Result<()> {
        let point = |pair: [u32; 2]| Point::from(pair.map(u32::cast_signed));
        frame.size = point([picture.width, picture.height]);
        let kept = if self.trims {
            let cell = Cell::crop(&picture, |&[.., alpha]| alpha > 0);
            frame.offset = point(cell.offset);
            cell.ink
        } else {
            picture
        };
        let slices = frame.slices.iter().map(|slice| size_of_val(slice) + slice.name.len() + slice.user_data.len());
        let notes = size_of_val(&frame) + frame.name.len() + frame.user_data.len() + slices.sum::<usize>();
        self.budget.charge(size_of_val(&kept.pixels[..]) + notes, "the frames")?;
        self.picture_of_frame.push(self.pictures.insert_full(kept).0);
        self.sheet.frames.push(frame);
        Ok(())
    }

    /// `run` must not be empty.
    pub(super) fn add_clip(
        &mut self,
        name: String,
        user_data: &str,
        mut run: Vec<SpriteStep>,
        Playback { is_reversed, is_ping_pong, repeats }: Playback,
    ) -> Result<()> {
        let passes = if repeats == 0 { 1 + usize::from(is_ping_pong) } else { repeats.into() };
        self.budget.charge(size_of_val(&run[..]).saturating_mul(passes) + name.len() + user_data.len(), "the clips")?;
        if is_reversed {
            run.reverse();
        }
        let mut clip = SpriteClip::default();
        (clip.name, clip.user_data, clip.is_looping) = (name, user_data.to_owned(), repeats == 0);
        clip.steps.clone_from(&run);
        for _ in 1..passes {
            if is_ping_pong {
                run.reverse();
            }
            // The frame at which it turns is shown once.
            clip.steps.extend(&run[usize::from(is_ping_pong)..]);
        }
        if is_ping_pong && clip.is_looping && run.len() > 1 {
            clip.steps.pop();
        }
        self.sheet.clips.push(clip);
        Ok(())
    }
}
