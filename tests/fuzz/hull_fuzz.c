// Clouds of points from bytes, through wrapping, and then as hulls and meshes against every other kind of shape.
#include "engine/collision/mesh/mesh.h"

#include "shape_defs.h"

static Points given;

static double height_of(Vec point, const double direction[3]) {
  return point.x * direction[0] + point.y * direction[1] + point.z * direction[2];
}

static double farthest(const Points *points, const double direction[3]) {
  double most = -INFINITY;
  for (int i = 0; i < points->count; i++) most = fmax(most, height_of(points->at[i], direction));
  return most;
}

// Each edge is walked once each way, and there are no handles or loose corners.
static void check_closed(const Polyhedron *shape) {
  static uint8_t walks[MAX_HULL_POINTS][MAX_HULL_POINTS];
  int points = shape->points.count;
  REQUIRE(points >= 4 && points <= MAX_HULL_POINTS);
  memset(walks, 0, (size_t)points * sizeof *walks);
  for (int pass = 0; pass < 2; pass++) {
    for (int face = 0; face < shape->ends.count; face++) {
      int start = face_start(shape, face), count = shape->ends.at[face] - start;
      REQUIRE(count >= 3);
      for (int i = 0; i < count; i++) {
        int from = shape->corners.at[start + i], to = shape->corners.at[start + (i + 1) % count];
        REQUIRE(from >= 0 && from < points && to >= 0 && to < points && from != to);
        REQUIRE(pass == 0 ? walks[from][to]++ == 0 : walks[to][from] == 1);
      }
    }
  }
  REQUIRE(points - shape->corners.count / 2 + shape->ends.count == 2);
}

// Out of a face, by Newell's sum. Returns twice the face's area.
static double face_direction(const Polyhedron *shape, int face, double direction[3]) {
  int start = face_start(shape, face), count = shape->ends.at[face] - start;
  Vec origin = shape->points.at[shape->corners.at[start]];
  direction[0] = direction[1] = direction[2] = 0;
  for (int i = 1; i + 1 < count; i++) {
    Vec a = shape->points.at[shape->corners.at[start + i]], b = shape->points.at[shape->corners.at[start + i + 1]];
    for (int axis = 0; axis < 3; axis++) {
      int u = (axis + 1) % 3, v = (axis + 2) % 3;
      direction[axis] += ((double)a.raw[u] - origin.raw[u]) * ((double)b.raw[v] - origin.raw[v]) -
                         ((double)a.raw[v] - origin.raw[v]) * ((double)b.raw[u] - origin.raw[u]);
    }
  }
  double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
  for (int axis = 0; length > 0 && axis < 3; axis++) direction[axis] /= length;
  return length;
}

// Seen along each face's normal: no corner lies beyond the face, and no given point beyond the corners.
static void check_wrap(void) {
  array_resize(&memory, shape_scratch.given, given.count);
  memcpy(shape_scratch.given.at, given.at, (size_t)given.count * sizeof(Vec));
  if (!polyhedron_quickhull(&shape_scratch)) return;
  const Polyhedron *shape = &shape_scratch.surface;
  check_closed(shape);
  Box bounds = bounds_of(given.at, given.count);
  double size = wide_length(wide_of(box_size(bounds))), noise = 1e-3 * size + 16.0 * FLT_EPSILON * reach_of(bounds);
  double dropped = given.count > MAX_HULL_POINTS ? 0.05 * size : noise;
  for (int face = 0; face < shape->ends.count; face++) {
    double out[3];
    REQUIRE(face_direction(shape, face, out) > 0);
    double reach = farthest(&shape->points, out), wanted = farthest(&given, out);
    REQUIRE(reach <= height_of(shape->points.at[shape->corners.at[face_start(shape, face)]], out) + noise);
    REQUIRE(reach <= wanted + noise && reach >= wanted - dropped);
  }
}

// The points in their order make a strip of triangles.
static Blob strip_of_points(void) {
  Mesh head = mesh_head(given.count, given.count - 2);
  Blob blob = heap_take_shared(&memory, &heap, mesh_size(&head));
  Mesh *mesh = blob_data(&heap, blob);
  *mesh = head;
  memcpy(mesh_points(mesh), given.at, (size_t)given.count * sizeof(Vec));
  for (int i = 0; i < 3 * head.triangle_count; i++) mesh_indices(mesh)[i] = i / 3 + i % 3;
  mesh_build(&shape_scratch, mesh);
  return blob;
}

static ShapeDef form_of_points(ToppleShapeType kind) {
  size_t bytes = (size_t)given.count * sizeof(Vec);
  ShapeDef shape_def = {kind == TOPPLE_MESH_SHAPE ? strip_of_points() : heap_take(&memory, &heap, bytes), kind,
                        box_size(bounds_of(given.at, given.count))};
  if (kind != TOPPLE_MESH_SHAPE) memcpy(blob_data(&heap, shape_def.points), given.at, bytes);
  return shape_def;
}

// A box, a sphere, a capsule or a cylinder, about as large as the hull and near it.
static int cut_neighbour(uint8_t choice, const Hull *beside, Angle angle, Hull *hull) {
  ShapeDef shape_def = {.kind = TOPPLE_BOX_SHAPE + choice % 4, .size = vec_all(beside->outer + 0.001F)};
  if (shape_def.kind != TOPPLE_SPHERE_SHAPE) shape_def.size.y *= 2;
  Vec shift = vec_xyz((float)(choice >> 2 & 3), (float)(choice >> 4 & 3) / 2, 0);
  Placement placement = {vec_along(beside->center, shift, beside->outer / 2), vec_all(1), angle};
  ShapeOptions options = {.round = shape_def.kind == TOPPLE_BOX_SHAPE && choice >= 128 ? shape_def.size.x / 8 : 0};
  return cut_form(&shape_def, options, &placement, hull, 1);
}

static void check_shape(ToppleShapeType kind, const Placement *placement, uint8_t neighbour) {
  enum { MOST = 4 };
  Hull hulls[MOST + 2] = {0};
  ShapeDef shape_def = form_of_points(kind);
  int count = cut_form(&shape_def, (ShapeOptions){0}, placement, hulls, MOST);
  if (count == 0) return;
  count += cut_form(&shape_def, (ShapeOptions){0}, &(Placement){placement->position, placement->scale, ANGLE_ZERO},
                    hulls + count, 1);
  count += cut_neighbour(neighbour, &hulls[0], neighbour & 64 ? ANGLE_ZERO : placement->angle, hulls + count);
  check_each_with_the_next(hulls, count);

  shape_def_surface(&shape_scratch, &heap, &shape_def, (ShapeOptions){0});
  for (int i = 0; i < shape_scratch.surface.points.count; i++) REQUIRE(is_finite(shape_scratch.surface.points.at[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Input input = {data, size};
  uint8_t style = take_byte(&input), neighbour = take_byte(&input);
  Ruler rulers[3] = {take_ruler(&input, style % GRID_KINDS)};
  for (int i = 1; i < 3; i++) rulers[i] = style & 4 ? take_ruler(&input, rulers[0].kind) : rulers[0];
  Spin turn = vec_scale(vec_xyz(0.36F, 0.48F, 0.8F), (float)(style >> 4) / 5);
  Placement placement = {vec_all(style & 8 ? 100 : 0), take_scale(&input), angle_turned(ANGLE_ZERO, turn)};
  // On a ball every point is a corner, which soon makes more than a hull keeps.
  bool is_ball = take_byte(&input) >= 224;

  start_afresh();
  while (input.left > 0 && given.count < TOPPLE_MAX_HULL_POINTS) {
    Vec point;
    for (int i = 0; i < 3; i++) point.raw[i] = take_coordinate(&input, rulers[i]);
    array_push(&memory, given, is_ball ? vec_scale(vec_unit(point), 100 * rulers[0].spacing) : point);
  }
  if (given.count >= 4) check_wrap();
  if (given.count >= 4) check_shape(TOPPLE_HULL_SHAPE, &placement, neighbour);
  if (given.count >= 3) check_shape(TOPPLE_MESH_SHAPE, &placement, neighbour);
  return 0;
}
