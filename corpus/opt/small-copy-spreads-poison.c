typedef char bytes __attribute__((vector_size(8)));

char f(char *to, bytes *p, bytes a) {
  *p = __builtin_shufflevector(a, a, 0, 1, 2, 3, 4, 5, 6, -1);
  __builtin_memcpy(to, (char *)p + 4, 4);
  return to[0];
}
