// The map, the heap and the sort, against plain arrays and qsort.
#include <stdlib.h>

#include "engine/dynamics/contacts/contact.h"
#include "support.h"

DEFINE_TEST(the_map_holds_what_an_array_does) {
  enum { KEYS = 600 };
  static Map map;
  uint64_t keys[KEYS];
  Id values[KEYS] = {0};
  // Half are pairs of small ids, as the engine's are.
  for (int i = 0; i < KEYS; i++) keys[i] = i % 2 ? pair_key(i / 20 + 1, i + 100) : random_bits() | 1;
  for (int round = 0; round < trials(60); round++) {
    for (int edit = 0; edit < 300; edit++) {
      int i = random_int(0, KEYS - 1);
      bool adds = random_int(0, 9) < (round / 10 % 2 ? 1 : 9);
      if (adds && !values[i]) map_add(&test_memory, &map, keys[i], values[i] = random_int(1, INT16_MAX));
      if (adds || !values[i]) continue;
      map_remove(&map, keys[i]);
      values[i] = 0;
    }
    int used = 0;
    for (int i = 0; i < KEYS; i++) {
      assert_int_equal(map_get(&map, keys[i]), values[i]);
      used += values[i] != 0;
    }
    assert_int_equal(map.used, used);
  }
}

DEFINE_TEST(blobs_keep_their_bytes_while_others_come_and_go) {
  enum { BLOBS = 100, LARGEST = 700 };
  static Heap heap;
  static uint8_t expected[BLOBS][LARGEST];
  Blob blobs[BLOBS] = {0};
  for (int edit = 0; edit < trials(4000); edit++) {
    int i = random_int(0, BLOBS - 1), other = (i + random_int(1, BLOBS - 1)) % BLOBS;
    if (blobs[i].size) assert_memory_equal(blob_data(&heap, blobs[i]), expected[i], (size_t)blobs[i].size);
    heap_give(&heap, &blobs[i]);
    assert_int_equal(blobs[i].size, 0);
    if (random_int(0, 3) == 0) {
      blobs[i] = heap_copy(&test_memory, &heap, blobs[other]);
      memcpy(expected[i], expected[other], LARGEST);
      assert_true(blob_equal(&heap, blobs[i], blobs[other]));
      continue;
    }
    blobs[i] = heap_take(&test_memory, &heap, (size_t)random_int(1, LARGEST));
    for (int k = 0; k < blobs[i].size; k++) expected[i][k] = (uint8_t)(edit + 7 * k);
    memcpy(heap.units.at + blobs[i].at, expected[i], (size_t)blobs[i].size);
  }
  // Without reuse it would be ten times this.
  assert_true((size_t)heap.units.count * sizeof(HeapUnit) < 2 * sizeof expected);
}

static int by_key_then_id(const void *first, const void *second) {
  const Ranked *a = first, *b = second;
  return a->key == b->key ? a->id - b->id : a->key < b->key ? -1 : 1;
}

DEFINE_TEST(the_sort_is_stable_at_every_length) {
  enum { LONGEST = 1500 };
  static const uint64_t MASKS[] = {0, 0x7, 0xFFFF, 0xFF0000000300, UINT64_MAX};
  static Ranking ranking;
  static Ranked expected[LONGEST];
  for (int count = 0; count <= LONGEST; count += count < 100 ? 1 : 350) {
    for (int mask = 0; mask < COUNT_OF(MASKS); mask++) {
      array_resize(&test_memory, ranking, count);
      for (int i = 0; i < count; i++) ranking.at[i] = expected[i] = (Ranked){random_bits() & MASKS[mask], i};
      ranking_sort(&test_memory, &ranking);
      qsort(expected, (size_t)count, sizeof *expected, by_key_then_id);
      assert_int_equal(ranking.count, count);
      for (int i = 0; i < count; i++) assert_int_equal(by_key_then_id(&ranking.at[i], &expected[i]), 0);
    }
  }
}

DEFINE_TEST(ranks_are_in_the_order_of_their_floats) {
  for (int trial = 0; trial < trials(5000); trial++) {
    Vec pair = random_vec(pow(10, random_in(-30, 30)));
    assert_int_equal(float_rank(pair.x) < float_rank(pair.y), pair.x < pair.y);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_map_holds_what_an_array_does),
      TEST(blobs_keep_their_bytes_while_others_come_and_go),
      TEST(the_sort_is_stable_at_every_length),
      TEST(ranks_are_in_the_order_of_their_floats),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
