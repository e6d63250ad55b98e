//! The user's FFmpeg, for video and for the sounds that are not decoded or encoded here.

use std::fs::File;
use std::io::{BufWriter, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::{fs, io};

use contentkiln::{Error, Result};
use contentkiln_support::text;

use super::input::Input;
use super::pcm::{self, Pcm};
use super::wav;
use crate::build::host::{self, Use};

/// The code of the error for a missing FFmpeg.
pub(crate) const MISSING: &str = "ffmpeg-missing";
pub(crate) const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "install FFmpeg, as with `winget install ffmpeg`"
} else if cfg!(target_os = "macos") {
    "install FFmpeg, as with `brew install ffmpeg`"
} else {
    "install your distribution's `ffmpeg` package"
};
/// FFmpeg's name for the first stream of sound.
pub(crate) const SOUND: &str = "a:0";
/// Its name for the first stream of pictures that is not a cover.
pub(crate) const MOVING_PICTURE: &str = "V:0";

/// A folder of its own, where FFmpeg reads `input` and writes `output`. No name of the user's reaches its
/// command line, and it gets the real files that it needs in order to seek.
pub(crate) struct WorkDir(tempfile::TempDir);

impl WorkDir {
    pub(crate) fn with_input(mut contents: impl io::Read) -> Result<Self> {
        Self::with_input_from(|mut file| io::copy(&mut contents, &mut file).map(drop).map_err(scratch_failed))
    }

    fn with_input_from(write: impl FnOnce(File) -> Result<()>) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(scratch_failed)?;
        write(File::create(folder.path().join("input")).map_err(scratch_failed)?)?;
        Ok(Self(folder))
    }

    /// Runs `ffmpeg` or `ffprobe`, and returns what it printed. `task` completes "FFmpeg is needed for".
    fn run(&self, program: &str, options: &[&str], task: &str) -> Result<Vec<u8>> {
        host::note(Use::Program(program.to_owned()));
        let mut command = Command::new(program);
        // A playlist in disguise must not make it reach the network.
        command.args(["-v", "error", "-protocol_whitelist", "file", "-i", "input"]).args(options);
        let output = command.current_dir(self.0.path()).stdin(Stdio::null()).output().map_err(|error| {
            if error.kind() != ErrorKind::NotFound {
                return Error::new(format!("`{program}` cannot be started: {error}"));
            }
            Error::new(format!("{task} needs `{program}`, which is not on the PATH"))
                .with_code(MISSING)
                .with_hint(HOW_TO_INSTALL)
        })?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let last_words = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("no reason given");
            let cause = text::clip(last_words.trim_start_matches("input: "));
            return Err(Error::new(format!("{task} failed in `{program}`: {cause}")));
        }
        Ok(output.stdout)
    }

    /// Asks `ffprobe` for the length and the container, and for these `entries` of one stream.
    pub(crate) fn probe(&self, stream: &str, entries: &str, task: &str) -> Result<Facts> {
        let entries = format!("stream={entries}:format=duration,format_name");
        let mut options = vec!["-select_streams", stream, "-show_entries", &entries, "-of", "default=nw=1"];
        if entries.contains("nb_read_packets") {
            options.push("-count_packets");
        }
        Ok(Facts(String::from_utf8_lossy(&self.run("ffprobe", &options, task)?).into_owned()))
    }

    pub(crate) fn convert(&self, options: &[&str], task: &str) -> Result<Vec<u8>> {
        fs::read(self.make_output(options, task)?).map_err(scratch_failed)
    }

    fn make_output(&self, options: &[&str], task: &str) -> Result<PathBuf> {
        // Tags and version numbers would make the output depend on more than the content.
        let plain = ["-map_metadata", "-1", "-fflags", "+bitexact", "-flags", "+bitexact", "-y", "output"];
        self.run("ffmpeg", &[options, &plain].concat(), task)?;
        Ok(self.0.path().join("output"))
    }
}

/// Lines such as `width=640`.
pub(crate) struct Facts(String);

impl Facts {
    /// Empty if there is no such line.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap_or_default()
    }

    pub(crate) fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        Some(self.text(name)).filter(|text| !text.is_empty())?.parse().ok()
    }
}

pub(super) fn scratch_failed(error: io::Error) -> Error {
    Error::new(format!("the temporary folder cannot be used: {error}"))
}

/// The samples wait in a temporary file.
pub(super) fn decode(file: &Input, kind: &str) -> Result<Pcm<'static>> {
    let (work_dir, task) = (WorkDir::with_input(file.reader())?, format!("reading {kind}"));
    // What is wrong with a file that cannot be measured is left to the decoder to say.
    if let Ok(facts) = work_dir.probe(SOUND, "channels,sample_rate", &task) {
        let factors = ["duration", "channels", "sample_rate"].map(|name| facts.get(name).unwrap_or(0.0));
        pcm::check_length(factors.iter().product::<f64>() as usize)?;
    }
    // A file may be longer than it says.
    let most_bytes = (pcm::MAX_SAMPLES as u64 * 2 + 1024).to_string();
    let output = work_dir.make_output(&["-vn", "-c:a", "pcm_s16le", "-f", "wav", "-fs", &most_bytes], &task)?;
    let wav = Input::temporary(File::open(output).map_err(scratch_failed)?, Some(work_dir.0))?;
    pcm::check_length(wav.len() / 2)?;
    wav::Contents::of(wav)?.decode()?.not_empty()
}

/// FFmpeg's names for a codec and the container that goes around it.
pub(super) struct Encoder {
    pub(super) name: &'static str,
    pub(super) codec: &'static str,
    pub(super) container: &'static str,
}

pub(super) fn encode(pcm: Pcm, encoder: &Encoder, rate: u32, bits_per_second: u32) -> Result<Vec<u8>> {
    let (rate, bits) = (rate.to_string(), bits_per_second.to_string());
    let options = ["-c:a", encoder.codec, "-b:a", &bits, "-ar", &rate, "-f", encoder.container];
    let work_dir = WorkDir::with_input_from(|file| wav::write_to(pcm, BufWriter::new(file), scratch_failed))?;
    work_dir.convert(&options, &format!("writing {}", encoder.name))
}
