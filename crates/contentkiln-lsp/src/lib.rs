//! The language server behind `kiln lsp`.
//!
//! Every error comes from the readers that a build uses. This crate only finds out what the cursor is on, which those
//! readers cannot do in a file that is half typed.
//!
//! ```no_run
//! use contentkiln_pipeline::{Options, Pipeline};
//!
//! contentkiln_lsp::serve(&Pipeline::default(), &Options::default(), std::io::stdin(), std::io::stdout())?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod checker;
mod client;
mod data;
mod effect;
mod insight;
mod level;
mod markup;
mod problems;
mod project;
mod requests;
mod server;
mod text;
mod uri;
mod vehicle;
mod workspace;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;
use std::thread;

use contentkiln_pipeline::{Options, Pipeline};

use client::Client;
use server::Server;
use workspace::Workspace;

/// Readers recurse to their stated limits, as on a build's threads.
const STACK_SIZE: usize = 32 << 20;

/// Speaks the Language Server Protocol until the editor says `exit`. `options` apply to every project, as in a build.
///
/// It fails if a stream does, or if the editor leaves without `shutdown`.
pub fn serve(
    pipeline: &Pipeline,
    options: &Options,
    input: impl Read + Send,
    mut output: impl Write + Send,
) -> io::Result<()> {
    let client = &Client::new(&mut output);
    let (changes, pending) = mpsc::channel();
    let server = Server::new(client, Workspace::new(pipeline, options), changes);
    let thread = || thread::Builder::new().stack_size(STACK_SIZE);
    // A slow check, such as that of a large font, must not hold up a completion.
    thread::scope(|scope| {
        thread().spawn_scoped(scope, move || checker::run(client, &pending))?;
        let server = thread().spawn_scoped(scope, move || server.run(&mut BufReader::new(input)))?;
        server.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
