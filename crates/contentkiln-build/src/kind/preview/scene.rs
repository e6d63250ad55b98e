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
    /// The canvas's colour, if not the viewer's own. Alpha is ignored.
    pub background: Option<Color>,
    /// What sprites play, again and again.
    pub animations: Vec<Vec<Frame>>,
}

impl Scene2D {
    /// A scene of these layers.
    pub fn new(size: Vector2, layers: Vec<Layer>) -> Self {
        Self { size, layers, background: None, animations: Vec::new() }
    }
}

/// What the user shows and hides together. Its sprites are drawn first, and its labels last.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The text of its check box, which the layers of one name share.
    pub name: String,
    /// Whether that box starts unchecked.
    pub is_hidden: bool,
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
        let (sprites, outlines, labels) = Default::default();
        Self { name: name.to_owned(), is_hidden: false, color, sprites, outlines, labels }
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
    /// Whether left and right are swapped, before it is turned.
    pub is_mirrored: bool,
    /// Clockwise around its middle, in radians.
    pub rotation: f32,
    /// What its pixels are multiplied by.
    pub color: Color,
    /// The position in [`Scene2D::animations`] of what it shows in place of its texture.
    pub animation: Option<usize>,
}

impl Sprite {
    /// The whole texture, stretched.
    pub fn new(texture: &str, position: Vector2, size: Vector2) -> Self {
        let (texture, color) = (texture.to_owned(), Color::WHITE);
        let (source, is_tiled, is_mirrored, rotation, animation) = Default::default();
        Self { texture, position, size, source, is_tiled, is_mirrored, rotation, color, animation }
    }
}

/// One step of an animation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// One of the asset's references.
    pub texture: String,
    /// The part of the texture, in pixels.
    pub source: Rectangle,
    /// For how long it is shown.
    pub milliseconds: u32,
}

impl Frame {
    /// A part of a texture, for this long.
    pub fn new(texture: &str, source: Rectangle, milliseconds: u32) -> Self {
        Self { texture: texture.to_owned(), source, milliseconds }
    }
}

/// A polygon, or a line through some points.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// In order around it.
    pub corners: Vec<Vector2>,
    /// Shown while the pointer is inside it.
    pub description: String,
    /// Whether the last corner is not joined to the first.
    pub is_open: bool,
}

impl Outline {
    /// A polygon with these corners.
    pub fn new(corners: Vec<Vector2>, description: impl Into<String>) -> Self {
        Self { corners, description: description.into(), is_open: false }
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
