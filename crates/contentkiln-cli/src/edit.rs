//! `kiln init`, `add`, `set`, `remove` and `processors`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use contentkiln_pipeline::{Diagnostic, ItemSettings, Pipeline, ProcessorInfo, ProjectEditor, Result, files};
use serde_json::json;

use crate::Status;
use crate::console::{self, Console};

#[derive(Args)]
pub(crate) struct InitArguments {
    /// The folder for Content.mgcb
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    console: Console,
}

#[derive(Args)]
struct Common {
    /// The .mgcb file, or its folder [default: the one in the current folder, or else the nearest above the file]
    #[arg(long, value_name = "PATH")]
    project: Option<PathBuf>,
    #[command(flatten)]
    console: Console,
}

#[derive(Args)]
struct Tools {
    /// The processor; `kiln processors` lists them
    #[arg(long, value_name = "NAME")]
    processor: Option<String>,
    /// The importer, if the file's extension does not pick the right one
    #[arg(long, value_name = "NAME")]
    importer: Option<String>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln add hero.png jump.wav
  kiln add \"art/**/*.png\" --set GenerateMipmaps=True
  kiln add theme.ogg --processor SongProcessor
  kiln add credits.txt --copy")]
pub(crate) struct AddArguments {
    /// The source files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    tools: Tools,
    /// A parameter of the processor; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_parameter)]
    set: Vec<(String, String)>,
    /// Have the files copied as they are, and not built
    #[arg(long, conflicts_with_all = ["processor", "importer", "set"])]
    copy: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln set hero.png TextureFormat=Compressed GenerateMipmaps=True
  kiln set digits.png --processor FontTextureProcessor FirstCharacter=0")]
pub(crate) struct SetArguments {
    /// A source file that the project lists
    file: PathBuf,
    /// Parameters of its processor
    #[arg(value_name = "NAME=VALUE", value_parser = parse_parameter)]
    #[arg(required_unless_present_any = ["processor", "importer"])]
    parameters: Vec<(String, String)>,
    #[command(flatten)]
    tools: Tools,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub(crate) struct RemoveArguments {
    /// Source files that the project lists. They are not deleted
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub(crate) struct ProcessorsArguments {
    /// List only this processor
    name: Option<String>,
    #[command(flatten)]
    console: Console,
}

fn parse_parameter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as GenerateMipmaps=True")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Tools {
    fn with(self, parameters: Vec<(String, String)>) -> ItemSettings {
        let mut settings = ItemSettings::default();
        (settings.importer, settings.processor, settings.parameters) = (self.importer, self.processor, parameters);
        settings
    }
}

pub(crate) fn init(pipeline: &Pipeline, InitArguments { dir, console }: &InitArguments) -> Status {
    match ProjectEditor::create(pipeline, dir) {
        Ok(editor) => {
            say_written(console, &editor.project().files()[0], "created; `kiln add FILE` lists files in it");
            Status::Done
        }
        Err(error) => console.judge(&[&error]),
    }
}

pub(crate) fn add(pipeline: &Pipeline, arguments: AddArguments) -> Status {
    let AddArguments { files, tools, set, copy, common } = arguments;
    let settings = tools.with(set);
    common.edit(pipeline, &files::with_wildcards_expanded(&files), "added", |editor, file| {
        match if copy { editor.add_copy(file) } else { editor.add(file, &settings) } {
            // So that `kiln add *.png` can be run again for the new ones.
            Err(error) if error.code() == "already-listed" && settings == ItemSettings::default() && !copy => {
                Err(error.into_warning())
            }
            Err(error) if error.code() == "already-listed" && !copy => {
                Err(error.with_hint("change it with `kiln set`"))
            }
            result => result,
        }
    })
}

pub(crate) fn set(pipeline: &Pipeline, SetArguments { file, parameters, tools, common }: SetArguments) -> Status {
    let settings = tools.with(parameters);
    common.edit(pipeline, &[file], "changed", |editor, file| editor.set(file, &settings))
}

pub(crate) fn remove(pipeline: &Pipeline, RemoveArguments { files, common }: &RemoveArguments) -> Status {
    common.edit(pipeline, files, "removed", |editor, file| editor.remove(file))
}

impl Common {
    /// Makes an edit for each file, and saves each project once.
    fn edit(
        &self,
        pipeline: &Pipeline,
        files: &[PathBuf],
        verb: &str,
        change: impl Fn(&mut ProjectEditor, &Path) -> Result<Vec<Diagnostic>>,
    ) -> Status {
        let mut by_project = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            by_project.entry(self.project.clone().unwrap_or_else(|| project_of(file))).or_default().push(file);
        }
        let mut diagnostics = Vec::new();
        for (project, files) in by_project {
            let edited = ProjectEditor::open(pipeline, project).and_then(|mut editor| {
                let mut count = 0;
                for file in files {
                    let result = change(&mut editor, file);
                    count += usize::from(result.is_ok());
                    diagnostics.extend(result.unwrap_or_else(|refusal| vec![refusal]));
                }
                let (written, main) = (editor.save()?, &editor.project().files()[0]);
                let items = format!("{count} item{} {verb}", if count == 1 { "" } else { "s" });
                match &written[..] {
                    [] => self.console.say(format_args!("{}: unchanged", files::shown(main))),
                    [only] => say_written(&self.console, only, &items),
                    several => several.iter().for_each(|file| say_written(&self.console, file, "changed")),
                }
                Ok(())
            });
            diagnostics.extend(edited.err());
        }
        self.console.judge(&diagnostics.iter().collect::<Vec<_>>())
    }
}

fn say_written(console: &Console, file: &Path, what: &str) {
    if console.is_json() {
        console::print(json!({"kind": "written", "file": files::shown(file)}));
    }
    console.say(format_args!("{}: {what}", files::shown(file)));
}

/// The folder of the project that a file belongs to. With none it is the current one, whose error says what to do.
fn project_of(file: &Path) -> PathBuf {
    let has_project = |folder: &&Path| {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| ["mgcb", "contentproj"].contains(&files::extension(&entry.path()).as_str()))
    };
    let current = std::env::current_dir().unwrap_or_default();
    let file = files::absolute(&current, file);
    let mut folders = [current.as_path()].into_iter().chain(file.ancestors().skip(1));
    folders.find(has_project).unwrap_or(&current).to_owned()
}

pub(crate) fn processors(pipeline: &Pipeline, ProcessorsArguments { name, console }: &ProcessorsArguments) -> Status {
    let all = pipeline.processors();
    let is_asked = |it: &&ProcessorInfo| name.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&it.name));
    let asked: Vec<_> = all.iter().filter(is_asked).collect();
    if let Some(name) = name
        && asked.is_empty()
    {
        let error = Diagnostic::error(format!("unknown processor `{name}`")).with_code("unknown-processor");
        return console.judge(&[&error.suggesting(name, all.iter().map(|processor| &processor.name))]);
    }
    if console.is_json() {
        asked.into_iter().for_each(print_json);
    } else {
        console::print(asked.into_iter().map(described).collect::<Vec<_>>().join("\n\n"));
    }
    Status::Done
}

fn described(processor: &ProcessorInfo) -> String {
    let mut text = processor.name.clone();
    if !processor.extensions.is_empty() {
        text += &format!(", the default for .{}", processor.extensions.join(" ."));
    }
    for parameter in &processor.parameters {
        let is_space = !parameter.default.is_empty() && parameter.default.trim().is_empty();
        let default = if is_space { format!("{:?}", parameter.default) } else { parameter.default.clone() };
        let takes = if parameter.choices.is_empty() { &parameter.type_name } else { &parameter.choices.join(" | ") };
        text += &format!("\n  {:<34}  {takes}", format!("{}={default}", parameter.name));
    }
    text
}

fn print_json(ProcessorInfo { name, extensions, parameters, .. }: &ProcessorInfo) {
    let parameters: Vec<_> = parameters
        .iter()
        .map(|it| json!({"name": it.name, "type": it.type_name, "default": it.default, "choices": it.choices}))
        .collect();
    console::print(json!({"kind": "processor", "name": name, "extensions": extensions, "parameters": parameters}));
}
