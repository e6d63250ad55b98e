//! `kiln lsp`, as editors drive it.

#[path = "../common/mod.rs"]
mod common;
mod data;
mod editor;
mod neovim;
mod projects;
mod protocol;
mod vehicles;

use common::Scratch;

/// A project with the golden game's types. `items` start at line 5.
fn game(items: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(test_support::golden("xml/GameLib.dll"), "GameLib.dll");
    scratch.project(&format!("/reference:GameLib.dll\n{items}"));
    scratch
}

const CART: &str = "Cart\nglobals\n900, 50\nnodes\n0, 0, 0, 0\n1, 2, 0, 0\n2, 0, 1, 0\nbeams\n0, 1\n1, 2\n2, 0\n";
