//! Puts a dropped file into the project's folder: whole or not at all, and never over another.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_support::draft::{Drafter, clear_abandoned, folder_of};

use crate::view::folder::Folder;

/// Where `name` is in the project's `folder`. It need not exist.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    // Windows drops a final dot or space, and takes `:` for a drive or a stream.
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.ends_with(['.', ' '])
            && !part.contains(|mark: char| mark.is_control() || "\\:".contains(mark))
    };
    if !name.split('/').all(is_plain) {
        let name = name.escape_debug();
        return Err(Diagnostic::error(format!("`{name}` is not the name of a visible file in the project's folder")));
    }
    let path = files::absolute(folder, name);
    let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok());
    if !nearest.is_some_and(|nearest| Folder::new(folder).contains(nearest)) {
        return Err(Diagnostic::error("this leads outside the project's folder").in_file(path));
    }
    Ok(path)
}

/// Gives the name under which the folder has the file. One that was dragged out of the folder itself is found among
/// the `unlisted` ones, and not stored again.
pub(super) fn store(folder: &Path, name: &str, body: &mut dyn Read, size: u64, unlisted: &[PathBuf]) -> Result<String> {
    let path = inside(folder, name)?;
    if ["mgcb", "contentproj"].contains(&files::extension(&path).as_str()) {
        return Err(Diagnostic::error("a project cannot be added to a project").in_file(path));
    }
    let cannot = |cause: io::Error| Diagnostic::io("write", &path, &cause);
    let nearest_folder = path.ancestors().skip(1).find(|above| above.is_dir()).unwrap_or(folder);
    // A viewer that was killed may have had its draft higher up, and made the folders since.
    nearest_folder.ancestors().skip(1).take_while(|above| above.starts_with(folder)).for_each(clear_abandoned);
    let mut draft = Drafter::default().create(nearest_folder, &path).map_err(cannot)?;
    let (mut hasher, mut block, mut received) = (blake3::Hasher::new(), vec![0; 64 << 10], 0);
    while let count @ 1.. = body.read(&mut block).map_err(cannot)? {
        io::Write::write_all(draft.file(), &block[..count]).map_err(cannot)?;
        hasher.update(&block[..count]);
        received += count as u64;
    }
    if received != size {
        return Err(Diagnostic::error("only a part of the file arrived").in_file(path));
    }
    let is_same = |other: &&PathBuf| {
        other.file_name() == path.file_name()
            && other.metadata().is_ok_and(|about| about.len() == size)
            && fs::read(other).is_ok_and(|bytes| blake3::hash(&bytes) == hasher.finalize())
    };
    if let Some(same) = [&path].into_iter().chain(unlisted).find(is_same) {
        return Ok(files::relative(folder, same));
    }
    draft.file().sync_all().map_err(cannot)?;
    match draft.commit_with(rename_unless_taken) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            let error = Diagnostic::error("another file has this name, and is not replaced");
            Err(error.with_hint("rename one of them, or choose another folder").in_file(path))
        }
        Err(cause) => Err(cannot(cause)),
        Ok(_) => {
            // The project that lists it must not outlast it in a power cut. Windows cannot sync a folder.
            _ = fs::File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
            Ok(name.to_owned())
        }
    }
}

/// Making a link fails if the name is taken, where a rename would replace the file. Memory cards have no links.
fn rename_unless_taken(from: &Path, to: &Path) -> io::Result<()> {
    match fs::hard_link(from, to) {
        Ok(()) => fs::remove_file(from),
        Err(_) if to.symlink_metadata().is_ok() => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    }
}
