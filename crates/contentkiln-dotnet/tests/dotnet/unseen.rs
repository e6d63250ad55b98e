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
        ("ThroughQueue", "Queue.ToArray"),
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
        ("StaticFromReflection", "FieldInfo.SetValue"),
        ("ItemFromLambda", "Distinct"),
        ("FromEvent", "ObservableCollection"),
        ("FromComparison", "the order of"),
        ("FromHook", "Collection.Remove"),
        ("FromUnknownDelegate", "Func.Invoke"),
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
        (&[("Parent", "<Child />")], "which of them this code changes"),
    ] {
        let error = game.build(&array(items)).expect_err(cause);
        assert!(error.kind() == ErrorKind::NeedsDotnet && error.message().contains(cause), "{error}");
    }
}

#[test]
fn what_cannot_have_changed_stays_known() {
    let game = game();
    for (name, source) in [
        ("Unchanged", asset("Habits.Unseen.Unchanged", "")),
        ("Deferred", asset("Habits.Unseen.Deferred", "")),
        ("Disposable", asset("Habits.Unseen.Disposable", "")),
        ("Unfinished", array(&[("Unfinished", "<Face>4</Face>"), ("Unfinished+Next", "")])),
    ] {
        assert_eq!(game.build(&source).expect(name).xnb, read(quest(&format!("../habits/{name}.xnb"))), "{name}");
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
