#include <stdio.h>

void f(float *a) {
  float *from = a, *to = a + 2;
  unsigned char left = 129;
  do {
    *to = *from * 3 + 1;
    from += 1, to += 2;
  } while (--left);
}

int main(void) {
  static float a[300];
  void (*volatile call)(float *) = f;
  call(a);
  printf("%g\n", a[6]);
}
