#include <stdio.h>

struct token { int value, kind; };

__attribute__((noinline)) void show(struct token t) { printf("%d\n", t.kind); }

static struct token make(int kind, int bit) {
  struct token t;
  t.kind = kind;
  switch (kind) {
  case 1: t.value = 1 << bit; break;
  case 5: t.value = getchar(); break;
  case 9: t.value = puts("nine"); break;
  }
  return t;
}

void show_all(int count, int scale, int bit) {
  for (int i = 1; i <= count; i++) show(make(i * scale, bit));
}

int main(void) {
  volatile int count = 1;
  show_all(count, 2, 40);
}
