// Faults that no script can cause, and that the audit must find. It is built for each dimension.
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/part.h"
#include "engine/state/audit.h"
#include "support.h"

DEFINE_TEST(a_rotation_that_is_not_of_unit_length_is_found) {
  World *world = test_world(1);
  BodyDef def = body_def_default();
  PartDef part = part_def_default();
  Id body = body_create(world, &def, vec_all(0), random_angle(), true);
  part_create(world, body, 0, &part);
  mass_changed(world, body);
  assert_null(world_audit(world));

  float numbers[sizeof(Rot) / sizeof(float)];
  memcpy(numbers, &state_at(world, body)->rotation, sizeof numbers);
  for (int i = 0; i < COUNT_OF(numbers); i++) numbers[i] *= 1.001F;
  memcpy(&state_at(world, body)->rotation, numbers, sizeof numbers);
  assert_string_equal(world_audit(world), "rot_is_unit(state->rotation)");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_rotation_that_is_not_of_unit_length_is_found)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
