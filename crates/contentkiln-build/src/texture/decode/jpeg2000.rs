//! JPEG 2000, in its container or as a bare codestream.

use contentkiln::Result;
use contentkiln::assets::Texture2D;
use hayro_jpeg2000::{DecodeSettings, DecoderContext, Image};

use super::canvas::{Canvas, format_for};
use super::colour::Model;
use super::{damaged, unreadable, unsupported};

const NAME: &str = "JPEG 2000";

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let image = Image::new(file, &DecodeSettings::default()).map_err(|cause| unreadable(NAME, cause))?;
    let model = match image.color_space().num_channels() {
        1 => Model::Grey,
        3 => Model::Rgb,
        4 => Model::Cmyk,
        count => return Err(unsupported(format!("{NAME} images with {count} colour channels are not supported"))),
    };
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut canvas = Canvas::clear(format_for(image.original_bit_depth().into()), width, height)?;
    let mut context = DecoderContext::default();
    let decoded = image.decode(&mut context).map_err(|cause| unreadable(NAME, cause))?;
    let planes = decoded.components();
    if planes.len() < model.channels() || planes.iter().any(|plane| plane.samples().len() < width * height) {
        return Err(damaged(NAME));
    }
    let mut samples = vec![0.0; planes.len()];
    for index in 0..width * height {
        for (sample, plane) in samples.iter_mut().zip(planes) {
            *sample = plane.samples()[index] / ((1_u64 << plane.bit_depth()) - 1) as f32;
        }
        canvas.set(index % width, index / width, model.to_rgba(&samples));
    }
    Ok(canvas.finish())
}
