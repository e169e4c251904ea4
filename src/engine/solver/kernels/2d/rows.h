// The solver's scratch form of a constraint: LANES of them side by side, made afresh each step.
#pragma once

#include "engine/solver/joints/drive.h"
#include "engine/solver/kernels/2d/kernels.h"

typedef struct {
  Lanes arm_a, arm_b; // each arm crossed with the normal
  Lanes mass, start_gap, gap, impulse;
} PointRow;

// The lines that every pass reads come first.
typedef struct {
  uint16_t has_pairs, has_extras;
  ContactBits bits;
  Side a, b;
  Vecs normal;
  PointRow points[2];
  Lanes coupling; // the speed that a unit impulse at one point gives the other
  // Both points lie on one tangent line, so one friction row serves them.
  Lanes rub_arm_a, rub_arm_b, rub_mass, rub_impulse, friction, total_impulse;
  Lanes surface_speed, rolling, rolling_impulse;
} ContactRow;

typedef struct {
  uint32_t any_flags;
  Ints flags;
  Side base, tip;
  Vecs start_base_arm, start_tip_arm, start_between;
  Lanes start_angle;
  Vecs base_arm, tip_arm, held_impulse;
  Lanes owed_base, owed_tip; // what the warm start lacks, now that the arms have turned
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
  Vecs start_axis, axis, owed;
  Lanes angle, offset; // the errors in the two held coordinates
  Lanes along_base, along_tip, across_base, across_tip, across_mass, turn_mass, coupling;
} LineRow;
