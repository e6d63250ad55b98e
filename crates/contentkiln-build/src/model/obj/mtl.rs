//! The materials that an OBJ file names, and the MTL libraries that define them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln_support::text::clip;
use glam::Vec3;

use super::statement::{self, Statement, each_statement};
use crate::model::scene::{Image, SceneMaterial};
use crate::model::warning::{self, Warnings};
use crate::{Context, Result};

/// The material of faces that name none, where no library defines one.
pub(super) const NO_MATERIAL: usize = 0;

pub(super) struct Materials {
    all: Vec<SceneMaterial>,
    /// Each material's index, and the line that first names it.
    by_name: HashMap<String, (usize, usize)>,
    defined: BTreeSet<String>,
    /// What each `mtllib` statement so far has said.
    statements: HashSet<String>,
    libraries: HashSet<PathBuf>,
    lacks_library: bool,
    /// Whether there has been a `usemtl` statement.
    pub(super) any_is_named: bool,
}

impl Materials {
    pub(super) fn new() -> Self {
        let (by_name, defined, statements, libraries, lacks_library, any_is_named) = Default::default();
        Self { all: vec![plain_material()], by_name, defined, statements, libraries, lacks_library, any_is_named }
    }

    pub(super) fn are_mentioned(&self) -> bool {
        self.any_is_named || !self.statements.is_empty()
    }

    /// The index of a material, which may be defined later.
    pub(super) fn used(&mut self, name: &str, line: usize) -> usize {
        self.any_is_named = true;
        self.named(name, line)
    }

    fn named(&mut self, name: &str, line: usize) -> usize {
        let add = || {
            self.all.push(plain_material());
            (self.all.len() - 1, line)
        };
        self.by_name.entry(name.to_owned()).or_insert_with(add).0
    }

    /// Warns of those that were named and never defined.
    pub(super) fn finish(self, warnings: &mut Warnings) -> Vec<SceneMaterial> {
        let undefined: Vec<_> = self.by_name.iter().filter(|(name, _)| !self.defined.contains(*name)).collect();
        if let Some(&(name, &(_, line))) = undefined.iter().min_by_key(|(_, place)| **place)
            && !self.lacks_library
        {
            let message = match undefined.len() - 1 {
                0 => format!("material `{}` is not defined, so it is plain grey", clip(name)),
                more => format!("material `{}` and {more} more are not defined, so they are plain grey", clip(name)),
            };
            warnings.add(warning::missing_material(message).suggesting(name, &self.defined).at_line(line, 1));
        }
        self.all
    }

    /// The statement names one file, which may have spaces in its name, or several. Each is read once.
    /// Gives the last material that they define.
    pub(super) fn read_libraries(
        &mut self,
        statement: &Statement,
        warnings: &mut Warnings,
        context: &mut Context,
    ) -> Result<Option<usize>> {
        if !self.statements.insert(statement.arguments.to_owned()) {
            return Ok(None);
        }
        let mut files: Vec<_> = context.find_moved(statement.arguments).into_iter().collect();
        if files.is_empty() {
            files.extend(statement.words().filter_map(|name| context.find_moved(name)));
        }
        if files.is_empty() {
            files.extend(context.find(context.source().with_extension("mtl")));
        }
        if files.is_empty() {
            let message = format!(
                "the material library {} was not found, so its materials are plain grey",
                clip(statement.arguments)
            );
            warnings.add(statement.place(warning::missing_material(message)));
            self.lacks_library = true;
        }
        files.retain(|file| self.libraries.insert(file.clone()));
        let mut last = None;
        for file in files {
            last = self.read_library(&file, warnings, context).map_err(|error| error.in_file(&file))?.or(last);
        }
        Ok(last)
    }

    fn read_library(&mut self, file: &Path, warnings: &mut Warnings, context: &mut Context) -> Result<Option<usize>> {
        let (bytes, mut current) = (context.read(file)?, None);
        each_statement(file, &statement::decode(file, &bytes)?, |statement| {
            if statement.keyword.eq_ignore_ascii_case("newmtl") {
                let name = statement.arguments;
                self.defined.insert(name.to_owned());
                current = Some(if name.is_empty() { NO_MATERIAL } else { self.named(name, 0) });
            }
            current.map_or(Ok(()), |index| apply(statement, &mut self.all[index], warnings, context))
        })?;
        Ok(current)
    }
}

fn apply(
    statement: Statement,
    material: &mut SceneMaterial,
    warnings: &mut Warnings,
    context: &mut Context,
) -> Result<()> {
    let color = |warnings| {
        statement.numbers(1, warnings).map(|(rgb, count)| if count == 1 { Vec3::splat(rgb[0]) } else { rgb.into() })
    };
    let number = |statement: Statement, warnings| statement.numbers(1, warnings).map(|([number], _)| number);
    match (statement.keyword.to_ascii_lowercase().as_str(), statement.words().next()) {
        ("kd" | "ks" | "ke" | "ns" | "d" | "tr", None) => {
            warnings.add(statement.place(warning::malformed("a statement with no value is ignored")));
        }
        ("kd" | "ks" | "ke", Some(form @ ("spectral" | "xyz"))) => {
            let message = format!("the `{form}` colour is left out, since only red, green and blue are read");
            warnings.add(statement.place(warning::material(message)));
        }
        ("kd", _) => material.diffuse = Some(color(warnings)?),
        ("ks", _) => material.specular = Some(color(warnings)?),
        ("ke", _) => material.emissive = Some(color(warnings)?),
        ("ns", _) => material.unread_specular_power = Some(number(statement, warnings)?),
        ("d", Some(halo @ "-halo")) => {
            let message =
                "the halo is left out, so the surface is as transparent at its edges as where it faces the eye";
            warnings.add(statement.place(warning::material(message)));
            let rest = Statement { arguments: &statement.arguments[halo.len()..], ..statement };
            material.alpha = Some(number(rest, warnings)?);
        }
        ("d", _) => material.alpha = Some(number(statement, warnings)?),
        ("tr", _) => material.alpha = Some(1.0 - number(statement, warnings)?),
        ("map_kd", _) => {
            let name;
            (name, material.moves_texture) = without_options(statement.arguments);
            // The format says beside the library, but MGCB looks beside the model, so that comes first.
            let found = context.find(name).or_else(|| context.find(statement.file.with_file_name(name)));
            let path = found.map_or_else(|| name.to_owned(), |path| path.to_string_lossy().into_owned());
            material.texture = Some(Image::File(path)).filter(|_| !name.is_empty());
        }
        ("bump" | "norm" | "disp" | "decal" | "refl", Some(_)) => material.has_other_maps = true,
        (map, Some(_)) if map.starts_with("map_") => material.has_other_maps = true,
        // The stock effects have no place for the other colours and numbers.
        _ => {}
    }
    Ok(())
}

fn plain_material() -> SceneMaterial {
    SceneMaterial { diffuse: Some(Vec3::splat(0.6)), specular: Some(Vec3::ZERO), ..SceneMaterial::default() }
}

/// The file name after options such as `-s 1 1 1 -clamp on`, and whether they move or scale the texture.
fn without_options(arguments: &str) -> (&str, bool) {
    let (mut rest, mut option, mut moves) = (arguments, "", false);
    while let Some((word, after)) = rest.split_once([' ', '\t']) {
        let number = word.parse::<f32>().ok();
        let is_number = number.is_some();
        moves |= number.is_some_and(|number| option == "-s" && number != 1.0 || option == "-o" && number != 0.0);
        let is_value =
            is_number || matches!(word, "on" | "off") || matches!(option, "-imfchan" | "-type") && !word.contains('.');
        match word.starts_with('-') && !is_number {
            true => option = word,
            false if is_value && !option.is_empty() => {}
            false => break,
        }
        rest = after.trim_start();
    }
    (rest.trim_matches('"'), moves)
}
