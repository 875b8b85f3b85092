; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i1 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %vec.phi = phi <2 x i8> [ zeroinitializer, %vector.ph ], [ splat (i8 1), %vector.body ]
; WRONG-NEXT: br i1 true, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %0 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> splat (i1 true))
; WRONG-NEXT: %1 = zext i1 %0 to i8
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v7 = trunc nsw i8 %1 to i1
; WRONG-NEXT: ret i1 %v7
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i1 @llvm.vector.reduce.or.v2i1(<2 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified nsw on trunc", "llvm": "22.1.0", "status": "open", "note": "A reduction of which only the low bits are demanded is narrowed and zero-extended, and a later trunc keeps the nsw that spoke of the high bits.", "triage": {"harm": "poison", "confirmed": "LangRef, 'trunc .. to' Instruction: with nsw, 1 truncated to i1 is poison, where the loop gave -1", "from_c": "Not reached with a reduction that is kept as a signed char: InstCombine leaves no trunc", "found": "campaign", "tracker": "none found"}}

define i1 @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = and i8 %v1, 1
  %v4 = or i8 %v3, -1
  %v5 = add i8 %v2, 1
  %v6 = icmp sgt i8 %v2, 0
  br i1 %v6, label %bb2, label %bb1

bb2:
  %v7 = trunc nsw i8 %v4 to i1
  ret i1 %v7
}
