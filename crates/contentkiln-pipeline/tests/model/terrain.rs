use contentkiln::assets::Terrain;
use image::{GrayImage, ImageBuffer, Luma};

use crate::{Scratch, assert_contains, messages};

fn build(scratch: &Scratch, parameters: &str) -> String {
    let project = format!("/outputDir:bin\n/processor:TerrainProcessor\n{parameters}\n/build:hills.png");
    messages(&scratch.write("Content.mgcb", project).run("Content.mgcb"))
}

#[test]
fn heightmaps_keep_all_of_their_8_or_16_bits() {
    let scratch = Scratch::new();
    let path = scratch.0.path().join("hills.png");
    GrayImage::from_raw(3, 2, vec![0, 1, 2, 128, 254, 255]).unwrap().save(&path).unwrap();
    assert_eq!(build(&scratch, "/processorParam:Spacing=2\n/processorParam:HeightScale=10"), "");
    let terrain: Terrain = scratch.load("hills");
    assert_eq!(terrain.samples(), [0, 257, 514, 32896, 65278, 65535]);
    assert_eq!(terrain.height_at(4.0, 2.0), Some(10.0));

    let every_level: Vec<u16> = (0..=u16::MAX).collect();
    ImageBuffer::<Luma<u16>, _>::from_raw(256, 256, every_level.clone()).unwrap().save(&path).unwrap();
    assert_eq!(build(&scratch, ""), "");
    let terrain: Terrain = scratch.load("hills");
    assert!(terrain.samples() == every_level);
    assert_eq!(terrain.chunks().count(), 16);
    assert_contains(&build(&scratch, "/processorParam:ChunkSize=0"), "the chunk size must be 1 to 255");
    for spacing in ["1e38", "1e-30"] {
        assert_contains(
            &build(&scratch, &format!("/processorParam:Spacing={spacing}")),
            "overflows the mesh's numbers",
        );
    }
}
