// How each field of a world's records is saved. A test checks that the tables leave no field out.
#pragma once

#include <float.h>

#include "engine/dynamics/kernel_types.h"

typedef enum {
  // These are in the solver's memory, and are checked against their limits as they are read.
  CODED_WHOLE, // a bool, or an integer that is not negative
  CODED_FLOATS,
  CODED_LOADS, // floats whose limits are for each unit of mass
  CODED_DOUBLE,
  // These come from the world's description, and make up the fingerprint that ties the memory to it. A description
  // writes every zero alike, so the memory has their signs.
  CODED_DESCRIBED_WHOLE,
  CODED_DESCRIBED_FLOATS,
  CODED_DESCRIBED_BLOB,
  // The table-driven code skips these.
  CODED_BY_HAND, // by the code that saves and loads the solver memory
  CODED_REBUILT, // from the rest; or it has no effect on a later step
} Coding;

// A table ends with a field that has no name.
typedef struct {
  const char *name;
  uint16_t offset, size;
  Coding coding;
  float low, high;
} StateField;

// Each takes a member of RECORD.
#define STATE_FIELD(member, ...)                                                                                       \
  { #member, offsetof(RECORD, member), sizeof(((RECORD *)0)->member), __VA_ARGS__ }
#define WHOLE(member, most) STATE_FIELD(member, CODED_WHOLE, 0, most)
#define FLAG(member) WHOLE(member, 1)
#define FLOATS(member, most) STATE_FIELD(member, CODED_FLOATS, -(most), most)
#define SIZES(member, most) STATE_FIELD(member, CODED_FLOATS, 0, most)
#define LOADS(member) STATE_FIELD(member, CODED_LOADS, -MAX_SAVED_LOAD, MAX_SAVED_LOAD)
#define SECONDS(member, most) STATE_FIELD(member, CODED_DOUBLE, 0, most)
#define DESCRIBED(member) STATE_FIELD(member, CODED_DESCRIBED_WHOLE)
#define DESCRIBED_FLOATS(member) STATE_FIELD(member, CODED_DESCRIBED_FLOATS)
#define DESCRIBED_BLOB(member) STATE_FIELD(member, CODED_DESCRIBED_BLOB)
#define BY_HAND(member) STATE_FIELD(member, CODED_BY_HAND)
#define REBUILT(member) STATE_FIELD(member, CODED_REBUILT)

// Limits on saved values: far beyond what a world reaches at any scale, but with finite squares.
#define MAX_SAVED_UNIT 2.0F
#define MAX_SAVED_LENGTH 1e12F
#define MAX_SAVED_COUNT 0x1p60F
#define MAX_SAVED_SECONDS 2e15F
