use std::fmt;
use std::ops::BitOr;
use std::str::FromStr;

use contentkiln::Error;

use super::{Fields, Token, Value};
use crate::Finding;
use crate::syntax::quote;

const fn bit(letter: u8) -> u64 {
    if letter.is_ascii_alphabetic() { 1 << (letter - b'A') } else { 0 }
}

/// A set of ASCII letters, as a parameter of [`Options`].
pub const fn letters(text: &str) -> u64 {
    let (mut set, mut at) = (0, 0);
    while at < text.len() {
        set |= bit(text.as_bytes()[at]);
        at += 1;
    }
    set
}

fn spell(set: u64) -> String {
    (b'a'..=b'z').chain(b'A'..=b'Z').filter(|&letter| set & bit(letter) != 0).map(char::from).collect()
}

/// Option letters, such as `"is".parse()?`.
///
/// `KNOWN` are the [`letters`] that mean something and `FILLERS` those that only hold the argument's
/// place. Of the `RIVALS`, the first one written wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Options<const KNOWN: u64, const FILLERS: u64 = 0, const RIVALS: u64 = 0>(u64);

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> Options<KNOWN, FILLERS, RIVALS> {
    /// Whether this letter is set.
    pub fn has(self, letter: char) -> bool {
        u8::try_from(letter).is_ok_and(|letter| self.0 & bit(letter) != 0)
    }

    /// Whether no letter is set.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn of(text: &str) -> Self {
        Self(letters(text) & KNOWN)
    }

    /// The options, and the letters that had no effect.
    #[inline]
    fn split_known(text: &[u8]) -> (Self, Vec<u8>) {
        let (mut set, mut ignored) = (0, Vec::new());
        for &letter in text {
            let has_lost = bit(letter) & RIVALS != 0 && set & RIVALS & !bit(letter) != 0;
            if has_lost || bit(letter) & (KNOWN | FILLERS) == 0 {
                ignored.push(letter);
            } else {
                set |= bit(letter) & KNOWN;
            }
        }
        (Self(set), ignored)
    }
}

/// Reports letters that the game skips. `allowed` are all that it knows here.
#[cold]
fn bad_letters(text: &[u8], ignored: &[u8], allowed: u64, fillers: u64, fields: &mut Fields) {
    fields.report(|span| {
        let message = format!("the game ignores {} in the options {}", quote(ignored), quote(text));
        let finding = Finding::warning("bad-option", span.clone(), message);
        let is_allowed = |letter: u8| allowed & bit(letter) != 0;
        let other_case = |letter: u8| if ignored.contains(&letter) { letter ^ 0x20 } else { letter };
        if ignored.iter().all(|&letter| is_allowed(letter)) {
            finding.hint("it conflicts with an earlier letter")
        } else if ignored.iter().all(|&letter| is_allowed(other_case(letter))) {
            let meant: Vec<u8> = text.iter().map(|&letter| other_case(letter)).collect();
            let finding = finding.hint(format!("letter case matters: did you mean {}?", quote(&meant)));
            let only_fillers = ignored.iter().all(|&letter| fillers & bit(other_case(letter)) != 0);
            if only_fillers { finding.safe_fix(span, meant) } else { finding.unsafe_fix(span, meant) }
        } else {
            let mut kept: Vec<u8> = text.iter().copied().filter(|letter| !ignored.contains(letter)).collect();
            if kept.is_empty() {
                kept.extend(spell(fillers).bytes().next());
            }
            let finding = finding.hint(format!("the letters here are `{}`", spell(allowed)));
            // A number here is more likely a misplaced argument than a stray letter.
            if kept.is_empty() || !ignored.iter().all(u8::is_ascii_alphabetic) {
                finding
            } else {
                finding.safe_fix(span, kept)
            }
        }
    });
}

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> Token for Options<KNOWN, FILLERS, RIVALS> {
    #[inline]
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let (options, ignored) = Self::split_known(text);
        if !ignored.is_empty() {
            bad_letters(text, &ignored, KNOWN | FILLERS, FILLERS, fields);
        }
        options
    }

    fn write(&self) -> Value {
        if self.is_empty() { Value::word(spell(FILLERS).chars().next().unwrap_or('n')) } else { Value::word(self) }
    }
}

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> FromStr for Options<KNOWN, FILLERS, RIVALS> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Self::split_known(text.as_bytes()) {
            (options, ignored) if ignored.is_empty() => Ok(options),
            (_, ignored) => Err(Error::new(format!("the game would ignore {} in these options", quote(&ignored)))
                .with_hint(format!("the letters here are `{}`", spell(KNOWN | FILLERS)))),
        }
    }
}

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> BitOr for Options<KNOWN, FILLERS, RIVALS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> fmt::Display for Options<KNOWN, FILLERS, RIVALS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(self.0))
    }
}

impl<const KNOWN: u64, const FILLERS: u64, const RIVALS: u64> fmt::Debug for Options<KNOWN, FILLERS, RIVALS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Options({self})")
    }
}
