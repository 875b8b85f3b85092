#include <stdio.h>

typedef int int3 __attribute__((ext_vector_type(3)));

__attribute__((noinline)) int f(const int3 *x) { return __builtin_reduce_mul(*x > 0); }

int main(void) {
  int3 x = {1, 2, 3};
  printf("%d\n", f(&x));
}
