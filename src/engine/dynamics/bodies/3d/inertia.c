#include "engine/dynamics/bodies/3d/inertia.h"

#include "engine/math/3d/gyroscopic.h"

// As fractions of the largest principal moment. Below the first, a moment is rounding error. One below the second is
// raised to it, or the inverse tensor would have no digits left for the other two axes.
#define NO_MOMENT 1e-6
#define LEAST_MOMENT 1e-4

#define SLENDER_MOMENT 0.08F // of the largest
#define MIN_AXIAL_TURN 0.2F  // radians about a slender body's length
#define CORNER_SHARE 0.5F    // of its thickness

enum { JACOBI_SWEEPS = 6 };

static Inertia inertia_about(Vec axis, float moment) {
  return inertia_scale(
      (Inertia){axis.x * axis.x, axis.y * axis.y, axis.z * axis.z, axis.x * axis.y, axis.x * axis.z, axis.y * axis.z},
      moment);
}

static void mix_pair(double *first, double *second, double cosine, double sine) {
  double was = *first;
  *first = cosine * was - sine * *second;
  *second = sine * was + cosine * *second;
}

// Jacobi's method: each rotation in one plane zeroes that plane's product of inertia.
static void find_principal_axes(double tensor[3][3], double axes[3][3]) {
  for (int turn = 0; turn < 3 * JACOBI_SWEEPS; turn++) {
    int p = turn % 3, q = (turn + 1) % 3;
    if (fabs(tensor[p][q]) <= 1e-12 * (tensor[p][p] + tensor[q][q])) continue;
    double ratio = (tensor[q][q] - tensor[p][p]) / (2 * tensor[p][q]);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    for (int k = 0; k < 3; k++) mix_pair(&tensor[k][p], &tensor[k][q], cosine, sine);
    for (int k = 0; k < 3; k++) mix_pair(&tensor[p][k], &tensor[q][k], cosine, sine);
    for (int k = 0; k < 3; k++) mix_pair(&axes[p][k], &axes[q][k], cosine, sine);
  }
}

// The rotation that takes the world's axes to these, which are right-handed (Shepperd's method).
static Rot rotation_of_axes(double axes[3][3]) {
  double trace = axes[0][0] + axes[1][1] + axes[2][2], q[4];
  int i = axes[1][1] > axes[0][0] ? 1 : 0;
  i = axes[2][2] > axes[i][i] ? 2 : i;
  int j = (i + 1) % 3, k = (i + 2) % 3;
  if (trace > axes[i][i]) {
    for (int n = 0; n < 3; n++) q[n] = axes[(n + 1) % 3][(n + 2) % 3] - axes[(n + 2) % 3][(n + 1) % 3];
    q[3] = 1 + trace;
  } else {
    q[i] = 1 + 2 * axes[i][i] - trace;
    q[j] = axes[i][j] + axes[j][i];
    q[k] = axes[i][k] + axes[k][i];
    q[3] = axes[j][k] - axes[k][j];
  }
  return angle_wrap((Rot){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
}

void state_set_inertia(BodyState *state, Inertia given) {
  double tensor[3][3] = {
      {given.xx, given.xy, given.xz}, {given.xy, given.yy, given.yz}, {given.xz, given.yz, given.zz}};
  double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  find_principal_axes(tensor, axes);
  Vec moments = vec_xyz((float)tensor[0][0], (float)tensor[1][1], (float)tensor[2][2]);
  float largest = vec_largest(moments);
  state->inverse_inertia = state->turned_inverse = INERTIA_ZERO;
  state->moments = vec_all(0);
  state->principal_axes = ANGLE_ZERO;
  state->is_uneven = 0;
  if (!(largest > FLT_MIN && largest < FLT_MAX)) return;
  if (vec_smallest(moments) >= (1 - 1e-5F) * largest) {
    state->inverse_inertia = state->turned_inverse = (Inertia){1 / largest, 1 / largest, 1 / largest, 0, 0, 0};
    return;
  }
  state->is_uneven = 1;
  state->principal_axes = rotation_of_axes(axes);
  for (int i = 0; i < 3; i++) {
    if (moments.raw[i] < NO_MOMENT * largest) continue;
    float moment = max_of(moments.raw[i], (float)LEAST_MOMENT * largest);
    Vec axis = vec_xyz((float)axes[i][0], (float)axes[i][1], (float)axes[i][2]);
    state->moments.raw[i] = moment / largest;
    state->inverse_inertia = inertia_add(state->inverse_inertia, inertia_about(axis, inverse_or_zero(moment)));
  }
}

void state_spin_freely(const BodyState *state, float span, Angle *angle, Spin *spin) {
  if (!state->is_uneven) {
    *angle = angle_turned(*angle, vec_scale(*spin, span));
    return;
  }
  Rot axes = angle_product(*angle, state->principal_axes);
  Quads turn = {0, 0, 0, 1};
  Vecs after = tumble((Quads){axes.x, axes.y, axes.z, axes.w}, vecs_at(state->moments.raw), every_lane(), span,
                      vecs_at(spin->raw), &turn);
  *angle = angle_compose((Rot){turn.x, turn.y, turn.z, turn.w}, *angle);
  *spin = vec_xyz(after.x, after.y, after.z);
}

// A slender body's long axis precesses about its angular momentum, whatever its spin about that axis. Leaving that spin
// out misplaces its corners by a fraction of its thickness, and leaving it in misplaces its ends.
Spin state_turn_ahead(const BodyState *state, float span) {
  Spin turn = vec_scale(state->velocity.angular, span);
  float least = vec_smallest(state->moments);
  if (!state->is_uneven || least > SLENDER_MOMENT || vec_length(turn) < MIN_AXIAL_TURN) return turn;
  Rot axes = angle_product(state->angle, state->principal_axes);
  Vec own = rot_undo(axes, turn), swing = vec_mul(state->moments, own);
  float axial_turn = vec_distance(own, swing);
  bool ends_drift =
      axial_turn > MIN_AXIAL_TURN && vec_length(swing) * min_of(axial_turn, 2) > CORNER_SHARE * sqrtf(least);
  return ends_drift ? rot_apply(axes, swing) : turn;
}
