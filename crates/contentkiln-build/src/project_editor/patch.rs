//! The lines that change one item, and leave every other as it is under any defines.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use super::text::Text;
use super::values::Value;
use super::{Reading, by_hand};
use crate::project::Item;
use crate::project::outline::{Outline, Slot};
use crate::{Result, files};

/// Changes to the files of one reading. Items and settings are known by their position in its outline.
pub(super) struct Patch<'a> {
    reading: &'a Reading,
    outline: &'a Outline,
    texts: BTreeMap<&'a Path, Text>,
}

impl<'a> Patch<'a> {
    pub(super) fn new(reading: &'a Reading) -> Self {
        Self { reading, outline: &reading.outline, texts: BTreeMap::new() }
    }

    /// All the project's files, changed or not.
    pub(super) fn into_files(self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = self.outline.files.clone();
        files.extend(self.texts.iter().map(|(path, text)| (path.to_path_buf(), text.to_bytes())));
        files
    }

    fn text(&mut self, file: &'a Path) -> Result<&mut Text> {
        if self.reading.project.files.iter().filter(|other| *other == file).count() > 1 || self.outline.has_unread(file)
        {
            return Err(by_hand("this file is included twice, so each of its lines has two meanings").in_file(file));
        }
        Ok(match self.texts.entry(file) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Text::new(&self.outline.files[file]).map_err(|it| it.in_file(file))?),
        })
    }

    /// A statement's file, and its line there.
    fn place(&mut self, statement: usize) -> Result<(&mut Text, usize)> {
        let statement = &self.outline.statements[statement];
        Ok((self.text(&statement.file)?, statement.line))
    }

    fn insert_before(&mut self, item: usize, new: &str) -> Result<()> {
        self.place(item).map(|(text, line)| text.insert_before(line, new))
    }

    pub(super) fn insert_after(&mut self, item: usize, new: &str) -> Result<()> {
        self.place(item).map(|(text, line)| text.insert_after(line, new))
    }

    /// At the end of the main file, no item can inherit from the new one.
    pub(super) fn append(&mut self, lines: Vec<String>) -> Result<()> {
        let project = &self.reading.project;
        if let Some(open) = project.problems.iter().find(|problem| problem.code() == "project-unclosed-if") {
            let error = by_hand("this `$if` has no `$endif`, so a new item would fall under it");
            return Err(error.with_hint("add the `$endif`").listed(open.listed_at().cloned()));
        }
        self.text(&project.files[0]).map(|text| text.append_paragraph(lines))
    }

    /// Deletes an item, its `#begin`, and the settings right above it that no other item needs.
    pub(super) fn remove(&mut self, position: usize, item: &Item) -> Result<()> {
        let outline = self.outline;
        let file = &outline.statements[position].file;
        let (text, last) = self.place(position)?;
        text.delete(last);
        let mut earlier = (0..position).rev().peekable();
        for line in (1..last).rev() {
            let is_here = |&it: &usize| outline.statements[it].line == line && outline.statements[it].file == *file;
            if let Some(statement) = earlier.next_if(is_here) {
                let Some((slot, _)) = outline.setting(statement) else { break };
                if !item.is_copy && !outline.is_shared(statement, slot, position) {
                    text.delete(line);
                }
                continue;
            }
            let words = text.line(line).unwrap_or_default().trim().to_owned();
            if let Some(name) = words.strip_prefix("#begin ") {
                if is_named(item, name) {
                    text.delete(line);
                }
                break;
            }
            if !words.starts_with('#') {
                break;
            }
        }
        text.close_gap(last);
        Ok(())
    }

    pub(super) fn set_importer(&mut self, item: usize, name: &str) -> Result<()> {
        let (slot, old) = (Slot::Importer, tool(self.outline, item, &Slot::Importer)?);
        if old.eq_ignore_ascii_case(name) {
            return Ok(());
        }
        if self.overwrite(item, self.outline.setter(item, &slot), name)? {
            return Ok(());
        }
        self.insert_before(item, &slot.line(name))?;
        if self.outline.is_shared(item, &slot, item) {
            self.insert_after(item, &slot.line(old))?;
        }
        Ok(())
    }

    /// `keeps` says, of a parameter's name and value, whether the new processor gets it.
    pub(super) fn set_processor(
        &mut self,
        item: usize,
        name: &str,
        mut keeps: impl FnMut(&str, &str) -> bool,
    ) -> Result<()> {
        let (outline, slot) = (self.outline, Slot::Processor);
        if tool(outline, item, &slot)?.eq_ignore_ascii_case(name) {
            return Ok(());
        }
        let parameters = certain_parameters(outline, item)?;
        let are_own = parameters.iter().all(|&(statement, ..)| self.is_own(statement, item));
        let (kept, dropped): (Vec<_>, Vec<_>) = parameters.into_iter().partition(|(_, name, value)| keeps(name, value));
        if are_own && self.overwrite(item, outline.setter(item, &slot), name)? {
            for (statement, ..) in dropped {
                self.place(statement).map(|(text, line)| text.delete(line))?;
            }
            return Ok(());
        }
        self.insert_before(item, &slot.line(name))?;
        for (_, name, value) in kept {
            self.insert_before(item, &parameter_line(name, value))?;
        }
        if outline.is_shared(item, &slot, item) {
            self.restore_processor(item)?;
        }
        Ok(())
    }

    pub(super) fn set_parameters(&mut self, item: usize, values: &[Value]) -> Result<()> {
        let outline = self.outline;
        let present = outline.parameters(item);
        // What later items must get back. `None` is a parameter that they did not have.
        let mut owed = Vec::new();
        for value in values {
            let old = present.iter().rfind(|(_, name, _)| value.spellings.iter().any(|it| it == name)).copied();
            if old.is_some_and(|(statement, _, text)| text == value.text && outline.is_certain(statement, item))
                || self.overwrite(item, old.map(|(statement, ..)| statement), &value.text)?
            {
                continue;
            }
            self.insert_before(item, &parameter_line(&value.name, &value.text))?;
            if outline.is_shared(item, &Slot::Parameter(value.name.clone()), item) {
                owed.push(old);
            }
        }
        // Only a `/processor` takes a parameter away again.
        let Some(owed) = owed.into_iter().collect::<Option<Vec<_>>>() else { return self.restore_processor(item) };
        for (statement, name, value) in owed {
            ensure_certain(outline, statement, item)?;
            self.insert_after(item, &parameter_line(name, value))?;
        }
        Ok(())
    }

    /// Other projects may include the same files, so a line in another file than the item's is never its own.
    fn is_own(&self, statement: usize, item: usize) -> bool {
        let outline = self.outline;
        outline.statements[statement].file == outline.statements[item].file
            && outline.is_certain(statement, item)
            && outline.setting(statement).is_some_and(|(slot, _)| {
                !outline.is_shared(statement, slot, item) && !outline.is_overridden(statement, slot, item)
            })
    }

    /// Gives a statement another value if it is the item's own, and says whether it did.
    fn overwrite(&mut self, item: usize, statement: Option<usize>, value: &str) -> Result<bool> {
        let Some(statement) = statement.filter(|&statement| self.is_own(statement, item)) else { return Ok(false) };
        let Some((slot, _)) = self.outline.setting(statement) else { return Ok(false) };
        self.place(statement).map(|(text, line)| text.replace(line, &slot.line(value)))?;
        Ok(true)
    }

    /// Says again, after the item, the processor and parameters that held before the edit.
    fn restore_processor(&mut self, item: usize) -> Result<()> {
        self.insert_after(item, &Slot::Processor.line(tool(self.outline, item, &Slot::Processor)?))?;
        for (_, name, value) in certain_parameters(self.outline, item)? {
            self.insert_after(item, &parameter_line(name, value))?;
        }
        Ok(())
    }
}

/// The name of an item's importer or processor. One that is left to the default is empty.
pub(super) fn tool<'a>(outline: &'a Outline, item: usize, slot: &Slot) -> Result<&'a str> {
    let Some(statement) = outline.setter(item, slot) else { return Ok("") };
    ensure_certain(outline, statement, item)?;
    Ok(outline.setting(statement).map_or("", |(_, name)| name))
}

fn certain_parameters(outline: &Outline, item: usize) -> Result<Vec<(usize, &str, &str)>> {
    let parameters = outline.parameters(item);
    for &(statement, ..) in &parameters {
        ensure_certain(outline, statement, item)?;
    }
    Ok(parameters)
}

fn ensure_certain(outline: &Outline, statement: usize, item: usize) -> Result<()> {
    if outline.is_certain(statement, item) {
        return Ok(());
    }
    let error = by_hand("this line is under an `$if`, so the item's settings differ from build to build");
    Err(outline.statements[statement].origin().blame(error))
}

pub(super) fn parameter_line(name: &str, value: &str) -> String {
    Slot::Parameter(name.to_owned()).line(value)
}

/// Whether the name after a `#begin` is the item's.
fn is_named(item: &Item, name: &str) -> bool {
    let plain = |path: &str| files::folded(&path.trim().replace('\\', "/"));
    item.link.iter().chain([&item.source.text]).any(|own| plain(own) == plain(name))
}
