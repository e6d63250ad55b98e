//! Folders, zipped mods and pipes.

use std::io::{Cursor, Read, Write};
use std::process::{Command, Stdio};

use serde_json::Value;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{CART, Folder};

const PAINT: &str = "material paint\n{\n}\n";

fn painted() -> String {
    CART.replace("900,50", "900,50,paint")
}

impl Folder {
    fn add(&self, name: &str, contents: impl AsRef<[u8]>) {
        test_support::write(self.0.path().join("mod").join(name), contents);
    }

    fn add_zip(&self, name: &str, files: &[(&str, &str)]) {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            writer.start_file(*name, SimpleFileOptions::default()).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
        self.add(name, writer.finish().unwrap().into_inner());
    }

    fn unzipped(&self, archive: &str, name: &str) -> String {
        let (mut archive, mut text) = (zip::ZipArchive::new(Cursor::new(self.read(archive))).unwrap(), String::new());
        archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

fn piped(arguments: &str, input: &str) -> (Option<i32>, [String; 2]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kiln"));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn each_vehicle_in_a_folder_is_checked_in_its_own_mod() {
    let folder = Folder::with_cart(&painted());
    folder.add("more/paint.material", PAINT);
    folder.add("more/van.TRUCK", painted());
    folder.add_zip(
        "a.zip",
        &[("a/bus.truck", &painted()), ("scripts/a.material", PAINT), ("__MACOSX/._bus.truck", "\0")],
    );
    folder.add_zip("b.zip", &[("../lorry.truck", &painted())]);
    folder.add_zip("terrain.zip", &[("a.terrn2", "")]);
    let [summary, report] = folder.kiln("rig check .", 0);
    let warned: Vec<_> = summary.lines().map(|line| line.ends_with(" 1 warning")).collect();
    assert_eq!(warned, [false, true, true, false], "{summary}");
    assert!(report.contains("lorry.truck:3:8") && report.contains("900,50,paint"), "{report}");
    folder.kiln("rig check b.zip --deny-warnings", 1);
    folder.kiln("rig check b.zip --deny-warnings --with a.zip", 0);
    folder.kiln("rig check cart.truck --deny-warnings --with more", 0);

    let stats: Value = serde_json::from_str(&folder.kiln("rig stats . --json", 0)[0]).unwrap();
    assert_eq!((stats.as_array().unwrap().len(), &stats[3]["title"]), (4, &"Cart".into()));
}

#[test]
fn a_damaged_or_empty_mod_fails_and_the_others_are_checked() {
    let folder = Folder::with_cart(CART);
    folder.add("bad.zip", "Rar!");
    folder.add_zip("terrain.zip", &[("a.terrn2", "")]);
    let [summary, report] = folder.kiln("rig check .", 1);
    assert!(summary.contains("cart.truck") && report.contains("cannot be opened as a zip archive"), "{report}");
    assert!(folder.kiln("rig check terrain.zip", 1)[1].contains("there is no vehicle here"));
}

#[test]
fn a_zipped_vehicle_is_edited_in_its_archive() {
    let folder = Folder::with_cart(CART);
    folder.add_zip("m.zip", &[("bus.truck", CART), ("a.material", PAINT), ("van.truck", CART)]);
    assert!(folder.kiln("rig set m.zip globals.dry_mass=1", 1)[1].contains("there are 2 vehicles"));
    folder.kiln("rig set m.zip/van.truck globals.dry_mass=1", 0);
    let files = ["bus.truck", "a.material", "van.truck"].map(|name| folder.unzipped("m.zip", name));
    assert_eq!(files, [CART, PAINT, &CART.replace("900", "1")]);
}

#[test]
fn a_pipe_is_read_and_gets_the_result() {
    let (status, [summary, report]) = piped("rig check -", &painted().replace("1,2\ns", "1,27\ns"));
    assert_eq!((status, summary.as_str()), (Some(1), "<stdin>: 1 error, 1 warning\n"));
    assert!(report.contains("<stdin>:10:3") && report.contains("1,27"), "{report}");
    assert_eq!(piped("rig check - --fix", &CART.replace("900", "900f")).1[0], CART);
    assert_eq!(piped("rig set - nodes[*].z=0", CART).1[0], CART);
    assert_eq!(piped("rig renumber -", &CART.replace("\n2,", "\n8,").replace(",2\n", ",8\n")).1[0], CART);
    assert_eq!(piped("rig check -", "addonpart_name \"A b\"\n").1[0], "<stdin>: 0 errors, 0 warnings\n");
}

#[test]
fn an_archive_is_neither_spoilt_nor_faked() {
    let folder = Folder::with_cart(CART);
    folder.add_zip("m.zip", &[("bus.truck", CART), ("cafX.mesh", "")]);
    let mut archive = folder.read("m.zip");
    while let Some(start) = archive.windows(4).position(|window| window == b"cafX") {
        archive[start + 3] = 0xE9;
    }
    folder.add("m.zip", &archive);
    assert!(folder.kiln("rig set m.zip globals.dry_mass=1", 1)[1].contains("whose name is not UTF-8"));
    assert_eq!(folder.read("m.zip"), archive);
    assert!(folder.kiln("rig set m.zip globals.dry_mass=1 --out new.zip", 1)[1].contains("not an archive"));
    assert!(folder.kiln("rig check m.zip/van.truck", 1)[1].contains("bus.truck"));
}
