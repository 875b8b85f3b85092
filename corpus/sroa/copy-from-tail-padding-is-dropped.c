// On x86-64, prints -64 at -O0 and 0 at -O2.
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) void f(char *out, long double x) {
  long double copy = x;
  memcpy(out, (char *)&copy + 2, 10);
}

int main(void) {
  char out[10] = {0};
  f(out, 1.5L);
  printf("%d\n", out[5]);
}
