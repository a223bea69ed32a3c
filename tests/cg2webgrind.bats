#!/usr/bin/env bats
load helpers

# report FILTER ARGUMENT ...: what cg-report reads back.
report() {
    cg2webgrind "${@:2}" | cg-report --json | jq -c "$1"
}

# An Xdebug profile in which {main} has 1 s of its own, and calls work() for this long.
long_run() {
    rows 'creator: xdebug 3' 'events: Time_(10ns) Memory_(bytes)' fn=work "1 $1" 'fn={main}' \
        '1 100000000' cfn=work 'calls=1 0 0' "2 $1" 'summary: 1'
}

small() {
    rows 'events: t' fl=f fn=a '3 4' cfn=b 'calls=2 8' '5 6' fn=b '8 6'
}

numbers() {
    for number; do printf '%b\0\0\0' "\\0$(printf %o "$number")"; done
}

@test "version 7, byte for byte" {
    cmp <(small | cg2webgrind) <(numbers 7 108 2 20 64 3 4 10 0 0 1 1 5 2 6 && rows f a &&
        numbers 8 6 6 2 1 0 0 5 2 6 && rows f b 'events: t' 'summary: 10')
}

@test "version 5, byte for byte" {
    cmp <(small | cg2webgrind --format 5) <(numbers 5 76 2 20 40 4 10 0 0 && rows f a &&
        numbers 6 6 2 1 0 5 2 6 && rows f b 'events: t' 'summary: 10')
}

@test "a run past 43 seconds is written in microseconds, headers and all" {
    warns '["Time_(1us)",51000000,[50000000,51000000]]' 'to fit 32 bits' \
        report '[.event, .total, [.functions[].inclusive]]' < <(long_run 5000000000)
    long_run 5000000000 | cg2webgrind -q | tail -n 1 | grep -x 'summary: 51000000'
}

@test "a run past 71 minutes keeps its proportions, with a warning" {
    warns '["Time_(10us)",500100000]' 'multiply its times by 10' report '[.event, .total]' < <(long_run 500000000000)
}

@test "other costs past 32 bits are scaled, and the event says so" {
    warns '["Ir_(x10)",900000000]' 'divided by 10' report '[.event, .total]' < <(rows 'events: Ir' fn=a '1 9000000000')
}

@test "a unit that webgrind does not know is noted" {
    warns 5 'label these costs as microseconds; they are ns' report .total < <(rows 'events: ns' fn=a '1 5')
}

@test "a cut-off file gets the total of what is left" {
    sed '/^5 430 64$/q' "$DATA/shop.xdebug" | cg2webgrind -q | tail -n 1 | grep -x 'summary: 450'
}

@test "each run has a summary line" {
    cg2webgrind "$DATA/shop.xdebug" "$DATA/shop.xdebug" >file
    same "$(rows 'summary: 1000' 'summary: 1000')" "$(tail -n 2 file)"
}

@test "--proxy links the caller to what the proxy called" {
    gives '[["buy",5,430],["{main}",10,430]]' \
        report '[.functions[] | select(.name == "route") | .callers[] | [.name, .line, .cost]]' \
        --proxy php::call_user_func --proxy unused "$DATA/shop.xdebug"
    gives '[1000,5,[]]' report '[.total, (.functions[] | select(.name | test("call_user")) | .inclusive, .callers)]' \
        --proxy php::call_user_func "$DATA/shop.xdebug"
}

@test "proxies within proxies are all looked through" {
    gives '[["{main}",9,400]]' report '[.functions[] | select(.name == "debit") | .callers[] | [.name, .line, .cost]]' \
        --proxy buy --proxy route "$DATA/shop.xdebug"
}

@test "a proxy in another profiler's file gives a warning" {
    warns 100 'cannot look through buy' report .total --proxy buy "$DATA/shop.cg"
}
