//! XNA's `.contentproj`, which is an MSBuild file. Only its items are read.

use std::path::Path;
use std::sync::Arc;

use contentkiln::MAX_NESTING;
use contentkiln_support::text::clip;
use roxmltree::{Document, Node};

use super::{Item, Origin, Parameter, Project, ToolName, Written};
use crate::{Diagnostic, Result, files, markup};

/// How a `Link` says that each file of a wildcard keeps its own name.
const OWN_NAMES: [&str; 2] = ["%(recursivedir)%(filename)%(extension)", "%(filename)%(extension)"];

pub(super) fn read(mut project: Project, path: &Path) -> Result<Project> {
    project.files.push(path.to_owned());
    project.output_dir.text = "bin/$(Platform)".to_owned();
    project.intermediate_dir.text = "obj/$(Platform)".to_owned();
    let text = files::read_text(path)?;
    let document = markup::parse(&text).map_err(|error| error.in_file(path))?;
    let root = document.root_element();
    if !is_named(root, "Project") {
        let error = Diagnostic::error(format!("expected `<Project>`, found `<{}>`", root.tag_name().name()));
        return Err(error.in_file(path).at(markup::location(root)));
    }
    let mut reader = Reader { project, file: path.into(), document: &document, counted: (0, 1) };
    for group in root.descendants().filter(|&node| is_named(node, "ItemGroup")) {
        if group.ancestors().nth(MAX_NESTING).is_some() {
            let error = Diagnostic::error(format!("items may be nested {MAX_NESTING} deep"));
            return Err(error.in_file(path).at(markup::location(group)));
        }
        for item in group.children().filter(Node::is_element) {
            reader.item(item).map_err(|error| error.in_file(path).at(markup::location(item)))?;
        }
    }
    Ok(reader.project)
}

struct Reader<'a> {
    project: Project,
    file: Arc<Path>,
    document: &'a Document<'a>,
    /// An offset and its line, so that counting lines goes through the file once.
    counted: (usize, usize),
}

impl Reader<'_> {
    fn origin(&mut self, node: Node) -> Origin {
        let offset = node.range().start;
        let (from, line) = if offset >= self.counted.0 { self.counted } else { (0, 1) };
        let passed =
            contentkiln_support::text::line_and_column(&self.document.input_text()[from..], offset - from).0 - 1;
        self.counted = (offset, line + passed);
        Origin(Some((self.file.clone(), line + passed)))
    }

    fn item(&mut self, node: Node) -> Result<()> {
        let Some(include) = node.attribute("Include") else { return Ok(()) };
        let (origin, base) = (self.origin(node), Arc::<Path>::from(self.project.folder.as_path()));
        let written = |text: &str| Written {
            base: base.clone(),
            text: unescape(text).replace('\\', "/"),
            origin: origin.clone(),
        };
        if is_named(node, "Reference") {
            let game_assembly = metadata(node, "HintPath").filter(|_| !include.starts_with("Microsoft.Xna."));
            return game_assembly.map_or(Ok(()), |path| self.project.add_reference(written(&path)));
        }
        let is_copied = metadata(node, "CopyToOutputDirectory").is_some_and(|when| !when.eq_ignore_ascii_case("Never"));
        let built = is_named(node, "Compile").then(|| self.described(node, written(""))).transpose()?;
        if built.is_none() && !is_copied {
            return Ok(());
        }
        unevaluated(node, &clip(include)).for_each(|warning| self.project.add_problem(origin.blame(warning)));
        let (link, name) = (metadata(node, "Link").map(|link| link.replace('\\', "/")), metadata(node, "Name"));
        for source in include.split(';').map(str::trim).filter(|path| !path.is_empty()).map(written) {
            let link = link.as_ref().map(|link| expand_link(link, &source.text));
            if let Some(link) = link.as_ref().filter(|link| link.contains("%(")) {
                let error = Diagnostic::error(format!("the link {} cannot be evaluated", clip(link)))
                    .with_hint("a link may end in `%(RecursiveDir)%(Filename)%(Extension)`");
                self.project.add_problem(origin.blame(error));
            }
            if is_copied {
                self.project.add_item(Item { is_copy: true, link: link.clone(), ..Item::new(source.clone()) })?;
            }
            if let Some(built) = &built {
                let renamed = name.as_ref().map(|name| renamed(link.as_ref().unwrap_or(&source.text), name));
                self.project.add_item(Item { source, link: renamed.or(link), ..built.clone() })?;
            }
        }
        Ok(())
    }

    /// An item with the importer, processor and parameters of `node`.
    fn described(&mut self, node: Node, source: Written) -> Result<Item> {
        let (mut item, mut parameters) = (Item::new(source), Vec::new());
        for child in node.children().filter(Node::is_element) {
            let (origin, value) = (self.origin(child), unescape(child.text().unwrap_or_default()));
            let tool = || Some(Arc::new((value.trim().to_owned(), origin.clone()))).filter(|tool| !tool.0.is_empty());
            if is_named(child, "Importer") {
                item.importer = tool();
            } else if is_named(child, "Processor") {
                item.processor = tool();
            } else if let Some(name) = child.tag_name().name().strip_prefix("ProcessorParameters_") {
                // MSBuild writes an empty value as a line break and indentation, and means the default.
                if !value.trim().is_empty() || value == " " {
                    parameters.push(Parameter { name: name.to_owned(), value, origin, is_from_mgcb: false });
                }
            }
        }
        item.parameters = replace_old_processor(&mut item.processor).into_iter().chain(parameters).collect();
        Ok(item)
    }
}

/// A warning for each part of MSBuild that would choose among the item's files.
fn unevaluated(item: Node, include: &str) -> impl Iterator<Item = Diagnostic> + use<> {
    let is_conditional = item.ancestors().any(|node| node.has_attribute("Condition"));
    let condition = is_conditional.then(|| format!("conditions are not evaluated, so {include} is always included"));
    let exclude =
        item.attribute("Exclude").map(|_| format!("`Exclude` is not evaluated, so all of {include} is included"));
    condition.into_iter().chain(exclude).map(|message| Diagnostic::warning(message).with_code("project-unevaluated"))
}

/// A `Name` replaces the file's own, in the folder where the project shows it.
fn renamed(shown_at: &str, name: &str) -> String {
    format!("{}{name}.xnb", shown_at.rfind('/').map_or("", |slash| &shown_at[..=slash]))
}

/// XNA kept two texture processors from its first version, which are today's with these parameters.
fn replace_old_processor(processor: &mut ToolName) -> Vec<Parameter> {
    let Some((name, origin)) = processor.as_deref().cloned() else { return Vec::new() };
    let fixed: &[_] = match name.as_str() {
        "SpriteTextureProcessor" => &[],
        "ModelTextureProcessor" => &[("GenerateMipmaps", "True"), ("TextureFormat", "DxtCompressed")],
        _ => return Vec::new(),
    };
    *processor = Some(Arc::new(("TextureProcessor".to_owned(), origin.clone())));
    let parameter = |&(name, value): &(&str, &str)| Parameter {
        name: name.to_owned(),
        value: value.to_owned(),
        origin: origin.clone(),
        is_from_mgcb: false,
    };
    fixed.iter().map(parameter).collect()
}

/// The link as `.mgcb` has it: the output's name, or after a wildcard its folder.
fn expand_link(link: &str, source: &str) -> String {
    let lower = link.to_ascii_lowercase();
    // Without `%(RecursiveDir)`, MSBuild would put the files of all folders into one.
    let endings = &OWN_NAMES[..if source.contains("**") { 1 } else { 2 }];
    match endings.iter().find_map(|ending| lower.strip_suffix(ending)).map(|folder| &link[..folder.len()]) {
        Some(folder) if source.contains(['*', '?']) => format!("{folder}."),
        Some(folder) => format!("{folder}{}", source.rsplit('/').next().unwrap_or(source)),
        None => link.to_owned(),
    }
}

fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn metadata(item: Node, name: &str) -> Option<String> {
    let text = item.children().find(|&child| is_named(child, name)).and_then(|child| child.text());
    text.or_else(|| item.attribute(name)).map(|text| unescape(text.trim())).filter(|text| !text.is_empty())
}

/// MSBuild writes its special characters as `%28`.
fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let code = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        plain.push(code.map_or('%', char::from));
        plain += if code.is_some() { &part[2..] } else { part };
    }
    plain
}
