// clang --target=spirv64 -cl-std=CL2.0 -O2 -S: second points to numbers[4], not to numbers[1].
global int numbers[8];
global int *global second = &numbers[1];
kernel void k(global int *out) { *out = *second; }
