// The 2D part of the direct joint solver: the poses and inertias of links. passes.c has the equations.
#pragma once

#include "engine/dynamics/joints/2d/joint_lanes.h"
#include "engine/solver/kernels/2d/kernels.h"

// What does not change in a step.
typedef struct {
  Vecs rotation;
  Lanes inverse_inertia, extent;
} LinkFrames;

LANES_INLINE Velocities gather_velocities(const void *base, const Places *places) {
  Quads line = gather(base, places);
  return (Velocities){{line.x, line.y}, {line.z}};
}

LANES_INLINE void scatter_velocities(void *base, const Places *places, const Velocities *velocity, int count) {
  scatter_first(base, places, (Quads){velocity->linear[0], velocity->linear[1], velocity->angular[0], splat(0)}, count);
}

LANES_INLINE void link_load(const Solver *solver, const Places *bodies, LinkFrames *frames, Places *slots,
                            Lanes *inverse_mass) {
  const char *states = (const char *)solver->states;
  Side side = side_of(gather(states + BODY_MASS, bodies));
  *frames =
      (LinkFrames){poses_load(solver->states, bodies).rotation, side.inertia, gather(states + BODY_DRAG, bodies).w};
  *slots = side.slots;
  *inverse_mass = side.mass;
}

LANES_INLINE Poses pose_after(const LinkFrames *frames, Vecs shift, Lanes turn) {
  Vecs rotation;
  lanes_cos_sin_of_turn(turn, &rotation.x, &rotation.y);
  return (Poses){shift, turn, vecs_rotate(rotation, frames->rotation)};
}

LANES_INLINE void link_follow(const Solver *solver, const LinkFrames *frames, const Places *slots, Poses *pose,
                              Lanes *inverse_inertia) {
  Quads move = gather(solver->moves, slots);
  *pose = pose_after(frames, first_half(move), move.z);
  *inverse_inertia = frames->inverse_inertia;
}

LANES_INLINE void link_go_midway(const Solver *solver, const LinkFrames *frames, const Poses *pose,
                                 const Velocities *velocity, Poses *midway, Velocities *midway_velocity) {
  Lanes half = splat(solver->substep / 2);
  Vecs shift = vecs_add(pose->shift, vecs_scale((Vecs){velocity->linear[0], velocity->linear[1]}, half));
  *midway = pose_after(frames, shift, pose->turn + half * velocity->angular[0]);
  *midway_velocity = *velocity;
}

LANES_INLINE Lanes link_wobble(const LinkFrames *frames, const Poses *pose, const Velocities *velocity) {
  (void)frames;
  (void)pose;
  (void)velocity;
  return splat(0);
}

// The angle is a plain difference of turns, so the frames need no update.
LANES_INLINE void joint_frames_follow(JointFrames *frames, Lanes angle) {
  (void)frames;
  (void)angle;
}

LANES_INLINE void store_angle(const Solver *solver, const Places *constraints, const JointFrames *frames,
                              const Poses *base, const Poses *tip, int count) {
  scatter_first(solver->joints + JOINT_HELD, constraints,
                (Quads){splat(0), splat(0), splat(0), frames->angle + (tip->turn - base->turn)}, count);
}

LANES_INLINE void load_ball_tuning(const Solver *solver, const Places *constraints, Lanes *cone,
                                   Lanes *friction_bound) {
  (void)solver;
  (void)constraints;
  *cone = *friction_bound = splat(0);
}

LANES_INLINE void subtract_moment(Lanes *torque, const Lanes *arm, const Lanes *force) {
  *torque -= arm[0] * force[1] - arm[1] * force[0];
}

// The geometric stiffness over the inertia, for a unit force and a unit torque. The first is r / I. A torque does not
// change as a body turns in the plane.
LANES_INLINE void unit_tensions(const Lanes *inverse_inertia, const Lanes *arm, Lanes tensions[2]) {
  tensions[0] = *inverse_inertia * lanes_sqrt(arm[0] * arm[0] + arm[1] * arm[1]);
  tensions[1] = splat(0);
}
