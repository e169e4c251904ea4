// Searches of the moving tree for crowds, where a shape's box overlaps very many others.
//
// Finding every overlap would take quadratic time. So each node has a summary of the filters of the shapes under it,
// and a search skips the nodes that the filters rule out. Summaries are kept only in a crowd, and change no result.
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/parallel.h"

static FilterSummary summary_of_shape(const World *world, Id id) {
  const Shape *shape = shape_at(world, id);
  return (FilterSummary){.any_layers = shape->layers,
                         .any_collides_with = shape->collides_with,
                         .layers = shape->layers,
                         .group = shape->group,
                         .body = shape->body,
                         .is_piled = shape_is_piled(world, id)};
}

static FilterSummary summary_of_both(FilterSummary a, FilterSummary b) {
  return (FilterSummary){.any_layers = a.any_layers | b.any_layers,
                         .any_collides_with = a.any_collides_with | b.any_collides_with,
                         .layers = a.layers & b.layers,
                         .group = a.group == b.group ? a.group : 0,
                         .body = a.body == b.body ? a.body : 0,
                         .is_piled = a.is_piled && b.is_piled};
}

static FilterSummary summarise_node(World *world, Id id) {
  TreeNode *node = &world->state.moving_tree.nodes.at[id];
  FilterSummary *summary = &world->state.summaries.at[id];
  for (int i = 0; i < node->count && !node->is_summarised; i++) {
    FilterSummary child =
        node->is_leaf ? summary_of_shape(world, node->children[i]) : summarise_node(world, node->children[i]);
    *summary = i == 0 ? child : summary_of_both(*summary, child);
  }
  node->is_summarised = true;
  return *summary;
}

void crowd_summarise(World *world) {
  const Tree *tree = &world->state.moving_tree;
  if (!world->scratch.has_crowd || !tree->root) return;
  array_resize(&world->memory, world->state.summaries, tree->nodes.count);
  summarise_node(world, tree->root);
}

typedef struct {
  const World *world;
  FilterSummary own; // of the shapes that search
  Layers ignored;    // by them all
  Box box;
  CrowdVisitor *visit;
  void *context;
} CrowdSearch;

static bool rules_out(const CrowdSearch *search, FilterSummary other) {
  const FilterSummary *own = &search->own;
  return !(other.any_layers & own->any_collides_with) || !(other.any_collides_with & own->any_layers) ||
         (other.layers & search->ignored) || (other.group && other.group == own->group) || other.body == own->body ||
         (other.is_piled && own->is_piled);
}

static bool search_node(const CrowdSearch *search, Id id) {
  const World *world = search->world;
  const TreeNode *node = &world->state.moving_tree.nodes.at[id];
  if (node->is_summarised && rules_out(search, world->state.summaries.at[id])) return true;
  FOR_EACH_BIT(index, tree_overlapping_children(node, search->box)) {
    Id child = node->children[index];
    bool goes_on = node->is_leaf
                       ? rules_out(search, summary_of_shape(world, child)) || search->visit(search->context, child)
                       : search_node(search, child);
    if (!goes_on) return false;
  }
  return true;
}

static Layers ignored_layers(const World *world, Id id) {
  const Shape *shape = shape_at(world, id);
  if (!(shape->flags & SHAPE_IGNORES)) return 0;
  const Ignored *ignored = blob_data(&world->state.heap, part_at(world, shape->part)->def.traits.ignore);
  return ignored->layers;
}

static void search_tree(const CrowdSearch *search) {
  if (search->world->state.moving_tree.root) search_node(search, search->world->state.moving_tree.root);
}

void crowd_search(const World *world, Id shape, Box box, CrowdVisitor *visit, void *context) {
  CrowdSearch search = {world, summary_of_shape(world, shape), ignored_layers(world, shape), box, visit, context};
  search.own.is_piled = false;
  search_tree(&search);
}

// Whether the filters rule out every shape in its own leaf.
static bool is_own_leaf_filtered_out(const World *world, Id shape) {
  const Tree *tree = &world->state.moving_tree;
  if (!world->scratch.has_crowd || !tree_has(tree, shape)) return false;
  Id leaf = tree->places.at[shape] / TREE_WIDTH;
  if (!tree->nodes.at[leaf].is_summarised) return false;
  CrowdSearch search = {world, summary_of_shape(world, shape), ignored_layers(world, shape)};
  return rules_out(&search, world->state.summaries.at[leaf]);
}

bool crowd_collect_few(World *world, Id shape, Box box, Ids *found) {
  const Tree *tree = &world->state.moving_tree;
  if (shape_is_piled(world, shape) || is_own_leaf_filtered_out(world, shape)) return false;
  if (!tree->root) return true;
  int32_t room = CROWD_FROM + TREE_WIDTH;
  if (found->capacity - found->count < room &&
      !memory_try_grow(&world->memory, &found->raw, sizeof(Id), (int64_t)found->count + room)) {
    world->worker_failed = true;
    return true;
  }
  int32_t count =
      world->kernels->tree.collect(tree->nodes.at, tree_top(tree, box), box, found->at + found->count, room);
  if (count > CROWD_FROM) return false;
  found->count += count;
  return true;
}

typedef struct {
  World *world;
  Ids *found;
} Collector;

static bool collect_shape(void *context, Id shape) {
  Collector *collector = context;
  worker_push(collector->world, *collector->found, shape);
  return true;
}

void crowd_collect(World *world, Id shape, Box box, Ids *found) {
  if (crowd_collect_few(world, shape, box, found)) return;
  search_tree(&(CrowdSearch){world, summary_of_shape(world, shape), ignored_layers(world, shape), box, collect_shape,
                             &(Collector){world, found}});
}

void crowd_collect_for_body(World *world, Id body, Box box, Ids *found) {
  Id first = body_at(world, body)->shapes.first;
  if (!first) return;
  CrowdSearch search = {world,         summary_of_shape(world, first), TOPPLE_ALL_LAYERS, box,
                        collect_shape, &(Collector){world, found}};
  FOR_SHAPES_OF_BODY(shape, world, body) {
    search.own = summary_of_both(search.own, summary_of_shape(world, shape));
    search.ignored &= ignored_layers(world, shape);
  }
  search_tree(&search);
}
