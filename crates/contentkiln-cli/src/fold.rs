//! Showing a cause once, however many items it stops.

use std::collections::HashMap;

use contentkiln_pipeline::{Diagnostic, files};

/// How many of the other files are named.
const NAMED: usize = 3;

/// The first diagnostic of some cause, with the later ones.
pub(crate) struct Folded<'a> {
    pub(crate) first: &'a Diagnostic,
    others: Vec<&'a Diagnostic>,
}

pub(crate) fn fold<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Folded<'a>> {
    let (mut folded, mut positions) = (Vec::<Folded>::new(), HashMap::new());
    for diagnostic in diagnostics {
        let position = match diagnostic.cause() {
            Some(cause) => *positions.entry((diagnostic.is_error(), diagnostic.code(), cause)).or_insert(folded.len()),
            None => folded.len(),
        };
        match folded.get_mut(position) {
            Some(earlier) => earlier.others.push(diagnostic),
            None => folded.push(Folded { first: diagnostic, others: Vec::new() }),
        }
    }
    folded
}

impl Folded<'_> {
    /// Such as "5 times in all, also for b.png, c.png, d.png and others".
    pub(crate) fn count(&self) -> Option<String> {
        if self.others.is_empty() {
            return None;
        }
        let mut files: Vec<_> = self.others.iter().filter_map(|other| other.file()).collect();
        files.retain(|&file| Some(file) != self.first.file());
        files.dedup();
        let names: Vec<_> = files.iter().take(NAMED).map(|file| files::shown(file)).collect();
        let times = format!("{} times in all", self.others.len() + 1);
        Some(match files.len() {
            0 => times,
            1..=NAMED => format!("{times}, also for {}", names.join(", ")),
            _ => format!("{times}, also for {} and others, which `--message-format json` lists", names.join(", ")),
        })
    }
}
