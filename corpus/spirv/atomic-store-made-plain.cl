// clang --target=spirv64 -O2 -S: the flag is set by an ordinary OpStore.
void publish(global int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
