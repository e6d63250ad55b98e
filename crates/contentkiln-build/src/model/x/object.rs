//! The tree of objects in a `.x` file. The layouts that matter are standard, so templates are not read.

use contentkiln::{Location, MAX_NESTING, MemoryBudget};
use contentkiln_support::text::clip;
use glam::Mat4;

use super::tokens::{Body, Token, Tokens};
use crate::model::scene::Purpose;
use crate::{Diagnostic, Result};

const UNCLOSED: &str = "the file ends before its `}`";
/// The content of any other kind of object is passed over, whatever is in it.
const READ: &[&str] = &[
    "Frame",
    "FrameTransformMatrix",
    "Mesh",
    "MeshNormals",
    "MeshTextureCoords",
    "MeshVertexColors",
    "MeshMaterialList",
    "Material",
    "TextureFilename",
    "SkinWeights",
];
const READ_FOR_ANIMATION: &[&str] = &["AnimTicksPerSecond", "AnimationSet", "Animation", "AnimationKey"];

/// `Kind name { values and children }`. A reference, `{ name }`, has no kind.
pub(super) struct Object<'a> {
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) texts: Vec<String>,
    pub(super) children: Vec<Object<'a>>,
    pub(super) has_unread_content: bool,
    numbers: Vec<f64>,
    body: Body<'a>,
    /// Where it starts, which also tells it from every other object.
    pub(super) offset: usize,
}

impl<'a> Object<'a> {
    /// An object whose children are those at the file's top level.
    pub(super) fn parse_file(body: Body<'a>, purpose: Purpose, budget: MemoryBudget) -> Result<Self> {
        let mut tokens = Tokens::new(body, budget);
        let mut file = Self::new("file", &tokens);
        file.parse_content(&mut tokens, purpose, 0)?;
        Ok(file)
    }

    fn new(kind: &str, tokens: &Tokens<'a>) -> Self {
        let (name, texts, children, has_unread_content, numbers) = Default::default();
        Self {
            kind: kind.to_owned(),
            name,
            texts,
            children,
            has_unread_content,
            numbers,
            body: tokens.body,
            offset: tokens.start,
        }
    }

    fn parse_content(&mut self, tokens: &mut Tokens<'a>, purpose: Purpose, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(self.error(format!("objects nest more than {MAX_NESTING} deep")));
        }
        loop {
            match tokens.next()? {
                None if depth == 0 => return Ok(()),
                None => return Err(self.error(UNCLOSED)),
                // Some exporters close more than they open.
                Some(Token::Close) if depth == 0 => {}
                Some(Token::Close) => return Ok(()),
                Some(Token::Numbers(numbers)) => self.numbers.extend(numbers),
                Some(Token::Text(text)) => self.texts.push(text.to_owned()),
                Some(Token::Open) => self.children.push(Self::new("", tokens).named(tokens, false)?),
                Some(Token::Word(word)) if let Some(number) = number(word) => self.numbers.push(number),
                // A no-break space would otherwise hide a known object among those that are passed over.
                Some(Token::Word(word)) if !word.is_ascii() => return Err(Self::new(word, tokens).not_an_object()),
                Some(Token::Word(kind)) => {
                    let mut child = Self::new(kind, tokens).named(tokens, true)?;
                    let is_among = |kinds: &[&str]| kinds.iter().any(|kind| child.is(kind));
                    if is_among(READ) || purpose == Purpose::AnimatedModel && is_among(READ_FOR_ANIMATION) {
                        child.parse_content(tokens, purpose, depth + 1)?;
                    } else {
                        child.skip_content(tokens)?;
                    }
                    self.children.push(child);
                }
            }
        }
    }

    fn skip_content(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match tokens.next_uncounted()?.ok_or_else(|| self.error(UNCLOSED))? {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                _ => self.has_unread_content = true,
            }
        }
        Ok(())
    }

    /// Takes the words up to the opening brace of an object, or the closing one of a reference.
    fn named(mut self, tokens: &mut Tokens<'a>, opens: bool) -> Result<Self> {
        const MAX_WORDS: usize = 8;
        for _ in 0..MAX_WORDS {
            match tokens.next()? {
                Some(Token::Word(word) | Token::Text(word)) if self.name.is_empty() => self.name = word.to_owned(),
                Some(Token::Word(word)) => self.name.extend([" ", word]),
                Some(Token::Open) if opens => return Ok(self),
                Some(Token::Close) if !opens => return Ok(self),
                _ => break,
            }
        }
        Err(match opens {
            true => self.not_an_object(),
            false => self.body.error(self.offset, "expected a name and `}` after this `{`"),
        })
    }

    fn not_an_object(&self) -> Diagnostic {
        self.body.error(self.offset, format!("`{}` is neither a number nor an object", clip(&self.kind).escape_debug()))
    }

    pub(super) fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }

    pub(super) fn is_reference(&self) -> bool {
        self.kind.is_empty()
    }

    pub(super) fn all(&self, kind: &'static str) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(move |child| child.is(kind))
    }

    pub(super) fn values(&self) -> Values<'_> {
        Values { object: self, rest: &self.numbers }
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.body.error(self.offset, self.titled(message))
    }

    pub(super) fn warning(&self, kind: fn(String) -> Diagnostic, message: &str) -> Diagnostic {
        kind(self.titled(message)).at(self.location())
    }

    pub(super) fn location(&self) -> Location {
        self.body.location(self.offset)
    }

    fn titled(&self, message: impl std::fmt::Display) -> String {
        format!("in `{}`: {message}", clip(format!("{} {}", self.kind, self.name).trim()))
    }
}

fn number(word: &str) -> Option<f64> {
    // Microsoft's C library prints what is not a number as `1.#QNAN0` or `-1.#IND00`.
    let is_numeric = word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    is_numeric.then(|| word.parse().ok().or(word.contains("1.#").then_some(0.0)))?
}

/// An object's numbers, in order.
pub(super) struct Values<'a> {
    object: &'a Object<'a>,
    rest: &'a [f64],
}

impl Values<'_> {
    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        Ok(self.take()?.map(|number| number as f32))
    }

    pub(super) fn matrix(&mut self) -> Result<Mat4> {
        Ok(Mat4::from_cols_array(&self.floats()?))
    }

    /// The number of one of `count` things.
    pub(super) fn index(&mut self, count: usize, what: &str) -> Result<usize> {
        let number = self.rest.first().copied().unwrap_or_default();
        let index = self.lenient_index(count)?;
        index.ok_or_else(|| self.object.error(format!("{what} {number} is asked for, but there are {count}")))
    }

    /// Like [`Values::index`], where one that is not there does no harm.
    pub(super) fn lenient_index(&mut self, count: usize) -> Result<Option<usize>> {
        let [number] = self.take()?;
        Ok(Some(number as usize).filter(|&index| index as f64 == number && index < count))
    }

    /// A count, and then that many items.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let [count] = self.take()?;
        if count.fract() != 0.0 || count < 0.0 {
            return Err(self.object.error(format!("expected a count, found {count}")));
        }
        (0..count as usize).map(|_| item(self)).collect()
    }

    pub(super) fn take<const N: usize>(&mut self) -> Result<[f64; N]> {
        let (numbers, rest) = self.rest.split_first_chunk().ok_or_else(|| self.object.error("numbers are missing"))?;
        self.rest = rest;
        Ok(*numbers)
    }
}
