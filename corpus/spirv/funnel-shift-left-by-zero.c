// clang --target=spirv64 -O2 -S: with n = 0 the test is gone, and low is shifted by 32.
unsigned shift_pair(unsigned high, unsigned low, unsigned n) {
  return n == 0 ? high : high << n | low >> (32 - n);
}
