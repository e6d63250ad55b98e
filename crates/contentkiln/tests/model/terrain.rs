use contentkiln::assets::Terrain;
use contentkiln::math::Vector3;
use contentkiln::xnb;

fn rough() -> Terrain {
    let samples = (0..7 * 5_u32).map(|index| (index * index * 7919 % 65536) as u16).collect();
    Terrain::new(7, samples, 0.3, 9.0, 4).unwrap()
}

#[test]
fn heights_agree_with_every_triangle_and_bounds_hold_it() {
    let terrain = rough();
    let mut triangles = 0;
    for chunk in terrain.chunks() {
        let mesh = terrain.mesh(&chunk);
        let heights = || mesh.vertices.iter().map(|vertex| vertex.position.y);
        assert_eq!(chunk.bounds.min.y, heights().fold(f32::MAX, f32::min));
        assert_eq!(chunk.bounds.max.y, heights().fold(f32::MIN, f32::max));
        assert_eq!(chunk.bounds.max.x, mesh.vertices.last().unwrap().position.x);
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| mesh.vertices[usize::from(index)].position);
            assert!((b.x - a.x) * (c.z - a.z) > (b.z - a.z) * (c.x - a.x), "clockwise from above");
            for [u, v, w] in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.2, 0.3, 0.5], [0.8, 0.1, 0.1]] {
                let mix = |part: fn(Vector3) -> f32| part(a) * u + part(b) * v + part(c) * w;
                let height = terrain.height_at(mix(|p| p.x), mix(|p| p.z)).unwrap();
                assert!((height - mix(|p| p.y)).abs() < 1e-4);
            }
            triangles += 1;
        }
    }
    assert_eq!((terrain.chunks().count(), triangles), (2, 6 * 4 * 2));
    for (x, z) in [(-0.01, 0.0), (1.81, 0.0), (0.0, 1.21), (f32::NAN, 0.0)] {
        assert_eq!(terrain.height_at(x, z), None);
    }
}

#[test]
fn normals_lean_away_from_the_slope() {
    let ramp = Terrain::new(2, vec![0, u16::MAX, 0, u16::MAX], 4.0, 3.0, 1).unwrap();
    let normal = ramp.normal_at(1.0, 1.0).unwrap();
    assert!((normal.x + 0.6).abs() < 1e-6 && (normal.y - 0.8).abs() < 1e-6 && normal.z == 0.0, "{normal:?}");
}

#[test]
fn format_1_still_loads_and_a_later_one_is_refused() {
    let mut file = include_bytes!("terrain-1.xnb").to_vec();
    let expected = Terrain::new(2, vec![0, 1, 256, 65535], 2.0, 10.0, 64).unwrap();
    assert_eq!(xnb::from_bytes::<Terrain>(&file).unwrap(), expected);
    assert_eq!(xnb::to_bytes(&expected).unwrap(), file);

    let version = file.len() - 29;
    file[version] = 2;
    assert!(xnb::from_bytes::<Terrain>(&file).unwrap_err().message().contains("terrain format 2"));
}

#[test]
fn impossible_grids_are_refused() {
    for (columns, count, spacing, chunk, cause) in
        [(0, 4, 1.0, 1, "2 by 2"), (2, 5, 1.0, 1, "fill rows"), (2, 4, 0.0, 1, "spacing"), (2, 4, 1.0, 256, "chunk")]
    {
        assert!(Terrain::new(columns, vec![0; count], spacing, 1.0, chunk).unwrap_err().message().contains(cause));
    }
}
