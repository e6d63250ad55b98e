//! Handing the items that need C# code, or a target that is not supported, to the real MGCB.
//!
//! MGCB builds into a folder of its own, and keeps its own record of what is current, since only it
//! knows what a C# processor read. Its results are then copied over like any other output.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use contentkiln::xnb::{Compression, Container};

use super::dependency::{Dependency, Stamp};
use super::execute::Status;
use super::items::Source;
use super::outputs::Contents;
use super::plan::Job;
use super::session::Session;
use super::state::{Record, Store};
use crate::{Diagnostic, Outcome, Result, files};

/// Stands for whatever MGCB wrote besides the items' own outputs. No output can have this name.
pub(super) const OTHER_OUTPUTS: &str = "/mgcb";
/// How many lines of MGCB's own go into a message.
const QUOTED_LINES: usize = 5;

/// An item that only MGCB can build.
pub(super) struct Handed<'j, 'a> {
    pub(super) source: &'j Source<'j>,
    pub(super) job: &'j mut Job<'a>,
    pub(super) status: &'j mut Status,
}

impl Handed<'_, '_> {
    pub(super) fn needs_mgcb(&self) -> bool {
        let errors = || self.job.problems.iter().chain(&self.status.failure).filter(|problem| problem.is_error());
        errors().next().is_some() && errors().all(Diagnostic::needs_mgcb)
    }
}

/// Says that there is a way out.
pub(super) fn with_way_out(diagnostic: Diagnostic) -> Diagnostic {
    const WAY_OUT: &str = "if it takes C# code, `--fallback-mgcb` hands such items to the real MGCB";
    let is_said =
        [Some(diagnostic.message()), diagnostic.hint()].iter().flatten().any(|text| text.contains("--fallback-mgcb"));
    match diagnostic.hint() {
        _ if !diagnostic.needs_mgcb() || is_said => diagnostic,
        Some(hint) => diagnostic.clone().with_hint(format!("{hint}\n{WAY_OUT}")),
        None => diagnostic.with_hint(WAY_OUT),
    }
}

impl Session<'_> {
    /// Runs MGCB once for all `items`, and gives the record of the other files that it made.
    pub(super) fn hand_over(
        &self,
        command: &str,
        items: &mut [Handed],
        taken: &[String],
        earlier: Option<&Record>,
        store: &Store,
    ) -> Result<Record> {
        let staged = store.mgcb_folder().join("bin");
        let stamp_of = |job: &Job| Stamp::of(&files::absolute(&staged, &job.name));
        let stamps: Vec<_> = items.iter().map(|item| stamp_of(item.job)).collect();
        let (is_success, said) = self.run_mgcb(command, &self.response_file(items, &store.mgcb_folder())?)?;
        let adopt = |name: &str| {
            let bytes = files::read(&files::absolute(&staged, name))?;
            // MGCB leaves a broken file behind when it fails while writing.
            name.ends_with(".xnb").then(|| Container::open(&bytes).map(drop)).transpose()?;
            self.write_output(&store.scratch(), name.to_owned(), &Contents::Bytes(bytes))
        };
        for (Handed { job, status, .. }, stamp) in items.iter_mut().zip(stamps) {
            job.problems.retain(|problem| !problem.is_error());
            status.failure.clear();
            status.record.dependencies = self.known_inputs(job);
            let complaint = complaint_about(&job.source, &said).filter(|_| !is_success);
            // MGCB keeps a failed item's old output, and some versions name items that go well too.
            let is_outdated = complaint.is_some() && stamp_of(job) == stamp;
            match (!is_outdated).then(|| adopt(&job.name)) {
                Some(Ok(output)) => {
                    status.outcome =
                        if status.record.outputs.contains(&output) { Outcome::Current } else { Outcome::Built };
                    status.reason = (status.outcome == Outcome::Built).then(|| "MGCB built it".to_owned());
                    let dependencies = std::mem::take(&mut status.record.dependencies);
                    status.record = Record { outputs: vec![output], dependencies, ..Record::default() };
                }
                Some(Err(error)) if is_success => status.failure.push(error),
                _ => status.failure.push(self.refusal(complaint.unwrap_or_else(|| gist(&said))).in_file(&job.source)),
            }
        }
        let names = files::files_under(&staged, &[]).into_iter().map(|path| files::relative(&staged, &path));
        let mut outputs =
            names.filter(|name| !taken.contains(name)).map(|name| adopt(&name)).collect::<Result<Vec<_>>>()?;
        if !is_success {
            if items.iter().all(|item| item.status.failure.is_empty()) {
                return Err(Diagnostic::error(format!("MGCB failed: {}", gist(&said))));
            }
            // A failed item keeps its old output, which may refer to these.
            let earlier = earlier.into_iter().flat_map(|record| &record.outputs);
            outputs.extend(
                earlier.filter(|old| outputs.iter().all(|new| new.name != old.name)).cloned().collect::<Vec<_>>(),
            );
        }
        Ok(Record { outputs, ..Record::default() })
    }

    /// What is sure to have been read, so that watching follows it.
    fn known_inputs(&self, job: &Job) -> Vec<Dependency> {
        let described = |path: &PathBuf| {
            let (stamp, digest) = self.hash_file(path).ok()?;
            Some(Dependency::File { path: self.stored_path(path), stamp, digest })
        };
        self.resolved.references.iter().chain([&job.source]).filter_map(described).collect()
    }

    /// MGCB passes over a missing assembly in silence, and then misses what is in it.
    fn refusal(&self, cause: String) -> Diagnostic {
        let missing = self.resolved.references.iter().find(|path| !path.exists());
        let hint = missing.map(|path| format!("the reference {} does not exist", files::shown(path)));
        hint.into_iter().fold(Diagnostic::error(format!("MGCB did not build it: {cause}")), Diagnostic::with_hint)
    }

    fn response_file(&self, items: &[Handed], folder: &Path) -> Result<PathBuf> {
        let (resolved, target) = (&self.resolved, &self.resolved.target);
        let mut lines = vec![
            format!("/outputDir:{}", folder.join("bin").display()),
            format!("/intermediateDir:{}", folder.join("obj").display()),
            format!("/platform:{}", resolved.platform),
            format!("/profile:{}", target.profile),
            format!("/config:{}", resolved.config),
            format!("/compress:{}", target.compression == Compression::Lz4),
            format!("/rebuild:{}", resolved.rebuild),
        ];
        lines.extend(resolved.references.iter().map(|path| format!("/reference:{}", path.display())));
        for Handed { source, job, .. } in items {
            let name = |tool: &crate::project::ToolName| tool.as_ref().map(|tool| tool.0.clone()).unwrap_or_default();
            lines.push(format!("/importer:{}", name(&source.item.importer)));
            lines.push(format!("/processor:{}", name(&source.item.processor)));
            lines.extend(
                source.item.parameters.iter().map(|given| format!("/processorParam:{}={}", given.name, given.value)),
            );
            lines.push(format!("/build:{};{}", job.source.display(), job.name));
        }
        if let Some(line) = lines
            .iter()
            .find(|line| line.contains(['\n', '\r']) || line.starts_with("/build") && line.matches(';').count() > 1)
        {
            return Err(Diagnostic::error(format!("MGCB has no way to read {line:?}")));
        }
        let path = folder.join("items.rsp");
        self.replacer.replace(&path, |file| file.write_all(lines.join("\n").as_bytes())).map(|()| path)
    }

    /// Whether it succeeded, and what it printed.
    fn run_mgcb(&self, command: &str, response_file: &Path) -> Result<(bool, String)> {
        let words = words_of(command);
        let (program, arguments) =
            words.split_first().ok_or_else(|| Diagnostic::error("the command for MGCB is empty"))?;
        // It runs in the project's folder, but was named from the current one.
        let has_folder = Path::new(program).components().count() > 1;
        let program = if has_folder { std::path::absolute(program)? } else { program.into() };
        let mut mgcb = Command::new(&program);
        mgcb.args(arguments).arg("/quiet").arg(format!("/@:{}", response_file.display()));
        let output = mgcb.current_dir(&self.resolved.folder).stdin(Stdio::null()).output();
        let output =
            output.map_err(|cause| Diagnostic::io("run", &program, &cause).with_hint("it is often `dotnet mgcb`"))?;
        Ok((
            output.status.success(),
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).replace('\\', "/"),
        ))
    }
}

/// The lines of MGCB's output that are neither progress, as in `00:00:01.5 [I] …`, nor a stack trace.
fn notable_lines(said: &str) -> impl Iterator<Item = &str> {
    let is_notable = |line: &&str| !line.starts_with("   at ") && line.split(' ').nth(1) != Some("[I]");
    said.lines().filter(is_notable).map(str::trim).filter(|line| !line.is_empty())
}

/// MGCB prints the path of each file as it starts on it.
fn is_path(line: &str) -> bool {
    Path::new(line).is_file()
}

fn gist(said: &str) -> String {
    notable_lines(said).filter(|line| !is_path(line)).take(QUOTED_LINES).collect::<Vec<_>>().join(" ")
}

/// What MGCB said after the path of `source`: the rest of that line, or else the next one.
fn complaint_about(source: &Path, said: &str) -> Option<String> {
    let path = source.to_string_lossy().replace('\\', "/");
    let rests = || notable_lines(said).filter_map(|line| line.strip_prefix(&path));
    let same_line = rests().find(|rest| rest.starts_with([':', '(']));
    let same_line = same_line.map(|rest| rest.trim_start_matches([':', ' ']).trim_start_matches("error: "));
    same_line
        .or_else(|| notable_lines(said).skip_while(|line| *line != path).find(|line| !is_path(line)))
        .map(str::to_owned)
}

/// Splits at spaces outside double quotes. No shell sees the command, and backslashes are plain.
fn words_of(command: &str) -> Vec<String> {
    if Path::new(command).is_file() {
        return vec![command.to_owned()];
    }
    let mut is_quoted = false;
    let separates = |mark: char| {
        is_quoted ^= mark == '"';
        mark.is_whitespace() && !is_quoted
    };
    command.split(separates).filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}
