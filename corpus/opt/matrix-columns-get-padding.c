// clang -O2 -fenable-matrix
#include <stdio.h>

typedef long double matrix __attribute__((matrix_type(2, 2)));

void f(matrix *to, matrix *from) { *to = __builtin_matrix_transpose(*from); }

int main(void) {
  static matrix from, to;
  void (*volatile call)(matrix *, matrix *) = f;
  from[0][1] = 3;
  call(&to, &from);
  printf("%Lg\n", to[1][0]);
}
