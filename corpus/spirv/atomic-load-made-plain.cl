// clang --target=spirv64 -O2 -S: the flag is read by an ordinary OpLoad.
int is_ready(global int *flag) { return __atomic_load_n(flag, __ATOMIC_ACQUIRE); }
