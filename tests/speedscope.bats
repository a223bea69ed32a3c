#!/usr/bin/env bats
# speedscope's JSON, which only the loader reads.
load helpers

SHOP=$DATA/shop.speedscope
STACKS=$(rows '<module>;buy 10000' '<module>;buy;tax 40000' 'pack 500' 'pack;wrap 2000')

stacks() {
    prof2collapsed --no-header "$@"
}

# edited FILTER [OPTION ...]: the stacks of the sample after that filter of jq's.
edited() {
    jq -c "$1" "$SHOP" | stacks "${@:2}"
}

# file_of PROFILE ...: its frames are a, b and c. Numbers stay as they are spelled.
file_of() {
    local IFS=,
    echo "{\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"},{\"name\":\"c\"}]},\"profiles\":[$*]}"
}

# sampled UNIT SAMPLES WEIGHTS
sampled() {
    echo "{\"type\":\"sampled\",\"samples\":[$2],\"weights\":[$3],\"unit\":\"$1\"}"
}

# evented UNIT END EVENT ...: an event is as O0@2.5.
evented() {
    local events
    events=$(rows "${@:3}" | sed 's/\(.\)\(.*\)@\(.*\)/{"type":"\1","frame":\2,"at":\3}/' | paste -s -d , -)
    echo "{\"type\":\"evented\",\"unit\":\"$1\",\"endValue\":$2,\"events\":[$events]}"
}

# converts PROFILE ...
converts() {
    file_of "$@" | prof2collapsed
}

@test "sampled and evented profiles add up across their units, and time with no open frame is no cost" {
    gives "$(rows '# unit: us' '# event: time' "$STACKS")" prof2collapsed "$SHOP"
}

@test "each profile is a thread, with py-spy's own name and id" {
    gives "$(rows '[MainThread tid=71];<module>;buy 10000' '[MainThread tid=71];<module>;buy;tax 40000' \
        '[packer tid=2];pack 500' '[packer tid=2];pack;wrap 2000')" stacks --threads "$SHOP"
    gives "$(rows '[Thread tid=1];a 1' '[Thread tid=2];a 2')" stacks -t < <(file_of "$(sampled none '[0]' 1)" "$(sampled none '[0]' 2)")
    file_of "$(sampled none '[1]' 1)" | jq '.profiles[0].name = "Process 7 Thread 8 \"\""' >child
    gives '[Thread tid=8];b 1' stacks --threads child
    gives '[Process 7];b 1' stacks --processes child
}

@test "pyinstrument's [self] is its caller's self cost, unless it has a file or no caller" {
    file_of "$(evented none 9 O0@0 O1@0 C1@4 O2@4 C2@6 C0@7 O1@7 C1@9)" |
        jq '.shared.frames[1] = {name: "[self]", file: null, line: null}' >in
    gives "$(rows '[self] 2' 'a 5' 'a;c 2')" stacks in
    jq '.shared.frames[1].file = "a.py"' in >named
    gives "$(rows '[self] 2' 'a 1' 'a;[self] 4' 'a;c 2')" stacks named
}

@test "a sample's lines are positions in one function, and an event's line is where its function begins" {
    gives "$(rows '<module> (shop.py:14);buy (shop.py:7) 10000' '<module> (shop.py:14);buy (shop.py:7);tax (shop.py:3) 20000' \
        '<module> (shop.py:14);buy (shop.py:7);tax (shop.py:4) 10000' '<module> (shop.py:14);buy (shop.py:8);tax (shop.py:3) 10000' \
        'pack 500' 'pack;wrap 2000')" stacks --lines "$SHOP"
    gives '[["tax",40000],["buy",10000],["wrap",2000],["pack",500],["<module>",0]]' \
        piped "collapsed-report --json $SHOP | jq -c '[.functions[] | [.name, .self]]'"
    gives "$(rows 'pack (pack.py:20) 500' 'pack (pack.py:20);pack (pack.py:31) 2000')" \
        edited 'del(.profiles[0]) | .shared.frames[6] = {name: "pack", file: "pack.py", line: 31}' --files
}

@test "any order of keys and any layout give the same stacks, with or without a schema" {
    # shellcheck disable=SC2016 # the key has a dollar
    for filter in . 'del(."$schema")' 'del(."$schema") | {shared, profiles}' '{note: [range(50000)]} + .' \
        'walk(if type == "object" then to_entries | reverse | from_entries else . end)'; do
        gives "$STACKS" edited "$filter"
        gives "$STACKS" stacks < <(jq --tab "$filter" "$SHOP")
    done
}

@test "times keep their unit if they are whole in it, and else are exact down to a nanosecond" {
    gives "$(rows '# unit: s' '# event: time' 'a 10' 'b 2000')" converts "$(sampled seconds '[0],[1]' 10.0,2E+3)"
    gives "$(rows '# unit: ms' '# event: time' 'a 300' 'b 25')" converts "$(sampled seconds '[0],[0],[1]' 0.1,0.20000000000000004,2.5e-2)"
    gives "$(rows '# unit: ns' '# event: time' 'a 423885')" converts "$(sampled seconds '[0]' 0.00042388499909429812)"
    third=0.3333333333333333
    gives "$(rows '# unit: ns' '# event: time' 'a 333333333' 'b 333333334' 'c 333333333')" \
        converts "$(sampled seconds '[0],[1],[2]' $third,$third,$third)"
    gives "$(rows '# unit: ns' '# event: time' 'a 2' 'a;b 1')" \
        converts "$(evented nanoseconds 0 O0@1700000000000000001 O1@1700000000000000002 C1@1700000000000000003 C0@1700000000000000004)"
    gives "$(rows '# unit: us' '# event: time' 'a 1750')" converts "$(evented milliseconds 0 O0@-1.5 C0@0.25)"
}

@test "weights without a unit keep their proportions, and all 64 bits" {
    gives "$(rows '# event: weight' 'a 5' 'b 1')" converts "$(sampled none '[0],[1],[0]' 2,1,3)"
    gives "$(prof2collapsed -q --no-header < <(rows 'a 0.25' 'b 1.5'))" stacks -q < <(file_of "$(sampled none '[0],[1]' 0.25,15e-1)")
    gives 'a 18446744073709551615' stacks < <(file_of "$(sampled bytes '[0]' 18446744073709551615)")
    gives "$(rows '# unit: 10 ms' '# event: weight' 'a 2')" prof2collapsed --unit 10ms < <(file_of "$(sampled none '[0]' 2)")
}

@test "times, bytes and plain weights are three events, which never add up" {
    file_of "$(sampled none '[2]' 0)" "$(sampled bytes '[0]' 64)" "$(sampled seconds '[1]' 3)" >both
    warns "$(rows '# unit: bytes' '# event: bytes' 'a 64')" 'left out the profiles that count time; to see them, use --event time' prof2collapsed both
    gives 'b 3' stacks -e time both
    gives 'b 3' stacks -e time < <(collapsed-filter both)
    gives "$(rows bytes weight time)" collapsed-report --list-events both
    refuses 1 "no event 'Ir'; the events are: weight, bytes, time" stacks -e Ir both
    file_of "$(sampled none '[0]' 1)" >plain
    refuses 1 'weight here, but time in us earlier' stacks "$SHOP" plain
    refuses 1 "'cycles' is not a unit of speedscope's format" converts "$(sampled cycles '[0]' 1)"
}

@test "several files add up, in one stream too, and with other formats" {
    file_of "$(sampled seconds '[0]' 1)" >coarse
    for order in "coarse $SHOP" "$SHOP coarse"; do
        gives "$(rows "$STACKS" 'a 1000000' | LC_ALL=C sort)" piped "prof2collapsed --no-header $order"
        gives 1052500 piped "cat $order | prof2collapsed --no-header | total"
    done
    gives 60500 piped "prof2collapsed --no-header $SHOP $DATA/shop.cpuprofile | total"
    refuses 1 'there is extra data after the profile' stacks < <(cat "$SHOP" "$DATA/shop.cpuprofile")
}

@test "a sample may be shorter than the last, or empty, and a frame may lack its name" {
    gives "$(rows '[unknown] 8' 'a;b 2' 'a;b;c 17' 'a;c;c 4')" stacks < <(file_of "$(sampled none '[0,1,2],[0,1],[0,2,2],[],[0,1,2]' 1,2,4,8,16)")
    gives "$(rows 'pack 500' 'pack;[unknown] 2000')" edited 'del(.profiles[0]) | .shared.frames[6].name = null'
}

@test "a name keeps its escaped characters, and all but half a surrogate pair" {
    gives $'/\xc3\xa9\xf0\x9f\x98\x80\xef\xbf\xbd! 1' stacks < <(file_of "$(sampled none '[0]' 1)" | sed 's|"a"|"\\/\\u00e9\\ud83d\\ude00\\udc80!"|')
}

@test "frames that stay open, and negative weights, give a warning and a caveat" {
    caveat='# caveat: incomplete, so cost is missing'
    warns "$(rows '# event: weight' "$caveat" 'a 2' 'a;b 7')" "a frame is never closed; closed 2 frames at the profile's end" \
        converts "$(evented none 10 O0@1 O1@3)"
    warns 'a 2' 'never closed' stacks < <(file_of "$(evented none 0 O0@1 O1@3)")
    warns "$(rows '# event: weight' "$caveat" 'b 3')" 'is negative; left out 1 sample' converts "$(sampled none '[0],[1]' -2,3)"
}

@test "events that do not nest or go back in time are refused" {
    refuses 1 'event 3 of profile 1 closes a frame that is not the innermost open one' converts "$(evented none 9 O0@0 O1@1 C0@2 C1@3)"
    refuses 1 'event 1 of profile 1 closes a frame' converts "$(evented none 9 C0@0)"
    refuses 1 'event 2 of profile 1 is earlier than the one before it' converts "$(evented none 9 O0@5 C0@4.5)"
    refuses 1 'expected "O" or "C"' converts "$(evented none 9 X0@5)"
    refuses 1 "expected an event's" edited 'del(.profiles[1].events[0].at)'
}

@test "indexes, counts and numbers that cannot be are refused" {
    for index in 3 -1 0.5 4294967296 1e19; do
        refuses 1 'profile 1 refers to a frame that is not in "shared"' converts "$(sampled none "[$index]" 1)"
    done
    refuses 1 'profile 1 has 2 samples and 1 weight' converts "$(sampled none '[0],[1]' 1)"
    refuses 1 'profile 1 is evented, but has samples' edited '.profiles[0].type = "evented"'
    refuses 1 'expected "evented" or "sampled"' edited '.profiles[0].type = "traced"'
    refuses 1 'exceeds the limit of 2^64 - 1' converts "$(sampled none '[0]' 1e999999999999)"
    refuses 1 'the costs exceed the limit' converts "$(sampled none '[0],[1]' 1e19,1e19)"
    refuses 1 'the costs exceed the limit' converts "$(sampled seconds '[0]' 1e19)"
    refuses 1 'limit of 1000000 frames' converts "$(sampled none "[$(repeat 0, 1000000)0]" 1)"
    for weight in 01 1. '1,'; do
        refuses 1 'invalid JSON' converts "$(sampled none '[0]' $weight)"
    done
}

@test "a file that is cut off anywhere is refused as such" {
    for size in $(seq 40 29 $(($(wc -c <"$SHOP") - 2))); do
        refuses 1 "the JSON is cut off at offset $size" stacks < <(head -c "$size" "$SHOP")
    done
}

@test "tokens that straddle the blocks of input are read whole" {
    jq -c '.profiles |= [range(3000) as $_ | .[]]' "$SHOP" >long
    for padding in 0 1 2 3 5 8 13; do
        gives "$(rows '<module>;buy 30000000' '<module>;buy;tax 120000000' 'pack 1500000' 'pack;wrap 6000000')" \
            stacks < <(printf "%${padding}s" '' && cat long)
    done
}

@test "other JSON with a schema or with profiles is not taken for speedscope's" {
    # shellcheck disable=SC2016 # the key has a dollar
    for json in '{"$schema":"https://shop.example/order.json"}' '{"profiles":[{"name":"Ann"}]}'; do
        refuses 1 'this is JSON, but not a profile in a known format' stacks <<<"$json"
    done
}

@test "older dotnet-trace writes the end as a string, and the manual's filter hides its last frames" {
    file_of "$(evented microseconds '"3"' O0@0 O1@1 C1@3 C0@3)" | sed 's/"b"/"CPU_TIME"/' >in
    gives "$(rows 'a 1' 'a;CPU_TIME 2')" stacks in
    gives 'a 3' piped 'collapsed-filter --hide _TIME$ in | prof2collapsed --no-header'
}
