// clang -O2 -march=x86-64-v3
// With no element wanted, `shift` may be too large.
void f(int *to, int *from, int *wanted, int shift, int n) {
  for (int i = 0; i < n; i++)
    if (wanted[i]) (to + (1 << shift))[i] = from[i];
}
