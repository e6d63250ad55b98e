//! From the checked tree to the intermediate form.
//!
//! The shader is run at compile time on [`Operand`]s instead of numbers. Variables are slots in a memory of scalars,
//! so swizzles, structs and calls leave nothing behind but the arithmetic that they lead to.

mod arithmetic;
mod expressions;
mod flow;
mod interface;
mod intrinsics;
mod loops;
mod matrices;
mod textures;
mod trigonometry;

use std::rc::Rc;

use contentkiln_support::{MAX_NESTING, MemoryBudget};

use crate::capabilities::Capabilities;
use crate::check::tree::{Expr, Program};
use crate::diagnostic::{Problem, Result, Span};
use crate::ir::{Builder, Op, Operand, Stage, TextureUse};

pub(crate) use interface::lower;

// The first slots of the memory say what has been skipped. Each holds a truth value.
const RETURNED: usize = 0;
const BROKE: usize = 1;
const CONTINUED: usize = 2;
const DISCARDED: usize = 3;
const FLAGS: usize = 4;

/// In statements and expressions within each other, with every call inlined.
const MAX_DEPTH: usize = 8 * MAX_NESTING;
/// Each scalar that is handled is charged this much, kept or not. So the budget also bounds the time.
const SCALAR_BYTES: usize = 8;
/// What a statement or an expression costs, in scalars.
const STEP_WORK: usize = 16;
/// What a value costs here and in a back end, in scalars.
const VALUE_WORK: usize = 128;

struct Lowering<'a> {
    program: &'a Program,
    capabilities: Capabilities,
    stage: Stage,
    builder: Builder,
    memory: Vec<Operand>,
    /// Where each global, and the frame of the running function, start in the memory.
    globals: Vec<usize>,
    frame: usize,
    /// The functions being inlined.
    calls: Vec<usize>,
    /// What `ExprKind::Current` stands for.
    current: Vec<Operand>,
    textures: Vec<TextureUse>,
    unsupported: Vec<Rc<Problem>>,
    /// Where faults of the whole shader are reported.
    entry: Span,
    depth: usize,
    values_paid: usize,
    budget: &'a mut MemoryBudget,
}

impl<'a> Lowering<'a> {
    /// Lays out the globals and runs the initializers of those that the game does not set.
    fn new(
        program: &'a Program,
        capabilities: Capabilities,
        stage: Stage,
        entry: Span,
        budget: &'a mut MemoryBudget,
    ) -> Result<Self> {
        let size = FLAGS + program.frame_size + program.globals.iter().map(|global| global.ty.size()).sum::<usize>();
        let mut lowering = Self {
            program,
            capabilities,
            stage,
            builder: Builder::default(),
            memory: Vec::new(),
            globals: Vec::new(),
            frame: FLAGS,
            calls: Vec::new(),
            current: Vec::new(),
            textures: Vec::new(),
            unsupported: Vec::new(),
            entry,
            depth: 0,
            values_paid: 0,
            budget,
        };
        lowering.spend(size)?;
        lowering.memory.resize(FLAGS + program.frame_size, Operand::ZERO);
        for (global, declared) in (0..).zip(&program.globals) {
            lowering.globals.push(lowering.memory.len());
            lowering.memory.extend((0..declared.ty.size() as u32).map(|component| match declared.is_uniform {
                true if declared.ty.is_object() => Operand::Object(global),
                true => Operand::Uniform { global, component },
                false => Operand::ZERO,
            }));
        }
        for (index, declared) in program.globals.iter().enumerate().filter(|(_, declared)| !declared.is_uniform) {
            if let Some(initializer) = &declared.initializer {
                let scalars = lowering.value(initializer)?;
                lowering.memory[lowering.globals[index]..][..scalars.len()].copy_from_slice(&scalars);
            }
        }
        Ok(lowering)
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        let values = self.builder.values.len();
        let unpaid = values.saturating_sub(std::mem::replace(&mut self.values_paid, values));
        let bytes = (work + unpaid * VALUE_WORK).saturating_mul(SCALAR_BYTES);
        self.entry.charge(self.budget, bytes, "the shaders, with their calls inlined and loops unrolled,")
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(STEP_WORK)?;
        if self.depth == MAX_DEPTH {
            return Err(self.entry.problem("this shader is nested too deeply once its calls are inlined"));
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    /// Stands for `count` numbers that cannot be computed.
    fn unsupported(&mut self, problem: impl Into<Rc<Problem>>, count: usize) -> Vec<Operand> {
        let problem = problem.into();
        // A loop meets the same one again and again.
        if self.unsupported.last() != Some(&problem) {
            self.unsupported.push(problem);
        }
        self.builder.define(Op::Unsupported(self.unsupported.len() - 1), 1, Vec::new()).repeat(count)
    }

    fn require_pixel_shader(&self, what: &str, span: Span) -> Result<()> {
        if self.stage == Stage::Pixel { Ok(()) } else { Err(span.problem(format!("a vertex shader cannot {what}"))) }
    }
}

/// The numbers that a parameter's initializer comes to, or `None` if they depend on other parameters.
pub(crate) fn default_value(
    program: &Program,
    initializer: &Expr,
    budget: &mut MemoryBudget,
) -> Result<Option<Vec<f64>>> {
    let mut lowering = Lowering::new(program, Capabilities::GLSL, Stage::Pixel, initializer.span, budget)?;
    let number = |scalar| if let Operand::Constant(number) = scalar { Some(number) } else { None };
    Ok(lowering.value(initializer)?.into_iter().map(number).collect())
}
