// clang --target=spirv64 -O2 -S: overflows(-2, 3) gives 1.
int overflows(int a, int b) {
  int product;
  return __builtin_mul_overflow(a, b, &product);
}
