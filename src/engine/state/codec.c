// Numbers are varints and floats are their four bytes, both lowest first. In a record, a bit says whether each is zero.
// Eight bits share a byte, which is placed where the first of them was written.
#include "engine/state/codec.h"

void codec_refuse(const Codec *codec, const char *what) {
  codec->refuse(codec->context, what);
  __builtin_trap();
}

static uint8_t code_byte(Codec *codec, uint8_t byte) {
  if (!codec->is_reading) {
    array_push(&codec->world->memory, *codec->written, byte);
    return byte;
  }
  if (codec->next == codec->end) codec_refuse(codec, "its length");
  return *codec->next++;
}

bool code_bit(Codec *codec, bool bit) {
  Bytes *written = codec->written;
  if (codec->bits_left == 0) {
    if (!codec->is_reading) codec->bits_at = written->count;
    codec->bits = code_byte(codec, 0);
    codec->bits_left = 8;
  }
  int place = --codec->bits_left;
  if (codec->is_reading) return codec->bits >> place & 1;
  written->at[codec->bits_at] |= (uint8_t)(bit << place);
  return bit;
}

uint64_t code_number(Codec *codec, uint64_t number, uint64_t most) {
  uint64_t coded = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    uint64_t rest = number >> shift;
    uint8_t byte = code_byte(codec, (uint8_t)(rest > 127 ? rest | 128 : rest));
    coded |= (uint64_t)(byte & 127) << shift;
    if (byte < 128) break;
  }
  CODEC_REQUIRE(codec, coded <= most);
  return coded;
}

int32_t code_count(Codec *codec, int32_t count) {
  count = (int32_t)code_number(codec, (uint64_t)count, INT32_MAX / 4);
  CODEC_REQUIRE(codec, count <= codec->end - codec->next);
  return count;
}

Id code_id(Codec *codec, Id id, int32_t end) {
  id = (Id)code_number(codec, (uint64_t)id, INT32_MAX);
  CODEC_REQUIRE(codec, id < end);
  return id;
}

void code_ids(Codec *codec, Ids *ids, int32_t first, int32_t end) {
  array_resize(&codec->world->memory, *ids, first + code_count(codec, ids->count - first));
  for (int32_t i = first; i < ids->count; i++) {
    ids->at[i] = code_id(codec, codec->is_reading ? 0 : ids->at[i], end);
    CODEC_REQUIRE(codec, ids->at[i] > 0);
  }
}

// Codes the position of each id in the list, from the lowest to the highest.
void code_order(Codec *codec, Ids *ids) {
  Memory *memory = &codec->world->memory;
  Ranking *sorted = &codec->world->scratch.ranking;
  if (ids->count < 2) return;
  array_resize(memory, *sorted, ids->count);
  for (int32_t i = 0; i < ids->count; i++) sorted->at[i] = (Ranked){(uint64_t)ids->at[i], i};
  ranking_sort(memory, sorted);
  if (codec->is_reading) memset(ids->at, 0, (size_t)ids->count * sizeof(Id));
  FOR_ITEMS(item, *sorted) {
    int32_t place = code_id(codec, item->id, ids->count);
    CODEC_REQUIRE(codec, ids->at[place] == 0);
    ids->at[place] = (Id)item->key;
  }
}

static uint64_t integer_at(const void *at, size_t size) {
  uint32_t four;
  uint64_t eight;
  if (size == 1) return *(const uint8_t *)at;
  return size == sizeof four ? (memcpy(&four, at, size), four) : (memcpy(&eight, at, sizeof eight), eight);
}

static void set_integer(void *at, size_t size, uint64_t number) {
  if (size == 1) *(uint8_t *)at = (uint8_t)number;
  if (size == sizeof(uint32_t)) memcpy(at, &(uint32_t){(uint32_t)number}, size);
  if (size == sizeof number) memcpy(at, &number, size);
}

static void code_bits_of(Codec *codec, void *at, size_t size) {
  uint64_t bits = integer_at(at, size), coded = 0;
  bool is_set = code_bit(codec, bits != 0);
  for (size_t i = 0; i < size && is_set; i++) coded |= (uint64_t)code_byte(codec, (uint8_t)(bits >> 8 * i)) << 8 * i;
  set_integer(at, size, coded);
}

// A NaN fails every limit.
static void check_limits(const Codec *codec, const StateField *field, double value) {
  double unit = field->coding == CODED_LOADS ? codec->mass : 1;
  if (codec->is_reading && !(value >= field->low * unit && value <= field->high * unit && fabs(value) <= DBL_MAX))
    codec_refuse(codec, field->name);
}

static void code_integer(Codec *codec, const StateField *field, void *at) {
  uint64_t number = integer_at(at, field->size);
  bool is_set = code_bit(codec, number != 0);
  number = is_set && field->high > 1 ? code_number(codec, number, UINT64_MAX) : is_set;
  check_limits(codec, field, (double)number);
  set_integer(at, field->size, number);
}

void code_field(Codec *codec, const StateField *field, void *record) {
  void *at = (char *)record + field->offset;
  float *floats = at;
  size_t count = field->size / sizeof(float);
  switch (field->coding) {
  case CODED_WHOLE: code_integer(codec, field, at); break;
  case CODED_FLOATS:
  case CODED_LOADS:
    for (size_t i = 0; i < count; i++) {
      code_bits_of(codec, &floats[i], sizeof(float));
      check_limits(codec, field, floats[i]);
    }
    break;
  case CODED_DOUBLE:
    code_bits_of(codec, at, sizeof(double));
    check_limits(codec, field, *(double *)at);
    break;
  case CODED_DESCRIBED_FLOATS:
    for (size_t i = 0; i < count; i++) {
      if (integer_at(&floats[i], sizeof(float)) << 33 == 0) floats[i] = code_bit(codec, signbit(floats[i])) ? -0.0F : 0;
    }
    break;
  default: break;
  }
}

void code_record(Codec *codec, RecordKind kind, void *record) {
  for (const StateField *field = record_fields(kind); field->name; field++) code_field(codec, field, record);
}

uint64_t hash_number(uint64_t hash, uint64_t number) {
  hash = (hash ^ number) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}

uint64_t hash_record(uint64_t hash, const Heap *heap, RecordKind kind, const void *record) {
  for (const StateField *field = record_fields(kind); field->name; field++) {
    const char *at = (const char *)record + field->offset;
    if (field->coding == CODED_DESCRIBED_WHOLE) hash = hash_number(hash, integer_at(at, field->size));
    for (size_t i = 0; field->coding == CODED_DESCRIBED_FLOATS && i < field->size; i += sizeof(float)) {
      uint64_t bits = integer_at(at + i, sizeof(float));
      hash = hash_number(hash, bits << 33 ? bits : 0);
    }
    if (field->coding == CODED_DESCRIBED_BLOB)
      hash = hash_bytes(hash, blob_data(heap, *(const Blob *)at), (size_t)((const Blob *)at)->size);
  }
  return hash;
}
