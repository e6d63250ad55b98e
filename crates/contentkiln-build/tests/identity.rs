//! The identity that the build script gives to the code.

#[allow(dead_code, reason = "its `main` is Cargo's to call")]
#[path = "../build.rs"]
mod script;

const WORKSPACE: &[(&str, &str)] = &[
    ("Cargo.lock", "png 0.18.1\n"),
    ("crates/contentkiln/src/xnb/writer.rs", "one\ntwo\n"),
    ("crates/contentkiln-fx/src/lib.rs", "three\n"),
    ("crates/contentkiln-build/Cargo.toml", "[package]\n"),
    ("crates/contentkiln-build/src/lib.rs", "four\n"),
];

fn identity(files: &[(&str, &str)]) -> u128 {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| test_support::write(root.path().join(name), text));
    let package = root.path().join("crates/contentkiln-build");
    script::identity(&package, &script::parts(&package)).unwrap()
}

#[test]
fn every_source_and_the_lock_file_count() {
    for (name, _) in WORKSPACE {
        assert_ne!(identity(&[WORKSPACE, &[(name, "fixed\n")]].concat()), identity(WORKSPACE), "{name}");
    }
}

#[test]
fn line_ends_order_tests_and_editors_files_do_not() {
    let other = [
        ("crates/contentkiln/src/xnb/writer.rs", "one\r\ntwo\r\n"),
        ("crates/contentkiln/src/.lib.rs.swp", ""),
        ("crates/contentkiln/tests/new.rs", ""),
        ("crates/contentkiln-cli/src/console.rs", ""),
    ];
    let files: Vec<_> = WORKSPACE.iter().rev().copied().chain(other).collect();
    assert_eq!(identity(&files), identity(WORKSPACE));
}

#[test]
fn a_packaged_crate_goes_by_its_own_files_wherever_it_is() {
    let packaged = |around: &[(&str, &str)], lock| {
        let own = [("crates/contentkiln-build/Cargo.toml.orig", ""), ("crates/contentkiln-build/Cargo.lock", lock)];
        identity(&[around, &own].concat())
    };
    assert_eq!(packaged(WORKSPACE, "1"), packaged(&WORKSPACE[3..], "1"));
    assert_ne!(packaged(WORKSPACE, "1"), packaged(WORKSPACE, "2"));
}

#[test]
fn no_crate_of_the_workspace_that_the_pipeline_links_is_left_out() {
    let package = test_support::repository("crates/contentkiln-build");
    let parts = script::parts(&package);
    let manifests = parts.iter().filter(|part| part.ends_with("Cargo.toml") && !part.starts_with("../.."));
    for manifest in manifests.map(|part| std::fs::read_to_string(package.join(part)).unwrap()) {
        let linked = manifest.lines().take_while(|line| *line != "[dev-dependencies]");
        for line in linked.filter(|line| line.starts_with("contentkiln")) {
            let name = line.split(['.', ' ']).next().unwrap();
            assert!(parts.contains(&format!("../{name}/src")), "{name}");
        }
    }
}
