#include "engine/api/part.h"

#include "engine/api/shape_def.h"
#include "engine/api/value.h"
#include "engine/dynamics/bodies/part.h"
#include "engine/dynamics/islands/island.h"
#include "engine/dynamics/queries/query.h"

const TopplePartDef *default_part_def(void) {
  static const TopplePartDef def = {
#if TOPPLE_DIMENSIONS == 2
    .scale = {1, 1},
#else
    .scale = {1, 1, 1},
    .rotation.w = 1,
#endif
    .mass = TOPPLE_UNSET,
    .density = DEFAULT_DENSITY,
    .friction = DEFAULT_FRICTION,
    .collide = true,
    .layers = TOPPLE_DEFAULT_LAYER,
    .collides_with = TOPPLE_ALL_LAYERS
  };
  return &def;
}

TopplePartDef topple_part_def(void) { return *default_part_def(); }

static ToppleIgnore ignore_out(ToppleWorld *self, Blob blob) {
  const Ignored *ignored = blob_data(&self->engine.state.heap, blob);
  if (!ignored) return (ToppleIgnore){0};
  size_t count = ((size_t)blob.size - sizeof *ignored) / sizeof(Ref);
  return (ToppleIgnore){ignored->layers, live_parts_out(self, ignored->parts, count)};
}

static ToppleIds children_out(ToppleWorld *self, const Part *part) {
  const World *world = &self->engine;
  begin_ids(self);
  for (Id id = part->children.first; id; id = part_at(world, id)->siblings.next) add_id(self, part_ref(world, id));
  return ids_out(self);
}

static ToppleBox bounds_out(const World *world, Id id) {
  Box bounds = box_at(part_to_world(world, id, vec_all(0)));
  part_bounds(world, id, &bounds);
  return box_out(bounds);
}

ToppleValue get_part_field(ToppleWorld *self, Id id, ToppleField field) {
  World *world = &self->engine;
  Part *part = part_at(world, id);
  const OneWay *one_way = &part->def.traits.one_way;
  switch (field) {
  case TOPPLE_PART_ONE_WAY: return (ToppleValue){.one_way = {vec_out(one_way->direction), one_way->is_up}};
  case TOPPLE_PART_IGNORE: return (ToppleValue){.ignore = ignore_out(self, part->def.traits.ignore)};
  case TOPPLE_PART_SHAPE: return (ToppleValue){.shape = shape_def_out(self, &part->def.shape_def)};
  case TOPPLE_PART_MASS: return (ToppleValue){.number = part_own_mass(world, id)};
  case TOPPLE_PART_NAME: return (ToppleValue){.bytes = name_out(self, part->def.name)};
  case TOPPLE_PART_BODY: return (ToppleValue){.id = id_of_root(world, id)};
  case TOPPLE_PART_PARENT: return (ToppleValue){.id = part_ref(world, part->parent)};
  case TOPPLE_PART_CHILDREN: return (ToppleValue){.ids = children_out(self, part)};
  case TOPPLE_PART_WORLD_POSITION: return (ToppleValue){.vec = vec_out(part_to_world(world, id, vec_all(0)))};
  case TOPPLE_PART_BOUNDS: return (ToppleValue){.box = bounds_out(world, id)};
  default: return (ToppleValue){.bytes = bytes_out(self, *(Blob *)part_field(&part->def, field))};
  }
}

static OneWay one_way_in(const World *world, ToppleOneWay given) {
  if (given.is_up) return (OneWay){world->state.settings.up, true};
  return (OneWay){vec_is_zero(vec_in(given.direction)) ? vec_all(0) : direction_in(given.direction), false};
}

static OUT_OF_LINE void store_part_field(ToppleWorld *self, PartDef *def, ToppleField field, const ToppleValue *value) {
  const FieldSpec *spec = field_spec(field);
  void *to = part_field(def, field);
  if (spec->info.is_inherited)
    def->own_traits = (def->own_traits & ~(1U << field)) | (uint32_t)(value != NULL) << field;
  if (!value) {
    if (spec->info.is_optional) store_value(&self->engine, spec, to, NULL);
    return;
  }
  switch (spec->type) {
  case VALUE_ROTATION: *(Angle *)to = rotation_in(value->rotation); break;
  case VALUE_ONE_WAY: *(OneWay *)to = one_way_in(&self->engine, value->one_way); break;
  case VALUE_IGNORE: *(Blob *)to = draft_ignore(self, value->ignore); break;
  case VALUE_SHAPE: *(ShapeDef *)to = shape_def_in(self, &value->shape); break;
  case VALUE_BYTES:
    self->has_had_user_data |= field == TOPPLE_PART_USER_DATA;
    *(Blob *)to = field == TOPPLE_PART_NAME ? draft_name(self, value->bytes)
                                            : draft_blob(self, value->bytes.data, value->bytes.size);
    break;
  default: store_value(&self->engine, spec, to, value);
  }
}

static ToppleError shape_error(const char *fault) {
  return fault ? error_at(FAILURE(TOPPLE_BAD_SHAPE, fault), TOPPLE_PART_SHAPE, 0) : SUCCESS;
}

static ToppleError check_shape(World *world, const PartDef *def) {
  return shape_error(shape_def_check(&world->shape_scratch, &world->state.heap, &def->shape_def, def->options));
}

ToppleError check_part_def(World *world, const PartDef *def, const Placement *outer, Placement *placed) {
  TRY(check_shape(world, def));
  return shape_error(part_check(world, def, outer, placed));
}

// The error's index is 1 if it is a part under this one that could not bear the change.
static ToppleError check_change(World *world, Id id, ToppleField field, const PartDef *def) {
  if (field == TOPPLE_PART_SHAPE)
    TRY(check_shape_suits(&def->shape_def, body_at(world, part_at(world, id)->body)->def.type));
  if (field >= TOPPLE_PART_SHAPE && field <= TOPPLE_PART_LOOP) TRY(check_shape(world, def));
  bool is_weighed = field == TOPPLE_PART_DENSITY || field == TOPPLE_PART_SENSOR;
  if (!is_weighed && (field < TOPPLE_PART_POSITION || field > TOPPLE_PART_MASS)) return SUCCESS;
  Placement outer = part_outer_placement(world, id), placed;
  TRY(shape_error(part_check(world, def, &outer, &placed)));
  return error_at(shape_error(part_check_tree(world, id, def, &outer)), field, 1);
}

ToppleError set_part_field(ToppleWorld *self, Id id, ToppleField field, const ToppleValue *value) {
  World *world = &self->engine;
  Part *part = part_at(world, id);
  const BodyState *state = state_at(world, part->body);
  if (field == TOPPLE_PART_ID) {
    part->public_id = (uint64_t)value->count;
  } else if (field == TOPPLE_PART_POSITION && !part->parent) {
    body_teleport(world, part->body, vec_in(value->vec), state->angle);
  } else if (field == TOPPLE_PART_ROTATION && !part->parent) {
    body_teleport(world, part->body, state->origin, rotation_in(value->rotation));
  } else {
    PartDef def = part->def;
    store_part_field(self, &def, field, value);
    part_inherit(&def, part->parent ? &part_at(world, part->parent)->def.traits : traits_default());
    TRY(check_change(world, id, field, &def));
    keep_drafts(self);
    part_set(world, id, field, &def);
  }
  return SUCCESS;
}

ToppleError part_def_in(ToppleWorld *self, const TopplePartDef *given, ToppleField first, ToppleField end,
                        PartDef *def) {
  *def = part_def_default();
#pragma GCC unroll 32
  for (ToppleField field = 0; field < PART_DEF_FIELDS; field++) {
    const FieldSpec *spec = field_spec(field);
    ToppleValue value;
    if (field < first || field >= end || !spec->info.is_in_definition) continue;
    if (spec->info.is_inherited && given->own >> field & 1)
      copy_value(&value, (const char *)given + spec->info.offset, spec->info.size);
    else if (!read_member(spec, given, default_part_def(), &value)) continue;
    TRY(check_value(self, field, &value));
    store_part_field(self, def, field, &value);
  }
  return SUCCESS;
}

static ToppleError draft_part(ToppleWorld *self, TreeSite site, const TopplePartDef *given, int32_t index) {
  World *world = &self->engine;
  if (index > 0 && (given->parent < 0 || given->parent >= index)) return EXPECTED("the index of an earlier part");
  PartDraft *draft = &self->drafts.at[index];
  const PartDraft *above = index > 0 ? &self->drafts.at[given->parent] : NULL;
  const Part *host = part_at(world, site.parent);
  draft->depth = 1 + (index > 0 ? above->depth : part_depth(world, site.parent));
  if (draft->depth > TOPPLE_MAX_NESTING) return FAILURE(TOPPLE_OVER_LIMIT, "parts are nested over the limit of 128");
  TRY(part_def_in(self, given, 0, PART_DEF_FIELDS, &draft->def));
  if (index == 0 && !site.parent) draft->def.local = (Placement){.scale = draft->def.local.scale, .angle = ANGLE_ZERO};
  part_inherit(&draft->def, index > 0 ? &above->def.traits : site.parent ? &host->def.traits : traits_default());
  TRY(check_shape_suits(&draft->def.shape_def, site.type));
  PartDef checked = draft->def;
  if (site.has_total_mass) checked.mass = 0;
  return check_part_def(world, &checked, index > 0 ? &above->placed : &host->placed, &draft->placed);
}

ToppleError draft_parts(ToppleWorld *self, TreeSite site, const TopplePartDef *parts, int32_t count) {
  World *world = &self->engine;
  if (count < 1 || !parts) return EXPECTED("at least one part");
  if (count > TOPPLE_MAX_PARTS_IN_BODY - body_at(world, part_at(world, site.parent)->body)->part_count)
    return FAILURE(TOPPLE_OVER_LIMIT, "is over the limit of 65536 parts in a body");
  if (pool_used(world->state.parts) + count > TOPPLE_MAX_OBJECTS)
    return FAILURE(TOPPLE_OVER_LIMIT, "is over the limit of 4 million parts and bodies in a world");
  array_resize(&world->memory, self->drafts, count);
  for (int32_t i = 0; i < count; i++) {
    ToppleError error = draft_part(self, site, &parts[i], i);
    if (error.code) return drop_drafts(self, error_at(error, error.field, i));
  }
  return SUCCESS;
}

void build_drafts(ToppleWorld *self, Id body, Id parent, const TopplePartDef *parts) {
  PartDraft *drafts = self->drafts.at;
  keep_drafts(self);
  for (int32_t i = 0; i < self->drafts.count; i++)
    drafts[i].id = part_create(&self->engine, body, i > 0 ? drafts[parts[i].parent].id : parent, &drafts[i].def);
  mass_changed(&self->engine, body);
}

ToppleError report_drafts(ToppleWorld *self, ToppleId *ids) {
  for (int32_t i = 0; i < self->drafts.count; i++) {
    ToppleId id = part_ref(&self->engine, self->drafts.at[i].id);
    if (ids) ids[i] = id;
    notify_observer(self, TOPPLE_PART_CREATED, id);
  }
  return self->failure;
}

ToppleError topple_part_create(ToppleWorld *self, ToppleId parent, const TopplePartDef *parts, int32_t count,
                               ToppleId *ids) {
  TRY(check_writable(self));
  TRY(check_part(self, parent));
  CATCH_FAILURE(self);
  World *world = &self->engine;
  Id body = part_at(world, parent.slot)->body;
  TRY(draft_parts(self, (TreeSite){parent.slot, body_at(world, body)->def.type}, parts, count));
  body_wake(world, body);
  build_drafts(self, body, parent.slot, parts);
  return report_drafts(self, ids);
}

ToppleError topple_part_find(const ToppleWorld *self, ToppleId top, ToppleBytes name, ToppleId *part) {
  TRY(id_is_none(top) ? check_open(self) : check_part(self, top));
  if (!name.data) return EXPECTED("a name");
  *part = part_ref(&self->engine, names_find(&self->engine, top.slot, name.data, name.size));
  return SUCCESS;
}

ToppleError topple_part_to_world(const ToppleWorld *self, ToppleId part, ToppleVec point, ToppleVec *result) {
  TRY(check_part(self, part));
  TRY(check_point(self, point));
  *result = vec_out(part_to_world(&self->engine, part.slot, vec_in(point)));
  return SUCCESS;
}

ToppleError topple_part_to_local(const ToppleWorld *self, ToppleId part, ToppleVec point, ToppleVec *result) {
  TRY(check_part(self, part));
  TRY(check_point(self, point));
  *result = vec_out(part_to_local(&self->engine, part.slot, vec_in(point)));
  return SUCCESS;
}
