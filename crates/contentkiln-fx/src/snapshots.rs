//! What each stage makes of a few effects, kept in `tests/snapshots` so that a change to the compiler shows as a
//! diff. `UPDATE_SNAPSHOTS=1 cargo test -p contentkiln-fx snapshots` writes them anew.

use std::path::Path;

use crate::capabilities::Capabilities;
use crate::diagnostic::Report;
use crate::{MemoryBudget, Options, Source, check, compile, ir, lower, preprocess, syntax};

const EFFECTS: [(&str, &str); 3] = [
    ("sprite", include_str!("../tests/fx/sprite.fx")),
    ("mesh", include_str!("../tests/snapshots/mesh.fx")),
    ("flow", include_str!("../tests/snapshots/flow.fx")),
];

fn assert_snapshots(extension: &str, make: impl Fn(Source) -> String) {
    for (name, text) in EFFECTS {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/snapshots/{name}.{extension}"));
        let made = make(Source::new("test.fx", text));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            test_support::write(&path, &made);
        }
        let kept = String::from_utf8(test_support::read(&path)).unwrap().replace('\r', "");
        assert!(made == kept, "{} is now:\n{made}", path.display());
    }
}

fn no_includes(_: &str, _: &Path) -> Result<Source, String> {
    Err("not found".into())
}

#[test]
fn intermediate_form() {
    assert_snapshots("ir", |source| {
        let mut report = Report::default();
        let tokens = preprocess::preprocess(source, &Options::default(), &mut no_includes, &mut report);
        let budget = MemoryBudget::default();
        let items = syntax::parse(tokens, budget, &mut report);
        let program = check::check(&items, budget, &mut report);
        let listing =
            |entry| ir::listing(&lower::lower(&program, entry, Capabilities::MODEL_4, &mut { budget }).unwrap());
        program.entries.iter().map(listing).collect::<Vec<_>>().join("\n")
    });
}

#[test]
fn glsl() {
    assert_snapshots("glsl", |source| {
        let effect = compile(source, &Options::default(), &mut no_includes).effect.unwrap();
        let effect = String::from_utf8_lossy(&effect);
        let shader = |(start, _)| &effect[start..start + effect[start..].find("\n}\n").unwrap() + 3];
        effect.match_indices("#ifdef GL_ES\nprecision").map(shader).collect::<Vec<_>>().join("\n")
    });
}
