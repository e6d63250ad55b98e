//! Asset kinds that a builder adds.

use contentkiln::assets::Texture2D;
use contentkiln::{Content, xnb};
use contentkiln_pipeline::diff::{Change, compare_trees};
use contentkiln_pipeline::kind::{AssetFile, Facts, Packer, Preview, Tree, Unpacker};
use contentkiln_pipeline::{AssetKind, PackOptions, Pipeline, Report, Result, UnpackOptions};

use crate::common::Scratch;

#[derive(Clone, Content, Debug, PartialEq)]
struct Map {
    floor: String,
    seed: u32,
    music: String,
    music_size: u32,
}

fn map() -> Map {
    Map { floor: "..#".into(), seed: 7, music: String::new(), music_size: 0 }
}

type Unpack = fn(Map, &mut Unpacker);

/// A kind whose form each test chooses.
struct MapKind {
    unpack: Unpack,
    pack: fn(&mut Packer) -> Result<Map>,
}

impl AssetKind for MapKind {
    const NAME: &str = "map";
    type Asset = Map;
    type Preview = Tree;

    fn facts(&self, map: &Map) -> Facts {
        Facts::new("a map").with("tiles_per_seed", map.floor.len() / map.seed as usize)
    }

    fn preview(&self, _: Map, file: &AssetFile) -> Result<Tree> {
        file.tree()
    }

    fn unpack(&self, map: Map, unpacker: &mut Unpacker) -> Result<()> {
        (self.unpack)(map, unpacker);
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<Map> {
        (self.pack)(packer)
    }

    fn companion(&self, map: &Map) -> Option<String> {
        (!map.music.is_empty()).then(|| map.music.clone())
    }

    fn replace_companion(&self, map: &mut Map, file: Vec<u8>, _: &mut Packer) -> Result<Vec<u8>> {
        map.music_size = file.len() as u32;
        Ok(file.to_ascii_uppercase())
    }
}

const FLOOR: &str = ".floor.txt";

fn floor(packer: &Packer) -> Result<String> {
    packer.read_text(FLOOR, |text| Ok(text.to_owned()))
}

const WITH_VALUES: MapKind = MapKind {
    unpack: |map, unpacker| {
        unpacker.add_file(FLOOR, map.floor);
        unpacker.keep("seed", map.seed);
    },
    pack: |packer| Ok(Map { floor: floor(packer)?, seed: packer.kept("seed")?, ..map() }),
};

const WITH_ORIGINAL: MapKind = MapKind {
    unpack: |map, unpacker| {
        unpacker.add_file(FLOOR, map.floor);
        unpacker.keep("seed", map.seed);
        unpacker.keep_original();
    },
    pack: |packer| Ok(Map { floor: floor(packer)?, seed: packer.kept("seed")?, ..packer.original()? }),
};

const WITH_NO_FORM: MapKind = MapKind { unpack: |_, _| {}, pack: |_| unreachable!() };

struct Builder {
    scratch: Scratch,
    pipeline: Pipeline,
}

impl Builder {
    /// With `map` as `game/a.xnb`.
    fn new(kind: impl AssetKind, map: &Map) -> Self {
        let (scratch, mut pipeline) = (Scratch::new(), Pipeline::default());
        scratch.write("game/a.xnb", xnb::to_bytes(map).unwrap());
        pipeline.add_kind(kind);
        Self { scratch, pipeline }
    }

    fn unpack(&self) -> String {
        let options = UnpackOptions::new(self.scratch.path("edit"));
        messages(&self.pipeline.unpack(&[self.scratch.path("game")], &options, |_| {}))
    }

    fn pack(&self, input: &str) -> String {
        messages(&self.pipeline.pack(&[self.scratch.path(input)], &PackOptions::new(self.scratch.path("new")), |_| {}))
    }
}

fn messages(report: &Report) -> String {
    report.diagnostics().map(ToString::to_string).collect()
}

#[test]
fn files_and_kept_values_are_edited() {
    let builder = Builder::new(WITH_VALUES, &map());
    assert_eq!(builder.unpack(), "");
    assert_eq!(builder.scratch.list("edit"), ["a.floor.txt", "a.kiln.json"]);
    builder.scratch.write("edit/a.floor.txt", "\u{FEFF}###").edit("edit/a.kiln.json", "\"7\"", "9");
    for input in ["edit", "edit/a.floor.txt"] {
        assert_eq!(builder.pack(input), "");
        assert_eq!(builder.scratch.load::<Map>("new/a.xnb"), Map { floor: "###".into(), seed: 9, ..map() });
    }
    builder.scratch.edit("edit/a.kiln.json", "\"seed\": 9", "\"seed\": -1");
    assert!(builder.pack("edit").contains("the side file's `seed` is wrong"));
    builder.scratch.kiln("pack edit --out new").expect(1, &["the asset kind `map` is unknown"]);
}

#[test]
fn edits_are_applied_to_a_kept_original() {
    let builder = Builder::new(WITH_ORIGINAL, &Map { music_size: 41, ..map() });
    assert_eq!(builder.unpack() + &builder.pack("edit"), "");
    assert_eq!(builder.scratch.contents("new"), builder.scratch.contents("game"));
    builder.scratch.edit("edit/a.kiln.json", "\"7\"", "\"8\"");
    assert_eq!(builder.pack("edit"), "");
    assert_eq!(builder.scratch.load::<Map>("new/a.xnb").seed, 8);
    builder.scratch.write("edit/a.floor.txt", "#");
    assert_eq!(builder.pack("edit"), "");
    assert_eq!(builder.scratch.load::<Map>("new/a.xnb"), Map { floor: "#".into(), seed: 8, music_size: 41, ..map() });
}

#[test]
fn a_companion_travels_with_any_form() {
    // Neither file is packed as an asset of its own, or said to be left out.
    for (kind, music) in [(WITH_ORIGINAL, "tune.wav"), (WITH_NO_FORM, "tune.mid")] {
        let builder = Builder::new(kind, &Map { music: music.into(), music_size: 2, ..map() });
        builder.scratch.write(&format!("game/{music}"), "la");
        assert_eq!(builder.unpack() + &builder.pack("edit"), "");
        assert_eq!(builder.scratch.contents("new"), builder.scratch.contents("game"));
        builder.scratch.write(&format!("edit/{music}"), "la la");
        assert_eq!(builder.pack("edit"), "");
        assert_eq!(builder.scratch.load::<Map>("new/a.xnb").music_size, 5);
        assert_eq!(builder.scratch.text(&format!("new/{music}")), "LA LA");
    }
}

#[test]
fn a_kind_with_no_form_is_unpacked_and_shown_as_data() {
    let builder = Builder::new(WITH_NO_FORM, &map());
    assert_eq!(builder.unpack(), "");
    assert!(builder.scratch.text("edit/a.json").contains("\"seed\": 7"));
    let preview = builder.pipeline.inspector(&[]).unwrap().preview(&builder.scratch.read("game/a.xnb")).unwrap();
    let Preview::Tree(Tree::Members(members)) = preview else { panic!("{preview:?}") };
    assert_eq!(members[1], ("seed".to_owned(), Tree::from(7)));
}

#[test]
fn a_faulty_form_loses_nothing() {
    let faults: [(Unpack, &str); 4] = [
        (|map, unpacker| (WITH_VALUES.unpack)(Map { seed: 8, ..map }, unpacker), "would not pack back"),
        (|map, unpacker| unpacker.add_file(FLOOR, map.floor), "no value `seed`"),
        (|_, unpacker| unpacker.add_file("./../b.txt", ""), "the suffix `./../b.txt`"),
        (|_, unpacker| unpacker.add_file(".kiln.json", ""), "the suffix `.kiln.json`"),
    ];
    for (unpack, reason) in faults {
        let builder = Builder::new(MapKind { unpack, ..WITH_VALUES }, &map());
        let said = builder.unpack();
        assert!(said.contains("kept raw") && said.contains(reason), "{said}");
        assert_eq!(builder.pack("edit"), "");
        assert_eq!(builder.scratch.contents("new"), builder.scratch.contents("game"));
    }
}

#[test]
fn a_panic_in_a_kind_is_an_error() {
    let builder = Builder::new(WITH_NO_FORM, &Map { seed: 0, ..map() });
    let summary = builder.pipeline.inspector(&[]).unwrap().summary(&builder.scratch.read("game/a.xnb"));
    assert_eq!(summary.unwrap_err().message(), "the code for this file's type panicked");
}

#[test]
fn a_later_kind_takes_a_stock_type_over_and_old_folders_still_pack() {
    struct SwatchKind;

    impl AssetKind for SwatchKind {
        const NAME: &str = "swatch";
        type Asset = Texture2D;
        type Preview = Tree;

        fn facts(&self, _: &Texture2D) -> Facts {
            Facts::default()
        }

        fn preview(&self, _: Texture2D, file: &AssetFile) -> Result<Tree> {
            file.tree()
        }
    }
    let file = xnb::to_bytes(&Texture2D::from_rgba8(1, 1, vec![1, 2, 3, 255])).unwrap();
    let builder = Builder::new(SwatchKind, &map());
    assert_eq!(builder.pipeline.inspector(&[]).unwrap().summary(&file).unwrap().category, "swatch");
    builder.scratch.write("b.xnb", &file).kiln("unpack b.xnb --out edit").expect(0, &[]);
    assert_eq!(builder.pack("edit"), "");
    assert_eq!(builder.scratch.read("new/b.xnb"), file);
}

#[test]
fn a_mistake_in_a_side_file_has_its_line() {
    let scratch = crate::unpacked_asset(&Texture2D::from_rgba8(1, 1, vec![0; 4]));
    let line = scratch.text("edit/a.kiln.json").lines().position(|line| line.contains("premultiplied")).unwrap() + 1;
    scratch.edit("edit/a.kiln.json", "\"premultiplied\": true", "\"premultiplied\": \"yes\"");
    scratch.kiln("pack edit --out new").expect(1, &[&format!("a.kiln.json:{line}:"), "expected a boolean"]);
}

#[test]
fn a_kind_is_compared_in_its_own_form_or_else_as_data() {
    let expected =
        [(WITH_VALUES, [Some(FLOOR), None], ["line 1", "seed"]), (WITH_NO_FORM, [None, None], ["floor", "seed"])];
    for (kind, files, paths) in expected {
        let Builder { scratch, pipeline } = Builder::new(kind, &map());
        scratch.write("new/a.xnb", xnb::to_bytes(&Map { floor: "#".into(), seed: 8, ..map() }).unwrap());
        let changes =
            &pipeline.diff(&scratch.path("game"), &scratch.path("new"), &Default::default()).assets[0].changes;
        assert!(
            changes
                .iter()
                .map(|change| (change.file.as_deref(), change.path.as_str()))
                .eq(files.into_iter().zip(paths))
        );
    }
}

#[test]
fn a_kind_may_say_itself_what_differs() {
    struct SeedlessKind;

    impl AssetKind for SeedlessKind {
        const NAME: &str = "seedless";
        type Asset = Map;
        type Preview = Tree;

        fn facts(&self, map: &Map) -> Facts {
            Facts::default().with("walls", map.floor.matches('#').count())
        }

        fn preview(&self, _: Map, file: &AssetFile) -> Result<Tree> {
            file.tree()
        }

        fn compare(&self, maps: [Map; 2], _: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
            let [old, new] = maps.map(|map| self.facts(&map).into());
            Ok(Some(compare_trees(old, new)))
        }
    }
    let Builder { scratch, pipeline } = Builder::new(SeedlessKind, &map());
    for (floor, paths) in [("..#", &[][..]), ("###", &["walls"])] {
        scratch.write("new/a.xnb", xnb::to_bytes(&Map { floor: floor.into(), seed: 8, ..map() }).unwrap());
        let found = pipeline.diff(&scratch.path("game"), &scratch.path("new"), &Default::default());
        assert_eq!(Vec::from_iter(found.assets.iter().flat_map(|asset| &asset.changes).map(|it| &it.path)), paths);
        assert_eq!(found.unchanged, usize::from(paths.is_empty()));
    }
}
