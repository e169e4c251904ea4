// Rebuilds the contact rows of fast-turning bodies after a move: C, J and K are found again in the present pose.
#include "engine/solver/contacts/3d/contact_rebuild.h"

static void roll_manifolds(const Solver *solver, const ContactRow *row, const Id *ids, const Quads turns[2],
                           uint32_t lanes) {
  Motions a = gather_motions(solver->velocities, &row->a.slots), b = gather_motions(solver->velocities, &row->b.slots);
  Quad rotations[2][LANES], spins[LANES], normals[LANES];
  for (int side = 0; side < 2; side++) scatter(rotations[side], side_by_side(), turns[side]);
  scatter(spins, side_by_side(), vecs_with(vecs_sub(b.angular, a.angular), splat(0)));
  scatter(normals, side_by_side(), vecs_with(row->normal, splat(0)));
  FOR_EACH_BIT(lane, lanes) {
    Turning turning = {.substep = solver->substep};
    for (int side = 0; side < 2; side++) memcpy(&turning.turns[side], &rotations[side][lane], sizeof(Rot));
    memcpy(&turning.spin, &spins[lane], sizeof(Spin));
    memcpy(&turning.normal, &normals[lane], sizeof(Vec));
    solver->roll(solver->context, ids[lane], &turning);
  }
}

// The next warm start is a body's velocity less its unforced one, and must be what the new row's impulses give.
static void correct_warm_start(const Solver *solver, const Side *side, const Motions *excess, uint32_t lanes) {
  Quad linear[LANES], angular[LANES];
  scatter(linear, side_by_side(), vecs_with(excess->linear, splat(0)));
  scatter(angular, side_by_side(), vecs_with(excess->angular, splat(0)));
  FOR_EACH_BIT(lane, lanes & mask_bits(positive(side->mass))) {
    Quad *unforced = (Quad *)((char *)(solver->slots.unforced - FIRST_SLOT) + side->slots.at[lane]);
    unforced[0] += linear[lane];
    unforced[1] += angular[lane];
  }
}

static void add_held_impulses(ContactRow *row, Motions *a, Motions *b) {
  Wrench wrench = held_wrench(row);
  apply_impulse(&row->a, &row->b, a, b, &wrench);
}

static void take_lanes(ContactRow *row, const ContactRow *from, Mask lanes) {
  for (size_t at = offsetof(ContactRow, a); at < offsetof(ContactRow, belt); at += sizeof(Lanes)) {
    Lanes chosen = choose(lanes, load_lanes((const char *)from + at), load_lanes((const char *)row + at));
    memcpy((char *)row + at, &chosen, sizeof chosen);
  }
}

void contacts_follow_turns(const Solver *solver, ContactRow *row, const Id *ids, Mask lanes) {
  Quads turns[2] = {gather(solver->turns, &row->a.slots), gather(solver->turns, &row->b.slots)};
  roll_manifolds(solver, row, ids, turns, mask_bits(lanes));
  ContactRow turned = *row;
  Motions moves[2] = {gather_motions(solver->moves, &row->a.slots), gather_motions(solver->moves, &row->b.slots)};
  contacts_rebuild(solver, &turned, ids, turns, vecs_sub(moves[1].linear, moves[0].linear));
  // Offsets start_gap so that start_gap + J move, with the new J, is the present gap.
  Vecs moved = patch_rates(&turned, &moves[0], &moves[1], row->has_patches);
  turned.point.start_gap -= row->has_patches ? rate_at(&turned.patch, 0, moved) : moved.x;
  for (int i = 1; i < 4 && row->has_patches; i++) point_of(&turned, i)->start_gap -= rate_at(&turned.patch, i, moved);
  Lanes sunk = row->has_patches ? least_gap(row) - least_gap(&turned) : row->point.gap - turned.point.gap;
  row->sinking = choose(lanes, lanes_max(sunk, splat(0)) * solver->inverse_substep, row->sinking);
  Vecs friction = along_tangents(row, row->tangent_impulses[0], row->tangent_impulses[1]);
  turned.tangent_impulses[0] = vecs_dot(friction, turned.tangent);
  turned.tangent_impulses[1] = vecs_dot(friction, vecs_cross(turned.normal, turned.tangent));

  Motions before[2] = {0}, after[2] = {0};
  add_held_impulses(row, &before[0], &before[1]);
  add_held_impulses(&turned, &after[0], &after[1]);
  for (int side = 0; side < 2; side++) {
    Motions excess = {vecs_sub(before[side].linear, after[side].linear),
                      vecs_sub(before[side].angular, after[side].angular)};
    correct_warm_start(solver, side ? &row->b : &row->a, &excess, mask_bits(lanes));
  }
  take_lanes(row, &turned, lanes);
}
