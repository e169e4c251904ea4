// How many trials a seeded property test makes: its usual count, times TOPPLE_TRIALS.
#pragma once

#include <stdlib.h>

static inline int trials(int usual) {
  const char *given = getenv("TOPPLE_TRIALS");
  int factor = given ? (int)strtol(given, NULL, 10) : 1;
  return factor > 1 ? usual * factor : usual;
}
