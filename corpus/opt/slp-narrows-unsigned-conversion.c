// -march=x86-64-v3
#include <stdio.h>

void f(float *restrict to, const signed char *from) {
  to[0] = (unsigned long)from[0];
  to[1] = (unsigned long)from[1];
  to[2] = (unsigned long)from[2];
  to[3] = (unsigned long)from[3];
}

int main(void) {
  signed char from[4] = {-32};
  float to[4];
  void (*volatile call)(float *, const signed char *) = f;
  call(to, from);
  printf("%g\n", to[0]);
}
