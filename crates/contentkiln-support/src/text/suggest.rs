//! Help for what people mistype.

use super::clip;

/// More slips than this make another name, however long it is.
const MAX_SLIPS: usize = 3;

/// "did you mean `x`?" for the name among `known` that is nearest to `typed`, if `typed` is likely a slip for it.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let typed = words(&clip(typed));
    let likely = known.into_iter().filter_map(|name| Some((slips(&typed, &words(name.as_ref()))?, name)));
    let (_, nearest) = likely.min_by_key(|(slips, _)| *slips)?;
    Some(format!("did you mean `{}`?", nearest.as_ref()))
}

/// How many edits lead from one name to the other, if they are few for the words that differ. Words
/// that both have, such as `Importer` or `.png`, are no sign that the rest is a slip.
fn slips(mut typed: &[String], mut known: &[String]) -> Option<usize> {
    while !typed.is_empty() && typed.first() == known.first() {
        (typed, known) = (&typed[1..], &known[1..]);
    }
    while !typed.is_empty() && typed.last() == known.last() {
        (typed, known) = (&typed[..typed.len() - 1], &known[..known.len() - 1]);
    }
    let (typed, known) = (typed.concat(), known.concat());
    let length = typed.chars().count().max(known.chars().count());
    let slips = strsim::osa_distance(&typed, &known);
    (slips <= MAX_SLIPS.min((length + 1) / 3)).then_some(slips)
}

/// The words of a name in lower case. One starts at a capital or at punctuation.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let mut previous = ' ';
    for character in name.chars() {
        let continues = if character.is_uppercase() { previous.is_uppercase() } else { character.is_alphanumeric() };
        match words.last_mut() {
            Some(word) if continues => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_suggestion() {
        for (typed, meant) in [
            ("szie", "size"),
            ("TextureImproter", "TextureImporter"),
            ("generatemipmap", "GenerateMipmaps"),
            ("shp.png", "ship.png"),
            ("drymass", "dry_mass"),
            ("hero.pgn", "hero.png"),
        ] {
            assert_eq!(did_you_mean(typed, ["other", meant]), Some(format!("did you mean `{meant}`?")));
        }
    }

    #[test]
    fn another_name_gets_none() {
        for (typed, known) in [
            ("TiledMapImporter", "WmaImporter"),
            ("OgmoImporter", "OggImporter"),
            ("final-boss-song.mp3", "final-boss.png"),
            ("jump.wav", "jump.png"),
        ] {
            assert_eq!(did_you_mean(typed, [known]), None, "{typed}");
        }
    }
}
