// Keeps manifolds fresh, over the Survey of any dimension. Include it after `survey` is defined.
#pragma once

// Those that have gone stale are made again, once. The loop keeps `survey` from being inlined twice.
LANES_INLINE void survey_afresh(const Solver *solver, const Places *contacts, const Id *ids, int count, Survey *found) {
  for (int attempt = 0; attempt < 2; attempt++) {
    survey(solver, contacts, found);
    uint32_t stale = mask_bits(found->stale) & first_lanes(count);
    if (!stale || attempt > 0) break;
    solver->collide(solver->context, ids, stale);
  }
}
