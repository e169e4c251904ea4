// What the kernels of every dimension share, at the width of the including file and over the records.h that
// it has included.
#pragma once

#include "base/gather.h"
#include "engine/dynamics/kernel_types.h"

#define STILL_SPEED 0.05F // metres a second
#define NEGLIGIBLE 1e-15F // smaller velocities are zero, since subnormal numbers are slow

#define MOST_TURN_AHEAD 0.05F
#define PUSH_SPEED 3.0F // the fastest that an overlap is pushed apart, in metres a second

INTERNAL BodyKernel bodies_begin, bodies_accelerate, bodies_move, bodies_end;
INTERNAL BatchKernel contacts_prepare, contacts_warm, contacts_push, contacts_relax;
INTERNAL MechanismKernel mechanisms_prepare, mechanisms_warm, mechanisms_push, mechanisms_relax;
INTERNAL size_t mechanisms_size(const Pattern *pattern);
INTERNAL Sifted candidates_sift(const Sieve *shared, Candidate *pairs, int count);
INTERNAL int candidates_part(const Sieve *shared, Candidate *pairs, int32_t *listed, int count);

enum { QUARTER_ROW = (LANES + 3) / 4 };

LANES_INLINE Places list_places(const Id *ids, size_t record_size) {
  Places places = places_of(as_ints(load_lanes(ids)), record_size);
  spill(&places);
  return places;
}

LANES_INLINE Places body_places(Lanes ids) {
  Places places = places_of(as_ints(ids), sizeof(BodyState));
  spill(&places);
  return places;
}

// A body that nothing moves may be in many lanes and threads at once, so it must not be written.
LANES_INLINE Places writable_places(const Solver *solver, const Places *slots, Lanes inverse_mass, int worker) {
  uint32_t sink = (uint32_t)(solver->first_sink + SINK_SPACING * worker) * (uint32_t)sizeof(Motion);
  Places places = {.all = (Offsets)as_ints(choose(positive(inverse_mass), as_lanes((Ints)slots->all),
                                                  as_lanes((Ints){0} + (int32_t)sink)))};
  spill(&places);
  return places;
}

LANES_INLINE void tell(uint8_t *news, uint32_t lanes, uint8_t what) { FOR_EACH_BIT(lane, lanes) news[lane] |= what; }

LANES_INLINE void prefetch_upcoming(Upcoming *upcoming, const void *base, size_t record_size) {
  if (!upcoming || upcoming->next >= upcoming->end) return;
  for (int i = 0; i < QUARTER_ROW; i++) {
    const char *record = (const char *)base + (size_t)*upcoming->next++ * record_size;
    for (size_t offset = 0; offset < record_size; offset += 64) __builtin_prefetch(record + offset, 0, 2);
  }
}

// Asks for a record before it is gathered.
LANES_INLINE void prefetch_records(const void *base, const Id *ids, size_t record_size, size_t lines) {
  for (int lane = 0; lane < LANES; lane++) prefetch((const char *)base + (size_t)ids[lane] * record_size, 64 * lines);
}

// (1 - e^-x) / x: how much of a steady push is left after drag has acted on it through a substep.
LANES_INLINE Lanes mean_decay(Lanes x) {
  Lanes small = lanes_min(x, splat(16)) * (1.0F / 64);
  Lanes mean = 1.0F + small * (-0.5F + small * (1.0F / 6 + small * (-1.0F / 24 + small * (1.0F / 120))));
  for (int doubling = 0; doubling < 6; doubling++) {
    mean *= 1.0F - 0.5F * small * mean;
    small += small;
  }
  return choose(less(splat(16), x), 1.0F / lanes_max(x, splat(16)), mean);
}

// This also turns NaN to zero.
LANES_INLINE Lanes settle(Lanes velocity, Lanes limit) {
  return only(less(splat(NEGLIGIBLE), lanes_abs(velocity)), lanes_within(velocity, limit));
}

// Only bodies that the speed limit is holding back meet a larger impulse. It is no use as a warm start, and a saved
// world may not hold one.
LANES_INLINE Mask is_sane_impulse(Lanes impulse, Lanes inverse_mass) {
  return less(impulse * inverse_mass, splat(MOST_LOAD / 100));
}

// An impulse as it is kept for the next step, which may take other substeps.
LANES_INLINE Lanes kept_impulse(const Solver *solver, Mask sane, Lanes impulse) {
  return only(sane, impulse * solver->effort);
}

// The spin that a body is held to. Turning a round one moves no corner, so it needs no limit for sweeps to work.
LANES_INLINE Lanes spin_limit(const Solver *solver, Lanes reach, Lanes extent) {
  return choose(at_most(reach, ROUND_REACH * extent), splat(max_of(MAX_ROUND_SPIN, solver->max_spin)),
                splat(solver->max_spin));
}

typedef struct {
  Lanes rate, share, decay;
} Softnesses;

// How soft each contact is, given its bodies' inverse masses. The rate includes the share.
LANES_INLINE Softnesses contact_softnesses(const Solver *solver, Lanes mass_a, Lanes mass_b) {
  Mask both_move = positive(lanes_min(mass_a, mass_b));
  return (Softnesses){choose(both_move, splat(solver->contact.rate * solver->contact.share),
                             splat(solver->fixed_contact.rate * solver->fixed_contact.share)),
                      choose(both_move, splat(solver->contact.share), splat(solver->fixed_contact.share)), splat(0)};
}

// A bit for each contact of a row.
typedef struct {
  uint16_t was_touching, struck, swept, live, skipped, idle, small, muted;
} ContactBits;

LANES_INLINE ContactBits contact_bits(Ints flags) {
  return (ContactBits){.was_touching = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_TOUCHING)),
                       .swept = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_SWEPT)),
                       .live = (uint16_t)mask_bits(~has_bits(flags, MANIFOLD_INERT)),
                       .skipped = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_SKIPPED)),
                       .idle = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_IDLE)),
                       .small = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_SMALL)),
                       .muted = (uint16_t)mask_bits(has_bits(flags, MANIFOLD_MUTED))};
}

LANES_INLINE uint16_t struck_bits(const Solver *solver, Lanes least_rate) {
  return (uint16_t)mask_bits(less(least_rate, splat(-IMPACT_SPEED * solver->meter)));
}

// A contact is strained if its overlap, or the one that its load will bring, is too deep, and the other is half of
// that. `pressure` is the speed that its impulse of the last substep would give its two bodies.
LANES_INLINE void tell_of_strain(const Solver *solver, ContactBits bits, Lanes gap, Lanes pressure, int count,
                                 uint8_t *news) {
  Softness soft = solver->contact;
  Lanes settled = pressure * (soft.decay / (soft.share * soft.rate));
  Lanes squash = lanes_min(lanes_max(-gap, settled), 2.0F * lanes_min(-gap, settled));
  uint32_t strained = mask_bits(less(splat(SQUASH * solver->meter), squash)) |
                      (bits.small & mask_bits(less(splat(SMALL_SQUASH * solver->meter), squash)));
  tell(news, first_lanes(count) & strained & bits.was_touching & ~(uint32_t)bits.muted, NEWS_STRAINED);
}

// A shape that has sunk in may creep through, or be pushed out on the far side, too slowly to be swept. `least_mass` is
// the lesser inverse mass.
LANES_INLINE void tell_of_sinking(const Solver *solver, ContactBits bits, Lanes gap, Lanes least_mass, int count,
                                  uint8_t *news) {
  Lanes depth = choose(positive(least_mass), splat(NEAR * solver->meter), splat(SLOP * solver->meter));
  tell(news, first_lanes(count) & (bits.live | bits.idle) & mask_bits(less(gap, -depth)), NEWS_SUNK);
}

// Shapes begin to touch when they push or overlap, and stop when they are a slop apart.
LANES_INLINE void tell_of_contacts(const Solver *solver, ContactBits bits, Lanes total_impulse, Lanes start_gap,
                                   Lanes gap, int count, uint8_t *news) {
  uint32_t pushed = mask_bits(positive(total_impulse)), real = first_lanes(count);
  uint32_t overlapped = mask_bits(less(start_gap, splat(-TOUCH * solver->meter)));
  uint32_t still_close = bits.was_touching & mask_bits(less(gap, splat(SLOP * solver->meter)));
  uint32_t touching = (bits.live & (pushed | overlapped | still_close)) | ((bits.skipped | bits.idle) & still_close);
  tell(news, real & (touching ^ bits.was_touching), NEWS_TOUCH);
  tell(news,
       real & ~touching &
           (mask_bits(less(splat(1.5F * NEAR * solver->meter), gap)) | ~(uint32_t)(bits.live | bits.idle)),
       NEWS_APART);
  tell(news, real & bits.struck & pushed, NEWS_STRUCK);
  tell(news, real & bits.swept, NEWS_SWEPT);
}

// What a point asks for: a change in its impulse, and how much that falls for each unit of speed.
typedef struct {
  Lanes change, mass;
} Demand;

// Across a gap a contact is rigid, and allows just the speed that closes the gap in a substep.
LANES_INLINE Lanes push_bias(const Solver *solver, Lanes gap, const Softnesses *soft) {
  return choose(positive(gap), gap * solver->inverse_substep,
                lanes_max(soft->rate * gap, splat(-PUSH_SPEED * solver->meter)));
}

LANES_INLINE Demand push_demand(const Solver *solver, Lanes gap, Lanes mass, Lanes impulse, Lanes rate,
                                const Softnesses *soft) {
  Mask apart = positive(gap);
  Lanes soft_mass = choose(apart, mass, soft->share * mass), decayed = only(~apart, (soft->share - 1.0F) * impulse);
  return (Demand){(decayed - mass * push_bias(solver, gap, soft)) - soft_mass * rate, soft_mass};
}

LANES_INLINE Demand relax_demand(const Solver *solver, Lanes gap, Lanes mass, Lanes rate) {
  return (Demand){-mass * (lanes_max(gap, splat(0)) * solver->inverse_substep + rate), mass};
}

// Two points at once, or a box that lands flat would leave spinning. The second's share is foreseen as if
// neither were to let go, and then each is solved given the other, which is exact in every case.
LANES_INLINE void meet_demands(Demand *first, Demand *second, Lanes first_impulse, Lanes second_impulse,
                               Lanes coupling) {
  Lanes first_relief = first->mass * coupling, second_relief = second->mass * coupling;
  Lanes freedom = lanes_max(1.0F - first_relief * second_relief, splat(1e-3F));
  Lanes foreseen = lanes_max((second->change - second_relief * first->change) / freedom, -second_impulse);
  first->change = lanes_max(first->change - first_relief * foreseen, -first_impulse);
  second->change = lanes_max(second->change - second_relief * first->change, -second_impulse);
}
