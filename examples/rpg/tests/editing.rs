//! Runs the program, and edits its files meanwhile.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use contentkiln_pipeline::{Options, Pipeline, Project};
use tempfile::TempDir;

#[path = "../src/data.rs"]
mod data;

const LOG: &str = "\
Rats in the cellar (up to level Included(5))
  slay 4 x Rat (6 health) for Rat tail [Trinket]
  fetch Tonic [Heal(25)]
The toll (up to level Unbounded)
  slay 1 x Troll (80 health) for Club [Strike { dice: 2, sides: 6 }]
";

struct Game {
    process: Child,
    lines: Receiver<String>,
}

impl Game {
    fn start(folder: &Path) -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_rpg")).arg(folder).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { process, lines }
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("the game says more")
    }

    fn log(&self) -> String {
        std::iter::repeat_with(|| self.line() + "\n").take_while(|line| line != "\n").collect()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn sources() -> (TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("content");
    test_support::copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("content"), &folder);
    (scratch, folder)
}

/// In one step, so that the game sees one change.
fn edit(file: &Path, old: &str, new: &str) {
    let draft = file.with_extension("draft");
    fs::write(&draft, fs::read_to_string(file).unwrap().replace(old, new)).unwrap();
    fs::rename(draft, file).unwrap();
}

fn build(sources: &Path, output: &Path) {
    let mut options = Options::default();
    options.output_dir = Some(output.to_owned());
    let mut pipeline = Pipeline::default();
    pipeline.add_type::<data::Item>().add_type::<data::Monster>().add_type::<data::Quest>();
    assert_eq!(pipeline.build(&Project::open(sources).unwrap(), &options).diagnostics().next(), None);
}

#[test]
fn an_edit_shows_at_once_and_a_broken_one_changes_nothing() {
    let (_scratch, folder) = sources();
    let (rat, cellar) = (folder.join("monsters").join("rat.ron"), folder.join("quests").join("cellar.ron"));
    let game = Game::start(&folder);
    assert_eq!(game.log(), LOG);

    edit(&rat, "health: 6", "health: 9");
    let mut expected = LOG.replace("6 health", "9 health");
    assert_eq!((game.line(), game.log()), ("reloaded `monsters/rat`".into(), expected.clone()));

    edit(&rat, "health: 9", "health: many");
    let error = game.line();
    assert!(error.contains(&format!("{}: line 2, column 23: in health:", rat.display())), "{error}");

    edit(&cellar, "Included(5)", "Excluded(7)");
    expected = expected.replace("Included(5)", "Excluded(7)");
    assert_eq!((game.line(), game.log()), ("reloaded `quests/cellar`".into(), expected));
}

#[test]
fn the_same_program_loads_the_built_files() {
    let (scratch, folder) = sources();
    let shipped = scratch.path().join("shipped");
    build(&folder, &shipped);
    fs::remove_dir_all(folder).unwrap();
    assert_eq!(Game::start(&shipped).log(), LOG);
}

#[test]
fn a_stale_build_hides_no_edit() {
    let (_scratch, folder) = sources();
    build(&folder, &folder.join("bin"));
    test_support::copy_folder(&folder.join("bin"), &folder);
    edit(&folder.join("items/club.json"), "Club", "Maul");
    assert_eq!(Game::start(&folder).log(), LOG.replace("Club", "Maul"));
}
