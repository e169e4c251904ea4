// Gaps, manifolds and rays between 3D convex pieces, against a search over directions.
#include "support.h"

#include <stdlib.h>

enum { MOST_POINTS = 24, SEARCHES = 1500 };
enum { SPHERE, CAPSULE, CYLINDER, BOX, ROUNDED_BOX, HULL, TRIANGLE, KINDS };

// A piece as the engine has it, and as the oracle does: points, swept by a disc and then by a ball.
typedef struct {
  Hull hull;
  Frame frame;
  Vec points[MOST_POINTS], axis;
  int count;
  float disc, radius;
} Figure;

static Vec random_direction(void) {
  Vec v;
  do v = random_vec(1);
  while (vec_length(v) > 1 || vec_length(v) < 0.1F);
  return vec_unit(v);
}

// Half of them are aligned with the axes, or nearly, where features tie.
static Rot random_rotation(void) {
  if (random_int(0, 1)) return random_angle();
  Vec turn = vec_all(0);
  turn.raw[random_int(0, 2)] = (float)random_int(0, 7) * PI_F / 4;
  return angle_turned(angle_turned(ANGLE_ZERO, turn), random_vec(random_int(0, 1) ? 0 : 0.003));
}

static ShapeDef describe(World *world, int kind, Figure *figure, ShapeOptions *options) {
  Vec size = vec_xyz((float)random_in(0.2, 2), (float)random_in(0.2, 2), (float)random_in(0.2, 2));
  // Some are plates and coins, and some are rods.
  if (kind != ROUNDED_BOX && random_int(0, 2) == 0)
    size = vec_mul(size, random_int(0, 1) ? vec_xyz(1, 0.04F, 1) : vec_xyz(0.04F, 1, 0.04F));
  if (kind >= HULL) {
    figure->count = kind == HULL ? random_int(5, MOST_POINTS) : 3;
    for (int i = 0; i < figure->count; i++) figure->points[i] = vec_mul(random_vec(0.7), size);
    return form_of_points(world, TOPPLE_HULL_SHAPE, figure->points, figure->count);
  }
  if (kind < BOX) size = vec_xyz(size.x, kind == SPHERE ? size.x : kind == CAPSULE ? size.x + size.y : size.y, size.x);
  options->round = kind == ROUNDED_BOX ? (float)random_in(0.01, 0.09) : 0;
  figure->radius = kind < CYLINDER ? size.x / 2 : options->round;
  figure->disc = kind == CYLINDER ? size.x / 2 : 0;
  Vec half = vec_sub(vec_scale(size, 0.5F),
                     vec_xyz(figure->radius + figure->disc, figure->radius, figure->radius + figure->disc));
  for (figure->count = 0; figure->count < 8; figure->count++) {
    int i = figure->count;
    figure->points[i] = vec_mul(half, vec_xyz(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
  }
  static const ToppleShapeType FORMS[] = {TOPPLE_SPHERE_SHAPE, TOPPLE_CAPSULE_SHAPE, TOPPLE_CYLINDER_SHAPE,
                                          TOPPLE_BOX_SHAPE, TOPPLE_BOX_SHAPE};
  return (ShapeDef){.kind = FORMS[kind], .size = size};
}

static Figure random_figure(World *world, int kind) {
  Figure figure = {.frame = {random_vec(3), random_rotation()}};
  ShapeOptions options = {0};
  ShapeDef shape_def = describe(world, kind, &figure, &options);
  Placement placement = {random_vec(0.5), vec_xyz(random_int(0, 3) ? 1 : -1, 1, 1), random_rotation()};
  if (kind == TRIANGLE) {
    Vec corners[3];
    for (int i = 0; i < 3; i++) corners[i] = placement_apply(&placement, figure.points[i]);
    figure.hull = hull_of_facet(corners);
  } else {
    assert_null(shape_def_check(&world->shape_scratch, &world->state.heap, &shape_def, options));
    shape_def_split(&world->shape_scratch, &world->state.heap, &shape_def, options, &placement);
    shape_def_piece(&world->shape_scratch, 0, &world->state.heap, &figure.hull);
  }
  for (int i = 0; i < figure.count; i++)
    figure.points[i] = rot_apply(figure.frame.rotation, placement_apply(&placement, figure.points[i]));
  figure.axis = rot_apply(figure.frame.rotation, rot_apply(placement.angle, vec_xyz(0, 1, 0)));
  return figure;
}

static Figure dot_at(Vec point) { return (Figure){.frame = {point, ANGLE_ZERO}, .count = 1}; }

static float extent(const Figure *figure, Vec way) {
  float most = -FLT_MAX;
  for (int i = 0; i < figure->count; i++) most = max_of(most, vec_dot(figure->points[i], way));
  return most + vec_dot(figure->frame.origin, way) + figure->disc * vec_length(vec_cross(figure->axis, way)) +
         figure->radius;
}

static float apart_along(const Figure *a, const Figure *b, Vec way) {
  return -extent(b, vec_neg(way)) - extent(a, way);
}

// The gap is the greatest separation along any direction, so this search gives a lower bound.
static float search_gap(const Figure *a, const Figure *b, Vec *way) {
  float best = -FLT_MAX, step_size = 1;
  *way = vec_all(0);
  for (int i = 0; i < SEARCHES; i++) {
    if (i > SEARCHES / 4) step_size *= 0.993F;
    Vec tried = vec_unit(vec_along(i > SEARCHES / 4 ? *way : vec_all(0), random_direction(), step_size));
    if (apart_along(a, b, tried) <= best) continue;
    best = apart_along(a, b, tried);
    *way = tried;
  }
  return best;
}

static float distance_to(const Figure *figure, Vec point) {
  Figure dot = dot_at(point);
  return search_gap(figure, &dot, &(Vec){0});
}

static Convex convex_in(const World *world, const Figure *figure) {
  return convex_of(&world->state.heap, &figure->hull, figure->frame);
}

typedef void Check(const World *world, const Figure *a, const Figure *b);

// Two triangles never meet, since neither can move.
static void for_near_pairs(double least_gap, double most_gap, Check *check) {
  for (int trial = 0; trial < trials(30) * (KINDS * KINDS - 1); trial++) {
    World *world = test_world(1);
    int pair = trial % (KINDS * KINDS - 1);
    Figure a = random_figure(world, pair % KINDS), b = random_figure(world, pair / KINDS);
    b.frame.origin = vec_along(a.frame.origin, random_direction(), 2.5F);
    Vec way;
    float gap = search_gap(&a, &b, &way);
    b.frame.origin = vec_along(b.frame.origin, way, (float)random_in(least_gap, most_gap) - gap);
    check(world, &a, &b);
  }
}

static void check_gap(const World *world, const Figure *a, const Figure *b) {
  Convex first = convex_in(world, a), second = convex_in(world, b);
  Gap gap = convex_gap(&first, &second);
  assert_near(vec_length(gap.normal), 1, 1e-5);
  assert_near(gap.distance, apart_along(a, b, gap.normal), 1e-4);
  assert_between(search_gap(a, b, &(Vec){0}), -FLT_MAX, gap.distance + 2e-4);
  assert_between(distance_to(a, gap.point), -FLT_MAX, fabsf(gap.distance) + 1e-3);
  assert_between(distance_to(b, gap.point), -FLT_MAX, fabsf(gap.distance) + 1e-3);
  Clearance clearance = convex_clearance(&first, &second, 0.05F, 0.02F);
  assert_between(clearance.distance, clearance.is_exact ? gap.distance - 1e-3 : -FLT_MAX,
                 apart_along(a, b, clearance.normal) + 1e-4);
}

DEFINE_TEST(no_direction_separates_two_shapes_by_more_than_their_gap) { for_near_pairs(0, 0.3, check_gap); }
DEFINE_TEST(no_direction_has_less_penetration_than_the_reported_overlap) {
  for_near_pairs(-0.01, 0, check_gap);
  for_near_pairs(-0.3, 0, check_gap);
}

static void check_manifold(const World *world, const Figure *a, const Figure *b) {
  const Figure *figures[2] = {a, b};
  ContactSide sides[2];
  Pose poses[2];
  for (int side = 0; side < 2; side++) {
    Frame frame = figures[side]->frame;
    sides[side] = (ContactSide){convex_in(world, figures[side]), side + 1, random_vec(0.3), frame.rotation, NULL};
    poses[side] = (Pose){frame_apply(frame, sides[side].local_center), frame.rotation, frame.rotation};
  }
  Manifold manifold = {0};
  manifold_make(&manifold, &sides[0], &sides[1], 1, FLT_MAX, false);
  assert_false(manifold.flags & MANIFOLD_EMPTY);
  int first = manifold.body_a - 1;
  WorldManifold touch = manifold_read(&manifold, poses[first], poses[!first]);
  float least = FLT_MAX, gap = convex_gap(&sides[0].convex, &sides[1].convex).distance;
  for (int i = 0; i < touch.count; i++) {
    least = min_of(least, touch.points[i].gap);
    if (touch.points[i].gap > NEAR) continue;
    assert_between(distance_to(figures[first], vec_add(poses[first].center, touch.points[i].arm_a)), -FLT_MAX, 0.03);
    assert_between(distance_to(figures[!first], vec_add(poses[!first].center, touch.points[i].arm_b)), -FLT_MAX, 0.03);
  }
  assert_near(least, gap, 2e-3 + 0.5 * fabsf(gap));
  assert_between(apart_along(figures[first], figures[!first], touch.normal), gap - 2e-3 - 0.7 * fabsf(gap), FLT_MAX);
}

DEFINE_TEST(a_manifolds_points_lie_on_both_shapes_and_include_the_deepest) {
  for_near_pairs(-0.01, 0.01, check_manifold);
}

DEFINE_TEST(a_ray_stops_where_it_first_touches_or_else_passes_clear) {
  int hits = 0, count = 10 * trials(30) * KINDS;
  for (int trial = 0; trial < count; trial++) {
    World *world = test_world(1);
    Figure figure = random_figure(world, trial % KINDS),
           ray = dot_at(vec_along(figure.frame.origin, random_direction(), 4));
    Convex convex = convex_in(world, &figure);
    Vec delta = vec_scale(vec_sub(vec_add(figure.frame.origin, random_vec(0.6)), ray.frame.origin), 2);
    RayHit hit;
    if (convex_raycast(&convex, ray.frame.origin, delta, 1, &hit) == RAY_HITS) {
      Vec point = vec_along(ray.frame.origin, delta, hit.fraction);
      assert_near(vec_dot(point, hit.normal), extent(&figure, hit.normal), 1e-4);
      assert_between(distance_to(&figure, point), -FLT_MAX, 1e-4);
      assert_between(vec_dot(delta, hit.normal), -FLT_MAX, 0);
      hits++;
    } else {
      for (int i = 0; i <= 400; i++)
        assert_between(convex_gap_to_point(&convex, vec_along(ray.frame.origin, delta, (float)i / 400)).distance, 0,
                       FLT_MAX);
    }
  }
  assert_between(hits, count * 0.2, count * 0.9);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(no_direction_separates_two_shapes_by_more_than_their_gap),
      TEST(no_direction_has_less_penetration_than_the_reported_overlap),
      TEST(a_manifolds_points_lie_on_both_shapes_and_include_the_deepest),
      TEST(a_ray_stops_where_it_first_touches_or_else_passes_clear),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
