// The candidate filter. A candidate keeps `gap`, a lower bound on its shapes' distance along a fixed normal n:
//
//   sweep = the farthest that the bodies' rotations in the last step can have moved the shapes' corners
//   gap  += dot(n, move_b - move_a) - sweep
//   the pair may touch in this step if  gap + min(dot(n, v_b - v_a) dt - sweep, 0) <= near
//
// Those that may touch get a new n and gap from their oriented boxes, and only those that still may are tested exactly.
#include "engine/dynamics/joints/jacobian.h"
#if TOPPLE_DIMENSIONS == 2
#include "engine/solver/kernels/2d/candidates.h"
#else
#include "engine/solver/kernels/3d/candidates.h"
#endif

LANES_INLINE const Places *candidate_by_candidate(void) {
  enum { SIZE = sizeof(Candidate) };
  static const union {
    uint32_t at[16];
    Places places;
  } run = {{0, SIZE, 2 * SIZE, 3 * SIZE, 4 * SIZE, 5 * SIZE, 6 * SIZE, 7 * SIZE, 8 * SIZE, 9 * SIZE, 10 * SIZE,
            11 * SIZE, 12 * SIZE, 13 * SIZE, 14 * SIZE, 15 * SIZE}};
  return &run.places;
}

LANES_INLINE Mask boxes_overlap(const PairedBox *boxes, const Lanes shapes[2]) {
  Lanes bounds[2][sizeof(PairedBox) / sizeof(float)];
  FOR_ENDS(side) {
    Places places = places_of(as_ints(shapes[side]), sizeof(PairedBox));
    spill(&places);
    gather_lines(boxes, &places, sizeof(PairedBox), bounds[side]);
  }
  Mask overlaps = every_lane();
  FOR_AXES(i) overlaps &= at_most(bounds[0][i], bounds[1][DIM + i]) & at_most(bounds[1][i], bounds[0][DIM + i]);
  return overlaps;
}

// dot(normal, b - a) for one Motion of each body. `spares` gets the fourth float of each Motion.
LANES_INLINE Lanes separation_along(const char *motions, const Places bodies[2], const Lanes *normal, Lanes spares[2]) {
  Lanes ends[2][4];
  FOR_ENDS(side) {
    gather_lines(motions, &bodies[side], sizeof(Quad), ends[side]);
    spares[side] = ends[side][3];
  }
  Lanes separation = normal[0] * (ends[1][0] - ends[0][0]);
  UNROLLED for (int i = 1; i < DIM; i++) separation += normal[i] * (ends[1][i] - ends[0][i]);
  return separation;
}

enum { SHAPES = 0, BODIES = 2, GAP = 4, NORMAL = 5, SHARES = NORMAL + DIM }; // among a Candidate's floats

// A body is taken to turn as far in this step as it did in the last.
FilterResult candidates_filter(const CandidateFilter *shared, Candidate *pairs, int count) {
  const CandidateFilter filter = *shared;
  const char *states = (const char *)filter.states;
  FilterResult found = {0};
  for (int first = 0; first < count; first += LANES) {
    Lanes fields[sizeof(Candidate) / sizeof(float)], sweeps[2], unused[2];
    gather_lines(pairs + first, candidate_by_candidate(), sizeof(Candidate), fields);
    const Places bodies[2] = {body_places(fields[BODIES]), body_places(fields[BODIES + 1])};
    if (filter.boxes) found.separated |= (uint64_t)mask_bits(~boxes_overlap(filter.boxes, &fields[SHAPES])) << first;
    Lanes moved = separation_along(states + BODY_MOVE, bodies, &fields[NORMAL], sweeps);
    Ints shares = as_ints(fields[SHARES]);
    Lanes sweep = (sweeps[0] * lanes_of_ints(shares & UINT16_MAX) + sweeps[1] * lanes_of_ints(shares >> 16)) *
                  (1.0F / WHOLE_SHARE);
    Lanes gap = fields[GAP] + (moved - sweep);
    float gaps[LANES];
    memcpy(gaps, &gap, sizeof gap);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) pairs[first + lane].gap = gaps[lane];
    Lanes ahead = separation_along(states + BODY_VELOCITY, bodies, &fields[NORMAL], unused) * filter.dt - sweep;
    found.may_touch |= (uint64_t)mask_bits(at_most(gap + lanes_min(ahead, splat(0)), splat(filter.near))) << first;
  }
  return found;
}

// How one shape of a pair will move. `swing` is the most speed that its spin gives a corner.
typedef struct {
  Lanes linear[DIM], swing;
  Ints share;
  Mask is_awake, needs_exact_test;
} ShapeMotion;

LANES_INLINE ShapeMotion shape_motion(const CandidateFilter *filter, const Places *shapes, const Places *bodies) {
  enum { ANGULAR = offsetof(Motion, angular) / sizeof(float) };
  const char *states = (const char *)filter->states;
  Lanes velocity[sizeof(Motion) / sizeof(float)], spin = splat(0);
  gather_lines(states + BODY_VELOCITY, bodies, sizeof(Motion), velocity);
  Quads traits = gather(filter->traits, shapes);
  ShapeMotion motion;
  FOR_AXES(i) motion.linear[i] = velocity[i];
  FOR_SPINS(i) spin += velocity[ANGULAR + i] * velocity[ANGULAR + i];
  motion.swing = lanes_sqrt(spin) * traits.z;
  Lanes share = traits.z * lanes_inverse_or_zero(gather_float(states, bodies, offsetof(BodyState, reach)));
  motion.share = as_ints(lanes_min(share * WHOLE_SHARE + 1.0F, splat(INT16_MAX)) + FLOAT_ROUNDER) & INT16_MAX;
  motion.is_awake = has_bits(as_ints(gather_float(states, bodies, offsetof(BodyState, slot))), -1);
  motion.needs_exact_test = has_bits(as_ints(traits.x), filter->exact_test_flags);
  return motion;
}

// Returns the lanes whose shapes cannot come near in this step.
LANES_INLINE Mask separate_lanes(const CandidateFilter *filter, Candidate *pairs, const int32_t *listed) {
  Places places = list_places(listed, sizeof(Candidate)), shapes[2], bodies[2];
  Lanes fields[sizeof(Candidate) / sizeof(float)] = {0};
  gather_lines(pairs, &places, sizeof(Quad), fields);
  ShapeMotion motions[2];
  FOR_ENDS(side) {
    shapes[side] = places_of(as_ints(fields[SHAPES + side]), filter->shape_size);
    spill(&shapes[side]);
    bodies[side] = body_places(fields[BODIES + side]);
    motions[side] = shape_motion(filter, &shapes[side], &bodies[side]);
  }
  fields[GAP] = separate_boxes(filter, shapes, bodies, &fields[NORMAL]);
  fields[SHARES] = as_lanes(motions[0].share | motions[1].share << 16);
  UNROLLED for (size_t line = 1; line < sizeof(Candidate) / sizeof(Quad); line++) {
    const Lanes *four = &fields[4 * line];
    scatter((Quad *)pairs + line, &places, (Quads){four[0], four[1], four[2], four[3]});
  }
  Lanes closing = motions[0].swing + motions[1].swing;
  FOR_AXES(i) closing += fields[NORMAL + i] * (motions[0].linear[i] - motions[1].linear[i]);
  return less(lanes_max(closing * filter->dt, splat(0)), fields[GAP] - filter->near) &
         (motions[0].is_awake | motions[1].is_awake) & ~(motions[0].needs_exact_test | motions[1].needs_exact_test);
}

int candidates_separate(const CandidateFilter *shared, Candidate *pairs, int32_t *listed, int count) {
  const CandidateFilter filter = *shared;
  for (int i = count; i % LANES; i++) listed[i] = listed[count - 1];
  int kept = 0;
  for (int first = 0; first < count; first += LANES) {
    uint32_t may_touch = ~mask_bits(separate_lanes(&filter, pairs, listed + first)) & first_lanes(count - first);
    FOR_EACH_BIT(lane, may_touch) listed[kept++] = listed[first + (int)lane];
  }
  return kept;
}
