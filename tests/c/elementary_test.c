// The portable elementary functions against libm, and each instruction set against the plain one.
#include "engine/solver/kernel_sets.h"
#include "support.h"

#define TRIALS trials(20000)

#define assert_close(actual, expected, share) assert_near(actual, expected, (share)*fabs(expected))

static double apply(ToppleOp op, double a, double b) { return formula_apply(op, a, b, 0); }
static double of_any_size(double powers) { return pow(10, random_in(-powers, powers)); }

DEFINE_TEST(sine_and_cosine_match_libm) {
  for (int trial = 0; trial < TRIALS; trial++) {
    double x = (trial % 2 ? 1 : -1) * of_any_size(6);
    assert_near(apply(TOPPLE_OP_SIN, x, 0), sin(x), 1e-15);
    assert_near(apply(TOPPLE_OP_COS, x, 0), cos(x), 1e-15);
  }
}

DEFINE_TEST(an_angle_near_an_odd_multiple_of_pi_wraps_to_within_pi) {
  for (int trial = 0; trial < TRIALS; trial++) {
    float angle = (float)((2 * random_int(-200, 200) + 1) * PI + random_in(-1e-4, 1e-4));
    assert_true(fabsf(angle_wrap(angle)) <= PI_F);
    assert_near(remainder((double)angle - angle_wrap(angle), 2 * PI), 0, 2 * FLT_EPSILON * fabsf(angle));
  }
}

DEFINE_TEST(exp_log_and_pow_match_libm) {
  for (int trial = 0; trial < TRIALS; trial++) {
    double x = random_in(-700, 700), y = of_any_size(trial % 2 ? 310 : 0.5), base = of_any_size(3);
    double power = trial % 2 ? random_in(-10, 10) : random_int(-80, 80);
    assert_close(apply(TOPPLE_OP_EXP, x, 0), exp(x), 1e-15);
    if (isfinite(y)) assert_close(apply(TOPPLE_OP_LOG, y, 0), log(y), 1e-15);
    if (trial % 4 == 0) base = -base;
    assert_close(apply(TOPPLE_OP_POW, base, power), pow(base, power), 1e-12);
  }
}

DEFINE_TEST(atan_matches_libm_in_every_quadrant) {
  for (int trial = 0; trial < TRIALS; trial++) {
    double y = (trial & 1 ? 1 : -1) * of_any_size(3), x = (trial & 2 ? 1 : -1) * of_any_size(3);
    assert_close(apply(TOPPLE_OP_ATAN, y, x), atan2(y, x), 2e-15);
  }
}

static void check_edge(double actual, double expected) {
  if (isfinite(expected)) {
    assert_close(actual, expected, 1e-15);
  } else {
    assert_true(isnan(expected) ? isnan(actual) : actual == expected);
  }
}

DEFINE_TEST(zeros_and_infinities_match_libm) {
  static const double EDGES[] = {0, -0.0, 1, -1, 2, -2, INFINITY, -INFINITY};
  for (int i = 0; i < COUNT_OF(EDGES); i++) {
    double x = EDGES[i];
    check_edge(apply(TOPPLE_OP_EXP, x, 0), exp(x));
    check_edge(apply(TOPPLE_OP_LOG, x, 0), log(x));
    for (int k = 0; k < COUNT_OF(EDGES); k++) {
      check_edge(apply(TOPPLE_OP_ATAN, x, EDGES[k]), atan2(x, EDGES[k]));
      if (isfinite(EDGES[k])) check_edge(apply(TOPPLE_OP_POW, x, EDGES[k]), pow(x, EDGES[k]));
    }
  }
}

DEFINE_TEST(rotations_match_libm) {
  for (int trial = 0; trial < TRIALS; trial++) {
    double angle = random_angle(), wide = (float)random_in(-100, 100);
    assert_near(rot_of((Angle)angle).cos, cos(angle), 3e-7);
    assert_near(rot_of((Angle)angle).sin, sin(angle), 3e-7);
    assert_near(angle_wrap((Angle)wide), 0, PI + 1e-5);
    assert_near(remainder(angle_wrap((Angle)wide) - wide, 2 * PI), 0, 1e-5);
  }
}

DEFINE_TEST(every_instruction_set_gives_the_same_bits) {
  static Tile tiles[4];
  ToppleTerm terms[4] = {
      {TOPPLE_OP_INPUT, {0}}, {TOPPLE_OP_INPUT, {1}}, {TOPPLE_OP_INPUT, {2}}, {TOPPLE_OP_ADD, {0, 1, 2}}};
  for (Simd simd = SIMD_BASELINE; simd <= cpu_simd(); simd++) {
    for (ToppleOp op = TOPPLE_OP_ADD; op <= TOPPLE_OP_SELECT; op++) {
      for (int input = 0; input < 3; input++) {
        for (int i = 0; i < TILE_SIZE; i++) tiles[input].at[i] = random_in(-2, 10);
      }
      terms[3].op = op;
      kernels_for(simd)->formula(terms, COUNT_OF(terms), tiles);
      for (int i = 0; i < TILE_SIZE; i++) {
        double plain = formula_apply(op, tiles[0].at[i], tiles[1].at[i], tiles[2].at[i]);
        assert_true(isnan(plain) ? isnan(tiles[3].at[i]) : tiles[3].at[i] == plain);
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(sine_and_cosine_match_libm),
      TEST(an_angle_near_an_odd_multiple_of_pi_wraps_to_within_pi),
      TEST(exp_log_and_pow_match_libm),
      TEST(atan_matches_libm_in_every_quadrant),
      TEST(zeros_and_infinities_match_libm),
      TEST(rotations_match_libm),
      TEST(every_instruction_set_gives_the_same_bits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
