/* This is linked into the builds that look for a cause. It must be valid as C89 and as C++.
 *
 * JUDGE_PROBE=cpu reports the stack at each tick of CPU time, and at a crash. JUDGE_PROBE=SECONDS reports
 * it once, after so long, with the output that has not been flushed. samples.py reads the reports.
 * JUDGE_PROBE=unbuffered only turns off the buffer of stdout. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <execinfo.h>
#include <ucontext.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GLIBC__
/* These are std::cout and its flush(). Including <iostream> would treble the time of a build. */
extern void *_ZSt4cout[] __attribute__((weak));
void *_ZNSo5flushEv(void *) __attribute__((weak));
#endif

static void flush_output(void) {
#ifdef __GLIBC__
    if (_ZSt4cout && _ZNSo5flushEv && _ZSt4cout[0]) _ZNSo5flushEv(_ZSt4cout);
#endif
    fflush(stdout);
}

void __asan_on_error(void);
void __asan_on_error(void) { flush_output(); }

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__GLIBC__) && (defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer))
/* This stands in for scanf, under each of its names, and reports the first call that the input does not fit. */
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
int checked_scanf(const char *, ...) __asm__("__isoc99_scanf");
int scanf_of_c89(const char *, ...) __asm__("scanf") __attribute__((alias("__isoc99_scanf")));
int scanf_of_c23(const char *, ...) __asm__("__isoc23_scanf") __attribute__((alias("__isoc99_scanf")));

int checked_scanf(const char *format, ...) {
    static char place[1000];
    const char *at;
    int wanted = 0, got;
    va_list targets;
    va_start(targets, format);
    got = vscanf(format, targets);
    va_end(targets);
    for (at = format; *at; at++)
        if (*at == '%' && at[1] && *++at != '%' && *at != '*' && *at != 'n') wanted++;
    if (got < wanted && !*place && !feof(stdin)) {
        __sanitizer_symbolize_pc(__builtin_return_address(0), "%s:%l", place, sizeof place);
        fprintf(stderr, "\n@scanf %d %d %s\n", got, wanted, place);
    }
    return got;
}
#endif

#ifdef __GLIBC__
enum { MOST_FRAMES = 64, HANDLER_FRAMES = 2, TICK_US = 4000 };
static __thread unsigned long stack_top; /* Only the first thread has one. */
static long input_bytes, first_kib;
static int statm;

/* The size of the address space grows when memory is asked for, and not only when it is used. */
static long mapped_kib(void) {
    char text[32] = "";
    return pread(statm, text, sizeof text - 1, 0) > 0 ? atol(text) * (getpagesize() / 1024) : 0;
}

static unsigned long stack_pointer(void *context) {
#if defined(__x86_64__)
    return ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    return ((ucontext_t *)context)->uc_mcontext.sp;
#else
    return stack_top;
#endif
}

static void report(int number, siginfo_t *signal_info, void *context) {
    static char text[100 + 20 * MOST_FRAMES];
    void *frames[MOST_FRAMES];
    struct rusage usage;
    int count = backtrace(frames, MOST_FRAMES), length, i;
    unsigned long reach = stack_pointer(context);
    (void)signal_info;
    getrusage(RUSAGE_SELF, &usage);
    length = sprintf(text, "\n@sample %ld %ld %lu %d", usage.ru_maxrss, mapped_kib() - first_kib,
                     reach < stack_top ? stack_top - reach : 0, lseek(0, 0, SEEK_CUR) == input_bytes);
    /* An outer frame holds the address after its call. */
    for (i = HANDLER_FRAMES; i < count; i++)
        length += sprintf(text + length, " %lx", (unsigned long)frames[i] - (i > HANDLER_FRAMES));
    text[length] = '\n';
    fwrite(text, 1, length + 1, stderr);
    if (number == SIGALRM) {
        fputs("@unflushed\n", stderr);
        dup2(2, 1);
        flush_output();
    }
    if (number != SIGPROF) _exit(1);
}

/* The unwinder allocates at its first use, which a handler must not. It does so again once a static
 * program has registered its frames, which is after start_probe. */
__attribute__((constructor)) static void prepare_unwinder(void) {
    void *frame;
    sigset_t ticks, before;
    if (!stack_top) return;
    sigfillset(&ticks);
    sigprocmask(SIG_BLOCK, &ticks, &before);
    backtrace(&frame, 1);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

__attribute__((constructor(101))) static void start_probe(void) {
    static char crash_stack[1 << 16];
    static struct sigaction action;
    static struct itimerval timer;
    static stack_t other_stack;
    const char *mode = getenv("JUDGE_PROBE");
    if (!mode) return;
    if (*mode == 'u') {
        setvbuf(stdout, NULL, _IONBF, 0);
        return;
    }
    stack_top = (unsigned long)__builtin_frame_address(0);
    input_bytes = lseek(0, 0, SEEK_END);
    lseek(0, 0, SEEK_SET);
    prepare_unwinder();
    statm = open("/proc/self/statm", O_RDONLY);
    first_kib = mapped_kib();
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&action.sa_mask);
    if (*mode != 'c') {
        sigaction(SIGALRM, &action, NULL);
        alarm(atoi(mode));
        return;
    }
    sigaction(SIGPROF, &action, NULL);
    timer.it_interval.tv_usec = timer.it_value.tv_usec = TICK_US;
    setitimer(ITIMER_PROF, &timer, NULL);
    other_stack.ss_sp = crash_stack;
    other_stack.ss_size = sizeof crash_stack;
    sigaltstack(&other_stack, NULL);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, NULL);
}
#endif

#ifdef __cplusplus
}
#endif
