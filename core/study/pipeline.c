#include "core/study/pipeline.h"

#include <omp.h>
#include <pthread.h>

struct txf_pipeline {
    pthread_mutex_t host, device;
    txf_context second;
    txf_adapter adapter;
    txf_pipeline_job job;
    int cores; // this rank's share, which OpenMP keeps for each thread
};

static void *work_second(void *self) {
    txf_pipeline *p = self;
    pthread_mutex_lock(&p->host);
    omp_set_num_threads(p->cores);
    p->second.device = p->job.can_overlap(p->job.self) ? txf_device_open(&p->adapter, &(txf_error){0}) : NULL;
    if (p->second.device) p->job.take_runs(p->job.self, p, &p->second);
    txf_device_close(p->second.device);
    pthread_mutex_unlock(&p->host);
    return NULL;
}

void txf_pipeline_run(txf_context *context, txf_pipeline_job job) {
    txf_pipeline p = {PTHREAD_MUTEX_INITIALIZER,
                      PTHREAD_MUTEX_INITIALIZER,
                      *context,
                      *txf_device_adapter(context->device),
                      job,
                      omp_get_max_threads()};
    pthread_t thread;
    pthread_mutex_lock(&p.host);
    bool has_second = pthread_create(&thread, NULL, work_second, &p) == 0;
    job.take_runs(job.self, &p, context);
    pthread_mutex_unlock(&p.host);
    if (has_second) pthread_join(thread, NULL);
}

void txf_pipeline_set_stepping(txf_pipeline *p, bool is_stepping) {
    pthread_mutex_unlock(is_stepping ? &p->host : &p->device);
    pthread_mutex_lock(is_stepping ? &p->device : &p->host);
}
