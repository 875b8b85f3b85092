#include <limits.h>
#include <stdio.h>

int f(unsigned n) { return n ? f(n - 1) + (1 << 30) : INT_MIN; }

int main(void) {
  int (*volatile call)(unsigned) = f;
  printf("%d\n", call(3));
}
