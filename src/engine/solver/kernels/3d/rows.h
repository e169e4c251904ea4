// The solver's scratch form of a constraint: LANES of them side by side, made afresh each step.
#pragma once

#include "engine/solver/joints/drive.h"
#include "engine/solver/kernels/3d/kernels.h"

typedef struct {
  Lanes mass, start_gap, gap, impulse;
} PointRow;

// A patch can close, and tilt about its two tangents. Each point's rate is a mix of those three.
typedef struct {
  Lanes levers[4][2]; // of each point, about the tangents
  PointRow points[3]; // after the first
  Tensors yield;      // of the three rates, to a push and two torques
  Tensors tripod;     // the mass of the first three points together; zero if they cannot hold the patch
  Lanes couplings[2]; // within the first two points, and within the last two
  Lanes slack[4];     // a unit change of the impulses that changes nothing else
  Lanes inverse_slack[4];
  Lanes twist_mass, twist_radius, twist_impulse;
} PatchRow;

// The lines that every pass reads come first.
typedef struct {
  uint16_t has_patches, has_tripods, has_extras, may_turn;
  bool is_grounded; // every body `a` is at rest, and so need not be read or written
  ContactBits bits;
  Side a, b;
  Vecs normal, arm_a, arm_b; // to the centre of pressure, where friction acts
  PointRow point;
  Vecs tangent; // the other is the normal crossed with this
  Lanes rub_impulses[2], rub_masses[3], slip_mass, friction, total_impulse;
  PatchRow patch;
  Vecs belt, rolling_impulse;
  Lanes rolling, rolling_mass;
  Lanes turning_factors[2], turning; // see turning.h
  Lanes first_gap;                   // the least as the step began
  Lanes sinking;                     // the speed at which curvature closed the gap in the last substep
} ContactRow;

enum { COORDINATES = DOF };

typedef struct {
  uint32_t any_flags;
  Ints flags;
  Side base, tip;
  Vecs base_arm, tip_arm; // both end at the tip's anchor if it is on a line
  Lanes held[COORDINATES], errors[COORDINATES];
  // The coordinates' response to impulses, swept on those that are held: there it is their mass, negated. On
  // the free ones it is their response while the others hold.
  Lanes swept[COORDINATES * (COORDINATES + 1) / 2];
  Wrench owed; // what the warm start lacks, now that the arms have turned
  Vecs start_base_arm, start_tip_arm, start_between, total_force;
  Bases line, turn; // the axes of the coordinates
  Quads start_base_axes, start_tip_axes, start_line_axes;
  Vecs skew; // the twist's axis, as the base sees it
  Vecs total_torque, friction_impulse;
  Lanes twist, swing, lean[2]; // the lean is the unit direction of the swing
  Lanes cone, cone_impulse, friction, swing_impulses[2];
  Drive drive;
} JointRow;
