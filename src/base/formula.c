#include "base/formula_ops.h"

double formula_apply(Op op, double a, double b, double c) {
  return op == OP_POW ? fixed_power(a, b) : operate(op, a, b, c);
}
