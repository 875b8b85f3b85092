typedef char bytes __attribute__((vector_size(8)));

short f(bytes *p, bytes a) {
  short middle;
  *p = __builtin_shufflevector(a, a, 0, 1, 2, 3, 4, 5, 6, -1);
  __builtin_memcpy(&middle, (char *)p + 1, 2);
  return middle;
}
