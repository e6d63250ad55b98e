//! The brackets of JSON or RON that may be half typed, and the word or string that the cursor is in.

use crate::text::{Span, behind, run_from, touches};

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Mark(char),
    Word,
    String,
}

/// The span of a string is inside its quotes.
type Token = (Sort, Span);

/// The way from a bracket to a value in it.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A pair of brackets. The first of all stands for the file, and holds its one value.
pub(super) struct Group<'a> {
    pub(super) bracket: char,
    /// The group around it, and the way from there.
    pub(super) parent: Option<(usize, Step<'a>)>,
    pub(super) type_name: Option<&'a str>,
    /// Its keys, but for the one that the cursor is in.
    pub(super) keys: Vec<&'a str>,
    /// The key whose value comes next.
    key: Option<&'a str>,
    commas: usize,
}

impl<'a> Group<'a> {
    fn new(bracket: char, parent: Option<(usize, Step<'a>)>, type_name: Option<&'a str>) -> Self {
        Self { bracket, parent, type_name, keys: Vec::new(), key: None, commas: 0 }
    }

    fn take_step(&mut self) -> Step<'a> {
        self.key.take().map_or(Step::Index(self.commas), Step::Key)
    }
}

pub(super) struct Spot<'a> {
    pub(super) group: usize,
    /// `None` for a key that has its colon.
    pub(super) step: Option<Step<'a>>,
    pub(super) span: Span,
    pub(super) is_quoted: bool,
}

pub(super) struct Outline<'a> {
    pub(super) groups: Vec<Group<'a>>,
    /// `None` in a comment.
    pub(super) spot: Option<Spot<'a>>,
    /// The value of each `$id`.
    pub(super) ids: Vec<Span>,
}

impl<'a> Outline<'a> {
    pub(super) fn read(text: &'a str, offset: usize) -> Self {
        let mut outline = Self { groups: vec![Group::new('[', None, None)], spot: None, ids: Vec::new() };
        let tokens = tokens(text, offset);
        let (mut current, mut name) = (0, None);
        for (at, (sort, span)) in tokens.iter().enumerate().skip(outline.header(text, &tokens, offset)) {
            let (group, next) = (&mut outline.groups[current], tokens.get(at + 1).map(|(sort, _)| *sort));
            match *sort {
                Sort::Mark(bracket @ ('{' | '[' | '(')) => {
                    let parent = Some((current, group.take_step()));
                    current = outline.groups.len();
                    outline.groups.push(Group::new(bracket, parent, name.take()));
                }
                Sort::Mark('}' | ']' | ')') => current = group.parent.map_or(0, |(parent, _)| parent),
                Sort::Mark(',') => (group.key, group.commas) = (None, group.commas + 1),
                Sort::Mark(_) => {}
                Sort::Word | Sort::String => {
                    let (word, is_here) = (&text[span.clone()], touches(span, offset));
                    let step = if next == Some(Sort::Mark(':')) {
                        group.key = Some(word);
                        group.keys.extend(Some(word).filter(|_| !is_here));
                        None
                    } else if next == Some(Sort::Mark('(')) && *sort == Sort::Word {
                        name = Some(word);
                        Some(group.key.map_or(Step::Index(group.commas), Step::Key))
                    } else {
                        Some(group.take_step())
                    };
                    match step {
                        Some(Step::Key("$kiln" | "$type")) => group.type_name = Some(word),
                        Some(Step::Key("$id")) => outline.ids.push(span.clone()),
                        _ => {}
                    }
                    if is_here {
                        let is_quoted = *sort == Sort::String;
                        outline.spot = Some(Spot { group: current, step, span: span.clone(), is_quoted });
                    }
                }
            }
        }
        outline
    }

    /// Reads RON's `#![…]` lines, and gives how many tokens they have.
    fn header(&mut self, text: &'a str, tokens: &[Token], offset: usize) -> usize {
        let mut taken = 0;
        while let [(Sort::Mark('#'), _), rest @ ..] = &tokens[taken..] {
            let line = rest.split(|(sort, _)| *sort == Sort::Mark(']')).next().unwrap_or_default();
            if let Some((_, name)) = line.iter().find(|(sort, _)| *sort == Sort::String) {
                self.groups[0].type_name = Some(&text[name.clone()]);
                if touches(name, offset) {
                    self.spot =
                        Some(Spot { group: 0, step: Some(Step::Key("$kiln")), span: name.clone(), is_quoted: true });
                }
            }
            taken = (taken + line.len() + 2).min(tokens.len());
        }
        taken
    }
}

/// If the cursor is between tokens, there is an empty word at its place.
fn tokens(text: &str, offset: usize) -> Vec<Token> {
    let is_word = |character: char| character.is_alphanumeric() || "_$.+-".contains(character);
    let (mut tokens, mut at, mut has_place) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (token, end) = match first {
            '/' if rest.starts_with("//") => (None, behind(text, at, "\n")),
            '/' if rest.starts_with("/*") => (None, behind(text, at + 2, "*/")),
            '"' | '\'' => {
                let inside = string(text, at + 1, first, offset);
                let end = inside.end + usize::from(text[inside.end..].starts_with(first));
                (Some((Sort::String, inside)), end)
            }
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => {
                let hashes = run_from(text, at + 1, |character| character == '#');
                let end = behind(text, hashes.end + 1, &format!("\"{}", &text[hashes.clone()]));
                (Some((Sort::String, hashes.end + 1..hashes.end + 1)), end)
            }
            _ if is_word(first) => {
                let word = run_from(text, at, is_word);
                (Some((Sort::Word, word.clone())), word.end)
            }
            _ if first.is_whitespace() || first == '\u{FEFF}' => (None, at + first.len_utf8()),
            _ => (Some((Sort::Mark(first), at..at)), at + first.len_utf8()),
        };
        has_place |= match &token {
            Some((Sort::Word, _)) => touches(&(at..end), offset),
            Some((Sort::String, _)) => at < offset && offset <= end,
            _ => at < offset && offset < end,
        };
        tokens.extend(token);
        at = end;
    }
    if !has_place {
        tokens.insert(tokens.partition_point(|(_, span)| span.start < offset), (Sort::Word, offset..offset));
    }
    tokens
}

/// One that is not closed on its line ends at the cursor, if that is in it.
fn string(text: &str, start: usize, quote: char, offset: usize) -> Span {
    let mut is_escaped = false;
    let mut characters = text[start..].char_indices();
    let stop = characters.find(|&(_, character)| {
        let stops = matches!(character, '\r' | '\n') || character == quote && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        stops
    });
    let inside = start..stop.map_or(text.len(), |(at, _)| start + at);
    if !text[inside.end..].starts_with(quote) && touches(&inside, offset) { start..offset } else { inside }
}
