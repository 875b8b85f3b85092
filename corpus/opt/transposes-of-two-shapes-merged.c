// clang -O2 -fenable-matrix
#include <stdio.h>

typedef float tall __attribute__((matrix_type(3, 2)));
typedef float wide __attribute__((matrix_type(2, 3)));

void f(wide *sum, tall *a, wide *b) {
  union { tall from; wide to; } turned = {__builtin_matrix_transpose(*b)};
  *sum = __builtin_matrix_transpose(*a) + turned.to;
}

int main(void) {
  static float sum[6], a[6] = {1, 2, 3, 4, 5, 6}, b[6];
  void (*volatile call)(wide *, tall *, wide *) = f;
  call((wide *)sum, (tall *)a, (wide *)b);
  printf("%g\n", sum[1]);
}
