//! The parser's cursor, and its recovery from errors.

use std::collections::HashSet;
use std::sync::Arc;

use contentkiln_support::text::clip;
use contentkiln_support::{MAX_NESTING, MemoryBudget};

use super::ast::{Expr, Item, Name};
use super::token::{Kind, Token};
use crate::diagnostic::{Problem, Report, Result, Span};

/// In rules of the grammar, of which a pair of parentheses takes three and an operator in a chain one.
const MAX_DEPTH: usize = 4 * MAX_NESTING;
/// Conditions are parsed on the caller's stack, which may be small.
const MAX_CONDITION_DEPTH: usize = MAX_NESTING / 2;

pub(crate) fn parse(tokens: Vec<Token>, budget: MemoryBudget, report: &mut Report) -> Vec<Item> {
    let mut parser = Parser { budget, ..Parser::new(tokens, Span::default(), MAX_DEPTH, report) };
    let (outermost, mut items) = (Name { text: "".into(), span: Span::default() }, Vec::new());
    while !parser.is_at_end() {
        parser.recovering(|parser| parser.item(&outermost, &mut items));
    }
    items
}

/// Makes one word of `A::B::name` and of `::name`, and two tokens of the `>=` in `float Gain<float UIMin=0;>=2;`.
fn regroup(tokens: Vec<Token>) -> Vec<Token> {
    let is_word = |token: &Token| token.kind == Kind::Word;
    let is_keyword = |token: &Token| matches!(&*token.text, "return" | "else" | "do" | "case" | "const" | "static");
    let mut grouped: Vec<Token> = Vec::with_capacity(tokens.len() + 1);
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let mut length = usize::from(is_word(first) && !is_keyword(first));
        while matches!(&rest[length..], [colons, word, ..] if colons.is("::") && is_word(word)) {
            length += 2;
        }
        let (parts, after) = rest.split_at(length.max(1));
        rest = after;
        if first.is(">=") && grouped.last().is_some_and(|last| last.is(";") || last.is("<")) {
            grouped.extend([">", "="].map(|text| Token { text: text.into(), ..first.clone() }));
        } else if parts.len() == 1 {
            grouped.push(first.clone());
        } else {
            let text: String = parts.iter().map(|part| &*part.text).collect();
            grouped.push(Token { kind: Kind::Word, text: text.into(), ..first.clone() });
        }
    }
    grouped
}

/// Parses what follows an `#if` at `span`.
pub(crate) fn parse_condition(tokens: Vec<Token>, span: Span, report: &mut Report) -> Result<Expr> {
    let mut parser = Parser::new(tokens, span, MAX_CONDITION_DEPTH, report);
    let condition = parser.expression()?;
    if !parser.is_at_end() {
        let problem = parser.expected("the end of the line").hint("as in MGCB, the rest of the line is ignored");
        parser.report.warn("effect-directive", problem);
    }
    Ok(condition)
}

pub(super) struct Parser<'a> {
    /// The last is of kind `End`.
    tokens: Vec<Token>,
    at: usize,
    depth_left: usize,
    budget: MemoryBudget,
    /// Structs and typedefs, without which a cast cannot be told from a sum in parentheses.
    pub declared_types: HashSet<Arc<str>>,
    /// Variables with the name of a type, as in `Light Light;` or `float4x4 Matrix;`.
    pub namesakes_of_types: HashSet<Arc<str>>,
    pub report: &'a mut Report,
}

impl<'a> Parser<'a> {
    fn new(tokens: Vec<Token>, start: Span, depth_left: usize, report: &'a mut Report) -> Self {
        let mut tokens = regroup(tokens);
        tokens.push(Token::new(Kind::End, "", tokens.last().map_or(start, |last| last.span)));
        let (budget, declared_types, namesakes_of_types) = Default::default();
        Self { tokens, at: 0, depth_left, budget, declared_types, namesakes_of_types, report }
    }

    pub(super) fn ahead(&self, distance: usize) -> &Token {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub(super) fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    pub(super) fn advance(&mut self) -> Name {
        let name = Name { text: self.peek().text.clone(), span: self.peek().span };
        self.at += usize::from(!self.is_at_end());
        name
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.at += usize::from(found);
        found
    }

    /// The words of techniques and states have no letter case.
    pub(super) fn eat_any_case(&mut self, word: &str) -> bool {
        let found = self.peek().text.eq_ignore_ascii_case(word);
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// A `;` that is missing at the end of a line is reported there, and the next line is read as usual.
    pub(super) fn semicolon(&mut self) -> Result<()> {
        if self.at > 0 && self.peek().starts_line && !self.peek().is(";") {
            let last = &self.tokens[self.at - 1];
            self.report.error(last.span.problem(format!("expected `;` after `{}`", clip(&last.text))));
            return Ok(());
        }
        self.expect(";")
    }

    pub(super) fn name(&mut self, what: &str) -> Result<Name> {
        if self.peek().kind == Kind::Word { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub(super) fn expected(&self, what: &str) -> Problem {
        let token = self.peek();
        token.span.problem(match token.kind {
            Kind::End => format!("expected {what}, but the text ends here"),
            _ => format!("expected {what}, found `{}`", clip(&token.text).escape_debug()),
        })
    }

    /// Items between commas, up to and including `close`. A comma may follow the last.
    pub(super) fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.peek().is(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Calls `entry` for each entry between braces, and goes on after one that fails.
    pub(super) fn braced(&mut self, mut entry: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let open = self.peek().span;
        self.expect("{")?;
        while !self.eat("}") {
            if self.is_at_end() {
                return Err(open.problem("this `{` has no `}`"));
            }
            if !self.eat(";") {
                self.recovering(&mut entry);
            }
        }
        Ok(())
    }

    /// Passes over a value that is of no use, up to its `;` or past its last `}`.
    pub(super) fn skip_value(&mut self) {
        let mut braces = 0usize;
        while !self.is_at_end() && (braces > 0 || !matches!(&*self.peek().text, ";" | "}")) {
            match &*self.advance().text {
                "{" => braces += 1,
                "}" if braces == 1 && !self.peek().is(",") => return,
                "}" => braces -= 1,
                _ => {}
            }
        }
    }

    /// Pays for a copy of the name of a namespace or a struct. Every name in one holds such a copy.
    pub(super) fn charge_name(&mut self, name: &Name) -> Result<()> {
        name.span.charge(&mut self.budget, name.text.len(), "the effect's names")
    }

    /// If `parse` fails, goes back to where it started.
    pub(super) fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let start = self.at;
        parse(self).inspect_err(|_| self.at = start).ok()
    }

    /// Counts one more level of the tree, until the enclosing [`Self::nested`] returns.
    pub(super) fn deepen(&mut self) -> Result<()> {
        let too_deep = || self.peek().span.problem("this is nested too deeply").hint("split it into smaller parts");
        self.depth_left = self.depth_left.checked_sub(1).ok_or_else(too_deep)?;
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth_left = self.depth_left;
        let result = self.deepen().and_then(|()| parse(self));
        self.depth_left = depth_left;
        result
    }

    /// If `parse` fails, reports why and skips the statement or declaration that it had started.
    fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) {
        let start = self.at;
        let Err(problem) = parse(self) else { return };
        self.report.error(problem);
        if self.report.is_full() {
            self.at = self.tokens.len() - 1;
            return;
        }
        let failed_at = std::mem::replace(&mut self.at, start);
        let (mut braces, mut in_for) = (0usize, self.peek().is("for"));
        while !self.is_at_end() {
            if braces == 0 && self.at > start && self.peek().is("}") {
                break;
            }
            let token = self.advance();
            match &*token.text {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                ")" if self.at > failed_at => in_for = false,
                _ => {}
            }
            if braces == 0 && !in_for && self.at > failed_at && matches!(&*token.text, ";" | "}") {
                break;
            }
        }
    }
}
