#include "figure.h"

// A manifold read where it was made, with the sides in its own order.
typedef struct {
  WorldManifold touch;
  Figure a, b;
  Vec center_a, center_b;
} Collision;

static ContactSide contact_side_of(const Hull *hull, Id body, Vec origin, Angle angle) {
  return (ContactSide){.convex = convex_of(hull_heap(), hull, (Frame){origin, rot_of(angle)}),
                       .body = body,
                       .local_center = hull->center,
                       .angle = angle};
}

static Pose pose_of(const ContactSide *contact_side) {
  return (Pose){frame_apply(contact_side->convex.frame, contact_side->local_center),
                contact_side->convex.frame.rotation, contact_side->angle};
}

static Collision collide(const ContactSide *first, const ContactSide *second) {
  Manifold manifold = {0};
  manifold_make(&manifold, first, second, 1, FLT_MAX, false);
  const ContactSide *a = manifold.body_a == first->body ? first : second, *b = a == first ? second : first;
  assert_int_equal(manifold.body_b, b->body);
  return (Collision){manifold_read(&manifold, pose_of(a), pose_of(b)), figure_of(&a->convex), figure_of(&b->convex),
                     pose_of(a).center, pose_of(b).center};
}

// Moves `b` along the shortest way to or from `a`, until they are that far apart.
static void bring_to(const ContactSide *a, ContactSide *b, float distance) {
  Gap gap = convex_gap(&a->convex, &b->convex);
  b->convex.frame.origin = vec_along(b->convex.frame.origin, gap.normal, distance - gap.distance);
}

DEFINE_TEST(points_lie_on_both_shapes_and_include_the_deepest) {
  Hull hulls[2] = {0};
  int pairs = 0;
  for (int trial = 0; trial < trials(3000); trial++) {
    random_hull(&hulls[0], 1);
    random_hull(&hulls[1], 1);
    ContactSide first = contact_side_of(&hulls[0], 1, vec_all(0), random_angle());
    Vec place = random_vec(2);
    ContactSide second = contact_side_of(&hulls[1], 2, place, random_angle());
    bring_to(&first, &second, (float)random_in(-SLOP, NEAR));
    Collision met = collide(&first, &second);
    Vec normal = met.touch.normal;
    double distance = figures_distance(&met.a, &met.b), least = INFINITY;
    for (int i = 0; i < met.touch.count; i++) {
      Vec on_a = vec_add(met.center_a, met.touch.points[i].arm_a),
          on_b = vec_add(met.center_b, met.touch.points[i].arm_b);
      assert_near(figure_outline_distance(&met.a, point_of(vec_along(on_a, normal, -(float)met.a.radius))), 0, SLOP);
      assert_near(figure_outline_distance(&met.b, point_of(vec_along(on_b, normal, (float)met.b.radius))), 0, 1e-4);
      assert_near(vec_distance(vec_along(on_a, normal, met.touch.points[i].gap), on_b), 0, 1e-4);
      least = fmin(least, met.touch.points[i].gap);
    }
    assert_near(least, distance, SLOP);
    assert_near(vec_length(normal), 1, 1e-5);
    pairs += met.touch.count == 2;
  }
  assert_true(pairs > trials(300));
}

static void set_box(Hull *hull, float x, float y) {
  set_hull(hull, (Vec[]){vec_xy(-x, -y), vec_xy(x, -y), vec_xy(x, y), vec_xy(-x, y)}, 4, 0);
}

DEFINE_TEST(stacked_boxes_touch_at_the_ends_of_what_they_share) {
  Hull hulls[2] = {0};
  for (int trial = 0; trial < trials(500); trial++) {
    float below = (float)random_in(0.2, 2), above = (float)random_in(0.2, 2), gap = (float)random_in(-SLOP, NEAR);
    float shift = (float)random_in(-0.9, 0.9) * (below + above);
    Angle angle = random_angle();
    set_box(&hulls[0], below, 0.5F);
    set_box(&hulls[1], above, 0.5F);
    ContactSide first = contact_side_of(&hulls[0], 1, vec_all(0), angle);
    ContactSide second = contact_side_of(&hulls[1], 2, rot_apply(rot_of(angle), vec_xy(shift, 1 + gap)), angle);
    Collision met = collide(&first, &second);
    assert_int_equal(met.touch.count, 2);
    float along[2];
    for (int i = 0; i < 2; i++) {
      along[i] = rot_undo(rot_of(angle), vec_add(met.center_a, met.touch.points[i].arm_a)).x;
      assert_near(met.touch.points[i].gap, gap, 1e-5);
    }
    assert_near(min_of(along[0], along[1]), max_of(-below, shift - above), 1e-5);
    assert_near(max_of(along[0], along[1]), min_of(below, shift + above), 1e-5);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(points_lie_on_both_shapes_and_include_the_deepest),
      TEST(stacked_boxes_touch_at_the_ends_of_what_they_share),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
