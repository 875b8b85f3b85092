#include <stdio.h>

__attribute__((noinline)) unsigned char f(unsigned _BitInt(3) x) {
  switch (x) {
  case 0: return 11;
  case 1: return 42;
  case 2: return 23;
  case 3: return 5;
  default: return 99;
  }
}

int main(void) {
  volatile unsigned seven = 7;
  printf("%d\n", f(seven));
}
