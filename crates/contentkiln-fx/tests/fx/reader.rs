//! A reader of MGFX that shares nothing with the writer.

#[derive(Debug)]
pub(crate) struct Effect {
    pub version: u8,
    pub buffers: Vec<Buffer>,
    pub shaders: Vec<Shader>,
    pub parameters: Vec<Parameter>,
    pub techniques: Vec<(String, Vec<Pass>)>,
}

#[derive(Debug)]
pub(crate) struct Buffer {
    pub name: String,
    pub size: usize,
    /// Parameters with their offsets in bytes.
    pub contents: Vec<(usize, usize)>,
}

#[derive(Debug)]
pub(crate) struct Shader {
    pub is_vertex: bool,
    pub origin: Option<(String, String)>,
    /// The bytes as text, for GLSL.
    pub code: String,
    pub bytes: Vec<u8>,
    pub samplers: Vec<Sampler>,
    pub buffers: Vec<usize>,
    /// Name, usage and index.
    pub attributes: Vec<(String, u8, u8)>,
}

#[derive(Debug)]
pub(crate) struct Sampler {
    pub kind: u8,
    pub slot: u8,
    pub state_slot: u8,
    pub state: Option<Vec<u8>>,
    pub name: String,
    pub parameter: usize,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub class: u8,
    pub kind: u8,
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    pub elements: Vec<Parameter>,
    pub value: Vec<f32>,
}

#[derive(Debug)]
pub(crate) struct Pass {
    pub name: String,
    /// Vertex, then pixel.
    pub shaders: [Option<usize>; 2],
    /// Blend, depth and stencil, rasterizer.
    pub states: [Option<Vec<u8>>; 3],
}

impl Effect {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let mut input = Input { rest: bytes, version: bytes[4] };
        assert_eq!(input.take(4), b"MGFX");
        let (version, profile, _key) = (input.byte(), input.byte(), input.int());
        let buffers = input.list(|input| Buffer {
            name: input.text(),
            size: input.short(),
            contents: input.list(|input| (input.count(), input.short())),
        });
        let shaders = input.list(Input::shader);
        let mut samplers = shaders.iter().flat_map(|shader| &shader.samplers);
        assert!(profile == 1 || profile == 0 && samplers.all(|sampler| sampler.slot == sampler.state_slot));
        let parameters = input.parameters();
        let techniques = input.list(|input| (input.annotated_text(), input.list(Input::pass)));
        assert_eq!(input.rest, if version < 10 { &b""[..] } else { b"MGFX" });
        Self { version, buffers, shaders, parameters, techniques }
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.parameters.iter().map(|parameter| &*parameter.name).collect()
    }
}

struct Input<'a> {
    rest: &'a [u8],
    version: u8,
}

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.rest.split_off(..count).expect("the effect is whole")
    }

    fn byte(&mut self) -> u8 {
        self.take(1)[0]
    }

    fn short(&mut self) -> usize {
        usize::from(self.byte()) | usize::from(self.byte()) << 8
    }

    fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.take(4).try_into().unwrap())
    }

    fn count(&mut self) -> usize {
        if self.version < 10 { self.byte().into() } else { self.int() as usize }
    }

    fn shader_index(&mut self) -> Option<usize> {
        let none = if self.version < 10 { 255 } else { usize::MAX };
        Some(self.count()).filter(|index| *index != none)
    }

    fn seven_bit(&mut self) -> usize {
        match usize::from(self.byte()) {
            short @ ..128 => short,
            low => low - 128 + 128 * usize::from(self.byte()),
        }
    }

    fn text(&mut self) -> String {
        let length = self.seven_bit();
        String::from_utf8(self.take(length).to_vec()).unwrap()
    }

    fn annotated_text(&mut self) -> String {
        let text = self.text();
        assert_eq!(self.count(), 0, "MonoGame cannot read annotations");
        text
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.count()).map(|_| item(self)).collect()
    }

    fn short_list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.byte()).map(|_| item(self)).collect()
    }

    fn state(&mut self, size: usize) -> Option<Vec<u8>> {
        (self.byte() == 1).then(|| self.take(size).to_vec())
    }

    fn shader(&mut self) -> Shader {
        let (is_vertex, origin) = (self.byte() == 1, (self.version > 10).then(|| (self.text(), self.text())));
        let bytes: Vec<_> = (0..self.int()).map(|_| self.byte()).collect();
        Shader {
            is_vertex,
            origin,
            code: String::from_utf8_lossy(&bytes).into(),
            bytes,
            samplers: self.short_list(|input| {
                let (kind, slot, state_slot) = (input.byte(), input.byte(), input.byte());

                Sampler {
                    kind,
                    slot,
                    state_slot,
                    state: input.state(20),
                    name: input.text(),
                    parameter: input.byte().into(),
                }
            }),
            buffers: self.short_list(|input| input.byte().into()),
            attributes: self.short_list(|input| {
                let (name, bytes) = (input.text(), input.take(4));
                (name, bytes[0], bytes[1])
            }),
        }
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        let count = if self.version == 9 { self.seven_bit() } else { self.count() };
        (0..count).map(|_| self.parameter()).collect()
    }

    fn parameter(&mut self) -> Parameter {
        let (class, kind, name, _semantic) = (self.byte(), self.byte(), self.text(), self.annotated_text());
        let (rows, columns) = (usize::from(self.byte()), usize::from(self.byte()));
        let (elements, members) = (self.parameters(), self.parameters());
        assert!(members.is_empty());
        let count = if elements.is_empty() { rows * columns } else { 0 };
        let value = (0..count).map(|_| f32::from_bits(self.int() as u32)).collect();
        Parameter { class, kind, name, rows, columns, elements, value }
    }

    fn pass(&mut self) -> Pass {
        Pass {
            name: self.annotated_text(),
            shaders: [self.shader_index(), self.shader_index()],
            states: [18, 25, 12].map(|size| self.state(size)),
        }
    }
}
