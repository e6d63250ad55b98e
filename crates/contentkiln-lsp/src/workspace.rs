//! The texts that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln_pipeline::editor::{Document, Unsaved};
use contentkiln_pipeline::{Options, Pipeline, files};
use lsp_types::{Location, Range, Uri};

use crate::text::Text;
use crate::uri;

/// What a file's name says that it may be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Xml,
    Json,
    Ron,
    Level,
    Project,
    Effect,
    Vehicle,
    /// It is kept since a source may read it.
    Other,
}

impl Language {
    pub(crate) fn of(file: &Path) -> Self {
        match files::extension(file).as_str() {
            "xml" | "spritefont" => Self::Xml,
            "json" | "jsonc" => Self::Json,
            "ron" => Self::Ron,
            "lvl" => Self::Level,
            "mgcb" => Self::Project,
            "fx" | "fxh" | "hlsl" | "hlsli" => Self::Effect,
            extension if contentkiln_rig::EXTENSIONS.contains(&extension) => Self::Vehicle,
            _ => Self::Other,
        }
    }
}

pub(crate) struct Buffer {
    /// As the editor spells it.
    pub(crate) uri: Uri,
    pub(crate) file: PathBuf,
    pub(crate) language: Language,
    pub(crate) version: i32,
    pub(crate) text: Text,
}

impl Buffer {
    pub(crate) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }
}

/// Clones are cheap, so the checker gets one with each change.
#[derive(Clone)]
pub(crate) struct Workspace<'a> {
    pub(crate) pipeline: &'a Pipeline,
    options: &'a Options,
    pub(crate) buffers: BTreeMap<PathBuf, Arc<Buffer>>,
    unsaved: Unsaved,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(pipeline: &'a Pipeline, options: &'a Options) -> Self {
        Self { pipeline, options, buffers: BTreeMap::new(), unsaved: Unsaved::default() }
    }

    /// Gives the text's file. One that has none, such as an old version from Git, is left out.
    pub(crate) fn set(&mut self, uri: Uri, version: i32, text: String) -> Option<PathBuf> {
        let text = Arc::<str>::from(text);
        let file = self.unsaved.insert(&uri::to_path(&uri)?, text.clone());
        let buffer = Buffer { uri, file: file.clone(), language: Language::of(&file), version, text: Text::new(text) };
        self.buffers.insert(file.clone(), Arc::new(buffer));
        Some(file)
    }

    pub(crate) fn close(&mut self, uri: &Uri) -> Option<PathBuf> {
        let file = self.buffer(uri)?.file.clone();
        self.unsaved.remove(&file);
        self.buffers.remove(&file);
        Some(file)
    }

    pub(crate) fn buffer(&self, uri: &Uri) -> Option<&Buffer> {
        self.buffers.values().map(Arc::as_ref).find(|buffer| buffer.uri == *uri)
    }

    /// The buffer in its project, if it is ours. That is looked for each time, so it is never out of date.
    pub(crate) fn document(&self, buffer: &Buffer) -> Option<Document<'_>> {
        Document::find(self.pipeline, self.options, &self.unsaved, &buffer.file)
    }

    pub(crate) fn location(&self, file: &Path, range: Range) -> Location {
        let uri = self.buffers.get(file).map_or_else(|| uri::of_path(file), |buffer| buffer.uri.clone());
        Location { uri, range }
    }
}
