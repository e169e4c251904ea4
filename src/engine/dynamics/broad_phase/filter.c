// Collision filtering: layers, groups, ignored parts and joints.
#include "engine/dynamics/broad_phase/broad_phase.h"

Layers layers_in_ignore(const World *world, Blob blob) {
  const Ignored *ignored = blob_data(&world->state.heap, blob);
  return ignored ? ignored->layers : 0;
}

// A list keeps gaps where its layers were named, and parts that have been removed.
Id ignored_next_part(const World *world, Blob blob, size_t *index) {
  const Ignored *ignored = blob_data(&world->state.heap, blob);
  while (ignored && *index < ((size_t)blob.size - sizeof *ignored) / sizeof(Ref)) {
    Ref part = ignored->parts[(*index)++];
    if (part_is_live(world, part)) return part.slot;
  }
  return 0;
}

bool part_is_ignored(const World *world, Blob blob, Id id) {
  if (layers_in_ignore(world, blob) & part_at(world, id)->def.traits.layers) return true;
  size_t index = 0;
  for (Id top; (top = ignored_next_part(world, blob, &index));) {
    if (part_is_under(world, id, top)) return true;
  }
  return false;
}

bool joints_forbid_contact(const World *world, Id a, Id b) {
  Id fewer = body_at(world, a)->joint_count <= body_at(world, b)->joint_count ? a : b, other = a ^ b ^ fewer;
  FOR_JOINTS_OF_BODY(edge, world, fewer) {
    const JointDef *def = &joint_at(world, edge_owner(edge))->def;
    if (def->frames[!edge_side(edge)].body == other && !def->collide) return true;
  }
  return false;
}

bool shapes_pass_filters(const World *world, const Shape *a, const Shape *b) { return filters_allow(world, a, b); }

bool shapes_may_meet(const World *world, const Shape *a, const Shape *b) {
  return filters_allow(world, a, b) &&
         !(world->state.all_joints.first && joints_forbid_contact(world, a->body, b->body));
}
