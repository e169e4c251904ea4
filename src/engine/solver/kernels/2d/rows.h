// The iterative solver's working data, rebuilt in each step. A "row" here is LANES constraints, one in each SIMD lane.
#pragma once

#include "engine/solver/joints/joint_drive_state.h"
#include "engine/solver/kernels/2d/kernels.h"

typedef struct {
  Lanes arm_a, arm_b; // each arm crossed with the normal
  Lanes mass, start_gap, gap, impulse;
} PointRow;

// The fields that every pass reads come first.
typedef struct {
  uint16_t has_pairs, has_extras;
  ContactBits bits;
  Side a, b;
  Vecs normal;
  PointRow points[2];
  Lanes coupling; // the speed that a unit impulse at one point gives the other
  // Both points lie on one tangent line, so one friction row serves them.
  Lanes tangent_arm_a, tangent_arm_b, tangent_mass, tangent_impulse, friction, total_impulse;
  Lanes surface_speed, rolling, rolling_impulse;
} ContactRow;

typedef struct {
  uint32_t any_flags;
  Ints flags;
  Side base, tip;
  Vecs start_base_arm, start_tip_arm, start_between;
  Lanes start_angle;
  Vecs base_arm, tip_arm, held_impulse;
  Lanes warm_correction_base, warm_correction_tip; // corrects the warm start for the arms' rotation
  Vecs total_force;
  Lanes total_torque;
  Drive drive;
} JointRow;

typedef struct {
  JointRow joint;
  Vecs error;
  Lanes mass_xx, mass_xy, mass_yy;
  Vecs coupling; // the pin's impulse for each unit of torque
} PinRow;

typedef struct {
  JointRow joint;
  Vecs start_axis, axis, warm_correction;
  Lanes angle, offset; // the errors in the two held coordinates
  Lanes along_base, along_tip, across_base, across_tip, across_mass, turn_mass, coupling;
} LineRow;
