// Exact fixed-point sums of the masses and moments of a large body's parts.
#include "engine/dynamics/bodies/mass_sums.h"

#define DIGIT_BASE 0x1p36
#define HIGHEST_PLACE 0x1p144

static void sum_add(ExactSum *sum, double term) {
  double rest = term * (1 / HIGHEST_PLACE);
  for (int i = 0; i < SUM_DIGITS && rest != 0; i++) {
    int64_t digit = (int64_t)rest;
    sum->digits[i] += digit;
    rest = (rest - (double)digit) * DIGIT_BASE;
  }
}

static double sum_value(const ExactSum *sum) {
  double value = 0, place = HIGHEST_PLACE;
  for (int i = 0; i < SUM_DIGITS; i++) {
    value += (double)sum->digits[i] * place;
    place *= 1 / DIGIT_BASE;
  }
  return value;
}

void mass_sums_count(MassSums *sums, float mass, const MassData *mass_data, Layers layers, int sign) {
  for (; layers; layers &= layers - 1) sums->parts_in_layer[__builtin_ctzll(layers)] += sign;
  if (mass == 0) return;
  double weight = (double)mass * sign;
  sum_add(&sums->mass, weight);
  for (int row = 0, entry = 0; row < DIM; row++) {
    double moment = weight * mass_data->center.raw[row];
    sum_add(&sums->moment[row], moment);
    for (int column = 0; column <= row; column++)
      sum_add(&sums->second_moment[entry++], moment * mass_data->center.raw[column]);
  }
  float unit_inertia[INERTIA_SIZE];
  memcpy(unit_inertia, &mass_data->unit_inertia, sizeof unit_inertia);
  for (int i = 0; i < INERTIA_SIZE; i++) sum_add(&sums->own_inertia[i], weight * unit_inertia[i]);
}

// The parallel-axis term: the inertia of the parts as point masses about their common centre.
static Inertia spread_inertia(const MassSums *sums, double mass, const double center[DIM]) {
  Vec spread[DIM];
  double trace = 0, noise = 0;
  for (int row = 0, entry = 0; row < DIM; row++) {
    for (int column = 0; column <= row; column++) {
      double value = sum_value(&sums->second_moment[entry++]) - mass * center[row] * center[column];
      spread[row].raw[column] = spread[column].raw[row] = (float)value;
    }
    spread[row].raw[row] = max_of(spread[row].raw[row], 0);
    trace += spread[row].raw[row];
    noise += mass * center[row] * center[row] * FLT_EPSILON * FLT_EPSILON;
  }
  return trace > noise ? inertia_of_spread(spread) : INERTIA_ZERO;
}

void mass_sums_read(const MassSums *sums, Body *body) {
  body->layers = 0;
  for (int layer = 0; layer < TOPPLE_MAX_LAYERS; layer++)
    body->layers |= (Layers)(sums->parts_in_layer[layer] > 0) << layer;
  double mass = sum_value(&sums->mass), center[DIM];
  body->mass = (float)mass;
  for (int axis = 0; axis < DIM; axis++) {
    center[axis] = mass > 0 ? sum_value(&sums->moment[axis]) / mass : 0;
    body->center_of_mass.raw[axis] = (float)center[axis];
  }
  float own[INERTIA_SIZE];
  for (int i = 0; i < INERTIA_SIZE; i++) own[i] = (float)sum_value(&sums->own_inertia[i]);
  memcpy(&body->inertia, own, sizeof own);
  body->inertia = inertia_add(body->inertia, spread_inertia(sums, mass, center));
}
