//! Macro definitions and their expansion.

use std::collections::HashMap;
use std::sync::Arc;

use contentkiln_support::{MAX_NESTING, MemoryBudget};

use super::spell;
use crate::diagnostic::{Report, Result, Span};
use crate::syntax::token::{Kind, TOKEN_BYTES, Token, tokenize};

const REST: &str = "__VA_ARGS__";

struct Macro {
    index: u32,
    /// `None` for a macro without parentheses.
    parameters: Option<Vec<Arc<str>>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    defined: HashMap<Arc<str>, Arc<Macro>>,
    /// Macros being expanded, which do not expand again.
    active: Vec<u32>,
    depth: usize,
    /// For all of preprocessing. A few macros that double each other would fill the memory.
    pub budget: MemoryBudget,
}

/// What is left to read, last first.
enum Pending {
    Token(Token),
    EndOfMacro,
}

impl Macros {
    pub(super) fn within(budget: MemoryBudget) -> Self {
        Self { budget, ..Self::default() }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub(super) fn define(&mut self, name: &Token, mut body: &[Token], report: &mut Report) -> Result<()> {
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && !open.follows_space) {
            let close = body.iter().position(|token| token.is(")"));
            let close = close.ok_or_else(|| body[0].span.problem("this `(` has no `)`"))?;
            let names = body[1..close].iter().filter(|token| !token.is(",")).map(|token| match token.kind {
                Kind::Word => Ok(token.text.clone()),
                _ if token.is("...") => Ok(REST.into()),
                _ => Err(token.span.problem("expected the name of a parameter")),
            });
            parameters = Some(names.collect::<Result<_>>()?);
            body = &body[close + 1..];
        }
        let index = report.add_macro(name.text.clone(), name.span);
        self.defined.insert(name.text.clone(), Arc::new(Macro { index, parameters, body: body.to_vec() }));
        Ok(())
    }

    pub(super) fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Result<()> {
        let mut pending: Vec<_> = tokens.iter().rev().cloned().map(Pending::Token).collect();
        while let Some(mut token) = self.next(&mut pending) {
            let found = (token.kind == Kind::Word && !token.never_expands).then(|| self.defined.get(&token.text));
            let Some(definition) = found.flatten().cloned() else {
                output.push(token);
                continue;
            };
            token.never_expands = self.active.contains(&definition.index);
            if token.never_expands || definition.parameters.is_some() && !opens_arguments(&pending) {
                output.push(token);
                continue;
            }
            if self.depth.max(self.active.len()) >= MAX_NESTING {
                return Err(token.span.problem(format!("macros are nested more than {MAX_NESTING} deep")));
            }
            let arguments = match &definition.parameters {
                Some(parameters) => self.arguments(&token, parameters, &mut pending)?,
                None => Vec::new(),
            };
            self.depth += 1;
            let replacement = self.substitute(&definition, &arguments, token.span);
            self.depth -= 1;
            let mut replacement = replacement?;
            if let Some(first) = replacement.first_mut() {
                first.starts_line = token.starts_line;
            }
            self.active.push(definition.index);
            pending.push(Pending::EndOfMacro);
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(())
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro => self.active.pop(),
            };
        }
    }

    fn arguments(&mut self, name: &Token, names: &[Arc<str>], pending: &mut Vec<Pending>) -> Result<Vec<Vec<Token>>> {
        self.next(pending);
        let takes_rest = names.last().is_some_and(|last| &**last == REST);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let unclosed = || name.span.problem(format!("the arguments of the macro `{}` have no `)`", name.text));
            let token = self.next(pending).ok_or_else(unclosed)?;
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(takes_rest && arguments.len() + 1 == names.len()) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        if !(names.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if takes_rest && arguments.len() + 1 == names.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != names.len() {
            let (wanted, given) = (names.len(), arguments.len());
            return Err(name.span.problem(format!("the macro `{}` takes {wanted} arguments, not {given}", name.text)));
        }
        Ok(arguments)
    }

    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<Token>], used_at: Span) -> Result<Vec<Token>> {
        let span = Span { from_macro: Some(definition.index), ..used_at };
        // Each token of the body is looked for among the parameters.
        used_at.charge(&mut self.budget, definition.body.len() * arguments.len(), "the expanded macros")?;
        let argument = |token: &Token| {
            let position = definition.parameters.iter().flatten().position(|name| *name == token.text);
            position.map(|position| &arguments[position])
        };
        let mut output: Vec<Token> = Vec::new();
        // Where the left side of a `##` would start in the output. It may turn out empty.
        let (mut left, mut pastes) = (0, false);
        let mut body = definition.body.iter().peekable();
        while let Some(token) = body.next() {
            if token.is("##") {
                self.charge(&[], used_at)?;
                pastes = true;
                continue;
            }
            let start = output.len();
            if let Some(quoted) = body.peek().filter(|_| token.is("#")).and_then(|next| argument(next)) {
                body.next();
                output.push(Token::new(Kind::String, &format!("\"{}\"", spell(quoted)), span));
            } else if let Some(tokens) = argument(token) {
                self.charge(tokens, used_at)?;
                if pastes || body.peek().is_some_and(|next| next.is("##")) {
                    output.extend_from_slice(tokens);
                } else {
                    self.expand(tokens, &mut output)?;
                }
            } else {
                output.push(Token { span, ..token.clone() });
            }
            self.charge(&output[start..], used_at)?;
            if !std::mem::take(&mut pastes) {
                left = start;
            } else if left < start && start < output.len() {
                let joined = format!("{}{}", output[start - 1].text, output[start].text);
                let tokens = tokenize(&joined, span.file, &mut MemoryBudget::default().for_input(joined.len()));
                let tokens = tokens.map_err(|_| span.problem("`##` makes a comment here"))?;
                output.splice(start - 1..=start, tokens.into_iter().map(|new| Token::new(new.kind, &new.text, span)));
                self.charge(&output[(start - 1).min(output.len())..], used_at)?;
            }
        }
        Ok(output)
    }

    fn charge(&mut self, tokens: &[Token], span: Span) -> Result<()> {
        let bytes: usize = tokens.iter().map(|token| TOKEN_BYTES + token.text.len()).sum();
        span.charge(&mut self.budget, TOKEN_BYTES + bytes, "the expanded macros")
    }
}

fn opens_arguments(pending: &[Pending]) -> bool {
    let next = pending.iter().rfind(|entry| matches!(entry, Pending::Token(_)));
    matches!(next, Some(Pending::Token(token)) if token.is("("))
}
