//! Assets that processors ask for.
//!
//! MGCB calls them `NAME_0`, `NAME_1` and so on in the order in which they are asked for. Jobs here
//! run in any order, so each assumes the name that is likeliest. Once all have asked, names are
//! given out in the project's order, and the rare job that assumed wrongly runs again.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::context::not_found;
use super::plan::{Job, ToolCache};
use super::session::Session;
use crate::project::{Item, Origin, Parameter, Written};
use crate::{Diagnostic, Result, files};

/// Another asset to build, for [`Context::build_asset`](super::Context::build_asset).
///
/// ```
/// # use contentkiln_build::AssetRequest;
/// let request = AssetRequest::new("bark.png").parameter("GenerateMipmaps", true).named("bark");
/// ```
#[derive(Clone, Debug)]
pub struct AssetRequest {
    source: PathBuf,
    key: ChildKey,
}

impl AssetRequest {
    /// Asks for a file, relative to the asking item's source, to be built as its extension says.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), key: ChildKey::default() }
    }

    /// Names the importer.
    #[must_use]
    pub fn importer(mut self, name: &str) -> Self {
        self.key.importer = Some(name.to_owned());
        self
    }

    /// Names the processor.
    #[must_use]
    pub fn processor(mut self, name: &str) -> Self {
        self.key.processor = Some(name.to_owned());
        self
    }

    /// Sets a parameter, as `/processorParam` does.
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl ToString) -> Self {
        self.key.parameters.push((name.to_owned(), value.to_string()));
        self
    }

    /// Names the asset, relative to the asking one. If the project builds the same file under that
    /// name, its item is used. With no name, it is the source's with a number, as in `bark_0`.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.key.naming = Naming::Given(name.to_owned());
        self
    }

    /// Lets an item of the project stand in for it, if that has the same file and processor, and agrees with the request
    /// on these parameters.
    pub(crate) fn or_listed_with_same(mut self, parameters: &[&str]) -> Self {
        self.key.naming = Naming::OrListed(parameters.iter().map(|&name| name.to_owned()).collect());
        self
    }

    /// Like [`AssetRequest::named`], but it is built only if the project gives a game nothing else to load by that name.
    /// Until then its file need not exist.
    pub(crate) fn named_unless_provided(mut self, name: &str) -> Self {
        self.key.naming = Naming::UnlessProvided(name.to_owned());
        self
    }

    pub(super) fn is_last_resort(&self) -> bool {
        matches!(self.key.naming, Naming::UnlessProvided(_))
    }

    pub(super) fn source(&self) -> &Path {
        &self.source
    }

    pub(super) fn into_key(self, source: String, asking: &str) -> Result<ChildKey> {
        let place = |name: String| {
            let folder = Path::new(asking).parent().unwrap_or(Path::new(""));
            let path = files::absolute(folder, &name);
            let escapes = |path: &Path| path.components().take_while(|part| part.as_os_str() == "..").count();
            if path.has_root() || name.contains(':') || name.is_empty() || escapes(&path) > escapes(folder) {
                return Err(Diagnostic::error(format!("`{name}` is not a name inside the output folder")));
            }
            Ok(path.to_string_lossy().replace('\\', "/"))
        };
        let naming = match self.key.naming {
            Naming::Given(name) => Naming::Given(place(name)?),
            Naming::UnlessProvided(name) => Naming::UnlessProvided(place(name)?),
            numbered => numbered,
        };
        Ok(ChildKey { source, naming, ..self.key })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ChildKey {
    source: String,
    importer: Option<String>,
    processor: Option<String>,
    parameters: Vec<(String, String)>,
    naming: Naming,
}

/// Records store a variant by its position, so new ones go last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Naming {
    #[default]
    Numbered,
    Given(String),
    /// Numbered, unless an item agrees with it on these parameters.
    OrListed(Vec<String>),
    UnlessProvided(String),
}

impl ChildKey {
    fn name(&self) -> Option<&String> {
        match &self.naming {
            Naming::Given(name) | Naming::UnlessProvided(name) => Some(name),
            Naming::Numbered | Naming::OrListed(_) => None,
        }
    }

    /// A source outside the project would lead out of the output folder, so its `..` parts are dropped.
    fn numbered(&self, number: usize) -> String {
        let parts = self.source.split('/').filter(|part| !matches!(*part, "" | "..") && !part.ends_with(':'));
        let stem = parts.collect::<PathBuf>().with_extension("").to_string_lossy().replace('\\', "/");
        // The name goes into another asset, as text that must lead to the file.
        format!("{}_{number}", stem.replace(files::is_stand_in, "_"))
    }
}

/// A request, with the asset name that its job was given.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Child {
    pub(super) key: ChildKey,
    pub(super) name: String,
}

impl Child {
    /// Whether what it names lies in the output folder.
    pub(super) fn stays_inside(&self) -> bool {
        self.key.name().into_iter().chain([&self.name]).all(|name| stays_inside(name))
    }
}

/// Whether an output of this name lies in the output folder.
pub(super) fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) && !name.contains('\\')
}

/// The asset names that have been given out.
#[derive(Default)]
pub(super) struct Names {
    given: HashMap<ChildKey, String>,
    /// The position of each job by its folded output name, for the first `indexed` jobs.
    jobs_by_name: HashMap<String, usize>,
    jobs_by_source: HashMap<PathBuf, Vec<usize>>,
    indexed: usize,
    /// How many of the jobs are the project's own items.
    listed: usize,
}

impl Names {
    pub(super) fn of(&self, key: &ChildKey) -> String {
        self.given.get(key).or(key.name()).cloned().unwrap_or_else(|| key.numbered(0))
    }

    /// Settles the name of what the job at `asking` asked for, and adds a job if none makes it yet.
    pub(super) fn settle<'a>(
        &mut self,
        key: &ChildKey,
        asking: usize,
        jobs: &mut Vec<Job<'a>>,
        session: &Session<'a>,
        tool_cache: &mut ToolCache<'a>,
    ) {
        if self.given.contains_key(key) {
            return;
        }
        self.index(jobs);
        let item = as_item(key, jobs[asking].origin());
        let mut job = session.job(Cow::Owned(item), session.real_path(&key.source), String::new(), tool_cache);
        if let Some(name) = self.existing(key, &job, jobs, session) {
            self.given.insert(key.clone(), name.to_owned());
            return;
        }
        let taken = |name: &str| self.job_writing(&format!("{name}.xnb"), jobs);
        let free = || (0..).map(|number| key.numbered(number)).find(|name| taken(name).is_none());
        let name = key.name().cloned().or_else(free).unwrap_or_default();
        job.name = format!("{name}.xnb");
        if let Some(other) = taken(&name) {
            let [one, other] = [other, &job].map(|job| session.stored_path(&job.source));
            let error = Diagnostic::error(format!("{one} and {other} would both be written to {}", job.name));
            job.add_problem(error.with_code("name-collision").with_hint("give one of them another name"));
        }
        if matches!(key.naming, Naming::UnlessProvided(_)) && !job.source.is_file() {
            let hint = format!("{} loads it as `{name}`, which no item makes", jobs[asking].asset_name());
            job.add_problem(not_found(&key.source).with_hint(hint));
        }
        self.given.insert(key.clone(), name);
        jobs.push(job);
    }

    /// The name of what one of `jobs` makes, if that serves in place of `wanted`.
    fn existing<'n>(&self, key: &'n ChildKey, wanted: &Job, jobs: &'n [Job], session: &Session) -> Option<&'n str> {
        let same_source = || self.jobs_by_source.get(&wanted.source).into_iter().flatten().copied();
        let twin = || {
            let mut others = same_source().map(|position| &jobs[position]);
            others.find(|other| other.tools.is_some() && session.recipe(other) == session.recipe(wanted))
        };
        match &key.naming {
            Naming::Numbered => twin().map(Job::asset_name),
            Naming::Given(name) => {
                let other = self.job_writing(&format!("{name}.xnb"), jobs)?;
                (other.source == wanted.source).then(|| other.asset_name())
            }
            Naming::OrListed(parameters) => {
                let mut listed =
                    same_source().filter(|&position| position < self.listed).map(|position| &jobs[position]);
                listed.find(|item| item.agrees_with(wanted, parameters)).or_else(twin).map(Job::asset_name)
            }
            Naming::UnlessProvided(name) => {
                // A content manager falls back to a file that was copied.
                let extensions = ["xnb".to_owned(), files::extension(&wanted.source)];
                extensions.iter().find_map(|extension| self.job_writing(&format!("{name}.{extension}"), jobs))?;
                Some(name)
            }
        }
    }

    fn job_writing<'j, 'a>(&self, output: &str, jobs: &'j [Job<'a>]) -> Option<&'j Job<'a>> {
        self.jobs_by_name.get(&files::folded(output)).map(|&position| &jobs[position])
    }

    fn index(&mut self, jobs: &[Job]) {
        if self.indexed == 0 {
            self.listed = jobs.len();
        }
        for (position, job) in jobs.iter().enumerate().skip(self.indexed) {
            self.jobs_by_name.entry(files::folded(&job.name)).or_insert(position);
            self.jobs_by_source.entry(job.source.clone()).or_default().push(position);
        }
        self.indexed = jobs.len();
    }
}

fn as_item(key: &ChildKey, origin: &Origin) -> Item {
    let tool = |name: &Option<String>| name.clone().map(|name| Arc::new((name, origin.clone())));
    let parameter =
        |(name, value): (String, String)| Parameter { name, value, origin: origin.clone(), is_from_mgcb: false };
    Item {
        importer: tool(&key.importer),
        processor: tool(&key.processor),
        parameters: key.parameters.iter().cloned().map(parameter).collect(),
        ..Item::new(Written { base: Path::new("").into(), text: key.source.clone(), origin: origin.clone() })
    }
}
