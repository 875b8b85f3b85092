// clang -O2 -march=x86-64-v3
#include <stdio.h>

void f(int *a, int n) {
  int v = -2100000000;
#pragma clang loop vectorize_width(8) interleave_count(1) vectorize_predicate(enable)
  for (int i = 0; i < n; i++, v += 290000000) a[i] = v < 0;
}

int main(void) {
  int a[12];
  void (*volatile call)(int *, int) = f;
  call(a, 12);
  printf("%d\n", a[11]);
}
