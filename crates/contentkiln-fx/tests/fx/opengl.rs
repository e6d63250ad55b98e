//! Draws the passes of an effect as MonoGame would, into floats, on OpenGL without a window.

#![allow(unsafe_code, reason = "EGL and OpenGL are C interfaces")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;
use std::ptr::null;
use std::sync::LazyLock;

use libloading::Library;

use crate::reader::{Effect, Parameter, Shader};

pub(crate) const SIZE: usize = 4;
/// Row by row, with texture coordinates that grow along both.
pub(crate) type Picture = Vec<[f32; 4]>;
pub(crate) const VERTEX_COLOR: [f32; 4] = [1.0, 0.5, 0.25, 0.75];
/// The texture coordinates of the four vertices.
pub(crate) const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
/// What a pixel keeps if nothing is drawn there.
pub(crate) const BACKGROUND: [f32; 4] = [0.0; 4];

/// Values of parameters by name. Matrices go row by row, and always have four columns.
pub(crate) type Scene<'a> = [(&'a str, &'a [f32])];

/// Every texture has this colour at a texel. `number` is its parameter's value in the scene, and `layer` is
/// its mipmap level, its face or its slice.
pub(crate) fn texel(number: f32, x: usize, y: usize, layer: usize) -> [f32; 4] {
    [x as f32, y as f32, layer as f32, number]
}

/// What `SpriteBatch` provides for a pass that has no vertex shader, under the same names.
const SPRITE_SHADER: &str = "
    attribute vec4 position, color, coordinates;
    varying vec4 vFrontColor, vTexCoord0;
    void main() { gl_Position = position; vFrontColor = color; vTexCoord0 = coordinates; }";

const TEXTURE_TARGETS: [u32; 3] = [0x0DE1, 0x8513, 0x806F];
const FIRST_CUBE_FACE: u32 = 0x8515;
const FRAMEBUFFER: u32 = 0x8D40;
const RENDERBUFFER: u32 = 0x8D41;
const COLOR_ATTACHMENT: u32 = 0x8CE0;
const RGBA: u32 = 0x1908;
const RGBA32F: u32 = 0x8814;
const FLOAT: u32 = 0x1406;

type Handle = *const c_void;

// SAFETY: this is the system's EGL, whose initializers have no preconditions.
static EGL: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libEGL.so.1") }.ok());

fn address(name: &str) -> Handle {
    let name = CString::new(name).unwrap();
    // SAFETY: this is the signature that EGL gives the function, and `name` outlives the call.
    let found = unsafe {
        EGL.as_ref().unwrap().get::<extern "system" fn(*const c_char) -> Handle>(b"eglGetProcAddress").unwrap()(
            name.as_ptr(),
        )
    };
    assert!(!found.is_null(), "{name:?} is missing");
    found
}

/// Calls a function of EGL or OpenGL, with the C type of each argument beside it.
macro_rules! call {
    ($name:ident($($value:expr => $ty:ty),*) $(-> $result:ty)?) => {{
        // SAFETY: each use states the types of the specification, and pointers to data that outlive the drawing.
        let function: extern "system" fn($($ty),*) $(-> $result)? = unsafe { transmute(address(stringify!($name))) };
        function($($value),*)
    }};
}

/// Makes a context current on this thread.
fn start() -> Option<()> {
    const SURFACELESS: u32 = 0x31DD;
    const OPENGL: u32 = 0x30A2;
    EGL.as_ref()?;
    let display = call!(eglGetPlatformDisplayEXT(SURFACELESS => u32, null() => Handle, null() => Handle) -> Handle);
    call!(eglInitialize(display => Handle, null() => Handle, null() => Handle) -> u32);
    call!(eglBindAPI(OPENGL => u32) -> u32);
    let context =
        call!(eglCreateContext(display => Handle, null() => Handle, null() => Handle, null() => Handle) -> Handle);
    let is_current =
        call!(eglMakeCurrent(display => Handle, null() => Handle, null() => Handle, context => Handle) -> u32);
    (is_current != 0 && !context.is_null()).then_some(())
}

/// A picture for each pass of each technique, or `None` where there is no OpenGL.
pub(crate) fn draw(effect: &Effect, scene: &Scene) -> Option<Vec<Picture>> {
    draw_target(effect, scene, 0)
}

pub(crate) fn draw_target(effect: &Effect, scene: &Scene, target: u32) -> Option<Vec<Picture>> {
    thread_local!(static HAS_CONTEXT: bool = start().is_some());
    test_support::available("OpenGL through EGL", HAS_CONTEXT.with(|has| *has)).then_some(())?;
    let attachments = [COLOR_ATTACHMENT, COLOR_ATTACHMENT + 1];
    call!(glBindFramebufferEXT(FRAMEBUFFER => u32, 1 => u32));
    for (name, attachment) in (1..).zip(attachments) {
        call!(glBindRenderbufferEXT(RENDERBUFFER => u32, name => u32));
        call!(glRenderbufferStorage(RENDERBUFFER => u32, RGBA32F => u32, SIZE as i32 => i32, SIZE as i32 => i32));
        call!(glFramebufferRenderbuffer(FRAMEBUFFER => u32, attachment => u32, RENDERBUFFER => u32, name => u32));
    }
    call!(glDrawBuffers(2 => i32, attachments.as_ptr() => *const u32));
    call!(glReadBuffer(COLOR_ATTACHMENT + target => u32));
    call!(glViewport(0 => i32, 0 => i32, SIZE as i32 => i32, SIZE as i32 => i32));
    let passes = effect.techniques.iter().flat_map(|(_, passes)| passes);
    Some(passes.map(|pass| draw_pass(effect, pass.shaders.map(|index| Some(&effect.shaders[index?])), scene)).collect())
}

fn draw_pass(effect: &Effect, [vertex, pixel]: [Option<&Shader>; 2], scene: &Scene) -> Picture {
    const COLOR_BUFFER: u32 = 0x4000;
    const TRIANGLE_STRIP: u32 = 5;
    let program = link(vertex.map_or(SPRITE_SHADER, |shader| &shader.code), &pixel.expect("a pixel shader").code);
    set_vectors(
        program,
        "posFixup",
        scene.iter().find(|(name, _)| *name == "posFixup").map_or(&[1.0, 1.0, 0.0, 0.0], |it| it.1),
    );
    vertex.into_iter().chain(pixel).for_each(|shader| set_parameters(program, effect, shader, scene));

    let sprite = [("position".to_owned(), 0, 0), ("color".to_owned(), 1, 0), ("coordinates".to_owned(), 2, 0)];
    let attributes = vertex.map_or(&sprite[..], |shader| &shader.attributes);

    let data: Vec<_> =
        attributes.iter().map(|(_, usage, index)| CORNERS.map(|[u, v]| element(*usage, *index, u, v))).collect();
    (0..16).for_each(|location| call!(glDisableVertexAttribArray(location => u32)));
    for ((name, ..), data) in attributes.iter().zip(&data) {
        let name = CString::new(&**name).unwrap();
        if let Ok(at) = call!(glGetAttribLocation(program => u32, name.as_ptr() => *const c_char) -> i32).try_into() {
            call!(glEnableVertexAttribArray(at => u32));
            call!(glVertexAttribPointer(at => u32, 4 => i32, FLOAT => u32, 0 => u8, 0 => i32,
                data.as_ptr().cast() => Handle));
        }
    }
    call!(glClear(COLOR_BUFFER => u32));
    call!(glDrawArrays(TRIANGLE_STRIP => u32, 0 => i32, 4 => i32));
    let (mut picture, size) = (vec![BACKGROUND; SIZE * SIZE], SIZE as i32);
    call!(glReadPixels(0 => i32, 0 => i32, size => i32, size => i32, RGBA => u32, FLOAT => u32,
        picture.as_mut_ptr() => *mut [f32; 4]));
    assert_eq!(call!(glGetError() -> u32), 0);
    picture
}

/// An element of a corner. Any but the three of a sprite holds its usage and its index.
pub(crate) fn element(usage: u8, index: u8, u: f32, v: f32) -> [f32; 4] {
    match (usage, index) {
        (0, 0) => [2.0 * u - 1.0, 2.0 * v - 1.0, 0.25, 1.0],
        (1, 0) => VERTEX_COLOR,
        (2, 0) => [u, v, 0.0, 1.0],
        _ => [usage.into(), index.into(), 2.0, 1.0],
    }
}

fn link(vertex: &str, pixel: &str) -> u32 {
    const LINK_STATUS: u32 = 0x8B82;
    let program = call!(glCreateProgram() -> u32);
    for (kind, code) in [(0x8B31, vertex), (0x8B30, pixel)] {
        let (shader, code) = (call!(glCreateShader(kind => u32) -> u32), CString::new(code).unwrap());
        call!(glShaderSource(shader => u32, 1 => i32, &code.as_ptr() => *const *const c_char, null() => Handle));
        call!(glCompileShader(shader => u32));
        call!(glAttachShader(program => u32, shader => u32));
    }
    call!(glLinkProgram(program => u32));
    let (mut is_linked, mut log) = (0, [0; 1000]);
    call!(glGetProgramiv(program => u32, LINK_STATUS => u32, &mut is_linked => *mut i32));
    call!(glGetProgramInfoLog(program => u32, 999 => i32, null() => Handle, log.as_mut_ptr() => *mut u8));
    assert_ne!(is_linked, 0, "{:?}\n{vertex}\n{pixel}", CStr::from_bytes_until_nul(&log));
    call!(glUseProgram(program => u32));
    program
}

fn location(program: u32, name: &str) -> i32 {
    let name = CString::new(name).unwrap();
    call!(glGetUniformLocation(program => u32, name.as_ptr() => *const c_char) -> i32)
}

fn set_vectors(program: u32, name: &str, numbers: &[f32]) {
    call!(glUniform4fv(location(program, name) => i32, numbers.len() as i32 / 4 => i32,
        numbers.as_ptr() => *const f32));
}

fn set_parameters(program: u32, effect: &Effect, shader: &Shader, scene: &Scene) {
    let given = |parameter: &Parameter| scene.iter().find(|(name, _)| *name == parameter.name).map(|(_, value)| *value);
    for buffer in shader.buffers.iter().map(|&index| &effect.buffers[index]) {
        let mut numbers = vec![0.0; buffer.size / 4];
        for &(index, offset) in &buffer.contents {
            let registers = registers(&effect.parameters[index], given(&effect.parameters[index]));
            numbers[offset / 4..][..registers.len()].copy_from_slice(&registers);
        }
        set_vectors(program, &buffer.name, &numbers);
    }
    for sampler in &shader.samplers {
        bind_texture(
            sampler.slot.into(),
            sampler.kind,
            given(&effect.parameters[sampler.parameter]).map_or(0.0, |it| it[0]),
        );
        call!(glUniform1i(location(program, &sampler.name) => i32, sampler.slot.into() => i32));
    }
}

/// A register for each vector or column, from the given value or else the parameter's own.
fn registers(parameter: &Parameter, given: Option<&[f32]>) -> Vec<f32> {
    let Parameter { rows, columns, elements, value, .. } = parameter;
    if !elements.is_empty() {
        let part = |index| given.map(|all| all.chunks(all.len() / elements.len()).nth(index).unwrap());
        return elements.iter().enumerate().flat_map(|(index, element)| registers(element, part(index))).collect();
    }
    let padded = |line: &[f32]| line.iter().copied().chain([0.0; 4]).take(4).collect::<Vec<_>>();
    match (parameter.class, given) {
        (2, Some(given)) => {
            (0..*columns).flat_map(|at| padded(&given[at..].iter().step_by(4).copied().collect::<Vec<_>>())).collect()
        }
        (2, None) => value.chunks(*rows).flat_map(padded).collect(),
        _ => padded(given.unwrap_or(value)),
    }
}

fn bind_texture(slot: u32, kind: u8, number: f32) {
    const FIRST_UNIT: u32 = 0x84C0;
    const NEAREST: i32 = 0x2600;
    const NEAREST_MIPMAP: i32 = 0x2700;
    let target = TEXTURE_TARGETS[usize::from(kind)];
    call!(glActiveTexture(FIRST_UNIT + slot => u32));
    call!(glBindTexture(target => u32, 1 + 3 * slot + u32::from(kind) => u32));
    call!(glTexParameteri(target => u32, 0x2800 => u32, NEAREST => i32));
    call!(glTexParameteri(target => u32, 0x2801 => u32, if kind == 0 { NEAREST_MIPMAP } else { NEAREST } => i32));
    let image = |size: usize, layer| (0..size * size).map(move |at| texel(number, at % size, at / size, layer));
    let upload = |target: u32, level: usize, layer: usize| {
        let (size, texels) = ((SIZE >> level) as i32, image(SIZE >> level, layer).collect::<Vec<_>>());
        call!(glTexImage2D(target => u32, level as i32 => i32, RGBA32F => u32, size => i32, size => i32, 0 => i32,
            RGBA => u32, FLOAT => u32, texels.as_ptr().cast() => Handle));
    };
    match kind {
        0 => (0..3).for_each(|level| upload(target, level, level)),
        1 => (0..6).for_each(|face| upload(FIRST_CUBE_FACE + face as u32, 0, face)),
        _ => {
            let (size, texels) = (SIZE as i32, (0..SIZE).flat_map(|slice| image(SIZE, slice)).collect::<Vec<_>>());
            call!(glTexImage3D(target => u32, 0 => i32, RGBA32F => u32, size => i32, size => i32, size => i32, 0 => i32,
                RGBA => u32, FLOAT => u32, texels.as_ptr().cast() => Handle));
        }
    }
}
