//! Direct3D 9's container: a pool of types, values and names, and then records that point into it.

use contentkiln::MemoryBudget;

use super::{Class, MAX_DEPTH, has_numbers, number, parameter, struct_name};
use crate::Result;
use crate::cursor::Cursor;
use crate::kind::shading::{EffectParameter, Pass, Shading, Technique};

const XNA_MAGIC: u32 = 0xBCF0_0BCF;
const MAGIC: u32 = 0xFEFF_0901;
const FLOAT: u32 = 3;
const STRUCT_CLASS: u32 = 5;
/// Samplers and shaders are parameters in the file, but no runtime shows them to games.
const FIRST_HIDDEN_TYPE: u32 = 10;
const ANNOTATION_SIZE: usize = 8;
const STATE_SIZE: usize = 16;

pub(super) fn read(code: &[u8]) -> Result<Shading> {
    let is_swapped = matches!(code.first(), Some(0xFE | 0xBC));
    // Many records may point at one long name or value.
    let mut pool = Pool { start: 0, is_swapped, budget: MemoryBudget::default() };
    let mut records = Cursor::new(code);
    let mut magic = pool.word(&mut records)?;
    if magic == XNA_MAGIC {
        let header_size = pool.word(&mut records)?;
        records = records.at(header_size as usize);
        magic = pool.word(&mut records)?;
    }
    if magic != MAGIC {
        return Err(records.error("no effect follows its header"));
    }
    let pool_size = pool.word(&mut records)?;
    pool.start = records.offset();
    records.skip(pool_size as usize)?;

    let mut shading = Shading::default();
    let [parameters, techniques, _, _] = pool.words(&mut records)?;
    for _ in 0..parameters {
        let [ty, value, _flags, annotations] = pool.words(&mut records)?;
        skip(&mut records, annotations, ANNOTATION_SIZE)?;
        shading.parameters.extend(pool.parameter(pool.at(records, ty), pool.at(records, value))?);
    }
    for _ in 0..techniques {
        let [name, annotations, passes] = pool.words(&mut records)?;
        skip(&mut records, annotations, ANNOTATION_SIZE)?;
        let mut technique = Technique { name: pool.text(records, name)?, passes: Vec::new() };
        for _ in 0..passes {
            let [name, annotations, states] = pool.words(&mut records)?;
            skip(&mut records, annotations, ANNOTATION_SIZE)?;
            skip(&mut records, states, STATE_SIZE)?;
            technique.passes.push(Pass { name: pool.text(records, name)?, ..Pass::default() });
        }
        shading.techniques.push(technique);
    }
    Ok(shading)
}

fn skip(input: &mut Cursor, count: u32, size: usize) -> Result<()> {
    input.skip((count as usize).saturating_mul(size)).map(drop)
}

struct Pool {
    start: usize,
    /// The Xbox 360 has the bytes of its words reversed.
    is_swapped: bool,
    budget: MemoryBudget,
}

/// A type in the pool.
struct Declared {
    parameter: EffectParameter,
    kind: u32,
    elements: u32,
}

impl Pool {
    fn word(&self, input: &mut Cursor) -> Result<u32> {
        input.u32().map(|word| if self.is_swapped { word.swap_bytes() } else { word })
    }

    fn words<const COUNT: usize>(&self, input: &mut Cursor) -> Result<[u32; COUNT]> {
        let mut words = [0; COUNT];
        for word in &mut words {
            *word = self.word(input)?;
        }
        Ok(words)
    }

    fn at<'a>(&self, code: Cursor<'a>, offset: u32) -> Cursor<'a> {
        code.at(self.start.saturating_add(offset as usize))
    }

    fn text(&mut self, code: Cursor, offset: u32) -> Result<String> {
        let mut input = self.at(code, offset);
        let length = self.word(&mut input)? as usize;
        let text = input.bytes(length)?;
        self.budget.charge(length, "its names")?;
        Ok(String::from_utf8_lossy(text).trim_end_matches('\0').to_owned())
    }

    fn parameter(&mut self, mut ty: Cursor, mut value: Cursor) -> Result<Option<EffectParameter>> {
        let Declared { mut parameter, kind, elements } = self.declared(&mut ty, 0)?;
        if has_numbers(kind) {
            let count = parameter.rows.saturating_mul(parameter.columns).saturating_mul(elements.max(1) as usize);
            self.budget.charge(count.saturating_mul(size_of::<f64>()), "its values")?;
            let numbers = (0..count).map(|_| self.word(&mut value).map(|bits| number(bits, kind == FLOAT)));
            parameter.values = numbers.collect::<Result<_>>()?;
        }
        Ok((kind < FIRST_HIDDEN_TYPE).then_some(parameter))
    }

    fn declared(&mut self, input: &mut Cursor, depth: usize) -> Result<Declared> {
        if depth > MAX_DEPTH {
            return Err(input.error("a parameter is nested too deeply"));
        }
        self.budget.charge(size_of::<EffectParameter>(), "its parameters")?;
        let [kind, class, name, _semantic, elements] = self.words(input)?;
        let name = self.text(*input, name)?;
        let mut own = match class {
            0 | 1 => {
                let [columns, rows] = self.words(input)?.map(|size| size as usize);
                parameter(name, if class == 0 { Class::Scalar } else { Class::Vector }, kind, [rows, columns])
            }
            2 | 3 => parameter(name, Class::Matrix, kind, self.words(input)?.map(|size| size as usize)),
            _ => parameter(name, Class::Object, kind, [0, 0]),
        };
        if class == STRUCT_CLASS {
            let members = (0..self.word(input)?).map(|_| self.declared(input, depth + 1).map(|it| it.parameter));
            own.type_name = struct_name(&members.collect::<Result<Vec<_>>>()?);
        }
        if elements > 0 {
            own.type_name += &format!("[{elements}]");
        }
        Ok(Declared { parameter: own, kind, elements })
    }
}
