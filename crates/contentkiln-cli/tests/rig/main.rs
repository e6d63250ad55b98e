//! `kiln rig`, and vehicles in a build, through the real command.

mod mods;

use std::process::Command;

use contentkiln_rig::Vehicle;
use serde_json::{Value, json};
use tempfile::TempDir;

const CART: &str =
    "Cart\nglobals\n900,50\nnodes\n0,0,0,0\n1,0.1,0,0\n2,0,10,0\nbeams\n0,1\n1,2\nsubmesh\ncab\n0,1,2\nend\n";

struct Folder(TempDir);

impl Folder {
    fn with_cart(source: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        test_support::write(folder.0.path().join("mod/cart.truck"), source);
        folder
    }

    /// Runs `kiln`, checks its exit status, and gives its standard output and standard error.
    #[track_caller]
    fn kiln(&self, arguments: &str, status: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kiln"));
        let output = command.current_dir(self.0.path().join("mod")).args(arguments.split(' ')).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{streams:?}");
        streams
    }

    fn read(&self, name: &str) -> Vec<u8> {
        test_support::read(self.0.path().join("mod").join(name))
    }
}

#[test]
fn check_points_at_the_token_and_goes_on_past_a_bad_file() {
    let folder = Folder::with_cart(&CART.replace("1,2\ns", "1,27\ns"));
    let [summary, report] = folder.kiln("rig check missing.truck cart.truck", 1);
    assert!(report.contains("missing.truck") && report.contains("cart.truck:10:3"), "{report}");
    assert_eq!(summary, "cart.truck: 1 error, 1 warning\n");
}

#[test]
fn fix_changes_the_meaning_only_when_asked() {
    let folder = Folder::with_cart(&CART.replace("0,1\n1,2\n", "0,1 ;top\n1,2 ;rear\n"));
    folder.kiln("rig check cart.truck --fix", 0);
    assert_eq!(folder.read("cart.truck"), CART.replace("0,1\n1,2\n", ";top\n0,1\n1,2 ;rear\n").as_bytes());
    assert_eq!(folder.kiln("rig check cart.truck --fix-all", 0)[0], "cart.truck: 0 errors, 0 warnings, 1 fixed\n");
}

#[test]
fn stats_count_parts() {
    let stats: Value =
        serde_json::from_str(&Folder::with_cart(CART).kiln("rig stats cart.truck --json", 0)[0]).unwrap();
    assert_eq!(stats["counts"], json!({"beams": 2, "cab": 1, "globals": 1, "nodes": 3, "submesh": 1}));
}

#[test]
fn fmt_writes_only_where_it_is_told() {
    let folder = Folder::with_cart(CART);
    folder.kiln("rig fmt cart.truck --check", 1);
    folder.kiln("rig fmt cart.truck cart.truck --out neat.truck", 2);
    folder.kiln("rig fmt cart.truck --out neat.truck", 0);
    assert_eq!(folder.read("cart.truck"), CART.as_bytes());
    folder.kiln("rig fmt cart.truck", 0);
    folder.kiln("rig fmt cart.truck --check", 0);
    assert_eq!(folder.read("cart.truck"), folder.read("neat.truck"));
}

#[test]
fn edits_are_all_or_nothing() {
    let folder = Folder::with_cart(CART);
    folder.kiln("rig set cart.truck globals.dry_mass=1200 globals.load_mass=much", 1);
    folder.kiln("rig set cart.truck globals.dry_mass", 2);
    folder.kiln("rig rename-node cart.truck 2 beams", 1);
    assert_eq!(folder.read("cart.truck"), CART.as_bytes());
    folder.kiln("rig set cart.truck globals.dry_mass=1200", 0);
    folder.kiln("rig rename-node cart.truck 2 top --out named.truck", 0);
    let expected = CART.replace("900", "1200").replace("\n2,", "\nnodes2\ntop,").replace(",2\n", ",top\n");
    assert_eq!(folder.read("named.truck"), expected.as_bytes());
}

#[test]
fn export_writes_json_and_a_model() {
    let folder = Folder::with_cart(CART);
    folder.kiln("rig export cart.truck --out cart.obj", 2);
    folder.kiln("rig export cart.truck --out cart.json", 0);
    let data: Value = serde_json::from_slice(&folder.read("cart.json")).unwrap();
    assert_eq!(data["nodes"][1]["position"], json!([0.1, 0.0, 0.0]));
    assert_eq!(data["rows"][0]["fields"], json!({"dry_mass": 900.0, "load_mass": 50.0, "material": null}));

    folder.kiln("rig export cart.truck --out cart.glb", 0);
    let model = folder.read("cart.glb");
    let words: Vec<_> = model.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect();
    assert_eq!((&model[..4], words[2]), (&b"glTF"[..], model.len()));
    let header: Value = serde_json::from_slice(&model[20..][..words[3]]).unwrap();
    assert_eq!(header["meshes"][1]["primitives"], json!([{"attributes": {"POSITION": 0}, "indices": 2, "mode": 1}]));
    let (points, lines, triangles) = ([0, 1, 2], [0, 1, 1, 2], [0, 1, 2]);
    assert!(words.ends_with(&[&points[..], &lines, &triangles].concat()));
}

#[test]
fn a_build_stores_the_whole_file_and_warns_of_its_errors() {
    let source = CART.replace("end\n", "; spare\r\nbeams\n0,9\n");
    let folder = Folder::with_cart(&source);
    let [_, report] = folder.kiln("build . --out ../built --obj ../obj", 0);
    assert!(report.contains("warning: there is no node `9`"), "{report}");
    let vehicle: Vehicle = contentkiln::xnb::from_bytes(&folder.read("../built/cart.xnb")).unwrap();
    assert_eq!(vehicle.as_bytes(), source.as_bytes());
}

#[test]
fn set_warns_of_the_errors_that_it_brings() {
    let folder = Folder::with_cart(CART);
    let [_, report] = folder.kiln("rig set cart.truck beams[0].nodes[1]=99", 0);
    assert!(report.starts_with("warning") && report.contains("there is no node `99`"), "{report}");
    assert_eq!(folder.kiln("rig set cart.truck globals.dry_mass=1200", 0)[1], "");
}

#[test]
fn writing_clears_what_a_killed_run_left() {
    let folder = Folder::with_cart(CART);
    let abandoned = folder.0.path().join("mod/.kiln-7-0.tmp");
    test_support::write(&abandoned, "Ca");
    folder.kiln("rig fmt cart.truck", 0);
    assert!(!abandoned.exists());
}
