// A balanced tree of boxes with wide nodes (an R-tree), kept tight by reinserting items that have left their leaves.
#pragma once

#include "engine/collision/tree/tree_node.h"

typedef struct {
  POOL(TreeNode) nodes;
  Ids places; // by item: its leaf's id times TREE_WIDTH, plus its index; 0 if absent
  Id root;
  int32_t count;
  int32_t churn;   // insertions since it was last built whole
  bool is_focused; // until it next changes
  Box focus;
} Tree;

typedef struct {
  Vec middle;
  Id id;
  Box box;
} TreeItem;

// Scratch space and kernels for working on trees.
typedef struct {
  Memory *memory;
  const TreeKernels *kernels;
  ARRAY(TreeItem) items;
} TreeScratch;

static inline bool tree_has(const Tree *tree, Id item) { return item < tree->places.count && tree->places.at[item]; }

static inline void tree_prefetch(const Tree *tree, Id item) {
  if (tree_has(tree, item)) prefetch(&tree->nodes.at[tree->places.at[item] / TREE_WIDTH], sizeof(TreeNode));
}

// Adds the item, or gives it a new box.
INTERNAL void tree_place(TreeScratch *tree_scratch, Tree *tree, Id item, Box box);
// Many items move in four passes. The first two are safe on any worker, and each gives a node for the next, or 0.
// This gives an item its new box, or returns false and leaves it for the last pass.
INTERNAL bool tree_move(Tree *tree, Id item, Box box, Id *to_refit);
INTERNAL Id tree_refit_leaf(Tree *tree, Id leaf);
INTERNAL void tree_refit_above(Tree *tree, Id node);
// Inserts the scratch's items, by whichever way is quickest, and empties them.
INTERNAL void tree_place_all(TreeScratch *tree_scratch, Tree *tree);
INTERNAL void tree_remove(TreeScratch *tree_scratch, Tree *tree, Id item);
// For a change to an item that leaves its box as it is.
INTERNAL void tree_expire_summaries(Tree *tree, Id item);
// Builds the tree afresh from what it holds and the scratch's items, which is quicker than adding many.
INTERNAL void tree_rebuild(TreeScratch *tree_scratch, Tree *tree);

// Appends the items whose boxes overlap `box`. Returns false if memory ran out. Safe on any thread
// once `found` has grown.
INTERNAL bool tree_collect(const TreeScratch *tree_scratch, const Tree *tree, Box box, Ids *found);

// As bits.
INTERNAL uint32_t tree_overlapping_children(const TreeNode *node, Box box);

// With more searches than FOCUS_UP_TO, the tree's depth is mostly their own, and finding their bounds does not pay.
// Nor does it for a tree with fewer items than FOCUS_FROM.
enum { TREE_FOCUS = 0, FOCUS_UP_TO = 512, FOCUS_FROM = 1024 };

// For many searches within `box`. It makes a spare node of the lowest nodes that could
// matter, so that they do not pay for the depth that the rest of the world adds.
INTERNAL void tree_focus(Tree *tree, Box box);

// The node that a search of `box` can start from.
static inline Id tree_top(const Tree *tree, Box box) {
  return tree->is_focused && box_holds(tree->focus, box) ? TREE_FOCUS : tree->root;
}

// Called for an item that the cast reaches. Returns how far the cast should go from now on.
typedef float CastVisitor(void *context, Id item, float limit);
// Moves `box` by `delta` times `limit`, meeting nearer nodes first. Returns the last limit.
INTERNAL float tree_cast(const TreeScratch *tree_scratch, const Tree *tree, Box box, Vec delta, float limit,
                         CastVisitor *visit, void *context);
