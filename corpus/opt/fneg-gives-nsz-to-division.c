// clang -O2 -fno-honor-nans -fno-signed-zeros
#include <stdio.h>

#pragma float_control(precise, on, push)
static float quotient(float a) { return a / 0.0f; }
#pragma float_control(pop)

float f(float a) { return -quotient(a); }

int main(void) {
  float (*volatile call)(float) = f;
  printf("%f\n", call(1));
}
