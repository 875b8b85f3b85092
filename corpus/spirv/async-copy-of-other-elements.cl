// clang --target=spirv64 -cl-std=CL2.0 -O2 -S: two longs are copied, not two ints.
kernel void k(global int *out) {
  local long pair[2];
  pair[0] = 1; pair[1] = 2;
  event_t e = async_work_group_copy(out, (local int *)pair, 2, 0);
  wait_group_events(1, &e);
}
