//! Finding MGCB, and running it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use contentkiln::xnb::Compression;

use super::OPTION;
use super::staging::Staging;
use super::transcript::Transcript;
use crate::build::plan::Job;
use crate::build::session::Session;
use crate::project::current_dir;
use crate::{Diagnostic, Result, files, game_project};

/// In place of a command, asks for the MGCB of the game's own version.
const AUTO: &str = "auto";
const TOOL: &str = "dotnet-mgcb";

impl Session<'_> {
    /// The version of MGCB that the game uses.
    fn mgcb_version(&self) -> &Result<String> {
        self.mgcb_version.get_or_init(|| {
            game_project::mgcb_version(&self.resolved.folder, &current_dir()?, self.resolved.runtime.framework.as_ref())
        })
    }

    /// Text that changes when another MGCB would run. A command such as `dotnet mgcb` has no version in it.
    pub(in crate::build) fn mgcb_identity(&self) -> String {
        let described = |command| format!("{command} {}", self.mgcb_version().as_deref().unwrap_or_default());
        self.resolved.fallback_mgcb.as_ref().map(described).unwrap_or_default()
    }

    pub(super) fn run_mgcb(&self, command: &str, jobs: &[&Job], staging: &Staging) -> Result<Transcript> {
        let items = staging.folder.join("items.rsp");
        self.write_text(&items, &self.response_file(jobs, staging)?)?;
        let (mut words, folder) = match command {
            AUTO => (vec!["dotnet".to_owned(), "mgcb".to_owned()], &staging.folder),
            _ => (words_of(command), &self.resolved.folder),
        };
        if words.is_empty() {
            return Err(Diagnostic::error("the command for MGCB is empty"));
        }
        let restored = staging.folder.join("restored-version");
        if command == AUTO {
            self.restore_mgcb(&restored, staging)?;
        }
        words.extend(["/quiet".to_owned(), format!("/@:{}", items.display())]);
        words.push(format!("/workingDir:{}", self.resolved.folder.display()));
        let (is_success, output) = run(&words, folder, staging)?;
        if !is_success {
            // The package may have been cleared from NuGet's folder.
            _ = files::remove(&restored);
        }
        Ok(Transcript::new(is_success, &output, &jobs.iter().map(|job| &*job.source).collect::<Vec<_>>()))
    }

    /// Has .NET fetch MGCB, unless `restored` says that it has. The game's own manifest may be missing, or list
    /// the editors too, so this writes one of its own.
    fn restore_mgcb(&self, restored: &Path, staging: &Staging) -> Result<()> {
        let version = self.mgcb_version().clone()?;
        if files::read_text(restored).is_ok_and(|known| known == version) {
            return Ok(());
        }
        let tools = serde_json::json!({TOOL: {"version": version, "commands": ["mgcb"]}});
        let manifest = serde_json::json!({"version": 1, "isRoot": true, "tools": tools});
        self.write_text(&staging.folder.join(".config/dotnet-tools.json"), &manifest.to_string())?;
        let (is_success, output) = run(&["dotnet", "tool", "restore"], &staging.folder, staging)?;
        if !is_success {
            let cause = output.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
            let hint = format!("check the network and NuGet's sources, or name an MGCB with `{OPTION} COMMAND`");
            return Err(Diagnostic::error(format!("cannot restore {TOOL} {version}: {cause}")).with_hint(hint));
        }
        self.write_text(restored, &version)
    }

    fn write_text(&self, path: &Path, text: &str) -> Result<()> {
        self.replacer.replace(path, |file| file.write_all(text.as_bytes()))
    }

    fn response_file(&self, jobs: &[&Job], staging: &Staging) -> Result<String> {
        let (resolved, target) = (&self.resolved, &self.resolved.target);
        // Each version of MGCB has its own name for some letters, and the project was written for one.
        let platform =
            if resolved.platform.letter() == target.platform.letter() { resolved.platform } else { target.platform };
        let mut lines = vec![
            format!("/outputDir:{}", staging.output_dir.display()),
            format!("/intermediateDir:{}", staging.intermediate_dir.display()),
            format!("/platform:{platform}"),
            format!("/profile:{}", target.profile),
            format!("/config:{}", resolved.config),
            format!("/compress:{}", target.compression == Compression::Lz4),
            format!("/rebuild:{}", resolved.rebuild),
        ];
        lines.extend(resolved.references.iter().map(|path| format!("/reference:{}", path.display())));
        lines.extend(jobs.iter().flat_map(|job| item_lines(job)));
        match lines.iter().find(|line| !is_readable(line)) {
            Some(line) => Err(Diagnostic::error(format!("MGCB has no way to read {line:?}"))),
            None => Ok(lines.join("\n")),
        }
    }
}

/// Whether a command succeeded, and all that it printed, in order. That is also left in `last-run.log`.
fn run(words: &[impl AsRef<str>], folder: &Path, staging: &Staging) -> Result<(bool, String)> {
    let (name, log) = (words[0].as_ref(), staging.folder.join("last-run.log"));
    // It runs in another folder than the current one, from which it was named.
    let program = files::program(name).unwrap_or_else(|| name.into());
    let output = File::create(&log).map_err(|cause| Diagnostic::io("write", &log, &cause))?;
    let mut command = Command::new(&program);
    command.args(words[1..].iter().map(|word| OsStr::new(word.as_ref()))).current_dir(folder);
    command.stdin(Stdio::null()).stderr(output.try_clone()?).stdout(output).env("DOTNET_NOLOGO", "1");
    if std::env::var_os("DOTNET_ROLL_FORWARD").is_none() {
        // An older MGCB asks for a .NET that is seldom installed any more.
        command.env("DOTNET_ROLL_FORWARD", "Major");
    }
    let hint = if name == "dotnet" { "install the .NET SDK" } else { "`auto` finds the game's own MGCB" };
    let status = command.status().map_err(|cause| Diagnostic::io("run", &program, &cause).with_hint(hint))?;
    Ok((status.success(), String::from_utf8_lossy(&files::read(&log)?).into_owned()))
}

fn item_lines(job: &Job) -> Vec<String> {
    let [importer, processor] = job.item.tool_names();
    let tools = [format!("/importer:{importer}"), format!("/processor:{processor}")];
    let parameters = job.item.parameters.iter().map(|given| format!("/processorParam:{}={}", given.name, given.value));
    tools.into_iter().chain(parameters).chain([format!("/build:{};{}", job.source.display(), job.name)]).collect()
}

/// Whether MGCB's grammar can say what the job is.
pub(super) fn can_name(job: &Job) -> bool {
    item_lines(job).iter().all(|line| is_readable(line))
}

fn is_readable(line: &str) -> bool {
    !line.contains(['\n', '\r']) && (!line.starts_with("/build") || line.matches(';').count() == 1)
}

/// Splits at spaces outside double quotes. No shell sees the command, and backslashes are plain. A .NET assembly is run
/// by `dotnet`.
fn words_of(command: &str) -> Vec<String> {
    let path = Path::new(command);
    if files::extension(path) == "dll" && path.is_file() {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        return vec!["dotnet".to_owned(), path.to_string_lossy().into_owned()];
    }
    if path.is_file() {
        return vec![command.to_owned()];
    }
    let mut is_quoted = false;
    let separates = |mark: char| {
        is_quoted ^= mark == '"';
        mark.is_whitespace() && !is_quoted
    };
    command.split(separates).filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}
