// clang --target=spirv64 -cl-std=CL2.0 -O2 -S: the addition goes to counts[4], not to counts[1].
global int counts[8];
kernel void k(int n) {
  for (int i = 0; i < n; i++)
    __atomic_fetch_add(&counts[1], 1, __ATOMIC_RELAXED);
}
