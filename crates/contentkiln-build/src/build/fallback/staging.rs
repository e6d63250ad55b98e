//! The folder that MGCB works in, and the `.mgcontent` record that it keeps there for each asset.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use crate::{files, markup};

pub(super) struct Staging {
    pub(super) folder: PathBuf,
    pub(super) output_dir: PathBuf,
    pub(super) intermediate_dir: PathBuf,
}

/// What an asset, and those that it asked for, read and wrote.
#[derive(Default)]
pub(super) struct Uses {
    /// As the processors spelt them.
    pub(super) inputs: BTreeSet<String>,
    /// From the output folder.
    pub(super) outputs: BTreeSet<String>,
}

impl Staging {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { output_dir: folder.join("bin"), intermediate_dir: folder.join("obj"), folder }
    }

    pub(super) fn output(&self, name: &str) -> PathBuf {
        files::absolute(&self.output_dir, name)
    }

    fn record(&self, name: &str) -> PathBuf {
        files::absolute(&self.intermediate_dir, name).with_extension("mgcontent")
    }

    /// `None` if a record is missing, or of another form, as those of KNI's builder are.
    pub(super) fn uses(&self, name: &str) -> Option<Uses> {
        let (uses, is_whole) = self.known_uses(name);
        is_whole.then_some(uses)
    }

    fn known_uses(&self, name: &str) -> (Uses, bool) {
        let (mut uses, mut unread, mut is_whole) = (Uses::default(), vec![name.to_owned()], true);
        while let Some(name) = unread.pop() {
            if !uses.outputs.contains(&name) {
                is_whole &= self.read_record(name, &mut uses, &mut unread).is_some();
            }
        }
        (uses, is_whole)
    }

    fn read_record(&self, name: String, uses: &mut Uses, asked_for: &mut Vec<String>) -> Option<()> {
        let text = files::read_text(&self.record(&name)).ok()?;
        let document = markup::parse(&text).ok().filter(|it| it.root_element().has_tag_name("PipelineBuildEvent"))?;
        let texts = |tag: &'static str| {
            let elements = document.root_element().children().filter(move |node| node.has_tag_name(tag));
            let texts = elements.flat_map(|it| it.descendants()).filter(|it| it.is_text()).filter_map(|it| it.text());
            texts.filter(|text| !text.trim().is_empty())
        };
        let name_of = |path| files::relative(&self.output_dir, &self.output(path));
        uses.inputs.extend(texts("SourceFile").chain(texts("Dependencies")).map(str::to_owned));
        // What a processor writes elsewhere is already where it was meant to be.
        let written = texts("BuildOutput").map(|path| self.output(path));
        let written = written.filter(|path| path.starts_with(&self.output_dir) && path.is_file());
        uses.outputs.extend(written.map(|path| files::relative(&self.output_dir, &path)).chain([name]));
        asked_for.extend(texts("BuildAsset").map(name_of));
        Some(())
    }

    /// Makes MGCB build an asset again. The records of a project that was copied lead into the original, which is spared.
    pub(super) fn forget(&self, name: &str) {
        let (uses, _) = self.known_uses(name);
        let paths = uses.outputs.iter().flat_map(|name| [self.output(name), self.record(name)]);
        paths.filter(|path| path.starts_with(&self.folder)).for_each(|path| _ = files::remove(&path));
    }

    /// The outputs that are not `known`, nor an asset that some item once asked for.
    pub(super) fn undeclared(&self, known: &HashSet<String>) -> Vec<String> {
        let paths = files::files_under(&self.output_dir, &[]);
        let names = paths.iter().map(|path| files::relative(&self.output_dir, path));
        names.filter(|name| !(known.contains(name) || name.ends_with(".xnb") && self.record(name).exists())).collect()
    }
}
