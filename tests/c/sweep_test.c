#include "engine/dynamics/queries/sweep.h"
#include "figure.h"

#define TRIALS trials(400)
enum { SAMPLES = 200 };

#define TOLERANCE 1e-3F

static Path random_path(const Hull *hull, Vec from, float most_turn) {
  Angle angle = random_angle();
  Vec shift = vec_sub(random_vec(2), from), local_center = random_vec(0.3);
  Convex convex = convex_of(hull_heap(), hull, FRAME_IDENTITY);
  return (Path){.hull = hull,
                .start = {from, rot_of(angle), angle},
                .local_center = local_center,
                .shift = vec_scale(shift, 1.5F),
                .turn = (Spin)random_in(-most_turn, most_turn),
                .reach = convex_reach(&convex, local_center)};
}

static Gap gap_at(const Path paths[2], float time) {
  Convex a = path_convex(hull_heap(), &paths[0], time), b = path_convex(hull_heap(), &paths[1], time);
  return convex_gap(&a, &b);
}

static void check_sweeps(float most_turn) {
  Hull hulls[2] = {0};
  int hits = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    Path paths[2];
    for (int side = 0; side < 2; side++) {
      random_hull(&hulls[side], (float)random_in(0.1, 1));
      paths[side] = random_path(&hulls[side], vec_xy(side ? 3 : -3, (float)random_in(-2, 2)), most_turn);
    }
    Sweep sweep = {.tolerance = TOLERANCE, .gap = gap_at(paths, 0)};
    bool meets = sweep_paths(hull_heap(), &paths[0], &paths[1], &sweep);
    float clear_until = meets ? sweep.time : 1;
    for (int i = 0; i <= SAMPLES; i++)
      assert_between(gap_at(paths, clear_until * (float)i / SAMPLES).distance, -TOLERANCE, INFINITY);
    if (!meets) continue;
    hits++;
    assert_between(sweep.time, 0, 1);
    assert_between(gap_at(paths, sweep.time).distance, -1e-5, most_turn > 0 ? NEAR : TOLERANCE);
  }
  assert_in_range(hits, TRIALS / 10, TRIALS * 9 / 10);
}

DEFINE_TEST(straight_sweeps_stop_at_the_first_touch) { check_sweeps(0); }
DEFINE_TEST(turning_sweeps_stop_at_the_first_touch) { check_sweeps(1); }

DEFINE_TEST(a_bead_meets_a_thin_wall_at_any_speed) {
  Hull bead = hull_of_ball(vec_all(0), 0.01F), wall = {0};
  set_hull(&wall, (Vec[]){vec_xy(1, -1), vec_xy(1, 1)}, 2, 0);
  Pose start = {.rotation = FRAME_IDENTITY.rotation};
  for (int power = 0; power < 14; power++) {
    float travel = (float)(1 << power);
    Path paths[2] = {path_straight(&bead, start, vec_all(0), vec_xy(travel, 0)),
                     path_straight(&wall, start, vec_all(0), vec_all(0))};
    Sweep sweep = {.tolerance = TOLERANCE, .gap = gap_at(paths, 0)};
    assert_true(sweep_paths(hull_heap(), &paths[0], &paths[1], &sweep));
    assert_near(sweep.time * travel, 1 - bead.radius, TOLERANCE);
    assert_near(sweep.gap.normal.x, 1, 1e-6);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(straight_sweeps_stop_at_the_first_touch),
      TEST(turning_sweeps_stop_at_the_first_touch),
      TEST(a_bead_meets_a_thin_wall_at_any_speed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
