; Wrong: 127 + 1 wraps around.
define i1 @src(i8 %x) {
  %next = add i8 %x, 1
  %grows = icmp sgt i8 %next, %x
  ret i1 %grows
}

define i1 @tgt(i8 %x) {
  ret i1 true
}

; Right: with nsw, a sum that wraps is poison.
define i1 @src_nsw(i8 %x) {
  %next = add nsw i8 %x, 1
  %grows = icmp sgt i8 %next, %x
  ret i1 %grows
}

define i1 @tgt_nsw(i8 %x) {
  ret i1 true
}
