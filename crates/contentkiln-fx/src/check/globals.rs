//! Globals, and the effect's parameters among them.

use super::Checker;
use super::tree::{Expr, ExprKind, Global};
use crate::diagnostic::Result;
use crate::syntax::ast::{Name, Register};
use crate::types::Type;

/// A global takes the memory of about this many components, apart from its name.
const GLOBAL_WEIGHT: usize = 32;

/// Whether one `EffectParameter` can carry it to a shader. MonoGame never uploads `StructureMembers`.
fn is_settable(ty: &Type) -> bool {
    matches!(ty.innermost(), Type::Numeric(..)) || ty.depth() == 0
}

impl Checker<'_> {
    pub(super) fn new_global(&mut self, global: Global, is_const: bool) -> Expr {
        let index = self.program.globals.len();
        let access = Expr::new(ExprKind::Global { index, is_const }, global.ty.clone(), global.name.span);
        self.program.globals.push(global);
        self.usage.item_of_global.push(self.usage.current);
        access
    }

    /// A uniform struct, or an array of samplers or textures, becomes a `static` variable that is put together from
    /// one parameter for each of its parts.
    pub(super) fn new_declared_global(&mut self, global: Global, is_const: bool) -> Result<Expr> {
        if !global.is_uniform || is_settable(&global.ty) {
            return Ok(self.new_global(global, is_const));
        }
        let Global { name, ty, initializer, bindings, .. } = global;
        let holding = |value| Global { initializer: Some(value), ..Global::plain(&name, ty.clone()) };
        let default = initializer.map(|value| self.new_global(holding(value), true));
        let mut settable = Vec::new();
        self.split(&name, &ty, &mut settable)?;
        if let Some((first, _)) = settable.first() {
            let problem = name.span.problem(format!("`{name}` cannot be set as a whole, so each part is a parameter"));
            self.report
                .warn("effect-parameter-split", problem.hint(format!("set them as in `Parameters[\"{first}\"]`")));
        }

        let (mut parts, mut start, mut samplers) = (Vec::new(), 0, 0);
        for (name, ty) in settable {
            let mut part = Global { is_uniform: true, ..Global::plain(&name, ty.clone()) };
            part.bindings.buffer = bindings.buffer.clone();
            part.initializer = default.clone().map(|all| all.pick((start..start + ty.size()).collect(), ty.clone()));
            if let Type::Sampler(_) = ty {
                let following = |first: &Register| Register { index: first.index + samplers, ..first.clone() };
                let registers = bindings.registers.iter();
                part.bindings.registers = registers.filter(|first| first.kind == 's').take(2).map(following).collect();
                samplers += 1;
            }
            start += ty.size();
            parts.push(self.new_global(part, is_const));
        }
        Ok(self.new_global(holding(Expr::new(ExprKind::Join(parts), ty.clone(), name.span)), is_const))
    }

    /// Lists the settable parts under names such as `Lights[1].Color`.
    fn split(&mut self, name: &Name, ty: &Type, parts: &mut Vec<(Name, Type)>) -> Result<()> {
        self.count_components(GLOBAL_WEIGHT + name.text.len(), name.span)?;
        let part = |suffix: String| Name { text: format!("{}{suffix}", name.text).into(), span: name.span };
        match ty {
            Type::Array(element, length) if !is_settable(ty) => {
                (0..*length).try_for_each(|index| self.split(&part(format!("[{index}]")), element, parts))?;
            }
            Type::Struct(definition) => {
                for member in &definition.members {
                    self.split(&part(format!(".{}", member.name.text)), &member.ty, parts)?;
                }
            }
            _ => parts.push((name.clone(), ty.clone())),
        }
        Ok(())
    }
}
