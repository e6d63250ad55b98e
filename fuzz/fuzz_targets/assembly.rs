//! .NET assemblies: their metadata, the constructors that are run for defaults, and the scan for `Load` calls.
//!
//! An input is an assembly, and then one byte that picks what is built over it.
#![no_main]

use std::sync::{Arc, LazyLock};

use contentkiln::convert::Source;
use contentkiln::schema::TypeSource;
use contentkiln_dotnet::Assemblies;
use contentkiln_fuzz::{game, scratch, seeds};
use test_support::{read, repository};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| {
    if let Some((&choice, file)) = input.split_last()
        && let Some(assemblies) = load(file)
        && let Some(document) = documents(&assemblies).get(usize::from(choice))
    {
        _ = game::build(Source::Xml(document), &assemblies);
        if choice == 0 {
            assemblies.scan_loads(&assemblies.files().map(Into::into).collect::<Vec<_>>());
        }
    }
});

fn plant() {
    scratch::write("Quest.Core.dll", read(repository("crates/contentkiln-dotnet/tests/quest/release/Quest.Core.dll")));
    let with_each_choice = |file: Vec<u8>| {
        let count = documents(&load(&file).unwrap()).len();
        (0..=u8::MAX).take(count).map(move |choice| [&file[..], &[choice]].concat())
    };
    seeds::plant("assembly", seeds::files(".dll").into_iter().flat_map(with_each_choice));
}

fn load(file: &[u8]) -> Option<Arc<Assemblies>> {
    Assemblies::load([scratch::write("Game.dll", file)]).ok().map(Arc::new)
}

/// For each type, a sample that is of that type, or else a document that leaves all to its constructor.
fn documents(assemblies: &Assemblies) -> Vec<String> {
    static SAMPLES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        let with_type = |text: String| Some((text.split_once("Type=\"")?.1.split(['"', '[']).next()?.to_owned(), text));
        seeds::files(".xml").into_iter().filter_map(|file| with_type(String::from_utf8(file).ok()?)).collect()
    });
    let document = |name: String| match SAMPLES.iter().find(|(ty, _)| *ty == name) {
        Some((_, sample)) => sample.clone(),
        None => format!("<XnaContent><Asset Type=\"{name}\"></Asset></XnaContent>"),
    };
    assemblies.names().into_iter().map(document).collect()
}
