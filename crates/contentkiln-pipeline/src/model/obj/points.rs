//! The positions, texture coordinates and normals that faces refer to.

use contentkiln::text::clip;
use glam::{Vec2, Vec3, Vec4};

use super::statement::{Statement, each_statement};
use crate::model::surface::Vertices;
use crate::{Diagnostic, Result};

/// In the order in which a corner names them.
const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];
const NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub(super) struct Points<'a> {
    /// The file, until a face that comes before its vertices has had all of them read from it.
    text: Option<&'a str>,
    /// How many of each kind are above the current line.
    passed: [usize; 3],
    positions: Vec<Vec3>,
    /// Of the first positions, if any has one.
    colors: Vec<Vec4>,
    texture_coordinates: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl<'a> Points<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text: Some(text), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Takes a statement if it is one of these, and says whether it is.
    pub(super) fn take(&mut self, statement: &Statement) -> Result<bool> {
        let Some(kind) = KEYWORDS.iter().position(|&keyword| keyword == statement.keyword) else { return Ok(false) };
        self.passed[kind] += 1;
        match statement.keyword {
            _ if self.text.is_none() => {}
            "v" => self.position(statement)?,
            "vt" => self.texture_coordinates.push(statement.numbers(1).map(|([u, v], _)| Vec2::new(u, 1.0 - v))?),
            _ => self.normals.push(statement.numbers(3)?.0.into()),
        }
        Ok(true)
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

    /// Adds the corner that a word such as `1/2/3` stands for.
    pub(super) fn add_corner(&mut self, word: &str, vertices: &mut Vertices) -> Result<()> {
        /// A channel starts when the first corner has a value for it. Other corners get `blank`.
        fn push<T: Copy>(channel: &mut Vec<T>, corner: usize, value: T, blank: T) {
            channel.resize(corner, blank);
            channel.push(value);
        }
        let mut indices = [None; 3];
        for (kind, number) in word.split('/').take(3).enumerate().filter(|(_, number)| !number.is_empty()) {
            indices[kind] = Some(self.index(number, kind)?);
        }
        let [Some(position), texture_coordinate, normal] = indices else {
            return Err(Diagnostic::error(format!("`{}` names no vertex", clip(word))));
        };
        let corner = vertices.positions.len();
        vertices.positions.push(self.positions[position]);
        if let Some(at) = texture_coordinate {
            vertices.texture_coordinates.resize(1, Vec::new());
            push(&mut vertices.texture_coordinates[0], corner, self.texture_coordinates[at], Vec2::Y);
        }
        if let Some(at) = normal {
            push(&mut vertices.normals, corner, self.normals[at], Vec3::ZERO);
        }
        if let Some(&color) = self.colors.get(position) {
            vertices.colors.resize(1, Vec::new());
            push(&mut vertices.colors[0], corner, color, Vec4::W);
        }
        Ok(())
    }

    /// Counts from 1 through the whole file, or back from this line if it is negative.
    fn index(&mut self, text: &str, kind: usize) -> Result<usize> {
        let (what, passed) = (NAMES[kind], self.passed[kind]);
        let fault = |problem: String| Diagnostic::error(format!("{what} {text} is asked for, but {problem}"));
        match text.parse::<isize>() {
            Ok(number @ 1..) if number as usize <= passed => Ok(number as usize - 1),
            Ok(number @ 1..) => match self.count_in_file()?[kind] {
                count if number as usize <= count => Ok(number as usize - 1),
                count => Err(fault(format!("the file has only {count}"))),
            },
            Ok(0) => Err(fault("they count from 1".to_owned())),
            Ok(back) => {
                passed.checked_add_signed(back).ok_or_else(|| fault(format!("only {passed} come before this line")))
            }
            Err(_) => Err(Diagnostic::error(format!("`{}` is not the number of a {what}", clip(text)))),
        }
    }

    /// Reads ahead to the end. Few files need that, so the rest are gone through only once.
    fn count_in_file(&mut self) -> Result<[usize; 3]> {
        if let Some(text) = self.text {
            let mut all = Self::new(text);
            each_statement(text, |statement| all.take(&statement).map(drop))?;
            *self = Self { text: None, passed: self.passed, ..all };
        }
        Ok([self.positions.len(), self.texture_coordinates.len(), self.normals.len()])
    }
}
