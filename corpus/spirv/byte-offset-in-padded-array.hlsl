// clang --target=spirv-unknown-vulkan1.3-compute -O2 -S: rows[4] is read, not rows[3].
RWStructuredBuffer<float> data;
groupshared float3 rows[5];
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
  rows[i] = data[1];
  data[0] = rows[3].x;
}
