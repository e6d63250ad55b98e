//! A reader of DXBC, and the checks that Wine does not make.

use std::process::Command;

use super::{USAGES, rules, words};
use crate::opengl::element;
use crate::reader::Effect;

pub(crate) struct Dxbc {
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    /// The words of each instruction of model 4.
    pub instructions: Vec<Vec<u32>>,
    /// The `Aon9` chunk.
    pub level_9: Option<Vec<u32>>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Element {
    pub name: String,
    pub index: usize,
    pub system_value: u32,
    /// 1 for `uint`, 2 for `int` and 3 for `float`.
    pub kind: usize,
    pub register: u32,
    pub mask: u8,
}

impl Element {
    /// What a corner's vertex has for this input.
    pub(crate) fn at(&self, [u, v]: [f32; 2]) -> [f32; 4] {
        element(USAGES.iter().position(|(name, _)| *name == self.name).unwrap() as u8, self.index as u8, u, v)
    }
}

impl Dxbc {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let all = words(bytes);
        assert_eq!((&bytes[..4], all[6] as usize), (&b"DXBC"[..], bytes.len()));
        let chunk = |tag: &[u8]| {
            let start = all[8..][..all[7] as usize]
                .iter()
                .map(|&start| start as usize)
                .find(|&start| bytes[start..].starts_with(tag))?;
            Some(&bytes[start + 8..][..all[start / 4 + 1] as usize])
        };
        let (code, mut instructions) = (words(chunk(b"SHDR").unwrap()), Vec::new());
        let mut rest = &code[2..code[1] as usize];
        while let Some(first) = rest.first() {
            // Custom data has its length in a word of its own.
            let length = if first & 0x7FF == 53 { rest[1] } else { first >> 24 & 127 };
            instructions.push(rest.split_off(..length as usize).unwrap().to_vec());
        }
        let [inputs, outputs] = [b"ISGN", b"OSGN"].map(|tag| signature(chunk(tag).unwrap()));
        Self { inputs, outputs, instructions, level_9: chunk(b"Aon9").map(words) }
    }

    /// The controls of the declaration of a resource or a sampler.
    fn declared(&self, opcode: u32, slot: u8) -> Option<u32> {
        let found = self.instructions.iter().find(|words| words[0] & 0x7FF == opcode && words[2] == slot.into());
        found.map(|words| words[0] >> 11 & 31)
    }

    pub(crate) fn is_array(&self, slot: u8) -> bool {
        self.declared(88, slot) == Some(8)
    }

    pub(crate) fn compares(&self, slot: u8) -> bool {
        self.declared(90, slot) == Some(1)
    }
}

fn signature(chunk: &[u8]) -> Vec<Element> {
    let all = words(chunk);
    let read = |&[name, index, system_value, kind, register, masks]: &[u32; 6]| {
        let name =
            std::ffi::CStr::from_bytes_until_nul(&chunk[name as usize..]).unwrap().to_str().unwrap().to_uppercase();
        Element { name, index: index as usize, system_value, kind: kind as usize, register, mask: masks as u8 }
    };
    all[2..].as_chunks().0[..all[0] as usize].iter().map(read).collect()
}

/// Direct3D wants each input where the vertex shader has the output of that name. Wine goes by the register alone.
pub(crate) fn assert_linked(vertex: &Dxbc, pixel: &Dxbc) {
    for input in pixel.inputs.iter().filter(|input| input.system_value <= 1) {
        let is_written = |output: &Element| {
            *output == Element { name: input.name.clone(), mask: output.mask, ..*input }
                && input.mask & !output.mask == 0
        };
        assert!(vertex.outputs.iter().any(is_written), "{input:?} is not among {:?}", vertex.outputs);
    }
}

/// Has `vkd3d-compiler` check each shader and its checksum, and checks the programs for feature levels 9.x.
pub(crate) fn validate(effect: &Effect) {
    let folder = tempfile::tempdir().unwrap();
    for shader in &effect.shaders {
        if let Some(chunk) = Dxbc::read(&shader.bytes).level_9 {
            rules::check(&chunk[chunk[3] as usize / 4..]).unwrap();
        }
        if test_support::has_program("vkd3d-compiler") {
            test_support::write(folder.path().join("in"), &shader.bytes);
            let result =
                Command::new("vkd3d-compiler").args(["-o", "out", "in"]).current_dir(&folder).output().unwrap();
            assert!(result.status.success(), "vkd3d-compiler: {}", String::from_utf8_lossy(&result.stderr));
        }
    }
}
