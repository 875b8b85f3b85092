#include <stdio.h>

unsigned f(const short *low, const unsigned short *high) {
  unsigned odd = 0;
  for (int i = 0; i < 8; i++) odd += (low[i] < high[i]) & high[i];
  return odd;
}

int main(void) {
  short low[8] = {0};
  unsigned short high[8] = {40001, 40003, 40005};
  unsigned (*volatile call)(const short *, const unsigned short *) = f;
  printf("%u\n", call(low, high));
}
