#!/usr/bin/env bats
# slow
# bats file_tags=plain-build
load helpers

CLONE=$BATS_FILE_TMPDIR/clone

# The one build from nothing: of a clone of the source archive, by the README's commands.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$ROOT" dist BUILD="$PWD/dist"
    tar -xzf dist/profpipe-*.tar.gz
    mv profpipe-* profpipe
    git -C profpipe init -q
    git -C profpipe add .
    git -C profpipe -c user.name=test -c user.email=test@example.invalid commit -qm 'All sources'
    git clone -q "file://$PWD/profpipe" clone
    make -s -j 2 -C clone deps demo install CFLAGS=-O0 PREFIX="$PWD/usr" >log 2>&1
}

# Copies that to ./profpipe, with only the objects of its build.
unpack() {
    cp -a "$CLONE" profpipe
    (cd profpipe/build && rm -r bin completions demo libexec libprofpipe.a)
}

# Copies Valgrind's valgrind.pc to ./vg, and makes it name the headers in ./vg/include.
copy_valgrind_pc() {
    mkdir -p vg/include
    sed "s|^includedir=.*|includedir=$PWD/vg/include|" "$(pkg-config --variable=pcfiledir valgrind)/valgrind.pc" >vg/valgrind.pc
}

# runs_the_main_pipe BIN
runs_the_main_pipe() {
    PATH=$1:/usr/bin:/bin piped "valgrind -q --tool=callgrind --callgrind-out-file=/dev/stdout sh -c : |
        cg2collapsed | lean-demangle | collapsed2nps >x.nps"
    (($(nps2collapsed x.nps | total) > 0))
}

# shows_the_demo CHECKOUT: ./log has the report and the source, and lists each file that the demo left.
shows_the_demo() {
    local demo=$1/build/demo
    same "$(cd "$1" && rows build/demo/*.* | sort)" "$(sed '1,/wrote these files/d' log | grep -o 'build/demo/[^ ]*' | sort)"
    grep -E ' tax$' log
    grep -E ' tax$' "$demo/report.txt"
    grep -F 'sink += i;' log
    grep -F 'sink += i;' "$demo/source.txt"
    frame_titles <"$demo/shop.svg" | grep -E '^tax '
    nps2collapsed "$demo/shop.nps" | grep ';main;buy;tax '
    frame_titles <"$demo/lean.svg" | grep -F 'Shop.tally (shop) ('
    nps2collapsed "$demo/lean.nps" | grep -F ';Shop.tally (shop) '
}

@test "the archive builds, installs under DESTDIR and PREFIX, runs, and uninstalls" {
    unpack
    where=(DESTDIR="$PWD/my stage" PREFIX=/opt/pp)
    gives '' make -s -j 2 -C profpipe install CFLAGS=-O0 "${where[@]}"
    pp="my stage/opt/pp"
    for folder in bin share/man/man1 share/bash-completion/completions; do
        same "$(tools)" "$(basename -s .1 "$pp/$folder"/* | sort)"
    done
    same "$(basename -a "$ROOT"/man/*.[57] | sort)" "$(basename -a "$pp"/share/man/man[57]/* | sort)"
    [[ -f $pp/share/zsh/site-functions/_profpipe && -f $pp/share/profpipe/Declarations.lean ]]
    cmp "$pp/share/doc/profpipe/CHANGELOG.md" "$ROOT/man/CHANGELOG.md"
    grep -x "## $("$pp/bin/cg-report" -V | sed 's/.* //')" "$ROOT/man/CHANGELOG.md"
    runs_the_main_pipe "$PWD/$pp/bin"

    # Moved, and reached through a link.
    mv "$pp" 'else: where'
    ln -s "$PWD/else: where/bin/cg-record" recorder
    gives 'fn=' piped './recorder -o profile echo fn='
    (($(cg2collapsed --strict profile | total) > 10000))
    mv 'else: where' "$pp"

    gives '' make -s -C profpipe uninstall "${where[@]}"
    same '' "$(find 'my stage' ! -type d)"
}

@test "without Valgrind's headers, all but cg-record is built and installed, and one line says so" {
    unpack
    copy_valgrind_pc
    run -0 env PKG_CONFIG_PATH="$PWD/vg" make -s -j 2 -C profpipe install CFLAGS=-O0 PREFIX="$PWD/usr"
    [[ $output == 'cg-record is left out'*Debian*Arch*valgrind-tools-devel*Fedora* && ${#lines[@]} == 1 ]]
    grep pub_tool profpipe/build/gen/recorder.log
    same "$(tools | grep -vx cg-record)" "$(ls usr/bin)"
    same '' "$(grep -rl cg-record usr/share/bash-completion usr/share/zsh; find usr -name 'cg-record*')"
    runs_the_main_pipe "$PWD/usr/bin"
    make -s -C profpipe demo CFLAGS=-O0 PKG_CONFIG=false >log
    grep -F '$ valgrind' log
    shows_the_demo profpipe

    # What deps installs is found by the same make.
    printf '#!/bin/sh\ntouch "%s/installed"\n' "$PWD" >profpipe/scripts/deps
    printf '#!/bin/sh\ntest -e "%s/installed" && exec pkg-config "$@"\n' "$PWD" >late-config
    chmod +x late-config
    gives '' make -s -j 2 -C profpipe deps all CFLAGS=-O0 PKG_CONFIG="$PWD/late-config"
    gives '' profpipe/build/bin/cg-record -o profile true
    grep -q cg-record profpipe/build/completions/profpipe.bash
}

@test "the recorder is rebuilt when Valgrind changes, even to older files, and only then" {
    unpack
    copy_valgrind_pc
    cp -R "$(pkg-config --variable=includedir valgrind)"/* vg/include
    export PKG_CONFIG_PATH=$PWD/vg
    tool=build/libexec/profpipe/cg-record-$(pkg-config --variable=platform valgrind)
    make -s -j 2 -C profpipe CFLAGS=-O0 "$tool"
    run -0 make -C profpipe CFLAGS=-O0 "$tool"
    [[ $output != *' -o '* ]]

    echo '#ident "a later Valgrind"' >>vg/include/pub_tool_tooliface.h
    touch -d 2001-01-01 vg/include/*.h
    make -s -j 2 -C profpipe CFLAGS=-O0 "$tool"
    grep -q 'a later Valgrind' "profpipe/$tool"
}

@test "a clone runs the README's demo, installs, and writes only under build/" {
    cp -a "$BATS_FILE_TMPDIR"/{log,usr} .
    ln -s "$CLONE" clone
    grep -F '$ cg-record ' log
    run -1 grep installing log
    shows_the_demo clone
    same '!! build/' "$(git -C clone status --porcelain --ignored)"
    mv "$CLONE" away
    runs_the_main_pipe "$PWD/usr/bin"
    mv away "$CLONE"
}

@test "deps installs only what is missing, or names it where there is no apt-get" {
    mkdir bare
    printf '#!/bin/sh\nexit 0\n' >bare/cc
    chmod +x bare/cc
    refuses 1 "(the names are Debian's): valgrind pkgconf" env PATH="$PWD/bare" CC=cc "$ROOT/scripts/deps" build
    printf '#!/bin/sh\necho 0\n' >bare/id
    printf '#!/bin/sh\necho "apt-get $*"\n' >bare/apt-get
    chmod +x bare/*
    ln -s "$(command -v env)" bare
    gives "$(rows 'deps: installing valgrind pkgconf' 'apt-get update -qq' 'apt-get install -qq -y --no-install-recommends valgrind pkgconf')" \
        env PATH="$PWD/bare" CC=cc "$ROOT/scripts/deps" build
    # shellcheck disable=SC2016 # the stand-in expands it
    printf '#!/bin/sh\n[ "$1" = install ] && echo installed\n' >bare/apt-get
    warns "$(rows 'deps: installing valgrind pkgconf' installed)" 'update failed' env PATH="$PWD/bare" CC=cc "$ROOT/scripts/deps" build
}

@test "bash completes options and their values" {
    # shellcheck source=scripts/profpipe.bash
    source "$BUILD/completions/profpipe.bash"
    COMP_WORDS=(cg2collapsed --li) COMP_CWORD=1
    _profpipe cg2collapsed
    same '--list-events --lines' "${COMPREPLY[*]}"
    COMP_WORDS=(collapsed2nps --) COMP_CWORD=1
    _profpipe collapsed2nps
    same '--threads --max-depth --event --list-events --unit --format --mangled --quiet --strict --help --version' "${COMPREPLY[*]}"
    COMP_WORDS=(collapsed-filter -X '') COMP_CWORD=2
    _profpipe collapsed-filter
    same 'lean nim r' "${COMPREPLY[*]}"
    COMP_WORDS=(cg-report --sort '=' i) COMP_CWORD=3
    _profpipe cg-report
    same inclusive "${COMPREPLY[*]}"
    COMP_WORDS=(cg-record --ma) COMP_CWORD=1
    _profpipe cg-record
    same --max-nodes "${COMPREPLY[*]}"
    COMP_WORDS=(cg-record -o out -- cg2webg) COMP_CWORD=4
    _profpipe cg-record
    same cg2webgrind "$(rows "${COMPREPLY[@]}" | sort -u)"
}
