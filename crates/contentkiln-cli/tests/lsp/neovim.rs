//! The real Neovim, with the configuration that the manual gives.

use std::path::Path;
use std::process::Command;

use test_support::{has_program, read, repository};

use crate::common::{finish, xml};
use crate::{CART, game};

#[test]
fn neovim_gets_diagnostics_completion_and_hover() {
    if !has_program("nvim") {
        return;
    }
    let manual = String::from_utf8(read(repository("docs/editors.md"))).unwrap().replace("\r\n", "\n");
    let configuration = manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap().0;
    let scratch = game("/build:flee.xml\n");
    scratch.write("init.lua", configuration).write("session.lua", include_str!("session.lua"));
    scratch.write("flee.xml", xml("GameLib.Flee", "<size>1</size>")).write("cart.truck", CART.replace('\n', "\r\n"));

    let own = Path::new(env!("CARGO_BIN_EXE_kiln")).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", "session.lua"])
        .current_dir(scratch.path(""));
    neovim.env("PATH", std::env::join_paths([own].into_iter().chain(std::env::split_paths(&path))).unwrap());
    for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        neovim.env(folder, scratch.path(".neovim"));
    }
    finish(&mut neovim).expect(
        0,
        &[
            "hover: `size`: `int`",
            "diagnostic 2:41: ",
            "did you mean `size`?",
            "completion: size\n",
            "hover: `load_mass` of `globals`",
            "diagnostic 11:4: ",
            "completion: 0 1 2\n",
            "formatted: 2, 7\n",
        ],
    );
}
