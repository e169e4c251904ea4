// One joint's Jacobian rows outside the kernels: for impacts, and for the effective mass of its springs.
#include "engine/dynamics/joints/joint.h"
#include "engine/dynamics/joints/joint_lanes.h"

#define MIN_SPRING_PIVOT 1e-7 // of a spring row's unconstrained inverse effective mass; any less is rounding

int joint_rows(const World *world, Id id, const Pose poses[2], RowDef *defs, Jacobian *jacobians, float *values) {
  const JointConstraint *constraint = &joint_at(world, id)->constraint;
  const BodyState *states = world->state.states.at;
  JointFrames frames = {0};
  Places bodies[2];
  joint_frames_load(constraint->flags, states, (const char *)constraint, &(Places){0}, &frames, bodies);
  Poses base = poses_of(&states[constraint->base], poses[0].center, poses[0].angle, poses[0].rotation);
  Poses tip = poses_of(&states[constraint->tip], poses[1].center, poses[1].angle, poses[1].rotation);
  JointGeometry geometry;
  joint_geometry(constraint->flags, &frames, &base, &tip, &geometry);
  int count = constraint_rows(constraint->flags, defs);
  _Static_assert(sizeof(Jacobian) == sizeof(Jacobians), "one lane is a float");
  for (int i = 0; i < count; i++) {
    memcpy(&jacobians[i], &geometry.at[defs[i].coordinate].jacobian, sizeof(Jacobian));
    values[i] = geometry.at[defs[i].coordinate].value;
  }
  return count;
}

static double row_coupling(const World *world, const JointConstraint *constraint, const Jacobian *first,
                           const Jacobian *second) {
  float inverse_mass =
      link_inverse_mass(body_at(world, constraint->base)) + link_inverse_mass(body_at(world, constraint->tip));
  double sum = (double)inverse_mass * vec_dot(first->linear, second->linear);
  for (int end = 0; end < 2; end++) {
    const BodyState *state = state_at(world, end ? constraint->tip : constraint->base);
    sum += spin_dot(first->angular[end], inertia_apply(state->inverse_inertia, state->rotation, second->angular[end]));
  }
  return sum;
}

// Factors J M^-1 J^T of the held rows and then the springs. The springs' block is then their inverse effective mass
// while the other rows hold.
void joint_compute_spring_mass(World *world, Id id) {
  JointConstraint *constraint = &joint_at(world, id)->constraint;
  const BodyState *const ends[2] = {state_at(world, constraint->base), state_at(world, constraint->tip)};
  RowDef defs[MAX_ROWS];
  Jacobian rows[MAX_ROWS];
  float values[MAX_ROWS];
  int count = joint_rows(world, id, (Pose[]){body_pose_at(ends[0], 1), body_pose_at(ends[1], 1)}, defs, rows, values);
  double lower[MAX_ROWS][MAX_ROWS] = {{0}}, pivots[MAX_ROWS] = {0};
  int held = 0;
  constraint->spring_mass = (SpringMass){0};
  for (int i = 0; i < count && defs[i].kind <= ROW_SPRING; i++) {
    // A body that hangs from a target lines up under it, and its whole mass then counts.
    if (constraint->flags & JOINT_TARGET) rows[i].angular[0] = rows[i].angular[1] = SPIN_ZERO;
    double alone = row_coupling(world, constraint, &rows[i], &rows[i]);
    pivots[i] = alone;
    for (int j = 0; j < i; j++) {
      double value = row_coupling(world, constraint, &rows[i], &rows[j]);
      for (int k = 0; k < j; k++) value -= lower[i][k] * lower[j][k] * pivots[k];
      lower[i][j] = pivots[j] > 0 ? value / pivots[j] : 0;
      pivots[i] -= lower[i][j] * value;
    }
    pivots[i] = fmax(pivots[i], MIN_SPRING_PIVOT * alone);
    held += defs[i].kind == ROW_HOLD;
    if (defs[i].kind == ROW_HOLD) continue;
    constraint->spring_mass.diagonal[i - held] = pivots[i] > FLT_MIN ? (float)pivots[i] : 1;
    for (int j = held; j < i; j++) constraint->spring_mass.lower[lower_index(i - held, j - held)] = (float)lower[i][j];
  }
}
