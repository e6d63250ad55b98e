//! Other people's projects, read where they are.

use contentkiln::xnb::Container;
use contentkiln_pipeline::Project;
use test_support::{corpus, files_under, has_program};

use crate::common::{Run, Scratch};

fn build(scratch: &Scratch, project: &str) -> Run {
    let project = corpus(&format!("projects/{project}"));
    let options = ["--platform", "DesktopGL", "--out", "bin", "--obj", "obj", "--message-format", "msbuild"];
    scratch.run(&[&["build", project.to_str().unwrap()], &options[..]].concat())
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_project_file_is_understood() {
    let folder = corpus("mgcb");
    let files = files_under(&folder, ".mgcb");
    for file in &files {
        let project = Project::open(file).unwrap();
        assert!(project.problems().iter().all(|problem| !problem.is_error()), "{:?}", project.problems());
    }
    assert_eq!(files.len(), 36);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn platformer_builds_whole_and_alike_from_both_of_its_projects() {
    let (from_mgcb, from_xna) = (Scratch::new(), Scratch::new());
    if !has_program("ffmpeg") {
        return;
    }
    let run = build(&from_mgcb, "Platformer2D/Content/Platformer2D.mgcb");
    run.expect(0, &["50 built"]);
    build(&from_xna, "Platformer2D/Content/Platformer2D.contentproj").expect(0, &["50 built"]);
    assert_eq!(from_mgcb.list("bin"), from_xna.list("bin"));
    for (name, file) in from_mgcb.contents("bin").iter().filter(|(name, _)| name.ends_with(".xnb")) {
        assert!(Container::open(file).is_ok_and(|container| container.readers().is_ok()), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_textures_and_sounds_of_old_xna_projects_build() {
    for (project, least) in
        [("Infiniminer/Content", 109), ("Particle3D/Content/Particle3DSampleContent.contentproj", 3)]
    {
        let scratch = Scratch::new();
        let run = build(&scratch, project);
        let is_about = |line: &&str| [".png", ".bmp", ".wav"].iter().any(|extension| line.contains(extension));
        assert_eq!(run.err.lines().filter(|line| line.contains(": error")).find(is_about), None);
        assert!(scratch.list("bin").len() >= least, "{project}");
    }
}
