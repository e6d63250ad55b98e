//! Fonts that take the place of those that come with Windows, Office or XNA.

use super::description::FontStyle;
use super::library::{self, Face, Library};

const SANS: &[&str] = &["Liberation Sans", "Arimo", "Arial", "DejaVu Sans"];
const WIDE_SANS: &[&str] = &["DejaVu Sans", "Verdana", "Liberation Sans", "Arimo"];
const SERIF: &[&str] = &["Liberation Serif", "Tinos", "Times New Roman", "DejaVu Serif"];
const MONO: &[&str] = &["DejaVu Sans Mono", "Liberation Mono", "Cousine", "Consolas", "Menlo"];

/// A family, those that were drawn to its widths, and those that are merely of its sort. The best comes first.
type Row = (&'static str, &'static [&'static str], &'static [&'static str]);

const FAMILIES: &[Row] = &[
    ("Arial", &["Liberation Sans", "Arimo"], SANS),
    ("Arial Narrow", &["Liberation Sans Narrow"], SANS),
    ("Calibri", &["Carlito"], SANS),
    ("Cambria", &["Caladea"], SERIF),
    ("Comic Sans MS", &[], SANS),
    ("Consolas", &[], MONO),
    ("Constantia", &[], SERIF),
    ("Corbel", &[], SANS),
    ("Courier New", &["Liberation Mono", "Cousine"], MONO),
    ("Georgia", &["Gelasio"], SERIF),
    ("Helvetica", &["Liberation Sans", "Arimo", "Arial"], SANS),
    ("Kootenay", &[], SANS),
    ("Lindsey", &[], SANS),
    ("Lucida Console", &[], MONO),
    ("Microsoft Sans Serif", &[], SANS),
    ("Miramonte", &[], SANS),
    ("Moire", &[], SANS),
    ("Pericles", &[], SANS),
    ("Pescadero", &[], SERIF),
    ("Segoe Print", &[], WIDE_SANS),
    ("Segoe UI", &["Selawik"], SANS),
    ("Segoe UI Mono", &[], MONO),
    ("Tahoma", &[], SANS),
    ("Times New Roman", &["Liberation Serif", "Tinos"], SERIF),
    ("Trebuchet MS", &[], SANS),
    ("Verdana", &[], WIDE_SANS),
];

/// Fonts whose files Windows or XNA did not name after them. A project may name the file.
const FILE_NAMES: &[(&str, &str)] = &[
    ("arialbd", "Arial Bold"),
    ("ariali", "Arial Italic"),
    ("calibrib", "Calibri Bold"),
    ("comic", "Comic Sans MS"),
    ("consola", "Consolas"),
    ("consolab", "Consolas Bold"),
    ("cour", "Courier New"),
    ("courbd", "Courier New Bold"),
    ("kooten", "Kootenay"),
    ("lucon", "Lucida Console"),
    ("micross", "Microsoft Sans Serif"),
    ("segoeuib", "Segoe UI Bold"),
    ("tahomabd", "Tahoma Bold"),
    ("times", "Times New Roman"),
    ("timesbd", "Times New Roman Bold"),
    ("trebuc", "Trebuchet MS"),
    ("verdanab", "Verdana Bold"),
];

/// Weights that no stand-in has, and the nearest that they do.
const OTHER_WEIGHTS: [(&str, FontStyle); 5] = [
    ("semilight", FontStyle::REGULAR),
    ("light", FontStyle::REGULAR),
    ("semibold", FontStyle::BOLD),
    ("extrabold", FontStyle::BOLD),
    ("black", FontStyle::BOLD),
];

/// The families that can stand in for one font.
pub(super) struct StandIns {
    with_its_widths: &'static [&'static str],
    of_its_sort: &'static [&'static str],
    /// What was asked for, with what the name adds, as "Arial Bold" does.
    pub(super) style: FontStyle,
}

impl StandIns {
    pub(super) fn of(name: &str, mut style: FontStyle) -> Option<Self> {
        let key = library::key(library::stem(name));
        let key = FILE_NAMES.iter().find(|(file, _)| *file == key).map_or(key, |(_, name)| library::key(name));
        let (mut key, mut is_other_weight) = (key.as_str(), false);
        loop {
            if let Some(&(_, twins, of_its_sort)) = FAMILIES.iter().find(|(family, ..)| library::key(family) == key) {
                return Some(Self { with_its_widths: if is_other_weight { &[] } else { twins }, of_its_sort, style });
            }
            let other_weight = library::split_style(key, &OTHER_WEIGHTS);
            is_other_weight |= other_weight.is_some();
            let (rest, added) = other_weight.or_else(|| library::split_style(key, &library::STYLE_WORDS))?;
            (key, style) = (rest, style.and(added));
        }
    }

    pub(super) fn with_its_widths<'a>(&self, libraries: [&'a Library; 2]) -> Option<&'a Face> {
        self.first(self.with_its_widths, libraries)
    }

    pub(super) fn of_its_sort<'a>(&self, libraries: [&'a Library; 2]) -> Option<&'a Face> {
        self.first(self.of_its_sort, libraries)
    }

    /// The family to suggest installing.
    pub(super) fn closest(&self) -> Option<&'static str> {
        self.with_its_widths.first().copied()
    }

    /// The first family that has the style, or else the first that is there at all.
    fn first<'a>(&self, families: &[&str], libraries: [&'a Library; 2]) -> Option<&'a Face> {
        let in_library = |library: &'a Library| families.iter().filter_map(move |it| library.by_name(it, self.style));
        let faces = libraries.into_iter().flat_map(in_library).map(|(face, _)| face);
        faces.min_by_key(|face| !face.offers(self.style))
    }
}
