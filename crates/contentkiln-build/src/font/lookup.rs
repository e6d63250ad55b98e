//! From the name in a description to a font file. Every file that could change the answer is tracked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln_support::text::{clip, did_you_mean};

use super::description::FontStyle;
use super::library::{self, EXTENSIONS, Face, Library, WEB_EXTENSIONS};
use super::stand_in::StandIns;
use super::system;
use crate::{Context, Diagnostic, Result, files};

/// The font to draw.
pub(super) struct Found {
    pub(super) path: PathBuf,
    /// Which of the file's fonts.
    pub(super) index: u32,
    /// Whether a variable font must be set to bold.
    pub(super) is_bold: bool,
}

impl Found {
    /// A file whose names are not known. If it is no font, drawing it says why.
    fn unlisted(path: PathBuf, style: FontStyle) -> Self {
        Self { path, index: 0, is_bold: style.is_bold() }
    }
}

struct ProjectFonts {
    library: Library,
    /// Files with a font's extension that are not in the library: web fonts, damaged ones, Git LFS pointers.
    others: Vec<PathBuf>,
}

struct InstalledFonts(Library);

/// Looks beside the description, in the project and in the system, and then for a substitute.
pub(super) fn find(name: &str, style: FontStyle, context: &mut Context) -> Result<Found> {
    if let Some(path) = beside(name, &EXTENSIONS, context) {
        return in_style(path, style, context);
    }
    let by_file_name = |library| Library::by_file_name(library, name, style).map(|face| (face, style));
    let project = project_fonts(context)?;
    if let Some(choice) = by_file_name(&project.library).or_else(|| project.library.by_name(name, style)) {
        return Ok(take(choice, context));
    }
    let paths = system::files(&EXTENSIONS, context)?;
    let InstalledFonts(installed) = &*context.once(|| InstalledFonts(Library::of_files(paths)));
    if let Some(choice) = installed.by_name(name, style).or_else(|| by_file_name(installed)) {
        return Ok(take(choice, context));
    }
    let namesake = project.others.iter().find(|path| library::is_file_of(name, path));
    if let Some(path) = beside(name, &WEB_EXTENSIONS, context).or(namesake.cloned()) {
        return Ok(Found::unlisted(path, style));
    }
    // MGCB does this on Windows. A well-known family is not taken for its relatives, as Arial for Arial Black.
    if StandIns::of(name, style).is_none()
        && let Some(face) = installed.by_first_words(name, style)
    {
        let warning = Diagnostic::warning(format!("no font is called `{}`, so {} is used", clip(name), face.family));
        context.report(warning.with_code("font-name-partial").with_hint("write the whole name"));
        return Ok(take((face, style), context));
    }
    substitute(name, style, [&project.library, installed], context)
        .ok_or_else(|| not_found(name, &project, installed, context))
}

/// The file that the name stands for when it is read as a path from the description's folder.
fn beside(name: &str, extensions: &[&str], context: &mut Context) -> Option<PathBuf> {
    if extensions.contains(&files::extension(Path::new(name)).as_str()) {
        context.find(name)
    } else {
        extensions.iter().find_map(|it| context.find(format!("{name}.{it}")))
    }
}

/// The file's own face, or one of its family in the same folder if only that has the style.
fn in_style(path: PathBuf, style: FontStyle, context: &mut Context) -> Result<Found> {
    context.depend_on(&path)?;
    let alone = Library::of_files([&path]);
    let Some(face) = alone.faces().first() else { return Ok(Found::unlisted(path, style)) };
    if face.offers(style) {
        return Ok(take((face, style), context));
    }
    let project = project_fonts(context)?;
    let sibling = project.library.restyled(face, style);
    Ok(take((if sibling.path.parent() == path.parent() { sibling } else { face }, style), context))
}

fn project_fonts(context: &mut Context) -> Result<Arc<ProjectFonts>> {
    let mut paths = context.files_under(context.project_dir(), &[&EXTENSIONS[..], &WEB_EXTENSIONS].concat());
    // Any of them could be replaced by the one that is wanted.
    paths.iter().try_for_each(|path| context.depend_on(path))?;
    Ok(context.once(|| {
        let library = Library::of_files(&paths);
        paths.retain(|path| library.faces().iter().all(|face| face.path != *path));
        ProjectFonts { library, others: paths }
    }))
}

fn take((face, style): (&Face, FontStyle), context: &mut Context) -> Found {
    if !face.offers(style) {
        let message =
            format!("no {} face of {} is found, so its {} one is used", style.name(), face.family, face.style().name());
        let warning = Diagnostic::warning(message).with_code("font-style-missing");
        context.report(warning.with_hint("put that face's file in the project"));
    }
    Found { path: face.path.clone(), index: face.index, is_bold: style.is_bold() && !face.style().is_bold() }
}

/// A font with the same widths, or else the user's own choice, or else one of the same sort.
fn substitute(name: &str, style: FontStyle, libraries: [&Library; 2], context: &mut Context) -> Option<Found> {
    let replaced = |by: String| Diagnostic::warning(format!("the font `{}` is not found, so {by}", clip(name)));
    let mut hint = "put the font's file in the project to get the real one".to_owned();
    let stand_ins = StandIns::of(name, style);
    if let Some(stand_ins) = &stand_ins
        && let Some(face) = stand_ins.with_its_widths(libraries)
    {
        let by =
            format!("{} is used: it has the same widths, but hinting can change them by a few percent", face.family);
        context.report(replaced(by).with_code("font-stand-in").with_hint(hint));
        return Some(take((face, stand_ins.style), context));
    }
    if let Some(path) = context.fallback_font() {
        let by = format!("the fallback font {} is used", path.file_name().unwrap_or_default().display());
        context.report(replaced(by).with_code("font-fallback"));
        return Some(Found::unlisted(path.to_owned(), style));
    }
    let stand_ins = stand_ins?;
    let face = stand_ins.of_its_sort(libraries)?;
    if let Some(closest) = stand_ins.closest() {
        hint += &format!(", or install {closest}, which has its widths");
    }
    let by = format!("{} is used: it has other shapes, widths and line spacing, so text may not fit", face.family);
    context.report(replaced(by).with_code("font-stand-in").with_hint(hint));
    Some(take((face, stand_ins.style), context))
}

fn not_found(name: &str, project: &ProjectFonts, installed: &Library, context: &Context) -> Diagnostic {
    let is_pointer = |path: &&PathBuf| files::read(path).is_err_and(|error| error.code() == files::LFS_POINTER);
    let families = project.library.faces().iter().chain(installed.faces()).map(|face| &face.family);
    let remedies = "put the font's file in the project, or name a substitute with `--fallback-font FILE`";
    let hint = if let Some(pointer) = project.others.iter().find(is_pointer) {
        format!("{} is a Git LFS pointer, and may stand for it; run `git lfs pull`", files::shown(pointer))
    } else if let Some(command) = StandIns::of(name, FontStyle::REGULAR).and_then(|_| system::liberation_command()) {
        format!("install a stand-in with `{command}`, {remedies}")
    } else if let Some(suggestion) = did_you_mean(name, families) {
        format!("{suggestion} If not, {remedies}")
    } else {
        format!("install it, {remedies}")
    };
    let message = format!(
        "the font `{}` is not found beside this file in {}, among the {} fonts under the project's folder {}, \
         or among the {} installed in {}",
        clip(name),
        context.source_dir().display(),
        project.library.faces().len(),
        context.project_dir().display(),
        installed.faces().len(),
        system::FOLDERS,
    );
    Diagnostic::error(message).with_code("font-not-found").with_hint(hint)
}
