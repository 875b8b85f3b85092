; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "new poison from getelementptr inbounds", "llvm": "22.1.0", "status": "fixed", "note": "The referee judged a program with an object larger than half its address space, which the LangRef forbids."}

target datalayout = "p10:8:8"

declare void @llvm.memcpy.p10.p0.i64(ptr addrspace(10), ptr, i64, i1)

define void @f(ptr addrspace(10) dereferenceable(160) %a) {
entry:
  %v1 = alloca [140 x i8]
  %v2 = getelementptr i8, ptr %v1, i64 128
  call void @llvm.memcpy.p10.p0.i64(ptr addrspace(10) %a, ptr %v1, i64 140, i1 false)
  store i8 0, ptr %v2
  ret void
}
