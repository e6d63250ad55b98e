//! Which cue of a sound bank plays each wave. Nothing else of a sound bank is read.
//!
//! A cue is a sound or a table of variations. A sound is a wave or some tracks, whose events play waves.

use std::collections::{HashMap, HashSet};

use super::until_zero;
use crate::Result;
use crate::cursor::Cursor;

/// Offsets may lead to the same bytes again and again, so a file gets only so many steps for each of its own.
const STEPS_PER_BYTE: usize = 4;
/// The first version whose tracks have a filter.
const VERSION_WITH_FILTERS: u16 = 44;
const NO_OFFSET: usize = u32::MAX as usize;

/// The name of the first cue that plays each wave of the wave bank `bank_name`, by the wave's position.
pub(super) fn names(file: &[u8], bank_name: &str) -> Result<HashMap<usize, String>> {
    let mut header = Cursor::new(file);
    if header.bytes(4)? != b"SDBK" {
        return Err(header.at(0).error("this is not a sound bank for Windows: it does not start with `SDBK`"));
    }
    let version = header.u16()?;
    let (simple_count, complex_count) = (header.skip(13)?.u16()?, header.u16()?);
    let bank_count = header.skip(4)?.u8()?;
    let (simple_offset, complex_offset, names_offset) = (header.skip(6)?.size()?, header.size()?, header.size()?);
    let mut banks = header.at(header.clone().skip(12)?.size()?);
    let banks = (0..bank_count).map(|_| Ok(until_zero(banks.bytes(64)?) == bank_name)).collect::<Result<Vec<_>>>()?;
    if !banks.contains(&true) || names_offset == NO_OFFSET {
        return Ok(HashMap::new());
    }

    let mut walk = Walk {
        file: header,
        version,
        banks,
        seen: HashSet::new(),
        steps_left: STEPS_PER_BYTE * file.len(),
        waves: Vec::new(),
    };
    let (mut simple, mut complex) = (header.at(simple_offset), header.at(complex_offset));
    let mut cue_names = file.get(names_offset..).unwrap_or_default().split(|&byte| byte == 0);
    let mut names = HashMap::new();
    for cue in 0..u32::from(simple_count) + u32::from(complex_count) {
        if cue < simple_count.into() {
            walk.sound(simple.skip(1)?.size()?)?;
        } else {
            const ONE_SOUND: u8 = 4;
            let (flags, offset) = (complex.u8()?, complex.size()?);
            complex.skip(10)?;
            if flags & ONE_SOUND != 0 { walk.sound(offset)? } else { walk.variations(offset)? }
        }
        let name = until_zero(cue_names.next().unwrap_or_default());
        for wave in walk.waves.drain(..) {
            names.entry(wave).or_insert_with(|| name.clone());
        }
    }
    Ok(names)
}

struct Walk<'a> {
    file: Cursor<'a>,
    version: u16,
    /// For each wave bank that the file names, whether it is the wanted one.
    banks: Vec<bool>,
    /// The offsets of the sounds whose waves have names.
    seen: HashSet<usize>,
    steps_left: usize,
    /// Those that the cue at hand plays.
    waves: Vec<usize>,
}

impl Walk<'_> {
    fn step(&mut self, input: &Cursor) -> Result<()> {
        self.steps_left =
            self.steps_left.checked_sub(1).ok_or_else(|| input.error("the sound bank's parts overlap"))?;
        Ok(())
    }

    fn wave(&mut self, input: &mut Cursor) -> Result<()> {
        self.step(input)?;
        let (wave, bank) = (input.u16()?, input.u8()?);
        if self.banks.get(usize::from(bank)) == Some(&true) {
            self.waves.push(wave.into());
        }
        Ok(())
    }

    fn variations(&mut self, offset: usize) -> Result<()> {
        let mut input = self.file.at(offset);
        let (count, table_type) = (input.u16()?, input.u16()? >> 3 & 7);
        input.skip(4)?;
        for _ in 0..count {
            // Each is followed by its weights.
            let (is_sound, rest) = match table_type {
                0 => (false, 2),
                1 => (true, 2),
                3 => (true, 12),
                4 => (false, 0),
                other => return Err(input.error(format!("{other} is no type of a table of variations"))),
            };
            if is_sound {
                self.sound(input.size()?)?
            } else {
                self.wave(&mut input)?
            }
            input.skip(rest)?;
        }
        Ok(())
    }

    fn sound(&mut self, offset: usize) -> Result<()> {
        const HAS_TRACKS: u8 = 0x01;
        const HAS_CURVES: u8 = 0x0E;
        const HAS_EFFECTS: u8 = 0x10;
        let mut input = self.file.at(offset);
        self.step(&input)?;
        if !self.seen.insert(offset) {
            return Ok(());
        }
        let flags = input.u8()?;
        input.skip(8)?;
        if flags & HAS_TRACKS == 0 {
            return self.wave(&mut input);
        }
        let tracks = input.u8()?;
        if flags & HAS_CURVES != 0 {
            let length = input.u16()?.saturating_sub(2);
            input.skip(length.into())?;
        }
        if flags & HAS_EFFECTS != 0 {
            let count = usize::from(input.skip(2)?.u8()?);
            input.skip(4 * count)?;
        }
        for _ in 0..tracks {
            self.events(input.skip(1)?.size()?)?;
            input.skip(if self.version >= VERSION_WITH_FILTERS { 4 } else { 0 })?;
        }
        Ok(())
    }

    fn events(&mut self, offset: usize) -> Result<()> {
        /// The ranges of pitch, volume and filter that some events draw from.
        const EFFECT_VARIATION: usize = 24;
        const RAMP: u8 = 1;
        let mut input = self.file.at(offset);
        for _ in 0..input.u8()? {
            self.step(&input)?;
            let event_type = input.u32()? & 0x1F;
            input.skip(3)?;
            let rest = match event_type {
                1 | 4 => {
                    self.wave(input.skip(1)?)?;
                    5 + if event_type == 4 { EFFECT_VARIATION } else { 0 }
                }
                3 | 6 => {
                    let count = input.skip(6 + if event_type == 6 { EFFECT_VARIATION } else { 0 })?.u16()?;
                    input.skip(6)?;
                    for _ in 0..count {
                        self.wave(&mut input)?;
                        input.skip(2)?;
                    }
                    0
                }
                // Stopping, then pitch, volume and markers, once and repeated.
                0 => 1,
                7 | 8 => 15,
                16 | 17 => 14 + if input.u8()? & RAMP != 0 { 0 } else { 4 },
                9 => 4,
                18 => 8,
                other => return Err(input.error(format!("{other} is no type of an event"))),
            };
            input.skip(rest)?;
        }
        Ok(())
    }
}
