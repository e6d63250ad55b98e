//! What stands outside functions: namespaces, buffers, and the choice among the rest.

use super::ast::{Declaration, Item, Name, Shaders, StateValue};
use super::parser::Parser;
use crate::diagnostic::Result;

/// Types of Direct3D's own effect runtime. Of these, a pass can name only vertex and pixel shaders.
#[rustfmt::skip]
const STATE_TYPES: [&str; 12] = [
    "BlendState", "DepthStencilState", "RasterizerState", "StateBlock", "RenderTargetView", "DepthStencilView",
    "VertexShader", "PixelShader", "GeometryShader", "HullShader", "DomainShader", "ComputeShader",
];

impl Parser<'_> {
    pub(super) fn item(&mut self, within: &Name, items: &mut Vec<Item>) -> Result<()> {
        let namespace = &*within.text;
        self.charge_name(within)?;
        self.attributes()?;
        let span = self.peek().span;
        let is_numbered = self.eat("technique10") || self.eat("technique11");
        if is_numbered || self.eat_any_case("technique") {
            items.push(Item::Technique(self.technique(span, namespace, is_numbered)?));
        } else if self.eat("namespace") {
            let inner = self.name("the name of the namespace")?.inside(namespace);
            self.charge_name(&inner)?;
            self.nested(|parser| parser.braced(|parser| parser.item(&inner, items)))?;
        } else if self.eat("cbuffer") || self.eat("tbuffer") {
            let (buffer, first) = (self.name("the name of the buffer")?, items.len());
            self.bindings()?;
            self.annotations()?;
            self.nested(|parser| parser.braced(|parser| parser.item(within, items)))?;
            for item in &mut items[first..] {
                if let Item::Declaration(Declaration::Variable(variable)) = item {
                    variable.bindings.buffer.get_or_insert_with(|| buffer.clone());
                }
            }
        } else if !self.eat(";") && !self.state_object(items)? {
            let mut declarations = Vec::new();
            let function = self.declaration_or_function(&mut declarations)?;
            for mut declaration in declarations {
                self.charge_name(within)?;
                declaration.move_into(namespace);
                items.push(Item::Declaration(declaration));
            }
            if let Some(mut function) = function {
                function.name = function.name.inside(namespace);
                items.push(Item::Function(function));
            }
        }
        Ok(())
    }

    fn state_object(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let start = usize::from(matches!(&*self.peek().text, "shared" | "static" | "uniform" | "const"));
        let type_name = &self.ahead(start).text;
        if !STATE_TYPES.iter().any(|known| known.eq_ignore_ascii_case(type_name)) || self.is_value_type(type_name) {
            return Ok(false);
        }
        self.modifiers();
        let is_shader = self.advance().text.to_ascii_lowercase().ends_with("shader");
        let name = self.name("a name")?;
        self.array_lengths()?;
        self.bindings()?;
        self.annotations()?;
        match if is_shader { self.attempt(Self::shader_values) } else { None } {
            Some(values) => items.push(Item::Shaders(Shaders { name, values })),
            None => self.skip_value(),
        }
        self.semicolon().map(|()| true)
    }

    fn shader_values(&mut self) -> Result<Vec<StateValue>> {
        self.expect("=")?;
        let values = if self.eat("{") { self.list("}", Self::state_value)? } else { vec![self.state_value()?] };
        if self.peek().is(";") { Ok(values) } else { Err(self.expected("`;`")) }
    }
}
