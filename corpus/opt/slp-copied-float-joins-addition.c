#include <stdio.h>
#include <string.h>

__attribute__((noinline)) void f(float *restrict to, const float *from) {
  to[0] = from[0];
  to[1] = from[1] + 1;
  to[2] = from[2] + 2;
  to[3] = from[3] + 3;
}

int main(void) {
  unsigned signalling = 0x7fa00000, bits;
  float from[4] = {0}, to[4];
  memcpy(from, &signalling, 4);
  f(to, from);
  memcpy(&bits, to, 4);
  printf("%x\n", bits);
}
