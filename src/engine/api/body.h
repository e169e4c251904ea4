// The fields of bodies.
#pragma once

#include "engine/api/entry.h"
#include "engine/dynamics/bodies/body.h"

INTERNAL const ToppleBodyDef *default_body_def(void);

// The first is for fields that are not stored as they are read. The second takes a checked value.
INTERNAL ToppleValue get_body_field(ToppleWorld *self, Id body, ToppleField field);
INTERNAL ToppleError set_body_field(ToppleWorld *self, Id body, ToppleField field, const ToppleValue *value);

static inline bool body_is_asleep(const World *world, Id body) {
  const BodyDef *def = &body_at(world, body)->def;
  return def->enabled && def->type != TOPPLE_STATIC_BODY && !body_is_active(world, body);
}
