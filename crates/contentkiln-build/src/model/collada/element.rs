//! A Collada file's elements: their numbers, their errors, and finding them by id.

use std::collections::HashMap;
use std::fmt::Display;

use contentkiln_support::text::clip;
use glam::Mat4;
use roxmltree::NodeId;

use crate::model::import::unsupported;
use crate::{Diagnostic, Result, markup};

#[derive(Clone, Copy)]
pub(super) struct Collada;

impl markup::Dialect for Collada {
    const NAMES_ELEMENT_IN_ERRORS: bool = true;
}

pub(super) type Element<'a> = markup::Element<'a, Collada>;

impl<'a> Element<'a> {
    /// What tells it from all others, as ids may be missing or repeated.
    pub(super) fn key(self) -> NodeId {
        self.node().id()
    }

    pub(super) fn input(self, semantic: &str) -> Result<Self> {
        let found = self.all("input").find(|input| input.attribute("semantic") == semantic);
        found.ok_or_else(|| self.error(format!("there is no `{semantic}` input")))
    }

    pub(super) fn text(self) -> &'a str {
        self.texts().map(str::trim).find(|text| !text.is_empty()).unwrap_or("")
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'a str> {
        self.texts().flat_map(str::split_ascii_whitespace)
    }

    pub(super) fn floats(self) -> Result<Vec<f32>> {
        self.parsed(float, "a number")
    }

    pub(super) fn integers(self) -> Result<Vec<i32>> {
        self.parsed(|word| word.parse().ok(), "an integer")
    }

    pub(super) fn parsed<T>(self, parse: fn(&str) -> Option<T>, what: &str) -> Result<Vec<T>> {
        let value = |word| parse(word).ok_or_else(|| self.error(format!("`{}` is not {what}", clip(word))));
        self.words().map(value).collect()
    }

    /// The first `N` numbers.
    pub(super) fn array<const N: usize>(self) -> Result<[f32; N]> {
        let numbers = self.floats()?;
        let too_few = || self.error(format!("there are {} numbers, and {N} are needed", numbers.len()));
        numbers.first_chunk().copied().ok_or_else(too_few)
    }

    pub(super) fn matrix(self) -> Result<Mat4> {
        Ok(Mat4::from_cols_array(&self.array()?).transpose())
    }

    /// An attribute that counts something.
    pub(super) fn number(self, name: &str) -> Result<Option<usize>> {
        let Some(text) = self.given(name) else { return Ok(None) };
        match text.trim().parse::<u32>() {
            Ok(number) => Ok(Some(number as usize)),
            Err(_) => Err(self.error(format!("`{name}` is `{}`, which is not a count", clip(text)))),
        }
    }

    /// `what` is the subject of the message.
    pub(super) fn unsupported(self, what: impl Display) -> Diagnostic {
        unsupported(format!("{what} is not supported")).at(self.location())
    }
}

/// Some exporters write a decimal comma in some locales, and MGCB reads it.
pub(super) fn float(word: &str) -> Option<f32> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

/// The elements that have an id, by their kind and that id, in the file's order.
pub(super) struct Ids<'a>(HashMap<(&'a str, &'a str), Vec<Element<'a>>>);

impl<'a> Ids<'a> {
    pub(super) fn of(root: Element<'a>) -> Self {
        let mut ids = HashMap::<_, Vec<_>>::new();
        for element in root.descendants().filter(|element| !element.attribute("id").is_empty()) {
            ids.entry((element.kind(), element.attribute("id"))).or_default().push(element);
        }
        Self(ids)
    }

    /// The first of its kind with the id that a URL such as `#cube` names.
    pub(super) fn get(&self, kind: &'a str, url: &'a str) -> Option<Element<'a>> {
        self.all(kind, url).first().copied()
    }

    /// What the `source` of `user` names. Some exporters use the same ids in each mesh, so the nearest before it counts.
    pub(super) fn source_of(&self, user: Element<'a>, kinds: &[&'a str]) -> Result<Element<'a>> {
        let url = user.attribute("source");
        let Some(all) = kinds.iter().map(|kind| self.all(kind, url)).find(|all| !all.is_empty()) else {
            refuse_other_file(user, url)?;
            return Err(user.error(format!("there is no `{}` with the id `{}`", kinds[0], clip(url))));
        };
        let before = all.partition_point(|element| element.key().get() < user.key().get());
        Ok(all[before.saturating_sub(1)])
    }

    fn all(&self, kind: &'a str, url: &'a str) -> &[Element<'a>] {
        self.0.get(&(kind, url.strip_prefix('#').unwrap_or(url))).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn refuse_other_file(user: Element, url: &str) -> Result<()> {
    if url.find('#').is_some_and(|at| at > 0) {
        return Err(user.unsupported(format_args!("the reference to another file, `{}`,", clip(url))));
    }
    Ok(())
}
