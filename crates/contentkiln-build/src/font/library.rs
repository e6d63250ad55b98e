//! A set of font files, searched by the names inside them or by their own.

use std::path::{Path, PathBuf};

use fontdb::{Database, FaceInfo, Source};
use skrifa::raw::types::{NameId, Tag};
use skrifa::raw::{FontRef, TableProvider};

use super::description::FontStyle;

/// In the order in which MGCB tries them.
pub(super) const EXTENSIONS: [&str; 4] = ["ttf", "ttc", "otf", "otc"];
pub(super) const WEB_EXTENSIONS: [&str; 2] = ["woff", "woff2"];

/// What may follow a family in a name.
pub(super) const STYLE_WORDS: [(&str, FontStyle); 4] = [
    ("regular", FontStyle::REGULAR),
    ("bold", FontStyle::BOLD),
    ("italic", FontStyle::ITALIC),
    ("oblique", FontStyle::ITALIC),
];

const REGULAR_WEIGHT: u16 = 400;
const LIGHTEST_BOLD: u16 = 600;
const BOLD_WEIGHT: u16 = 700;
/// Widths go from 1 to 9.
const NORMAL_WIDTH: u16 = 5;

/// One style of one family. A file may hold several.
#[derive(Clone, Debug)]
pub(super) struct Face {
    pub(super) path: PathBuf,
    pub(super) index: u32,
    pub(super) family: String,
    /// The keys of the families that it belongs to, such as "Roboto Light" and "Roboto".
    families: Vec<String>,
    /// The keys of the names that it alone has, such as "Roboto Light Italic".
    own_names: Vec<String>,
    weight: u16,
    width: u16,
    is_italic: bool,
    has_weight_axis: bool,
}

impl Face {
    fn new(database: &Database, info: &FaceInfo) -> Option<Self> {
        let (Source::File(path) | Source::SharedFile(path, _)) = &info.source else { return None };
        database.with_face_data(info.id, |file, index| {
            let font = FontRef::from_index(file, index).ok()?;
            let table = font.name().ok()?;
            let keys = |ids: [NameId; 2]| -> Vec<String> {
                let records =
                    ids.iter().flat_map(|&id| table.name_record().iter().filter(move |it| it.name_id() == id));
                let names = records.filter_map(|record| record.string(table.string_data()).ok());
                names.map(|name| key(&name.to_string())).filter(|key| !key.is_empty()).collect()
            };
            let axes = font.fvar().and_then(|table| table.axes()).unwrap_or_default();
            Some(Self {
                path: path.clone(),
                index,
                family: info.families.first()?.0.clone(),
                families: keys([NameId::FAMILY_NAME, NameId::TYPOGRAPHIC_FAMILY_NAME]),
                own_names: keys([NameId::FULL_NAME, NameId::POSTSCRIPT_NAME]),
                weight: info.weight.0,
                width: info.stretch.to_number(),
                is_italic: info.style != fontdb::Style::Normal,
                has_weight_axis: axes.iter().any(|axis| axis.axis_tag() == Tag::new(b"wght")),
            })
        })?
    }

    pub(super) fn style(&self) -> FontStyle {
        FontStyle::new(self.weight >= LIGHTEST_BOLD, self.is_italic)
    }

    /// Whether it has, or can vary to have, all that `style` asks for.
    pub(super) fn offers(&self, style: FontStyle) -> bool {
        (self.style().is_bold() || self.has_weight_axis || !style.is_bold()) && (self.is_italic || !style.is_italic())
    }

    fn distance_from(&self, style: FontStyle) -> impl Ord {
        let weight = if style.is_bold() { BOLD_WEIGHT } else { REGULAR_WEIGHT };
        (self.is_italic != style.is_italic(), self.width.abs_diff(NORMAL_WIDTH), self.weight.abs_diff(weight))
    }
}

/// Of equally good faces, the one that comes first wins.
#[derive(Debug)]
pub(super) struct Library(Vec<Face>);

impl Library {
    /// Files that are not fonts are left out.
    pub(super) fn of_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut database = Database::new();
        for path in paths {
            _ = database.load_font_file(path);
        }
        Self(database.faces().filter_map(|info| Face::new(&database, info)).collect())
    }

    pub(super) fn faces(&self) -> &[Face] {
        &self.0
    }

    /// The face in the file of this name, or its sibling if that has the style and it does not.
    pub(super) fn by_file_name(&self, name: &str, style: FontStyle) -> Option<&Face> {
        self.0.iter().find(|face| is_file_of(name, &face.path)).map(|face| self.restyled(face, style))
    }

    /// The face that `name` stands for, and `style` with whatever the name adds to it.
    pub(super) fn by_name(&self, name: &str, mut style: FontStyle) -> Option<(&Face, FontStyle)> {
        let name = key(name);
        let mut name = name.as_str();
        loop {
            let named = || self.0.iter().find(|face| face.own_names.iter().any(|own| own == name));
            if let Some(face) = self.in_family(name, style).or_else(|| Some(self.restyled(named()?, style))) {
                return Some((face, style));
            }
            let (rest, added) = split_style(name, &STYLE_WORDS)?;
            (name, style) = (rest, style.and(added));
        }
    }

    /// A face of the first family, by alphabet, whose name starts with these words.
    pub(super) fn by_first_words(&self, words: &str, style: FontStyle) -> Option<&Face> {
        let start = format!("{} ", words.trim().to_lowercase());
        let families = self.0.iter().map(|face| face.family.to_lowercase());
        self.in_family(&key(&families.filter(|family| family.starts_with(&start)).min()?), style)
    }

    fn in_family(&self, family: &str, style: FontStyle) -> Option<&Face> {
        let members = self.0.iter().filter(|face| face.families.iter().any(|own| own == family));
        members.min_by_key(|face| face.distance_from(style))
    }

    pub(super) fn restyled<'a>(&'a self, face: &'a Face, style: FontStyle) -> &'a Face {
        let style = style.and(face.style());
        let sibling = face.families.first().and_then(|family| self.in_family(family, style));
        sibling.filter(|sibling| !face.offers(style) && sibling.offers(style)).unwrap_or(face)
    }
}

/// A key without the one of `words` that it ends in, and that word's style.
pub(super) fn split_style<'a>(key: &'a str, words: &[(&str, FontStyle)]) -> Option<(&'a str, FontStyle)> {
    words.iter().find_map(|&(word, style)| Some((key.strip_suffix(word)?, style)))
}

/// Whether `name` is that of the file, folders and extension aside.
pub(super) fn is_file_of(name: &str, path: &Path) -> bool {
    path.file_stem().is_some_and(|own| key(&own.to_string_lossy()) == key(stem(name)))
}

/// A name without the letter case, spaces and dashes in which its spellings differ.
pub(super) fn key(name: &str) -> String {
    name.chars()
        .filter(|&character| !character.is_whitespace() && !"-_".contains(character))
        .flat_map(char::to_lowercase)
        .collect()
}

/// A name without its folders, or a font's extension.
pub(super) fn stem(name: &str) -> &str {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let mut extensions = EXTENSIONS.iter().chain(&WEB_EXTENSIONS);
    match name.rsplit_once('.') {
        Some((stem, extension)) if extensions.any(|known| known.eq_ignore_ascii_case(extension)) => stem,
        _ => name,
    }
}
