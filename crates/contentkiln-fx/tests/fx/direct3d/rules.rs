//! Direct3D 9's rules for a shader's tokens, as far as its documentation gives them. Wine and FNA check few of them.

use std::collections::{HashMap, HashSet};

/// A kind of register and a number.
pub(crate) type Register = (u32, usize);

pub(crate) const TEMPORARY: u32 = 0;
pub(crate) const INPUT: u32 = 1;
pub(crate) const CONSTANT: u32 = 2;
/// In a vertex shader, the address register.
pub(crate) const COORDINATES: u32 = 3;
pub(crate) const COLOR_OUTPUT: u32 = 8;
const SAMPLER: u32 = 10;

pub(crate) const DCL: u32 = 31;
pub(crate) const DEF: u32 = 81;
pub(crate) const TEXKILL: u32 = 65;
pub(crate) const TEXLD: u32 = 66;
pub(crate) const TEXLDD: u32 = 93;
pub(crate) const IS_RELATIVE: u32 = 1 << 13;
const MOV: u32 = 1;
const SINCOS: u32 = 37;
const DEFI: u32 = 48;
/// `loop`, `endloop`, `rep`, `endrep`, `if`, `ifc`, `else`, `endif`, `break` and `breakc`.
const FLOW: [u32; 10] = [27, 29, 38, 39, 40, 41, 42, 43, 44, 45];

pub(crate) fn register(token: u32) -> Register {
    (token >> 28 & 7 | token >> 8 & 24, token as usize & 0x7FF)
}

pub(crate) fn swizzle(token: u32) -> [usize; 4] {
    [16, 18, 20, 22].map(|shift| token as usize >> shift & 3)
}

/// Each opcode with its parameters.
pub(crate) fn instructions(shader: &[u32]) -> Vec<(u32, &[u32])> {
    let (mut rest, mut all) = (&shader[1..], Vec::new());
    while let Some(&token) = rest.split_off_first().filter(|token| **token != 0xFFFF) {
        let is_comment = token & 0xFFFF == 0xFFFE;
        let parameters = rest.split_off(..(if is_comment { token >> 16 } else { token >> 24 & 15 }) as usize).unwrap();
        all.extend((!is_comment).then_some((token & 0xFFFF, parameters)));
    }
    all
}

/// The shaders of an effect for FNA or XNA, each with whatever follows it.
pub(crate) fn shaders_in(effect: &[u8]) -> impl Iterator<Item = Vec<u32>> {
    let all = super::words(effect);
    let is_start = |pair: &[u32]| {
        matches!(pair[0] | 0x1_0000, 0xFFFF_0200 | 0xFFFF_0201 | 0xFFFF_0300) && pair[1] & 0xFFFF == 0xFFFE
    };
    let starts: Vec<_> = (0..all.len() - 1).filter(|&at| is_start(&all[at..])).collect();
    starts.into_iter().map(move |at| all[at..].to_vec())
}

struct Checker {
    is_pixel: bool,
    version: u32,
    /// For each component that has a value, the highest order among the dependent reads that it came from.
    known: HashMap<(Register, usize), usize>,
    /// Of each sampler.
    coordinates: HashMap<usize, usize>,
    slots: usize,
    texture_slots: usize,
}

fn require(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.into()) }
}

fn components(token: u32) -> Vec<usize> {
    (0..4).filter(|at| token >> 16 & 1 << at != 0).collect()
}

pub(crate) fn check(shader: &[u32]) -> Result<(), String> {
    let (known, coordinates, slots, texture_slots) = Default::default();
    let mut checker = Checker {
        is_pixel: shader[0] >> 16 == 0xFFFF,
        version: shader[0] & 0xFFFF,
        known,
        coordinates,
        slots,
        texture_slots,
    };
    for (opcode, parameters) in instructions(shader) {
        checker
            .instruction(opcode, parameters)
            .map_err(|rule| format!("{rule}: opcode {opcode} with {parameters:X?}"))?;
    }
    match (checker.is_pixel, checker.version) {
        (true, 0x200) => require(checker.slots <= 64 && checker.texture_slots <= 32, "too many instructions"),
        (true, 0x201) => require(checker.slots + checker.texture_slots <= 512, "too many instructions"),
        (_, version) => require(version == 0x300 || checker.slots <= 256, "too many instructions"),
    }
}

impl Checker {
    fn instruction(&mut self, opcode: u32, parameters: &[u32]) -> Result<(), String> {
        let (is_ps_2, is_read) = (self.is_pixel && self.version < 0x300, matches!(opcode, TEXLD | TEXLDD | 95));
        let killed = Vec::from_iter(parameters.first().map(|token| token & !0xFF_0000 | 0xE4_0000));
        let (target, sources) = match opcode {
            DEF | DEFI => return self.in_range(register(parameters[0])),
            DCL => {
                let declared = register(parameters[1]);
                self.known.extend(components(parameters[1]).into_iter().map(|at| ((declared, at), 0)));
                self.coordinates.extend(
                    (declared.0 == SAMPLER).then_some((declared.1, if parameters[0] >> 27 & 15 == 2 { 2 } else { 3 })),
                );
                return self.in_range(declared);
            }
            TEXKILL => (None, &killed[..]),
            _ if FLOW.contains(&opcode) => (None, parameters),
            _ => (Some(parameters[0]), &parameters[1..]),
        };
        require(!FLOW.contains(&opcode) || self.version > 0x200 || !self.is_pixel, "no branches")?;
        require(
            self.is_pixel && !matches!(opcode, 12 | 13 | 46)
                || !self.is_pixel && !matches!(opcode, 88 | 90..=93 | TEXLD),
            "other stage",
        )?;
        require(self.version > 0x200 || !matches!(opcode, 91..=95), "later model")?;
        *if is_read || opcode == TEXKILL { &mut self.texture_slots } else { &mut self.slots } += match opcode {
            SINCOS => 8,
            32 | 36 => 3,
            90..=92 => 2,
            _ => 1,
        };
        for kind in [INPUT, CONSTANT, COORDINATES].into_iter().filter(|_| opcode != SINCOS) {
            let read: HashSet<_> =
                sources.iter().map(|&source| register(source)).filter(|read| read.0 == kind).collect();
            require(read.len() <= 1, "one read port")?;
        }

        let mut order = None;
        for (position, &source) in sources.iter().enumerate() {
            let (read, swizzle, modifier) = (register(source), swizzle(source), source >> 24 & 15);
            let (is_scalar, is_plain) = (swizzle == [swizzle[0]; 4], swizzle == [0, 1, 2, 3]);
            let positions = match (opcode, position) {
                (6 | 7 | 14 | 15 | 32 | 41 | 45, _) | (SINCOS, 0) | (90, 2) => {
                    require(is_scalar, "takes a scalar").map(|()| vec![0])?
                }
                (90, _) => vec![0, 1],
                (8 | 33 | 36, _) => vec![0, 1, 2],
                _ if is_read && opcode != 95 => Vec::from_iter(0..self.coordinates[&register(sources[1]).1]),
                (9 | 95 | TEXKILL, _) => vec![0, 1, 2, 3],
                _ => target.map(components).unwrap_or_default(),
            };
            self.in_range(read)?;
            require(modifier <= 1 || self.version == 0x300, "no `abs` modifier")?;
            require(
                !self.is_pixel
                    || self.version > 0x200
                    || is_scalar
                    || is_plain
                    || [[1, 2, 0, 3], [2, 0, 1, 3], [3, 2, 1, 0]].contains(&swizzle),
                "swizzle",
            )?;
            require(
                !is_read
                    || position > 0
                    || modifier == 0 && (!is_ps_2 || is_plain && matches!(read.0, TEMPORARY | COORDINATES)),
                "coordinates",
            )?;
            for at in positions.into_iter().filter(|_| matches!(read.0, TEMPORARY | INPUT | COORDINATES)) {
                let known = self.known.get(&(read, swizzle[at])).ok_or("reads what has no value")?;
                order = order.max(Some(*known).filter(|_| read.0 == TEMPORARY));
            }
        }

        let Some(target) = target else { return Ok(()) };
        let written = register(target);
        self.in_range(written)?;
        require(self.is_pixel || self.version == 0x300 || target >> 20 & 1 == 0, "no saturation")?;
        require(
            written.0 == TEMPORARY || !(matches!(opcode, SINCOS | 36) || is_ps_2 && opcode != MOV),
            "needs a temporary",
        )?;
        require(
            !is_ps_2 || written.0 != COLOR_OUTPUT || target >> 16 & 31 == 15 && sources[0] >> 16 & 0xFFF == 0xE4,
            "a colour is copied whole",
        )?;
        require(
            !(opcode == SINCOS && written == register(sources[0]) || opcode == 32 && written == register(sources[1])),
            "overwrites its operand",
        )?;
        if opcode == SINCOS && self.version < 0x300 {
            (0..3).for_each(|at| _ = self.known.remove(&(written, at)));
        }
        if is_read {
            order = (0..4)
                .filter_map(|at| self.known.get(&(written, at)).copied())
                .chain(order)
                .max()
                .map(|order| order + 1);
            require(self.version > 0x200 || order <= Some(3), "too many dependent reads")?;
        }
        self.known.extend(components(target).into_iter().map(|at| ((written, at), order.unwrap_or(0))));
        Ok(())
    }

    fn in_range(&self, (kind, number): Register) -> Result<(), String> {
        let count = match (kind, self.is_pixel, self.version) {
            (TEMPORARY, _, 0x200) => 12,
            (TEMPORARY, ..) | (CONSTANT, true, ..0x300) => 32,
            (CONSTANT, true, _) => 224,
            (CONSTANT, ..) => 256,
            (INPUT, true, 0x300) => 10,
            (INPUT, true, _) => 2,
            (COORDINATES, ..) => 8,
            _ => 16,
        };
        require(number < count, "no such register")
    }
}
