// Gives topple_world_decode a valid 3D world with the input's edits made to it, or else the input itself.
#include "../host/scene.h"
#include "input.h"

enum { LARGEST = 1 << 16 };

static size_t encode_scene(uint8_t *to) {
  ToppleWorld *world;
  ToppleBytes bytes;
  REQUIRE(!topple_world_create(NULL, &world).code && !add_scene(world).code);
  for (int i = 0; i < 30; i++) REQUIRE(!topple_world_step(world, 1.0 / 60, NULL, NULL).code);
  REQUIRE(!topple_world_encode(world, &bytes).code && bytes.size <= LARGEST);
  memcpy(to, bytes.data, bytes.size);
  topple_world_destroy(world);
  return bytes.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static uint8_t valid[LARGEST], bytes[LARGEST];
  static size_t valid_size;
  if (!valid_size) valid_size = encode_scene(valid);
  ToppleWorld *world;
  REQUIRE(topple_world_decode((ToppleBytes){data, size}, NULL, &world).code);

  memcpy(bytes, valid, valid_size);
  for (Input input = {data, size}; input.left >= 3;) {
    size_t at = (size_t)take_byte(&input) << 8;
    at |= take_byte(&input);
    bytes[at % valid_size] = take_byte(&input);
  }
  seal(bytes, valid_size);
  if (topple_world_decode((ToppleBytes){bytes, valid_size}, NULL, &world).code) return 0;
  for (int i = 0; i < 2; i++) REQUIRE(!topple_world_step(world, 1.0 / 60, NULL, NULL).code);
  REQUIRE(!topple_world_audit(world).code);
  topple_world_destroy(world);
  return 0;
}
