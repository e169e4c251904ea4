#include "engine/collision/shapes/2d/form.h"

#include "base/formula.h"
#include "engine/collision/mesh/mesh.h"

enum { POINTS_PER_TURN = 48 };

static bool has_corners(const Form *form) {
  return form->kind == TOPPLE_BOX_SHAPE || form->kind == TOPPLE_POLYGON_SHAPE;
}

static void set_outline(Workshop *shop, const Vec *points, int count) {
  array_resize(shop->memory, shop->outline, count);
  memcpy(shop->outline.at, points, (size_t)count * sizeof *points);
}

static void set_rounded_box(Workshop *shop, Vec size, float radius) {
  float x = max_of(size.x / 2 - radius, 0), y = max_of(size.y / 2 - radius, 0);
  bool has_width = x > 1e-4F * radius, has_height = y > 1e-4F * radius;
  if (has_width && has_height) {
    set_outline(shop, (Vec[]){vec_xy(-x, -y), vec_xy(x, -y), vec_xy(x, y), vec_xy(-x, y)}, 4);
  } else {
    Vec end = vec_xy(has_width ? x : 0, has_height ? y : 0);
    set_outline(shop, (Vec[]){end, vec_neg(end)}, has_width || has_height ? 2 : 1);
  }
  shop->radius = radius;
}

static void set_given_points(Workshop *shop, const Heap *heap, const Form *form) {
  set_outline(shop, blob_data(heap, form->points), form->points.size / (int)sizeof(Vec));
  shop->radius = 0;
}

// The core is the outline which, grown by the workshop's radius, gives the form.
static bool set_core(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  if (form->points.size == 0) {
    float half_width = vec_smallest(form->size) / 2;
    set_rounded_box(shop, form->size, has_corners(form) ? min_of(finish.round, half_width) : half_width);
    return !has_corners(form) || finish.round <= 1.00001F * half_width;
  }
  set_given_points(shop, heap, form);
  if (form_is_line(form)) return true;
  shop->outline.count = polygon_tidy(shop->outline.at, shop->outline.count);
  shop->radius = finish.round;
  return finish.round == 0 || outline_inset(shop, finish.round);
}

const char *form_check(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  if (form->kind == TOPPLE_POLYGON_SHAPE) {
    set_given_points(shop, heap, form);
    const char *fault = outline_check(shop);
    if (fault) return fault;
  }
  bool fits = finish.round == 0 || !has_corners(form) || set_core(shop, heap, form, finish);
  return fits ? NULL : "is too narrow for its 'round'";
}

const char *form_check_scale(const Form *form, Finish finish, Vec scale, float meter) {
  if (form->kind == TOPPLE_NO_SHAPE) return NULL;
  bool is_round = has_corners(form) ? finish.round > 0 : !form_is_line(form);
  if (is_round && !scale_is_even(scale)) return "is round, and cannot take an uneven scale";
  Vec size = vec_mul(form->size, vec_abs(scale));
  float least = form->points.size ? vec_largest(size) : vec_smallest(size);
  float most = form->kind == TOPPLE_CIRCLE_SHAPE ? size.x / 2 : vec_largest(size);
  if (least < 0.9999 * MIN_SIZE * meter) return "is under the size limit of 1e-4 metres";
  // A chain is as large as its longest link, and its points are held to the coordinate limit.
  if (most > (form->kind == TOPPLE_CHAIN_SHAPE ? 20 : 1.0001) * MAX_SIZE * meter)
    return "is over the size limit of 1e5 metres";
  return NULL;
}

static void cut_line(Workshop *shop, bool is_loop) {
  const Points *line = &shop->outline;
  for (int i = 0; i < line->count - !is_loop; i++) {
    Vec ends[2] = {line->at[i], line->at[index_after(i, line->count)]};
    if (!vec_is_zero(vec_sub(ends[0], ends[1]))) pieces_add(shop, ends, 2);
  }
}

Solid form_cut(Workshop *shop, const Heap *heap, const Form *form, Finish finish, const Placement *placement) {
  Pieces *pieces = &shop->pieces;
  pieces->points.count = pieces->ends.count = 0;
  if (form->kind == TOPPLE_NO_SHAPE) return (Solid){.center = placement->position};

  set_core(shop, heap, form, finish);
  Points *core = &shop->outline;
  shop->radius *= fabsf(placement->scale.x);
  for (int i = 0; i < core->count; i++) core->at[i] = vec_mul(core->at[i], placement->scale);
  Solid solid = {0};
  if (form_is_line(form)) {
    cut_line(shop, form->kind == TOPPLE_CHAIN_SHAPE && finish.loop && core->count > 2);
  } else {
    if (placement->scale.x * placement->scale.y < 0) polygon_reverse(core->at, core->count);
    solid = polygon_solid(core->at, core->count, shop->radius);
    if (form->points.size == 0) solid.center = vec_all(0); // by symmetry, without the rounding
    outline_decompose(shop);
  }

  Frame frame = {placement->position, rot_of(placement->angle)};
  for (int i = 0; i < pieces->points.count; i++) pieces->points.at[i] = frame_apply(frame, pieces->points.at[i]);
  solid.center = frame_apply(frame, solid.center);
  return solid;
}

void form_piece(Workshop *shop, int index, Heap *heap, Hull *hull) {
  const Pieces *pieces = &shop->pieces;
  int start = index > 0 ? pieces->ends.at[index - 1] : 0;
  hull_set(shop->memory, heap, hull, pieces->points.at + start, pieces->ends.at[index] - start, shop->radius);
}

void form_mesh(Workshop *shop, Heap *heap, const Form *form, Finish finish, const Placement *placement, Hull *hull) {
  set_given_points(shop, heap, form);
  Points *line = &shop->outline;
  if (finish.loop && line->count > 2) array_push(shop->memory, *line, line->at[0]);
  Frame frame = {placement->position, rot_of(placement->angle)};
  int32_t count = 0;
  FOR_ITEMS(point, *line) {
    Vec placed = frame_apply(frame, vec_mul(*point, placement->scale));
    if (count == 0 || vec_distance(placed, line->at[count - 1]) > LEAST_LENGTH) line->at[count++] = placed;
  }
  // Far from its origin, rounding can close up the whole chain.
  if (count == 1) line->at[count++] = line->at[0];
  int32_t nodes = mesh_count_nodes(count - 1);
  hull_free(heap, hull);
  *hull =
      (Hull){.many = heap_take_shared(shop->memory, heap,
                                      sizeof(Mesh) + (size_t)nodes * sizeof(MeshNode) + (size_t)count * sizeof(Vec))};
  Mesh *mesh = blob_data(heap, hull->many);
  mesh->node_count = nodes;
  mesh->link_count = count - 1;
  memcpy(mesh_points(mesh), line->at, (size_t)count * sizeof(Vec));
  mesh_build(shop, mesh);
  Convex convex = convex_of(heap, hull, FRAME_IDENTITY);
  hull->outer = mesh_reach(&convex, hull->center);
}

static void add_rounded_corner(Workshop *shop, Vec before, Vec corner, Vec after) {
  Vec from = vec_unit(vec_perp(vec_sub(before, corner))), to = vec_unit(vec_perp(vec_sub(corner, after)));
  if (turning(before, corner, after) < 0) {
    array_push(shop->memory, shop->spare, vec_along(corner, mitre(from, to), shop->radius));
    return;
  }
  bool is_circle = vec_is_zero(from);
  float angle =
      is_circle ? 2 * PI_F : (float)formula_apply(TOPPLE_OP_ATAN, fabsf(vec_cross(from, to)), vec_dot(from, to), 0);
  int steps = max_int(1, (int)(angle * POINTS_PER_TURN / (2 * PI_F) + 0.5F));
  for (int i = 0; i < steps + !is_circle; i++) {
    Vec spoke = rot_apply(rot_of(angle * (float)i / (float)steps), is_circle ? vec_xy(1, 0) : from);
    array_push(shop->memory, shop->spare, vec_along(corner, spoke, shop->radius));
  }
}

Points *form_outline(Workshop *shop, const Heap *heap, const Form *form, Finish finish) {
  shop->outline.count = 0;
  if (form->kind == TOPPLE_NO_SHAPE) return &shop->outline;
  set_core(shop, heap, form, finish);
  outline_round(shop);
  return &shop->outline;
}

void outline_round(Workshop *shop) {
  if (shop->radius == 0) return;
  const Vec *core = shop->outline.at;
  int count = shop->outline.count;
  shop->spare.count = 0;
  for (int i = 0; i < count; i++)
    add_rounded_corner(shop, core[index_before(i, count)], core[i], core[index_after(i, count)]);
  set_outline(shop, shop->spare.at, shop->spare.count);
}
