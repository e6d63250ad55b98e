//! Wavefront OBJ, with its MTL material libraries.

use std::collections::HashMap;
use std::path::Path;

use contentkiln::text::{self, clip};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::scene::{Image, Node, Scene, SceneMaterial};
use super::surface::Surface;
use crate::{Context, Diagnostic, Result};

/// Statements that say nothing about triangles or their look.
const HARMLESS: &[&str] =
    &["s", "mg", "vp", "bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj"];
const FREE_FORM: &[&str] = &["cstype", "curv", "curv2", "surf"];

pub(super) fn read(file: &[u8], context: &mut Context) -> Result<Scene> {
    let mut reader = ObjReader::default();
    let file_name = context.source().file_name().unwrap_or_default().to_string_lossy();
    reader.scene.nodes.push(Node::new(file_name, None, Mat4::IDENTITY));
    reader.scene.materials.push(plain_material());
    each_statement(&text::decode(file)?, |statement| reader.statement(statement, context))?;
    reader.end_surface()?;
    if reader.positions.is_empty() {
        return Err(Diagnostic::error("this is not an OBJ model: it has no vertices"));
    }
    for (name, (_, line)) in reader.sorted_materials().filter(|(name, _)| !reader.defined.contains(*name)) {
        let warning = Diagnostic::warning(format!("material `{}` is not defined, so it is plain grey", clip(name)));
        context.report(warning.at_line(*line, 1).suggesting(name, &reader.defined));
    }
    Ok(reader.scene)
}

struct Statement<'a> {
    line: usize,
    keyword: &'a str,
    /// The rest of the line.
    arguments: &'a str,
}

impl Statement<'_> {
    /// The arguments up to any comment. Names may have `#` in them, so only numbers use this.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
    }

    /// The first `N` numbers, padded with zeros, and how many there are. There must be `least`.
    fn numbers<const N: usize>(&self, least: usize) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            // Exporters that follow the user's locale write a comma.
            let parsed = word.parse().or_else(|_| word.replace(',', ".").parse());
            *number = parsed.map_err(|_| Diagnostic::error(format!("`{}` is not a number", clip(word))))?;
            count += 1;
        }
        if count < least {
            return Err(Diagnostic::error(format!("`{}` needs {least} numbers, not {count}", self.keyword)));
        }
        Ok((numbers, count))
    }
}

fn each_statement(text: &str, mut take: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let mut continued = String::new();
    // The added line ends a last statement that says it goes on.
    for (line, content) in (1..).zip(text::lines(text).chain([""])) {
        let content = content.trim();
        if content.starts_with('#') {
            continue;
        }
        if let Some(start) = content.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        let whole = if continued.is_empty() {
            content
        } else {
            continued.push_str(content);
            continued.trim_end()
        };
        let (keyword, arguments) = whole.split_once([' ', '\t']).unwrap_or((whole, ""));
        if !keyword.is_empty() {
            let place = |error: Diagnostic| if error.file().is_some() { error } else { error.at_line(line, 1) };
            take(Statement { line, keyword, arguments: arguments.trim_start() }).map_err(place)?;
        }
        continued.clear();
    }
    Ok(())
}

#[derive(Default)]
struct ObjReader {
    scene: Scene,
    positions: Vec<Vec3>,
    /// Of the first positions, if any has one.
    colors: Vec<Vec4>,
    normals: Vec<Vec3>,
    texture_coordinates: Vec<Vec2>,
    /// The faces since the object or material last changed.
    surface: Surface,
    node: Option<usize>,
    nodes_by_name: HashMap<String, usize>,
    group: String,
    /// Each material's index, and the line that first names it.
    materials: HashMap<String, (usize, usize)>,
    defined: std::collections::BTreeSet<String>,
    unknown: Vec<String>,
}

impl ObjReader {
    fn statement(&mut self, statement: Statement, context: &mut Context) -> Result<()> {
        let Statement { line, keyword, arguments } = statement;
        match keyword {
            "v" => self.position(&statement)?,
            "vn" => self.normals.push(statement.numbers(3)?.0.into()),
            "vt" => self.texture_coordinates.push(statement.numbers(1).map(|([u, v], _)| Vec2::new(u, 1.0 - v))?),
            "f" => self.face(&statement)?,
            // A line only needs to be counted, for the warning that it is left out.
            "l" | "p" => self.surface.polygon_sizes.push(0),
            // MGCB takes the first word alone, and goes back to an object that it has seen.
            "o" => {
                let Some(name) = arguments.split_ascii_whitespace().next() else { return Ok(()) };
                self.end_surface()?;
                self.node = Some(self.nodes_by_name.get(name).copied().unwrap_or_else(|| self.add_node(name)));
            }
            "g" if arguments != self.group => {
                self.end_surface()?;
                self.node = Some(self.add_node(arguments));
                self.group = arguments.to_owned();
            }
            "usemtl" if !arguments.is_empty() => {
                let material = self.material(arguments, line);
                if material != self.surface.material {
                    self.end_surface()?;
                    self.surface.material = material;
                }
            }
            "mtllib" => self.libraries(&statement, context)?,
            "g" | "usemtl" => {}
            _ if HARMLESS.contains(&keyword) => {}
            _ if FREE_FORM.contains(&keyword) => {
                return Err(Diagnostic::error("free-form curves and surfaces are not supported")
                    .with_hint("export them as polygons"));
            }
            _ if self.unknown.len() < 10 && !self.unknown.iter().any(|known| known == keyword) => {
                self.unknown.push(keyword.to_owned());
                let warning = Diagnostic::warning(format!("unknown statement `{}` is ignored", clip(keyword)));
                context.report(warning.at_line(line, 1));
            }
            _ => {}
        }
        Ok(())
    }

    fn position(&mut self, statement: &Statement) -> Result<()> {
        let ([x, y, z, fourth, green, blue], count) = statement.numbers(3)?;
        if count == 6 {
            self.colors.resize(self.positions.len(), Vec4::W);
            self.colors.push(Vec4::new(fourth, green, blue, 1.0));
        }
        let position = Vec3::new(x, y, z) / if count == 4 { fourth } else { 1.0 };
        self.positions.push(position);
        if position.is_finite() { Ok(()) } else { Err(Diagnostic::error(format!("a vertex cannot be at {position}"))) }
    }

    fn face(&mut self, statement: &Statement) -> Result<()> {
        /// A channel starts when the first corner has a value for it. Other corners get `blank`.
        fn push<T: Copy>(channel: &mut Vec<T>, corner: usize, value: T, blank: T) {
            channel.resize(corner, blank);
            channel.push(value);
        }
        let vertices = &mut self.surface.vertices;
        for word in statement.words() {
            let mut numbers = word.split('/');
            let mut next =
                |count, what| numbers.next().filter(|text| !text.is_empty()).map(|text| index(text, count, what));
            let missing = || Diagnostic::error(format!("`{}` names no vertex", clip(word)));
            let position = next(self.positions.len(), "vertex").ok_or_else(missing)??;
            let corner = vertices.positions.len();
            vertices.positions.push(self.positions[position]);
            if let Some(at) = next(self.texture_coordinates.len(), "texture coordinate").transpose()? {
                vertices.texture_coordinates.resize(1, Vec::new());
                push(&mut vertices.texture_coordinates[0], corner, self.texture_coordinates[at], Vec2::Y);
            }
            if let Some(at) = next(self.normals.len(), "normal").transpose()? {
                push(&mut vertices.normals, corner, self.normals[at], Vec3::ZERO);
            }
            if let Some(&color) = self.colors.get(position) {
                vertices.colors.resize(1, Vec::new());
                push(&mut vertices.colors[0], corner, color, Vec4::W);
            }
        }
        self.surface.end_polygon();
        Ok(())
    }

    fn end_surface(&mut self) -> Result<()> {
        if self.surface.polygon_sizes.is_empty() {
            return Ok(());
        }
        let next = Surface { material: self.surface.material, ..Surface::default() };
        let mut surface = std::mem::replace(&mut self.surface, next);
        let (vertices, count) = (&mut surface.vertices, surface.corners.len());
        vertices.texture_coordinates.iter_mut().for_each(|set| set.resize(count, Vec2::Y));
        vertices.colors.iter_mut().for_each(|set| set.resize(count, Vec4::W));
        if !vertices.normals.is_empty() {
            vertices.normals.resize(count, Vec3::ZERO);
        }
        let node = self.node.unwrap_or_else(|| self.add_node("defaultobject"));
        self.node = Some(node);
        self.scene.add_surface(node, surface)
    }

    fn add_node(&mut self, name: &str) -> usize {
        let index = self.scene.nodes.len();
        self.scene.nodes.push(Node::new(name, Some(0), Mat4::IDENTITY));
        self.nodes_by_name.entry(name.to_owned()).or_insert(index);
        index
    }

    fn material(&mut self, name: &str, line: usize) -> usize {
        let add = || {
            self.scene.materials.push(plain_material());
            (self.scene.materials.len() - 1, line)
        };
        self.materials.entry(name.to_owned()).or_insert_with(add).0
    }

    fn sorted_materials(&self) -> impl Iterator<Item = (&String, &(usize, usize))> {
        let mut materials: Vec<_> = self.materials.iter().collect();
        materials.sort_by_key(|(_, place)| **place);
        materials.into_iter()
    }

    /// The statement names one file, which may have spaces in its name, or several.
    fn libraries(&mut self, statement: &Statement, context: &mut Context) -> Result<()> {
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
        files.iter().try_for_each(|file| self.library(file, context).map_err(|error| error.in_file(file)))
    }

    fn library(&mut self, file: &Path, context: &mut Context) -> Result<()> {
        let mut current = None;
        each_statement(&context.read_text(file)?, |statement| {
            if statement.keyword == "newmtl" {
                self.defined.insert(statement.arguments.to_owned());
                // A material with no name is that of faces that name none.
                current = Some(if statement.arguments.is_empty() { 0 } else { self.material(statement.arguments, 0) });
            }
            let Some(material) = current.map(|index| &mut self.scene.materials[index]) else { return Ok(()) };
            let color =
                || statement.numbers(1).map(|(rgb, count)| if count == 1 { Vec3::splat(rgb[0]) } else { rgb.into() });
            let number = || statement.numbers(1).map(|([number], _)| number);
            match statement.keyword.to_ascii_lowercase().as_str() {
                "kd" => material.diffuse = Some(color()?),
                "ks" => material.specular = Some(color()?),
                "ke" => material.emissive = Some(color()?),
                "ns" => material.unread_specular_power = Some(number()?),
                "d" => material.alpha = Some(number()?),
                "tr" => material.alpha = Some(1.0 - number()?),
                "map_kd" => {
                    let name = without_options(statement.arguments);
                    // The format says beside the library, but MGCB looks beside the model, so that comes first.
                    let found = context.find(name).or_else(|| context.find(file.with_file_name(name)));
                    let path = found.map_or_else(|| name.to_owned(), |path| path.to_string_lossy().into_owned());
                    material.texture = Some(Image::File(path)).filter(|_| !name.is_empty());
                }
                // The stock effects have no place for the other maps and colours.
                _ => {}
            }
            Ok(())
        })
    }
}

fn plain_material() -> SceneMaterial {
    SceneMaterial { diffuse: Some(Vec3::splat(0.6)), specular: Some(Vec3::ZERO), ..SceneMaterial::default() }
}

/// Counts from 1, or back from the latest if it is negative.
fn index(text: &str, count: usize, what: &str) -> Result<usize> {
    let index = match text.parse::<isize>() {
        Ok(number @ 1..) => Some(number as usize - 1),
        Ok(number) => count.checked_add_signed(number),
        Err(_) => return Err(Diagnostic::error(format!("`{}` is not the number of a {what}", clip(text)))),
    };
    let missing = || Diagnostic::error(format!("{what} {text} is asked for, but only {count} come before this line"));
    index.filter(|&index| index < count).ok_or_else(missing)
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
