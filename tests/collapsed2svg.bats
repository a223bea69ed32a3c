#!/usr/bin/env bats
# The picture as it is written. interop/flame.bats has what a browser makes of it.
load helpers

titles() {
    collapsed2svg "$@" | frame_titles
}

# "X Y WIDTH HEIGHT" for each frame.
boxes() {
    collapsed2svg "$@" | sed -n 's/.*<\/title><rect x="\(.*\)" y="\(.*\)" width="\(.*\)" height="\([0-9]*\)".*/\1 \2 \3 \4/p'
}

# label NAME CELLS: what a frame with room for that many characters shows.
label() {
    rows "$1 $(($2 * 725 + 700))" "z $((118000 - $2 * 725 - 700))" | collapsed2svg --static |
        sed -n '/<title>\(all\|z\) /d; s/.*<\/title><rect [^>]*>\(<text [^>]*>\([^<]*\)\)\{0,1\}.*/\2/p'
}

# The class of each frame but the first.
classes() {
    collapsed2svg "$@" | sed -n 's/^<g class="\([^"]*\)"><title>.*/\1/p' | sed 1d
}

hues() {
    rows "${@/%/ 1}" | classes | cut -d ' ' -f 1 | sort -u | wc -l
}

@test "each frame has its cost and share, and the widest callee comes first" {
    rows 'main;buy 1000' 'main;sell;tax 2500' 'main 499' 'idle 1' >stacks
    gives "$(rows 'all (4,000 units, 100.00%)' 'main (3,999 units, 99.98%)' 'sell (2,500 units, 62.50%)' \
        'tax (2,500 units, 62.50%)' 'buy (1,000 units, 25.00%)')" titles stacks
    gives "$(rows '10.00 69 1180.00 18' '10.00 87 1179.70 18' '10.00 105 737.50 18' '10.00 123 737.50 18' \
        '747.50 105 295.00 18')" boxes stacks
    gives '10.00 69 380.00 18' piped "$(declare -f boxes); boxes --width 400 stacks | sed 1q"
}

@test "counts are exact, and times and bytes are scaled" {
    gives "$(rows 'all (12.34 us, 100.00%)' 'a (12.34 us, 100.00%)')" titles < <(rows '# unit: 10ns' 'a 1234')
    gives "$(rows 'all (1,000.25 Ir, 100.00%)' 'a (1,000.25 Ir, 100.00%)' 'b (999.5 Ir, 99.93%)')" \
        titles -u Ir < <(rows 'a 0.75' 'a;b 999.5')
    titles -u ns <<<'a 83123456789' | grep -Fx 'a (83.12 s, 100.00%)'
    titles -u bytes <<<'a 804792264' | grep -Fx 'a (767.51 MiB, 100.00%)'
    titles <<<'a 18446744073709551615' | grep -Fx 'a (18,446,744,073,709,551,615 units, 100.00%)'
}

@test "every frame of 0.5% is drawn, at any width and depth" {
    rows "$(repeat 'f;' 3000)g 5" 'h 995' >stacks
    same 3003 "$(titles --width 400 --budget 1 stacks | grep -c '%)$')"
    same 0 "$(boxes stacks | awk '$3 < 5.8 || $4 < 1' | wc -l)"
}

@test "narrow frames share a block" {
    gives "$(rows 'all (10,000 units, 100.00%)' 'big (9,000 units, 90.00%)' '1000 narrow frames')" \
        titles < <(rows 'big 9000' && seq -f 'f%.0f 1' 1000)
}

@test "a long chain is folded, but for its ends and its landmark, unless it is asked not to be" {
    way=$(repeat 'run;step;' 50)
    rows "main;${way}handler;${way}leaf 9" 'run;step 1' >stacks
    gives "$(rows all main handler leaf run step)" \
        piped "collapsed2svg stacks | sed -n '/class=\"strip/d; s/^<g class.*<title>\([a-z]*\) .*/\1/p'"
    same 0 "$(classes --unfold stacks | grep -c strip)"
    same 0 "$(classes <<<"$(repeat 'f;' 79)g 1" | grep -c strip)"
}

@test "a long name keeps the end that sets it apart" {
    gives 'Shop.Cart.total (cart.R:12)' label 'Shop.Cart.total (cart.R:12)' 27
    gives 'Shop.Cart.total:12' label 'Shop.Cart.total (cart.R:12)' 25
    gives 'Shop.Cart.total…' label 'Shop.Cart.total (cart.R:12)' 17
    gives '…total' label 'Shop.Cart.total (cart.R:12)' 6
    gives '…total' label 'Shop.Cart.total (cart.R:12)' 7
    gives '' label 'Shop.Cart.total (cart.R:12)' 3
    gives '…::find' label 'std::map<int, int>::find<char>(int (*)()) const' 7
    gives 'std::map&lt;…&gt;::find&lt;…&gt;(…) const' label 'std::map<int, int>::find<char>(int (*)()) const' 30
    gives '…putVal' label 'java.util.HashMap.putVal(int, Object, Object, boolean, boolean)' 7
    gives '…put' label 'java/util/HashMap.put(ILjava/lang/Object)V' 4
    gives '…Meta.Basic' label '[module_init] Lean.Meta.Basic' 11
    gives '…in tax' label 'block in tax' 7
    gives '…operator[]' label 'Shop::Cart::operator[](int)' 11
    gives '…foldl' label 'List.foldl [boxed] spec at Shop.total (shop)' 6
    gives '…write' label 'do_sock_write.isra.10' 6
    gives '…drop' label 'core::ptr::drop::h0123456789abcdef' 5
    gives '…計算' label '価格.合計を計算' 6
}

@test "a module has one hue, whatever else the profile holds" {
    gives 1 hues Lean.Meta.whnf 'Lean.Meta.Simp.simp [boxed]' 'Lean.Meta.run spec at List.map'
    gives 1 hues 'buy (a/shop.R:1)' 'Shop.sell (shop.R:9)'
    gives 1 hues '0x10 [libz.so.1]' '0x2f0 [libz.so.1]' 'deflate [libz.so.1]' 'crc32_z [libz.so.1]'
    gives 2 hues github.com/a/cart.Add github.com/a/cart.Drop github.com/a/till.Add
    gives 1 hues 'shop::add(int)' 'shop::drop(a::b)'
    gives 1 hues png_read_row png_free png_write.isra.0
    gives 4 hues Lean.Meta.whnf Lean.Elab.run Lean.Parser.many Std.Data.find
    gives 2 hues l_Lean_Meta_whnf l_Lean_Meta_simp l_Lean_Elab_run
    same "$(classes <<<'Shop.tax 1')" "$(classes <<<'main;other;Shop.tax 7' | tail -n 1)"
}

@test "names, titles and units are escaped, and hold only what XML allows" {
    printf 'a<b>&"]]>;\033[2J\0\302\205;\377\357\277\277 1\n' >stacks
    gives "$(rows 'all (1 &lt;u&gt;, 100.00%)' 'a&lt;b&gt;&amp;&quot;]]&gt; (1 &lt;u&gt;, 100.00%)' \
        ' [2J   (1 &lt;u&gt;, 100.00%)' '�� (1 &lt;u&gt;, 100.00%)')" titles --unit '<u>' stacks
    for byte in '\037' '\177' '\200' '\377'; do
        printf 'abc%bdefghijkl 1\n' "$byte" | titles | grep -aE '^abc( |�)defghijkl '
    done
    collapsed2svg --title $'<&\n\xff' stacks | grep -Fx '<title>&lt;&amp; �</title>'
}

@test "--static leaves out the script, the data and the invitation" {
    same 3 "$(collapsed2svg "$DATA/shop.folded" | grep -c '<script\|<metadata\|Open this file')"
    same 0 "$(collapsed2svg --static "$DATA/shop.folded" | grep -c '<script\|<metadata\|Open this file')"
    same "$(titles "$DATA/shop.folded")" "$(titles --static "$DATA/shop.folded")"
}

@test "the README's picture is what the tools draw" {
    collapsed-filter -q --from Shop.report "$DATA/lean-shop.cg.gz" |
        collapsed2svg --static --width 900 --title 'A Lean program' | cmp - "$DATA/flame.svg"
}

@test "the file keeps to its budget, and says what that cost" {
    awk 'BEGIN { for (i = 1; i <= 30000; i++) printf "main;%x%040d %d\n", i * 7919 % 65521, i, i }' >stacks
    warns '' 'of 30001 frames' piped 'collapsed2svg --budget 1 stacks >cut.svg'
    (($(wc -c <cut.svg) <= 1000000 && $(wc -c <cut.svg) > 900000))
    gives "$(frame_titles <cut.svg)" titles stacks
    warns '' 'over the budget' piped 'collapsed2svg --budget 1 >/dev/null' <<<"$(repeat 'f;' 20000)g 1"
}

@test "a differential has both costs, and a class for its change" {
    rows 'main;grew 100 300' 'main;shrank 250 240' 'main;same 100 100' 'main;went 150 0' 'main;came 0 50' >pairs
    gives "$(rows 'all (690 units, 100.00%) before: 600 units; +90 units, +15.00%' \
        'main (690 units, 100.00%) before: 600 units; +90 units, +15.00%' \
        'grew (300 units, 43.48%) before: 100 units; +200 units, +200.00%' \
        'shrank (240 units, 34.78%) before: 250 units; -10 units, -4.00%' \
        'went (0 units, 0.00%) before: 150 units; gone' \
        'same (100 units, 14.49%) before: 100 units; no change' \
        'came (50 units, 7.25%) before: 0 units; new')" titles pairs
    gives "$(rows 'more c2' 'more c3' 'less c1' gone same new)" classes pairs
}

@test "only a function that one side lacks is new or gone; a path that one side lacks is marked apart" {
    rows 'a;moved 500 0' 'b;moved 0 400' 'a 9 9' 'b 9 9' 'b;a 0 1' >pairs
    gives "$(rows 'less c3' removed 'more c3' added)" piped "$(declare -f classes); classes pairs | sed 4q"
    titles pairs | grep -Fx 'moved (400 units, 95.47%) before: 0 units; +400 units, path added'
    gives 0 piped "$(declare -f classes); { echo '# caveat: estimated'; cat pairs; } | classes -q | grep -c 'added\\|removed' || true"
}

@test "what sampling could explain is not marked or coloured" {
    rows 'a;f 30 0' 'b;f 0 30' 'a 100 130' 'b 100 70' 'c;g 0 20' 'd 1000 2000' 'e;g 0 400' >pairs
    { echo '# caveat: sampled at a grain of 10, so inclusive costs are approximate' && cat pairs; } >sampled
    gives "$(rows 'more c3' new new same same same same same new)" classes -q sampled
    titles -q sampled | grep -Fx 'f (30 units, 1.13%) before: 0 units; +30 units, within sampling error'
    # A profiler's own samples, of 4 ms each.
    { echo '# unit: ms' && seq -f 'f%.0f 40 44' 20 && rows 'rare 0 8' 'slow 0 400' 'seldom 4 0'; } >samples
    gives "$(rows new same)" piped "$(declare -f classes); classes samples | uniq"
}

@test "a differential is read as collapsed-diff writes it, and as people pass it on" {
    rows '# unit: 1.5us' 'a;step_2 2' 'a 4' >old
    rows '# unit: ms' 'a;step_2 0.006' 'a 0.001' >new
    collapsed-diff --stacks old new >pairs
    expected=$(rows '7.00 us, 100.00%) before: 9.00' '7.00 us, 100.00%) before: 9.00' '6.00 us, 85.71%) before: 3.00')
    gives "$expected" piped "collapsed2svg pairs | frame_titles | sed 's/.*(//; s/ us;.*//'"
    gives "$(titles pairs)" titles --before old new
    gives "$(titles pairs)" titles --before old <new
    refuses 2 'only one of the two profiles' collapsed2svg --before - <new
    gives "$(titles pairs)" titles < <(tr ' ' '\t' <pairs | sed 's/^#.*/# unit: 500ns/; s/$/\r/')
    titles < <(rows '# unit: ms' 'a 1 2' '# unit: us' 'b 3 4') | grep -F 'all (2.00 ms, 100.00%) before: 1.00 ms'
    titles pairs pairs | grep -F 'all (14.00 us, 100.00%) before: 18.00 us'
    titles < <(rows 'step 2 5 6' 'step 1 7' ' 1 1' 'a; 2 3') | cut -d '(' -f 1 >names
    same "$(rows 'all ' 'step ' 'step 2 ' 'a ' '[unknown] ')" "$(<names)"
    gives 'only (0 units, 0.00%) before: 3 units; gone' piped 'collapsed2svg | frame_titles | sed -n 2p' <<<'only 3 0'
}

@test "a chain is not folded where its change changes" {
    way=$(repeat 'f;' 50)
    rows "${way}g 0 8" "$way${way}h 100 92" >pairs
    gives "$(rows same 'strip same' same 'less c1' 'strip less c1' 'less c1' new)" piped "$(declare -f classes); classes pairs | uniq"
}

@test "a differential in which a frame has 0.5% of the new cost draws it" {
    titles < <(rows 'went 1000000 0' 'a 1 199' 'b 1 1') | grep -F 'b (1 units, 0.50%)'
}

@test "two numbers on every line are a differential, unless --counts says otherwise" {
    gives 'step (6 units, 100.00%) before: 3 units; +3 units, +100.00%' piped 'collapsed2svg | frame_titles | sed -n 2p' \
        < <(rows 'step 1 2' 'step 2 4')
    gives 'b 3 (4 units, 66.67%)' piped 'collapsed2svg -c 1 | frame_titles | sed -n 2p' < <(rows 'a 1 2' 'b 3 4')
}

@test "a damaged differential does not pass for plain stacks" {
    { seq -f 'f%.0f 1 2' 20 && printf 'g 1'; } >pairs
    warns 'all (41 units, 100.00%)' 'pairs:21: this line has one count' piped 'collapsed2svg pairs | frame_titles | sed -n 1p'
    warns 'all (40 units, 100.00%) before: 20 units; +20 units, +100.00%' 'pairs:21: left out a line that has one count' \
        piped 'collapsed2svg --counts 2 pairs | frame_titles | sed -n 1p'
    refuses 1 'stdin:3: this line has one count, but most' collapsed2svg --strict < <(tail -n 3 pairs)
    refuses 1 'cannot add a differential to plain stacks' collapsed2svg -q "$DATA/shop.folded" - <<<'a 1 2'
    refuses 1 'no line has two counts' collapsed2svg --counts 2 "$DATA/shop.folded"
    refuses 1 'every cost in the profile is zero' collapsed2svg < <(rows 'a 0 0' 'b 0 0')
    refuses 1 'limit of 2^64 - 1' collapsed2svg < <(rows 'a 18446744073709551615 1' 'b 0 1')
}
