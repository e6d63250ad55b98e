//! Runs the real binary in a scratch folder.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::path::{Path, PathBuf};
use std::process::Command;

use contentkiln::assets::Texture2D;
use contentkiln::{Asset, xnb};

pub(crate) struct Scratch(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    /// Checks the exit status, and that each piece of text was printed.
    #[track_caller]
    pub(crate) fn expect(self, status: i32, printed: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.err).replace('\\', "/");
        assert_eq!(self.status, status, "{all}");
        for text in printed {
            assert!(all.contains(&text.replace('\\', "/")), "`{text}` is not in:\n{all}");
        }
        self
    }
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("kiln test ").tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        test_support::write(self.path(name), contents);
        self
    }

    pub(crate) fn copy(&self, from: impl AsRef<Path>, name: &str) -> &Self {
        self.write(name, test_support::read(from))
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.text(name);
        assert!(text.contains(old), "`{old}` is not in:\n{text}");
        self.write(name, text.replacen(old, new, 1))
    }

    /// Waits until what is written next is dated later than all that was written before. File times are coarse.
    pub(crate) fn next_tick(&self) -> &Self {
        let now = || tempfile::tempfile_in(self.0.path()).unwrap().metadata().unwrap().modified().unwrap();
        // The first tick may only catch up with a file that was dated more finely.
        for _ in 0..2 {
            let start = now();
            while now() <= start {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
        self
    }

    /// Writes `Content.mgcb`, whose `lines` start at line 4.
    pub(crate) fn project(&self, lines: &str) -> &Self {
        self.write("Content.mgcb", format!("/outputDir:bin\n/intermediateDir:obj\n/platform:DesktopGL\n{lines}"))
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        test_support::read(self.path(name))
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn load<A: Asset>(&self, name: &str) -> A {
        xnb::from_bytes(&self.read(name)).unwrap()
    }

    pub(crate) fn first_pixel(&self, name: &str) -> [u8; 4] {
        self.load::<Texture2D>(name).to_rgba8(0).unwrap().as_chunks().0[0]
    }

    /// Every file under a folder, hidden ones too, by its name there.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let files = if folder.exists() { test_support::files_under(&folder, "") } else { Vec::new() };
        files.iter().map(|file| file.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/")).collect()
    }

    pub(crate) fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        self.list(folder).into_iter().map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kiln"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        finish(&mut self.command(arguments))
    }

    /// Runs a command line whose arguments have no spaces.
    pub(crate) fn kiln(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// Like [`Scratch::kiln`], with every write failing once its file has a few KiB.
    #[cfg(unix)]
    pub(crate) fn kiln_with_little_room(&self, line: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" "$@""#, env!("CARGO_BIN_EXE_kiln")]);
        finish(shell.args(line.split(' ')).current_dir(self.0.path()))
    }
}

pub(crate) fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub(crate) fn png(width: u32, height: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A picture of one opaque pixel with this much red.
pub(crate) fn dot(red: u8) -> Vec<u8> {
    png(1, 1, &[[red, 0, 0, 255]])
}

pub(crate) fn xml(type_name: &str, content: &str) -> String {
    format!("<XnaContent>\n  <Asset Type=\"{type_name}\">{content}</Asset>\n</XnaContent>\n")
}
