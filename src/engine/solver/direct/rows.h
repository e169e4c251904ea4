// What each kind of row asks of the solver, in a substep of length h.
#pragma once

#include "engine/solver/direct/active_set.h"

// Held rows give a little, or a straight chain between two walls would need an infinite tension. Under the weight of
// its whole mechanism a row gives this share of g h^2, where h is the world's own substep. The give is damped, which
// would brake a fast swing, so a tree has less.
#define LOOP_GIVE 1e-3F
#define TREE_GIVE 1e-5F
#define HOLD_DAMPING 3.0F    // substeps of the world's own: the damping over the stiffness
#define LIMIT_PUSH_SPIN 4.0F // radians a second: the fastest that an angle is brought back within its limits
// In metres or radians a second: how much a motor gives as its impulse changes by its bound. Without it, a motor that
// disagrees with a limit asks for an impulse whose rounding swamps the velocities.
#define MOTOR_GIVE 1e-3F
#define LEAST_DAMPING 1e-6F

typedef struct {
  JointFrames frames;
  Lanes arms[2][DIM];
  Lanes unit_tensions[2][2]; // of each link, for a force and for a torque
  Lanes total_force[DIM], total_torque[SPIN_SIZE], sum_of_forces, sum_of_torques; // the last two are of their sizes
  Lanes length, tension; // of a rod. The second is its stiffness across itself, times the substep squared
  Lanes low, high, motor_speed, motor_bound, rest, winch_rate, omega, damping, cone, friction_bound;
  Lanes spring_yields[DOF], spring_lower[DOF * (DOF - 1) / 2];
  Lanes spring_bias, implicitness; // the second is from 0 to 1
} DirectJoint;

typedef struct {
  Lanes projected_energy; // that the last rigid pass took out
  Lanes needed_rate;      // substeps a second
  Lanes mass, inertia;    // of the whole mechanism, roughly
  bool has_pseudo;        // some link has a pseudo velocity
} Summary;

typedef struct {
  System system;
  DirectJoint *joints;
  Summary *summary;
  const Solver *solver;
} Mechanisms;

#define FOR_ROWS_OF(k, shape) for (int32_t k = (shape)->first_row; (k) < (shape)->first_row + (shape)->row_count; (k)++)

LANES_INLINE bool row_is_rigid(RowDef def) { return (def.kind == ROW_HOLD && !def.is_capped) || row_is_one_sided(def); }

// A row's coordinate, from its rest value. Spring rows are mixed so that their mass matrix is diagonal.
LANES_INLINE void pick_coordinate(const DirectJoint *joint, RowDef def, const JointGeometry *geometry,
                                  int springs_before, const Coordinates *const *springs, Coordinates *out) {
  coordinates_copy(out, &geometry->at[def.coordinate]);
  if (def.is_driven && def.kind <= ROW_SPRING) out->value -= joint->rest;
  for (int j = 0; def.kind == ROW_SPRING && j < springs_before; j++)
    coordinates_subtract(out, springs[j], joint->spring_lower[lower_index(springs_before, j)]);
}

LANES_INLINE void place_rows(const JointRows *rows, DirectJoint *joint) {
  JointGeometry geometry;
  joint_geometry(rows->shape.flags, &joint->frames, &rows->base->pose, &rows->tip->pose, &geometry);
  FOR_ENDS(end) FOR_AXES(i) joint->arms[end][i] = geometry.arms[end][i];
  joint->length = geometry.at[ALONG].value;
  joint_frames_follow(&joint->frames, geometry.at[TWIST].value);
  if (rows->shape.pin_rows) FOR_AXES(axis) coordinates_copy(&rows->rows[axis].coordinate, &geometry.at[axis]);
  const Coordinates *springs[DOF], *mixers[DOF];
  Coordinates sines[DOF];
  int count = 0;
  for (int i = rows->shape.pin_rows; i < rows->shape.row_count; i++) {
    RowDef def = rows->forms[i].def;
    pick_coordinate(joint, def, &geometry, count, def.coordinate < DIM ? mixers : springs, &rows->rows[i].coordinate);
    if (def.kind != ROW_SPRING) continue;
    springs[count] = &rows->rows[i].coordinate;
    // A rotation vector jumps at half a turn. Its square does not, but what it is mixed into must have its sine
    // instead.
    RowDef mixed = {ROW_SPRING, (uint8_t)mixed_coordinate(def.coordinate)};
    if (mixed.coordinate != def.coordinate) pick_coordinate(joint, mixed, &geometry, count, mixers, &sines[count]);
    mixers[count] = mixed.coordinate != def.coordinate ? &sines[count] : springs[count];
    count++;
  }
}

// The most that a curvature has changed, and the most that one is.
typedef struct {
  Lanes change, size;
} Settling;

// A coordinate's mean rate over the substep. A turn of a moves an anchor along a chord, 2 sin(a / 2), and an axis by
// 2 tan(a / 2) of its mean. With the arc instead, anchors would trail each other, and the tension would drive a swing.
LANES_INLINE Lanes midway_rate(const JointRows *joint, RowView view, const JointGeometry *midway, int coordinate) {
  Velocities base = joint->base->midway_velocity, tip = joint->tip->midway_velocity;
  if (view.is_pin || coordinate < DIM) {
    float base_share = !view.is_pin && rig_has_base_axes(joint->shape.flags) ? 2 : -1;
    FOR_SPINS(i) base.angular[i] *= 1.0F + base_share * joint->base->arc_excess;
    FOR_SPINS(i) tip.angular[i] *= 1.0F - joint->tip->arc_excess;
  }
  return rate_along(&midway->at[coordinate].jacobian, view.axis, &base, &tip);
}

LANES_INLINE void set_curvature(Row *row, Lanes curvature, Lanes unit, Mask lanes, Settling *settling) {
  settling->change = lanes_max(settling->change, lanes_abs(curvature - row->curvature) * unit);
  settling->size = lanes_max(settling->size, lanes_abs(curvature) * unit);
  row->curvature = choose(lanes, curvature, row->curvature);
}

// Bodies move in straight lines, so a coordinate changes by h (J v + curvature). The rate in the pose halfway through
// the substep gives that to third order. Meeting it with impulses along the starting J is the SHAKE method, which keeps
// energy.
LANES_INLINE void update_curvature(const JointRows *joint, RowView view, const JointGeometry *midway, Mask lanes,
                                   float per_meter, Settling *settling) {
  if (view.def.kind == ROW_SPRING || view.def.kind == ROW_DAMPER) return;
  Lanes curvature = midway_rate(joint, view, midway, view.def.coordinate) - row_rate(joint, view);
  Lanes unit = splat(view.def.coordinate < DIM ? per_meter : 1);
  set_curvature(view.row, curvature, view.is_pin ? unit : only(view.row->is_active, unit), lanes, settling);
}

// An implicit spring pulls by its length at the end of the substep. Without the curvature, a link that turns would
// stretch a stiff one with no work done. The rates are mixed as the rows are.
static void update_spring_curvatures(const JointRows *rows, const DirectJoint *joint, const JointGeometry *midway,
                                     Mask lanes, float per_meter, Settling *settling) {
  Lanes rates[DOF];
  int count = 0;
  for (int i = rows->shape.pin_rows; i < rows->shape.row_count; i++) {
    RowView view = any_row(rows, i);
    if (view.def.kind != ROW_SPRING) continue;
    Lanes rate = midway_rate(rows, view, midway, mixed_coordinate(view.def.coordinate));
    for (int j = 0; j < count; j++) rate -= joint->spring_lower[lower_index(count, j)] * rates[j];
    rates[count++] = rate;
    if (view.def.coordinate < DIM)
      set_curvature(view.row, joint->implicitness * (rate - row_rate(rows, view)), splat(per_meter), lanes, settling);
  }
}

// A spring's impulse is -m (w^2 h C + g rate). It is explicit, with g = 2 z w h, while the substep resolves the fastest
// swing that its bodies' springs could have together. Past that g rises to (w h)^2, which is implicit Euler.
static void soften_springs(const Mechanisms *all, int32_t index) {
  const System *system = &all->system;
  const PatternJoint *shape = &system->pattern->joints[index];
  DirectJoint *joint = &all->joints[index];
  float h = all->solver->substep;
  Lanes fastest = joint->omega * joint->omega * (float)shape->degree;
  if (shape->flags & (RIG_RADIAL | RIG_SOFT_PIN)) {
    // With nothing held, a row's yield shows how much faster it swings in this pose than in the one that it was weighed
    // in.
    Lanes most = splat(1);
    for (int i = 0; i < (shape->flags & RIG_RADIAL ? 1 : shape->row_count); i++)
      most = lanes_max(most, system->rows[shape->first_row + i].yield / joint->spring_yields[i]);
    fastest *= most;
  }
  Lanes swing = joint->omega * h, unresolved = fastest * square(h / RESOLVED_SWING) - 1.0F;
  joint->implicitness = lanes_max(lanes_min(unresolved, splat(1)), splat(0));
  Lanes damping = lanes_max(2.0F * joint->damping * swing,
                            lanes_max(joint->implicitness * swing * swing, LEAST_DAMPING * swing + 1e-20F));
  joint->spring_bias = joint->omega * swing / damping;
  int count = 0;
  FOR_ROWS_OF(k, shape) {
    if (system->pattern->rows[k].def.kind == ROW_SPRING)
      system->rows[k].compliance = lanes_min(joint->spring_yields[count++] / damping, splat(1e30F));
  }
  // More substeps are of no use to a spring that has that much damping anyway, or that swings too fast to see.
  Lanes rate = lanes_min(lanes_sqrt(fastest) / RESOLVED_SWING, joint->omega / (2.0F * joint->damping + LEAST_DAMPING));
  Summary *summary = all->summary;
  summary->needed_rate =
      lanes_max(summary->needed_rate, only(less(joint->omega * all->solver->least_substep, splat(UNSEEN_SWING)), rate));
}

// A rod's tension resists swinging by T / L. What its ends' mass cannot take explicitly, a damper takes implicitly.
LANES_INLINE void set_damper(const System *system, int32_t k, Lanes tension, Mask lanes) {
  Row *row = &system->rows[k];
  Lanes damping = tension - lanes_inverse_or_zero(row->yield);
  Mask is_needed = less(splat(1e-30F), damping) & positive(row->yield);
  row->compliance = choose(lanes, 1.0F / choose(is_needed, damping, splat(1)), row->compliance);
  row->is_active = (lanes & is_needed) | (~lanes & row->is_active);
}

// Splits a bound on the length of a vector of impulses between its rows. This is one round of the projection
// p = limit(p - m excess), whose fixed point is against the slip.
static void share_cap(const JointRows *joint, Lanes cap, int count) {
  int first = joint->shape.row_count - count;
  Lanes wanted[3], yield = splat(0), squared = splat(0);
  for (int i = 0; i < count; i++) yield += joint->rows[first + i].yield + joint->rows[first + i].compliance;
  Lanes per_cap = lanes_inverse_or_zero(cap), mass = (float)count * lanes_inverse_or_zero(yield);
  for (int i = 0; i < count; i++) {
    RowView view = any_row(joint, first + i);
    Lanes impulse = view.row->impulse - mass * row_excess(view, row_rate(joint, view));
    wanted[i] = lanes_within(impulse * per_cap, splat(1e15F));
    squared += wanted[i] * wanted[i];
  }
  Lanes spare = lanes_max(1.0F - squared, splat(0)), scale = 1.0F / lanes_max(squared, splat(1));
  for (int i = 0; i < count; i++) {
    Row *row = &joint->rows[first + i];
    row->bound = cap * lanes_sqrt(spare + wanted[i] * wanted[i] * scale);
    row->side = sign_of(wanted[i]);
  }
}

// Across a gap a limit allows just the speed that closes it. Past the limit it asks for `bias` times the error.
LANES_INLINE Lanes allowed_closing(const Solver *solver, RowDef def, Lanes room, float bias) {
  Lanes pushed = lanes_max(room * bias, splat(def.coordinate < DIM ? -FLT_MAX : -LIMIT_PUSH_SPIN));
  return choose(positive(room), room * solver->inverse_substep, pushed);
}

LANES_INLINE Lanes motor_target(const Solver *solver, const DirectJoint *joint, const Row *row, bool has_limits) {
  if (!has_limits) return joint->motor_speed;
  // It eases off at a limit, and so does not strain the joint with all its force.
  Lanes least = lanes_min(joint->low - row->coordinate.value, splat(0)) * solver->inverse_substep;
  Lanes most = lanes_max(joint->high - row->coordinate.value, splat(0)) * solver->inverse_substep;
  return lanes_min(lanes_max(joint->motor_speed, least), most);
}

// The biased pass corrects errors and runs the springs. The other leaves springs as they are, and
// asks held rows for no rate at all. Compliance acts on the change from the last impulse wherever it must not let the
// joint creep.
LANES_INLINE void set_target(const JointRows *rows, RowView view, const Solver *solver, const DirectJoint *joint,
                             bool is_biased, float bias) {
  Row *row = view.row;
  RowDef def = view.def;
  Lanes value = row->coordinate.value;
  row->reference = is_biased && def.kind != ROW_MOTOR && def.kind != ROW_FRICTION ? splat(0) : row->impulse;
  switch ((RowKind)def.kind) {
  case ROW_HOLD: row->low = joint->winch_rate - bias * value; break;
  case ROW_SPRING: row->low = -joint->spring_bias * value; break;
  case ROW_MOTOR: row->low = motor_target(solver, joint, row, def.is_driven && rows->shape.flags & RIG_LIMITS); break;
  case ROW_DAMPER:
  case ROW_FRICTION: row->low = splat(0); break;
  case ROW_LIMIT:
    row->low = -allowed_closing(solver, def, value - joint->low, bias);
    row->high = joint->winch_rate + allowed_closing(solver, def, joint->high - value, bias);
    break;
  case ROW_CONE:
    row->low = splat(-FLT_MAX);
    row->high = allowed_closing(solver, def, joint->cone - value, bias);
    break;
  }
  if (!is_biased && (def.kind == ROW_SPRING || def.kind == ROW_DAMPER)) row->low = row_rate(rows, view);
}

LANES_INLINE void shift_target(RowView view, Lanes change) {
  view.row->low += change;
  if (row_is_one_sided(view.def)) view.row->high += change;
}
