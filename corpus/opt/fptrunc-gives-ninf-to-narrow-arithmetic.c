#include <math.h>
#include <stdio.h>

#pragma float_control(precise, off, push)
static double scaled(double a) { return a * 256; }
#pragma float_control(pop)

int f(float a) { return (float)scaled(a) == INFINITY; }

int main(void) {
  int (*volatile call)(float) = f;
  printf("%d\n", call(1e38f));
}
