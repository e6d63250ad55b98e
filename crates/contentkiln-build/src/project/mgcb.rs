//! MGCB's grammar. A `.mgcb` file is its command line, one option a line.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::MAX_NESTING;
use contentkiln::xnb::Compression;
use contentkiln_support::text::{self, Comments, clip};

use super::outline::{Outline, Says, Slot, Statement};
use super::{Item, Origin, Parameter, Project, ToolName, Written};
use crate::files::{self, Finder};
use crate::{Diagnostic, Result};

type Apply = fn(&mut Parser, &str) -> Result<()>;

/// Each option's name, its one-letter form, and what it does with its value. The commonest come first.
const OPTIONS: &[(&str, &str, Apply)] = &[
    ("processorParam", "P", Parser::add_parameter),
    ("importer", "i", |parser, name| set(parser.tool(name), &mut parser.importer)),
    ("processor", "p", |parser, name| {
        parser.parameters = Arc::default();
        parser.new_parameters.clear();
        set(parser.tool(name), &mut parser.processor)
    }),
    ("build", "b", |parser, paths| parser.add_item(paths, false)),
    ("copy", "", |parser, paths| parser.add_item(paths, true)),
    ("@", "@", Parser::include),
    ("define", "", |parser, text| parser.define(text)),
    ("workingDir", "w", Parser::change_folder),
    ("outputDir", "o", |parser, path| set(parser.written(path), &mut parser.project.output_dir)),
    ("intermediateDir", "n", |parser, path| set(parser.written(path), &mut parser.project.intermediate_dir)),
    ("reference", "f", |parser, path| parser.project.add_reference(parser.written(path))),
    ("platform", "t", |parser, name| set(unquoted(name).parse()?, &mut parser.project.target.platform)),
    ("profile", "g", |parser, name| set(unquoted(name).parse()?, &mut parser.project.target.profile)),
    ("config", "", |parser, name| set(unquoted(name).to_owned(), &mut parser.project.config)),
    ("compress", "", |parser, flag| set(switch(flag)?, &mut parser.compresses)),
    ("rebuild", "r", |parser, flag| set(switch(flag)?, &mut parser.project.switches.rebuild)),
    ("clean", "c", |parser, flag| set(switch(flag)?, &mut parser.project.switches.clean)),
    ("incremental", "I", |parser, flag| set(switch(flag)?, &mut parser.project.switches.keep_removed)),
    ("quiet", "q", |parser, flag| set(switch(flag)?, &mut parser.project.switches.quiet)),
    ("help", "h", |parser, _| set(true, &mut parser.project.switches.help)),
    ("?", "", |parser, _| set(true, &mut parser.project.switches.help)),
    ("launchdebugger", "d", |_, _| Err(ignored("there is no .NET code to debug, so this is ignored"))),
    ("waitfordebugger", "a", |_, _| Err(ignored("there is no .NET code to debug, so this is ignored"))),
    // KNI's additions.
    ("configuration", "", |parser, name| set(unquoted(name).to_owned(), &mut parser.project.config)),
    ("compression", "", |parser, name| set(parser.tool(name), &mut parser.method)),
    ("singleThread", "s", |_, _| Err(ignored("this is ignored").with_hint("use `--jobs 1`"))),
    ("packageReference", "", |_, _| Err(ignored("packages hold .NET code, so this is ignored"))),
];

fn ignored(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("option-ignored")
}

fn set<T>(value: T, place: &mut T) -> Result<()> {
    *place = value;
    Ok(())
}

fn switch(value: &str) -> Result<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "" | "true" => Ok(true),
        "false" => Ok(false),
        _ => Err(Diagnostic::error(format!("expected True or False, found `{}`", clip(value)))),
    }
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value)
}

/// Splits `/name:value`, `--name=value` or `-n:value`.
fn split_option(argument: &str) -> Option<(&str, &str)> {
    let option = argument.strip_prefix("--").or_else(|| argument.strip_prefix(['/', '-']))?;
    let (name, value) = split_value(option).unwrap_or((option, ""));
    Some((name.trim_end(), value))
}

/// Splits at the first `:` or `=`.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let mark = text.bytes().position(|byte| matches!(byte, b':' | b'='))?;
    Some((&text[..mark], &text[mark + 1..]))
}

fn find_option(name: &str) -> Option<Apply> {
    find_entry(name).map(|(_, apply)| apply)
}

/// An option's full name, and what it does.
fn find_entry(name: &str) -> Option<(&'static str, Apply)> {
    let is_named = |long: &str, short: &str| {
        long == name || long.eq_ignore_ascii_case(name) || (short == name && !name.is_empty())
    };
    OPTIONS.iter().find(|(long, short, _)| is_named(long, short)).map(|&(long, _, apply)| (long, apply))
}

/// One-letter switches run together, as in `-rq`.
fn find_switches(letters: &str) -> Option<Vec<Apply>> {
    let find = |letter: char| "rcIqhda".contains(letter).then(|| find_option(&letter.to_string()))?;
    letters.chars().map(find).collect::<Option<Vec<_>>>().filter(|switches| !switches.is_empty())
}

fn is_project_file(argument: &str) -> bool {
    files::extension(Path::new(argument.trim())) == "mgcb"
}

pub(super) fn is_argument(argument: &str) -> bool {
    let is_option = |(name, _)| find_option(name).is_some() || find_switches(name).is_some();
    split_option(argument).is_some_and(is_option) || is_project_file(argument)
}

pub(super) fn read_file(project: Project, path: &Path) -> Result<Project> {
    let mut parser = Parser::new(project);
    parser.read(path.to_owned())?;
    Ok(parser.finish())
}

/// Like [`read_file`], and fills `outline` on the way.
pub(super) fn read_outline(project: Project, path: &Path, outline: Outline) -> Result<(Project, Outline)> {
    let mut parser = Parser { outline: Some(outline), ..Parser::new(project) };
    parser.read(path.to_owned())?;
    let outline = parser.outline.take().unwrap_or_default();
    Ok((parser.finish(), outline))
}

pub(super) fn read_arguments<S: AsRef<str>>(project: Project, arguments: impl IntoIterator<Item = S>) -> Project {
    let mut parser = Parser::new(project);
    for argument in arguments {
        parser.take(argument.as_ref());
    }
    parser.finish()
}

struct Parser {
    project: Project,
    /// The line being read.
    origin: Origin,
    folder: Arc<Path>,
    open_files: Vec<PathBuf>,
    /// How many files have been asked for, found or not.
    includes: usize,
    properties: HashMap<String, String>,
    /// The open `$if` lines, each with whether it and all around it hold.
    conditions: Vec<(bool, Origin)>,
    importer: ToolName,
    processor: ToolName,
    /// Those of the last item, which the next inherits.
    parameters: Arc<[Parameter]>,
    /// Those that were given since.
    new_parameters: Vec<Parameter>,
    compresses: bool,
    method: ToolName,
    /// Only an editor asks for it.
    outline: Option<Outline>,
}

impl Parser {
    fn new(project: Project) -> Self {
        Self {
            folder: project.folder.as_path().into(),
            project,
            origin: Origin::default(),
            open_files: Vec::new(),
            includes: 0,
            properties: HashMap::new(),
            conditions: Vec::new(),
            importer: None,
            processor: None,
            parameters: Arc::default(),
            new_parameters: Vec::new(),
            compresses: false,
            method: None,
            outline: None,
        }
    }

    fn finish(mut self) -> Project {
        let project = &mut self.project;
        for (_, origin) in &self.conditions {
            project.add_problem(
                origin.blame(Diagnostic::warning("this `$if` has no `$endif`").with_code("project-unclosed-if")),
            );
        }
        project.target.compression = if self.compresses { Compression::Lz4 } else { Compression::None };
        if let Some((method, origin)) = self.method.as_deref().filter(|_| self.compresses)
            && !method.to_ascii_lowercase().ends_with("lz4")
        {
            let warning = Diagnostic::warning(format!("{} compression is not written, so LZ4 is used", clip(method)));
            project.problems.push(origin.blame(warning.with_code("compression-changed")));
        }
        // As in MGCB, names start from the last working folder, and so do outputs that were given none.
        project.folder = self.folder.to_path_buf();
        if project.output_dir.text.is_empty() {
            project.output_dir.base = self.folder;
        }
        self.project
    }

    fn take(&mut self, argument: &str) {
        let includes = self.includes;
        if let Err(problem) = self.interpret(argument.trim_start()) {
            let is_in_arguments = self.open_files.is_empty() && self.includes == includes;
            self.project.is_misused |= is_in_arguments && problem.is_error();
            self.project.add_problem(self.origin.blame(problem));
        }
    }

    fn interpret(&mut self, argument: &str) -> Result<()> {
        let is_active = self.conditions.last().is_none_or(|&(holds, _)| holds);
        if let Some(directive) = argument.strip_prefix('$') {
            return self.directive(directive, is_active);
        }
        let option = split_option(argument);
        if self.outline.is_some()
            && let Some(says) = self.says(argument, is_active)
        {
            self.record(says)?;
        }
        if !is_active {
            return option.map_or(Ok(()), |(name, value)| self.pass_over(name, value));
        }
        if let Some((name, value)) = option
            && let Some(apply) = find_option(name)
        {
            return apply(self, value);
        }
        if is_project_file(argument) {
            return self.include(argument);
        }
        if files::absolute(&self.folder, argument.trim_end()).is_file() {
            self.record(Says::Item(self.item(argument, false)?))?;
            return self.add_item(argument, false);
        }
        match option {
            Some((letters, "")) if let Some(switches) = find_switches(letters) => {
                switches.into_iter().try_for_each(|apply| apply(self, ""))
            }
            Some((name, _)) => Err(Diagnostic::error(format!("unknown option `{}`", clip(name)))
                .suggesting(name, OPTIONS.iter().map(|(name, ..)| name))),
            None => Err(Diagnostic::error(format!("`{}` is neither an option nor a file", clip(argument)))
                .with_hint("options start with `/`, and comments with `#`")),
        }
    }

    /// What a line means to the outline, if anything.
    fn says(&self, argument: &str, is_active: bool) -> Option<Says> {
        match split_option(argument).and_then(|(name, value)| Some((find_entry(name)?.0, value))) {
            Some(("importer", name)) => Some(Says::Set(Slot::Importer, unquoted(name).to_owned())),
            Some(("processor", name)) => Some(Says::Set(Slot::Processor, unquoted(name).to_owned())),
            Some(("processorParam", text)) => {
                let (name, value) = split_value(text)?;
                Some(Says::Set(Slot::Parameter(name.trim().to_owned()), value.to_owned()))
            }
            Some((option @ ("build" | "copy"), paths)) => self.item(paths, option == "copy").ok().map(Says::Item),
            Some(("@", path)) if !is_active => Some(Says::Unread(self.find(unquoted(path)))),
            None if !is_active => Some(Says::Unread(self.find(unquoted(argument)))),
            _ => None,
        }
    }

    fn record(&mut self, says: Says) -> Result<()> {
        let Some(outline) = &mut self.outline else { return Ok(()) };
        outline.push(&self.origin, says);
        self.project.charge(size_of::<Statement>())
    }

    /// Takes an option under an `$if` that does not hold. Its mistakes are not this build's.
    fn pass_over(&mut self, name: &str, value: &str) -> Result<()> {
        let is_copy = name.eq_ignore_ascii_case("copy");
        if (is_copy || name.eq_ignore_ascii_case("build") || name == "b")
            && let Ok(item) = self.item(value, is_copy)
        {
            self.project.charge(item.size())?;
            self.project.conditional_items.push(item);
        }
        Ok(())
    }

    fn directive(&mut self, text: &str, is_active: bool) -> Result<()> {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match word {
            "if" => {
                let (name, wanted) = name_and_value(rest);
                let holds = self.properties.get(name).is_some_and(|value| wanted.is_empty() || value == wanted);
                self.conditions.push((is_active && holds, self.origin.clone()));
                if let Some(outline) = &mut self.outline {
                    outline.open_scope();
                }
                Ok(())
            }
            "endif" => {
                if let Some(outline) = &mut self.outline {
                    outline.close_scope();
                }
                self.conditions.pop().map(drop).ok_or_else(|| Diagnostic::error("this `$endif` has no `$if`"))
            }
            _ if !is_active => Ok(()),
            "set" => self.define(rest),
            _ => Err(Diagnostic::error(format!("unknown directive `${}`", clip(word)))
                .with_hint("there are `$set`, `$if` and `$endif`")),
        }
    }

    fn define(&mut self, text: &str) -> Result<()> {
        let (name, value) = name_and_value(text);
        self.properties.insert(name.to_owned(), value.to_owned());
        Ok(())
    }

    fn include(&mut self, written: &str) -> Result<()> {
        let written = unquoted(written);
        self.includes += 1;
        let path = self.find(written);
        let path = path.ok_or_else(|| Diagnostic::error(format!("{} not found", clip(written))))?;
        if self.open_files.contains(&path) {
            return Err(Diagnostic::error(format!("{written} includes itself")));
        }
        if self.open_files.len() >= MAX_NESTING {
            return Err(Diagnostic::error(format!("includes nest more than {MAX_NESTING} deep")));
        }
        self.read(path)
    }

    fn read(&mut self, path: PathBuf) -> Result<()> {
        self.project.files.push(path.clone());
        let bytes = match &mut self.outline {
            Some(outline) => outline.read(&path)?,
            None => files::read(&path)?,
        };
        // A file counts each time that it is included, and an empty one as a page.
        self.project.charge(bytes.len().max(4096))?;
        let contents = text::decode_with_comments(&bytes, Comments::WholeLines("#"))
            .map_err(|error| Diagnostic::from(error).in_file(&path))?;
        let (file, outer_origin, outer_folder) = (Arc::from(&*path), self.origin.clone(), self.folder.clone());
        let folder = path.parent().filter(|folder| **folder != *outer_folder).map(Arc::from);
        self.folder = folder.clone().unwrap_or_else(|| outer_folder.clone());
        self.open_files.push(path);
        let mut is_empty = true;
        for (line, number) in text::lines(&contents).zip(1..) {
            // A mark in the middle is left by joining files. Trailing space may be a parameter's value.
            let line =
                line.trim_start_matches(|mark: char| mark.is_whitespace() || matches!(mark, '\u{FEFF}' | '\x1A'));
            if !line.is_empty() && !line.starts_with('#') {
                self.origin = Origin(Some((Arc::clone(&file), number)));
                self.take(line);
                is_empty = false;
            }
            if self.project.should_stop_reading() {
                break;
            }
        }
        self.open_files.pop();
        // A new project has options but no items, which is no mistake. An included file may be a placeholder.
        if is_empty && self.open_files.is_empty() {
            let warning = Diagnostic::warning("this project file is empty, so it builds nothing")
                .with_hint("list files in it with `/build:FILE`, or restore it if it was overwritten");
            self.project.add_problem(warning.with_code("project-empty").in_file(&*file));
        }
        self.origin = outer_origin;
        if folder.is_some() {
            self.folder = outer_folder;
        }
        Ok(())
    }

    fn change_folder(&mut self, written: &str) -> Result<()> {
        let folder = self.find(unquoted(written));
        let missing = || Diagnostic::error(format!("the folder {} does not exist", clip(written)));
        set(folder.filter(|folder| folder.is_dir()).ok_or_else(missing)?.into(), &mut self.folder)
    }

    fn find(&self, written: &str) -> Option<PathBuf> {
        Finder::default().find(&self.folder, &files::on_disk(files::absolute(&self.folder, written)))
    }

    fn written(&self, path: &str) -> Written {
        Written { base: self.folder.clone(), text: unquoted(path).to_owned(), origin: self.origin.clone() }
    }

    fn tool(&self, name: &str) -> ToolName {
        let name = unquoted(name);
        (!name.is_empty()).then(|| Arc::new((name.to_owned(), self.origin.clone())))
    }

    fn add_parameter(&mut self, text: &str) -> Result<()> {
        let (name, value) = split_value(text).ok_or_else(|| {
            ignored(format!("`{}` has no value, so it is ignored", clip(text))).with_hint("write Name=Value")
        })?;
        let (name, value, origin) = (name.trim().to_owned(), value.to_owned(), self.origin.clone());
        self.project.charge(size_of::<Parameter>() + text.len())?;
        self.new_parameters.push(Parameter { name, value, origin, is_from_mgcb: true });
        Ok(())
    }

    fn item(&self, paths: &str, is_copy: bool) -> Result<Item> {
        let mut paths = unquoted(paths).split(';').map(str::trim);
        let source = paths.next().filter(|source| !source.is_empty());
        let mut item = Item::new(self.written(source.ok_or_else(|| Diagnostic::error("a file's name must follow"))?));
        item.link = paths.next().filter(|link| !link.is_empty()).map(str::to_owned);
        item.is_copy = is_copy;
        Ok(item)
    }

    fn add_item(&mut self, paths: &str, is_copy: bool) -> Result<()> {
        let mut item = self.item(paths, is_copy)?;
        if !is_copy {
            (item.importer, item.processor) = (self.importer.clone(), self.processor.clone());
            if !self.new_parameters.is_empty() {
                let all = self.parameters.iter().cloned().chain(self.new_parameters.drain(..));
                self.parameters = without_overridden(all.collect());
            }
            item.parameters = self.parameters.clone();
        }
        self.project.add_item(item)
    }
}

/// Of parameters with one name, the last counts.
fn without_overridden(mut parameters: Vec<Parameter>) -> Arc<[Parameter]> {
    // Hardly any item repeats a name, and sorting a few shows that sooner than hashing them.
    let mut names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    names.sort_unstable_by_key(|name| (name.len(), *name));
    if names.windows(2).any(|pair| pair[0] == pair[1]) {
        let mut seen = HashSet::new();
        parameters.reverse();
        parameters.retain(|parameter| seen.insert(parameter.name.clone()));
        parameters.reverse();
    }
    parameters.into()
}

fn name_and_value(text: &str) -> (&str, &str) {
    text.split_once('=').map_or((text.trim(), ""), |(name, value)| (name.trim(), value.trim()))
}
