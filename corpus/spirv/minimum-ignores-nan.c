// clang --target=spirv64 -O2 -S: f(NAN, 1) gives 1, not a NaN.
float f(float a, float b) { return __builtin_elementwise_minimum(a, b); }
