use std::time::Duration;

use contentkiln_scene::{ButtonRepeat, Console, FrameStats, LineKind, StickThrottle};

use crate::ms;

#[test]
fn a_held_button_fires_as_often_at_any_frame_rate() {
    for frames in [1, 8, 1000] {
        let mut button = ButtonRepeat::new(ms(400), ms(100));
        assert_eq!(button.update(true, ms(900)), 1);
        assert_eq!((0..frames).map(|_| button.update(true, ms(1000 / frames))).sum::<u32>(), 7);
        assert_eq!([false, true, true].map(|is_down| button.update(is_down, ms(399))), [0, 1, 0]);
    }
    let mut eager = ButtonRepeat::new(Duration::ZERO, Duration::ZERO);
    assert_eq!([ms(5), ms(5), Duration::MAX].map(|time| eager.update(true, time)), [1, 5, u32::MAX]);
}

#[test]
fn a_stick_steps_by_its_deflection() {
    let steps = |deflection| {
        let mut stick = StickThrottle::new(0.2, ms(500), ms(100));
        (0..=105).map(|_| stick.update(deflection, ms(10))).sum::<i32>()
    };
    assert_eq!([0.2, f32::NAN, 0.21, 0.6, -1.0, 7.0].map(steps), [0, 0, 3, 7, -11, 11]);
    let mut stick = StickThrottle::default();
    assert_eq!([0.5, 0.5, -0.5, 0.0, -0.5].map(|deflection| stick.update(deflection, ms(10))), [1, 0, -1, 0, -1]);
}

fn console() -> Console<Vec<String>> {
    let mut console = Console::new();
    console.add_command("Collect", "keeps its words", |kept: &mut Vec<String>, words| {
        kept.extend(words.iter().map(|word| word.to_string()));
        if words.is_empty() { Err("no words".into()) } else { Ok(String::new()) }
    });
    console
}

#[test]
fn commands_get_their_words_and_failures_are_logged() {
    let (mut console, mut kept) = (console(), Vec::new());
    for line in ["help", "clear", r#" COLLECT é  "b c" "" "#, "  ", "collect", "colect", r#"collect "x"#] {
        console.run(line, &mut kept);
    }
    assert_eq!(kept, ["é", "b c", ""]);
    let answers: Vec<_> = console.lines().filter(|line| line.kind != LineKind::Input).map(|line| &line.text).collect();
    assert_eq!(answers, ["no words", "there is no command `colect`; did you mean `collect`?", "a quote is not closed"]);
    console.run("help", &mut kept);
    assert!(console.lines().any(|line| line.text == "collect - keeps its words"));
}

#[test]
fn the_history_returns_to_what_was_typed() {
    let mut console = console();
    for line in ["one", "two", "two", ""] {
        console.input = line.to_owned();
        console.submit(&mut Vec::new());
    }
    console.input = "co".to_owned();
    let shown = [true, true, true, false, false, false].map(|is_up| {
        if is_up {
            console.recall_older()
        } else {
            console.recall_newer()
        }
        console.input.clone()
    });
    assert_eq!(shown, ["two", "one", "one", "two", "co", "co"]);
    console.complete();
    assert_eq!(console.input, "collect ");
}

#[test]
fn the_log_and_the_history_are_bounded() {
    let mut console = console();
    for count in 0..600 {
        console.input = count.to_string();
        console.submit(&mut Vec::new());
    }
    assert_eq!((console.lines().len(), console.history().next()), (1000, Some("500")));
}

#[test]
fn statistics_cover_the_window() {
    let mut stats = FrameStats::new(4);
    assert_eq!((stats.fps(), stats.percentile(99.0)), (0.0, Duration::ZERO));
    [900, 10, 40, 20, 30].into_iter().for_each(|time| stats.record(ms(time)));
    assert_eq!((stats.frames(), stats.average(), stats.worst()), (5, ms(25), ms(40)));
    assert_eq!([0.0, 50.0, 51.0, 200.0].map(|percent| stats.percentile(percent)), [10, 20, 30, 40].map(ms));
}
