//! A stock importer or processor that MGCB lacks must not run in place of the game's own.

use std::collections::HashMap;
use std::path::PathBuf;

use contentkiln::schema::TypeSource;
use contentkiln_dotnet::Assemblies;

use super::plan::Job;
use super::session::Session;
use crate::extend::mgcb_has;
use crate::{Diagnostic, files};

/// The editors' files that many C# libraries import, and that often lie beside a picture of the same name.
pub(super) const CONTESTED: &[&str] = &["ase", "aseprite", "ldtk", "tmj", "tmx"];

/// What the project's references may add to MGCB.
pub(super) struct GameCode {
    /// The full name of each class, by its last part in lower case.
    classes: HashMap<String, String>,
    /// The references that have importers, with their bytes.
    with_importers: Vec<(PathBuf, Vec<u8>)>,
    /// Why one of them cannot be read.
    unreadable: Option<String>,
}

impl GameCode {
    /// `counts` picks classes by their full names.
    pub(super) fn load(references: &[PathBuf], counts: fn(&str) -> bool) -> Self {
        let (assemblies, errors) = Assemblies::load_readable(references);
        let last_part = |name: &str| name.rsplit(['.', '+']).next().unwrap_or_default().to_lowercase();
        let read = references.iter().filter_map(|path| Some((path.clone(), files::read(path).ok()?)));
        Self {
            classes: assemblies
                .names()
                .into_iter()
                .filter(|name| counts(name))
                .map(|name| (last_part(&name), name))
                .collect(),
            with_importers: read.filter(|(_, bytes)| contains(bytes, b"ContentImporterAttribute\0")).collect(),
            unreadable: errors.first().map(|error| error.message().to_owned()),
        }
    }

    /// Why the C# may have a class of this name.
    pub(super) fn may_have(&self, name: &str) -> Option<String> {
        match self.classes.get(&name.to_lowercase()) {
            Some(class) => Some(format!("the game's C# has its own, `{class}`")),
            None => self.may_have_any(),
        }
    }

    /// Why nothing can be ruled out.
    fn may_have_any(&self) -> Option<String> {
        self.unreadable.as_ref().map(|cause| format!("the game's C# may have its own, but {cause}"))
    }

    /// Why the C# may have an importer for this extension. An attribute holds it after its length.
    pub(super) fn may_import(&self, extension: &str) -> Option<String> {
        let argument = [&[u8::try_from(extension.len() + 1).ok()?, b'.'], extension.as_bytes()].concat();
        let (path, _) = self.with_importers.iter().find(|(_, bytes)| contains(bytes, &argument))?;
        Some(format!("{} has its own importer for `.{extension}` files", files::shown(path)))
    }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

pub(super) fn has_own_tool(name: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(format!("kiln's {name} is not used, since {reason}"))
        .with_code("game-has-own-tool")
        .needing_mgcb()
}

impl Session<'_> {
    /// The error for a job whose importer or processor may be the game's.
    pub(super) fn rival_of(&self, job: &Job) -> Option<Diagnostic> {
        let tools =
            job.tools.as_ref().filter(|tools| tools.library.is_none() && !self.resolved.references.is_empty())?;
        let is_ours_alone = |name: &str| !mgcb_has(name) && self.pipeline.is_stock(name);
        let code = || self.game_code.get_or_init(|| GameCode::load(&self.resolved.references, |_| true));
        let refusal = |name: &str, reason: String| has_own_tool(name, &reason).in_file(&job.source);
        let (importer, processor) = (tools.importer.name(), tools.processor.name());
        for (name, given) in [(importer, &job.item.importer), (processor, &job.item.processor)] {
            if given.is_some()
                && is_ours_alone(name)
                && let Some(reason) = code().may_have(name)
            {
                return Some(refusal(name, reason));
            }
        }
        if job.item.importer.is_none() && is_ours_alone(importer) {
            let extension = files::extension(&job.source);
            let unseen = || code().may_have_any().filter(|_| CONTESTED.contains(&extension.as_str()));
            return Some(refusal(importer, code().may_import(&extension).or_else(unseen)?));
        }
        None
    }
}
