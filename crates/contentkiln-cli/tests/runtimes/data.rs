//! Names, members and numbers in game data. The right values are those that the real loaders read.

use contentkiln::xnb::Container;
use test_support::{case, golden};

use crate::common::{Run, Scratch, xml};

const FOR_FNA: &str = "ForFna.dll";
const FOR_MONOGAME: &str = "ForMonoGame.dll";

fn game(assembly: &str, type_name: &str, content: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(case("runtimes").join(assembly), "Game.dll").write("a.xml", xml(type_name, content));
    scratch.project("/reference:Game.dll\n/build:a.xml");
    scratch
}

fn build(scratch: &Scratch, runtime: &str) -> Run {
    scratch.kiln(&format!("build --runtime {runtime}"))
}

fn readers(scratch: &Scratch) -> Vec<String> {
    Container::open(&scratch.read("bin/a.xnb")).unwrap().readers().unwrap().into_iter().map(|it| it.name).collect()
}

/// What follows the reader table, the count of shared objects and the asset's tag.
fn body(scratch: &Scratch) -> Vec<u8> {
    let (file, last) = (scratch.read("bin/a.xnb"), readers(scratch).pop().unwrap());
    let end = file.windows(last.len()).rposition(|window| window == last.as_bytes()).unwrap() + last.len();
    file[end + 6..].to_vec()
}

fn ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[test]
fn a_private_setter_is_stored_only_where_the_loader_reads_it() {
    let scratch = game(FOR_FNA, "G.PrivateSetter", "<Gold>6</Gold>");
    for (runtime, stored) in [("monogame", &[41, 6][..]), ("fna", &[6]), ("kni", &[41, 6]), ("xna", &[6])] {
        assert_eq!(build(&scratch, runtime).expect(0, &["1 built"]).err, "");
        assert_eq!(body(&scratch), ints(stored), "{runtime}");
    }
}

#[test]
fn data_for_fna_unpacks_and_packs_by_its_rules() {
    let scratch = game(FOR_FNA, "G.PrivateSetter", "<Gold>6</Gold>");
    build(&scratch, "fna").expect(0, &[]);
    scratch.kiln("info bin/a.xnb --reference Game.dll").expect(0, &["G.PrivateSetter"]);
    assert_eq!(scratch.kiln("unpack bin --out edit --reference Game.dll").expect(0, &[]).err, "");
    scratch.edit("edit/a.json", "\"Gold\": 6", "\"Gold\": 7");
    scratch.kiln("pack edit --out bin --reference Game.dll").expect(0, &[]);
    assert_eq!(body(&scratch), ints(&[7]));
}

#[test]
fn items_that_fna_drops_get_a_warning() {
    let scratch = game(FOR_FNA, "G.GetterOnly", "<Items>1 2 3</Items>");
    build(&scratch, "fna").expect(0, &["`G.GetterOnly.Items` never reaches the game", "[data-dropped]"]);
    // The loader reads them before it drops them, so they must be there.
    assert_eq!(body(&scratch), [&[2][..], &ints(&[3, 1, 2, 3])].concat());
    for runtime in ["monogame", "xna"] {
        assert_eq!(build(&scratch, runtime).expect(0, &[]).err, "");
    }
    scratch.write("a.xml", xml("G.GetterOnly", "<Items />"));
    assert_eq!(build(&scratch, "fna").expect(0, &[]).err, "");
}

#[test]
fn xna_fills_a_readonly_field() {
    let scratch = game(FOR_FNA, "G.ReadOnlyField", "<Items>9</Items><Gold>6</Gold>");
    assert_eq!(build(&scratch, "xna").expect(0, &[]).err, "");
    assert_eq!(body(&scratch), [&[2][..], &ints(&[1, 9, 6])].concat());
    build(&scratch, "fna").expect(0, &["never reaches the game"]);
    assert_eq!(body(&scratch), ints(&[6]));
}

#[test]
fn enums_have_each_runtimes_numbers() {
    for (path, name, monogame, fna, xna) in [
        ("Graphics.BlendFunction", "Min", 3, 4, 3),
        ("Input.GamePadType", "BigButtonPad", 768, 9, 768),
        ("Input.Touch.GestureType", "Hold, Flick", 20, 132, 132),
        ("Input.Touch.TouchLocationState", "Moved", 1, 3, 3),
    ] {
        let scratch = game(FOR_FNA, &format!("Microsoft.Xna.Framework.{path}"), name);
        for (runtime, number) in [("monogame", monogame), ("fna", fna), ("xna", xna)] {
            build(&scratch, runtime).expect(0, &[]);
            assert_eq!(body(&scratch), ints(&[number]), "{path} in {runtime}");
        }
    }
    build(&game(FOR_FNA, "Microsoft.Xna.Framework.Graphics.SurfaceFormat", "RgbEtc1"), "fna").expect(1, &["RgbEtc1"]);
}

#[test]
fn the_games_code_has_the_numbers_that_it_was_compiled_with() {
    for assembly in [FOR_FNA, FOR_MONOGAME] {
        for (runtime, min, gestures) in [("monogame", 3, 20), ("fna", 4, 132)] {
            let scratch = game(assembly, "G.EnumDefaults", "");
            build(&scratch, runtime).expect(0, &[]);
            assert_eq!(body(&scratch), ints(&[min, gestures]), "{assembly} for {runtime}");
            scratch.write("a.xml", xml("G.EnumSetter", "<Blend>Min</Blend>"));
            build(&scratch, runtime).expect(0, &[]);
            assert_eq!(body(&scratch), [&ints(&[min])[..], &[1]].concat(), "{assembly} for {runtime}");
        }
    }
}

#[test]
fn types_are_named_with_assemblies_that_the_runtime_finds() {
    let gesture = ("Microsoft.Xna.Framework.Input.Touch.GestureType", "Tap");
    let numerics = ("G.Numerics", "<V><X>1</X><Y>2</Y></V>");
    let list = ("System.Collections.Generic.List[int]", "1");
    let colours = ("Microsoft.Xna.Framework.Color[]", "FF000000");
    let objects = ("System.Collections.Generic.List[object]", "");
    for ((type_name, content), runtime, expected) in [
        (gesture, "fna", "GestureType, Microsoft.Xna.Framework, Version=4.0.0.0"),
        (gesture, "xna", "GestureType, Microsoft.Xna.Framework.Input.Touch, Version=4.0.0.0"),
        (gesture, "kni", "GestureType, Xna.Framework.Input, Version"),
        (colours, "kni", "Color, Microsoft.Xna.Framework.Graphics, Version"),
        (colours, "monogame@3.7.1", "Color, MonoGame.Framework, Version=3.7.1.189"),
        (numerics, "fna", "System.Numerics.Vector2, System.Numerics, Version=4.0.0.0"),
        (list, "monogame@3.7.1", "Int32, mscorlib, Version=4.0.0.0"),
        (list, "monogame@3.8.0", "Int32, System.Private.CoreLib, Version=4.0.0.0"),
        (list, "monogame@3.8.4.1", "Int32, System.Private.CoreLib, Version=8.0.0.0"),
        (objects, "xna", "Microsoft.Xna.Framework.Content.ObjectReader"),
    ] {
        let scratch = game(FOR_FNA, type_name, content);
        build(&scratch, runtime).expect(0, &[]);
        assert!(readers(&scratch).iter().any(|name| name.contains(expected)), "{:?}", readers(&scratch));
    }
}

#[test]
fn no_golden_file_for_3_7_1_names_a_library_of_dotnet_core() {
    let scratch = Scratch::new();
    for folder in ["xml", "font"] {
        let project = golden(folder).join("Content.mgcb");
        let options = ["--runtime", "monogame@3.7.1", "--out", "bin", "--obj", "obj"];
        scratch.run(&[&["build", project.to_str().unwrap()][..], &options].concat()).expect(0, &[]);
    }
    let names = |file: &[u8]| Container::open(file).unwrap().readers().unwrap().into_iter().map(|reader| reader.name);
    let names: Vec<_> = scratch.contents("bin").iter().flat_map(|(_, file)| names(file)).collect();
    assert!(names.iter().any(|name| name.contains("mscorlib")));
    assert_eq!(names.iter().find(|name| name.contains("CoreLib") || name.contains("System.Console,")), None);
}

#[test]
fn what_has_no_reader_is_refused_by_name() {
    let scratch = game(FOR_FNA, "G.Grid", "");
    build(&scratch, "fna").expect(1, &["FNA cannot load a `System.Int32[,]`", "an array of arrays"]);
    build(&scratch, "monogame").expect(0, &[]);
    scratch.write("a.xml", xml("Microsoft.Xna.Framework.Graphics.ShaderStage", "Pixel"));
    build(&scratch, "monogame@3.8.1").expect(1, &["cannot load a `Microsoft.Xna.Framework.Graphics.ShaderStage`"]);
}

#[test]
fn fna_gets_each_reader_once() {
    let scratch = game(FOR_MONOGAME, "G.TwoReferences", "<Loaded /><Sources />");
    let repeats = |runtime| {
        build(&scratch, runtime).expect(0, &[]);
        let names = readers(&scratch);
        names.iter().enumerate().filter(|(position, name)| names[..*position].contains(name)).count()
    };
    assert!(repeats("monogame") > 0);
    assert_eq!(repeats("fna"), 0);
    assert_eq!(body(&scratch), [[2, 0, 0, 0, 0]; 2].concat());
}

#[test]
fn an_enum_name_that_the_runtime_lacks_is_refused() {
    for (path, name, lacking, having) in [
        ("Graphics.TextureAddressMode", "Border", "fna", "monogame@3.7.1"),
        ("DisplayOrientation", "PortraitDown", "xna", "monogame@3.7.1"),
        ("Graphics.PrimitiveType", "PointList", "monogame@3.8.0", "monogame@3.8.1"),
        ("PlayerIndex", "Five", "monogame@3.8.4", "monogame"),
    ] {
        let scratch = game(FOR_FNA, &format!("Microsoft.Xna.Framework.{path}"), name);
        build(&scratch, lacking).expect(1, &[name]);
        build(&scratch, having).expect(0, &[]);
    }
}

#[test]
fn a_reader_that_an_edit_brings_in_names_the_files_own_core_library() {
    let scratch = game(FOR_FNA, "System.Collections.Generic.List[object]", "");
    build(&scratch, "monogame@3.7.1").expect(0, &[]);
    scratch.kiln("unpack bin --out edit").expect(0, &[]);
    scratch.edit("edit/a.json", "[]", r#"[{"$type": "System.Collections.Generic.List[System.Int32]", "$value": [1]}]"#);
    scratch.kiln("pack edit --out bin").expect(0, &[]);
    let names = readers(&scratch).concat();
    assert!(names.contains("Int32, mscorlib") && !names.contains("CoreLib"), "{names}");
}
