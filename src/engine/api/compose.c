// Moves parts between bodies.
#include "engine/api/shape_def.h"
#include "engine/api/value.h"
#include "engine/dynamics/bodies/part.h"

ToppleError topple_part_detach(ToppleWorld *self, ToppleId part) {
  TRY(check_writable(self));
  TRY(check_part(self, part));
  World *world = &self->engine;
  if (!part_at(world, part.slot)->parent) return SUCCESS;
  TRY(check_shapes_suit(world, part.slot, TOPPLE_DYNAMIC_BODY));
  CATCH_FAILURE(self);
  part_detach(world, part.slot);
  return report_releases(self);
}

ToppleError topple_part_attach(ToppleWorld *self, ToppleId parent, ToppleId body) {
  TRY(check_writable(self));
  TRY(check_part(self, parent));
  TRY(check_part(self, body));
  CATCH_FAILURE(self);
  World *world = &self->engine;
  const char *fault = part_at(world, body.slot)->parent ? "is a child part: detach it first"
                                                        : part_check_attach(world, parent.slot, body.slot);
  if (fault) return FAILURE(TOPPLE_BAD_VALUE, fault);
  TRY(check_shapes_suit(world, body.slot, body_at(world, part_at(world, parent.slot)->body)->def.type));
  part_attach(world, parent.slot, body.slot);
  return report_releases(self);
}

ToppleError topple_body_split(ToppleWorld *self, ToppleId id, ToppleIds *bodies) {
  Id body;
  TRY(check_writable(self));
  TRY(find_body(self, id, &body));
  CATCH_FAILURE(self);
  World *world = &self->engine;
  Ids *roots = &world->scratch.targets;
  Id loose = body_split(world, body, roots);
  if (loose) return check_shapes_suit(world, loose, TOPPLE_DYNAMIC_BODY);
  self->split_bodies.count = 0;
  FOR_ITEMS(root, *roots) array_push(&world->memory, self->split_bodies, part_ref(world, *root));
  *bodies = (ToppleIds){self->split_bodies.at, self->split_bodies.count};
  return report_releases(self);
}
