//! The positions, texture coordinates and normals that faces refer to.

use std::path::Path;

use contentkiln_support::text::clip;
use glam::{Vec2, Vec3, Vec4};

use super::statement::{Statement, each_statement};
use crate::model::surface::Vertices;
use crate::model::warning::Warnings;
use crate::{Diagnostic, Result};

/// In the order in which a corner names them.
const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];
const NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];
const POSITION: usize = 0;
const TEXTURE_COORDINATE: usize = 1;
const NORMAL: usize = 2;

#[derive(Default)]
pub(super) struct Points<'a> {
    /// The file, until a face that comes before its vertices has had all of them read from it.
    text: Option<(&'a Path, &'a str)>,
    /// How many of each kind are above the current line.
    passed: [usize; 3],
    positions: Vec<Vec3>,
    /// Of the first positions, if any has one.
    colors: Vec<Vec4>,
    texture_coordinates: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl<'a> Points<'a> {
    pub(super) fn new(file: &'a Path, text: &'a str) -> Self {
        Self { text: Some((file, text)), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Takes a statement if it is one of these, and says whether it is.
    pub(super) fn take(&mut self, statement: &Statement, warnings: &mut Warnings) -> Result<bool> {
        let Some(kind) = KEYWORDS.iter().position(|&keyword| keyword == statement.keyword) else { return Ok(false) };
        self.passed[kind] += 1;
        match statement.keyword {
            _ if self.text.is_none() => {}
            "v" => self.position(statement, warnings)?,
            "vt" => {
                let [u, v] =
                    statement.numbers(1, warnings)?.0.map(|number| if number.is_finite() { number } else { 0.0 });
                self.texture_coordinates.push(Vec2::new(u, 1.0 - v));
            }
            _ => self.normals.push(statement.numbers(3, warnings)?.0.into()),
        }
        Ok(true)
    }

    fn position(&mut self, statement: &Statement, warnings: &mut Warnings) -> Result<()> {
        let ([x, y, z, fourth, green, blue], count) = statement.numbers(3, warnings)?;
        if count == 6 {
            self.colors.resize(self.positions.len(), Vec4::W);
            self.colors.push(Vec4::new(fourth, green, blue, 1.0));
        }
        self.positions.push(Vec3::new(x, y, z) / if count == 4 { fourth } else { 1.0 });
        Ok(())
    }

    /// Adds the corner that a word such as `1/2/3` stands for.
    pub(super) fn add_corner(&mut self, word: &str, vertices: &mut Vertices, warnings: &mut Warnings) -> Result<()> {
        /// A channel starts when the first corner has a value for it. Other corners get `blank`.
        fn push<T: Copy>(channel: &mut Vec<T>, corner: usize, value: T, blank: T) {
            channel.resize(corner, blank);
            channel.push(value);
        }
        let mut numbers = word.split('/').map(|number| Some(number).filter(|number| !number.is_empty()));
        let [position, mut texture_coordinate, mut normal] = std::array::from_fn(|_| numbers.next().flatten());
        let position = position.ok_or_else(|| Diagnostic::error(format!("`{}` names no vertex", clip(word))))?;
        let Some(position) = self.index(position, POSITION, warnings)? else { return Err(self.no_vertex(position)) };
        // Some exporters write `1/2` for `1//2`.
        if normal.is_none() && self.texture_coordinates.is_empty() && self.passed[NORMAL] > 0 {
            normal = texture_coordinate.take();
        }
        // A value that the file lacks is not a number, so that its channel is left out with a warning.
        let corner = vertices.positions.len();
        vertices.positions.push(self.positions[position]);
        if let Some(number) = texture_coordinate {
            let at = self.index(number, TEXTURE_COORDINATE, warnings)?;
            let value = at.map_or(Vec2::NAN, |at| self.texture_coordinates[at]);
            vertices.texture_coordinates.resize(1, Vec::new());
            push(&mut vertices.texture_coordinates[0], corner, value, Vec2::Y);
        }
        if let Some(number) = normal {
            let value = self.index(number, NORMAL, warnings)?.map_or(Vec3::NAN, |at| self.normals[at]);
            push(&mut vertices.normals, corner, value, Vec3::ZERO);
        }
        if let Some(&color) = self.colors.get(position) {
            vertices.colors.resize(1, Vec::new());
            push(&mut vertices.colors[0], corner, color, Vec4::W);
        }
        Ok(())
    }

    /// Counts from 1 through the whole file, or back from this line if it is negative. `None` if it is not there.
    fn index(&mut self, text: &str, kind: usize, warnings: &mut Warnings) -> Result<Option<usize>> {
        let passed = self.passed[kind];
        match text.parse::<isize>() {
            Ok(0) => Ok(None),
            Ok(number @ 1..) => {
                let index = number as usize - 1;
                Ok((index < passed || index < self.count_in_file(warnings)?[kind]).then_some(index))
            }
            Ok(back) => Ok(passed.checked_add_signed(back)),
            Err(_) => Err(Diagnostic::error(format!("`{}` is not the number of a {}", clip(text), NAMES[kind]))),
        }
    }

    fn no_vertex(&self, number: &str) -> Diagnostic {
        let problem = match number.parse::<isize>() {
            Ok(1..) => format!("the file has only {}", self.positions.len()),
            Ok(..=-1) => format!("only {} come before this line", self.passed[POSITION]),
            _ => "they count from 1".to_owned(),
        };
        Diagnostic::error(format!("vertex {} is asked for, but {problem}", clip(number)))
    }

    /// Reads ahead to the end. Few files need that, so the rest are gone through only once.
    fn count_in_file(&mut self, warnings: &mut Warnings) -> Result<[usize; 3]> {
        if let Some((file, text)) = self.text {
            let mut all = Self::new(file, text);
            each_statement(file, text, |statement| all.take(&statement, warnings).map(drop))?;
            *self = Self { text: None, passed: self.passed, ..all };
        }
        Ok([self.positions.len(), self.texture_coordinates.len(), self.normals.len()])
    }
}
