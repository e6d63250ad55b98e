//! A level of a 2D physics game.

use super::Texture2D;
use super::list::{read_list, write_list};
use crate::math::Vector2;
use crate::walk::Decoder;
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Result};

/// The bodies and pictures of a 2D physics game's level, in pixels.
///
/// ```
/// use contentkiln::assets::{Level, LevelRectangle};
///
/// let mut level = Level::default();
/// level.rectangles.push(LevelRectangle { width: 800.0, height: 40.0, is_static: true, ..Default::default() });
/// let file = contentkiln::xnb::to_bytes(&level)?;
/// assert!(contentkiln::xnb::from_bytes::<Level>(&file)?.rectangles[0].is_static);
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "PhysicsGameEngine.Level", assembly = "PhysicsGameEngine", layout)]
#[non_exhaustive]
pub struct Level {
    /// The size from left to right.
    pub width: i32,
    /// The size from top to bottom.
    pub height: i32,
    /// The bodies that are given by their corners.
    pub polygons: Vec<LevelPolygon>,
    /// The bodies that are rectangles.
    pub rectangles: Vec<LevelRectangle>,
    /// The pictures, in the order in which they are drawn.
    pub instances: Vec<TextureInstance>,
    /// The names of the textures, which are assets in the level's folder. A content manager loads them with
    /// the level, and [`follow_name`](crate::manager::ContentManager::follow_name) finds them.
    pub textures: Vec<String>,
    /// The C# reader to name in the file in place of the usual one. To load such a file in Rust,
    /// give the name to [`Registry::add_reader`](crate::Registry::add_reader).
    pub reader: Option<String>,
    /// Set by a file that does not say which bodies are static. It stays so until one is.
    pub lacks_static_flags: bool,
}

/// A body of any shape.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct LevelPolygon {
    /// Its mass.
    pub mass: f32,
    /// Its corners, in order.
    pub vertices: Vec<Vector2>,
    /// Whether it stays where it is.
    pub is_static: bool,
}

/// A body whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct LevelRectangle {
    /// Its mass.
    pub mass: f32,
    /// Where it is.
    pub position: Vector2,
    /// Its size along X.
    pub width: f32,
    /// Its size along Y.
    pub height: f32,
    /// Whether it stays where it is.
    pub is_static: bool,
}

/// One picture in a [`Level`].
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct TextureInstance {
    /// One of [`Level::textures`].
    pub name: String,
    /// Where it is drawn.
    pub position: Vector2,
    /// How wide it is drawn.
    pub width: i32,
    /// How high it is drawn.
    pub height: i32,
}

// Heights come before widths throughout: that is what existing games read.
impl Layout for Level {
    const READER: &str = "PhysicsGameEngine.XmlLevelReader, PhysicsGameEngine, Version=1.0.0.0, Culture=neutral";

    fn write(&self, out: &mut Writer) -> Result<()> {
        if let Some(reader) = &self.reader {
            out.rename_reader::<Self>(reader)?;
        }
        out.write(&self.height)?;
        out.write(&self.width)?;
        write_list(out, &self.polygons, |out, polygon| {
            out.write(&polygon.mass)?;
            out.write_raw(&polygon.vertices)
        })?;
        write_list(out, &self.rectangles, |out, rectangle| {
            let LevelRectangle { mass, position, height, width, .. } = *rectangle;
            [mass, position.x, position.y, height, width].iter().try_for_each(|number| out.write(number))
        })?;
        write_list(out, &self.instances, |out, instance| {
            out.write_str(&instance.name)?;
            out.write(&instance.position)?;
            out.write(&instance.height)?;
            out.write(&instance.width)
        })?;
        write_list(out, &self.textures, |out, name| out.write_str(name))?;

        // Last, where a reader that does not know them never looks.
        let polygons = self.polygons.iter().map(|body| body.is_static);
        let mut flags = polygons.chain(self.rectangles.iter().map(|body| body.is_static));
        if self.lacks_static_flags && !flags.clone().any(|is_static| is_static) {
            return Ok(());
        }
        flags.try_for_each(|is_static| out.write(&is_static))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let mut level = Self {
            height: input.read()?,
            width: input.read()?,
            polygons: read_list(input, "polygons", |input| {
                Ok(LevelPolygon { mass: input.read()?, vertices: input.read_raw()?, is_static: false })
            })?,
            rectangles: read_list(input, "rectangles", |input| {
                let (mass, position) = (input.read()?, input.read()?);
                Ok(LevelRectangle { mass, position, height: input.read()?, width: input.read()?, is_static: false })
            })?,
            instances: read_list(input, "instances", |input| {
                let (name, position) = (input.read_raw()?, input.read()?);
                Ok(TextureInstance { name, position, height: input.read()?, width: input.read()? })
            })?,
            textures: read_list(input, "textures", |input| input.read_raw())?,
            ..Self::default()
        };
        // A level is built even if a texture's file is missing, so it must load without it too.
        level.textures.iter().for_each(|name| input.state().links.note_optional::<Texture2D>(name));
        let polygons = level.polygons.iter_mut().map(|body| &mut body.is_static);
        let mut flags = polygons.chain(level.rectangles.iter_mut().map(|body| &mut body.is_static));
        if input.remaining() == 0 {
            level.lacks_static_flags = flags.next().is_some();
            return Ok(level);
        }
        for is_static in flags {
            *is_static = input.read()?;
        }
        Ok(level)
    }
}
