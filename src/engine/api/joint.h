// The fields of joints. field_table.c says which types have each.
#pragma once

#include "engine/api/field_table.h"

static inline ToppleError check_joint_has(ToppleJointType type, ToppleField field) {
  return joint_type_has(type, field) ? SUCCESS
                                     : error_at(FAILURE(TOPPLE_NOT_ALLOWED, "its type has no such field"), field, 0);
}

// The flag that says whether an optional field is set, or NULL if its stored value says that.
INTERNAL bool *joint_flag_of(JointTuning *tuning, ToppleField field);

// The first is for fields that are not stored as they are read. The second takes a checked value.
INTERNAL ToppleValue get_joint_field(ToppleWorld *self, Id joint, ToppleField field);
INTERNAL ToppleError set_joint_field(ToppleWorld *self, Id joint, ToppleField field, const ToppleValue *value);
