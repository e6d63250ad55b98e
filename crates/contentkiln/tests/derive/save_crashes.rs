//! Saves whose process is killed, whose disk is full, or that two processes write at once.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use contentkiln::save::{Encoding, Format};

use crate::ENCODINGS;
use crate::save_files::names_in;

/// A number that rises with each save, and enough text that writing takes a while.
type Progress = (u32, String);

fn progress(number: u32) -> Progress {
    (number, number.to_string().repeat(20_000))
}

fn save(path: &Path, number: u32, encoding: Encoding) {
    Format::new(1).save(path, &progress(number), encoding).unwrap();
}

/// The number in a save that must be whole.
#[track_caller]
fn number_in(path: &Path) -> u32 {
    let loaded = Format::<Progress>::new(1).load(path).unwrap();
    assert!(loaded.damage.is_none() && loaded.value == progress(loaded.value.0));
    loaded.value.0
}

/// Has `runner` run the present test again, as the game that [`play_if_asked`] plays.
fn game(mut runner: Command, path: &Path, encoding: Encoding) -> Command {
    runner.args([thread::current().name().unwrap(), "--exact", "--nocapture"]).stdout(Stdio::piped());
    runner.env("SAVE_PATH", path).env("SAVE_ENCODING", format!("{encoding:?}"));
    runner
}

/// Saves until that fails or nobody listens, and prints each number that is saved.
fn play_if_asked() {
    let Some(path) = env::var_os("SAVE_PATH") else { return };
    let encoding = if env::var("SAVE_ENCODING").unwrap() == "Xml" { Encoding::Xml } else { Encoding::Binary };
    for number in number_in(path.as_ref()) + 1.. {
        if let Err(error) = Format::new(1).save(&path, &progress(number), encoding) {
            eprintln!("{error}");
            std::process::exit(1);
        }
        println!("saved {number}");
    }
}

/// `SAVE_KILLS=200` makes it thorough.
#[test]
fn a_killed_game_leaves_whole_saves_and_the_next_save_tidies_up() {
    play_if_asked();
    let kills = env::var("SAVE_KILLS").map_or(6, |count| count.parse().unwrap());
    for encoding in ENCODINGS {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut drafts) = (folder.path().join("slot"), 0);
        save(&path, 0, encoding);
        for kill in 0..kills {
            let mut child = game(Command::new(env::current_exe().unwrap()), &path, encoding).spawn().unwrap();
            let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            let mut saved = lines.filter_map(|line| line.split_once("saved ")?.1.parse::<u32>().ok());
            let first = saved.next().unwrap();
            thread::sleep(Duration::from_micros(kill * 7919 % 50_000));
            child.kill().unwrap();
            child.wait().unwrap();

            let (promised, latest) = (saved.last().unwrap_or(first), number_in(&path));
            assert!((promised..=promised + 1).contains(&latest));
            assert!((latest - 1..=latest).contains(&number_in(&path.with_extension("bak"))));
            drafts += usize::from(names_in(folder.path()).len() > 2);
            save(&path, latest + 1, encoding);
            assert_eq!(names_in(folder.path()), ["slot", "slot.bak"]);
        }
        println!("{encoding:?}: {drafts} of {kills} kills left a draft");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_neither_the_save_nor_its_backup() {
    play_if_asked();
    for encoding in ENCODINGS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot");
        [8, 9].into_iter().for_each(|number| save(&path, number, encoding));
        // The limit is 60 blocks of 512 bytes: room for a copy of save 9, but not for save 10.
        let mut shell = Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 60; exec \"$0\" \"$@\""]).arg(env::current_exe().unwrap());
        let message = String::from_utf8(game(shell, &path, encoding).output().unwrap().stderr).unwrap();
        assert!(message.contains("slot: File too large") && message.contains("make room"), "{message}");
        assert_eq!([number_in(&path), number_in(&path.with_extension("bak"))], [9, 8]);
        assert_eq!(names_in(folder.path()), ["slot", "slot.bak"]);
    }
}

#[test]
fn only_abandoned_drafts_are_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let kept = [".kiln-2-0.tmp", ".kiln-my-notes.tmp", "slot.1-1.tmp", "slot.tmp"];
    for name in kept.into_iter().chain([".kiln-1-0.tmp", ".kiln-1-1.tmp"]) {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    let in_use = fs::File::open(folder.path().join(kept[0])).unwrap();
    in_use.lock().unwrap();
    save(&folder.path().join("slot"), 1, Encoding::Binary);
    assert_eq!(names_in(folder.path()), [&kept[..2], &["slot"], &kept[2..]].concat());
}

#[test]
fn two_writers_do_not_disturb_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("slot");
    thread::scope(|scope| {
        for encoding in ENCODINGS {
            scope.spawn(move || {
                for number in 0..20 {
                    save(path, number, encoding);
                    assert!(number_in(path) < 20);
                }
            });
        }
    });
    assert_eq!(number_in(path), 19);
    assert_eq!(names_in(folder.path()), ["slot", "slot.bak"]);
}
