//! The names that a mod's scripts define. Nothing else of a script is read.

pub(super) fn without_comments(mut text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('/') {
        kept += before;
        text = if after.starts_with('/') {
            &after[after.find('\n').unwrap_or(after.len())..]
        } else if let Some(comment) = after.strip_prefix('*') {
            comment.split_once("*/").map_or("", |(_, rest)| rest)
        } else {
            kept.push('/');
            after
        };
    }
    kept + text
}

/// The names after `material`. Braces are not counted, since real scripts have too many or too few.
pub(super) fn materials(text: &str) -> Vec<&str> {
    let headings = text.split(['\n', '\r', '{', '}']).filter_map(|line| line.trim().strip_prefix("material"));
    headings.filter(|rest| rest.starts_with([' ', '\t'])).filter_map(|rest| first_name(rest.trim_start())).collect()
}

/// The names of the outermost blocks, which are sounds or particle systems.
pub(super) fn blocks(text: &str) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0_usize);
    for piece in text.split_inclusive(['\n', '\r', '{', '}']) {
        let heading = piece.trim_end_matches(['{', '}']).trim();
        if depth == 0 && !heading.is_empty() {
            let system = heading.strip_prefix("particle_system").and_then(|rest| first_name(rest.trim_start()));
            names.push(system.unwrap_or(heading));
        }
        depth = (depth + usize::from(piece.ends_with('{'))).saturating_sub(usize::from(piece.ends_with('}')));
    }
    names
}

/// A name in quotes, or a word up to the colon before its parent.
fn first_name(text: &str) -> Option<&str> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => text.split([' ', '\t', ':']).next(),
    }
}
