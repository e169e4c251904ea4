// The gyroscopic term. Each body's free tumbling through the step is worked out first. The change in its spin
// then acts as a torque, which joints and contacts answer, and afterwards any work that it did is undone.
#pragma once

#include "d3/kernels/kernels.h"

#define LEAST_TUMBLE 1e-5F // radians in a step
#define PIECE_OF_TUMBLE 0.15F
#define MOST_PIECES 64.0F
#define MOST_ENERGY_UNDONE 0.1F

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

// Returns what the term adds to the spin over the step, in the world's axes.
static Vecs gyroscope_begin(const Solver *solver, const Places *places, int count, Mask tumbling,
                            const Tensors *inverse, Quads rotation, Vecs spin) {
  char *states = (char *)solver->states;
  Tensors inertia = tensors_in(gather(states + BODY_INERTIA, places), gather(states + BODY_INERTIA + LINE, places));
  Quads back = rotations_inverse(rotation), last = rotation;
  Vecs own = vecs_rotate(back, spin);
  tumble(&inertia, inverse, tumbling, solver->dt, &last, &own);
  last = rotations_renormalized(last);
  Vecs change = vecs_only(tumbling, vecs_sub(vecs_rotate(last, own), spin));
  Vecs summed = vecs_along(vecs_scale(spin, splat(solver->dt)), change, splat(solver->dt - solver->lag));
  scatter_first(states + BODY_TUMBLE, places, rotations_product(rotations_inverse(rotations_of_turn(summed)), last),
                count);
  put_vecs(states + BODY_GYROSCOPIC, places, tensors_times(&inertia, vecs_rotate(back, change)),
           only(tumbling, splat(1)), count);
  put_vecs(states + BODY_GYROSCOPIC + LINE, places, spin, splat(0), count);
  return change;
}

// `turn` is the sum of the step's spins. Corrects the rotation and the spin that it ends with.
static void gyroscope_end(const Solver *solver, const Places *places, Quads first, Quads turn, Quads *last,
                          Vecs *spin) {
  const char *states = (const char *)solver->states;
  Tensors inertia = tensors_in(gather(states + BODY_INERTIA, places), gather(states + BODY_INERTIA + LINE, places));
  Quads impulse = gather(states + BODY_GYROSCOPIC, places), back = rotations_inverse(first);
  Mask tumbling = positive(impulse.w);
  *last = rotations_choose(tumbling, rotations_product(turn, gather(states + BODY_TUMBLE, places)), *last);
  Vecs unturned = vecs_rotate(back, *spin), own = vecs_rotate(rotations_inverse(*last), *spin);
  Vecs began = vecs_rotate(back, gather_vecs(states + BODY_GYROSCOPIC + LINE, places));
  // Each of these is twice an energy.
  Lanes due =
      vecs_dot(unturned, tensors_times(&inertia, unturned)) - vecs_dot(vecs_add(began, unturned), vecs_in(impulse));
  Lanes held = vecs_dot(own, tensors_times(&inertia, own));
  Lanes excess = lanes_within((due - held) * lanes_inverse_or_zero(held), splat(MOST_ENERGY_UNDONE));
  *spin = vecs_scale(*spin, lanes_sqrt(1.0F + only(tumbling & less(splat(1e-6F), lanes_abs(excess)), excess)));
}
