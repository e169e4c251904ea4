#include "engine/collision/shapes/3d/form.h"

#include "engine/collision/mesh/mesh.h"
#include "engine/collision/shapes/3d/blank.h"

static bool has_points(const Form *form) { return form->kind == TOPPLE_HULL_SHAPE || form_is_scenery(form); }

static Blank blank_of(const Form *form, Finish finish, Vec scale) {
  scale = vec_abs(scale);
  Vec half = vec_scale(vec_mul(form->size, scale), 0.5F);
  Blank blank = {form->kind == TOPPLE_CYLINDER_SHAPE ? HULL_CYLINDER : HULL_BOX, 1, 0, half, FRAME_IDENTITY};
  if (form->kind == TOPPLE_CYLINDER_SHAPE) return blank;
  blank.radius =
      form->kind == TOPPLE_BOX_SHAPE ? min_of(finish.round * scale.x, vec_smallest(half)) : vec_smallest(half);
  for (int axis = 0; axis < 3; axis++) {
    float core = half.raw[axis] - blank.radius;
    // A rounded box keeps a sliver of a core, so that it has its faces still.
    blank.half.raw[axis] = core > 1e-4F * blank.radius      ? core
                           : form->kind == TOPPLE_BOX_SHAPE ? 1e-4F * blank.radius
                                                            : 0;
  }
  if (form->kind != TOPPLE_BOX_SHAPE) blank.kind = blank.half.y > 0 ? HULL_SEGMENT : HULL_POINT;
  return blank;
}

static void copy_points(Workshop *shop, Points *to, const Vec *from, int count) {
  array_resize(shop->memory, *to, count);
  if (count) memcpy(to->at, from, (size_t)count * sizeof(Vec));
}

static bool wrap_form(Workshop *shop, const Heap *heap, const Form *form) {
  copy_points(shop, &shop->given, blob_data(heap, form->points), form->points.size / (int)sizeof(Vec));
  return polyhedron_wrap(shop);
}

// Triangles with no area are left out.
static void lay_mesh(Workshop *shop, const Mesh *mesh) {
  Polyhedron *surface = &shop->surface;
  array_resize(shop->memory, surface->points, mesh->point_count);
  for (int32_t i = 0; i < mesh->point_count; i++) surface->points.at[i] = mesh_point(mesh, i);
  for (int32_t index = 0; index < mesh->triangle_count; index++) {
    Facet triangle = mesh_facet(mesh, index, vec_all(1));
    if (!facet_has_area(&triangle)) continue;
    int32_t corners[3];
    mesh_corners(mesh, index, corners);
    for (int i = 0; i < 3; i++) array_push(shop->memory, surface->corners, corners[i]);
    polyhedron_end_face(shop->memory, surface);
  }
}

const char *form_check(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  switch (form->kind) {
  case TOPPLE_BOX_SHAPE:
    return finish.round <= 1.00001F * vec_smallest(form->size) / 2 ? NULL : "is too narrow for its 'round'";
  case TOPPLE_CAPSULE_SHAPE:
    return form->size.y >= 0.99999F * form->size.x ? NULL : "is wider than it is high (it lies along y)";
  case TOPPLE_HULL_SHAPE:
    if (finish.round > 0) return "cannot take a 'round' (in 3D, only a box can)";
    return wrap_form(shop, heap, form) ? NULL : "has no volume (its points lie in one plane)";
  case TOPPLE_MESH_SHAPE:
  case TOPPLE_HEIGHTFIELD_SHAPE:
    return mesh_is_empty(blob_data(heap, form->points)) ? "has no triangle with an area" : NULL;
  default: return NULL;
  }
}

const char *form_check_scale(const Form *form, Finish finish, Vec scale, float meter) {
  if (form->kind == TOPPLE_NO_SHAPE) return NULL;
  bool is_round = form->kind == TOPPLE_BOX_SHAPE ? finish.round > 0 : !has_points(form);
  if (is_round && !scale_is_even(scale)) return "is round, and cannot take an uneven scale";
  Vec size = vec_mul(form->size, vec_abs(scale));
  float least = has_points(form) ? vec_largest(size) : vec_smallest(size);
  float most = form->kind == TOPPLE_SPHERE_SHAPE ? size.x / 2 : vec_largest(size);
  if (least < 0.9999 * MIN_SIZE * meter) return "is under the size limit of 1e-4 metres";
  // A mesh is as large as its largest triangle, and its points are held to the coordinate limit.
  if (most > (form_is_scenery(form) ? 20 : 1.0001) * MAX_SIZE * meter) return "is over the size limit of 1e5 metres";
  return NULL;
}

Solid form_cut(Workshop *shop, const Heap *heap, const Form *form, Finish finish, const Placement *placement) {
  Solid solid = {0};
  shop->blank = (Blank){.count = 0};
  if (form->kind == TOPPLE_HULL_SHAPE) {
    shop->blank = (Blank){.kind = HULL_POLYTOPE, .count = wrap_form(shop, heap, form)};
    polyhedron_scale(&shop->surface, placement->scale);
    solid = polyhedron_solid(&shop->surface);
  } else if (form->kind != TOPPLE_NO_SHAPE) {
    shop->blank = blank_of(form, finish, placement->scale);
    solid = blank_solid(&shop->blank);
  }
  shop->blank.frame = (Frame){placement->position, placement->angle};
  return (Solid){solid.measure, frame_apply(shop->blank.frame, solid.center),
                 inertia_turned(solid.gyration, placement->angle)};
}

void form_piece(Workshop *shop, int index, Heap *heap, Hull *hull) {
  (void)index; // no form in space has more than one
  if (shop->blank.kind == HULL_POLYTOPE) {
    hull_set_polytope(shop, heap, hull);
  } else {
    hull_set_blank(heap, hull, &shop->blank);
  }
}

void form_mesh(Workshop *shop, Heap *heap, const Form *form, Finish finish, const Placement *placement, Hull *hull) {
  (void)finish;
  hull_free(heap, hull);
  *hull = (Hull){.kind = HULL_MESH,
                 .center = placement->position,
                 .many = heap_copy(shop->memory, heap, form->points),
                 .half = placement->scale,
                 .rotation = placement->angle};
  Convex convex = convex_of(heap, hull, FRAME_IDENTITY);
  hull->outer = mesh_reach(&convex, hull->center);
}

Polyhedron *form_surface(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  polyhedron_clear(&shop->surface);
  if (form_is_scenery(form)) {
    lay_mesh(shop, blob_data(heap, form->points));
  } else if (form->kind == TOPPLE_HULL_SHAPE) {
    wrap_form(shop, heap, form);
  } else if (form->kind != TOPPLE_NO_SHAPE) {
    Blank blank = blank_of(form, finish, vec_all(1));
    blank_surface(shop, &blank);
  }
  return &shop->surface;
}
