//! The names of the files that a bank's waves become.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::bank::Bank;
use super::cues;
use crate::{Diagnostic, files};

/// In characters, so that any fits in the 255 bytes of a file's name.
const MAX_LENGTH: usize = 56;

/// For each wave, its cue in a sound bank beside `path`, its own name, or its number. They are safe as files' names,
/// and no two are the same in any letter case.
pub(super) fn of_waves(bank: &Bank, path: &Path, warnings: &mut Vec<Diagnostic>) -> Vec<String> {
    let cues = cues_beside(path, &bank.name, warnings);
    let (mut taken, mut counts) = (HashSet::new(), HashMap::<_, usize>::new());
    let mut names = Vec::new();
    for (index, wave) in bank.waves.iter().enumerate() {
        let given = cues.get(&index).and_then(|cue| plain(cue)).or_else(|| plain(&wave.name));
        let stem = given.unwrap_or_else(|| format!("wave-{index:03}"));
        let (count, mut name) = (counts.entry(files::folded(&stem)).or_insert(1), stem.clone());
        while !taken.insert(files::folded(&name)) {
            *count += 1;
            name = format!("{stem}-{count}");
        }
        names.push(name);
    }
    names
}

fn cues_beside(path: &Path, bank_name: &str, warnings: &mut Vec<Diagnostic>) -> HashMap<usize, String> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let beside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut sound_banks: Vec<_> = beside.filter(|file| files::extension(file) == "xsb").collect();
    sound_banks.sort();
    let mut cues = HashMap::new();
    // The first has the last word.
    for sound_bank in sound_banks.into_iter().rev() {
        match files::read(&sound_bank).and_then(|file| cues::names(&file, bank_name)) {
            Ok(names) => cues.extend(names),
            Err(error) => warnings.push(
                Diagnostic::warning(format!("no wave gets its name from this sound bank: {}", error.message()))
                    .with_code("sound-bank-unreadable")
                    .in_file(sound_bank),
            ),
        }
    }
    cues
}

/// With nothing that could lead to another folder, hide the file, or name a device of Windows.
fn plain(name: &str) -> Option<String> {
    let kept = |mark: char| if mark.is_alphanumeric() || " -()".contains(mark) { mark } else { '_' };
    let name: String = name.chars().take(MAX_LENGTH).map(kept).collect();
    let upper = name.trim().to_uppercase();
    let is_device = match upper.strip_suffix(char::is_numeric) {
        Some(port) => ["COM", "LPT"].contains(&port),
        None => ["AUX", "CON", "NUL", "PRN"].contains(&upper.as_str()),
    };
    (!upper.is_empty()).then(|| format!("{}{}", name.trim(), if is_device { "_" } else { "" }))
}
