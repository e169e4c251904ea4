engine_files += {
  'collision/convex/2d': ['intersect.c', 'manifold.c', 'sat.c', 'seam.c'],
  'collision/convex/3d': [
    'axis.c', 'boxes.c', 'cylinder.c', 'facing.c', 'gap.c', 'gjk.c', 'intersect.c', 'manifold.c', 'ray.c', 'roll.c',
    'seam.c',
  ],
  'collision/mesh': ['ahead.c', 'build.c', 'collide.c', 'edges.c', 'search.c', 'touch.c', 'walk.c', 'witness.c'],
  'collision/mesh/2d': ['manifold.c', 'points.c'],
  'collision/mesh/3d': ['manifold.c', 'mesh.c', 'points.c', 'witness.c'],
  'collision/shapes/2d': ['decompose.c', 'form.c', 'hull.c', 'polygon.c', 'sweep_line.c'],
  'collision/shapes/3d': ['blank.c', 'core.c', 'flats.c', 'form.c', 'hull.c', 'polyhedron.c', 'wrap.c'],
  'collision/tree': ['tree.c'],
}
