#!/usr/bin/env bats
load ../helpers
load producers

JAR=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid.jar

setup_file() {
    javac -Xlint:all,-path -Werror -cp "$JAR" -d "$BATS_FILE_TMPDIR" "$BATS_TEST_DIRNAME/Snapshots.java"
}

visualvm() {
    java -cp "$JAR:$BATS_FILE_TMPDIR" org.graalvm.visualvm.lib.jfluid.results.cpu.Snapshots "$1"
}

@test "VisualVM shows every part of every name, in the right thread" {
    gives 'packer;shop.Cart.add(shop.Item, int) 3
profile;main;Shop.total [λ] spec at Shop.main();<apply.2> 20
profile;main;buy (shop.R:7);tax (shop.R:2) 30
profile;main;𝕜.norm() 4
profile;main 1' visualvm show < <(collapsed2nps -u us "$DATA/shop.folded")
}

@test "a frame named Thread is not the hidden root" {
    gives 'profile;Thread;a..b();f.* 1' visualvm show < <(collapsed2nps -u us <<<'Thread;a..b;f.* 1')
}

@test "VisualVM shows the total of a real Lean profile, and its hottest function" {
    cg2collapsed "$DATA/lean-shop.cg.gz" | lean-demangle >stacks
    collapsed2nps -u us stacks | visualvm show >shown
    same "$(total <stacks)" "$(total <shown)"
    same "$(self_costs <stacks | sed -n 's/^Shop.tally (shop) //p')" "$(self_costs <shown | sed -n 's/^Shop.tally (shop)() //p')"
}

@test "VisualVM shows the time that Xdebug measured, with no unit given by hand" {
    xdebug out "$DATA/programs/shop.php"
    ticks=$(cg-report --json out | jq .total)
    cg2collapsed out | lean-demangle | collapsed2nps -q | visualvm show >shown
    same "$(((ticks + 50) / 100))" "$(total <shown)"
}

@test "neither the largest time nor summed hits wrap" {
    gives 'profile;a;a;a 1099511627775' visualvm show < <(collapsed2nps -q -u us <<<'a;a;a 1099511627775')
    collapsed2nps -q -u us <<<'a;a;a 2000000000' | visualvm hot | grep -Fx 'a 600000000'
}

@test "VisualVM opens too many children, a deep stack and a long name" {
    (seq -f 'main;f%.0f 1' 70000 && echo "$(repeat 'g;' 20000)$(repeat λ 70000) 1") >in
    same 70001 "$(collapsed2nps -q -u us in | visualvm show | total)"
}

@test "VisualVM reads child offsets of four bytes" {
    awk 'BEGIN { for (i = 0; i < 800000; i++) print "a" i % 1000 ";b" int(i / 1000), 1 }' >in
    collapsed2nps -u us in | visualvm show | sed 's/^profile;//' | LC_ALL=C sort | cmp - <(LC_ALL=C sort in)
}

@test "a snapshot that VisualVM's classes wrote gives both clocks" {
    visualvm write >x.nps
    gives "$(rows '# unit: us' 'shop.Cart.main 20000' 'shop.Cart.main;shop.Cart.total 30000')" nps2collapsed x.nps
    gives "$(rows '[packer tid=0];shop.Cart.main 5000' '[packer tid=0];shop.Cart.main;shop.Cart.total 10000')" \
        nps2collapsed --no-header --cpu --threads x.nps
}
