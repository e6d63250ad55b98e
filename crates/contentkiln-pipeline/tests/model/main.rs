//! Models, levels and terrain, built as a project builds them.

mod animation;
mod collada;
mod extension;
mod formats;
mod glb;
mod golden;
mod level;
mod limits;
mod max3ds;
mod runtimes;
mod settings;
mod terrain;
mod text;
mod warnings;
mod whole;

use contentkiln::assets::{Material, Model};
use contentkiln::math::Vector3;
use contentkiln::{Asset, Document, xnb};
use contentkiln_pipeline::{Options, Outcome, Pipeline, Project, Report};
use tempfile::TempDir;

/// A project in a folder of its own, which starts as a copy of the golden models and the cases.
struct Scratch(TempDir, Options);

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        test_support::copy_folder(&test_support::golden("model"), folder.path());
        test_support::copy_folder(&test_support::case("model"), folder.path());
        Self(folder, Options::default())
    }

    fn read(&self, name: &str) -> Vec<u8> {
        test_support::read(self.0.path().join(name))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        test_support::write(self.0.path().join(name), contents);
        self
    }

    fn run(&self, project: &str) -> Report {
        Pipeline::default().build(&Project::open(self.0.path().join(project)).unwrap(), &self.1)
    }

    /// Builds files with these parameters. Both are parted by spaces.
    fn build(&self, files: &str, parameters: &str) -> Report {
        let parameters: String = parameters.split_whitespace().map(|one| format!("/processorParam:{one}\n")).collect();
        let items: String = files.split(' ').map(|file| format!("/build:{file}\n")).collect();
        self.write("Content.mgcb", format!("/outputDir:bin\n/platform:DesktopGL\n{parameters}{items}"))
            .run("Content.mgcb")
    }

    fn load<A: Asset>(&self, name: &str) -> A {
        xnb::from_bytes(&self.read(&format!("bin/{name}.xnb"))).unwrap()
    }

    /// The model of a build that must succeed.
    fn model(&self, file: &str, parameters: &str) -> Document<Model> {
        let report = self.build(file, parameters);
        assert!(report.is_success(), "{}", messages(&report));
        self.load(file.rsplit_once('.').unwrap().0)
    }

    /// Everything that a build that must fail says.
    fn failure(&self, file: &str, parameters: &str) -> String {
        let report = self.build(file, parameters);
        assert!(!report.is_success(), "{file} was built");
        messages(&report)
    }
}

fn messages(report: &Report) -> String {
    report.diagnostics().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

/// The code of each message of a build that must succeed.
fn codes(report: &Report) -> Vec<String> {
    assert!(report.is_success(), "{}", messages(report));
    report.diagnostics().map(|diagnostic| diagnostic.code().to_owned()).collect()
}

/// `text` with `old` replaced, which must be in it.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert_contains(text, old);
    text.replacen(old, new, 1)
}

fn stride(model: &Document<Model>) -> u32 {
    model.geometry(&model.meshes[0], &model.meshes[0].parts[0]).unwrap().declaration().stride
}

fn rebuilt(report: &Report) -> Vec<&str> {
    assert!(report.is_success(), "{}", messages(report));
    let built = report.items.iter().filter(|item| item.outcome == Outcome::Built);
    built.map(|item| item.name.trim_end_matches(".xnb")).collect()
}

/// The corners of every triangle, in the space of the whole model.
fn corners(model: &Document<Model>) -> Vec<Vector3> {
    let transforms = model.absolute_transforms();
    let mut corners = Vec::new();
    for mesh in &model.meshes {
        for geometry in mesh.parts.iter().map(|part| model.geometry(mesh, part).unwrap()) {
            let (positions, world) = (geometry.positions(), transforms[mesh.bone as usize]);
            corners.extend(geometry.indices().iter().map(|&index| world.transform_point(positions[index as usize])));
        }
    }
    corners
}

fn first_material(model: &Document<Model>) -> &Material {
    &model.objects[model.meshes[0].parts[0].material.unwrap()]
}

#[track_caller]
fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in: {text}");
}
