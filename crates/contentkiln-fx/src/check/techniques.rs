//! Techniques, the shaders that their passes compile, and the states of passes and samplers.

use super::Checker;
use super::tree::{Entry, Expr, ExprKind, Global, Pass, Technique};
use crate::diagnostic::{Problem, Result};
use crate::ir::Stage;
use crate::states::{PassStates, SamplerState, Setting};
use crate::syntax::ast::{self, Name, State, StateValue, Variable};
use crate::types::Type;

#[rustfmt::skip]
const PROFILES: [&str; 13] = [
    "1_1", "1_2", "1_3", "1_4", "2_0", "2_a", "2_b", "2_x", "3_0",
    "4_0_level_9_0", "4_0_level_9_1", "4_0_level_9_2", "4_0_level_9_3",
];
const MAX_SHADERS: usize = 4096;
const NEWER_PROFILES: [&str; 4] = ["4_0", "4_1", "5_0", "6_0"];

impl Checker<'_> {
    pub(super) fn techniques(&mut self, techniques: &[&ast::Technique]) {
        let has_plain_ones = techniques.iter().any(|technique| !technique.is_numbered);
        for technique in techniques {
            if technique.is_numbered && has_plain_ones {
                let problem = technique.name.span.problem("a `technique10` or `technique11` is left out, as MGCB does");
                self.report.warn("effect-left-out", problem);
            } else if !self.report.is_full() {
                self.in_namespace(&technique.namespace, |checker| checker.technique(technique));
            }
        }
    }

    fn technique(&mut self, technique: &ast::Technique) {
        let mut passes = Vec::new();
        for ast::Pass { name, states } in &technique.passes {
            let mut pass =
                Pass { name: name.clone(), vertex_shader: None, pixel_shader: None, states: PassStates::default() };
            // The last shader of each kind counts, and `mgfxc` numbers the pixel shader first.
            const SHADERS: [&str; 2] = ["PixelShader", "VertexShader"];
            let sets = |state: &State, kind: &str| state.name.text.eq_ignore_ascii_case(kind);
            let shaders = SHADERS.into_iter().filter_map(|kind| states.iter().rfind(|state| sets(state, kind)));
            let others = states.iter().filter(|state| !SHADERS.iter().any(|kind| sets(state, kind)));
            let mut has_errors = false;
            for state in shaders.chain(others) {
                let result = self.pass_state(state, &mut pass);
                has_errors |= self.report.recover(result).is_none();
            }
            if pass.vertex_shader.or(pass.pixel_shader).is_some() {
                passes.push(pass);
            } else if !has_errors {
                let problem = name.span.problem("this pass compiles no shader, so it is left out, as MGCB does");
                self.report.warn("effect-left-out", problem);
            }
        }
        if !passes.is_empty() {
            self.program.techniques.push(Technique { name: technique.name.clone(), passes });
        }
    }

    fn pass_state(&mut self, state: &State, pass: &mut Pass) -> Result<()> {
        match &*state.name.text.to_ascii_lowercase() {
            "vertexshader" => pass.vertex_shader = self.shader(Stage::Vertex, &state.value)?,
            "pixelshader" => pass.pixel_shader = self.shader(Stage::Pixel, &state.value)?,
            _ => {
                let setting = self.setting(state)?;
                pass.states.set(&setting, self.report)?;
            }
        }
        Ok(())
    }

    fn shader(&mut self, stage: Stage, value: &StateValue) -> Result<Option<usize>> {
        let (profile, name, given) = match value {
            StateValue::Compile { profile, function, arguments } => (profile, function, arguments),
            StateValue::Expr(expr) if is_null(expr) => return Ok(None),
            StateValue::Expr(expr) => {
                let problem = expr.span.unsupported("MonoGame's passes cannot take a shader from a variable");
                return Err(problem.hint("write `compile`, a profile and a function, in one technique for each choice"));
            }
            StateValue::Unsupported(problem) => return Err(problem.clone()),
        };
        self.profile(stage, profile)?;
        let function = self.entry_function(name)?;
        let is_same = |entry: &Entry| {
            let has_arguments = entry.arguments.iter().any(Option::is_some);
            entry.function == function && entry.profile.text == profile.text && !has_arguments
        };
        if let Some(index) = self.program.entries.iter().position(is_same).filter(|_| given.is_empty()) {
            return Ok(Some(index));
        }
        if self.program.entries.len() == MAX_SHADERS {
            let problem = name.span.problem(format!("an effect can compile at most {MAX_SHADERS} different shaders"));
            return Err(problem.hint("split the effect in two"));
        }
        let arguments = self.uniform_arguments(function, name, given)?;
        self.program.entries.push(Entry { stage, profile: profile.clone(), function, arguments });
        Ok(Some(self.program.entries.len() - 1))
    }

    fn profile(&mut self, stage: Stage, profile: &Name) -> Result<()> {
        let text = profile.text.to_ascii_lowercase();
        match text.strip_prefix(stage.prefix()).and_then(|rest| rest.strip_prefix('_')) {
            Some(model) if PROFILES.contains(&model) => {}
            Some(model) if NEWER_PROFILES.contains(&model) => {
                let message = format!("`{profile}` is compiled as shader model 3, in which integers are floats");
                self.report.warn("effect-shader-model", profile.span.problem(message));
            }
            _ => {
                let problem = profile.span.problem(format!("`{profile}` is not a profile for this kind of shader"));
                return Err(problem.hint(format!("use `{}_3_0`", stage.prefix())));
            }
        }
        Ok(())
    }

    fn entry_function(&mut self, name: &Name) -> Result<usize> {
        let Some(&last) = self.find(&self.overloads, &name.text).and_then(|overloads| overloads.last()) else {
            let known = self.program.functions.iter().map(|function| &*function.name.text);
            return Err(name
                .span
                .problem(format!("there is no function `{name}`"))
                .suggesting_declared(&name.text, known));
        };
        self.usage.add(last.item);
        last.function.ok_or_else(Problem::already_reported)
    }

    /// A uniform parameter that `compile` gives no value becomes a parameter of the effect, named `$name`.
    fn uniform_arguments(&mut self, function: usize, name: &Name, given: &[ast::Expr]) -> Result<Vec<Option<Expr>>> {
        let (mut given, mut arguments) = (given.iter(), Vec::new());
        for position in 0..self.program.functions[function].parameters.len() {
            let parameter = &self.program.functions[function].parameters[position];
            let (ty, own_name) = (parameter.ty.clone(), parameter.name.clone());
            arguments.push(if !parameter.modifiers.is_uniform && !ty.innermost().is_object() {
                None
            } else if let Some(value) = given.next() {
                Some(self.expression_as(value, &ty)?)
            } else {
                let default = self.default_argument(function, position, name.span)?;
                Some(default.map_or_else(|| self.implied_global(&own_name, ty), Ok)?)
            });
        }
        match given.next() {
            Some(extra) => Err(extra.span.problem(format!("`{name}` has no `uniform` parameter for this argument"))),
            None => Ok(arguments),
        }
    }

    fn implied_global(&mut self, parameter: &Name, ty: Type) -> Result<Expr> {
        let name = Name { text: format!("${}", parameter.text).into(), span: parameter.span };
        // Techniques are checked last, so these are at the end.
        let mut implied =
            self.program.globals.iter().enumerate().rev().take_while(|(_, global)| global.name.text.starts_with('$'));
        match implied.find(|(_, global)| global.name.text == name.text && global.ty == ty).map(|(index, _)| index) {
            Some(index) => Ok(Expr::new(ExprKind::Global { index, is_const: false }, ty, parameter.span)),
            None => self.new_declared_global(Global { is_uniform: true, ..Global::plain(&name, ty) }, false),
        }
    }

    /// The texture that a sampler names, and its state if it sets anything else.
    pub(super) fn sampler_states(&mut self, variable: &Variable, ty: &Type) -> (Option<Name>, Option<SamplerState>) {
        let (mut texture, mut sampler) = (None, None);
        for state in &variable.sampler_states {
            let result = match &state.value {
                _ if !matches!(ty, Type::Sampler(_)) => Err(state.name.span.problem("only a sampler can have states")),
                StateValue::Expr(value) if state.name.text.eq_ignore_ascii_case("Texture") => match &value.kind {
                    _ if is_null(value) => Ok(()),
                    // MGCB takes the name as it stands, declared or not.
                    ast::ExprKind::Name(name) => {
                        texture = Some(name.clone());
                        Ok(())
                    }
                    _ => Err(value.span.problem("expected the name of a texture")),
                },
                _ => {
                    self.setting(state).and_then(|setting| sampler.get_or_insert_with(SamplerState::new).set(&setting))
                }
            };
            self.report.recover(result);
        }
        (texture, sampler)
    }

    fn setting<'a>(&mut self, state: &'a State) -> Result<Setting<'a>> {
        let value = match &state.value {
            StateValue::Expr(value) => value,
            StateValue::Unsupported(problem) => return Err(problem.clone()),
            StateValue::Compile { .. } => {
                let problem = state.name.span.problem(format!("`{}` is not a kind of shader", state.name));
                return Err(problem.suggesting(&state.name.text, ["VertexShader", "PixelShader"]));
            }
        };
        let number = match &value.kind {
            ast::ExprKind::Name(name) => self.named_constant(name),
            ast::ExprKind::Binary(ast::BinaryOp::BitOr, _) => None,
            _ => Some(self.constant(value)?),
        };
        Ok(Setting { name: &state.name, value, number })
    }
}

fn is_null(expr: &ast::Expr) -> bool {
    matches!(&expr.kind, ast::ExprKind::Name(name) if name.text.eq_ignore_ascii_case("null"))
}
