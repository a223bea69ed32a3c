#!/usr/bin/env bats
load helpers

HASH=FE9ceuSpIWQaNoeuE42Ezjg

@test "every compiler's form" {
    translates nim-demangle <<END
total__shop_u7 => total [shop]
total__shop_7 => total [shop]
total_shopZcart_7 => total [shop.cart]
total_shop_7(NimStringV2) => total(string) [shop]
total__$HASH => total
dollar___${HASH}_2 => \$
_total__shop_u7 => total [shop]
END
}

@test "operators, hooks, setters and Unicode" {
    translates nim-demangle <<'END'
plus___m_u1 => + [m]
plus__m_u1 => plus [m]
X5BX5Deq___m_u1 => []= [m]
dotdotlt___m_u1 => ..< [m]
eqwasMoved___m_u1 => =wasMoved [m]
colonanonymous___m_u1 => :anonymous [m]
dataeq___m_u1 => data= [m]
grXC3XB6XC3X9Fe___m_u1 => größe [m]
tmpX60gensym3___m_u1 => tmp`gensym3 [m]
END
}

@test "module paths, with digits coded or literal" {
    translates nim-demangle <<'END'
f__shop95utilZmoney50_7 => f [shop_util.money2]
f__shop95utilZmoney50_u7 => f [shop_util.money2]
f__shop95utilZmoney2_u7 => f [shop_util.money2]
f__pureZbase64_u7 => f [pure.base64]
f__win95_u7 => f [win95]
f__my7273tool_u7 => f [myHItool]
f__gr195182195159e_u7 => f [größe]
f__OOZOOZlibZjson_u7 => f [lib.json]
END
}

@test "parameters and clones" {
    translates nim-demangle <<END
f__m_u1(tyObject_CartcolonObjectType___$HASH*&, tyEnum_Kind__$HASH) => f(var ptr Cart, Kind) [m]
f__m_u1(tySequence__$HASH&, tyProc__$HASH, NimStringDesc*, unsigned char) => f(var seq, proc, string, byte) [m]
f__m_u1(void (*)(unsigned int, long), tyObject_StreamObj__$HASH*) => f(void (*)(uint, long), ptr Stream) [m]
f__m_u1() [clone .isra.0] => f() [m] [clone .isra.0]
f__m_u1.part.0.cold'2 => f [m] [clone .part.0] [clone .cold]'2
nimExported(tyObject_Cart__$HASH*) => nimExported(ptr Cart)
END
}

@test "module set-up" {
    translates nim-demangle <<'END'
atmshop_utilatsmoney2dotnim_DatInit000 => [init] shop_util.money2
atpstatsdotnim_Init000() => [init] stats
atmdotdotatspkgminus1dot2atsformatsatsadotnim_Init000 => [init] pkg-1.2.formats.a
END
}

@test "--debugger:native names, once c++filt has read them" {
    translates nim-demangle <<'END'
money::star_(money::Money, float) => money::*(money::Money, float)
money::limiteq_(ref<money::CartcolonObjectType_>, int) => money::limit=(ref<money::Cart>, int)
END
}

@test "--debugger:native names that clashed lose the suffix that tells them apart" {
    translates nim-demangle <<'END'
sets::initHashSet__shop_u412(int) => sets::initHashSet(int)
system::newSeq__stdZsyncio_u88(range09) [clone .isra.0] => system::newSeq(range09) [clone .isra.0]
money::plus__shop_u53'2 => money::plus'2
money::plus__shop_u93_(money::Money) => money::+(money::Money)
money::eqsink__shop95util_u7_(var<money::CartcolonObjectType_>) => money::=sink(var<money::Cart>)
money::grXC3XB6XC3X9Fe__shop_u29_ => money::größe
main;main::colonanonymous__shop_u59_;f 3 => main;main:::anonymous;f 3
END
    gives 'money::+#93(int)' nim-demangle --keep-ids 'money::plus__shop_u93_(int)'
}

@test "--debugger:native names without parameters are decoded if no C++ would have them" {
    translates nim-demangle <<'END'
main::colonanonymous_ => main:::anonymous
colonanonymous_::inner(int) => :anonymous::inner(int)
money::grXC3XB6XC3X9Fe_ => money::größe
Wave::freq_ => Wave::freq_
END
}

@test "--keep-ids tells overloads apart" {
    gives 'add#131(long) [shop]' nim-demangle --keep-ids 'add__shop_u131(long)'
}

@test "C, C++, OCaml and Lean names stay" {
    rows nsuSplitChar __libc_start_main sha256_block_2 uv__sha256_2 _ZN4cart5totalE3int l_Shop_price__of_2 \
        camlList__map_123 'Wave::freq_()' 'a::b::at_(int)' 'Vec::dot_(Vec const&)' /src/f__m_u1/x.c \
        'simd::load__vec_u8(unsigned char*)' 'a::b::load__vec_u8(int)' 'simd::load__vec_u8()' 'simd::load__vec_8(int)' \
        _ZN4sets20initHashSet__shop_u4E5int64 tyObject___s 'tyEnum_colonObjectType__s*' >in
    gives "$(<in)" nim-demangle <in
}

@test "22 letters that no MD5 could end in are no hash" {
    gives "total__${HASH%g}h" nim-demangle "total__${HASH%g}h"
}

@test "a callgrind file stays one, with the same costs" {
    sed 's/ buy$/ plus___shop_u7/' "$DATA/shop.cg" | nim-demangle | cg2collapsed --strict >out
    grep -Fx 'main;+ [shop];tax 30' out
    same 100 "$(total <out)"
}
