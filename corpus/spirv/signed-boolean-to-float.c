// clang --target=spirv64 -O2 -S: f(0, 1) gives 1.0, not -1.0.
float f(int a, int b) { return -(a < b); }
