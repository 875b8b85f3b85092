typedef char bytes __attribute__((vector_size(8)));

int f(bytes a) {
  union { bytes lanes; char each[8]; unsigned long all; } u;
  u.lanes = __builtin_shufflevector(a, a, 0, 1, 2, 3, 4, 5, 6, -1);
  u.each[7] = 1;
  return u.all >> 8;
}
