// The tree of parts in a body: their names, their convex pieces, and moving them between bodies.
#pragma once

#include "engine/dynamics/bodies/body.h"

INTERNAL PartDef part_def_default(void);
// Where a definition keeps one of its PART_DEF_FIELDS.
INTERNAL void *part_field(PartDef *def, ToppleField field);
// Copies into `def` the traits that it does not set.
INTERNAL void part_inherit(PartDef *def, const Traits *parent);
INTERNAL const Traits *traits_default(void);
// Returns what is wrong with a part inside `outer`, or NULL, and gives its own placement.
INTERNAL const char *part_check(const World *world, const PartDef *def, const Placement *outer, Placement *placed);
// The same for a part and its descendants, as if its definition were `def`.
INTERNAL const char *part_check_tree(World *world, Id part, const PartDef *def, const Placement *outer);
// These take ownership of the definition's blobs. Parent 0 makes the root. Call `mass_changed` after creating.
INTERNAL Id part_create(World *world, Id body, Id parent, const PartDef *def);
INTERNAL void part_set(World *world, Id part, ToppleField field, PartDef *def);
INTERNAL void part_remove(World *world, Id part);
// Frees the slots of the first `count` removed parts.
INTERNAL void parts_release(World *world, int32_t count);
// Makes every trait the part's own, at its present value.
INTERNAL void part_keep_traits(World *world, Id part);
// Works out the placements and shapes of a part and all under it again.
INTERNAL void part_reshape_tree(World *world, Id top);
INTERNAL Placement part_outer_placement(const World *world, Id part);

// Remove a part from the index before its name or its place in the tree changes, and add it afterwards.
INTERNAL void names_add(World *world, Id part);
INTERNAL void names_remove(World *world, Id part);
// The first part of that name under `top`, or with a `top` of 0 the root of the oldest such body; or 0.
INTERNAL Id names_find(const World *world, Id top, const char *name, size_t length);

INTERNAL void shapes_build(World *world, Id part);
INTERNAL void shapes_destroy(World *world, Id part);
// Moves a part's shapes to the end of a body's list.
INTERNAL void shapes_append(World *world, Id part, Id body);
// Copies the part's traits and its body's type to its shapes.
INTERNAL void shapes_refresh(World *world, Id part);
// Call these before and after changing shapes or their body. Contacts are kept where possible.
INTERNAL void edit_begin(World *world, Id top);
INTERNAL void edit_end(World *world, Id top);

INTERNAL void part_detach(World *world, Id part);
// Returns what forbids it, or NULL.
INTERNAL const char *part_check_attach(World *world, Id host, Id guest);
INTERNAL void part_attach(World *world, Id host, Id guest);
// Splits a body into groups of touching parts, and fills `roots` with the root of each.
// If a mesh would come loose it changes nothing, and returns that part.
INTERNAL Id body_split(World *world, Id body, Ids *roots);
