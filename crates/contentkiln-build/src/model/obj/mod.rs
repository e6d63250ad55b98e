//! Wavefront OBJ, with its MTL material libraries.

mod mtl;
mod points;
mod statement;

use std::collections::HashMap;

use contentkiln::MemoryBudget;
use contentkiln_support::text::clip;
use glam::{Mat4, Vec2, Vec3, Vec4};

use self::mtl::{Materials, NO_MATERIAL};
use self::points::Points;
use self::statement::{Statement, each_statement};
use super::scene::{Node, Scene, Size};
use super::surface::Surface;
use super::warning;
use crate::{Context, Diagnostic, Result};

/// Statements that say nothing about triangles or their look.
const HARMLESS: &[&str] =
    &["s", "mg", "vp", "bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj"];
const FREE_FORM: &[&str] = &[
    "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end", "con",
    "ctech", "stech",
];

pub(super) fn read(bytes: &[u8], budget: MemoryBudget, context: &mut Context) -> Result<Scene> {
    let file = context.source();
    let text = statement::decode(file, bytes)?;
    let scene = Scene::new(budget);
    let (surface, node, nodes_by_name, group, unknown) = Default::default();
    let (points, materials) = (Points::new(file, &text), Materials::new());
    let mut reader = ObjReader { scene, points, materials, surface, node, nodes_by_name, group, unknown };
    reader.scene.nodes.push(Node::new(file.file_name().unwrap_or_default().to_string_lossy(), None, Mat4::IDENTITY));
    each_statement(file, &text, |statement| reader.statement(statement, context))?;
    reader.end_surface()?;
    if reader.points.is_empty() && !reader.materials.are_mentioned() && reader.node.is_none() {
        return Err(Diagnostic::error("this is not an OBJ model: it has no vertices"));
    }
    reader.scene.materials = reader.materials.finish(&mut reader.scene.warnings);
    Ok(reader.scene)
}

struct ObjReader<'a> {
    scene: Scene,
    points: Points<'a>,
    materials: Materials,
    /// The faces since the object or material last changed.
    surface: Surface,
    node: Option<usize>,
    nodes_by_name: HashMap<String, usize>,
    group: String,
    unknown: Vec<String>,
}

impl ObjReader<'_> {
    fn statement(&mut self, statement: Statement, context: &mut Context) -> Result<()> {
        let Statement { line, keyword, arguments, .. } = statement;
        let warnings = &mut self.scene.warnings;
        match keyword {
            _ if self.points.take(&statement, warnings)? => {}
            "f" | "fo" => {
                for word in statement.words() {
                    self.points.add_corner(word, &mut self.surface.vertices, warnings)?;
                }
                self.surface.end_polygon();
            }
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
                let material = self.materials.used(arguments, line);
                // In MGCB, the first material is also that of the object's faces before it.
                if ![material, NO_MATERIAL].contains(&self.surface.material) {
                    self.end_surface()?;
                }
                self.surface.material = material;
            }
            // MGCB gives faces that name no material the last one that was defined.
            "mtllib" => {
                let last = self.materials.read_libraries(&statement, warnings, context)?;
                if let Some(last) = last.filter(|_| !self.materials.any_is_named) {
                    self.surface.material = last;
                }
            }
            "g" | "usemtl" => {}
            _ if HARMLESS.contains(&keyword) => {}
            _ if FREE_FORM.contains(&keyword) => {
                let warning = warning::geometry("free-form curves and surfaces are left out");
                warnings.add(statement.place(warning.with_hint("export them as polygons")));
            }
            _ if self.unknown.len() < 10 && !self.unknown.iter().any(|known| known == keyword) => {
                self.unknown.push(keyword.to_owned());
                let warning = warning::malformed(format!("unknown statement `{}` is ignored", clip(keyword)));
                warnings.add(statement.place(warning));
            }
            _ => {}
        }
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
        self.scene.reserve(Size::of(&surface))?;
        self.scene.nodes[node].geometry.push(surface);
        Ok(())
    }

    fn add_node(&mut self, name: &str) -> usize {
        let index = self.scene.nodes.len();
        self.scene.nodes.push(Node::new(name, Some(0), Mat4::IDENTITY));
        self.nodes_by_name.entry(name.to_owned()).or_insert(index);
        index
    }
}
