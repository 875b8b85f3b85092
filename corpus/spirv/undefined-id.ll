; RUN: llc -O0 -mtriple=spirv32-unknown-unknown --spirv-ext=+SPV_INTEL_function_pointers %s -o -
; difftest: {"format": 1, "target": "spirv", "llvm_options": ["--spirv-ext=+SPV_INTEL_function_pointers"], "settings": {"needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: ID has not been defined", "llvm": "22.1.0", "status": "open", "note": "The module uses an id before, or without, defining it."}

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv32-unknown-unknown"

@g0 = internal addrspace(3) global { ptr addrspace(1), double } poison
@g1 = internal addrspace(3) global <1 x i64> poison

define spir_func ptr addrspace(4) @f0(ptr addrspace(4) %a0, ptr byref(ptr addrspace(1)) %a1, i32 %n) {
entry:
  br label %loop0

loop0:
  %p2 = phi ptr [ %p2, %loop0 ], [ %a1, %entry ]
  %p3 = getelementptr inbounds <1 x i64>, ptr addrspace(4) %a0, i32 0
  %v4 = icmp ult i32 %n, 1
  br i1 %v4, label %loop0, label %exit1

exit1:
  %p5 = addrspacecast ptr %a1 to ptr addrspace(4)
  %v6 = atomicrmw xchg ptr addrspace(3) @g1, i64 3 monotonic, align 8
  ret ptr addrspace(4) %p3
}

define spir_func void @f1(ptr byval(<1 x i64>) %a0, ptr byval({ ptr addrspace(1), double }) %a1, i32 %n) {
entry:
  %v3 = icmp ult i32 %n, 6
  br i1 %v3, label %arm0, label %arm1

arm0:
  %p4 = addrspacecast ptr addrspace(3) @g1 to ptr addrspace(4)
  %p5 = call spir_func ptr addrspace(4) @f0(ptr addrspace(4) %p4, ptr byref(ptr addrspace(1)) %a0, i32 %n)
  %p6 = call spir_func ptr addrspace(4) @f0(ptr addrspace(4) %p4, ptr byref(ptr addrspace(1)) %a1, i32 %n)
  br label %join2

arm1:
  br label %join2

join2:
  %p7 = phi ptr [ %a1, %arm0 ], [ @f0, %arm1 ]
  %v8 = icmp ult ptr %p7, %a1
  %p9 = addrspacecast ptr addrspace(3) @g1 to ptr addrspace(4)
  %p10 = load ptr addrspace(2), ptr %a0, align 4
  ret void
}

define spir_kernel void @main(ptr addrspace(3) %a0, ptr addrspace(3) %a1, ptr addrspace(3) %a2, ptr addrspace(3) %a3, i32 %n) {
entry:
  %slot7 = alloca ptr addrspace(1), align 4
  %v0 = load i64, ptr addrspace(3) %a2, align 8
  store <1 x i64> splat (i64 2), ptr addrspace(3) @g1, align 8
  %v1 = cmpxchg ptr addrspace(3) %a3, i64 2, i64 %v0 seq_cst monotonic, align 8
  %v2 = extractvalue { i64, i1 } %v1, 0
  %v3 = atomicrmw umax ptr addrspace(3) @g1, i32 1 monotonic, align 4
  %p4 = getelementptr double, ptr addrspace(3) %a2, i32 0
  %v5 = atomicrmw xchg ptr addrspace(3) %a1, i32 3 monotonic, align 4
  %p6 = addrspacecast ptr addrspace(3) @g0 to ptr addrspace(4)
  %p8 = call spir_func ptr addrspace(4) %slot7(ptr addrspace(4) %p6, ptr byref(ptr addrspace(1)) %slot7, i32 %n)
  br label %loop9

loop9:
  %p11 = phi ptr addrspace(4) [ %p11, %loop9 ], [ %p6, %entry ]
  %v12 = ptrtoint ptr addrspace(3) %a2 to i32
  %p13 = inttoptr i32 %v12 to ptr addrspace(3)
  %v14 = cmpxchg ptr addrspace(3) @g0, i32 %v12, i32 %v12 seq_cst monotonic, align 4
  %v15 = extractvalue { i32, i1 } %v14, 0
  %v16 = load double, ptr addrspace(3) %p4, align 8
  %p17 = getelementptr { ptr addrspace(1), double }, ptr addrspace(4) %p11, i32 0, i32 0
  %p18 = load ptr addrspace(1), ptr addrspace(4) %p17, align 4
  %v19 = icmp ult i32 %n, 7
  br i1 %v19, label %loop9, label %exit10

exit10:
  ret void
}
