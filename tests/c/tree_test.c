// The R-tree against a scan of every box.
#include "engine/solver/kernel_sets.h"
#include "support.h"

enum { ITEMS = 1200, ROUNDS = 40 };

static TreeScratch tree_scratch;
static Tree tree;
static Ids found;
static Box boxes[ITEMS + 1];
static bool present[ITEMS + 1];

static Box random_box(void) {
  Vec middle = random_vec(50), half = vec_abs(random_vec(random_int(0, 30) ? 1.5 : 20));
  // Equal boxes are the hard case for a split.
  if (random_int(0, 20) == 0) return box_grown(box_at(vec_all(7)), 1);
  return (Box){vec_sub(middle, half), vec_add(middle, half)};
}

static void edit(int percent_removed) {
  Id item = random_int(1, ITEMS);
  if (random_int(0, 99) < percent_removed) {
    tree_remove(&tree_scratch, &tree, item);
    present[item] = false;
    return;
  }
  boxes[item] = present[item] && random_int(0, 1) ? box_moved(boxes[item], random_vec(1)) : random_box();
  present[item] = true;
  tree_place(&tree_scratch, &tree, item, boxes[item]);
}

static void rebuild_with_newcomers(void) {
  for (Id item = 1; item <= ITEMS; item++) {
    if (present[item] || random_int(0, 3)) continue;
    boxes[item] = random_box();
    present[item] = true;
    array_push(&test_memory, tree_scratch.items, (TreeItem){box_middle(boxes[item]), item, boxes[item]});
  }
  tree_rebuild(&tree_scratch, &tree);
}

static void check_collect(Box box) {
  int times[ITEMS + 1] = {0}, count = 0;
  found.count = 0;
  // Every other search narrows the focus, which the ones after it may lie inside or outside.
  static int searches;
  if (searches++ % 2) tree_focus(&tree, box);
  assert_true(tree_collect(&tree_scratch, &tree, box, &found));
  for (int32_t i = 0; i < found.count; i++) times[found.at[i]]++;
  for (Id item = 1; item <= ITEMS; item++) {
    Box other = boxes[item];
    bool overlaps =
        other.min.x <= box.max.x && box.min.x <= other.max.x && other.min.y <= box.max.y && box.min.y <= other.max.y;
    assert_int_equal(times[item], present[item] && overlaps);
    assert_int_equal(tree_has(&tree, item), present[item]);
    count += present[item];
  }
  assert_int_equal(tree.count, count);
}

typedef struct {
  Box box;
  Vec delta;
  bool stops;
  int times[ITEMS + 1];
} Cast;

// When the cast reaches an item grown by `margin`, or infinity.
static double reached_at(const Cast *cast, Id item, double margin) {
  double enters = 0, leaves = 1;
  for (int axis = 0; axis < DIM; axis++) {
    double low = (double)boxes[item].min.raw[axis] - cast->box.max.raw[axis] - margin,
           high = (double)boxes[item].max.raw[axis] - cast->box.min.raw[axis] + margin, delta = cast->delta.raw[axis];
    if (low > high || (delta == 0 && (low > 0 || high < 0))) return INFINITY;
    if (delta == 0) continue;
    enters = fmax(enters, fmin(low / delta, high / delta));
    leaves = fmin(leaves, fmax(low / delta, high / delta));
  }
  return enters <= leaves ? enters : INFINITY;
}

static float visit(void *context, Id item, float limit) {
  Cast *cast = context;
  cast->times[item]++;
  return cast->stops ? min_of(limit, (float)reached_at(cast, item, 0)) : limit;
}

static void check_cast(bool stops) {
  Cast cast = {.stops = stops};
  cast.box = random_int(0, 1) ? box_at(random_vec(50)) : random_box();
  cast.delta = random_vec(60);
  if (random_int(0, 3) == 0) cast.delta.raw[random_int(0, 1)] = 0;
  float limit = tree_cast(&tree_scratch, &tree, cast.box, cast.delta, 1, visit, &cast);
  double nearest = 1;
  for (Id item = 1; item <= ITEMS; item++) {
    bool must = present[item] && !stops && isfinite(reached_at(&cast, item, -1e-3));
    bool may = present[item] && isfinite(reached_at(&cast, item, 1e-2));
    assert_in_range(cast.times[item], must, may);
    if (present[item] && stops) nearest = fmin(nearest, reached_at(&cast, item, 0));
  }
  assert_near(limit, nearest, 1e-5);
}

static void check_all(void) {
  check_collect(box_grown(box_at(vec_all(0)), 1000));
  for (int query = 0; query < 4; query++) {
    check_collect(random_box());
    check_cast(query % 2);
  }
}

static void check_under_edits(Simd simd) {
  if (simd > cpu_simd()) skip();
  tree_scratch = (TreeScratch){.memory = &test_memory, .kernels = &kernels_for(simd)->tree};
  tree = (Tree){0};
  found = (Ids){0};
  memset(present, 0, sizeof present);
  check_all();
  for (int round = 0; round < trials(ROUNDS); round++) {
    // It grows and shrinks by turns.
    for (int i = 0; i < 400; i++) edit(round / 10 % 2 ? 95 : 15);
    if (round % 13 == 12) rebuild_with_newcomers();
    check_all();
  }
  for (Id item = 1; item <= ITEMS; item++) {
    tree_remove(&tree_scratch, &tree, item);
    present[item] = false;
  }
  check_all();
}

DEFINE_TEST(agrees_with_a_scan_on_the_baseline) { check_under_edits(SIMD_BASELINE); }
DEFINE_TEST(agrees_with_a_scan_on_avx2) { check_under_edits(SIMD_AVX2); }
DEFINE_TEST(agrees_with_a_scan_on_avx512) { check_under_edits(SIMD_AVX512); }

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(agrees_with_a_scan_on_the_baseline),
      TEST(agrees_with_a_scan_on_avx2),
      TEST(agrees_with_a_scan_on_avx512),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
