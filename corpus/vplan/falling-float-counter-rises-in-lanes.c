#include <stdio.h>

void f(double *a, double step, int n) {
  double x = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++, x -= step) a[3 * i] = x;
}

int main(void) {
  static double a[192];
  void (*volatile call)(double *, double, int) = f;
  call(a, 1, 64);
  printf("%g\n", a[3]);
}
