/* Ordinary C with loops and bit twiddling, as input for the reducer's benchmark. */
#include <stddef.h>
#include <stdint.h>

uint32_t hash(const uint8_t *bytes, size_t length, uint32_t state) {
  for (size_t i = 0; i < length; i++) {
    state ^= bytes[i] * 0x9e3779b1u;
    state = (state << 13 | state >> 19) * 5 + 7;
  }
  return state ^ state >> 16;
}

void brighten(uint8_t *restrict out, const uint8_t *restrict in, int count, int by) {
  for (int i = 0; i < count; i++) {
    int level = in[i] + by;
    out[i] = level < 0 ? 0 : level > 255 ? 255 : level;
  }
}

int dot(const short *a, const short *b, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

void multiply(int n, double *restrict c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void sort(int *items, int count) {
  for (int i = 1; i < count; i++) {
    int item = items[i], j = i;
    for (; j > 0 && items[j - 1] > item; j--) items[j] = items[j - 1];
    items[j] = item;
  }
}

uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  return result;
}

int distance(const char *a, int m, const char *b, int n) {
  int row[64];
  for (int j = 0; j <= n; j++) row[j] = j;
  for (int i = 1; i <= m; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= n; j++) {
      int best = diagonal + (a[i - 1] != b[j - 1]);
      if (row[j] + 1 < best) best = row[j] + 1;
      if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[n];
}
