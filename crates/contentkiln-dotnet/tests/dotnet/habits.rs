//! Constructors whose results depend on the order in which .NET runs things.

use contentkiln::ErrorKind;
use test_support::read;

use crate::{Game, asset, quest};

#[test]
fn code_runs_in_dotnets_order() {
    let game = Game::load(quest("../habits/Habits.dll"));
    for ty in ["Unique", "Serials", "Searches", "Chained", "Running", "Prepared", "Thirds"] {
        let built = game.build(&asset(&format!("Habits.{ty}"), "")).expect(ty);
        assert_eq!(built.xnb, read(quest(&format!("../habits/{ty}.xnb"))), "{ty}");
    }
}

#[test]
fn what_a_call_that_is_not_run_may_have_changed_is_refused() {
    let game = Game::load(quest("../habits/Habits.dll"));
    for (ty, cause) in [
        ("Ranked", "the order of `System.String` values"),
        ("Counting", "Enumerable.Distinct"),
        ("Totalled", "ConvertAll"),
        ("Untyped", "IList.Item"),
        ("Guarded", "File.ReadAllText"),
        ("Padded", "new System.String"),
    ] {
        let error = game.build(&asset(&format!("Habits.{ty}"), "")).expect_err(ty);
        assert!(error.kind() == ErrorKind::NeedsDotnet && error.to_string().contains(cause), "{ty}: {error}");
    }
}
