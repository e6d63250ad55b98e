//! XML syntax for writing, laid out as XNA's `IntermediateSerializer` lays it out.

use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Printer {
    pub(super) xml: String,
    depth: usize,
    /// Whether the latest start tag still lacks its `>`, and so may yet become `<a />`.
    is_tag_open: bool,
    /// Whether the current element holds text, after which white space would be data.
    has_text: bool,
}

impl Printer {
    fn end_start_tag(&mut self) {
        if std::mem::take(&mut self.is_tag_open) {
            self.xml.push('>');
        }
    }

    fn new_line(&mut self) {
        if !self.has_text {
            self.xml.push('\n');
            self.xml.extend(std::iter::repeat_n("  ", self.depth));
        }
    }

    pub(super) fn open(&mut self, name: &str) -> Result<()> {
        let fits = |mark: char| mark.is_alphanumeric() || "_-.".contains(mark);
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') || !name.chars().all(fits) {
            return Err(Error::new(format!("`{name}` cannot be the name of an XML element")));
        }
        self.end_start_tag();
        self.new_line();
        self.xml.extend(["<", name]);
        (self.depth, self.is_tag_open, self.has_text) = (self.depth + 1, true, false);
        Ok(())
    }

    pub(super) fn close(&mut self, name: &str) {
        self.depth -= 1;
        if std::mem::take(&mut self.is_tag_open) {
            self.xml += " />";
        } else {
            self.new_line();
            self.xml.extend(["</", name, ">"]);
        }
        self.has_text = false;
    }

    pub(super) fn attribute(&mut self, name: &str, value: &str) {
        self.xml.extend([" ", name, "=\""]);
        self.escape(value);
        self.xml.push('"');
    }

    pub(super) fn text(&mut self, text: &str) {
        self.end_start_tag();
        self.has_text = true;
        self.escape(text);
    }

    fn escape(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '<' => self.xml += "&lt;",
                '>' => self.xml += "&gt;",
                '&' => self.xml += "&amp;",
                '"' if self.is_tag_open => self.xml += "&quot;",
                '\t' | '\n' if !self.is_tag_open => self.xml.push(character),
                '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => self.xml += &format!("&#x{:X};", u32::from(character)),
                _ => self.xml.push(character),
            }
        }
    }
}
