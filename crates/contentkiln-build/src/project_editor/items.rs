//! Items by their outputs, and the files that could be added.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{ItemSettings, ProjectEditor, Wanted, is_project};
use crate::build::Lookup;
use crate::project::Item;
use crate::{Diagnostic, ParameterInfo, Result};

/// How an item is built, and how else it could be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ItemInfo {
    /// Its main output, as a build's report names it.
    pub output: String,
    /// Its file.
    pub source: PathBuf,
    /// `None` for a copy. It has every parameter that is known, also those that the project leaves at their defaults.
    pub settings: Option<ItemSettings>,
    /// The built-in processors that can follow its importer.
    pub processors: Vec<String>,
    /// `None` unless its processor is built in.
    pub parameters: Option<Vec<ParameterInfo>>,
}

impl ItemInfo {
    fn wanted(&self) -> Wanted<'_> {
        Wanted { file: &self.source, output: Some(&self.output) }
    }
}

impl ProjectEditor<'_> {
    /// The items whose main outputs are among these, in the project's order.
    pub fn items(&self, outputs: &[String]) -> Result<Vec<ItemInfo>> {
        let (lookup, outputs) = (Lookup::new(self.pipeline, self.project())?, HashSet::<&String>::from_iter(outputs));
        let mut items = Vec::new();
        for source in lookup.sources()?.into_iter().filter(|source| outputs.contains(&source.output)) {
            let mut info = ItemInfo { output: source.output, source: source.path, ..ItemInfo::default() };
            if !source.item.is_copy {
                self.describe_tools(&lookup, &source.item, &mut info);
            }
            items.push(info);
        }
        Ok(items)
    }

    /// Like [`ProjectEditor::set`], but the file's other items stay as they are.
    pub fn set_item(&mut self, item: &ItemInfo, settings: &ItemSettings) -> Result<Vec<Diagnostic>> {
        self.set_wanted(item.wanted(), settings)
    }

    /// Like [`ProjectEditor::remove`], but the file's other items stay.
    pub fn remove_item(&mut self, item: &ItemInfo) -> Result<Vec<Diagnostic>> {
        self.remove_wanted(item.wanted())
    }

    fn describe_tools(&self, lookup: &Lookup, item: &Item, info: &mut ItemInfo) {
        let [importer, processor] = item.tool_names();
        let tools = lookup.tools(&info.source, importer, processor).ok();
        let (importer, processor) = tools.as_ref().map_or((importer, processor), |it| (&it.importer, &it.processor));
        let known_importer = match importer {
            "" => self.pipeline.importer_for(&info.source),
            name => self.pipeline.importer(name),
        };
        let fitting = known_importer.map(|importer| self.pipeline.processors_after(importer)).unwrap_or_default();
        info.processors = fitting.into_iter().map(str::to_owned).collect();

        let mut parameters: Vec<_> = item.parameters.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
        if let Some(built_in) = tools.as_ref().and_then(|tools| tools.built_in) {
            let settings = built_in.settings(&item.parameters);
            // A value that is refused is given as it is written, or a form would show a default that does not hold.
            let refused = settings.problems.iter().filter(|(_, problem)| problem.is_error());
            let refused: Vec<_> = refused.map(|&(position, _)| &item.parameters[position]).collect();
            let value = |known: ParameterInfo| {
                let written = refused.iter().find(|it| known.spellings.contains(&it.name));
                (known.name, written.map_or(known.default, |it| it.value.clone()))
            };
            parameters = settings.describe(built_in.name()).into_iter().map(value).collect();
            info.parameters = Some(built_in.settings(&[]).describe(built_in.name()));
        }
        let [importer, processor] = [importer, processor].map(|name| (!name.is_empty()).then(|| name.to_owned()));
        info.settings = Some(ItemSettings { importer, processor, parameters });
    }

    /// The files in the project's folder that it does not list, but for other projects and what a build made.
    pub fn unlisted(&self) -> Result<Vec<PathBuf>> {
        let lookup = Lookup::new(self.pipeline, self.project())?;
        let sources = lookup.sources()?;
        let listed: HashSet<_> = sources.iter().map(|source| &source.path).chain(self.project().files()).collect();
        Ok(lookup.own_files().iter().filter(|file| !listed.contains(file) && !is_project(file)).cloned().collect())
    }

    /// Whether a file's extension and contents say how to build it. Any other would be added as a copy.
    pub fn can_build(&self, file: &Path) -> bool {
        let has_tools = || Lookup::new(self.pipeline, self.project())?.tools(file, "", "").map(drop);
        !crate::check::is_plain_xml(file) && has_tools().is_ok()
    }
}
