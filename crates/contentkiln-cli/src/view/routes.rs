//! What each address answers. A request names an entry of the catalog, never a path.

use contentkiln_pipeline::kind::{Image, Preview, Shape, Sound};
use contentkiln_pipeline::{Diagnostic, Result};
use serde_json::json;

use super::catalog::{Catalog, Latest};
use super::http::{Request, Response};
use super::{folder, geometry, loose, page, pixels, preview};

const JSON: &str = "application/json";
const BYTES: &str = "application/octet-stream";

pub(super) fn answer(request: &Request, latest: &Latest) -> Response {
    // In this order, a page is never told that an old catalog is the result.
    let (is_building, catalog) = (latest.is_building(), &latest.get());
    let not_found = || Response::plain("404 Not Found", "there is no such thing here");
    let route: fn(&Asked) -> Result<Response> = match request.path {
        "/api/catalog" if request.parameter("unless").is_some_and(|known| known == catalog.revision) => {
            return Response::plain(if is_building { "202 Accepted" } else { "204 No Content" }, "");
        }
        "/api/catalog" => return Response::ok(JSON, catalog.json.clone()),
        "/api/facts" => facts,
        "/api/preview" => |asked| Ok(Response::json(&preview::to_json(asked.preview()?))),
        "/api/geometry" => geometry,
        "/api/pixels" => pixels,
        "/api/pixel" => pixel,
        "/api/media" => media,
        path => return page::file(path).unwrap_or_else(not_found),
    };
    let Some(name) = request.parameter("name").filter(|name| catalog.has(name)) else { return not_found() };
    let asked = Asked { request, catalog, name: &name };
    route(&asked).unwrap_or_else(|error| Response::plain("422 Unprocessable Content", error.message()))
}

/// A request about one asset.
struct Asked<'a> {
    request: &'a Request<'a>,
    catalog: &'a Catalog,
    name: &'a str,
}

impl Asked<'_> {
    fn read(&self) -> Result<Vec<u8>> {
        self.catalog.folder.read(self.name)
    }

    fn read_as_xnb(&self) -> Result<Vec<u8>> {
        loose::as_xnb(self.name, self.read()?)
    }

    fn preview(&self) -> Result<Preview> {
        match loose::look(&self.catalog.folder, self.name) {
            Some(_) if loose::is_picture(self.name) => Ok(loose::picture(&self.catalog.folder, self.name)?.into()),
            Some(_) => Ok(loose::as_text(&self.read()?).into()),
            None => self.catalog.inspector.preview(&self.read_as_xnb()?),
        }
    }

    fn number(&self, name: &str) -> Result<Option<u32>> {
        let number = self.request.parameter(name).map(|text| text.parse()).transpose();
        number.map_err(|_| Diagnostic::error(format!("`{name}` must be an integer")))
    }
}

fn facts(asked: &Asked) -> Result<Response> {
    let (mut facts, shape, music) = match loose::look(&asked.catalog.folder, asked.name) {
        Some(look) => (json!({"asset": {}}), look.shape, Some(asked.name.to_owned())),
        None => {
            let file = asked.read_as_xnb()?;
            let summary = asked.catalog.inspector.summary(&file)?;
            let companion = summary.companion.as_ref().and_then(|written| folder::beside(asked.name, written));
            (crate::facts::to_json(&summary, file.len()), summary.shape, companion)
        }
    };
    // A browser resamples what it decodes, and does not say from what.
    if let Some(name) = music.filter(|_| shape == Sound::NAME)
        && let Ok(file) = asked.catalog.folder.read(asked.catalog.find(&name).unwrap_or(&name))
        && let Some(rate) = Sound::sample_rate_of(file)
    {
        facts["asset"]["sample_rate"] = rate.into();
    }
    Ok(Response::json(&facts))
}

fn geometry(asked: &Asked) -> Result<Response> {
    let Preview::Mesh(mesh) = asked.preview()? else { return Err(Diagnostic::error("this asset has no mesh")) };
    Ok(Response::ok(BYTES, geometry::to_bytes(&mesh)?))
}

/// The image, and the level and layer that are asked for.
fn image(asked: &Asked) -> Result<(Image, usize, usize)> {
    let [level, layer] = [asked.number("level")?, asked.number("layer")?].map(|index| index.unwrap_or(0) as usize);
    let image = match asked.preview()? {
        Preview::Image(image) => image,
        Preview::Font(font) => Image::from(font.texture),
        Preview::Sprites(sheet) => Image::from(sheet.texture),
        _ => return Err(Diagnostic::error("this asset has no pixels")),
    };
    Ok((image, level, layer))
}

fn pixels(asked: &Asked) -> Result<Response> {
    let (image, level, layer) = image(asked)?;
    Ok(Response::ok(BYTES, pixels::to_bytes(&image, level, layer, asked.number("fit")?)?))
}

/// One pixel of a format that bytes cannot hold.
fn pixel(asked: &Asked) -> Result<Response> {
    let (image, level, layer) = image(asked)?;
    let place = [asked.number("x")?, asked.number("y")?].map(Option::unwrap_or_default);
    let channels = image.deep_pixel(level, layer, place).ok_or_else(|| Diagnostic::error("there is no such pixel"))?;
    Ok(Response::json(&json!(channels)))
}

/// A file that the browser decodes itself.
fn media(asked: &Asked) -> Result<Response> {
    if loose::media_type(asked.name).is_some() {
        return media_file(asked, asked.name);
    }
    let written = match asked.preview()? {
        Preview::Sound(Sound::Wav(file)) => return Ok(Response::ok("audio/wav", file)),
        Preview::Sound(Sound::File(name)) => name,
        Preview::Video(video) => video.file,
        _ => return Err(Diagnostic::error("this asset cannot be played")),
    };
    match folder::beside(asked.name, &written) {
        Some(name) => media_file(asked, &name),
        None => Err(Diagnostic::error(format!("{written} is outside the folder"))),
    }
}

fn media_file(asked: &Asked, name: &str) -> Result<Response> {
    let media_type =
        loose::media_type(name).ok_or_else(|| Diagnostic::error(format!("browsers cannot play {name}")))?;
    let name = asked.catalog.find(name).map_or(name, String::as_str);
    Ok(Response::ok(media_type, asked.catalog.folder.read(name)?))
}
