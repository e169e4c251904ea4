// The threading primitives that the thread pool needs, over POSIX or Win32.
#pragma once

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE Thread;
typedef unsigned ThreadResult;
#define THREAD_CALL __stdcall

// A condition variable and its mutex.
typedef struct {
  SRWLOCK lock;
  CONDITION_VARIABLE variable;
} Condition;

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

static inline void condition_init(Condition *condition) {
  *condition = (Condition){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
}
static inline void condition_destroy(Condition *condition) { (void)condition; }
static inline void condition_lock(Condition *condition) { AcquireSRWLockExclusive(&condition->lock); }
static inline void condition_unlock(Condition *condition) { ReleaseSRWLockExclusive(&condition->lock); }
static inline void condition_wait(Condition *condition) {
  SleepConditionVariableSRW(&condition->variable, &condition->lock, INFINITE, 0);
}
static inline void condition_broadcast(Condition *condition) { WakeAllConditionVariable(&condition->variable); }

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
  pthread_cond_t variable;
} Condition;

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

static inline void condition_init(Condition *condition) {
  pthread_mutex_init(&condition->lock, NULL);
  pthread_cond_init(&condition->variable, NULL);
}

static inline void condition_destroy(Condition *condition) {
  pthread_cond_destroy(&condition->variable);
  pthread_mutex_destroy(&condition->lock);
}

static inline void condition_lock(Condition *condition) { pthread_mutex_lock(&condition->lock); }
static inline void condition_unlock(Condition *condition) { pthread_mutex_unlock(&condition->lock); }
static inline void condition_wait(Condition *condition) { pthread_cond_wait(&condition->variable, &condition->lock); }
static inline void condition_broadcast(Condition *condition) { pthread_cond_broadcast(&condition->variable); }
#endif
