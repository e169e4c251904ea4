// The iterative solver's working data, rebuilt in each step. A "row" here is LANES constraints, one in each SIMD lane.
#pragma once

#include "engine/solver/joints/joint_drive_state.h"
#include "engine/solver/kernels/3d/kernels.h"

typedef struct {
  Lanes mass, start_gap, gap, impulse;
} PointRow;

// A contact of several points. It can close, and tilt about its two tangents; each point's speed is linear in those.
typedef struct {
  Lanes levers[4][2];             // of each point, about the tangents
  PointRow points[3];             // after the first
  Tensors inverse_effective_mass; // 3 x 3, for the normal impulse and the two torques
  Tensors triangle_mass;          // the effective mass of the first three points; zero if they are nearly in line
  Lanes couplings[2];             // within the first two points, and within the last two
  Lanes null_vector[4];           // a unit change of the four impulses that has no net effect
  Lanes inverse_null_vector[4];
  Lanes twist_mass, twist_radius, twist_impulse;
} PatchRow;

// The fields that every pass reads come first.
typedef struct {
  uint16_t has_patches, has_triangles, has_extras, may_turn;
  bool is_grounded; // every body `a` is at rest, and so need not be read or written
  ContactBits bits;
  Side a, b;
  Vecs normal, arm_a, arm_b; // to the centre of pressure, where friction acts
  PointRow point;
  Vecs tangent; // the other is the normal crossed with this
  Lanes tangent_impulses[2], tangent_masses[3], slip_mass, friction, total_impulse;
  PatchRow patch;
  Vecs belt, rolling_impulse;
  Lanes rolling, rolling_mass;
  Lanes turning_factors[2], turning; // see needs_rebuild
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
  // K = J M^-1 J^T after the sweep operator on the held coordinates. Their block is -K^-1, and the block of the free
  // ones is the Schur complement: their inverse effective mass while the others are held.
  Lanes swept[COORDINATES * (COORDINATES + 1) / 2];
  Wrench warm_correction; // corrects the warm start for the arms' rotation
  Vecs start_base_arm, start_tip_arm, start_between, total_force;
  Bases line, turn; // the axes of the coordinates
  Quads start_base_axes, start_tip_axes, start_line_axes;
  Vecs skew; // the twist's angular Jacobian, in the base's axes
  Vecs total_torque, friction_impulse;
  Lanes twist, swing, swing_axis[2]; // the swing's unit axis has only y and z
  Lanes cone, cone_impulse, friction, swing_impulses[2];
  Drive drive;
} JointRow;
