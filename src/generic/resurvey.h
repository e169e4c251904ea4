// Remakes stale manifolds as contacts are prepared, in any dimension. Include it after load_contacts is defined.
#pragma once

// Stale manifolds are remade once. The loop keeps load_contacts from being inlined twice.
LANES_INLINE void load_fresh_contacts(const Solver *solver, const Places *contacts, const Id *ids, int count,
                                      ContactInputs *found) {
  for (int attempt = 0; attempt < 2; attempt++) {
    load_contacts(solver, contacts, found);
    uint32_t stale = mask_bits(found->stale) & first_lanes(count);
    if (!stale || attempt > 0) break;
    solver->collide(solver->context, ids, stale);
  }
}
