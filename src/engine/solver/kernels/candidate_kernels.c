// Follows candidates' gaps, at the width of the including file. A dimension's candidates.c includes this after it has
// defined separate_boxes.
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

// Of the second body's motion from the first's, along the normals. It also gives the fourth number of each.
LANES_INLINE Lanes parting_along(const char *motions, const Places bodies[2], const Lanes *normal, Lanes spares[2]) {
  Lanes ends[2][4];
  FOR_ENDS(side) {
    gather_lines(motions, &bodies[side], sizeof(Quad), ends[side]);
    spares[side] = ends[side][3];
  }
  Lanes parting = normal[0] * (ends[1][0] - ends[0][0]);
  UNROLLED for (int i = 1; i < DIM; i++) parting += normal[i] * (ends[1][i] - ends[0][i]);
  return parting;
}

enum { SHAPES = 0, BODIES = 2, GAP = 4, NORMAL = 5, SHARES = NORMAL + DIM }; // among a Candidate's floats

// A body is taken to turn as far in this step as it did in the last.
Sifted candidates_sift(const Sieve *shared, Candidate *pairs, int count) {
  const Sieve sieve = *shared;
  const char *states = (const char *)sieve.states;
  Sifted found = {0};
  for (int first = 0; first < count; first += LANES) {
    Lanes fields[sizeof(Candidate) / sizeof(float)], sweeps[2], unused[2];
    gather_lines(pairs + first, candidate_by_candidate(), sizeof(Candidate), fields);
    const Places bodies[2] = {body_places(fields[BODIES]), body_places(fields[BODIES + 1])};
    if (sieve.boxes) found.parted |= (uint64_t)mask_bits(~boxes_overlap(sieve.boxes, &fields[SHAPES])) << first;
    Lanes moved = parting_along(states + BODY_MOVE, bodies, &fields[NORMAL], sweeps);
    Ints shares = as_ints(fields[SHARES]);
    Lanes sweep = (sweeps[0] * lanes_of_ints(shares & UINT16_MAX) + sweeps[1] * lanes_of_ints(shares >> 16)) *
                  (1.0F / WHOLE_SHARE);
    Lanes gap = fields[GAP] + (moved - sweep);
    float gaps[LANES];
    memcpy(gaps, &gap, sizeof gap);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) pairs[first + lane].gap = gaps[lane];
    Lanes ahead = parting_along(states + BODY_VELOCITY, bodies, &fields[NORMAL], unused) * sieve.dt - sweep;
    found.doubtful |= (uint64_t)mask_bits(at_most(gap + lanes_min(ahead, splat(0)), splat(sieve.near))) << first;
  }
  return found;
}

// How one side of a pair will move.
typedef struct {
  Lanes linear[DIM], swing;
  Ints share;
  Mask is_awake, is_doubted;
} Heading;

LANES_INLINE Heading heading_of(const Sieve *sieve, const Places *shapes, const Places *bodies) {
  enum { ANGULAR = offsetof(Motion, angular) / sizeof(float) };
  const char *states = (const char *)sieve->states;
  Lanes velocity[sizeof(Motion) / sizeof(float)], spin = splat(0);
  gather_lines(states + BODY_VELOCITY, bodies, sizeof(Motion), velocity);
  Quads traits = gather(sieve->traits, shapes);
  Heading heading;
  FOR_AXES(i) heading.linear[i] = velocity[i];
  FOR_SPINS(i) spin += velocity[ANGULAR + i] * velocity[ANGULAR + i];
  heading.swing = lanes_sqrt(spin) * traits.z;
  Lanes share = traits.z * lanes_inverse_or_zero(gather_float(states, bodies, offsetof(BodyState, reach)));
  heading.share = as_ints(lanes_min(share * WHOLE_SHARE + 1.0F, splat(INT16_MAX)) + FLOAT_ROUNDER) & INT16_MAX;
  heading.is_awake = has_bits(as_ints(gather_float(states, bodies, offsetof(BodyState, slot))), -1);
  heading.is_doubted = has_bits(as_ints(traits.x), sieve->doubted_flags);
  return heading;
}

// Returns the lanes that are clear for this step.
LANES_INLINE Mask part_lanes(const Sieve *sieve, Candidate *pairs, const int32_t *listed) {
  Places places = list_places(listed, sizeof(Candidate)), shapes[2], bodies[2];
  Lanes fields[sizeof(Candidate) / sizeof(float)] = {0};
  gather_lines(pairs, &places, sizeof(Quad), fields);
  Heading headings[2];
  FOR_ENDS(side) {
    shapes[side] = places_of(as_ints(fields[SHAPES + side]), sieve->shape_size);
    spill(&shapes[side]);
    bodies[side] = body_places(fields[BODIES + side]);
    headings[side] = heading_of(sieve, &shapes[side], &bodies[side]);
  }
  fields[GAP] = separate_boxes(sieve, shapes, bodies, &fields[NORMAL]);
  fields[SHARES] = as_lanes(headings[0].share | headings[1].share << 16);
  UNROLLED for (size_t line = 1; line < sizeof(Candidate) / sizeof(Quad); line++) {
    const Lanes *four = &fields[4 * line];
    scatter((Quad *)pairs + line, &places, (Quads){four[0], four[1], four[2], four[3]});
  }
  Lanes closing = headings[0].swing + headings[1].swing;
  FOR_AXES(i) closing += fields[NORMAL + i] * (headings[0].linear[i] - headings[1].linear[i]);
  return less(lanes_max(closing * sieve->dt, splat(0)), fields[GAP] - sieve->near) &
         (headings[0].is_awake | headings[1].is_awake) & ~(headings[0].is_doubted | headings[1].is_doubted);
}

int candidates_part(const Sieve *shared, Candidate *pairs, int32_t *listed, int count) {
  const Sieve sieve = *shared;
  for (int i = count; i % LANES; i++) listed[i] = listed[count - 1];
  int kept = 0;
  for (int first = 0; first < count; first += LANES) {
    uint32_t doubtful = ~mask_bits(part_lanes(&sieve, pairs, listed + first)) & first_lanes(count - first);
    FOR_EACH_BIT(lane, doubtful) listed[kept++] = listed[first + (int)lane];
  }
  return kept;
}
