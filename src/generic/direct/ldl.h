// Assembles, factors and solves a System. system.h includes it once for each precision, having defined:
//   Real              Lanes or Wides
//   OF_REAL(name)     the name in that precision
//   LEAST_COMPLIANCE  of a row's diagonal, so that redundant rows never give a pivot of zero

#define Reals OF_REAL(Reals)
#define real OF_REAL(of_floats)
#define floats OF_REAL(to_floats)
#define add OF_REAL(add)
#define sub OF_REAL(sub)
#define mul OF_REAL(mul)
#define ZERO real(splat(0))

typedef struct {
  Real *unknowns;        // by row. Between calls they are zero
  Real (*impulses)[DOF]; // by link, and zero too. The large impulses at a light link's two ends nearly cancel
  Real *diagonals, *inverse_pivots; // by row
  Real *couplings, *factors;        // by entry: of J M^-1 J^T, and of L
} Reals;

static size_t OF_REAL(size)(const Pattern *pattern) {
  return sizeof(Real) * (size_t)(3 * pattern->row_count + DOF * pattern->link_count + 2 * pattern->entry_count);
}

LANES_INLINE Reals OF_REAL(reals)(const System *system) {
  const Pattern *pattern = system->pattern;
  Reals at = {.unknowns = system->reals};
  at.impulses = (Real(*)[DOF])(at.unknowns + pattern->row_count);
  at.diagonals = (Real *)(at.impulses + pattern->link_count);
  at.inverse_pivots = at.diagonals + pattern->row_count;
  at.couplings = at.inverse_pivots + pattern->row_count;
  at.factors = at.couplings + pattern->entry_count;
  return at;
}

static void OF_REAL(clear)(const System *system) {
  Reals at = OF_REAL(reals)(system);
  for (Real *value = at.unknowns; value < at.diagonals; value++) *value = ZERO;
}

// The product of one end of a row's Jacobian with a change of velocity.
LANES_INLINE Real OF_REAL(rate)(int axis, const Jacobians *jacobian, int end, const Real change[DOF]) {
  Real sum = mul(change[DIM], real(jacobian->angular[end][0]));
  FOR_SPINS(i) sum = i ? add(sum, mul(change[DIM + i], real(jacobian->angular[end][i]))) : sum;
  if (axis == NO_AXIS) return sum;
  if (axis != ANY_AXIS) return add(sum, change[axis]);
  FOR_AXES(i) sum = add(sum, mul(change[i], real(jacobian->linear[i])));
  return sum;
}

// M^-1 J^T for one end of a row.
LANES_INLINE void OF_REAL(response)(const Link *link, const Jacobians *jacobian, int end, Real response[DOF]) {
  FOR_AXES(i) response[i] = mul(real(link->inverse_mass), real(jacobian->linear[i]));
  FOR_SPINS(i) {
    Real sum = mul(real(link->inverse_inertia[i][0]), real(jacobian->angular[end][0]));
    FOR_SPINS(j) sum = j ? add(sum, mul(real(link->inverse_inertia[i][j]), real(jacobian->angular[end][j]))) : sum;
    response[DIM + i] = mul(sum, real(link->spin_scale));
  }
}

static void OF_REAL(assemble)(const System *system) {
  const Pattern pattern = *system->pattern;
  Reals at = OF_REAL(reals)(system);
  Row *rows = system->rows;
  for (int32_t k = 0; k < pattern.row_count; k++) {
    const PatternRow shape = pattern.rows[k];
    const Jacobians *jacobian = &rows[k].coordinate.jacobian;
    Real response[2][DOF], diagonal = ZERO;
    FOR_ENDS(end) {
      OF_REAL(response)(&system->links[shape.ends[end]], jacobian, end, response[end]);
      diagonal = add(diagonal, OF_REAL(rate)(shape.axis, jacobian, end, response[end]));
    }
    at.diagonals[k] = diagonal;
    rows[k].yield = floats(diagonal);
    for (int32_t e = shape.first_entry; e < shape.first_entry + shape.entry_count; e++) {
      int32_t j = pattern.entries[e].column;
      Real coupling = ZERO;
      FOR_EACH_BIT(pair, pattern.entries[e].shared) {
        Real sum = OF_REAL(rate)(pattern.rows[j].axis, &rows[j].coordinate.jacobian, pair & 1, response[pair >> 1]);
        coupling = pair >> 1 == (pair & 1) ? add(coupling, sum) : sub(coupling, sum);
      }
      at.couplings[e] = coupling;
    }
  }
}

// An inactive row gets an inverse pivot of zero, which takes it out of the system. The unknowns serve as the dense row
// that is being eliminated.
static void OF_REAL(factor)(const System *system, bool is_whole) {
  const Pattern pattern = *system->pattern;
  const PatternEntry *places = pattern.entries;
  Row *rows = system->rows;
  Reals at = OF_REAL(reals)(system);
  for (int32_t k = 0; k < pattern.row_count; k++) {
    int32_t begin = pattern.rows[k].first_entry, end = begin + pattern.rows[k].entry_count;
    for (int32_t e = begin; e < end && !is_whole; e++) rows[k].is_switched |= rows[places[e].column].is_switched;
    if (!is_whole && !rows[k].is_switched) continue;
    Real pivot = add(at.diagonals[k], real(rows[k].compliance + (LEAST_COMPLIANCE * rows[k].yield + FLT_MIN)));
    for (int32_t e = begin; e < end; e++) {
      int32_t j = places[e].column;
      Real value = at.couplings[e];
      for (int32_t f = pattern.rows[j].first_entry, last = f + pattern.rows[j].entry_count; f < last; f++)
        value = sub(value, mul(at.factors[f], at.unknowns[places[f].column]));
      at.unknowns[j] = value;
      Real factor = at.factors[e] = mul(value, at.inverse_pivots[j]);
      pivot = sub(pivot, mul(value, factor));
    }
    for (int32_t e = begin; e < end; e++) at.unknowns[places[e].column] = ZERO;
    at.inverse_pivots[k] = OF_REAL(div)(real(only(rows[k].is_active, splat(1))), pivot);
  }
}

// Adds J^T times a row's impulse to its links' sums.
LANES_INLINE void OF_REAL(give)(const PatternRow *shape, const Jacobians *jacobian, Real impulse, const Reals *at) {
  Real *base = at->impulses[shape->ends[0]], *tip = at->impulses[shape->ends[1]];
  int axis = shape->axis;
  if (axis == ANY_AXIS) {
    FOR_AXES(i) {
      Real linear = mul(impulse, real(jacobian->linear[i]));
      base[i] = sub(base[i], linear);
      tip[i] = add(tip[i], linear);
    }
  } else if (axis != NO_AXIS) {
    base[axis] = sub(base[axis], impulse);
    tip[axis] = add(tip[axis], impulse);
  }
  FOR_SPINS(i) {
    base[DIM + i] = sub(base[DIM + i], mul(impulse, real(jacobian->angular[0][i])));
    tip[DIM + i] = add(tip[DIM + i], mul(impulse, real(jacobian->angular[1][i])));
  }
}

// Adds a link's sum to its velocity, and clears it.
LANES_INLINE void OF_REAL(take)(Link *link, Real impulse[DOF]) {
  FOR_AXES(i) link->velocity.linear[i] += link->inverse_mass * floats(impulse[i]);
  FOR_SPINS(i) {
    Real sum = mul(real(link->inverse_inertia[i][0]), impulse[DIM]);
    FOR_SPINS(j) sum = j ? add(sum, mul(real(link->inverse_inertia[i][j]), impulse[DIM + j])) : sum;
    link->velocity.angular[i] += link->spin_scale * floats(sum);
  }
  UNROLLED for (int i = 0; i < DOF; i++) impulse[i] = ZERO;
}

static void OF_REAL(set_impulse)(const System *system, int32_t k, Lanes impulse) {
  const PatternRow *shape = &system->pattern->rows[k];
  Row *row = &system->rows[k];
  Reals at = OF_REAL(reals)(system);
  OF_REAL(give)(shape, &row->coordinate.jacobian, sub(real(impulse), real(row->impulse)), &at);
  row->impulse = impulse;
  FOR_ENDS(end) {
    int32_t link = shape->ends[end];
    if (link < system->pattern->dynamic_count) OF_REAL(take)(&system->links[link], at.impulses[link]);
  }
}

static void OF_REAL(warm_start)(const System *system) {
  const Pattern *pattern = system->pattern;
  Reals at = OF_REAL(reals)(system);
  for (int32_t k = 0; k < pattern->row_count; k++)
    OF_REAL(give)(&pattern->rows[k], &system->rows[k].coordinate.jacobian, real(system->rows[k].impulse), &at);
  for (int32_t i = 0; i < pattern->dynamic_count; i++) OF_REAL(take)(&system->links[i], at.impulses[i]);
}

static void OF_REAL(solve)(const System *shared, Mask lanes) {
  const Pattern pattern = *shared->pattern;
  const System system = {&pattern, shared->links, shared->rows, shared->reals};
  const PatternEntry *places = pattern.entries;
  Row *rows = system.rows;
  Reals at = OF_REAL(reals)(&system);
  for (int32_t k = 0; k < pattern.row_count; k++) {
    Real value = real(only(lanes & rows[k].is_active, -row_excess(&system, k)));
    for (int32_t e = pattern.rows[k].first_entry, end = e + pattern.rows[k].entry_count; e < end; e++)
      value = sub(value, mul(at.factors[e], at.unknowns[places[e].column]));
    at.unknowns[k] = value;
  }
  for (int32_t k = 0; k < pattern.row_count; k++) at.unknowns[k] = mul(at.unknowns[k], at.inverse_pivots[k]);
  for (int32_t k = pattern.row_count - 1; k >= 0; k--) {
    Real value = at.unknowns[k];
    for (int32_t e = pattern.rows[k].first_entry, end = e + pattern.rows[k].entry_count; e < end; e++)
      at.unknowns[places[e].column] = sub(at.unknowns[places[e].column], mul(at.factors[e], value));
    OF_REAL(give)(&pattern.rows[k], &rows[k].coordinate.jacobian, value, &at);
    rows[k].impulse += floats(value);
    at.unknowns[k] = ZERO;
  }
  for (int32_t i = 0; i < pattern.dynamic_count; i++) OF_REAL(take)(&system.links[i], at.impulses[i]);
}

#undef Reals
#undef real
#undef floats
#undef add
#undef sub
#undef mul
#undef ZERO
#undef Real
#undef OF_REAL
#undef LEAST_COMPLIANCE
