// Running totals over the parts of a large body. They are kept exactly, so they depend only on which parts are there,
// and not on the order in which those came or on what has been taken away.
#pragma once

#include "engine/dynamics/types.h"

enum { SUM_DIGITS = 10, INERTIA_SIZE = SPIN_SIZE * (SPIN_SIZE + 1) / 2 };

_Static_assert(sizeof(Inertia) == sizeof(float[INERTIA_SIZE]), "an inertia is a symmetric matrix of floats");

// A fixed-point number from 2^-180 to 2^180. A digit has the bits to hold a body's worth of terms without a carry.
typedef struct {
  int64_t digits[SUM_DIGITS]; // the highest first
} ExactSum;

typedef struct {
  ExactSum mass, moment[DIM], second_moment[DIM * (DIM + 1) / 2]; // about the body's origin
  ExactSum own_inertia[INERTIA_SIZE];                             // each part's, about its own centre
  int32_t parts_in_layer[TOPPLE_MAX_LAYERS];
} MassSums;

// Counts a part in, or with a `sign` of -1 out.
INTERNAL void mass_sums_count(MassSums *sums, float mass, const MassData *mass_data, Layers layers, int sign);
// Sets the body's mass, centre of mass, inertia and layers.
INTERNAL void mass_sums_read(const MassSums *sums, Body *body);
