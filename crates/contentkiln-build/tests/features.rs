//! A build with no feature on. `cargo test --package contentkiln-build --test features` runs it.
#![cfg(not(any(feature = "texture", feature = "audio")))]

use contentkiln_build::{Options, Pipeline, Project};

/// The names of the outputs, and the errors.
fn build(files: &[(&str, &str)]) -> (Vec<String>, String) {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| test_support::write(root.path().join("content").join(name), text));
    let mut options = Options::default();
    options.output_dir = Some(root.path().join("out"));
    let report = Pipeline::default().build(&Project::open(root.path().join("content")).unwrap(), &options);
    let outputs = root.path().join("out").read_dir().into_iter().flatten();
    let names = outputs.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let errors = report.diagnostics().filter(|it| it.is_error()).map(ToString::to_string);
    (names.filter(|name| name.ends_with(".xnb")).collect(), errors.collect())
}

#[test]
fn data_is_built_and_each_other_file_names_its_feature() {
    let xml = r#"<XnaContent><Asset Type="int">7</Asset></XnaContent>"#;
    let (outputs, errors) = build(&[("seven.xml", xml), ("hero.png", "picture"), ("jump.wav", "sound")]);
    assert_eq!(outputs, ["seven.xnb"]);
    assert!(errors.contains("the feature `texture`") && errors.contains("the feature `audio`"), "{errors}");
}

#[test]
fn a_project_that_names_a_missing_importer_hears_of_the_features() {
    let (_, errors) = build(&[("game.mgcb", "/importer:WavImporter\n/build:jump.wav"), ("jump.wav", "sound")]);
    assert!(errors.contains("unknown importer `WavImporter`") && errors.contains("off: font, audio"), "{errors}");
}
