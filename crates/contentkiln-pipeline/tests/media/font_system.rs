//! Fonts that are installed, or are not. Each test runs in a process of its own, whose system has only the fonts
//! that the test installs.
#![cfg(target_os = "linux")]

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use contentkiln_pipeline::Report;
use test_support::{read, write};

use crate::{Scratch, assert_says, assert_succeeded, description, installed_font};

const BUILD: &str = "/build:a.spritefont";
const FONTS: [&str; 7] = [
    "DejaVuSans",
    "DejaVuSansMono",
    "DejaVuSerif",
    "LiberationMono",
    "LiberationSans",
    "LiberationSans-Bold",
    "LiberationSerif",
];

struct System(PathBuf);

impl System {
    /// `None` in the test's first process, once the second has passed.
    fn of_this_test() -> Option<Self> {
        if let Some(folder) = env::var_os("TEST_SYSTEM") {
            return Some(Self(folder.into()));
        }
        let scratch = Scratch::new();
        for name in FONTS {
            scratch.write(name, read(installed_font(name)?));
        }
        scratch.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", scratch.path("fonts").display()));
        let mut again = Command::new(env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]);
        again.env("TEST_SYSTEM", scratch.path("")).env("FONTCONFIG_FILE", scratch.path("fonts.conf"));
        assert_says(String::from_utf8_lossy(&again.output().unwrap().stdout), "ok. 1 passed");
        None
    }

    fn install(&self, font: &str, file_name: &str) {
        write(self.0.join("fonts").join(file_name), read(self.0.join(font)));
    }
}

/// The one warning's text, if any, and the name of the font file that was drawn.
fn outcome(report: &Report) -> (&str, &str) {
    assert_succeeded(report);
    assert!(report.diagnostics().count() <= 1);
    let file = report.items[0].inputs.iter().find(|input| input.ends_with(".ttf")).unwrap();
    (report.diagnostics().next().map_or("", |it| it.message()), file.rsplit('/').next().unwrap())
}

#[test]
fn the_first_words_of_an_installed_family_name_it() {
    let Some(system) = System::of_this_test() else { return };
    system.install("LiberationSerif", "serif.ttf");
    let scratch = Scratch::new();
    scratch.write("a.spritefont", description("Liberation", &[("~", "!")]));
    let warning = "no font is called `Liberation`, so Liberation Serif is used";
    assert_eq!(outcome(&scratch.build(BUILD)), (warning, "serif.ttf"));
}

#[test]
fn usual_fonts_have_stand_ins_with_an_honest_warning() {
    let Some(system) = System::of_this_test() else { return };
    FONTS.iter().for_each(|font| system.install(font, &format!("{font}.ttf")));
    let (same, other) = ("same widths, but hinting can change them", "other shapes, widths and line spacing");
    let cases = [
        ("Arial", "LiberationSans", same),
        ("Arial Bold", "LiberationSans-Bold", same),
        ("Arial Black", "LiberationSans-Bold", other),
        ("Times New Roman", "LiberationSerif", same),
        ("courier new", "LiberationMono", same),
        ("Segoe UI", "LiberationSans", other),
        ("Segoe UI Semibold", "LiberationSans-Bold", other),
        ("Segoe UI Mono", "DejaVuSansMono", other),
        ("Consolas", "DejaVuSansMono", other),
        ("Lucida Console", "DejaVuSansMono", other),
        ("Verdana", "DejaVuSans", other),
        ("tahoma.ttf", "LiberationSans", other),
        ("consola", "DejaVuSansMono", other),
        ("arialbd.ttf", "LiberationSans-Bold", same),
        ("Kootenay", "LiberationSans", other),
    ];
    for (name, stand_in, metrics) in cases {
        let report = Scratch::new().write("a.spritefont", description(name, &[("~", "!")])).build(BUILD);
        let (message, file) = outcome(&report);
        assert_eq!(file, format!("{stand_in}.ttf"), "{name}");
        assert_says(message, metrics);
    }
}

#[test]
fn installing_or_removing_a_font_builds_the_item_again() {
    let Some(system) = System::of_this_test() else { return };
    let mut scratch = Scratch::new();
    let error = scratch.write("a.spritefont", description("Segoe UI", &[("~", "!")])).error(BUILD);
    assert_eq!(error.code(), "font-not-found");
    for (font, file) in [("DejaVuSans", "a.ttf"), ("LiberationSans", "new/b.ttf"), ("DejaVuSerif", "segoeui.ttf")] {
        system.install(font, file);
        assert!(file.ends_with(outcome(&scratch.rebuild()).1), "{file}");
    }
    fs::remove_file(system.0.join("fonts/segoeui.ttf")).unwrap();
    assert_eq!(outcome(&scratch.rebuild()).1, "b.ttf");

    // The user's own choice comes before a stand-in with other widths.
    scratch.options.fallback_font = Some(system.0.join("fonts/a.ttf"));
    assert_eq!(
        outcome(&scratch.rebuild()),
        ("the font `Segoe UI` is not found, so the fallback font a.ttf is used", "a.ttf")
    );
}
