//! The items and properties of a C# project, with those of the files that it imports.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::candidates::folders_up_from;
use crate::files::{self, Finder};
use crate::{Place, Result, markup};

/// Properties can double in length with each line.
const MAX_PROPERTY: usize = 4096;
/// The items that can name a framework or a content project. A project may have thousands of others.
const ITEM_KINDS: &[&str] = &[
    "PackageReference",
    "PackageVersion",
    "GlobalPackageReference",
    "Reference",
    "ProjectReference",
    "MonoGameContentReference",
    "KniContentReference",
    "NestedContentProject",
];

pub(super) struct CsProject {
    pub(super) path: PathBuf,
    /// The other files that were read.
    pub(super) imports: Vec<PathBuf>,
    /// Whether it has the form that came with .NET Core.
    pub(super) is_sdk_style: bool,
    /// By their names in lower case.
    properties: HashMap<String, String>,
    pub(super) items: Vec<Item>,
}

pub(super) struct Item {
    /// One of [`ITEM_KINDS`].
    pub(super) kind: &'static str,
    pub(super) name: String,
    /// Whether it only changes an item that is included elsewhere.
    pub(super) is_update: bool,
    pub(super) version: Option<String>,
    pub(super) hint_path: Option<String>,
    pub(super) place: Place,
}

impl CsProject {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let (imports, properties, items) = Default::default();
        let mut project = Self { path: path.to_owned(), imports, is_sdk_style: false, properties, items };
        project.properties.insert("msbuildprojectdirectory".into(), project.folder().to_string_lossy().into_owned());
        let folders: Vec<_> = folders_up_from(path.parent().unwrap_or(path)).collect();
        // The nearest of these often imports the one above it, by a function that is not evaluated here.
        let shared = |name: &'static str| folders.iter().rev().map(move |folder| folder.join(name));
        for file in shared("Directory.Build.props").chain(shared("Directory.Packages.props")) {
            project.import(file)?;
        }
        project.add_file(path)?;
        for file in shared("Directory.Build.targets").chain([path.with_file_name("packages.config")]) {
            project.import(file)?;
        }
        // Items see the last value of each property.
        let mut items = std::mem::take(&mut project.items);
        for item in &mut items {
            for text in [Some(&mut item.name), item.version.as_mut(), item.hint_path.as_mut()].into_iter().flatten() {
                *text = project.expand(text, &item.place.file);
            }
        }
        Ok(Self { items, ..project })
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(super) fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(&name.to_ascii_lowercase()).map(String::as_str)
    }

    pub(super) fn is_program(&self) -> bool {
        self.property("OutputType").is_some_and(|kind| kind.to_ascii_lowercase().ends_with("exe"))
    }

    /// Whether an item names this file.
    pub(super) fn lists(&self, file: &Path) -> bool {
        self.items.iter().any(|item| files::absolute(self.folder(), &item.name).as_os_str().eq_ignore_ascii_case(file))
    }

    pub(super) fn project_references(&self) -> impl Iterator<Item = PathBuf> {
        let references = self.items.iter().filter(|item| item.kind == "ProjectReference");
        references.filter_map(|item| self.find(&item.name))
    }

    /// The file that a path in the project means, if it exists.
    pub(super) fn find(&self, written: &str) -> Option<PathBuf> {
        Finder::default().find(self.folder(), &files::absolute(self.folder(), written))
    }

    /// The version of a package, which may be set apart from its reference.
    pub(super) fn version_of<'a>(&'a self, package: &'a Item) -> Option<(&'a str, &'a Place)> {
        let versioned = |item: &'a Item| Some((item.version.as_deref()?, &item.place));
        let same = || self.items.iter().rev().filter(|item| item.name.eq_ignore_ascii_case(&package.name));
        let updated = same().filter(|item| item.is_update && item.kind == package.kind).find_map(versioned);
        let central = || same().filter(|item| item.kind == "PackageVersion").find_map(versioned);
        updated.or_else(|| versioned(package)).or_else(central)
    }

    fn import(&mut self, file: PathBuf) -> Result<()> {
        if !file.is_file() || file == self.path || self.imports.contains(&file) {
            return Ok(());
        }
        self.imports.push(file.clone());
        self.add_file(&file)
    }

    fn add_file(&mut self, file: &Path) -> Result<()> {
        let bytes = files::read(file)?;
        // Like MSBuild, this passes over bytes that are not UTF-8, such as the sign in a copyright line.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let document = markup::parse(&text).map_err(|error| error.in_file(file))?;
        self.is_sdk_style |= document.root_element().has_attribute("Sdk");
        let place = |node: Node| Place {
            file: file.to_owned(),
            line: contentkiln_support::text::line_and_column(&text, node.range().start).0,
        };
        for node in document.descendants().filter(Node::is_element) {
            let name = node.tag_name().name();
            if node.parent().is_some_and(|parent| parent.has_tag_name("PropertyGroup")) {
                self.set_property(node, file);
            } else if let (true, Some(written)) = (name == "Import", node.attribute("Project")) {
                self.import(files::absolute(file.parent().unwrap_or(file), self.expand(written, file)))?;
            } else if let (true, Some(id)) = (name == "package", node.attribute("id")) {
                let (kind, version) = ("PackageReference", metadata(node, "version"));
                self.items.push(Item {
                    kind,
                    name: id.into(),
                    is_update: false,
                    version,
                    hint_path: None,
                    place: place(node),
                });
            } else if let Some(&kind) = ITEM_KINDS.iter().find(|kind| kind.eq_ignore_ascii_case(name))
                && let Some(name) = node.attribute("Include").or(node.attribute("Update"))
            {
                self.items.push(Item {
                    kind,
                    name: name.trim().to_owned(),
                    is_update: !node.has_attribute("Include"),
                    version: metadata(node, "VersionOverride").or_else(|| metadata(node, "Version")),
                    hint_path: metadata(node, "HintPath"),
                    place: place(node),
                });
            }
        }
        Ok(())
    }

    /// A property with a condition only fills a gap. But where one version may replace another, neither is certain.
    fn set_property(&mut self, node: Node, file: &Path) {
        let name = node.tag_name().name().to_ascii_lowercase();
        let value = self.expand(node.text().unwrap_or_default().trim(), file);
        let condition = node.ancestors().find_map(|node| node.attribute("Condition"));
        let (Some(condition), Some(old)) = (condition, self.properties.get_mut(&name)) else {
            self.properties.insert(name, value);
            return;
        };
        let unevaluated = format!("$({name})");
        let asks_if_empty = condition.to_ascii_lowercase().contains(&unevaluated);
        if !asks_if_empty && *old != value && value.starts_with(char::is_numeric) {
            *old = unevaluated;
        }
    }

    /// Replaces each `$(Name)` whose value is known. `file` is where the text stands.
    pub(super) fn expand(&self, text: &str, file: &Path) -> String {
        let own_folder = format!("{}/", file.parent().unwrap_or(file).display());
        let mut parts = text.split("$(");
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once(')').unwrap_or((part, ""));
            match self.property(name) {
                _ if name == "MSBuildThisFileDirectory" => expanded.extend([&own_folder, rest]),
                Some(value) if expanded.len() < MAX_PROPERTY && value.len() < MAX_PROPERTY => {
                    expanded.extend([value, rest])
                }
                _ => expanded.extend(["$(", part]),
            }
        }
        expanded
    }
}

/// An attribute of an item, or the element that can stand for it.
pub(super) fn metadata(item: Node, name: &str) -> Option<String> {
    let attribute = item.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    let element = || item.children().find(|child| child.tag_name().name().eq_ignore_ascii_case(name))?.text();
    attribute.map(|attribute| attribute.value()).or_else(element).map(|text| text.trim().to_owned())
}
