//! What each address answers. A request names an entry of the catalog, never a path.

use contentkiln::schema::Schema;
use contentkiln_pipeline::audio::wav;
use contentkiln_pipeline::{Diagnostic, Result, unpack};
use serde_json::Value as Json;

use super::catalog::Catalog;
use super::content::{self, Content};
use super::http::{Request, Response};
use super::{folder, geometry, page, pixels, preview};

const JSON: &str = "application/json";
const BYTES: &str = "application/octet-stream";

pub(super) fn answer(request: &Request, catalog: &Catalog) -> Response {
    let not_found = || Response::plain("404 Not Found", "there is no such thing here");
    let route: fn(&Asked) -> Result<Response> = match request.path {
        "/api/catalog" if request.parameter("unless").is_some_and(|known| known == catalog.revision) => {
            return Response::plain("204 No Content", "");
        }
        "/api/catalog" => return Response::ok(JSON, catalog.json.clone()),
        "/api/facts" => |asked| Ok(json(&unpack::describe(&asked.read()?, &asked.catalog.registry)?)),
        "/api/preview" => |asked| {
            let (content, schema) = asked.load_with_schema()?;
            Ok(json(&preview::of(&content, &schema)?))
        },
        "/api/geometry" => |asked| Ok(Response::ok(BYTES, geometry::of(&asked.load()?)?)),
        "/api/pixels" => pixels,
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

    fn load(&self) -> Result<Content> {
        Ok(self.load_with_schema()?.0)
    }

    fn load_with_schema(&self) -> Result<(Content, Schema)> {
        Content::load(self.name, self.read()?, &self.catalog.registry)
    }

    fn number(&self, name: &str) -> Result<Option<u32>> {
        let number = self.request.parameter(name).map(|text| text.parse()).transpose();
        number.map_err(|_| Diagnostic::error(format!("`{name}` must be a whole number")))
    }
}

fn json(value: &Json) -> Response {
    Response::ok(JSON, value.to_string().into_bytes())
}

fn pixels(asked: &Asked) -> Result<Response> {
    let [level, layer] = [asked.number("level")?, asked.number("layer")?].map(|index| index.unwrap_or(0) as usize);
    Ok(Response::ok(BYTES, pixels::of(&asked.load()?, level, layer, asked.number("fit")?)?))
}

/// A file that the browser decodes itself.
fn media(asked: &Asked) -> Result<Response> {
    let name = match content::media_type(asked.name) {
        Some(_) => asked.name.to_owned(),
        None => match asked.load()? {
            Content::Sound(sound) => return Ok(Response::ok("audio/wav", wav::write_pcm(&sound)?)),
            other => {
                let written = other.media_file().ok_or_else(|| Diagnostic::error("this asset cannot be played"))?;
                folder::beside(asked.name, written)
                    .ok_or_else(|| Diagnostic::error(format!("{written} is outside the folder")))?
            }
        },
    };
    let media_type =
        content::media_type(&name).ok_or_else(|| Diagnostic::error(format!("browsers cannot play {name}")))?;
    let name = asked.catalog.find(&name).unwrap_or(&name);
    Ok(Response::ok(media_type, asked.catalog.folder.read(name)?))
}
