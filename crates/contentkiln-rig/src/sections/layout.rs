//! Keywords that shape the file, and those that the game no longer acts on.

use super::prelude::*;

keywords!(
    End, Module, EndModule, Comment, EndComment, Description, EndDescription, SectionConfig, SlopeBrake, SetShadows,
    EnvMap, HookGroup, NodeCollision, Rigidifiers,
);

/// The game's own name for the root module.
const ROOT: &str = "_Root_";

section! {
    /// A line that no keyword claims. It is kept, and the game ignores it.
    pub struct Unclaimed: Keyword::section("unclaimed").split(Split::Whole).count(Count::Never) { text: String }

    /// Closes the open section. Keywords after it still count.
    pub struct End: Keyword::flag("end").ends_file() {} impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_all();
        }
    }

    /// Starts an optional module.
    pub struct Module: Keyword::setting("section") {
        unused: String,
        name: String,
        /// Old versions put the rows in these modules too.
        other_names: Vec<String> = Vec::new(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            if context.module().unwrap_or(ROOT) == self.name {
                return context.refuse("that module is already open");
            }
            context.close_all();
            context.enter_module(Some(self.name.as_str()).filter(|&name| name != ROOT));
        }

        fn check(&self, check: &mut Check) {
            if !self.other_names.is_empty() {
                let message = format!("the game puts these rows only in `{}`, the first module named", self.name);
                check.warn("other_names", "extra-module", message);
            }
        }
    }

    /// Returns to the root module.
    pub struct EndModule: Keyword::flag("end_section") {} impl {
        fn apply(&mut self, context: &mut Context) {
            if context.module().is_none() {
                return context.refuse("no `section` is open");
            }
            context.close_all();
            context.enter_module(None);
        }
    }

    /// A line of a comment block.
    pub struct Comment: Keyword::section("comment").split(Split::Whole).count(Count::Never) { text: String }

    /// Ends a comment block, and with it any section that the block interrupted.
    pub struct EndComment: Keyword::flag("end_comment") {} impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_all();
        }
    }

    /// A line of the text that players see.
    pub struct Description: Keyword::section("description").split(Split::Whole) { text: String }

    /// Ends the description.
    pub struct EndDescription: Keyword::flag("end_description") {} impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_all();
        }
    }

    /// Listed a module in old versions.
    pub struct SectionConfig: Keyword::directive("sectionconfig").obsolete() {
        unused: String = String::new(),
        name: String = String::new(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// Set the hill holder in old versions.
    pub struct SlopeBrake: Keyword::directive("SlopeBrake").obsolete() { values: Vec<f32> } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// Chose a shadow mode in old versions.
    pub struct SetShadows: Keyword::section("set_shadows").split(Split::Whole).obsolete() { text: String }

    /// An old section. The game skips the header and gives its rows to the section before.
    pub struct EnvMap: Keyword::flag("envmap").obsolete() {}

    /// An old section, treated like [`EnvMap`].
    pub struct HookGroup: Keyword::flag("hookgroup").obsolete() {}

    /// An old section, treated like [`EnvMap`].
    pub struct NodeCollision: Keyword::flag("nodecollision").obsolete() {}

    /// An old section, treated like [`EnvMap`].
    pub struct Rigidifiers: Keyword::flag("rigidifiers").obsolete() {}
}
