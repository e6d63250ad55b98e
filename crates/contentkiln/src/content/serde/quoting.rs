//! Refusing a value that JSON's quotes would change.
//!
//! A key or a float that is not finite is a string in JSON, and `Some(None)` gets a wrapper. A type that asks for what
//! it wrote gets that back. An untagged or flattened one takes what it finds, and so fails or picks another variant.

use std::collections::HashSet;

use super::{Serializable, de, ser};
use crate::notation::{SOME, Term, TermForm as Form};
use crate::{Error, Result};

const HINT: &str = "in an untagged or flattened part, keys must be strings and floats finite";

pub(super) fn check<T: Serializable>(term: &Term) -> Result<()> {
    let quoted = quoted_words(term);
    if quoted.is_empty() {
        return Ok(());
    }
    let copy = de::from_json::<T>(&term.clone().into_json()).and_then(|(value, _)| ser::to_term(&value));
    let cause = match copy {
        Ok(copy) if count_strings(&copy, &quoted) <= count_strings(term, &quoted) => return Ok(()),
        Ok(_) => "a part of it would come back as a string".to_owned(),
        Err(failure) => failure.to_string(),
    };
    Err(Error::new(format!("this value would not load again: {cause}")).with_hint(HINT))
}

/// The strings that stand in JSON for something else.
fn quoted_words(term: &Term) -> HashSet<String> {
    let mut words = HashSet::new();
    for_each_part(term, &mut |form| match form {
        Form::Literal(word) if matches!(word.as_str(), "NaN" | "inf" | "-inf") => _ = words.insert(word.clone()),
        Form::Some(inner) if matches!(inner.form, Form::Null) => _ = words.insert(SOME.to_owned()),
        Form::Map(entries) => {
            // A key that is no word makes its map a list of pairs, which must be tried too.
            let keys = entries.iter().filter(|(key, _)| !matches!(key.form, Form::Text(_) | Form::Name(_)));
            words.extend(keys.map(|(key, _)| key.scalar().unwrap_or(SOME).to_owned()));
        }
        _ => {}
    });
    words
}

fn count_strings(term: &Term, words: &HashSet<String>) -> usize {
    let mut count = 0;
    for_each_part(term, &mut |form| count += usize::from(matches!(form, Form::Text(text) if words.contains(text))));
    count
}

fn for_each_part(term: &Term, visit: &mut dyn FnMut(&Form)) {
    visit(&term.form);
    match &term.form {
        Form::Named(_, inner) | Form::Some(inner) => for_each_part(inner, visit),
        Form::List(items) | Form::Tuple(items) => items.iter().for_each(|item| for_each_part(item, visit)),
        Form::Map(entries) | Form::Struct(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| for_each_part(part, visit));
        }
        Form::Null | Form::Literal(_) | Form::Text(_) | Form::Name(_) => {}
    }
}
