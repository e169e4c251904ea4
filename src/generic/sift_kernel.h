// Follows candidates' gaps, at the width of the including file and in the dimension of the records.h that it has
// included.
#pragma once

#include "generic/jacobian.h"

LANES_INLINE void gather_lines(const void *base, const Places *places, size_t size, Lanes *floats) {
#pragma GCC unroll 3
  for (size_t line = 0; line < size / sizeof(Quad); line++) {
    Quads four = gather((const Quad *)base + line, places);
    floats[4 * line] = four.x;
    floats[4 * line + 1] = four.y;
    floats[4 * line + 2] = four.z;
    floats[4 * line + 3] = four.w;
  }
}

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

// A body is taken to turn as far in this step as it did in the last.
static Sifted sift_lanes(const Sieve *shared, Candidate *pairs, int count) {
  enum { SHAPES = 0, BODIES = 2, GAP = 4, NORMAL = 5, SHARES = NORMAL + DIM };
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
