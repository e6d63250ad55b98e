use super::{Span, is_blank};

/// The game reads no more than this many words from a line.
pub(crate) const MAX_TOKENS: usize = 100;

/// How a row is cut into arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// At any run of spaces, tabs, `,`, `:` and `|`.
    Words,
    /// At any run of commas and spaces.
    CommasAndSpaces,
    /// At any run of commas.
    Commas,
    /// At each comma, so an item can be empty.
    EachComma,
    /// Not at all: the line is one argument.
    Whole,
    /// As in an add-on part: at spaces, tabs and commas outside quotes, up to a comment.
    Quoted,
}

#[inline]
pub(crate) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b':' | b'|')
}

/// A cursor over the arguments of one line.
#[derive(Clone, Debug)]
pub(crate) struct Tokens<'a> {
    /// The file, up to the end of the line.
    pub(crate) source: &'a [u8],
    pub(crate) split: Split,
    at: usize,
    allowed: usize,
}

impl<'a> Tokens<'a> {
    #[inline]
    pub(crate) fn new(source: &'a [u8], span: Span, split: Split, follows_keyword: bool) -> Self {
        let allowed = if split == Split::Words { MAX_TOKENS - usize::from(follows_keyword) } else { usize::MAX };
        Self { source: &source[..span.end], split, at: span.start, allowed }
    }

    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    /// Makes the rest of the line unreadable.
    pub(crate) fn finish(&mut self) {
        self.allowed = 0;
    }

    pub(crate) fn hit_limit(&self) -> bool {
        self.allowed == 0 && self.source.iter().skip(self.at).any(|&byte| !is_separator(byte))
    }

    #[inline]
    pub(crate) fn has_more(&mut self) -> bool {
        if self.split != Split::Words {
            return self.clone().next().is_some();
        }
        self.skip_while(is_separator);
        self.allowed > 0 && self.at < self.source.len()
    }

    /// Everything from the next token on.
    pub(crate) fn rest(&mut self) -> Option<Span> {
        let start = self.next()?.start;
        self.at = self.source.len();
        Some(start..start + self.source[start..].trim_ascii_end().len())
    }

    #[inline]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        let mut at = start;
        while at < self.source.len() && skips(self.source[at]) {
            at += 1;
        }
        self.at = at;
        start..at
    }

    #[inline]
    fn between(&mut self, separates: impl Fn(u8) -> bool) -> Option<Span> {
        self.skip_while(&separates);
        Some(self.skip_while(|byte| !separates(byte))).filter(|span| !span.is_empty())
    }

    fn trimmed(&self, span: Span) -> Span {
        let text = self.source[span.clone()].trim_ascii_start();
        let start = span.end - text.len();
        start..start + text.trim_ascii_end().len()
    }

    fn quoted(&mut self) -> Option<Span> {
        let separates = |byte| is_blank(byte) || byte == b',';
        let start = self.skip_while(separates).end;
        match self.source[start..] {
            [] | [b';', ..] | [b'/', b'/', ..] => return None,
            [b'"', ..] => {
                self.at += 1;
                self.at = (self.skip_while(|byte| byte != b'"').end + 1).min(self.source.len());
            }
            _ => _ = self.skip_while(|byte| !separates(byte) && byte != b';'),
        }
        Some(start..self.at)
    }

    fn next_uncommon(&mut self) -> Option<Span> {
        match self.split {
            Split::Words => self.between(is_separator),
            Split::CommasAndSpaces => self.between(|byte| matches!(byte, b',' | b' ')).map(|span| self.trimmed(span)),
            Split::Commas => self.between(|byte| byte == b',').map(|span| self.trimmed(span)),
            Split::EachComma if self.at > self.source.len() => None,
            Split::EachComma => {
                let item = self.skip_while(|byte| byte != b',');
                self.at += 1;
                Some(self.trimmed(item))
            }
            Split::Whole => self.between(|_| false),
            Split::Quoted => self.quoted(),
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        self.allowed = self.allowed.checked_sub(1)?;
        if self.split == Split::Words { self.between(is_separator) } else { self.next_uncommon() }
    }
}
