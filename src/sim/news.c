// Acts on what the kernels reported: leashes slipped, fast bodies, impacts, touches begun and ended.
#include "sim/sim.h"

enum { FATE_GRAIN = 128 };

static void read_body_news(World *world, Id body, uint8_t news) {
  Scratch *scratch = &world->scratch;
  if (news & NEWS_OFF_LEASH) broad_slip_leash(world, body);
  if (news & NEWS_FAST) guard_enlist(world, body);
  if (news & NEWS_OUT_OF_BOUNDS) array_push(&world->memory, scratch->escaped, body);
}

// A contact that has sunk in, or that has nothing to push on, does not show that its shapes kept apart.
static void read_contact_news(World *world, Id id, uint8_t news) {
  if (news & ~NEWS_SUNK) world->scratch.reports.at[world->scratch.reports.count++] = (Ranked){news, id};
  if (!(news & (NEWS_SUNK | NEWS_APART))) return;
  const Contact *contact = contact_at(world, id);
  Id a = contact->manifold.body_a, b = contact->manifold.body_b;
  if (news & NEWS_SUNK && !(state_at(world, a)->slot && state_at(world, b)->slot))
    guard_enlist(world, state_at(world, a)->slot ? a : b);
  if (news & NEWS_SUNK || contact_is(contact, MANIFOLD_INERT)) enclosure_note_pair(world, a, b, 0);
}

static void read_news(World *world) {
  Scratch *scratch = &world->scratch;
  scratch->batch.count = scratch->reports.count = 0;
  for (int32_t index = 0; index < scratch->spans.count; index++) {
    const Span *span = &scratch->spans.at[index];
    const uint8_t *news = scratch->news.at + span->first_news;
    int family = scratch->kinds[index % scratch->kind_count].family;
    FOR_NEWS(i, news, span->count) {
      if (family == LIST_OF_BODIES) read_body_news(world, span->ids[i], news[i]);
      if (family == LIST_OF_CONTACTS)
        array_push(&world->memory, scratch->reports, (Ranked){(uint64_t)span->ids[i], news[i]});
    }
  }
  // By id, since the order of a span depends on the threads.
  ranking_sort(&world->memory, &scratch->reports);
  int32_t count = scratch->reports.count;
  scratch->reports.count = 0;
  for (int32_t i = 0; i < count; i++)
    read_contact_news(world, (Id)scratch->reports.at[i].key, (uint8_t)scratch->reports.at[i].id);
}

typedef enum { FATE_STAYS, FATE_DEMOTED, FATE_DESTROYED, FATE_TOUCHES } Fate;

// A contact with nothing to push on says nothing of its gap. It may be deep in a piece that others hide. One that is
// clear of its piece need not be made again until the shapes could have closed that gap.
static Fate look_at_inert(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  Manifold *manifold = &contact->manifold;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (pair_has_mesh(a, b)) return contact_is(contact, MANIFOLD_EMPTY) ? FATE_DESTROYED : FATE_STAYS;
  bool is_hidden =
      !contact_is(contact, MANIFOLD_PASSING | MANIFOLD_SKIPPED) && !((a->flags | b->flags) & SHAPE_ONE_WAY);
  float moved = relative_travel(a, b, &state_at(world, a->body)->move, &state_at(world, b->body)->move);
  if (is_hidden && !manifold_is_expired(manifold) && (manifold->clearance -= moved) > moved) return FATE_STAYS;
  float distance = shapes_gap(world, a, b).distance;
  if (distance > metres(world, 1.5F * NEAR)) return FATE_DEMOTED;
  if (is_hidden && manifold_is_expired(manifold) && distance > 2 * moved && !((a->flags | b->flags) & SHAPE_MOVER)) {
    manifold_hold(manifold);
    manifold->clearance = distance - moved;
  } else if (is_hidden) {
    manifold_expire(manifold);
    if (distance < -metres(world, NEAR)) return FATE_TOUCHES;
  }
  return FATE_STAYS;
}

static void act_on_contact(World *world, Id id, uint64_t news) {
  Contact *contact = contact_at(world, id);
  if (news & NEWS_STRAINED) effort_report_strain(world, &contact->manifold);
  if (impacts_struck(world, id)) return;
  if (news & NEWS_TOUCH) touch_toggle(world, id);
  if (news & NEWS_STRUCK) touch_report(world, id, EVENT_IMPACT, NULL);
  if (news & NEWS_SWEPT) manifold_expire(&contact->manifold);
}

// Each report's news gives way to its contact's fate.
static void decide_fates(void *context, int32_t begin, int32_t end, int worker) {
  (void)worker;
  World *world = context;
  for (Ranked *report = world->scratch.reports.at + begin; report < world->scratch.reports.at + end; report++) {
    if (!(report->key & NEWS_APART) || impacts_struck(world, report->id)) {
      report->key = FATE_STAYS;
    } else {
      bool is_inert = contact_is(contact_at(world, report->id), MANIFOLD_INERT & ~MANIFOLD_IDLE);
      report->key = is_inert ? look_at_inert(world, report->id) : FATE_DEMOTED;
    }
  }
}

static void act_on_contacts(World *world) {
  Ranking *reports = &world->scratch.reports;
  FOR_ITEMS(report, *reports) act_on_contact(world, report->id, report->key);
  world_share(world, decide_fates, world, reports->count, FATE_GRAIN);
  FOR_ITEMS(report, *reports) {
    if (report->key == FATE_DEMOTED) contact_demote(world, report->id);
    if (report->key == FATE_DESTROYED) contact_destroy(world, report->id);
    if (report->key == FATE_TOUCHES) touch_begin(world, report->id, NULL);
  }
}

void news_act(World *world) {
  read_news(world);
  impacts_end_flights(world);
  crossings_undo(world);
  guard_fast_bodies(world);
  stage_end(world, STAGE_SWEEP);
  act_on_contacts(world);
  impacts_report(world);
}
