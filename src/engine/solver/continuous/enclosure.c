// Continuous collision against moving bodies that could enclose a body, and for a bullet against all moving bodies.
//
// The path is swept in the frame of the enclosing body (the host), where its walls stand still. So no rotation is too
// fast to sweep, and going back to the start restores the relative pose in which the pair was last known to be apart.
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/continuous_list.h"
#include "engine/dynamics/islands/island.h"
#include "engine/solver/continuous/continuous.h"

#include <stdlib.h>

#define SLIDE_LIFT 1e-3F // radians away from a wall, so that rounding does not turn a slide into it

enum { ENCLOSURE_GRAIN = 32, MAX_PATH_SEGMENTS = 16, FEW_SHAPES = 32 };

static void queue_enclosed_body(World *world, Id body) {
  if (body_at(world, body)->def.type != TOPPLE_DYNAMIC_BODY) return;
  uint64_t rank = (uint32_t)~float_rank(state_at(world, body)->extent);
  ranking_heap_push(&world->memory, &world->scratch.enclosure_queue, (Ranked){rank << 32 | (uint32_t)body, body});
}

static void queue_contents(World *world, Id host) {
  if (!may_be_hollow(world, host)) return;
  Ids *nearby = &world->scratch.workers[0].nearby;
  nearby->count = 0;
  world_collect(world, &world->state.moving_tree, body_travel(state_at(world, host)), nearby);
  FOR_ITEMS(id, *nearby) {
    Id body = shape_at(world, *id)->body;
    if (body != host && could_enclose(world, host, body)) queue_enclosed_body(world, body);
  }
}

void enclosure_note_move(World *world, Id body) {
  queue_enclosed_body(world, body);
  queue_contents(world, body);
}

void host_collect(World *world, Id host, Box box, Ids *found) {
  found->count = 0;
  FOR_SHAPES_OF_BODY(shape, world, host) {
    if (found->count == FEW_SHAPES) {
      found->count = 0;
      world_collect(world, &world->state.moving_tree, box, found);
      return;
    }
    worker_push(world, *found, shape);
  }
}

// Rotation does not change where a ball's surface is.
static Spin host_turn(const BodyState *host) { return host->reach > 0 ? host->move.angular : SPIN_ZERO; }

// Where the body would have ended, had it stuck to the host at that time.
static Pose carried_pose(const World *world, Id body, Id host, float time) {
  const BodyState *wall = state_at(world, host);
  Pose pose = body_pose_at(state_at(world, body), time);
  if (time == 1) return pose;
  Spin turn = spin_scale(host_turn(wall), 1 - time);
  Vec arm = vec_sub(pose.center, vec_along(wall->center, wall->move.linear, time - 1));
  pose.center = vec_add(wall->center, rot_apply(rot_of(angle_turned(ANGLE_ZERO, turn)), arm));
  if (body_at(world, body)->def.upright) return pose;
  pose.angle = angle_turned(pose.angle, turn);
  pose.rotation = rot_of(pose.angle);
  return pose;
}

// The body's rotation relative to the host.
static Spin relative_turn(const World *world, Id body, Id host) {
  if (body_at(world, body)->def.upright) return state_at(world, body)->move.angular;
  return spin_add(state_at(world, body)->move.angular, spin_scale(host_turn(state_at(world, host)), -1));
}

static PathSegment segment_in_host_frame(const World *world, Id body, Id host, float from, float to) {
  return (PathSegment){body, host, carried_pose(world, body, host, from), carried_pose(world, body, host, to),
                       spin_scale(relative_turn(world, body, host), to - from)};
}

// A straight path is curved in a rotating host's frame. This many chords keep the core within the body's true path.
static int count_path_segments(const World *world, Id body, Id host) {
  const BodyState *state = state_at(world, body), *wall = state_at(world, host);
  float turn = spin_size(host_turn(wall)), travel = vec_distance(state->move.linear, wall->move.linear);
  float sagitta = turn * (turn * min_of(vec_distance(state->center, wall->center) + travel, wall->extent) + 2 * travel);
  return 1 +
         (int)min_of(sqrtf(sagitta / (8 * (1 - CORE_SHARE) * body_at(world, body)->thinnest)), MAX_PATH_SEGMENTS - 1);
}

// A stop on one segment, and its fraction of the whole step.
typedef struct {
  PathSegment segment;
  Stop stop;
  float time;
} Blockage;

// The true path is not known, and may have had many corners. But every path out of a closed host crosses its walls, so
// the body is clear if the straight one in the host's frame is. That fails for a jointed host: it may be one wall.
static Blockage find_blockage(World *world, Id body, Id host, int worker) {
  int segments = count_path_segments(world, body, host);
  if (segments > 1 && !body_at(world, host)->joints) {
    PathSegment chord = segment_in_host_frame(world, body, host, 0, 1);
    if (path_segment_find_stop(world, &chord, worker).time == 1) return (Blockage){.time = 1};
  }
  for (int i = 0; i < segments; i++) {
    PathSegment segment =
        segment_in_host_frame(world, body, host, (float)i / (float)segments, (float)(i + 1) / (float)segments);
    Stop stop = path_segment_find_stop(world, &segment, worker);
    if (stop.time < 1) return (Blockage){segment, stop, ((float)i + stop.time) / (float)segments};
  }
  return (Blockage){.time = 1};
}

static int compare_ids(const void *a, const void *b) { return *(const Id *)a - *(const Id *)b; }

// The hosts in a box that are larger than `least_extent`, each once, sorted by id.
static Ids *list_hosts(World *world, Id body, Box box, float least_extent, int worker) {
  Ids *hosts = &world->scratch.workers[worker].hosts;
  hosts->count = 0;
  crowd_collect_for_body(world, body, box, hosts);
  int32_t count = 0;
  FOR_ITEMS(shape, *hosts) {
    Id host = shape_at(world, *shape)->body;
    if (host != body && state_at(world, host)->extent > least_extent &&
        (body_at(world, body)->def.bullet || could_enclose(world, host, body)))
      hosts->at[count++] = host;
  }
  if (count > 1) qsort(hosts->at, (size_t)count, sizeof(Id), compare_ids);
  hosts->count = 0;
  for (int32_t i = 0; i < count; i++) {
    if (i == 0 || hosts->at[i] != hosts->at[hosts->count - 1]) hosts->at[hosts->count++] = hosts->at[i];
  }
  return hosts;
}

static Blockage first_blockage(World *world, Id body, float least_extent, int worker) {
  Ids *hosts = list_hosts(world, body, body_travel(state_at(world, body)), least_extent, worker);
  Blockage first = {.time = 1};
  FOR_ITEMS(host, *hosts) {
    Blockage found = find_blockage(world, body, *host, worker);
    if (found.time < first.time) first = found;
  }
  return first;
}

static void find_blocked_bodies(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  for (int32_t i = begin; i < end; i++)
    world->scratch.stops.at[i].time = first_blockage(world, world->scratch.enclosed.at[i], 0, worker).time;
}

// Extends a segment towards where the body is, sliding along the wall that stopped it, as far as the next wall.
static void slide_on(World *world, PathSegment *segment, Vec into_wall) {
  const BodyState *state = state_at(world, segment->body);
  Vec rest = vec_sub(state->center, segment->end.center);
  rest = vec_along(rest, into_wall, -max_of(vec_dot(rest, into_wall) + SLIDE_LIFT * vec_length(rest), 0));
  PathSegment slide = {segment->body, segment->host, segment->end, segment->end, SPIN_ZERO};
  slide.end.center = vec_add(slide.end.center, rest);
  float time = path_segment_find_stop(world, &slide, 0).time;
  if (segment->host) {
    Ids *hosts =
        list_hosts(world, segment->body, box_grown(box_swept(box_at(segment->end.center), rest), state->extent), 0, 0);
    FOR_ITEMS(host, *hosts) {
      slide.host = *host;
      if (*host != segment->host) time = min_of(time, path_segment_find_stop(world, &slide, 0).time);
    }
  }
  segment->end.center = vec_along(segment->end.center, rest, time);
}

// A body that its host has carried into a static wall slides along that wall, to keep up with the host.
static void keep_out_of_static(World *world, Id body) {
  PathSegment segment = path_segment_against_static(world, body);
  Stop stop = path_segment_find_stop(world, &segment, 0);
  if (stop.time == 1) return;
  segment = path_segment_cut(world, segment, stop.time);
  slide_on(world, &segment, stop.normal);
  continuous_stop_body(world, &segment, segment.turn, stop);
}

// Where walls conflict, those of larger bodies win, and static ones win over all.
static void keep_enclosed(World *world, Id body) {
  Blockage found = first_blockage(world, body, 0, 0);
  if (found.time == 1) return;
  body_wake(world, body);
  queue_contents(world, body);
  const BodyState *state = state_at(world, body);
  Angle start = body_pose_at(state, 0).angle;
  while (found.time < 1) {
    PathSegment segment = path_segment_cut(world, found.segment, found.stop.time);
    // Without the slide, a body that was already pressed against the wall would be stopped again in every step.
    if (found.stop.is_squeezed) slide_on(world, &segment, found.stop.normal);
    Spin lost = spin_scale(relative_turn(world, body, segment.host), found.time - 1);
    continuous_stop_body(world, &segment, turn_near(start, segment.end.angle, spin_add(state->move.angular, lost)),
                         found.stop);
    found = first_blockage(world, body, state_at(world, segment.host)->extent, 0);
  }
  keep_out_of_static(world, body);
}

// Their order depends on the threads, but changes no result.
static void gather_enclosed(World *world) {
  uint8_t *marks = world->state.body_marks.at;
  world->scratch.enclosed.count = 0;
  for (int worker = 0; worker < world->scratch.ready_workers; worker++) {
    Ids *own = &world->scratch.workers[worker].enclosed;
    FOR_ITEMS(body, *own) {
      if (!(marks[*body] & MARK_ENCLOSED)) array_push(&world->memory, world->scratch.enclosed, *body);
      marks[*body] |= MARK_ENCLOSED;
    }
    own->count = 0;
  }
}

// Larger bodies go first, since those inside them must follow.
void enclosures_solve(World *world) {
  Scratch *scratch = &world->scratch;
  gather_enclosed(world);
  array_resize(&world->memory, scratch->stops, scratch->enclosed.count);
  world_parallel_for(world, find_blocked_bodies, world, scratch->enclosed.count, ENCLOSURE_GRAIN);
  for (int32_t i = 0; i < scratch->enclosed.count; i++) {
    world->state.body_marks.at[scratch->enclosed.at[i]] &= (uint8_t)~MARK_ENCLOSED;
    if (scratch->stops.at[i].time < 1) queue_enclosed_body(world, scratch->enclosed.at[i]);
  }
  for (Id last = 0; scratch->enclosure_queue.count > 0;) {
    Id body = ranking_heap_pop(&scratch->enclosure_queue).id;
    if (body != last) keep_enclosed(world, body);
    last = body;
  }
}
