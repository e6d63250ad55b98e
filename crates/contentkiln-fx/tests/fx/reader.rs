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
    pub code: String,
    pub samplers: Vec<Sampler>,
    pub buffers: Vec<usize>,
    /// Name, usage and index.
    pub attributes: Vec<(String, u8, u8)>,
}

#[derive(Debug)]
pub(crate) struct Sampler {
    pub kind: u8,
    pub slot: u8,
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
        let mut input = Input(bytes);
        assert_eq!(input.take(4), b"MGFX");
        let (version, profile, _key) = (input.byte(), input.byte(), input.int());
        assert_eq!(profile, 0);
        let buffers = input.list(|input| Buffer {
            name: input.text(),
            size: input.short(),
            contents: input.list(|input| (input.int() as usize, input.short())),
        });
        let shaders = input.list(|input| input.shader(version));
        let parameters = input.list(Input::parameter);
        let techniques = input.list(|input| (input.annotated_text(), input.list(Input::pass)));
        assert_eq!(input.0, b"MGFX");
        Self { version, buffers, shaders, parameters, techniques }
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.parameters.iter().map(|parameter| &*parameter.name).collect()
    }
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("the effect is whole")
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

    fn text(&mut self) -> String {
        let length = match usize::from(self.byte()) {
            short @ ..128 => short,
            low => low - 128 + 128 * usize::from(self.byte()),
        };
        String::from_utf8(self.take(length).to_vec()).unwrap()
    }

    fn annotated_text(&mut self) -> String {
        let text = self.text();
        assert_eq!(self.int(), 0, "MonoGame cannot read annotations");
        text
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.int()).map(|_| item(self)).collect()
    }

    fn short_list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.byte()).map(|_| item(self)).collect()
    }

    fn state(&mut self, size: usize) -> Option<Vec<u8>> {
        (self.byte() == 1).then(|| self.take(size).to_vec())
    }

    fn shader(&mut self, version: u8) -> Shader {
        Shader {
            is_vertex: self.byte() == 1,
            origin: (version > 10).then(|| (self.text(), self.text())),
            code: String::from_utf8(self.list(Self::byte)).unwrap(),
            samplers: self.short_list(|input| {
                let (kind, slot, state_slot) = (input.byte(), input.byte(), input.byte());
                assert_eq!(slot, state_slot);
                Sampler { kind, slot, state: input.state(20), name: input.text(), parameter: input.byte().into() }
            }),
            buffers: self.short_list(|input| input.byte().into()),
            attributes: self.short_list(|input| {
                let (name, bytes) = (input.text(), input.take(4));
                (name, bytes[0], bytes[1])
            }),
        }
    }

    fn parameter(&mut self) -> Parameter {
        let (class, kind, name, _semantic) = (self.byte(), self.byte(), self.text(), self.annotated_text());
        let (rows, columns) = (usize::from(self.byte()), usize::from(self.byte()));
        let (elements, members) = (self.list(Self::parameter), self.list(Self::parameter));
        assert!(members.is_empty());
        let count = if elements.is_empty() { rows * columns } else { 0 };
        let value = (0..count).map(|_| f32::from_bits(self.int() as u32)).collect();
        Parameter { class, kind, name, rows, columns, elements, value }
    }

    fn pass(&mut self) -> Pass {
        Pass {
            name: self.annotated_text(),
            shaders: [self.int(), self.int()].map(|index| index.try_into().ok()),
            states: [18, 25, 12].map(|size| self.state(size)),
        }
    }
}
