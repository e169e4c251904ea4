// The little that the crew needs of threads: from POSIX, or from Windows with no library in between.
#pragma once

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE Thread;
typedef unsigned ThreadResult;
#define THREAD_CALL __stdcall

// A lock, and a way to sleep under it until rung.
typedef struct {
  SRWLOCK lock;
  CONDITION_VARIABLE rung;
} Bell;

static inline bool thread_start(Thread *thread, ThreadResult(THREAD_CALL *run)(void *), void *argument) {
  *thread = (HANDLE)_beginthreadex(NULL, 0, run, argument, 0, NULL);
  return *thread != NULL;
}

static inline void thread_join(Thread thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

static inline void thread_yield(void) { SwitchToThread(); }
static inline long process_id(void) { return (long)GetCurrentProcessId(); }

static inline void bell_open(Bell *bell) { *bell = (Bell){SRWLOCK_INIT, CONDITION_VARIABLE_INIT}; }
static inline void bell_close(Bell *bell) { (void)bell; }
static inline void bell_lock(Bell *bell) { AcquireSRWLockExclusive(&bell->lock); }
static inline void bell_unlock(Bell *bell) { ReleaseSRWLockExclusive(&bell->lock); }
static inline void bell_wait(Bell *bell) { SleepConditionVariableSRW(&bell->rung, &bell->lock, INFINITE, 0); }
static inline void bell_ring(Bell *bell) { WakeAllConditionVariable(&bell->rung); }

#else
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

typedef pthread_t Thread;
typedef void *ThreadResult;
#define THREAD_CALL

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t rung;
} Bell;

// The thread blocks signals, so that the host's handlers run on the host's own threads.
static inline bool thread_start(Thread *thread, ThreadResult (*run)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

static inline void thread_join(Thread thread) { pthread_join(thread, NULL); }
static inline void thread_yield(void) { sched_yield(); }
static inline long process_id(void) { return (long)getpid(); }

static inline void bell_open(Bell *bell) {
  pthread_mutex_init(&bell->lock, NULL);
  pthread_cond_init(&bell->rung, NULL);
}

static inline void bell_close(Bell *bell) {
  pthread_cond_destroy(&bell->rung);
  pthread_mutex_destroy(&bell->lock);
}

static inline void bell_lock(Bell *bell) { pthread_mutex_lock(&bell->lock); }
static inline void bell_unlock(Bell *bell) { pthread_mutex_unlock(&bell->lock); }
static inline void bell_wait(Bell *bell) { pthread_cond_wait(&bell->rung, &bell->lock); }
static inline void bell_ring(Bell *bell) { pthread_cond_broadcast(&bell->rung); }
#endif
