// Acts on what the kernels reported: leashes slipped, fast bodies, impacts, touches begun and ended.
#include "engine/dynamics/broad_phase/broad.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/contacts/continuous_list.h"
#include "engine/dynamics/events/meeting.h"
#include "engine/solver/continuous/guard.h"
#include "engine/solver/effort.h"
#include "engine/solver/impact/impact.h"
#include "engine/solver/solve.h"

enum { NEWS_GRAIN = 256, FATE_GRAIN = 128, BODIES_AHEAD = 4, CONTACTS_AHEAD = 8 };

// Most fast bodies went where they were expected to, with no wall near.
static void keep_those_in_doubt(World *world, Ids *fast, int32_t first) {
  int32_t kept = first;
  for (int32_t i = first; i < fast->count; i++) {
    if (i + BODIES_AHEAD < fast->count) prefetch(state_at(world, fast->at[i + BODIES_AHEAD]), sizeof(BodyState));
    Id body = fast->at[kept] = fast->at[i];
    kept += body_was_surprised(world, body) || body_has_walls_near(world, body);
  }
  fast->count = kept;
}

static void read_body_news(World *world, const Id *ids, const uint8_t *news, int32_t count, WorkerScratch *own) {
  int32_t first = own->guarded.count;
  FOR_NEWS(i, news, count) {
    if (news[i] & NEWS_OFF_LEASH) worker_push(world, own->slipped, ids[i]);
    if (news[i] & NEWS_FAST && world->state.settings.continuous) worker_push(world, own->guarded, ids[i]);
    if (news[i] & NEWS_OUT_OF_BOUNDS) worker_push(world, own->reports, (Ranked){(uint64_t)ids[i], 0});
  }
  keep_those_in_doubt(world, &own->guarded, first);
}

// A contact that has sunk in, or that has nothing to push on, does not show that its shapes kept apart.
static void read_contact_news(World *world, Id id, uint8_t news, int worker) {
  WorkerScratch *own = &world->scratch.workers[worker];
  if (news & ~NEWS_SUNK) worker_push(world, own->reports, (Ranked){(uint64_t)id, news});
  if (!(news & (NEWS_SUNK | NEWS_APART))) return;
  const Contact *contact = contact_at(world, id);
  Id a = contact->manifold.body_a, b = contact->manifold.body_b;
  if (news & NEWS_SUNK && !(state_at(world, a)->slot && state_at(world, b)->slot))
    worker_push(world, own->guarded, state_at(world, a)->slot ? a : b);
  if (news & NEWS_SUNK || contact_is(contact, MANIFOLD_INERT)) enclosure_note_pair(world, a, b, worker);
}

// The span that holds a place in the news.
static int32_t span_at(const Scratch *scratch, int32_t place) {
  int32_t low = 0;
  for (int32_t high = scratch->spans.count; high - low > 1;) {
    int32_t middle = (low + high) / 2;
    *(scratch->spans.at[middle].first_news <= place ? &low : &high) = middle;
  }
  return low;
}

static void read_spans(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  const Scratch *scratch = &world->scratch;
  WorkerScratch *own = &world->scratch.workers[worker];
  for (int32_t index = span_at(scratch, begin); index < scratch->spans.count; index++) {
    const Span *span = &scratch->spans.at[index];
    if (span->first_news >= end) return;
    int32_t skipped = max_int(begin - span->first_news, 0),
            count = min_int(span->count, end - span->first_news) - skipped;
    if (count <= 0) continue;
    const uint8_t *news = scratch->news.at + span->first_news + skipped;
    const Id *ids = span->ids + skipped;
    int family = scratch->kinds[index % scratch->kind_count].family;
    if (family == LIST_OF_BODIES) read_body_news(world, ids, news, count, own);
    if (family != LIST_OF_CONTACTS) continue;
    FOR_NEWS(i, news, count) read_contact_news(world, ids[i], news[i], worker);
  }
}

// Leaves in scratch.reports the contacts that need more. They go by id, since the threads decide any other order.
static void read_news(World *world, Ids *fast_bodies) {
  Scratch *scratch = &world->scratch;
  Ranking *reports = &scratch->reports;
  world_share(world, read_spans, world, scratch->news_count, NEWS_GRAIN);
  reports->count = 0;
  for (WorkerScratch *own = scratch->workers; own < scratch->workers + world->workers; own++) {
    FOR_ITEMS(body, own->slipped) broad_slip_leash(world, *body);
    FOR_ITEMS(body, own->guarded) guard_enlist(world, *body, fast_bodies);
    array_drain(&world->memory, *reports, own->reports);
    own->slipped.count = own->guarded.count = 0;
  }
  ranking_sort(&world->memory, reports);
  int32_t kept = 0;
  FOR_ITEMS(report, *reports) {
    Id id = (Id)report->key;
    uint8_t news = (uint8_t)report->id;
    if (news == 0) array_push(&world->memory, scratch->escaped, id);
    if (news != 0) reports->at[kept++] = (Ranked){news, id};
  }
  reports->count = kept;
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
  if (news & NEWS_STRUCK) touch_report(world, id, TOPPLE_IMPACT_EVENT, NULL);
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
  for (int32_t i = 0; i < reports->count; i++) {
    if (i + CONTACTS_AHEAD < reports->count)
      prefetch(contact_at(world, reports->at[i + CONTACTS_AHEAD].id), sizeof(Contact));
    act_on_contact(world, reports->at[i].id, reports->at[i].key);
  }
  world_share(world, decide_fates, world, reports->count, FATE_GRAIN);
  FOR_ITEMS(report, *reports) {
    if (report->key == FATE_DEMOTED) contact_demote(world, report->id);
    if (report->key == FATE_DESTROYED) contact_destroy(world, report->id);
    if (report->key == FATE_TOUCHES) touch_begin(world, report->id, NULL);
  }
}

void news_act(World *world) {
  Ids *fast_bodies = &world->scratch.batch;
  fast_bodies->count = 0;
  impacts_end_flights(world, fast_bodies);
  read_news(world, fast_bodies);
  crossings_undo(world, fast_bodies);
  guard_fast_bodies(world, fast_bodies);
  stage_end(world, TOPPLE_STAGE_SWEEP);
  act_on_contacts(world);
  impacts_report(world);
}
