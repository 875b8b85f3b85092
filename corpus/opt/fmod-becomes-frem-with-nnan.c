#include <math.h>
#include <stdio.h>

int f(float x) { return isinf(x) ? -1 : isnan(fmod(x, 3.0)); }

int main(void) {
  int (*volatile call)(float) = f;
  printf("%d\n", call(NAN));
}
