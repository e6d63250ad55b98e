//! Running the real MGCB for the items that are handed over to it.
//!
//! MGCB builds into a folder of its own, and keeps its own record of what is current, since only it
//! knows what a C# processor read. Its results are then copied over like any other output.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use contentkiln::xnb::Compression;

use super::dependency::Dependency;
use super::execute::Status;
use super::outputs::Contents;
use super::plan::Job;
use super::record::Record;
use super::session::Session;
use super::stamp::Stamp;
use super::writer::Writer;
use crate::{Diagnostic, Outcome, Report, Result, files};

/// Stands for whatever MGCB wrote besides the items' own outputs. No output can have this name.
pub(super) const OTHER_OUTPUTS: &str = "/mgcb";
/// How many lines of MGCB's own go into a message.
const QUOTED_LINES: usize = 5;
const OPTION: &str = "--fallback-mgcb";

/// An item that failed, and that MGCB may build.
struct MgcbItem<'j, 'a> {
    job: &'j mut Job<'a>,
    status: &'j mut Status,
}

impl MgcbItem<'_, '_> {
    /// The errors for which it is handed over.
    fn errors(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.job.tool_problems.iter_mut().chain(&mut self.status.diagnostics).filter(|problem| problem.is_error())
    }

    /// Suggests the fallback where it is likely to help.
    fn suggest_fallback(&mut self) {
        let is_mentioned = |error: &Diagnostic| error.message().contains(OPTION) || names_option(error);
        for error in self.errors().filter(|it| (it.needs_mgcb() || it.code() == "unsupported") && !is_mentioned(it)) {
            error.add_hint(&format!("`{OPTION}` hands such items to the real MGCB"));
        }
    }

    /// Keeps our own errors, with what came of the hand-over in place of any advice to try one.
    fn fail(&mut self, outcome: &str) {
        for error in self.errors() {
            if names_option(error) {
                *error = error.clone().with_hint(outcome);
            } else if error.needs_mgcb() {
                error.add_hint(outcome);
            }
        }
    }
}

fn names_option(error: &Diagnostic) -> bool {
    error.hint().is_some_and(|hint| hint.contains(OPTION))
}

impl Session<'_> {
    /// Runs MGCB once for all the jobs that it may build, and gives the record of the other files that it made.
    pub(super) fn hand_over(
        &self,
        command: Option<&str>,
        jobs: &mut [Job],
        statuses: &mut [Status],
        writer: &Writer,
        report: &mut Report,
    ) -> Option<Record> {
        if !jobs.iter().zip(&*statuses).any(|(job, status)| self.may_hand_over(job, status)) {
            return None;
        }
        let mut taken: HashSet<_> = jobs.iter().map(|job| job.name.clone()).collect();
        let ours = statuses.iter().zip(&*jobs).filter(|(status, job)| !status.has_failed(job));
        taken.extend(ours.flat_map(|(status, _)| &status.record.outputs).map(|output| output.name.clone()));
        let items = jobs.iter_mut().zip(statuses).filter(|(job, status)| self.may_hand_over(job, status));
        let mut items: Vec<_> = items.map(|(job, status)| MgcbItem { job, status }).collect();
        let earlier = writer.old.records.get(OTHER_OUTPUTS).cloned();
        let Some(command) = command else {
            items.iter_mut().for_each(MgcbItem::suggest_fallback);
            return earlier;
        };
        items.retain_mut(|item| {
            let is_spelt = item_lines(item.job).iter().all(|line| is_readable(line));
            if !is_spelt {
                item.fail("MGCB has no way to read this item's name or parameters");
            }
            is_spelt
        });
        if items.is_empty() {
            return earlier;
        }
        match self.build_with_mgcb(command, &mut items, writer) {
            Ok(()) => {
                // A failed item keeps its old output, which may refer to the earlier files.
                let has_failure = items.iter().any(|item| item.status.has_failed(item.job));
                Some(self.adopt_others(&taken, earlier.unwrap_or_default(), has_failure, writer, report))
            }
            Err(error) => {
                let outcome = format!("it was handed to MGCB, which did not start: {}", error.message());
                items.iter_mut().for_each(|item| item.fail(&outcome));
                report.problems.push(error.with_code("mgcb-not-started"));
                earlier
            }
        }
    }

    fn build_with_mgcb(&self, command: &str, items: &mut [MgcbItem], writer: &Writer) -> Result<()> {
        let folder = writer.store.mgcb_folder();
        let staged = |job: &Job| files::absolute(&folder.join("bin"), &job.name);
        let stamps: Vec<_> = items.iter().map(|item| Stamp::of(&staged(item.job))).collect();
        let (is_success, output) = self.run_mgcb(command, &self.response_file(items, &folder)?)?;
        let complaints: Vec<_> =
            items.iter().map(|item| error_about(&item.job.source, &output).filter(|_| !is_success)).collect();
        let has_failed_as_a_whole = !is_success && complaints.iter().all(Option::is_none);
        for ((item, stamp), complaint) in items.iter_mut().zip(stamps).zip(complaints) {
            let path = staged(item.job);
            // MGCB keeps a failed item's old output, and some versions name items that go well too.
            let is_outdated = has_failed_as_a_whole || complaint.is_some() && Stamp::of(&path) == stamp;
            let cause = match self.staged_file(&path) {
                Ok(contents) if !is_outdated => {
                    self.accept(item, contents, writer);
                    continue;
                }
                Err(error) if is_success => error.message().to_owned(),
                _ => complaint.unwrap_or_else(|| summary(&output)),
            };
            item.fail("it was handed to MGCB, which failed too");
            item.status.diagnostics.push(self.refusal(cause).in_file(&item.job.source));
            item.status.record.dependencies = self.known_inputs(item);
            item.status.record.recipe = None;
        }
        Ok(())
    }

    /// MGCB leaves a broken file behind when it fails while writing.
    fn staged_file(&self, path: &Path) -> Result<Contents> {
        let bytes = files::read(path)?;
        if files::extension(path) == "xnb" {
            self.check_loadable(&bytes)?;
        }
        Ok(Contents::Bytes(bytes))
    }

    fn accept(&self, item: &mut MgcbItem, contents: Contents, writer: &Writer) {
        // MGCB passes over some mistakes that we refuse, so the user still hears of them.
        let refusal = item.errors().find(|error| !error.needs_mgcb()).cloned();
        let dependencies = self.known_inputs(item);
        let MgcbItem { job, status } = item;
        job.tool_problems.clear();
        status.diagnostics.clear();
        if let Some(refusal) = refusal {
            let warning = refusal.into_warning().with_code("built-by-mgcb");
            status.diagnostics.push(warning.with_hint("kiln refuses this, so MGCB built it"));
        }
        status.record.recipe = None;
        let (record, files) = (Record { dependencies, ..Record::default() }, [(job.name.clone(), contents)]);
        let is_new = writer.write(&job.name, record, &files, &writer.store.scratch(), status);
        status.outcome = if is_new { Outcome::Built } else { Outcome::Current };
        status.reason = is_new.then(|| "MGCB built it".to_owned());
    }

    /// Copies over what MGCB made besides the outputs that are `taken`, such as a model's textures.
    fn adopt_others(
        &self,
        taken: &HashSet<String>,
        earlier: Record,
        keeps_earlier: bool,
        writer: &Writer,
        report: &mut Report,
    ) -> Record {
        let staged = writer.store.mgcb_folder().join("bin");
        let mut outputs = Vec::new();
        let problems = report.problems.len();
        for path in files::files_under(&staged, &[]) {
            let name = files::relative(&staged, &path);
            if taken.contains(&name) {
                continue;
            }
            let mut status = Status::new(Record::default(), None);
            match self.staged_file(&path) {
                Ok(contents) => {
                    let files = [(name, contents)];
                    writer.write(OTHER_OUTPUTS, Record::default(), &files, &writer.store.scratch(), &mut status);
                }
                Err(error) => status.diagnostics.push(self.refusal(format!("{name}: {}", error.message()))),
            }
            outputs.append(&mut status.record.outputs);
            report.problems.append(&mut status.diagnostics);
        }
        if keeps_earlier || report.problems.len() > problems {
            let made: HashSet<_> = outputs.iter().map(|output| output.name.clone()).collect();
            outputs.extend(earlier.outputs.into_iter().filter(|old| !made.contains(&old.name)));
        }
        Record { outputs, ..Record::default() }
    }

    /// What we read before we refused the item, or else what MGCB is sure to read, so that watching follows it.
    fn known_inputs(&self, MgcbItem { job, status }: &MgcbItem) -> Vec<Dependency> {
        let described = |path: &PathBuf| {
            let (stamp, digest) = self.hash_file(path).ok()?;
            Some(Dependency::File { path: self.stored_path(path), stamp, digest })
        };
        if status.is_refused {
            return status.record.dependencies.clone();
        }
        self.resolved.references.iter().chain([&job.source]).filter_map(described).collect()
    }

    /// MGCB passes over a missing assembly in silence, and then misses what is in it.
    fn refusal(&self, cause: String) -> Diagnostic {
        let error = Diagnostic::error(format!("MGCB did not build it: {cause}")).with_code("mgcb-failed");
        match self.resolved.references.iter().find(|path| !path.exists()) {
            Some(path) => error.with_hint(format!("the reference {} does not exist", files::shown(path))),
            None => error,
        }
    }

    fn response_file(&self, items: &[MgcbItem], folder: &Path) -> Result<PathBuf> {
        let (resolved, target) = (&self.resolved, &self.resolved.target);
        // Each version of MGCB has its own name for some letters, and the project was written for one.
        let platform =
            if resolved.platform.letter() == target.platform.letter() { resolved.platform } else { target.platform };
        let mut lines = vec![
            format!("/outputDir:{}", folder.join("bin").display()),
            format!("/intermediateDir:{}", folder.join("obj").display()),
            format!("/platform:{platform}"),
            format!("/profile:{}", target.profile),
            format!("/config:{}", resolved.config),
            format!("/compress:{}", target.compression == Compression::Lz4),
            format!("/rebuild:{}", resolved.rebuild),
        ];
        lines.extend(resolved.references.iter().map(|path| format!("/reference:{}", path.display())));
        lines.extend(items.iter().flat_map(|item| item_lines(item.job)));
        if let Some(line) = lines.iter().find(|line| !is_readable(line)) {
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
        let program = files::program(program).unwrap_or_else(|| program.into());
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

fn item_lines(job: &Job) -> Vec<String> {
    let tools = [("importer", &job.item.importer), ("processor", &job.item.processor)];
    let tools = tools.map(|(option, tool)| format!("/{option}:{}", tool.as_deref().map_or("", |(name, _)| name)));
    let parameters = job.item.parameters.iter().map(|given| format!("/processorParam:{}={}", given.name, given.value));
    tools.into_iter().chain(parameters).chain([format!("/build:{};{}", job.source.display(), job.name)]).collect()
}

fn is_readable(line: &str) -> bool {
    !line.contains(['\n', '\r']) && (!line.starts_with("/build") || line.matches(';').count() == 1)
}

/// The lines of MGCB's output that are neither progress, as in `00:00:01.5 [I] …`, nor a stack trace.
fn notable_lines(output: &str) -> impl Iterator<Item = &str> {
    let is_notable = |line: &&str| !line.starts_with("   at ") && line.split(' ').nth(1) != Some("[I]");
    output.lines().filter(is_notable).map(str::trim).filter(|line| !line.is_empty())
}

/// MGCB prints the path of each file as it starts on it.
fn is_path(line: &str) -> bool {
    Path::new(line).is_file()
}

fn summary(output: &str) -> String {
    notable_lines(output).filter(|line| !is_path(line)).take(QUOTED_LINES).collect::<Vec<_>>().join(" ")
}

/// What MGCB printed after the path of `source`: the rest of that line, or else the next one.
fn error_about(source: &Path, output: &str) -> Option<String> {
    let path = source.to_string_lossy().replace('\\', "/");
    let rests = || notable_lines(output).filter_map(|line| line.strip_prefix(&path));
    let same_line = rests().find(|rest| rest.starts_with([':', '(']));
    let same_line = same_line.map(|rest| rest.trim_start_matches([':', ' ']).trim_start_matches("error: "));
    same_line
        .or_else(|| notable_lines(output).skip_while(|line| *line != path).find(|line| !is_path(line)))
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
