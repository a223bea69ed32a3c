#!/usr/bin/env bats
load helpers

# json FILTER ARGUMENT ...
json() {
    cg-report --json "${@:2}" | jq -c "$1"
}

@test "the default is a table by self cost, names last" {
    gives 'cmd: ./shop
total: 100 Ir in 5 functions

     self    inclusive  calls  file    function
50  50.0%   50   50.0%      9  shop.c  fib
40  40.0%   40   40.0%     10  tax.c   tax
 5   5.0%  100  100.0%      0  shop.c  main
 3   3.0%   13   13.0%      9  shop.c  sell
 2   2.0%   32   32.0%      1  shop.c  buy' cg-report "$DATA/shop.cg"
}

@test "times get units; --sort and --top choose the rows" {
    gives 'cmd: /srv/shop.php
total: 10.00 us of Time_(10ns) in 7 functions

        self         inclusive  calls  file      function
550 ns  5.5%  10.00 us  100.0%      1  shop.php  {main}
600 ns  6.0%   8.60 us   86.0%      2  shop.php  route
... and 5 more; --top 0 shows all' cg-report --sort inclusive --top 2 "$DATA/shop.xdebug"
}

@test "--percent, --raw and --headers" {
    cg-report --percent "$DATA/shop.xdebug" | grep -Fx ' 6.00%     86.00%      2  shop.php      route'
    cg-report --raw "$DATA/shop.xdebug" | grep -Fx ' 60   6.0%   860   86.0%      2  shop.php      route'
    cg-report --headers "$DATA/shop.cg" | grep -Fx 'desc: Trigger: Program termination'
}

@test "--function shows callers and callees, with line, count and cost" {
    gives 'cmd: ./shop
total: 100 Ir in 5 functions

   self  inclusive  calls  file    function
3  3.0%  13  13.0%      9  shop.c  sell

         cost  calls  line  file    caller
    13  13.0%      9    12  shop.c  main

         cost  calls  line  file   callee
    10  10.0%      9    30  tax.c  tax' cg-report --function sell "$DATA/shop.cg"
}

@test "a pattern is an exact name, or else text or an expression" {
    gives '["{main}"]' json '[.functions[].name]' -f '{main}' "$DATA/shop.xdebug"
    gives '["credit","debit"]' json '[.functions[].name]' -f 'it$' "$DATA/shop.xdebug"
    gives 1 json '.functions | length' -f 'func:{/' "$DATA/shop.xdebug"
    refuses 1 "no function matches 'rent'" cg-report -f rent "$DATA/shop.xdebug"
}

@test "a pattern also takes readable Lean and Nim names, and loses no match by it" {
    (echo 'events: t' && printf 'fn=%s\n1 1\n' l_Shop_index_x27 l_Shop_tax l_Shop_taxRate l_Shop_net__price X5BX5Deq___cart_u7 fee__cart_u9 l_main main) >in
    matches() {
        while read -r pattern; do json '[.functions[].name] | join(" ")' -f "$pattern" in | tr -d '"'; done
    }
    translates matches <<'END'
Shop.index' => l_Shop_index_x27
Shop.net_price => l_Shop_net__price
[]= => X5BX5Deq___cart_u7
fee [cart] => fee__cart_u9
Shop.tax => l_Shop_tax l_Shop_taxRate
main => main
END
}

@test "recursion counts once, for Xdebug, for Valgrind, and where nothing marks it" {
    gives '[60,60,3]' json '.functions[0] | [.self, .inclusive, .calls]' -f fib "$DATA/shop.xdebug"
    gives '[["fib",40,30]]' json '[.functions[0].callees[] | [.name, .cost, .inclusive]]' -f fib "$DATA/shop.xdebug"
    gives '[50,[50,50]]' json '.functions[0] | [.inclusive, [.callers[].cost]]' -f fib "$DATA/shop.cg"
    rows 'events: t' fn=main '1 90' cfn=a 'calls=1 1' '1 10' fn=a '1 6' cfn=b 'calls=9 1' '1 50' \
        fn=b '1 4' cfn=a 'calls=9 1' '1 46' >in
    gives '[100,10,10]' json '[.functions[].inclusive]' in
}

@test "calls that cost more than the whole run are capped at it" {
    gives '[[10,[10]],[6,[]]]' json '[.functions[] | [.inclusive, [.callees[].cost]]]' -s inclusive \
        < <(rows 'events: t' fn=main '1 4' cfn=tax 'calls=1 1' '1 600' fn=tax '1 6')
}

@test "costs and calls add up over runs" {
    gives '[80,80,20]' json '.functions[0] | [.self, .inclusive, .calls]' -f tax "$DATA/shop.cg" "$DATA/shop.cg"
}

@test "a long file name keeps its end, in a column of 24" {
    gives "$(rows 'total: 1 t in 1 function' '' '     self  inclusive  file                      function' \
        '1  100.0%  1  100.0%  ...λλλλλλλλλλλλλλλλλλλ.c  a')" cg-report < <(rows 'events: t' "fl=/src/$(repeat λ 30).c" fn=a '1 1')
}

@test "--json has the documented shape" {
    gives '{"event":"t","unit":"t","caveats":[],"total":9,"headers":{"desc":"a\nb","events":"t"},"functions":[
{"name":"tax","file":"s.c","object":"shop","self":5,"inclusive":5,"calls":2,"callers":[{"name":"main","line":3,"calls":2,"cost":5,"inclusive":5}],"callees":[]},
{"name":"main","file":"s.c","object":"shop","self":4,"inclusive":9,"calls":0,"callers":[],"callees":[{"name":"tax","line":3,"calls":2,"cost":5,"inclusive":5}]}]}' \
        cg-report --json < <(rows 'desc: a' 'desc: b' 'events: t' ob=shop fl=s.c fn=main '1 4' cfn=tax 'calls=2 8' '3 5' fn=tax '8 5')
}

@test "a name that is not UTF-8 still gives valid JSON" {
    gives '"caf�"' json '.functions[0].name' < <(printf 'events: t\nfn=caf\351\n1 1\n')
}

@test "a total past JSON's integers is refused" {
    refuses 1 limit cg-report --json < <(rows 'events: t' fn=a '1 9223372036854775808')
}

@test "the default fits a screen, and stays aligned through a demangler" {
    cg-report "$DATA/lean-shop.cg.gz" | lean-demangle >out
    (($(wc -l <out) <= 23))
    grep -E '^(25,559,[0-9]+ +[0-9.]+% +){2}565,000  shop +Shop.Rule.apply \(shop\)$' out
}

@test "webgrind's files of both versions give the same report" {
    # A call graph cannot show that one of fib's calls to itself lies within the other.
    shared='del(.headers, (.functions[] | select(.name == "fib") | (.callers[], .callees[]) | select(.name == "fib") | .inclusive))'
    for version in 5 7; do
        cg2webgrind --format "$version" "$DATA/shop.xdebug" >file
        gives "$(json "$shared" "$DATA/shop.xdebug")" json "$shared" file
    done
}

@test "a damaged webgrind file is refused with its offset" {
    cg2webgrind "$DATA/shop.xdebug" >file
    refuses 1 'cut off before its headers, at offset 100' cg-report < <(head -c 100 file)
    cp file link && patch_bytes link 64 '\377'
    refuses 1 'a call refers to a function that does not exist, at offset 64' cg-report link
    cp file offset && patch_bytes offset 16 '\1'
    refuses 1 "a function's offset is wrong, at offset 16" cg-report offset
    cp file count && patch_bytes count 11 '\177'
    refuses 1 'the number of functions is wrong, at offset 8' cg-report count
    patch_bytes file 0 '\6'
    refuses 1 'neither 5 nor 7' cg-report file
}
