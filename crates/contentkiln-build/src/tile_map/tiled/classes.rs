//! The classes of a `.tiled-project`. A map saves only the members that it sets, and the project has their defaults.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use contentkiln::MemoryBudget;
use contentkiln::assets::{MapProperties, MapProperty, PropertyValue, TileMap};
use contentkiln_support::text::clip;

use super::Reader;
use super::node::{Form, Node, with_root};
use super::property::{overridden, weight};
use crate::tile_map::MAX_DEPTH;
use crate::{Diagnostic, Result, files};

const EXTENSION: &str = "tiled-project";

struct Class {
    /// What may have it, such as `object` or `layer`. Any class may be a property's.
    use_as: Vec<String>,
    members: MapProperties,
}

struct Classes(HashMap<String, Class>);

/// Something that may have a class.
struct Owner<'a> {
    /// As in [`Class::use_as`].
    kind: &'static str,
    class: &'a str,
    properties: &'a mut MapProperties,
}

impl Reader<'_, '_> {
    pub(super) fn add_class_defaults(&mut self) -> Result<()> {
        let has_class = |owner: &Owner| !owner.class.is_empty() || owner.properties.0.iter().any(may_hold_class);
        if !owners(&mut self.out.map).iter().any(has_class) {
            return Ok(());
        }
        let Some((project, classes)) = self.project_in_content()? else {
            self.warn_of_project_outside();
            return Ok(());
        };
        classes.add_defaults(&mut self.out.map, &mut self.out.budget).map_err(|error| error.in_file(project))
    }

    /// The nearest of those that are above the map, or that list a folder which is.
    fn project_in_content(&mut self) -> Result<Option<(PathBuf, Classes)>> {
        let source = self.out.context.source();
        let mut projects = self.out.context.files_under(self.out.context.project_dir(), &[EXTENSION]);
        projects.sort_by_key(|project| source.ancestors().position(|folder| project.starts_with(folder)));
        for project in projects {
            if let Some(classes) = self.classes_in(&project)? {
                return Ok(Some((project, classes)));
            }
        }
        Ok(None)
    }

    /// A build does not notice when a file appears above its content folder, so no output may depend on such a project.
    fn warn_of_project_outside(&mut self) {
        let Some(project) = nearest_project(self.out.context.source_dir()) else { return };
        let Ok(Some(classes)) = self.classes_in(&project) else { return };
        let mut whole = self.out.map.clone();
        if classes.add_defaults(&mut whole, &mut self.out.budget.clone()).is_err() || whole != self.out.map {
            let name = project.file_name().unwrap_or_default().display();
            let message = format!("the class defaults in {name} are left out, since it is outside the content folder");
            self.out.context.report(Diagnostic::dropped(message).with_hint("move it into that folder"));
        }
    }

    /// `None` if the map is not among the project's files.
    fn classes_in(&mut self, project: &Path) -> Result<Option<Classes>> {
        let (text, folder) = (self.out.context.read_text(project)?, project.parent().unwrap_or(project));
        with_root(&text, project, "project", |root| {
            let holds_map = |path: &str| self.out.context.source().starts_with(files::absolute(folder, path));
            if !holds_map(".") && !strings(root, "folders")?.iter().any(|path| holds_map(path)) {
                return Ok(None);
            }
            let mut classes = HashMap::new();
            for node in root.list("type", "propertyTypes")? {
                if node.string("type")? == "class" {
                    let class = Class { use_as: strings(&node, "useAs")?, members: self.class_members(&node)? };
                    classes.insert(node.string("name")?, class);
                }
            }
            Ok(Some(Classes(classes)))
        })
    }
}

impl Classes {
    fn add_defaults(&self, map: &mut TileMap, budget: &mut MemoryBudget) -> Result<()> {
        for Owner { kind, class, properties } in owners(map) {
            let class = self.0.get(class).filter(|class| class.use_as.iter().any(|own| own == kind));
            self.complete(properties, class, 0, budget)?;
        }
        Ok(())
    }

    fn complete(
        &self,
        properties: &mut MapProperties,
        class: Option<&Class>,
        depth: usize,
        budget: &mut MemoryBudget,
    ) -> Result<()> {
        if let Some(Class { members, .. }) = class {
            budget.charge(weight(&members.0), "the defaults of classes")?;
            *properties = overridden(members, std::mem::take(properties));
            // The members come first. JSON does not save their types.
            for (property, member) in properties.0.iter_mut().zip(&members.0) {
                if property.type_name.is_empty() && property.name == member.name {
                    property.type_name.clone_from(&member.type_name);
                }
            }
        }
        properties.0.iter_mut().try_for_each(|property| self.complete_value(property, depth, budget))
    }

    fn complete_value(&self, property: &mut MapProperty, depth: usize, budget: &mut MemoryBudget) -> Result<()> {
        if depth > MAX_DEPTH {
            let name = clip(&property.name);
            return Err(Diagnostic::error(format!("the member `{name}` is nested more than {MAX_DEPTH} deep"))
                .with_hint("a class cannot have itself as a member"));
        }
        match &mut property.value {
            PropertyValue::Class(members) => self.complete(members, self.0.get(&property.type_name), depth + 1, budget),
            PropertyValue::List(items) => {
                items.iter_mut().try_for_each(|item| self.complete_value(item, depth + 1, budget))
            }
            _ => Ok(()),
        }
    }
}

fn may_hold_class(property: &MapProperty) -> bool {
    matches!(property.value, PropertyValue::Class(_) | PropertyValue::List(_))
}

fn owners(map: &mut TileMap) -> Vec<Owner<'_>> {
    let (mut owners, mut objects) = (Vec::new(), Vec::new());
    for tileset in &mut map.tilesets {
        owners.push(Owner { kind: "tileset", class: &tileset.class, properties: &mut tileset.properties });
        for tile in &mut tileset.tiles {
            owners.push(Owner { kind: "tile", class: &tile.class, properties: &mut tile.properties });
            objects.extend(&mut tile.shapes);
        }
    }
    for level in &mut map.levels {
        owners.push(Owner { kind: "map", class: &level.class, properties: &mut level.properties });
        for layer in &mut level.layers {
            owners.push(Owner { kind: "layer", class: &layer.class, properties: &mut layer.properties });
            objects.extend(&mut layer.objects);
        }
    }
    for object in objects {
        owners.push(Owner { kind: "object", class: &object.class, properties: &mut object.properties });
    }
    owners
}

fn strings(node: &Node, name: &str) -> Result<Vec<String>> {
    match &node.form {
        Form::Json(object) => object.json.parse_or_default(object.member(name)),
        Form::Xml(_) => Ok(Vec::new()),
    }
}

/// In `start` or above it, as far as the root of its repository.
fn nearest_project(start: &Path) -> Option<PathBuf> {
    for folder in start.ancestors() {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let project = paths.filter(|path| files::extension(path) == EXTENSION).min();
        if project.is_some() || folder.join(".git").exists() {
            return project;
        }
    }
    None
}
