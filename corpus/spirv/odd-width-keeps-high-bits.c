// clang --target=spirv64 -O2 -S: f(1 << 24, 1) gives 1 << 23, not 0.
unsigned f(unsigned a, unsigned b) { return (unsigned _BitInt(24))a / (unsigned _BitInt(24))(b + 1); }
