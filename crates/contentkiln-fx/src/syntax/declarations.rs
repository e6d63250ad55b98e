//! Variables, structs, constant buffers and functions.

use super::ast::{Declaration, Expr, ExprKind, Function, Item, Modifiers, Name, Register, Variable};
use super::parser::Parser;
use super::token::Kind;
use crate::diagnostic::Result;
use crate::types::Type;

/// Modifiers that change nothing in what these shader models compute.
const NEUTRAL_MODIFIERS: [&str; 11] = [
    "extern",
    "shared",
    "volatile",
    "inline",
    "precise",
    "column_major",
    "linear",
    "centroid",
    "unsigned",
    "snorm",
    "unorm",
];

impl Parser<'_> {
    pub(super) fn item(&mut self, items: &mut Vec<Item>) -> Result<()> {
        self.attributes()?;
        let mut declarations = Vec::new();
        let start = self.peek().clone();
        if self.eat(";") {
        } else if self.eat_any_case("technique") || self.eat("technique10") || self.eat("technique11") {
            items.push(Item::Technique(self.technique(start.span)?));
        } else if self.eat("cbuffer") {
            self.name("the name of the buffer")?;
            self.bindings()?;
            self.braced(|parser| parser.declaration(&mut declarations))?;
        } else if ["vertexshader", "pixelshader"].iter().any(|word| start.text.eq_ignore_ascii_case(word)) {
            let problem = start.span.problem("shader variables are not supported: MonoGame cannot choose among them");
            return Err(problem.hint("write `compile` in the pass, and one technique for each choice"));
        } else if self.eat("typedef") {
            self.typedef(&mut declarations)?;
        } else {
            let modifiers = self.modifiers()?;
            let type_name = self.type_or_struct(&mut declarations)?;
            if self.ahead(1).is("(") {
                items.push(Item::Function(self.function(type_name)?));
            } else {
                self.variables(modifiers, &type_name, &mut declarations)?;
            }
        }
        items.extend(declarations.into_iter().map(Item::Declaration));
        Ok(())
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_template = second.is("<") && matches!(&*first.text, "vector" | "matrix") && self.ahead(3).is(",");
        first.kind == Kind::Word && (second.kind == Kind::Word || is_template)
    }

    pub(super) fn is_value_type(&self, name: &str) -> bool {
        self.declared_types.contains(name) || matches!(Type::built_in(name), Some(Type::Numeric(..)))
    }

    pub(super) fn declaration(&mut self, declarations: &mut Vec<Declaration>) -> Result<()> {
        if self.eat("typedef") {
            return self.typedef(declarations);
        }
        let modifiers = self.modifiers()?;
        let type_name = self.type_or_struct(declarations)?;
        self.variables(modifiers, &type_name, declarations)
    }

    fn typedef(&mut self, declarations: &mut Vec<Declaration>) -> Result<()> {
        let modifiers = self.modifiers()?;
        let type_name = self.type_or_struct(declarations)?;
        let alias = self.variable(modifiers, type_name)?;
        self.declared_types.insert(alias.name.text.clone());
        declarations.push(Declaration::Typedef(alias));
        self.semicolon()
    }

    fn variables(&mut self, modifiers: Modifiers, type_name: &Name, into: &mut Vec<Declaration>) -> Result<()> {
        let ends_struct = matches!(into.last(), Some(Declaration::Struct(name, _)) if name.text == type_name.text);
        if ends_struct && (self.peek().is(";") || self.is_at_declaration()) {
            return self.semicolon();
        }
        loop {
            into.push(Declaration::Variable(self.variable(modifiers, type_name.clone())?));
            if !self.eat(",") {
                return self.semicolon();
            }
        }
    }

    fn modifiers(&mut self) -> Result<Modifiers> {
        let mut modifiers = Modifiers::default();
        loop {
            match &*self.peek().text {
                "static" => modifiers.is_static = true,
                "const" => modifiers.is_const = true,
                "uniform" => modifiers.is_uniform = true,
                "row_major" => modifiers.is_row_major = true,
                "in" => modifiers.is_in = true,
                "out" => modifiers.is_out = true,
                "inout" => (modifiers.is_in, modifiers.is_out) = (true, true),
                word @ ("nointerpolation" | "noperspective" | "groupshared") => {
                    return Err(self.peek().span.problem(format!("`{word}` needs shader model 4")));
                }
                word if NEUTRAL_MODIFIERS.contains(&word) => {}
                _ => return Ok(modifiers),
            }
            self.advance();
        }
    }

    fn type_or_struct(&mut self, declarations: &mut Vec<Declaration>) -> Result<Name> {
        let span = self.peek().span;
        if !self.eat("struct") {
            return self.type_name();
        }
        let name = match self.peek().kind {
            Kind::Word => self.advance(),
            _ => Name { text: format!("struct {}", self.declared_types.len()).into(), span },
        };
        self.declared_types.insert(name.text.clone());
        if self.peek().is("{") {
            let (mut inner, mut members) = (Vec::new(), Vec::new());
            self.nested(|parser| parser.braced(|parser| parser.declaration(&mut inner)))?;
            for declaration in inner {
                match declaration {
                    Declaration::Variable(member) => members.push(member),
                    other => declarations.push(other),
                }
            }
            declarations.push(Declaration::Struct(name.clone(), members));
        }
        Ok(name)
    }

    /// Spells `vector<float, 3>` as `float3` and `Texture2D<float4>` as `Texture2D`.
    pub(super) fn type_name(&mut self) -> Result<Name> {
        let mut name = self.name("a type")?;
        if self.eat("<") {
            let arguments = self.list(">", |parser| {
                parser.modifiers()?;
                Ok(parser.advance())
            })?;
            match (&*name.text, &arguments[..]) {
                ("vector", [scalar, size]) => name.text = format!("{scalar}{size}").into(),
                ("matrix", [scalar, rows, columns]) => name.text = format!("{scalar}{rows}x{columns}").into(),
                ("vector" | "matrix", _) => return Err(name.span.problem(format!("`{name}` lacks its type or size"))),
                _ => {}
            }
        }
        Ok(name)
    }

    fn variable(&mut self, modifiers: Modifiers, type_name: Name) -> Result<Variable> {
        let name = self.name("a name")?;
        let lengths = self.array_lengths()?;
        let (semantic, registers) = self.bindings()?;
        self.annotations()?;
        let (mut initializer, mut sampler_states) = (None, Vec::new());
        if self.eat("=") && !self.eat_any_case("sampler_state") {
            initializer = Some(self.initializer()?);
        } else if self.peek().is("{") {
            sampler_states = self.states()?;
        }
        Ok(Variable { modifiers, type_name, name, lengths, semantic, registers, initializer, sampler_states })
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

    /// Whatever follows colons: a semantic, registers, and offsets in a buffer, which OpenGL does not have.
    fn bindings(&mut self) -> Result<(Option<Name>, Vec<Register>)> {
        let (mut semantic, mut registers) = (None, Vec::new());
        while self.eat(":") {
            if self.eat_any_case("register") {
                self.expect("(")?;
                let mut names = self.list(")", |parser| parser.name("a register such as `s0`"))?;
                registers.extend(names.pop().map(|slot| Register { slot, profile: names.pop() }));
            } else if self.eat("packoffset") {
                self.expect("(")?;
                self.list(")", Self::assignment)?;
            } else {
                semantic = Some(self.name("a semantic")?);
            }
        }
        Ok((semantic, registers))
    }

    /// Skips `< string UIName = "…"; >`. Annotations are for editors, and MonoGame cannot load them.
    pub(super) fn annotations(&mut self) -> Result<()> {
        if self.eat("<") {
            while !self.eat(">") {
                if self.is_at_end() {
                    return Err(self.expected("`>` after the annotations"));
                }
                self.advance();
            }
        }
        Ok(())
    }

    fn function(&mut self, return_type: Name) -> Result<Function> {
        let name = self.name("a name")?;
        self.expect("(")?;
        if self.ahead(1).is(")") {
            self.eat("void");
        }
        let parameters = self.list(")", |parser| {
            let modifiers = parser.modifiers()?;
            let type_name = parser.type_name()?;
            parser.variable(modifiers, type_name)
        })?;
        let (semantic, _) = self.bindings()?;
        self.annotations()?;
        let body = if self.eat(";") { None } else { Some(self.block()?) };
        Ok(Function { return_type, name, parameters, semantic, body })
    }
}
