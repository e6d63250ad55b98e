//! The first frame of a GIF.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use gif::{ColorOutput, DecodeOptions, DecodingError};

use super::canvas::Canvas;
use super::{Reading, SPARE_MEMORY, cut_short, oversized_part, unreadable};

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let explain = |error| match error {
        DecodingError::Io(_) | DecodingError::UnexpectedEof => cut_short("GIF"),
        cause => unreadable("GIF", cause),
    };
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options.allow_unknown_blocks(true);
    let mut decoder = options.read_info(file).map_err(explain)?;
    let (screen_width, screen_height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let frame = decoder.next_frame_info().map_err(explain)?.ok_or_else(|| unreadable("GIF", "it has no frame"))?;
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    if (left + width) * (top + height) > screen_width * screen_height + SPARE_MEMORY / 4 {
        return Err(oversized_part("GIF"));
    }
    let mut frame = Canvas::clear(SurfaceFormat::Color, width, height)?;
    decoder.read_into_buffer(&mut frame.bytes).map_err(explain)?;
    if let Ok(Some(_)) = decoder.next_frame_info() {
        reading.drops_frames();
    }
    // FreeImage gives the frame alone, without the screen around it.
    if reading.as_freeimage {
        return Ok(frame.finish());
    }
    let mut screen =
        Canvas::clear(SurfaceFormat::Color, screen_width.max(left + width), screen_height.max(top + height))?;
    for y in 0..height {
        for (out, pixel) in screen.row(top + y)[left..].iter_mut().zip(frame.row(y)) {
            if pixel[3] != 0 {
                *out = *pixel;
            }
        }
    }
    Ok(screen.finish())
}
