//! A file as lines, which gives back every byte that was not edited.

use std::borrow::Cow;

use crate::{Diagnostic, Result};

#[derive(Clone, Copy)]
enum Encoding {
    Utf8 { has_mark: bool },
    Utf16(fn(u16) -> [u8; 2]),
}

/// Lines keep their numbers, which count from 1, whatever is inserted or deleted.
pub(super) struct Text {
    encoding: Encoding,
    lines: Vec<Line>,
    appended: Vec<String>,
    has_final_newline: bool,
}

#[derive(Default)]
struct Line {
    /// UTF-8, except that a comment may hold any bytes.
    bytes: Vec<u8>,
    /// Also of the lines that are inserted beside it.
    end: &'static str,
    before: Vec<String>,
    after: Vec<String>,
    is_deleted: bool,
}

impl Text {
    pub(super) fn new(file: &[u8]) -> Result<Self> {
        let (encoding, bytes) = match file {
            [0xFF, 0xFE, rest @ ..] => (Encoding::Utf16(u16::to_le_bytes), from_utf16(rest, u16::from_le_bytes)?),
            [0xFE, 0xFF, rest @ ..] => (Encoding::Utf16(u16::to_be_bytes), from_utf16(rest, u16::from_be_bytes)?),
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Encoding::Utf8 { has_mark: true }, rest.to_vec()),
            _ => (Encoding::Utf8 { has_mark: false }, file.to_vec()),
        };
        let (mut lines, mut rest, mut end) = (Vec::new(), &bytes[..], "\n");
        while !rest.is_empty() {
            let (line, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
            end = ["\r\n", "\n", "\r"].into_iter().find(|end| after.starts_with(end.as_bytes())).unwrap_or(end);
            lines.push(Line { bytes: line.to_vec(), end, ..Line::default() });
            rest = after.get(end.len()..).unwrap_or_default();
        }
        let has_final_newline = matches!(bytes.last(), None | Some(b'\n' | b'\r'));
        Ok(Self { encoding, lines, appended: Vec::new(), has_final_newline })
    }

    pub(super) fn line(&self, number: usize) -> Option<Cow<'_, str>> {
        Some(String::from_utf8_lossy(&self.lines.get(number.checked_sub(1)?)?.bytes))
    }

    fn is_blank(&self, number: usize) -> bool {
        self.line(number).is_some_and(|line| line.trim().is_empty())
    }

    /// `text` with the indentation of a line.
    fn indented(&self, number: usize, text: &str) -> String {
        let line = self.line(number).unwrap_or_default();
        format!("{}{text}", &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
    }

    pub(super) fn replace(&mut self, number: usize, text: &str) {
        self.lines[number - 1].bytes = self.indented(number, text).into_bytes();
    }

    pub(super) fn insert_before(&mut self, number: usize, text: &str) {
        let text = self.indented(number, text);
        self.lines[number - 1].before.push(text);
    }

    pub(super) fn insert_after(&mut self, number: usize, text: &str) {
        let text = self.indented(number, text);
        self.lines[number - 1].after.push(text);
    }

    pub(super) fn delete(&mut self, number: usize) {
        self.lines[number - 1].is_deleted = true;
    }

    /// Adds a paragraph at the end, with one blank line, on the side that leaves the file ending as it did.
    pub(super) fn append_paragraph(&mut self, lines: Vec<String>) {
        self.appended = lines;
        if self.has_final_newline && self.is_blank(self.lines.len()) {
            self.appended.push(String::new());
        } else if !self.lines.is_empty() {
            self.appended.insert(0, String::new());
        }
    }

    /// If the whole paragraph that ends at `last` is deleted, deletes the blank line that came with it.
    pub(super) fn close_gap(&mut self, last: usize) {
        let above = self.lines[..last].iter().rposition(|line| !line.is_deleted).map(|index| index + 1);
        match above {
            Some(above) if !self.is_blank(above) => {}
            _ if self.is_blank(last + 1) => self.delete(last + 1),
            Some(above) if last == self.lines.len() => self.delete(above),
            _ => {}
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut lines: Vec<(&[u8], &str)> = Vec::new();
        for line in &self.lines {
            lines.extend(line.before.iter().map(|text| (text.as_bytes(), line.end)));
            if !line.is_deleted {
                lines.push((&line.bytes, line.end));
            }
            lines.extend(line.after.iter().map(|text| (text.as_bytes(), line.end)));
        }
        let end = self.lines.last().map_or("\n", |line| line.end);
        lines.extend(self.appended.iter().map(|text| (text.as_bytes(), end)));
        if !self.has_final_newline
            && let Some((_, end)) = lines.last_mut()
        {
            *end = "";
        }
        let bytes = lines.iter().flat_map(|(line, end)| [line, end.as_bytes()]).collect::<Vec<_>>().concat();
        match self.encoding {
            Encoding::Utf8 { has_mark: false } => bytes,
            Encoding::Utf8 { has_mark: true } => ["\u{FEFF}".as_bytes(), &bytes].concat(),
            Encoding::Utf16(to_bytes) => {
                format!("\u{FEFF}{}", String::from_utf8_lossy(&bytes)).encode_utf16().flat_map(to_bytes).collect()
            }
        }
    }
}

fn from_utf16(bytes: &[u8], to_unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (units, odd_byte) = bytes.as_chunks();
    match String::from_utf16(&units.iter().copied().map(to_unit).collect::<Vec<_>>()) {
        Ok(text) if odd_byte.is_empty() => Ok(text.into_bytes()),
        _ => Err(Diagnostic::error("a comment is not valid UTF-16, so an edit would change it")
            .with_code("encoding")
            .with_hint("save the file as UTF-8")),
    }
}
