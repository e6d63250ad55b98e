//! Assemblies and code from which nothing can be built.

use contentkiln::{ErrorKind, Location};
use contentkiln_dotnet::Assemblies;
use test_support::{read, write};

use crate::{Game, asset, quest};

/// The type, its content, the line of the error, its words, and whether MGCB would do better.
const FAULTS: &[(&str, &str, usize, &str, bool)] = &[
    ("Endless", "<Count>1</Count>", 2, "the constructor of `Quest.Faults.Endless` does not finish", false),
    ("Bottomless", "", 2, "the constructor of `Quest.Faults.Bottomless` nests calls", false),
    ("Greedy", "", 2, "an array of 2000000000 items, which is too large", true),
    ("Doubling", "", 2, "does not finish within", false),
    ("Throwing", "<Share>0</Share>", 3, "`Quest.Faults.Throwing.Share` throws System.DivideByZeroException", false),
    ("Seeded", "", 2, "`Quest.Faults.Seeded.Seed` cannot be worked out without .NET", true),
    ("FromDisk", "", 2, "it depends on `System.IO.File.ReadAllText`", true),
    ("Cultured", "", 2, "culture writes a `System.Single`", true),
    ("Counted", "", 2, "static state that the game's code changes", true),
    ("Shuffled", "", 2, "in Order: ", true),
    ("Pooled", "<Numbers>1</Numbers>", 3, "static state that the game's code changes", true),
    ("Positional", "<X>1</X>", 2, "has no constructor without parameters", false),
    ("Looped", "", 2, "Self: this leads back to an object that holds it", false),
    ("Foreign", "<Waiting />", 3, "`System.Collections.Generic.Queue[System.Int32]` cannot be stored", true),
    ("Growing[int]", "<Next Null=\"true\" />", 2, "nest without end", false),
    ("Custom", "<Value>1</Value>", 2, "`Quest.Faults.CustomWriter` stores it with hand-written code", true),
    ("Stacked", "<Numbers />", 3, "`Quest.Faults.StackWriter` stores it with hand-written code", true),
    ("Seded", "", 2, "did you mean `Quest.Faults.Seeded`?", false),
];

#[test]
fn each_fault_is_named_at_its_place() {
    let (game, mut failures) = (Game::load(quest("debug/Quest.dll")), Vec::new());
    for &(ty, content, line, words, is_for_mgcb) in FAULTS {
        let error = game.build(&asset(&format!("Quest.Faults.{ty}"), content)).expect_err(ty);
        let is_placed = matches!(error.location(), Some(Location::Text { line: found, .. }) if found == line);
        if !is_placed || !error.to_string().contains(words) || (error.kind() == ErrorKind::NeedsDotnet) != is_for_mgcb {
            failures.push(format!("{ty}: {error}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn an_unknown_default_does_no_harm_if_the_file_gives_the_value() {
    let built =
        Game::load(quest("release/Quest.dll")).build(&asset("Quest.Faults.Seeded", "<Seed>258</Seed>")).unwrap();
    assert!(built.xnb.ends_with(&[2, 1, 0, 0]));
}

#[test]
fn the_games_own_exception_is_shown() {
    let source = String::from_utf8(read(quest("content/party.xml"))).unwrap().replace("glow", "dim");
    let error = Game::load(quest("release/Quest.dll")).build(&source).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 11, column 5: in Blend: the setter of `Quest.Party.BlendName` throws System.ArgumentException: \
         no blend is called dim"
    );
}

#[test]
fn a_missing_base_assembly_fails_only_the_types_that_need_it() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("Quest.dll"), read(quest("release/Quest.dll")));
    let game = Game::load(folder.path().join("Quest.dll"));
    let error = game.build(&asset("Quest.Weapon", "<Id>a</Id>")).unwrap_err().to_string();
    assert!(
        error.contains("base class `Quest.Core.Definition`") && error.contains("reference Quest.Core.dll"),
        "{error}"
    );
    assert_eq!(game.build_file(quest("content/keep.xml")).unwrap().xnb, read(quest("expected/keep.xnb")));
}

#[test]
fn other_files_and_cut_ones_are_refused() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), read(quest("release/Quest.Core.dll")));
    let file = folder.path().join("Game.dll");
    let message = |bytes: &[u8]| {
        write(&file, bytes);
        Assemblies::load([&file]).unwrap_err().message().to_owned()
    };
    assert!(Assemblies::load([&file]).unwrap_err().message().starts_with("cannot read the assembly"));
    assert!(message(b"").ends_with("is not a .NET assembly: it is empty"));
    assert!(message(b"class Dog {}").contains("is not a .NET assembly"));
    for length in (2..whole.len()).step_by(97) {
        assert!(message(&whole[..length]).contains("is damaged or cut short"), "{length}");
    }
}

#[test]
fn a_class_that_expands_hugely_is_refused() {
    let error =
        Game::load(quest("../habits/Habits.dll")).build(&asset("Habits.Wordy.Deep.Deeper.Fields", "")).unwrap_err();
    assert!(error.message().contains("has over 2 MiB of signatures"), "{error}");
}

#[test]
fn an_altered_assembly_builds_or_is_refused() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), read(quest("release/Quest.dll")));
    write(folder.path().join("Quest.Core.dll"), read(quest("release/Quest.Core.dll")));
    let (file, mut refused) = (folder.path().join("Quest.dll"), 0);
    for position in (0..whole.len()).step_by(131) {
        let mut altered = whole.clone();
        altered[position] ^= 1 << (position % 8);
        write(&file, altered);
        let Ok(game) = Assemblies::load([&file]).map(|assemblies| Game(assemblies.into())) else { continue };
        for case in ["computed", "party", "shop"] {
            if let Err(error) = game.build_file(quest(&format!("content/{case}.xml"))) {
                assert!(error.location().is_some(), "{position}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn the_deepest_file_and_the_deepest_calls_fit_the_stack() {
    let depth = contentkiln::MAX_NESTING - 1;
    let content = r#"<Item Type="object[]">"#.repeat(depth - 1) + r#"<Item Type="Quest.Faults.Bottomless" />"#;
    let source = asset("object[]", &(content + &"</Item>".repeat(depth - 1)));
    let error = Game::load(quest("debug/Quest.dll")).build(&source).unwrap_err();
    assert!(error.message().contains("nests calls"), "{error}");
}
