//! Techniques, the shaders that their passes compile, and the states of passes and samplers.

use super::Checker;
use super::tree::{Entry, Expr, ExprKind, Global, Model, Pass, PassShader, Setting, Technique};
use crate::diagnostic::{Problem, Result};
use crate::ir::Stage;
use crate::syntax::ast::{self, Name, State, StateValue, Variable};
use crate::types::Type;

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
        for ast::Pass { name, annotations, states } in &technique.passes {
            let (name, annotations) = (name.clone(), self.annotations(annotations));
            let mut pass = Pass { name, annotations, vertex_shader: None, pixel_shader: None, states: Vec::new() };
            // The last shader of each kind counts, and `mgfxc` numbers the pixel shader first.
            const SHADERS: [&str; 2] = ["PixelShader", "VertexShader"];
            let sets = |state: &State, kind: &str| state.name.text.eq_ignore_ascii_case(kind);
            let shaders = SHADERS.into_iter().filter_map(|kind| states.iter().rfind(|state| sets(state, kind)));
            let others = states.iter().filter(|state| !SHADERS.iter().any(|kind| sets(state, kind)));
            for state in shaders.chain(others) {
                let result = self.pass_state(state, &mut pass);
                self.report.recover(result);
            }
            passes.push(pass);
        }
        let annotations = self.annotations(&technique.annotations);
        self.program.techniques.push(Technique { name: technique.name.clone(), annotations, passes });
    }

    fn pass_state(&mut self, state: &State, pass: &mut Pass) -> Result<()> {
        match &*state.name.text.to_ascii_lowercase() {
            "vertexshader" => pass.vertex_shader = self.pass_shader(Stage::Vertex, &state.value)?,
            "pixelshader" => pass.pixel_shader = self.pass_shader(Stage::Pixel, &state.value)?,
            _ => pass.states.push(self.setting(state)?),
        }
        Ok(())
    }

    fn pass_shader(&mut self, stage: Stage, value: &StateValue) -> Result<Option<PassShader>> {
        let (variable, index) = match value {
            StateValue::Expr(expr) if is_null(expr) => return Ok(None),
            StateValue::Expr(ast::Expr { kind: ast::ExprKind::Index(parts), .. }) => (&parts[0], Some(&parts[1])),
            StateValue::Expr(expr) => (expr, None),
            _ => return Ok(Some(PassShader::Fixed(self.entry(stage, value)?))),
        };
        let ast::ExprKind::Name(array) = &variable.kind else {
            return Err(variable.span.problem("expected `compile`, or the name of a shader"));
        };
        let values = self.shaders.get(&*array.text).copied().filter(|values| !values.is_empty());
        let values = values.ok_or_else(|| array.span.problem(format!("there is no shader variable `{array}`")))?;
        let Some(index) = index else { return Ok(Some(PassShader::Fixed(self.entry(stage, &values[0])?))) };
        let index = self.expression_as(index, &Type::INT)?;
        if let Some(at) = self.known_value(&index) {
            let value = values.get(at as usize).filter(|_| at >= 0.0);
            let value = value.ok_or_else(|| index.span.problem(format!("`{array}` has no element {at}")))?;
            return Ok(Some(PassShader::Fixed(self.entry(stage, value)?)));
        }
        let entries = values.iter().map(|value| self.entry(stage, value)).collect::<Result<_>>()?;
        Ok(Some(PassShader::Chosen { array: array.clone(), entries, index: Box::new(index) }))
    }

    fn entry(&mut self, stage: Stage, value: &StateValue) -> Result<usize> {
        let (profile, name, given) = match value {
            StateValue::Compile { profile, function, arguments } => (profile, function, arguments),
            StateValue::Expr(expr) => {
                return Err(expr.span.unsupported("a shader variable must be set with `compile`"));
            }
            StateValue::Unsupported(problem) => return Err(problem.clone()),
        };
        let (model, function) = (model(stage, profile)?, self.entry_function(name)?);
        let is_same = |entry: &Entry| {
            entry.function == function
                && entry.profile.text == profile.text
                && entry.arguments.iter().all(Option::is_none)
        };
        self.count_search(self.program.entries.len(), name.span)?;
        if let Some(index) = self.program.entries.iter().position(is_same).filter(|_| given.is_empty()) {
            return Ok(index);
        }
        let arguments = self.uniform_arguments(function, name, given)?;
        self.program.entries.push(Entry { stage, profile: profile.clone(), model, function, arguments });
        Ok(self.program.entries.len() - 1)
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

    /// The texture that a sampler names, and its other states.
    pub(super) fn sampler_states(&mut self, variable: &Variable, ty: &Type) -> (Option<Name>, Vec<Setting>) {
        let (mut texture, mut settings) = (None, Vec::new());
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
                _ => self.setting(state).map(|setting| settings.push(setting)),
            };
            self.report.recover(result);
        }
        (texture, settings)
    }

    fn setting(&mut self, state: &State) -> Result<Setting> {
        let value = match &state.value {
            StateValue::Expr(value) => value,
            StateValue::Unsupported(problem) => return Err(problem.clone()),
            StateValue::Compile { .. } => {
                let problem = state.name.span.problem(format!("`{}` is not a kind of shader", state.name));
                return Err(problem.suggesting(&state.name.text, ["VertexShader", "PixelShader"]));
            }
        };
        self.setting_value(&state.name, value)
    }

    fn setting_value(&mut self, name: &Name, value: &ast::Expr) -> Result<Setting> {
        let (mut word, mut number, mut terms) = (None, None, Vec::new());
        match &value.kind {
            ast::ExprKind::Name(written) => (word, number) = (Some(written.clone()), self.named_constant(written)),
            ast::ExprKind::Binary(ast::BinaryOp::BitOr, sides) => {
                terms = sides.iter().map(|side| self.setting_value(name, side)).collect::<Result<_>>()?;
            }
            _ => number = Some(self.constant(value)?),
        }
        let has_six_digits = matches!(value.kind, ast::ExprKind::Int(_, 6));
        Ok(Setting { name: name.clone(), span: value.span, word, number, has_six_digits, terms })
    }
}

fn model(stage: Stage, profile: &Name) -> Result<Model> {
    let text = profile.text.to_ascii_lowercase();
    Ok(match text.strip_prefix(stage.prefix()).unwrap_or_default() {
        "_1_1" | "_1_2" | "_1_3" | "_1_4" => Model::One,
        "_2_0" => Model::Two,
        "_2_a" | "_2_b" | "_2_x" => Model::TwoExtended,
        "_3_0" => Model::Three,
        "_4_0_level_9_0" | "_4_0_level_9_1" | "_4_0_level_9_2" => Model::Level91,
        "_4_0_level_9_3" => Model::Level93,
        "_4_0" => Model::Four,
        "_4_1" | "_5_0" | "_6_0" => Model::AboveFour,
        _ => {
            let problem = profile.span.problem(format!("`{profile}` is not a profile for this kind of shader"));
            return Err(problem.hint(format!("use `{}_3_0`", stage.prefix())));
        }
    })
}

fn is_null(expr: &ast::Expr) -> bool {
    matches!(&expr.kind, ast::ExprKind::Name(name) if name.text.eq_ignore_ascii_case("null"))
}
