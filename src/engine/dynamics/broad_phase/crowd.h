// Searches that stay quick, and a bound on contacts, where very many shapes overlap.
#pragma once

#include "engine/dynamics/world.h"

enum { CROWD_FROM = 128 };

// Makes the searches below quick, until the tree next changes. They are safe on any worker.
INTERNAL void crowd_summarise(World *world);
// Appends the moving shapes whose boxes overlap `box`, skipping some that `shape` cannot collide with.
INTERNAL void crowd_collect(World *world, Id shape, Box box, Ids *found);
INTERNAL void crowd_collect_for_body(World *world, Id body, Box box, Ids *found);
// The same, but if there are very many it appends none, and returns false.
INTERNAL bool crowd_collect_few(World *world, Id shape, Box box, Ids *found);
// Returns whether the search goes on.
typedef bool CrowdVisitor(void *context, Id shape);
// Unlike the searches above, it also visits pairs of shapes that are both in a pile-up.
INTERNAL void crowd_search(const World *world, Id shape, Box box, CrowdVisitor *visit, void *context);

static inline bool shape_is_piled(const World *world, Id id) { return world->state.shape_marks.at[id] & MARK_PILED; }

// In order: before the search for pairs, before the search for the crowded shapes' pairs, and after both.
INTERNAL void pileup_release(World *world);
INTERNAL void pileup_add_shapes(World *world, const Ids *crowded);
INTERNAL void pileup_find_pairs(World *world);
// Near pairs that have no contact because both shapes are piled. Each has its `pair_key`, and the body's own shape.
INTERNAL Ranking *pileup_list_left_out(World *world, Id body);
