#!/usr/bin/env bats
load helpers

@test "names are operands, as with c++filt" {
    gives "$(rows Shop.total malloc)" lean-demangle l_Shop_total malloc
}

@test "a file given as an operand gets a hint" {
    touch stacks.txt
    warns stacks.txt '< stacks.txt' lean-demangle stacks.txt
}

@test "what the compiler added folds into flags" {
    translates lean-demangle <<'END'
l_Shop_net__price_x3f => Shop.net_price?
l_Shop_tax___redArg___lam__2___boxed => Shop.tax [boxed, λ, arity↓]
l_Shop_rates___closed__3 => Shop.rates [closed]
l___private_Shop_Basic_0__Shop_tax___impl => Shop.tax [impl, private]
l_List_map___at___00Shop_total___lam__0_spec__1___redArg => List.map [arity↓] spec at Shop.total[λ]
l_f___at___00g___at___00__private_M_0__h_spec__0_spec__1 => f spec at g spec at h
l_Shop_initFn_00___x40_Shop_12____hygCtx___hyg_2____boxed => Shop.initFn [boxed]
l_f___at___00g___lam__0___redArg___lam__1_spec__2 => f spec at g[λ, arity↓]
l_Shop_term___x2b__ => Shop.«term_+_»
l_Shop_00_u03b1_u2081 => Shop.α₁
l_Shop_Item_mk___override___boxed => Shop.Item.mk._override [boxed]
END
}

@test "prefixes, packages and clones" {
    translates lean-demangle <<'END'
lp_my__shop_Shop_total => Shop.total (my_shop)
lp_my_x2dshop_Shop_total => Shop.total (my-shop)
_init_lp_shop_rates___closed__0 => [init] rates [closed] (shop)
initialize_Shop_Basic => [module_init] Shop.Basic
meta_initialize_Shop => [meta_init] Shop
runtime_initialize_Shop => [runtime_init] Shop
initialize_shop_Shop_Basic => [module_init] shop.Shop.Basic
initializep_my__shop_Shop_Basic => [module_init] Shop.Basic (my_shop)
meta_initializep_shop_Shop => [meta_init] Shop (shop)
runtime_initialize__shop_Shop => [runtime_init] Shop (shop)
initialize___Shop_Basic => [module_init] _Shop.Basic
_lean_main => [lean] main
lean_apply_3 => <apply/3>
l_Shop_total.part.0.cold => Shop.total .part.0.cold
l_Shop_total.localalias => Shop.total
l_Shop_total.llvm.1234@plt => Shop.total .llvm.1234@plt
END
}

@test "macOS has one underscore more, and samply one less" {
    translates lean-demangle <<'END'
_l_Shop_total => Shop.total
__init_l_Shop_rates => [init] Shop.rates
init_l_Shop_rates => [init] Shop.rates
lean_main => [lean] main
END
}

@test "symbols of releases before late 2025" {
    translates lean-demangle <<'END'
l_List_map___at_Shop_total___spec__3___rarg => List.map [arity↓] spec at Shop.total
l_List_map___at___private_Shop_0__Shop_tax___spec__1___lambda__2 => List.map [λ] spec at Shop.tax
l_List_map___at___Shop_total_spec__0___redArg => List.map [arity↓] spec at Shop.total
l_Shop_initFn____x40_Shop___hyg_4____closed__1 => Shop.initFn [closed]
l_term___x2b_____closed__4 => «term_+_» [closed]
END
}

@test "symbols are found in any text" {
    translates lean-demangle <<'END'
fn=(12) l_Shop_total'2'l_main => fn=(12) Shop.total'2'main
./shop(l_Shop_total+0x2a) [0x55d0] => ./shop(Shop.total+0x2a) [0x55d0]
R_X86_64_PLT32 l_Shop_total-0x4 => R_X86_64_PLT32 Shop.total-0x4
It is slow in l_Shop_total. => It is slow in Shop.total.
END
}

@test "paths and other languages' names stay" {
    rows /src/l_util/l_main.c l_main.c 'C:\l_src\x' my-l_file initialize_libuv cell_size \
        'lean_main(int, char**)' ns::l_value l__shop_u7 initializep_all_tables initialize__all_tables initializeShop_A >in
    gives "$(<in)" lean-demangle <in
}

@test "every other byte is kept" {
    cmp <(printf '\357\273\277l_a\r\n\0\377;;\n\nl_b;' | lean-demangle) <(printf '\357\273\277a\r\n\0\377;;\n\nb;')
}

@test "a decoded semicolon or newline cannot break a line of stacks" {
    translates lean-demangle <<'END'
main;l_a_x3bb;l_c_x0ad 12 => main;«a:b»;«c d» 12
l_a_x3bb 2.5 => «a:b» 2.5
T l_a_x3bb => T «a;b»
l_a_x3bb 2026-12-25 => «a;b» 2026-12-25
END
}

@test "--keep-index tells lambdas apart" {
    gives 'f [closed4, λ1] spec at g[λ0]' lean-demangle --keep-index l_f___at___00g___lam__0_spec__2___lam__1___closed__4
}

@test "--raw keeps every part, and --mangle is its inverse" {
    translates lean-demangle --raw <<'END'
l___private_Shop_0__tax___boxed => _private.Shop.0.tax._boxed
l_a___00b_00x27_001st => a_.b.x27.«1st»
l_a_x2eb_7_.cold => «a.b».7 .cold
_init_lp_my__shop_rates => [init] rates (my_shop)
initialize_Shop_Basic => [module_init] Shop.Basic
_lean_main => [lean] main
END
    gives "$(sed 's/ => .*//' table)" lean-demangle --mangle < <(sed 's/.* => //' table)
    gives lean_apply_3 lean-demangle --raw lean_apply_3
}

@test "it answers line by line in an interactive pipe" {
    mkfifo questions answers
    lean-demangle <questions >answers 3>&- &
    exec 7>questions 8<answers
    for name in a b; do
        echo "l_$name" >&7
        read -r -t 20 answer <&8
        same "$name" "$answer"
    done
    exec 7>&-
    wait $!
}

@test "a line's answer does not depend on the lines before it, nor on the thread that gets it" {
    # Stacks that share parts of frames, amid other text and names too long to be remembered.
    awk 'BEGIN { srand(1); for (long = "l_a"; length(long) < 70000;) long = long long
        for (line = 0; line < 60000; line++) {
            for (depth = int(rand() * depth * 1.5); rand() < 0.8;) frames[depth++] = int(rand() ^ 4 * 99999)
            text = "l_A" (line % 9000 ? "" : ";x" long)
            for (i = 0; i < depth; i++) text = text (frames[i] % 7 ? ";l_F" frames[i] "_x3b" : ";")
            print text (line % 50 ? " 1" : "") } }' >in
    lean-demangle <in >out
    cmp out <(sed -E 's/(^|;)l_/\1/g; / 1$/s/([0-9]*)_x3b/\1:»/g; s/_x3b/;»/g; s/;F/;«F/g' in)
}

@test "more names than the cache holds" {
    seq -f 'l_main;l_Shop_f%.0f___boxed 1' 200000 | lean-demangle | cmp - <(seq -f 'main;Shop.f%.0f [boxed] 1' 200000)
}
