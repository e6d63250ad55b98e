//! An Aseprite file's frames, and its tags as clips.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use contentkiln::assets::{SpriteFrame, SpriteStep};
use contentkiln_support::text::clip;

use super::SheetSettings;
use super::sprites::{DEFAULT_CLIP, Playback, Sprites};
use crate::aseprite::{Aseprite, Layer, Pixel, Tag};
use crate::{Context, Diagnostic, Result};

pub(super) fn add(
    file: &Aseprite,
    settings: &SheetSettings,
    sprites: &mut Sprites,
    context: &mut Context,
) -> Result<()> {
    let names = || file.layers.iter().map(|layer| &layer.name);
    if let Some(missing) = settings.layers.iter().find(|&wanted| names().all(|name| name != wanted)) {
        let error = Diagnostic::error(format!("the file has no layer `{}`", clip(missing)));
        return Err(error.with_code("parameter-invalid").suggesting(missing, names()));
    }
    let is_chosen = |layer: &Layer| match &settings.layers[..] {
        [] => layer.parent.is_none() && layer.is_visible,
        named => named.contains(&layer.name),
    };
    let chosen: Vec<_> = file.layers.iter().enumerate().filter(|(_, layer)| is_chosen(layer)).collect();

    // Trimming keeps little of a large canvas, so drawing has a budget of its own.
    let passes = if settings.split_layers { chosen.len() } else { 1 };
    let factors = [file.size[0] as usize, file.size[1] as usize, size_of::<Pixel>(), file.frames.len(), passes];
    sprites.budget.check(factors.into_iter().fold(1, usize::saturating_mul), "the frames")?;

    if settings.split_layers && !chosen.is_empty() {
        for (index, layer) in chosen {
            add_layers(file, &format!("{}/", layer.name), &file.layers_under(|other, _| other == index), sprites)?;
        }
    } else {
        add_layers(file, "", &file.layers_under(|_, layer| is_chosen(layer)), sprites)?;
    }

    let mut seen = HashSet::new();
    if let Some(again) = sprites.sheet.clips.iter().find(|clip| !seen.insert(&clip.name)) {
        let message = format!("two clips are called `{}`, and that name finds only the first", clip(&again.name));
        context.report(Diagnostic::warning(message).with_code("sprite-clip-repeated").with_hint("rename a tag"));
    }
    Ok(())
}

/// Adds all frames and tags, with `prefix` before their names.
fn add_layers(file: &Aseprite, prefix: &str, shown: &[bool], sprites: &mut Sprites) -> Result<()> {
    let first = sprites.sheet.frames.len();
    for index in 0..file.frames.len() {
        let mut frame = SpriteFrame::default();
        frame.name = format!("{prefix}{index}");
        (frame.slices, frame.user_data) = (file.slices_at(index), file.user_data_at(index, shown));
        sprites.add_frame(frame, file.render(index, shown))?;
    }

    let step =
        |index: usize| SpriteStep { frame: (first + index) as u32, milliseconds: file.frames[index].milliseconds };
    let run = |frames: RangeInclusive<usize>| frames.map(step).collect();
    if file.tags.is_empty() {
        sprites.add_clip(format!("{prefix}{DEFAULT_CLIP}"), "", run(0..=file.frames.len() - 1), Playback::default())?;
    }
    for tag @ &Tag { is_reversed, is_ping_pong, repeats, .. } in &file.tags {
        let playback = Playback { is_reversed, is_ping_pong, repeats };
        sprites.add_clip(format!("{prefix}{}", tag.name), &tag.user_data, run(tag.frames.clone()), playback)?;
    }
    Ok(())
}
