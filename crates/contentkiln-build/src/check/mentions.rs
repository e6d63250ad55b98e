//! Text that may name an asset or a file in some way that is not understood. It only ever excuses.

use std::collections::HashSet;
use std::path::PathBuf;

use aho_corasick::AhoCorasick;
use contentkiln_support::text;

use super::catalog::Catalog;
use super::games::Games;
use super::paths::{key, last_part, tails};
use crate::{Result, files};

/// Formats of pictures, sound and fonts, in which nothing is named.
const MEDIA: &[&str] = &[
    "ase", "aseprite", "bmp", "dds", "gif", "jpeg", "jpg", "mp3", "mp4", "ogg", "ogv", "otf", "png", "psd", "tga",
    "tif", "ttf", "wav", "wma", "wmv", "xcf",
];
/// Project files and code, which are read for what they are.
const UNDERSTOOD: &[&str] =
    &["contentproj", "cs", "csproj", "dll", "exe", "md", "mgcb", "mgcontent", "pdb", "spritefont", "xnb"];

pub(super) struct Mentions<'a> {
    catalog: &'a Catalog<'a>,
    /// The keys of the code's literals that were not traced to a load, and of their tails.
    literals: HashSet<String>,
    /// The keys of the literals under `#if`, which the assembly may have been compiled without.
    conditional: HashSet<String>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(catalog: &'a Catalog, games: &Games) -> Self {
        let sources = games.programs.iter().flat_map(|program| program.sources());
        let sources = sources.filter_map(|file| files::read(file).ok());
        let conditional: HashSet<_> =
            sources.flat_map(|code| conditional_literals(&String::from_utf8_lossy(&code))).collect();
        let strings = games.built.iter().flat_map(|game| &game.scan.other_strings).chain(&conditional);
        let parameters = catalog.project.items.iter().flat_map(|item| item.parameters.iter()).map(|it| &it.value);
        let mut literals = HashSet::new();
        for string in strings.chain(parameters) {
            literals.extend(tails(&key(string)).map(str::to_owned));
        }
        Self { catalog, literals, conditional }
    }

    /// Whether the code has a literal that is this path, or that ends in it.
    pub(super) fn is_in_code(&self, path: &str) -> bool {
        self.literals.contains(&key(path))
    }

    /// Whether code under `#if` may make this name, from a literal that starts it or one of its parts.
    pub(super) fn is_in_conditional_code(&self, name: &str) -> bool {
        let name = key(name);
        self.conditional.iter().any(|literal| tails(&name).any(|tail| tail.starts_with(literal)))
    }

    /// The positions of those `paths` whose last part is a word in some file of the project's folder.
    pub(super) fn in_files(&self, paths: &[String]) -> Result<HashSet<usize>> {
        self.search(paths, &HashSet::new())
    }

    /// The same, but for the sources of the models and effects that were built, whose references are all known.
    pub(super) fn in_data(&self, paths: &[String]) -> Result<HashSet<usize>> {
        let read = self.catalog.entries.iter().filter(|entry| entry.links.is_some());
        let stock = read.filter(|entry| entry.ty.as_ref().is_some_and(|ty| ty.path.starts_with("Microsoft.Xna.")));
        self.search(paths, &stock.flat_map(|entry| &entry.inputs).collect())
    }

    fn search(&self, paths: &[String], skipped: &HashSet<&PathBuf>) -> Result<HashSet<usize>> {
        let mut found = HashSet::new();
        if paths.is_empty() {
            return Ok(found);
        }
        let words =
            AhoCorasick::builder().ascii_case_insensitive(true).build(paths.iter().map(|path| last_part(path)))?;
        // An asset's own text does not speak for it.
        let source = |path: &String| Some(&self.catalog.entries[self.catalog.find(path)?].source);
        let sources: Vec<_> = paths.iter().map(source).collect();
        let all: HashSet<_> =
            self.catalog.files.iter().chain(self.catalog.entries.iter().map(|it| &it.source)).collect();
        for file in all.difference(skipped) {
            if [MEDIA, UNDERSTOOD].iter().any(|extensions| extensions.contains(&&*files::extension(file))) {
                continue;
            }
            let bytes = files::read(file).unwrap_or_default();
            let decoded = text::decode(&bytes);
            let bytes = decoded.as_ref().map_or(&bytes[..], |text| text.as_bytes());
            let is_in_word = |byte: Option<&u8>| byte.is_some_and(|&it| it.is_ascii_alphanumeric() || it == b'_');
            for word in words.find_overlapping_iter(bytes) {
                let position = word.pattern().as_usize();
                let is_whole = !is_in_word(bytes[..word.start()].last()) && !is_in_word(bytes.get(word.end()));
                if is_whole && sources[position] != Some(*file) {
                    found.insert(position);
                }
            }
        }
        Ok(found)
    }
}

/// The keys of the strings between `#if` and `#endif`, each as far as its first placeholder.
fn conditional_literals(code: &str) -> Vec<String> {
    let (mut depth, mut literals) = (0_usize, Vec::new());
    for line in text::lines(code) {
        match line.trim_start_matches([' ', '\t', '\u{FEFF}']).strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("if") => depth += 1,
            Some(directive) if directive.starts_with("endif") => depth = depth.saturating_sub(1),
            None if depth > 0 => {
                let strings = line.split('"').skip(1).step_by(2);
                literals.extend(strings.filter_map(|string| string.split('{').next()).map(key));
            }
            _ => {}
        }
    }
    literals.retain(|literal| !literal.is_empty());
    literals
}
