#include "engine/collision/mesh/mesh.h"
#include "engine/collision/shapes/3d/flats.h"

void hull_set_primitive(Heap *heap, Hull *hull, const Primitive *primitive) {
  hull_free(heap, hull);
  *hull = hull_of_ball(primitive->frame.origin, primitive->radius);
  hull->kind = (HullKind)primitive->kind;
  if (hull->kind == HULL_POINT) return;
  hull->half = primitive->half;
  hull->rotation = primitive->frame.rotation;
  hull->inner += vec_smallest(primitive->half);
  hull->outer =
      vec_length(vec_xyz(primitive->half.x, primitive->half.y, hull->kind == HULL_CYLINDER ? 0 : primitive->half.z));
}

Hull hull_of_facet(const Vec corners[3]) {
  Hull hull = {.kind = HULL_TRIANGLE,
               .center = vec_scale(vec_add(corners[0], vec_add(corners[1], corners[2])), 1.0F / 3)};
  for (int i = 0; i < 3; i++) {
    hull.corners[i] = vec_sub(corners[i], hull.center);
    hull.outer = max_of(hull.outer, vec_length(hull.corners[i]));
  }
  return hull;
}

static void write_topology(const Polyhedron *shape, const Core *core) {
  // The edges that run from each point to a later one, as lists that end at 0.
  int firsts[MAX_HULL_POINTS] = {0}, nexts[3 * MAX_HULL_POINTS] = {0}, count = 0;
  Edge *edges = (Edge *)core->edges;
  for (int pass = 0; pass < 2; pass++) {
    for (int face = 0; face < shape->ends.count; face++) {
      ((uint16_t *)core->starts)[face + 1] = (uint16_t)shape->ends.at[face];
      for (int i = face_start(shape, face), before = shape->ends.at[face] - 1; i < shape->ends.at[face]; before = i++) {
        int from = shape->corners.at[before], to = shape->corners.at[i];
        ((uint8_t *)core->corners)[i] = (uint8_t)to;
        if (pass == 0 && from < to) {
          edges[count] = (Edge){(uint8_t)from, (uint8_t)to, (uint16_t)face};
          nexts[count] = firsts[from];
          firsts[from] = ++count;
        }
        for (int edge = pass ? firsts[to] : 0; edge; edge = nexts[edge - 1]) {
          if (edges[edge - 1].to == from) edges[edge - 1].right = (uint16_t)face;
        }
      }
    }
  }
}

// `outlines` has the corners of each flat.
static void write_flats(const Flats *flats, const Polyhedron *outlines, Rot rotation, const Core *core) {
  int first = core->starts[core->face_count];
  memcpy((uint16_t *)core->flats, flats->of_faces, (size_t)core->face_count * sizeof *core->flats);
  for (int i = 0; i < outlines->corners.count; i++)
    ((uint8_t *)core->corners)[first + i] = (uint8_t)outlines->corners.at[i];
  for (int i = 0; i < flats->count; i++) {
    Vec normal = rot_apply(rotation, flats->normals[i]);
    ((Plane *)core->planes)[core->face_count + i] = (Plane){normal, core_extent(core, normal)};
    ((uint16_t *)core->starts)[core->face_count + i + 1] = (uint16_t)(first + outlines->ends.at[i]);
  }
}

static size_t polytope_size(const Polytope *head, int flat_corners) {
  size_t planes = (size_t)head->face_count + (size_t)head->flat_count;
  return sizeof *head + (size_t)in_fours(head->face_count) * sizeof(FourPlanes) +
         (size_t)in_fours(head->point_count) * sizeof(FourPoints) + planes * sizeof(Plane) +
         (size_t)head->point_count * sizeof(Vec) + (size_t)head->edge_count * (sizeof(Edge) + 2) +
         (planes + 1 + (size_t)head->face_count) * sizeof(uint16_t) + (size_t)flat_corners;
}

void hull_set_polytope(ShapeScratch *scratch, Heap *heap, Hull *hull) {
  const Polyhedron *shape = &scratch->surface;
  Frame frame = scratch->primitive.frame;
  Vec center = polyhedron_mass_data(shape).center;
  Flats flats;
  flats_find(scratch, &flats);
  Polytope head = {shape->points.count, shape->ends.count, shape->corners.count / 2, flats.count};
  size_t size = polytope_size(&head, scratch->spare.corners.count);
  hull_free(heap, hull);
  *hull = hull_of_ball(frame_apply(frame, center), 0);
  hull->many = heap_take(scratch->memory, heap, size);
  hull->kind = HULL_POLYTOPE;
  memset(blob_data(heap, hull->many), 0, size);
  memcpy(blob_data(heap, hull->many), &head, sizeof head);
  Convex convex = convex_of(heap, hull, FRAME_IDENTITY);
  Core core;
  core_init(&core, &convex);
  write_topology(shape, &core);
  for (int i = 0; i < head.point_count; i++) {
    ((Vec *)core.points)[i] = rot_apply(frame.rotation, vec_sub(shape->points.at[i], center));
    hull->outer = max_of(hull->outer, vec_length(core.points[i]));
  }
  for (int i = 0; i < 4 * in_fours(head.point_count); i++)
    set_in_four((FourPoints *)&core.four_points[i / 4], i % 4, core.points[min_int(i, head.point_count - 1)]);
  write_flats(&flats, &scratch->spare, frame.rotation, &core);
  hull->inner = hull->outer;
  for (int face = 0; face < head.face_count; face++) {
    Vec normal = wide_narrow(wide_unit(polyhedron_face_area(shape, face)));
    // Rounding can collapse a tiny face, and then any supporting plane will do.
    normal = vec_is_zero(normal) ? vec_xyz(0, 1, 0) : rot_apply(frame.rotation, normal);
    ((Plane *)core.planes)[face] = (Plane){normal, core_extent(&core, normal)};
    hull->inner = clamp_to(core.planes[face].offset, 0, hull->inner);
  }
  for (int i = 0; i < head.edge_count; i++) {
    Edge *edge = (Edge *)&core.edges[i];
    edge->arc_secant =
        2 / max_of(vec_length(vec_add(core.planes[edge->left].normal, core.planes[edge->right].normal)), 1e-6F);
  }
  for (int i = 0; i < 4 * in_fours(head.face_count); i++) {
    FourPlanes *four = (FourPlanes *)&core.four_planes[i / 4];
    const Plane *plane = &core.planes[min_int(i, head.face_count - 1)];
    set_in_four(&four->normals, i % 4, plane->normal);
    four->offsets[i % 4] = plane->offset;
  }
}

Box convex_bounds(const Convex *convex) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_bounds(convex);
  Frame frame = core_frame(convex);
  Box bounds = box_at(vec_all(0));
  if (hull->kind == HULL_POINT) return box_moved(box_grown(bounds, hull->radius), frame.origin);
  Basis basis = basis_of(frame.rotation);
  if (hull->kind <= HULL_BOX) {
    for (int i = 0; i < 3; i++) {
      Vec row = vec_xyz(basis.axes[0].raw[i], basis.axes[1].raw[i], basis.axes[2].raw[i]);
      if (hull->kind == HULL_CYLINDER) row = vec_xyz(sqrtf(row.x * row.x + row.z * row.z), row.y, 0);
      bounds.max.raw[i] = vec_dot(vec_abs(row), hull->half);
    }
    bounds.min = vec_neg(bounds.max);
  } else {
    Core core;
    core_init(&core, convex);
    for (int i = 0; i < core.point_count; i++) bounds = box_union(bounds, box_at(basis_apply(&basis, core.points[i])));
  }
  return box_moved(box_grown(bounds, hull->radius), frame.origin);
}

float convex_extent(const Convex *convex, Vec from, Vec direction) {
  if (hull_is_mesh(convex->hull)) return mesh_extent(convex, from, direction);
  Core core;
  core_init(&core, convex);
  Frame frame = core_frame(convex);
  return vec_dot(vec_sub(frame.origin, from), direction) + core_extent(&core, rot_undo(frame.rotation, direction)) +
         convex->hull->radius;
}

float convex_reach(const Convex *convex, Vec from) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_reach(convex, from);
  Core core;
  core_init(&core, convex);
  from = vec_sub(from, hull->center);
  if (hull_has_own_axes(hull)) from = rot_undo(hull->rotation, from);
  if (hull->kind == HULL_CYLINDER)
    return sqrtf(square(sqrtf(from.x * from.x + from.z * from.z) + hull->half.x) +
                 square(fabsf(from.y) + hull->half.y));
  float farthest = 0;
  for (int i = 0; i < core.point_count; i++) farthest = max_of(farthest, vec_distance(core.points[i], from));
  return farthest;
}
