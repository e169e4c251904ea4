// The points of a manifold that spans many triangles.
#include "engine/collision/convex/3d/clipping.h"
#include "engine/collision/mesh/scene.h"

#define STEEPEST 0.2F     // the cosine of the tilt from which a face or a line touches only at its lowest point
#define ROCKING 0.01F     // radians: points that would touch after this much are worth keeping
#define LEAST_WIDTH 0.01F // of a patch's length

static float lowest_gap(const Cluster *cluster) {
  float least = FLT_MAX;
  for (int i = 0; i < cluster->count; i++) least = min_of(least, cluster->points[i].gap);
  return least;
}

// Keeps the outermost points in eight directions, both by position alone and by which would touch if the shape rocked.
static void thin_out(Cluster *cluster) {
  static const float COSINES[] = {1, 0.70710678F, 0, -0.70710678F, -1, -0.70710678F, 0, 0.70710678F};
  Vec tangents[2];
  vec_tangents(cluster->normal, tangents);
  bool is_kept[MAX_CLUSTER_POINTS] = {0};
  for (int turn = 0; turn <= 16; turn++) {
    Vec way = vec_along(vec_scale(tangents[0], COSINES[turn % 8]), tangents[1], COSINES[(turn + 6) % 8]);
    float most = -FLT_MAX, tilt = turn < 8 ? ROCKING : turn < 16 ? 1 : 0;
    int best = 0;
    for (int i = 0; i < cluster->count; i++) {
      float score = tilt * vec_dot(way, cluster->points[i].at) - cluster->points[i].gap;
      best = score > most ? i : best;
      most = max_of(score, most);
    }
    is_kept[best] = true;
  }
  int kept = 0;
  for (int i = 0; i < cluster->count; i++) {
    if (is_kept[i]) cluster->points[kept++] = cluster->points[i];
  }
  cluster->count = kept;
}

static void add_point(Cluster *cluster, ClusterPoint point) {
  if (cluster->count == MAX_CLUSTER_POINTS) thin_out(cluster);
  cluster->points[cluster->count++] = point;
}

// Where the ground is flat under every low corner, those corners are the whole manifold.
static bool gather_corners(const MeshScene *scene, const Patch *patch, const NearFacet *first, float level,
                           float margin, Cluster *cluster) {
  int before = cluster->count;
  if (before + patch->count > MAX_CLUSTER_POINTS) return false;
  // A cap needs points all round it, and the nearest four would be side by side.
  int stride = scene->core.kind == HULL_CYLINDER ? max_int(patch->count / 4, 1) : 1;
  for (int i = 0; i < patch->count; i += stride) {
    float height = vec_dot(cluster->normal, patch->at[i]) - level;
    if (height - scene->radius > margin ||
        (before && vec_distance(patch->at[i], cluster->points[0].at) < 0.1F * scene->resolution))
      continue;
    Vec foot = vec_along(patch->at[i], cluster->normal, -height);
    const NearFacet *under = first;
    while (under && (fabsf(plane_height(&under->plane, foot)) > 0.02F * scene->resolution + scene->rounding ||
                     !facet_covers(&under->at, under->plane.normal, foot, -scene->rounding)))
      under = facet_after(scene, under);
    if (!under) {
      cluster->count = before;
      return false;
    }
    cluster->points[cluster->count++] = (ClusterPoint){patch->at[i], height - scene->radius, under->index};
  }
  return true;
}

// The prism that a face or a line sweeps along the normal, and the plane that it lies in.
typedef struct {
  int count;
  Plane sides[MAX_HULL_POINTS];
  Plane top;
  float least_gap;   // a flat's plane only approximates its faces
  Vec start, across; // a line is widened along this
} Prism;

static bool prism_of_line(const Patch *line, Vec normal, float width, Prism *prism) {
  Vec along = vec_unit(vec_sub(line->at[1], line->at[0])), level = vec_flatten(along, normal);
  if (vec_length(level) < STEEPEST) return false;
  level = vec_unit(level);
  Vec across = vec_cross(normal, level), up = vec_cross(along, across);
  prism->count = 4;
  prism->sides[0] = (Plane){across, vec_dot(across, line->at[0]) + width};
  prism->sides[1] = (Plane){vec_neg(across), width - vec_dot(across, line->at[0])};
  prism->sides[2] = (Plane){level, vec_dot(level, line->at[1])};
  prism->sides[3] = (Plane){vec_neg(level), -vec_dot(level, line->at[0])};
  prism->top = (Plane){up, vec_dot(up, line->at[0])};
  prism->start = line->at[0];
  prism->across = across;
  return true;
}

static bool prism_of_face(const Patch *face, Vec normal, Prism *prism) {
  Vec area = vec_all(0);
  prism->count = face->count;
  for (int i = 0, before = face->count - 1; i < face->count; before = i++) {
    Vec edge = vec_sub(face->at[i], face->at[before]), outwards = vec_unit(vec_cross(normal, edge));
    prism->sides[i] = (Plane){outwards, vec_dot(outwards, face->at[i])};
    area = vec_add(area, vec_cross(edge, vec_sub(face->at[i], face->at[0])));
  }
  Vec up = vec_unit(area);
  prism->top = (Plane){up, vec_dot(up, face->at[0])};
  prism->start = prism->across = vec_all(0);
  return vec_dot(up, normal) >= STEEPEST;
}

static void gather_under(const MeshScene *scene, const Prism *prism, const NearFacet *triangle, float margin,
                         Cluster *cluster) {
  Patch patches[2], *patch = patches;
  float room = 0, stretch = 1 / vec_dot(prism->top.normal, cluster->normal);
  patch->count = 3;
  memcpy(patch->at, triangle->at.corners, sizeof triangle->at);
  for (int i = 0; i < prism->count && patch->count; i++)
    patch = clip_patch(patch, patches + (patch == patches), prism->sides[i], &room);
  for (int i = 0; i < patch->count; i++) {
    float height = -plane_height(&prism->top, patch->at[i]) * stretch;
    height = max_of(height, prism->least_gap + scene->radius);
    Vec at = vec_along(patch->at[i], prism->across, vec_dot(prism->across, vec_sub(prism->start, patch->at[i])));
    if (height - scene->radius <= margin)
      add_point(cluster,
                (ClusterPoint){vec_along(at, cluster->normal, height), height - scene->radius, triangle->index});
  }
}

void cluster_gather(const MeshScene *scene, const CorePose *pose, const NearFacet *first, const Plane *cover,
                    float margin, Cluster *cluster) {
  if (scene->core.kind == HULL_POINT) return;
  Vec normal = cluster->normal;
  Patch patch;
  core_feature(&scene->core, basis_undo(&pose->turn, vec_neg(normal)), &patch);
  float lowest = FLT_MAX;
  for (int i = 0; i < patch.count; i++) {
    patch.at[i] = vec_add(pose->center, basis_apply(&pose->turn, patch.at[i]));
    lowest = min_of(lowest, vec_dot(normal, patch.at[i]));
  }
  Prism prism;
  if ((cover && gather_corners(scene, &patch, first, cover->offset, margin, cluster)) || patch.count < 2 ||
      !(patch.count == 2 ? prism_of_line(&patch, normal, 2 * scene->resolution, &prism)
                         : prism_of_face(&patch, normal, &prism)))
    return;
  prism.least_gap =
      cover ? plane_height(cover, pose->center) - posed_extent(scene, pose, vec_neg(normal)) - scene->resolution
            : -FLT_MAX;
  for (const NearFacet *triangle = first; triangle; triangle = facet_after(scene, triangle)) {
    if (lowest - scene->radius - facet_extent(&triangle->at, normal) <= margin)
      gather_under(scene, &prism, triangle, margin, cluster);
  }
}

// The point farthest to the left of a line, weighted by its gap; or -1.
static int widest(const Cluster *cluster, const float *weights, Vec from, Vec to, float least, float *score) {
  Vec across = vec_cross(cluster->normal, vec_sub(to, from));
  int best = -1;
  for (int i = 0; i < cluster->count; i++) {
    float width = vec_dot(across, vec_sub(cluster->points[i].at, from));
    if (width <= least || width * weights[i] <= 1.01F * *score) continue;
    *score = width * weights[i];
    best = i;
  }
  return best;
}

// Of the points that are level with the deepest, the outermost.
static int first_corner(const Cluster *cluster, float level) {
  Vec middle = vec_all(0);
  for (int i = 0; i < cluster->count; i++) middle = vec_along(middle, cluster->points[i].at, 1 / (float)cluster->count);
  int best = 0;
  float most = -1;
  for (int i = 0; i < cluster->count; i++) {
    Vec spoke = vec_sub(cluster->points[i].at, middle);
    if (cluster->points[i].gap > level || vec_dot(spoke, spoke) <= 1.01F * most) continue;
    most = vec_dot(spoke, spoke);
    best = i;
  }
  return best;
}

// Returns how many it picked. Near ties go to the earlier point, so that the choice is stable between steps.
static int pick_points(const Cluster *cluster, float resolution, int picked[4]) {
  const ClusterPoint *points = cluster->points;
  float weights[MAX_CLUSTER_POINTS], lowest = lowest_gap(cluster), score = 0, length = 0;
  picked[0] = first_corner(cluster, lowest + 0.1F * resolution);
  for (int i = 0; i < cluster->count; i++) {
    weights[i] = 1 / (points[i].gap - lowest + 2 * resolution);
    float distance = vec_length(vec_flatten(vec_sub(points[i].at, points[picked[0]].at), cluster->normal));
    if (distance <= 2 * resolution || distance * weights[i] <= 1.005F * score) continue;
    score = distance * weights[i];
    length = distance;
    picked[1] = i;
  }
  int count = 1 + (length > 0);
  while (count > 1 && count < 4) {
    int best = -1, edge = 0;
    score = 0;
    for (int i = 0; i < count; i++) {
      int found = widest(cluster, weights, points[picked[(i + 1) % count]].at, points[picked[i]].at,
                         LEAST_WIDTH * length * length, &score);
      edge = found < 0 ? edge : i;
      best = found < 0 ? best : found;
    }
    if (best < 0) break;
    for (int i = count++; i > edge + 1; i--) picked[i] = picked[i - 1];
    picked[edge + 1] = best;
  }
  return count;
}

void cluster_reduce(Cluster *cluster, float resolution) {
  if (cluster->count < 2) return;
  int picked[4] = {0}, count = pick_points(cluster, resolution, picked);
  // The solver wants the deepest side first.
  bool backwards = count > 2 && cluster->points[picked[count - 1]].gap < cluster->points[picked[1]].gap;
  ClusterPoint kept[4];
  for (int i = 0; i < count; i++) kept[i] = cluster->points[picked[backwards && i > 0 ? count - i : i]];
  memcpy(cluster->points, kept, (size_t)count * sizeof *kept);
  cluster->count = count;
}

int cluster_outlier(const Cluster *cluster, float resolution) {
  if (cluster->count < 4) return -1;
  const ClusterPoint *points = cluster->points;
  float areas[4], warp = 0;
  int highest = 1;
  bool is_convex = true;
  for (int i = 0; i < 4; i++) {
    Vec corner = points[(i + 2) % 4].at;
    areas[i] = vec_dot(cluster->normal,
                       vec_cross(vec_sub(points[(i + 3) % 4].at, corner), vec_sub(points[(i + 1) % 4].at, corner)));
    is_convex &= areas[i] * areas[0] > 0;
    warp += (i & 1 ? -areas[i] : areas[i]) * points[i].gap;
    highest = i > 0 && points[i].gap > points[highest].gap ? i : highest;
  }
  return is_convex && fabsf(warp) <= 0.2F * resolution * fabsf(areas[0] + areas[2]) ? -1 : highest;
}
