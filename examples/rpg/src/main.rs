//! Prints a quest log, and prints it again whenever one of its files is saved.
//!
//! `cargo run -p rpg [FOLDER]`, where the folder holds the sources or the `.xnb` files built from them.

mod data;

use std::convert::Infallible;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use contentkiln::manager::{ContentManager, Handle, Outcome};
use contentkiln::{Asset, External};

use data::{Goal, Item, Quest};

fn main() -> ExitCode {
    let folder = env::args_os().nth(1).unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/content").into());
    let Err(error) = run(folder.into());
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(folder: PathBuf) -> Result<Infallible, Box<dyn Error>> {
    let mut content = ContentManager::new(folder);
    let first = content.load::<Quest>("quests/cellar")?;
    content.watch()?;
    print_log(&content, first);
    loop {
        thread::sleep(Duration::from_millis(16));
        let events = content.update(Duration::from_millis(2));
        events.iter().for_each(|event| println!("{event}"));
        if events.iter().any(|event| event.outcome == Outcome::Reloaded) {
            print_log(&content, first);
        }
    }
}

fn print_log(content: &ContentManager, first: Handle<Quest>) {
    let (mut next, mut seen) = (Some(first), Vec::new());
    while let Some(handle) = next.filter(|handle| !seen.contains(handle)) {
        let quest = &content[handle];
        println!("{} (up to level {:?})", quest.title, quest.top_level);
        for goal in &quest.goals {
            println!("  {}", describe(content, goal).as_deref().unwrap_or("nothing"));
        }
        seen.push(handle);
        next = quest.next.as_ref().and_then(|next| content.follow(next));
    }
    println!();
}

fn describe(content: &ContentManager, goal: &Goal) -> Option<String> {
    let item = |item: &External<Item>| get(content, item).map(|item| format!("{} [{:?}]", item.name, item.effect));
    Some(match goal {
        Goal::Fetch(wanted) => format!("fetch {}", item(wanted)?),
        Goal::Slay { monster, count } => {
            let monster = get(content, monster)?;
            let loot: Vec<_> = monster.loot.iter().filter_map(item).collect();
            format!("slay {count} x {} ({} health) for {}", monster.name, monster.health, loot.join(", "))
        }
    })
}

/// `None` for a reference to nothing.
fn get<'a, T: Asset>(content: &'a ContentManager, reference: &External<T>) -> Option<&'a T> {
    content.get(content.follow(reference)?)
}
