//! `kiln view`: a page on this computer that shows a project, a folder of built files, or one file.
//!
//! One thread follows the files and publishes a [`Catalog`](catalog::Catalog) of them. The server
//! answers from the latest one, and reads only the files that it lists. With `--edit`, `editing` changes the
//! project, and the first thread sees that as it sees any other change.

mod catalog;
mod editing;
mod flat;
mod folder;
mod follow;
mod geometry;
mod http;
mod loose;
mod page;
mod pixels;
mod preview;
mod problems;
mod routes;

use std::convert::Infallible;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use clap::Args;
use contentkiln_pipeline::{Diagnostic, Pipeline, Result};
use serde_json::json;

use crate::build::BuildArguments;
use crate::{Status, console};
use catalog::Indexer;
use editing::Editing;
use follow::Subject;
use http::Response;

const EXAMPLES: &str = "\
Examples:
  kiln view                                      the project in the current folder, rebuilt as it changes
  kiln view --edit                               the same, and the page may add, remove and change items
  kiln view Game/Content --reference Game.dll    a folder of .xnb files, with the game's own types
  kiln view hero.xnb --port 8080 --no-open";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("project", |path| {
    path.value_name("PATH").help("A project, a folder of .xnb files, or one file")
}))]
pub(crate) struct ViewArguments {
    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let the page add, remove and change the items of a .mgcb project
    #[arg(long)]
    edit: bool,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    pub(crate) build: BuildArguments,
}

pub(crate) fn view(mut pipeline: Pipeline, arguments: &ViewArguments) -> Status {
    arguments.build.memory.apply(&mut pipeline);
    let Err(error) = run(&Arc::new(pipeline), arguments);
    arguments.build.console.show([&error]);
    Status::InputFailed
}

fn run(pipeline: &Arc<Pipeline>, ViewArguments { port, edit, no_open, build }: &ViewArguments) -> Result<Infallible> {
    let subject = Subject::at(build)?;
    let editing = if *edit { Some(Editing::new(pipeline.clone(), &build.place.project)?) } else { None };
    let port = port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        Diagnostic::error(format!("cannot listen on port {port}: {cause}"))
            .with_hint("without `--port`, any free one is used")
    })?;
    let secret = editing.as_ref().map_or(String::new(), |it| format!("{}{}", http::BEFORE_SECRET, it.secret()));
    let address = format!("http://{}{secret}/", listener.local_addr()?);
    let mut indexer = Indexer::new(pipeline, subject.title(), build.options().schema, *edit);
    let latest = indexer.latest();
    thread::spawn(move || {
        http::serve(&listener, &|request, body| match &editing {
            _ if !request.is_post => routes::answer(request, &latest),
            Some(editing) => editing.answer(request, body),
            None => Response::plain("501 Not Implemented", "kiln view changes nothing unless it is given --edit"),
        });
    });

    if build.console.is_json() {
        console::print(json!({"kind": "address", "url": address}));
    } else {
        console::print(&address);
    }
    if !no_open && std::io::stdout().is_terminal() {
        thread::spawn(move || open_browser(&address));
    }
    subject.follow(pipeline, build, &mut indexer)
}

/// The address has been printed, so a computer with no browser needs no complaint.
fn open_browser(address: &str) {
    let opener = match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    };
    _ = Command::new(opener).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
}
