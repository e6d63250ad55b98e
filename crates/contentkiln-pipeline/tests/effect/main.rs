//! Effects, built as a project builds them.

use std::fs::File;
use std::path::PathBuf;
use std::time::SystemTime;

use contentkiln::assets::{Effect, EffectFormat};
use contentkiln::xnb::{self, Runtime};
use contentkiln_pipeline::{Diagnostic, Options, Outcome, Pipeline, Project, Report};
use tempfile::TempDir;

const WHITE: &str = "float4 PS():COLOR0{return 1;} technique T{pass P{PixelShader=compile ps_3_0 PS();}}";

/// A project whose one item is `a.fx`.
struct Scratch {
    folder: TempDir,
    options: Options,
}

impl Scratch {
    fn new(effect: impl AsRef<[u8]>) -> Self {
        let scratch = Self { folder: tempfile::tempdir().unwrap(), options: Options::default() };
        scratch.write("a.fx", effect);
        scratch
    }

    fn for_runtime(effect: impl AsRef<[u8]>, runtime: Runtime, release: &str) -> Self {
        let mut scratch = Self::new(effect);
        scratch.options.runtime = Some(runtime);
        scratch.options.runtime_version = Some(release.parse().unwrap());
        scratch
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        test_support::write(&path, contents);
        path
    }

    fn build(&self, lines: &str) -> Report {
        let text = format!("/outputDir:bin\n/intermediateDir:obj\n/platform:DesktopGL\n{lines}\n/build:a.fx\n");
        Pipeline::default().build(&Project::open(self.write("Content.mgcb", text)).unwrap(), &self.options)
    }

    #[track_caller]
    fn effect(&self, lines: &str) -> Effect {
        let report = self.build(lines);
        assert_eq!(report.diagnostics().map(Diagnostic::to_string).collect::<Vec<_>>(), [""; 0]);
        xnb::from_bytes(&test_support::read(self.folder.path().join("bin/a.xnb"))).unwrap()
    }

    #[track_caller]
    fn error(&self, lines: &str) -> Diagnostic {
        self.build(lines).diagnostics().find(|it| it.is_error()).expect("the build fails").clone()
    }
}

fn contains(effect: &Effect, text: &str) -> bool {
    effect.code.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn an_effect_builds_with_no_other_program() {
    let scratch = Scratch::new(WHITE);
    let effect = scratch.effect("/importer:EffectImporter\n/processor:EffectProcessor\n/processorParam:DebugMode=Auto");
    assert!(contains(&effect, "#define ps_oC0 gl_FragColor") && contains(&effect, "ps_oC0 = vec4(1.0);"));
    assert_eq!(scratch.effect("/platform:Android"), effect);
    assert_eq!(scratch.effect("/platform:iOS"), effect);
}

#[test]
fn a_changed_include_rebuilds_the_effect_even_with_an_old_date() {
    let scratch = Scratch::new(format!("#include \"LIB\\B.fxh\"\n{}", WHITE.replace("return 1", "return SHADE")));
    scratch.write("lib/b.fxh", "#include \"shade.fxh\"");
    scratch.write("shade.fxh", "#define SHADE 0.25");
    assert!(contains(&scratch.effect(""), "0.25"));
    assert_eq!(scratch.build("").items[0].outcome, Outcome::Current);

    let changed = scratch.write("shade.fxh", "#define SHADE 0.75");
    File::options().write(true).open(changed).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert!(contains(&scratch.effect(""), "0.75"));

    scratch.write("lib/shade.fxh", "#define SHADE 0.125");
    assert!(contains(&scratch.effect(""), "0.125"), "a nearer file of that name takes over");
}

#[test]
fn the_format_is_named_and_its_version_can_be_chosen() {
    let scratch = Scratch::new(WHITE);
    assert_eq!(scratch.effect("").format().to_string(), "MGFX 10 for OpenGL");
    let newer = scratch.effect("/processorParam:MgfxVersion=11");
    assert_eq!(newer.format(), EffectFormat::Mgfx { version: 11, profile: 0 });
    assert_eq!(scratch.error("/processorParam:MgfxVersion=7").message(), "MgfxVersion cannot be 7");
    let older = scratch.effect("/processorParam:MgfxVersion=9");
    assert_eq!(older.format(), EffectFormat::Mgfx { version: 9, profile: 0 }, "the runtime's version is not known");
}

#[test]
fn each_runtime_gets_the_version_that_it_loads() {
    for (runtime, release, version) in [
        (Runtime::MonoGame, "3.7.1", 8),
        (Runtime::MonoGame, "3.8.0.1641", 9),
        (Runtime::MonoGame, "3.8.1.303", 10),
        (Runtime::MonoGame, "3.8.6", 10),
        (Runtime::Kni, "4.2.9001", 10),
    ] {
        let scratch = Scratch::for_runtime(WHITE, runtime, release);
        assert_eq!(scratch.effect("").format(), EffectFormat::Mgfx { version, profile: 0 }, "{release}");
    }
    let error = Scratch::for_runtime(WHITE, Runtime::MonoGame, "3.8.0").error("/processorParam:MgfxVersion=10");
    assert_eq!(error.message(), "MonoGame 3.8.0 cannot load the MGFX 10 that MgfxVersion asks for");
    assert_eq!((error.code(), error.hint()), ("effect-version", Some("remove the parameter, or set it to 9")));
}

#[test]
fn direct3d_runtimes_get_their_formats_also_as_a_bare_file() {
    for (runtime, release, format, file) in [
        (Runtime::MonoGame, "3.8.0", "MGFX 9 for DirectX", "a.mgfxo"),
        (Runtime::Kni, "4.2.9001", "MGFX 10 for DirectX", "a.mgfxo"),
        (Runtime::Fna, "26.08", "Direct3D 9 (XNA 3, FNA)", "a.fxb"),
        (Runtime::Xna, "4.0", "Direct3D 9 (XNA 4.0)", "a.fxb"),
    ] {
        // For XNA, a lone shader of model 3 gets a warning.
        let scratch = Scratch::for_runtime(WHITE.replace("ps_3_0", "ps_2_0"), runtime, release);
        let effect = scratch.effect("/platform:Windows\n/profile:HiDef\n/processorParam:WriteCodeFile=True");
        assert_eq!(effect.format().to_string(), format);
        assert_eq!(test_support::read(scratch.folder.path().join("bin").join(file)), *effect.code);
    }
    let error = Scratch::for_runtime(WHITE, Runtime::Xna, "4.0").error("/platform:Windows\n/profile:Reach");
    assert_eq!(error.message(), "XNA's Reach profile does not have `ps_3_0`");
}

#[test]
fn each_runtime_has_the_macros_of_its_own_builder() {
    let all =
        "MGFX GLSL OPENGL DEBUG __KNIFX__ __MOJOSHADER__ __GL__ __OPENGL__ __GLES__ __DEBUG__ HLSL SM4 __DIRECTX__";
    let probes: String = all.split(' ').map(|name| format!("#if {name}\n#warning {name}\n#endif\n")).collect();
    let debug = "/platform:Web\n/processorParam:DebugMode=Debug";
    for (runtime, release, lines, expected) in [
        (Runtime::MonoGame, "3.7.1", "", "MGFX GLSL OPENGL"),
        (Runtime::MonoGame, "3.8.4", debug, "MGFX GLSL OPENGL DEBUG"),
        (Runtime::Kni, "4.1.9001", debug, "MGFX GLSL OPENGL DEBUG __KNIFX__ __MOJOSHADER__ __OPENGL__ __DEBUG__"),
        (Runtime::MonoGame, "3.8.4", "/platform:Windows", "MGFX HLSL SM4"),
        (Runtime::Kni, "4.1.9001", "/platform:Windows", "MGFX __KNIFX__ HLSL SM4 __DIRECTX__"),
        (Runtime::Kni, "4.2.9001", "/platform:Windows", "__KNIFX__ __DIRECTX__"),
        (Runtime::Fna, "26.08", debug, "DEBUG"),
        (Runtime::Kni, "4.2.9001", "", "__KNIFX__ __MOJOSHADER__ __GL__ __OPENGL__"),
        (Runtime::Kni, "4.2.9001", debug, "__KNIFX__ __MOJOSHADER__ __GL__ __GLES__ __DEBUG__"),
    ] {
        let report = Scratch::for_runtime(format!("{probes}{WHITE}"), runtime, release).build(lines);
        let defined: Vec<_> = report.diagnostics().map(|it| it.message().trim_start_matches("#warning ")).collect();
        assert_eq!(defined.join(" "), expected, "{release}");
    }
}

#[test]
fn what_a_technique_may_use_depends_on_the_runtime() {
    let text = test_support::read(test_support::case("effects/gles-unused-technique.fx"));
    for (runtime, release, profile, expected) in [
        (Runtime::MonoGame, "3.8.4", "HiDef", 1),
        (Runtime::Kni, "4.2.9001", "Reach", 1),
        (Runtime::Kni, "4.2.9001", "HiDef", 0),
    ] {
        let report =
            Scratch::for_runtime(&text, runtime, release).build(&format!("/platform:Android\n/profile:{profile}"));
        assert_eq!(report.diagnostics().count(), expected, "{release} {profile}");
        assert!(report.diagnostics().all(|it| !it.is_error() && it.message().contains("several render targets")));
    }
}

#[test]
fn older_runtimes_get_whole_matrices() {
    let text = format!("float4x4 M; {}", WHITE.replace("return 1", "return M._11"));
    for (release, declaration) in [("3.8.1", "ps_uniforms_vec4[4];"), ("3.8.4", "ps_uniforms_vec4[3];")] {
        assert!(contains(&Scratch::for_runtime(&text, Runtime::MonoGame, release).effect(""), declaration));
    }
}

#[test]
fn other_targets_are_refused_by_name_and_left_to_mgcb_if_it_can_build_them() {
    let mut scratch = Scratch::new(WHITE);
    for (runtime, platform, name) in [
        (Runtime::MonoGame, "WindowsDX12", "DirectX 12"),
        (Runtime::MonoGame, "DesktopVK", "Vulkan"),
        (Runtime::MonoGame, "Switch", "Switch"),
        (Runtime::Xna, "Xbox360", "Xbox360"),
    ] {
        scratch.options.runtime = Some(runtime);
        let error = scratch.error(&format!("/platform:{platform}"));
        assert!(error.message().contains(name), "{error}");
        assert_eq!(error.needs_mgcb(), runtime == Runtime::MonoGame, "{error}");
        assert_eq!(error.hint().unwrap().contains("--fallback-mgcb"), error.needs_mgcb());
    }
}

#[test]
fn parameters_reach_the_compiler() {
    let scratch = Scratch::new(
        "Texture2D Map; SamplerState Smooth; float Gain = 2;
        float4 PS() : COLOR { return Map.Sample(Smooth, Gain) * (DEBUG + A + B); }
        technique { pass { PixelShader = compile ps_3_0 PS(); } }",
    );
    let parameters = ["DebugMode=Debug", "Defines=A;B", "KeepDefaultValues=True", "PlainTextureNames=True"];
    let effect = scratch.effect(&parameters.map(|parameter| format!("/processorParam:{parameter}\n")).concat());
    assert!(contains(&effect, "* 3.0") && contains(&effect, "\u{3}Map"));
}

#[test]
fn errors_point_into_the_included_file() {
    let scratch = Scratch::new(format!("#include \"b.fxh\"\n{}", WHITE.replace("return 1", "return One() + Two()")));
    assert!(scratch.error("").message().starts_with("cannot include `b.fxh`"));

    scratch.write("b.fxh", "float One() { return x; }\nfloat Two() { return y; }");
    let report = scratch.build("");
    let errors: Vec<_> = report.diagnostics().map(Diagnostic::to_string).collect();
    assert_eq!(errors.len(), 2);
    assert!(errors[1].contains("b.fxh(2,22): error: `y` is not declared (included from a.fx:1)"), "{errors:?}");
    assert!(!report.diagnostics().any(Diagnostic::needs_mgcb));
}

#[test]
fn any_encoding_gives_the_same_effect() {
    let text = format!("// Résumé\r\n{WHITE}");
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ansi: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    for bytes in [utf16, ansi] {
        assert_eq!(Scratch::new(bytes).effect(""), Scratch::new(WHITE).effect(""));
    }
}

#[test]
fn a_byte_that_does_not_decode_is_an_error_in_its_own_file_unless_in_a_comment() {
    let scratch = Scratch::new(format!("#include \"b.fxh\"\n{WHITE}"));
    scratch.write("b.fxh", b"/* \xA9 */ // \xE9");
    assert_eq!(scratch.effect(""), Scratch::new(WHITE).effect(""));

    for name in ["b.fxh", "a.fx"] {
        scratch.write(name, b"// \xA9\nfloat caf\xE9;");
        let error = scratch.error("");
        assert_eq!(error.code(), "encoding");
        assert!(error.to_string().contains(&format!("{name}(2,10): error")), "{error}");
    }
}

#[test]
fn the_formats_of_other_compilers_are_named() {
    for (start, name) in [
        (&b"MGFX\x03\x01"[..], "MGFX 3 for DirectX"),
        (b"MGFX\x0B\x02", "MGFX 11 for DirectX 12"),
        (b"MGFX\x0A\x50", "MGFX 10 for Vulkan"),
        (b"KNIF\x0B\x00", "KNIFX 11"),
        (b"\x01\x09\xFF\xFE", "Direct3D 9 (XNA 3, FNA)"),
        (b"\xFE\xFF\x09\x01", "Direct3D 9 (XNA 3, FNA)"),
        (b"\xCF\x0B\xF0\xBC", "Direct3D 9 (XNA 4.0)"),
        (b"\xBC\xF0\x0B\xCF", "Direct3D 9 (XNA 4.0)"),
        (b"MGFX", "unknown"),
    ] {
        assert_eq!(Effect { code: start.to_vec().into() }.format().to_string(), name);
    }
}
