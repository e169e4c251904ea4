// Finds the planes that keep each particle out of the shapes near it. A convex piece lies wholly behind its plane, so a
// particle that stays in front cannot pass through it at any speed, however thin it is.
#include <stdlib.h>

#include "engine/dynamics/bodies/pose.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/meshes.h"
#include "engine/dynamics/parallel.h"
#include "engine/liquid/fluid.h"
#include "engine/liquid/surface.h"

enum { MAX_RUN = 32, MAX_RUN_PIECES = 32, MAX_PLANES = 4 * DIM };

// In spacings.
#define RUN_SIZE 14.0F
#define HIDDEN_WITHIN 0.2F
#define FLUSH_WITHIN 0.02F // surfaces this near each other count as one

typedef struct {
  const Shape *shape;
  Hull hull;
  PieceSurface surface;
  Box bounds;     // with `travel`
  float travel;   // how far it may move before the next search
  float distance; // from the middle of the run
  uint32_t kinds; // a bit for each liquid that it stops
  bool is_thin;   // so that drops on its two sides could be neighbours
} WallPiece;

// A piece as one particle has it.
typedef struct {
  const WallPiece *piece;
  Id body;
  Vec normal;
  float distance;
} NearWall;

// Consecutive particles that are near each other, and the pieces near those.
typedef struct {
  World *world;
  const Fluid *fluid;
  int worker;
  float margin;
  int32_t begin, end;
  Box box;
  float reach;
  int piece_count;
  WallPiece pieces[MAX_RUN_PIECES];
  bool has_left_out; // some of a single particle's pieces
  // The particle in hand, and its planes so far.
  int32_t particle;
  int kept_count;
  NearWall kept[MAX_PLANES];
} WallRun;

// A body that is `margin` from its proxy may push a particle that far.
static float wall_reach(const WallRun *run, float speed) {
  return WALL_REACH * run->fluid->most_spacing + speed * run->fluid->horizon + run->margin;
}

// How far a piece may stand out of a plane and still be hidden by it: less than the particle keeps from that plane.
static float hidden_within(const NearWall *wall, float spacing) {
  return clamp_to(wall->distance / 2, FLUSH_WITHIN * spacing, HIDDEN_WITHIN * spacing);
}

static bool is_hidden(const WallRun *run, Id body, const Convex *convex) {
  Vec position = run->fluid->particles[run->particle].position;
  for (const NearWall *kept = run->kept; kept < run->kept + run->kept_count; kept++) {
    float tolerance = hidden_within(kept, run->fluid->least_spacing);
    if (kept->body == body && convex_extent(convex, position, kept->normal) + kept->distance <= tolerance) return true;
  }
  return false;
}

// A run that has too many pieces is to be split, and this returns false. A single particle keeps the nearest.
static bool add_piece(WallRun *run, const WallPiece *traits, const Hull *hull, Frame frame) {
  const Heap *heap = &run->world->state.heap;
  Convex convex = convex_of(heap, hull, frame);
  Box bounds = box_grown(convex_bounds(&convex), traits->travel);
  if (!box_overlaps(bounds, box_grown(run->box, run->reach)) || is_hidden(run, moving_body_of(traits->shape), &convex))
    return true;
  WallPiece *piece = &run->pieces[run->piece_count];
  Vec middle = box_middle(run->box), normal;
  if (run->piece_count == MAX_RUN_PIECES) {
    if (run->end - run->begin > 1) return false;
    run->has_left_out = true;
    piece = run->pieces;
    for (int i = 1; i < MAX_RUN_PIECES; i++)
      piece = run->pieces[i].distance > piece->distance ? &run->pieces[i] : piece;
    if (convex_gap_to_point(&convex, middle).distance >= piece->distance) return true;
  }
  piece->shape = traits->shape;
  piece->travel = traits->travel;
  piece->kinds = traits->kinds;
  piece->bounds = bounds;
  piece->hull = *hull;
  piece->is_thin = hull->inner < (SMOOTHING_RADIUS / 2 - WALL_GAP) * run->fluid->most_spacing;
  convex = convex_of(heap, &piece->hull, frame);
  surface_init(&piece->surface, &convex);
  piece->distance = surface_distance(&piece->surface, middle, &normal);
  float radius = vec_dot(vec_abs(normal), box_size(run->box)) / 2;
  if (run->piece_count < MAX_RUN_PIECES) run->piece_count += piece->distance < radius + run->reach + piece->travel;
  return true;
}

static bool add_shape_pieces(WallRun *run, const Shape *shape) {
  const World *world = run->world;
  const Liquids *liquids = &world->state.liquids;
  WallPiece traits;
  traits.shape = shape;
  traits.kinds = 0;
  traits.travel = 0;
  for (int kind = 0; kind < liquids->all.count; kind++)
    traits.kinds |= (uint32_t)liquid_meets_shape(world, &liquids->all.at[kind], shape) << kind;
  if (!traits.kinds) return true;
  Frame frame = body_frame(world, shape->body);
  if (moving_body_of(shape)) {
    Proxy proxy;
    proxy_preview(world, shape->body, &proxy);
    float turning = spin_size(proxy.velocity.angular) * state_at(world, shape->body)->reach;
    traits.travel = (vec_length(proxy.velocity.linear) + turning) * run->fluid->horizon + proxy.margin;
    frame = proxy.frame;
  }
  PieceWalk pieces;
  pieces_begin(&pieces, world, shape, frame, box_grown(run->box, run->reach + traits.travel), vec_all(0));
  for (const Shape *piece; (piece = pieces_next(&pieces));) {
    if (!add_piece(run, &traits, &piece->hull, frame)) return false;
  }
  return true;
}

static int compare_shape_ids(const void *a, const void *b) { return *(const Id *)a - *(const Id *)b; }

static bool collect_pieces(WallRun *run) {
  World *world = run->world;
  Ids *nearby = &world->scratch.workers[run->worker].nearby;
  nearby->count = run->piece_count = 0;
  run->has_left_out = false;
  world_collect(world, &world->state.static_tree, box_grown(run->box, run->reach), nearby);
  // This tree has the bodies, and a proxy may be that much nearer.
  world_collect(world, &world->state.moving_tree, box_grown(run->box, run->reach + run->margin), nearby);
  if (nearby->count > 1) qsort(nearby->at, (size_t)nearby->count, sizeof(Id), compare_shape_ids);
  FOR_ITEMS(id, *nearby) {
    if (!add_shape_pieces(run, shape_at(world, *id))) return false;
  }
  return true;
}

// The ray goes the same way from both particles, so that they agree.
static void forget_neighbours_across(const Fluid *fluid, int32_t particle, const NearWall *wall) {
  uint32_t *listed = neighbours_of(fluid, particle);
  Vec position = fluid->particles[particle].position;
  for (int left = fluid->list_lengths[particle / LIQUID_BLOCK]; left > 0; left--, listed += LIQUID_BLOCK) {
    if (*listed == no_neighbour(fluid)) continue;
    int32_t other = (int32_t)(*listed / sizeof(Particle));
    Vec beyond = fluid->particles[other].position;
    if (vec_dot(vec_sub(position, beyond), wall->normal) < wall->distance) continue;
    Vec from = particle < other ? position : beyond, to = particle < other ? beyond : position;
    RayHit hit;
    if (convex_raycast(&wall->piece->surface.convex, from, vec_sub(to, from), 1, &hit) == RAY_HITS)
      *listed = no_neighbour(fluid);
  }
}

// Nearest first.
static int list_near_walls(const WallRun *run, int32_t index, NearWall walls[MAX_RUN_PIECES]) {
  const Fluid *fluid = run->fluid;
  const Particle *particle = &fluid->particles[index];
  float reach = wall_reach(run, vec_length(particle->velocity));
  Box box = box_grown(box_at(particle->position), reach);
  int count = 0;
  for (const WallPiece *piece = run->pieces; piece < run->pieces + run->piece_count; piece++) {
    if (!box_overlaps(piece->bounds, box) || !(piece->kinds >> fluid->kinds[index] & 1)) continue;
    NearWall wall = {piece, moving_body_of(piece->shape)};
    wall.distance = surface_distance(&piece->surface, particle->position, &wall.normal);
    if (!(wall.distance < reach + piece->travel)) continue;
    if (piece->shape->flags & SHAPE_ONE_WAY &&
        (wall.distance < 0 || !one_way_stops(run->world, piece->shape, wall.normal)))
      continue;
    if (piece->is_thin && wall.distance > 0) forget_neighbours_across(fluid, index, &wall);
    int at = count++;
    for (; at > 0 && walls[at - 1].distance > wall.distance; at--) walls[at] = walls[at - 1];
    walls[at] = wall;
  }
  return count;
}

// Where a piece rises out of a nearer one, its nearest point is on their seam, and the plane through that would stand
// across the flow. So it takes the plane of the face that best continues the other.
static void continue_surface(NearWall *wall, Vec position, Vec normal) {
  const PieceSurface *surface = &wall->piece->surface;
  for (int face = 0; face < surface_face_count(surface); face++) {
    Vec outwards;
    float height = surface_face_height(surface, face, position, &outwards);
    if (height > 0 && vec_dot(outwards, normal) > vec_dot(wall->normal, normal))
      *wall = (NearWall){wall->piece, wall->body, outwards, height};
  }
}

static void keep_wall(WallRun *run, NearWall wall) {
  World *world = run->world;
  Vec position = run->fluid->particles[run->particle].position;
  float spacing = run->fluid->materials[run->fluid->kinds[run->particle]].spacing;
  for (const NearWall *kept = run->kept; kept < run->kept + run->kept_count; kept++) {
    float height = kept->distance - wall.distance * vec_dot(wall.normal, kept->normal);
    if (kept->body != wall.body || height > hidden_within(kept, spacing)) continue;
    continue_surface(&wall, position, kept->normal);
    break;
  }
  WallContact contact = {run->particle,
                         wall.body,
                         .weight = wall.distance > 0 ? 1 : 0,
                         .least = min_of(wall.distance, CRUSHED_GAP * spacing),
                         .is_thin = wall.piece->is_thin,
                         .normal = wall.normal,
                         .distance = wall.distance};
  for (int i = 0; i < run->kept_count; i++) contact.weight *= 1 - max_of(vec_dot(wall.normal, run->kept[i].normal), 0);
  Frame frame = wall.body ? wall.piece->surface.convex.frame : FRAME_IDENTITY;
  contact.plane.normal = rot_undo(frame.rotation, wall.normal);
  contact.plane.offset = vec_dot(wall.normal, vec_sub(position, frame.origin)) - wall.distance;
  worker_push(world, world->scratch.liquids.contacts[run->worker], contact);
  run->kept[run->kept_count++] = wall;
}

// Returns whether it found any planes, and has room for more. A wall that finds no room cuts the particle's clearance.
static bool keep_near_walls(WallRun *run) {
  NearWall walls[MAX_RUN_PIECES];
  int count = list_near_walls(run, run->particle, walls), before = run->kept_count;
  for (const NearWall *wall = walls; wall < walls + count; wall++) {
    if (is_hidden(run, wall->body, &wall->piece->surface.convex)) continue;
    if (run->kept_count == MAX_PLANES) {
      float *clearance = &run->fluid->clearances[run->particle];
      *clearance = min_of(*clearance, wall->distance - wall->piece->travel);
      return false;
    }
    keep_wall(run, *wall);
  }
  return run->kept_count > before;
}

// A particle that had too many pieces looks again, for those that its planes do not hide.
static void add_wall_contacts(WallRun *run) {
  while (keep_near_walls(run) && run->has_left_out) collect_pieces(run);
  run->kept_count = 0;
}

// Takes up to `most` particles from the run's `begin`, and fewer if they are far apart.
static void measure_run(WallRun *run, int32_t most) {
  const Particle *particles = run->fluid->particles;
  float speed_squared = 0, largest = RUN_SIZE * run->fluid->most_spacing;
  Box box = box_at(particles[run->begin].position);
  int32_t end = run->begin;
  for (; end < run->begin + most; end++) {
    Box grown = box_union(box, box_at(particles[end].position));
    if (vec_largest(box_size(grown)) > largest) break;
    box = grown;
    speed_squared = max_of(speed_squared, vec_dot(particles[end].velocity, particles[end].velocity));
  }
  run->box = box;
  run->end = end;
  run->reach = wall_reach(run, sqrtf(speed_squared));
}

void walls_find(World *world, int32_t index, int worker, float margin) {
  LiquidScratch *scratch = &world->scratch.liquids;
  LiquidChunk *chunk = &scratch->chunks.at[index];
  *chunk = (LiquidChunk){worker, scratch->contacts[worker].count};
  WallRun run;
  run.world = world;
  run.fluid = &scratch->fluid;
  run.worker = worker;
  run.margin = margin;
  run.kept_count = 0;
  int32_t end = min_int(chunk_begin(index + 1), scratch->fluid.count);
  for (run.begin = chunk_begin(index); run.begin < end; run.begin = run.end) {
    run.particle = run.begin;
    measure_run(&run, min_int(MAX_RUN, end - run.begin));
    while (!collect_pieces(&run)) measure_run(&run, (run.end - run.begin) / 2);
    for (run.particle = run.begin; run.particle < run.end && run.piece_count > 0; run.particle++)
      add_wall_contacts(&run);
  }
  chunk->count = scratch->contacts[worker].count - chunk->first;
  FOR_WALL_CONTACTS(contact, scratch, chunk) chunk->has_bodies |= contact->body != 0;
}
