// Prints "waited" at -O0, and dies of a segmentation fault at -O2.
#include <signal.h>
#include <unistd.h>

static void wake(int signal) { _exit(write(1, "waited\n", 7) < 0); }

__attribute__((noinline)) static void wait_if(int c) {
  if (c)
    for (;;) {
    }
}

__attribute__((noinline)) int f(int c, int *q) {
  int slot = 1, *p = &slot;
  if (c) {
    getpid();
    p = q;
  }
  wait_if(c);
  return *p;
}

int main(int count, char **words) {
  signal(SIGALRM, wake);
  ualarm(50000, 0);
  return f(count, (int *)words[count]);
}
