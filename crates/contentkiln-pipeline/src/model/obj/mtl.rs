//! The materials that an OBJ file names, and the MTL libraries that define them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln::text::clip;
use glam::Vec3;

use super::statement::{Statement, each_statement};
use crate::model::scene::{Image, SceneMaterial};
use crate::{Context, Diagnostic, Result};

/// Each that is missing is looked for in the whole project.
const MAX_LIBRARY_NAMES: usize = 1000;
/// Each suggestion compares a name with all that are defined.
const MAX_SUGGESTIONS: usize = 10;

pub(super) struct Materials {
    /// The first is that of faces that name none.
    all: Vec<SceneMaterial>,
    /// Each material's index, and the line that first names it.
    by_name: HashMap<String, (usize, usize)>,
    defined: BTreeSet<String>,
    /// What each `mtllib` statement so far has said, and how many words that is in all.
    statements: HashSet<String>,
    library_names: usize,
    libraries: HashSet<PathBuf>,
}

impl Materials {
    pub(super) fn new() -> Self {
        let (by_name, defined, statements, library_names, libraries) = Default::default();
        Self { all: vec![plain_material()], by_name, defined, statements, library_names, libraries }
    }

    /// The index of a material, which may be defined later.
    pub(super) fn named(&mut self, name: &str, line: usize) -> usize {
        let add = || {
            self.all.push(plain_material());
            (self.all.len() - 1, line)
        };
        self.by_name.entry(name.to_owned()).or_insert_with(add).0
    }

    /// Warns of those that were named and never defined.
    pub(super) fn finish(self, context: &mut Context) -> Vec<SceneMaterial> {
        let mut undefined: Vec<_> = self.by_name.iter().filter(|(name, _)| !self.defined.contains(*name)).collect();
        undefined.sort_by_key(|(_, place)| **place);
        for (number, (name, &(_, line))) in undefined.into_iter().enumerate() {
            let warning = Diagnostic::warning(format!("material `{}` is not defined, so it is plain grey", clip(name)));
            let warning = if number < MAX_SUGGESTIONS { warning.suggesting(name, &self.defined) } else { warning };
            context.report(warning.at_line(line, 1));
        }
        self.all
    }

    /// The statement names one file, which may have spaces in its name, or several. Each is read once.
    pub(super) fn read_libraries(&mut self, statement: &Statement, context: &mut Context) -> Result<()> {
        if !self.statements.insert(statement.arguments.to_owned()) {
            return Ok(());
        }
        self.library_names += statement.words().count().max(1);
        if self.library_names > MAX_LIBRARY_NAMES {
            return Err(Diagnostic::error(format!("the model names more than {MAX_LIBRARY_NAMES} material libraries"))
                .with_hint("join them into one file"));
        }
        let mut files: Vec<_> = context.find_moved(statement.arguments).into_iter().collect();
        if files.is_empty() {
            files.extend(statement.words().filter_map(|name| context.find_moved(name)));
        }
        if files.is_empty() {
            files.extend(context.find(context.source().with_extension("mtl")));
        }
        if files.is_empty() {
            let message = format!("the material library {} was not found", clip(statement.arguments));
            context.report(Diagnostic::warning(message).at_line(statement.line, 1));
        }
        files.retain(|file| self.libraries.insert(file.clone()));
        files.iter().try_for_each(|file| self.read_library(file, context).map_err(|error| error.in_file(file)))
    }

    fn read_library(&mut self, file: &Path, context: &mut Context) -> Result<()> {
        let mut current = None;
        each_statement(&context.read_text(file)?, |statement| {
            if statement.keyword.eq_ignore_ascii_case("newmtl") {
                self.defined.insert(statement.arguments.to_owned());
                // A material with no name is that of faces that name none.
                current = Some(if statement.arguments.is_empty() { 0 } else { self.named(statement.arguments, 0) });
            }
            current.map_or(Ok(()), |index| apply(statement, &mut self.all[index], file, context))
        })
    }
}

fn apply(statement: Statement, material: &mut SceneMaterial, library: &Path, context: &mut Context) -> Result<()> {
    let color = || statement.numbers(1).map(|(rgb, count)| if count == 1 { Vec3::splat(rgb[0]) } else { rgb.into() });
    let number = |statement: Statement| statement.numbers(1).map(|([number], _)| number);
    let mut warn = |message: String| {
        context.report(Diagnostic::warning(message).in_file(library).at_line(statement.line, 1));
    };
    match (statement.keyword.to_ascii_lowercase().as_str(), statement.words().next()) {
        ("kd" | "ks" | "ke", Some(form @ ("spectral" | "xyz"))) => {
            warn(format!("the `{form}` colour is left out, since only red, green and blue are read"));
        }
        ("kd", _) => material.diffuse = Some(color()?),
        ("ks", _) => material.specular = Some(color()?),
        ("ke", _) => material.emissive = Some(color()?),
        ("ns", _) => material.unread_specular_power = Some(number(statement)?),
        ("d", Some(halo @ "-halo")) => {
            material.alpha = Some(number(Statement { arguments: &statement.arguments[halo.len()..], ..statement })?);
            warn(
                "the halo is left out, so the surface is as transparent at its edges as where it faces the eye".into(),
            );
        }
        ("d", _) => material.alpha = Some(number(statement)?),
        ("tr", _) => material.alpha = Some(1.0 - number(statement)?),
        ("map_kd", _) => {
            let name = without_options(statement.arguments);
            // The format says beside the library, but MGCB looks beside the model, so that comes first.
            let found = context.find(name).or_else(|| context.find(library.with_file_name(name)));
            let path = found.map_or_else(|| name.to_owned(), |path| path.to_string_lossy().into_owned());
            material.texture = Some(Image::File(path)).filter(|_| !name.is_empty());
        }
        // The stock effects have no place for the other maps and colours.
        _ => {}
    }
    Ok(())
}

fn plain_material() -> SceneMaterial {
    SceneMaterial { diffuse: Some(Vec3::splat(0.6)), specular: Some(Vec3::ZERO), ..SceneMaterial::default() }
}

/// The file name after options such as `-s 1 1 1 -clamp on`.
fn without_options(arguments: &str) -> &str {
    let (mut rest, mut option) = (arguments, "");
    while let Some((word, after)) = rest.split_once([' ', '\t']) {
        let is_number = word.parse::<f32>().is_ok();
        let is_value =
            is_number || matches!(word, "on" | "off") || matches!(option, "-imfchan" | "-type") && !word.contains('.');
        match word.starts_with('-') && !is_number {
            true => option = word,
            false if is_value && !option.is_empty() => {}
            false => break,
        }
        rest = after.trim_start();
    }
    rest.trim_matches('"')
}
