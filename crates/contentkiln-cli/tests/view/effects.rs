//! What is listed of an effect for each target, and how one is drawn.

use contentkiln::assets::Effect;
use contentkiln::xnb;
use contentkiln_pipeline::Pipeline;
use serde_json::{Value as Json, json};

use crate::browser::{Browser, WIDTHS};
use crate::common::{Scratch, png};
use crate::running::Server;

const EFFECT: &str = "
#if SM4
#define PS ps_4_0
#define VS vs_4_0
#define TARGET SV_Target
#else
#define PS ps_3_0
#define VS vs_3_0
#define TARGET COLOR0
#endif
float Fade = 0.2;
float2x3 Mix = { 0, 1, 0, 0, 0, 1 };
float2 Steps[2];
int Count = 3;
float4x4 Transform;
texture Picture, Mask;
sampler Own : register(s0) = sampler_state { Texture = <Picture>; };
sampler Second : register(s1) = sampler_state { Texture = <Mask>; };
struct Corner { float4 position : SV_Position; float4 color : COLOR0; float2 spot : TEXCOORD0; };
Corner Place(float4 position : POSITION0, float4 color : COLOR0, float2 spot : TEXCOORD0) {
    Corner corner = { mul(position, Transform), color, spot };
    return corner;
}
float4 Mixed(Corner corner) : TARGET {
    float3 mixed = mul(tex2D(Own, corner.spot).rg, Mix) * corner.color.rgb;
    return float4(mixed + float3(Fade + Steps[0].x + Steps[1].y * Count, 0, 0), 1);
}
float4 Masked(Corner corner) : TARGET { return tex2D(Second, corner.spot); }
technique Sprite { pass Mixing { PixelShader = compile PS Mixed(); } }
technique Placed {
    pass First { VertexShader = compile VS Place(); PixelShader = compile PS Masked(); }
    pass Last { ZEnable = false; CullMode = None; AlphaBlendEnable = true; VertexShader = compile VS Place(); PixelShader = compile PS Mixed(); }
}";

fn project(parameters: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mix.fx", EFFECT).project(&format!(
        "/processor:EffectProcessor\n/processorParam:KeepDefaultValues=True\n{parameters}/build:mix.fx"
    ));
    scratch
}

#[test]
fn info_lists_the_same_for_every_target_and_finds_damage() {
    let targets = [
        ("", "--runtime monogame@3.7.1", "MGFX 8 for OpenGL"),
        ("", "--runtime monogame@3.8.0", "MGFX 9 for OpenGL"),
        ("", "--platform Android", "MGFX 10 for OpenGL"),
        ("/processorParam:MgfxVersion=11\n", "--platform DesktopGL", "MGFX 11 for OpenGL"),
        ("", "--platform Windows", "MGFX 10 for DirectX"),
        ("", "--runtime fna", "Direct3D 9 (XNA 3, FNA)"),
        ("", "--runtime xna --platform Windows", "Direct3D 9 (XNA 4.0)"),
    ];
    let inspector = Pipeline::default().inspector(&[]).unwrap();
    for (parameters, options, format) in targets {
        let scratch = project(parameters);
        scratch.kiln(&format!("build --profile hidef {options}")).expect(0, &[]);
        let lines = [format, "Fade: type float, value 0.2", "Steps: type float2[2]\n", "Placed: passes First Last"];
        scratch.kiln("info bin/mix.xnb").expect(0, &lines);
        let facts: Json = serde_json::from_str(&scratch.kiln("info --json bin/mix.xnb").out).unwrap();
        let mut listed = facts["asset"]["parameters"].as_array().unwrap().clone();
        listed.sort_by_key(|parameter| parameter["name"].to_string());
        let names: Vec<_> = listed.iter().map(|parameter| parameter["name"].as_str().unwrap()).collect();
        assert_eq!(names, ["Count", "Fade", "Mask", "Mix", "Picture", "Steps", "Transform"], "{format}");
        assert_eq!(listed[0]["value"], json!([3]), "{format}");
        assert_eq!(listed[3], json!({"name": "Mix", "type": "float2x3", "value": [0, 1, 0, 0, 0, 1]}), "{format}");
        let techniques =
            json!([{"name": "Sprite", "passes": ["Mixing"]}, {"name": "Placed", "passes": ["First", "Last"]}]);
        assert_eq!(facts["asset"]["techniques"], techniques, "{format}");

        let code = scratch.load::<Effect>("bin/mix.xnb").code.to_vec();
        let summary =
            |code: Vec<u8>| inspector.summary(&xnb::to_bytes(&Effect { code: code.into() }).unwrap()).unwrap();
        assert!(summary(code[..200].to_vec()).damage.unwrap().message().contains("damaged"), "{format}");
        // A panic would be an error here.
        for at in (0..code.len()).step_by(23) {
            summary([&code[..at], &[0xFF], &code[at + 1..]].concat());
        }
    }
}

#[test]
fn a_sprite_effect_is_drawn_with_the_values_of_its_controls() {
    let scratch = project(
        "/processor:TextureProcessor\n/build:flag.png\n/processor:EffectProcessor\n/processorParam:KeepDefaultValues=True\n",
    );
    let (top, bottom) = ([9, 9, 9, 255], [100, 200, 0, 255]);
    scratch.write("flag.png", png(1, 4, &[top, bottom, bottom, bottom]));
    scratch.kiln("build").expect(0, &[]);
    scratch.kiln("build --platform Windows --profile hidef --out bin/dx --obj obj/dx").expect(0, &[]);
    let viewer = Server::view(&scratch, "bin");
    let Some(page) = Browser::open(&viewer) else { return };
    for width in WIDTHS {
        page.resize(width);
        page.show("dx/mix.xnb");
        page.expect(
            "[texts('.technique'), texts('.parameter').length]",
            json!([["SpriteMixing", "PlacedFirstLast"], 7]),
        );
        page.expect_true("texts('.parameter').includes('Fadefloat0.2') && !one('.stage canvas')");

        page.show("mix.xnb");
        page.click_on("select[@aria-label='Sprite']/option[text()='flag']");
        page.expect_readout(": 51 100 200 255");
        page.type_over("input[@aria-label='Fade']", "0.4");
        page.type_over("input[@aria-label='Count']", "2");
        page.expect_readout(": 102 100 200 255");
        page.click("Last");
        page.expect_readout(": 102 100 200 255");
        // The numbers that are left out are zeros, with which the sprite has no area.
        page.type_over("input[@aria-label='Transform']", "0");
        page.expect("one('.result .notice').textContent", json!("With these values, the pass draws nothing."));
        page.type_over("input[@aria-label='Transform']", "1 0 0 0, 0 1 0 0, 0 0 1 0, 0 0 0 1");
        page.click("First");
        page.click_on("select[@aria-label='Mask']/option[text()='flag']");
        page.expect_true("decodeURIComponent(location.hash).includes('\"Mask\":\"flag.xnb\"')");
        page.navigate("refresh");
        page.expect_readout(": 100 200 0 255");
        // The dark row is at the top.
        page.expect("middle('.stage canvas')", json!(bottom));
        let above = "(c => c.getContext('2d').getImageData(c.width >> 1, (c.height >> 1) - 48, 1, 1).data[0])(one('.stage canvas'))";
        page.expect(above, json!(9));
        page.click("GLSL");
        page.expect_true("one('.source').checkVisibility() && one('.source').textContent.includes('void main')");
    }
    page.expect_no_errors();
}
