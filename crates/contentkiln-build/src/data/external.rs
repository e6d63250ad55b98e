//! From the file that an external reference names to the asset name that a game loads.

use std::path::{Path, PathBuf};

use contentkiln::{Error, Result};
use contentkiln_support::text::clip;

use crate::{Context, files};

/// MGCB's rule: the path starts at the XML file, and leads to an `.xnb` in the output folder.
pub(super) struct Externals {
    source_dir: PathBuf,
    asset_name: String,
    /// The one in use, then the project's own, which is the one that its files were written for.
    output_dirs: [PathBuf; 2],
}

impl Externals {
    pub(super) fn new(context: &mut Context) -> Self {
        Self {
            source_dir: context.source_dir().to_owned(),
            asset_name: context.asset_name().to_owned(),
            output_dirs: context.output_dirs().map(Path::to_owned),
        }
    }

    pub(super) fn asset_name(&self, written: &str) -> Result<String> {
        let Some((stem, _)) = written.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("xnb"))
        else {
            let error =
                Error::new(format!("an external reference must name a built .xnb file, not `{}`", clip(written)));
            return Err(error.with_hint("list the source as an item of the project, and name its output here"));
        };
        let file = files::absolute(&self.source_dir, stem);
        let Some((root, inner)) = self.output_dirs.iter().find_map(|root| Some((root, inside(root, &file)?))) else {
            let root = files::relative(&self.source_dir, &self.output_dirs[1]);
            return Err(Error::new(format!("`{}` is not in the output folder", clip(written)))
                .with_hint(format!("from this file, the way there is `{root}`")));
        };
        let own = files::absolute(root, &self.asset_name);
        Ok(files::relative(own.parent().unwrap_or(root), &root.join(inner)))
    }
}

/// The rest of `file` after `folder`, whatever the letter case.
fn inside(folder: &Path, file: &Path) -> Option<PathBuf> {
    let mut rest = file.iter();
    folder.iter().all(|part| rest.next().is_some_and(|own| own.eq_ignore_ascii_case(part))).then(|| rest.collect())
}
