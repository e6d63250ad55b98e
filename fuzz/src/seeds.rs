//! First inputs, taken from the repository's own files and tests.

use litrs::StringLit;
use proc_macro2::{TokenStream, TokenTree};
use test_support::{files_under, read, repository, write};

/// Puts seeds where `cargo fuzz run` looks for the target's corpus. libFuzzer reads it after a target's `init`.
pub fn plant(target: &str, seeds: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = repository("fuzz/corpus").join(target);
    for (index, seed) in seeds.into_iter().enumerate() {
        write(corpus.join(format!("seed-{index}")), seed);
    }
}

/// The contents of each test or example file whose path ends in `suffix`.
pub fn files(suffix: &str) -> Vec<Vec<u8>> {
    let folders = ["crates/contentkiln-dotnet/tests", "crates/contentkiln-fx/tests", "examples", "tests"];
    folders.iter().flat_map(|folder| files_under(&repository(folder), suffix)).map(read).collect()
}

/// The string literals of the Rust files in a folder of tests, where the samples of most text formats are.
pub fn literals(folder: &str) -> impl Iterator<Item = String> {
    let sources = files_under(&repository(folder), ".rs").into_iter().map(read);
    sources.flat_map(|source| strings_in(String::from_utf8(source).unwrap().parse().unwrap()))
}

fn strings_in(tokens: TokenStream) -> Vec<String> {
    let strings = |token| match token {
        TokenTree::Group(group) => strings_in(group.stream()),
        TokenTree::Literal(literal) => {
            StringLit::parse(literal.to_string()).iter().map(|string| string.value().to_owned()).collect()
        }
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(strings).collect()
}
