// The broad phase's dynamic AABB tree: an R-tree with wide nodes.
#include "engine/collision/tree/tree.h"

#include "engine/collision/mesh/mesh_tree.h"

enum {
  FEWEST_CHILDREN = 4, // a leaf with fewer is dissolved
  BUILT_CHILDREN = 12, // a fresh node leaves room to grow
  CAST_STACK = 512,
  REBUILD_FROM = 64,
  CHURN_PER_ITEM = 4,
};

static Box child_box(const TreeNode *node, int index) {
  Box box;
#pragma GCC unroll 3
  for (int axis = 0; axis < DIM; axis++) {
    box.min.raw[axis] = node->min[axis][index];
    box.max.raw[axis] = node->max[axis][index];
  }
  return box;
}

static void set_child_box(TreeNode *node, int index, Box box) {
#pragma GCC unroll 3
  for (int axis = 0; axis < DIM; axis++) {
    node->min[axis][index] = box.min.raw[axis];
    node->max[axis][index] = box.max.raw[axis];
  }
}

// Unused places hold an empty box, so all are read.
static inline Box node_bounds(const TreeNode *node) {
  Box bounds;
#pragma GCC unroll 3
  for (int axis = 0; axis < DIM; axis++) {
    const Quad *min = (const Quad *)node->min[axis], *max = (const Quad *)node->max[axis];
    bounds.min.raw[axis] = -quad_largest(-quad_min(quad_min(min[0], min[1]), quad_min(min[2], min[3])));
    bounds.max.raw[axis] = quad_largest(quad_max(quad_max(max[0], max[1]), quad_max(max[2], max[3])));
  }
  return bounds;
}

static TreeItem child_item(const TreeNode *node, int index) {
  Box box = child_box(node, index);
  return (TreeItem){box_middle(box), node->children[index], box};
}

static TreeNode *node_at(const Tree *tree, int32_t place) { return &tree->nodes.at[place / TREE_WIDTH]; }

// Above the root is the focus, which is never summarised.
static void expire_summaries(Tree *tree, TreeNode *node) {
  for (; node->is_summarised; node = node_at(tree, node->place)) node->is_summarised = false;
}

void tree_expire_summaries(Tree *tree, Id item) {
  if (tree_has(tree, item)) expire_summaries(tree, node_at(tree, tree->places.at[item]));
}

static void set_child(Tree *tree, Id id, int index, Id child, Box box) {
  TreeNode *node = &tree->nodes.at[id];
  expire_summaries(tree, node);
  node->children[index] = child;
  set_child_box(node, index, box);
  *(node->is_leaf ? &tree->places.at[child] : &tree->nodes.at[child].place) = id * TREE_WIDTH + index;
}

static void append_child(Tree *tree, Id id, Id child, Box box) {
  set_child(tree, id, tree->nodes.at[id].count++, child, box);
}

static void empty_node(TreeNode *node) {
  node->count = 0;
  for (int index = 0; index < TREE_WIDTH; index++) set_child_box(node, index, NO_BOX);
}

static Id new_node(TreeScratch *scratch, Tree *tree, bool is_leaf) {
  if (tree->nodes.count == 0) pool_take(scratch->memory, tree->nodes);
  Id id = pool_take(scratch->memory, tree->nodes);
  empty_node(&tree->nodes.at[id]);
  tree->nodes.at[id].is_leaf = is_leaf;
  return id;
}

// Makes each ancestor's box exact again, stopping at the first that is.
static void refit(Tree *tree, const TreeNode *node) {
  while (node->place) {
    TreeNode *parent = node_at(tree, node->place);
    Box bounds = node_bounds(node), before = child_box(parent, node->place % TREE_WIDTH);
    if (box_holds(before, bounds) && box_holds(bounds, before)) return;
    set_child_box(parent, node->place % TREE_WIDTH, bounds);
    node = parent;
  }
}

static void enlarge(Tree *tree, const TreeNode *node, Box box) {
  while (node->place) {
    TreeNode *parent = node_at(tree, node->place);
    Box before = child_box(parent, node->place % TREE_WIDTH);
    if (box_holds(before, box)) return;
    set_child_box(parent, node->place % TREE_WIDTH, box_union(before, box));
    node = parent;
  }
}

static int widest_axis(const TreeItem *items, int32_t count) {
  Box spread = box_at(items[0].middle);
  for (int32_t i = 1; i < count; i++) spread = box_union(spread, box_at(items[i].middle));
  return vec_largest_axis(box_size(spread));
}

static void swap_items(TreeItem *a, TreeItem *b) {
  TreeItem held = *a;
  *a = *b;
  *b = held;
}

// Moves the `low` items that lie first along the widest axis to the front (Hoare's selection).
static void divide(TreeItem *items, int32_t count, int32_t low) {
  int axis = widest_axis(items, count);
  for (int32_t first = 0, last = count - 1; first < last;) {
    float a = items[first].middle.raw[axis], b = items[low].middle.raw[axis], c = items[last].middle.raw[axis];
    float pivot = max_of(min_of(a, b), min_of(max_of(a, b), c));
    int32_t i = first, j = last;
    while (i <= j) {
      while (items[i].middle.raw[axis] < pivot) i++;
      while (pivot < items[j].middle.raw[axis]) j--;
      if (i <= j) swap_items(&items[i++], &items[j--]);
    }
    if (j < low) first = i;
    if (low < i) last = j;
  }
}

static void add_child(TreeScratch *scratch, Tree *tree, Id id, Id child, Box box) {
  while (tree->nodes.at[id].count == TREE_WIDTH) {
    Id sibling = new_node(scratch, tree, tree->nodes.at[id].is_leaf);
    if (id == tree->root) {
      tree->root = new_node(scratch, tree, false);
      append_child(tree, tree->root, id, NO_BOX);
    }
    TreeNode *node = &tree->nodes.at[id];
    TreeItem items[TREE_WIDTH + 1];
    for (int index = 0; index < TREE_WIDTH; index++) items[index] = child_item(node, index);
    items[TREE_WIDTH] = (TreeItem){box_middle(box), child, box};
    divide(items, TREE_WIDTH + 1, TREE_WIDTH / 2);
    empty_node(node);
    for (int i = 0; i <= TREE_WIDTH; i++)
      append_child(tree, i < TREE_WIDTH / 2 ? id : sibling, items[i].id, items[i].box);
    refit(tree, node);
    id = node->place / TREE_WIDTH;
    child = sibling;
    box = node_bounds(&tree->nodes.at[sibling]);
  }
  append_child(tree, id, child, box);
  enlarge(tree, &tree->nodes.at[id], box);
}

static void insert(TreeScratch *scratch, Tree *tree, Id item, Box box) {
  if (!tree->root) tree->root = new_node(scratch, tree, true);
  tree->churn++;
  add_child(scratch, tree, scratch->kernels->choose(tree->nodes.at, tree->root, box), item, box);
}

// Nodes that this empties go too. Returns the lowest that stays, or 0.
static Id remove_child(TreeScratch *scratch, Tree *tree, int32_t place) {
  for (;;) {
    Id id = place / TREE_WIDTH;
    TreeNode *node = &tree->nodes.at[id];
    expire_summaries(tree, node);
    int last = --node->count;
    if (place % TREE_WIDTH != last)
      set_child(tree, id, place % TREE_WIDTH, node->children[last], child_box(node, last));
    set_child_box(node, last, NO_BOX);
    if (last > 0) {
      refit(tree, node);
      return id;
    }
    place = node->place;
    pool_give(scratch->memory, tree->nodes, id);
    if (!place) return tree->root = 0;
  }
}

static void take_out(TreeScratch *scratch, Tree *tree, Id item) {
  Id id = remove_child(scratch, tree, tree->places.at[item]);
  tree->places.at[item] = 0;
  if (!id || id == tree->root || !tree->nodes.at[id].is_leaf || tree->nodes.at[id].count >= FEWEST_CHILDREN) return;
  TreeNode leaf = tree->nodes.at[id];
  pool_give(scratch->memory, tree->nodes, id);
  remove_child(scratch, tree, leaf.place);
  for (int index = 0; index < leaf.count; index++) insert(scratch, tree, leaf.children[index], child_box(&leaf, index));
}

static void cover_item(TreeScratch *scratch, Tree *tree, Id item) {
  while (tree->places.count <= item) array_push(scratch->memory, tree->places, 0);
}

// Gives an item its new box and returns its leaf, unless its centre has left that leaf's box.
static TreeNode *move_within_leaf(Tree *tree, Id item, Box box) {
  if (!tree_has(tree, item)) return NULL;
  int32_t place = tree->places.at[item];
  TreeNode *leaf = node_at(tree, place);
  if (leaf->place &&
      !box_holds(child_box(node_at(tree, leaf->place), leaf->place % TREE_WIDTH), box_at(box_middle(box))))
    return NULL;
  set_child_box(leaf, place % TREE_WIDTH, box);
  return leaf;
}

// Whether this call is the one that listed it.
static bool list_node(TreeNode *node) {
  return !__atomic_load_n(&node->is_listed, __ATOMIC_RELAXED) &&
         !__atomic_exchange_n(&node->is_listed, true, __ATOMIC_RELAXED);
}

bool tree_move(Tree *tree, Id item, Box box, Id *to_refit) {
  TreeNode *leaf = move_within_leaf(tree, item, box);
  *to_refit = leaf && list_node(leaf) ? (Id)(leaf - tree->nodes.at) : 0;
  return leaf;
}

Id tree_refit_leaf(Tree *tree, Id id) {
  TreeNode *leaf = &tree->nodes.at[id];
  leaf->is_listed = leaf->is_summarised = false;
  if (!leaf->place) return 0;
  TreeNode *parent = node_at(tree, leaf->place);
  set_child_box(parent, leaf->place % TREE_WIDTH, node_bounds(leaf));
  return list_node(parent) ? leaf->place / TREE_WIDTH : 0;
}

void tree_refit_above(Tree *tree, Id id) {
  TreeNode *node = &tree->nodes.at[id];
  node->is_listed = false;
  expire_summaries(tree, node);
  refit(tree, node);
}

static void insert_afresh(TreeScratch *scratch, Tree *tree, Id item, Box box) {
  tree_remove(scratch, tree, item);
  cover_item(scratch, tree, item);
  tree->count++;
  insert(scratch, tree, item, box);
}

void tree_place(TreeScratch *scratch, Tree *tree, Id item, Box box) {
  tree->is_focused = false;
  TreeNode *leaf = move_within_leaf(tree, item, box);
  if (leaf) {
    expire_summaries(tree, leaf);
    refit(tree, leaf);
  } else {
    insert_afresh(scratch, tree, item, box);
  }
}

void tree_place_all(TreeScratch *scratch, Tree *tree) {
  tree->is_focused = false;
  int32_t newcomers = 0;
  FOR_ITEMS(item, scratch->items) newcomers += !tree_has(tree, item->id);
  if (newcomers > tree->count / 2 + REBUILD_FROM || tree->churn > CHURN_PER_ITEM * tree->count + REBUILD_FROM) {
    FOR_ITEMS(item, scratch->items) tree_remove(scratch, tree, item->id);
    tree_rebuild(scratch, tree);
  }
  FOR_ITEMS(item, scratch->items) insert_afresh(scratch, tree, item->id, item->box);
  scratch->items.count = 0;
}

void tree_remove(TreeScratch *scratch, Tree *tree, Id item) {
  if (!tree_has(tree, item)) return;
  tree->is_focused = false;
  tree->count--;
  take_out(scratch, tree, item);
}

static Id build_node(TreeScratch *scratch, Tree *tree, TreeItem *items, int32_t count, int64_t capacity);

// Halves the items until each share makes one child.
static void build_children(TreeScratch *scratch, Tree *tree, Id parent, TreeItem *items, int32_t count, int shares,
                           int64_t capacity) {
  if (shares == 1) {
    Id child = build_node(scratch, tree, items, count, capacity);
    append_child(tree, parent, child, node_bounds(&tree->nodes.at[child]));
    return;
  }
  int32_t low = (int32_t)((int64_t)count * (shares / 2) / shares);
  divide(items, count, low);
  build_children(scratch, tree, parent, items, low, shares / 2, capacity);
  build_children(scratch, tree, parent, items + low, count - low, shares - shares / 2, capacity);
}

static Id build_node(TreeScratch *scratch, Tree *tree, TreeItem *items, int32_t count, int64_t capacity) {
  Id id = new_node(scratch, tree, capacity == BUILT_CHILDREN);
  if (capacity == BUILT_CHILDREN) {
    for (int32_t i = 0; i < count; i++) append_child(tree, id, items[i].id, items[i].box);
  } else {
    capacity /= BUILT_CHILDREN;
    build_children(scratch, tree, id, items, count, (int)((count + capacity - 1) / capacity), capacity);
  }
  return id;
}

static void list_items(TreeScratch *scratch, const Tree *tree, Id id) {
  const TreeNode *node = &tree->nodes.at[id];
  for (int index = 0; index < node->count; index++) {
    if (node->is_leaf) array_push(scratch->memory, scratch->items, child_item(node, index));
    else list_items(scratch, tree, node->children[index]);
  }
}

void tree_rebuild(TreeScratch *scratch, Tree *tree) {
  tree->is_focused = false;
  for (int32_t i = 0; i < scratch->items.count; i++) cover_item(scratch, tree, scratch->items.at[i].id);
  if (tree->root) list_items(scratch, tree, tree->root);
  tree->count = scratch->items.count;
  tree->nodes.count = tree->nodes.free.count = tree->churn = 0;
  int64_t capacity = BUILT_CHILDREN;
  while (capacity < tree->count) capacity *= BUILT_CHILDREN;
  tree->root = tree->count ? build_node(scratch, tree, scratch->items.at, tree->count, capacity) : 0;
  scratch->items.count = 0;
}

// A focus is made a little wide, so that it serves for the next steps too.
static float margin_of(Box box) { return vec_largest(box_size(box)) / 16; }

void tree_focus(Tree *tree, Box box) {
  if (!tree->root ||
      (tree->is_focused && box_holds(tree->focus, box) && box_holds(box_grown(box, 4 * margin_of(box)), tree->focus)))
    return;
  tree->is_focused = true;
  tree->focus = box = box_grown(box, margin_of(box));
  TreeNode *focus = &tree->nodes.at[TREE_FOCUS];
  TreeItem items[2 * TREE_WIDTH] = {{.id = tree->root, .box = box}};
  int count = 1;
  // Each node is replaced by its children that overlap, for as long as they all fit.
  for (int i = 0; i < count;) {
    const TreeNode *node = &tree->nodes.at[items[i].id];
    int end = count;
    for (int child = 0; child < node->count && !node->is_leaf; child++) {
      if (box_overlaps(box, child_box(node, child))) items[end++] = child_item(node, child);
    }
    if (node->is_leaf || end - 1 > TREE_WIDTH) {
      i++;
    } else {
      count = end - 1;
      items[i] = items[count];
    }
  }
  empty_node(focus);
  for (; focus->count < count; focus->count++) {
    focus->children[focus->count] = items[focus->count].id;
    set_child_box(focus, focus->count, items[focus->count].box);
  }
}

bool tree_collect(const TreeScratch *scratch, const Tree *tree, Box box, Ids *found) {
  while (tree->root) {
    int32_t room = found->capacity - found->count;
    int32_t count = scratch->kernels->collect(tree->nodes.at, tree_top(tree, box), box,
                                              room ? found->at + found->count : NULL, room);
    if (count == 0 || count + TREE_WIDTH <= room) {
      found->count += count;
      break;
    }
    if (!memory_try_grow(scratch->memory, &found->raw, sizeof(Id), (int64_t)found->count + count + TREE_WIDTH))
      return false;
  }
  return true;
}

uint32_t tree_overlapping_children(const TreeNode *node, Box box) {
  uint32_t bits = 0;
  for (int first = 0; first < node->count; first += 4) {
    QuadMask overlaps = {-1, -1, -1, -1};
    for (int axis = 0; axis < DIM; axis++) {
      overlaps &= (*(const Quad *)&node->min[axis][first] <= box.max.raw[axis]) &
                  (*(const Quad *)&node->max[axis][first] >= box.min.raw[axis]);
    }
    bits |= (uint32_t)quad_bits(overlaps) << first;
  }
  return bits;
}

typedef struct {
  Id id; // negated for an item
  float fraction;
} Reached;

float tree_cast(const TreeScratch *scratch, const Tree *tree, Box box, Vec delta, float limit, CastVisitor *visit,
                void *context) {
  TreeRay ray = {box_middle(box), vec_scale(box_size(box), 0.5F), delta};
  for (int axis = 0; axis < DIM; axis++)
    ray.inverse.raw[axis] = fabsf(delta.raw[axis]) > 1e-20F ? 1 / delta.raw[axis] : 1e20F;
  Reached stack[CAST_STACK];
  stack[0] = (Reached){tree->root, 0};
  for (int depth = tree->root != 0; depth > 0;) {
    Reached top = stack[--depth];
    if (top.fraction * 0.99999F > limit) continue;
    if (top.id < 0) {
      limit = visit(context, -top.id, limit);
      continue;
    }
    const TreeNode *node = &tree->nodes.at[top.id];
    float fractions[TREE_WIDTH];
    int floor = depth;
    FOR_EACH_BIT(child, scratch->kernels->raycast(node, &ray, limit, fractions)) {
      int at = depth++;
      for (; at > floor && stack[at - 1].fraction < fractions[child]; at--) stack[at] = stack[at - 1];
      stack[at] = (Reached){node->is_leaf ? -node->children[child] : node->children[child], fractions[child]};
    }
  }
  return limit;
}
