//! `kiln info`, `kiln unpack` and `kiln pack`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use contentkiln::xnb::Compression;
use contentkiln_pipeline::{DataFormat, Outcome, PackOptions, Pipeline, Progress, Report, UnpackOptions, files};
use serde_json::Value;

use crate::console::{self, Console};
use crate::memory::MemoryLimit;
use crate::options::TypeArguments;
use crate::{Status, facts};

#[derive(Args)]
pub(crate) struct InfoArguments {
    /// The .xnb files, saves, wave banks or .tbin maps
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    types: TypeArguments,
    #[command(flatten)]
    pub(crate) memory: MemoryLimit,
}

/// What unpacking and packing both take.
#[derive(Args)]
pub(crate) struct Batch {
    /// Files, and folders whose layout is kept
    #[arg(required = true, value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// Where the results go. Nothing is written outside it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    types: TypeArguments,
    #[command(flatten)]
    pub(crate) memory: MemoryLimit,
    #[command(flatten)]
    console: Console,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln unpack Content --out edit
  kiln unpack Content/Items.xnb --out edit --reference Game.dll --format xml")]
pub(crate) struct UnpackArguments {
    #[command(flatten)]
    pub(crate) batch: Batch,
    /// What game data becomes
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    /// Replace files that were edited after an earlier unpack
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Xml,
    Ron,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln pack edit --out Content
  kiln pack edit --out mod --changed-only
  kiln pack hero.png --out Content     a PNG or WAV file needs no side file")]
pub(crate) struct PackArguments {
    #[command(flatten)]
    pub(crate) batch: Batch,
    /// How the files are packed [default: as each was, and LZX as lzx-smallest]
    #[arg(long, value_name = "none|lz4|lzx|lzx-smallest")]
    compress: Option<Compression>,
    /// Write only the assets that were edited or added
    #[arg(long)]
    changed_only: bool,
    /// Put back unedited assets even over files that have changed since they were unpacked
    #[arg(long)]
    force: bool,
}

pub(crate) fn unpack(pipeline: &Pipeline, UnpackArguments { batch, format, force }: UnpackArguments) -> Status {
    let mut options = UnpackOptions::new(&batch.out);
    options.references.clone_from(&batch.types.reference);
    options.schema.clone_from(&batch.types.schema);
    options.overwrite = force;
    options.format = match format {
        Format::Json => DataFormat::Json,
        Format::Xml => DataFormat::Xml,
        Format::Ron => DataFormat::Ron,
    };
    batch.run("unpacked", |listener| pipeline.unpack(&batch.inputs(), &options, listener))
}

pub(crate) fn pack(pipeline: &Pipeline, arguments: PackArguments) -> Status {
    let PackArguments { batch, compress, changed_only, force } = arguments;
    let mut options = PackOptions::new(&batch.out);
    options.references.clone_from(&batch.types.reference);
    options.schema.clone_from(&batch.types.schema);
    (options.compression, options.changed_only, options.overwrite) = (compress, changed_only, force);
    batch.run("packed", |listener| pipeline.pack(&batch.inputs(), &options, listener))
}

impl Batch {
    fn inputs(&self) -> Vec<PathBuf> {
        files::with_wildcards_expanded(&self.inputs)
    }

    fn run(&self, done: &str, work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Report) -> Status {
        let report = self.console.with_progress(work);
        let status = self.console.report(&report);
        let mut counts = format!("{} {done}", report.count(Outcome::Built));
        for (outcome, word) in [(Outcome::Current, "unchanged"), (Outcome::Failed, "failed")] {
            if report.count(outcome) > 0 {
                counts += &format!(", {} {word}", report.count(outcome));
            }
        }
        // Where one file went is not always plain from the command.
        let place = match &report.items[..] {
            [only] if only.outcome == Outcome::Built => files::absolute(&report.output_dir, &only.name),
            _ => report.output_dir.clone(),
        };
        self.console.say(format_args!("{counts}: {}", files::shown(&place)));
        if !report.other_files.is_empty() {
            self.console.say(other_files(&report.other_files, &format!("not {done}")));
        }
        status
    }
}

/// Counts files by their extensions, as in `3 other files not unpacked: 2 .txt, 1 .xml`.
pub(crate) fn other_files(paths: &[PathBuf], state: &str) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for path in paths {
        *counts.entry(files::extension(path)).or_default() += 1;
    }
    let counted = |(extension, count): (String, _)| match extension.as_str() {
        "" => format!("{count} with no extension"),
        _ => format!("{count} .{}", extension.escape_debug()),
    };
    let (noun, counts) =
        (if paths.len() == 1 { "file" } else { "files" }, Vec::from_iter(counts.into_iter().map(counted)));
    format!("{} other {noun} {state}: {}", paths.len(), counts.join(", "))
}

pub(crate) fn info(pipeline: &Pipeline, arguments: &InfoArguments) -> Status {
    let console = Console::default();
    let TypeArguments { reference, schema } = &arguments.types;
    let inspector = pipeline.inspector(reference).and_then(|it| it.with_schema(schema.as_deref()));
    let Ok(inspector) = inspector.inspect_err(|error| console.show([error])) else {
        return Status::InputFailed;
    };
    let mut status = Status::Done;
    for path in &files::with_wildcards_expanded(&arguments.files) {
        let describe = |file: Vec<u8>| {
            let facts = match inspector.loose_facts(path, &file) {
                Some(facts) => facts.map(|facts| facts::loose_to_json(&facts, file.len())),
                None => inspector.summary(&file).map(|summary| facts::to_json(&summary, file.len())),
            };
            facts.map_err(|error| error.in_file(path))
        };
        match files::read(path).and_then(describe) {
            Ok(mut facts) if arguments.json => {
                facts["file"] = path.display().to_string().into();
                console::print(facts);
            }
            Ok(facts) => console::print(format_args!("{}\n{}", path.display(), outline(&facts, 1))),
            Err(error) => {
                console.show([&error]);
                status = Status::InputFailed;
            }
        }
    }
    status
}

/// Facts as indented `name: value` lines.
fn outline(facts: &Value, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let lines = facts.as_object().into_iter().flatten().map(|(name, value)| {
        let value = match value {
            Value::Object(_) => format!("\n{}", outline(value, depth + 1)),
            Value::Array(items) if items.is_empty() => " none".to_owned(),
            Value::Array(items) if name == "readers" => {
                items.iter().map(|reader| format!("\n{indent}  {}", plain(&reader["name"]))).collect()
            }
            Value::Array(items) => items.iter().map(|item| format!("\n{indent}  {}", plain(item))).collect(),
            _ => format!(" {}", plain(value)),
        };
        format!("{indent}{}:{value}", name.replace('_', " "))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A value on one line. A group starts with its name.
fn plain(value: &Value) -> String {
    match value {
        // A name in a file could hold a terminal's control codes.
        Value::String(text) if !text.is_empty() => text.replace(char::is_control, " "),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(members) => {
            let others = members.iter().filter(|(name, _)| *name != "name");
            let others: Vec<_> = others.map(|(name, it)| format!("{} {}", name.replace('_', " "), plain(it))).collect();
            let name = members.get("name").map_or(String::new(), |name| plain(name) + ": ");
            name + &others.join(", ")
        }
        _ => value.to_string(),
    }
}
