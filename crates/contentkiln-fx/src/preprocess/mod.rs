//! The C preprocessor: includes, conditionals and macros, on tokens that remember where they came from.

mod condition;
mod macros;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use contentkiln_support::MAX_NESTING;
use contentkiln_support::text::clip;

use self::macros::Macros;
use crate::diagnostic::{Report, Result, Span};
use crate::syntax::token::{Kind, Token, tokenize};
use crate::{Options, Source, backend};

/// What a file costs each time that it is included, apart from its text.
const FILE_BYTES: usize = 4096;
const DIRECTIVES: [&str; 13] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "error", "warning", "pragma",
    "line",
];

type Includes<'a> = &'a mut dyn FnMut(&str, &Path) -> std::result::Result<Source, String>;

pub(crate) fn preprocess<'a>(
    source: Source,
    options: &Options,
    includes: Includes<'a>,
    report: &'a mut Report,
) -> Vec<Token> {
    let main = report.add_file(source, None);
    let predefined = report.add_file(Source::new("Defines", predefined_macros(options)), None);
    let mut preprocessor = Preprocessor {
        includes,
        report,
        macros: Macros::within(options.memory_budget),
        read_once: HashSet::new(),
        packs_rows: false,
        output: Vec::new(),
    };
    let result = preprocessor.file(predefined, 0).and_then(|()| preprocessor.file(main, 0));
    preprocessor.report.recover(result);
    preprocessor.output
}

fn predefined_macros(options: &Options) -> String {
    let usual = format!("{};{}", backend::of(options.target).macros(), if options.debug { "DEBUG" } else { "" });
    let definitions = options.builder_macros.as_deref().unwrap_or(&usual).split(';').chain(options.defines.split(';'));
    definitions
        .filter(|definition| !definition.trim().is_empty())
        .map(|definition| definition.split_once('=').unwrap_or((definition, "1")))
        .map(|(name, value)| format!("#define {name} {value}").replace(['\r', '\n'], " ") + " /**/\n")
        .collect()
}

struct Preprocessor<'a> {
    includes: Includes<'a>,
    report: &'a mut Report,
    macros: Macros,
    /// Files that said `#pragma once`.
    read_once: HashSet<PathBuf>,
    /// What the last `#pragma pack_matrix` said.
    packs_rows: bool,
    output: Vec<Token>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    /// Fails only where going on would be pointless. Other errors go to the report.
    fn file(&mut self, file: u32, depth: usize) -> Result<()> {
        let tokens = tokenize(&self.report.file(file).text, file, &mut self.macros.budget)?;
        let mut open: Vec<Conditional> = Vec::new();
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let is_directive = first.is("#");
            let length = rest[1..].iter().take_while(|token| !(token.starts_line && (is_directive || token.is("#"))));
            let (run, after) = rest.split_at(1 + length.count());
            rest = after;
            let is_active = open.last().is_none_or(|conditional| conditional.is_active);
            match run {
                _ if !is_directive && is_active => {
                    let start = self.output.len();
                    self.macros.expand(run, &mut self.output)?;
                    self.output[start..].iter_mut().for_each(|token| token.packs_rows = self.packs_rows);
                }
                [_, name, arguments @ ..] if is_directive => match &*name.text {
                    "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                        self.conditional(name, arguments, is_active, &mut open)?;
                    }
                    "include" if is_active => self.include(name.span, arguments, depth)?,
                    _ if is_active => {
                        let result = self.directive(name, arguments);
                        self.report.recover(result);
                    }
                    _ => {}
                },
                _ => {}
            }
            if self.report.is_full() {
                return Ok(());
            }
        }
        if let Some(conditional) = open.last() {
            let problem = conditional.span.problem("this conditional has no `#endif`");
            // MGCB lets it run to the end of the effect, which is surely a mistake if that hides the including file.
            if depth > 0 && !conditional.is_active {
                return Err(problem);
            }
            self.report.warn("effect-directive", problem);
        }
        Ok(())
    }

    fn conditional(
        &mut self,
        name: &Token,
        test: &[Token],
        is_active: bool,
        open: &mut Vec<Conditional>,
    ) -> Result<()> {
        if name.text.starts_with("if") {
            open.push(Conditional { span: name.span, is_active: false, is_settled: !is_active, has_else: false });
        }
        let mut current = open.pop().ok_or_else(|| name.span.problem(format!("this `#{}` has no `#if`", name.text)))?;
        if name.is("endif") {
            return Ok(());
        }
        if std::mem::replace(&mut current.has_else, name.is("else")) {
            return Err(name.span.problem(format!("`#{}` cannot follow `#else`", name.text)));
        }
        current.is_active = !current.is_settled && {
            let holds = match &*name.text {
                "else" => Ok(true),
                "if" | "elif" => condition::evaluate(name.span, test, &mut self.macros, self.report),
                _ => macro_name(name, test).map(|tested| self.macros.is_defined(&tested.text) == name.is("ifdef")),
            };
            self.report.recover(holds).unwrap_or(false)
        };
        current.is_settled |= current.is_active;
        open.push(current);
        Ok(())
    }

    fn directive(&mut self, name: &Token, arguments: &[Token]) -> Result<()> {
        match &*name.text {
            "define" => self.macros.define(macro_name(name, arguments)?, &arguments[1..], self.report)?,
            "undef" => self.macros.undefine(&macro_name(name, arguments)?.text),
            "error" => return Err(name.span.problem(format!("#error {}", clip(&spell(arguments))))),
            "warning" => {
                self.report.warn("effect-directive", name.span.problem(format!("#warning {}", clip(&spell(arguments)))))
            }
            "pragma" if arguments.first().is_some_and(|word| word.is("once")) => {
                self.read_once.insert(self.report.file(name.span.file).path.clone());
            }
            "pragma" if arguments.first().is_some_and(|word| word.is("pack_matrix")) => {
                self.packs_rows = arguments.iter().any(|word| word.is("row_major"));
            }
            // Other pragmas tune Microsoft's compiler, and positions are always those of the real file.
            "pragma" | "line" => {}
            other => {
                let problem = name.span.problem(format!("there is no directive `#{}`", clip(other)));
                return Err(problem.suggesting(other, DIRECTIVES));
            }
        }
        Ok(())
    }

    fn include(&mut self, span: Span, arguments: &[Token], depth: usize) -> Result<()> {
        let mut expanded = Vec::new();
        match arguments.first() {
            Some(first) if first.kind == Kind::Word => self.macros.expand(arguments, &mut expanded)?,
            _ => expanded.extend_from_slice(arguments),
        }
        let (name, span) = match &expanded[..] {
            [quoted, ..] if quoted.kind == Kind::String => (quoted.text[1..quoted.text.len() - 1].into(), quoted.span),
            [open, name @ .., close] if open.is("<") && close.is(">") => (spell(name), open.span),
            _ => return Err(span.problem("expected the name of a file in quotes")),
        };
        if depth == MAX_NESTING {
            let problem = span.problem(format!("includes are nested more than {MAX_NESTING} deep"));
            return Err(problem.hint("a file that includes itself needs `#pragma once` or an `#ifndef` guard"));
        }
        let source = (self.includes)(&name.replace('\\', "/"), &self.report.file(span.file).path);
        let source = source.map_err(|cause| span.problem(format!("cannot include `{}`: {cause}", clip(&name))))?;
        span.charge(&mut self.macros.budget, FILE_BYTES + source.text.len(), "the included files")?;
        if self.read_once.contains(&source.path) {
            return Ok(());
        }
        let file = self.report.add_file(source, Some(span));
        self.file(file, depth + 1)
    }
}

fn macro_name<'a>(directive: &Token, arguments: &'a [Token]) -> Result<&'a Token> {
    let name = arguments.first().filter(|name| name.kind == Kind::Word);
    name.ok_or_else(|| directive.span.problem(format!("expected the name of a macro after `#{}`", directive.text)))
}

/// Tokens as text again.
fn spell(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, &token.text]);
    pieces.skip(1).collect()
}
