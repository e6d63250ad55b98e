//! A small interpreter for constructors, getters and setters.
//!
//! It runs the game's own code, and the part of .NET and XNA that `library` has. `unmodelled` has the
//! rule for all other calls. It has no way to reach files, the clock or native code.

mod arithmetic;
mod calls;
mod equality;
mod execute;
mod heap;
mod library;
mod slot;
mod statics;
mod unmodelled;

use std::collections::HashMap;
use std::rc::Rc;

use contentkiln::schema::{Schema, TypeRef};

pub(crate) use calls::Target;
pub(crate) use library::xna::{flattened, shaped_like};
pub(crate) use slot::{Role, Run, Slot, Stop};

use crate::Assemblies;
use crate::describe::Describer;
use crate::metadata::Body;
use crate::types::Type;
use heap::Shape;
use slot::Object;
use statics::Statics;

/// What one constructor or accessor may take. Allocation counts too, so this also limits memory.
const STEPS: usize = 10_000_000;
/// More for each value that the file gave, since a setter may go through them all.
const STEPS_PER_VALUE: usize = 200;
const MAX_CALL_DEPTH: usize = 64;

pub(crate) struct Machine<'a> {
    pub(crate) assemblies: &'a Assemblies,
    pub(crate) schema: &'a Schema,
    /// An arena, so that cycles do not leak and long chains do not drop recursively.
    heap: Vec<Object>,
    /// The arguments and locals of the running methods.
    variables: Vec<Slot>,
    statics: Statics,
    /// The heap up to here holds statics, and is never released.
    kept: usize,
    /// How many of the running methods have a `catch`.
    catching: usize,
    shapes: HashMap<Type, Rc<Shape>>,
    bodies: HashMap<(Target, Vec<Type>), Option<Rc<Body>>>,
    described: HashMap<Type, TypeRef>,
    /// How many values of the file the heap holds.
    pub(crate) values_given: usize,
    /// Numbers the constructors and accessors that the caller has run.
    run_number: usize,
    steps_left: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(assemblies: &'a Assemblies, schema: &'a Schema) -> Self {
        Self {
            assemblies,
            schema,
            heap: Vec::new(),
            variables: Vec::new(),
            statics: Statics::default(),
            kept: 0,
            catching: 0,
            shapes: HashMap::new(),
            bodies: HashMap::new(),
            described: HashMap::new(),
            values_given: 0,
            run_number: 0,
            steps_left: STEPS,
            depth: 0,
        }
    }

    /// Gives the next constructor or accessor its full number of steps.
    pub(crate) fn refuel(&mut self) -> &mut Self {
        self.steps_left = STEPS + self.values_given * STEPS_PER_VALUE;
        self.run_number += 1;
        self
    }

    /// Frees every object that no static constructor needs.
    pub(crate) fn release(&mut self) {
        self.heap.truncate(self.kept);
        self.values_given = 0;
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(|| {
            Stop::Exceeded(format!("does not finish within {} million steps and allocated values", STEPS / 1_000_000))
        })?;
        Ok(())
    }

    /// Runs `work` one level further down the native stack.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth == MAX_CALL_DEPTH {
            return Err(Stop::Exceeded(format!("nests calls more than {MAX_CALL_DEPTH} deep")));
        }
        self.depth += 1;
        let result = self.spend(1).and_then(|()| work(self));
        self.depth -= 1;
        result
    }

    pub(crate) fn describe(&mut self, ty: &Type) -> TypeRef {
        if let Some(&described) = self.described.get(ty) {
            return described;
        }
        let described = Describer::new(self.assemblies, self.schema).describe(ty);
        self.described.insert(ty.clone(), described);
        described
    }
}
