//! Code that is not run: what it may have changed is refused, and the rest is what .NET gives.

use contentkiln::ErrorKind;
use test_support::read;

use crate::{Game, asset, quest};

fn game() -> Game {
    Game::load(quest("../habits/Habits.dll"))
}

/// An `object[]` of types, each with its content.
fn array(items: &[(&str, &str)]) -> String {
    let item = |(ty, content): &(&str, &str)| format!(r#"<Item Type="Habits.Unseen.{ty}">{content}</Item>"#);
    asset("object[]", &items.iter().map(item).collect::<String>())
}

#[track_caller]
fn assert_unknown(cases: &[(&str, &str)]) {
    let game = game();
    for (ty, cause) in cases {
        let error = game.build(&asset(&format!("Habits.Unseen.{ty}"), "")).expect_err(ty);
        assert!(error.kind() == ErrorKind::NeedsDotnet && error.message().contains(cause), "{ty}: {error}");
    }
}

#[test]
fn a_change_through_an_unknown_value_is_not_missed() {
    assert_unknown(&[
        ("ThroughField", "the order of `System.String` values"),
        ("ThroughIndex", "Environment.ProcessorCount"),
        ("ThroughQueue", "Queue.Enqueue"),
        ("ThroughStatic", "static state"),
        ("ThroughCast", "IList"),
        ("ThroughWrapper", "new System.Collections.ObjectModel.Collection"),
        ("ThroughLambda", "ConvertAll"),
        ("ThroughPool", "ConvertAll"),
        ("ThroughLaterField", "Distinct"),
        ("ThroughLaterItem", "Distinct"),
        ("ThroughArray", "Distinct"),
        ("ThroughHelper", "CollectionExtensions.Remove"),
        ("ThroughKey", "CurveKey.Value"),
        ("ThroughOut", "TryParse"),
        ("ThroughSpan", "Span"),
        ("ThroughView", "ReadOnlyCollection.Item"),
        ("ThroughLaterWrite", "AsMemory"),
    ]);
}

#[test]
fn a_change_by_code_that_is_not_run_is_not_missed() {
    assert_unknown(&[
        ("StaticFromLambda", "ConvertAll"),
        ("StaticListFromLambda", "Distinct"),
        ("StaticStructFromLambda", "ConvertAll"),
        ("StaticFromLazy", "Lazy.Value"),
        ("StaticFromQuery", "Stack"),
        ("StaticFromStruct", "Distinct"),
        ("StaticFromReflection", "Type.GetField"),
        ("ItemFromLambda", "Distinct"),
        ("FromEvent", "ObservableCollection"),
        ("FromComparison", "the order of"),
        ("FromHook", "Collection.Remove"),
        ("FromUnknownDelegate", "Environment.ExitCode"),
        ("FromNestedDelegate", "ConvertAll"),
        ("FromCatch", "Environment.ExitCode"),
        ("FromStaticConstructor", "Environment.ProcessorCount"),
    ]);
}

#[test]
fn one_object_changing_another_through_a_static_is_not_missed() {
    let game = game();
    for (items, cause) in [
        (&[("Reader", ""), ("Writer", ""), ("Reader", "")][..], "may change `Habits.Unseen.Tally.Count`"),
        (&[("MaybeWriter", ""), ("Reader", "")], "Environment.ProcessorCount"),
        (&[("Parent", "<Child />")], "static state that the game's code changes"),
    ] {
        let error = game.build(&array(items)).expect_err(cause);
        assert!(error.kind() == ErrorKind::NeedsDotnet && error.message().contains(cause), "{error}");
    }
}

#[test]
fn what_cannot_have_changed_stays_known() {
    let game = game();
    for name in ["Everyday", "Deferred", "Disposable"] {
        let built = game.build(&asset(&format!("Habits.Unseen.{name}"), "")).expect(name);
        assert_eq!(built.xnb, read(quest(&format!("../habits/{name}.xnb"))), "{name}");
    }
}

/// Only .NET could tell that these change nothing that is stored. Their `.xnb` files are what it gives.
#[test]
fn a_constructor_that_cannot_be_run_to_its_end_is_left_to_mgcb() {
    let (habits, quest) = (game(), Game::load(quest("release/Quest.dll")));
    for (game, source, cause) in [
        (&habits, asset("Habits.Harmless", ""), "Enumerable.Distinct"),
        (&habits, asset("Habits.Unseen.Unchanged", ""), "static state"),
        (&habits, array(&[("Unfinished", "<Face>4</Face>"), ("Unfinished+Next", "")]), "Environment.ProcessorCount"),
        (&quest, asset("Quest.Dice", "<Face>3</Face>"), "Environment.TickCount"),
    ] {
        let error = game.build(&source).expect_err(cause);
        assert!(error.kind() == ErrorKind::NeedsDotnet && error.message().contains(cause), "{error}");
        assert!(error.hint().is_some_and(|hint| hint.starts_with("move that code out of the constructor")), "{error}");
    }
}

#[test]
fn all_kinds_of_work_count_against_the_limit() {
    let game = game();
    for ty in ["Copying", "Joining", "Branching"] {
        let error = game.build(&asset(&format!("Habits.Unseen.{ty}"), "")).expect_err(ty);
        assert!(error.message().contains("does not finish within 10 million steps"), "{ty}: {error}");
    }
}
