// The 3D part of the direct joint solver: the poses and inertias of links. passes.c has the equations.
#pragma once

#include "engine/dynamics/joints/3d/joint_lanes.h"
#include "engine/math/3d/gyroscopic.h"
#include "engine/solver/kernels/3d/kernels.h"

// What does not change in a step.
typedef struct {
  Quads rotation, principal_axes; // the second is in the body's frame
  Vecs euler_factors;
  Tensors inverse_inertia; // in the body's frame
  Lanes extent;
} LinkFrames;

LANES_INLINE Velocities velocities_of(Vecs linear, Vecs angular) {
  return (Velocities){{linear.x, linear.y, linear.z}, {angular.x, angular.y, angular.z}};
}

LANES_INLINE Velocities gather_velocities(const void *base, const Places *places) {
  Motions motions = gather_motions(base, places);
  return velocities_of(motions.linear, motions.angular);
}

LANES_INLINE void scatter_velocities(void *base, const Places *places, const Velocities *velocity, int count) {
  put_vecs(base, places, vecs_at(velocity->linear), splat(0), count);
  put_vecs((char *)base + LINE, places, vecs_at(velocity->angular), splat(0), count);
}

LANES_INLINE void link_load(const Solver *solver, const Places *bodies, LinkFrames *frames, Places *slots,
                            Lanes *inverse_mass) {
  const char *states = (const char *)solver->states;
  Quads mass = gather(states + BODY_MASS, bodies);
  *frames = (LinkFrames){gather(states + BODY_ROTATION, bodies), gather(states + BODY_PRINCIPAL_AXES, bodies),
                         euler_factors(gather_vecs(states + BODY_MOMENTS, bodies)),
                         tensors_in(gather(states + BODY_DRAG, bodies), gather(states + BODY_DRAG + LINE, bodies)),
                         gather(states + BODY_ORIGIN, bodies).w};
  *slots = places_of(as_ints(mass.x), sizeof(Motion));
  *inverse_mass = mass.y;
}

LANES_INLINE void link_follow(const Solver *solver, const LinkFrames *frames, const Places *slots, Poses *pose,
                              Lanes *inverse_inertia) {
  *pose = (Poses){gather_vecs(solver->moves, slots), rotations_product(gather(solver->turns, slots), frames->rotation)};
  Tensors of = turn_tensors(&frames->inverse_inertia, pose->rotation);
  set_three(inverse_inertia, (Vecs){of.xx, of.xy, of.xz});
  set_three(inverse_inertia + 3, (Vecs){of.xy, of.yy, of.yz});
  set_three(inverse_inertia + 6, (Vecs){of.xz, of.yz, of.zz});
}

LANES_INLINE Quads link_axes(const LinkFrames *frames, const Poses *pose) {
  return rotations_product(pose->rotation, frames->principal_axes);
}

// A spin in a link's principal axes.
LANES_INLINE Vecs principal_spin(Quads axes, Vecs spin) { return vecs_rotate(rotations_inverse(axes), spin); }

// The body turns at its mean spin over the substep, which differs from its present spin by the gyroscopic term.
LANES_INLINE void link_go_midway(const Solver *solver, const LinkFrames *frames, const Poses *pose,
                                 const Velocities *velocity, Poses *midway, Velocities *midway_velocity) {
  Lanes half = splat(solver->substep / 2);
  Vecs linear = vecs_at(velocity->linear), spin = vecs_at(velocity->angular);
  Mask is_uneven = positive(vecs_l1_norm(frames->euler_factors));
  if (any(is_uneven)) {
    Quads axes = link_axes(frames, pose);
    Vecs own = principal_spin(axes, vecs_limit(spin, 1.0F / half));
    Vecs change = vecs_sub(midpoint_spin(own, frames->euler_factors, half), own);
    spin = vecs_add(spin, vecs_only(is_uneven, vecs_rotate(axes, change)));
  }
  *midway = (Poses){vecs_along(pose->shift, linear, half),
                    rotations_product(rotations_of_turn(vecs_scale(spin, half)), pose->rotation)};
  *midway_velocity = velocities_of(linear, spin);
}

// The square root of its gyroscopic acceleration, in radians a second. It is 0 about a principal axis.
LANES_INLINE Lanes link_wobble(const LinkFrames *frames, const Poses *pose, const Velocities *velocity) {
  Vecs own = principal_spin(link_axes(frames, pose), vecs_at(velocity->angular));
  return lanes_sqrt(vecs_length(vecs_mul(frames->euler_factors, (Vecs){own.y * own.z, own.z * own.x, own.x * own.y})));
}

// The twist is unwrapped in each substep, so it may change by many turns in a step.
LANES_INLINE void joint_frames_follow(JointFrames *frames, Lanes angle) { frames->angle = angle; }

LANES_INLINE void store_angle(const Solver *solver, const Places *constraints, const JointFrames *frames,
                              const Poses *base, const Poses *tip, int count) {
  (void)base;
  (void)tip;
  put_vecs(solver->joints + JOINT_BODIES, constraints, gather_vecs(solver->joints + JOINT_BODIES, constraints),
           only(less(lanes_abs(frames->angle), splat(FLT_MAX)), frames->angle), count);
}

LANES_INLINE void load_ball_tuning(const Solver *solver, const Places *constraints, Lanes *cone,
                                   Lanes *friction_bound) {
  *cone = gather(solver->joints + JOINT_BASE_ANCHOR, constraints).w;
  *friction_bound = gather(solver->joints + JOINT_TIP_ANCHOR, constraints).w * solver->substep;
}

LANES_INLINE void subtract_moment(Lanes *torque, const Lanes *arm, const Lanes *force) {
  set_three(torque, vecs_sub(vecs_at(torque), vecs_cross(vecs_at(arm), vecs_at(force))));
}

// The geometric stiffness over the inertia, for a unit force and a unit torque. The first is r / I about the axis
// across the arm that the link turns about most easily: the greater eigenvalue of its inverse inertia in that plane. A
// torque couples the two axes across it.
LANES_INLINE void unit_tensions(const Lanes *inverse_inertia, const Lanes *arm, Lanes tensions[2]) {
  const Lanes *of = inverse_inertia;
  Lanes trace = of[0] + of[4] + of[8], per_trace = lanes_inverse_or_zero(trace), length = vecs_length(vecs_at(arm));
  Tensors t = {of[0] * per_trace, of[4] * per_trace, of[8] * per_trace,
               of[1] * per_trace, of[2] * per_trace, of[5] * per_trace};
  Tensors minors = {t.yy * t.zz - t.yz * t.yz, t.zz * t.xx - t.xz * t.xz, t.xx * t.yy - t.xy * t.xy,
                    t.xz * t.yz - t.xy * t.zz, t.xy * t.yz - t.xz * t.yy, t.xy * t.xz - t.yz * t.xx};
  Vecs along = vecs_scale(vecs_at(arm), lanes_inverse_or_zero(length));
  Lanes mean = 0.5F * lanes_max(1.0F - vecs_dot(along, tensors_times(&t, along)), splat(0));
  Lanes product = lanes_max(vecs_dot(along, tensors_times(&minors, along)), splat(0));
  Lanes greatest = mean + lanes_sqrt(lanes_max(mean * mean - product, splat(0)));
  Lanes coupling = lanes_sqrt(lanes_max(minors.xx + minors.yy + minors.zz, splat(0)));
  tensions[0] = trace * length * greatest;
  tensions[1] = 0.5F * trace * coupling;
}
