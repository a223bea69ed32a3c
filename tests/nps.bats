#!/usr/bin/env bats
# collapsed2nps and nps2collapsed, each seen through the other. The interop tests ask VisualVM.
load helpers

stacks() {
    nps2collapsed --no-header "$@"
}
export -f stacks

# there_and_back OPTION ...
there_and_back() {
    collapsed2nps "$@" | stacks --threads
}

@test "stacks, names and threads come back as they went in, but for the slash of a JVM's package" {
    gives "$(sed 's|;shop/|;shop.|' "$DATA/shop.folded")" there_and_back --unit us "$DATA/shop.folded"
}

@test "without --threads, threads merge" {
    gives 'a 3' piped 'collapsed2nps -u us | stacks' < <(rows '[x tid=1];a 1' '[y tid=2];a 2')
}

@test "--threads chooses which first frames are threads" {
    gives "$(rows '[a tid=1];b 1' '[c tid=2] 2')" there_and_back -u us --threads=first < <(rows 'a;b 1' 'c 2')
    gives '[x tid=1];a 1' piped 'collapsed2nps -u us -t none | stacks' <<<'[x tid=1];a 1'
}

@test "threads that share an id, or whose id is too large, get free ones" {
    gives "$(rows '[a tid=1];f 1' '[b tid=2];f 1' '[c tid=3];f 1')" there_and_back -u us \
        < <(rows '[a tid=1];f 1' '[b tid=1];f 1' '[c tid=99999999999];f 1')
}

@test "--unit is the time of one weight" {
    gives 'a 140000' there_and_back --unit 20ms <<<'a 7'
    gives "$(rows 'a 2' 'b 1')" there_and_back --unit 10ns < <(rows 'a 150' 'b 150')
    refuses 2 '--unit takes a time' collapsed2nps --unit 0ms
}

@test "the header gives the unit, and a note says so where one is assumed" {
    gives "$(rows '# unit: us' '# event: Time_(10ns)' 'a 7')" piped 'collapsed2nps | nps2collapsed' \
        < <(rows '# unit: 10 ns' '# event: Time_(10ns)' 'a 700')
    warns 'a 7000' 'the stacks have no unit, so a weight of 1 is shown as 1 ms; set the unit with --unit' there_and_back <<<'a 7'
}

@test "weights that are no time come back in their own unit, scaled or not, with their caveats" {
    rows '# unit: Ir' '# event: Ir' '# caveat: incomplete, so cost is missing' 'a 7' 'a;b 3' >in
    warns "$(<in)" 'the weights count Ir, but VisualVM shows only times' piped 'collapsed2nps in | nps2collapsed'
    sed 's/^a 7/a 177090718/' in >large
    gives "$(<large)" piped 'collapsed2nps large 2>err | nps2collapsed'
    grep -F 'times are divided by 10^1' err
}

@test "the reader takes repeats, comments, tabs, blanks, empty frames and decimals" {
    gives "$(rows '#<Class>;c 1000' '[unknown] 4000' 'a;b 1003500')" there_and_back -u ms \
        < <(rows '# 2024' '#comment' 'a;b 1 ' $'a;b\t2.5' ';a;;b 1e3' '' '#<Class>;c 1' ' 4' 'a;z 0')
}

@test "bad lines are counted in one warning" {
    warns 'a 3' "stdin:2: left out a line that ends in '-3' instead of a weight such as 12 or 2.5 (and 1 more like it)" \
        there_and_back -u us < <(rows 'a 1' 'b -3' 'c 2,5' 'a 1' 'a 1')
}

@test "times too large for 40 bits are scaled by a power of ten, and read back unscaled" {
    gives "$(rows 'a 9000000000000000000' 'b 1000000000000000000')" there_and_back -q -u ms \
        < <(rows 'a 9000000000000000' 'b 1000000000000000')
    collapsed2nps -u ms <<<'a 10000000000000000' 2>err >out
    grep -F 'times are divided by 10^7' err
    gives 'a 1099511627775' there_and_back -q -u us <<<'a 1099511627775'
    gives 'a 1099511627780' there_and_back -q -u us <<<'a 1099511627776'
}

@test "times too small for microseconds are scaled too" {
    warns "$(rows 'a 0.001' 'b 0.003')" 'multiplied by 10^3' there_and_back -u ms < <(rows 'a 1e-6' 'b 3e-6')
}

@test "stacks that rounding empties are noted" {
    warns 'b 1' '67% of the cost is in stacks that took under a microsecond' there_and_back -u ns < <(rows 'a 400' 'b 400' 'c 400')
}

@test "decimals give way when the total needs their room" {
    gives 'b 1000000000000' piped 'collapsed2nps -q -u us | stacks | grep ^b' \
        < <(rows 'a 0.123456789012345678' 'b 1000000000000')
}

@test "kinds such as _[j] are dropped before merging" {
    gives 'a;b 3' there_and_back -u us < <(rows 'a_[j];b_[i] 1' 'a;b 2')
}

@test "deep stacks keep both ends" {
    warns "$(rows 'a;b;[...];f;g 1' 'a;b;c;d;e 2')" 'shortened 1 stack to 5 frames' \
        there_and_back -u us --max-depth 5 < <(rows 'a;b;c;d;e;f;g 1' 'a;b;c;d;e 2')
    refuses 1 'shortened' collapsed2nps --strict --max-depth 3 <<<'a;b;c;d 1'
}

@test "the lightest of too many methods fold into [other]" {
    (echo 'main;zz 9' && seq -f 'main;f%.0f 1' 70000) | there_and_back -u us >out 2>err
    grep -F 'the cheapest 4468' err
    grep -Fx 'main;[other] 4468' out
    grep -Fx 'main;zz 9' out
    same 70009 "$(total <out)"
}

@test "a long name is cut at a character, and bad bytes are replaced" {
    warns "$(repeat λ 32767) 1" "bytes to the format's limit" there_and_back -u us <<<"$(repeat λ 40000) 1"
    gives 'caf� x 1' there_and_back -u us < <(printf 'caf\351\0x 1\n')
}

@test "child offsets are right on both sides of 16 MiB" {
    # With its root, 798914 nodes are the most whose offsets take three bytes.
    for nodes in 798914 798915; do
        awk -v nodes="$nodes" 'BEGIN { for (i = 0; i < nodes - 1000; i++) print "a" i % 1000 ";b" int(i / 1000), 1 }' >in
        there_and_back -u us in | LC_ALL=C sort | cmp - <(LC_ALL=C sort in)
    done
}

@test "the time stamp is SOURCE_DATE_EPOCH" {
    run -1 cmp <(SOURCE_DATE_EPOCH=5 collapsed2nps <<<'a 1') <(SOURCE_DATE_EPOCH=6 collapsed2nps <<<'a 1')
    refuses 2 SOURCE_DATE_EPOCH env SOURCE_DATE_EPOCH=today collapsed2nps
}

@test "snapshots add up" {
    collapsed2nps -u us <<<'a 2' >x.nps
    gives 'a 6' stacks x.nps - < <(cat x.nps x.nps)
}

@test "--cpu needs a second clock" {
    refuses 1 'has no CPU time' nps2collapsed --cpu < <(collapsed2nps <<<'a 1')
}

@test "a memory snapshot is refused by name" {
    collapsed2nps <<<'a 1' >x.nps
    patch_bytes x.nps 15 '\20'
    refuses 1 'a VisualVM memory snapshot' nps2collapsed x.nps
}

@test "lengths that lie are refused" {
    collapsed2nps <<<'a 1' >x.nps
    refuses 1 'cut off, or a length is wrong, at offset 24' nps2collapsed < <(head -c 40 x.nps)
    patch_bytes x.nps 21 '\1'
    refuses 1 'does not decompress to its stated size' nps2collapsed x.nps
    patch_bytes x.nps 20 '\177'
    refuses 1 limit nps2collapsed x.nps
}

@test "counts are scaled to the eight digits that VisualVM's hot spots show, and times get a note" {
    warns 'a 99999999000' 'shown as 1 ms' piped 'collapsed2nps | stacks' <<<'a 99999999'
    gives 'a 177090718000' piped 'collapsed2nps 2>err | stacks' <<<'a 177090718'
    grep -F 'times are divided by 10^1' err
    warns 'a 177090718000' 'widen its columns to see them' piped 'collapsed2nps -u ms | stacks' <<<'a 177090718'
}

each_through_a_snapshot() {
    while read -r frame; do
        there_and_back -u us <<<"$frame 1" | cut -d ' ' -f 1
    done
}

@test "a JVM's packages get dots, and other slashes stay" {
    translates each_through_a_snapshot <<'END'
java/util/HashMap.get => java.util.HashMap.get
com/acme/Cart$Line.total_[j] => com.acme.Cart$Line.total
com.acme.Cart$$Lambda$1.0x7f12.run => com.acme.Cart$$Lambda$1/0x7f12.run
net/http.Get => net/http.Get
/srv/shop/Cart.php => /srv/shop/Cart.php
END
}

@test "a time that passes 64 bits in microseconds reads back in a larger unit" {
    gives "$(rows '# unit: ms' 'a 100000000000000000')" nps2collapsed < <(collapsed2nps -q <<<'a 1e17')
}
