// The gyroscopic term. Each body's free tumbling through the step is worked out first. The change in its spin
// then acts as a torque, which joints and contacts answer, and afterwards any work that it did is undone.
#pragma once

#include "d3/kernels/kernels.h"

#define LEAST_TUMBLE 1e-5F // radians in a step
#define PIECE_OF_TUMBLE 0.15F
#define MOST_PIECES 64.0F
#define MOST_FORESEEN 0.25F // of a body's spin
#define MOST_ENERGY_UNDONE 0.6F
#define RIVAL_SHARE 0.3F
#define LEAST_WOBBLE 0.05F // radians in a step

LANES_INLINE Mask is_tumbling(const Solver *solver, Lanes is_uneven, Vecs spin) {
  return positive(is_uneven) & less(splat(square(LEAST_TUMBLE / solver->dt)), vecs_dot(spin, spin));
}

// Euler's equations by the implicit midpoint rule, which keeps energy and momentum. `spin` is in the body's frame.
LANES_INLINE void tumble(const Tensors *inertia, const Tensors *inverse, Mask tumbling, float dt, Quads *rotation,
                         Vecs *spin) {
  Lanes wanted = lanes_min(vecs_length(*spin) * (dt / PIECE_OF_TUMBLE) + 0.5F, splat(MOST_PIECES));
  Lanes pieces = lanes_max((wanted + FLOAT_ROUNDER) - FLOAT_ROUNDER, splat(1)), span = dt / pieces;
  for (int piece = 0; any(tumbling &= less(splat((float)piece), pieces)); piece++) {
    Vecs middle = *spin;
    for (int round = 0; round < 3; round++)
      middle =
          vecs_along(*spin, tensors_times(inverse, vecs_cross(tensors_times(inertia, middle), middle)), 0.5F * span);
    *spin = vecs_choose(tumbling, vecs_sub(vecs_add(middle, middle), *spin), *spin);
    *rotation = rotations_choose(tumbling, rotations_product(*rotation, rotations_of_turn(vecs_scale(middle, span))),
                                 *rotation);
  }
}

// Returns what the term adds to the spin over the step, in the world's axes. The tumble starts from the spin
// that other torques will have given the body on average, or a top would sink as it precessed.
static Vecs gyroscope_begin(const Solver *solver, const Places *places, int count, Mask tumbling,
                            const Tensors *inverse, Quads rotation, Vecs spin) {
  char *states = (char *)solver->states;
  Tensors inertia = tensors_in(gather(states + BODY_INERTIA, places), gather(states + BODY_INERTIA + LINE, places));
  Vecs steady = gather_vecs(states + BODY_GYROSCOPIC, places);
  Lanes lead = splat(solver->dt - solver->lag);
  spin = vecs_add(spin, vecs_limit(vecs_scale(steady, lead), MOST_FORESEEN * vecs_length(spin)));
  Quads last = rotation;
  Vecs own = vecs_rotate(rotations_inverse(rotation), spin);
  tumble(&inertia, inverse, tumbling, solver->dt, &last, &own);
  last = rotations_renormalized(last);
  Vecs change = vecs_only(tumbling, vecs_sub(vecs_rotate(last, own), spin));
  Vecs summed = vecs_along(vecs_scale(spin, splat(solver->dt)), change, lead);
  scatter_first(states + BODY_TUMBLE, places, rotations_product(rotations_inverse(rotations_of_turn(summed)), last),
                count);
  put_vecs(states + BODY_GYROSCOPIC, places, vecs_choose(tumbling, change, steady), only(tumbling, splat(1)), count);
  return change;
}

// Only as much of a body's angular acceleration as it also had a step before can be expected to last.
LANES_INLINE void note_acceleration(char *states, const Places *places, int count, Quads kept, Vecs before,
                                    Vecs acceleration) {
  Mask tumbling = positive(kept.w);
  Lanes share = vecs_dot(acceleration, before) * lanes_inverse_or_zero(vecs_dot(acceleration, acceleration));
  Vecs steady = vecs_scale(acceleration, lanes_min(lanes_max(share, splat(0)), splat(1)));
  put_vecs(states + BODY_GYROSCOPIC, places, vecs_choose(tumbling, steady, vecs_in(kept)), splat(0), count);
  put_vecs(states + BODY_GYROSCOPIC + LINE, places, vecs_choose(tumbling, acceleration, before), splat(0), count);
}

// Whether something that was not foreseen rivalled the term, as a hinge does. The body has then not followed its
// free tumble, and turning it as if it had would wrench it from the hinge.
LANES_INLINE Mask was_overruled(Vecs before, Vecs acceleration, Vecs change, float dt) {
  Vecs surprise = vecs_sub(acceleration, before);
  return less(square(RIVAL_SHARE / dt) * vecs_dot(change, change),
              lanes_min(vecs_dot(acceleration, acceleration), vecs_dot(surprise, surprise)));
}

// `turn` is the sum of the step's spins. Corrects the rotation and the spin that it ends with, and returns which
// bodies tumbled freely.
static Mask gyroscope_end(const Solver *solver, const Places *places, int count, Quads first, Quads turn, Quads *last,
                          Vecs *spin) {
  char *states = (char *)solver->states;
  Tensors inertia = tensors_in(gather(states + BODY_INERTIA, places), gather(states + BODY_INERTIA + LINE, places));
  Quads change = gather(states + BODY_GYROSCOPIC, places), back = rotations_inverse(first);
  Vecs began = gather_vecs(states + BODY_START + LINE, places);
  Mask tumbling = positive(change.w);
  Vecs before = gather_vecs(states + BODY_GYROSCOPIC + LINE, places);
  Vecs acceleration = vecs_scale(vecs_sub(vecs_sub(*spin, began), vecs_in(change)), splat(1 / solver->dt));
  note_acceleration(states, places, count, change, before, acceleration);
  Mask was_free = tumbling & ~was_overruled(before, acceleration, vecs_in(change), solver->dt);
  *last = rotations_choose(was_free, rotations_product(turn, gather(states + BODY_TUMBLE, places)), *last);
  Vecs unturned = vecs_rotate(back, *spin), own = vecs_rotate(rotations_inverse(*last), *spin);
  Vecs impulse = tensors_times(&inertia, vecs_rotate(back, vecs_in(change)));
  // Each of these is twice an energy.
  Lanes due = vecs_dot(unturned, tensors_times(&inertia, unturned)) -
              vecs_dot(vecs_add(vecs_rotate(back, began), unturned), impulse);
  Lanes held = vecs_dot(own, tensors_times(&inertia, own));
  Lanes excess = lanes_within((due - held) * lanes_inverse_or_zero(held), splat(MOST_ENERGY_UNDONE));
  *spin = vecs_scale(*spin, lanes_sqrt(1.0F + only(tumbling & less(splat(1e-6F), lanes_abs(excess)), excess)));
  return was_free;
}

// Sweeps run a step backwards by undoing one turn, but a fast tumble ends far from where the sum of its spins
// points. This is a turn that does lead from `first` to `last`, with as many laps as bring it nearest to that sum.
LANES_INLINE Vecs turn_taken(Mask tumbled, Quads first, Quads last, Vecs summed) {
  tumbled &= less(splat(square(LEAST_WOBBLE)), vecs_dot(summed, summed));
  if (!any(tumbled)) return summed;
  Quads change = rotations_product(last, rotations_inverse(first));
  Lanes sine = vecs_length(vecs_in(change)), angle = 2.0F * lanes_atan2(sine, change.w);
  Vecs axis = vecs_scale(vecs_in(change), lanes_inverse_or_zero(sine));
  Lanes laps = ((vecs_dot(summed, axis) - angle) * (0.5F / PI_F) + FLOAT_ROUNDER) - FLOAT_ROUNDER;
  return vecs_choose(tumbled & less(splat(1e-4F), sine), vecs_scale(axis, angle + 2 * PI_F * laps), summed);
}
