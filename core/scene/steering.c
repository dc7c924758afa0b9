#include "core/scene/steering.h"

#include <stdlib.h>
#include <string.h>

#include "core/flow/breeze.h"
#include "core/scene/emitters.h"
#include "core/scene/reader.h"

// ---- Checking

bool txf_steering_can_turn(const txf_case *c) {
    return c->wind.blows && txf_case_entry(c) == 0 && c->faces[1][0].kind != TXF_WALL &&
           c->faces[1][1].kind != TXF_WALL;
}

// Clockwise, in degrees.
static double turn_of(const txf_case *c, double from) { return remainder(from - c->wind.from, 360); }

static bool check_wind(const txf_scene *scene, const txf_order *order, txf_error *error) {
    const txf_case *c = scene->c;
    const txf_node *wind = txf_node_find(order->node, "wind");
    double most = TXF_MOST_GAIN * scene->reference_speed, turn = turn_of(c, order->from);
    if (!c->wind.blows) return txf_node_fail(wind, error, "the case has no wind to change");
    if (order->speed > most * (1 + 1e-9))
        return txf_node_fail(wind, error,
                             "the time step allows a speed of %.4g m/s at most; for more, raise wind.speed",
                             most);
    if (fabs(turn) > TXF_MOST_TURN + 1e-9)
        return txf_node_fail(wind, error, "it can turn at most %g degrees from the case's %g", TXF_MOST_TURN,
                             c->wind.from);
    return !(fabs(turn) > 0) || txf_steering_can_turn(c) ||
           txf_node_fail(wind, error, "it can turn only if x_min is an inflow, and there is no wall along y");
}

static bool check_source(txf_scene *scene, txf_order *order, txf_error *error) {
    const char *name = order->source.name;
    const txf_vent *vent = txf_scene_find_vent(scene, name);
    const json_t *added = json_object_get(scene->first_orders, name);
    bool known = vent || (added && json_integer_value(added) <= order->step);
    if (!scene->c->has_tracer)
        return txf_node_fail(order->node, error,
                             "the checkpoint's run had no tracer, so none can be released");
    if (!known && (!order->source.node || isnan(order->rate)))
        return txf_node_fail(order->node, error,
                             "there is no source '%s'; a new one needs a 'position' and a 'rate'", name);
    if (order->source.node && !txf_point_emitter(scene->c, &order->source, &order->emitter, error))
        return false;
    if (vent && order->emits == 1 && (double)order->step >= vent->end)
        txf_case_warn(scene->c, "%s: '%s' has passed its 'end', so it stays off",
                      txf_node_place(order->node).text, name);
    if (!scene->first_orders) scene->first_orders = json_object();
    if (!known) json_object_set_new_nocheck(scene->first_orders, name, json_integer(order->step));
    return true;
}

// Checks an order, and puts it after all that are no later. None of those that are later has been carried
// out.
static bool add(txf_scene *scene, txf_order *order, txf_error *error) {
    order->step = txf_scene_step_at(scene, order->time);
    if (scene->order_count == TXF_MOST_ORDERS)
        return txf_node_fail(order->node, error, "a run can take no more than %d orders", TXF_MOST_ORDERS);
    if (order->step < 0)
        return txf_node_fail(order->node, error, "this is before the run begins, at %g s",
                             txf_scene_time_at(scene, 0));
    if (!(order->source.name ? check_source(scene, order, error) : check_wind(scene, order, error)))
        return false;
    txf_order **link = scene->last_order && scene->last_order->step <= order->step ? &scene->last_order->next
                                                                                   : &scene->orders;
    while (*link && (*link)->step <= order->step) link = &(*link)->next;
    if (scene->pending == *link) scene->pending = order;
    if (!*link) scene->last_order = order;
    order->next = *link;
    *link = order;
    scene->order_count++;
    return true;
}

// Orders of one step keep their places in the case.
static int by_step(const void *a, const void *b) {
    const txf_order *first = *(txf_order *const *)a, *second = *(txf_order *const *)b;
    return first->step != second->step ? (first->step > second->step ? 1 : -1) : (int)(first - second);
}

bool txf_steering_add_all(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    txf_order **sorted = txf_pool_allocate(&c->pool, (size_t)c->order_count, sizeof(txf_order *), error);
    if (!sorted) return false;
    for (int i = 0; i < c->order_count; i++) {
        sorted[i] = &c->orders[i];
        sorted[i]->step = txf_scene_step_at(scene, sorted[i]->time);
    }
    qsort((void *)sorted, (size_t)c->order_count, sizeof(txf_order *), by_step);
    for (int i = 0; i < c->order_count; i++)
        if (!add(scene, sorted[i], error)) return false;
    return true;
}

bool txf_steering_take(txf_scene *scene, const char *yaml, int64_t step, txf_error *error) {
    txf_case *c = scene->c;
    txf_node *entry = txf_tree_parse(&c->pool, "steering", yaml, strlen(yaml), error);
    txf_order *order = entry ? txf_pool_allocate(&c->pool, 1, sizeof *order, error) : NULL;
    if (!order) return false;
    if (step >= 0 && entry->kind == TXF_MAP)
        txf_node_put(&c->pool, entry, "at", error, "%s s", txf_exact(txf_scene_time_at(scene, step)).text);
    txf_reader reader = {.c = c, .pool = &c->pool, .error = error};
    txf_read_order(&reader, entry, order);
    txf_projection_destroy(reader.from_lon_lat);
    if (error->status || !add(scene, order, error)) return false;
    txf_node *list = txf_node_find(c->tree, "steering");
    return txf_node_append(&c->pool,
                           list ? list : txf_node_add(&c->pool, c->tree, "steering", TXF_LIST, NULL, error),
                           entry, error);
}

// ---- Carrying out

// A wind at an angle must cross the sides. As inflows they take its velocity, whichever way that points.
static void change_wind(txf_scene *scene, const txf_order *order) {
    txf_setup *setup = &scene->setup;
    txf_veer to = setup->shift.to;
    if (!isnan(order->speed)) to.more = order->speed / scene->reference_speed - 1;
    if (!isnan(order->from)) to.radians = -turn_of(scene->c, order->from) * M_PI / 180;
    setup->shift = (txf_shift){order->step, txf_wind_veer(setup, order->step), to};
    for (int side = 0; side < 2 && to.radians != 0; side++)
        if (setup->faces[1][side].kind == TXF_SLIP) setup->faces[1][side].kind = TXF_INFLOW;
}

// Nothing is released in the spin-up.
static double first_release(const txf_scene *scene, const txf_order *order) {
    return fmax((double)order->step, (double)scene->setup.spin_up_steps);
}

static txf_vent *add_source(txf_scene *scene, const txf_order *order, txf_error *error) {
    txf_vent vent = {order->source.name, .first = scene->setup.emitter_count, .count = 1, .end = INFINITY};
    return txf_scene_add_emitter(scene, (txf_emitter){.start = first_release(scene, order), .end = INFINITY},
                                 error)
               ? txf_scene_add_vent(scene, vent, error)
               : NULL;
}

// A source that is off or has not begun starts now. It keeps its end, and gives no mass a second time.
static void switch_on(const txf_vent *vent, txf_emitter *e, double now) {
    if (e->start > now && vent->by_mass && isfinite(vent->end))
        e->rate *= (vent->end - e->start) / (vent->end - now);
    if (e->start > now || e->end <= now) {
        if (e->start < fmin(e->end, now)) e->puff = 0;
        e->start = now;
    }
    e->end = vent->end;
}

// It becomes a point, and keeps its amount and its times.
static void move_source(txf_vent *vent, txf_emitter *emitters, const txf_order *order) {
    txf_emitter moved = order->emitter;
    moved.rate = emitters->rate;
    moved.puff = emitters->puff;
    moved.start = emitters->start;
    moved.end = emitters->end;
    *emitters = moved;
    for (; vent->count > 1; vent->count--) emitters[vent->count - 1] = (txf_emitter){0};
    memcpy(vent->position, order->source.position, sizeof vent->position);
}

static bool change_source(txf_scene *scene, const txf_order *order, txf_error *error) {
    txf_vent *vent = txf_scene_find_vent(scene, order->source.name);
    if (!vent) vent = add_source(scene, order, error);
    if (!vent) return false;
    txf_emitter *emitters = scene->setup.emitters + vent->first;
    if (order->source.node) move_source(vent, emitters, order);
    if (!isnan(order->rate)) {
        vent->rate = order->rate;
        vent->by_mass = false;
    }
    for (txf_emitter *e = emitters; e < emitters + vent->count; e++) {
        if (!isnan(order->rate)) e->rate = order->rate * scene->dt / pow(scene->c->frame.cell, 3);
        if (order->emits == 1) switch_on(vent, e, first_release(scene, order));
        if (order->emits == 0) e->end = fmin(e->end, (double)order->step);
    }
    return true;
}

bool txf_steering_obey(txf_scene *scene, int64_t step, txf_error *error) {
    for (; scene->pending && scene->pending->step <= step; scene->pending = scene->pending->next) {
        if (!scene->pending->source.name)
            change_wind(scene, scene->pending);
        else if (!change_source(scene, scene->pending, error))
            return false;
    }
    return true;
}

void txf_steering_wind(const txf_scene *scene, double *speed, double *from) {
    *speed = scene->reference_speed * (1 + scene->setup.shift.to.more);
    *from = scene->c->wind.from - scene->setup.shift.to.radians * 180 / M_PI;
}

bool txf_steering_emits(const txf_scene *scene, const txf_vent *vent, int64_t step) {
    const txf_emitter *emitter = &scene->setup.emitters[vent->first];
    return emitter->start <= (double)step && (double)step < emitter->end && emitter->rate > 0;
}

// ---- The log

static json_t *number_or_null(double value) { return isnan(value) ? NULL : json_real(value); }

// JSON is YAML, so this is also an entry that can be read.
static json_t *json_of(const txf_scene *scene, const txf_order *order) {
    const double *p = order->source.position, at = txf_scene_time_at(scene, order->step);
    if (!order->source.name)
        return json_pack("{sf s{so* so*}}", "at", at, "wind", "speed", number_or_null(order->speed), "from",
                         number_or_null(order->from));
    return json_pack("{sf ss so* so* so*}", "at", at, "source", order->source.name, "position",
                     order->source.node ? json_pack("[fff]", p[0], p[1], p[2]) : NULL, "rate",
                     number_or_null(order->rate), "emits",
                     order->emits < 0 ? NULL : json_boolean(order->emits));
}

json_t *txf_steering_log(const txf_scene *scene) {
    json_t *log = json_array();
    for (const txf_order *order = scene->orders; order != scene->pending; order = order->next)
        json_array_append_new(log, json_of(scene, order));
    return log;
}

bool txf_steering_inherit(txf_scene *scene, const json_t *log, int64_t step, txf_error *error) {
    const txf_order *own = scene->orders;
    for (size_t i = 0; i < json_array_size(log) && !error->status; i++) {
        json_t *logged = json_array_get(log, i), *expected = own ? json_of(scene, own) : NULL;
        char *text = json_dumps(logged, 0);
        if (own && json_equal(logged, expected))
            own = own->next;
        else if (text)
            txf_steering_take(scene, text, -1, error);
        free(text);
        json_decref(expected);
    }
    if (own && own->step < step)
        txf_node_fail(own->node, error, "the checkpoint's run is past this time, and had no such order");
    return error->status == TXF_OK;
}
