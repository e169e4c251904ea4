#include "engine/api/value.h"
#include "engine/dynamics/queries/sweep.h"

enum { MAX_CLOUD = 1000000 };

static ToppleError check_polygon_point(ToppleVec point) {
  TRY(check_vec(point));
  if (vec_largest(vec_abs(vec_in(point))) <= TOPPLE_MAX_POLYGON_COORDINATE) return SUCCESS;
  return FAILURE(TOPPLE_OVER_LIMIT, "is beyond the coordinate limit of 1e15");
}

// Leaves the points in the shape_scratch's outline.
static ToppleError cloud_in(World *world, TopplePoints points, int32_t most) {
  if (points.count < 3 || !points.at) return EXPECTED("at least 3 points");
  if (points.count > most) return FAILURE(TOPPLE_OVER_LIMIT, "has too many points");
  for (int32_t i = 0; i < points.count; i++) TRY(check_polygon_point(points.at[i]));
  Points *outline = &world->shape_scratch.outline;
  array_resize(&world->memory, *outline, points.count);
  for (int32_t i = 0; i < points.count; i++) outline->at[i] = vec_add(vec_in(points.at[i]), vec_all(0));
  return SUCCESS;
}

static ToppleError polygon_in(World *world, TopplePoints polygon) {
  TRY(cloud_in(world, polygon, TOPPLE_MAX_POLYGON_POINTS));
  const char *fault = outline_check(&world->shape_scratch);
  return fault ? FAILURE(TOPPLE_BAD_SHAPE, fault) : SUCCESS;
}

// The hulls' blobs are drafts.
static ToppleError convex_pair_in(ToppleWorld *self, const TopplePoints polygons[2], Hull hulls[2]) {
  World *world = &self->engine;
  const Points *points = &world->shape_scratch.outline;
  for (int i = 0; i < 2; i++) {
    ToppleError error = polygon_in(world, polygons[i]);
    if (!error.code && !polygon_is_convex(points->at, points->count))
      error = FAILURE(TOPPLE_BAD_SHAPE, "is not convex (see geometry.decompose)");
    if (error.code) return drop_drafts(self, error_at(error, TOPPLE_NO_FIELD, i));
    hull_set(&world->memory, &world->state.heap, &hulls[i], points->at, points->count, 0);
    array_push(&world->memory, self->drafted_blobs, hulls[i].many);
  }
  return SUCCESS;
}

// How far its farthest point is from the origin, which says how exact it is.
static float hull_remoteness(const Hull *hull) { return vec_length(hull->center) + hull->outer; }

static Gap gap_of_hulls(const Heap *heap, const Hull hulls[2]) {
  Convex a = convex_of(heap, &hulls[0], FRAME_IDENTITY), b = convex_of(heap, &hulls[1], FRAME_IDENTITY);
  return convex_gap(&a, &b);
}

// How much the two overlap as seen along a unit direction.
static float overlap_seen_along(const Heap *heap, const Hull hulls[2], Vec direction) {
  Convex a = convex_of(heap, &hulls[0], FRAME_IDENTITY), b = convex_of(heap, &hulls[1], FRAME_IDENTITY);
  Vec left = vec_perp(direction), right = vec_neg(left), from = hulls[1].center;
  return min_of(convex_extent(&a, from, left) + convex_extent(&b, from, right),
                convex_extent(&a, from, right) + convex_extent(&b, from, left));
}

bool topple_polygon_contains(TopplePoints polygon, ToppleVec point) {
  return polygon.count >= 3 && polygon_contains((const Vec *)polygon.at, polygon.count, vec_in(point));
}

ToppleError topple_polygon_measure(ToppleWorld *self, TopplePoints polygon, double *area, ToppleVec *center) {
  TRY(check_open(self));
  CATCH_FAILURE(self);
  TRY(polygon_in(&self->engine, polygon));
  const Points *points = &self->engine.shape_scratch.outline;
  *area = polygon_area(points->at, points->count);
  *center = vec_out(polygon_mass_data(points->at, points->count, 0).center);
  return SUCCESS;
}

ToppleError topple_polygon_hull(ToppleWorld *self, TopplePoints points, TopplePoints *hull) {
  TRY(check_open(self));
  CATCH_FAILURE(self);
  ShapeScratch *shape_scratch = &self->engine.shape_scratch;
  TRY(cloud_in(&self->engine, points, MAX_CLOUD));
  outline_convex_hull(shape_scratch);
  *hull = points_out(shape_scratch->outline.at, shape_scratch->outline.count);
  return hull->count >= 3 ? SUCCESS : FAILURE(TOPPLE_BAD_VALUE, "the points are all in line, and have no hull");
}

ToppleError topple_polygon_decompose(ToppleWorld *self, TopplePoints polygon, ToppleGeometry *result) {
  TRY(check_open(self));
  CATCH_FAILURE(self);
  World *world = &self->engine;
  TRY(polygon_in(world, polygon));
  outline_decompose(&world->shape_scratch);
  const Pieces *pieces = &world->shape_scratch.pieces;
  Ids *corners = &world->scratch.batch;
  array_resize(&world->memory, *corners, pieces->points.count);
  for (int32_t i = 0; i < corners->count; i++) corners->at[i] = i;
  *result = (ToppleGeometry){points_out(pieces->points.at, pieces->points.count), .face_count = pieces->ends.count,
                             .corners = corners->at, .ends = pieces->ends.at};
  return SUCCESS;
}

ToppleError topple_polygon_overlap(ToppleWorld *self, TopplePoints a, TopplePoints b, TopplePolygonHit *hit) {
  TRY(check_open(self));
  CATCH_FAILURE(self);
  Hull hulls[2] = {0};
  TRY(convex_pair_in(self, (TopplePoints[]){a, b}, hulls));
  float noise = 2 * FLT_EPSILON * min_of(hull_remoteness(&hulls[0]), hull_remoteness(&hulls[1]));
  Gap gap = gap_of_hulls(&self->engine.state.heap, hulls);
  *hit = (TopplePolygonHit){gap.distance < -noise, -gap.distance, 0, vec_out(gap.normal), vec_out(gap.point)};
  return drop_drafts(self, SUCCESS);
}

ToppleError topple_polygon_sweep(ToppleWorld *self, TopplePoints a, ToppleVec shift, TopplePoints b,
                                 TopplePolygonHit *hit) {
  TRY(check_open(self));
  TRY(check_polygon_point(shift));
  CATCH_FAILURE(self);
  const Heap *heap = &self->engine.state.heap;
  Hull hulls[2] = {0};
  TRY(convex_pair_in(self, (TopplePoints[]){a, b}, hulls));
  float noise = 4 * FLT_EPSILON * max_of(hull_remoteness(&hulls[0]), hull_remoteness(&hulls[1]));
  Vec delta = vec_in(shift);
  Pose start = {.rotation = FRAME_IDENTITY.rotation};
  Path moving = path_straight(&hulls[0], start, vec_all(0), delta),
       still = path_straight(&hulls[1], start, vec_all(0), vec_all(0));
  Sweep sweep = {.tolerance = noise, .gap = gap_of_hulls(heap, hulls)};
  bool meets = sweep_paths(heap, &moving, &still, &sweep);
  // Shapes that touch and slide or part have not met, and nor have corners that only brush.
  bool closes = meets && vec_dot(delta, sweep.gap.normal) > 1e-5F * vec_length(delta) &&
                overlap_seen_along(heap, hulls, vec_unit(delta)) > noise;
  *hit = (TopplePolygonHit){closes || (meets && sweep.gap.distance < -noise), max_of(-sweep.gap.distance, 0),
                            sweep.time, vec_out(sweep.gap.normal), vec_out(sweep.gap.point)};
  return drop_drafts(self, SUCCESS);
}
