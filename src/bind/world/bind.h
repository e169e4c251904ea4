// The binding of a world and all that is in it. Like sim/, it is compiled once for each dimension.
//
// Any Lua allocation can run a finaliser, which can change or close a world. So a function here reads
// all its arguments, allocates what it will return, and only then resolves handles and calls the engine.
#pragma once

#include "bind/common.h"
#include "sim/sim.h"

// The user values of a world, and of the handles, whose first is their world.
enum {
  WORLD_PARTS = 1,
  WORLD_JOINTS,
  WORLD_HOOKS,
  WORLD_LAYERS,
  WORLD_DATA,
  WORLD_ERROR,
  WORLD_COLUMNS,
  WORLD_FIELD_BODIES,
  WORLD_LATEST_PAGES,
  WORLD_SPARE_PAGES,
  WORLD_HOOK_STATES,
  WORLD_VALUES = WORLD_HOOK_STATES
};
enum { HANDLE_WORLD = 1, HANDLE_DATA, HANDLE_NAME, HANDLE_BODY, HOOK_FUNCTION = HANDLE_DATA };

// What is being made or assigned, while it is checked.
typedef struct {
  PartDef part;
  Placement placed;
  int32_t parent; // its index in the list of drafts
} PartDraft;

// An image's blob: this, and then its path. A width of 0 means that the rect or size was not given.
typedef struct {
  float rect[4], size[2];
} ImageBlob;

// The Lua side of a world.
typedef struct {
  const Kind *kind;
  World *world;      // NULL once closed
  lua_State *caller; // of the engine, for an error if memory runs out; stale at any other time
  // Which objects there are, and which body each part is in. A restore brings an old edition back.
  uint64_t edition, editions;
  uint64_t number;  // in order of creation
  uint64_t entries; // into the engine
  size_t bytes_told;
  size_t snapshot_bytes_kept; // the least since the last full collection that they caused
  int layer_count, drafted_layers;
  bool has_declared_layers, has_own_threads, is_read_only, wants_to_close;
  bool is_loading; // a saved world holds what the engine left, which may lie a little past what can be given
  bool has_images; // or ever had: if not, drawing need not look for them
  ARRAY(Blob) drafted_blobs;
  ARRAY(PartDraft) drafts;
  // From a public id to its part's slot, or to its joint's negated. Kept only from the first world:get on.
  Map id_index;
  bool has_id_index;
  Ids force_targets;
  Tape tape;
} Owner;

typedef struct {
  const Kind *kind;
  Owner *owner;
  Ref ref;
  uint64_t public_id; // 0 for a hook
  // What a part's handle knows without looking, as long as the edition is the same.
  uint64_t edition;
  Id body;
  bool is_root;
  bool wants_hit; // of a hook: whether its function could see a third argument
  // What a removed part still answers.
  Layers last_layers;
  Vec last_position, last_world_position;
  Angle last_angle;
} Handle;

// An object whose property or method is in use. It is at index 1 of the stack.
typedef struct {
  lua_State *lua;
  Owner *owner;
  World *world;
  Id id, body;
  const Where *where;
} Self;

// handle.c

INTERNAL const Kind *world_kind(void);
INTERNAL const Kind *part_kind(void);
INTERNAL const Kind *joint_kind(void);
INTERNAL const Kind *hook_kind(void);

// Fails if the world is closed.
INTERNAL World *enter_world(lua_State *lua, Owner *owner);
INTERNAL void check_writable(const Self *self);
INTERNAL Self self_world(lua_State *lua, const Where *where);
INTERNAL Self self_part(lua_State *lua, const Where *where);
INTERNAL Self self_body(lua_State *lua, const Where *where);
INTERNAL bool handle_is_alive(Handle *handle);
// Fails if it was removed.
INTERNAL Self self_of(lua_State *lua, Handle *handle, int index, const Where *where);
// A live part of the same world.
INTERNAL Id read_part(const Self *self, int index, const Where *where);

// Pushes the world of the world or handle at index 1, or one of that world's user values.
INTERNAL void push_own_world(lua_State *lua);
INTERNAL int push_world_value(lua_State *lua, int which);
// Pushes the handle in one of a world's tables, or nil for id 0.
INTERNAL void push_handle(lua_State *lua, int table, Id id);
INTERNAL Handle *new_handle(lua_State *lua, Owner *owner, const Kind *kind, int user_values);
// Makes room in one of the world's tables for ids below `end`, so that binding a handle cannot fail.
INTERNAL void reserve_handles(lua_State *lua, int table, int32_t end);
// Gives the handle at `index` its object, and enters it in one of the world's tables.
INTERNAL void bind_handle(const Self *self, int index, int table, Ref ref);
INTERNAL void new_edition(Owner *owner);
// For the __tostring of the handle at index 1.
INTERNAL int push_handle_text(lua_State *lua, const char *kind);
// Records what a part's handle, which is on top of the stack, answers once it is removed.
INTERNAL void remember_part(const Self *self, Id part, int parts_table);
// Lets go of the handles of what the engine has ended.
INTERNAL void drop_ended_handles(const Self *self);
// Tells the collector of memory that the engine has taken.
INTERNAL void report_memory(const Self *self);
INTERNAL void step_collector(lua_State *lua, size_t bytes);
// Pushes a table for `slots` values, and a copy of an engine array. Returns NULL, having pushed
// nothing, if a finaliser used the world meanwhile: then the array must be filled again.
INTERNAL void *stash(const Self *self, const RawArray *array, size_t item_size, int slots_per_item);
// Pushes a list of the handles of the ids that `fill` leaves in scratch.targets.
INTERNAL void push_handle_list(const Self *self, int table, void (*fill)(const Self *self, void *context),
                               void *context);

// ids.c

INTERNAL int world_get(lua_State *lua);
INTERNAL void id_index_add(Owner *owner, const Handle *handle);
INTERNAL void id_index_remove(Owner *owner, const Handle *handle);
// The next world:get builds it again.
INTERNAL void id_index_clear(Owner *owner);
INTERNAL uint64_t read_public_id(lua_State *lua, int index, const Where *where, int least);
// For a saved world. The caller sees to it that no two are the same, and that none is past the last.
INTERNAL int set_id(lua_State *lua);
INTERNAL int get_last_id(lua_State *lua);
INTERNAL int set_last_id(lua_State *lua);

// values.c

INTERNAL Vec vec_of_numbers(const double *numbers);
INTERNAL void push_vec(lua_State *lua, Vec v);
INTERNAL Vec read_vec(lua_State *lua, int index, const Where *where);
INTERNAL Vec read_vec_argument(lua_State *lua, int *index, const Where *where);
INTERNAL Vec read_direction(lua_State *lua, int index, const Where *where);
INTERNAL Vec check_point(const Self *self, Vec point, const Where *where);
INTERNAL Vec read_point_argument(const Self *self, int *index, const Where *where);
INTERNAL bool is_flat_list(lua_State *lua, int index);
// The length of a list of vectors, or of a flat list of their numbers; and then its points.
INTERNAL int count_points(lua_State *lua, int index, const Where *where, int fewest, int most);
INTERNAL void read_points(lua_State *lua, int index, const Where *where, Vec *points, int count);
// `points` must not be the engine's, since this allocates.
INTERNAL void push_points(lua_State *lua, const Vec *points, int count);

// Blobs and layers that a call makes belong to its draft, and go unless it is committed.
INTERNAL void draft_begin(const Self *self);
INTERNAL void draft_commit(const Self *self);
INTERNAL Blob draft_blob(const Self *self, const void *bytes, size_t size);
// Zeroed, and shared by snapshots: it must not change once the draft is over.
INTERNAL Blob draft_shared_blob(const Self *self, size_t size);
// Pushes a blob's bytes, from `skip` on, as a string.
INTERNAL void push_blob_text(const Self *self, Blob blob, size_t skip);
// A name or a list of names. Unless `creates`, a new name stands for no layer.
INTERNAL Layers read_layers(const Self *self, int index, const Where *where, bool creates);
INTERNAL void push_layers(const Self *self, Layers layers);
// All but "default", oldest first.
INTERNAL void push_named_layers(const Self *self);
INTERNAL Blob read_ignored(const Self *self, int index, const Where *where, bool creates);

// property.c: one table for each kind of object drives its constructor, reading and assigning.

typedef struct Property Property;

typedef void ValueReader(const Self *self, const Property *property, int index, const Where *where, void *to);
// Leaves the value on top of the stack. `from` is NULL for an object that was removed.
typedef void ValuePusher(const Self *self, const Property *property, const void *from);

typedef struct {
  const char *name; // as topple.properties gives it
  ValueReader *read;
  ValuePusher *push;
  const char *const *choices; // ending with NULL
} ValueType;

// Which record a property's offset is in.
typedef enum { HOME_NONE, HOME_PART, HOME_BODY, HOME_STATE, HOME_JOINT, HOME_SETTINGS, HOME_HOOK } Home;

enum {
  IS_FIXED = 1 << 0,     // only a constructor sets it
  IS_OPTIONAL = 1 << 1,  // nil stands for `fallback`
  IS_OF_BODY = 1 << 2,   // a child part does not have it
  IS_POSE = 1 << 3,      // a body keeps it in its state
  IS_LENGTH = 1 << 4,    // its limits are in metres
  OUTLIVES_IT = 1 << 5,  // a removed object still answers
  IS_MEASURED = 1 << 6,  // it changes as the body moves, so it is read as it is and not as a short decimal
  IS_ALIAS = 1 << 7,     // another way to what other properties hold, so it is not saved
  IS_IN_FRAMES = 1 << 8, // it is saved as a part of its joint's frames
};

struct Property {
  const char *name;
  const ValueType *type;
  Home home;
  uint16_t offset, size;
  uint32_t flags;
  double low, high, fallback;
  int detail; // a part's Field, a form's kind, or a bit for each type of joint that has it
  int which;  // for a type that serves several properties
};

static inline bool is_trait(const Property *property) {
  return property->home == HOME_PART && property->detail < TRAIT_COUNT;
}

enum { MAX_PROPERTIES = 80 };

// Every object of one kind.
typedef struct {
  const Property *properties;
  int count;
  const luaL_Reg *(*methods)(void);
  bool has_data;
  // Whether this object has a property, and whether the value is its own and not a default or its parent's.
  bool (*has)(const Self *self, const Property *property);
  bool (*is_own)(const Self *self, const Property *property);
} Class;

INTERNAL ValueReader read_float_value, read_boolean_value, read_vec_value, read_name_value, read_data_value;
INTERNAL ValuePusher push_float_value, push_boolean_value, push_vec_value, push_name_value, push_data_value,
    push_alive_value, push_id_value, push_own_world_value;

#define VALUE_TYPE(name, ...) (&(const ValueType){name, __VA_ARGS__})
#define FLOAT_TYPE VALUE_TYPE("number", read_float_value, push_float_value)
#define BOOLEAN_TYPE VALUE_TYPE("boolean", read_boolean_value, push_boolean_value)
#define VEC_TYPE VALUE_TYPE("vector", read_vec_value, push_vec_value)
#define NAME_TYPE VALUE_TYPE("string", read_name_value, push_name_value)
#define DATA_TYPE VALUE_TYPE("table", read_data_value, push_data_value)
#define READ_ONLY(name, push) VALUE_TYPE(name, NULL, push)
#define MEMBER(Record, member) offsetof(Record, member), sizeof(((Record *)0)->member)
#define IN_PART(member) HOME_PART, MEMBER(PartDef, member)
#define IN_BODY(member) HOME_BODY, MEMBER(BodyDef, member)
#define IN_STATE(member) HOME_STATE, MEMBER(BodyState, member)
#define NOWHERE HOME_NONE, 0, 0
#define ANY_NUMBER -FLT_MAX, FLT_MAX

// Pushes, and records for spread_spec, a table from names to properties and methods.
INTERNAL void define_members(lua_State *lua, const Class *class);
// For __index and __newindex, whose upvalue is that table. Returns NULL, having pushed it, for a method.
INTERNAL const Property *find_member(lua_State *lua, const char *kind, bool has_data);
INTERNAL const Property *find_assignable(lua_State *lua, const char *kind, bool has_data);

typedef struct {
  const Property *property;
  int index; // of its value on the stack
} Given;

// A constructor's fields in the order of their class's table, and not in the order of `pairs`.
typedef struct {
  Given fields[MAX_PROPERTIES];
  int count;
} Spec;

// Pushes the values of a constructor's table.
INTERNAL void spread_spec(lua_State *lua, int index, const Where *where, const Class *class, Spec *spec);
// Returns 0 for a field that was not given.
INTERNAL int spec_value(const Spec *spec, const char *name);
// The shortest decimal that is the same float, so that 0.6 reads back as 0.6.
INTERNAL double as_written(float value);
// Copies a name or data, at `value`, to the handle at `holder`, if the property is one of those.
INTERNAL void keep_lua_value(lua_State *lua, const Property *property, int value, int holder);

// Whether the object has made its table of data.
INTERNAL bool has_data_value(const Self *self, const Property *property);

// listing.c

// Each takes a world, a part or a joint. The second lists the names of what a saved world must hold of it.
INTERNAL int list_properties(lua_State *lua);
INTERNAL int list_own_fields(lua_State *lua);
// Pushes a table from each property's name to its type's.
INTERNAL void push_field_types(lua_State *lua, const Class *class);

// traits.c

INTERNAL ValueReader read_layers_value, read_group_value, read_ignore_value, read_one_way_value, read_color_value,
    read_image_value, read_scale_value;
INTERNAL ValuePusher push_layers_value, push_group_value, push_ignore_value, push_one_way_value, push_color_value,
    push_image_value, push_scale_value;
// Pushes a copy that no finaliser can change; or nil, returning NULL, for an empty blob.
INTERNAL const void *copy_blob(const Self *self, const Blob *blob);
// To the list on top of the stack.
INTERNAL void append_live_parts(const Self *self, const Ref *refs, size_t count);

// part_fields.c, part_make.c, part_calls.c

// A part, and for a root its body, as a constructor or an assignment leaves them.
typedef struct {
  PartDef part;
  BodyDef body;
  BodyState state;
  float mass; // of the whole body, for a root
  bool awake;
} Draft;

INTERNAL Draft draft_default(const World *world);
INTERNAL const Class *part_class(void);
INTERNAL const luaL_Reg *part_methods(void);
INTERNAL void open_parts(lua_State *lua);
INTERNAL void read_part_property(const Self *self, const Property *property, int index, const Where *where,
                                 Draft *draft);
// Checks a part with one field changed, and changes it.
INTERNAL void assign_part_field(const Self *self, Field field, PartDef *def, const Where *where);
INTERNAL void check_form(const Self *self, const PartDef *def, const Where *where);
// Fails with what part_check found.
INTERNAL _Noreturn void fail_part(const Self *self, const PartDef *def, const Where *where, const char *fault);
// Gives a body the velocity, drag, gravity scale and speed limit of `wanted`.
INTERNAL void assign_motion(World *world, Id body, const BodyState *wanted);
INTERNAL int world_make_body(lua_State *lua);
INTERNAL int part_add(lua_State *lua);
// Reads a shape and its pose for a query.
INTERNAL PartDef read_query_shape(const Self *self, int index, const Where *where);

// joint_fields.c

INTERNAL const Class *joint_class(void);
INTERNAL void open_joints(lua_State *lua);
INTERNAL int world_make_joint(lua_State *lua);

// hooks.c: these serve a world or a part.

INTERNAL void open_hooks(lua_State *lua);
INTERNAL int add_handler(lua_State *lua);
INTERNAL int add_timer_once(lua_State *lua);
INTERNAL int add_timer_repeating(lua_State *lua);
INTERNAL int world_add_force(lua_State *lua);
INTERNAL int world_add_field(lua_State *lua);

// hits.c

typedef struct {
  const Kind *kind;
  Hit hit;
  Vec up;
  Verdict verdict;
  bool has_verdict, is_open; // in a presolve handler, and while that runs
} HitObject;

enum { HANDLES_PER_HIT = 3 };

INTERNAL void open_hits(lua_State *lua);
// A kind with plain named fields. In its metamethods, find_record_field gives the key's place, from 1.
INTERNAL void define_record(lua_State *lua, const Kind *kind, const char *const *names, const luaL_Reg *metamethods);
INTERNAL int find_record_field(lua_State *lua, const char *kind);
// Returns how many values it pushed: none for a hit that is not on a mesh.
INTERNAL int push_triangle(lua_State *lua, int32_t triangle);
// Pushes a list of hits, which must not be the engine's. It works in the empty table at `spare`.
INTERNAL void push_hits(const Self *self, const Hit *hits, int32_t count, int spare);
// Its two parts and the second body are the three values on top of the stack, which it replaces.
INTERNAL HitObject *push_hit(lua_State *lua, const Hit *hit, Vec up);
// Pushes a list of the hits that `fill` leaves in scratch.hits.
INTERNAL void push_hit_list(const Self *self, void (*fill)(const Self *self));

// queries.c

INTERNAL void open_queries(lua_State *lua);
INTERNAL int world_raycast(lua_State *lua);
INTERNAL int world_raycast_all(lua_State *lua);
INTERNAL int world_shapecast(lua_State *lua);
INTERNAL int world_query(lua_State *lua);

// stepping.c and snapshots.c

INTERNAL void open_stepping(lua_State *lua);
INTERNAL void prepare_for_fields(const Self *self);
INTERNAL void check_not_stepping(const Self *self);
INTERNAL int world_step(lua_State *lua);
INTERNAL int world_advance(lua_State *lua);
INTERNAL int world_run(lua_State *lua);
INTERNAL void open_snapshots(lua_State *lua);
INTERNAL int world_snapshot(lua_State *lua);
INTERNAL int world_restore(lua_State *lua);

// handle_pages.c and hook_state.c: `list` is the snapshot's, and the world is at index 1.

INTERNAL void prepare_handle_pages(lua_State *lua);
// Returns false if a finaliser used the world meanwhile: then it must be called again.
INTERNAL bool save_handles(const Self *self, int list);
// While the world still has its own edition and state.
INTERNAL void restore_handles(const Self *self, int list);
INTERNAL int keep_hook_state(lua_State *lua);
INTERNAL void save_hook_states(lua_State *lua, int list);
INTERNAL void restore_hook_states(lua_State *lua, int list);

// readings.c

INTERNAL int push_blended_pose(lua_State *lua, const BodyState *state, float blend);
INTERNAL int world_poses(lua_State *lua);
INTERNAL int world_energy(lua_State *lua);

// saved_data.c

INTERNAL int list_data_holders(lua_State *lua);
INTERNAL int get_last_layers(lua_State *lua);
INTERNAL int make_removed(lua_State *lua);
INTERNAL int link_removed(lua_State *lua);

// recall.c: lua/topple/save/format.lua says what each takes.

INTERNAL int write_memory(lua_State *lua);
INTERNAL int read_slots(lua_State *lua);
INTERNAL int list_lingering(lua_State *lua);
INTERNAL int read_memory(lua_State *lua);
INTERNAL int get_fingerprint(lua_State *lua);
INTERNAL int warm_up(lua_State *lua);
INTERNAL int get_bearing(lua_State *lua);

// saving.c

INTERNAL int world_save(lua_State *lua);
INTERNAL int world_encode(lua_State *lua);
// Undoes the limits on what is assigned: a step's last pass may leave a speed over its limit, and substeps may have
// been lowered since a spin was given.
INTERNAL void keep_saved_motion(World *world, Id body, const Motion *saved);
// Enters this dimension in the module's insides. The world's constructor is on top of the stack, and stays.
INTERNAL void open_insides(lua_State *lua);

// world_fields.c

// Defines every kind, and pushes the world's constructor.
INTERNAL void open_worlds(lua_State *lua);
INTERNAL const Class *world_class(void);
INTERNAL void close_now(Owner *owner);

// A colour's blob: its channels, and then the text that it was given as, if any.
typedef struct {
  float rgba[4];
} ColorBlob;

#include "bind/world/seam.h"
