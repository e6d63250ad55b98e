//! The elements and attributes of `.lvl` files, whose names ignore letter case.

use lsp_types::CompletionItemKind;

use crate::insight::{Cursor, Insight, Suggestion};
use crate::markup::{self, Markup, Spot};

/// An element's parent, its name, its meaning and its attributes.
type Known = (&'static str, &'static str, &'static str, &'static [(&'static str, &'static str)]);

const X: (&str, &str) = ("x", "Its place across the level.");
const Y: (&str, &str) = ("y", "Its place down the level.");
const MASS: (&str, &str) = ("mass", "Its mass, which cannot be negative.");
const STATIC: (&str, &str) = ("static", "Whether it never moves. It is `false` if left out.");

const ELEMENTS: &[Known] = &[
    (
        "",
        "Level",
        "A level of a 2D physics game.",
        &[("width", "Its width in pixels."), ("height", "Its height in pixels.")],
    ),
    ("Level", "CollisionEntities", "The bodies that collide.", &[]),
    ("Level", "TextureInstances", "The pictures that are drawn.", &[]),
    ("Level", "Textures", "The textures that the pictures show. Each is built with the level.", &[]),
    ("CollisionEntities", "PolygonCollisionEntity", "A body with three vertices or more.", &[MASS, STATIC]),
    (
        "CollisionEntities",
        "RectangleCollisionEntity",
        "A body that is a rectangle.",
        &[X, Y, ("width", "Its width."), ("height", "Its height."), MASS, STATIC],
    ),
    ("PolygonCollisionEntity", "Vertex", "A corner of the polygon.", &[X, Y]),
    (
        "TextureInstances",
        "TextureInstance",
        "A texture that is drawn at one place.",
        &[
            ("name", "The name of a `TextureResource`."),
            X,
            Y,
            ("width", "How wide it is drawn. A negative width mirrors it."),
            ("height", "How high it is drawn. A negative height mirrors it."),
        ],
    ),
    (
        "Textures",
        "TextureResource",
        "A texture and its file.",
        &[
            ("name", "What instances call it, and the name of its asset."),
            ("filename", "Its file, from the level's folder."),
        ],
    ),
];

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    cursor.workspace.document(cursor.buffer)?;
    let markup = Markup::read(cursor.text(), cursor.offset);
    let (spot, span) = markup.spot.clone()?;
    let known = |element: usize| ELEMENTS.iter().find(|it| it.1.eq_ignore_ascii_case(markup.elements[element].name));
    let children = |parent: Option<usize>| {
        let parent = parent.map_or("", |parent| markup.elements[parent].name);
        let children = ELEMENTS.iter().filter(move |it| it.0.eq_ignore_ascii_case(parent));
        children.map(|(_, name, meaning, _)| Suggestion::new(*name, CompletionItemKind::Field).with_meaning(*meaning))
    };
    Some(match spot {
        Spot::Name(element) => Insight::among(markup.text, span, children(markup.elements[element].parent)),
        Spot::Content(parent) => Insight::new(span, children(parent).map(|child| child.between("<", ""))),
        Spot::EndName(element) => markup.closing(element, span),
        Spot::AttributeName(element) => markup.attributes(element, span, known(element)?.3),
        Spot::AttributeValue(element, name) => {
            let (_, element, _, attributes) = known(element)?;
            let (name, meaning) = attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
            let insight = match (*element, *name) {
                ("TextureInstance", "name") => {
                    Insight::of_reference(markup.text, span, markup.values("TextureResource", "name"))
                }
                (_, "filename") => {
                    Insight::of_path(cursor, span, cursor.buffer.folder(), &[]).map(|it| it.escaped(markup::escape))
                }
                (_, "static") => Insight::new(span, ["true", "false"].map(Suggestion::value)),
                _ => Insight::new(span, []),
            };
            Insight { hover: Some(format!("`{name}`\n\n{meaning}")), ..insight }
        }
    })
}
