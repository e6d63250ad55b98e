//! Photoshop documents: the flattened image that follows the layers.

use std::borrow::Cow;

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::colour::Model;
use super::input::{Endian, Input};
use super::{Reading, damaged, unsupported};

/// The version of large documents (PSB), whose lengths take twice the bytes.
const LARGE: usize = 2;
const TRANSPARENT_INDEX: usize = 1047;
const VERSION_INFO: usize = 1057;

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let mut input = Input::new(file, Endian::Big, "PSD");
    let [_magic, version, _reserved, channels, height, width, bits, mode] = input.fields([4, 2, 6, 2, 4, 4, 2, 2])?;
    // MGCB keeps eight bits of sixteen.
    let format = if bits == 32 { SurfaceFormat::Vector4 } else { SurfaceFormat::Color };
    let mut canvas = Canvas::clear(format, width, height)?;
    let length_size = if version == LARGE { 8 } else { 4 };
    let mut section = |length_size| input.number(length_size).and_then(|length| input.take(length));
    let (palette, resources, _layers) = (section(4)?, section(4)?, section(length_size)?);
    let model = model(mode, palette)?;
    if channels < model.channels()
        || !matches!(bits, 1 | 8 | 16 | 32)
        || matches!(model, Model::Indexed(_)) && bits != 8
    {
        return Err(damaged("PSD"));
    }
    let used = channels.min(model.channels() + 1);
    if used < channels {
        reading.drops_channels();
    }
    if let Some([_, _, _, _, 0, ..]) = resource(resources, VERSION_INFO) {
        let hint = "save it with Maximize Compatibility on, or as PNG";
        reading.warn_of_damage("the Photoshop document has no flattened image, so the texture is blank", hint);
    }
    let clear_index = resource(resources, TRANSPARENT_INDEX).filter(|_| matches!(model, Model::Indexed(_)));
    let clear_sample = clear_index.map(|index| Endian::Big.number(index) as f32 / 255.0);

    let stride = (width * bits).div_ceil(8);
    let planes = match input.number(2)? {
        0 => Cow::Borrowed(input.take(stride * height * used)?),
        1 => Cow::Owned(input.after(height * channels * length_size / 2)?.packbits(stride * height * used)?),
        _ => return Err(unsupported("a PSD whose flattened image has ZIP compression is not supported")),
    };
    let mut samples = vec![0.0; used];
    for y in 0..height {
        for x in 0..width {
            for (plane, sample) in samples.iter_mut().enumerate() {
                let row = &planes[(plane * height + y) * stride..];
                *sample = match bits {
                    1 => Endian::Big.sample(row, x, 1) as f32,
                    32 => f32::from_bits(Endian::Big.sample(row, x, 32) as u32),
                    _ => f32::from(row[x * bits / 8]) / 255.0,
                };
            }
            if let Model::Cmyk = model {
                samples[..4].iter_mut().for_each(|paper| *paper = 1.0 - *paper);
            }
            let [r, g, b, a] = model.to_rgba(&samples);
            let a = if clear_sample == Some(samples[0]) { 0.0 } else { a };
            let [r, g, b] = [r, g, b].map(|value| without_white(value, a, format));
            canvas.set(x, y, [r, g, b, a]);
        }
    }
    Ok(canvas.finish())
}

fn model(mode: usize, palette: &[u8]) -> Result<Model> {
    Ok(match mode {
        0 => Model::Ink,
        // Of a multichannel or duotone document, Photoshop too shows other programs the first channel as grey.
        1 | 7 | 8 => Model::Grey,
        2 if palette.len() >= 768 => {
            Model::Indexed((0..256).map(|index| [0, 256, 512].map(|plane| palette[plane + index])).collect())
        }
        3 => Model::Rgb,
        4 => Model::Cmyk,
        9 => Model::Lab,
        _ => return Err(damaged("PSD")),
    })
}

fn resource(resources: &[u8], wanted: usize) -> Option<&[u8]> {
    let mut input = Input::new(resources, Endian::Big, "PSD");
    loop {
        let [_magic, id, name_length] = input.fields([4, 2, 1]).ok()?;
        input.take(name_length | 1).ok()?;
        let length = input.number(4).ok()?;
        let data = input.take(length).ok()?;
        if id == wanted {
            return Some(data);
        }
        input.take(length % 2).ok()?;
    }
}

/// Photoshop blends the flattened image with white. Bytes are rounded down, as in MGCB.
fn without_white(value: f32, alpha: f32, format: SurfaceFormat) -> f32 {
    let gain = 1.0 / alpha;
    match format {
        _ if alpha <= 0.0 || alpha >= 1.0 => value,
        SurfaceFormat::Vector4 => (value * gain + 1.0 - gain).max(0.0),
        _ => ((value * 255.0).round() * gain + 255.0 * (1.0 - gain)).floor() / 255.0,
    }
}
