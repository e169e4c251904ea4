// How sim/ drives any dimension's kernels. That dimension's records.h includes it last.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/dynamics/bodies/2d/body_state.h"
#include "engine/dynamics/joints/2d/records.h"
#else
#include "engine/dynamics/bodies/3d/body_state.h"
#include "engine/dynamics/joints/3d/records.h"
#endif

#include "base/cpu.h"
#include "base/formula.h"
#include "engine/collision/convex/manifold_flags.h"
#include "engine/collision/tree/tree_node.h"

// Lists are padded to a multiple of this, and are shared out in multiples of it.
enum { WIDEST = 16 };

static inline int32_t padded(int32_t count) { return (count + WIDEST - 1) / WIDEST * WIDEST; }

// The largest rate, and impulse for each unit of mass, that a world may hold.
#define MOST_RATE 1e12F
#define MOST_LOAD 1e16F

// A constraint that gives a little, as a damped spring does (Erin Catto's soft constraints).
typedef struct {
  float rate;  // of the error, asked for as a velocity
  float share; // of a rigid constraint's impulse
  float decay; // of the impulse so far
} Softness;

// What a kernel has to tell sim/ about a body.
enum { NEWS_OFF_LEASH = 1, NEWS_FAST = 2, NEWS_OUT_OF_BOUNDS = 4 };
// And about a contact.
enum { NEWS_TOUCH = 1, NEWS_APART = 2, NEWS_STRUCK = 4, NEWS_SWEPT = 8, NEWS_STRAINED = 16, NEWS_SUNK = 32 };

// What the solver keeps for each body that it is solving, in the order of `bodies`.
typedef struct {
  Motion *velocities, *moves;
  Motion *unforced; // the velocity that this substep would have had with no constraints
  Motion *gains;    // what forces add in a substep
  Motion *decays;   // what drag keeps in a substep; only where `slowed` is set
  Motion *limits;   // the most speed and spin that a body moves at
  Motion *turns;    // in 3D, the first line of each is the rotation since the step began
  Motion *inertias; // in 3D, the principal axes as the step began, and then the moments
  uint8_t *slowed;  // for each run of WIDEST slots: whether any has drag or a speed limit
  uint8_t *news;
  const Id *bodies;
  int32_t count;
} Slots;

enum { FIRST_SLOT = WIDEST, SINK_SPACING = 8 };

// Records of the region that this worker will solve next. The passes, which wait on no memory of
// their own, ask for a few with each row.
typedef struct {
  const Id *next, *end;
} Upcoming;

typedef struct {
  Upcoming *upcoming_bodies, *upcoming_contacts; // NULL if there is no next region
  BodyState *states;
  Motion *last_standing; // by body
  Slots slots;
  // The same arrays by slot. Slot 0 is at rest, for every body that is not solved. Past the last slot
  // is a sink for each worker, where writes to unmoved bodies go.
  Motion *velocities, *moves, *turns;
  int32_t first_sink;
  char *contacts, *joints; // records that begin with a Manifold and with a Rig
  uint32_t contact_size, joint_size;
  // Makes afresh the manifold of each contact that has its bit set. Any worker may call it.
  void (*collide)(void *context, const Id *contacts, uint32_t bits);
  // Keeps a contact's manifold true of its round shapes as they turn. Any worker may call it.
  void (*roll)(void *context, Id contact, const Turning *turning);
  void *context;

  Vec gravity;
  Box bounds;
  float dt, substep, inverse_substep;
  float least_substep; // the world's own, which an island with no strain takes
  float effort;        // how many substeps this island takes for each of those
  float warmth;        // scales the impulses that were kept, which are for one of those in the last step
  float meter, max_speed, max_spin;
  float lag; // seconds by which a force held through the substeps trails one that changes smoothly
  bool has_standing_forces, wants_impacts, is_last_substep;
  Softness contact, fixed_contact, joint;
} Solver;

// Constraints of one kind. Unless it is the overflow, no two of them move the same body.
typedef struct {
  const Id *ids;
  int32_t count;
  void *rows;
  uint8_t *news;
} Batch;

// Preparing includes the first warm start.
typedef enum { PASS_PREPARE, PASS_WARM, PASS_PUSH, PASS_RELAX, PASS_COUNT } Pass;
typedef enum { BODIES_BEGIN, BODIES_ACCELERATE, BODIES_MOVE, BODIES_END, BODY_PASS_COUNT } BodyPass;

typedef void BodyKernel(const Solver *solver, int32_t begin, int32_t end);
typedef void BatchKernel(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker);

typedef struct {
  BatchKernel *passes[PASS_COUNT];
  size_t row_size; // for each constraint
} ConstraintKernels;

typedef void MechanismKernel(const Solver *solver, const MechanismBatch *batch, void *memory);

typedef struct {
  MechanismKernel *passes[PASS_COUNT];
  size_t (*size)(const Pattern *pattern); // of the memory that a batch needs
  int lanes;
} MechanismKernels;

// Two convex shapes whose boxes overlap, with a lower bound on their distance along a direction.
typedef struct {
  _Alignas(16) Id shapes[2];
  Id bodies[2];
  float gap;
  Vec normal;
  uint32_t shares; // each shape's reach as a share of its body's, in 16 bits: the first's are the low ones
} Candidate;

enum { WHOLE_SHARE = 1 << 14, SIFT_RUN = 64 };

// A shape's box at the last search for pairs. It is empty while the shape's candidates are due to be found afresh.
typedef union {
  Quad lines[DIM - 1]; // zero past the box
  Box box;
} PairedBox;

typedef struct {
  const BodyState *states;
  const PairedBox *boxes; // NULL if none has changed
  // Into the record of the first shape. The second is a line that has the flags first and the reach third.
  const char *hulls, *traits;
  uint32_t shape_size;
  int32_t doubted_flags; // a shape with one of these is never found to be clear
  float near, dt;
} Sieve;

// A bit for each of a run of candidates.
typedef struct {
  uint64_t doubtful; // they may come near in this step
  uint64_t parted;   // their boxes overlap no more
} Sifted;

// One set for each instruction set, and one of a single lane for constraints that must go in turn.
typedef struct {
  BodyKernel *bodies[BODY_PASS_COUNT];
  ConstraintKernels contacts, joints[RIG_FAMILIES];
  MechanismKernels mechanisms;
  TreeKernels tree;
  // Brings the gaps of up to SIFT_RUN candidates up to date. They are padded to a multiple of WIDEST.
  Sifted (*sift)(const Sieve *sieve, Candidate *pairs, int count);
  // Gives the listed candidates new gaps from their shapes' oriented boxes. It keeps in the list those that may still
  // come near in this step, or that have no body awake, and returns how many. The list has room to be padded.
  int (*part)(const Sieve *sieve, Candidate *pairs, int32_t *listed, int count);
  // Works out each term that is not a constant or an input, over one tile.
  void (*formula)(const ToppleTerm *terms, int32_t count, Tile *tiles);
} Kernels;
