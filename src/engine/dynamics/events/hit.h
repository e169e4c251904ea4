// Hits: the point, normal, speed and impulse of a contact, for events.
#pragma once

#include "engine/dynamics/world.h"

typedef enum { BEFORE_SOLVING, AT_FIRST_TOUCH, AT_IMPACT, DURING_LAST_STEP, AT_PRESENT } Moment;

INTERNAL Hit contact_hit(World *world, Id contact, Moment moment);
INTERNAL Hit hit_between(const World *world, const Shape *a, const Shape *b, Gap gap);
INTERNAL Hit hit_flipped(Hit hit);
// Makes one hit of those of two pieces.
INTERNAL void hit_merge(Hit *hit, const Hit *other);
// Fills `hits` with one for each pair of parts that a body touches by.
INTERNAL void body_list_contacts(World *world, Id body, Hits *hits);
// Whether that list would have a part that is in these layers, or one that is `other` or under it.
INTERNAL bool body_touches_layers(World *world, Id body, Layers layers);
INTERNAL bool body_touches_part(World *world, Id body, Id other);
