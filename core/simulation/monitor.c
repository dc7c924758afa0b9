#include "core/simulation/monitor.h"

#include <math.h>
#include <signal.h>

#include "core/base/host.h"
#include "core/device/sensors.h"
#include "core/solver/series.h"

// In seconds.
static const double CONFER_EVERY = 0.05, FEEL_EVERY = 2, SAVE_EVERY = 600, TO_START_AND_END = 2;

// In bytes a second, until a checkpoint has been timed: a file system behind Gigabit Ethernet.
static const double ASSUMED_WRITE_RATE = 100e6;

static volatile sig_atomic_t caught;

static void note_signal(int number) { caught = number; }

// Slurm and mpirun may each send the same SIGTERM or SIGUSR1, so those can be repeated.
void txf_catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    struct sigaction hang_up; // nohup has it ignored
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

void txf_monitor_start(txf_monitor *watch, int64_t step) {
    watch->first_step = watch->next_step = step;
    watch->started = watch->saved = txf_host_seconds();
    watch->felt = -INFINITY;
    watch->hottest = NAN;
    watch->write_rate = ASSUMED_WRITE_RATE;
}

// A GPU may be a whole examination behind its host. At least half the time goes to steps, or a job that is
// requeued would never end.
static bool is_late(const txf_monitor *watch, double now, double step_seconds) {
    double queued = txf_device_adapter(watch->device)->is_gpu ? TXF_CHECK_EVERY : 1;
    double reserve = TO_START_AND_END + queued * step_seconds + watch->bytes_to_write / watch->write_rate;
    return watch->wall_time >= 0 &&
           now - watch->began >= watch->wall_time - fmin(reserve, watch->wall_time / 2);
}

bool txf_monitor_poll(txf_monitor *watch, int64_t step, txf_error *error) {
    return step < watch->next_step || txf_monitor_sync(watch, step, error);
}

bool txf_monitor_sync(txf_monitor *watch, int64_t step, txf_error *error) {
    watch->synced_at = step;
    double now = txf_host_seconds(), steps = (double)(step - watch->first_step),
           step_seconds = (now - watch->started) / steps;
    if (now - watch->felt > FEEL_EVERY) {
        watch->own_celsius = txf_sensors_read(txf_device_adapter(watch->device)).celsius;
        watch->felt = now;
    }
    enum { SIGNAL, LATE, UNSAVED, STEP_SECONDS, CELSIUS, NEWS };
    double news[NEWS] = {caught, is_late(watch, now, step_seconds), now - watch->saved, step_seconds,
                         fmax(watch->own_celsius, -INFINITY)};
    if (!watch->ranks->reduce(watch->ranks, TXF_MAXIMUM, news, NEWS, error)) return false;

    int number = (int)news[SIGNAL];
    if (news[LATE] > 0) watch->stop = "--wall-time";
    if (number)
        watch->stop = number == SIGINT    ? "SIGINT"
                      : number == SIGTERM ? "SIGTERM"
                      : number == SIGHUP  ? "SIGHUP"
                                          : "SIGUSR1";
    watch->save_is_due = news[UNSAVED] > SAVE_EVERY;
    watch->hottest = isinf(news[CELSIUS]) ? (double)NAN : news[CELSIUS];
    watch->next_step =
        step + (int64_t)fmin(fmin(ceil(CONFER_EVERY / news[STEP_SECONDS]), steps), TXF_CHECK_EVERY);
    return true;
}

void txf_monitor_note_save(txf_monitor *watch, double bytes, double began) {
    watch->saved = txf_host_seconds();
    watch->save_is_due = false;
    watch->write_rate = bytes / (watch->saved - began) / 2; // the next may take twice as long
}
