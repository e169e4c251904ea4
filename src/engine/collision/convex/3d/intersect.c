// The volume that two convex shapes share, for buoyancy.
#include "engine/collision/shapes/3d/blank.h"
#include "engine/collision/shapes/3d/core.h"
#include "engine/collision/shapes/3d/form.h"

// Returns how much larger a curved shape is than these faces, which are its chords.
static float trace_core(Workshop *shop, const Convex *convex) {
  const Hull *hull = convex->hull;
  Polyhedron *surface = &shop->surface;
  if (hull->kind < HULL_BOX || hull->radius > 0) {
    Blank blank = {hull->kind, 1, hull->radius, hull->half, FRAME_IDENTITY};
    blank_surface(shop, &blank);
    return blank_solid(&blank).measure * inverse_or_zero(polyhedron_solid(surface).measure);
  }
  Core core;
  core_open(&core, convex);
  polyhedron_clear(surface);
  for (int i = 0; i < core.point_count; i++) array_push(shop->memory, surface->points, core.points[i]);
  for (int face = 0; face < (core.kind == HULL_TRIANGLE ? 1 : core.face_count); face++) {
    for (int i = core.starts[face]; i < core.starts[face + 1]; i++)
      array_push(shop->memory, surface->corners, core.corners[i]);
    polyhedron_end_face(shop->memory, surface);
  }
  return 1;
}

static void place_surface(Polyhedron *surface, Frame frame) {
  for (int i = 0; i < surface->points.count; i++) surface->points.at[i] = frame_apply(frame, surface->points.at[i]);
}

Polyhedron *hull_surface(Workshop *shop, const Convex *convex) {
  trace_core(shop, convex);
  place_surface(&shop->surface, core_frame(convex));
  return &shop->surface;
}

// In the world's axes about `origin`, and scaled to have the true shape's volume.
static void trace_swollen(Workshop *shop, const Convex *convex, Vec origin) {
  float excess = trace_core(shop, convex) - 1, swell = 1 + excess / 3 - excess * excess / 9; // the cube root
  polyhedron_scale(&shop->surface, convex->hull->kind == HULL_CYLINDER
                                       ? vec_xyz(sqrtf(1 + excess), 1, sqrtf(1 + excess))
                                       : vec_all(swell));
  Frame frame = core_frame(convex);
  place_surface(&shop->surface, (Frame){vec_sub(frame.origin, origin), frame.rotation});
}

static void copy_polyhedron(Memory *memory, Polyhedron *to, const Polyhedron *from) {
  polyhedron_clear(to);
  for (int face = 0; face < from->ends.count; face++) {
    for (int i = face_start(from, face); i < from->ends.at[face]; i++)
      polyhedron_add_corner(memory, to, polyhedron_corner(from, i));
    polyhedron_end_face(memory, to);
  }
}

// Where a face leaves the plane's back and where it returns go to `given`, in pairs.
static void cut_face(Workshop *shop, int face, const Plane *plane) {
  const Polyhedron *whole = &shop->surface;
  int start = shop->spare.corners.count, crossings = 0;
  Vec ends[2] = {0};
  for (int i = face_start(whole, face), before = whole->ends.at[face] - 1; i < whole->ends.at[face]; before = i++) {
    Vec from = polyhedron_corner(whole, before), to = polyhedron_corner(whole, i);
    float was = plane_height(plane, from), height = plane_height(plane, to);
    if ((was > 0) != (height > 0)) {
      ends[was > 0] = vec_along(from, vec_sub(to, from), was / (was - height));
      polyhedron_add_corner(shop->memory, &shop->spare, ends[was > 0]);
      for (int end = 0; end < 2 && crossings % 2; end++) array_push(shop->memory, shop->given, ends[end]);
      crossings++;
    }
    if (height <= 0) polyhedron_add_corner(shop->memory, &shop->spare, to);
  }
  if (shop->spare.corners.count > start) polyhedron_end_face(shop->memory, &shop->spare);
}

// Keeps what is behind the plane, and closes the hole by joining each cut to the one that begins where it ends.
static void cut_surface(Workshop *shop, const Plane *plane) {
  float highest = 0;
  for (int i = 0; i < shop->surface.points.count; i++)
    highest = max_of(highest, plane_height(plane, shop->surface.points.at[i]));
  if (highest == 0) return;
  polyhedron_clear(&shop->spare);
  shop->given.count = 0;
  for (int face = 0; face < shop->surface.ends.count; face++) cut_face(shop, face, plane);
  Vec *cuts = shop->given.at;
  for (int left = shop->given.count, next = 0; left > 0;) {
    Vec reached = cuts[next];
    polyhedron_add_corner(shop->memory, &shop->spare, reached);
    left -= 2;
    memmove(cuts + next, cuts + left, 2 * sizeof(Vec));
    next = 0;
    for (int i = 2; i < left; i += 2)
      next = vec_distance(cuts[i + 1], reached) < vec_distance(cuts[next + 1], reached) ? i : next;
  }
  if (shop->given.count > 0) polyhedron_end_face(shop->memory, &shop->spare);
  copy_polyhedron(shop->memory, &shop->surface, &shop->spare);
}

Solid convex_intersection(Workshop *shop, const Convex *a, const Convex *b) {
  if (a->hull->inner == 0 || b->hull->inner == 0) return (Solid){0};
  Vec origin = frame_apply(a->frame, a->hull->center);
  trace_swollen(shop, b, origin);
  copy_polyhedron(shop->memory, &shop->knife, &shop->surface);
  trace_swollen(shop, a, origin);
  for (int face = 0; face < shop->knife.ends.count; face++) {
    Vec normal = wide_narrow(wide_unit(polyhedron_face_area(&shop->knife, face)));
    cut_surface(shop,
                &(Plane){normal, vec_dot(normal, polyhedron_corner(&shop->knife, face_start(&shop->knife, face)))});
  }
  Solid solid = polyhedron_solid(&shop->surface);
  solid.center = vec_add(solid.center, origin);
  return solid;
}
