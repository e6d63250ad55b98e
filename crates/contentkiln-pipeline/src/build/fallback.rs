//! Handing the items that need C# code, or a target that is not supported, to the real MGCB.
//!
//! MGCB builds into a folder of its own, and keeps its own record of what is current, since only it
//! knows what a C# processor read. Its results are then copied over like any other output.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use contentkiln::xnb::{Compression, Container};

use super::execute::Status;
use super::items::Source;
use super::outputs::Contents;
use super::plan::Job;
use super::session::Session;
use super::state::{Record, Store};
use crate::{Diagnostic, Outcome, Result, files};

/// Stands for whatever MGCB wrote besides the items' own outputs. No output can have this name.
pub(super) const OTHER_OUTPUTS: &str = "/mgcb";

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
        let (is_success, said) = self.run_mgcb(command, &self.response_file(items, &store.mgcb_folder())?)?;
        let adopt = |name: &str| {
            let bytes = files::read(&files::absolute(&staged, name))?;
            // MGCB leaves a broken file behind when it fails while writing.
            name.ends_with(".xnb").then(|| Container::open(&bytes).map(drop)).transpose()?;
            self.write_output(&store.scratch(), name.to_owned(), &Contents::Bytes(bytes))
        };
        for Handed { job, status, .. } in items.iter_mut() {
            let file_name = job.source.file_name().unwrap_or_default().to_string_lossy();
            let complaint = said.lines().find(|line| !is_success && line.contains(&format!("/{file_name}")));
            job.problems.retain(|problem| !problem.is_error());
            status.failure.clear();
            match complaint.map_or_else(|| adopt(&job.name), |line| Err(Diagnostic::error(line))) {
                Ok(output) => {
                    status.outcome =
                        if status.record.outputs.contains(&output) { Outcome::Current } else { Outcome::Built };
                    status.reason = (status.outcome == Outcome::Built).then(|| "MGCB built it".to_owned());
                    status.record = Record { outputs: vec![output], ..Record::default() };
                }
                Err(_) => {
                    let cause = contentkiln::text::clip(said.trim());
                    let message = format!("MGCB did not build it: {}", complaint.unwrap_or(&cause));
                    status.failure.push(Diagnostic::error(message).in_file(&job.source));
                }
            }
        }
        let names = files::files_under(&staged, &[]).into_iter().map(|path| files::relative(&staged, &path));
        let mut outputs =
            names.filter(|name| !taken.contains(name)).map(|name| adopt(&name)).collect::<Result<Vec<_>>>()?;
        if !is_success {
            if items.iter().all(|item| item.status.failure.is_empty()) {
                return Err(Diagnostic::error(format!("MGCB failed: {}", said.trim())));
            }
            // A failed item keeps its old output, which may refer to these.
            let earlier = earlier.into_iter().flat_map(|record| &record.outputs);
            outputs.extend(
                earlier.filter(|old| outputs.iter().all(|new| new.name != old.name)).cloned().collect::<Vec<_>>(),
            );
        }
        Ok(Record { outputs, ..Record::default() })
    }

    fn response_file(&self, items: &[Handed], folder: &Path) -> Result<PathBuf> {
        let (resolved, target) = (&self.resolved, &self.resolved.target);
        let mut lines = vec![
            format!("/outputDir:{}", folder.join("bin").display()),
            format!("/intermediateDir:{}", folder.join("obj").display()),
            format!("/platform:{}", target.platform),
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
        files::replace(&path, |file| file.write_all(lines.join("\n").as_bytes())).map(|()| path)
    }

    /// Whether it succeeded, and what it printed.
    fn run_mgcb(&self, command: &str, response_file: &Path) -> Result<(bool, String)> {
        let words = words_of(command);
        let (program, arguments) =
            words.split_first().ok_or_else(|| Diagnostic::error("the command for MGCB is empty"))?;
        // It runs in the project's folder, but was named from the current one.
        let is_path = Path::new(program).components().count() > 1;
        let program = if is_path { std::path::absolute(program)? } else { program.into() };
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
