//! From the name in a description to a font file.

use std::path::{Path, PathBuf};

use contentkiln::text::{clip, did_you_mean};

use super::description::FontStyle;
use super::library::{self, EXTENSIONS, Face, Library};
use crate::{Context, Diagnostic, Result, files};

/// Free families with the metrics of ones that come with Windows, so that text takes the same room.
const STAND_INS: [(&str, [&str; 2]); 3] = [
    ("Arial", ["Liberation Sans", "Arimo"]),
    ("Times New Roman", ["Liberation Serif", "Tinos"]),
    ("Courier New", ["Liberation Mono", "Cousine"]),
];

/// The font to draw.
pub(super) struct Found {
    pub(super) path: PathBuf,
    /// Which of the file's fonts.
    pub(super) index: u32,
    /// Whether a variable font must be set to bold.
    pub(super) is_bold: bool,
}

struct ProjectFonts(Library);
struct InstalledFonts(Library);

/// Looks beside the description, in the project and in the system, and then for a substitute.
pub(super) fn find(name: &str, style: FontStyle, context: &mut Context) -> Result<Found> {
    let paths = context.files_under(context.project_dir(), &EXTENSIONS);
    let ProjectFonts(project) = &*context.once(|| ProjectFonts(Library::of_files(&paths)));
    if let Some(path) = beside(name, context) {
        let (folder, alone) = (path.parent(), Library::of_files([&path]));
        let Some(face) = alone.faces().first() else {
            // Drawing it will say what is wrong with it.
            return Ok(Found { path, index: 0, is_bold: style.is_bold() });
        };
        let sibling = Some(project.restyled(face, style)).filter(|sibling| sibling.path.parent() == folder);
        return Ok(take((sibling.unwrap_or(face), style), context));
    }
    // Any of them could be replaced by the one that is wanted.
    paths.iter().try_for_each(|path| context.depend_on(path))?;
    let by_file_name = |library| Library::by_file_name(library, name, style).map(|face| (face, style));
    if let Some(choice) = by_file_name(project).or_else(|| project.by_name(name, style)) {
        return Ok(take(choice, context));
    }
    let InstalledFonts(installed) = &*context.once(|| InstalledFonts(Library::installed()));
    if let Some(choice) = installed.by_name(name, style).or_else(|| by_file_name(installed)) {
        return Ok(take(choice, context));
    }
    substitute(name, style, [project, installed], context)
}

/// The file that the name stands for when it is read as a path from the description's folder.
fn beside(name: &str, context: &mut Context) -> Option<PathBuf> {
    let has_extension = EXTENSIONS.contains(&files::extension(Path::new(name)).as_str());
    if has_extension {
        context.find(name)
    } else {
        EXTENSIONS.iter().find_map(|it| context.find(format!("{name}.{it}")))
    }
}

fn take((face, style): (&Face, FontStyle), context: &mut Context) -> Found {
    if !face.offers(style) {
        let message =
            format!("no {} face of {} is found, so its {} one is used", style.name(), face.family, face.style().name());
        context.report(Diagnostic::warning(message).with_hint("put that face's file in the project"));
    }
    Found { path: face.path.clone(), index: face.index, is_bold: style.is_bold() && !face.style().is_bold() }
}

fn substitute(name: &str, style: FontStyle, libraries: [&Library; 2], context: &mut Context) -> Result<Found> {
    let missing = format!("the font `{}` is not found", clip(name));
    let key = library::key(library::stem(name));
    // What follows the family, such as "bold", carries over to its stand-in.
    let stand_ins =
        STAND_INS.iter().find_map(|(family, others)| Some((key.strip_prefix(&library::key(family))?, others)));
    let stand_in = stand_ins.and_then(|(rest, others)| {
        libraries
            .iter()
            .find_map(|library| others.iter().find_map(|other| library.by_name(&format!("{other}{rest}"), style)))
    });
    if let Some(choice @ (face, _)) = stand_in {
        context.report(Diagnostic::warning(format!("{missing}, so {} is used, which has its metrics", face.family)));
        return Ok(take(choice, context));
    }
    if let Some(path) = context.fallback_font() {
        let file_name = path.file_name().unwrap_or_default().display();
        context.report(Diagnostic::warning(format!("{missing}, so the fallback font {file_name} is used")));
        return Ok(Found { path: path.to_owned(), index: 0, is_bold: style.is_bold() });
    }
    let [project, installed] = libraries.map(|library| library.faces().len());
    let families = libraries.iter().flat_map(|library| library.faces()).map(|face| &face.family);
    let advice = match (did_you_mean(name, families), stand_ins) {
        (_, Some(("", [other, _]))) => {
            format!("install {other} (Debian: `fonts-liberation`), put the font's file in the project,")
        }
        (Some(suggestion), _) => format!("{suggestion} If not, put the font's file in the project"),
        _ => "put the font's file in the project".to_owned(),
    };
    let (here, root) = (context.source_dir().display(), context.project_dir().display());
    let message = format!(
        "{missing} beside this file in {here}, among the {project} fonts under the project's folder {root}, \
         or among the {installed} installed in {SYSTEM_FOLDERS}"
    );
    Err(Diagnostic::error(message).with_hint(format!("{advice} or name a substitute with `--fallback-font FILE`")))
}

const SYSTEM_FOLDERS: &str = if cfg!(windows) {
    r"%SystemRoot%\Fonts and %LocalAppData%\Microsoft\Windows\Fonts"
} else if cfg!(target_os = "macos") {
    "/System/Library/Fonts, /Library/Fonts and ~/Library/Fonts"
} else {
    "fontconfig's folders, such as /usr/share/fonts and ~/.local/share/fonts"
};
