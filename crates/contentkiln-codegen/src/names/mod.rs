//! A constant for each asset, so that a compiler finds a misspelt name or a wrong type.

mod csharp;
mod rust;

use std::collections::{BTreeMap, HashMap};

use contentkiln::Error;
use unicode_normalization::UnicodeNormalization;

pub use csharp::csharp_names;
pub use rust::rust_names;

/// Something to name. `T` is how the language's types are given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedAsset<T> {
    /// What a game loads it by, with `/` between folders.
    pub name: String,
    /// Without one, its constant is plain text.
    pub ty: Option<T>,
    /// The names of an effect's parameters.
    pub parameters: Vec<String>,
}

impl<T> NamedAsset<T> {
    /// An asset with no parameters.
    pub fn new(name: impl Into<String>, ty: Option<T>) -> Self {
        Self { name: name.into(), ty, parameters: Vec::new() }
    }
}

/// Folders whose names give one identifier are one.
struct Folder<'a, T> {
    folders: BTreeMap<String, Self>,
    /// By name, so that the project's order does not decide who wins a clash.
    assets: BTreeMap<&'a str, &'a NamedAsset<T>>,
}

impl<'a, T> Folder<'a, T> {
    fn empty() -> Self {
        Self { folders: BTreeMap::new(), assets: BTreeMap::new() }
    }

    fn of(assets: &'a [NamedAsset<T>], identifier: fn(&str) -> String) -> Self {
        let mut root = Self::empty();
        for asset in assets {
            let mut folder = &mut root;
            let path = asset.name.rsplit_once('/').map_or("", |(path, _)| path);
            for part in path.split('/').filter(|part| !matches!(*part, "" | "." | "..")) {
                folder = folder.folders.entry(identifier(part)).or_insert_with(Self::empty);
            }
            folder.assets.insert(&asset.name, asset);
        }
        root
    }
}

fn file_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The runs of letters and digits in `text`, of which there is at least one.
fn words(text: &str) -> Vec<String> {
    // A Mac may hand out an accent apart from its letter, and nobody types `Ⅷ` or `²` in code.
    let text: String = text.nfkc().collect();
    let is_part = |mark: char| mark.is_alphanumeric() && unicode_ident::is_xid_continue(mark);
    let words: Vec<_> = text.split(|mark| !is_part(mark)).filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if words.is_empty() { vec!["unnamed".to_owned()] } else { words }
}

/// The identifiers of one class or module, each with the name that it stands for.
#[derive(Default)]
struct Scope(HashMap<String, String>);

impl Scope {
    /// Gives `name` the identifier that it wants, or else that with `_2`, `_3` and so on.
    fn claim(&mut self, name: &str, wanted: &str, clashes: &mut Vec<Error>) -> String {
        let (mut given, mut count) = (wanted.to_owned(), 1);
        while self.0.contains_key(&given) {
            count += 1;
            given = format!("{wanted}_{count}");
        }
        if let Some(other) = self.0.get(wanted) {
            let clash = Error::new(format!("`{name}` is called `{given}`, since `{other}` is `{wanted}`"));
            clashes.push(clash.into_warning().with_code("names-clash").with_hint("rename one of them"));
        }
        self.0.insert(given.clone(), name.to_owned());
        given
    }
}
