//! Windows icons, which hold one picture in several sizes.

use contentkiln::Result;
use contentkiln::assets::Texture2D;

use super::input::{Endian, Input};
use super::{Reading, bmp, png};

struct Entry {
    pixels: usize,
    bits: usize,
    offset: usize,
}

impl Entry {
    fn read(directory: &mut Input) -> Result<Self> {
        let [width, height, _colours, _planes, bits, _length, offset] = directory.fields([1, 1, 2, 2, 2, 4, 4])?;
        let side = |stored| if stored == 0 { 256 } else { stored };
        Ok(Self { pixels: side(width) * side(height), bits, offset })
    }
}

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let input = Input::new(file, Endian::Little, "ICO");
    let mut directory = input.after(4)?;
    let count = directory.number(2)?;
    let mut chosen = Entry::read(&mut directory)?;
    if count > 1 && reading.as_freeimage {
        reading.drops_images("only the first image of an icon is used");
    } else if count > 1 {
        reading.drops_images("only the largest image of an icon is used");
        for _ in 1..count {
            let entry = Entry::read(&mut directory)?;
            if (entry.pixels, entry.bits) > (chosen.pixels, chosen.bits) {
                chosen = entry;
            }
        }
    }
    let image = input.after(chosen.offset)?;
    if image.rest.starts_with(b"\x89PNG") { png::decode(image.rest, reading) } else { bmp::decode_icon(image) }
}
