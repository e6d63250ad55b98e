//! What stands outside functions: namespaces, buffers, and the choice among the rest.

use super::ast::Item;
use super::parser::{MAX_NAMESPACE_LENGTH, Parser};
use crate::diagnostic::Result;

/// Types of Direct3D's own effect runtime. No pass of MonoGame's can name a variable of one.
#[rustfmt::skip]
const STATE_TYPES: [&str; 12] = [
    "BlendState", "DepthStencilState", "RasterizerState", "StateBlock", "RenderTargetView", "DepthStencilView",
    "VertexShader", "PixelShader", "GeometryShader", "HullShader", "DomainShader", "ComputeShader",
];

impl Parser<'_> {
    pub(super) fn item(&mut self, namespace: &str, items: &mut Vec<Item>) -> Result<()> {
        self.attributes()?;
        let span = self.peek().span;
        let is_numbered = self.eat("technique10") || self.eat("technique11");
        if is_numbered || self.eat_any_case("technique") {
            items.push(Item::Technique(self.technique(span, namespace, is_numbered)?));
        } else if self.eat("namespace") {
            let inner = self.name("the name of the namespace")?.inside(namespace);
            if inner.text.len() > MAX_NAMESPACE_LENGTH {
                return Err(span.problem(format!("`{inner}` is longer than {MAX_NAMESPACE_LENGTH} characters")));
            }
            self.braced(|parser| parser.item(&inner.text, items))?;
        } else if self.eat("cbuffer") || self.eat("tbuffer") {
            self.name("the name of the buffer")?;
            self.bindings()?;
            self.annotations()?;
            self.nested(|parser| parser.braced(|parser| parser.item(namespace, items)))?;
        } else if !self.eat(";") && !self.skip_state_object()? {
            let mut declarations = Vec::new();
            let function = self.declaration_or_function(&mut declarations)?;
            for mut declaration in declarations {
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

    fn skip_state_object(&mut self) -> Result<bool> {
        let start = usize::from(matches!(&*self.peek().text, "shared" | "static" | "uniform" | "const"));
        let type_name = &self.ahead(start).text;
        if !STATE_TYPES.iter().any(|known| known.eq_ignore_ascii_case(type_name)) || self.is_value_type(type_name) {
            return Ok(false);
        }
        self.modifiers();
        self.advance();
        self.name("a name")?;
        self.array_lengths()?;
        self.bindings()?;
        self.annotations()?;
        self.skip_value();
        self.semicolon().map(|()| true)
    }
}
