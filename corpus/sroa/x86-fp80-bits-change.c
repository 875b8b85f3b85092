// On x86-64, prints 01 at -O0 and 7f at -O2.
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) void f(long double *out) {
  union {
    __int128 wide;
    long double number;
  } both;
  memset(&both, 1, 10);
  *out = both.number;
}

int main(void) {
  long double number;
  f(&number);
  printf("%02x\n", ((unsigned char *)&number)[9]);
}
