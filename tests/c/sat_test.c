#include "figure.h"

#define TRIALS trials(3000)

static void check_gap(const Convex *a, const Convex *b, double tolerance, int *overlaps) {
  Figure first = figure_of(a), second = figure_of(b);
  double distance = figures_distance(&first, &second);
  Gap gap = convex_gap(a, b);
  assert_near(gap.distance, distance, tolerance);
  assert_near(vec_length(gap.normal), 1, 1e-5);
  // Several normals may be as good, so this one is judged by how far it parts the shapes.
  assert_near(figures_separation(&first, &second, point_of(gap.normal)), distance, 10 * tolerance);
  assert_near(convex_gap(b, a).distance, distance, tolerance);
  *overlaps += distance < 0;
  if (distance < 0) return;
  assert_near(figure_point_distance(&first, gap.point), distance / 2, 100 * tolerance);
  assert_near(figure_point_distance(&second, gap.point), distance / 2, 100 * tolerance);
}

static void check_random_gaps(float size_a, float size_b) {
  Hull hulls[2] = {0};
  int overlaps = 0;
  float size = max_of(size_a, size_b);
  for (int trial = 0; trial < TRIALS; trial++) {
    random_hull(&hulls[0], size_a);
    random_hull(&hulls[1], size_b);
    Convex a = convex_of(hull_heap(), &hulls[0], random_frame(size));
    Convex b = convex_of(hull_heap(), &hulls[1], random_frame(size));
    check_gap(&a, &b, 2e-5 * size, &overlaps);
  }
  assert_in_range(overlaps, TRIALS / 10, TRIALS * 9 / 10);
}

DEFINE_TEST(gaps_match_brute_force_in_metres) { check_random_gaps(1, 1); }
DEFINE_TEST(gaps_match_brute_force_in_pixels) { check_random_gaps(64, 64); }
DEFINE_TEST(gaps_match_brute_force_for_unlike_sizes) { check_random_gaps(0.2F, 10); }

static void set_regular(Hull *hull, int count) {
  Vec points[MAX_FIGURE_POINTS];
  for (int i = 0; i < count; i++) points[i] = vec_xy((float)cos(2 * PI * i / count), (float)sin(2 * PI * i / count));
  set_hull(hull, points, count, 0);
}

DEFINE_TEST(gaps_match_brute_force_for_every_point_count) {
  Hull hulls[2] = {0};
  int overlaps = 0;
  for (int count = 3; count <= MAX_FIGURE_POINTS; count++) {
    set_regular(&hulls[0], count);
    for (int trial = 0; trial < trials(6); trial++) {
      set_regular(&hulls[1], random_int(3, MAX_FIGURE_POINTS));
      Convex a = convex_of(hull_heap(), &hulls[0], random_frame(1.5F));
      Convex b = convex_of(hull_heap(), &hulls[1], random_frame(1.5F));
      check_gap(&a, &b, 2e-5, &overlaps);
    }
  }
  assert_true(overlaps > trials(50));
}

// Parallel edges and shared corners make ties that random angles never do.
DEFINE_TEST(gaps_of_boxes_on_a_grid_match_the_closed_form) {
  Hull square_hull = {0};
  set_hull(&square_hull, (Vec[]){vec_xy(-1, -1), vec_xy(1, -1), vec_xy(1, 1), vec_xy(-1, 1)}, 4, 0);
  Convex a = convex_of(hull_heap(), &square_hull, FRAME_IDENTITY), b = a;
  for (int column = -8; column <= 8; column++) {
    for (int row = -8; row <= 8; row++) {
      b.frame.origin = vec_xy((float)column / 2, (float)row / 2);
      double x = fabs(column / 2.0) - 2, y = fabs(row / 2.0) - 2;
      assert_near(convex_gap(&a, &b).distance, x > 0 && y > 0 ? hypot(x, y) : fmax(x, y), 1e-6);
    }
  }
}

DEFINE_TEST(rays_stop_where_they_first_reach_the_surface) {
  Hull hull = {0};
  int hits = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    random_hull(&hull, 1);
    Convex convex = convex_of(hull_heap(), &hull, random_frame(0.5F));
    Figure figure = figure_of(&convex);
    Vec from = random_vec(3), delta = vec_sub(random_vec(2), from);
    RayHit hit;
    RayResult result = convex_raycast(&convex, from, delta, 1, &hit);
    assert_int_equal(result == RAY_STARTS_INSIDE, figure_point_distance(&figure, from) < 0);
    if (result == RAY_STARTS_INSIDE) continue;
    Vec end = vec_along(from, delta, result == RAY_HITS ? hit.fraction : 1);
    Figure travelled = {.count = 2, .points = {point_of(from), point_of(end)}};
    assert_between(figures_distance(&figure, &travelled), -1e-4, INFINITY);
    if (result == RAY_MISSES) continue;
    hits++;
    assert_near(figure_point_distance(&figure, end), 0, 1e-4);
    assert_near(figure_point_distance(&figure, vec_along(end, hit.normal, 0.5F)), 0.5, 1e-4);
  }
  assert_true(hits > TRIALS / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(gaps_match_brute_force_in_metres),
      TEST(gaps_match_brute_force_in_pixels),
      TEST(gaps_match_brute_force_for_unlike_sizes),
      TEST(gaps_match_brute_force_for_every_point_count),
      TEST(gaps_of_boxes_on_a_grid_match_the_closed_form),
      TEST(rays_stop_where_they_first_reach_the_surface),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
