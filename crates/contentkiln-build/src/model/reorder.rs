//! Ordering triangles so that a graphics card's vertex cache is hit often.
//!
//! This is Tipsify, from Sander, Nehab and Barczak, "Fast Triangle Reordering for Vertex Locality
//! and Reduced Overdraw": draw all triangles around a vertex, then move to a neighbour that is still cached.

const CACHE_SIZE: usize = 12;

pub(super) fn for_vertex_cache(triangles: Vec<[u32; 3]>, vertex_count: usize) -> Vec<[u32; 3]> {
    if vertex_count <= CACHE_SIZE {
        return triangles;
    }
    let mut undrawn = vec![0; vertex_count];
    triangles.as_flattened().iter().for_each(|&vertex| undrawn[vertex as usize] += 1);
    let (starts, around) = triangles_around_vertices(&triangles, &undrawn);

    let mut ordered = Vec::with_capacity(triangles.len());
    let mut is_drawn = vec![false; triangles.len()];
    let (mut cached_at, mut now) = (vec![0; vertex_count], CACHE_SIZE + 1);
    let (mut recent, mut unvisited) = (Vec::new(), 0..vertex_count);
    let mut next = Some(0);
    while let Some(centre) = next {
        let first_neighbour = recent.len();
        for &triangle in &around[starts[centre]..starts[centre + 1]] {
            if std::mem::replace(&mut is_drawn[triangle], true) {
                continue;
            }
            ordered.push(triangles[triangle]);
            for vertex in triangles[triangle].map(|vertex| vertex as usize) {
                recent.push(vertex);
                undrawn[vertex] -= 1;
                if now - cached_at[vertex] > CACHE_SIZE {
                    cached_at[vertex] = now;
                    now += 1;
                }
            }
        }
        let has_work = |vertex: &usize| undrawn[*vertex] > 0;
        // The oldest neighbour that will stay cached while its triangles are drawn.
        let worth =
            |&vertex: &usize| Some(now - cached_at[vertex]).filter(|age| age + 2 * undrawn[vertex] <= CACHE_SIZE);
        next = recent[first_neighbour..].iter().copied().filter(has_work).rev().max_by_key(worth);
        next = next.or_else(|| std::iter::from_fn(|| recent.pop()).find(has_work)).or_else(|| unvisited.find(has_work));
    }
    ordered
}

/// The triangles around vertex `v` are `around[starts[v]..starts[v + 1]]`.
fn triangles_around_vertices(triangles: &[[u32; 3]], counts: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let mut starts = vec![0];
    counts.iter().for_each(|count| starts.push(starts[starts.len() - 1] + count));
    let (mut free, mut around) = (starts.clone(), vec![0; triangles.len() * 3]);
    for (corner, &vertex) in triangles.as_flattened().iter().enumerate() {
        around[free[vertex as usize]] = corner / 3;
        free[vertex as usize] += 1;
    }
    (starts, around)
}
