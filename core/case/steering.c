#include "core/case/steering.h"

#include <stdlib.h>
#include <string.h>

#include "core/case/emitters.h"
#include "core/case/sections.h"
#include "core/solver/wind_ramp.h"

// ---- Checking

bool txf_steering_can_turn(const txf_case *c) {
    txf_box box = c->nest.boxes[txf_max(c->nest.count - 1, 0)];
    bool box_on_side = c->nest.count && (box.lo[1] == 0 || box.hi[1] == c->frame.cells[1]) &&
                       c->boundaries[1][0].kind != TXF_PERIODIC;
    return c->wind.blows && txf_case_inflow_face(c) == 0 && !box_on_side &&
           c->boundaries[1][0].kind != TXF_WALL && c->boundaries[1][1].kind != TXF_WALL;
}

// Clockwise, in degrees.
static double turn_of(const txf_case *c, double from) { return remainder(from - c->wind.from, 360); }

static bool check_wind(const txf_model *model, const txf_steering_event *event, txf_error *error) {
    const txf_case *c = model->c;
    const txf_node *wind = txf_node_find(event->node, "wind");
    double max_speed = TXF_MAX_GAIN * model->reference_speed, turn = turn_of(c, event->from);
    if (!c->wind.blows) return txf_node_fail(wind, error, "the case has no wind to change");
    if (event->speed > max_speed * (1 + 1e-9))
        return txf_node_fail(wind, error,
                             "the time step allows a speed of %.4g m/s at most; for more, raise wind.speed",
                             max_speed);
    if (fabs(turn) > TXF_MAX_TURN + 1e-9)
        return txf_node_fail(wind, error, "it can turn at most %g degrees from the case's %g", TXF_MAX_TURN,
                             c->wind.from);
    return !(fabs(turn) > 0) || txf_steering_can_turn(c) ||
           txf_node_fail(wind, error,
                         "it can turn only if x_min is an inflow, and there is no wall or nested box on a "
                         "side along y");
}

static bool check_source(txf_model *model, txf_steering_event *event, txf_error *error) {
    const txf_point *source = &event->source;
    const char *name = source->name;
    const txf_source_state *state = txf_model_find_source(model, name);
    const json_t *added = json_object_get(model->first_events, name);
    bool known = state || (added && json_integer_value(added) <= event->step);
    if (!model->c->has_tracer)
        return txf_node_fail(event->node, error,
                             "the checkpoint's run had no tracer, so none can be released");
    if (!known && (!event->source.node || isnan(event->rate)))
        return txf_node_fail(event->node, error,
                             "there is no source '%s'; a new one needs a 'position' and a 'rate'", name);
    if (known && txf_node_find(event->node, "gas"))
        return txf_node_fail(event->node, error, "'%s' keeps its gas; only a new source takes one", name);
    txf_case *c = model->c;
    if (source->node)
        event->emitters =
            txf_pool_allocate(&c->pool, (size_t)c->nest.count + 1, sizeof *event->emitters, error);
    txf_case_source moved = txf_steered_source(c, event);
    if (source->node && !(event->emitters && txf_point_emitters(model, &moved, event->emitters, error)))
        return false;
    if (state && event->emits == 1 && (double)event->step >= state->end)
        txf_case_warn(model->c, "%s: '%s' has passed its 'end', so it stays off",
                      txf_node_place(event->node).text, name);
    // A source that moved between levels at different times would release twice, or not at all, in between.
    if (known && source->node) event->step = txf_model_synchronised(model, event->step);
    if (!model->first_events) model->first_events = json_object();
    if (!known) json_object_set_new_nocheck(model->first_events, name, json_integer(event->step));
    return true;
}

// Checks an event, and inserts it after all that are no later. No later event has been applied yet.
static bool insert_event(txf_model *model, txf_steering_event *event, txf_error *error) {
    event->step = txf_model_step_at(model, event->time);
    if (model->event_count == TXF_MAX_STEERING_EVENTS)
        return txf_node_fail(event->node, error, "a run can take no more than %d steering events",
                             TXF_MAX_STEERING_EVENTS);
    if (event->step < 0)
        return txf_node_fail(event->node, error, "this is before the run begins, at %g s",
                             txf_model_time_at(model, 0));
    if (!(event->source.name ? check_source(model, event, error) : check_wind(model, event, error)))
        return false;
    txf_steering_event *last = model->last_event;
    txf_steering_event **link = last && last->step <= event->step ? &last->next : &model->events;
    while (*link && (*link)->step <= event->step) link = &(*link)->next;
    if (model->pending == *link) model->pending = event;
    if (!*link) model->last_event = event;
    event->next = *link;
    *link = event;
    model->event_count++;
    return true;
}

// A stable order: events of one step keep their order in the case.
static int by_step(const void *a, const void *b) {
    const txf_steering_event *p = *(txf_steering_event *const *)a, *q = *(txf_steering_event *const *)b;
    return p->step != q->step ? (p->step > q->step ? 1 : -1) : (int)(p - q);
}

bool txf_steering_add_all(txf_model *model, txf_error *error) {
    txf_case *c = model->c;
    txf_steering_event **sorted =
        txf_pool_allocate(&c->pool, (size_t)c->event_count, sizeof(txf_steering_event *), error);
    if (!sorted) return false;
    for (int i = 0; i < c->event_count; i++) {
        sorted[i] = &c->events[i];
        sorted[i]->step = txf_model_step_at(model, sorted[i]->time);
    }
    qsort((void *)sorted, (size_t)c->event_count, sizeof(txf_steering_event *), by_step);
    for (int i = 0; i < c->event_count; i++)
        if (!insert_event(model, sorted[i], error)) return false;
    return true;
}

bool txf_steering_add(txf_model *model, const char *yaml, int64_t step, txf_error *error) {
    txf_case *c = model->c;
    txf_node *entry = txf_tree_parse(&c->pool, "steering", yaml, strlen(yaml), error);
    txf_steering_event *event = entry ? txf_pool_allocate(&c->pool, 1, sizeof *event, error) : NULL;
    if (!event) return false;
    if (step >= 0 && entry->kind == TXF_MAP)
        txf_node_put(&c->pool, entry, "at", error, "%s s", txf_exact(txf_model_time_at(model, step)).text);
    txf_case_reader reader = {{.pool = &c->pool, .error = error}, .c = c};
    txf_read_steering_event(&reader.reader, entry, event);
    txf_projection_destroy(reader.from_lon_lat);
    if (error->status || !insert_event(model, event, error)) return false;
    txf_node *list = txf_node_find(c->tree, "steering");
    if (!list) list = txf_node_add(&c->pool, c->tree, "steering", TXF_LIST, NULL, error);
    return txf_node_append(&c->pool, list, entry, error);
}

// ---- Applying

static txf_setup *last_level(const txf_model *model) { return txf_model_level(model, model->c->nest.count); }

// An oblique wind must cross the sides, so slip boundaries become inflows, which impose its velocity.
static void change_wind(txf_model *model, const txf_steering_event *event) {
    txf_setup *setup = last_level(model);
    int64_t step = event->step >> setup->level.number;
    txf_wind_offset to = setup->shift.to;
    if (!isnan(event->speed)) to.speed_change = event->speed / model->reference_speed - 1;
    if (!isnan(event->from)) to.radians = -turn_of(model->c, event->from) * M_PI / 180;
    setup->shift = (txf_wind_change){step, txf_wind_offset_at(setup, step), to};
    for (int side = 0; side < 2 && to.radians != 0; side++)
        if (setup->boundaries[1][side].kind == TXF_SLIP) setup->boundaries[1][side].kind = TXF_INFLOW;
}

// Nothing is released in the spin-up.
static double first_release(const txf_model *model, const txf_steering_event *event) {
    return fmax((double)event->step, (double)model->setup.spin_up_steps);
}

static txf_source_state *add_source(txf_model *model, const txf_steering_event *event, txf_error *error) {
    txf_source_state state = {event->source.name, .first = model->setup.emitter_count, .count = 1,
                              .end = INFINITY};
    txf_emitter emitters[TXF_MAX_LEVELS];
    for (int level = 0; level < TXF_MAX_LEVELS; level++)
        emitters[level] = (txf_emitter){
            .start = ldexp(first_release(model, event), -level), .end = INFINITY, .gas = event->gas};
    return txf_model_add_emitters(model, emitters, error) ? txf_model_add_source(model, state, error) : NULL;
}

// A source that is off or has not begun starts now. It keeps its end, and gives no mass a second time.
static void switch_on(txf_emitter *e, bool by_mass, double now, double end) {
    if (e->start > now && by_mass && isfinite(end)) e->rate *= (end - e->start) / (end - now);
    if (e->start > now || e->end <= now) {
        if (e->start < fmin(e->end, now)) e->puff = 0;
        e->start = now;
    }
    e->end = end;
}

// A moved source becomes a point, and keeps its amount and its times.
static void move_emitters(txf_emitter *emitters, int count, txf_emitter moved) {
    moved.rate = emitters->rate;
    moved.puff = emitters->puff;
    moved.start = emitters->start;
    moved.end = emitters->end;
    moved.gas = emitters->gas;
    moved.heat = emitters->heat;
    moved.warmth = emitters->warmth;
    moved.thrust = emitters->thrust;
    *emitters = moved;
    for (int i = 1; i < count; i++) emitters[i] = (txf_emitter){0};
}

static void change_emitters(txf_model *model, const txf_source_state *state, const txf_steering_event *event,
                            int level) {
    txf_emitter *emitters = txf_model_level(model, level)->emitters + state->first;
    if (event->source.node) move_emitters(emitters, state->count, event->emitters[level]);
    for (txf_emitter *e = emitters; e < emitters + (event->source.node ? 1 : state->count); e++) {
        if (!isnan(event->rate)) e->rate = txf_model_rate(model, level, event->rate);
        if (event->emits == 1)
            switch_on(e, state->by_mass, ldexp(first_release(model, event), -level),
                      ldexp(state->end, -level));
        if (event->emits == 0) e->end = fmin(e->end, ldexp((double)event->step, -level));
    }
}

static bool change_source(txf_model *model, const txf_steering_event *event, txf_error *error) {
    txf_source_state *state = txf_model_find_source(model, event->source.name);
    if (!state) state = add_source(model, event, error);
    if (!state) return false;
    if (!isnan(event->rate)) {
        state->rate = event->rate;
        state->by_mass = false;
    }
    for (int level = 0; level <= model->c->nest.count; level++) change_emitters(model, state, event, level);
    if (!event->source.node) return true;
    state->count = 1;
    memcpy(state->position, event->source.position, sizeof state->position);
    return true;
}

bool txf_steering_apply(txf_model *model, int64_t step, txf_error *error) {
    for (; model->pending && model->pending->step <= step; model->pending = model->pending->next) {
        if (!model->pending->source.name)
            change_wind(model, model->pending);
        else if (!change_source(model, model->pending, error))
            return false;
    }
    return true;
}

void txf_steering_wind(const txf_model *model, double *speed, double *from) {
    *speed = model->reference_speed * (1 + last_level(model)->shift.to.speed_change);
    *from = model->c->wind.from - last_level(model)->shift.to.radians * 180 / M_PI;
}

bool txf_steering_emits(const txf_model *model, const txf_source_state *state, int64_t step) {
    const txf_emitter *emitter = &model->setup.emitters[state->first];
    return emitter->start <= (double)step && (double)step < emitter->end && emitter->rate > 0;
}

// ---- The log

static json_t *number_or_null(double value) { return isnan(value) ? NULL : json_real(value); }

// JSON is YAML, so this is also an entry that can be read.
static json_t *json_of(const txf_model *model, const txf_steering_event *event) {
    const double *p = event->source.position, at = txf_model_time_at(model, event->step);
    if (!event->source.name)
        return json_pack("{sf s{so* so*}}", "at", at, "wind", "speed", number_or_null(event->speed), "from",
                         number_or_null(event->from));
    return json_pack("{sf ss ss* so* so* so*}", "at", at, "source", event->source.name, "gas",
                     event->gas ? model->c->gases[event->gas].name : NULL, "position",
                     event->source.node ? json_pack("[fff]", p[0], p[1], p[2]) : NULL, "rate",
                     number_or_null(event->rate), "emits",
                     event->emits < 0 ? NULL : json_boolean(event->emits));
}

json_t *txf_steering_log(const txf_model *model) {
    json_t *log = json_array();
    for (const txf_steering_event *event = model->events; event != model->pending; event = event->next)
        json_array_append_new(log, json_of(model, event));
    return log;
}

bool txf_steering_restore(txf_model *model, const json_t *log, int64_t step, txf_error *error) {
    const txf_steering_event *own = model->events;
    for (size_t i = 0; i < json_array_size(log) && !error->status; i++) {
        json_t *logged = json_array_get(log, i), *expected = own ? json_of(model, own) : NULL;
        char *text = json_dumps(logged, 0);
        if (own && json_equal(logged, expected))
            own = own->next;
        else if (text)
            txf_steering_add(model, text, -1, error);
        free(text);
        json_decref(expected);
    }
    if (own && own->step < step)
        txf_node_fail(own->node, error, "the checkpoint's run is past this time, and had no such event");
    return error->status == TXF_OK;
}
