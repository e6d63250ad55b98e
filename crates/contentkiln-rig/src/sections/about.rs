//! What the vehicle is, who made it, and what the player sees of it.

use super::prelude::*;
use crate::ResourceKind;

keywords!(
    Author, FileInfo, FileFormatVersion, Guid, Globals, Help, DefaultSkin, GuiSetting, DashboardInput, AssetPack,
    Script, HideInChooser, Rescuer, RollOn,
);

section! {
    /// A credit.
    pub struct Author: Keyword::directive("author") {
        role: String,
        forum_id: i32 = -1,
        name: String = String::new(),
        email: String = String::new(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// The vehicle's place in the game's catalogue.
    pub struct FileInfo: Keyword::directive("fileinfo") { unique_id: String, category: i32 = -1, version: i32 = 0 } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// The version of the format, which changes nothing in how the file is read.
    pub struct FileFormatVersion: Keyword::directive("fileformatversion") { version: i32 } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// What skins and add-on parts recognise the vehicle by.
    pub struct Guid: Keyword::directive("guid") { guid: String }

    /// The vehicle's mass and the material of its bodywork.
    pub struct Globals: Keyword::section("globals") {
        dry_mass: f32,
        load_mass: f32,
        material: String as Material = String::new(),
    }

    /// The picture of the help panel.
    pub struct Help: Keyword::section("help").split(Split::Whole) { material: String as Material }

    /// The skin to start with.
    pub struct DefaultSkin: Keyword::directive("default_skin") {
        /// The game reads `_` as a space.
        name: String as Skin,
    }

    /// A value that scripts can show on the dashboard.
    pub struct DashboardInput: Keyword::section("customdashboardinputs") { name: String, kind: InputKind } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.kind == InputKind::Unknown {
                context.refuse("its type is not `bool`, `int`, `float` or `string`");
            }
        }
    }

    /// A bundle of shared resources.
    pub struct AssetPack: Keyword::section("assetpacks") { file: String as AssetPack }

    /// A script that runs with the vehicle.
    pub struct Script: Keyword::section("scripts") { file: String as Script }

    /// Keeps the vehicle out of the selector.
    pub struct HideInChooser: Keyword::flag("hideInChooser") {}

    /// Marks a rescue vehicle.
    pub struct Rescuer: Keyword::flag("rescuer") {}

    /// Lets the wheels collide with the vehicle's own bodywork.
    pub struct RollOn: Keyword::flag("rollon") {}
}

/// A setting of the dashboard. Its keyword is `guisettings`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GuiSetting {
    /// Such as `speedoMax`.
    pub key: String,
    /// A number, a material or a dashboard layout, as the key demands.
    pub value: String,
}

impl Field for GuiSetting {
    fn visit(&mut self, fields: &mut Fields) {
        fields.required("key", &mut self.key);
        if self.key.ends_with("Material") {
            fields.resource(ResourceKind::Material);
        } else if self.key.ends_with("dashboard") {
            fields.resource(ResourceKind::Dashboard);
        }
        fields.required("value", &mut self.value);
    }
}

impl crate::Section for GuiSetting {
    const KEYWORD: Keyword = Keyword::section("guisettings");
}

words! {
    /// The type of a [`DashboardInput`].
    pub enum InputKind(exactly, "the game drops the row") {
        Unknown = "?", Bool = "bool", Int = "int", Float = "float", String = "string",
    }
}
