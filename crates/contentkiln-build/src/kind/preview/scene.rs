//! Flat scenes, such as levels and maps.

use contentkiln::math::{Color, Rectangle, Vector2};

/// Layers on a canvas whose origin is at the top left.
///
/// ```
/// use contentkiln::math::{Color, Vector2};
/// use contentkiln_build::kind::{Label, Layer, Scene2D, Sprite};
///
/// let mut doors = Layer::new("Doors", Color::new(255, 209, 102, 255));
/// doors.sprites.push(Sprite::new("door", Vector2::new(32.0, 16.0), Vector2::new(16.0, 32.0)));
/// doors.labels.push(Label::new("Exit", Vector2::new(32.0, 8.0), 8.0));
/// let scene = Scene2D::new(Vector2::new(320.0, 200.0), vec![doors]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene2D {
    /// The canvas's width and height.
    pub size: Vector2,
    /// From back to front.
    pub layers: Vec<Layer>,
}

impl Scene2D {
    /// A scene of these layers.
    pub fn new(size: Vector2, layers: Vec<Layer>) -> Self {
        Self { size, layers }
    }
}

/// What the user shows and hides together. Its sprites are drawn first, and its labels last.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The text of its check box.
    pub name: String,
    /// Of its outlines and labels. Alpha is ignored.
    pub color: Color,
    /// Its pictures.
    pub sprites: Vec<Sprite>,
    /// Its polygons.
    pub outlines: Vec<Outline>,
    /// Its texts.
    pub labels: Vec<Label>,
}

impl Layer {
    /// An empty layer.
    pub fn new(name: &str, color: Color) -> Self {
        Self { name: name.to_owned(), color, sprites: Vec::new(), outlines: Vec::new(), labels: Vec::new() }
    }
}

/// A texture on a rectangle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sprite {
    /// One of the asset's references.
    pub texture: String,
    /// The top left corner.
    pub position: Vector2,
    /// The width and height.
    pub size: Vector2,
    /// The part of the texture, in pixels, if not all of it.
    pub source: Option<Rectangle>,
    /// Whether the whole texture repeats at its own size, and is not stretched.
    pub is_tiled: bool,
}

impl Sprite {
    /// The whole texture, stretched.
    pub fn new(texture: &str, position: Vector2, size: Vector2) -> Self {
        Self { texture: texture.to_owned(), position, size, source: None, is_tiled: false }
    }
}

/// A closed polygon.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// In order around it.
    pub corners: Vec<Vector2>,
    /// Shown while the pointer is inside it.
    pub description: String,
}

impl Outline {
    /// A polygon with these corners.
    pub fn new(corners: Vec<Vector2>, description: impl Into<String>) -> Self {
        Self { corners, description: description.into() }
    }
}

/// One line of text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// What it says.
    pub text: String,
    /// The top left corner.
    pub position: Vector2,
    /// The size of its font, in the scene's units.
    pub height: f32,
}

impl Label {
    /// A line of this height.
    pub fn new(text: impl Into<String>, position: Vector2, height: f32) -> Self {
        Self { text: text.into(), position, height }
    }
}
