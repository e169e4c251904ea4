// Outlines from bytes, through hulls, checks, rounding and decomposition, and then as convex shapes.

#include "shape_defs.h"

static Points given;

// How far rounding may move a point among these.
static double noise_of(const Vec *points, int count) {
  return 4 * LEAST_LENGTH + 8.0 * FLT_EPSILON * reach_of(bounds_of(points, count));
}

static double distance_between(Vec a, Vec b) { return hypot((double)b.x - a.x, (double)b.y - a.y); }

static double perimeter_of(const Vec *points, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += distance_between(points[i], points[index_after(i, count)]);
  return sum;
}

static void load_outline(void) {
  array_resize(&memory, shape_scratch.outline, given.count);
  memcpy(shape_scratch.outline.at, given.at, (size_t)given.count * sizeof(Vec));
}

static void check_wrap(void) {
  load_outline();
  outline_convex_hull(&shape_scratch);
  const Vec *hull = shape_scratch.outline.at;
  int count = shape_scratch.outline.count;
  double noise = noise_of(given.at, given.count);
  REQUIRE(count >= 1 && count <= given.count);
  for (int i = 0; count >= 3 && i < count; i++) {
    Vec a = hull[i], b = hull[index_after(i, count)];
    double length = distance_between(a, b);
    for (int j = 0; j < given.count; j++) REQUIRE(orient2d(a, b, given.at[j]) >= -noise * length);
  }
}

// Convex pieces that lie inside the outline and add up to its area can only be a tiling.
static void check_tiling(void) {
  load_outline();
  if (outline_check(&shape_scratch)) return;
  const Vec *outline = shape_scratch.outline.at;
  int count = shape_scratch.outline.count;
  double area = polygon_area(outline, count), noise = noise_of(outline, count), sum = 0;
  double leeway = noise * perimeter_of(outline, count);
  REQUIRE(area > 0);
  outline_decompose(&shape_scratch);
  const Pieces *pieces = &shape_scratch.pieces;
  REQUIRE(pieces->ends.count >= 1 && pieces->ends.count <= count - 2);
  for (int i = 0, start = 0; i < pieces->ends.count; start = pieces->ends.at[i++]) {
    const Vec *piece = pieces->points.at + start;
    int corners = pieces->ends.at[i] - start;
    REQUIRE(corners >= 3 && polygon_is_convex(piece, corners));
    double piece_area = polygon_area(piece, corners), piece_leeway = noise * perimeter_of(piece, corners);
    if (piece_area > 4 * piece_leeway)
      REQUIRE(polygon_contains(outline, count, polygon_mass_data(piece, corners, 0).center));
    sum += piece_area;
    leeway += piece_leeway;
  }
  REQUIRE(fabs(sum - area) <= leeway);
}

static void check_corners(const Hull *hull) {
  Convex piece = convex_of(&heap, hull, FRAME_IDENTITY);
  for (int i = 0; hull->count > 1 && i < hull->count; i++)
    REQUIRE(is_finite(corner_at(&piece, i)) && is_unit(normal_at(&piece, i)));
}

// As a part takes it: checked, rounded, placed and cut up.
static void check_shape(ShapeOptions options, const Placement *placement) {
  ShapeDef shape_def = {heap_take(&memory, &heap, (size_t)given.count * sizeof(Vec)), TOPPLE_POLYGON_SHAPE,
                        box_size(polygon_bounds(given.at, given.count))};
  memcpy(blob_data(&heap, shape_def.points), given.at, (size_t)shape_def.points.size);
  enum { MOST = 8 };
  Hull hulls[MOST] = {0};
  int count = cut_form(&shape_def, options, placement, hulls, MOST);
  if (count == 0) return;
  for (int i = 0; i < count; i++) check_corners(&hulls[i]);
  check_each_with_the_next(hulls, count);

  shape_def_outline(&shape_scratch, &heap, &shape_def, options);
  for (int i = 0; i < shape_scratch.outline.count; i++) REQUIRE(is_finite(shape_scratch.outline.at[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Input input = {data, size};
  uint8_t style = take_byte(&input), roundness = take_byte(&input);
  Ruler x = take_ruler(&input, style % GRID_KINDS), y = style & 4 ? take_ruler(&input, x.kind) : x;
  Placement placement = {vec_all(style & 8 ? 100 : 0), take_scale(&input), (float)(style >> 4) / 5};
  ShapeOptions options = {.round = roundness < 128 ? 0 : ldexpf(x.spacing, 4 - roundness % 32)};

  start_afresh();
  while (input.left > 0 && given.count < TOPPLE_MAX_POLYGON_POINTS) {
    float along = take_coordinate(&input, x);
    array_push(&memory, given, vec_xy(along, take_coordinate(&input, y)));
  }
  if (given.count >= 3) {
    check_wrap();
    check_tiling();
    check_shape(options, &placement);
  }
  return 0;
}
