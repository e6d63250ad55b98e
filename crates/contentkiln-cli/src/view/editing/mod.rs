//! `kiln view --edit`: the requests that change a project. The library's `ProjectEditor` makes each edit, and the
//! build that follows the files then shows it.

mod form;
mod upload;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use contentkiln_pipeline::{
    Diagnostic, ItemInfo, ItemSettings, Pipeline, Project, ProjectEditor, ProjectSnapshot, Result, files,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::catalog::fingerprint;
use super::folder::Folder;
use super::http::{Request, Response};

const MAX_UNDO_STEPS: usize = 100;
/// Of a request that is not a file.
const LONGEST_JSON: u64 = 16 << 20;

pub(super) struct Editing {
    pipeline: Arc<Pipeline>,
    project: PathBuf,
    secret: String,
    /// Its lock also keeps one request's edit apart from the next.
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

struct Step {
    label: String,
    before: ProjectSnapshot,
    after: ProjectSnapshot,
}

/// Files are named from the project's folder, and assets as the catalog names them.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
enum Edit {
    Add { files: Vec<String>, copy: bool },
    Remove { assets: Vec<String> },
    Set { assets: Vec<String>, processor: Option<String>, parameters: Vec<(String, String)> },
    Undo,
    Redo,
}

impl Editing {
    pub(super) fn new(pipeline: Arc<Pipeline>, path: &Path) -> Result<Self> {
        let project = Project::open(path)?;
        let is_editable = |file: &&PathBuf| files::extension(file) == "mgcb";
        let Some(file) = project.files().first().filter(is_editable) else {
            // The editor says why. It would refuse a mistake in the project too, but that can be mended meanwhile.
            return Err(ProjectEditor::open(&pipeline, path).err().expect("only a .mgcb file is edited"));
        };
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| Diagnostic::error(format!("cannot make a secret: {cause}")))?;
        let secret = format!("{:032x}", u128::from_le_bytes(random));
        Ok(Self { pipeline, project: file.clone(), secret, history: Mutex::default() })
    }

    pub(super) fn secret(&self) -> &str {
        &self.secret
    }

    /// Answers a `POST`.
    pub(super) fn answer(&self, request: &Request, body: &mut dyn Read) -> Response {
        if !request.secret.is_some_and(|given| is_same_secret(given, &self.secret)) {
            return Response::plain("403 Forbidden", "to edit, open the address that this `kiln view --edit` printed");
        }
        if !request.is_from_own_page {
            return Response::plain("403 Forbidden", "only the viewer's own page may edit");
        }
        let answer = match request.path {
            "/api/project" => parse(body).and_then(|asked| self.describe(&asked)),
            "/api/edit" => parse(body).and_then(|edit| self.edit(request, &edit)),
            "/api/upload" => self.upload(request, body),
            _ => return Response::plain("404 Not Found", "there is no such thing here"),
        };
        // A browser reads no answer until it has sent all of its file.
        _ = std::io::copy(body, &mut std::io::sink());
        match answer {
            Ok(answer) => Response::json(&answer),
            Err(error) => {
                let is_conflict = error.code() == "project-changed";
                Response::plain(
                    if is_conflict { "409 Conflict" } else { "422 Unprocessable Content" },
                    self.words(&error),
                )
            }
        }
    }

    fn folder(&self) -> &Path {
        self.project.parent().unwrap_or(&self.project)
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn describe(&self, asked: &form::Asked) -> Result<Json> {
        let history = self.history();
        let editor = ProjectEditor::open(&self.pipeline, &self.project)?;
        let now = editor.snapshot();
        let mut answer = form::describe(&editor, asked)?;
        answer["revision"] = fingerprint(&now).into();
        answer["undo"] = json!(history.done.last().filter(|step| step.after == now).map(|step| &step.label));
        answer["redo"] = json!(history.undone.last().filter(|step| step.before == now).map(|step| &step.label));
        Ok(answer)
    }

    /// The project, if it is still the one that the page showed.
    fn open(&self, request: &Request) -> Result<ProjectEditor<'_>> {
        let editor = ProjectEditor::open(&self.pipeline, &self.project)?;
        if request.parameter("revision").is_some_and(|shown| shown == fingerprint(&editor.snapshot())) {
            Ok(editor)
        } else {
            Err(changed_meanwhile().with_hint("look at it as it is now, and make the edit again"))
        }
    }

    fn upload(&self, request: &Request, body: &mut dyn Read) -> Result<Json> {
        let name = request.parameter("name").unwrap_or_default();
        let unlisted = self.open(request)?.unlisted()?;
        Ok(upload::store(self.folder(), &name, body, request.body_size, &unlisted)?.into())
    }

    fn edit(&self, request: &Request, edit: &Edit) -> Result<Json> {
        let mut history = self.history();
        let mut editor = self.open(request)?;
        let before = editor.snapshot();
        let (label, results) = match edit {
            Edit::Undo | Edit::Redo => return self.step(&mut history, editor, matches!(edit, Edit::Undo)),
            Edit::Add { files, copy } => {
                ("Added", files.iter().map(|name| self.add(&mut editor, name, *copy)).collect())
            }
            Edit::Remove { assets } => {
                ("Removed", each_item(&mut editor, assets, |editor, item| editor.remove_item(item))?)
            }
            Edit::Set { assets, processor, parameters } => {
                let mut settings = ItemSettings::default();
                (settings.processor, settings.parameters) = (processor.clone(), parameters.clone());
                ("Changed", each_item(&mut editor, assets, |editor, item| editor.set_item(item, &settings))?)
            }
        };
        let edited: Vec<_> = results.iter().flatten().map(|(file, _)| file).collect();
        let label = match edited[..] {
            [only] => format!("{label} {}", files::relative(self.folder(), only)),
            _ => format!("{label} {} items", edited.len()),
        };
        let is_changed = self.save(&mut editor)?;
        if is_changed {
            if history.done.len() == MAX_UNDO_STEPS {
                history.done.remove(0);
            }
            history.done.push(Step { label: label.clone(), before, after: editor.snapshot() });
            history.undone.clear();
        }
        let problems = results.into_iter().flat_map(|result| result.map_or_else(|error| vec![error], |(_, all)| all));
        let problems = problems.map(|it| json!({"severity": it.severity().to_string(), "message": self.words(&it)}));
        Ok(json!({"done": is_changed.then_some(label), "problems": problems.collect::<Json>()}))
    }

    fn add(&self, editor: &mut ProjectEditor, name: &str, is_copy: bool) -> Edited {
        let file = upload::inside(self.folder(), name)?;
        let warnings = if is_copy || !editor.can_build(&file) {
            editor.add_copy(&file)?
        } else {
            editor.add(&file, &ItemSettings::default())?
        };
        Ok((file, warnings))
    }

    /// Undoes or redoes, unless that would also take back what another program has written since.
    fn step(&self, History { done, undone }: &mut History, mut editor: ProjectEditor, is_undo: bool) -> Result<Json> {
        let (from, to) = if is_undo { (done, undone) } else { (undone, done) };
        let Some(Step { label, before, after }) = from.last() else {
            return Err(Diagnostic::error(format!("there is nothing to {}", if is_undo { "undo" } else { "redo" })));
        };
        let (expected, wanted, verb) = if is_undo { (after, before, "Undone") } else { (before, after, "Redone") };
        if editor.snapshot() != *expected {
            return Err(changed_meanwhile());
        }
        editor.restore(wanted)?;
        self.save(&mut editor)?;
        let answer = json!({"done": format!("{verb}: {label}"), "problems": []});
        to.extend(from.pop());
        Ok(answer)
    }

    /// Says whether there was anything to save.
    fn save(&self, editor: &mut ProjectEditor) -> Result<bool> {
        let folder = Folder::new(self.folder());
        if let Some(outside) = editor.unsaved().find(|file| !folder.contains(file)) {
            let error =
                Diagnostic::error("this file is outside the project's folder, so the viewer does not change it");
            return Err(error.with_hint("use `kiln set` or `kiln remove`").in_file(outside));
        }
        Ok(!editor.save()?.is_empty())
    }

    fn words(&self, problem: &Diagnostic) -> String {
        let file = problem.file().or(problem.listed_at().map(|place| place.file.as_path()));
        let file = file.map_or(String::new(), |file| format!("{}: ", files::relative(self.folder(), file)));
        let hint = problem.hint().map_or(String::new(), |hint| format!("; {hint}"));
        format!("{file}{}{hint}", problem.message())
    }
}

/// A file that was edited, with the warnings.
type Edited = Result<(PathBuf, Vec<Diagnostic>)>;

/// One refused item does not stop the others. Assets that other assets ask for are no items, and are passed over.
fn each_item(
    editor: &mut ProjectEditor,
    assets: &[String],
    change: impl Fn(&mut ProjectEditor, &ItemInfo) -> Result<Vec<Diagnostic>>,
) -> Result<Vec<Edited>> {
    let items = editor.items(assets)?;
    if items.is_empty() {
        return Err(Diagnostic::error("the project does not list what is selected"));
    }
    Ok(items.into_iter().map(|item| change(editor, &item).map(|warnings| (item.source, warnings))).collect())
}

fn changed_meanwhile() -> Diagnostic {
    Diagnostic::error("the project has changed on disk, so nothing was edited").with_code("project-changed")
}

fn parse<T: serde::de::DeserializeOwned>(body: &mut dyn Read) -> Result<T> {
    let mut text = Vec::new();
    body.take(LONGEST_JSON).read_to_end(&mut text)?;
    serde_json::from_slice(&text).map_err(|cause| Diagnostic::error(format!("the request is not understood: {cause}")))
}

/// The time that this takes does not tell how much of a guess was right.
fn is_same_secret(given: &str, own: &str) -> bool {
    let differences = given.bytes().zip(own.bytes()).fold(0, |sum, (one, other)| sum | (one ^ other));
    given.len() == own.len() && differences == 0
}
