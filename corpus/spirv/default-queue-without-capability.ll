; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Opcode GetDefaultQueue requires one of these capabilities: DeviceEnqueue", "llvm": "22.1.0", "status": "open", "note": "get_default_queue does not declare the capability DeviceEnqueue."}

@__block_literal_global = internal addrspace(1) constant { i32, i32 } { i32 1775599451, i32 1718855922 }, align 4

define spir_kernel void @test_enqueue_empty() {
entry:
  %call = call spir_func ptr @_Z17get_default_queuev()
  ret void
}

declare spir_func ptr @_Z17get_default_queuev()

declare spir_kernel void @__test_enqueue_empty_block_invoke_kernel(ptr addrspace(4))
