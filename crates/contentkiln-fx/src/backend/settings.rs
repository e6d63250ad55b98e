//! Reading the value of a pass's or a sampler's state.

use crate::check::tree::Setting;
use crate::diagnostic::Result;

/// Features of Direct3D 9 that XNA 4 dropped, so that turning them off is granted.
const ALWAYS_OFF: [&str; 6] =
    ["alphatestenable", "pointspriteenable", "fogenable", "lighting", "separatealphablendenable", "srgbtexture"];

impl Setting {
    pub(super) fn number(&self) -> Result<f64> {
        self.number.ok_or_else(|| self.span.problem(format!("`{}` takes a constant", self.name)))
    }

    pub(super) fn flag(&self) -> Result<bool> {
        Ok(self.number()? != 0.0)
    }

    /// `0xFFFFFFFF` is a mask like any other.
    pub(super) fn integer(&self) -> Result<i32> {
        Ok(self.number()?.floor() as i64 as i32)
    }

    /// The position of the value among `words`.
    pub(super) fn word(&self, words: &[&str]) -> Result<u8> {
        let typed = self.word.as_ref().map_or("", |word| &word.text);
        if let Some(position) = words.iter().position(|word| !typed.is_empty() && word.eq_ignore_ascii_case(typed)) {
            return Ok(position as u8);
        }
        let known: Vec<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
        Err(self.span.problem(format!("`{}` takes one of {}", self.name, known.join(", "))).suggesting(typed, known))
    }

    /// A bit for each of red, green, blue and alpha.
    pub(super) fn channels(&self) -> Result<u8> {
        Ok(match (&self.terms[..], self.number) {
            ([a, b], _) => a.channels()? | b.channels()?,
            (_, Some(1.0)) => 15,
            (_, Some(mask)) => mask as u8 & 15,
            _ => [1, 2, 4, 8, 15, 0][usize::from(self.word(&["Red", "Green", "Blue", "Alpha", "All", "None"])?)],
        })
    }

    /// For a state that `runtime` lacks. Fails unless it turns such a feature off.
    pub(super) fn unknown(&self, runtime: &str, known: &[&str]) -> Result<()> {
        let problem = self.name.span.unsupported(format!("{runtime} has no state `{}`", self.name));
        match ALWAYS_OFF.contains(&&*self.name.text.to_ascii_lowercase()) {
            true if self.number == Some(0.0) => Ok(()),
            true => Err(problem.hint("this feature of Direct3D 9 can only be turned off")),
            false => Err(problem.suggesting(&self.name.text, known)),
        }
    }
}
