#!/usr/bin/env bats
# cg-record on programs that give up privileges, have many threads, or end by a signal to all.
# bats file_tags=plain-build
load helpers
load scenes

PROGRAM=$BATS_FILE_TMPDIR/servers

setup_file() {
    build_scenes servers.c "$PROGRAM" -O2 -static
    measure_unit "$PROGRAM"
}

needs_root() {
    ((EUID == 0)) || skip 'only root can change its user'
}

@test "a process that changes its user or its root keeps its profile, and so do its children" {
    needs_root
    for scene in setuid seteuid chroot; do
        plays "$PROGRAM" "$scene" 'main 1' "main;in_$scene;in_worker 2"
    done
}

@test "so does one that closes every file, and can open or write none" {
    ulimit -n 1000
    plays "$PROGRAM" sandbox 'main 1' 'main;in_sandbox;in_worker 2'
    gives '' cg-record --strict -o profile "$PROGRAM" tidy "$PROGRAM"
    has_stacks 'main 2' 'main;in_tidy;in_worker 2'
}

@test "what another user executes is followed, if that user can reach the tool" {
    needs_root
    setpriv --reuid 65534 test -x "$(command -v valgrind)" || skip 'other users cannot reach Valgrind'
    public=$(mktemp -d /tmp/profpipe.XXXXXX)
    cp -R --parents -t "$public" "$BUILD/bin/cg-record" "$BUILD/libexec" "$PROGRAM"
    chmod -R a+rX "$public"
    TMPDIR=/tmp run --separate-stderr "$public$BUILD/bin/cg-record" --strict -o profile "$PROGRAM" setuid "$public$PROGRAM"
    rm -r "$public"
    same 0 "$status"
    has_stacks 'main 2' 'main;in_setuid;in_worker 2'
}

@test "where the tool is out of reach, the next program runs all the same, and the cause is named" {
    needs_root
    "${CC:-cc}" -static -o inside -x c - <<<'int puts(const char *); int main(void) { puts("ran"); }'
    chmod a+rx . inside
    warns ran 'after changing its user or root directory, the process could not access Valgrind' \
        cg-record -o profile "$PROGRAM" chroot /inside
    has_stacks 'main 1' 'main;in_chroot;in_worker 2'

    # setpriv keeps root's capabilities until its exec.
    mkdir -m 700 private
    cp -R --parents -t private "$BUILD/bin/cg-record" "$BUILD/libexec"
    warns ran 'could not access Valgrind' "private$BUILD/bin/cg-record" -o profile setpriv --reuid 65534 echo ran
}

@test "six hundred threads at once" {
    plays "$PROGRAM" crowd 'in_guest 600' 'main 1' 'main;in_crowd 3'
}

@test "past the limit of threads, the profile so far is kept, with one message" {
    VALGRIND_OPTS=--max-threads=12 run -1 --separate-stderr cg-record -o profile "$PROGRAM" crowd
    said 'exceeded the limit of 10 threads'
    cg2collapsed --strict profile | spins | grep -x 'main;in_crowd 3'
    gives 'incomplete status=1' outcome
}

@test "a worker that ends after the command, by the same signal, is waited for" {
    timeout 60 cg-record --strict -o profile "$PROGRAM" pool &
    await test -e waiting
    kill -ALRM $!
    wait $! || status=$?
    same 124 "$status"
    has_stacks 'main;in_pool;in_worker 2'
}
