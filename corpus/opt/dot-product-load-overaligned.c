// -fenable-matrix -ffast-math
#include <stdio.h>

typedef float column __attribute__((matrix_type(4, 1)));

float f(float *row, column *other) {
  return (__builtin_matrix_column_major_load(row, 1, 4, 1) * *other)[0][0];
}

int main(void) {
  _Alignas(16) static float numbers[5] = {1, 2, 3, 4, 5};
  static column other;
  float (*volatile call)(float *, column *) = f;
  printf("%g\n", call(numbers + 1, &other));
}
