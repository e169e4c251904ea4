// A 3D joint's six coordinates in the iterative solver: their errors C, speeds J v and matrix K. See joints.c.
#pragma once

#include "engine/math/3d/swing_twist.h"
#include "engine/solver/joints/joint_drive.h"
#include "engine/solver/kernels/3d/rows.h"

#define MIN_PIVOT 2e-6F // of a coordinate's diagonal entry in K; any less is rounding

// A row is "plain" if it has only ball and target joints with three coordinates along the world's axes. Those are
// solved by shorter code, which gives the same bits.
#define FOR_COORDINATES(k, is_plain) _Pragma("GCC unroll 6") for (int k = 0; (k) < COORDINATES - 3 * (is_plain); (k)++)

LANES_INLINE bool row_is_plain(const JointRow *row) { return !(row->any_flags & (JOINT_ON_LINE | JOINT_ANGULAR)); }
LANES_INLINE int entry(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

LANES_INLINE Mask is_held(const JointRow *row, int k) {
  if (k >= TWIST) return has_bits(row->flags, k == TWIST ? JOINT_HOLDS_TWIST : JOINT_HOLDS_SWING);
  return ~has_bits(row->flags, k == ALONG ? JOINT_ON_LINE : JOINT_RADIAL);
}

LANES_INLINE Vecs torque_of(const JointRow *row, const Lanes *impulses) {
  return bases_apply(&row->turn, vecs_at(impulses + TWIST));
}

LANES_INLINE Wrench joint_wrench(const JointRow *row, const Lanes *impulses, bool is_plain) {
  Vecs linear = is_plain ? vecs_at(impulses) : bases_apply(&row->line, vecs_at(impulses));
  Wrench wrench = {linear, vecs_cross(row->base_arm, linear), vecs_cross(row->tip_arm, linear)};
  if (is_plain) return wrench;
  Vecs torque = torque_of(row, impulses);
  return (Wrench){linear, vecs_add(wrench.on_a, torque), vecs_add(wrench.on_b, torque)};
}

LANES_INLINE void read_speeds(const JointRow *row, const Motions *base, const Motions *tip, Lanes *speeds,
                              bool is_plain) {
  Vecs linear = relative_motion(base, row->base_arm, tip, row->tip_arm);
  set_three(speeds, is_plain ? linear : bases_undo(&row->line, linear));
  if (!is_plain) set_three(speeds + TWIST, bases_undo(&row->turn, vecs_sub(tip->angular, base->angular)));
}

// Gauss-Jordan elimination of one coordinate, where it is held (Goodnight's sweep operator).
LANES_INLINE void sweep(Lanes *matrix, int k, Mask held, Lanes least, bool is_plain) {
  Lanes inverse = only(held, lanes_inverse_or_zero(lanes_max(matrix[entry(k, k)], least))), scaled[COORDINATES];
  FOR_COORDINATES(i, is_plain) scaled[i] = matrix[entry(i, k)] * inverse;
  FOR_COORDINATES(i, is_plain) {
    FOR_COORDINATES(j, is_plain) {
      if (i != k && j != k && j <= i) matrix[entry(i, j)] -= scaled[i] * matrix[entry(j, k)];
    }
  }
  FOR_COORDINATES(i, is_plain) matrix[entry(i, k)] = choose(held, i == k ? -inverse : scaled[i], matrix[entry(i, k)]);
}

LANES_INLINE void compute_joint_masses(JointRow *row, bool is_plain) {
  Vecs levers[COORDINATES][2];
  Lanes *matrix = row->swept, least[COORDINATES];
  FOR_COORDINATES(i, is_plain) {
    Vecs axis = is_plain ? world_axis(i) : i < TWIST ? row->line.axes[i] : row->turn.axes[i - TWIST];
    levers[i][0] = i < TWIST ? vecs_cross(row->base_arm, axis) : axis;
    levers[i][1] = i < TWIST ? vecs_cross(row->tip_arm, axis) : axis;
    Vecs base = tensors_times(&row->base.inertia, levers[i][0]), tip = tensors_times(&row->tip.inertia, levers[i][1]);
    FOR_COORDINATES(j, is_plain) {
      if (j <= i) matrix[entry(i, j)] = vecs_dot(levers[j][0], base) + vecs_dot(levers[j][1], tip);
    }
    if (i < TWIST) matrix[entry(i, i)] += row->base.mass + row->tip.mass;
    least[i] = MIN_PIVOT * matrix[entry(i, i)];
  }
  FOR_COORDINATES(k, is_plain) sweep(matrix, k, is_plain ? every_lane() : is_held(row, k), least[k], is_plain);
  if (is_plain) return;
  FOR_COORDINATES(k, false)
  matrix[entry(k, k)] = choose(is_held(row, k), matrix[entry(k, k)], lanes_max(matrix[entry(k, k)], least[k]));
  row->drive.mass = lanes_inverse_or_zero(
      choose(has_bits(row->flags, JOINT_ON_LINE), matrix[entry(ALONG, ALONG)], matrix[entry(TWIST, TWIST)]));
}

LANES_INLINE void build_linear_axes(JointRow *row, Vecs between, Vecs apart, Quads line_axes) {
  Mask on_line = has_bits(row->flags, JOINT_ON_LINE);
  Bases line = bases_of(line_axes);
  Lanes inverse_length = lanes_inverse_or_zero(vecs_length(apart));
  line.axes[0] = vecs_choose(has_bits(row->flags, JOINT_RADIAL) & positive(inverse_length),
                             vecs_scale(apart, inverse_length), line.axes[0]);
  for (int k = 0; k < 3; k++) row->line.axes[k] = vecs_choose(on_line, line.axes[k], world_axis(k));
  row->base_arm = vecs_choose(on_line, vecs_add(between, row->tip_arm), row->base_arm);
  set_three(row->errors, bases_undo(&row->line, apart));
}

LANES_INLINE void build_angular_axes(JointRow *row, Quads base_axes, Quads tip_axes) {
  SwingTwist found = swing_twist_of(base_axes, tip_axes, row->twist);
  row->twist = only(has_bits(row->flags, JOINT_ANGULAR), found.twist);
  row->swing = found.swing;
  row->swing_axis[0] = found.swing_axis[0];
  row->swing_axis[1] = found.swing_axis[1];
  set_three(row->errors + TWIST,
            (Vecs){found.twist, found.swing * found.swing_axis[0], found.swing * found.swing_axis[1]});
  row->turn = bases_of(base_axes);
  // A spin changes the twist by its part along the line midway between the two axes.
  Lanes stretch = 1.0F / lanes_max(1.0F + found.axis.x, splat(0.1F));
  row->skew = vecs_scale(vecs_add(found.axis, world_axis(0)), stretch);
  row->skew.x = splat(1);
  row->turn.axes[0] = bases_apply(&row->turn, row->skew);
}

// Finds C, J and K for the bodies' present poses, or for the start of the step if `solver` is NULL.
LANES_INLINE void build_joint(JointRow *row, const Solver *solver, bool is_plain) {
  Quads base_turn = {splat(0), splat(0), splat(0), splat(1)}, tip_turn = base_turn;
  Vecs between = row->start_between;
  row->base_arm = row->start_base_arm;
  row->tip_arm = row->start_tip_arm;
  if (solver) {
    base_turn = gather(solver->turns, &row->base.slots);
    tip_turn = gather(solver->turns, &row->tip.slots);
    between = vecs_add(
        between, vecs_sub(gather_vecs(solver->moves, &row->tip.slots), gather_vecs(solver->moves, &row->base.slots)));
    row->base_arm = vecs_rotate(base_turn, row->base_arm);
    row->tip_arm = vecs_rotate(tip_turn, row->tip_arm);
  }
  Vecs apart = vecs_add(between, vecs_sub(row->tip_arm, row->base_arm));
  if (is_plain) {
    set_three(row->errors, apart);
  } else {
    build_linear_axes(row, between, apart, rotations_product(base_turn, row->start_line_axes));
    build_angular_axes(row, rotations_product(base_turn, row->start_base_axes),
                       rotations_product(tip_turn, row->start_tip_axes));
    row->drive.value = choose(has_bits(row->flags, JOINT_ON_LINE), row->errors[ALONG], row->errors[TWIST]);
  }
  compute_joint_masses(row, is_plain);
}

// A torque in the base's axes as impulses on the three angles.
LANES_INLINE Vecs torque_by_angles(const JointRow *row, Vecs torque) {
  return (Vecs){torque.x, torque.y - row->skew.y * torque.x, torque.z - row->skew.z * torque.x};
}

// The sum of the joint's impulses on each coordinate.
LANES_INLINE void sum_impulses(const JointRow *row, Lanes *impulses, bool is_plain) {
  FOR_COORDINATES(k, is_plain) impulses[k] = row->held[k];
  if (is_plain) return;
  Mask on_line = has_bits(row->flags, JOINT_ON_LINE), motor_turns = has_bits(row->flags, JOINT_MOTOR_TURNS);
  Lanes driven = spring_and_limit_impulse(row), motor = motor_impulse(row);
  Vecs friction = torque_by_angles(row, row->friction_impulse);
  impulses[ALONG] += only(on_line, driven) + only(~motor_turns, motor);
  impulses[TWIST] += (only(~on_line, driven) + only(motor_turns, motor)) + friction.x;
  impulses[SWING] += (row->swing_impulses[0] - row->cone_impulse * row->swing_axis[0]) + friction.y;
  impulses[SWING + 1] += (row->swing_impulses[1] - row->cone_impulse * row->swing_axis[1]) + friction.z;
}
