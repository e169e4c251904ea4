#include "d3/form.h"

#include "d3/blank.h"
#include "d3/inertia.h"

static bool has_points(const Form *form) { return form->kind == FORM_HULL || form->kind == FORM_MESH; }

static Blank blank_of(const Form *form, Finish finish, Vec scale) {
  scale = vec_abs(scale);
  Vec half = vec_scale(vec_mul(form->size, scale), 0.5F);
  Blank blank = {form->kind == FORM_CYLINDER ? HULL_CYLINDER : HULL_BOX, 1, 0, half, FRAME_IDENTITY};
  if (form->kind == FORM_CYLINDER) return blank;
  blank.radius = form->kind == FORM_BOX ? min_of(finish.round * scale.x, vec_smallest(half)) : vec_smallest(half);
  for (int axis = 0; axis < 3; axis++) {
    float core = half.raw[axis] - blank.radius;
    // A rounded box keeps a sliver of a core, so that it has its faces still.
    blank.half.raw[axis] = core > 1e-4F * blank.radius ? core : form->kind == FORM_BOX ? 1e-4F * blank.radius : 0;
  }
  if (form->kind != FORM_BOX) blank.kind = blank.half.y > 0 ? HULL_SEGMENT : HULL_POINT;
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
static void lay_mesh(Workshop *shop, const Heap *heap, const Form *form, const Placement *placement) {
  Polyhedron *surface = &shop->surface;
  const Vec *points = blob_data(heap, form->points);
  const int32_t *indices = (const int32_t *)(points + form->point_count);
  polyhedron_clear(surface);
  copy_points(shop, &surface->points, points, form->point_count);
  for (int i = 0; i < form->point_count; i++) surface->points.at[i] = placement_apply(placement, points[i]);
  for (int left = form->points.size / (int)sizeof(Vec) - form->point_count; left > 0; left--, indices += 3) {
    Vec first = surface->points.at[indices[0]];
    Vec along = vec_sub(surface->points.at[indices[1]], first), across = vec_sub(surface->points.at[indices[2]], first);
    if (vec_length(vec_cross(along, across)) <= 1e-6F * max_of(vec_dot(along, along), vec_dot(across, across)) + 1e-18F)
      continue;
    for (int i = 0; i < 3; i++) array_push(shop->memory, surface->corners, indices[i]);
    polyhedron_end_face(shop->memory, surface);
  }
}

const char *form_check(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  switch (form->kind) {
  case FORM_BOX:
    return finish.round <= 1.00001F * vec_smallest(form->size) / 2 ? NULL : "is too narrow for its 'round'";
  case FORM_CAPSULE:
    return form->size.y >= 0.99999F * form->size.x ? NULL : "is wider than it is high (it lies along y)";
  case FORM_HULL:
    if (finish.round > 0) return "cannot take a 'round' (in 3D, only a box can)";
    return wrap_form(shop, heap, form) ? NULL : "has no volume (its points lie in one plane)";
  case FORM_MESH:
    form_surface(shop, heap, form, finish);
    return shop->surface.ends.count > 0 ? NULL : "has no triangle with an area";
  default: return NULL;
  }
}

const char *form_check_scale(const Form *form, Finish finish, Vec scale, float meter) {
  if (form->kind == FORM_NONE) return NULL;
  bool is_round = form->kind == FORM_BOX ? finish.round > 0 : !has_points(form);
  if (is_round && !scale_is_even(scale)) return "is round, and cannot take an uneven scale";
  Vec size = vec_mul(form->size, vec_abs(scale));
  float least = has_points(form) ? vec_largest(size) : vec_smallest(size);
  float most = form->kind == FORM_SPHERE ? size.x / 2 : vec_largest(size);
  if (least < 0.9999 * MIN_SIZE * meter) return "is under the size limit of 1e-4 metres";
  // A mesh is as large as its largest triangle, and its points are held to the coordinate limit.
  if (most > (form->kind == FORM_MESH ? 20 : 1.0001) * MAX_SIZE * meter) return "is over the size limit of 1e5 metres";
  return NULL;
}

Solid form_cut(Workshop *shop, const Heap *heap, const Form *form, Finish finish, const Placement *placement) {
  Solid solid = {0};
  shop->blank = (Blank){.count = 0};
  if (form->kind == FORM_MESH) {
    lay_mesh(shop, heap, form, placement);
    shop->blank = (Blank){.kind = HULL_TRIANGLE, .count = shop->surface.ends.count};
  } else if (form->kind == FORM_HULL) {
    shop->blank = (Blank){.kind = HULL_POLYTOPE, .count = wrap_form(shop, heap, form)};
    polyhedron_scale(&shop->surface, placement->scale);
    solid = polyhedron_solid(&shop->surface);
  } else if (form->kind != FORM_NONE) {
    shop->blank = blank_of(form, finish, placement->scale);
    solid = blank_solid(&shop->blank);
  }
  shop->blank.frame = (Frame){placement->position, placement->angle};
  return (Solid){solid.measure, frame_apply(shop->blank.frame, solid.center),
                 inertia_turned(solid.gyration, placement->angle)};
}

void form_piece(Workshop *shop, int index, Heap *heap, Hull *hull) {
  if (shop->blank.kind == HULL_POLYTOPE) {
    hull_set_polytope(shop, heap, hull);
  } else if (shop->blank.kind == HULL_TRIANGLE) {
    Vec corners[3];
    for (int i = 0; i < 3; i++) corners[i] = polyhedron_corner(&shop->surface, 3 * index + i);
    hull_set_triangle(heap, hull, corners);
  } else {
    hull_set_blank(heap, hull, &shop->blank);
  }
}

void form_surface(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  polyhedron_clear(&shop->surface);
  if (form->kind == FORM_MESH) {
    lay_mesh(shop, heap, form, &(Placement){.scale = vec_all(1), .angle = ANGLE_ZERO});
  } else if (form->kind == FORM_HULL) {
    wrap_form(shop, heap, form);
  } else if (form->kind != FORM_NONE) {
    Blank blank = blank_of(form, finish, vec_all(1));
    blank_surface(shop, &blank);
  }
}
