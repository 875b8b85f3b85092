"""The shapes of expression that optimisers look for, as a grammar.

Random operations seldom line up into anything that a rewrite matches, so most productions are idioms: what
programmers write, and what one pass leaves for the next. `evaluation` then bends each a little, because a
rewrite goes wrong on the near miss that it should have refused.

    x y z, a b, f g     integers, conditions and floats; one letter is one value throughout a production
    C D, S T            any constants, and shift amounts; `constants.FORMULAS` has those made from them
    (beside x y)        y, with x computed first and used elsewhere
    one|other           either operator, the same throughout a production; with a ' it is drawn afresh
"""

FAMILIES = {
    "arith": "add|sub|mul|add|sub",
    "bit": "and|or|xor",
    "sh": "shl|lshr|ashr",
    "div": "udiv|sdiv|urem|srem",
    "mm": "smin|smax|umin|umax",
    "sat": "uadd.sat|usub.sat|sadd.sat|ssub.sat|ushl.sat|sshl.sat",
    "count": "ctpop|ctlz|cttz|abs|bitreverse|bswap",
    "funnel": "fshl|fshr",
    "ext": "zext|sext",
    "bool": "zbool|sbool",
    "en": "eq|ne",
    "rel": "ult|ule|ugt|uge|slt|sle|sgt|sge",
    "logic": "both|either",
    "checked": "uadd.result|sadd.result|usub.result|ssub.result|umul.result|smul.result",
    "overflows": "uadd.flag|sadd.flag|usub.flag|ssub.flag|umul.flag|smul.flag",
    "farith": "fadd|fsub|fmul|fdiv",
    "fmm": "minnum|maxnum|minimum|maximum|copysign",
    "fsign": "fneg|fabs",
    "round": "floor|ceil|roundeven|sqrt",
    "frel": "olt|ole|ogt|oge|oeq|one|ord|uno|ueq|une|fult|fule|fugt|fuge",
    "itof": "sitofp|uitofp",
    "ftoi": "fptosi|fptoui",
}
"""Operators that may stand for each other."""

UNIONS = {
    "op": "arith|arith|bit|bit|sh",
    "any": "op|op|op|op|div|mm|sat",
    "cmp": "en|rel|rel",
    "ao": "and|or|logic|logic",
}

PLAIN_INTEGERS = """
    (op x y); (op x y); (op x C); (op x C); (arith x y); (arith x C); (bit x C); (sh x S); (sub C x);
    (mm x y); (select a x y); (select a x C); (ext x); (trunc x); (bool a); (any x y); (div x C); (count x)
"""
PLAIN_CONDITIONS = """
    (cmp x y); (cmp x C); (cmp x C); (cmp x 0); (cmp (add x C) D); (cmp (arith x C) y); (ao a b)
"""
PLAIN_FLOATS = "(farith f g); (farith f C); (fsign f); (fmm f g); (select a f g); (itof x); (fresize f)"

INTEGERS = """
    (any (any' x C) D); (any (any' x y) x); (any (any' x y) y); (any (any' C x) D); (any C (any' x D));
    (any (any' x y) (any' x z)); (any (any' x z) (any' y z)); (any (any' x C) (any' x D));
    (op (op' x y) (op'' x y)); (op (op' x C) (op'' y C)); (op (op' (op'' x C) y) D); (op (op x y) (op z x));
    (op (not x) y); (not (any x y)); (not (any (not x) y)); (any (not x) (not y)); (any (neg x) y);
    (neg (any x y)); (neg (any x C)); (any (neg x) C); (any (neg x) (neg y)); (neg (select a x (neg y)));
    (bit (bit' x (not y)) (bit'' (not x) y)); (bit (bit' x z) (bit' y (not z))); (bit x (neg x));
    (bit x (add x -1)); (bit (add x M) H); (bit (bit' x C) (bit' y ~C)); (add (mul x C) x); (mul x P);
    (sh (sh' x S) T); (sh (sh' x S) S); (sh (sh' x y) y); (sh (sh' C x) S); (sh C (add x S)); (sh (op x C) S);
    (op (sh x S) (sh y S)); (and (sh x S) M); (op x (shl 1 y)); (add (shl 1 x) -1); (div x (shl P y));
    (or (shl x S) (lshr y R)); (or (shl x y) (lshr x (sub W y))); (funnel x y S); (funnel x x y);
    (or (shl x (and y W-1)) (lshr x (and (neg y) W-1))); (funnel x 0 y); (funnel (op x C) y z);
    (select (en y 0) x (or (shl x y) (lshr z (sub W y)))); (op (ashr x W-1) y); (op (lshr x W-1) C);
    (div (mul x C) D); (div (mul x y) y); (div (shl x y) (shl z y)); (div (mul x y) (mul x z)); (div x P);
    (sub x (mul (udiv|sdiv x y) y)); (add (div x C) (mul (div' (div'' x C) D) C)); (mul (div x C) C);
    (op (div x y) (div' x y)); (div x (select a P C)); (div (ext x) (ext y)); (div (ext x) C); (div C x);
    (select (rel x y) x y); (select (rel x C) x C+1); (select (cmp x C) (op x D) y); (mm (mm' x C) D);
    (mm (add x C) D); (sub (mm x y) x); (op (mm x y) (mm' x y)); (select (rel x y) (sub x y) (sub y x));
    (select (rel x y) (sub x y) 0); (select (rel (add x y) x) -1 (add x y)); (select (rel x 0) (neg x) x);
    (xor (add x (ashr x W-1)) (ashr x W-1)); (abs (op x y)); (abs (neg x)); (count (op x C)); (count (ext x));
    (select (en x 0) W (count x)); (op (count x) C); (count (bit x (neg x))); (count (sh C x));
    (select (en x C) (any x y) z); (select (en x y) (any x z) (any y z)); (select (en x 0) 0 (any x y));
    (select (en x 0) y (any y x)); (select (en x C) D (any x C+1)); (select (en (and x P) 0) y (op y Q));
    (select (en (and x P) 0) C D); (select (en (and x C) 0) x (bit x C)); (select (rel x 0) C D);
    (select a (any x y) x); (select a (any x y) (any x z)); (select a (any x C) (any y C)); (select a C C+1);
    (select a (select b x y) y); (select a (select b x y) (select b y x)); (select (ao a b) x (select a y z));
    (any (select a x C) D); (any (select a x y) (select a z x)); (any (select a C D) x); (op (bool a) x);
    (op (bool a) (bool' b)); (any (bool a) C); (sub (zbool (rel x y)) (zbool (rel' x y)));
    (select (en x y) 0 (select (rel x y) -1 1)); (select (overflows x y) MAX|-1|MIN (checked x y));
    (op (checked x y) (op' x y)); (checked x C); (select (overflows x C) y (arith x C)); (freeze (any x C));
    (trunc (any (ext x) (ext' y))); (trunc (any (ext x) C)); (trunc (sh (op (ext x) (ext y)) S));
    (trunc (smin (smax (arith (ext x) (ext y)) HALFMIN) HALFMAX)); (ext (op (trunc x) C)); (ext (trunc x));
    (any (ext x) (ext y)); (op (ext (op' x C)) D); (trunc (count (ext x))); (ext (sh (sh' (trunc x) S) S));
    (or (shl (zext x) HALF) (zext y)); (trunc (select a (ext x) C)); (ext (select a x C)); (trunc (sh x S));
    (select (rel x 1) (shl 1 (sub W (ctlz (add x -1)))) 1); (select (lowbit x) (op y C) y);
    (select (en x y) x (any x y)); (select (en (bit x y) 0|-1) (bit' x y) (bit'' x y));
    (select (en x C) D (count x)); (select (en x 0) 0|-1 (op (op' x C) D)); (select (cmp x C) (mm x D) C);
    (select (rel x C) (arith x D) MAX|-1|MIN|0); (select (rel (not x) y) -1 (add x y));
    (select (rel x 0|-1) (sh x y) (sh' x y)); (select (en (and x M) 0) x (and (add x P|M) H));
    (select (rel (srem x P) 0) (add (srem x P) P) (srem x P)); (select (rel x C) (op x D) (op C D));
    (select (en x 0) y (funnel y z x)); (select (en (and x C) 0) 0 (sh x S)); (select a x (op x y));
    (select (rel x C) (select (rel' x D) D x) C); (select (en (and x 1) 0) (and (lshr x S) 1) 1);
    (select a (mm x y) (mm x z)); (select a (ext x) (ext y)); (select a (bool b) C); (sub (select a x y) x);
    (sub C (mm x y)); (mul (abs x) (abs x)); (mul (select a 1 -1) x); (mul (sh x S) y); (mul (shl 1 y) x);
    (mul (arith (shl 1 y) 1) x); (mul (div x y) y); (div (sh x y) (shl 1 y)); (div (neg x) x);
    (div x (ext y)); (div (op x y) x); (div (add (mul x C) y) C); (div (sh x S) (sh x T));
    (div (mul x C) (mul x D)); (div x (mm (shl 1 y) P)); (div (sub x y) (sub y x)); (sh (ext x) (ext y));
    (sh x (select a S T)); (sh (op (sh' x S) y) S); (sh (mul x C) S); (sh (bit x C) (sub W-1 y));
    (sub (op x y) (op x z)); (sub z (op (sub x y) C)); (sub z (select a (neg x) x)); (sub z (sh x S));
    (sub C (add x D)); (arith (arith x y) (arith' z C)); (mm (op x y) (op x z)); (mm (not x) C);
    (mm (count x) S); (sat (sat' x C) D); (checked (add x C) D); (count (count' x)); (count (sh x y));
    (count (select a x C)); (count (op x (count x))); (funnel x y (neg z)); (funnel 0 x y);
    (bit (funnel x y z) (funnel y x z)); (trunc (or (shl (zext x) y) (lshr (zext x) (sub HALF y))));
    (trunc (sh C (ext x))); (trunc (op x C)); (bool (en (and x (shl 1 y)) 0)); (bool (cmp (op x C) D));
    (and (op (op' x C) y) M); (or (op x y) H); (sh (op (or x H) y) R); (add (bit x C) D); (add (xor x MIN) C);
    (bit (bool (rel x 0)) (lshr x W-1))
"""
CONDITIONS = """
    (cmp (any x C) D); (cmp (any C x) D); (cmp (any x y) x); (cmp (any x y) 0); (cmp (any x C) x);
    (cmp (any x z) (any y z)); (cmp (any x C) (any y D)); (cmp (any x y) (any' x y)); (cmp (not x) (not y));
    (cmp (and (sh x S) C) D); (en (and x (sh P y)) 0); (en (and (sh x y) (sh' z S)) 0); (cmp (and x M) x);
    (cmp (and x H) C); (cmp (xor x MIN) C); (cmp (sh (sh' x S) S) x); (cmp (count x) S); (cmp (sh C x) D);
    (en (and x (add x -1)) 0); (cmp (ext x) (ext' y)); (cmp (ext x) C); (cmp (trunc x) C); (cmp (neg x) y);
    (cmp (ext (trunc x)) x); (cmp (add (arith (ext x) (ext y)) HALFMIN) HALFMAX); (cmp (select a C x) D);
    (cmp (op (bool a) (bool' b)) C); (en (div (mul x y) x) y); (rel (udiv -1 x) y); (overflows x C);
    (ao (cmp x C) (cmp' x D)); (ao (cmp (add x C) D) (cmp' x C+1)); (ao (cmp x y) (cmp' x y));
    (ao (cmp x 0) (cmp y 0)); (ao (cmp x -1) (cmp y -1)); (ao (cmp x 0) (rel x y)); (ao (en x C) (cmp y x));
    (ao (en (and x C) 0) (en (and x D) 0)); (ao (en (and x y) y) (en (and x z) z)); (ao (rel x z) (rel y z));
    (ao (en (and x C) D) (en' (and x P) 0)); (ao (en x 0) (cmp (count x) S)); (ao (en x 0) (overflows x y));
    (ao (en y 0) (rel (arith x y) x)); (ao (en (trunc x) (trunc y)) (en (lshr x HALF) (lshr y HALF)));
    (ao a (ao' b (not a))); (ao (ao' a b) (ao'' a (cmp x y))); (ao (not a) (not b)); (not (ao a b));
    (ao (ao' a (not b)) (ao' (not a) b)); (select a b (cmp x y)); (xor (cmp x C) (cmp' y D)); (lowbit x);
    (ao (en (and x y) 0) (en (and x z) 0)); (ao (en (and x P) 0) (en (and x (shl 1 y)) 0));
    (ao (cmp x 0|-1) (cmp' (op x y) C)); (ao (cmp (op x C) D) (cmp' (op' x D) C));
    (ao (en x 0) (rel (add x -1) y)); (ao (rel x 0) (rel' x (and y MAX)));
    (ao (cmp (add x P) (shl P 1)) (en (and x H) 0)); (ao (lowbit x) (cmp x C));
    (ao (ao' (cmp x C) a) (cmp' x D)); (ao a (select b a (cmp x y)));
    (select (cmp x y) (cmp' x z) (cmp' y z)); (cmp (trunc x) (trunc y)); (cmp (trunc (sh x S)) C);
    (cmp (mul x C) (mul y C)); (cmp (div x C) x); (cmp (select a x y) (select a y z));
    (cmp (select (rel x y) C D) C); (cmp (bit x (neg x)) x); (cmp (op (op' x C) D) C+1);
    (en (or (xor x y) (sub z y)) 0); (cmp (funnel x x y) C); (cmp (abs x) x); (cmp (mul (zext x) (zext y)) M);
    (overflows (add x C) D); (lowbit (op x C)); (lowbit (sh C x))
"""

SHARING = """
    (beside (mul (add x C) y) (mul (add x D) y)); (beside (mul x y) (mul (add|or|sub x C) y));
    (beside (add x (mul y C)) (add x (mul y D))); (beside (add x y) (add x (shl y S)));
    (beside (add|mul|mm x y) (add|mul|mm (add|mul|mm x z) y)); (beside (op x C) (op (op x y) C));
    (beside (udiv x y) (urem x y)); (beside (srem x y) (sdiv x y));
    (beside (div x y) (sub x (mul (div x y) y))); (beside (arith x y) (checked x y));
    (beside (any x y) (any y x)); (beside (op (op' x y) z) (op (op' y x) z)); (add (mul x y) (mul x z));
    (arith (mul x (mul x y)) (mul x x)); (arith (arith' x (neg y)) (arith y C));
    (xor (bit x C) (xor (bit' x D) y)); (op (op x C) (op (op y x) D)); (add (shl x S) (add (mul x C) y))
"""
NARROWING = """
    (trunc (any (op (ext x) C) (ext' y))); (trunc (sh (op (ext x) (ext y)) (and (ext z) 3)));
    (trunc (op (op' (ext x) (ext y)) (select a (ext z) C))); (trunc (div (op (zext x) C) (zext y)));
    (and (op (op' x H) y) M); (lshr (op (bit x M) y) S); (shl (any (bit x H) y) R); (trunc (op (bit x H) y));
    (and (count (bit x C)) D); (and (op (ext x) C) M); (and (funnel (bit x C) y S) D);
    (or (op (bit x C) y) ~C); (and (bit (lshr x S) (bit (lshr x T) x)) 1);
    (and (select a (op (ext x) y) C) M); (and (ashr (op x y) S) M)
"""

FLOATS = """
    (farith (fsign f) g); (farith (fsign f) (fsign g)); (fsign (farith f g)); (fsign (farith f C));
    (farith C f); (farith (farith' f C) D); (farith f (fsign f)); (farith (select a C D) f); (farith f f);
    (select (frel f 0) (fneg f) f); (select (frel f 0) (fsub 0 f) f); (select (frel f g) f g);
    (select (frel f C) C f); (select (frel f C) (farith f g) g); (select a (farith f g) f); (round (fsign f));
    (fsign (select a (fsign' f) g)); (select a (fsign f) (fsign g)); (fmm (fsign f) C); (fmm (fmm' f C) D);
    (fmm C (fsign f)); (select (rel (bits f) 0) C -C); (farith (itof x) (itof y)); (farith (itof x) C);
    (fresize (farith (fresize f) (fresize g))); (itof (ftoi f)); (farith f (itof (bool a))); (fma f g C);
    (unbits (bit (bits f) MIN|MAX)); (round (itof x)); (frem f C); (itof (ext x)); (fmul f (select a 1 -1|0));
    (select (frel f 0) (farith f C) C); (select (frel f f) f C); (select (frel f 0) f (fmul f g));
    (farith f (farith' f g)); (fneg (select a (fneg f) g)); (fneg (fmm f C));
    (fresize (select a (fresize f) g)); (fresize (fsign (fresize f))); (fresize (round (fresize f)));
    (select (frel f C) (select (frel' f D) D f) C); (copysign (fsign f) (fsign' g)); (fdiv f 0|-0.0);
    (farith (farith' (fneg f) g) C); (select (frel f g) (fneg f) (fneg g)); (select (frel f 0) f (fsign f));
    (fma (fsign f) (fsign g) f); (fma f C D); (select a (farith f C) (farith g C)); (fmm f (fneg f));
    (fsign (select a C f)); (select a (copysign f g) (fneg f)); (farith (select a f 0) (select a 0 g))
"""
FLOAT_CONDITIONS = """
    (frel f g); (frel f C); (frel (fsign f) C); (frel (farith f g) 0); (frel (farith C f) 0);
    (frel (itof x) C); (frel (fresize f) C); (frel (fsign f) f); (frel (fmm f C) D); (frel (round f) f);
    (is.fpclass (fsign f)); (ao (frel f C) (frel' f D)); (ao (frel f 0) (frel g 0));
    (ao (frel f g) (frel' f g)); (cmp (bits f) C); (frel (fsign f) (fsign g)); (frel (select a f C) D);
    (ao (frel f f) (frel' (fabs f) inf)); (ao (is.fpclass f) (frel f C)); (frel (fsub f g) f);
    (ao (ao (frel f 0) a) (frel g 0)); (frel (itof x) (itof y)); (cmp (and (bits f) MAX) C)
"""
FLOAT_INTEGERS = "(ftoi f); (ftoi (itof x)); (ftoi (fadd|fsub|fmul (itof x) (itof y))); (bits (fsign f))"

VECTOR_INTEGERS = """
    (shuffle x y); (permute x); (permute (permute x)); (shuffle (any x C) (any x D)); (blend (any x C) x);
    (blend (any x C) (any' y D)); (shuffle (any x y) (any z y)); (any (permute x) (permute y)); (blend x C);
    (any (permute x) C); (any C (permute x)); (permute (any x C)); (any (splat x) (splat y));
    (splat (any x y)); (insert x y); (insert (insert x y) z); (insert C (extract x)); (insert x (extract y));
    (shuffle (ext x) C); (any (insert C x) (insert D y)); (permute (insert x y));
    (any (extract x) (extract x)); (extract (any x y)); (any (extract x) (extract y));
    (extract (shuffle x y)); (extract (insert x y)); (extract (recast x)); (reduce x); (reduce (bool a));
    (reduce (permute x)); (reduce (ext x)); (op (reduce x) (reduce y)); (recast x); (recast (op x C));
    (trunc (recast x)); (recast (permute x)); (recast (insert x y));
    (recast (or (shl (zext x) HALF) (zext y))); (recast (shl (zext x) HALF)); (permute (recast x));
    (select (en x C) (permute x) y); (select (permute a) (permute x) y); (select a (blend x y) x);
    (shuffle (select a x y) (select b x z)); (select (splat a) x y); (trunc (extract x));
    (shuffle (ext x) (ext y)); (any (shuffle x y) (shuffle y x)); (shuffle (count x) (count y));
    (permute (select a x y)); (trunc (insert C x)); (extract (select a x y)); (extract (count x));
    (shuffle (div x y) (div z y)); (permute (any (permute x) (permute y))); (shuffle (permute x) (permute y));
    (blend (blend x y) x); (extract (div x y)); (insert (splat x) x); (div (insert C x) D); (recast (bool a));
    (recast (select a (recast x) y)); (permute (count x)); (select (en x y) (reduce x) z)
"""
VECTOR_CONDITIONS = """
    (cmp (permute x) (permute y)); (cmp (permute x) C); (op (cmp (extract x) C) (cmp (extract x) D));
    (reduce a); (reduce (cmp x y)); (extract (cmp x C)); (cmp (recast x) C); (cmp (splat x) C); (permute a);
    (ao (permute a) b); (shuffle (cmp x y) (cmp x z)); (cmp (insert C x) D)
"""
VECTOR_FLOATS = """
    (shuffle (fsign f) (fsign g)); (blend (farith f C) f); (insert f (fneg (extract g))); (permute (fsign f));
    (farith (extract f) (extract f)); (farith (permute f) C); (blend (farith f g) (farith' f g))
"""
