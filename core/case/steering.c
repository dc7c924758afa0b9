#include "core/case/steering.h"

#include <stdlib.h>
#include <string.h>

#include "core/case/emitters.h"
#include "core/case/sections.h"
#include "core/solver/wind_ramp.h"

// ---- Checking

bool txf_steering_can_turn(const txf_case *c) {
    return c->wind.blows && txf_case_entry(c) == 0 && c->faces[1][0].kind != TXF_WALL &&
           c->faces[1][1].kind != TXF_WALL;
}

// Clockwise, in degrees.
static double turn_of(const txf_case *c, double from) { return remainder(from - c->wind.from, 360); }

static bool check_wind(const txf_model *model, const txf_steering_event *order, txf_error *error) {
    const txf_case *c = model->c;
    const txf_node *wind = txf_node_find(order->node, "wind");
    double most = TXF_MAX_GAIN * model->reference_speed, turn = turn_of(c, order->from);
    if (!c->wind.blows) return txf_node_fail(wind, error, "the case has no wind to change");
    if (order->speed > most * (1 + 1e-9))
        return txf_node_fail(wind, error,
                             "the time step allows a speed of %.4g m/s at most; for more, raise wind.speed",
                             most);
    if (fabs(turn) > TXF_MAX_TURN + 1e-9)
        return txf_node_fail(wind, error, "it can turn at most %g degrees from the case's %g", TXF_MAX_TURN,
                             c->wind.from);
    return !(fabs(turn) > 0) || txf_steering_can_turn(c) ||
           txf_node_fail(wind, error, "it can turn only if x_min is an inflow, and there is no wall along y");
}

static bool check_source(txf_model *model, txf_steering_event *order, txf_error *error) {
    const char *name = order->source.name;
    const txf_source_state *vent = txf_model_find_source(model, name);
    const json_t *added = json_object_get(model->first_events, name);
    bool known = vent || (added && json_integer_value(added) <= order->step);
    if (!model->c->has_tracer)
        return txf_node_fail(order->node, error,
                             "the checkpoint's run had no tracer, so none can be released");
    if (!known && (!order->source.node || isnan(order->rate)))
        return txf_node_fail(order->node, error,
                             "there is no source '%s'; a new one needs a 'position' and a 'rate'", name);
    if (order->source.node && !txf_point_emitter(model->c, &order->source, &order->emitter, error))
        return false;
    if (vent && order->emits == 1 && (double)order->step >= vent->end)
        txf_case_warn(model->c, "%s: '%s' has passed its 'end', so it stays off",
                      txf_node_place(order->node).text, name);
    if (!model->first_events) model->first_events = json_object();
    if (!known) json_object_set_new_nocheck(model->first_events, name, json_integer(order->step));
    return true;
}

// Checks an order, and puts it after all that are no later. None of those that are later has been carried
// out.
static bool add(txf_model *model, txf_steering_event *order, txf_error *error) {
    order->step = txf_model_step_at(model, order->time);
    if (model->event_count == TXF_MAX_STEERING_EVENTS)
        return txf_node_fail(order->node, error, "a run can take no more than %d orders",
                             TXF_MAX_STEERING_EVENTS);
    if (order->step < 0)
        return txf_node_fail(order->node, error, "this is before the run begins, at %g s",
                             txf_model_time_at(model, 0));
    if (!(order->source.name ? check_source(model, order, error) : check_wind(model, order, error)))
        return false;
    txf_steering_event **link = model->last_event && model->last_event->step <= order->step
                                    ? &model->last_event->next
                                    : &model->events;
    while (*link && (*link)->step <= order->step) link = &(*link)->next;
    if (model->pending == *link) model->pending = order;
    if (!*link) model->last_event = order;
    order->next = *link;
    *link = order;
    model->event_count++;
    return true;
}

// Orders of one step keep their places in the case.
static int by_step(const void *a, const void *b) {
    const txf_steering_event *first = *(txf_steering_event *const *)a,
                             *second = *(txf_steering_event *const *)b;
    return first->step != second->step ? (first->step > second->step ? 1 : -1) : (int)(first - second);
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
        if (!add(model, sorted[i], error)) return false;
    return true;
}

bool txf_steering_take(txf_model *model, const char *yaml, int64_t step, txf_error *error) {
    txf_case *c = model->c;
    txf_node *entry = txf_tree_parse(&c->pool, "steering", yaml, strlen(yaml), error);
    txf_steering_event *order = entry ? txf_pool_allocate(&c->pool, 1, sizeof *order, error) : NULL;
    if (!order) return false;
    if (step >= 0 && entry->kind == TXF_MAP)
        txf_node_put(&c->pool, entry, "at", error, "%s s", txf_exact(txf_model_time_at(model, step)).text);
    txf_case_reader reader = {{.pool = &c->pool, .error = error}, .c = c};
    txf_read_steering_event(&reader.reader, entry, order);
    txf_projection_destroy(reader.from_lon_lat);
    if (error->status || !add(model, order, error)) return false;
    txf_node *list = txf_node_find(c->tree, "steering");
    return txf_node_append(&c->pool,
                           list ? list : txf_node_add(&c->pool, c->tree, "steering", TXF_LIST, NULL, error),
                           entry, error);
}

// ---- Carrying out

// A wind at an angle must cross the sides. As inflows they take its velocity, whichever way that points.
static void change_wind(txf_model *model, const txf_steering_event *order) {
    txf_setup *setup = &model->setup;
    txf_wind_offset to = setup->shift.to;
    if (!isnan(order->speed)) to.more = order->speed / model->reference_speed - 1;
    if (!isnan(order->from)) to.radians = -turn_of(model->c, order->from) * M_PI / 180;
    setup->shift = (txf_wind_change){order->step, txf_wind_offset_at(setup, order->step), to};
    for (int side = 0; side < 2 && to.radians != 0; side++)
        if (setup->faces[1][side].kind == TXF_SLIP) setup->faces[1][side].kind = TXF_INFLOW;
}

// Nothing is released in the spin-up.
static double first_release(const txf_model *model, const txf_steering_event *order) {
    return fmax((double)order->step, (double)model->setup.spin_up_steps);
}

static txf_source_state *add_source(txf_model *model, const txf_steering_event *order, txf_error *error) {
    txf_source_state vent = {order->source.name, .first = model->setup.emitter_count, .count = 1,
                             .end = INFINITY};
    return txf_model_add_emitter(model, (txf_emitter){.start = first_release(model, order), .end = INFINITY},
                                 error)
               ? txf_model_add_source(model, vent, error)
               : NULL;
}

// A source that is off or has not begun starts now. It keeps its end, and gives no mass a second time.
static void switch_on(const txf_source_state *vent, txf_emitter *e, double now) {
    if (e->start > now && vent->by_mass && isfinite(vent->end))
        e->rate *= (vent->end - e->start) / (vent->end - now);
    if (e->start > now || e->end <= now) {
        if (e->start < fmin(e->end, now)) e->puff = 0;
        e->start = now;
    }
    e->end = vent->end;
}

// It becomes a point, and keeps its amount and its times.
static void move_source(txf_source_state *vent, txf_emitter *emitters, const txf_steering_event *order) {
    txf_emitter moved = order->emitter;
    moved.rate = emitters->rate;
    moved.puff = emitters->puff;
    moved.start = emitters->start;
    moved.end = emitters->end;
    *emitters = moved;
    for (; vent->count > 1; vent->count--) emitters[vent->count - 1] = (txf_emitter){0};
    memcpy(vent->position, order->source.position, sizeof vent->position);
}

static bool change_source(txf_model *model, const txf_steering_event *order, txf_error *error) {
    txf_source_state *vent = txf_model_find_source(model, order->source.name);
    if (!vent) vent = add_source(model, order, error);
    if (!vent) return false;
    txf_emitter *emitters = model->setup.emitters + vent->first;
    if (order->source.node) move_source(vent, emitters, order);
    if (!isnan(order->rate)) {
        vent->rate = order->rate;
        vent->by_mass = false;
    }
    for (txf_emitter *e = emitters; e < emitters + vent->count; e++) {
        if (!isnan(order->rate)) e->rate = order->rate * model->dt / pow(model->c->frame.cell, 3);
        if (order->emits == 1) switch_on(vent, e, first_release(model, order));
        if (order->emits == 0) e->end = fmin(e->end, (double)order->step);
    }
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
    *speed = model->reference_speed * (1 + model->setup.shift.to.more);
    *from = model->c->wind.from - model->setup.shift.to.radians * 180 / M_PI;
}

bool txf_steering_emits(const txf_model *model, const txf_source_state *vent, int64_t step) {
    const txf_emitter *emitter = &model->setup.emitters[vent->first];
    return emitter->start <= (double)step && (double)step < emitter->end && emitter->rate > 0;
}

// ---- The log

static json_t *number_or_null(double value) { return isnan(value) ? NULL : json_real(value); }

// JSON is YAML, so this is also an entry that can be read.
static json_t *json_of(const txf_model *model, const txf_steering_event *order) {
    const double *p = order->source.position, at = txf_model_time_at(model, order->step);
    if (!order->source.name)
        return json_pack("{sf s{so* so*}}", "at", at, "wind", "speed", number_or_null(order->speed), "from",
                         number_or_null(order->from));
    return json_pack("{sf ss so* so* so*}", "at", at, "source", order->source.name, "position",
                     order->source.node ? json_pack("[fff]", p[0], p[1], p[2]) : NULL, "rate",
                     number_or_null(order->rate), "emits",
                     order->emits < 0 ? NULL : json_boolean(order->emits));
}

json_t *txf_steering_log(const txf_model *model) {
    json_t *log = json_array();
    for (const txf_steering_event *order = model->events; order != model->pending; order = order->next)
        json_array_append_new(log, json_of(model, order));
    return log;
}

bool txf_steering_inherit(txf_model *model, const json_t *log, int64_t step, txf_error *error) {
    const txf_steering_event *own = model->events;
    for (size_t i = 0; i < json_array_size(log) && !error->status; i++) {
        json_t *logged = json_array_get(log, i), *expected = own ? json_of(model, own) : NULL;
        char *text = json_dumps(logged, 0);
        if (own && json_equal(logged, expected))
            own = own->next;
        else if (text)
            txf_steering_take(model, text, -1, error);
        free(text);
        json_decref(expected);
    }
    if (own && own->step < step)
        txf_node_fail(own->node, error, "the checkpoint's run is past this time, and had no such order");
    return error->status == TXF_OK;
}
