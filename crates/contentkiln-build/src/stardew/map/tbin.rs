//! tBIN, xTile's binary form of a map.
//!
//! A layer is rows of tagged records. `T` names the sheet of the tiles that follow, `N` skips cells, `S` is a tile that
//! stands still, and `A` an animated one, whose frames are `T` and `S` records again.

use std::collections::HashMap;

use contentkiln_support::text::clip;

use super::model::{Cell, Frame, Layer, Map, Properties, Sheet, Tile, Value};
use crate::Result;
use crate::cursor::Cursor;

pub(super) const SIGNATURE: &[u8] = b"tBIN10";

pub(super) fn read(file: &[u8]) -> Result<Map> {
    let mut reader = Reader { input: Cursor::new(file), sheets: HashMap::new() };
    if !file.starts_with(SIGNATURE) {
        return Err(reader.input.error("this is not a tBIN map: it does not start with `tBIN10`"));
    }
    reader.input.skip(SIGNATURE.len())?;
    Ok(Map {
        id: reader.text()?,
        description: reader.text()?,
        properties: reader.properties()?,
        sheets: (0..reader.input.size()?).map(|position| reader.sheet(position)).collect::<Result<_>>()?,
        layers: (0..reader.input.size()?).map(|_| reader.layer()).collect::<Result<_>>()?,
    })
}

struct Reader<'a> {
    input: Cursor<'a>,
    /// The position of the first sheet with each id.
    sheets: HashMap<String, usize>,
}

impl Reader<'_> {
    fn text(&mut self) -> Result<String> {
        let length = self.input.size()?;
        Ok(String::from_utf8_lossy(self.input.bytes(length)?).into_owned())
    }

    fn number(&mut self) -> Result<u32> {
        let start = self.input;
        let number = self.input.u32()?.cast_signed();
        number.try_into().map_err(|_| start.error(format!("{number} stands where no negative number can")))
    }

    fn pair(&mut self) -> Result<[u32; 2]> {
        Ok([self.number()?, self.number()?])
    }

    fn properties(&mut self) -> Result<Properties> {
        (0..self.input.size()?).map(|_| Ok((self.text()?, self.value()?))).collect()
    }

    fn value(&mut self) -> Result<Value> {
        let start = self.input;
        Ok(match self.input.u8()? {
            0 => Value::Bool(self.input.u8()? != 0),
            1 => Value::Int(self.input.u32()?.cast_signed()),
            2 => Value::Float(f32::from_bits(self.input.u32()?)),
            3 => Value::Text(self.text()?),
            other => return Err(start.error(format!("{other} is no type of a property"))),
        })
    }

    fn sheet(&mut self, position: usize) -> Result<Sheet> {
        let id = self.text()?;
        self.sheets.entry(id.clone()).or_insert(position);
        Ok(Sheet {
            id,
            description: self.text()?,
            image: self.text()?,
            size: self.pair()?,
            tile_size: self.pair()?,
            margin: self.pair()?,
            spacing: self.pair()?,
            properties: self.properties()?,
        })
    }

    fn layer(&mut self) -> Result<Layer> {
        let mut layer = Layer {
            id: self.text()?,
            visibility: self.input.u8()?,
            description: self.text()?,
            size: self.pair()?,
            tile_size: self.pair()?,
            properties: self.properties()?,
            tiles: Default::default(),
        };
        let ([width, height], mut sheet) = (layer.size, None);
        // Rows with no cells have no records.
        for y in 0..if width == 0 { 0 } else { height } {
            let mut x = 0;
            while x < width {
                let start = self.input;
                let tile = match self.tag(&mut sheet)? {
                    b'N' => {
                        x += self.number()?;
                        continue;
                    }
                    b'S' => {
                        let mut frame = self.frame(sheet)?;
                        Tile { properties: std::mem::take(&mut frame.properties), frames: vec![frame], interval: None }
                    }
                    b'A' => self.animated_tile()?,
                    other => return Err(start.error(format!("the byte {other:#04X} starts no record of a layer"))),
                };
                layer.tiles.insert(Cell { x, y }, tile);
                x += 1;
            }
        }
        Ok(layer)
    }

    /// The next tag but for `T`, which changes `sheet`.
    fn tag(&mut self, sheet: &mut Option<usize>) -> Result<u8> {
        loop {
            match self.input.u8()? {
                b'T' => {
                    let (start, id) = (self.input, self.text()?);
                    let unknown = || start.error(format!("the map has no tile sheet `{}`", clip(&id)));
                    *sheet = Some(*self.sheets.get(&id).ok_or_else(unknown)?);
                }
                tag => return Ok(tag),
            }
        }
    }

    fn frame(&mut self, sheet: Option<usize>) -> Result<Frame> {
        let sheet = sheet.ok_or_else(|| self.input.error("this tile is of no tile sheet"))?;
        Ok(Frame { sheet, index: self.number()?, blend_mode: self.input.u8()?, properties: self.properties()? })
    }

    fn animated_tile(&mut self) -> Result<Tile> {
        let (interval, mut frames, mut sheet) = (self.number()?, Vec::new(), None);
        for _ in 0..self.input.size()? {
            let start = self.input;
            if self.tag(&mut sheet)? != b'S' {
                return Err(start.error("a frame of an animation must be a tile that stands still"));
            }
            frames.push(self.frame(sheet)?);
        }
        if frames.is_empty() {
            return Err(self.input.error("this animation has no frames"));
        }
        Ok(Tile { frames, interval: Some(interval), properties: self.properties()? })
    }
}

/// With the records that xTile and Tiled write.
pub(super) fn write(map: &Map) -> Vec<u8> {
    let mut out = Writer { file: SIGNATURE.to_vec(), sheets: &map.sheets };
    out.text(&map.id).text(&map.description).properties(&map.properties).count(map.sheets.len());
    for sheet in &map.sheets {
        out.text(&sheet.id).text(&sheet.description).text(&sheet.image);
        out.pair(sheet.size).pair(sheet.tile_size).pair(sheet.margin).pair(sheet.spacing).properties(&sheet.properties);
    }
    out.count(map.layers.len());
    map.layers.iter().for_each(|layer| out.layer(layer));
    out.file
}

struct Writer<'a> {
    file: Vec<u8>,
    sheets: &'a [Sheet],
}

impl Writer<'_> {
    fn byte(&mut self, byte: u8) -> &mut Self {
        self.file.push(byte);
        self
    }

    fn number(&mut self, number: u32) -> &mut Self {
        self.file.extend(number.to_le_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.number(count as u32)
    }

    fn pair(&mut self, [first, second]: [u32; 2]) -> &mut Self {
        self.number(first).number(second)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len()).file.extend(text.as_bytes());
        self
    }

    fn properties(&mut self, properties: &Properties) -> &mut Self {
        self.count(properties.len());
        for (key, value) in properties {
            self.text(key);
            match value {
                Value::Bool(value) => self.byte(0).byte((*value).into()),
                Value::Int(value) => self.byte(1).number(value.cast_unsigned()),
                Value::Float(value) => self.byte(2).number(value.to_bits()),
                Value::Text(value) => self.byte(3).text(value),
            };
        }
        self
    }

    fn layer(&mut self, layer: &Layer) {
        self.text(&layer.id).byte(layer.visibility).text(&layer.description);
        self.pair(layer.size).pair(layer.tile_size).properties(&layer.properties);
        let ([width, height], mut sheet) = (layer.size, None);
        for y in 0..if width == 0 { 0 } else { height } {
            let mut next = 0;
            for (&Cell { x, .. }, tile) in layer.tiles.range(Cell { x: 0, y }..Cell { x: width, y }) {
                self.skip(x - next).tile(tile, &mut sheet);
                next = x + 1;
            }
            self.skip(width - next);
        }
    }

    fn skip(&mut self, cells: u32) -> &mut Self {
        if cells > 0 { self.byte(b'N').number(cells) } else { self }
    }

    fn tile(&mut self, tile: &Tile, sheet: &mut Option<usize>) {
        let Some(interval) = tile.interval else {
            self.frame(&tile.frames[0], sheet).properties(&tile.properties);
            return;
        };
        self.choose_sheet(&tile.frames[0], sheet).byte(b'A').number(interval).count(tile.frames.len());
        let mut sheet = None;
        for frame in &tile.frames {
            self.frame(frame, &mut sheet).properties(&frame.properties);
        }
        self.properties(&tile.properties);
    }

    /// All but its properties.
    fn frame(&mut self, frame: &Frame, sheet: &mut Option<usize>) -> &mut Self {
        self.choose_sheet(frame, sheet).byte(b'S').number(frame.index).byte(frame.blend_mode)
    }

    fn choose_sheet(&mut self, frame: &Frame, sheet: &mut Option<usize>) -> &mut Self {
        let id = &self.sheets[frame.sheet].id;
        if sheet.replace(frame.sheet) == Some(frame.sheet) { self } else { self.byte(b'T').text(id) }
    }
}
