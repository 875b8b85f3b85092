#include <math.h>
#include <stdio.h>

#pragma float_control(precise, off, push)
static float sum(float a, float b) { return a + b; }
#pragma float_control(pop)

float less_quotient(float a, float b, float c) { return sum(-a / b, c); }
float f(float a) { return less_quotient(a, INFINITY, 3); }

int main(void) {
  float (*volatile call)(float) = f;
  printf("%g\n", call(1));
}
