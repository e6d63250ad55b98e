//! XML items over a game's assemblies, through whole builds.

use std::path::{Path, PathBuf};

use contentkiln::xnb::{Compression, Container, Runtime};
use contentkiln_pipeline::{Options, Outcome, Pipeline, Project, Report};
use tempfile::TempDir;
use test_support::{case, copy_folder, files_under, golden, read, repository, write};

fn build(folder: &Path, options: &Options) -> Report {
    Pipeline::default().build(&Project::open(folder.join("Content.mgcb")).unwrap(), options)
}

fn copy_of_golden() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&golden("xml"), folder.path());
    folder
}

fn quest(path: &str) -> PathBuf {
    repository("crates/contentkiln-dotnet/tests/quest").join(path)
}

/// A project of these references and items, each item given by its name and its `<Asset>`.
fn project(references: &[&str], items: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut lines = "/outputDir:bin\n/platform:DesktopGL\n/profile:Reach\n".to_owned();
    lines.extend(references.iter().map(|reference| format!("/reference:{reference}\n")));
    for (name, asset) in items {
        write(folder.path().join(format!("{name}.xml")), format!("<XnaContent>\n{asset}</XnaContent>"));
        lines += &format!("/build:{name}.xml\n");
    }
    write(folder.path().join("Content.mgcb"), lines);
    folder
}

fn names(report: &Report, outcome: Outcome) -> Vec<&str> {
    let items = report.items.iter().filter(|item| item.outcome == outcome);
    let mut names: Vec<_> = items.map(|item| item.name.trim_end_matches(".xnb")).collect();
    names.sort_unstable();
    names
}

fn words(report: &Report) -> String {
    report.diagnostics().map(|found| format!("{}; {}\n", found.message(), found.hint().unwrap_or_default())).collect()
}

const NUMBER: (&str, &str) = ("number", r#"<Asset Type="int">1</Asset>"#);
const FLEE: (&str, &str) = ("flee", r#"<Asset Type="GameLib.Flee" />"#);

#[test]
fn every_golden_project_builds_monogames_bytes() {
    let root = copy_of_golden();
    for name in ["", "android", "compressed", "desktopgl_hidef", "windows_hidef", "windows_reach"] {
        let folder = root.path().join(name);
        let report = build(&folder, &Options::default());
        assert!(report.is_success(), "{}", words(&report));
        let expected = files_under(&folder.join("expected"), ".xnb");
        assert_eq!(expected.len(), report.count(Outcome::Built));
        for file in expected {
            let ours = read(folder.join("bin").join(file.strip_prefix(folder.join("expected")).unwrap()));
            let theirs = read(&file);
            let is_same = match name {
                "compressed" => Container::open(&ours).unwrap().payload == Container::open(&theirs).unwrap().payload,
                _ => ours == theirs,
            };
            assert!(is_same, "{}", file.display());
        }
    }
}

#[test]
fn a_changed_assembly_rebuilds_the_items_that_use_it_and_no_others() {
    let tag = ("tag", r#"<Asset Type="Quest.Core.Tag"><Name /></Asset>"#);
    let item = ("item", r#"<Asset Type="Quest.Item"><Id /></Asset>"#);
    let folder = project(&["lib\\Quest.dll", "GameLib.dll"], &[NUMBER, FLEE, tag, item]);
    let at = |path: &str| folder.path().join(path);
    copy_folder(&quest("release"), &at("lib"));
    write(at("GameLib.dll"), read(golden("xml/GameLib.dll")));
    let rebuilt = || names(&build(folder.path(), &Options::default()), Outcome::Built).join(" ");
    assert_eq!(rebuilt(), "flee item number tag");
    assert_eq!(rebuilt(), "");
    write(at("lib/Quest.dll"), read(quest("debug/Quest.dll")));
    assert_eq!(rebuilt(), "item");
    write(at("lib/Quest.Core.dll"), read(quest("debug/Quest.Core.dll")));
    assert_eq!(rebuilt(), "item tag");
}

#[test]
fn a_bad_reference_fails_only_the_items_that_need_a_type() {
    let whole = read(golden("xml/GameLib.dll"));
    let folder = project(&["GameLib.dll"], &[NUMBER, FLEE]);
    for (bytes, cause) in [
        (None, "cannot read the assembly"),
        (Some(&b"text"[..]), "is not a .NET assembly"),
        (Some(&whole[..whole.len() / 2]), "is damaged or cut short"),
    ] {
        bytes.inspect(|bytes| write(folder.path().join("GameLib.dll"), bytes));
        let report = build(folder.path(), &Options::default());
        assert_eq!(names(&report, Outcome::Failed), ["flee"]);
        assert!(words(&report).contains(cause) && words(&report).contains("GameLib.dll"), "{}", words(&report));
    }

    let mut options = Options::default();
    options.references.push(quest("release/Quest.dll"));
    write(folder.path().join("flee.xml"), read(quest("content/keep.xml")));
    let report = build(folder.path(), &options);
    assert!(report.is_success() && words(&report).contains("is damaged or cut short"), "{}", words(&report));
}

#[test]
fn a_type_with_no_assembly_is_named_with_its_file_and_line() {
    let item = ("custom", r#"<Asset Type="Demo.Item"><Name>Sword</Name><Price>12</Price></Asset>"#);
    let folder = project(&[], &[item]);
    let report = build(folder.path(), &Options::default());
    let error = report.diagnostics().next().unwrap();
    assert!(error.file().unwrap().ends_with("custom.xml"));
    assert_eq!(error.location(), Some(contentkiln::Location::Text { line: 2, column: 1 }));
    assert!(words(&report).starts_with("unknown type `Demo.Item`; name the assembly"), "{}", words(&report));

    let mut options = Options::default();
    options.references.push(repository("crates/contentkiln-dotnet/tests/legacy/Legacy.dll"));
    assert!(build(folder.path(), &options).is_success());
    let body = b"\x01\x02\x05Sword\x0C\0\0\0";
    assert!(read(case("custom.xnb")).ends_with(body) && read(folder.path().join("bin/custom.xnb")).ends_with(body));
}

#[test]
fn what_needs_dotnet_is_left_to_mgcb() {
    let custom = ("custom", r#"<Asset Type="Quest.Faults.Custom"><Value>1</Value></Asset>"#);
    let endless = ("endless", r#"<Asset Type="Quest.Faults.Endless"><Count>1</Count></Asset>"#);
    let folder = project(&[quest("release/Quest.dll").to_str().unwrap()], &[custom, endless, NUMBER]);
    let report = build(folder.path(), &Options::default());
    assert_eq!(names(&report, Outcome::Failed), ["custom", "endless"]);
    let left = report.diagnostics().filter(|error| error.needs_mgcb());
    assert_eq!(left.map(|error| error.file().unwrap().file_name().unwrap()).collect::<Vec<_>>(), ["custom.xml"]);
}

#[test]
fn an_external_reference_is_stored_relative_to_its_asset() {
    let sign = |path: &str| {
        format!(
            r##"<Asset Type="GameLib.SignContent"><Caption /><Picture /><SamePicture />
            <Pest><Reference>#a</Reference></Pest></Asset><ExternalReferences>
            <ExternalReference ID="#a" TargetType="GameLib.Flee">{path}</ExternalReference></ExternalReferences>"##
        )
    };
    let items = [("signs/good", &*sign(r"..\Bin\pests\flee.xnb")), ("outside", &*sign("pests/flee.xnb"))];
    let folder = project(&[golden("xml/GameLib.dll").to_str().unwrap()], &items);
    let mut options = Options::default();
    options.output_dir = Some(folder.path().join("elsewhere"));
    let report = build(folder.path(), &options);
    assert!(read(folder.path().join("elsewhere/signs/good.xnb")).ends_with(b"\x0D../pests/flee"));
    assert_eq!(
        words(&report),
        "in Pest: `pests/flee.xnb` is not in the output folder; from this file, the way there is `bin`\n"
    );
}

#[test]
fn fna_gets_the_compression_and_names_that_it_reads() {
    let root = copy_of_golden();
    let mut options = Options::default();
    options.runtime = Some(Runtime::Fna);
    assert!(build(&root.path().join("compressed"), &options).is_success());
    let file = read(root.path().join("compressed/bin/dog.xnb"));
    let container = Container::open(&file).unwrap();
    assert_eq!(container.target.compression, Compression::Lzx);
    let readers = container.readers().unwrap();
    assert!(readers.iter().any(|reader| reader.name.contains("Color, Microsoft.Xna.Framework, Version=4.0.0.0")));
}
