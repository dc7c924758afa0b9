#include "core/base/offline.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

typedef struct job {
    void (*work)(void *context);
    void *context;
    int failure; // an errno
} job;

// A seccomp filter applies to the thread that sets it, and to all that it starts.
static void *work_offline(void *argument) {
    job *j = argument;
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENETDOWN),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {TXF_COUNT(rules), rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        j->work(j->context);
    else
        j->failure = errno;
    return NULL;
}

bool txf_offline(void (*work)(void *context), void *context, txf_error *error) {
    job j = {work, context, 0};
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, work_offline, &j);
    if (!failure) pthread_join(thread, NULL);
    if (failure || j.failure)
        txf_error_set(error, TXF_FAILED, "cannot shut out the network with seccomp while files are read: %s",
                      strerror(failure ? failure : j.failure));
    return error->status == TXF_OK;
}
