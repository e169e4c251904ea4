// The engine's functions, by the file that holds them.
#pragma once

#include "sim/meshes.h"
#include "sim/world.h"

// part.c: trees of parts.

INTERNAL PartDef part_def_default(void);
// Where a description keeps one of its PART_DEF_FIELDS.
INTERNAL void *part_field(PartDef *def, ToppleField field);
// Copies into `def` the traits that it does not set.
INTERNAL void part_inherit(PartDef *def, const Traits *parent);
INTERNAL const Traits *traits_default(void);
// Returns what is wrong with a part inside `outer`, or NULL, and gives its own placement.
INTERNAL const char *part_check(const World *world, const PartDef *def, const Placement *outer, Placement *placed);
// The same for a part and all under it, were its description `def`.
INTERNAL const char *part_check_tree(World *world, Id part, const PartDef *def, const Placement *outer);
// These take over the description's blobs. Parent 0 makes the body's root. Creating ends with `mass_changed`.
INTERNAL Id part_create(World *world, Id body, Id parent, const PartDef *def);
INTERNAL void part_set(World *world, Id part, ToppleField field, PartDef *def);
INTERNAL void part_remove(World *world, Id part);
// Frees the slots of the first `count` removed parts.
INTERNAL void parts_release(World *world, int32_t count);
// Makes every trait the part's own, at its present value.
INTERNAL void part_keep_traits(World *world, Id part);
// Works out the placements and shapes of a part and all under it again.
INTERNAL void part_reshape_tree(World *world, Id top);
INTERNAL int part_depth(const World *world, Id part);
INTERNAL Placement part_outer_placement(const World *world, Id part);
INTERNAL Vec part_to_world(const World *world, Id part, Vec point);
INTERNAL Vec part_to_local(const World *world, Id part, Vec point);
INTERNAL Angle part_world_angle(const World *world, Id part);
// Of the blob of an `ignore`. The second gives its live parts in turn, from an index of 0, and then 0.
INTERNAL Layers layers_in_ignore(const World *world, Blob ignored);
INTERNAL Id ignored_next_part(const World *world, Blob ignored, size_t *index);
INTERNAL bool part_is_ignored(const World *world, Blob ignored, Id part);

// names.c: parts by name.

// A part must be out while its name changes, or its place among parts.
INTERNAL void names_add(World *world, Id part);
INTERNAL void names_remove(World *world, Id part);
// The first part of that name under `top`, or with a `top` of 0 the root of the oldest such body; or 0.
INTERNAL Id names_find(const World *world, Id top, const char *name, size_t length);

// shape.c: a part's convex pieces.

INTERNAL void shapes_build(World *world, Id part);
INTERNAL void shapes_destroy(World *world, Id part);
// Moves a part's shapes to the end of a body's list.
INTERNAL void shapes_append(World *world, Id part, Id body);
// Copies the part's traits and its body's type to its shapes.
INTERNAL void shapes_refresh(World *world, Id part);
// A change to what shapes are, or belong to, goes between these two. Their contacts outlive it where they can.
INTERNAL void edit_begin(World *world, Id top);
INTERNAL void edit_end(World *world, Id top);

// mass.c: mass, centre and inertia from the tree.

INTERNAL float part_own_mass(const World *world, Id part);
// Counts a part and all under it out of its body's totals (-1) before they change, and in again (1) after.
INTERNAL void mass_count(World *world, Id top, int sign);
INTERNAL void mass_drop_sums(World *world, Id body);
// Brings mass, centre and inertia up to date, and leaves for `mass_refresh` what needs a look at every shape.
INTERNAL void mass_changed(World *world, Id body);
INTERNAL void mass_refresh(World *world, Id body);
// For a body that has become static.
INTERNAL void mass_clear(World *world, Id body);
INTERNAL void mass_set_core(World *world, Id body);
// Scales every part's mass alike. MASS_FROM_DENSITY gives each shape its natural mass again.
INTERNAL void mass_set_total(World *world, Id body, float mass);

// The body's state, with its extent and reach up to date.
static inline BodyState *body_state(World *world, Id body) {
  if (body_at(world, body)->is_unmeasured) mass_refresh(world, body);
  return state_at(world, body);
}

// Whether joints move it.
static inline bool body_is_link(const Body *body) {
  return body->def.type == TOPPLE_DYNAMIC_BODY || body->def.type == TOPPLE_MOVER_BODY;
}

// The mass that forces act on.
static inline float body_acting_mass(const Body *body) { return body->mass > 0 ? body->mass : 1; }
static inline float link_inverse_mass(const Body *body) { return body_is_link(body) ? 1 / body_acting_mass(body) : 0; }

// It is a link of a mechanism that has a far heavier one.
static inline bool body_carries_much(const Body *body) {
  return body->joints && body->heaviest_link > 2 * HEAVY_RATIO * body_acting_mass(body) &&
         body->def.type == TOPPLE_DYNAMIC_BODY;
}

// One of them resists a blow far more than the other, or than its own mass says. The contact solver would then act as
// a spring between them.
static inline bool bodies_are_uneven(const Body *a, const Body *b) {
  if (body_carries_much(a) || body_carries_much(b)) return true;
  float first = body_acting_mass(a), second = body_acting_mass(b);
  bool is_uneven = (a->joints && a->is_anchored) || (b->joints && b->is_anchored) ||
                   max_of(first, second) > HEAVY_RATIO * min_of(first, second);
  return is_uneven && a->def.type == TOPPLE_DYNAMIC_BODY && b->def.type == TOPPLE_DYNAMIC_BODY;
}

// body.c: bodies and their motion.

INTERNAL BodyDef body_def_default(void);
// A body needs a root part before anything else is done with it.
INTERNAL Id body_create(World *world, const BodyDef *def, Vec origin, Angle angle, bool awake);
INTERNAL void body_destroy(World *world, Id body);
INTERNAL void body_set_def(World *world, Id body, const BodyDef *def);
// Sets the pose alone.
INTERNAL void body_place(World *world, Id body, Vec origin, Angle angle);
INTERNAL void body_teleport(World *world, Id body, Vec origin, Angle angle);
INTERNAL void body_set_velocity(World *world, Id body, Vec linear, Spin angular);
INTERNAL void body_apply_force(World *world, Id body, Vec force, Spin torque);
INTERNAL void body_apply_impulse(World *world, Id body, Vec impulse, Spin angular);
INTERNAL Vec body_world_center(const World *world, Id body);
// The pose a fraction of the way through the last step.
INTERNAL Pose body_pose_at(const BodyState *state, float fraction);

static inline bool body_has_many_shapes(const World *world, Id body) {
  const List *shapes = &body_at(world, body)->shapes;
  return shapes->first != shapes->last;
}

static inline Vec motion_at(const Motion *motion, Vec arm) {
  return vec_add(motion->linear, spin_cross(motion->angular, arm));
}

// The turn from one orientation to another, with as many laps as bring it nearest to `about`.
static inline Spin turn_near(Angle from, Angle to, Spin about) {
  Spin turn = angle_between(from, to);
  float size = spin_size(turn);
  if (size < 1e-4F) return spin_size(about) < PI_F ? turn : about;
  float laps = floorf((spin_dot(about, turn) / size - size) / (2 * PI_F) + 0.5F);
  return spin_scale(turn, 1 + 2 * PI_F * laps / size);
}

static inline Frame pose_frame(Pose pose, Vec local_center) {
  return (Frame){vec_sub(pose.center, rot_apply(pose.rotation, local_center)), pose.rotation};
}

// For a loop over bodies that reads each one's first shape.
static inline void prefetch_shapes_ahead(const World *world, const Ids *bodies, int32_t index) {
  if (index + 8 >= bodies->count) return;
  prefetch(body_at(world, bodies->at[index + 8]), sizeof(Body));
  prefetch(state_at(world, bodies->at[index + 4]), sizeof(BodyState));
  prefetch(shape_at(world, body_at(world, bodies->at[index + 4])->shapes.first), offsetof(Shape, hull));
}

// Movers never sleep, with a slot or without.
static inline bool body_is_active(const World *world, Id body) {
  return state_at(world, body)->slot ||
         (body_at(world, body)->def.type == TOPPLE_MOVER_BODY && body_at(world, body)->def.enabled);
}

// Such a pair is not kept. It is found again when one of them wakes.
static inline bool pair_is_dormant(const World *world, const Id bodies[2]) {
  return !(state_at(world, bodies[0])->slot | state_at(world, bodies[1])->slot) && !body_is_active(world, bodies[0]) &&
         !body_is_active(world, bodies[1]);
}

// compose.c: moving parts between bodies.

INTERNAL void part_detach(World *world, Id part);
// Returns what forbids it, or NULL.
INTERNAL const char *part_check_attach(World *world, Id host, Id guest);
INTERNAL void part_attach(World *world, Id host, Id guest);
// Leaves the roots of the bodies in scratch.targets.
// If scenery would come loose it changes nothing, and returns that part.
INTERNAL Id body_split(World *world, Id body);

// island.c: sleep. An island is found by a walk when it is needed, and is not kept.

#define SLEEP_AFTER 0.5F // seconds of stillness

// Gives a body a slot, or a place among the movers; and takes it away.
INTERNAL void body_activate(World *world, Id body);
INTERNAL void body_deactivate(World *world, Id body);
// The slot alone, which a mover has only while the solver needs it.
INTERNAL void body_take_slot(World *world, Id body);
INTERNAL void body_give_up_slot(World *world, Id body);
INTERNAL void body_wake(World *world, Id body);
// Also wakes what is on or joined to a body that does not sleep itself.
INTERNAL void body_disturb(World *world, Id body);
INTERNAL void body_put_to_sleep(World *world, Id body);
INTERNAL void islands_sleep(World *world);

// broad.c: which shapes might meet.

// These three have the candidates of the shapes found afresh.
INTERNAL void broad_mark_moved(World *world, Id shape);
INTERNAL void broad_unplace_shape(World *world, Id shape);
INTERNAL void broad_unplace_body(World *world, Id body);
// For a body that needs new boxes only because of how it moved in the step. It keeps its candidates.
INTERNAL void broad_slip_leash(World *world, Id body);
// Whether the next step will drop its candidates, and find them again.
INTERNAL bool broad_will_reset(const World *world, Id id);
INTERNAL void broad_remove_shape(World *world, Id shape);
// After a change of velocity, or a mover's move.
INTERNAL void broad_check_leash(World *world, Id body);
// Whether a body has kept within boxes that overlap no static shape's.
INTERNAL bool broad_is_clear_of_scenery(const World *world, Id body);
// Brings the trees up to date. It changes no result, so queries may call it at any time.
INTERNAL void broad_settle(World *world);
// Adds a candidate for each pair of a moved shape.
INTERNAL void broad_find_pairs(World *world);
INTERNAL void broad_clear_marks(World *world);
// Replaces `found` with the shapes of both trees whose boxes overlap `box`.
INTERNAL void broad_collect(World *world, Box box, Ids *found);
// The second also asks their joints.
INTERNAL bool shapes_pass_filters(const World *world, const Shape *a, const Shape *b);
INTERNAL bool shapes_may_meet(const World *world, const Shape *a, const Shape *b);

static inline bool box_is_empty(Box box) { return box.min.x > box.max.x; }

// Whether the last search for pairs took this one in, and nothing has had it dropped since.
static inline bool pair_is_listed(const World *world, Id a, Id b) {
  return box_overlaps(world->state.paired_boxes.at[a].box, world->state.paired_boxes.at[b].box);
}

// Candidates take a body's spin from its last move, so a faster spin needs new ones.
static inline bool body_has_spun_up(const World *world, const BodyState *state) {
  return spin_size(state->velocity.angular) * world->state.lookahead * state->reach >
         state->move.sweep + metres(world, SLOP);
}

static inline Candidate candidate_of(const World *world, Id a, Id b) {
  Id low = a < b ? a : b, high = a < b ? b : a;
  return (Candidate){.shapes = {low, high}, .bodies = {shape_at(world, low)->body, shape_at(world, high)->body}};
}

static inline Promotion promotion_of(Id a, Id b, float time) {
  return (Promotion){{min_int(a, b), max_int(a, b)}, time};
}

// crowd.c: searches of the moving tree that are quick where very many boxes overlap.

enum { CROWD_FROM = 128 };

// Makes the searches below quick, until the tree next changes. They are safe on any worker.
INTERNAL void crowd_summarise(World *world);
// Appends the moving shapes whose boxes overlap `box`, less some that `shape` cannot meet.
INTERNAL void crowd_collect(World *world, Id shape, Box box, Ids *found);
INTERNAL void crowd_collect_for_body(World *world, Id body, Box box, Ids *found);
// The same, but in a crowd it appends none, and returns false.
INTERNAL bool crowd_collect_few(World *world, Id shape, Box box, Ids *found);
// Returns whether the search goes on.
typedef bool CrowdVisitor(void *context, Id shape);
// Unlike those above, it shows a piled shape the other piled ones.
INTERNAL void crowd_search(const World *world, Id shape, Box box, CrowdVisitor *visit, void *context);

// pileup.c: a bound on the contacts of shapes that lie deep in very many others.

static inline bool shape_is_piled(const World *world, Id id) { return world->state.shape_marks.at[id] & MARK_PILED; }

// These go before the search for pairs, before that of the crowded shapes, and after both.
INTERNAL void pileup_release(World *world);
INTERNAL void pileup_admit(World *world, const Ids *crowded);
INTERNAL void pileup_find_pairs(World *world);
// Near pairs that have no contact because both shapes are piled. Each has its `pair_key`, and the body's own shape.
INTERNAL Ranking *pileup_list_left_out(World *world, Id body);

// narrow.c: from candidates to contacts.

INTERNAL void narrow_update(World *world, int32_t old_candidates, int32_t old_mesh_pairs);
// For the kernels that bound candidates' gaps.
INTERNAL Sieve narrow_sieve(const World *world);
// Moves the workers' promotions to scratch.promoted, in an order that no thread had a say in.
INTERNAL void narrow_gather_pairs(World *world);

// sweep.c: when moving shapes meet.

// A hull on a body that moves and turns steadily, from time 0 to time 1.
typedef struct {
  const Hull *hull;
  Pose start;
  Vec local_center, shift;
  Spin turn;
  float reach;
} Path;

// How a shape is about to move, or how it moved in this step.
INTERNAL Path path_ahead(const World *world, const Shape *shape);
INTERNAL Path path_behind(const World *world, const Shape *shape);
// The fraction of this step at which a body's way turned, or 1; and a straight stretch of that way.
INTERNAL float path_bend(const World *world, Id body);
INTERNAL Path path_stretch(const World *world, const Shape *shape, float from, float to);
// How far along that way a body had moved by some fraction of the step.
INTERNAL Vec path_shift_by(const World *world, Id body, float time);
INTERNAL Path path_still(const World *world, const Shape *shape);
INTERNAL Path path_straight(const Hull *hull, Pose start, Vec local_center, Vec shift);
INTERNAL Pose path_pose(const Path *path, float time);
// Whether a long shape turns so far by `time` that the solver's straight lines say little about its tips.
INTERNAL bool path_whirls(const Path *path, float time);
// The time from which it does, or 1.
INTERNAL float path_whirl_time(const Path *path);
// A box that, as it moves by `delta`, holds the other path's shape as the first path's body sees it at time 0.
INTERNAL Box path_seen_from(const Heap *heap, const Path *viewer, const Path *other, Vec *delta);
INTERNAL Convex path_convex(const Heap *heap, const Path *path, float time);

// The second path's movement as the first sees it, and a bound on what turning adds to that.
typedef struct {
  Vec shift;
  float spin;
} Approach;

INTERNAL Approach paths_approach(const Path *a, const Path *b);

typedef struct {
  float distance, tolerance; // they meet at this distance, or up to `tolerance` more
  float slack;               // a meeting may be missed if they could get no more than this much nearer after it
  float time;
  bool skips_point;
  Gap gap; // at that time; the caller gives the one at time 0
} Sweep;

INTERNAL bool sweep_paths(const Heap *heap, const Path *a, const Path *b, Sweep *sweep);
// A sweep, from time 0, that finds a true overlap, so that shapes that only graze do not meet.
INTERNAL Sweep sweep_for_overlap(const World *world, const Path *a, const Path *b);
// The same, but its gap has no point.
INTERNAL Sweep sweep_for_time(const World *world, const Path *a, const Path *b);

// crossing.c, guard.c and enclosure.c: the checks after the solver that nothing went through a body, or through a wall.

// A fast body needs the checks only if one of these holds. They are safe on any worker.
INTERNAL bool body_was_surprised(const World *world, Id body);
INTERNAL bool body_has_walls_near(const World *world, Id body);
// Lists a body in scratch.batch, once, for the checks.
INTERNAL void guard_enlist(World *world, Id body);
// For bodies that may meet in this step. If one could enclose the other, its way is checked. Safe on any worker.
INTERNAL void enclosure_note_pair(World *world, Id a, Id b, int worker);
// For a body that is about to be put back. Its way is checked again, and so are those of the bodies inside it.
INTERNAL void enclosure_note_move(World *world, Id body);
INTERNAL void crossings_undo(World *world);
INTERNAL void guard_fast_bodies(World *world);

// contact.c: contacts and the coloured graph.

static inline uint64_t pair_key(Id a, Id b) {
  return a < b ? (uint64_t)a << 32 | (uint32_t)b : (uint64_t)b << 32 | (uint32_t)a;
}
// A pair with a mesh may have several, which are not in the map. This gives one of them.
static inline Id contact_between(const World *world, Id a, Id b) {
  if (!pair_has_mesh(shape_at(world, a), shape_at(world, b))) return map_get(&world->state.contact_map, pair_key(a, b));
  Id convex = shape_is_mesh(shape_at(world, a)) ? b : a;
  FOR_CONTACTS_OF_SHAPE(edge, world, convex) {
    if (contact_at(world, edge_owner(edge))->shapes[!edge_side(edge)] == (convex == a ? b : a)) return edge_owner(edge);
  }
  return 0;
}
static inline int contact_group(const Contact *contact) {
  return (int)(contact->manifold.flags >> CONTACT_GROUP_SHIFT);
}
static inline bool contact_is(const Contact *contact, uint32_t flags) { return (contact->manifold.flags & flags) != 0; }
static inline bool contact_is_solved(const Contact *contact) {
  return contact_group(contact) != GROUP_NONE && !contact_is(contact, CONTACT_WATCH);
}
static inline Shape *contact_shape(const World *world, const Contact *contact, int side) {
  return shape_at(world, contact->shapes[side]);
}

static inline Id contact_other_body(const Contact *contact, Id body) {
  return contact->manifold.body_a ^ contact->manifold.body_b ^ body;
}

static inline Id body_across(const World *world, Id edge) {
  return contact_shape(world, contact_at(world, edge_owner(edge)), !edge_side(edge))->body;
}

// Whether the solver has no part in a pair: a sensor, or two bodies that it does not move.
static inline bool pair_is_watched(const Shape *a, const Shape *b) {
  return ((a->flags | b->flags) & SHAPE_SENSOR) || !((a->flags | b->flags) & SHAPE_DYNAMIC);
}

// A bound on how far one shape moves as the other sees it.
static inline float relative_travel(const Shape *a, const Shape *b, const Motion *of_a, const Motion *of_b) {
  return vec_distance(of_a->linear, of_b->linear) + spin_size(of_a->angular) * a->reach +
         spin_size(of_b->angular) * b->reach;
}

// The manifold of two such balls is exact in every pose.
static inline bool is_ball_pair(const Shape *a, const Shape *b) {
  return hull_is_ball(&a->hull) && hull_is_ball(&b->hull) && a->reach + b->reach == 0 &&
         !((a->flags | b->flags) & (SHAPE_SEAMS | SHAPE_ONE_WAY));
}

// The speed that its lasting load would give its two bodies in a step.
static inline float contact_pressing(const World *world, const Contact *contact) {
  const Manifold *manifold = &contact->manifold;
  float impulse = min_of(manifold_load(manifold) * (float)world->state.settings.substeps, manifold->total_impulse);
  return impulse * (state_at(world, manifold->body_a)->inverse_mass + state_at(world, manifold->body_b)->inverse_mass);
}

// Whether its two bodies are free, and have nothing on them but a few contacts with each other.
INTERNAL bool contact_is_lone(const World *world, const Contact *contact);
// Returns 0 at the limit of contacts.
INTERNAL Id contact_create(World *world, Id shape_a, Id shape_b);
// Enters one that has been read, with its shapes and flags, in every list. Returns false if its colour is taken.
INTERNAL bool contact_restore(World *world, Id contact, int group);
// The same, for a pair that may have a candidate still.
INTERNAL Id contact_create_early(World *world, Id shape_a, Id shape_b);
INTERNAL void contact_destroy(World *world, Id contact);
// Destroys it, but goes on watching the pair as a candidate.
INTERNAL void contact_demote(World *world, Id contact);
INTERNAL void contact_link(World *world, Id contact);
INTERNAL void contact_unlink(World *world, Id contact);
INTERNAL void contact_suspend(World *world, Id contact);
INTERNAL void contact_resume(World *world, Id contact);
INTERNAL void contact_mix_materials(World *world, Id contact);
INTERNAL Spin part_belt(const World *world, Id id);
INTERNAL void contact_set_material(World *world, Contact *contact, float friction, float restitution,
                                   Spin surface_speed);
// The lowest free colour of two bodies, or the highest, which it takes; -1 if there is none.
INTERNAL int color_take(uint32_t *used_a, uint32_t *used_b, uint32_t allowed, bool highest);

// collide.c: manifolds, with seams and one-way parts.

// Makes a contact's manifold where its shapes are now. Safe on any worker.
INTERNAL void contact_collide(World *world, Id contact);
// What a new manifold still needs, for a belt or a one-way part.
INTERNAL void contact_finish_manifold(World *world, Id contact);
// Makes a manifold where two paths are at `time`, and gives its gap and normal from `a` to `b`. Returns
// false if a seam leaves nothing to push on.
INTERNAL bool collide_paths(World *world, const Shape *a, const Shape *b, const Path paths[2], float time,
                            Manifold *manifold, Gap *gap);
// The least cosine between the solid side of a one-way part in this pair and a normal from `a` to `b`.
INTERNAL float pair_lean(const World *world, const Shape *a, const Shape *b, Vec normal);
// Whether one-way parts let this pair begin to push, along a normal from `a` to `b`.
INTERNAL bool one_way_allows(const World *world, const Shape *a, const Shape *b, Vec normal);
INTERNAL Gap shapes_gap(const World *world, const Shape *a, const Shape *b);

// emerge.c: bodies that were put part-way through thin ground.

INTERNAL void emergence_enlist(World *world, Id body);
// After the broad phase.
INTERNAL void emergences_update(World *world);
// How much higher a shape's centre counts as being.
INTERNAL float shape_lift(const World *world, const Shape *shape);

// watch.c: sensors, and pairs that the solver does not move.

INTERNAL void watches_update(World *world);

// strain.c: how many substeps an island needs.

// A short step keeps the stiffness of a full one, so that an uneven frame rate shakes nothing.
static inline float least_substep(const World *world) {
  return max_of(world->dt, (float)world->state.settings.dt) / (float)world->state.settings.substeps;
}

// The solver's velocities are those of the substep just gone, so the true ones are this much later.
static inline float half_substep(const World *world, int level) {
  return world->dt / (float)(2 * world->state.settings.substeps * effort_multiple(level));
}

// Of the island in the scratch lists, which was last solved at that level.
INTERNAL Strain strain_measure(const World *world, int level);

// effort.c: how many substeps each island takes.

// For a body that wakes, and a constraint that is linked.
INTERNAL void effort_admit(World *world, Id body);
INTERNAL void effort_join(World *world, Bytes *of_constraints, Id constraint, Id body_a, Id body_b);
// These have an island reviewed before it is next solved.
INTERNAL void effort_raise_alarm(World *world, Id body);
INTERNAL void effort_report_strain(World *world, Manifold *manifold);
INTERNAL void effort_review(World *world);

// mechanism.c and pattern.c: joints that are solved directly.

INTERNAL void mechanisms_find(World *world);
// Deals them into the buckets' batches.
INTERNAL void mechanisms_batch(World *world);
// The pattern of these joints between these dynamic bodies, or -1 if it would cost too much.
INTERNAL int32_t pattern_find(World *world, const Id *joints, int32_t count, const Ids *bodies);
INTERNAL Pattern pattern_at(const Mechanisms *mechanisms, int32_t index);
INTERNAL void patterns_clear(Mechanisms *mechanisms);

// impact.c: bounces, and blows that travel. The first comes before the solver, and the rest after it, in order.

INTERNAL void impacts_solve(World *world);
INTERNAL void impacts_end_flights(World *world);
// Whether a contact had an impact in this step, which is then reported in place of the solver's news.
INTERNAL bool impacts_struck(const World *world, Id contact);
INTERNAL void impacts_report(World *world);

// solve.c, news.c and order.c

INTERNAL void solve_step(World *world);
INTERNAL void news_act(World *world);

// The index of the next byte with news, or at least `count`. The bytes are padded to a multiple of eight.
static inline int32_t next_news(const uint8_t *news, int32_t index, int32_t count) {
  for (; index < count; index = (index | 7) + 1) {
    uint64_t eight;
    memcpy(&eight, news + (index & ~7), sizeof eight);
    eight >>= 8 * (index & 7);
    if (eight) return index + __builtin_ctzll(eight) / 8;
  }
  return count;
}

#define FOR_NEWS(i, news, count)                                                                                       \
  for (int32_t i = next_news(news, 0, count); (i) < (count); (i) = next_news(news, (i) + 1, count))

// Sorts the solver's lists by place, and deals the islands into regions, once enough has changed.
INTERNAL void solver_sort(World *world);

// region.c: groups of whole islands that fit a core's cache, each solved from start to end in one go.

// Whether the solver reorders the contacts of a span. In the plane that gains less than it costs.
enum { GROUPS_BY_POINTS = MAX_CONTACT_POINTS > 2 };

// Makes the regions afresh, from the awake bodies in their present order.
INTERNAL void regions_deal(World *world);
INTERNAL Id region_leader(Regions *regions, Id region);
INTERNAL void regions_admit(World *world, Id body);
// Puts a constraint and its bodies in one region.
INTERNAL void regions_join(World *world, Ids *of_constraints, Id constraint, Id body_a, Id body_b);
// Fills scratch.kinds, scratch.buckets and scratch.spans.
INTERNAL void regions_arrange(World *world);
INTERNAL int32_t bucket_of_body(const World *world, Id body);

// The slot of one of the two bodies of a contact or a joint.
static inline int32_t constraint_slot(const World *world, bool is_contact, Id id, int side) {
  if (!is_contact) return state_at(world, joint_at(world, id)->def.mounts[side].body)->slot;
  const Manifold *manifold = &contact_at(world, id)->manifold;
  return state_at(world, side ? manifold->body_b : manifold->body_a)->slot;
}

static inline void count_link(World *world, Id body_a, Id body_b, int change) {
  body_at(world, body_a)->linked += change;
  body_at(world, body_b)->linked += change;
  world->state.disorder += change > 0;
  world->scratch.has_same_constraints = false;
}

static inline int32_t padded(int32_t count) { return (count + WIDEST - 1) / WIDEST * WIDEST; }

// joint_rows.c

// A joint's rows with its base and its tip in these poses. Returns how many there are, at most MAX_ROWS.
INTERNAL int joint_rows(const World *world, Id joint, const Pose poses[2], RowDef *defs, Jacobian *jacobians,
                        float *values);
INTERNAL void joint_weigh_springs(World *world, Id joint);

// joint.c

static inline Id body_beyond(const World *world, Id joint_edge) {
  return joint_at(world, edge_owner(joint_edge))->def.mounts[!edge_side(joint_edge)].body;
}

static inline bool joint_is_breakable(const JointDef *def) {
  return def->break_force < INFINITY || def->break_torque < INFINITY;
}

// One of the RIG_FAMILIES * JOINT_GROUPS lists of joints that are solved iteratively.
static inline Ids *iterative_joints(World *world, int list) {
  return &world->state.joint_groups[list / JOINT_GROUPS][list % JOINT_GROUPS];
}

INTERNAL JointDef joint_def_default(const World *world, ToppleJointType type, Id part_a, Id part_b);
INTERNAL void joint_set_anchor(const World *world, JointDef *def, int side, Vec point);
INTERNAL void joint_set_axis(const World *world, JointDef *def, Vec axis);
INTERNAL Vec joint_axle(const World *world, const JointDef *def);
INTERNAL void joint_set_axle(const World *world, JointDef *def, Vec axle);
INTERNAL Vec joint_anchor(const World *world, const JointDef *def, int side);
INTERNAL Vec joint_axis(const World *world, const JointDef *def);
INTERNAL float joint_motor_force(const World *world, const JointDef *def);
INTERNAL Id joint_create(World *world, const JointDef *def);
INTERNAL void joint_set_def(World *world, Id joint, const JointDef *def);
INTERNAL void joint_remove(World *world, Id joint);
// Puts it in the solver's lists, or takes it out, as its bodies now require.
INTERNAL void joint_relink(World *world, Id joint);
INTERNAL void joint_unlink(World *world, Id joint);
// Whether it belongs in those lists.
INTERNAL bool joint_is_awake(const World *world, const Joint *joint);
// Links it in the group that it was saved in. Returns false if that colour is taken.
INTERNAL bool joint_link_in(World *world, Id joint, int group);
// Moves a linked joint to the direct solver's list, or to a colour.
INTERNAL void joint_choose_solver(World *world, Id joint, bool is_direct);
INTERNAL void joint_rebuild(World *world, Id joint);
// Takes a part's joints to the body that it is in now. Those of a removed part go.
INTERNAL void joints_follow_part(World *world, Id part);
INTERNAL bool joints_forbid_contact(const World *world, Id body_a, Id body_b);
// Has the next solve take up no more of a rope's or a rod's error than this, and what it has just been wound by.
INTERNAL void joint_limit_error(World *world, Id joint, float most);
// Whether its motor is moving it, however slowly.
INTERNAL bool joint_is_driving(const World *world, Id joint);
// Counts an impact's impulse along one of its rows.
INTERNAL void joint_bear_impulse(World *world, Id id, const Jacobian *row, float impulse);
// Its mean force and torque, impacts included, in the last step: the one that brought the count of steps to `steps`.
INTERNAL Motion joint_load(const Joint *joint, int64_t steps);
INTERNAL void joints_find_broken(World *world);

// mover.c; slide.h has the rest of what movers do.

// The first comes before the solver, and the second moves them after it.
INTERNAL void movers_begin(World *world);
INTERNAL void movers_step(World *world);
// Leaves the hits in scratch.hits.
INTERNAL void body_move(World *world, Id body, Vec delta);
// Gives a mover the ground that it is on, without moving it.
INTERNAL void mover_stand(World *world, Id body);
// Against its gravity, and zero if it has none.
INTERNAL Vec mover_up(const World *world, Id body);
// How far its solid shapes extend from its origin.
INTERNAL float mover_extent(const World *world, Id body, Vec direction);
INTERNAL float mover_snap(World *world, Id body);
INTERNAL float mover_push_force(World *world, Id body);
INTERNAL Footing *mover_footing(World *world, Id body);

// hook.c: handlers, timers and forces.

// A hook that is made during a step starts with the next.
static inline bool hook_is_waiting(const World *world, const Hook *hook) {
  return hook->serial > world->last_serial_before_step;
}

INTERNAL Id hook_create(World *world, const Hook *def);
INTERNAL void hook_remove(World *world, Id hook);
// Each fills scratch.deliveries.
INTERNAL void hooks_list(World *world, ToppleEventType event);
INTERNAL void timers_list_due(World *world);
// Just before its function is called, so that a save by an earlier timer finds it still due.
INTERNAL void timer_fire(World *world, Id timer);
INTERNAL void notice_post(World *world, ToppleEventType event, Ref subject);
// Appends to scratch.deliveries.
INTERNAL void notices_list(World *world);

// resume.c: hooks that are added again to a loaded world.

// Returns whether the new hook has taken over from a saved one.
INTERNAL bool hook_resume(World *world, Id hook);
// If a handler saved the world before all events were told, this goes back into that step and lists the rest as
// deliveries. Returns whether it did. step_end must then follow.
INTERNAL bool step_resume(World *world);
INTERNAL void saved_hooks_clear(SavedHooks *saved);

// warm_up.c

// Finds the contacts and loads of a world that was saved in motion, and built again without the solver's memory.
// Those of `resting` that nothing holds up are left awake. A net that was saved before islands had levels
// `may_be_slack`, and is not broken by the jerk of being stiffened.
INTERNAL void world_warm_up(World *world, const Ids *resting, bool may_be_slack);

// hit.c: what a touch was like.

typedef enum { BEFORE_SOLVING, AS_IT_BEGAN, AS_IT_STRUCK, DURING_LAST_STEP, AT_PRESENT } Moment;

INTERNAL Hit contact_hit(World *world, Id contact, Moment moment);
INTERNAL Hit hit_between(const World *world, const Shape *a, const Shape *b, Gap gap);
INTERNAL Hit hit_flipped(Hit hit);
// Makes one hit of those of two pieces.
INTERNAL void hit_merge(Hit *hit, const Hit *other);
// Leaves a hit in scratch.hits for each pair of parts that a body touches by.
INTERNAL void body_list_contacts(World *world, Id body);
// Whether that list would have a part that is in these layers, or one that is `other` or under it.
INTERNAL bool body_touches_layers(World *world, Id body, Layers layers);
INTERNAL bool body_touches_part(World *world, Id body, Id other);

// meeting.c: from touches between shapes to events between parts.

// `hit` may be NULL, to have it worked out if anyone listens.
INTERNAL void touch_begin(World *world, Id contact, const Hit *hit);
// Ends the touch of a contact that has one, and begins it for one that has none.
INTERNAL void touch_toggle(World *world, Id contact);
// Tells the hooks of these events about a contact that goes on.
INTERNAL void touch_report(World *world, Id contact, ToppleEventType event, const Hit *hit);
// Counts a contact that is touching in its meetings, or out of them.
INTERNAL void meetings_count(World *world, Id contact, int change);
// The same for every touching contact, and one hook alone.
INTERNAL void meetings_count_for(World *world, Id hook, int change);
INTERNAL uint64_t meeting_key(Id hook, Id a, Id b);
INTERNAL void meeting_key_parts(uint64_t key, Id parts[2]);
// Gives a new hook what a saved one had still to tell of a pair.
INTERNAL void meeting_resume(World *world, Id hook, const Meeting *saved);
// The meeting that a saved pair event is told through.
INTERNAL Id meeting_for_untold(World *world, Id hook, const Meeting *saved);
INTERNAL void stays_report(World *world);
// Each fills scratch.deliveries.
INTERNAL void presolves_list(World *world);
INTERNAL void events_list(World *world);
INTERNAL TopplePresolve presolve_values(const World *world, const Meeting *meeting);
INTERNAL void presolve_apply(World *world, const Meeting *meeting, TopplePresolve verdict);
INTERNAL void presolves_undo(World *world);
// Whether the call is still to be made. It must be asked once for each delivery, in order.
INTERNAL bool delivery_is_due(World *world, const Delivery *delivery);
INTERNAL void meetings_tidy(World *world);

// force.c: forces written in Lua.

typedef struct {
  const ToppleTerm *terms;
  int32_t count;
  const int32_t *outputs; // a term for each number of the force
} Formula;

// Leaves in scratch.targets the bodies that a force acts on; with `wake`, it wakes them first.
INTERNAL void force_list_targets(World *world, Id hook, bool wake);
// Returns false, and does nothing, unless the numbers are finite.
INTERNAL bool force_add(World *world, Id body, uint64_t maker, const double force[TOPPLE_FORCE_SIZE]);
// Runs a formula on those bodies. Returns a body for which the result was not finite, or 0.
INTERNAL Id field_run(World *world, const Ids *bodies, uint64_t maker, const Formula *formula);

// query.c: each leaves its results in scratch.found, one for each part.

typedef struct {
  Layers layers;
  Blob ignored;
  bool sensors, inside;
  bool nearest_only;
} QueryFilter;

INTERNAL void query_ray(World *world, Vec from, Vec to, const QueryFilter *filter);
// Makes the shape for the next query of the two below. A form of no kind is a point.
INTERNAL void query_set_shape(World *world, const Form *form, Finish finish, const Placement *placement);
INTERNAL void query_cast(World *world, Vec delta, const QueryFilter *filter);
INTERNAL void query_overlap(World *world, const QueryFilter *filter);
// These two cover a part and all under it, and return false if none of that has a shape.
INTERNAL bool part_bounds(const World *world, Id top, Box *bounds);
INTERNAL bool part_nearest(const World *world, Id top, bool is_alone, Vec to, Vec *point, float *distance);
// What of a part's solid shapes lies inside a region's.
INTERNAL Solid part_intersection(World *world, Id top, Id region);

// step.c: a step, in the pieces between which the host gets its events.

INTERNAL void step_begin(World *world, double dt);
INTERNAL void step_collide(World *world);
INTERNAL void step_solve(World *world);
INTERNAL void step_end(World *world);
INTERNAL void stage_end(World *world, ToppleStage stage);

// snapshot.c

// It may have been written before. Returns false, and leaves it as it was, if there is not enough memory.
INTERNAL bool snapshot_write(World *world, Snapshot *snapshot);
INTERNAL void snapshot_read(World *world, Snapshot *snapshot);
// When it will not be read again. Its world may have been closed.
INTERNAL void snapshot_release(SnapshotStore *store, Snapshot *snapshot);

// audit.c

// Returns the first of the engine's invariants that does not hold, or NULL.
INTERNAL const char *world_audit(World *world);
// One of them: each pair that may meet, and whose paired boxes overlap, has one candidate or else a contact.
INTERNAL const char *audit_pairs(World *world);
