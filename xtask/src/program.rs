//! The `kiln` program of each system: built here, or given.

use std::env::consts;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::archive::Entry;
use crate::{cargo, output_of};

pub(crate) struct System {
    /// .NET's runtime identifier.
    pub(crate) name: &'static str,
    pub(crate) target: &'static str,
    /// How its programs start, so that two files are not mixed up.
    magic: &'static [u8],
}

const ELF: &[u8] = b"\x7FELF";
const SYSTEMS: &[System] = &[
    System { name: "linux-x64", target: "x86_64-unknown-linux-gnu", magic: ELF },
    System { name: "win-x64", target: "x86_64-pc-windows-gnu", magic: b"MZ" },
    System { name: "linux-arm64", target: "aarch64-unknown-linux-gnu", magic: ELF },
    System { name: "win-arm64", target: "aarch64-pc-windows-msvc", magic: b"MZ" },
    System { name: "osx-x64", target: "x86_64-apple-darwin", magic: b"\xCF\xFA\xED\xFE\x07" },
    System { name: "osx-arm64", target: "aarch64-apple-darwin", magic: b"\xCF\xFA\xED\xFE\x0C" },
];
/// How many of those, from the first, can be built on Linux.
const BUILT_HERE: usize = 2;
/// That of CentOS 7, and the oldest that Rust supports.
const GLIBC: &str = "2.17";

impl System {
    pub(crate) fn is_windows(&self) -> bool {
        self.name.starts_with("win")
    }

    pub(crate) fn is_this_machine(&self) -> bool {
        self.target.starts_with(consts::ARCH) && self.target.contains(&consts::OS.replace("macos", "darwin"))
    }

    fn build(&self) -> Result<PathBuf> {
        let mut command = cargo();
        if self.is_windows() {
            command.args(["build", "--target", self.target]);
        } else {
            // Zig links against an older C library than this machine's.
            command.args(["zigbuild", "--target", &format!("{}.{GLIBC}", self.target)]);
        }
        command.args(["--locked", "--profile", "dist", "--package", "contentkiln-cli", "--bin", "kiln"]);
        let messages = output_of(command.arg("--message-format=json-render-diagnostics"))
            .with_context(|| format!("cannot build for {}; docs/releasing.md lists the tools", self.name))?;
        let executable = |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
        messages.lines().find_map(executable).context("Cargo made no program")
    }
}

#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) system: &'static System,
    pub(crate) path: PathBuf,
    file: Entry,
}

impl Program {
    /// Reads `SYSTEM=FILE`.
    pub(crate) fn given(text: &str) -> Result<Self> {
        let (name, path) = text.split_once('=').context("write SYSTEM=FILE")?;
        let Some(system) = SYSTEMS.iter().find(|system| system.name == name) else {
            bail!("the systems are {}", SYSTEMS.iter().map(|system| system.name).collect::<Vec<_>>().join(", "));
        };
        Self::read(system, std::path::absolute(path)?)
    }

    fn read(system: &'static System, path: PathBuf) -> Result<Self> {
        let file = Entry::read(if system.is_windows() { "kiln.exe" } else { "kiln" }, &path)?;
        ensure!(file.bytes.starts_with(system.magic), "{} is not a program for {}", path.display(), system.name);
        Ok(Self { system, path, file: Entry { is_executable: true, ..file } })
    }

    pub(crate) fn entry(&self) -> Entry {
        self.file.clone()
    }
}

/// The given programs, and those that are built here unless they are given.
pub(crate) fn complete(given: Vec<Program>) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for (position, system) in SYSTEMS.iter().enumerate() {
        match given.iter().rfind(|program| program.system.name == system.name) {
            Some(program) => programs.push(program.clone()),
            None if position < BUILT_HERE => programs.push(Program::read(system, system.build()?)?),
            None => {}
        }
    }
    Ok(programs)
}
