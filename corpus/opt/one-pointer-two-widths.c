#include <stdio.h>
#include <string.h>

void f(unsigned char *a, long count) {
  for (long i = 0; i < count; i++) {
    unsigned short wide = 0x0101;
    unsigned char x = a[i];
    if (__builtin_expect(x == 7, 0))
      memcpy(a + i, &wide, 2);
    a[i] = (x * 3 ^ x >> 3) * 5 + (x ^ x >> 5) * 7;
  }
}

int main(void) {
  static unsigned char a[200] = {7};
  void (*volatile call)(unsigned char *, long) = f;
  call(a, 128);
  printf("%d\n", a[1]);
}
