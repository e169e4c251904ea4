// Growable arrays, for code that cannot raise an error when memory runs out.
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LIST(Type)                                                                                                     \
  struct {                                                                                                             \
    Type *at;                                                                                                          \
    size_t count, capacity;                                                                                            \
  }

static inline bool grow_items(void *address_of_items, size_t *capacity, size_t wanted, size_t item_size) {
  void *items;
  memcpy(&items, address_of_items, sizeof items);
  size_t roomy = wanted + wanted / 2 + 16;
  items = realloc(items, roomy * item_size);
  if (!items) return false;
  memcpy(address_of_items, &items, sizeof items);
  *capacity = roomy;
  return true;
}

// Whether there is now room for `more` items after the last.
#define list_has_room(list, more)                                                                                      \
  ((list).count + (more) <= (list).capacity ||                                                                         \
   grow_items(&(list).at, &(list).capacity, (list).count + (more), sizeof(__typeof__(*(list).at))))

#define list_free(list) (free((void *)(list).at), memset(&(list), 0, sizeof(list)))
