//! Variables, structs and functions.

use super::ast::{
    Bindings, Declaration, Expr, ExprKind, Function, Interpolation, Modifiers, Name, Register, Struct, Variable,
};
use super::parser::Parser;
use super::token::Kind;
use crate::diagnostic::Result;
use crate::types::Type;

/// Modifiers that change nothing in what these shader models compute.
#[rustfmt::skip]
const NEUTRAL_MODIFIERS: [&str; 11] = [
    "extern", "export", "shared", "volatile", "inline", "precise", "globallycoherent", "linear",
    "unsigned", "snorm", "unorm",
];
/// The same, but these are also free to be names.
const CONTEXTUAL_MODIFIERS: [&str; 6] = ["sample", "point", "line", "triangle", "lineadj", "triangleadj"];

impl Parser<'_> {
    pub(super) fn is_at_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_template = second.is("<")
            && match Type::built_in(&first.text) {
                Some(Type::Numeric(..)) => matches!(&*first.text, "vector" | "matrix") && self.ahead(3).is(","),
                Some(Type::Texture(..)) => self.is_value_type(&self.ahead(2).text),
                _ => false,
            };
        first.kind == Kind::Word && (second.kind == Kind::Word || is_template || first.is("struct"))
    }

    pub(super) fn is_value_type(&self, name: &str) -> bool {
        let unqualified = name.rsplit("::").next().unwrap_or(name);
        self.declared_types.contains(unqualified) || matches!(Type::built_in(name), Some(Type::Numeric(..)))
    }

    pub(super) fn declaration(&mut self, declarations: &mut Vec<Declaration>) -> Result<()> {
        match self.declaration_or_function(declarations)? {
            Some(function) => Err(function.name.span.problem("a function cannot be declared inside another")),
            None => Ok(()),
        }
    }

    pub(super) fn declaration_or_function(&mut self, declarations: &mut Vec<Declaration>) -> Result<Option<Function>> {
        let is_typedef = self.eat("typedef");
        let mut modifiers = self.modifiers();
        let type_name = self.type_or_struct(declarations)?;
        modifiers.is_const |= self.eat("const");
        let ends_struct =
            matches!(declarations.last(), Some(Declaration::Struct(last)) if last.name.text == type_name.text);
        if ends_struct && (self.peek().is(";") || self.is_at_declaration()) {
            return self.semicolon().map(|()| None);
        }
        if !is_typedef && self.peek().kind == Kind::Word && self.ahead(1).is("(") {
            return self.function(modifiers, type_name).map(Some);
        }
        loop {
            let variable = self.variable(modifiers, type_name.clone())?;
            if is_typedef {
                self.declared_types.insert(variable.name.text.clone());
                declarations.push(Declaration::Typedef(variable));
            } else {
                declarations.push(Declaration::Variable(variable));
            }
            if !self.eat(",") {
                return self.semicolon().map(|()| None);
            }
        }
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers { is_row_major: self.peek().packs_rows, ..Modifiers::default() };
        loop {
            let type_and_name_follow = self.ahead(1).kind == Kind::Word && self.ahead(2).kind == Kind::Word;
            match &*self.peek().text {
                "static" | "groupshared" => modifiers.is_static = true,
                "const" => modifiers.is_const = true,
                "uniform" => modifiers.is_uniform = true,
                "row_major" => modifiers.is_row_major = true,
                "column_major" => modifiers.is_row_major = false,
                "in" => modifiers.is_in = true,
                "out" => modifiers.is_out = true,
                "inout" => (modifiers.is_in, modifiers.is_out) = (true, true),
                "nointerpolation" => modifiers.interpolation = Interpolation::Constant,
                "noperspective" => modifiers.interpolation = Interpolation::NoPerspective,
                "centroid" => modifiers.is_centroid = true,
                word if NEUTRAL_MODIFIERS.contains(&word) => {}
                word if type_and_name_follow && CONTEXTUAL_MODIFIERS.contains(&word) => {}
                _ => return modifiers,
            }
            self.advance();
        }
    }

    fn type_or_struct(&mut self, declarations: &mut Vec<Declaration>) -> Result<Name> {
        let span = self.peek().span;
        if !(self.eat("struct") || self.eat("class") || self.eat("interface")) {
            return self.type_name();
        }
        let name = match self.peek().kind {
            Kind::Word => self.advance(),
            _ => Name { text: format!("struct {}", self.declared_types.len()).into(), span },
        };
        self.declared_types.insert(name.text.clone());
        if matches!(&*self.peek().text, "{" | ":") {
            self.struct_definition(name.clone(), declarations)?;
        }
        Ok(name)
    }

    fn struct_definition(&mut self, name: Name, declarations: &mut Vec<Declaration>) -> Result<()> {
        let (mut bases, mut inner, mut members, mut methods) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            bases.push(self.name("the name of a struct")?);
        }
        self.nested(|parser| {
            parser.braced(|parser| {
                parser.attributes()?;
                methods.extend(parser.declaration_or_function(&mut inner)?);
                Ok(())
            })
        })?;
        for mut declaration in inner {
            self.charge_name(&name)?;
            match declaration {
                Declaration::Variable(member) if !member.modifiers.is_static => members.push(member),
                _ if !declaration.name().namespace().is_empty() => declarations.push(declaration),
                Declaration::Variable(_) => {
                    declaration.move_into(&name.text);
                    declarations.push(declaration);
                }
                // A type within a type goes by both names.
                _ => {
                    let inner_name = declaration.name().clone();
                    let alias = Variable::plain(inner_name.inside(&name.text), inner_name);
                    declarations.extend([declaration, Declaration::Typedef(alias)]);
                }
            }
        }
        declarations.push(Declaration::Struct(Struct { name, bases, members, methods }));
        Ok(())
    }

    /// Rewrites `vector<float, 3>` as `float3`, and `Texture2DMS<unorm float4, 8>` as `Texture2DMS<float4>`.
    pub(super) fn type_name(&mut self) -> Result<Name> {
        self.eat("struct");
        let mut name = self.name("a type")?;
        if self.eat("<") {
            let arguments = self.list(">", |parser| {
                parser.modifiers();
                if parser.peek().kind == Kind::Word { parser.nested(Self::type_name) } else { Ok(parser.advance()) }
            })?;
            match (&*name.text, &arguments[..]) {
                ("vector", [scalar, size]) => name.text = format!("{scalar}{size}").into(),
                ("matrix", [scalar, rows, columns]) => name.text = format!("{scalar}{rows}x{columns}").into(),
                ("vector" | "matrix", _) => return Err(name.span.problem(format!("`{name}` lacks its type or size"))),
                (_, [element, ..]) => name.text = format!("{name}<{element}>").into(),
                (_, []) => {}
            }
        }
        Ok(name)
    }

    fn variable(&mut self, modifiers: Modifiers, type_name: Name) -> Result<Variable> {
        let name = self.name("a name")?;
        if self.is_value_type(&name.text) {
            self.namesakes_of_types.insert(name.text.clone());
        }
        let lengths = self.array_lengths()?;
        let (bindings, annotations) = (self.bindings()?, self.annotations()?);
        let (mut initializer, mut sampler_states) = (None, Vec::new());
        if self.eat("=") && !self.eat_any_case("sampler_state") {
            initializer = Some(self.initializer()?);
        } else if self.peek().is("{") {
            sampler_states = self.states()?;
        }
        Ok(Variable { modifiers, type_name, name, lengths, bindings, annotations, initializer, sampler_states })
    }

    pub(super) fn array_lengths(&mut self) -> Result<Vec<Option<Expr>>> {
        self.nested(|parser| {
            let mut lengths = Vec::new();
            while parser.eat("[") {
                parser.deepen()?;
                lengths.push(if parser.peek().is("]") { None } else { Some(parser.expression()?) });
                parser.expect("]")?;
            }
            Ok(lengths)
        })
    }

    fn initializer(&mut self) -> Result<Expr> {
        let span = self.peek().span;
        if !self.eat("{") {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list("}", Self::initializer))?;
        Ok(Expr { kind: ExprKind::List(items), span })
    }

    /// Whatever follows colons: a semantic, registers, and an offset in a buffer.
    pub(super) fn bindings(&mut self) -> Result<Bindings> {
        let mut bindings = Bindings::default();
        while self.eat(":") {
            if self.eat_any_case("register") {
                bindings.registers.extend(self.register()?);
            } else if self.eat("packoffset") {
                bindings.offset = Some(self.pack_offset()?);
            } else {
                bindings.semantic = Some(self.name("a semantic")?);
            }
        }
        Ok(bindings)
    }

    /// `(c2)` or `(c2.y)`, in components.
    fn pack_offset(&mut self) -> Result<usize> {
        self.expect("(")?;
        let register = self.name("a register such as `c0`")?;
        let index = register.text.strip_prefix(['c', 'C']).and_then(|digits| digits.parse::<u16>().ok());
        let component = if self.eat(".") { self.name("a component")?.text } else { "x".into() };
        let component = component.chars().next().and_then(|first| "xyzw".find(first).or("rgba".find(first)));
        let (Some(index), Some(component)) = (index, component) else {
            return Err(register.span.problem("expected an offset such as `c0` or `c1.y`"));
        };
        self.expect(")").map(|()| 4 * usize::from(index) + component)
    }

    /// `(s1)`, `(ps, s1)`, `(ps_3_0, s[1])` or `(s1, space0)`.
    fn register(&mut self) -> Result<Option<Register>> {
        self.expect("(")?;
        let mut parts = self.list(")", |parser| {
            let name = parser.name("a register such as `s0`")?;
            let offset = match parser.array_lengths()?[..] {
                [Some(Expr { kind: ExprKind::Int(offset, _), .. })] => offset as u16,
                _ => 0,
            };
            Ok((name, offset))
        })?;
        parts.retain(|(name, _)| !name.text.starts_with("space"));
        let Some((slot, offset)) = parts.pop() else { return Ok(None) };
        let (kind, digits) = slot.text.split_at(1);
        let Ok(first) = (if digits.is_empty() { Ok(0) } else { digits.parse::<u16>() }) else { return Ok(None) };
        let (kind, profile) = (char::from(kind.as_bytes()[0]).to_ascii_lowercase(), parts.pop().map(|(name, _)| name));
        Ok(Some(Register { profile, kind, index: usize::from(first) + usize::from(offset) }))
    }

    /// `< string UIName = "…"; >`. Those that do not parse are passed over, as MGCB passes over all.
    pub(super) fn annotations(&mut self) -> Result<Vec<Variable>> {
        let mut annotations = Vec::new();
        if self.eat("<") {
            while !self.eat(">") {
                if self.is_at_end() {
                    return Err(self.expected("`>` after the annotations"));
                }
                match self.attempt(Self::annotation) {
                    Some(annotation) => annotations.push(annotation),
                    None => while !self.is_at_end() && !self.peek().is(">") && &*self.advance().text != ";" {},
                }
            }
        }
        Ok(annotations)
    }

    fn annotation(&mut self) -> Result<Variable> {
        self.modifiers();
        let (type_name, name, lengths) = (self.type_name()?, self.name("a name")?, self.array_lengths()?);
        self.expect("=")?;
        let initializer = Some(self.initializer()?);
        self.expect(";").map(|()| Variable { lengths, initializer, ..Variable::plain(name, type_name) })
    }

    fn function(&mut self, modifiers: Modifiers, return_type: Name) -> Result<Function> {
        let name = self.name("a name")?;
        self.expect("(")?;
        if self.ahead(1).is(")") {
            self.eat("void");
        }
        let parameters = self.list(")", |parser| {
            let modifiers = parser.modifiers();
            let type_name = parser.type_name()?;
            parser.variable(modifiers, type_name)
        })?;
        self.eat("const");
        let semantic = self.bindings()?.semantic;
        self.annotations()?;
        let body = if self.eat(";") { None } else { Some(self.block()?) };
        Ok(Function { is_static: modifiers.is_static, return_type, name, parameters, semantic, body })
    }
}
