#include "runner/render/images/surface_textures.h"

enum { LARGEST_SIDE = 4096, MOST_IDLE_TEXELS = 1 << 22, TEXELS_OF_OVERHEAD = 1 << 10, BUCKETS = 256 };

typedef struct {
  uint32_t serial;
  Wraps wraps;
  Rect area;
} Key;

typedef struct Entry {
  struct Entry *next; // in its bucket
  Key key;
  Texture *texture;
  bool was_used;
} Entry;

static Entry *buckets[BUCKETS];

Texture *surface_texture_wrapped(const Image *image, Rect area, Wraps wraps) {
  if (rect_is_empty(area)) return NULL;
  Key key = {image->serial, wraps, area};
  Entry **place = &buckets[(digest_bytes(0, &key, sizeof key) >> 32) % BUCKETS];
  while (*place && memcmp(&(*place)->key, &key, sizeof key) != 0) place = &(*place)->next;
  if (!*place) {
    Texture *texture = texture_new(min_int(area.w, LARGEST_SIDE), min_int(area.h, LARGEST_SIDE));
    *place = texture ? malloc(sizeof **place) : NULL;
    if (!*place) {
      texture_free(texture);
      return NULL;
    }
    texture->wraps = wraps;
    texture->has_mipmaps = true;
    image_resample(image->texture, area, texture);
    texture->is_opaque = true;
    for (int i = 0; i < texture->width * texture->height; i++)
      texture->is_opaque &= color_of(texture->pixels[i]).a == OPAQUE_ALPHA;
    **place = (Entry){NULL, key, texture};
  }
  (*place)->was_used = true;
  return (*place)->texture;
}

static void free_entries(bool keeps_used) {
  for (int i = 0; i < BUCKETS; i++) {
    for (Entry **place = &buckets[i], *entry; (entry = *place);) {
      if (keeps_used && entry->was_used) {
        place = &entry->next;
        continue;
      }
      *place = entry->next;
      texture_free(entry->texture);
      free(entry);
    }
  }
}

void surface_textures_evict(void) {
  int64_t idle = 0;
  for (int i = 0; i < BUCKETS; i++)
    for (const Entry *entry = buckets[i]; entry; entry = entry->next)
      if (!entry->was_used) idle += entry->texture->width * entry->texture->height + TEXELS_OF_OVERHEAD;
  if (idle > MOST_IDLE_TEXELS) free_entries(true);
  for (int i = 0; i < BUCKETS; i++)
    for (Entry *entry = buckets[i]; entry; entry = entry->next) entry->was_used = false;
}

void surface_textures_clear(void) { free_entries(false); }
