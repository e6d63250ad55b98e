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

use std::rc::Rc;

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

const MAX_VALUES: usize = 200_000;
const MAX_DEPTH: usize = 2000;
/// In scalars handled, by all shaders of an effect together.
pub(crate) const MAX_WORK: usize = 50_000_000;
/// What a statement or an expression costs, in the same unit.
const STEP_WORK: usize = 16;
/// What a value costs. All are kept until the effect is written, so this limits memory.
const VALUE_WORK: usize = 48;

struct Lowering<'a> {
    program: &'a Program,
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
    work_left: &'a mut usize,
}

impl<'a> Lowering<'a> {
    /// Lays out the globals and runs the initializers of those that the game does not set.
    fn new(program: &'a Program, stage: Stage, entry: Span, work_left: &'a mut usize) -> Result<Self> {
        let size = FLAGS + program.frame_size + program.globals.iter().map(|global| global.ty.size()).sum::<usize>();
        let mut lowering = Self {
            program,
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
            work_left,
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
        *self.work_left = self.work_left.saturating_sub(work + unpaid * VALUE_WORK);
        if *self.work_left == 0 || values > MAX_VALUES {
            let problem = self.entry.problem("this shader is too large once its calls and loops are inlined");
            return Err(
                problem.hint("a loop whose length is a parameter is not unrolled; all of an effect's shaders count")
            );
        }
        Ok(())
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
pub(crate) fn default_value(program: &Program, initializer: &Expr, work_left: &mut usize) -> Result<Option<Vec<f32>>> {
    let scalars = Lowering::new(program, Stage::Pixel, initializer.span, work_left)?.value(initializer)?;
    Ok(scalars.into_iter().map(Operand::constant).collect())
}
