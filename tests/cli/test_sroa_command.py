from tests.support import difftest

SOURCE = """
declare void @use(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define float @f(ptr byval({ i32, [2 x float] }) %in, i1 %c, ptr %other) {
  %s = alloca { i32, [2 x float] }
  %kept = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 12, i1 false)
  call void @use(ptr %kept)
  %last = getelementptr i8, ptr %s, i64 8
  %either = select i1 %c, ptr %last, ptr %other
  %r = load float, ptr %either
  ret float %r
}
"""


def sroa(*flags):
    done = difftest("sroa", *flags, "-", stdin=SOURCE)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_only_the_default_mode_adds_branches():
    assert "br i1 %c" in sroa()
    assert "br i1 %c" not in sroa("--preserve-cfg")


def test_natural_geps():
    assert "getelementptr inbounds { i32, [2 x float] }, ptr %in, i64 0, i32 1, i64 1" in sroa(
        "--natural-geps"
    )


def test_explain_draws_and_gives_reasons_ahead_of_valid_ir(llvm):
    output = sroa("--explain", "--preserve-cfg")
    picture = """\
; %s = alloca { i32, [2 x float] }, align 8
;   0   4   8   12
;   [..]          field 0: i32
;       [......]  field 1: [2 x float]
;   [----------]  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 12, i1 false)
;           [==]  %either = select i1 %c, ptr %last, ptr %other
;   [######]      %s.sroa.0: [8 x i8]
;           [##]  %s.sroa.1: float
"""
    assert picture in output
    assert "not promoted: an access through a select" in output
    assert "kept: its address is passed to a call:\n;       call void @use(ptr %kept)" in output
    assert "alloca float" in llvm.normalize(output)


def test_bad_input_is_one_line():
    done = difftest("sroa", "-", stdin="define void @f( {")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
